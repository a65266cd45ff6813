//! A person's `away` and the studio's `holidays`.

use serde::{Deserialize, Deserializer, de::Error};
use serde_yaml::Value;

use crate::model::Date;

/// Days on which someone cannot answer, or the studio is shut, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Away {
    pub from: Date,
    pub until: Date,
}

/// Reads a day, `FROM..UNTIL`, `{from, until}`, or a list of these.
pub fn one_or_many<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Away>, D::Error> {
    let spans = match Value::deserialize(input)? {
        Value::Null => Vec::new(),
        Value::Sequence(spans) => spans,
        span => vec![span],
    };
    let expected = "write days such as 2026-05-08, or spans such as {from: 2026-05-08, until: 2026-05-17}";
    spans.iter().map(|span| read(span).ok_or_else(|| D::Error::custom(expected))).collect()
}

fn read(span: &Value) -> Option<Away> {
    let (from, until) = match span.as_str() {
        Some(text) => text.split_once("..").unwrap_or((text, text)),
        None => (span.get("from")?.as_str()?, span.get("until").or(span.get("to"))?.as_str()?),
    };
    Some(Away { from: from.trim().parse().ok()?, until: until.trim().parse().ok()? }).filter(|a| a.from <= a.until)
}
