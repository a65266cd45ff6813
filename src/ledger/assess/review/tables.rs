//! The rows of a review's tables, and what is still owed.

use std::cmp::Reverse;

use serde::Serialize;

use super::Review;
use crate::{
    config::Named,
    ledger::{
        Extra, ExtraState, ItemLog, ItemState, Matter, Thread,
        assess::{Amount, Cited, ExtraTotal, Fact, ItemStanding, Party, Said, Source, Sources, Step},
        is_same_stop,
    },
    model::{Audience, By, Date, Entry, Kind, Side, Time, days_between},
};

#[derive(Serialize)]
pub struct ExtraRow {
    pub said: Said,
    pub state: ExtraState,
    pub since: Date,
    /// The words of the yes or the no.
    pub decided: Option<Said>,
    pub is_in_part: bool,
    /// How long it has had no yes or no.
    pub open_days: Option<i64>,
    pub amount: Option<Amount>,
    pub is_unsure: bool,
}

#[derive(Serialize)]
pub struct ItemRow {
    pub item: String,
    pub briefed: Source,
    pub rounds: usize,
    pub client_rounds: Sources,
    /// Whether a round was left out as a doubtful guess.
    pub may_have_more_rounds: bool,
    pub rounds_included: Option<u32>,
    /// Each of its deadlines.
    pub dates: Vec<Vec<Step>>,
    /// Those for more work after the client's approval.
    pub further_dates: Vec<Vec<Step>>,
    /// Where there were notes, but nothing was seen to be shown before them, the rounds are not known.
    pub stray_notes: Sources,
    pub standing: Cited<ItemStanding>,
    /// Whether it is approved only by a doubtful guess.
    pub is_unsure: bool,
}

#[derive(Serialize)]
pub struct BlockerRow {
    pub item: Option<String>,
    pub said: Said,
    pub owner: Option<Party>,
    /// The day of the request that it repeats, or most likely follows from.
    pub asked_on: Option<Date>,
    pub chases: usize,
    pub days: i64,
    pub ended_at: Option<Time>,
    /// The day on which it ended, if that is known.
    pub ended_on: Option<Date>,
    pub has_ended: bool,
    pub has_lapsed: bool,
    pub is_unsure: bool,
}

#[derive(Serialize)]
pub struct WaitingRow {
    pub side: Party,
    pub asked_days: usize,
    pub stopped_days: usize,
    /// With the source of that wait.
    pub longest_days: Option<(i64, Source)>,
}

#[derive(Serialize)]
pub struct EventRow {
    pub said: Said,
    pub more_items: Vec<String>,
    pub kinds: Vec<&'static str>,
    pub due: Option<Date>,
    pub owner: Option<Party>,
    pub is_released: bool,
    pub is_unsure: bool,
}

