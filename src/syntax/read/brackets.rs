//! Pairs brackets, and settles what each bar, brace and environment is for.
//!
//! A bracket without a partner is left for the grammar to report, so that it costs only its own side.

use super::blanked::Blanked;
use super::token::{Environment, Kind, Layout, Token};
use crate::syntax::{Bracket, Connective, MAX_NESTING, Plus, Separator, Times};

/// Sets the `reach` of each opening token, and blanks those that are only layout. `before` is what they follow.
pub fn pair<'a>(tokens: &mut [Token<'a>], before: Kind<'a>) -> Blanked {
    let mut pairing = Pairing { tokens, open: Vec::new(), wanted: 0, before, broken: 0, blanked: Blanked::default() };
    for at in 0..pairing.tokens.len() {
        pairing.step(at);
    }
    pairing.abandon(0);
    pairing.blanked
}

/// A bracket that is still open.
struct Frame<'a> {
    at: usize,
    /// The token before it.
    before: Kind<'a>,
    role: Role,
    /// The arguments still wanted once it closes.
    wanted: u8,
    has_sum: bool,
    has_relation: bool,
    has_over: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Bracket,
    /// A bar that separates if nothing closes it.
    Bar,
    Argument,
    /// Braces that are no command's argument.
    Braces,
    Matrix,
    Rows,
    Line,
    /// Equations under one brace.
    System,
}

struct Pairing<'t, 'a> {
    tokens: &'t mut [Token<'a>],
    open: Vec<Frame<'a>>,
    /// How many arguments the last command still takes.
    wanted: u8,
    /// The last token that isn't layout.
    before: Kind<'a>,
    /// How many `\right.` await their `\left.` on the next row.
    broken: usize,
    blanked: Blanked,
}

