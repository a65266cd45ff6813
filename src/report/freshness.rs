//! How fresh a drawn file is: its front matter, and the warnings at its top.

use std::collections::BTreeMap;

use super::{Page, page::listed};
use crate::{
    ledger::ChatCoverage,
    markdown::{Document, escape},
    model::{Outage, Time, days_between, words::count},
};

/// Sets who owns a file, its day, and how far each chat that it draws on was read by then.
pub fn stamp(document: &mut Document, page: &Page, draws_on: impl Fn(&ChatCoverage) -> bool) {
    let is_in_use = in_use(page);
    let chats = page.view.coverage.chats.values().filter(|chat| draws_on(chat) && is_in_use(chat));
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
fn in_use(page: &Page) -> impl Fn(&ChatCoverage) -> bool {
    let (_, newest) = page.view.coverage.read_span(None).unwrap_or_default();
    let known = page.view.today.min(newest.date_naive());
    move |chat| {
        let so_far = &chat.days[..chat.days.partition_point(|&day| day <= page.view.today)];
        so_far.last().is_some_and(|&last| days_between(last, known) < page.config().lapse_days.into())
    }
}

/// One sentence for each group of chats that were not read up to the page's day.
pub fn notices(page: &Page, project: Option<&str>) -> Vec<String> {
    let mut groups: BTreeMap<(Time, &str), Vec<String>> = BTreeMap::new();
    let chats =
        page.view.coverage.chats.values().filter(|chat| project.is_none() || chat.project.as_deref() == project);
    let is_in_use = in_use(page);
    for chat in chats.filter(|chat| is_in_use(chat)) {
        let (since, why) = match (chat.foreign_since.filter(|&since| since <= page.view.now), &chat.trouble) {
            (Some(since), _) => (since, "the built-in reader knows only English, so use tags or a language model"),
            (_, Some(trouble)) if chat.read_to < page.view.now => (chat.read_to, trouble.as_str()),
            _ if !page.view.is_behind(chat.read_to) => continue,
            _ if chat.is_live => (chat.read_to, "the next pass catches up"),
            _ => (chat.read_to, "import a newer export to catch up"),
        };
        groups.entry((since, why)).or_default().push(escape(&chat.name));
    }
    let notice = |((since, why), names): ((Time, &str), Vec<String>)| {
        let chats = if names.len() > 4 { count(names.len(), "chat") } else { listed(&names) };
        format!("**Not read since {}:** {chats}; {}.", moment(page, since), escape(why))
    };
    let outages = page.view.coverage.outages.iter().filter_map(|outage| outage_notice(page, outage));
    groups.into_iter().map(notice).chain(outages).collect()
}

/// A source's outage, unless it is told with the chats that it affects. A lost stretch is told until it was noticed.
fn outage_notice(page: &Page, outage: &Outage) -> Option<String> {
    let (trouble, now) = (outage.trouble(), page.view.now);
    let tells_it = |chat: &ChatCoverage| {
        chat.trouble.as_ref() == Some(&trouble)
            && chat.read_to < now
            && chat.foreign_since.is_none()
            && in_use(page)(chat)
    };
    let when = match (outage.from, outage.until) {
        (Some(from), Some(until)) if from < now && page.view.today <= outage.noticed.date_naive() => {
            format!("from {} to {}", moment(page, from), moment(page, until))
        }
        (_, Some(_)) => return None,
        (from, None) if now < from.unwrap_or(outage.noticed) || page.view.coverage.chats.values().any(tells_it) => {
            return None;
        }
        (Some(from), None) => format!("since {}", moment(page, from)),
        (None, None) => "yet".to_owned(),
    };
    Some(format!("**Not read {when}:** {}.", escape(&trouble)))
}

fn moment(page: &Page, at: Time) -> String {
    format!("{} {}", page.day(at.date_naive()), at.format("%H:%M"))
}
