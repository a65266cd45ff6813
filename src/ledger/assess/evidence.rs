//! What a verdict rests on, and whom it names.

use serde::{Serialize, Serializer};

use crate::{
    config::Named,
    ledger::{Deadline, EntryRef, Extra, Thread, View},
    model::{
        By, Date, Entry, Id, Kind, Money, Side, Time, WorkStage, days_between,
        words::{shorten, topics},
    },
};

/// The most characters of a name that is taken from a message.
const NAME: usize = 60;

/// All that a citation needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub id: Id,
    pub at: Time,
    pub url: Option<String>,
}

/// Each once, the most telling first. A line cites every entry that it quotes, which is how `forget` finds it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Sources(Vec<Source>);

/// A value with the entries that it rests on.
#[derive(Clone, Debug, Serialize)]
pub struct Cited<T> {
    #[serde(flatten)]
    pub value: T,
    pub sources: Sources,
}

/// An entry, to be quoted.
#[derive(Clone, Debug, Serialize)]
pub struct Said {
    pub id: Id,
    pub at: Time,
    pub who: String,
    pub item: Option<String>,
    /// A few words for the thing itself, where there are any.
    pub title: Option<String>,
    pub stage: Option<WorkStage>,
    /// Whether it is a date for more work on an item that the client had approved, which the item's name does not tell.
    pub is_more_work: bool,
    pub text: String,
    pub summary: Option<String>,
    pub files: Vec<String>,
    /// Whether the words were typed by hand, and so are nobody's quotation.
    pub is_typed: bool,
    /// Whether they were typed over a message's.
    pub is_reworded: bool,
    /// Its age, as far as its chat was read.
    pub days: i64,
    /// The day on which that reading stops, if it is before today.
    pub unread_since: Option<Date>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Amount {
    /// Hundredths of its unit.
    pub cents: u64,
    /// A currency as it was written, `days` or `hours`.
    pub unit: String,
}

/// A person, or else a side, which has a name if the settings give it one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Party {
    pub name: Option<String>,
    pub person: Option<String>,
    pub side: Option<Side>,
}

impl Serialize for Source {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.id.serialize(out)
    }
}

impl From<&Entry> for Source {
    fn from(entry: &Entry) -> Source {
        Source { id: entry.id.clone(), at: entry.at, url: entry.url.clone() }
    }
}

impl Sources {
    pub fn of<'e>(entries: impl IntoIterator<Item = &'e Entry>) -> Sources {
        let mut sources = Sources::default();
        entries.into_iter().for_each(|entry| sources.add(entry));
        sources
    }

    pub fn add(&mut self, entry: &Entry) {
        if !self.ids().any(|id| *id == entry.id) {
            self.0.push(entry.into());
        }
    }

    pub fn all(&self) -> &[Source] {
        &self.0
    }

    pub fn ids(&self) -> impl Iterator<Item = &Id> {
        self.0.iter().map(|source| &source.id)
    }

    /// For a value that these are the evidence of.
    pub fn cite<T>(self, value: T) -> Cited<T> {
        Cited { value, sources: self }
    }
}

impl Said {
    /// Its title, or else its item, its file or a few of its words.
    pub fn name(&self) -> String {
        let known = self.title.as_ref().or(self.item.as_ref()).or(self.files.first());
        known.cloned().unwrap_or_else(|| shorten(&self.text, NAME))
    }
}

impl From<&Money> for Amount {
    fn from(money: &Money) -> Amount {
        Amount { cents: money.cents, unit: money.currency.to_string() }
    }
}

impl Party {
    /// The person's id, or the side.
    pub fn id(&self) -> Option<&str> {
        self.person.as_deref().or(self.side.map(Side::name))
    }
}

