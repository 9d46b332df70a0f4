//! Derivatives, integrals, limits, and values at a point.

use super::resolve::{Resolved, Resolver, unreadable};
use super::row::{Item, Items, Row};
use super::written::{Factor, Written, any, factors, is_number, items};
use super::{head_of, unhat};
use crate::syntax::{Big, Comparison, Derivative, Form, Scripts, Tree};
use crate::term::{Binder, Call, Function, Node, Operator, Range, Relation, Sign, Statement, Term};

/// The highest order of a derivative.
const HIGHEST_ORDER: usize = 64;

/// The name in a variable of differentiation: σ for σ².
pub fn varied(by: &Term) -> &Term {
    match &**by {
        Node::Pow(base, _) => base,
        _ => by,
    }
}

fn at(body: Term, variable: &Term, value: Term) -> Option<Term> {
    match &**variable {
        Node::Name(symbol, indices) if indices.is_empty() => {
            Some(Term::new(Node::At { body, variable: symbol.clone(), value }))
        }
        _ => None,
    }
}

/// The free names in `term`, up to two.
pub fn plain_names(term: &Term) -> Vec<Term> {
    let mut names = Vec::new();
    term.each(&mut |part| {
        if matches!(&**part, Node::Name(symbol, _) if symbol.serial() == 0) && names.len() < 2 && !names.contains(part)
        {
            names.push(part.clone());
        }
    });
    names
}

fn differential<'t>(factor: &Factor<'t>) -> Option<&'t Tree> {
    match &factor.tree.form {
        Form::Differential(variable) => Some(variable),
        _ => None,
    }
}

/// The place of the `dx` that closes an integral which starts just before `row`.
fn closing(row: &[Factor]) -> Option<usize> {
    let mut open = 0;
    for (place, factor) in row.iter().enumerate() {
        match &factor.tree.form {
            Form::Big(big) if big.operator == Ok(Operator::Integral) => open += 1,
            Form::Differential(_) if open == 0 => return Some(place),
            Form::Differential(_) => open -= 1,
            _ => {}
        }
    }
    None
}

