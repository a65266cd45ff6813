//! What a status update tells a project's client. Its ledger holds only what that client may see.

use serde::Serialize;

use super::{Amount, Assessment, Cited, Party, Said, Sources, fact::Work};
use crate::{
    ledger::{ExtraState, ItemState, Marker, Matter, Thread},
    model::{Date, Entry, Kind, Side, days_between},
};

/// Without a first day, so many of the latest deliveries and approvals are listed.
const LATEST: usize = 6;

#[derive(Serialize)]
pub struct Update {
    /// The day to which the chats were read, if that is not today.
    pub read_to: Option<Date>,
    pub delivered: Vec<Cited<Line>>,
    pub approved: Vec<Cited<Line>>,
    /// The longest wait first.
    pub needed: Vec<Cited<Line>>,
    /// The studio's dates, soonest first, and then what it owes with no date.
    pub next: Vec<Cited<Line>>,
}

/// A language words each under `update`, by its kind.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Line {
    Delivered {
        said: Said,
        is_sent_back: bool,
    },
    Approved {
        said: Said,
    },
    Asked {
        said: Said,
        owner: Option<Party>,
        due: Option<Date>,
    },
    InReview {
        work: Work,
    },
    Quoted {
        said: Said,
        quote: Said,
        amount: Option<Amount>,
    },
    Next {
        item: Option<String>,
        said: Said,
        owed: Owed,
        due: Option<Date>,
        is_past: bool,
    },
    /// `waits` are what the client owes towards it.
    Late {
        item: Option<String>,
        said: Said,
        due: Date,
        days: i64,
        promised_for: Option<Date>,
        waits: Vec<Line>,
    },
    ShowAgain {
        item: Option<String>,
        notes_on: Date,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Owed {
    Deadline,
    Answer,
    Promise,
}

impl Assessment<'_> {
    pub fn update(&self, since: Option<Date>) -> Update {
        let view = self.view;
        // What was typed by hand has lost its words, and was never said to the client.
        let matters: Vec<&Matter> =
            self.with_holds().filter(|matter| !matter.lead.thread.first().id.is_hand()).collect();
        let lines = |entries: Vec<Entry>, line: &dyn Fn(&Entry) -> Line| {
            entries.iter().map(|entry| Sources::of([entry]).cite(line(entry))).collect()
        };
        let delivered = |entry: &Entry| {
            let log = entry.item.as_deref().and_then(|item| view.ledger.item(entry.project.as_deref(), item));
            Line::Delivered {
                said: view.said(entry),
                is_sent_back: log.is_some_and(|log| log.state == ItemState::ChangesAsked),
            }
        };
        let least_read = view.coverage.read_span(None).map(|(least, _)| least);
        Update {
            read_to: least_read.filter(|&least| view.is_behind(least)).map(|least| least.date_naive()),
            delivered: lines(self.latest(Kind::Delivery, Side::Studio, since), &delivered),
            approved: lines(self.latest(Kind::Approval, Side::Client, since), &|entry| self.approved(entry)),
            needed: self.needed(&matters),
            next: self.next(&matters),
        }
    }

    /// A yes to a draft of something that is still due is not the item's approval.
    fn approved(&self, approval: &Entry) -> Line {
        let log = approval.item.as_deref().and_then(|item| self.view.ledger.item(approval.project.as_deref(), item));
        let draft = log.filter(|log| self.view.item_standing(log).is_interim).and_then(|log| log.shown.as_ref());
        Line::Approved {
            said: Said { stage: approval.stage.or(draft.and_then(|one| one.stage)), ..self.view.said(approval) },
        }
    }

    /// One side's entries of a kind, newest first and one for each item. Later notes take an approval back.
    fn latest(&self, kind: Kind, side: Side, since: Option<Date>) -> Vec<Entry> {
        let ledger = self.view.ledger;
        let is_quote = |entry: &Entry| entry.state.is_some();
        let mut latest: Vec<Entry> = Vec::new();
        let recent = ledger.listed().rev().take_while(|entry| since.is_none_or(|since| entry.day() >= since));
        let telling = recent.filter(|entry| entry.is(kind) || (kind == Kind::Approval && entry.is(Kind::Revision)));
        for entry in telling.flat_map(|entry| [Entry::clone(entry)].into_iter().chain(entry.on_more_items())) {
            let is_theirs = !entry.id.is_hand() && ledger.author_side(&entry) == Some(side);
            let log = entry.item.as_deref().and_then(|item| ledger.item(entry.project.as_deref(), item));
            let is_report = kind == Kind::Delivery
                && log.is_some_and(|log| log.shown.as_ref().is_none_or(|shown| shown.at < entry.at));
            if is_theirs && !is_report && !is_quote(&entry) && !latest.iter().any(|later| later.shares_item(&entry)) {
                latest.push(entry);
            }
        }
        latest.retain(|entry| entry.sure && entry.is(kind));
        latest.truncate(if since.is_some() { usize::MAX } else { LATEST });
        latest
    }

    fn owed_by<'m>(&self, matters: &[&Matter<'m>], side: Side) -> Vec<&'m Thread> {
        let threads = matters.iter().map(|matter| matter.lead.thread);
        threads.filter(|thread| self.view.ledger.owing_side(thread) == Some(side)).collect()
    }

    fn needed(&self, matters: &[&Matter]) -> Vec<Cited<Line>> {
        let view = self.view;
        let mut lines = self.owed_by_client(matters);
        for extra in view.undecided_extras().filter(|extra| extra.state == ExtraState::Quoted) {
            let amount = extra
                .amount
                .as_ref()
                .filter(|_| extra.story.iter().all(|entry| !entry.id.is_hand() || entry.amount.is_none()));
            let (said, quote) = (view.asking(extra), view.said(&extra.since));
            lines.push((&extra.since, Line::Quoted { said, quote, amount: amount.map(Into::into) }));
        }
        lines.retain(|(entry, _)| !entry.id.is_hand());
        lines.sort_by_key(|(entry, _)| entry.at);
        lines.into_iter().map(|(entry, line)| Sources::of([entry]).cite(line)).collect()
    }

    /// What they were asked for, and what awaits their review.
    fn owed_by_client<'m>(&'m self, matters: &[&Matter<'m>]) -> Vec<(&'m Entry, Line)> {
        let view = self.view;
        let mut lines: Vec<(&Entry, Line)> = Vec::new();
        for thread in self.owed_by(matters, Side::Client) {
            let owner = thread.owner().map(|id| view.person(id));
            lines.push((thread.first(), Line::Asked { said: view.said_in(thread), owner, due: thread.due }));
        }
        for (showing, _) in view.reviews(matters.iter().copied(), |_| true) {
            lines.push((&showing.entry, Line::InReview { work: view.work(showing) }));
        }
        lines
    }

    fn next(&self, matters: &[&Matter]) -> Vec<Cited<Line>> {
        let mut threads = self.owed_by(matters, Side::Studio);
        threads.retain(|thread| !thread.is(Kind::Blocker));
        threads.sort_by_key(|thread| (thread.due.is_none(), thread.due));
        let view = self.view;
        let line = |thread: &Thread| {
            let its = matters.iter().filter(|matter| matter.lead.thread.first().id == thread.first().id);
            let promise = its
                .flat_map(|matter| &matter.promises)
                .map(|promise| promise.thread)
                .rfind(|one| one.due >= Some(view.today));
            let promised_for = promise.and_then(|promise| promise.due);
            if let Some(due) =
                thread.due.filter(|_| thread.is(Kind::Deadline) && view.thread_marker(thread) == Marker::Missed)
            {
                let mut items = thread.item().map_or(Vec::new(), |item| view.needs(thread.project(), item));
                items.extend(thread.item());
                let mut owed = self.owed_by_client(matters);
                owed.retain(|(entry, _)| entry.item.as_deref().is_some_and(|item| items.contains(&item)));
                let sources = Sources::of([thread.first()].into_iter().chain(owed.iter().map(|(entry, _)| *entry)));
                let days = days_between(due, view.horizon(thread.first()));
                let waits = owed.into_iter().map(|(_, line)| line).collect();
                return sources.cite(Line::Late {
                    item: view.item_of(thread),
                    said: view.said_in(thread),
                    due,
                    days,
                    promised_for,
                    waits,
                });
            }
            let owed = if thread.is(Kind::Deadline) {
                Owed::Deadline
            } else if thread.waits() {
                Owed::Answer
            } else {
                Owed::Promise
            };
            let due = if thread.is(Kind::Deadline) { thread.due } else { promised_for.or(thread.due) };
            Sources::of([thread.first()]).cite(Line::Next {
                item: self.view.item_of(thread),
                said: view.said_in(thread),
                owed,
                due,
                is_past: due.is_some_and(|due| due < self.view.today),
            })
        };
        let again = view.ledger.sent_back().filter(|deadline| view.is_owed_again(deadline)).filter_map(|deadline| {
            let notes = &*deadline.sent_back.as_ref()?.notes;
            let item = view.item_name(deadline.project(), deadline.item());
            Some(Sources::of([notes]).cite(Line::ShowAgain { item, notes_on: notes.day() }))
        });
        threads.into_iter().map(line).chain(again).collect()
    }
}