impl View<'_> {
    /// Days from an entry to today, or to the last day that its chat was read.
    pub fn age(&self, entry: &Entry) -> i64 {
        days_between(entry.day(), self.horizon(entry)).max(0)
    }

    pub fn unread_since(&self, entry: &Entry) -> Option<Date> {
        (self.horizon(entry) < self.today).then(|| self.read_to(entry).date_naive())
    }

    pub fn said(&self, entry: &Entry) -> Said {
        Said {
            id: entry.id.clone(),
            at: entry.at,
            who: self.config().person_name(&entry.author).to_owned(),
            item: self.item_name(entry.project.as_deref(), entry.item.as_deref().filter(|_| !entry.item_unsure)),
            title: entry.title.clone(),
            stage: entry.stage,
            is_more_work: false,
            text: entry.text.clone(),
            summary: entry.summary.clone(),
            files: entry.files.clone(),
            is_typed: entry.reworded || entry.id.is_hand(),
            is_reworded: entry.reworded && !entry.id.is_hand(),
            days: self.age(entry),
            unread_since: self.unread_since(entry),
        }
    }

    /// A thread's first entry, with the title and the stage of the whole.
    pub fn said_in(&self, thread: &Thread) -> Said {
        let deadline = self.ledger.deadline_of(thread);
        let title = deadline.and_then(Deadline::title).or(thread.title()).map(str::to_owned);
        let is_more_work = deadline.is_some_and(|deadline| deadline.is_more_work);
        let said = self.said(thread.first());
        let item = said.item.filter(|_| self.told_item(thread).is_some());
        Said { item, title, is_more_work, stage: deadline.and_then(Deadline::stage), ..said }
    }

    /// An extra's asking, with its title.
    pub fn asking(&self, extra: &Extra) -> Said {
        Said { title: extra.titled().and_then(|entry| entry.title.clone()), ..self.said(extra.asking()) }
    }

    pub fn item_name(&self, project: Option<&str>, item: Option<&str>) -> Option<String> {
        item.map(|item| self.config().item_name(project, item).to_owned())
    }

    /// The names of an entry's further items.
    pub(super) fn more_item_names(&self, entry: &Entry) -> Vec<String> {
        entry.more_items.iter().map(|item| self.config().item_name(entry.project.as_deref(), item).to_owned()).collect()
    }

    pub fn item_of(&self, thread: &Thread) -> Option<String> {
        self.item_name(thread.project(), thread.item())
    }

    /// Its item, unless it is about a thing of its own, such as an invoice address, and only the reader connects the two.
    pub fn told_item(&self, thread: &Thread) -> Option<String> {
        let name = self.item_of(thread)?;
        let listed = thread.item().and_then(|item| self.config().item(thread.project(), item));
        let is_guessed = |entry: &EntryRef| {
            let is_named = entry.says(&name) || listed.is_some_and(|item| item.spellings().any(|one| entry.says(one)));
            entry.by == By::Builtin && !is_named
        };
        let is_own_thing = thread.title().is_none_or(|title| topics(title).is_disjoint(&topics(&name)));
        let is_items = thread.is(Kind::Deadline) || thread.is(Kind::Blocker);
        (is_items || !is_own_thing || !thread.chain.iter().all(is_guessed)).then_some(name)
    }

    /// A project's name, or for what belongs to none, its chat's.
    pub fn home(&self, project: Option<&str>, entry: &Entry) -> String {
        project.map_or(entry.chat.as_str(), |project| self.config().project_name(project)).to_owned()
    }

    pub fn person(&self, id: &str) -> Party {
        Party { name: Some(self.config().person_name(id).to_owned()), person: Some(id.to_owned()), side: None }
    }

    pub fn side(&self, side: Side, project: Option<&str>) -> Party {
        let name = match side {
            Side::Client => project.and_then(|id| self.config().project(id)?.client.clone()),
            Side::Studio => self.config().studio.clone(),
            Side::Vendor => None,
        };
        Party { name, person: None, side: Some(side) }
    }

    /// Who must act on a thread: the person, else the side, if that is not the one that waits.
    pub fn owner(&self, thread: &Thread) -> Option<Party> {
        match thread.owner() {
            Some(id) if thread.waits() && id == thread.first().author => None,
            Some(id) => Some(self.person(id)),
            None => {
                let owing = self.ledger.owing_side(thread)?;
                (Some(owing) != self.ledger.author_side(thread.first())).then(|| self.side(owing, thread.project()))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        config::Config,
        ledger::{Coverage, Ledger},
    };

    #[test]
    fn a_guess_at_the_item_that_a_request_is_for_is_not_told() {
        let config = Config::parse("projects: [{id: p, items: [{id: boat, aliases: [tub]}]}]").unwrap();
        for (by, text, is_told) in [
            (By::Builtin, "Could you send the plans?", false),
            (By::Builtin, "Could you send the plans for the tub?", true),
            (By::Hand, "Could you send the plans?", true),
        ] {
            let [project, item, title] = ["p", "boat", "plans"].map(|name| Some(name.to_owned()));
            let (kinds, text) = (vec![Kind::Request], text.to_owned());
            let (mut ledger, coverage) = (Ledger::new(&config), Coverage::default());
            ledger.push(Entry { by, kinds, text, project, item, title, ..Entry::default() }.into());
            let said = View::new(&ledger, &coverage, Time::default()).said_in(&ledger.threads[0]);
            assert_eq!(said.item.is_some(), is_told, "{by:?}: {}", said.text);
        }
    }
}
