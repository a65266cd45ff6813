//! One day's journal: its path, its five sections, and what its second section records.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Studio,
    line::{self, Record},
};
use crate::{
    clock::Zone,
    markdown::{DOT, Document, escape, unescape},
    model::{Date, DayOpinions, Time, is_writable},
    vault::MEMORY,
};

/// The sections go by their numbers, as [`Document::section`] takes them. Their titles are the studio's own.
pub const PLAN: &str = "1";
pub const HAPPENED: &str = "2";
pub const STATUS: &str = "3";
pub const PROBLEMS: &str = "4";
pub const TOMORROW: &str = "5";
pub const SECTIONS: [&str; 5] = [PLAN, HAPPENED, STATUS, PROBLEMS, TOMORROW];

/// The front matter key for the day's opinions.
pub const OPINIONS: &str = "opinions";

/// The latest pass that a day has had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// Make the plan for today
    Morning,
    /// Add what is new
    Update,
    /// Write the list for tomorrow
    Evening,
}

impl Stage {
    /// What its commit is called.
    pub fn subject(self) -> &'static str {
        match self {
            Stage::Morning => "Morning pass",
            Stage::Update => "Update",
            Stage::Evening => "Evening pass",
        }
    }
}

/// What a journal says about one chat beside its entries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub messages: usize,
    /// A language model's line about the chat's day.
    pub summary: Option<String>,
    /// Why some of the day was not read as it should have been.
    pub caveat: Option<String>,
}

/// The caveat of a chat's day that the built-in reader could not read.
pub const NOT_ENGLISH: &str = "not read, because the built-in reader knows only English. Tag the messages that matter, or set up a language model.";
/// These words are in every caveat of a day that was not read for its language.
pub const ONLY_ENGLISH: &str = "the built-in reader knows only English";
const SUMMARY: &str = "In short: ";
const CAVEAT: &str = "**Note:** ";

/// What can be read back from a journal.
#[derive(Debug, Default)]
pub struct Journal {
    /// Each with the index of its line.
    pub records: Vec<(usize, Record)>,
    /// By chat key.
    pub tallies: BTreeMap<String, Tally>,
    /// Lines that start as entries do and do not parse, with the cause.
    pub faults: Vec<(usize, String)>,
}

pub fn path(day: Date) -> String {
    format!("{MEMORY}/{day}.md")
}

/// The day whose journal a path is.
pub fn day_of(path: &str) -> Option<Date> {
    let day: Date = path.strip_prefix(MEMORY)?.strip_prefix('/')?.strip_suffix(".md")?.parse().ok()?;
    (is_writable(day) && self::path(day) == path).then_some(day)
}

pub fn opinions(document: &Document) -> DayOpinions {
    document.front.get(OPINIONS).ok().flatten().unwrap_or_default()
}

pub fn set_opinions(document: &mut Document, opinions: Option<&DayOpinions>) {
    match opinions {
        Some(opinions) => document.front.set_on_one_line(OPINIONS, opinions),
        None => document.front.remove(OPINIONS),
    }
}

/// The zone that a journal's times are in.
pub fn zone(document: &Document, studio: &Studio) -> Zone {
    let named = document.front.text("timezone").filter(|name| name != studio.config.zone.name());
    named.and_then(|name| Zone::named(&name).ok()).unwrap_or_else(|| studio.config.zone.clone())
}

impl Tally {
    /// The heading of the chat's part of the day. Its key is added where its name alone could mean another chat.
    /// `messages` holds their number, in any words.
    pub fn heading(&self, key: &str, studio: &Studio, messages: &str) -> String {
        let name = studio.chat_name(key);
        let is_shared =
            studio.directory().chats.iter().any(|other| other.key != key && other.spellings().any(|s| s == name));
        let key = if is_shared || studio.chat(key).is_none() { format!("{DOT}{}", escape(key)) } else { String::new() };
        format!("### {}{DOT}{messages}{key}", escape(name))
    }

