//! Checking a derivation file: its declarations, chains and arrows, in order.

mod context;
mod judge;
mod undeclared;

pub use context::Context;
pub use undeclared::capitals_under_moments;

use rustc_hash::FxHashSet;

use crate::finding::{Findings, Problem, Span, Step, Verdict};
use crate::scope::{Fault, Reading, chain_sides, head_of, parsed, sign_of};
use crate::syntax::{
    Chain, Comparison, Connective, Content, Declaration, Form, Formula, Line, Link, Side, Tree, parse_derivation,
};
use crate::term::{Defined, Node, Sign, Sorts};
use judge::{Arrow, Task};

/// Checks the text of a derivation file. With `laws`, each proved step names the fewest laws that prove it.
pub fn derivation(text: &str, laws: bool) -> Findings {
    let mut lines = parse_derivation(text);
    lines.iter_mut().for_each(promote_definition);
    let (mut declarations, mut formulas) = (Vec::new(), Vec::new());
    for line in &lines {
        match &line.content {
            Content::Declaration(Ok(declaration)) => declarations.push(declaration),
            Content::Steps(formula) => formulas.push(formula),
            Content::Declaration(Err(_)) | Content::Comment => {}
        }
    }
    let mut checker = Checker {
        text,
        laws,
        context: Context::new(&declarations, &formulas),
        has_random: declarations
            .iter()
            .any(|line| matches!(line, Declaration::Random(_) | Declaration::Independent(_))),
        has_matrices: declarations.iter().any(|line| matches!(line, Declaration::Shaped { .. })),
        assumed: FxHashSet::default(),
        findings: Findings::default(),
    };
    lines.iter().for_each(|line| checker.line(line));
    checker.findings.steps.sort_by_key(|step| step.sign.start);
    checker.findings
}

/// `S := …` is `let S = …`.
fn promote_definition(line: &mut Line) {
    if let Content::Steps(formula) = &mut line.content
        && let [chain] = &formula.chains[..]
        && chain.links.first().is_some_and(|link| link.comparison == Comparison::Defines)
    {
        line.content = Content::Declaration(Ok(Declaration::Let(std::mem::take(formula))));
    }
}

struct Checker<'a> {
    text: &'a str,
    laws: bool,
    context: Context<'a>,
    has_random: bool,
    has_matrices: bool,
    /// The text of each `assume` so far. To repeat one adds nothing.
    assumed: FxHashSet<&'a str>,
    findings: Findings,
}

/// A side as written, and as read.
struct Read<'a> {
    tree: Option<&'a Tree>,
    reading: Result<Reading, Fault>,
}

/// One relation sign with its sides.
#[derive(Clone, Copy)]
struct Written<'a> {
    left: &'a Read<'a>,
    link: &'a Link,
    right: &'a Read<'a>,
}

fn step_at(link: &Link, verdict: Verdict) -> Step {
    Step::new(link.sign.clone(), link.comparison.symbol().encode_utf8(&mut [0; 4]), verdict)
}

fn arrow(connective: Connective) -> Option<Arrow> {
    match connective {
        Connective::Implies => Some(Arrow::Implies),
        Connective::ImpliedBy => Some(Arrow::ImpliedBy),
        Connective::Equivalent => Some(Arrow::Equivalent),
        _ => None,
    }
}

/// Each sign of `chain` between its sides.
fn links<'a>(chain: &'a Chain, sides: &'a [Read<'a>]) -> impl Iterator<Item = Written<'a>> {
    chain.links.iter().zip(sides.windows(2)).map(|(link, pair)| Written { left: &pair[0], link, right: &pair[1] })
}

impl<'a> Checker<'a> {
    fn line(&mut self, line: &'a Line) {
        match &line.content {
            Content::Comment => {}
            Content::Declaration(Err(error)) => self.problem(error.span.clone(), &error.message, error.fatal),
            Content::Declaration(Ok(declaration)) => self.declaration(declaration, line.span.clone()),
            Content::Steps(formula) => self.formula(formula),
        }
    }

