//! An incident review: what happened in a project, from its entries alone.

mod lateness;
mod tables;

pub use tables::{BlockerRow, EventRow, ExtraRow, ItemRow, WaitingRow};

use serde::Serialize;

use crate::{
    config::{Named, Project},
    ledger::{DaysBySide, Deadline, Extra, ItemLog, Standing, Thread, View},
    model::{Audience, Date, Entry, Id, Kind, Money},
};

/// What a review covers: a project or one of its items, a period and an audience.
pub struct Review<'a> {
    /// On the review's last day. For a client it holds only what they may see.
    pub view: View<'a>,
    pub project: &'a Project,
    /// The project's, oldest first.
    pub threads: Vec<&'a Thread>,
    pub item: Option<&'a str>,
    pub since: Option<Date>,
    pub audience: Audience,
    /// The entries that it may list, with their corrections, in order.
    pub entries: Vec<Entry>,
    /// What the producer has released to a client, in their own words.
    pub released: Vec<Entry>,
}

/// A review as `--json` prints it.
#[derive(Serialize)]
pub struct Json<'a> {
    project: &'a str,
    audience: Audience,
    chronology: Vec<&'a Entry>,
    blockers: Vec<Standing<'a>>,
    scope: Vec<&'a Entry>,
    extras: Vec<ExtraJson<'a>>,
    waiting_days: DaysBySide,
    stopped_days: DaysBySide,
    items: Vec<ItemJson<'a>>,
}

#[derive(Serialize)]
struct ExtraJson<'a> {
    id: &'a Id,
    state: &'a str,
    amount: Option<&'a Money>,
    currency: Option<&'a str>,
    since: Date,
}

#[derive(Serialize)]
struct ItemJson<'a> {
    id: &'a str,
    briefed: &'a Id,
    state: &'a str,
    rounds: usize,
    client_rounds: usize,
    deadlines: &'a [Date],
    misses: Vec<Date>,
}

impl<'a> Review<'a> {
    fn covers(&self, project: Option<&str>, item: Option<&str>) -> bool {
        project == Some(self.project.id()) && self.item.is_none_or(|wanted| item == Some(wanted))
    }

    /// As [`Review::covers`], but a wait on something that the item needs is a wait on the item.
    fn is_held_by(&self, thread: &Thread) -> bool {
        let needs = self.item.map_or(Vec::new(), |item| self.view.needs(thread.project(), item));
        let is_needed =
            thread.project() == Some(self.project.id()) && thread.item().is_some_and(|item| needs.contains(&item));
        is_needed || self.covers(thread.project(), thread.item())
    }

    fn reaches(&self, day: Date) -> bool {
        self.since.is_none_or(|since| day >= since)
    }

    /// The entries of the period, oldest first.
    pub fn chronology(&self) -> Vec<&Entry> {
        let mut entries: Vec<&Entry> = self.entries.iter().chain(&self.released).collect();
        entries.retain(|entry| {
            self.reaches(entry.day())
                && entry.at <= self.view.now
                && entry.project.as_deref() == Some(self.project.id())
                && self.item.is_none_or(|item| entry.is_about(item))
        });
        entries.sort_by_key(|entry| entry.at);
        entries
    }

