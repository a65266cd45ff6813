//! The words that every report shares: names, days, quotations and citations.

use chrono::{Datelike, Timelike};

use crate::{
    config::Config,
    ledger::{ItemLog, ItemState, Ledger, Thread, View},
    markdown::{DOT, citation, escape, quote},
    model::{
        Date, Entry, Id, Kind, Side, days_between,
        words::{count, sentences, shorten},
    },
    vault::MEMORY,
};

/// How much of a quotation a one-line report has room for.
const BRIEF: usize = 110;

/// A view of the ledger, and the place that it is written to.
#[derive(Clone, Copy)]
pub struct Page<'a> {
    pub view: View<'a>,
    /// How many folders below `memory/` the file is, or `None` for a copy that leaves the vault.
    depth: Option<usize>,
    /// Whether it will be read on other days than its own, so that it cannot say "yesterday".
    is_lasting: bool,
    /// How much of a quotation a line has room for.
    room: usize,
}

/// Collects the sources of one line. Quoting through it is what lets `forget` find every copy of a message's words.
pub struct Sources<'a> {
    page: Page<'a>,
    links: Vec<(Id, String)>,
}

impl<'a> Page<'a> {
    /// For the file at this path in the vault.
    pub fn at(view: View<'a>, path: &str) -> Page<'a> {
        Page {
            view,
            depth: Some(path.trim_start_matches(MEMORY).matches('/').count().saturating_sub(1)),
            is_lasting: false,
            room: BRIEF,
        }
    }

    /// For a reader who has no vault, so nothing links into it.
    pub fn outside(view: View<'a>) -> Page<'a> {
        Page { view, depth: None, is_lasting: false, room: BRIEF }
    }

    /// With shorter quotations.
    pub fn for_phone(self) -> Page<'a> {
        Page { room: BRIEF / 2, ..self }
    }

    pub fn lasting(self) -> Page<'a> {
        Page { is_lasting: true, ..self }
    }

    pub fn config(&self) -> &'a Config {
        self.view.config()
    }

    pub fn ledger(&self) -> &'a Ledger<'a> {
        self.view.ledger
    }

    pub fn sources(&self) -> Sources<'a> {
        Sources { page: *self, links: Vec::new() }
    }

    /// A link's target for a file under `memory/`.
    pub fn target(&self, file: &str) -> String {
        self.depth.map_or("#".to_owned(), |depth| "../".repeat(depth) + &file.replace(' ', "%20"))
    }

    /// Leads to the message where its platform has links, and else to its line in the journal.
    pub fn cite(&self, entry: &Entry) -> String {
        let label = match entry.id.is_hand() {
            true => format!("by hand, {}", self.short_day(entry.day())),
            false => format!("{} {:02}:{:02}", self.short_day(entry.day()), entry.at.hour(), entry.at.minute()),
        };
        citation(&label, &entry.url.clone().unwrap_or_else(|| self.target(&format!("{}.md", entry.day()))), &entry.id)
    }

    pub fn person(&self, id: &str) -> String {
        escape(self.config().person_name(id))
    }

    pub fn item(&self, project: Option<&str>, id: &str) -> String {
        escape(self.config().item_name(project, id))
    }

    /// The name of an entry's item, or nothing.
    pub fn item_of(&self, entry: &Entry) -> String {
        entry.item.as_deref().map_or(String::new(), |item| self.item(entry.project.as_deref(), item))
    }

    /// An approval on the way is not the end of an item that is still due.
    pub fn item_state(&self, log: &ItemLog) -> String {
        let is_due =
            |thread: &Thread| thread.is(Kind::Deadline) && thread.is_sure() && thread.first().shares_item(&log.briefed);
        let is_interim = log.state == ItemState::Approved && !log.state_since.id.is_hand();
        escape(log.state.name())
            + if is_interim && self.ledger().open_on(self.view.today).any(is_due) { " so far" } else { "" }
    }

    /// A project's name, or for what belongs to none, its chat's.
    pub fn home(&self, project: Option<&str>, entry: &Entry) -> String {
        escape(project.map_or(&entry.chat, |project| self.config().project_name(project)))
    }

    pub fn side(&self, side: Side, project: Option<&str>) -> String {
        let named = match side {
            Side::Client => project.and_then(|id| self.config().project(id)?.client.as_deref()),
            Side::Studio => self.config().studio.as_deref(),
            Side::Vendor => None,
        };
        named.map_or_else(|| format!("the {}", side.name()), escape)
    }

    /// Who must act on a thread: the person, else the side, if that is not the one that waits.
    pub fn owner(&self, thread: &Thread) -> Option<String> {
        let side =
            self.ledger().owing_side(thread).filter(|&side| Some(side) != self.ledger().author_side(thread.first()));
        match thread.owner() {
            Some(id) if thread.waits() && id == thread.first().author => None,
            Some(id) => Some(self.person(id)),
            None => Some(self.side(side?, thread.project())),
        }
    }

    /// "13 May", with the year if it is not this one.
    pub fn short_day(&self, day: Date) -> String {
        day.format(if day.year() == self.view.today.year() { "%-d %b" } else { "%-d %b %Y" }).to_string()
    }

    /// "Wed 13 May".
    pub fn day(&self, day: Date) -> String {
        format!("{} {}", day.format("%a"), self.short_day(day))
    }

    /// "today", "yesterday" or "on Wed 13 May".
    pub fn on(&self, day: Date) -> String {
        match days_between(self.view.today, day) {
            0 if !self.is_lasting => "today".to_owned(),
            -1 if !self.is_lasting => "yesterday".to_owned(),
            _ => format!("on {}", self.day(day)),
        }
    }

    /// Days from an entry to today, or to the last day that its chat was read.
    pub fn age(&self, entry: &Entry) -> i64 {
        days_between(entry.day(), self.view.horizon(entry)).max(0)
    }

    /// What to add to a statement about an entry whose chat was not read up to today.
    pub fn unread_note(&self, entry: &Entry) -> String {
        match self.view.horizon(entry) < self.view.today {
            true => format!(" (not read since {})", self.short_day(self.view.read_to(entry).date_naive())),
            false => String::new(),
        }
    }
}

