//! A small document for each rule, with the true step beside its near miss.

mod words;

use crate::document::{Format, Macros, Source, read};
use crate::finding::{Detail, Findings, Step, Verdict};

fn findings(text: &str) -> Findings {
    let source = Source::new(Format::Markdown, text).unwrap();
    crate::check::prose::document(&read(&source, &Macros::default()), Detail::Laws)
}

/// A letter for each step: Proved, Conditional, Given, Refuted, Undecided, or `?` if it is unreadable.
fn verdicts(text: &str) -> String {
    let letter = |step: &Step| match step.verdict {
        Verdict::Proved => 'P',
        Verdict::Conditional => 'C',
        Verdict::Given => 'G',
        Verdict::Refuted => 'R',
        Verdict::Undecided => 'U',
        Verdict::Unreadable => '?',
    };
    findings(text).steps.iter().map(letter).collect()
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(verdicts(text), expected, "in {text}");
}

/// Checks a document as it is, and with `right` changed to `wrong`.
#[track_caller]
fn pair(text: &str, expected: &str, (right, wrong): (&str, &str), slipped: &str) {
    assert_eq!(text.matches(right).count(), 1, "{right} must stand in one place");
    check(text, expected);
    check(&text.replace(right, wrong), slipped);
}

#[test]
fn a_chain_defines_its_first_side_and_claims_the_rest() {
    let text = r"$$Q = \sum_i (a_i - t)^2 = \sum_i a_i^2 - 2 t \sum_i a_i + n t^2$$";
    pair(text, "GP", ("- 2 t", "- t"), "GR");
}

#[test]
fn a_side_with_a_name_of_its_own_is_a_label() {
    let text = r"$$Q := \sum_i r_i^2 = \sum_i (a_i - t)^2$$ $$\frac{dQ}{dt} = -2 \sum_i (a_i - t)$$";
    pair(text, "GGP", ("-2", "2"), "GGR");
}

#[test]
fn a_chain_runs_on_across_prose() {
    pair("$$(u + v)^2 - v^2$$\n\nwhich is\n\n$$= u^2 + 2 u v$$", "P", ("2 u v", "3 u v"), "R");
}

#[test]
fn a_where_clause_explains_the_display_before_it() {
    let text = r"$$(a + b)^2 + a = s^2 + a$$ where $s = a + b$.";
    check(text, "P");
    check(r"$$(a + b)^2 + a = s^2 + a$$ Next, let $s = a + b$.", "U");
}

#[test]
fn a_definition_holds_at_other_arguments() {
    pair(r"$$g(t) = t^3 + t$$ so $$g'(2u) = 12 u^2 + 1$$", "GP", ("12", "6"), "GR");
}

#[test]
fn a_definition_that_ignores_its_argument_is_about_that_one_only() {
    check(r"$$K(m) = a + b$$ Thus $$K(u) - K(v) + a = a$$", "GU");
}

#[test]
fn a_formula_for_one_density_says_nothing_of_another() {
    check(r"$$p(x|a) = a x$$ Thus $$p(z|a) + 1 = a z + 1$$", "GU");
}

#[test]
fn the_latest_definition_counts_and_an_old_one_is_no_alarm() {
    check("$$h = a + b$$\n\n$$k = 2 a$$\n\nNow instead\n\n$$h = a - b$$\n\n$$h + k = 3 a - b$$", "GGGP");
}

#[test]
fn a_left_side_repeated_in_the_next_row_is_a_claim() {
    pair(r"$$h = (a + b)^2 - a^2$$ that is, $$h = 2 a b + b^2$$", "GP", ("2 a b", "a b"), "GR");
}

#[test]
fn a_model_is_not_differentiated() {
    let text = r"$$y_i = b x_i + \epsilon_i$$ $$\frac{d}{db} \sum_i (y_i - b x_i)^2 = -2 \sum_i x_i (y_i - b x_i)$$";
    pair(text, "GP", ("-2", "2"), "GR");
}

#[test]
fn a_derivative_of_an_undefined_name_is_not_zero() {
    check(r"$$\frac{\partial L}{\partial w} = 3 \frac{\partial L}{\partial z} \frac{\partial z}{\partial w}$$", "U");
}