impl Resolver<'_> {
    /// `∂f/∂x`, or `∂/∂x` with the rest of its term.
    pub fn derivative(&mut self, tree: &Tree, derivative: &Derivative, row: &mut Row) -> Resolved {
        let (mut variables, mut by_row) = (Vec::new(), false);
        for (variable, order) in derivative.by.iter().rev() {
            let order = match order.as_ref().map(|order| &order.form) {
                None => Some(1),
                Some(Form::Number(digits)) => digits.parse().ok().filter(|order| *order <= HIGHEST_ORDER),
                Some(_) => None,
            };
            match (self.variable(variable)?, order) {
                (Some(variable), Some(order)) => {
                    let variable = match &*variable {
                        Node::Apply(Function::Transpose, column) => {
                            by_row = true;
                            column.clone()
                        }
                        _ => variable,
                    };
                    variables.extend(std::iter::repeat_n(variable, order));
                }
                _ if derivative.of.is_some() => return self.opaque(tree),
                _ => return self.opaque_operator(tree, row),
            }
        }
        let body = match (&derivative.of, row.factors) {
            (Some(of), _) => self.differentiated(of)?,
            (None, [only]) if Written::of(only.tree).is_some() => self.differentiated(row.take(1)[0].tree)?,
            (None, _) => self.operand(tree, row, row.reach())?,
        };
        if variables.iter().any(|by| self.shape(by).is_some()) && (variables.len() > 1 || self.shape(&body).is_some()) {
            self.guessing("the layout of a derivative by a vector is a matter of convention");
        }
        let is_row = by_row && variables.len() == 1 && self.shape(&body).is_none();
        let derivative = self.differentiate(body, &variables);
        Ok(if is_row { derivative.apply(Function::Transpose) } else { derivative })
    }

    fn differentiate(&mut self, body: Term, variables: &[Term]) -> Term {
        let (body, points) = self.at_parameters(body, variables);
        let derivative = variables.iter().fold(body, |body, by| Term::new(Node::Derivative(body, by.clone())));
        points.into_iter().fold(derivative, |body, (name, value)| at(body.clone(), &name, value).unwrap_or(body))
    }

    /// A name, its square or its transpose, if that is what `tree` is.
    fn variable(&mut self, tree: &Tree) -> Resolved<Option<Term>> {
        let term = self.term(tree)?;
        let is_name = |term: &Term| match &**term {
            Node::Entry(matrix, ..) | Node::Apply(Function::Transpose, matrix) => matches!(**matrix, Node::Name(..)),
            other => matches!(other, Node::Name(..)),
        };
        let is_square = matches!(&*term, Node::Pow(base, two) if is_name(base) && *two == Term::number(2));
        Ok((is_name(&term) || is_square).then_some(term))
    }

    /// In ∂L/∂μ, a function that stands alone has its usual arguments.
    fn differentiated(&mut self, of: &Tree) -> Resolved {
        let usage = &self.scope.usage;
        if let Some(name) = Written::of(of)
            && let Some(habits) = usage.habits.get(&name.role()).filter(|habits| habits.called && !habits.bare)
            && let Some(call) = self.implicit_call(&name, habits)?
        {
            return Ok(call);
        }
        self.term(of)
    }

    /// dL(p̂)/dp is the derivative of L(p), taken at p̂. Returns L(p), and p with p̂.
    fn at_parameters(&mut self, body: Term, variables: &[Term]) -> (Term, Vec<(Term, Term)>) {
        let Node::Call(call) = &*body else { return (body, Vec::new()) };
        let mut arguments = call.arguments.clone();
        let mut points = Vec::new();
        for by in variables {
            let name = varied(by);
            if head_of(name)
                .is_none_or(|(symbol, indices)| !indices.is_empty() || arguments.iter().any(|a| a.mentions(symbol)))
            {
                continue;
            }
            let is_only_point =
                arguments.len() == 1 && self.scope.document && !call.opaque && arguments[0].as_number().is_some();
            if let Some(argument) = arguments.iter_mut().find(|argument| is_only_point || unhat(argument) == *by) {
                points.push((name.clone(), varied(argument).clone()));
                *argument = by.clone();
            }
        }
        (Term::new(Node::Call(Call { arguments, ..call.clone() })), points)
    }

    /// ∇ is by its subscript, or else by the argument of the function, or by the only vector in sight.
    pub fn gradient(&mut self, tree: &Tree, scripts: Option<&Scripts>, row: &mut Row) -> Resolved {
        let (sub, sup) = scripts.map_or((None, None), |scripts| (scripts.sub.as_ref(), scripts.sup.as_ref()));
        let written = sub.map(|sub| self.variable(sub)).transpose()?;
        if sup.is_some_and(|sup| !is_number(sup, "2")) || written == Some(None) || row.reach() == 0 {
            return self.opaque_operator(tree, row);
        }
        let body = match row.factors {
            [only] if Written::of(only.tree).is_some() => self.differentiated(row.take(1)[0].tree)?,
            _ => self.operand(tree, row, row.reach())?,
        };
        let mut vectors: Vec<&Term> = Vec::new();
        match &*body {
            Node::Call(call) => vectors.extend(&call.arguments),
            _ => body.each(&mut |part| {
                if matches!(&**part, Node::Name(symbol, _) if symbol.kind().shape.is_some()) && !vectors.contains(&part)
                {
                    vectors.push(part);
                }
            }),
        }
        let implied =
            <[_; 1]>::try_from(vectors).ok().map(|[only]| only.clone()).filter(|only| matches!(**only, Node::Name(..)));
        let Some(by) = written.flatten().or(implied) else {
            self.guessing("the variable of a gradient is left out");
            return Ok(self.unknown(if sup.is_some() { "∇²(#)" } else { "∇(#)" }, vec![body], None));
        };
        Ok(self.differentiate(body, &vec![by; 1 + usize::from(sup.is_some())]))
    }

    /// `F|_{x=a}` and `[F]_a^b`. Without `x =`, the variable is the one that the file integrates by, or the only name.
    pub fn evaluated(&mut self, body: Term, lower: &Tree, upper: Option<&Tree>) -> Resolved {
        let mut settings = Vec::new();
        for item in items(lower).into_iter().chain(upper) {
            settings.push(match &item.form {
                Form::Compared(name, links) if matches!(&links[..], [link] if link.by == Comparison::EQUAL) => {
                    (Some(self.term(name)?), self.term(&links[0].tree)?)
                }
                _ => (None, self.term(item)?),
            });
        }
        let mut candidates = self.terms(&self.scope.usage.integrated_by)?;
        candidates.retain(|name| name.head().is_some_and(|symbol| body.mentions(symbol)));
        if candidates.is_empty() {
            candidates = plain_names(&body);
        }
        let implied =
            settings.iter().find_map(|(name, _)| name.clone()).or(candidates.pop().filter(|_| candidates.is_empty()));
        let finite = !settings.iter().any(|(_, value)| value.any(&mut |part| matches!(**part, Node::Infinity)));
        let value = match (&settings[..], upper, implied.filter(|_| finite)) {
            ([(_, low), (_, high)], Some(_), Some(name)) => at(body.clone(), &name, high.clone())
                .zip(at(body.clone(), &name, low.clone()))
                .map(|(high, low)| high - low),
            (_, None, Some(_)) => {
                settings.iter().try_fold(body.clone(), |body, (name, value)| at(body, name.as_ref()?, value.clone()))
            }
            _ => None,
        };
        Ok(value.unwrap_or_else(|| {
            self.guessing("it is unclear where an expression is evaluated");
            let notation = if upper.is_some() { "[#]_(#)^(#)" } else { "[#]_(#)" };
            let points = settings.iter().map(|(_, value)| value.clone());
            let names = settings.iter().filter_map(|(name, _)| name.clone());
            self.unknown(notation, [body].into_iter().chain(points).chain(names).collect(), None)
        }))
    }

    /// An integral runs to its `dx`, which may close a later term or stand in a numerator.
    pub fn integral(&mut self, tree: &Tree, big: &Big, row: &mut Row) -> Resolved {
        let here = closing(row.factors);
        let later =
            here.is_none().then(|| row.later.iter().position(|term| closing(&factors(&term.tree)).is_some())).flatten();
        let last = later.map(|count| factors(&row.later[count].tree));
        let closer = match (&last, here) {
            (Some(last), _) => last.last().filter(|_| closing(last) == Some(last.len() - 1)),
            (None, place) => place.and_then(|place| row.factors.get(place)),
        };
        let Some(variable) =
            closer.and_then(differential).filter(|name| Written::of(name).is_some_and(|name| name.sup.is_none()))
        else {
            return self.opaque_operator(tree, row);
        };
        let hidden = self.free_name(variable)?;
        let start = big.lower.as_ref().map(|lower| match &lower.form {
            Form::Compared(_, links) if links.len() == 1 => &links[0].tree,
            _ => lower,
        });
        let range = match (start, &big.upper) {
            (Some(start), Some(end)) => Range::Between(self.term(start)?, self.term(end)?),
            (Some(domain), None) => Range::Over(self.term(domain)?),
            // It may be indefinite, and so depend on its variable.
            (None, _) => Range::Over(self.unknown("(all #)", vec![hidden.clone()], None)),
        };
        let outside = self.bound.len();
        let variable = self.bind(hidden, false);
        let body = self.integrand(tree, row, here, later);
        self.bound.truncate(outside);
        let binder = Binder { variable, range, conditions: Vec::new(), written: big.lower.is_some() };
        Ok(Term::new(Node::Big(Operator::Integral, binder, body?)))
    }

    fn integrand(&mut self, tree: &Tree, row: &mut Row, here: Option<usize>, later: Option<usize>) -> Resolved {
        let (Some(count), None) = (later, here) else {
            let count = here.unwrap_or(0);
            let body = if count == 0 { Term::number(1) } else { self.operand(tree, row, count)? };
            row.take(1);
            return Ok(body);
        };
        let (covered, beyond) = row.later.split_at(count + 1);
        let mut covered = covered.to_vec();
        if let Some(Form::Product(last)) = covered.last_mut().map(|term| &mut term.tree.form) {
            last.pop();
        }
        let mut inner = Row { factors: row.take(row.factors.len()), later: &covered };
        let count = inner.factors.len();
        let mut items = Items::from_iter([Item::Term(self.operand(tree, &mut inner, count)?)]);
        while !inner.later.is_empty() {
            self.next_term(&mut inner.later, &mut items)?;
        }
        row.later = beyond;
        Ok(self.with_dots(Operator::Sum, items))
    }

    /// lim covers the rest of its term.
    pub fn limit(&mut self, tree: &Tree, big: &Big, row: &mut Row) -> Resolved {
        let approach = match big.lower.as_ref().map(|lower| &lower.form) {
            Some(Form::Compared(name, links)) if links.len() == 1 && Written::of(name).is_some() => {
                Some((name, &links[0].tree))
            }
            _ => None,
        };
        let Some((name, point)) = approach else { return self.opaque_operator(tree, row) };
        if row.later.iter().any(|term| {
            !any(&term.tree, &mut |part| matches!(part.form, Form::Big(_)))
                && any(&term.tree, &mut |part| part == &**name)
        }) {
            self.guessing("it is unclear how far a limit reaches");
        }
        if row.factors.is_empty() && row.later.is_empty() {
            return unreadable(tree, "expected something after this for it to act on");
        }
        let (hidden, range) = (self.free_name(name)?, Range::Over(self.term(point)?));
        let outside = self.bound.len();
        let integer = hidden.head().is_some_and(|name| name.kind().integer);
        let variable = self.bind(hidden, integer);
        let body = self.operand(tree, row, row.reach());
        self.bound.truncate(outside);
        Ok(Term::new(Node::Big(
            Operator::Limit,
            Binder { variable, range, conditions: Vec::new(), written: true },
            body?,
        )))
    }
}

