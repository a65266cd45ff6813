//! Entries in, threads, deadlines, rounds and extras out. Pure: no clock and no I/O.
//!
//! A [`Ledger`] is fed entries in order and holds only facts. A [`View`] of it at some moment adds what depends on
//! the date, and [`assess`] gives the verdicts that documents word.

pub mod assess;
mod checkpoint;
mod deadline;
mod ending;
mod extra;
mod index;
mod item;
mod matter;
mod narrow;
mod needs;
mod opinions;
mod replay;
mod thread;
mod verdicts;
mod view;
mod waiting;

pub use deadline::{Dated, Deadline, Marker, SentBack};
pub use extra::Extra;
pub use item::{ItemLog, ItemState, Showing};
pub use matter::Matter;
use matter::is_same_stop;
pub use opinions::Opinions;
pub use replay::Replay;
pub use thread::{End, Thread};
pub use view::{ChatCoverage, Coverage, Standing, State, View};
pub use waiting::DaysBySide;

pub use crate::model::ExtraState;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, OnceLock},
};

use foldhash::HashMap;

use crate::{
    config::{Config, Named, Person},
    model::{Act, Audience, By, Correction, Date, Entry, Id, Kind, Side, words::topics},
};
use index::Index;

/// An entry that several parts of the ledger point to.
pub type EntryRef = Arc<Entry>;
/// A project and an item's id.
pub type ItemKey = (Option<String>, String);

/// The facts that the entries so far add up to.
#[derive(Clone)]
pub struct Ledger<'c> {
    pub config: &'c Config,
    /// Everything so far, remarks too.
    pub entries: Vec<EntryRef>,
    pub threads: Vec<Thread>,
    pub deadlines: Vec<Deadline>,
    pub items: BTreeMap<ItemKey, ItemLog>,
    pub extras: Vec<Extra>,
    /// Work that a client has been shown and has not answered.
    pub showings: Vec<Showing>,
    snoozes: BTreeMap<Id, Date>,
    index: Index,
    /// The thread, and the extras, that each entry is part of.
    thread_of: HashMap<Id, usize>,
    extras_of: HashMap<Id, Vec<usize>>,
    /// The words that any message might use, such as people's names.
    names: OnceLock<BTreeSet<String>>,
}

