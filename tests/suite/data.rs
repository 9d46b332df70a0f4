//! `sumwise derive` through the binary: exit statuses, data and plots.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::sumwise;

const SLOPE: [&str; 3] = ["Σ(yᵢ − s·xᵢ)²", "--minimize", "s"];
const LINE: [&str; 3] = ["Σ(m·xᵢ + c − yᵢ)²", "--minimize", "m,c"];

/// Σxy = 3016.5 and Σx² = 7.25.
const TABLE: &str = "x,y\n1,2.5\n1.5,2000\n2,7\n";

struct Run {
    status: i32,
    json: Value,
    errors: String,
    plot: String,
}

/// Derives with `table` as the data. A last argument `--plot` gets its file.
fn run(arguments: &[&str], table: impl AsRef<[u8]>) -> Run {
    let folder = TempDir::new().unwrap();
    let [data, plot] = ["data.csv", "plot.svg"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    fs::write(&data, table).unwrap();
    let mut arguments = [&["derive", "--format", "json", "--data", &data], arguments].concat();
    arguments.extend(arguments.ends_with(&["--plot"]).then_some(plot.as_str()));
    let done = sumwise(&arguments, "");
    Run {
        status: done.status,
        json: serde_json::from_str(&done.stdout).unwrap_or_default(),
        errors: done.stderr,
        plot: fs::read_to_string(&plot).unwrap_or_default(),
    }
}

#[test]
fn a_solution_is_evaluated_exactly() {
    let done = run(&LINE, "x,y\n0,1\n1,2\n2,4\n");
    assert_eq!((done.status, &done.json["nature"], &done.json["rows"]), (0, &json!("minimum"), &json!(3)));
    assert_eq!(done.json["exact"], json!({"m": "3/2", "c": "5/6"}));
    assert_eq!(done.json["values"]["m"], json!(1.5));
    // In floating point, these sums would cancel to nothing.
    let far = run(&LINE, "x,y\n1000000000000,1\n1000000000001,2\n1000000000002,4\n");
    assert_eq!(far.json["exact"]["m"], json!("3/2"));
}

#[test]
fn estimates_agree_with_their_textbook_formulas() {
    let table = "x,y\n1,3\n2,8\n3,17\n6,68\n";
    let cases: [(&str, &str, &str, &str, f64); 8] = [
        ("Σ(yᵢ − a − b·xᵢ − c·xᵢ²)²", "--minimize", "a,b,c", "c", 2.0),
        ("Σ(log xᵢ − μ)²", "--minimize", "μ", "μ", 36f64.ln() / 4.0),
        ("Σ(xᵢ − a − b·i)²", "--minimize", "a,b", "b", 1.6),
        ("Σ(log λ − λ·xᵢ)", "--maximize", "λ", "λ", 1.0 / 3.0),
        ("Σ(log p + xᵢ·log(1 − p))", "--maximize", "p", "p", 0.25),
        ("Σ(log α − (α + 1)·log xᵢ)", "--maximize", "α", "α", 4.0 / 36f64.ln()),
        ("Σ(log xᵢ − 2·log σ − xᵢ²/(2σ²))", "--maximize", "σ", "σ", 2.5),
        (
            r"-\frac{n}{2} \log \sigma^2 - \frac{\sum (x_i - \mu)^2}{2\sigma^2}",
            "--maximize",
            r"\mu,\sigma^2",
            r"\sigma^2",
            3.5,
        ),
    ];
    for (objective, goal, unknowns, key, expected) in cases {
        let done = run(&[objective, goal, unknowns], table);
        assert_eq!(done.json["nature"], json!(if goal == "--minimize" { "minimum" } else { "maximum" }), "{objective}");
        assert!((done.json["values"][key].as_f64().unwrap() - expected).abs() < 1e-12, "{objective}");
        assert_eq!(
            done.json["exact"][key].is_null(),
            objective.contains("log xᵢ)") || objective.starts_with("Σ(log xᵢ − μ")
        );
    }
}

#[test]
fn five_unknowns_are_solved_in_named_sums() {
    let rows = [[1, 0, 0, 2], [0, 1, 3, 0], [2, 2, 1, 1], [5, 1, 0, 0], [1, 4, 2, 7], [3, 3, 8, 1]];
    let line = |[x, z, u, v]: [i32; 4]| format!("{x},{z},{u},{v},{}\n", 1 + 2 * x - 3 * z + 4 * u + 5 * v);
    let table = format!("x,z,u,v,y\n{}", rows.map(line).concat());
    let done = run(&["Σ(yᵢ − a − b·xᵢ − c·zᵢ − d·uᵢ − f·vᵢ)²", "--minimize", "a,b,c,d,f"], table);
    assert_eq!(done.json["exact"], json!({"a": "1", "b": "2", "c": "-3", "d": "4", "f": "5"}), "{}", done.errors);
}

#[test]
fn names_may_be_spelled_in_any_notation_and_take_their_values_from_assumptions() {
    let ridge = [r"\sum_i (\omega_i - c)^2 + \lambda c^2", "--minimize", "c", "--given", "assume λ = 2"];
    let done = run(&[&ridge[..], &["--column", r"\omega_i=x"]].concat(), TABLE);
    assert_eq!(done.json["exact"]["c"], json!("9/10"), "{}", done.errors);
}

#[test]
fn minimising_what_has_only_a_maximum_ends_with_status_3() {
    let done = run(&["-Σ(xᵢ − c)²", "--minimize", "c"], TABLE);
    assert_eq!((done.status, &done.json["nature"]), (3, &json!("maximum")));
    assert!(done.errors.contains("has no minimum"));
    assert_eq!(run(&["-Σ(xᵢ − c)²", "--maximize", "c"], TABLE).status, 0);
    assert_eq!(run(&["-Σ(xᵢ − c)²", "--maximize", "d"], TABLE).status, 2);
}

#[test]
fn a_spreadsheets_file_gives_the_same_numbers() {
    let utf16: Vec<u8> =
        format!("\u{feff}{}", TABLE.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let tables = [
        TABLE,
        "x;y\r\n1;2,5\r\n1,5;2.000\r\n2;7\r\n",
        "\u{feff}X\tY\n1\t2.5\n1.5\t2,000\n2\t7",
        "sep=;\nReadings of Monday, by hand;\n;\nid; y ;x\na;2,5;1\n;;\n\nb;2 000;1,5\nc;7;2\n",
        "x,y,note\n\"1,0\",\"2,5\",\"a, \"\"b\"\"\nc\"\n\"1,5\",2E3,\n2,7,\n",
    ];
    for table in tables.iter().map(|table| table.as_bytes()).chain([&utf16[..]]) {
        let done = run(&SLOPE, table);
        assert_eq!(done.json["exact"]["s"], json!("12066/29"), "{}", done.errors);
    }
}

#[test]
fn bad_data_is_an_error_that_names_its_place() {
    let cases = [
        ("", "the file is empty"),
        ("x,y\n", "there are no rows of data"),
        ("height,y\n1,2\n", r#"there is no column "x"; choose with --column NAME=HEADER from "height", "y""#),
        ("x,x,y\n1,2,3\n", r#"columns 1 and 2 are both called "x""#),
        ("x,y\n1,2\n\n3,\n", r#"row 4: the cell in column "y" is empty"#),
        ("x,y\r\n1,2\r\n\r\n3\r\n", r#"row 4: the cell in column "y" is empty"#),
        ("x,y\n1,2\nn/a,3\n", r#"row 3: the cell in column "x" is "n/a", which isn't a number"#),
        ("x,y\n1,5,2\n", "row 2: it has 3 cells, and the header has 2"),
        ("x;y\n1,5;2\n2.5;3\n", r#"row 3: the cell in column "x" is "2.5", but the decimal mark in this file is ",""#),
        ("x\ty\n1,250\t2\n", "either decimals or thousands"),
        ("day,x,y\nMon,1,2\nTue,2,3\nTotal,3,5\n", "row 4: \"Total\" looks like a summary"),
        ("x,y\n2,1\n2,3\n", "the data breaks the condition n·Σxᵢ² − (Σxᵢ)² ≠ 0"),
    ];
    for (table, message) in cases {
        let done = run(&LINE, table);
        assert!(done.status == 2 && done.errors.contains(message), "{table:?}: {}", done.errors);
    }
}

#[test]
fn what_the_formula_needs_of_the_data_is_tested() {
    let error = |arguments: &[&str]| run(arguments, "x,y\n1,2\n0,3\n").errors;
    let weighted = ["Σxᵢ(yᵢ − c)²", "--minimize", "c", "--given", "assume xᵢ > 0"];
    assert!(error(&weighted).contains("row 3: the data breaks the condition xᵢ > 0"));
    assert!(error(&["Σ(log xᵢ − c)²", "--minimize", "c"]).contains("row 3: log xᵢ has no value"));
    assert!(error(&["Σ(yᵢ − c)² + λ·c²", "--minimize", "c"]).contains("λ has no value"));
    assert!(error(&["sum_(i=1)^5 (y_i - c)^2", "--minimize", "c"]).contains("the sums run to 5, but there are 2 rows"));
    assert!(error(&["Σ(yᵢ − c)²", "--minimize", "c", "--column", "z=x"]).contains("--column names z"));
}

#[test]
fn a_plot_marks_the_optimum_and_keeps_headers_as_text() {
    let table = "<b>load</b> & more,y\n1,2\n2,4.5\n3,5.5\n";
    let options = ["--column", "x=<b>load</b> & more", "--plot"];
    let curve = run(&[&SLOPE[..], &options].concat(), table).plot;
    assert!(curve.contains("Minimum of S at s = 1.964") && curve.contains("&lt;b&gt;load&lt;/b&gt; &amp; more"));
    assert_eq!(curve.matches("<circle").count(), 1 + 3);
    assert!(run(&[&LINE[..], &options].concat(), table).plot.contains("Contours at"));
}

#[test]
fn no_digit_is_given_that_rounding_has_made() {
    let fit = |model: &str, table: &str| run(&[&format!("Σ(yᵢ − m·{model} − c)²"), "--minimize", "m,c"], table);
    let roots = fit("√xᵢ", "x,y\n1,2\n4,4\n9,6\n");
    assert_eq!((&roots.json["values"]["m"], &roots.json["values"]["c"]), (&json!(2.0), &json!(0.0)));
    for table in ["x,y\n2,1\n2,2\n2,3\n", "x,y\n1700000000,1\n1700000010,2\n1700000020,3\n"] {
        assert!(fit("√xᵢ", table).errors.contains("breaks the condition"), "{table}");
    }
    // The slope is 1,700,000.99999…, and the rounded logarithms give about eight digits of it.
    let slope = fit("log xᵢ", "x,y\n1700000,1\n1700001,2\n1700002,3\n");
    assert_eq!(slope.json["values"]["m"], json!(1_700_001.0));
    assert!(fit("log xᵢ", "x,y\n170000000000,1\n170000000010,2\n170000000020,3\n").errors.contains("six digits"));
}
