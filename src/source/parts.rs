//! How the parts of a message read as text, the same on every platform.

use chrono::DateTime;
use serde_json::Value;

use crate::{
    clock::Zone,
    model::{Message, is_writable},
};

/// The parts that say something, each on lines of its own.
pub fn lines(parts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    joined(parts, "\n")
}

/// A table's row, on one line.
pub fn row(cells: impl IntoIterator<Item = String>) -> String {
    let cells: Vec<String> =
        cells.into_iter().map(|cell| cell.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    cells.join(" | ").trim_end_matches([' ', '|']).to_owned()
}

/// A card's field.
pub fn field(name: &str, value: &str) -> String {
    joined([name.trim_end_matches(':'), value], ": ")
}

/// What someone passed on, under their own comment. The author shares its line, so that a quotation names them.
pub fn with_forward(comment: &str, author: Option<&str>, words: &str) -> String {
    let from = author.map_or("Forwarded".to_owned(), |author| format!("Forwarded from {author}"));
    joined([comment, &field(&from, words)], "\n\n")
}

/// A text, and under it the lines of another part that it does not already say.
pub fn with_rest(text: String, part: &str) -> String {
    let words = |text: &str| {
        text.split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .fold(" ".to_owned(), |all, word| all + word + " ")
    };
    if part.is_empty() {
        return text;
    }
    let said = words(&text);
    let rest = lines(part.lines().filter(|line| text.is_empty() || !said.contains(&words(line))));
    if rest.is_empty() { text } else { lines([text, rest]) }
}

/// A time stamp that each reader is shown in their own zone, as the studio saw it.
pub fn moment(seconds: &str, with_time: bool, zone: Option<&Zone>) -> Option<String> {
    let at =
        DateTime::from_timestamp(seconds.parse().ok()?, 0).filter(|at| is_writable(at.date_naive()))?.fixed_offset();
    let form = if with_time { "%-d %B %Y %H:%M" } else { "%-d %B %Y" };
    Some(zone.map_or(at, |zone| zone.local(at)).format(form).to_string())
}

/// The lists and objects of a record that hold some text, under keys that start with none of the known ones.
pub fn unknown(record: &Value, known: &[&str]) -> Option<Value> {
    let is_unknown = |(key, value): &(&String, &Value)| {
        !value.is_string() && has_text(value) && !known.iter().any(|start| key.starts_with(start))
    };
    let fields = record.as_object()?.iter().filter(is_unknown).map(|(key, value)| (key.clone(), value.clone()));
    Some(fields.collect::<serde_json::Map<_, _>>()).filter(|fields| !fields.is_empty()).map(Value::Object)
}

/// Keeps a record's unknown content in a message that would otherwise be empty.
pub fn keep_unknown(message: &mut Message, record: &Value, known: &[&str]) {
    if message.text.is_empty()
        && message.files.is_empty()
        && let Some(content) = unknown(record, known)
    {
        message.keep_raw(&content);
    }
}

fn has_text(value: &Value) -> bool {
    match value {
        Value::String(text) => !text.trim().is_empty(),
        Value::Array(members) => members.iter().any(has_text),
        Value::Object(fields) => {
            fields.iter().any(|(key, value)| key != "type" && !key.ends_with("id") && has_text(value))
        }
        _ => false,
    }
}

fn joined(parts: impl IntoIterator<Item = impl AsRef<str>>, gap: &str) -> String {
    let mut whole = String::new();
    for part in parts {
        let part = part.as_ref().trim();
        if !part.is_empty() {
            whole.extend([if whole.is_empty() { "" } else { gap }, part]);
        }
    }
    whole
}