    fn problem(&mut self, span: Span, message: &str, fatal: bool) {
        self.findings.problems.push(Problem { cell: None, span, message: message.into(), fatal });
    }

    fn declaration(&mut self, declaration: &'a Declaration, span: Span) {
        let text = self.text.get(span.clone()).filter(|_| matches!(declaration, Declaration::Assume(_)));
        let is_repeated = text.is_some_and(|text| self.assumed.contains(text));
        let declared = if is_repeated { Ok(()) } else { self.context.declare(declaration, span) };
        self.assumed.extend(text.filter(|_| declared.is_ok()));
        let (Declaration::Let(formula) | Declaration::Assume(formula)) = declaration else {
            return declared.unwrap_or_else(|fault| self.problem(fault.span, &fault.message, false));
        };
        if let Err(fault) = declared {
            let fatal =
                formula.chains.iter().flat_map(chain_sides).any(|side| side.as_ref().is_err_and(|error| error.fatal));
            return self.problem(fault.span, &fault.message, fatal);
        }
        let given = if matches!(declaration, Declaration::Let(_)) { 1 } else { usize::MAX };
        for chain in &formula.chains {
            self.findings.steps.extend(chain.links.iter().take(given).map(|link| step_at(link, Verdict::Given)));
            if chain.links.len() > given {
                self.chain(chain, given);
            }
        }
    }

    fn formula(&mut self, formula: &'a Formula) {
        self.context.scope.approach(formula);
        let has_arrows = formula.chains.iter().any(|chain| arrow(chain.connective).is_some());
        let is_known = |chain: &&Chain| match chain.connective {
            Connective::For | Connective::Where => false,
            Connective::Or => has_arrows,
            _ => true,
        };
        if let Some(qualifier) = formula.chains.iter().find(|chain| !is_known(chain)) {
            let reason =
                "expected the end of the step: state conditions and definitions before it, with `assume` or `let`";
            let signs = formula.chains.iter().flat_map(|chain| &chain.links).take(1);
            let unreadable = |link| Step {
                fault: Some(qualifier.connective_span.clone()),
                reason: Some(reason.into()),
                ..step_at(link, Verdict::Unreadable)
            };
            return self.findings.steps.extend(signs.map(unreadable));
        }
        for chain in formula.chains.iter().filter(|chain| chain.links.is_empty()) {
            match &chain.first {
                Some(Err(error)) => self.problem(error.span.clone(), &error.message, error.fatal),
                Some(Ok(tree)) => {
                    self.problem(tree.span.clone(), "expected a relation sign, such as `=`, after this", false)
                }
                None => self.problem(chain.connective_span.clone(), "expected an equation after this", false),
            }
        }
        if has_arrows {
            self.systems(&formula.chains)
        } else {
            formula.chains.iter().for_each(|chain| self.chain(chain, 0))
        }
    }

    fn read(&mut self, chain: &'a Chain) -> Vec<Read<'a>> {
        let missing = chain.first.is_none().then(|| {
            let span = chain.links.first().map_or(&chain.connective_span, |link| &link.sign).clone();
            Read {
                tree: None,
                reading: Err(Fault { span, message: "expected a left side before this".into(), shapes: false }),
            }
        });
        for error in chain_sides(chain)
            .filter_map(|side| side.as_ref().err())
            .filter(|error| error.fatal && !chain.links.is_empty())
        {
            self.problem(error.span.clone(), &error.message, true);
        }
        let read = |side: &'a Side| Read {
            tree: side.as_ref().ok(),
            reading: parsed(side).and_then(|tree| self.context.scope.read(tree)),
        };
        let mut sides: Vec<Read> = missing.into_iter().chain(chain_sides(chain).map(read)).collect();
        // What stands before a colon is a label, as in `H₀: μ = 0`, unless it is the 6 of `6:3`.
        if let (Some(label), Some(Read { tree: Some(first), reading })) = (&chain.case, sides.first_mut())
            && matches!(label.form, Form::Number(_))
            && label.span.end + 1 == first.span.start
        {
            *reading =
                Fault::unread(&(label.span.end..first.span.start), "write a ratio with `/`, and a space after a label");
        }
        sides
    }

