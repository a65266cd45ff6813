//! Ways to the ledger's facts that stay short however long its history is.

use std::collections::{BTreeMap, BTreeSet};

use super::{Deadline, Extra, ItemKey, Ledger, Thread};
use crate::model::{Date, Entry, Id, Kind, add_days};

/// A lapsed thread stays among the recent ones for so many days, which is long enough to tell of it after a weekend.
const GRACE: i64 = 5;

/// Each number is a place in the ledger's list of entries, threads, deadlines or extras.
#[derive(Clone, Default)]
pub(super) struct Index {
    /// The live threads, with the day on which each lapses.
    pub unclosed: BTreeMap<usize, Date>,
    /// Those of them that had not lapsed by the day `swept`, and by their chat, those that had.
    pub recent: BTreeMap<usize, Date>,
    pub lapsed: BTreeMap<String, BTreeSet<usize>>,
    pub swept: Date,
    /// The blockers that were closed.
    pub lifted: BTreeMap<ItemKey, BTreeSet<usize>>,
    /// Each deadline, after the thread that states it.
    pub stating: BTreeSet<(usize, usize)>,
    pub deadlines_on: BTreeMap<ItemKey, BTreeSet<usize>>,
    /// The deadlines that were met and sent back, and the open ones whose work is approved.
    pub sent_back: BTreeSet<usize>,
    pub approved: BTreeSet<usize>,
    /// Extras with no yes or no, for every project that has had any extra.
    pub undecided: BTreeMap<Option<String>, BTreeSet<usize>>,
    /// The entries that approve something, by project.
    pub approvals: BTreeMap<Option<String>, Vec<usize>>,
    /// The day of each project's latest entry.
    pub last_about: BTreeMap<String, Date>,
}

pub(super) fn item_key(project: Option<&str>, item: Option<&str>) -> Option<ItemKey> {
    item.map(|item| (project.map(str::to_owned), item.to_owned()))
}

pub(super) fn item_of(entry: &Entry) -> Option<ItemKey> {
    item_key(entry.project.as_deref(), entry.item.as_deref())
}

pub(super) fn include(set: &mut BTreeSet<usize>, place: usize, belongs: bool) {
    _ = if belongs { set.insert(place) } else { set.remove(&place) };
}

impl Ledger<'_> {
    /// Files a thread again after any change to it.
    pub(super) fn file_thread(&mut self, place: usize) {
        let (thread, index) = (&self.threads[place], &mut self.index);
        index.lapsed.get_mut(thread.first().id.chat()).map(|lapsed| lapsed.remove(&place));
        for set in [&mut index.unclosed, &mut index.recent] {
            match thread.is_live() {
                true => set.insert(place, thread.lapses_on(self.config.lapse_days)),
                false => set.remove(&place),
            };
        }
        if thread.end.is_some() && thread.is(Kind::Blocker) {
            item_key(thread.project(), thread.item()).map(|key| index.lifted.entry(key).or_default().insert(place));
        }
    }

    pub(super) fn file_entry(&mut self, entry: &Entry) {
        let (index, cutoff) = (&mut self.index, add_days(entry.day(), -GRACE));
        index.last_about.extend(entry.project.clone().map(|project| (project, entry.day())));
        if entry.is(Kind::Approval) {
            index.approvals.entry(entry.project.clone()).or_default().push(self.entries.len());
        }
        if cutoff > index.swept {
            index.swept = cutoff;
            for (place, _) in index.recent.extract_if(.., |_, lapses_on| *lapses_on <= cutoff) {
                index.lapsed.entry(self.threads[place].first().id.chat().to_owned()).or_default().insert(place);
            }
        }
    }

    /// The live threads, oldest first, lapsed ones too.
    pub fn unclosed(&self) -> impl DoubleEndedIterator<Item = &Thread> {
        self.index.unclosed.keys().map(|&place| &self.threads[place])
    }

    fn live_places(&self, day: Date) -> impl DoubleEndedIterator<Item = usize> {
        let among = if day >= self.index.swept { &self.index.recent } else { &self.index.unclosed };
        among.iter().filter(move |(_, lapses_on)| day < **lapses_on).map(|(&place, _)| place)
    }

    pub(super) fn owed_places(&self, day: Date) -> impl DoubleEndedIterator<Item = usize> {
        self.live_places(day).filter(|&place| self.threads[place].end.is_none())
    }

    /// The threads that a message on this day may close, oldest first.
    pub fn live_on(&self, day: Date) -> impl DoubleEndedIterator<Item = &Thread> {
        self.live_places(day).map(|place| &self.threads[place])
    }

    /// Threads that have neither ended nor lapsed on this day, oldest first.
    pub fn open_on(&self, day: Date) -> impl DoubleEndedIterator<Item = &Thread> {
        self.owed_places(day).map(|place| &self.threads[place])
    }

    /// The unclosed threads, oldest first, less many that have lapsed by the day that is known of their chat.
    pub(super) fn perhaps_open(&self, known_day: impl Fn(&str) -> Date) -> impl Iterator<Item = &Thread> {
        let behind = self.index.lapsed.iter().filter(|(chat, _)| known_day(chat) < self.index.swept);
        let mut places: Vec<usize> =
            behind.flat_map(|(_, places)| places).chain(self.index.recent.keys()).copied().collect();
        places.sort_unstable();
        places.into_iter().map(|place| &self.threads[place])
    }

    /// The closed blockers on a thread's item, oldest first.
    pub fn lifted_blockers(&self, thread: &Thread) -> impl DoubleEndedIterator<Item = &Thread> {
        let places = item_key(thread.project(), thread.item()).and_then(|key| self.index.lifted.get(&key));
        places.into_iter().flatten().map(|&place| &self.threads[place])
    }

    /// The approvals in one project or in all, oldest first.
    pub fn approvals(&self, project: Option<&str>) -> impl DoubleEndedIterator<Item = &super::EntryRef> {
        let wanted = self.index.approvals.iter().filter(|(of, _)| project.is_none() || of.as_deref() == project);
        let mut places: Vec<usize> = wanted.flat_map(|(_, places)| places).copied().collect();
        places.sort_unstable();
        places.into_iter().map(|place| &self.entries[place])
    }

    /// The deadlines that were met, but whose work came back with notes.
    pub fn sent_back(&self) -> impl Iterator<Item = &Deadline> {
        self.index.sent_back.iter().map(|&place| &self.deadlines[place])
    }

    /// The extras that an entry is part of.
    pub fn extras_with(&self, id: &Id) -> impl Iterator<Item = &Extra> {
        self.extras_of.get(id).into_iter().flatten().map(|&place| &self.extras[place])
    }

    /// The entries from one day up to and including another.
    pub fn between(&self, from: Date, to: Date) -> &[super::EntryRef] {
        let later = &self.entries[self.entries.partition_point(|entry| entry.day() < from)..];
        &later[..later.partition_point(|entry| entry.day() <= to)]
    }
}
