//! How fresh a drawn file is: its front matter, and the warnings at its top.

use std::collections::BTreeMap;

use super::{Page, page::listed};
use crate::{
    ledger::ChatCoverage,
    model::{Time, days_between, words::count},
    vault::{Document, markdown::escape},
};

/// Sets who owns a file, its day, and how far each chat that it draws on was read by then.
pub fn stamp(document: &mut Document, page: &Page, draws_on: impl Fn(&ChatCoverage) -> bool) {
    let chats = page.view.coverage.chats.values().filter(|chat| draws_on(chat) && is_in_use(page, chat));
    let day_end = page.config().zone.end_of(page.view.today);
    let read_to =
        |chat: &ChatCoverage| chat.foreign_since.unwrap_or(chat.read_to).min(day_end).format("%Y-%m-%d %H:%M");
    let mut names: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    chats.for_each(|chat| names.entry(format!("read to {}", read_to(chat))).or_default().push(&chat.name));
    let sources: BTreeMap<String, String> =
        names.into_iter().map(|(read_to, names)| (read_to, names.join(", "))).collect();
    document.front.set("owner", page.config().owner_id());
    document.front.set("as_of", page.view.today);
    document.front.set("sources", sources);
    document.mark_drawn();
}

/// A chat that had fallen out of use well before it was last read is no news.
fn is_in_use(page: &Page, chat: &ChatCoverage) -> bool {
    let so_far = &chat.days[..chat.days.partition_point(|&day| day <= page.view.today)];
    let (_, newest) = page.view.coverage.read_span(None).unwrap_or_default();
    let known = page.view.today.min(newest.date_naive());
    so_far.last().is_some_and(|&last| days_between(last, known) < page.config().lapse_days.into())
}

/// One sentence for each group of chats that were not read up to the page's day.
pub fn notices(page: &Page, project: Option<&str>) -> Vec<String> {
    let mut groups: BTreeMap<(Time, &str), Vec<String>> = BTreeMap::new();
    let chats =
        page.view.coverage.chats.values().filter(|chat| project.is_none() || chat.project.as_deref() == project);
    for chat in chats.filter(|chat| is_in_use(page, chat)) {
        let (since, why) = match (chat.foreign_since.filter(|&since| since <= page.view.now), &chat.trouble) {
            (Some(since), _) => (since, "the built-in reader knows only English, so use tags or a language model"),
            (_, Some(trouble)) if chat.read_to < page.view.now => (chat.read_to, trouble.as_str()),
            _ if page.view.is_behind(chat.read_to) => (chat.read_to, "import a newer export to catch up"),
            _ => continue,
        };
        groups.entry((since, why)).or_default().push(escape(&chat.name));
    }
    let notice = |((since, why), names): ((Time, &str), Vec<String>)| {
        let chats = if names.len() > 4 { count(names.len(), "chat") } else { listed(&names) };
        format!(
            "**Not read since {} {}:** {chats}; {}.",
            page.day(since.date_naive()),
            since.format("%H:%M"),
            escape(why)
        )
    };
    groups.into_iter().map(notice).collect()
}
