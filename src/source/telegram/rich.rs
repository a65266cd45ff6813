//! Formatted text, and the headings, lists and tables of a rich message. An export and the Bot API differ in a few keys.

use serde_json::Value;

use crate::source::{json::members, parts};

/// A string, or a list of strings and marked-up pieces.
pub fn inline(text: &Value, with_links: bool) -> String {
    let link = text["href"].as_str().or(text["url"].as_str()).filter(|_| with_links);
    match (text, link) {
        (Value::String(text), _) => text.clone(),
        (Value::Array(pieces), _) => pieces.iter().map(|piece| inline(piece, with_links)).collect(),
        (Value::Object(piece), _) => {
            let words = ["text", "alternative_text", "expression"].iter().find_map(|key| piece.get(*key));
            let words = words.map(|words| inline(words, with_links)).unwrap_or_default();
            link.filter(|link| *link != words).map_or(words.clone(), |link| format!("{words} ({link})"))
        }
        _ => String::new(),
    }
}

/// Of a whole message, or of one block in it.
pub fn blocks(block: &Value) -> String {
    let texts = ["title", "summary", "text"].map(|key| inline(&block[key], true));
    let item = |item: &Value| {
        let is_done = item["is_checked"] == true || item["task_state"] == "checked";
        let label = item["label"].as_str().filter(|label| label.contains(char::is_alphanumeric)).unwrap_or("-");
        format!("{label} {}{}", if is_done { "[x] " } else { "" }, blocks(item))
    };
    let row = |row: &Value| parts::row(members(row.get("cells").unwrap_or(row)).map(blocks));
    let rows = members(&block["cells"]).chain(members(&block["rows"])).map(row);
    let inner = members(&block["blocks"]).map(blocks).chain(members(&block["items"]).map(item)).chain(rows);
    parts::lines(texts.into_iter().chain(inner).chain(["caption", "credit"].map(|key| inline(&block[key], true))))
}
