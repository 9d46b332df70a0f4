use std::path::{Path, PathBuf};
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Format::{Latex, Markdown, Notebook, Plain, ReStructuredText};
use super::*;

/// Every block but prose, and then every problem, each on one line.
fn outline_with(format: Format, text: &str, macros: &Macros) -> Vec<String> {
    let source = Source::new(format, text).unwrap();
    let document = read(&source, macros);
    let squeezed = |formula: &Formula| formula.text().split_whitespace().collect::<Vec<_>>().join(" ");
    let blocks = document.blocks.iter().filter_map(|block| match &block.content {
        Content::Display(formula) => Some(format!("[{}]", squeezed(formula))),
        Content::Inline(formula) => Some(format!("({})", squeezed(formula))),
        Content::Declaration(formula) => Some(format!("declare {}", formula.text())),
        Content::Heading(_) => Some("heading".into()),
        Content::Begin(passage) => Some(format!("<{passage:?}")),
        Content::End(passage) => Some(format!("{passage:?}>")),
        Content::Prose(_) => None,
    });
    let problems = document.problems.iter().map(|problem| {
        let Position { line, column } = source.page(problem.cell).unwrap().position(problem.span.start);
        format!("{line}:{column} {} {}", if problem.fatal { "fatal" } else { "warn" }, problem.message)
    });
    blocks.chain(problems).collect()
}

fn outline(format: Format, text: &str) -> Vec<String> {
    outline_with(format, text, &Macros::default())
}

#[test]
fn latex_displays_and_inline_mathematics() {
    let text = r"Let $a$ and \(b\) cost \$5. \[ a = b \] \\[2pt] $$c = d$$ \begin{align*} e &= f \end{align*}";
    assert_eq!(outline(Latex, text), ["(a)", "(b)", "[a = b]", "[c = d]", r"[\begin{align*} e &= f \end{align*}]"]);
    assert_eq!(outline(Latex, r"$a \text{ if $b$}$$c$"), [r"(a \text{ if $b$})", "(c)"]);
}

#[test]
fn latex_hides_comments_code_and_dead_branches() {
    let text = "% $$a = 1$$\n\\verb|$| \\url{a%b} \\begin{verbatim}$$b = 2$$\\end{verbatim}\n\
                \\iffalse $c \\iff d$ \\ifx\\a\\b\\fi $e$ \\fi \\[ f = 5\\% % \\] no\n + g \\]\\end{document} $h$";
    assert_eq!(outline(Latex, text), [r"[f = 5\% + g]"]);
}

#[test]
fn markdown_hides_code_comments_and_front_matter() {
    let text = "---\ntitle: $a$\n---\n`$b$` `r df$x` <!-- $$c$$ --> <code>$d$</code>\n\n```{r}\n$$e$$\n```\n\n    $$f$$\n\n\
                % $g$\n$h$";
    assert_eq!(outline(Markdown, text), ["(h)"]);
}

#[test]
fn markdown_structure_does_not_break_a_display() {
    assert_eq!(outline(Markdown, "So\n$$\na\n=\nb\n+ c\n\n    - d\n$$\n$e$"), ["[a = b + c - d]", "(e)"]);
    assert_eq!(outline(Markdown, "> $$\n> a\n> > b\n> $$"), ["[a > b]"]);
    assert_eq!(outline(Markdown, "1. So\n\n    $$a = b$$\n\n!!! note\n\n    $$c = d$$"), ["[a = b]", "[c = d]"]);
}

#[test]
fn markdown_dialects() {
    let text = "```{math}\n:label: one\na = b\n```\n```math\nc = d\n```\n:::{math}\ne = f\n:::\n{math}`g` $`h`$\n\n\
                ````{note}\n$$i = j$$\n```python\n$k$\n```\n````";
    assert_eq!(outline(Markdown, text), ["[a = b]", "[c = d]", "[e = f]", "(g)", "(h)", "[i = j]"]);
}

#[test]
fn markdown_escapes_are_undone() {
    assert_eq!(outline(Markdown, r"$$x\_1 &lt; \\{y\\} \\\\ z$$ \\(w\\)"), [r"[x_1 < \{y\} \\ z]", "(w)"]);
    assert_eq!(outline(Markdown, r"$$a \\{b}^2$$"), [r"[a \\{b}^2]"]);
}

#[test]
fn prices_are_not_mathematics() {
    assert_eq!(outline(Markdown, "From $5 to $10, or $3-$4, if $ x > 0 $ and $2n$."), ["(x > 0)", "(2n)"]);
}

#[test]
fn an_unclosed_display_costs_only_itself() {
    let unclosed = "1:1 warn this `$$` is never closed, so its display is not checked";
    assert_eq!(outline(Markdown, "$$\na = b\n\nThen:\n\n$$\nc = d\n$$\n"), ["[c = d]", unclosed]);
    assert_eq!(outline(Markdown, "$$ a = b\n\n$$ c = d $$\n"), ["[c = d]", unclosed]);
    assert_eq!(outline(Markdown, "$$\na = b\n\n$$\n\nThen $c$."), ["[a = b]", "(c)"]);
    assert_eq!(outline(Latex, r"\[ a = b \[ c = d \]")[0], "[c = d]");
    assert_eq!(outline(Latex, r"\[ \frac{a}{b = c \] $d$")[1..], ["(d)", "1:12 warn this brace has no partner"]);
}