impl Sources<'_> {
    pub fn add(&mut self, entry: &Entry) {
        if !self.links.iter().any(|(id, _)| *id == entry.id) {
            self.links.push((entry.id.clone(), self.page.cite(entry)));
        }
    }

    /// An entry's words, cut to fit a line. What was typed by hand is nobody's quotation, so it has no quotation marks.
    pub fn quote(&mut self, entry: &Entry) -> String {
        self.quote_within(entry, self.page.room) + reworded(entry)
    }

    pub fn quote_whole(&mut self, entry: &Entry) -> String {
        self.quote_within(entry, usize::MAX) + reworded(entry)
    }

    /// For a cell that a person may edit, which holds nothing but the words.
    pub fn quote_in_cell(&mut self, entry: &Entry, is_whole: bool) -> String {
        self.quote_within(entry, if is_whole { usize::MAX } else { self.page.room })
    }

    fn quote_within(&mut self, entry: &Entry, most: usize) -> String {
        self.add(entry);
        match (&entry.summary, shorten(&to_the_point(entry, most), most)) {
            (Some(summary), _) if most == self.page.room => escape(summary),
            (_, text) if text.is_empty() => escape(&entry.files.join(", ")),
            (_, text) if is_typed(entry) => escape(text.trim_matches(['“', '”'])),
            (_, text) => quote(&text),
        }
    }

    /// What a thread is about: its item, or else its own words.
    pub fn subject(&mut self, thread: &Thread) -> String {
        self.add(thread.first());
        thread.item().map(|item| self.page.item(thread.project(), item)).unwrap_or_else(|| self.quote(thread.first()))
    }

    pub fn links(&self) -> String {
        self.links.iter().map(|(_, link)| link.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// The text, and then its sources.
    pub fn line(&self, text: &str) -> String {
        format!("{text}{DOT}{}", self.links())
    }
}

/// Whether an entry's words were typed by hand, and not said by its author.
pub fn is_typed(entry: &Entry) -> bool {
    entry.reworded || entry.id.is_hand()
}

/// What follows words that were typed over a message's.
pub fn reworded(entry: &Entry) -> &'static str {
    if entry.reworded && !entry.id.is_hand() { " (reworded)" } else { "" }
}

/// An entry's words, perhaps shortened, outside Markdown.
pub fn plainly_quoted(entry: &Entry, words: &str) -> String {
    if is_typed(entry) { format!("{words}{}", reworded(entry)) } else { format!("“{words}”") }
}

/// Where a question would be cut off, the sentences that lead up to it go instead.
fn to_the_point(entry: &Entry, most: usize) -> String {
    let all = sentences(&entry.text);
    let Some(question) = all.iter().position(|sentence| sentence.ends_with('?')) else { return entry.text.clone() };
    let fits = |start: &usize| all[*start..=question].join(" ").chars().count() < most;
    match (0..=question).find(fits).filter(|&start| all[start..=question].concat().len() > most / 2) {
        Some(0) | None => entry.text.clone(),
        Some(start) => format!("…{}", all[start..].join(" ")),
    }
}

pub fn days(n: i64) -> String {
    count(n, "day")
}

/// "once", "twice", "3 times".
pub fn times(n: usize) -> String {
    match n {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        n => format!("{n} times"),
    }
}

/// "a, b and c".
pub fn listed(parts: &[String]) -> String {
    match parts.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => parts.concat(),
    }
}

pub fn capital(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