#[test]
fn a_row_follows_from_the_condition_before_it() {
    let text = r"$$\sum_i (a_i - t) = 0$$ $$\sum_i a_i = n t$$ $$t = \frac{1}{n} \sum_i a_i$$";
    pair(text, "GPP", (r"\frac{1}{n}", r"\frac{2}{n}"), "GPR");
}

#[test]
fn a_derivative_may_be_set_to_zero_in_words_and_its_variable_renamed() {
    let text = r"$$Q(t) = a t^2 - b t$$ $$Q'(t) = 2 a t - b$$ At the minimum $$\hat t = \frac{b}{2 a}$$";
    pair(text, "GPC", ("{2 a}", "{a}"), "GPR");
}

#[test]
fn a_system_of_conditions_is_solved_together() {
    let text = r"$$u + v - a \stackrel{!}{=} 0 \\ u - v - b \stackrel{!}{=} 0$$ $$u = \frac{a + b}{2}$$";
    pair(text, "GGP", ("{a + b}{2}", "{a + b}{4}"), "GGR");
}

#[test]
fn a_heading_ends_a_condition() {
    check("$$2 u + 2 v - a = 0$$\n\n# Another matter\n\n$$u + v = a$$", "GU");
}

#[test]
fn a_chain_that_starts_with_zero_may_be_rescaled() {
    pair(r"$$0 = -2 \sum_i (a_i - t) = \sum_i a_i - n t$$", "GP", ("- n t", "+ n t"), "GR");
}

#[test]
fn a_second_root_is_no_slip() {
    assert!(!verdicts(r"$$(x - a)^2 = b^2$$ $$x = a + b$$ $$x = a - b$$").contains('R'));
}

#[test]
fn a_setting_proves_a_step_conditionally() {
    check(r"$$H_0: \; u = v$$ $$T = \frac{a u}{b v} = \frac{a}{b}$$", "GGC");
}

#[test]
fn a_setting_binds_no_counterexample() {
    check(r"In our data $k = 7$. $$(k + a)^2 - a^2 = k^2 + 3 k a$$", "R");
}

#[test]
fn a_theorem_is_no_fact_in_its_proof() {
    let text = "**Theorem:** Let $s = a + b$. Then\n$$w = s^2$$\n\n**Proof:** We have\n$$w - s^2 + a = a$$";
    assert!(!verdicts(text).contains(['P', 'C']));
    check("**Theorem:** Let $s = a + b$. Then all is well.\n\n**Proof:** We have\n$$s - b = a$$", "P");
}

#[test]
fn an_undecided_step_is_not_proved_by_repeating_it() {
    let text = r"$$\int_0^1 f(x) \, dx = a^2 + a$$ Again, $$\int_0^1 f(x) \, dx = a^2 + a$$";
    check(text, "UU");
    check(r"$$\int_0^1 f(x) \, dx = a^2 + a$$ Hence $$W = 2 \int_0^1 f(x) \, dx = 2 a (a + 1)$$", "UGC");
}

#[test]
fn one_wrong_line_is_one_diagnostic() {
    let text = r"$$(a + b)^2 - (a - b)^2 = a^2 + 2ab + b^2 - (a^2 - 2ab + b^2) = 4 a b$$";
    pair(text, "PP", ("+ 2ab", "+ 3ab"), "RU");
}

#[test]
fn a_mistake_carried_on_is_not_reported_again() {
    check(r"$$Q(t) = a t^2 - b t$$ $$Q'(t) = a t - b$$ At the minimum $$t = \frac{b}{a}$$", "GRU");
}

#[test]
fn a_detour_is_refuted_without_a_repair() {
    let steps = findings(r"$$W = (a + b)^3 = a^3 + b^3 + a b = (b + a) (a + b)^2$$").steps;
    assert_eq!(steps[1].verdict, Verdict::Refuted);
    assert!(steps[1].counterexample.is_some());
    assert_eq!(steps[2].verdict, Verdict::Undecided);
}

#[test]
fn a_counterexample_alone_refutes_nothing() {
    check(r"$$W = (a + b)^3 = a^3 + b^3 + a b$$", "GU");
}

#[test]
fn a_name_that_only_prose_explains_is_no_slip() {
    check(r"With $c$ the same length as $b$, $$W = (a + b)^2 = a^2 + 2 a b + c^2$$", "GU");
}

