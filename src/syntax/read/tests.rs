use super::*;
use crate::syntax::{Content, Form, MAX_NESTING, Notation, Note, Tree, declaration_text, print};

fn tree(text: &str, dialect: Dialect) -> Tree {
    parse_expression(text, dialect).unwrap_or_else(|error| panic!("{text}: {}", error.message))
}

fn unicode(side: &Side) -> String {
    side.as_ref().map_or("?".into(), |tree| print(tree, Notation::Unicode, usize::MAX))
}

/// Each chain with its connective.
fn outline(formula: &Formula) -> String {
    let chain = |chain: &crate::syntax::Chain| {
        let links = chain.links.iter().map(|link| format!(" {} {}", link.comparison.symbol(), unicode(&link.side)));
        let first = chain.first.as_ref().map(unicode).unwrap_or_default();
        format!("{:?}: {first}{}", chain.connective, links.collect::<String>())
    };
    formula.chains.iter().map(chain).collect::<Vec<_>>().join("; ")
}

#[test]
fn spellings_of_one_tree() {
    let rows: &[&[&str]] = &[
        &[
            "Σᵢ₌₁ⁿ (yᵢ − s·xᵢ)²",
            r"\sum\limits^{n}_{i=1} \left(y_{i} - s \cdot x_i\right)^{2}",
            "sum_(i=1)^n (y_i - s*x_i)**2",
        ],
        &["ȳ", "y\u{304}", r"\bar y", r"\overline{y}", "bar(y)"],
        &["β̂₁", r"\widehat\beta_1", "hat(beta)_1"],
        &["𝐱ᵀ", r"\bm{x}^\intercal", r"{\bf x}^{\top}"],
        &["X⁻¹", "X^-1", "X^(-1)", "X^{-1}"],
        &["yᵢⱼ", "y_ij", "y_{i j}"],
        &["xᵢyᵢ", "x_iy_i"],
        &["∂²S/∂m∂c", r"\frac{\partial^2 S}{\partial m \, \partial c}", r"\pdv{S}{m}{c}", "∂²S/(∂m ∂c)"],
        &["d²/dθ²", r"\dfrac{\mathrm{d}^2}{\mathrm{d}\theta^2}", "d^2/dtheta^2", r"\dv[2]{\theta}"],
        &["½", r"\frac12", r"{1 \over 2}", r"\tfrac 1 2"],
        &["binom(n, k)", r"\binom nk", r"{n \choose k}"],
        &["‖x‖₂", "||x||_2", r"\left\lVert x \right\rVert_2", r"\norm{x}_2"],
        &["|a||b|", r"\abs{a} \big|b\big|"],
        &["p(y | θ)", r"p(y \mid \theta)", r"p\left(y \middle| \theta\right)", r"p(y \left| \theta \right.)"],
        &["f″(x)", "f''(x)", r"f^{\prime\prime}(x)"],
        &["log x", r"\operatorname{log} x", r"\color{red}\boxed{\log} \underbrace{x}_{\text{the rest}}"],
        &["2^2^3", "2^(2^3)"],
        &["1000.5", r"1\,000.5", "1{,}000.5"],
        &["Σ_(j=1, j≠i) 1", r"\sum_{\substack{j=1 \\ j \not= i}} 1"],
        &[
            r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}",
            r"\left[\begin{array}{cc} a & b \\ c & d \\ \end{array}\right]",
        ],
        &[
            r"\begin{cases} 0 & x < 0 \\ 1 & x ≥ 0 \end{cases}",
            r"\left\{ \begin{array}{rl} 0 \; , & \text{if} \; x < 0 \\ 1, & \text{if } x \geq 0. \end{array} \right.",
        ],
    ];
    for row in rows {
        row.iter().for_each(|text| assert_eq!(tree(text, Dialect::Mixed), tree(row[0], Dialect::Mixed), "{text}"));
    }
}

