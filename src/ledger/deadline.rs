//! A deadline through all its restatements and moves.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    End, EntryRef, Ledger, State, Thread, View,
    index::{include, item_key},
};
use crate::model::{Audience, By, Correction, Date, Entry, Id, Kind, Side, WorkStage, days_between};

#[derive(Clone, Debug)]
pub struct Deadline {
    /// Each date in turn, without restatements. Never empty.
    pub dates: Vec<Dated>,
    /// Every entry that stated it, restatements too.
    pub stated: Vec<EntryRef>,
    /// How it ended, other than by getting another date.
    pub end: Option<End>,
    /// Set while nothing has been shown since the client's notes.
    pub sent_back: Option<SentBack>,
    /// A guess at another date. Until it is confirmed, the date stands.
    pub doubtful_move: Option<Dated>,
    /// Whether its item had been approved when it was set.
    pub is_more_work: bool,
    /// What met it, until the client has answered.
    pub(super) in_review: Option<EntryRef>,
    /// Work that the client approved, though no link says that it met the deadline.
    pub(super) approved: Option<End>,
    pub(super) thread: usize,
}

/// Work that met a deadline, and the notes that it came back with.
#[derive(Clone, Debug)]
pub struct SentBack {
    pub shown: EntryRef,
    pub notes: EntryRef,
}

/// A date, and the entry that set it.
#[derive(Clone, Debug)]
pub struct Dated {
    pub date: Date,
    pub entry: EntryRef,
}

/// Where a deadline stands, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Marker {
    Missed,
    DueToday,
    Approaching,
    /// Its day has passed, but its chat was not read that far.
    NotRead,
    Later,
    Lapsed,
    MetLate,
    Met,
    /// A person closed it after its day, and did not say when it was met.
    Done,
    Dropped,
}

impl Deadline {
    pub fn first(&self) -> &Dated {
        &self.dates[0]
    }

    pub fn current(&self) -> &Dated {
        &self.dates[self.dates.len() - 1]
    }

    pub fn project(&self) -> Option<&str> {
        self.stated.iter().find_map(|entry| entry.project.as_deref())
    }

    pub fn item(&self) -> Option<&str> {
        self.stated.iter().find_map(|entry| entry.item.as_deref())
    }

    /// Its item, unless each entry that states it is only a doubtful guess at that.
    pub fn known_item(&self) -> Option<&str> {
        self.item().filter(|_| self.stated.iter().any(|entry| entry.item.is_some() && !entry.item_unsure))
    }

    pub(super) fn new(date: Date, entry: &EntryRef, thread: usize) -> Deadline {
        Deadline {
            dates: vec![Dated { date, entry: entry.clone() }],
            stated: vec![entry.clone()],
            end: None,
            sent_back: None,
            doubtful_move: None,
            is_more_work: false,
            in_review: None,
            approved: None,
            thread,
        }
    }

    pub fn title(&self) -> Option<&str> {
        self.stated.iter().find_map(|entry| entry.title.as_deref())
    }

    pub fn stage(&self) -> Option<WorkStage> {
        self.stated.iter().find_map(|entry| entry.stage)
    }

    pub fn is_for_draft(&self) -> bool {
        self.stage() == Some(WorkStage::Draft)
    }

    /// One sure entry is enough.
    pub fn is_sure(&self) -> bool {
        self.stated.iter().any(|entry| entry.sure)
    }

    /// Each move, as the date before it and the date after it.
    pub fn moves(&self) -> impl Iterator<Item = (&Dated, &Dated)> {
        self.dates.iter().zip(&self.dates[1..])
    }

    /// The dates that passed before they were moved or met.
    pub fn misses(&self) -> Vec<Date> {
        let moved_late = self.moves().filter(|(old, new)| new.entry.day() > old.date).map(|(old, _)| old.date);
        let due = self.current().date;
        moved_late.chain(self.met_on().filter(|&day| day > due).map(|_| due)).collect()
    }

    /// The day on which it was met, where that is known.
    pub fn met_on(&self) -> Option<Date> {
        self.end.as_ref().filter(|end| !end.is_dropped)?.on
    }

