//! What is special to LaTeX. The output needs only `amsmath` and `amssymb`, and KaTeX and MathJax take it too.

use super::{Level, Printer, UNSEEN_TIMES, is_power, leftmost, measure, order};
use crate::syntax::symbols::{ACCENTS, OPERATORS};
use crate::syntax::{Big, Bracket, Derivative, Form, Notation, Tree};
use crate::term::{Accent, Font, Operator};

impl Printer {
    pub(super) fn latex(&mut self, tree: &Tree) {
        match &tree.form {
            Form::Word(word) if OPERATORS.contains(&word.as_str()) => self.put(&format!("\\{word}")),
            Form::Word(word) if word.chars().all(|c| c.is_ascii_alphanumeric()) => {
                self.put(&format!("\\mathrm{{{word}}}"))
            }
            Form::Word(word) => self.put(&format!("\\text{{{}}}", escape(word))),
            Form::Accented(accent, base) => self.latex_accent(*accent, base),
            Form::Styled(font, base) => {
                let is_latin = matches!(&base.form, Form::Letter('A'..='z') | Form::Number(_));
                let open = match font {
                    Font::Bold if is_latin => "\\mathbf{",
                    Font::Bold => "\\boldsymbol{",
                    Font::Calligraphic => "\\mathcal{",
                    Font::Blackboard => "\\mathbb{",
                    Font::Plain => "{",
                };
                self.whole(open, base, "}");
            }
            Form::Fraction(top, bottom) if self.is_too_wide(tree) => self.wide_fraction(top, bottom),
            Form::Fraction(top, bottom) => self.two("\\frac{", top, bottom),
            Form::Binomial(top, bottom) => self.two("\\binom{", top, bottom),
            Form::Root(radicand, None) if self.is_too_wide(tree) => {
                self.latex_bracket(Bracket::Round, radicand, true);
                self.put("^{1/2}");
            }
            Form::Root(radicand, degree) => {
                self.put("\\sqrt");
                degree.iter().for_each(|degree| self.whole("[", degree, "]"));
                self.whole("{", radicand, "}");
            }
            Form::Bracket(bracket, inner) => self.latex_bracket(*bracket, inner, self.is_too_wide(tree)),
            Form::Big(big) => self.latex_big(big),
            Form::Derivative(derivative) => self.latex_derivative(derivative),
            Form::Differential(variable) => self.whole("\\mathrm{d}", variable, ""),
            Form::Evaluated(lower, upper) => {
                self.put("\\Big|");
                self.limits(Some(lower), upper.as_deref());
            }
            _ => self.tree(tree),
        }
    }

    /// Whether `tree` would leave no room on its row for a sign and a power.
    fn is_too_wide(&self, tree: &Tree) -> bool {
        let width = || measure::points(&Printer::new(Notation::Latex, None).finish(tree).text);
        self.page.is_some_and(|page| !self.unbroken && width() + 25 > page)
    }

    /// A fraction in a form that can break: 1/b times (a), or (a) / (b).
    fn wide_fraction(&mut self, top: &Tree, bottom: &Tree) {
        if self.is_too_wide(bottom) {
            self.latex_bracket(Bracket::Round, top, true);
            self.part(|printer| {
                printer.put(" \\Big/ ");
                printer.latex_bracket(Bracket::Round, bottom, true);
            });
        } else {
            self.whole("\\frac{1}{", bottom, "}");
            self.part(|printer| {
                printer.put(UNSEEN_TIMES);
                printer.space();
                printer.latex_bracket(Bracket::Round, top, true);
            });
        }
    }

    fn two(&mut self, open: &str, first: &Tree, second: &Tree) {
        self.whole(open, first, "}");
        self.whole("{", second, "}");
    }

    /// The space between two factors with no sign.
    pub(super) fn latex_gap(&mut self, left: &Tree, right: &Tree, is_product: bool) {
        let is_word =
            |tree: &Tree| matches!(&leftmost(tree).form, Form::Word(word) if !OPERATORS.contains(&word.as_str()));
        let is_bar = |tree: &Tree| matches!(leftmost(tree).form, Form::Accented(Accent::Bar, _));
        let is_name = matches!(leftmost(left).form, Form::Letter(_) | Form::Word(_));
        match (&left.form, &leftmost(right).form) {
            (_, Form::Bracket(..)) if is_name => {}
            (Form::Letter(_), Form::Letter(_)) if !left.span.is_empty() && left.span.end == right.span.start => {}
            (Form::Big(_) | Form::Derivative(_), _) => self.put(" "),
            (_, Form::Differential(_)) => self.put(" \\, "),
            _ if is_word(left) || is_word(right) || (is_bar(left) && is_bar(right)) => self.put(" \\, "),
            (Form::Number(_), Form::Letter(_)) => self.space(),
            (Form::Letter(_) | Form::Mark(_), Form::Letter(_) | Form::Mark(_)) if !is_product => self.space(),
            _ => self.put(" "),
        }
    }

    fn latex_accent(&mut self, accent: Accent, base: &Tree) {
        let is_narrow = matches!(base.form, Form::Letter(_) | Form::Styled(..) | Form::Accented(..));
        let name = match accent {
            Accent::Bar if !is_narrow => "overline",
            Accent::Hat if !is_narrow => "widehat",
            Accent::Tilde if !is_narrow => "widetilde",
            _ => ACCENTS.iter().find(|row| row.0 == accent).map_or("", |row| row.2),
        };
        self.whole(&format!("\\{name}{{"), base, "}");
    }

