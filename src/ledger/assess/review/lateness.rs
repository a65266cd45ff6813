//! What was late, by how much, and what was open each time that a date moved.

use std::cmp::Reverse;

use serde::Serialize;

use super::Review;
use crate::{
    ledger::{
        Dated, Deadline, Marker, Thread,
        assess::{Cited, Fact, Party, Said, Sources},
    },
    model::{Date, Kind, Side, days_between, words::topics},
};

/// How many waits are named beside one move.
const BESIDE: usize = 4;

/// A language words each under `review`, by its kind.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Finding {
    /// `slip` counts from the first date, and `overdue` from the present one. `misses` are earlier dates.
    Slipped {
        item: Option<String>,
        said: Said,
        first_due: Date,
        due: Date,
        met_on: Option<Date>,
        slip: i64,
        overdue: i64,
        moves: usize,
        misses: Vec<Date>,
        unread_since: Option<Date>,
        /// The days on which it, or what it needs, waited on the client.
        client_days: usize,
        client: Party,
        /// Whether some version of it has been shown.
        was_shown: bool,
    },
    Moved {
        item: Option<String>,
        said: Said,
        from: Date,
        to: Date,
        by: Said,
        was_missed: bool,
    },
    RoundsSince {
        rounds: usize,
        since: Date,
    },
    /// `asked_on` is the day of the request that a blocker follows from.
    OpenThen {
        item: Option<String>,
        said: Said,
        is_blocker: bool,
        owner: Option<Party>,
        asked_on: Option<Date>,
        has_ended: bool,
        ended_on: Option<Date>,
        chases: usize,
    },
    OtherWaits {
        count: usize,
    },
}

#[derive(Serialize)]
pub struct Move {
    pub moved: Cited<Finding>,
    pub in_the_way: Vec<Cited<Finding>>,
}

