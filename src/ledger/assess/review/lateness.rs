//! What was late, by how much, and what was open each time that a date moved.

use std::cmp::Reverse;

use serde::Serialize;

use super::Review;
use crate::{
    config::Named,
    ledger::{
        Dated, Deadline, EntryRef, Marker, Thread,
        assess::{Cited, Fact, Party, Said, Sources},
    },
    model::{Audience, By, Date, Kind, Side, days_between, words::topics},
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
        /// The days on which it, or what it needs, is known to have waited on the client.
        client_days: usize,
        client: Party,
        /// Whether some version of it has been shown.
        was_shown: bool,
    },
    /// A person closed it after its day, and did not say when it was met.
    Undated {
        item: Option<String>,
        said: Said,
        due: Date,
    },
    /// Its day has passed, but its chat was not read to the end of that day.
    Unseen {
        item: Option<String>,
        said: Said,
        due: Date,
        unread_since: Option<Date>,
    },
    Moved {
        item: Option<String>,
        said: Said,
        from: Date,
        to: Date,
        by: Said,
        was_missed: bool,
        /// Whether someone else asked for it.
        was_asked: bool,
    },
    /// The request that a move grants, which tends to give the reason.
    AskedFor {
        said: Said,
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
        /// A client may have been told of a stop some time after it began.
        is_exact: bool,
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
        self.deadlines().filter(|deadline| {
            let thread = self.view.ledger.deadline_thread(deadline);
            deadline.is_sure()
                && (thread.end.is_some() || self.view.opinion(thread).is_none() || self.view.believes(thread))
        })
    }

    fn item_name(&self, deadline: &Deadline) -> Option<String> {
        self.view.item_name(deadline.project(), deadline.known_item())
    }

    /// The entry that set its first date, with the stage of the whole.
    fn first_said(&self, deadline: &Deadline) -> Said {
        Said { stage: deadline.stage(), ..self.view.said(&deadline.first().entry) }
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
                // One night is too little to blame a client for, where the asking is itself a guess.
                let least = if thread.first().by == By::Builtin { 2 } else { 1 };
                let is_long = days_between(thread.first().day(), view.waited_until(thread)) >= least;
                is_in_time && is_long && view.ledger.owing_side(thread) == Some(Side::Client)
            };
            let with_cause = self.waits_for(deadline).flat_map(|wait| self.cause_of(wait).into_iter().chain([wait]));
            let waits: Vec<&Thread> = with_cause.filter(is_clients).collect();
            let cited =
                stated.chain(deadline.end.as_ref().map(|end| &*end.entry)).chain(waits.iter().map(|wait| wait.first()));
            Sources::of(cited).cite(Finding::Slipped {
                client_days: view.days_by_side(waits.iter().map(|&wait| (wait, wait.first().day()))).client,
                was_shown: deadline
                    .item()
                    .and_then(|item| view.ledger.item(deadline.project(), item))
                    .is_some_and(|log| log.shown.is_some()),
                client: view.side(Side::Client, deadline.project()),
                item: self.item_name(deadline),
                said: self.first_said(deadline),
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
        let is_undated = |deadline: &&Deadline| {
            view.marker(deadline) == Marker::Done && deadline.end.as_ref().is_some_and(|end| end.entry.id.is_hand())
        };
        let undated = self.sure_deadlines().filter(is_undated).map(|deadline| {
            let (first, due) = (&*deadline.first().entry, deadline.current().date);
            let item = self.item_name(deadline);
            Sources::of([first]).cite(Finding::Undated { item, said: self.first_said(deadline), due })
        });
        let is_unseen = |deadline: &&Deadline| view.marker(deadline) == Marker::NotRead && !has_slipped(deadline);
        let unseen = self.sure_deadlines().filter(is_unseen).map(|deadline| {
            let Dated { date, entry } = deadline.current();
            let item = self.item_name(deadline);
            let (said, unread_since) = (view.said(entry), view.unread_since(entry));
            Sources::of([&**entry]).cite(Finding::Unseen { item, said, due: *date, unread_since })
        });
        slipped.into_iter().map(finding).chain(undated).chain(unseen).collect()
    }

    pub fn moves(&self) -> Vec<Move> {
        let (view, mut moves) = (self.view, Vec::new());
        for deadline in self.sure_deadlines() {
            let (first, item) = (&*deadline.first().entry, self.item_name(deadline));
            for (old, new) in deadline.moves().filter(|(_, new)| self.reaches(new.entry.day())) {
                let sources = Sources::of([&*new.entry].into_iter().chain(item.is_none().then_some(first)));
                let ask = self.ask_for(new);
                let moved = sources.cite(Finding::Moved {
                    item: item.clone(),
                    said: self.first_said(deadline),
                    from: old.date,
                    to: new.date,
                    by: view.said(&new.entry),
                    was_missed: new.entry.day() > old.date,
                    was_asked: ask.is_some(),
                });
                let rounds = self.rounds_between(deadline, old, new);
                let in_the_way = ask.into_iter().chain(rounds).chain(self.waits_at(deadline, new));
                moves.push(Move { moved, in_the_way: in_the_way.collect() });
            }
        }
        moves
    }

    fn ask_for(&self, new: &Dated) -> Option<Cited<Finding>> {
        let closed = new.entry.closes.iter().filter_map(|id| self.view.ledger.thread(id));
        let is_ask = |thread: &&Thread| {
            let is_prompt = days_between(thread.first().day(), new.entry.day()) < 2;
            thread.is(Kind::Request)
                && !thread.is(Kind::Blocker)
                && thread.first().author != new.entry.author
                && thread.is_sure()
                && thread.first().shares_item(&new.entry)
                && is_prompt
        };
        let ask = closed.filter(is_ask).map(Thread::first).next_back().filter(|_| !new.entry.id.is_hand())?;
        Some(Sources::of([ask]).cite(Finding::AskedFor { said: self.view.said(ask) }))
    }

    fn rounds_between(&self, deadline: &Deadline, old: &Dated, new: &Dated) -> Option<Cited<Finding>> {
        let item = deadline.item()?;
        let log = self.view.ledger.item(deadline.project(), item)?;
        // Notes that an approval has settled are no longer in the way.
        let is_approval = |entry: &&EntryRef| {
            let is_clients = self.view.ledger.author_side(entry) == Some(Side::Client);
            let is_on_item = entry.project.as_deref() == deadline.project() && entry.is_about(item);
            is_clients && entry.sure && entry.is(Kind::Approval) && is_on_item
        };
        let between = self.view.ledger.between(old.entry.day(), new.entry.day().max(old.entry.day())).iter();
        let approved = between.filter(is_approval).map(|entry| entry.at).rfind(|&at| at <= new.entry.at);
        let from = approved.map_or(old.entry.at, |at| at.max(old.entry.at));
        let notes = log.client_rounds.notes.iter().filter(|note| (from..=new.entry.at).contains(&note.at));
        let sources = Sources::of(notes.map(|note| &**note));
        let rounds = sources.all().len();
        (rounds > 0).then(|| sources.cite(Finding::RoundsSince { rounds, since: old.entry.day() }))
    }

    /// The sure waits on a deadline's item or on what that needs, and the stops that name it. With no item, the waits
    /// that name the same thing. A wait for the yes or no on an extra holds up only the extra.
    fn waits_for(&self, deadline: &Deadline) -> impl Iterator<Item = &Thread> {
        let mut items = deadline.item().map_or(Vec::new(), |item| self.view.needs(deadline.project(), item));
        items.extend(deadline.item());
        let items: Vec<String> = items.into_iter().map(str::to_owned).collect();
        let named = topics(deadline.title().unwrap_or_default());
        let listed = deadline.item().and_then(|item| self.view.config().item(deadline.project(), item));
        let names: Vec<String> = listed.iter().flat_map(|item| item.spellings()).map(str::to_lowercase).collect();
        let holds_it_up = move |thread: &Thread| {
            let mut stops = thread.chain.iter().filter(|entry| entry.is(Kind::Blocker));
            stops.any(|stop| names.iter().any(|name| is_named_in(name, &stop.text.to_lowercase())))
        };
        let is_related = move |thread: &&Thread| match thread.item() {
            Some(item) if !items.is_empty() => {
                let is_on_item = items.iter().any(|known| known == item) && self.view.told_item(thread).is_some();
                is_on_item || holds_it_up(thread)
            }
            _ => items.is_empty() && !named.is_disjoint(&topics(&thread.wording())),
        };
        let is_wait = |thread: &&Thread| {
            let is_for_extra = !thread.first().extras.is_empty() && !thread.is(Kind::Blocker);
            thread.waits() && thread.is_sure() && !thread.is_in_hand() && !is_for_extra && self.view.believes(thread)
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
            let has_waited = thread.is(Kind::Blocker) || waited(thread) > 0;
            thread.first().at < moved.at && has_waited && (is_open || had_just_ended)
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
                item: self.view.told_item(thread),
                said: self.view.said(first),
                is_blocker: first.is(Kind::Blocker),
                is_exact: self.audience != Audience::Client,
                owner: self.view.owner(thread),
                asked_on: cause.map(|cause| cause.first().day()),
                has_ended: ended.is_some(),
                ended_on: ended.and_then(|end| end.on),
                chases: cause.unwrap_or(thread).times_chased(),
            },
        )
    }
}

/// A bare number is more often a count than an item's name.
fn is_named_in(name: &str, text: &str) -> bool {
    let stands_alone = |(at, _): (usize, &str)| {
        !text[..at].ends_with(char::is_alphanumeric) && !text[at + name.len()..].starts_with(char::is_alphanumeric)
    };
    !name.chars().all(char::is_numeric) && text.match_indices(name).any(stands_alone)
}
