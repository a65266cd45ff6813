//! The front matter of a rendered file, which says how fresh it is.

use std::collections::BTreeMap;

use super::Page;
use crate::{
    ledger::ChatCoverage,
    markdown::{Document, table::Table},
};

/// Sets who owns a file, its day, how far each chat that it draws on was read by then, and what its columns are called.
pub fn stamp(document: &mut Document, page: &Page, draws_on: impl Fn(&ChatCoverage) -> bool) {
    let day_end = page.config().zone.end_of(page.view.today);
    let mut sources: BTreeMap<String, String> = BTreeMap::new();
    for chat in page.view.chats_in_use().filter(|chat| draws_on(chat)) {
        let read_to = chat.foreign_since.unwrap_or(chat.read_to).min(day_end);
        let names = sources.entry(read_to.format("read to %Y-%m-%d %H:%M").to_string()).or_default();
        names.extend([if names.is_empty() { "" } else { ", " }, &chat.name]);
    }
    document.front.set("owner", page.config().owner_id());
    document.front.set("as_of", page.view.today);
    document.front.set("sources", sources);
    document.mark_rendered();
    let titles: Vec<String> = Table::all(document).into_iter().flat_map(|table| table.titles).collect();
    document.name_columns(titles.iter().map(|title| (page.language.name_of("column", title), title.as_str())));
}