impl<'c> Ledger<'c> {
    pub fn new(config: &'c Config) -> Ledger<'c> {
        Ledger {
            config,
            entries: Vec::new(),
            threads: Vec::new(),
            deadlines: Vec::new(),
            items: BTreeMap::new(),
            extras: Vec::new(),
            showings: Vec::new(),
            snoozes: BTreeMap::new(),
            index: Index::default(),
            thread_of: HashMap::default(),
            extras_of: HashMap::default(),
            names: OnceLock::new(),
        }
    }

    /// Takes in the next entry.
    pub fn push(&mut self, entry: EntryRef) {
        self.advance(entry.day());
        self.doubt_approvals(&entry);
        let ended = self.close_threads(&entry);
        let own = self.open_or_repeat(&entry);
        for id in &entry.answers {
            let Some(&index) = self.thread_of.get(id) else { continue };
            if self.threads[index].last_word.is_none() && self.may_be_meant(&self.threads[index], &entry.author) {
                self.threads[index].taken_up_by = Some(entry.author.clone());
            }
            self.threads[index].last_word = Some(entry.clone());
            self.file_thread(index);
        }
        self.track_deadlines(&entry, own, &ended);
        self.track_extras(&entry);
        self.track_briefs(&entry, own);
        if let Some(step) = self.track_item(&entry) {
            self.weigh(&entry, step);
        }
        for about in entry.on_more_items().map(Arc::new) {
            self.doubt_approvals(&about);
            if let Some(step) = self.track_item(&about) {
                self.weigh(&about, step);
            }
        }
        self.file_entry(&entry);
        self.entries.push(entry);
    }

    /// Takes in something that a person did. Fixes and strikes are already part of the entries.
    pub fn correct(&mut self, correction: &Correction) {
        let thread = self.thread_of.get(&correction.target).copied();
        let target = thread.map_or(&correction.target, |index| &self.threads[index].first().id).clone();
        match (&correction.act, thread) {
            (Act::Move(date), Some(index)) => {
                self.move_deadline(index, *date, correction);
                self.threads[index].due = Some(*date);
                self.threads[index].is_vouched_for = true;
                self.threads[index].touched = correction.day();
                self.file_thread(index);
            }
            (Act::Snooze(until), _) => _ = self.snoozes.insert(target, *until),
            _ => {}
        }
    }

    fn open_or_repeat(&mut self, entry: &EntryRef) -> Option<usize> {
        let repeated = entry.repeats.as_ref().and_then(|id| self.thread_of.get(id).copied());
        let index = match repeated.filter(|index| self.index.unclosed.contains_key(index)) {
            Some(index) => {
                self.threads[index].repeat(entry.clone());
                index
            }
            None if entry.opens() => {
                self.threads.push(Thread::open(entry.clone()));
                self.threads.len() - 1
            }
            None => return None,
        };
        self.thread_of.insert(entry.id.clone(), index);
        self.file_thread(index);
        Some(index)
    }

    /// The thread that an entry is part of.
    pub fn thread(&self, id: &Id) -> Option<&Thread> {
        self.thread_of.get(id).map(|&index| &self.threads[index])
    }

    /// Whether a thread is live on this day, and has not lapsed.
    pub fn is_open(&self, thread: &Thread, day: Date) -> bool {
        thread.is_live() && day < thread.lapses_on(self.config.lapse_days)
    }

    /// The entries that listings show: all but remarks.
    pub fn listed(&self) -> impl DoubleEndedIterator<Item = &EntryRef> {
        self.entries.iter().filter(|entry| !entry.is_remark())
    }

    pub fn item(&self, project: Option<&str>, id: &str) -> Option<&ItemLog> {
        self.items.get(&(project.map(str::to_owned), id.to_owned()))
    }

    /// The day that a snooze on this wait ends, if it has not yet.
    pub fn snoozed(&self, id: &Id, day: Date) -> Option<Date> {
        self.snoozes.get(id).copied().filter(|&until| day < until)
    }

    /// The side of an entry's author. Someone that the settings do not list is the studio's in an internal chat.
    pub fn author_side(&self, entry: &Entry) -> Option<Side> {
        self.config.side(&entry.author).or((entry.audience == Audience::Internal).then_some(Side::Studio))
    }

    /// The person whom the reader took a request to be for, if it does not name them.
    pub fn guessed_addressee(&self, asked: &Entry) -> Option<&'c Person> {
        let guess = asked.to.as_deref().filter(|_| asked.by == By::Builtin && asked.is(Kind::Request))?;
        let is_named = |guess: &Person| guess.spellings().any(|name| !topics(name).is_disjoint(&topics(&asked.text)));
        self.config.person(guess).filter(|guess| !is_named(guess))
    }

    /// Whether a request that names nobody may be put to this person, and not to the colleague whom the reader guessed.
    pub fn may_be_meant(&self, thread: &Thread, person: &str) -> bool {
        let (asked, side) = (thread.first(), self.config.side(person));
        let is_colleague = |guess: &Person| person != guess.id && side == self.config.side(&guess.id);
        side != self.author_side(asked) && self.guessed_addressee(asked).is_some_and(is_colleague)
    }

    /// The side that must act on a thread, where that can be told.
    pub fn owing_side(&self, thread: &Thread) -> Option<Side> {
        let first = thread.first();
        if !thread.waits() {
            if !thread.is(Kind::Deadline) {
                return self.author_side(first);
            }
            let set = self.deadline_of(thread).map_or(first, |deadline| &deadline.first().entry);
            let is_set_for_vendor = set.audience == Audience::Vendor && self.author_side(set) == Some(Side::Studio);
            return Some(if is_set_for_vendor { Side::Vendor } else { Side::Studio });
        }
        if let Some(side) = thread.to().and_then(|person| self.config.side(person)) {
            return Some(side);
        }
        // An unaddressed blocker may wait on anyone, or on a broken disk.
        match self.author_side(first)? {
            Side::Studio => thread.is(Kind::Request).then(|| first.audience.counterpart()),
            _ => thread.is(Kind::Request).then_some(Side::Studio),
        }
    }
}
