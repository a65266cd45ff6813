//! Words and cites facts for one document.

use serde::Serialize;
use tera::Value;

use crate::{
    config::Config,
    language::{self, Language, Style},
    ledger::{
        View,
        assess::{Cited, Notice, Said, Source, Sources},
    },
    markdown::{DOT, citation, escape, table, unescape},
    model::Entry,
    vault::MEMORY,
};

/// A view of the ledger, and the language and place that it is written in.
#[derive(Clone, Copy)]
pub struct Page<'a> {
    pub view: View<'a>,
    pub language: &'a Language,
    pub style: Style,
}

impl<'a> Page<'a> {
    /// For a reader who has no vault, so nothing links into it.
    pub fn outside(view: View<'a>, language: &'a Language) -> Page<'a> {
        Page { view, language, style: Style::outside(view.today) }
    }

    /// For the file at this path in the vault.
    pub fn at(view: View<'a>, language: &'a Language, path: &str) -> Page<'a> {
        let depth = Some(path.trim_start_matches(MEMORY).matches('/').count().saturating_sub(1));
        Page { view, language, style: Style { depth, ..Style::outside(view.today) } }
    }

    /// With shorter quotations.
    pub fn for_phone(self) -> Page<'a> {
        Page { style: Style { room: self.style.room / 2, ..self.style }, ..self }
    }

    pub fn lasting(self) -> Page<'a> {
        Page { style: Style { is_lasting: true, ..self.style }, ..self }
    }

    pub fn config(&self) -> &'a Config {
        self.view.config()
    }

    /// A phrase, as Markdown.
    pub fn say(&self, key: &str, value: impl Serialize) -> String {
        self.language.say(key, Value::from_serializable(&value), &self.style)
    }

    /// The same as plain text.
    pub fn say_plainly(&self, key: &str, value: impl Serialize) -> String {
        unescape(&self.say(key, value))
    }

    pub fn word(&self, key: &str) -> String {
        self.say(key, ())
    }

    /// What one of the language's filters makes of a value.
    pub fn filter(&self, name: &str, value: impl Serialize) -> String {
        self.say(&format!("filters.{name}"), value)
    }

    /// The phrase under `group` for a value's kind.
    pub fn tell(&self, group: &str, value: impl Serialize) -> String {
        let value = Value::from_serializable(&value);
        let key = format!("{group}.{}", value.get_from_path("kind").and_then(Value::as_str).unwrap_or_default());
        self.language.say(&key, value, &self.style)
    }

    /// The same with its sources, which take the place of a full stop.
    pub fn sentence(&self, group: &str, fact: &Cited<impl Serialize>) -> Cited<String> {
        fact.sources.clone().cite(self.tell(group, &fact.value).trim_end_matches('.').to_owned())
    }

    /// A list of parts that are Markdown already.
    pub fn parts(parts: &[String]) -> Value {
        Value::from(parts.iter().map(|part| Value::safe_string(part)).collect::<Vec<_>>())
    }

    /// A list item for each.
    pub fn items(&self, group: &str, facts: &[Cited<impl Serialize>]) -> Vec<String> {
        facts.iter().map(|fact| self.line(&self.sentence(group, fact).after("- "))).collect()
    }

    pub fn notices(&self, notices: &[Notice]) -> Vec<String> {
        notices.iter().map(|notice| self.tell("notice", notice)).collect()
    }

    pub fn kinds(&self, names: &[&str]) -> String {
        names.iter().map(|name| self.language.name("kind", name)).collect::<Vec<_>>().join(", ")
    }

    /// An entry's words as plain text, in quotation marks unless they were typed by hand.
    pub fn quoted(&self, entry: &Entry) -> String {
        unescape(&self.filter("whole_quote", self.view.said(entry)))
    }

    /// A few words for a thread or an extra. `round` is for an extra that is a round of notes.
    pub fn title(&self, said: &Said, round: Option<usize>) -> String {
        match round.filter(|_| said.title.is_none()) {
            Some(round) => self.say("tracker.round", serde_json::json!({"item": said.item, "round": round})),
            None => escape(&said.name()),
        }
    }

    /// With its columns' titles in the language, or nothing if it has no rows.
    pub fn table(&self, columns: &[impl AsRef<str>], rows: &[Vec<String>]) -> String {
        let titles: Vec<String> =
            columns.iter().map(|name| escape(self.language.name("column", name.as_ref()))).collect();
        table::print(&titles.iter().map(String::as_str).collect::<Vec<_>>(), rows)
    }

    /// A link's target for a file under `memory/`.
    pub fn target(&self, file: &str) -> String {
        language::target(self.style.depth, file)
    }

    /// Leads to the message where its platform has links, and else to its line in the journal.
    pub fn cite(&self, source: &Source) -> String {
        // A turn of a call has a key such as `20260513T1400-12m34s`.
        let offset = source.id.key().split('-').nth(1).filter(|_| source.id.platform() == "call");
        let minute = offset.and_then(|offset| offset.split_once('m')).map(|(minute, _)| minute);
        let about = serde_json::json!({"at": source.at, "is_hand": source.id.is_hand(), "minute": minute});
        let label = self.say("citation", about);
        let journal = || self.target(&format!("{}.md", source.at.date_naive()));
        citation(&label, &source.url.clone().unwrap_or_else(journal), &source.id)
    }

    pub fn links(&self, sources: &Sources) -> String {
        sources.all().iter().map(|source| self.cite(source)).collect::<Vec<_>>().join(", ")
    }

    /// The text, and then its sources.
    pub fn line(&self, line: &Cited<String>) -> String {
        followed_by(&line.value, &self.links(&line.sources))
    }

    /// The same with the most telling source alone.
    pub fn short_line(&self, line: &Cited<String>) -> String {
        followed_by(&line.value, &line.sources.all().first().map(|first| self.cite(first)).unwrap_or_default())
    }

    /// The text, and then its sources in brackets.
    pub fn cell(&self, text: String, sources: &Sources) -> String {
        if sources.all().is_empty() { text } else { format!("{text} ({})", self.links(sources)) }
    }
}

fn followed_by(text: &str, links: &str) -> String {
    if links.is_empty() { text.to_owned() } else { format!("{text}{DOT}{links}") }
}

impl Cited<String> {
    pub(super) fn after(self, start: &str) -> Cited<String> {
        Cited { value: format!("{start}{}", self.value), ..self }
    }
}

/// How a list item starts that has a bold word in front.
pub fn labelled(label: &str) -> String {
    format!("**{label}**{DOT}")
}
