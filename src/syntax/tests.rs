//! What is printed must look right, and must read back as the same term.

use super::*;
use crate::scope::Scope;
use crate::term::{Binder, Function, Kind, Node, Operator, Range, Spelling, Symbol};

const NOTATIONS: [Notation; 3] = [Notation::Unicode, Notation::Latex, Notation::Ascii];

const DECLARATIONS: &str =
    "function f, g\nrandom U, V\nmatrix X: n x p\nmatrix A, B: n x n\nvector y: n\nvector β: p\n";

/// The meaning of `text`, which may be broken into lines, as a step of a derivation file.
fn read(text: &str) -> Result<Term, String> {
    let file = format!("{DECLARATIONS}0 = {}", text.replace('\n', "\n  "));
    let lines = parse_derivation(&file);
    let declared =
        |line: &'_ Line| if let Content::Declaration(Ok(it)) = &line.content { Some(it.clone()) } else { None };
    let declarations: Vec<_> = lines.iter().filter_map(declared).collect();
    let [Line { content: Content::Steps(formula), .. }] = &lines[declarations.len()..] else {
        return Err("two formulas".into());
    };
    let side = formula.chains[0].links[0].side.clone().map_err(|error| error.message)?;
    let mut scope = Scope::for_derivation(&declarations.iter().collect::<Vec<_>>(), &[formula]);
    assert!(declarations.iter().all(|declaration| scope.declare(declaration).is_ok()));
    scope.read(&side).map(|reading| reading.term).map_err(|fault| fault.message)
}

fn resolve(text: &str) -> Term {
    read(text).unwrap_or_else(|message| panic!("{text}: {message}"))
}

#[test]
fn terms_print_as_in_a_textbook() {
    let texts = [
        "Σyᵢ² − 2s·Σxᵢyᵢ + s²·Σxᵢ²",
        "Σxᵢzᵢ / Σxᵢ²",
        "(1/n)·Σᵢ₌₁ⁿ (xᵢ − x̄)²",
        "(Σxᵢ)(Σzᵢ) − (Σxᵢ)²",
        "bar(x·z) − x̄·z̄ + bar(x²)",
        "Σᵢ Σ_(j≠i) xᵢxⱼ",
        "Σᵢ₌₁ᵏ Σⱼ₌₁^(nᵢ) zᵢⱼ",
        "−(n/2)·log(2π·σ²) + Σ log xᵢ",
        "∂²/∂(σ²)² (σ²·a) + ∂f(t)/∂t + f′(2t)",
        "(XᵀX)⁻¹Xᵀy",
        "‖y − Xβ‖² + tr(A·B) + det(A + I_n)",
        "E(U)² + Var(U) − Cov(U, V)",
        "∏ᵢ₌₁ⁿ λ^(kᵢ)·exp(−λ)/kᵢ!",
        "√(a² + b²)·|c| + binom(n, k) + 0.05·Γ(a)",
        "(a + b) + (c + d) + tr(A(BA))",
        "∫₀¹ t² dt",
        "(d/dt t³)|_(t=2)",
    ];
    let shown = |text: &str| NOTATIONS.map(|notation| show(&resolve(text), notation) + "\n").concat();
    for text in texts {
        shown(text).lines().for_each(|line| assert_eq!(shown(line), shown(text), "{line}"));
    }
    insta::with_settings!({ snapshot_path => "../../snapshots" }, { insta::assert_snapshot!(texts.map(shown).join("\n")) });
}

#[test]
fn an_index_is_renamed_where_it_would_capture() {
    let sum = resolve("Σxᵢ");
    assert_eq!(show(&(sum.clone() + resolve("zᵢ")), Notation::Unicode), "Σxⱼ + zᵢ");
    assert_eq!(show(&(sum + resolve("z")), Notation::Unicode), "Σxᵢ + z");
}