#[test]
fn a_step_that_is_called_approximate_or_wrong_is_not_refuted() {
    check(r"It is tempting to write $$(a + b)^2 - b^2 = a^2 + a b$$", "U");
    check(r"It is easy to see that $$(a + b)^2 - b^2 = a^2 + a b$$", "R");
}

#[test]
fn numbers_are_refuted_outright_and_decimals_count_as_printed() {
    pair(r"$$17 \cdot 23 = 391$$", "P", ("391", "418"), "R");
    pair(r"$$\frac{2}{3} = 0.667$$", "C", ("0.667", "0.676"), "R");
}

#[test]
fn independence_is_a_condition_that_authors_leave_unsaid() {
    let text = r"$$\mathrm{Var}(\frac{1}{n} \sum_i X_i) = \frac{1}{n^2} \sum_i \mathrm{Var}(X_i)$$";
    pair(text, "C", ("{n^2}", "{n}"), "R");
}

#[test]
fn inline_mathematics_is_reported_only_where_it_is_decided() {
    check(r"Recall $(a + b)^2 = a^2 + 2ab + b^2$, and put $z = 3 w$ for $x > 0$.", "P");
}

#[test]
fn comments_declare_and_define() {
    let step = r"$$\sqrt{a^2} + a = 2 a$$";
    check(step, "C");
    check(&format!("<!-- sumwise: assume a > 0 -->\n\n{step}"), "P");
    check("<!-- sumwise: let s = a + b -->\n\n$$s^2 - b^2 = a^2 + 2 a b$$", "P");
    assert_eq!(findings("<!-- sumwise: assume a > -->").problems.len(), 1);
}

#[test]
fn an_unreadable_side_costs_only_its_own_signs() {
    check(r"$$a + \nosuchmacro = b + b = 2 b$$", "?P");
}

#[test]
fn a_verdict_names_the_lines_that_it_rests_on() {
    let text = "$$s = a + b$$\n\n$$t = a - b$$\n\n$$r = a b$$\n\n$$s t + b^2 = a^2$$";
    let uses = findings(text).steps.pop().unwrap().uses;
    let lines: Vec<_> = uses.iter().map(|(_, byte)| text[..*byte].lines().count()).collect();
    assert_eq!(lines, [1, 3]);
}

#[test]
fn a_repair_that_is_defined_nowhere_is_no_evidence() {
    check(
        r"$$W = \sum_{j=1}^k c_j \log \frac{1}{k} + \sum_{j=1}^k c_j + m = m \log \frac{1}{k} + \sum_{j=1}^k c_j + m$$",
        "GU",
    );
}

#[test]
fn a_bound_is_no_claim_and_a_label_no_arithmetic() {
    check(r"Any weight has $0 \leq w \leq 1$, and it would be absurd that $$0 = 1$$", "U");
}

#[test]
fn an_example_value_of_a_random_variable_proves_no_law() {
    let text = r"$$X = 3$$ In general $$\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y) + \mathrm{Cov}(X, Y)$$";
    check(text, "GR");
}

#[test]
fn a_matrix_that_the_text_keeps_transposing_is_not_symmetric() {
    let declared = "<!-- sumwise: matrix A, M: n x n -->\n\n";
    let text = format!(r"{declared}$$(A M)^T A + A^T = M^T A^T A + A^T$$");
    pair(&text, "P", ("M^T A^T A", "M^T A A"), "R");
}

#[test]
fn a_formula_in_one_variable_hides_nothing() {
    pair(r"$$g(t) = t^3 e^t$$ $$g'(t) = (3 t^2 + t^3) e^t$$", "GP", ("(3 t^2 + t^3) e^t", "7 t^5 - e^t"), "GR");
}

#[test]
fn an_equation_before_an_arrow_is_a_premise() {
    pair(r"$$2 u + v = 7 w \iff v = 7 w - 2 u$$", "GP", ("- 2 u", "+ 2 u"), "GR");
}

#[test]
fn a_run_of_capitals_may_be_one_name() {
    let text = r"$$u = \frac{GW}{L} = \frac{GW}{GW + KL}$$ $$v = \frac{KW}{W} = \frac{KW}{GL + KW}$$";
    assert!(!verdicts(text).contains('R'));
    pair(r"$$v = K (w + 1) = K w + K$$", "GP", ("w + K", "w - K"), "GR");
}

