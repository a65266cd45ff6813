//! The outline of an entry's line, by which a merge knows it again. The journal gives its fields their meaning.

use super::inline::{DOT, list_item, read_target, unescape};
use crate::model::Id;

/// The time, the label and the rest, if the line starts as entries do.
pub fn split_entry(line: &str) -> Option<(&str, &str, &str)> {
    let (time, rest) = list_item(line)?.split_once(' ')?;
    let bold = ["**", "__"].into_iter().find(|bold| rest.trim_start().starts_with(bold))?;
    let (label, rest) = rest.trim_start()[2..].split_once(bold)?;
    (time.starts_with(|c: char| c.is_ascii_digit()) && time.contains(':')).then(|| (time, label, rest.trim()))
}

/// The ID that an entry's line ends with.
pub fn own_id(line: &str) -> Option<Id> {
    parse_source(split_entry(line)?.2.rsplit(DOT).next()?).map(|(id, _)| id)
}

pub fn parse_source(field: &str) -> Option<(Id, Option<String>)> {
    let link = field.strip_prefix('[').and_then(|link| link.strip_suffix(')')).and_then(|link| {
        // The ID's own brackets are escaped, so the first bare one ends it.
        let mut escaped = false;
        let end = link.find(|c| (c == ']' && !escaped, escaped = c == '\\' && !escaped).0)?;
        Some((&link[..end], link[end + 1..].strip_prefix('(')?))
    });
    let (id, url) = link.map_or((field, None), |(id, url)| (id, Some(read_target(url))));
    Some((Id::parse(&unescape(id))?, url))
}
