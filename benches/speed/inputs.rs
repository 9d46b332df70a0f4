//! Inputs of any size.

use std::fmt::Write;

pub const SLOPE: &str = "Σ(yᵢ − s·xᵢ)²";
pub const LINE: &str = "Σ(m·xᵢ + c − yᵢ)²";

fn each(count: usize, part: impl Fn(usize) -> String) -> Vec<String> {
    (1..=count).map(part).collect()
}

/// Least squares with `k` named regressors, and its unknowns.
pub fn regression(k: usize) -> (String, String) {
    let fitted = each(k, |j| format!(" - b_{{{j}}} x_{{{j},i}}")).concat();
    (format!("\\sum_{{i=1}}^n (y_i{fitted})^2"), each(k, |j| format!("b_{{{j}}}")).join(","))
}

/// One section of lecture notes, with names of its own, that defines, expands, differentiates and solves.
pub fn section(k: usize) -> String {
    let text = r"## Fit @

Let $S_{@} = \sum_{i=1}^n (y_i - b_{@} x_i)^2$, where $\bar{x} = \frac{1}{n} \sum_{i=1}^n x_i$. Then

$$\begin{aligned}
S_{@} &= \sum_{i=1}^n (y_i^2 - 2 b_{@} x_i y_i + b_{@}^2 x_i^2) \\
&= \sum_{i=1}^n y_i^2 - 2 b_{@} \sum_{i=1}^n x_i y_i + b_{@}^2 \sum_{i=1}^n x_i^2 \\
0 &= -2 \sum_{i=1}^n x_i y_i + 2 b_{@} \sum_{i=1}^n x_i^2 \\
b_{@} &= \frac{\sum_{i=1}^n x_i y_i}{\sum_{i=1}^n x_i^2}
\end{aligned}$$

$$\sum_{i=1}^n (x_i - \bar{x})^2 + @ = \sum_{i=1}^n x_i^2 - n \bar{x}^2 + @$$

";
    text.replace('@', &k.to_string())
}

pub fn document(sections: usize) -> String {
    each(sections, section).concat()
}

/// A chain of steps in a derivation file.
pub fn chain(steps: usize) -> String {
    "Σ(xᵢ − c)²\n".to_string()
        + &each(steps, |k| format!("  = Σ(xᵢ − c + {k})² − {}·Σ(xᵢ − c) − {}n\n", 2 * k, k * k)).concat()
}

/// One step whose sides are long sums.
pub fn long_sum(terms: usize) -> String {
    let (inside, outside) = (
        each(terms, |k| format!("a_{{{k}}} x_i^{}", k % 5 + 1)),
        each(terms, |k| format!("a_{{{k}}} \\sum_i x_i^{}", k % 5 + 1)),
    );
    format!("\\sum_i ({}) = {}\n", inside.join(" + "), outside.join(" + "))
}

/// A derivation file with as many facts as steps.
pub fn facts(count: usize) -> String {
    each(count, |k| format!("assume a_{{{k}}} > 0\nlet u_{{{k}}} = a_{{{k}}}^2\n\\sqrt{{u_{{{k}}}}} = a_{{{k}}}\n"))
        .concat()
}

pub fn table(rows: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    (0..rows).fold("x,y\n".to_string(), |mut text, _| {
        let x = 20.0 * random.f64();
        writeln!(text, "{x:.3},{:.3}", 3.0 * x + random.f64()).expect("a string takes any text");
        text
    })
}