#[test]
fn an_alternative_is_only_a_case() {
    let text = r"$$u + 1 = w \quad \text{or} \quad u = 1$$ $$v (u + 1) + v = v w + v$$";
    assert_eq!(findings(text).steps[2].conditions, ["u + 1 = w"]);
}

#[test]
fn a_value_at_which_a_side_is_undefined_proves_nothing() {
    let text = r"Take $a = 1$. $$\frac{b (a - 1)}{a - 1} + b = \frac{b}{a} + b a^7$$";
    check(text, "U");
    check(&text.replace("a - 1", "a + 1"), "C");
}

#[test]
fn a_number_added_to_a_vector_is_no_slip() {
    let declared = "<!-- sumwise: vector u, v: n -->\n\n";
    let text = format!(r"{declared}$$(u - c^2 1_n)^T v = u^T v - c^2 1_n^T v = (u - c^2)^T v$$");
    check(&text, "PU");
    check(&text.replace("(u - c^2)^T v", "(u^T - c^2 1_n) v"), "PR");
}

#[test]
fn a_common_factor_is_not_taken_for_zero() {
    let text =
        r"Let $w \in \mathbb{R}^k$. $$c \, w^T w = c \sum_{j=1}^m w_j^2$$ $$c \, w^T w = c \sum_{j=1}^m |w_j|^2$$";
    pair(text, "UC", ("|^2", "|"), "UR");
}

#[test]
fn a_repair_must_not_hold_only_as_zero_equals_zero() {
    // The value of s forces t = 0 unless xᵀw = 0, and then t times anything is t.
    let text = r"Let $x, w, y \in \mathbb{R}^n$.
        $$s = \frac{w^T w x^T y - x^T w w^T y}{x^T x w^T w - x^T w w^T x}$$
        $$t = \frac{x^T x w^T y - w^T x x^T y}{x^T x w^T w - x^T w w^T x}$$
        Where they are orthogonal, we get $$s = \frac{x^T y}{x^T x}$$ $$t = \frac{w^T y}{w^T w}$$";
    pair(text, "GGGG", ("Where they are orthogonal", "Given $x^T w = 0$"), "GGPP");
}

#[test]
fn a_matrix_equation_is_solved_for_a_counterexample() {
    let sizes = r"Let $A \in \mathbb{R}^{n \times p}$, $b \in \mathbb{R}^n$ and $w \in \mathbb{R}^p$.";
    let text = format!(r"{sizes} $$2 A^T A w - 2 A^T b = 0$$ $$w = (A^T A)^{{-1}} A^T b$$");
    pair(&text, "GP", ("w = (", "w = 2 ("), "GR");
}

#[test]
fn a_slip_is_found_deep_in_a_side() {
    let text = r"$$\sum_i \frac{(a_i - t)^2 + 1}{1 + t^2} = \frac{1}{1 + t^2} \sum_i (a_i^2 - 2 t a_i + t^2 + 1)$$";
    pair(text, "P", ("2 t a_i", "2 t a_i^2"), "R");
    pair(text, "P", ("{1}{1 + t^2}", "{1}{1 - t^2}"), "R");
}

#[test]
fn an_equation_of_random_variables_may_leave_nothing_to_move() {
    check("$$Var(X) = X = 4 - X X + E(X) = X X x$$", "UUU");
}

#[test]
fn a_bracket_after_the_logarithm_of_a_ratio_is_a_factor() {
    pair(r"$$\ln \frac{p}{q} (b - a) = (b - a) \ln \frac{p}{q}$$", "P", ("= (b - a)", "= (b + a)"), "U");
}

#[test]
fn the_detail_changes_no_verdict() {
    let source = Source::new(Format::Markdown, r"$$Q = (a + b)^2 = a^2 + 2 a b + b^2 = c d + e$$").unwrap();
    let [plain, full] = [Detail::Verdicts, Detail::Reasons]
        .map(|detail| crate::check::prose::document(&read(&source, &Macros::default()), detail).steps);
    assert!(plain.iter().map(|step| step.verdict).eq(full.iter().map(|step| step.verdict)));
    assert_eq!(
        (plain[2].verdict, plain[2].remainder.is_some(), full[2].remainder.is_some()),
        (Verdict::Undecided, false, true)
    );
}
