//! From a tree to a term: the forms that need no neighbours.

use super::graft::Place;
use super::shape::{self, Shapes};
use super::written::{Written, is_number, items, letter, negated};
use super::{Fault, Scope};
use crate::finding::Span;
use crate::syntax::{Bracket, Form, Scripts, Separator, Tree};
use crate::term::{Accent, Font, Function, Node, Rational, Shape, Sorts, Spelling, Symbol, Term};

/// The deepest nesting of brackets and operators.
const DEEPEST: usize = 420;

/// The most parts that a term may have beyond ten for each byte. Var(X) is Cov(X, X), so each level can double them.
const MOST_REPEATED: usize = 20_000;

/// The most digits in a number.
const MOST_DIGITS: usize = 10_000;

pub type Resolved<T = Term> = Result<T, Fault>;

pub struct Resolver<'s> {
    pub scope: &'s Scope,
    /// The variables of the binders around, each after the free name that it hides.
    pub bound: Vec<(Term, Symbol)>,
    pub guess: Option<&'static str>,
    /// Where each term came from, kept only if there are shapes to check.
    pub spans: Vec<(Term, Span)>,
    /// Likewise with the binders around each, if a [`Rootstock`](super::Rootstock) is being read.
    pub places: Option<Vec<Place>>,
    pub depth: usize,
}

pub fn unreadable<T>(tree: &Tree, message: &str) -> Resolved<T> {
    Fault::unread(&tree.span, message)
}

impl<'s> Resolver<'s> {
    pub fn new(scope: &'s Scope) -> Self {
        Resolver { scope, bound: Vec::new(), guess: None, spans: Vec::new(), places: None, depth: 0 }
    }

    pub fn guessing(&mut self, what: &'static str) {
        self.guess.get_or_insert(what);
    }

    /// Does `work` one level deeper, and notes that its result stands at `span`.
    pub fn nested(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Resolved) -> Resolved {
        if self.depth >= DEEPEST {
            return Fault::unread(&span, "operators are nested beyond the limit of 200 levels");
        }
        self.depth += 1;
        let term = work(self);
        self.depth -= 1;
        if term.as_ref().is_ok_and(|term| term.parts() >= MOST_REPEATED + 10 * span.len()) {
            return Fault::unread(&span, "written out, these nested operators pass the limit of 20,000 parts");
        }
        if let (Some(places), Ok(term)) = (&mut self.places, &term) {
            places.push(Place::new(term, &span, &self.bound));
        }
        if let (true, Ok(term)) = (self.scope.matrices, &term) {
            self.spans.push((term.clone(), span));
        }
        term
    }

    pub fn term(&mut self, tree: &Tree) -> Resolved {
        match &tree.form {
            Form::Number(digits) => number(tree, digits),
            Form::Sum(terms) => self.nested(tree.span.clone(), |this| this.sum(tree, terms)),
            _ => self.nested(tree.span.clone(), |this| this.lone_product(tree)),
        }
    }