    /// Judges the links of a chain, but for the first `given`.
    fn chain(&mut self, chain: &'a Chain, given: usize) {
        let sides = self.read(chain);
        let mut all_equal = true;
        for (at, written) in links(chain, &sides).enumerate().skip(given) {
            let neighbours =
                [at.checked_sub(1), Some(at + 2)].into_iter().flatten().filter_map(|at| sides.get(at)?.tree).collect();
            let step = self.judge(&Task { before: &[], arrow: Arrow::Implies, after: &[vec![written]], neighbours });
            all_equal &= step.verdict == Verdict::Proved && sign_of(written.link) == Ok(Sign::Equal);
            self.findings.steps.push(step);
        }
        if let (true, [first, .., last]) = (all_equal, &sides[..]) {
            self.restate(first, last);
        }
    }

    /// After `S = … = T`, the laws of a later step may start from T.
    fn restate(&mut self, first: &Read, last: &Read) {
        if let (Ok(first), Ok(last)) = (&first.reading, &last.reading)
            && let Node::Defined(Defined { fact: Some(fact), mean_of: None, .. }) = &*first.term
            && let Some((name, arguments)) = head_of(&first.folded)
            && arguments.iter().all(|argument| argument.is_bare_name())
            && !matches!(&*first.folded, Node::Call(call) if !call.derivatives.is_empty())
            && !last.folded.mentions(name)
        {
            self.context.restated.define(&first.folded, last.folded.clone(), *fact);
        }
    }

    /// Systems of equations with arrows between them. The first is a premise.
    fn systems(&mut self, chains: &'a [Chain]) {
        let sides: Vec<Vec<Read>> = chains.iter().map(|chain| self.read(chain)).collect();
        let chains: Vec<_> = chains.iter().zip(&sides).collect();
        let mut before: Option<Vec<Vec<Written>>> = None;
        let mut was_whole = true;
        for system in chains.chunk_by(|_, (next, _)| arrow(next.connective).is_none()) {
            let arrow = arrow(system[0].0.connective).filter(|_| before.is_some());
            let (mut after, mut carried): (Vec<Vec<Written>>, Vec<Vec<Written>>) = Default::default();
            let mut rest = Vec::new();
            let has_or = system.iter().any(|(chain, _)| chain.connective == Connective::Or);
            let mut is_whole = true;
            for (chain, sides) in system {
                let mut all: Vec<Written> = links(chain, sides).collect();
                let taken = take_relations(&mut all, arrow.is_none());
                is_whole &= taken.len() == 1 || !(taken.is_empty() || has_or);
                for written in taken {
                    let whole = carry(written, chain, sides);
                    for (list, written) in [(&mut after, written), (&mut carried, whole)] {
                        match list.last_mut().filter(|last| is_alternative(chain, written, last)) {
                            Some(alternatives) => alternatives.push(written),
                            None => list.push(vec![written]),
                        }
                    }
                }
                rest.extend(all);
            }
            match (arrow, &before) {
                (Some(_), _) if !(is_whole && was_whole) => {
                    let reason =
                        || Some("here and in the line before, each `or` needs one equation on each side".into());
                    let open =
                        |written: &Written| Step { reason: reason(), ..step_at(written.link, Verdict::Undecided) };
                    self.findings.steps.extend(after.iter().flatten().map(open));
                }
                (Some(arrow), Some(before)) => self.judge_arrow(before, arrow, &after),
                _ => self.premise(&after),
            }
            for written in rest {
                let mut task =
                    Task { before: &[], arrow: Arrow::Implies, after: &[vec![written]], neighbours: Vec::new() };
                let mut step = self.judge(&task);
                if step.verdict != Verdict::Proved && arrow.is_some() {
                    task.before = before.as_deref().unwrap_or_default();
                    step = self.judge(&task);
                }
                self.findings.steps.push(step);
            }
            (before, was_whole) = (Some(carried), is_whole);
        }
    }

