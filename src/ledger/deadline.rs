//! A deadline through all its restatements and moves.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    EntryRef, Ledger, State, Thread, View,
    index::{include, item_key, item_of},
};
use crate::model::{Audience, By, Correction, Date, Entry, Id, Kind, days_between};

#[derive(Clone, Debug)]
pub struct Deadline {
    /// Each date in turn, without restatements. Never empty.
    pub dates: Vec<Dated>,
    /// Every entry that stated it, restatements too.
    pub stated: Vec<EntryRef>,
    /// The entry that ended it, other than by setting another date.
    pub ended_by: Option<EntryRef>,
    /// The client's notes on that entry, if they came by the day and nothing has been shown since. A reader cannot
    /// always tell a draft from the final, so its word that the deadline was met is then in doubt.
    pub sent_back: Option<EntryRef>,
    pub(super) thread: usize,
}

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
        moved_late.chain(self.met().filter(|entry| entry.day() > due).map(|_| due)).collect()
    }

    /// The entry that met it. A deadline that a decision or a person called off was not met.
    pub fn met(&self) -> Option<&Entry> {
        let is_dropped = |entry: &Entry| entry.kinds == [Kind::Decision] || entry.state.as_deref() == Some("dropped");
        self.ended_by.as_deref().filter(|entry| !is_dropped(entry))
    }

    /// Days from the first date to the delivery, or else to the later of its current date and `today`.
    pub fn slip(&self, today: Date) -> i64 {
        days_between(self.first().date, self.ended_by.as_ref().map_or(self.current().date.max(today), |end| end.day()))
    }

    /// Takes in a later word on the item that ended it. `own` is that entry's thread.
    fn doubt(&mut self, entry: &EntryRef, own: Option<usize>) {
        let is_guess = self.ended_by.as_ref().is_some_and(|end| matches!(end.by, By::Builtin | By::Llm));
        let is_in_time = entry.day() <= self.current().date;
        if entry.is(Kind::Revision) && entry.sure && is_guess && is_in_time {
            self.sent_back = Some(entry.clone());
        } else if let Some(thread) = own.filter(|_| entry.is(Kind::Deadline) && entry.due.is_some()) {
            // A new date for work that was sent back is a move of the old one.
            if self.sent_back.take().is_some() {
                (self.ended_by, self.thread) = (None, thread);
            }
        } else if entry.is(Kind::Delivery) || entry.is(Kind::Approval) || entry.state.is_some() {
            self.sent_back = None;
        }
    }

    fn set(&mut self, date: Date, entry: &EntryRef) {
        if self.current().date != date {
            self.dates.push(Dated { date, entry: entry.clone() });
        }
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

    /// Changes a deadline, and files it again.
    fn amend(&mut self, place: usize, change: impl FnOnce(&mut Deadline)) {
        let (deadline, index) = (&mut self.deadlines[place], &mut self.index);
        let mut file = |deadline: &Deadline, is_there: bool| {
            let stating = (deadline.thread, place);
            _ = if is_there { index.stating.insert(stating) } else { index.stating.remove(&stating) };
            include(&mut index.sent_back, place, is_there && deadline.sent_back.is_some());
            if let Some(key) = deadline.ended_by.as_deref().and_then(item_of) {
                include(index.ended.entry(key).or_default(), place, is_there);
            }
        };
        file(deadline, false);
        change(deadline);
        file(deadline, true);
    }

    /// The deadline that an entry set, restated or moved.
    pub fn deadline_through(&self, id: &Id) -> Option<&Deadline> {
        self.deadlines.iter().find(|deadline| deadline.stated.iter().any(|entry| entry.id == *id))
    }

    pub(super) fn track_deadlines(&mut self, entry: &EntryRef, own: Option<usize>, closed: &[usize]) {
        self.track_doubts(entry, own);
        let mut setting = own.zip(entry.due).filter(|_| entry.is(Kind::Deadline));
        if setting.is_none() && !closed.iter().any(|&index| self.threads[index].is(Kind::Deadline)) {
            return;
        }
        let places: BTreeSet<usize> = closed.iter().chain(&own).flat_map(|&thread| self.stated_by(thread)).collect();
        for place in places {
            self.amend(place, |deadline| match setting.take() {
                Some((thread, date)) => {
                    deadline.set(date, entry);
                    deadline.stated.push(entry.clone());
                    deadline.thread = thread;
                }
                None if Some(deadline.thread) != own => deadline.ended_by = Some(entry.clone()),
                None => {}
            });
        }
        if let Some((thread, date)) = setting {
            let dates = vec![Dated { date, entry: entry.clone() }];
            self.index.stating.insert((thread, self.deadlines.len()));
            self.deadlines.push(Deadline {
                dates,
                stated: vec![entry.clone()],
                ended_by: None,
                sent_back: None,
                thread,
            });
        }
    }

    fn track_doubts(&mut self, entry: &EntryRef, own: Option<usize>) {
        if entry.audience != Audience::Client && !entry.id.is_hand() {
            return;
        }
        let Some(&place) = item_of(entry).and_then(|key| self.index.ended.get(&key)?.last()) else { return };
        self.amend(place, |deadline| deadline.doubt(entry, own));
    }

    pub(super) fn move_deadline(&mut self, thread: usize, date: Date, by: &Correction) {
        let Some(place) = self.stated_by(thread).next() else { return };
        let deadline = &mut self.deadlines[place];
        let (id, author, text) = (by.id.clone(), by.author.clone(), by.text.clone());
        let moved = &*deadline.current().entry;
        let entry = Entry { id, at: by.at, author, text, url: None, by: By::Hand, sure: true, ..moved.clone() };
        deadline.set(date, &Arc::new(entry));
        let key = item_key(deadline.project(), deadline.item());
        if let Some(log) = key.and_then(|key| self.items.get_mut(&key)) {
            log.add_date(date);
        }
    }
}

impl View<'_> {
    pub fn marker(&self, deadline: &Deadline) -> Marker {
        match (&deadline.ended_by, deadline.met()) {
            (None, _) => self.thread_marker(self.ledger.deadline_thread(deadline)),
            (_, Some(met)) if met.day() > deadline.current().date => Marker::MetLate,
            (_, Some(_)) => Marker::Met,
            (_, None) => Marker::Dropped,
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