    pub fn terms<'t>(&mut self, trees: impl IntoIterator<Item = &'t Tree>) -> Resolved<Vec<Term>> {
        trees.into_iter().map(|tree| self.term(tree)).collect()
    }

    /// A factor that is no name and no operator.
    pub fn factor(&mut self, tree: &Tree) -> Resolved {
        match &tree.form {
            Form::Number(_) | Form::Sum(_) | Form::Product(_) => self.term(tree),
            Form::Mark('∞') => Ok(Term::new(Node::Infinity)),
            Form::Fraction(numerator, denominator) => Ok(self.term(numerator)? / self.term(denominator)?),
            Form::Root(radicand, None) => {
                let radicand = self.term(radicand)?;
                Ok(self.function(Function::Sqrt, radicand))
            }
            Form::Root(radicand, Some(degree)) => self.root(radicand, degree),
            Form::Binomial(n, k) if !matches!(k.form, Form::List(_)) => {
                Ok(Term::new(Node::Binomial(self.term(n)?, self.term(k)?)))
            }
            Form::Factorial(inner) if !matches!(inner.form, Form::Factorial(_)) => {
                Ok(self.term(inner)?.apply(Function::Factorial))
            }
            Form::Factorial(inner) => self.double_factorial(inner),
            Form::Bracket(bracket, inside) => self.bracket(tree, *bracket, inside),
            Form::Scripts(scripts) => self.scripts(tree, scripts),
            Form::Accented(Accent::Bar, inner) => self.wide_bar(inner),
            Form::Accented(Accent::Arrow, inner) | Form::Styled(_, inner) if self.is_filled(tree) => {
                self.filled(inner, None)
            }
            Form::Styled(Font::Bold, inner) => self.term(&emboldened(inner)),
            Form::Matrix(rows)
                if !rows.iter().flatten().any(|entry| matches!(entry.form, Form::Dots | Form::List(_))) =>
            {
                let rows = rows.iter().map(|row| self.terms(row)).collect::<Resolved<_>>()?;
                Ok(Term::new(Node::Grid(rows)))
            }
            _ => self.opaque(tree),
        }
    }

    fn root(&mut self, radicand: &Tree, degree: &Tree) -> Resolved {
        let (radicand, degree) = (self.term(radicand)?, self.term(degree)?);
        Ok(self.power(radicand, Term::number(1) / degree))
    }

    fn double_factorial(&mut self, inner: &Tree) -> Resolved {
        let Form::Factorial(operand) = &inner.form else { return self.term(inner) };
        let operand = self.term(operand)?;
        Ok(self.unknown("(#)!!", vec![operand], None))
    }

    /// The shape of `term` if it is a matrix, as far as it is known.
    pub fn shape(&self, term: &Term) -> Option<Shape> {
        self.scope.matrices.then(|| Shapes::default().of(term).ok().flatten()).flatten()
    }

    /// A function of numbers has no meaning for a matrix that sumwise knows.
    pub fn function(&mut self, function: Function, operand: Term) -> Term {
        let of_matrices =
            matches!(function, Function::Transpose | Function::Trace | Function::Determinant | Function::Norm);
        match self.shape(&operand).filter(|_| !of_matrices && !self.scope.document) {
            Some(shape) => self.unknown(&format!("{function:?}").to_lowercase(), vec![operand], Some(shape)),
            None => operand.apply(function),
        }
    }

    pub fn power(&mut self, base: Term, exponent: Term) -> Term {
        let is_whole = |term: &Term| match &**term {
            Node::Number(value) => value.is_int(),
            Node::Name(symbol, _) => symbol.kind().integer,
            other => matches!(other, Node::Add(_) | Node::Neg(_) | Node::Mul(_)),
        };
        if exponent.any(&mut |part| !is_whole(part))
            && let Some(shape) = self.shape(&base).filter(|shape| !shape::is_open(shape) || base.head().is_some())
            && !shape::is_one(&shape.columns)
        {
            return self.unknown("(#)^(#)", vec![base, exponent], Some(shape));
        }
        base.pow(exponent)
    }

    fn bracket(&mut self, tree: &Tree, bracket: Bracket, inside: &Tree) -> Resolved {
        if let (Bracket::Angle, Form::List(pair)) = (bracket, &inside.form)
            && let [left, right] = &pair[..]
            && right.by == Separator::Comma
        {
            let (left, right) = (self.term(&left.tree)?, self.term(&right.tree)?);
            return Ok(left.apply(Function::Transpose) * right);
        }
        if matches!(inside.form, Form::List(_) | Form::Compared(..)) || matches!(bracket, Bracket::HalfOpen) {
            return self.opaque(tree);
        }
        let inner = self.term(inside)?;
        Ok(match bracket {
            Bracket::Round | Bracket::Square | Bracket::Curly | Bracket::Invisible | Bracket::HalfOpen => inner,
            Bracket::Angle => Term::new(Node::Expectation(inner)),
            Bracket::Floor => inner.apply(Function::Floor),
            Bracket::Ceiling => -(-inner).apply(Function::Floor),
            Bracket::DoubleBars => inner.apply(Function::Norm),
            Bracket::Bars => match self.shape(&inner) {
                Some(shape) if shape::is_one(&shape.columns) || shape::is_one(&shape.rows) => {
                    inner.apply(Function::Norm)
                }
                Some(_) => inner.apply(Function::Determinant),
                None if self.scope.document && may_be_matrix(inside) => self.unknown("|#|", vec![inner], None),
                None => inner.apply(Function::Abs),
            },
        })
    }

    fn scripts(&mut self, tree: &Tree, scripts: &Scripts) -> Resolved {
        let Scripts { base, sub, sup, .. } = scripts;
        let Some(sub) = sub else {
            let base = self.term(base)?;
            return self.raised(base, scripts.primes, sup.as_ref());
        };
        let term = match &base.form {
            _ if self.is_filled(base) || (self.scope.matrices && (is_number(base, "0") || is_number(base, "1"))) => {
                self.filled(base, Some(sub))?
            }
            Form::Bracket(Bracket::DoubleBars, _) if is_number(sub, "2") || letter(sub) == Some('F') => {
                self.term(base)?
            }
            Form::Bracket(Bracket::Angle, _) if self.scope.usage.measures.len() == 1 => self.term(base)?,
            Form::Bracket(Bracket::Round | Bracket::Square | Bracket::Invisible, inside) => {
                let inner = self.term(inside)?;
                match self.entry_of(&inner, sub)? {
                    Some(entry) => entry,
                    None => return self.evaluated(inner, sub, sup.as_ref()),
                }
            }
            _ => return self.opaque(tree),
        };
        self.raised(term, scripts.primes, sup.as_ref())
    }

    /// (Ax)ᵢ and [A]ᵢⱼ.
    pub fn entry_of(&mut self, matrix: &Term, sub: &Tree) -> Resolved<Option<Term>> {
        let Some(shape) = self.shape(matrix) else { return Ok(None) };
        let parts = self.scope.usage.parts(&Default::default(), sub);
        if !parts.iter().all(|part| self.scope.usage.can_be_entry(part)) {
            return Ok(None);
        }
        let indices = self.terms(parts)?;
        Ok(shape::entry(matrix, &shape, &indices))
    }

    /// Primes and a superscript on what is not a function.
    pub fn raised(&mut self, base: Term, primes: usize, sup: Option<&Tree>) -> Resolved {
        let base = (0..primes).fold(base, |term, _| self.primed(term));
        let Some(sup) = sup else { return Ok(base) };
        Ok(match &sup.form {
            _ if self.is_transpose(sup, &base) => base.apply(Function::Transpose),
            _ if negated(sup).is_some_and(|mark| self.is_transpose(mark, &base)) => {
                base.pow(-Term::number(1)).apply(Function::Transpose)
            }
            Form::Mark(mark) if *mark != '∞' => {
                let shape = self.shape(&base).map(shape::transposed);
                self.unknown(&format!("(#)^{mark}"), vec![base], shape)
            }
            _ => {
                let exponent = self.term(sup)?;
                self.power(base, exponent)
            }
        })
    }

    /// A plain T is a power only where T is a size and the base can't be a matrix.
    pub fn is_transpose(&self, sup: &Tree, base: &Term) -> bool {
        match &sup.form {
            Form::Mark('⊤') => true,
            Form::Word(word) => word == "T" || word == "t",
            Form::Letter('T') if self.scope.shape_of(&Spelling::plain("T")).is_some() || has_matrices(base) => true,
            Form::Letter('T') => {
                let Scope { usage, document, .. } = self.scope;
                let is_name = usage.habits.get(&(Spelling::plain("T"), false)).is_some_and(|habits| habits.bare);
                let is_number = usage.sizes.contains(&'T') || (is_name && !document);
                // In a document, only the usual letters for rates are raised to it.
                let may_be_matrix = |name: &Symbol| *document && !name.spelling().is_rate();
                base.as_number().is_none()
                    && (!is_number || base.any(&mut |part| part.head().is_some_and(may_be_matrix)))
            }
            _ => false,
        }
    }

    /// A prime on a bracket is a transpose, or a derivative by the only name inside.
    fn primed(&mut self, term: Term) -> Term {
        if self.shape(&term).is_some() || (self.scope.document && self.scope.usage.primes_transpose) {
            return term.apply(Function::Transpose);
        }
        self.guessing("a prime may be a derivative or a transpose");
        match &super::calculus::plain_names(&term)[..] {
            [variable] => Term::new(Node::Derivative(term.clone(), variable.clone())),
            _ => self.unknown("(#)′", vec![term.clone()], None),
        }
    }

    /// A bold or arrowed 0 or 1.
    fn is_filled(&self, tree: &Tree) -> bool {
        matches!(&tree.form, Form::Styled(Font::Bold, digit) | Form::Accented(Accent::Arrow, digit)
            if is_number(digit, "0") || is_number(digit, "1"))
    }

    /// 1ₙ, 0ₚ and 0ₙₓₚ.
    fn filled(&mut self, digit: &Tree, size: Option<&Tree>) -> Resolved {
        let is_one = super::written::any(digit, &mut |part| is_number(part, "1"));
        let sizes = match size.map(|size| (size, &size.form)) {
            None if !is_one => return Ok(Term::number(0)),
            None => vec![self.scope.unknown_size()],
            Some((_, Form::Product(pair))) if pair.len() == 2 => self.terms(pair.iter().map(|size| &size.tree))?,
            Some((size, _))
                if items(size).iter().all(|size| !matches!(size.form, Form::Compared(..) | Form::Bracket(..))) =>
            {
                self.terms(items(size))?
            }
            Some((event, _)) => return self.opaque(event),
        };
        let mut sizes = sizes.into_iter();
        let mut next = || sizes.next().unwrap_or_else(|| Term::number(1));
        Ok(Term::new(Node::Filled(Rational::from(u8::from(is_one)), Shape { rows: next(), columns: next() })))
    }
}