    /// Days from the first date to the delivery, or else to the later of its current date and `today`.
    pub fn slip(&self, today: Date) -> i64 {
        let due = self.current().date;
        days_between(self.first().date, self.end.as_ref().map_or(due.max(today), |end| end.on.unwrap_or(due)))
    }

    pub(super) fn finish(&mut self, end: End) {
        // An approval knows the day that a person's close does not.
        let approved = self.approved.clone().filter(|_| end.on.is_none() && !end.is_dropped);
        (self.end, self.sent_back, self.doubtful_move) = (Some(approved.unwrap_or(end)), None, None);
    }

    pub(super) fn set(&mut self, date: Date, entry: &EntryRef) {
        if self.current().date != date {
            self.dates.push(Dated { date, entry: entry.clone() });
        }
        self.doubtful_move = None;
    }
}

impl Ledger<'_> {
    pub fn deadline_thread(&self, deadline: &Deadline) -> &Thread {
        &self.threads[deadline.thread]
    }

    /// The deadline that a thread states at present.
    pub fn deadline_of(&self, thread: &Thread) -> Option<&Deadline> {
        self.stated_by(*self.thread_of.get(&thread.first().id)?).next_back().map(|place| &self.deadlines[place])
    }

    fn stated_by(&self, thread: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.index.stating.range((thread, 0)..(thread + 1, 0)).map(|&(_, place)| place)
    }

    pub(super) fn add_deadline(&mut self, deadline: Deadline) {
        self.deadlines.push(deadline);
        self.amend(self.deadlines.len() - 1, |_| ());
    }

    /// Changes a deadline, and files it again.
    pub(super) fn amend(&mut self, place: usize, change: impl FnOnce(&mut Deadline)) {
        let (deadline, index) = (&mut self.deadlines[place], &mut self.index);
        index.stating.remove(&(deadline.thread, place));
        change(deadline);
        index.stating.insert((deadline.thread, place));
        include(&mut index.sent_back, place, deadline.sent_back.is_some() && deadline.end.is_some());
        include(&mut index.approved, place, deadline.approved.is_some() && deadline.end.is_none());
        if let Some(key) = item_key(deadline.project(), deadline.item()) {
            index.deadlines_on.entry(key).or_default().insert(place);
        }
    }

    /// The deadline that an entry set, restated or moved.
    pub fn deadline_through(&self, id: &Id) -> Option<&Deadline> {
        self.deadlines.iter().find(|deadline| deadline.stated.iter().any(|entry| entry.id == *id))
    }

    /// `own` is the entry's thread, and `ended` those that it ends.
    pub(super) fn track_deadlines(&mut self, entry: &EntryRef, own: Option<usize>, ended: &[usize]) {
        let mut setting = own.zip(entry.due).filter(|_| entry.is(Kind::Deadline));
        if setting.is_some_and(|(thread, date)| self.doubt_date(entry, thread, date)) {
            setting = None;
        }
        let places: BTreeSet<usize> = ended.iter().chain(&own).flat_map(|&thread| self.stated_by(thread)).collect();
        for place in places {
            let end = self.deadline_thread(&self.deadlines[place]).end.clone();
            self.amend(place, |deadline| match setting.take() {
                Some((thread, date)) => {
                    // A date that was only guessed at is no part of the history.
                    if entry.sure && !deadline.is_sure() {
                        deadline.dates = vec![Dated { date, entry: entry.clone() }];
                    }
                    deadline.set(date, entry);
                    deadline.stated.push(entry.clone());
                    (deadline.thread, deadline.end) = (thread, None);
                }
                None if Some(deadline.thread) != own => end.into_iter().for_each(|end| deadline.finish(end)),
                None => {}
            });
        }
        if let Some((thread, date)) = setting {
            // The work that was sent back is now owed under the new date.
            let is_same_item =
                |&place: &usize| self.deadlines[place].sent_back.iter().any(|was| was.notes.shares_item(entry));
            for place in
                self.index.sent_back.iter().copied().filter(is_same_item).filter(|_| entry.sure).collect::<Vec<_>>()
            {
                self.amend(place, |deadline| deadline.sent_back = None);
            }
            let log = entry.item.as_deref().and_then(|item| self.item(entry.project.as_deref(), item));
            let is_more_work = log.is_some_and(|log| log.state.is_finished() && !log.state_since.is_draft());
            let mut deadline = Deadline { is_more_work, ..Deadline::new(date, entry, thread) };
            if let Some(promised) = ended.iter().find_map(|&place| self.promise_moved_by(entry, place)) {
                deadline.stated.insert(0, promised.entry.clone());
                deadline.dates.insert(0, promised);
            }
            self.add_deadline(deadline);
        }
    }

    /// The day for which the studio promised the client an item, if a deadline takes its place.
    fn promise_moved_by(&self, deadline: &Entry, place: usize) -> Option<Dated> {
        let (thread, promise) = (&self.threads[place], &self.threads[place].chain[0]);
        let is_to_client = promise.audience == Audience::Client && self.author_side(promise) == Some(Side::Studio);
        let is_same_work = promise.shares_item(deadline) && (deadline.is_draft() || !promise.is_draft());
        let is_moved = thread.is_promise() && promise.sure && deadline.sure && is_to_client && is_same_work;
        let date = promise.due.filter(|_| is_moved && promise.due != deadline.due)?;
        Some(Dated { date, entry: promise.clone() })
    }

    /// Returns whether the entry is a guess about the date of a sure deadline, which then stands.
    fn doubt_date(&mut self, entry: &EntryRef, own: usize, date: Date) -> bool {
        let linked = entry.closes.iter().filter_map(|id| self.thread_of.get(id).copied()).chain([own]);
        let mut places = linked.flat_map(|thread| self.stated_by(self.threads[thread].stands_for.unwrap_or(thread)));
        let found =
            places.find(|&place| !entry.sure && self.deadlines[place].is_sure() && self.deadlines[place].end.is_none());
        drop(places);
        let Some(place) = found else { return false };
        let deadline = &mut self.deadlines[place];
        deadline.doubtful_move = (date != deadline.current().date).then(|| Dated { date, entry: entry.clone() });
        self.threads[own].stands_for = Some(deadline.thread).filter(|&thread| thread != own);
        true
    }

    pub(super) fn move_deadline(&mut self, thread: usize, date: Date, by: &Correction) {
        // A promise has no history of dates until one is moved. What a client promises is never the item itself.
        let promise = &self.threads[thread];
        let is_makers = promise.is_promise() && self.author_side(promise.first()) != Some(Side::Client);
        if let Some(first) = promise.due.filter(|_| is_makers && self.stated_by(thread).next().is_none()) {
            self.add_deadline(Deadline::new(first, &promise.chain[0], thread));
        }
        let Some(place) = self.stated_by(thread).next() else { return };
        let deadline = &mut self.deadlines[place];
        let (id, author, text) = (by.id.clone(), by.author.clone(), by.text.clone());
        let moved = &*deadline.current().entry;
        let entry =
            Entry { id, at: by.at, author, text, url: None, title: None, by: By::Hand, sure: true, ..moved.clone() };
        deadline.set(date, &Arc::new(entry));
        let key = item_key(deadline.project(), deadline.item());
        if let Some(log) = key.and_then(|key| self.items.get_mut(&key)) {
            log.add_date(date);
        }
    }
}

impl View<'_> {
    pub fn marker(&self, deadline: &Deadline) -> Marker {
        match &deadline.end {
            None => self.thread_marker(self.ledger.deadline_thread(deadline)),
            Some(end) if end.is_dropped => Marker::Dropped,
            Some(end) if end.day() <= deadline.current().date && (end.on.is_some() || end.entry.id.is_hand()) => {
                Marker::Met
            }
            Some(end) if end.on.is_some() => Marker::MetLate,
            Some(_) => Marker::Done,
        }
    }

    /// The marker of an unclosed thread that has a date.
    pub fn thread_marker(&self, thread: &Thread) -> Marker {
        let state = self.standing(thread).state;
        match thread.due.map(|due| days_between(self.today, due)) {
            _ if state == State::Lapsed => Marker::Lapsed,
            _ if state == State::Missed => Marker::Missed,
            Some(..0) => Marker::NotRead,
            Some(0) => Marker::DueToday,
            Some(days) if days <= self.config().approaching_days.into() => Marker::Approaching,
            _ => Marker::Later,
        }
    }
}
