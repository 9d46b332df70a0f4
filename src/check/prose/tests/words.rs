//! What the words around a formula, and its likeness to an earlier one, make of it.

use super::{check, findings, pair, verdicts};

#[test]
fn an_equation_to_solve_is_no_identity() {
    pair("Solve $$6 (t + 1) = 2 t + 6$$", "G", ("Solve", "Expanding,"), "R");
    pair("Find all $t$ with $$(t - 2)^2 = (t + 2)^2$$", "G", ("Find all $t$ with", "Clearly"), "R");
    pair("The equation $$5 (t + 2) = 5 t + 2$$", "G", ("The equation", "By equation 3, the area is"), "R");
    pair("$$6 (t + 1) = 2 t + 6$$ $$4 t = 0$$ $$t = 0$$", "GPP", ("$$4 t = 0$$ $$t = 0$$", ""), "R");
}

#[test]
fn each_item_of_a_list_of_problems_is_one() {
    let text = "Solve these.\n\n(a) $$t^2 = 9$$\n\n(b) $$6 (t + 1) = 2 t + 6$$";
    pair(text, "GG", ("Solve these.", "Recall these."), "GR");
}

#[test]
fn a_derivative_is_a_claim_unless_it_has_its_own_function() {
    check(r"Let $y = t^3$. Now solve $$\frac{dy}{dt} = t + y$$", "G");
    check(r"Let $y = t^3$. We need $$\frac{dy}{dt} = 2 t^2$$", "R");
}

#[test]
fn an_equation_of_the_same_shape_is_a_new_one() {
    check("$$2 u + v = 9$$ $$4 u + v = 18$$", "UG");
    check("$$2 u + v = 9$$ Multiplying by two, $$4 u + v = 18$$", "UR");
    check("$$2 u + v = 9$$ $$4 u + 2 v = 18$$", "UC");
}

#[test]
fn a_new_equation_ends_the_old_one() {
    let text = "$$60 - 3 q = 0$$ $$q = 20$$ After the tax, $$51 - 3 q = 0$$ $$q = 17$$";
    pair(text, "GPGP", ("q = 17", "q = 20"), "GPGR");
}

#[test]
fn the_equations_of_one_system_hold_together() {
    pair("Solve $$u + v = 9$$ and $$u - v = 1$$ Hence $$2 u = 10$$", "GGP", ("= 10", "= 8"), "GGR");
}

#[test]
fn a_claim_for_all_values_rests_on_no_equation() {
    let text = "Solve $$t - 1 = 0$$ For every $t$, $$(t + 4)^2 = t^2 + 8 t + 16$$";
    pair(text, "GP", ("8 t", "8"), "GR");
}

#[test]
fn a_wrong_factorisation_is_not_excused_by_dropping_a_root() {
    pair("$$t^2 - 7 t + 10 = 0$$ $$(t - 2) (t - 5) = 0$$", "GP", ("t - 5", "t + 5"), "GR");
    check("$$t^2 - 7 t = 0$$ $$t - 7 = 0$$", "GC");
}

#[test]
fn a_formula_that_the_text_calls_false_is_not_refuted() {
    let slip = "$$(u + v)^2 = u^2 + v^2 + u v$$";
    for (before, after) in [
        ("Some write", "This is wrong."),
        ("Then", "which does not hold."),
        ("True or false?", ""),
        ("**Spot the error.**", ""),
        ("We would need", ""),
        ("# Common mistakes\n\n", ""),
    ] {
        assert!(!verdicts(&format!("{before} {slip} {after}")).contains('R'), "{before}");
    }
    check(&format!("That was false. We have {slip} Another claim is false."), "R");
}

#[test]
fn another_arithmetic_is_not_refuted() {
    pair(r"In $\mathbb{Z}_5$ we have $$3 + 4 = 2$$", "U", ("_5", "_+"), "R");
    pair("# Boolean logic\n\n$$1 + 1 = 1$$", "U", ("Boolean logic", "Counting"), "R");
    check(r"$$3 \cdot 4 = 12 \equiv 2 \pmod 5$$ $$2^4 = 1 \pmod 5$$", "PUU");
}