#[test]
fn near_spellings_differ() {
    for (a, b) in [("y^(i)", "y^{(i)}"), ("∂/∂σ²", "∂²/∂σ²"), ("Σ⁻¹x", "∑⁻¹x"), ("a_nx", "a_(nx)"), ("x̄²", "bar(x²)")]
    {
        assert_ne!(tree(a, Dialect::Mixed), tree(b, Dialect::Mixed), "{a}");
    }
}

#[test]
fn a_script_is_one_token_in_latex() {
    assert_eq!(tree("2^64", Dialect::Latex), tree("2^{6} 4", Dialect::Latex));
    assert_eq!(tree("2^64", Dialect::Mixed), tree("2^{64}", Dialect::Latex));
    assert_eq!(tree("pi", Dialect::Latex), tree("p i", Dialect::Mixed));
}

#[test]
fn calculus_is_told_from_products() {
    let has = |text, test: fn(&Form) -> bool| {
        let mut found = false;
        tree(text, Dialect::Latex).each(&mut |part| found |= test(&part.form));
        found
    };
    let is_derivative = |form: &Form| matches!(form, Form::Derivative(_));
    let is_differential = |form: &Form| matches!(form, Form::Differential(_));
    assert!(has(r"\frac{d y}{d x}", is_derivative) && !has(r"\frac{d_1 y}{d_2 x}", is_derivative));
    assert!(!has(r"\frac{\partial^2 f}{\partial x}", is_derivative));
    assert!(has(r"\int -x \, dx", is_differential) && !has(r"a d x", is_differential));
    assert!(has(r"\left. \frac{d}{dx} x^3 \right|_{x=2}", |form| matches!(form, Form::Evaluated(..))));
}

#[test]
fn rows_become_chains() {
    for (text, expected) in [
        (r"\begin{align} a &= b \\ &= c. \end{align}", "None: a = b = c"),
        (r"a ={}& b \\ ={}& c", "None: a = b = c"),
        (r"\begin{eqnarray} a &=& b \\ c &=& d \end{eqnarray}", "None: a = b; None: c = d"),
        (r"a = b = \\ = c", "None: a = b = c"),
        (r"a = b ⟹ \\ = c", "None: a = b = c"),
        (r"= b", "None:  = b"),
        (r"a &= \left( b \right. \\ &\quad \left. - c \right) d", "None: a = (b − c)d"),
        (r"a &= b + \\ &+ c", "None: a = b + c"),
        (r"a &= b \\ -c &= d", "None: a = b; None: −c = d"),
        (r"a &= b & c &= d \\ &= e & &= f", "None: a = b = e; Comma: c = d = f"),
        (r"a &= b && \text{since } x = 1 \\ &= c \quad (2)", "None: a = b = c; ImpliedBy: x = 1"),
        (r"a = 0, \quad i = 1, \dots, n, j = 2", "None: a = 0; Comma: i = 1, …, n; Comma: j = 2"),
        (r"a = b \text{ where } b = c \text{ for all } c", "None: a = b; Where: b = c; For: c"),
        (r"a = b \rightarrow c \approx d \to 0", "None: a = b; Implies: c ≈ d → 0"),
        (r"\begin{cases} a = 1 \\ b = 2 \end{cases}", "None: a = 1; And: b = 2"),
        (r"\boxed{a = b}", "None: a = b"),
        (r"\Pr(X = x) = \text{sample size}", r"None: Pr(X = x) = \text{sample size}"),
        (r"a = (b + \\ &= c", "None: a = ? = c"),
        (r"a = \oops{b} = c", "None: a = ? = c"),
    ] {
        assert_eq!(outline(&parse_formula(text, Dialect::Latex)), expected, "{text}");
    }
}

