//! Ways to the ledger's facts that stay short however long its history is.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::{Deadline, EntryRef, Extra, ItemKey, Ledger, Thread};
use crate::model::{Date, Entry, Id, Kind, Message, add_days, days_between, on_days};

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
    /// The recent ones again, by their chat and by their project. The empty name stands for no project.
    pub in_chat: Groups<BTreeMap<usize, Date>>,
    pub in_project: Groups<BTreeMap<usize, Date>>,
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
    /// The entries by project, and those that approve something.
    pub entries: Groups<Vec<usize>>,
    pub approvals: BTreeMap<Option<String>, Vec<usize>>,
}

#[derive(Clone, Default)]
pub(super) struct Groups<T>(HashMap<String, T>);

impl<T: Default> Groups<T> {
    fn change(&mut self, name: &str, change: impl FnOnce(&mut T)) {
        match self.0.get_mut(name) {
            Some(group) => change(group),
            None => change(self.0.entry(name.to_owned()).or_default()),
        }
    }
}

impl Index {
    /// With no day, it is taken out.
    fn group(&mut self, thread: &Thread, place: usize, lapses_on: Option<Date>) {
        let file = |group: &mut BTreeMap<usize, Date>| match lapses_on {
            Some(day) => _ = group.insert(place, day),
            None => _ = group.remove(&place),
        };
        self.in_chat.change(thread.first().id.chat(), file);
        // A repeat can give it a project.
        self.in_project.change("", |group| _ = group.remove(&place));
        self.in_project.change(thread.project().unwrap_or_default(), file);
    }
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
        if let Some(lapsed) = index.lapsed.get_mut(thread.first().id.chat()) {
            lapsed.remove(&place);
        }
        for set in [&mut index.unclosed, &mut index.recent] {
            match thread.is_live() {
                true => set.insert(place, thread.lapses_on(self.config.lapse_days)),
                false => set.remove(&place),
            };
        }
        index.group(thread, place, index.recent.get(&place).copied());
        if thread.end.is_some()
            && thread.is(Kind::Blocker)
            && let Some(key) = item_key(thread.project(), thread.item())
        {
            index.lifted.entry(key).or_default().insert(place);
        }
    }

    pub(super) fn file_entry(&mut self, entry: &Entry) {
        let (index, cutoff) = (&mut self.index, add_days(entry.day(), -GRACE));
        index.entries.change(entry.project.as_deref().unwrap_or_default(), |group| group.push(self.entries.len()));
        if entry.is(Kind::Approval) {
            index.approvals.entry(entry.project.clone()).or_default().push(self.entries.len());
        }
        if cutoff > index.swept {
            index.swept = cutoff;
            for (place, _) in Vec::from_iter(index.recent.extract_if(.., |_, lapses_on| *lapses_on <= cutoff)) {
                index.group(&self.threads[place], place, None);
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

    /// The live threads that began in a chat or are in one of some projects. The day is not before the last entry's.
    fn places_near(&self, day: Date, chat: &str, projects: &[Option<&str>]) -> Vec<usize> {
        let theirs = projects.iter().filter_map(|project| self.index.in_project.0.get(project.unwrap_or_default()));
        let near = theirs.chain(self.index.in_chat.0.get(chat)).flatten();
        let mut places: Vec<usize> = near.filter(|(_, lapses_on)| day < **lapses_on).map(|(&place, _)| place).collect();
        places.sort();
        places.dedup();
        places
    }

    pub fn live_near(&self, day: Date, chat: &str, projects: &[Option<&str>]) -> Vec<&Thread> {
        self.places_near(day, chat, projects).into_iter().map(|place| &self.threads[place]).collect()
    }

    /// The open threads of a new entry's chat and of its project, oldest first.
    pub(super) fn owed_near(&self, entry: &Entry) -> impl DoubleEndedIterator<Item = usize> + use<'_> {
        let places = self.places_near(entry.day(), entry.id.chat(), &[entry.project.as_deref()]);
        let threads = &self.threads[..];
        places.into_iter().filter(move |&place| threads[place].end.is_none())
    }

    pub fn open_near(&self, entry: &Entry) -> impl DoubleEndedIterator<Item = &Thread> + use<'_> {
        let threads = &self.threads[..];
        self.owed_near(entry).map(move |place| &threads[place])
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
    pub fn approvals(&self, project: Option<&str>) -> impl DoubleEndedIterator<Item = &EntryRef> {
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

    /// A project's entries, or those with none, from one day up to and including another.
    pub fn between_in(
        &self,
        project: Option<&str>,
        from: Date,
        to: Date,
    ) -> impl DoubleEndedIterator<Item = &EntryRef> {
        let places = on_days(self.places_in(project), from..=to, |&place| self.entries[place].day());
        places.iter().map(|&place| &self.entries[place])
    }

    /// Where those are among all the entries.
    pub fn places_in(&self, project: Option<&str>) -> &[usize] {
        self.index.entries.0.get(project.unwrap_or_default()).map_or(&[], Vec::as_slice)
    }

    /// Whether a project has had entries outside a chat, but none for `lapse_days`.
    pub fn is_dormant_beside(&self, chat: &str, project: &str, day: Date) -> bool {
        let latest = self.places_in(Some(project)).iter().rev().take(200).map(|&place| &self.entries[place]);
        let last = latest.map(|entry| (entry.id.chat(), entry.day())).find(|(other, _)| *other != chat);
        last.is_some_and(|(_, last)| days_between(last, day) >= self.config.lapse_days.into())
    }

    pub fn entry_of(&self, message: &Message) -> Option<&EntryRef> {
        let later = self.entries[self.entries.partition_point(|entry| entry.at < message.at)..].iter();
        later.take_while(|entry| entry.at == message.at).find(|entry| entry.id == message.id)
    }

    /// The entries from one day up to and including another.
    pub fn between(&self, from: Date, to: Date) -> &[EntryRef] {
        on_days(&self.entries, from..=to, |entry| entry.day())
    }
}