#[test]
fn a_mixed_number_is_no_product() {
    pair(r"$$3\frac{1}{4} = \frac{13}{4}$$", "P", ("{13}", "{3}"), "U");
    check(r"$$2 \frac{1}{2} t = t$$", "P");
}

#[test]
fn digits_that_go_on_refute_nothing() {
    check(r"Let $t = 0.777\ldots$ Then $$10 t = 7 + t$$", "U");
}

#[test]
fn a_new_case_ends_the_one_before() {
    let text = r"Assume $t \ge 0$. Then $$|t| = t$$ Now assume instead that $t \le 0$. Then $$|t| = -t$$";
    pair(text, "PP", ("= -t", "= t"), "PU");
}

#[test]
fn the_remainder_assumes_no_sign() {
    let step = findings(r"$$|t| + u^3 = 5 v - t^7$$").steps.pop().unwrap();
    assert!(step.remainder.unwrap().contains("|t|"));
}

#[test]
fn a_condition_must_not_deny_a_hypothesis() {
    pair(r"Assume $u > 0$. Then $$\sqrt{t^2} + u = t + u$$", "C", ("u > 0", "t < 0"), "U");
}

#[test]
fn what_is_supposed_for_a_contradiction_is_no_fact() {
    let text = "Suppose that $u > v$. That is all. Hence $$u + 1 > v$$";
    pair(text, "P", ("That is all", "That is impossible"), "C");
}

#[test]
fn the_hypothesis_of_an_induction_is_about_one_index() {
    let text = "We use induction. Assume $c_k = k^2$. Then $$c_{k+1} - 1 = k^2 + 2 k$$";
    pair(text, "U", ("We use induction. Assume", "Let"), "P");
    check("Suppose $c_k = k^2$ for some $k$. Then $$c_{k+1} - 1 = k^2 + 2 k$$", "U");
    assert!(!verdicts("By induction: assume $c_k = k^2$. Then $$c_k + 2 k + 1 = (k + 1)^2$$").contains(['U', 'R']));
}

#[test]
fn what_is_still_to_be_shown_is_no_definition() {
    pair("We must show that $$s = u^2$$ Now $$s + 1 = u^2 + 1$$", "UC", ("We must show that", "Put"), "GP");
}

#[test]
fn names_that_the_words_call_matrices_do_not_commute() {
    for words in
        ["Let $P$ and $Q$ be square matrices.", "Take the matrices $P, Q$.", r"$P$ and $Q$ are $n \times n$ matrices."]
    {
        pair(&format!("{words} $$(P + Q)^2 = P^2 + P Q + Q P + Q^2$$"), "P", ("P Q + Q P", "2 P Q"), "U");
    }
    check("Let $P$ and $Q$ be entries of matrices. $$(P + Q)^2 = P^2 + 2 P Q + Q^2$$", "P");
}

#[test]
fn a_finished_problem_refutes_no_later_one() {
    check("$$4 t + 6 = 3 t + 11$$ $$t = 5$$ Two numbers add up to 17. $$t + (t + 1) = 17$$ $$t = 8$$", "GPGP");
    check("$$t + 2 u = 8$$ $$t = 8 - 2 u$$ A second line is $$2 u + 3 t = 8$$", "UCU");
    check("$$t + 2 u = 8$$ Rearranging, $$2 u + 3 t = 8$$", "UR");
    check(r"Try these: $$(t + 1)^2 = t^2 + 9$$ $$t^2 = 2 t$$ $$\frac{t + 1}{2} = \frac{t - 1}{3}$$", "GGG");
}

#[test]
fn a_new_value_ends_the_case_of_the_old_one() {
    let text = r"$$h = (a + b)^2 - a^2$$ and for $c = 1$, $$h = a b + b^2$$";
    pair(text, "GG", ("and for $c = 1$,", "that is,"), "GR");
    let text = r"For $w > 0$, $$w - z + c = 0$$ $$w = z - c$$ and for $w < 0$, $$w - z - c = 0$$ $$w = z + c$$";
    pair(text, "GPGP", ("w = z + c", "w = z - c"), "GPGR");
}

#[test]
fn an_update_is_no_equation() {
    pair(r"Repeat $$w = w - \eta g$$ Then $$\eta g = 0$$", "GG", ("w = w", "2 w = 2 w"), "UC");
}

