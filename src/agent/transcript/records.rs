//! A transcript's JSON records, one at a time, however the file was saved or cut off.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    ops::ControlFlow,
    path::Path,
};

use regex::Captures;
use serde_json::Value;

use crate::{
    source::{lines, secrets},
    text::pattern,
};

pattern!(SURROGATE, r"(?i)(\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\ud[89a-f][0-9a-f]{2}");
pattern!(SECRET_NAME, r"(?i)(?:password|passwd|passphrase|secret|token|(?:api|access|secret|private)[_-]?key)$");

/// A line, or a whole file that is one indented document.
pub struct Line {
    pub text: String,
    /// A line may hold two, where a line break was lost.
    pub records: Vec<Value>,
    pub is_torn: bool,
}

/// Gives each line that is not blank to `take`, until that has had enough.
pub fn read(path: &Path, mut take: impl FnMut(Line) -> ControlFlow<()>) -> io::Result<()> {
    let mut file: Box<dyn Read> = Box::new(File::open(path)?);
    if is_compressed(path) {
        file = Box::new(ruzstd::decoding::StreamingDecoder::new(file).map_err(io::Error::other)?);
    }
    let mut file = BufReader::new(file);
    let mut input = lines::plain(&mut file)?;
    let mut bytes = Vec::new();
    if is_document(input.fill_buf()?) {
        input.read_to_end(&mut bytes)?;
        _ = take(Line::document(String::from_utf8_lossy(&bytes).into_owned()));
        return Ok(());
    }
    while input.read_until(b'\n', &mut bytes)? > 0 {
        let text = String::from_utf8_lossy(bytes.trim_ascii());
        if !text.is_empty() && take(Line::parse(text.into_owned())).is_break() {
            break;
        }
        bytes.clear();
    }
    Ok(())
}

/// Codex compresses its older transcripts.
pub fn is_compressed(path: &Path) -> bool {
    path.to_string_lossy().ends_with(".jsonl.zst")
}

/// Whether a file that starts so is one of Gemini's indented documents.
fn is_document(start: &[u8]) -> bool {
    let start = String::from_utf8_lossy(start);
    let mut lines = start.trim_start().lines().map(str::trim);
    lines.next() == Some("{") && lines.any(|line| line.starts_with("\"sessionId\"") || line.starts_with("\"messages\""))
}

impl Line {
    /// A tool that cuts a text short may cut an emoji in half, which is not valid JSON to serde.
    fn parse(text: String) -> Line {
        let (mut records, mut is_torn) = objects(&text);
        if is_torn {
            let hint = |found: &Captures| found.get(1).map_or("\u{fffd}", |whole| whole.as_str()).to_owned();
            (records, is_torn) = objects(&SURROGATE.replace_all(&text, hint));
        }
        Line { text, records, is_torn }
    }

    /// One that was cut off is read up to its last whole message.
    fn document(text: String) -> Line {
        let mut line = Line::parse(text);
        if let Some(end) = line.text.rfind("\n    }").filter(|_| line.records.is_empty()) {
            line.records = Line::parse(format!("{}}}]}}", &line.text[..end])).records;
        }
        line
    }

    /// Masks the secrets in its records, and in its text, which stays as it is if there are none.
    pub fn mask(&mut self) {
        let has_changed = self.records.iter_mut().fold(false, |any, record| mask(record) | any);
        if self.is_torn {
            // An escaped line break or quote would hide the edge of a secret from the patterns.
            let spaced = self.text.replace("\\n", "\\n ").replace("\\\"", "\"");
            let masked = secrets::mask(&spaced);
            if masked != spaced {
                self.text = masked;
            }
        } else if has_changed {
            self.text = self.records.iter().map(Value::to_string).collect::<Vec<_>>().join("\n");
        }
    }
}

/// The objects at the start of a text, and whether something else follows them.
fn objects(text: &str) -> (Vec<Value>, bool) {
    let mut found = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        match value {
            Ok(object @ Value::Object(_)) => found.push(object),
            _ => return (found, true),
        }
    }
    (found, false)
}

/// Returns whether there was anything to mask.
fn mask(value: &mut Value) -> bool {
    match value {
        Value::String(text) => {
            let masked = secrets::mask(text);
            std::mem::replace(text, masked) != *text
        }
        Value::Array(values) => values.iter_mut().fold(false, |any, value| mask(value) | any),
        Value::Object(fields) => fields.iter_mut().fold(false, |any, (name, value)| {
            if value.as_str().is_some_and(|text| SECRET_NAME.is_match(name) || secrets::is_value_of(name, text)) {
                *value = secrets::MASK.into();
                return true;
            }
            mask(value) | any
        }),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_gives_what_is_whole_in_it() {
        for (text, records, is_torn) in [
            (r#"{"a": 1}{"b": 2}"#, 2, false),
            (r#"{"a": 1}{"b": "#, 1, true),
            (r#"{"a": "half \ud83d, whole \ud83d\ude00, none \\ud83d"}"#, 1, false),
            ("17", 0, true),
        ] {
            let line = Line::parse(text.to_owned());
            assert_eq!((line.records.len(), line.is_torn), (records, is_torn), "{text}");
        }
    }

    #[test]
    fn masking_leaves_valid_json() {
        let mut line =
            Line::parse(r#"{"input": {"db_password": "otter"}, "out": "A=1\nAPI_KEY=\"abcd1234\"\n"}"#.into());
        line.mask();
        assert_eq!(line.text, r#"{"input":{"db_password":"(masked)"},"out":"A=1\nAPI_KEY=\"(masked)\"\n"}"#);
        let mut torn = Line::parse(r#"{"out": "A=1\nAPI_KEY=\"abcd1234\"\n"#.into());
        torn.mask();
        assert!(!torn.text.contains("abcd1234"));
    }
}
