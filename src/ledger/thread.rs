use super::EntryRef;
use crate::model::{Date, Entry, Kind, add_days};

/// A request, commitment, deadline or blocker, with its repeats.
#[derive(Clone, Debug)]
pub struct Thread {
    /// Never empty.
    pub chain: Vec<EntryRef>,
    /// The kinds of the whole chain.
    pub kinds: Vec<Kind>,
    /// The latest date in the chain, or the one that a person moved it to.
    pub due: Option<Date>,
    pub closed_by: Option<EntryRef>,
    /// The latest reply that did not close it.
    pub last_word: Option<EntryRef>,
    pub(super) touched: Date,
}

impl Thread {
    pub(super) fn open(entry: EntryRef) -> Thread {
        let (kinds, due, touched) = (entry.kinds.clone(), entry.due, entry.day());
        Thread { chain: vec![entry], kinds, due, closed_by: None, last_word: None, touched }
    }

    pub(super) fn repeat(&mut self, entry: EntryRef) {
        for &kind in &entry.kinds {
            if !self.is(kind) {
                self.kinds.push(kind);
            }
        }
        self.due = entry.due.or(self.due);
        self.touched = entry.day();
        self.chain.push(entry);
    }

    pub fn first(&self) -> &Entry {
        &self.chain[0]
    }

    pub fn latest(&self) -> &Entry {
        &self.chain[self.chain.len() - 1]
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.kinds.contains(&kind)
    }

    /// Whether it waits on someone other than its author.
    pub fn waits(&self) -> bool {
        self.kinds.iter().any(|kind| kind.waits())
    }

    pub fn project(&self) -> Option<&str> {
        self.chain.iter().find_map(|entry| entry.project.as_deref())
    }

    pub fn item(&self) -> Option<&str> {
        self.chain.iter().find_map(|entry| entry.item.as_deref())
    }

    /// Who it waits on. A chase may be put to someone else, but the debt stays with the first who was asked.
    pub fn to(&self) -> Option<&str> {
        self.chain.iter().find_map(|entry| entry.to.as_deref())
    }

    /// Who must act: the one asked, or the one who promised.
    pub fn owner(&self) -> Option<&str> {
        self.to().or((self.is(Kind::Commitment) && !self.waits()).then_some(&self.first().author))
    }

    /// One sure entry is enough.
    pub fn is_sure(&self) -> bool {
        self.chain.iter().any(|entry| entry.sure)
    }

    /// The entry that first said that work had stopped.
    pub fn stopped(&self) -> Option<&Entry> {
        self.chain.iter().find(|entry| entry.is(Kind::Blocker)).map(|entry| &**entry)
    }

    /// How often it was asked for again. Saying once more that work is blocked is not asking.
    pub fn times_chased(&self) -> usize {
        self.chain[1..].iter().filter(|entry| entry.is(Kind::Request)).count()
    }

    /// The day from which nobody has replied.
    pub fn unanswered_since(&self) -> Date {
        self.last_word.as_deref().unwrap_or(self.first()).day()
    }

    /// The first day on which it is both untouched for `lapse_days` and past any due date.
    pub fn lapses_on(&self, lapse_days: u32) -> Date {
        let untouched = add_days(self.touched.max(self.unanswered_since()), lapse_days.into());
        // A date that is further off than that is shown as missed for a day before it goes.
        self.due.map_or(untouched, |due| untouched.max(add_days(due, 2)))
    }

    pub fn until(&self) -> Option<Date> {
        self.closed_by.as_ref().map(|entry| entry.day())
    }

    /// Everything that its entries say.
    pub fn wording(&self) -> String {
        self.chain.iter().map(|entry| entry.wording()).collect::<Vec<_>>().join(" ")
    }

    pub fn shares_item(&self, other: &Thread) -> bool {
        self.item().is_some() && self.item() == other.item() && self.project() == other.project()
    }
}
