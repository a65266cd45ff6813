//! A printed page of headed lists, as a handoff and a week's summary are.

use anyhow::Result;
use serde::Serialize;

use super::{Page, Templates};
use crate::{
    ledger::Thread,
    markdown::with_ids,
    model::{Date, Entry, Kind},
};

#[derive(Serialize)]
pub struct Brief {
    pub title: String,
    pub notices: Vec<String>,
    pub sections: Vec<Section>,
}

#[derive(Serialize)]
pub struct Section {
    heading: String,
    lines: Vec<String>,
}

impl Brief {
    /// A section with no lines is left out.
    pub fn add(&mut self, heading: &str, lines: impl IntoIterator<Item = String>) {
        let lines: Vec<String> = lines.into_iter().collect();
        self.sections.extend((!lines.is_empty()).then(|| Section { heading: heading.to_owned(), lines }));
    }

    pub fn render(&self, templates: &Templates, name: &str) -> Result<String> {
        templates.render(name, self).map(|text| with_ids(&text))
    }
}

/// Who said what about which item.
pub fn said(page: &Page, entry: &Entry) -> String {
    let mut sources = page.sources();
    let item = entry.item.as_ref().map_or(String::new(), |_| format!("{}, ", page.item_of(entry)));
    let (home, words) = (page.home(entry.project.as_deref(), entry), sources.quote(entry));
    let who = if entry.reworded { String::new() } else { format!("{} ", page.person(&entry.author)) };
    sources.line(&format!("- {home}: {item}{who}{}: {words}", page.on(entry.day())))
}

/// The open deadlines from the page's day to `until`, soonest first.
pub fn coming_up(page: &Page, until: Date, is_wanted: impl Fn(Option<&str>) -> bool) -> Vec<String> {
    let open = page.view.open().into_iter().map(|standing| standing.thread);
    let open = open.filter(|thread| thread.is(Kind::Deadline) && thread.is_sure() && is_wanted(thread.project()));
    let mut dated: Vec<(Date, &Thread)> = open.filter_map(|thread| Some((thread.due?, thread))).collect();
    dated.sort_by_key(|(due, _)| *due);
    let line = |(due, thread): (Date, &Thread)| {
        let mut sources = page.sources();
        let subject = sources.subject(thread);
        sources.line(&format!("- {}: {}: {subject}", page.day(due), page.home(thread.project(), thread.first())))
    };
    dated.into_iter().filter(|(due, _)| (page.view.today..=until).contains(due)).map(line).collect()
}
