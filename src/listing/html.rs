//! A listing as HTML with MathML. It loads nothing and runs no script.

use pulldown_latex::{Parser, RenderConfig, Storage, push_mathml};

use super::prose::{Part, parts};
use super::table::{Line, latex, lines};
use super::{Listing, Phrase};

/// The width of a display without its laws, in points at 10 pt.
const PAGE: usize = 320;

const BAR: &str = "border-top: 1px solid; padding-top: 0.12em; margin: 0 0.06em";

/// The converter leaves `<` and `>` unescaped, and gives the upright micro sign for μ.
const MISPRINTS: [(&str, &str); 3] = [("><</mo>", ">&lt;</mo>"), (">></mo>", ">&gt;</mo>"), ("µ</mi>", "μ</mi>")];

const STYLE: &str = "<style>
.sumwise { max-width: 46em; margin: 2em auto; padding: 0 1em; font: 1.1rem/1.5 Georgia, serif; }
.sumwise math { font-size: 1.1em; }
.sumwise .steps { overflow: auto hidden; margin: 0.7em 0; padding: 0.3em 0; }
.sumwise table { margin: 0 auto; border-collapse: collapse; }
.sumwise td { padding: 0.35em 0; vertical-align: baseline; white-space: nowrap; }
.sumwise td:first-child { text-align: right; }
.sumwise .law, .sumwise .fault { padding-left: 2em; font: 0.75em system-ui, sans-serif; white-space: normal; }
.sumwise .law { opacity: 0.75; }
.sumwise .fault { color: #d22; font-weight: bold; }
</style>
";

pub fn html(listing: &Listing, standalone: bool) -> String {
    let title = listing.title.as_deref().map(escape);
    let level = if standalone { 1 } else { 3 };
    let mut body = title.as_ref().map(|title| format!("<h{level}>{title}</h{level}>\n")).unwrap_or_default();
    for part in parts(listing) {
        body += &match part {
            Part::Directive(_) => continue,
            Part::Paragraph(phrases) => format!("<p>{}</p>\n", phrases.iter().map(phrase).collect::<String>()),
            Part::Display(rows) => {
                format!(
                    "<div class=\"steps\"><table>\n{}</table></div>\n",
                    lines(&rows, PAGE).iter().map(line).collect::<String>()
                )
            }
            Part::Verbatim(source) => format!("<p><strong>Unreadable:</strong> <code>{}</code></p>\n", escape(source)),
        };
    }
    let section = format!("<section class=\"sumwise\">\n{body}</section>\n");
    if !standalone {
        return format!("{STYLE}{section}");
    }
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta name=\"color-scheme\" content=\"light dark\">\n\
         <title>{}</title>\n{STYLE}</head>\n<body>\n{section}</body>\n</html>\n",
        title.as_deref().unwrap_or("Derivation")
    )
}

pub fn phrase(phrase: &Phrase) -> String {
    match phrase {
        Phrase::Text(text) => escape(text),
        Phrase::Math(tree) => convert(&latex(tree)),
    }
}

fn line(line: &Line) -> String {
    let cell =
        |latex: &str| if latex.is_empty() { String::new() } else { convert(&format!("\\displaystyle {{}}{latex}")) };
    let class = if line.status.is_some_and(|status| status.is_faulty()) { "fault" } else { "law" };
    let reason = line.status.map(|status| status.reason()).unwrap_or_default();
    format!("<tr><td>{}</td><td>{}</td><td class=\"{class}\">{reason}</td></tr>\n", cell(&line.left), cell(&line.right))
}

pub fn convert(latex: &str) -> String {
    let storage = Storage::new();
    let mut mathml = String::new();
    // The converter's error messages quote their source unescaped, so they are never shown.
    let events: Result<Vec<_>, _> = Parser::new(latex, &storage).collect();
    match events.map(|events| {
        push_mathml(&mut mathml, events.into_iter().map(Ok::<_, std::fmt::Error>), RenderConfig::default())
    }) {
        Ok(Ok(())) => {
            let mend =
                |text: String, (wrong, right)| if text.contains(wrong) { text.replace(wrong, right) } else { text };
            MISPRINTS.into_iter().fold(if mathml.contains("<mover") { ruled(&mathml) } else { mathml }, mend)
        }
        _ => format!("<code>{}</code>", escape(latex)),
    }
}

/// Draws each bar as a rule over all that it covers. Browsers don't stretch the character, and x̄² would look like
/// the mean of x².
fn ruled(mathml: &str) -> String {
    let mut open = vec![String::new()];
    for tag in mathml.split_inclusive('>') {
        if tag.starts_with("<mover") {
            open.push(String::new());
        }
        open.last_mut().into_iter().for_each(|text| *text += tag);
        if let Some(mover) = open.pop_if(|text| text.starts_with("<mover") && tag == "</mover>") {
            let barred =
                mover.strip_suffix("‾</mi></mover>").and_then(|rest| rest.get(rest.find('>')? + 1..rest.rfind("<mi")?));
            let element = barred.map(|base| format!("<mrow style=\"{BAR}\">{base}</mrow>")).unwrap_or(mover);
            open.last_mut().into_iter().for_each(|text| *text += &element);
        }
    }
    open.concat()
}

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