#[test]
fn restructured_text() {
    let text = "=====\nMeans\n=====\n\nLet :math:`a +\nb` and ``$c$`` be::\n\n    $d$\n\n.. math::\n   :label: one\n\n   e = f\n\n   \
                g = h\n\n.. math:: i = j\n\n.. code-block:: tex\n\n   $k$\n\n.. a comment $l$\n\n.. proof::\n\n   $m$\n\nEnd\n---\n";
    let expected = ["heading", "(a + b)", "[e = f]", "[g = h]", "[i = j]", "<Proof", "(m)", "Proof>", "heading"];
    assert_eq!(outline(ReStructuredText, text), expected);
}

#[test]
fn pasted_text() {
    let text = "Fit $$M$$ pairs.\n\n(3)#\n\nR S S = \\sum e_{i}^{2}\n\nSo x = 1\n\nИтак x = 1\n\n=====\n\n$$a = b$$.\n";
    assert_eq!(outline(Plain, text), ["(M)", r"[R S S = \sum e_{i}^{2}]", "[a = b]"]);
}

#[test]
fn notebooks_count_every_cell_and_share_macros() {
    let json = r#"{"cells": [{"cell_type": "markdown", "source": "$\\def\\h{1/2}$"},
        {"cell_type": "code", "source": ["$$x$$"]}, {"cell_type": "markdown", "source": ["So\r\n", "$$a = \\h$$"]}]}"#;
    assert_eq!(outline(Notebook, json), ["[a = 1/2]"]);
    let source = Source::new(Notebook, json).unwrap();
    assert_eq!(read(&source, &Macros::default()).blocks.last().unwrap().cell, Some(3));
    assert!(Source::new(Notebook, "{\"cells\": [\n}").unwrap_err().ends_with("at line 2 column 1"));
}

#[test]
fn passages_are_balanced() {
    let bold = "# Mean\n\n**Theorem 1:** $a$\n\n*Proof.* $b$\n\n## Next\n\n**Problem solving** is fun";
    let expected = ["heading", "<Theorem", "(a)", "Theorem>", "<Proof", "(b)", "Proof>", "heading"];
    assert_eq!(outline(Markdown, bold), expected);
    let fenced = "::: {#thm-mean}\n::: {.callout}\n$a$\n:::\n$b$\n:::\n```{prf:proof}\n$c$\n```";
    assert_eq!(outline(Markdown, fenced), ["<Theorem", "(a)", "(b)", "Theorem>", "<Proof", "(c)", "Proof>"]);
    let latex = r"\section*{Mean} \begin{lemma} $a$ \end{lemma} \begin{proof}";
    assert_eq!(outline(Latex, latex), ["heading", "<Theorem", "(a)", "Theorem>", "<Proof", "Proof>"]);
}

#[test]
fn comments_hold_directives() {
    let text =
        "% sumwise: assume σ > 0\n% sumwise: ignore\n$a$ \\[ b = c \\] \\[ d = e \\] % not sumwise: ignore\n\\[f\\]";
    assert_eq!(outline(Latex, text), ["declare assume σ > 0", "(a)", "[d = e]", "[f]"]);
    let text = "<!-- sumwise: matrix X: n x p\n  vector y: n -->";
    assert_eq!(outline(Markdown, text), ["declare matrix X: n x p", "declare vector y: n"]);
    assert_eq!(outline(ReStructuredText, ".. sumwise: integer k\n"), ["declare integer k"]);
}

#[test]
fn macros_expand_as_in_tex() {
    for (definitions, formula, expanded) in [
        (r"\newcommand{\sq}[1]{(#1)^2}", r"\sq{\sq x}", "((x)^2)^2"),
        (r"\newcommand\total[2][i]{\sum_#1 #2}", r"\total{a} \total[j]{b}", r"\sum_i a \sum_j b"),
        (r"\def\scaled#1#2{\alpha#2#1}", r"\scaled xy", r"\alpha yx"),
        (r"\DeclareMathOperator*{\V}{Var}", r"\V X \Var", r"\operatorname{Var} X \Var"),
        (r"\DeclarePairedDelimiter\abs{|}{|}", r"\abs*{x}", r"\left| x \right|"),
        (r"\let\old\sum \renewcommand{\sum}{\old\limits}", r"\sum x", r"\sum\limits x"),
        (r"\def\a{1} \providecommand{\a}{2}", r"\a", "1"),
        (r"\NewDocumentCommand{\p}{O{2} m}{\ensuremath{#2^#1}}", r"\p{x}", "x^2"),
        ("\\newcommand{\\a}{% why\n b}\n% \\def\\a{c}\n", r"\a", "b"),
    ] {
        assert_eq!(outline(Latex, &format!("{definitions} ${formula}$")), [format!("({expanded})")]);
    }
    assert_eq!(outline(Latex, r"\def\a{1} $\a$ \def\a{2} $\a$"), ["(1)", "(2)"]);
}

