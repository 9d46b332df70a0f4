//! Reads the numbers of a CSV file row by row, as spreadsheets save it.

mod layout;
mod numbers;

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use csv::{ByteRecord, Terminator};
use encoding_rs_io::DecodeReaderBytesBuilder;
use sumwise::Decimal;

use layout::Layout;
use numbers::Mark;

/// How many bytes at the top of a file decide its layout.
const TOP: u64 = 1 << 16;

/// What a spreadsheet calls a row that sums up the others.
const SUMMARIES: [&str; 6] = ["total", "totals", "subtotal", "grand total", "sum", "average"];

/// Calls `take` with the numbers in the `wanted` columns of each row, and gives their headers as the file has them.
/// An error names the file, and the row if it has one.
pub fn read(
    path: &Path,
    wanted: &[&str],
    mut take: impl FnMut(&[Decimal]) -> Result<(), String>,
) -> Result<Vec<String>, String> {
    let in_file = |message: String| format!("{}: {message}", path.display());
    let file = File::open(path).map_err(|error| in_file(super::input::describe(error)))?;
    let mut text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    let mut top = Vec::new();
    text.by_ref().take(TOP).read_to_end(&mut top).map_err(|error| in_file(error.to_string()))?;
    let layout = Layout::of(&top, wanted).map_err(in_file)?;

    let mut table = format(&top, layout.delimiter).from_reader(top.chain(text).chain(&b"\n"[..]));
    let (mut row, mut numbers) = (ByteRecord::new(), Vec::new());
    let mut count = 0;
    while table.read_byte_record(&mut row).map_err(|error| in_file(error.to_string()))? {
        count += 1;
        if count > layout.skipped && !is_blank(&row) {
            let line = (table.position().line() - 1).max(count as u64);
            let taken = read_row(&row, &layout, &mut numbers).and_then(|()| take(&numbers));
            taken.map_err(|message| in_file(format!("row {line}: {message}")))?;
        }
    }
    Ok(layout.places.iter().map(|&place| layout.header[place].clone()).collect())
}

/// Rows end at the line feed and not at a return before it, so that after each the reader is on the next line.
fn format(top: &[u8], delimiter: u8) -> csv::ReaderBuilder {
    let end = if top.contains(&b'\n') { Terminator::Any(b'\n') } else { Terminator::CRLF };
    let mut format = csv::ReaderBuilder::new();
    format.delimiter(delimiter).terminator(end).has_headers(false).flexible(true);
    format
}

fn cells(row: &ByteRecord) -> impl Iterator<Item = Cow<'_, str>> {
    row.iter().map(cell)
}

/// Without the spaces around it, and the quotes that a space hid from the CSV reader.
fn cell(bytes: &[u8]) -> Cow<'_, str> {
    let is_padding = |letter: char| letter.is_whitespace() || matches!(letter, '"' | '\u{200b}' | '\u{feff}');
    match str::from_utf8(bytes) {
        Ok(text) => text.trim_matches(is_padding).into(),
        Err(_) => String::from_utf8_lossy(bytes).trim_matches(is_padding).to_owned().into(),
    }
}

fn is_blank(row: &ByteRecord) -> bool {
    !row.as_slice().iter().any(u8::is_ascii_digit) && cells(row).all(|cell| cell.is_empty())
}

/// The first cell, if it names a row that sums up the others.
fn summary(row: &ByteRecord) -> Option<Cow<'_, str>> {
    let first = row.get(0).filter(|first| first.iter().any(u8::is_ascii_alphabetic)).map(cell)?;
    SUMMARIES.iter().any(|word| first.eq_ignore_ascii_case(word)).then_some(first)
}

fn read_row(row: &ByteRecord, layout: &Layout, numbers: &mut Vec<Decimal>) -> Result<(), String> {
    let width = layout.header.len();
    if row.iter().skip(width).any(|extra| !cell(extra).is_empty()) {
        return Err(format!("it has {} cells, and the header has {width}", row.len()));
    }
    if let Some(first) = summary(row) {
        return Err(format!("{first:?} looks like a summary of the other rows; remove it, or it would count as data"));
    }
    numbers.clear();
    for &place in &layout.places {
        let number = read_number(&cell(row.get(place).unwrap_or_default()), layout);
        numbers.push(number.map_err(|fault| format!("the cell in column {:?} {fault}", layout.header[place]))?);
    }
    Ok(())
}

fn read_number(cell: &str, layout: &Layout) -> Result<Decimal, String> {
    let mark = layout.mark.unwrap_or(if layout.delimiter == b';' { Mark::Comma } else { Mark::Point });
    let is_doubtful = layout.mark.is_none() && cell.contains(mark.other().sign());
    match mark.read(cell) {
        Some(number) if !is_doubtful => Ok(number),
        Some(_) => Err(format!(
            "is {cell:?}, which has either decimals or thousands; save the file without separators of thousands"
        )),
        None if cell.is_empty() => Err("is empty".into()),
        None => match mark.other().read(cell) {
            Some(number) if layout.mark.is_none() => Ok(number),
            Some(_) => Err(format!("is {cell:?}, but the decimal mark in this file is \"{}\"", mark.sign())),
            None => Err(format!("is {cell:?}, which isn't a number")),
        },
    }
}