#[test]
fn signs_keep_their_notes_and_places() {
    let text = r"H_0: 0 \stackrel{!}{=} a \label{one} \\ \overset{\eqref{two}}{\le} b \quad \text{by symmetry}";
    let formula = parse_formula(text, Dialect::Latex);
    let [chain] = &formula.chains[..] else { panic!("{formula:?}") };
    assert_eq!(chain.case, Some(tree("H_0", Dialect::Latex)));
    assert_eq!(&text[chain.links[0].sign.clone()], r"\stackrel{!}{=}");
    assert_eq!(chain.links[0].notes, [Note::Demanded]);
    assert_eq!(chain.links[1].notes, [Note::Reference("two".into()), Note::Words("by symmetry".into())]);
    assert_eq!(formula.labels, [("one".into(), 0)]);
}

#[test]
fn spans_hold_both_braces_of_a_pair() {
    for text in [r"\sum {(a - b)^2}", r"\underbrace{a b}_{c} + {\color{red} d}", r"{{a} b} c"] {
        assert_eq!(&text[tree(text, Dialect::Latex).span], text);
    }
}

#[test]
fn errors_say_where_and_what() {
    for (text, start, message) in [
        ("a + * b", 4, "expected an expression, found `*`"),
        ("(a + b", 6, "expected `)`"),
        ("a + b)", 5, "this `)` closes nothing"),
        (r"2 \oops", 2, r"unknown macro `\oops`"),
        (r"\frac{a}{}", 9, "expected an expression, found `}`"),
        ("10 000", 3, "expected an operator, found `000`"),
        ("1e-3", 0, "`1e-3` could be a product with e; write a power of ten, as in `2·10^-3`"),
        ("x^", 2, "expected an expression"),
    ] {
        let error = parse_expression(text, Dialect::Mixed).expect_err(text);
        assert_eq!((error.span.start, error.message.as_str()), (start, message), "{text}");
    }
}

#[test]
fn depth_is_limited_and_length_is_not() {
    let test = || {
        let bracketed = |depth| "(".repeat(depth) + "x" + &")".repeat(depth);
        assert!(parse_expression(&bracketed(MAX_NESTING), Dialect::Mixed).is_ok());
        let repeated = ["(", "{", "-", "Σ", "2^", "a/", r"\hat", r"\frac{", r"\overset{", "log ", r"\sqrt[", "|"];
        let deep = repeated.map(|start| start.repeat(5000) + "x");
        for text in deep.into_iter().chain([bracketed(MAX_NESTING + 1), format!("x{}", "!".repeat(5000))]) {
            assert!(parse_expression(&text, Dialect::Mixed).is_err_and(|error| error.fatal), "{text:.20}");
        }
        assert!(parse_expression(&vec!["a·b"; 20_000].join(" + "), Dialect::Mixed).is_ok());
    };
    std::thread::Builder::new().stack_size(64 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn derivation_files_are_cut_into_lines() {
    let text = "\u{feff}# Title\r\nmatrix A, B: n x p\nvector y: n + 1\nassume AᵀA + Iₚ is invertible\nlet f(t) = t²\n\n\
                a = ax + by   # note\n  = b\n    − c   by expand, sum-split\n−d = 0\n  ⟺ d = 0 and e\n    − f = 1\nvector y\n";
    let line = |line: &crate::syntax::Line| match &line.content {
        Content::Comment => text[line.span.clone()].to_string(),
        Content::Declaration(Ok(declaration)) => declaration_text(declaration, Notation::Unicode),
        Content::Declaration(Err(error)) => error.message.clone(),
        Content::Steps(formula) => {
            let laws =
                formula.chains.iter().flat_map(|chain| &chain.links).flat_map(|link| &link.by).flat_map(|by| &by.laws);
            outline(formula) + &laws.map(|(_, span)| format!(" [{}]", &text[span.clone()])).collect::<String>()
        }
    };
    assert_eq!(
        parse_derivation(text).iter().map(line).collect::<Vec<_>>(),
        [
            "# Title",
            "matrix A, B: n x p",
            "vector y: n + 1",
            "assume AᵀA + Iₚ is invertible",
            "let f(t) = t²",
            "None: a = ax + by = b − c [expand] [sum-split]",
            "# note",
            "None: −d = 0; Equivalent: d = 0; And: e − f = 1",
            "expected names and a size, such as `vector y: n`",
        ]
    );
}