    pub(super) fn latex_script(&mut self, level: Level, script: &Tree) {
        let start = self.bare_script(level.sign(), script);
        if self.out.text.len() != start + 1 && !matches!(script.form, Form::Mark('⊤' | '∞' | '*')) {
            self.enclose(start, '{', '}');
        }
    }

    /// `\left` and `\right` only around what is tall, and never around what `breaks`.
    fn latex_bracket(&mut self, bracket: Bracket, inner: &Tree, breaks: bool) {
        if let (Bracket::Invisible, Form::Product(factors)) = (bracket, &inner.form)
            && let Some((Form::Evaluated(lower, upper), body)) =
                factors.split_last().map(|(bar, body)| (&bar.tree.form, body))
        {
            self.whole("\\left. ", &Form::Product(body.to_vec()).into(), " \\right|");
            return self.limits(Some(lower), upper.as_deref());
        }
        let (open, close) = match bracket {
            Bracket::Round | Bracket::Invisible => ("(", ")"),
            Bracket::Square => ("[", "]"),
            Bracket::HalfOpen => ("[", ")"),
            Bracket::Curly => ("\\lbrace ", "\\rbrace"),
            Bracket::Angle => ("\\langle ", "\\rangle"),
            Bracket::Bars => ("\\lvert ", "\\rvert"),
            Bracket::DoubleBars => ("\\lVert ", "\\rVert"),
            Bracket::Floor => ("\\lfloor ", "\\rfloor"),
            Bracket::Ceiling => ("\\lceil ", "\\rceil"),
        };
        let pad = if close.len() > 1 { " " } else { "" };
        if !is_tall(inner) || self.in_script {
            let before = self.unbroken;
            self.unbroken |= self.page.is_some() && !breaks;
            self.put(open);
            self.indented(inner);
            self.put(pad);
            self.put(close);
            self.unbroken = before;
        } else if self.page.is_some() && !breaks {
            self.whole(&format!("\\left{} ", open.trim_end()), inner, &format!(" \\right{close}"));
        } else {
            let (left, right) = if breaks { ("\\biggl", "\\biggr") } else { ("\\left", "\\right") };
            self.put(&format!("{left}{} ", open.trim_end()));
            self.indented(inner);
            self.put(&format!(" {right}{close}"));
        }
    }

    fn latex_big(&mut self, big: &Big) {
        match big.operator {
            Ok(Operator::Sum) => self.symbol('∑'),
            Ok(Operator::Product) => self.symbol('∏'),
            Ok(Operator::Integral) => self.symbol('∫'),
            Ok(Operator::Limit) => self.put("\\lim"),
            Err(symbol) => self.symbol(symbol),
        }
        match big.lower.as_ref().map(|lower| &lower.form) {
            Some(Form::List(rows)) if rows.iter().all(|row| matches!(row.tree.form, Form::Compared(..))) => {
                for (at, row) in rows.iter().enumerate() {
                    self.bare_script(if at == 0 { "_{\\substack{" } else { " \\\\ " }, &row.tree);
                }
                self.put("}}");
            }
            _ => self.limits(big.lower.as_ref(), None),
        }
        self.limits(None, big.upper.as_ref());
    }

    fn latex_derivative(&mut self, derivative: &Derivative) {
        let order = order(&derivative.by);
        let operand = |printer: &mut Self, tree: &Tree, is_bracketed: bool| match is_bracketed {
            true => printer.whole(" (", tree, ")"),
            false => printer.whole(if derivative.sign == 'd' && order.is_none() { "" } else { " " }, tree, ""),
        };
        self.put("\\frac{");
        self.symbol(derivative.sign);
        self.limits(None, order.as_ref());
        derivative.of.iter().for_each(|of| operand(self, of, matches!(of.form, Form::Sum(_))));
        for (at, (variable, times)) in derivative.by.iter().enumerate() {
            self.put(if at == 0 { "}{" } else { " \\, " });
            self.symbol(derivative.sign);
            operand(self, variable, matches!(variable.form, Form::Sum(_)) || (order.is_some() && is_power(variable)));
            self.limits(None, times.as_ref());
        }
        self.put("}");
    }
}

/// How `symbol` is written, if not by its command.
pub fn spelling(symbol: char) -> Option<&'static str> {
    match symbol {
        '−' => Some("-"),
        '≔' => Some(":="),
        '≕' => Some("=:"),
        '*' => Some("\\ast"),
        '°' => Some("^\\circ"),
        _ => None,
    }
}

fn is_tall(tree: &Tree) -> bool {
    match &tree.form {
        Form::Scripts(scripts) => is_tall(&scripts.base),
        Form::Fraction(..)
        | Form::Binomial(..)
        | Form::Big(_)
        | Form::Derivative(_)
        | Form::Matrix(_)
        | Form::Cases(_) => true,
        _ => {
            let mut found = false;
            tree.each_child(&mut |child| found = found || is_tall(child));
            found
        }
    }
}

/// `text` as LaTeX that shows it, in text mode.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for symbol in text.chars() {
        match symbol {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', symbol]),
            '\\' => escaped += "\\textbackslash{}",
            '^' => escaped += "\\textasciicircum{}",
            '~' => escaped += "\\textasciitilde{}",
            '<' => escaped += "\\textless{}",
            '>' => escaped += "\\textgreater{}",
            '|' => escaped += "\\textbar{}",
            _ => escaped.push(symbol),
        }
    }
    escaped
}