/// 1 ≤ k ≤ n, if `by` is xₖ, and `body` has no member of its family but xₖ and those in sums from 1 to n.
pub fn index_bounds(body: &Term, by: &Term) -> Vec<Statement> {
    let is_index = |index: &Term| {
        index.is_bare_name()
            && index.head().is_some_and(|name| name.serial() == 0 && "ijklrst".contains(&*name.spelling().letters))
    };
    let Node::Name(family, indices) = &**by else { return Vec::new() };
    let Some((index, [])) = indices.split_first().filter(|(index, _)| is_index(index)) else { return Vec::new() };
    let (mut members, mut ranges) = (vec![by.clone()], Vec::new());
    body.each(&mut |part| {
        if let Node::Big(Operator::Sum | Operator::Product, binder, summand) = &**part {
            let member = Term::new(Node::Name(family.clone(), vec![Term::name(&binder.variable)]));
            ranges.extend(summand.any(&mut |part| *part == member).then_some(&binder.range));
            members.push(member);
        }
    });
    let is_fixed = |end: &Term| super::is_closed(end) && **end != Node::Infinity && !end.any(&mut |part| part == index);
    let has_stray = body.any(&mut |part| part.head() == Some(family) && !members.contains(part));
    match ranges.first() {
        Some(range @ Range::Between(low, high))
            if !has_stray && ranges.iter().all(|other| other == range) && is_fixed(low) && is_fixed(high) =>
        {
            let bound = |sign, end: &Term| Relation::new(index.clone(), sign, end.clone()).into();
            vec![bound(Sign::AtLeast, low), bound(Sign::AtMost, high)]
        }
        _ => Vec::new(),
    }
}
