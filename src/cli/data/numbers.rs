//! Numbers as spreadsheets write them: `1234.5`, `1.234,5`, `1 234,5`, `−3`.

use sumwise::Decimal;

/// The sign that starts the decimals in one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

/// What may stand between groups of three digits, whatever the decimal mark is.
const GAPS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

impl Mark {
    /// The mark that `cell` shows its file to use: the one with which alone it is a number.
    pub fn shown_by(cell: &str) -> Option<Mark> {
        match (Mark::Point.read(cell), Mark::Comma.read(cell)) {
            (Some(_), None) => Some(Mark::Point),
            (None, Some(_)) => Some(Mark::Comma),
            _ => None,
        }
    }

    pub fn sign(self) -> char {
        if self == Mark::Point { '.' } else { ',' }
    }

    pub fn other(self) -> Mark {
        if self == Mark::Point { Mark::Comma } else { Mark::Point }
    }

    pub fn read(self, cell: &str) -> Option<Decimal> {
        if self == Mark::Point
            && let Ok(plain) = cell.parse()
        {
            return Some(plain);
        }
        let (sign, size) = cell.strip_prefix(['-', '−']).map_or(("", cell), |size| ("-", size));
        let (whole, decimals) = size.split_at(size.find([self.sign(), 'e', 'E']).unwrap_or(size.len()));
        let is_gap = |letter: char| letter == self.other().sign() || GAPS.contains(&letter);
        if whole.contains(is_gap) && !is_grouped(whole.split(is_gap)) || decimals.contains(is_gap) {
            return None;
        }
        let digits =
            size.chars().filter(|&letter| !is_gap(letter)).map(|letter| if letter == ',' { '.' } else { letter });
        sign.chars().chain(digits).collect::<String>().parse().ok()
    }
}

/// Whether these are the groups of a number's thousands.
fn is_grouped<'a>(mut groups: impl Iterator<Item = &'a str>) -> bool {
    let leads = |group: &str| (1..=3).contains(&group.len()) && !group.starts_with('0');
    groups.next().is_some_and(leads) && groups.all(|group| group.len() == 3)
}