#[test]
fn a_stated_base_is_that_of_log() {
    for words in ["All logarithms are to base 2.", r"Here $\log$ means $\log_2$."] {
        pair(&format!(r"{words} $$\frac{{d}}{{dt}} \log t = \frac{{1}}{{t \ln 2}}$$"), "P", (r" \ln 2", ""), "R");
    }
    for words in ["Our logarithms are not to base 10.", "Common logarithms are to base 10, but ours are natural."] {
        check(&format!(r"{words} $$\frac{{d}}{{dt}} \log t = \frac{{1}}{{t}}$$"), "P");
    }
    check(r"In base 2 we would use bits. $$\frac{d}{dt} \log t = \frac{1}{t}$$", "P");
}

#[test]
fn a_hypothesis_in_words_spares_a_step() {
    let step = r"$$\sum_i (x_i - \bar x)^2 = \sum_i x_i^2$$";
    pair(&format!("As the data are centred, {step}"), "U", ("centred", "real"), "R");
    let step = r"$$(u + s v)^2 = u^2 + 2 s u v + v^2$$";
    pair(&format!(r"For $s \in \{{-1, 1\}}$, {step}"), "U", (r"\{-1, 1\}", r"\mathbb{R}"), "R");
}

#[test]
fn a_question_or_a_check_may_come_out_false() {
    pair(r"Is 5 a root? $$2 \cdot 5 + 1 = 7$$", "U", ("Is 5 a root?", "So"), "R");
    check(r"True or false? $$2^3 = 6$$ $$2^3 \cdot 2^2 = 2^6$$ Next, $$2^2 \cdot 3 = 14$$", "UUR");
    check("$$-5 = -1$$", "U");
}

#[test]
fn what_may_be_no_real_factor_refutes_nothing() {
    let text = r"$$\cos t = \frac{e^{i t} + e^{-i t}}{2}$$ $$(a + i b) (a - i b) = a^2 + i^2 b^2$$";
    assert!(!verdicts(text).contains('R'));
    assert!(verdicts(&text.replace('i', "c")).contains('R'));
    assert!(!verdicts(r"$$\delta (t^2) = 2 t \, \delta t$$").contains('R'));
    pair(r"$$1 + 2 = 3 \text{ bits}$$", "U", (r"3 \text{ bits}", "4"), "R");
}

#[test]
fn things_that_are_said_not_to_commute_are_not_multiplied() {
    let text = "In a non-abelian group, $$(g h)^{-1} = g^{-1} h^{-1}$$ $$g + g = 2 g$$";
    pair(text, "UP", ("In a non-abelian group", "For numbers"), "PP");
}

#[test]
fn only_the_latest_bound_gives_a_sign() {
    pair("Assume $t < 0$. Then $$|t| = -t$$", "P", ("Then", "Now assume $t > 1$."), "U");
    assert!(!verdicts("Assume $t < 0$. That is easy. Otherwise $$|t| = -t$$").contains('P'));
    check("If $t < 0$ then $$|t| = -t$$", "C");
}

#[test]
fn a_slip_on_the_way_to_an_answer_is_no_new_problem() {
    let text = "Solve $$u + v = 5$$ $$u - v = 1$$ $$2 u = 6$$ $$u = 3$$ Substituting, $$3 + v = 5$$ $$v = 2$$";
    pair(text, "GGPPPP", ("3 + v = 5", "3 + v = 6"), "GGPPRP");
    pair("Solve $$4 t + 6 = 14$$ $$2 t + 3 = 7$$ $$t = 2$$", "GPP", ("= 7", "= 14"), "GRP");
}

#[test]
fn an_unfinished_system_keeps_its_first_equation() {
    check("Solve $$u + v = 5$$ together with the equation $$u - v = 5$$ Hence $$u = 5 - v$$", "GGP");
}

#[test]
fn a_solved_problem_proves_no_identity() {
    let text = "Solve $$2 t + 3 = 7$$ $$t = 2$$ Now expand: $$(t + 3)^2 = t^2 + 6 t + 9$$";
    pair(text, "GPP", ("6 t + 9", "3 t + 15"), "GPC");
}
