//! What lies outside our mathematics, as an unknown function of what is inside it.
//!
//! The function's name is the notation with its parts cut out, so equal notation gives equal atoms, and indices
//! and arguments can still be substituted.

use super::resolve::{Resolved, Resolver};
use super::row::Row;
use super::written::Written;
use crate::syntax::{Bracket, Form, Joined, Notation, Times, Tree, print, write};
use crate::term::{Call, HOLE, Kind, Node, Shape, Spelling, Symbol, Term};

/// The parts that were cut out of a tree.
#[derive(Default)]
struct Parts {
    holes: Vec<Term>,
    /// Names that stay in the notation. The value depends on them too.
    names: Vec<Term>,
}

/// Stands for a hole while a notation is printed, which would escape the hole's own sign.
const BLANK: char = '口';

impl Resolver<'_> {
    /// The unknown function called `notation`, at `arguments`.
    pub fn unknown(&self, notation: &str, arguments: Vec<Term>, shape: Option<Shape>) -> Term {
        let function = match shape {
            Some(_) => Symbol::new(Spelling::plain(notation), Kind { shape, ..Kind::default() }),
            None => self.scope.symbol(Spelling::plain(notation)),
        };
        Term::new(Node::Call(Call { function, arguments, derivatives: Default::default(), opaque: true }))
    }

    fn skeleton(&self, tree: &Tree, parts: Parts) -> Term {
        let arguments = parts.holes.into_iter().chain(parts.names).collect();
        let notation = print(tree, Notation::Unicode, usize::MAX).replace(BLANK, HOLE);
        let is_template = notation.contains(['#', '(', '[', ' ']);
        self.unknown(&if is_template { notation } else { format!("({notation})") }, arguments, None)
    }

    /// Any form that has no other meaning.
    pub fn opaque(&mut self, tree: &Tree) -> Resolved {
        if let (false, Form::List(_) | Form::Compared(..) | Form::Mark(_) | Form::Dots) =
            (self.scope.document, &tree.form)
        {
            return super::resolve::unreadable(tree, "expected an expression");
        }
        if !matches!(tree.form, Form::Cases(_) | Form::Binomial(..) | Form::Scripts(_)) {
            self.guessing("the notation is only partly understood");
        }
        let mut skeleton = tree.clone();
        let mut parts = Parts::default();
        self.cut_children(&mut skeleton, &mut parts, false)?;
        Ok(self.skeleton(&skeleton, parts))
    }

    /// p(y | θ), Pr(X ≤ x) and E(Y | X). The names say which function is meant, so they stay in its notation.
    pub fn opaque_call(&mut self, name: &Written, inside: &Tree) -> Resolved {
        let spelt = self.spell(name)?;
        let mut spelling = spelt.spelling;
        if ["P", "Pr", "Prob"].contains(&spelling.letters.as_str()) {
            spelling = Spelling { letters: "P".into(), font: Default::default(), ..spelling };
        }
        let mut parts = Parts::default();
        let head = self.keep(&Term::new(Node::Name(Symbol::new(spelling, Kind::default()), spelt.indices)), &mut parts);
        let mut inside = inside.clone();
        self.cut(&mut inside, &mut parts, true)?;
        let bracket = Tree::from(Form::Bracket(Bracket::Round, Box::new(inside)));
        let call =
            Tree::from(Form::Product(vec![Joined::new(Times::Beside, head), Joined::new(Times::Beside, bracket)]));
        let call = self.skeleton(&call, parts);
        self.raised(call, name.primes, spelt.sup)
    }

    /// max, ⋃ and the like, which act on the rest of their term.
    pub fn opaque_operator(&mut self, operator: &Tree, row: &mut Row) -> Resolved {
        self.guessing("an operator is outside the mathematics that sumwise knows");
        let mut skeleton = operator.clone();
        let mut parts = Parts::default();
        match &mut skeleton.form {
            Form::Scripts(scripts) => {
                let scripts = std::rc::Rc::make_mut(scripts);
                for script in scripts.sub.iter_mut().chain(&mut scripts.sup) {
                    self.cut(script, &mut parts, false)?;
                }
            }
            _ => self.cut_children(&mut skeleton, &mut parts, false)?,
        }
        let count = row.reach();
        if count == 0 {
            return Ok(self.skeleton(&skeleton, parts));
        }
        parts.holes.push(self.operand(operator, row, count)?);
        let operand = Tree::from(Form::Bracket(Bracket::Round, Box::new(Form::Letter(BLANK).into())));
        let whole = Form::Product(vec![Joined::new(Times::Beside, skeleton), Joined::new(Times::Beside, operand)]);
        Ok(self.skeleton(&whole.into(), parts))
    }

    fn cut_children(&mut self, tree: &mut Tree, parts: &mut Parts, keep_names: bool) -> Resolved<()> {
        let mut result = Ok(());
        tree.each_child_mut(&mut |child| {
            if result.is_ok() {
                result = self.cut(child, parts, keep_names);
            }
        });
        result
    }

    fn cut(&mut self, tree: &mut Tree, parts: &mut Parts, keep_names: bool) -> Resolved<()> {
        match &mut tree.form {
            Form::Mark(_) | Form::Dots | Form::Text(_) => Ok(()),
            Form::Compared(first, links) if keep_names => {
                // The probability of an event is not itself random.
                let named = parts.names.len();
                self.cut(first, parts, true)?;
                parts.names.truncate(named + usize::from(parts.names.get(named).is_some_and(|name| !is_random(name))));
                links.iter_mut().try_for_each(|link| self.cut(&mut link.tree, parts, false))
            }
            Form::List(_) | Form::Compared(..) => self.cut_children(tree, parts, keep_names),
            _ => {
                let term = self.term(tree)?;
                let name = super::head_of(&term).filter(|_| keep_names && !matches!(*term, Node::Call(_)));
                match name.filter(|(symbol, _)| !symbol.kind().integer || !self.scope.is_index(symbol)) {
                    Some((symbol, indices)) => {
                        *tree = self.keep(&Term::new(Node::Name(symbol.clone(), indices.to_vec())), parts);
                        parts.names.push(term);
                    }
                    None => {
                        tree.form = Form::Letter(BLANK);
                        parts.holes.push(term);
                    }
                }
                Ok(())
            }
        }
    }

    /// A name with its indices cut out.
    fn keep(&self, name: &Term, parts: &mut Parts) -> Tree {
        let blank = Term::name(&Symbol::new(Spelling::plain(BLANK.encode_utf8(&mut [0; 4])), Kind::default()));
        write(&name.map(&mut |index| {
            parts.holes.push(index.clone());
            blank.clone()
        }))
    }
}

fn is_random(term: &Term) -> bool {
    term.head().is_some_and(|symbol| symbol.kind().random)
}