impl Review<'_> {
    /// The items that have had more rounds than were included, the most first.
    pub fn rounds_beyond(&self) -> Vec<Cited<Fact>> {
        let mut items = self.items();
        items.sort_by_key(|(_, log)| Reverse(log.client_rounds.count()));
        items.iter().filter_map(|(_, log)| self.view.rounds_beyond(log)).collect()
    }

    pub fn extra_totals(&self) -> (Vec<ExtraTotal>, Sources) {
        let extras = self.extras();
        (ExtraTotal::of(&extras), Sources::of(extras.iter().filter(|extra| extra.is_sure()).map(|extra| extra.first())))
    }

    /// Open waits, reviews and promises: what has stopped work, then the oldest.
    pub fn owed(&self) -> Vec<Cited<Fact>> {
        let (view, all) = (self.view, self.view.matters());
        let is_owed = |matter: &&Matter| {
            let thread = matter.lead.thread;
            (thread.waits() || !thread.is(Kind::Deadline)) && self.is_held_by(thread)
        };
        let matters: Vec<&Matter> = all.iter().flat_map(Matter::with_holds).filter(is_owed).collect();
        let mut owed = Vec::new();
        for matter in &matters {
            let thread = matter.lead.thread;
            let fact = if self.audience == Audience::Client { view.owed(matter) } else { view.wait(matter) };
            owed.push(((matter.blocker().is_none(), !thread.waits(), thread.first().at), fact));
        }
        let is_covered = |shown: &Entry| self.covers(shown.project.as_deref(), shown.item.as_deref());
        for (showing, days) in view.reviews(matters, is_covered) {
            owed.push(((true, false, showing.entry.at), view.in_review(showing, days)));
        }
        owed.sort_by_key(|(order, _)| *order);
        owed.into_iter().map(|(_, fact)| fact).collect()
    }

    /// Whether a request or a promise is open after its day.
    pub fn has_overdue(&self) -> bool {
        let is_overdue =
            |thread: &Thread| thread.due.is_some_and(|due| due < self.view.today) && self.is_held_by(thread);
        self.view.matters().iter().flat_map(Matter::with_holds).flat_map(Matter::threads).any(is_overdue)
    }

    pub fn extra_rows(&self) -> Vec<Cited<ExtraRow>> {
        let row = |extra: &Extra| {
            // Of a message that says yes to one extra and no to another, the quotation may hold only one answer.
            let is_plain = extra.since.is(Kind::Decision) && (extra.since.declines.is_empty() || extra.is_in_part());
            Sources::of([extra.asking(), extra.first()].into_iter().chain(extra.evidence())).cite(ExtraRow {
                said: self.view.asking(extra),
                state: extra.state,
                since: extra.since.day(),
                decided: Some(self.view.said(&extra.since))
                    .filter(|said| !extra.state.is_undecided() && is_plain && !said.is_typed),
                is_in_part: extra.is_in_part(),
                open_days: extra.state.is_undecided().then(|| self.view.age(&extra.since)),
                amount: extra.amount.as_ref().map(Into::into),
                is_unsure: !extra.is_sure(),
            })
        };
        self.extras().into_iter().map(row).collect()
    }

    pub fn item_rows(&self) -> Vec<ItemRow> {
        let view = self.view;
        let row = |(id, log): (&str, &ItemLog)| {
            let dates = |is_more_work: bool| -> Vec<Vec<Step>> {
                let its =
                    self.deadlines().filter(|one| one.known_item() == Some(id) && one.is_more_work == is_more_work);
                its.map(|one| view.steps(one)).collect()
            };
            let in_house = log.in_house.as_deref().filter(|_| log.state == ItemState::InProgress);
            ItemRow {
                item: view.config().item_name(Some(self.project.id()), id).to_owned(),
                briefed: Source::from(&*log.briefed),
                rounds: log.rounds.count(),
                client_rounds: Sources::of(log.client_rounds.notes.iter().map(|note| &**note)),
                may_have_more_rounds: log.client_rounds.may_have_more,
                rounds_included: self.project.rounds_included,
                dates: dates(false),
                further_dates: dates(true),
                stray_notes: Sources::of(log.stray_notes.as_deref().filter(|_| log.client_rounds.count() == 0)),
                standing: Sources::of([in_house.unwrap_or(&log.state_since)]).cite(view.item_standing(log)),
                is_unsure: log.state == ItemState::Approved && !log.state_since.sure,
            }
        };
        self.items().into_iter().map(row).collect()
    }

    pub fn blocker_rows(&self) -> Vec<Cited<BlockerRow>> {
        let view = self.view;
        let row = |thread: &Thread| {
            let (stopped, end) = (thread.stopped()?, thread.end.as_ref());
            let request = self.cause_of(thread).unwrap_or(thread);
            let asked = request.chain.iter().map(|entry| &**entry).find(|entry| entry.is(Kind::Request));
            let sources = Sources::of(
                [Some(thread.first()), asked, Some(stopped), end.map(|end| &*end.entry)].into_iter().flatten(),
            );
            Some(sources.cite(BlockerRow {
                item: view.item_of(thread),
                said: view.said(stopped),
                owner: view.owner(thread).or_else(|| view.owner(request)),
                asked_on: asked.map(Entry::day),
                chases: request.times_chased(),
                days: days_between(stopped.day(), view.waited_until(thread)),
                ended_at: end.filter(|end| end.on == Some(end.entry.day())).map(|end| end.entry.at),
                ended_on: end.and_then(|end| end.on),
                has_ended: end.is_some(),
                has_lapsed: end.is_none() && view.waited_until(thread) < view.horizon(stopped),
                is_unsure: !self.view.believes(thread),
            }))
        };
        let is_restated = |thread: &&Thread| self.blockers().any(|earlier| is_same_stop(earlier, thread));
        self.blockers().filter(|thread| !is_restated(thread)).filter_map(row).collect()
    }

    pub fn waiting_rows(&self) -> Vec<WaitingRow> {
        let (view, (asked, stopped)) = (self.view, self.days_waited());
        let length = |thread: &&Thread| days_between(thread.first().day(), view.waited_until(thread));
        let row = |(side, asked_days, stopped_days): (Side, usize, usize)| {
            let theirs =
                self.waits().filter(|thread| view.believes(thread) && view.ledger.owing_side(thread) == Some(side));
            let longest_days = theirs.max_by_key(length).map(|thread| (length(&thread), thread.first().into()));
            WaitingRow { side: view.side(side, Some(self.project.id())), asked_days, stopped_days, longest_days }
        };
        let sides = [
            (Side::Client, asked.client, stopped.client),
            (Side::Studio, asked.studio, stopped.studio),
            (Side::Vendor, asked.vendor, stopped.vendor),
        ];
        sides.into_iter().filter(|(_, asked, _)| *asked > 0).map(row).collect()
    }

    pub fn event_rows(&self) -> Vec<Cited<EventRow>> {
        let row = |entry: &Entry| {
            let mut said = self.view.said(entry);
            said.item.take_if(|_| self.doubts_item(entry));
            let is_known = entry.sure && self.view.ledger.guessed_addressee(entry).is_none();
            Sources::of([entry]).cite(EventRow {
                said,
                more_items: self.view.more_item_names(entry),
                kinds: entry.labels(),
                due: entry.due,
                owner: entry.to.as_deref().filter(|_| is_known).map(|to| self.view.person(to)),
                is_released: self.released.contains(entry),
                is_unsure: !entry.sure,
            })
        };
        self.chronology().into_iter().map(row).collect()
    }

    /// Whether what ended the exchange was surely about another item than the reader gave an entry.
    fn doubts_item(&self, entry: &Entry) -> bool {
        let ledger = self.view.ledger;
        let replies = ledger.between(entry.day(), entry.day()).iter().filter(|one| one.answers.contains(&entry.id));
        let threads = [&entry.id].into_iter().chain(replies.map(|one| &one.id)).filter_map(|id| ledger.thread(id));
        let mut ends = threads.filter_map(|thread| thread.closed_by.as_ref());
        entry.by == By::Builtin && ends.any(|end| end.has_other_item(entry))
    }

    /// The first and last day that it covers.
    pub fn period(&self) -> (Date, Date) {
        let today = self.view.today;
        let from = self.since.or(self.chronology().first().map(|first| first.day())).unwrap_or(today);
        let read_to = self.view.coverage.read_span(Some(self.project.id())).map(|(_, most)| most.date_naive());
        (from, read_to.map_or(today, |read_to| read_to.min(today)).max(from))
    }
}
