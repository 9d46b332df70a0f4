//! How a table is laid out, from its first rows: the header that has the wanted columns shows the delimiter.

use csv::ByteRecord;

use super::numbers::Mark;
use super::{cells, format};

const DELIMITERS: [u8; 4] = *b",;\t|";

/// How many rows may stand above the header.
const LONGEST_TITLE: usize = 50;

pub struct Layout {
    pub delimiter: u8,
    /// How many rows come before the data.
    pub skipped: usize,
    pub header: Vec<String>,
    /// The place of each wanted column.
    pub places: Vec<usize>,
    /// `None` if no cell at the top of the file shows it.
    pub mark: Option<Mark>,
}

/// A row that may be the header.
struct Candidate {
    delimiter: u8,
    number: usize,
    cells: Vec<String>,
}

impl Layout {
    /// `top` is the start of the file, and `wanted` has the headers of the columns to read.
    pub fn of(top: &[u8], wanted: &[&str]) -> Result<Layout, String> {
        let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
            let numbered = rows(top, delimiter).take(LONGEST_TITLE).enumerate();
            numbered.map(move |(number, row)| Candidate {
                delimiter,
                number,
                cells: cells(&row).map(Into::into).collect(),
            })
        });
        let Candidate { delimiter, number, cells: header } = candidates
            .filter(|candidate| candidate.cells.iter().any(|cell| !cell.is_empty()))
            .min_by_key(|candidate| candidate.misfit(wanted))
            .ok_or("the file is empty")?;
        let places = wanted.iter().map(|name| place(&header, name)).collect::<Result<Vec<_>, _>>()?;

        let body: Vec<_> = rows(&top[..whole_lines(top)], delimiter).skip(number + 1).collect();
        let shown_in = |is_asked: &dyn Fn(usize) -> bool| {
            let mut all = body.iter().flat_map(|row| cells(row).enumerate());
            all.find_map(|(place, cell)| Mark::shown_by(&cell).filter(|_| is_asked(place)))
        };
        let mark = shown_in(&|place| places.contains(&place)).or_else(|| shown_in(&|_| true));
        Ok(Layout { delimiter, skipped: number + 1, header, places, mark })
    }
}

impl Candidate {
    /// Least for the header: it lacks the fewest of the wanted columns, and then has the most words, and is first.
    fn misfit(&self, wanted: &[&str]) -> (usize, std::cmp::Reverse<usize>, usize) {
        let lacking = wanted.iter().filter(|name| !self.cells.iter().any(|cell| folded(cell) == folded(name))).count();
        let words = self.cells.iter().filter(|cell| cell.contains(char::is_alphabetic)).count();
        (lacking, std::cmp::Reverse(words), self.number)
    }
}

fn rows(top: &[u8], delimiter: u8) -> impl Iterator<Item = ByteRecord> {
    format(top, delimiter).from_reader(top).into_byte_records().map_while(Result::ok)
}

/// The length of `top` without a last line that was cut short.
fn whole_lines(top: &[u8]) -> usize {
    let is_cut = top.len() as u64 == super::TOP;
    top.iter().rposition(|byte| b"\r\n".contains(byte)).filter(|_| is_cut).unwrap_or(top.len())
}

/// The column of that very name, or else of that name in another case or spacing.
fn place(header: &[String], name: &str) -> Result<usize, String> {
    let places =
        |fits: &dyn Fn(&str) -> bool| (0..header.len()).filter(|&place| fits(&header[place])).collect::<Vec<_>>();
    let exact = places(&|cell| cell == name);
    match if exact.is_empty() { places(&|cell| folded(cell) == folded(name)) } else { exact }[..] {
        [place] => Ok(place),
        [] => {
            let names: Vec<_> = header.iter().filter(|cell| !cell.is_empty()).map(|cell| format!("{cell:?}")).collect();
            Err(format!("there is no column {name:?}; choose with --column NAME=HEADER from {}", names.join(", ")))
        }
        [first, second, ..] => Err(format!("columns {} and {} are both called {name:?}", first + 1, second + 1)),
    }
}

fn folded(name: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    name.nfkc().flat_map(char::to_lowercase).filter(|&letter| !letter.is_whitespace() && letter != '_').collect()
}
