//! Bytes to text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sumwise::document::{MAX_FILE_BYTES, Source};

/// The text of a file, or of standard input for `-`. An error says why there is none, and doesn't name the file.
pub fn read_text(path: &Path) -> Result<String, String> {
    if path == Path::new("-") {
        return decode(io::stdin().lock(), 0);
    }
    let file = File::open(path).map_err(describe)?;
    let size = file.metadata().map_err(describe)?.len();
    decode(file, usize::try_from(size).unwrap_or(usize::MAX))
}

/// UTF-8, or UTF-16 after a byte-order mark.
fn decode(reader: impl Read, size: usize) -> Result<String, String> {
    if size > MAX_FILE_BYTES {
        return Err(Source::too_large());
    }
    let mut bytes = Vec::with_capacity(size + 1);
    if reader.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(describe)? > MAX_FILE_BYTES {
        return Err(Source::too_large());
    }
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
    match text.find(if malformed { '\u{fffd}' } else { '\0' }) {
        Some(at) => {
            let line = 1 + text[..at].matches('\n').count();
            let fault = if malformed { format!("is not {} text", encoding.name()) } else { "has a NUL byte".into() };
            Err(format!("line {line} {fault}; save the file as UTF-8 text"))
        }
        None => Ok(text.into_owned()),
    }
}

/// An error of the system, without its number.
pub fn describe(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        _ => error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase(),
    }
}