    /// Whether the day went unread for its language. A caveat is a fixed part of the grammar, and is never translated.
    pub fn is_foreign(&self) -> bool {
        self.not_understood() > 0 && self.counted_as_unread().is_none()
    }

    /// How many of its messages went unread for their language.
    pub fn not_understood(&self) -> usize {
        let says_so = self.caveat.as_ref().is_some_and(|caveat| caveat.contains(ONLY_ENGLISH));
        if says_so { self.counted_as_unread().unwrap_or(self.messages) } else { 0 }
    }

    /// Where only some of the day went unread, the caveat starts with their number.
    fn counted_as_unread(&self) -> Option<usize> {
        self.caveat.as_ref()?.split_once(' ')?.0.parse().ok()
    }

    /// The paragraphs under the heading.
    pub fn notes(&self) -> Vec<String> {
        let notes = [(SUMMARY, &self.summary), (CAVEAT, &self.caveat)];
        notes.iter().filter_map(|(start, text)| Some(format!("{start}{}", escape(text.as_ref()?)))).collect()
    }
}

impl Journal {
    /// Lines that are known to be typed are left out.
    pub fn parse(document: &Document, day: Date, studio: &Studio) -> Journal {
        let mut journal = Journal::default();
        let zone = zone(document, studio);
        let (mut chat, mut section) = (None, HAPPENED.to_owned());
        for (index, text) in
            document.lines.iter().enumerate().filter(|(_, line)| !line.typed).map(|(i, line)| (i, &line.text))
        {
            // Only the other numbered sections end this one, so a lost or added heading costs no entry.
            let numbered = document.lines[index].section_key().filter(|key| key.parse::<u8>().is_ok());
            section = numbered.unwrap_or(section);
            if let Some(heading) = text.strip_prefix("### ") {
                chat = parse_heading(heading, studio).map(|(key, messages)| {
                    journal.tallies.insert(key.clone(), Tally { messages, ..Tally::default() });
                    key
                });
            } else if line::looks_like_entry(text) && (section == HAPPENED || document.section(HAPPENED).is_none()) {
                match line::parse(text, day, &zone, studio, None) {
                    Ok(record) => journal.records.push((index, record)),
                    Err(cause) => journal.faults.push((index, cause.to_string())),
                }
            } else if let Some(tally) =
                chat.as_ref().and_then(|key| journal.tallies.get_mut(key)).filter(|_| section == HAPPENED)
            {
                tally.summary = text.strip_prefix(SUMMARY).map(unescape).or(tally.summary.take());
                tally.caveat = text.strip_prefix(CAVEAT).map(unescape).or(tally.caveat.take());
            }
        }
        journal.drop_annotated_copies();
        journal
    }

    /// Words typed after an entry's ID read as a longer ID. Such a line is the person's, and no second entry.
    fn drop_annotated_copies(&mut self) {
        if self.records.iter().any(|(_, record)| record.id().key().contains(' ')) {
            let starts: Vec<(Time, String)> =
                self.records.iter().map(|(_, r)| (r.at(), format!("{} ", r.id()))).collect();
            let is_copy =
                |r: &Record| starts.iter().any(|(at, start)| *at == r.at() && r.id().as_str().starts_with(start));
            self.records.retain(|(_, record)| !is_copy(record));
        }
    }
}

fn parse_heading(heading: &str, studio: &Studio) -> Option<(String, usize)> {
    let mut fields = heading.trim().split(DOT);
    let (name, messages) = (unescape(fields.next()?), fields.next()?.split(' ').find_map(|word| word.parse().ok())?);
    let first_called =
        || studio.directory().chats.iter().find(|chat| chat.spellings().any(|spelling| spelling == name));
    Some((fields.next().map(unescape).or_else(|| first_called().map(|chat| chat.key.clone()))?, messages))
}