fn number(tree: &Tree, digits: &str) -> Resolved {
    if let Ok(small) = digits.parse::<u64>() {
        return Ok(Term::number(small));
    }
    if digits.len() > MOST_DIGITS {
        return unreadable(tree, "this number is beyond the limit of 10,000 digits");
    }
    let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
    match format!("{whole}{decimals}/1{}", "0".repeat(decimals.len())).parse::<Rational>() {
        Ok(value) => Ok(Term::number(value)),
        Err(_) => unreadable(tree, "expected a number"),
    }
}

/// `\mathbf{Ax + b}` is bold letter by letter.
fn emboldened(tree: &Tree) -> Tree {
    let mut bold = tree.clone();
    match &mut bold.form {
        Form::Letter(_) => bold.form = Form::Styled(Font::Bold, Box::new(tree.clone())),
        Form::Scripts(scripts) => std::rc::Rc::make_mut(scripts).base = emboldened(&scripts.base),
        _ => bold.each_child_mut(&mut |child| *child = emboldened(child)),
    }
    bold
}

/// Between bars, a set or a matrix that nothing else shows to be one: |𝒳|, |Σ|.
fn may_be_matrix(inside: &Tree) -> bool {
    Written::of(inside).is_some_and(|name| {
        let capital = name.stem.letters.starts_with(char::is_uppercase);
        capital && (name.stem.font != Font::Plain || !"XYZ".contains(&*name.stem.letters))
    })
}

pub fn has_matrices(term: &Term) -> bool {
    term.has(Sorts::MATRIX)
}