impl<'a> Pairing<'_, 'a> {
    fn kind(&self, at: usize) -> Kind<'a> {
        self.tokens.get(at).map_or(Kind::NOTHING, |token| token.kind)
    }

    fn set(&mut self, at: usize, kind: Kind<'a>) {
        self.tokens[at].kind = kind;
    }

    fn top(&self) -> Option<(Kind<'a>, Role)> {
        self.open.last().map(|frame| (self.kind(frame.at), frame.role))
    }

    fn step(&mut self, at: usize) {
        let kind = self.kind(at);
        if kind.is_layout() {
            return self.layout(at, kind);
        }
        let is_argument = self.wanted > 0;
        let is_option = kind == Kind::Open(Bracket::Square) && matches!(self.before, Kind::Prefix(_));
        self.wanted = self.wanted.saturating_sub(u8::from(!is_option));
        match kind {
            Kind::Group => self.push(at, if is_argument { Role::Argument } else { Role::Braces }),
            Kind::Open(Bracket::Invisible) if self.broken > 0 => {
                self.broken -= 1;
                self.set(at, Kind::NOTHING);
            }
            Kind::Open(_) => self.push(at, Role::Bracket),
            Kind::Begin(environment) => self.begin(at, environment),
            Kind::Bar(bracket) => self.bar(at, bracket),
            Kind::Close(bracket) => self.close_bracket(at, bracket),
            Kind::EndGroup => self.close_group(at),
            Kind::End => self.end(at),
            // ∪ᵢ for ⋃ᵢ.
            Kind::Plus(Plus::Other(symbol)) if self.kind(at + 1) == Kind::Sub && !is_argument => {
                self.set(at, Kind::Big(Err(symbol)));
            }
            _ => self.note(kind, is_argument),
        }
        self.wanted = self.wanted.max(kind.arguments());
        if !self.kind(at).is_layout() {
            // A sign that is a script, as in x^*, ends an operand.
            let is_mark = is_argument && !kind.starts_operand() && matches!(self.before, Kind::Sub | Kind::Sup);
            self.before = if is_mark { Kind::Mark('*') } else { self.kind(at) };
            if is_mark && matches!(kind, Kind::Compare(_) | Kind::Period | Kind::Star) {
                self.set(at, Kind::Mark(kind.as_mark().unwrap_or('*')));
            }
        }
    }

    /// Records what the innermost bracket holds. No bars enclose a relation or a comma.
    fn note(&mut self, kind: Kind, is_argument: bool) {
        if matches!(kind, Kind::Compare(_) | Kind::Connect(_) | Kind::Separator(_)) && !is_argument {
            self.abandon_while(|role| role == Role::Bar);
        }
        if let Some(frame) = self.open.last_mut().filter(|_| !is_argument) {
            frame.has_sum |= matches!(kind, Kind::Plus(_));
            frame.has_relation |= matches!(kind, Kind::Compare(_) | Kind::Connect(_));
            frame.has_over |= matches!(kind, Kind::Over | Kind::Choose);
        }
    }

    fn layout(&mut self, at: usize, kind: Kind) {
        let Kind::Layout(layout @ (Layout::Row | Layout::Newline | Layout::Column)) = kind else { return };
        let container = self.open.iter().rev().find(|frame| !matches!(frame.role, Role::Bracket | Role::Bar));
        let is_script = container.is_some_and(|frame| matches!(frame.before, Kind::Sub | Kind::Sup | Kind::Group));
        let meant = match (container.map(|frame| frame.role), layout) {
            (Some(Role::Matrix), Layout::Row) => Kind::NextRow,
            (Some(Role::Matrix), Layout::Column) => Kind::NextEntry,
            (Some(Role::Line), _) => return self.set(at, Kind::NOTHING),
            (Some(Role::System), Layout::Row) => Kind::Connect(Connective::And),
            // The rows of a \substack.
            (Some(Role::Argument | Role::Braces), Layout::Row) if is_script => Kind::COMMA,
            (_, Layout::Row | Layout::Newline) if self.starts_with_relation(at + 1) => {
                self.broken = 0;
                return self.abandon_while(|role| matches!(role, Role::Bracket | Role::Bar | Role::Argument));
            }
            _ => return,
        };
        self.abandon_while(|role| matches!(role, Role::Bracket | Role::Bar));
        self.set(at, meant);
        self.before = meant;
    }

    fn starts_with_relation(&self, at: usize) -> bool {
        let is_padding = |kind| matches!(kind, Kind::Layout(Layout::Column | Layout::Space | Layout::Nothing));
        let first = self.tokens.iter().skip(at).find(|token| !is_padding(token.kind));
        first.is_some_and(|token| matches!(token.kind, Kind::Compare(_) | Kind::Connect(_)))
    }

    fn push(&mut self, at: usize, role: Role) {
        if self.open.len() > MAX_NESTING {
            return self.set(at, Kind::TooDeep);
        }
        let (before, wanted) = (self.before, std::mem::take(&mut self.wanted));
        self.open.push(Frame { at, before, role, wanted, has_sum: false, has_relation: false, has_over: false });
    }

    /// Closes the innermost frame at `at`.
    fn close(&mut self, at: usize) {
        if let Some(frame) = self.open.pop() {
            self.tokens[frame.at].reach = at - frame.at;
            self.wanted = frame.wanted;
        }
    }

    /// Drops the innermost frame and both its tokens, leaving what it holds to the frame around it.
    fn dissolve(&mut self, at: usize) {
        if let Some(frame) = self.open.pop() {
            self.set(frame.at, Kind::NOTHING);
            self.set(at, Kind::NOTHING);
            if self.before == Kind::Group {
                self.before = frame.before;
            }
            if let Some(outer) = self.open.last_mut() {
                outer.has_sum |= frame.has_sum;
                outer.has_relation |= frame.has_relation;
            }
        }
    }

    /// Gives up all but `depth` frames. A bar that opened one separates instead.
    fn abandon(&mut self, depth: usize) {
        while let Some(frame) = (self.open.len() > depth).then(|| self.open.pop()).flatten() {
            if let (Kind::Open(bracket), true) = (self.kind(frame.at), frame.before.ends_operand()) {
                self.set(frame.at, separator(bracket).unwrap_or(Kind::Open(bracket)));
            }
        }
    }

    fn abandon_while(&mut self, test: impl Fn(Role) -> bool) {
        self.abandon(self.open.iter().rposition(|frame| !test(frame.role)).map_or(0, |depth| depth + 1));
    }

    /// Makes the innermost frame whose role passes `test` the top one, if there is any.
    fn unwind_to(&mut self, test: impl Fn(Role) -> bool) -> bool {
        let depth = self.open.iter().rposition(|frame| test(frame.role));
        depth.inspect(|depth| self.abandon(depth + 1)).is_some()
    }

    fn bar(&mut self, at: usize, bracket: Bracket) {
        let after_operand = self.before.ends_operand();
        let closes = |pairing: &Self, bracket| after_operand && pairing.top() == Some((Kind::Open(bracket), Role::Bar));
        let is_doubled = self.tokens.get(at + 1).is_some_and(|next| next.kind == Kind::Bar(Bracket::Bars));
        if bracket == Bracket::Bars && is_doubled && !closes(self, bracket) {
            self.tokens[at + 1].start = self.tokens[at].start;
            self.set(at + 1, Kind::Bar(Bracket::DoubleBars));
            return self.set(at, Kind::NOTHING);
        }
        if closes(self, bracket) {
            self.set(at, Kind::Close(bracket));
            self.close(at);
        } else if after_operand && matches!(self.kind(at + 1), Kind::Sub | Kind::Sup) {
            self.set(at, Kind::Evaluated);
        } else {
            self.set(at, Kind::Open(bracket));
            self.push(at, Role::Bar);
        }
    }

    fn close_bracket(&mut self, at: usize, bracket: Bracket) {
        if self.top() != Some((Kind::Open(bracket), Role::Bar)) {
            self.abandon_while(|role| role == Role::Bar);
        }
        if separator(bracket).is_none() && bracket != Bracket::Invisible && self.top().is_some_and(is_left_bar) {
            // P(A \left| B \right.)
            self.abandon(self.open.len() - 1);
        }
        let has_limits = matches!(self.kind(at + 1), Kind::Sub | Kind::Sup);
        let opened = self.top().and_then(|(kind, _)| if let Kind::Open(opened) = kind { Some(opened) } else { None });
        match (opened, bracket) {
            (Some(Bracket::Curly), Bracket::Invisible) if self.before == Kind::End => self.close(at),
            (Some(Bracket::Invisible), Bracket::Bars | Bracket::Square) if has_limits => self.close(at),
            (Some(Bracket::Invisible), _) => {
                self.dissolve(at);
                self.set(at, separator(bracket).unwrap_or(Kind::NOTHING));
            }
            (_, Bracket::Invisible) => {
                self.broken += usize::from(opened.is_some());
                self.set(at, Kind::NOTHING);
            }
            (Some(Bracket::Round | Bracket::Square), Bracket::Round | Bracket::Square) => self.close(at),
            (Some(opened), _) if opened == bracket => self.close(at),
            (_, Bracket::Bars) if has_limits => self.set(at, Kind::Evaluated),
            _ => self.set(at, separator(bracket).unwrap_or(Kind::Close(bracket))),
        }
    }

    /// Braces matter only as an argument, around `\over`, under a script, after a slash, or around a sum.
    fn close_group(&mut self, at: usize) {
        let is_group = self.unwind_to(|role| matches!(role, Role::Argument | Role::Braces));
        let Some(frame) = self.open.last().filter(|_| is_group) else { return };
        let is_empty = self.before == Kind::Group || !self.before.ends_operand();
        let adds_terms = frame.before.ends_operand() && matches!(self.kind(frame.at + 1), Kind::Plus(_));
        let binds = self.kind(at + 1).is_script() || frame.before == Kind::Times(Times::Slash);
        let matters = !is_empty && !frame.has_relation && (binds || (frame.has_sum && !adds_terms));
        if frame.role == Role::Argument || frame.has_over || matters {
            return self.close(at);
        }
        if !frame.has_relation {
            self.blanked.add(&self.tokens[frame.at..=at]);
        }
        self.dissolve(at);
    }

    fn begin(&mut self, at: usize, environment: Environment) {
        let starts_chain =
            |before| matches!(before, Kind::Layout(_) | Kind::Connect(_) | Kind::Separator(Separator::Colon));
        let outer = self.open.last();
        let is_braced = self.before == Kind::Open(Bracket::Curly);
        let role = match environment {
            Environment::Cases if starts_chain(self.before) => Role::System,
            Environment::Rows | Environment::Array if is_braced && outer.is_some_and(|f| starts_chain(f.before)) => {
                Role::System
            }
            Environment::Rows if is_braced => Role::Matrix,
            Environment::Array if matches!(self.before, Kind::Open(_) | Kind::Compare(_)) => Role::Matrix,
            Environment::Array if outer.is_some_and(|frame| frame.role == Role::Argument) => Role::Matrix,
            Environment::Array
                if outer.is_some_and(|f| f.role == Role::Braces && matches!(f.before, Kind::Open(_))) =>
            {
                Role::Matrix
            }
            Environment::Rows | Environment::Array => Role::Rows,
            Environment::Line => Role::Line,
            Environment::Matrix(_) | Environment::Cases => Role::Matrix,
        };
        if let (Role::System, true, Some(brace)) = (role, is_braced, outer.map(|frame| frame.at)) {
            self.set(brace, Kind::Open(Bracket::Invisible));
        }
        self.push(at, role);
        if role != Role::Matrix && self.kind(at) != Kind::TooDeep {
            self.set(at, Kind::NOTHING);
        }
    }

    fn end(&mut self, at: usize) {
        let is_open = self.unwind_to(|role| matches!(role, Role::Matrix | Role::Rows | Role::Line | Role::System));
        match self.top().filter(|_| is_open) {
            Some((_, Role::Matrix)) => self.close(at),
            Some(_) => self.dissolve(at),
            None => self.set(at, Kind::NOTHING),
        }
    }
}

fn is_left_bar((kind, _): (Kind, Role)) -> bool {
    matches!(kind, Kind::Open(Bracket::Bars | Bracket::DoubleBars))
}

/// What a bar without a partner is.
fn separator(bracket: Bracket) -> Option<Kind<'static>> {
    match bracket {
        Bracket::Bars => Some(Kind::Separator(Separator::Given)),
        Bracket::DoubleBars => Some(Kind::Separator(Separator::Against)),
        _ => None,
    }
}
