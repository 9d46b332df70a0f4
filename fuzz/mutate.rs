//! Makes inputs from samples, and shrinks those that fail.

use fastrand::Rng;
use sumwise::document::Format;

/// The most characters that are taken from a sample.
const WINDOW: usize = 1500;

/// Pieces of every notation and format, separated by spaces.
const PIECES: &str = r#"( ) [ ] { } | ‖ || \left( \right) \left. \right. \right| \big| \{ \} ⟨ ⟩ _ ^ ' ! , ; : . … + − - * · / ± ⊗
    = ≠ < ≤ > := ≈ ∼ ∈ → ⟺ ⟹ & \\ \quad 0 1 2 −1 0.5 999999999 2^64 n i j k x xᵢ x̄ ȳ X Xᵀ ⁻¹ ² ᵢ₌₁ⁿ _{i=1}^n _{j≠i} _{i+1}
    Σ ∏ ∫ \sum \prod \int \lim_{x\to0} dx d/dx ∂ ∂/∂s ∂² ∇ ∞ e π δᵢⱼ I 1_n Γ log exp sqrt √ sin abs tr det E Var Cov f(x)
    \frac \frac{ \binom \over \choose \hat \bar \overline{ \mathbf \mathrm{ \text{ \text{and} \overset{ \overset{!}{=}
    \underbrace{ \substack{ \label{a} \eqref{a} \tag{ \not \dv \color{ \begin{align} \end{align} \begin{cases} \end{cases}
    \begin{pmatrix} \end{pmatrix} \begin{array}{c} \end{array} \newcommand{\a}[1]{#1\a} \def\b{\b\b} \a \b \input{ $ $$ \[ \]
    % # ``` ```{math} <!-- --> sumwise: ignore let assume integer random independent function matrix vector by and for
    expand <script> \text{<script>} \ " é 𝐱 ½ 中"#;

/// What may stand for a digit or a letter, so that the text stays readable and the mathematics is reached.
const OPERANDS: &str = r"0 1 2 7 {-1} {-2} {1/2} {-1/2} {1/3} {-1/3} {-2/3} {3/2} {0.1} {-0.25} {100} {10^{-20}} n i x X e {\pi}
    {-x} {n-1} {1-n} {x-x} {1/x} {x^n} {|x|} {x!} {\sqrt{x}} {\log{x}} {x_i} {x_0} {\bar{x}} {X^T} {X^{-1}} {E(X)} {\infty}";

const FORMATS: [Format; 5] =
    [Format::Derivation, Format::Latex, Format::Markdown, Format::ReStructuredText, Format::Plain];

/// A piece of a sample with a few changes, mostly in the sample's own format.
pub fn input(samples: &[(Format, String)], random: &mut Rng) -> (Format, String) {
    let window = |random: &mut Rng, length: usize| {
        let (format, text) = &samples[random.usize(..samples.len())];
        let is_whole = *format == Format::Notebook && length == WINDOW;
        let start =
            if is_whole { 0 } else { text.floor_char_boundary(random.usize(..=text.len().saturating_sub(length))) };
        (*format, text[start..].chars().take(if is_whole { usize::MAX } else { length }).collect::<Vec<_>>())
    };
    let (format, mut text) = window(random, WINDOW);
    let pieces: Vec<&str> =
        PIECES.split_whitespace().chain([" ", "\n", "\n\n", "\r\n", "\t", "\0", "\u{feff}"]).collect();
    if random.bool() {
        return (format, with_other_operands(&text, random));
    }
    for _ in 0..1 << random.u8(..5) {
        let start = random.usize(..=text.len());
        let end = text.len().min(start + random.usize(..1 << random.clone().u8(..6)));
        let new: Vec<char> = match random.u8(..8) {
            0 => Vec::new(),
            1 => window(random, 60).1,
            2 => text[start..end].repeat(1 << random.u8(..9)),
            _ => (0..random.u8(1..4)).flat_map(|_| pieces[random.usize(..pieces.len())].chars()).collect(),
        };
        text.splice(start..end, new);
    }
    (if random.u8(..8) == 0 { FORMATS[random.usize(..FORMATS.len())] } else { format }, text.into_iter().collect())
}

/// Changes some of the digits and letters that stand alone.
fn with_other_operands(text: &[char], random: &mut Rng) -> String {
    let operands: Vec<&str> = OPERANDS.split_whitespace().collect();
    let rarity = 4 << random.u8(..4);
    let is_joined = |place: usize| text.get(place).is_some_and(|&other| other.is_alphabetic() || other == '\\');
    let changed = text.iter().enumerate().map(|(place, own)| {
        let is_alone = own.is_alphanumeric() && !is_joined(place.wrapping_sub(1)) && !is_joined(place + 1);
        if is_alone && random.u8(..rarity) == 0 {
            operands[random.usize(..operands.len())].into()
        } else {
            own.to_string()
        }
    });
    changed.collect()
}

/// Removes ever shorter runs of characters while `fails` still holds.
pub fn shrink(text: String, fails: impl Fn(&str) -> bool) -> String {
    let mut text: Vec<char> = text.chars().collect();
    for length in
        std::iter::successors(Some(text.len() / 2), |length| Some(length / 2)).take_while(|&length| length > 0)
    {
        let mut start = 0;
        while start + length <= text.len() {
            match fails(&text[..start].iter().chain(&text[start + length..]).collect::<String>()) {
                true => _ = text.drain(start..start + length),
                false => start += length,
            }
        }
    }
    text.into_iter().collect()
}