    /// The requests and blockers that were open at some time in the period.
    fn waits(&self) -> impl Iterator<Item = &'a Thread> {
        let waits = self
            .threads
            .iter()
            .copied()
            .filter(|thread| thread.waits() && !thread.is_in_hand() && self.is_held_by(thread));
        waits.filter(|thread| self.reaches(self.view.waited_until(thread)))
    }

    pub fn blockers(&self) -> impl Iterator<Item = &'a Thread> {
        self.waits().filter(|thread| thread.is(Kind::Blocker))
    }

    /// The request, open when work stopped, that a blocker most likely follows from.
    fn cause_of(&self, blocker: &Thread) -> Option<&'a Thread> {
        let stopped = blocker.stopped()?;
        let was_open = |request: &&Thread| {
            let is_plain = request.is(Kind::Request) && !request.first().is(Kind::Blocker);
            is_plain
                && request.first().id != blocker.first().id
                && request.first().at < stopped.at
                && request.end.as_ref().is_none_or(|end| end.follows(stopped))
        };
        let requests = self.threads.iter().copied().filter(was_open);
        let related = requests.filter_map(|request| Some((self.view.ledger.kinship(request, blocker)?, request)));
        related.max_by_key(|(score, _)| *score).map(|(_, request)| request)
    }

    fn extras(&self) -> Vec<&'a Extra> {
        let is_ours =
            |extra: &&Extra| extra.story.iter().any(|told| self.covers(told.project.as_deref(), told.item.as_deref()));
        let extras = self.view.ledger.extras.iter().filter(|extra| extra.round.is_none()).filter(is_ours);
        extras.filter(|extra| extra.state.is_undecided() || self.reaches(extra.latest().day())).collect()
    }

    /// In the order in which they were briefed.
    pub fn items(&self) -> Vec<(&'a str, &'a ItemLog)> {
        let items =
            self.view.ledger.items.iter().filter(|((project, id), _)| self.covers(project.as_deref(), Some(id)));
        let mut items: Vec<(&str, &ItemLog)> = items.map(|((_, id), log)| (id.as_str(), log)).collect();
        items.sort_by_key(|(_, log)| log.briefed.at);
        items
    }

    pub fn deadlines(&self) -> impl Iterator<Item = &'a Deadline> {
        let ours =
            self.view.ledger.deadlines.iter().filter(|deadline| self.covers(deadline.project(), deadline.item()));
        ours.filter(|deadline| deadline.end.as_ref().is_none_or(|end| self.reaches(end.day())))
    }

    /// The days on which something that was asked for waited on each side, and those on which work stood still for it.
    fn days_waited(&self) -> (DaysBySide, DaysBySide) {
        let from = |day: Date| self.since.map_or(day, |since| since.max(day));
        let sure = || self.waits().filter(|thread| self.view.believes(thread));
        let asked = sure().map(|thread| (thread, from(thread.first().day())));
        let stopped = sure().filter_map(|thread| Some((thread, from(thread.stopped()?.day()))));
        (self.view.days_by_side(asked), self.view.days_by_side(stopped))
    }

    /// What a timeline marks. A sign-off in-house would read as the client's.
    pub fn milestones(&self) -> Vec<&Entry> {
        let mut entries = self.chronology();
        let has_client = entries.iter().any(|entry| entry.audience == Audience::Client);
        entries.retain(|entry| entry.sure && (!has_client || entry.audience == Audience::Client || entry.id.is_hand()));
        entries
    }

    pub fn json(&self) -> Json<'_> {
        let (chronology, (waiting_days, stopped_days)) = (self.chronology(), self.days_waited());
        let extra = |extra: &'a Extra| ExtraJson {
            id: &extra.first().id,
            state: extra.state.name(),
            amount: extra.amount.as_ref(),
            currency: extra.amount.as_ref().map(|amount| &*amount.currency),
            since: extra.since.day(),
        };
        let item = |(id, log): (&'a str, &'a ItemLog)| ItemJson {
            id,
            briefed: &log.briefed.id,
            state: log.state.name(),
            rounds: log.rounds.count(),
            client_rounds: log.client_rounds.count(),
            deadlines: &log.dates,
            misses: self
                .deadlines()
                .filter(|d| d.item() == Some(id))
                .flat_map(|d| self.view.steps(d))
                .filter(|step| step.is_missed)
                .map(|step| step.date)
                .collect(),
        };
        Json {
            project: self.project.id(),
            audience: self.audience,
            blockers: self.blockers().map(|thread| self.view.standing(thread)).collect(),
            scope: chronology.iter().copied().filter(|entry| entry.is(Kind::Scope)).collect(),
            extras: self.extras().into_iter().map(extra).collect(),
            items: self.items().into_iter().map(item).collect(),
            chronology,
            waiting_days,
            stopped_days,
        }
    }
}