#[test]
fn macros_may_open_displays() {
    let text = r"\def\be{\begin{equation}} \def\ee{\end{equation}} \newcommand{\eq}[1]{\[#1\]}
        \newenvironment{eqn}{\[}{\]} \be a = b \ee \eq{c = d} \begin{eqn} e = f \end{eqn}";
    assert_eq!(outline(Latex, text), [r"[\begin{equation} a = b \end{equation}]", "[c = d]", "[e = f]"]);
}

#[test]
fn macros_are_learned_from_any_text() {
    let mut macros = Macros::default();
    macros.learn(r#"preamble = "\\newcommand{\\len}[1]{\\|#1\\|}""#);
    assert_eq!(outline_with(Markdown, r"$\len{v}$", &macros), [r"(\|v\|)"]);
}

#[test]
fn positions_lead_back_through_macros() {
    let source = Source::new(Latex, r"\def\is{=} \def\sq#1{{#1}^2} \[ é \is \sq{a + b} - c \]").unwrap();
    let document = read(&source, &Macros::default());
    let Content::Display(formula) = &document.blocks.last().unwrap().content else { panic!("no display") };
    let written = |part: &str| formula.text().find(part).map(|start| formula.written(start..start + part.len()));
    assert_eq!(written("="), Some(r"\is"));
    assert_eq!(written("a + b"), Some("a + b"));
    assert_eq!(written("{a + b}^2 - c"), Some(r"\sq{a + b} - c"));
    assert_eq!(written("b}^2"), Some(r"\sq{a + b}"));
}

#[test]
fn columns_count_characters_whatever_the_line_breaks() {
    let text = format!("\u{feff}a\r\nb\r{}=", "é".repeat(3000));
    let page = &Source::new(Plain, &text).unwrap().pages[0];
    assert_eq!(page.position(page.text.find('=').unwrap()), Position { line: 3, column: 3001 });
}

#[test]
fn runaway_macros_are_refused() {
    let refusal = r"1:22 fatal `\a` never stops expanding: it passed the limit of 100000 tokens";
    for body in [r"\a   ", r"x\a\a"] {
        assert_eq!(outline(Latex, &format!(r"\def\a{{{body}}} \[ x = \a \] $y$")), ["(y)", refusal]);
    }
    let endless = outline(Latex, &format!(r"\def\a{{\a}}{}", r"$\a$ ".repeat(1000)));
    assert!(endless.len() < 30 && endless.last().unwrap().ends_with("the rest is not read"));
}

struct Folder(&'static [(&'static str, &'static str)]);

impl Files for Folder {
    fn find(&self, name: &str) -> Result<PathBuf, String> {
        self.read(Path::new(name)).map(|_| name.into())
    }

    fn read(&self, path: &Path) -> Result<String, String> {
        self.0.iter().find(|(name, _)| Path::new(name) == path).map(|(_, text)| (*text).into()).ok_or("no file".into())
    }
}

#[test]
fn inputs_bring_macros_and_may_not_loop() {
    let folder = Folder(&[("a", r"\def\x{1} \input b"), ("b", r"\def\y{2}"), ("loop", r"\input{loop}")]);
    let macros = Macros::default().for_file("main".into(), Arc::new(folder));
    let text = r"\usepackage{amsmath} \input{a} \input{b} $\x + \y$ \input{loop} \input{c}";
    let expected = [
        "(1 + 2)",
        "1:52 fatal `loop` is not read: it inputs itself, so it would never end",
        "1:65 warn `c` is not read: no file",
    ];
    assert_eq!(outline_with(Latex, text, &macros), expected);
}

const FRAGMENTS: &[&str] = &[
    "$",
    "$$",
    "\\",
    r"\[",
    r"\]",
    r"\(",
    r"\\",
    "{",
    "}",
    "[",
    "]",
    "\n",
    "\n\n",
    "    ",
    "> ",
    "%",
    "é",
    "x = y",
    "`",
    "```",
    "{math}",
    "{note}",
    ":::",
    "::",
    ".. math::",
    ".. ",
    ":math:",
    ":a:",
    "<!--",
    "-->",
    "sumwise:",
    "# ",
    "===",
    "---",
    r"\def\a#1",
    r"\def\b",
    r"\a",
    r"\b",
    "#1",
    r"\begin{align}",
    r"\end{align}",
    r"\verb",
    "**Proof**",
    r"\input ",
];

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_is_read_and_every_place_is_in_it(parts in prop::collection::vec(prop::sample::select(FRAGMENTS), 0..24)) {
        for format in [Latex, Markdown, ReStructuredText, Plain] {
            let source = Source::new(format, &parts.concat()).unwrap();
            let text = &source.pages[0].text;
            for block in read(&source, &Macros::default()).blocks {
                if let Content::Display(formula) | Content::Inline(formula) = block.content {
                    for (at, c) in formula.text().char_indices() {
                        prop_assert!(text.get(formula.locate(at..at + c.len_utf8())).is_some());
                    }
                }
            }
        }
    }
}