    fn premise(&mut self, system: &[Vec<Written>]) {
        for written in system.iter().flatten() {
            let mut step = step_at(written.link, Verdict::Given);
            if let Err(fault) = self.relation(written, None) {
                judge::record_fault(&mut step, fault);
            }
            self.findings.steps.push(step);
        }
    }

    /// A system is proved as a whole. Otherwise each equation answers for itself, and the last for the way back.
    fn judge_arrow(&mut self, before: &[Vec<Written>], arrow: Arrow, after: &[Vec<Written>]) {
        let neighbours =
            || before.iter().flatten().flat_map(|written| [written.left.tree, written.right.tree]).flatten().collect();
        let whole = self.judge(&Task { before, arrow, after, neighbours: neighbours() });
        let alone =
            |equation| self.judge(&Task { before, arrow: Arrow::Implies, after: equation, neighbours: neighbours() });
        let mut steps: Vec<Step> = match (whole.verdict, after.len(), arrow) {
            (Verdict::Proved, ..) | (_, 1, _) | (.., Arrow::ImpliedBy) => {
                vec![Step { wrong_laws: None, ..whole.clone() }; after.len()]
            }
            _ => after.chunks(1).map(alone).collect(),
        };
        if let (true, Some(last)) = (steps.iter().all(|step| step.verdict == Verdict::Proved), steps.last_mut()) {
            *last = whole;
        }
        for (step, alternatives) in steps.iter().zip(after) {
            for written in alternatives {
                let Step { sign, relation, .. } = step_at(written.link, step.verdict);
                self.findings.steps.push(Step { sign, relation, ..step.clone() });
            }
        }
    }
}

/// Removes from a chain's links those that an arrow is about: all of `0 < x < 1` or `x = y = 0`, and else the
/// first, or in a premise such as `S′ = 2s − 4 = 0` the last. The others are claims of their own.
fn take_relations<'a>(all: &mut Vec<Written<'a>>, is_premise: bool) -> Vec<Written<'a>> {
    let starts_with_zero = all
        .first()
        .and_then(|first| first.left.reading.as_ref().ok())
        .is_some_and(|left| left.term.as_number().is_some());
    let is_name = |side: &Read| side.reading.as_ref().is_ok_and(|side| matches!(*side.term, Node::Name(..)));
    match all.len() {
        _ if all.first().is_some_and(|first| is_name(first.left) && is_name(first.right)) => std::mem::take(all),
        _ if all.iter().all(|written| sign_of(written.link) != Ok(Sign::Equal)) => std::mem::take(all),
        count if is_premise && !starts_with_zero => all.split_off(count - 1),
        _ => all.drain(..1).collect(),
    }
}

/// Whether an equation is another way for the `last` to hold: after `or`, or in `x = 2, x = −2`.
fn is_alternative(chain: &Chain, written: Written, last: &[Written]) -> bool {
    let is_root = |root: &Written| {
        sign_of(root.link) == Ok(Sign::Equal)
            && root.left.tree == written.left.tree
            && root.left.reading.as_ref().is_ok_and(|left| left.term.is_bare_name())
            && root.right.reading.as_ref().is_ok_and(|right| !right.term.has(Sorts::FREE_NAME))
    };
    chain.connective == Connective::Or
        || (chain.connective == Connective::Comma && last.iter().chain([&written]).all(is_root))
}

/// After `s = A = B`, the next arrow starts from s = B.
fn carry<'a>(written: Written<'a>, chain: &Chain, sides: &'a [Read<'a>]) -> Written<'a> {
    let all_equal = chain.links.iter().all(|link| link.comparison == Comparison::EQUAL);
    sides.last().filter(|_| all_equal).map_or(written, |right| Written { right, ..written })
}