#[test]
fn long_lines_break_before_operators() {
    let term = resolve("a·(b₁ + b₂ + b₃ + b₄ + b₅ + b₆) − c₁ − c₂ − c₃");
    assert_eq!(print(&write(&term), Notation::Unicode, 20), "a(b₁ + b₂ + b₃ + b₄\n  + b₅ + b₆) − c₁\n− c₂ − c₃");
}

/// Makes terms that are already in the form which reading gives, so that they must come back exactly.
struct Generator {
    random: fastrand::Rng,
    indices: Vec<Symbol>,
}

impl Generator {
    fn leaf(&mut self) -> Term {
        let name = |spelling, indices| Term::new(Node::Name(Symbol::new(spelling, Kind::default()), indices));
        match (self.random.u8(..4), self.random.choice(&self.indices)) {
            (0, _) => Term::number(self.random.u8(2..13)),
            (1 | 2, Some(index)) => {
                name(Spelling::family(["x", "z", "θ"][self.random.usize(..3)], 1), vec![Term::name(index)])
            }
            _ => name(Spelling::plain(["a", "d", "l", "s", "t", "r", "μ", "σ"][self.random.usize(..8)]), Vec::new()),
        }
    }

    fn other_than(&mut self, depth: u8, is_excluded: fn(&Node) -> bool) -> Term {
        std::iter::repeat_with(|| self.term(depth)).find(|term| !is_excluded(term)).unwrap()
    }

    fn term(&mut self, depth: u8) -> Term {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf() };
        let signed = |node: &Node| matches!(node, Node::Mul(_) | Node::Neg(_));
        match self.random.u8(..12) {
            0 | 1 => Term::sum(vec![
                self.other_than(depth, |node| matches!(node, Node::Add(_))),
                self.term(depth),
                -self.term(depth),
            ]),
            2 | 3 => Term::product((0..self.random.u8(2..4)).map(|_| self.other_than(depth, signed)).collect()),
            4 => self.term(depth) / self.term(depth),
            5 => self.term(depth).pow(self.term(depth.min(1))),
            6 => -self.term(depth),
            7 => {
                use Function::*;
                self.term(depth).apply([Log, Exp, Sqrt, Abs, Sin, Factorial, Gamma][self.random.usize(..7)])
            }
            8 | 9 => self.big(depth),
            10 => {
                let variable = Term::name(&Symbol::new(Spelling::plain("t"), Kind::default()));
                Term::new(Node::Derivative(self.term(depth), variable))
            }
            _ => self.leaf(),
        }
    }

    fn big(&mut self, depth: u8) -> Term {
        let name = |letter| Symbol::bound(Spelling::plain(letter), Kind { integer: true, ..Kind::default() }, 1);
        let variable = name(["i", "j", "k", "m"][self.indices.len()]);
        self.indices.push(variable.clone());
        let body = self.term(depth);
        self.indices.pop();
        let range = Range::Between(Term::number(1), Term::name(&Symbol::new(Spelling::plain("n"), Kind::default())));
        let binder = Binder { variable, range, conditions: Vec::new(), written: self.random.bool() };
        Term::new(Node::Big(if self.random.bool() { Operator::Sum } else { Operator::Product }, binder, body))
    }
}

#[test]
fn printing_then_reading_gives_the_same_term() {
    let mut faults = Vec::new();
    for seed in 0..600 {
        let term = Generator { random: fastrand::Rng::with_seed(seed), indices: Vec::new() }.term(1 + seed as u8 % 4);
        for (notation, width) in NOTATIONS.into_iter().flat_map(|notation| [(notation, usize::MAX), (notation, 20)]) {
            let text = print(&write(&term), notation, width);
            // Debugging output leaves out the serials of bound variables.
            let read = read(&text);
            if format!("{read:?}") != format!("Ok({term:?})") {
                faults.push(format!("{text:?} is read as {:?}", read.map(|term| show(&term, Notation::Latex))));
                break;
            }
        }
    }
    faults.sort_by_key(String::len);
    assert!(faults.is_empty(), "{} terms changed:\n{}", faults.len(), faults[..faults.len().min(30)].join("\n"));
}