impl Review<'_> {
    fn sure_deadlines(&self) -> impl Iterator<Item = &Deadline> {
        self.deadlines().filter(|deadline| deadline.is_sure())
    }

    pub fn sent_back(&self) -> Vec<Cited<Fact>> {
        self.sure_deadlines().filter_map(|deadline| self.view.sent_back(deadline)).collect()
    }

    /// The other deadlines that slipped: what is overdue now, then by how much.
    pub fn slipped(&self) -> Vec<Cited<Finding>> {
        let view = self.view;
        let slip = |deadline: &Deadline| deadline.slip(view.horizon(&deadline.current().entry));
        let has_slipped = |deadline: &&Deadline| {
            let is_void = matches!(view.marker(deadline), Marker::Dropped | Marker::Lapsed | Marker::Done);
            slip(deadline) > 0 && !is_void && view.sent_back(deadline).is_none()
        };
        let mut slipped: Vec<&Deadline> = self.sure_deadlines().filter(has_slipped).collect();
        slipped.sort_by_key(|one| (view.marker(one) != Marker::Missed, one.item().is_none(), Reverse(slip(one))));

        let finding = |deadline: &Deadline| {
            let (first, current) = (deadline.first(), deadline.current());
            let stated = deadline.dates.iter().map(|dated| &*dated.entry);
            let is_clients = |thread: &&Thread| {
                let is_in_time = deadline.end.as_ref().is_none_or(|end| view.waited_until(thread) <= end.day());
                let is_long = days_between(thread.first().day(), view.waited_until(thread)) > 0;
                is_in_time && is_long && view.ledger.owing_side(thread) == Some(Side::Client)
            };
            let waits: Vec<&Thread> = self.waits_for(deadline).filter(is_clients).collect();
            let cited =
                stated.chain(deadline.end.as_ref().map(|end| &*end.entry)).chain(waits.iter().map(|wait| wait.first()));
            Sources::of(cited).cite(Finding::Slipped {
                client_days: view.days_by_side(waits.iter().map(|&wait| (wait, wait.first().day()))).client,
                was_shown: deadline
                    .item()
                    .and_then(|item| view.ledger.item(deadline.project(), item))
                    .is_some_and(|log| log.shown.is_some()),
                client: view.side(Side::Client, deadline.project()),
                item: view.item_name(deadline.project(), deadline.item()),
                said: Said { stage: deadline.stage(), ..view.said(&first.entry) },
                first_due: first.date,
                due: current.date,
                met_on: deadline.met_on(),
                slip: slip(deadline),
                overdue: days_between(current.date, view.horizon(&current.entry)),
                moves: deadline.dates.len() - 1,
                misses: deadline.misses().into_iter().filter(|&missed| missed != current.date).collect(),
                unread_since: view.unread_since(&current.entry),
            })
        };
        slipped.into_iter().map(finding).collect()
    }

    pub fn moves(&self) -> Vec<Move> {
        let (view, mut moves) = (self.view, Vec::new());
        for deadline in self.sure_deadlines() {
            let (first, item) = (&*deadline.first().entry, view.item_name(deadline.project(), deadline.item()));
            for (old, new) in deadline.moves().filter(|(_, new)| self.reaches(new.entry.day())) {
                let sources = Sources::of([&*new.entry].into_iter().chain(item.is_none().then_some(first)));
                let moved = sources.cite(Finding::Moved {
                    item: item.clone(),
                    said: view.said(first),
                    from: old.date,
                    to: new.date,
                    by: view.said(&new.entry),
                    was_missed: new.entry.day() > old.date,
                });
                let rounds = self.rounds_between(deadline, old, new);
                moves
                    .push(Move { moved, in_the_way: rounds.into_iter().chain(self.waits_at(deadline, new)).collect() });
            }
        }
        moves
    }

    fn rounds_between(&self, deadline: &Deadline, old: &Dated, new: &Dated) -> Option<Cited<Finding>> {
        let log = self.view.ledger.item(deadline.project(), deadline.item()?)?;
        let notes = log.client_rounds.notes.iter().filter(|note| (old.entry.at..=new.entry.at).contains(&note.at));
        let sources = Sources::of(notes.map(|note| &**note));
        let rounds = sources.all().len();
        (rounds > 0).then(|| sources.cite(Finding::RoundsSince { rounds, since: old.entry.day() }))
    }

    /// The sure waits on a deadline's item or on what that needs. With no item, those that name the same thing.
    fn waits_for(&self, deadline: &Deadline) -> impl Iterator<Item = &Thread> {
        let mut items = deadline.item().map_or(Vec::new(), |item| self.view.needs(deadline.project(), item));
        items.extend(deadline.item());
        let (items, named): (Vec<String>, _) =
            (items.into_iter().map(str::to_owned).collect(), topics(deadline.title().unwrap_or_default()));
        let is_related = move |thread: &&Thread| match thread.item() {
            Some(item) if !items.is_empty() => items.iter().any(|known| known == item),
            _ => items.is_empty() && !named.is_disjoint(&topics(&thread.wording())),
        };
        let is_wait = |thread: &&Thread| {
            thread.waits() && thread.is_sure() && !thread.is_in_hand() && !self.view.may_have_ended(thread)
        };
        self.threads.iter().copied().filter(is_wait).filter(is_related)
    }

    /// The waits that were open at a move, or had just ended.
    fn waits_at(&self, deadline: &Deadline, new: &Dated) -> Vec<Cited<Finding>> {
        let (view, moved) = (self.view, &new.entry);
        let waited = |thread: &Thread| days_between(thread.first().day(), view.waited_until(thread).min(moved.day()));
        let was_open = |thread: &&Thread| {
            let ended_before = days_between(view.waited_until(thread), moved.day());
            let is_open = thread.end.as_ref().map_or(ended_before <= 0, |end| end.follows(moved));
            let had_just_ended = ended_before <= 2 && (thread.is(Kind::Blocker) || waited(thread) >= 2);
            thread.first().at < moved.at && (is_open || had_just_ended)
        };
        let mut open: Vec<&Thread> = self.waits_for(deadline).filter(was_open).collect();
        let causes: Vec<&Thread> = open.iter().filter_map(|thread| self.cause_of(thread)).collect();
        open.retain(|thread| !causes.iter().any(|cause| std::ptr::eq(*cause, *thread)));
        open.sort_by_key(|thread| (!thread.is(Kind::Blocker), Reverse(waited(thread))));

        let (named, rest) = open.split_at(open.len().min(BESIDE));
        let mut findings: Vec<_> = named.iter().map(|thread| self.open_then(thread, new)).collect();
        if !rest.is_empty() {
            let sources = Sources::of(rest.iter().map(|thread| thread.first()));
            findings.push(sources.cite(Finding::OtherWaits { count: rest.len() }));
        }
        findings
    }

    fn open_then(&self, thread: &Thread, new: &Dated) -> Cited<Finding> {
        let (first, cause) = (thread.first(), self.cause_of(thread));
        let ended = thread.end.as_ref().filter(|end| !end.follows(&new.entry));
        Sources::of([first].into_iter().chain(ended.map(|end| &*end.entry)).chain(cause.map(Thread::first))).cite(
            Finding::OpenThen {
                item: self.view.item_of(thread),
                said: self.view.said(first),
                is_blocker: first.is(Kind::Blocker),
                owner: self.view.owner(thread),
                asked_on: cause.map(|cause| cause.first().day()),
                has_ended: ended.is_some(),
                ended_on: ended.and_then(|end| end.on),
                chases: cause.unwrap_or(thread).times_chased(),
            },
        )
    }
}
