//! How a document's names are read. Each formula is written as in LaTeX, and the last is the one in question.

use super::Scope;
use crate::document::{self, Format, Macros, Source};
use crate::syntax::{Dialect, Formula, Notation, parse_formula, show};
use crate::term::{Node, Term};

/// The first side of the last formula, and what was guessed about it.
fn read(texts: &[&str]) -> (Term, Option<&'static str>) {
    let formulas: Vec<Formula> = texts.iter().map(|text| parse_formula(text, Dialect::Latex)).collect();
    let mut scope = Scope::for_document(&[], &formulas.iter().collect::<Vec<_>>(), &super::Stated::default());
    let last = formulas.last().unwrap();
    scope.approach(last);
    let reading = scope.read(last.chains[0].first.as_ref().unwrap().as_ref().unwrap()).unwrap();
    (reading.term, reading.guess)
}

/// Each name of the last formula that is more than a number: `X: n×p`, `f()`, `Y~`.
fn kinds(texts: &[&str]) -> String {
    let mut found: Vec<String> = Vec::new();
    read(texts).0.each(&mut |part| {
        let Some(name) = part.head() else { return };
        let mut text = name.spelling().letters.to_string();
        let plain = text.len();
        text += if matches!(**part, Node::Call(_)) { "()" } else { "" };
        text += if name.kind().random { "~" } else { "" };
        if let Some(shape) = &name.kind().shape {
            let size = |size| match show(size, Notation::Unicode) {
                invented if invented.chars().count() > 3 => "?".into(),
                stated => stated,
            };
            text += &format!(": {}×{}", size(&shape.rows), size(&shape.columns));
        }
        if (text.len() > plain || name.spelling().letters.chars().count() > 1) && !found.contains(&text) {
            found.push(text);
        }
    });
    found.join(", ")
}

#[test]
fn a_bracket_holds_an_argument_only_after_a_function() {
    assert_eq!(kinds(&["a b + a c", "a(b + c)"]), "");
    assert_eq!(kinds(&["g(t) = t^2", "g(b + c)"]), "g()");
    assert_eq!(kinds(&["p(x)", "p(1 - p)"]), "");
    assert_eq!(kinds(&["n + 1", "n (\\bar{x})^2"]), "");
    assert_eq!(kinds(&["\\mathcal{MN}(Y; M, U)"]), "MN()");
}

#[test]
fn a_run_of_letters_is_one_name_only_on_evidence() {
    assert_eq!(kinds(&["MSE = a + b", "2 MSE"]), "MSE");
    assert_eq!(kinds(&["A + B", "AB = BA"]), "");
    assert_eq!(kinds(&["b + x = 1", "bx = 2"]), "");
    assert_eq!(kinds(&["2 Var(X)"]), "X~");
}

#[test]
fn matrices_are_found_from_transposes_and_their_neighbours() {
    assert_eq!(kinds(&["X^T y", "\\lambda X \\beta - y"]), "X: ?×?, β: ?×1, y: ?×1");
    assert_eq!(
        kinds(&["X \\in \\mathbb{R}^{n \\times p}", "y^T P X \\beta / \\sigma"]),
        "y: ?×1, P: ?×n, X: n×p, β: p×1"
    );
    assert_eq!(kinds(&["X^T X", "\\sigma^2 + 1", "X \\sigma^2"]), "X: ?×?");
    assert_eq!(kinds(&["(X + a)^T (X + a)"]), "X: ?×1, a: ?×1");
    assert_eq!(kinds(&["\\vec u \\cdot \\vec v"]), "u: ?×1, v: ?×1");
}

#[test]
fn a_prime_is_a_transpose_if_the_document_uses_it_so() {
    assert_eq!(kinds(&["X'X", "X'y"]), "X: ?×?, y: ?×1");
    assert_eq!(kinds(&["f'(x) g(x)"]), "f(), g()");
    assert!(read(&["x' + x"]).1.is_some());
}

#[test]
fn a_letter_may_have_another_shape_in_another_formula() {
    let stated = ["X \\in \\mathbb{R}^n", "b \\in \\mathbb{R}^m", "\\exp(t^T X)"];
    assert_eq!(kinds(&stated), "t: n×1, X: n×1");
    assert_eq!(kinds(&[&stated[..], &["\\exp(t^T b)"]].concat()), "t: m×1, b: m×1");
    assert_eq!(kinds(&["x^T x", "x^2 + 1"]), "");
}

#[test]
fn random_names_are_found_from_moments_and_definitions() {
    assert_eq!(kinds(&["E(V)", "E(a V + b)"]), "V~");
    assert_eq!(kinds(&["V \\sim N(0, 1)", "T = 2 V", "E(c T)"]), "T~");
    assert_eq!(kinds(&["E[(X - \\mu)^2]"]), "X~");
    assert_eq!(kinds(&["E(X)", "\\mu = 2 X", "E(\\mu X)"]), "X~");
    assert_eq!(kinds(&["\\frac{\\partial E}{\\partial w}", "E(w)"]), "E()");
}

#[test]
fn a_dot_stands_for_the_index_that_a_bar_averages_over() {
    let mean = read(&["\\sum_{i=1}^k \\sum_{j=1}^{n_i} y_{ij}", "\\bar{y}_{2 \\bullet}"]).0;
    let Node::Defined(mean) = &*mean else { panic!("{mean:?}") };
    let mut indices = Vec::new();
    mean.body
        .each(&mut |part| indices.extend(part.head().filter(|name| name.serial() == 0).map(|_| format!("{part:?}"))));
    assert_eq!(indices, ["n_#[2]", "y_#_#[2, j]", "n_#[2]"]);
}

#[test]
fn equal_notation_gives_equal_atoms() {
    let same = |a: &str, b: &str| read(&[b, a]).0 == read(&[a, b]).0;
    assert!(same("p(y \\mid \\theta)", "p\\left( y | \\theta \\right)"));
    assert!(same("\\Pr(X \\le x)", "P[X \\leq x]"));
    assert!(!same("p(x)", "p(y)"));
    assert_eq!(show(&read(&["p(y_i | \\theta)"]).0, Notation::Unicode), "p(yᵢ | θ)");
}

#[test]
fn what_is_only_partly_understood_is_a_guess() {
    for text in ["n + O(n)", "x + \\mathrm{const}", "\\max_x f(x)", "1 + 4 + \\dots", "a/2b", "a \\cup b"] {
        assert!(read(&[text]).1.is_some(), "{text}");
    }
    assert_eq!(read(&["\\sum_i (x_i - \\bar x)^2 / n"]).1, None);
}

#[test]
fn sizes_are_read_from_the_words_around_a_name() {
    let text = "Let $A$ be an $m \\times n$ matrix, with the $n \\times 1$ [mean vector](/mean) $\\mu$. \
        Here $B$ is a $2 \\times 2$ matrix, and there $B$ is a $3 \\times 3$ matrix. It takes $n \\times n$ steps, $k$ each.";
    let source = Source::new(Format::Markdown, text).unwrap();
    let document = document::read(&source, &Macros::default());
    let shapes = super::Stated::new(&document, &super::prose::parse(&document)).shapes;
    let declared =
        ["matrix A: m x n", "matrix \\mu: n x 1"].map(|line| crate::syntax::parse_declaration(line).unwrap());
    assert_eq!(shapes, declared);
}
