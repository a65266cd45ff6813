//! The rows of the trackers.

use std::collections::BTreeMap;

use serde::Serialize;
use strum::IntoEnumIterator;

use super::{Amount, DeadlineState, Party, Said, Source, Sources, Step, fact::Work};
use crate::{
    config::{ItemType, Named},
    ledger::{Deadline, Extra, ExtraState, ItemLog, ItemState, Marker, Standing, State, Thread, View},
    model::{Date, Entry, Kind, Side},
};

/// What a tracker covers. An absent or empty field stands for all.
pub struct Selection<'t> {
    pub view: View<'t>,
    pub project: Option<&'t str>,
    pub kinds: &'t [Kind],
    pub item_type: Option<ItemType>,
}

/// A row of any tracker, with what its list does not have left empty.
#[derive(Default, Serialize)]
pub struct Row {
    pub state: Option<RowState>,
    /// The entry that it stands for.
    pub said: Option<Said>,
    /// A deadline's latest wording.
    pub restated: Option<Said>,
    pub is_unsure: bool,
    pub kinds: Vec<&'static str>,
    pub chat: Option<String>,
    pub project: Option<String>,
    pub item: Option<String>,
    /// An edit finds its row by the source, so a message about several items has one row, with the others here.
    pub more_items: Vec<String>,
    pub work: Option<Work>,
    pub owner: Option<Party>,
    pub due: Option<Date>,
    pub days: Option<i64>,
    pub chases: Option<usize>,
    pub history: Vec<Step>,
    pub since: Option<Date>,
    pub amount: Option<Amount>,
    /// Which round of notes an extra is, if it is one beyond the allowance.
    pub round: Option<usize>,
    pub item_type: Option<String>,
    pub version: Option<String>,
    pub rounds: Option<usize>,
    pub client_rounds: Option<usize>,
    pub rounds_included: Option<u32>,
    pub briefed: Option<Source>,
    pub sources: Sources,
}

/// A language words each under `state`, by its kind.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum RowState {
    Snoozed {
        until: Date,
    },
    NotRead {
        since: Date,
    },
    Unsure,
    Thread {
        state: State,
    },
    /// `is_next` is for the first date of those that are not near yet.
    Deadline {
        state: DeadlineState,
        is_next: bool,
    },
    InReview {
        unread_since: Option<Date>,
    },
    /// `by` is absent where a person recorded it.
    Approved {
        by: Option<Side>,
    },
    Extra {
        state: ExtraState,
    },
    Item(ItemStanding),
    NoNews,
}

#[derive(Clone, Serialize)]
pub struct ItemStanding {
    pub state: ItemState,
    /// An approval on the way is not the end of an item that is still due.
    pub is_interim: bool,
    pub is_blocked: bool,
    /// What is known in place of "in progress", which no message has said.
    pub unshown: Option<Unshown>,
}

/// An item that the client has not been shown. A language words each under `unshown`.
#[derive(Clone, Copy, Serialize, strum::EnumIter)]
#[serde(rename_all = "snake_case")]
pub enum Unshown {
    SignedOff,
    Delivered,
    /// Something about it is open.
    Owed,
    /// It may have gone out as a part of something else, as a film's music does.
    Idle,
}

/// The sure extras in one state. Currencies are never added to each other.
#[derive(Serialize)]
pub struct ExtraTotal {
    pub state: ExtraState,
    pub count: usize,
    pub sums: Vec<Amount>,
    pub unpriced: usize,
}

impl ExtraTotal {
    pub fn of(extras: &[&Extra]) -> Vec<ExtraTotal> {
        let total = |state: ExtraState| {
            let these: Vec<_> = extras.iter().filter(|extra| extra.state == state && extra.is_sure()).collect();
            let mut sums: BTreeMap<&str, u64> = BTreeMap::new();
            for amount in these.iter().filter_map(|extra| extra.amount.as_ref()) {
                *sums.entry(&amount.currency).or_default() += amount.cents;
            }
            let sums = sums.into_iter().map(|(currency, cents)| Amount { cents, unit: currency.to_owned() });
            let unpriced = these.iter().filter(|extra| extra.amount.is_none() && !extra.shares_price).count();
            ExtraTotal { state, count: these.len(), sums: sums.collect(), unpriced }
        };
        ExtraState::iter().map(total).filter(|total| total.count > 0).collect()
    }
}

impl View<'_> {
    pub(super) fn item_standing(&self, log: &ItemLog) -> ItemStanding {
        let is_due =
            |thread: &Thread| thread.is(Kind::Deadline) && thread.is_sure() && thread.first().shares_item(&log.briefed);
        let is_approved = log.state == ItemState::Approved && !log.state_since.id.is_hand();
        let is_older = |thread: &Thread| {
            self.ledger.deadline_of(thread).is_none_or(|one| one.first().entry.at < log.state_since.at)
        };
        let is_draft = log.shown.as_ref().is_some_and(|shown| shown.is_draft()) && log.state_since.is_draft();
        let is_interim = is_approved
            && (is_draft || self.ledger.open_on(self.today).any(|thread| is_due(thread) && is_older(thread)));
        let is_stopped = |thread: &Thread| {
            thread.is(Kind::Blocker) && self.believes(thread) && thread.first().shares_item(&log.briefed)
        };
        let unshown = || match &log.in_house {
            Some(last) if last.is(Kind::Approval) => Unshown::SignedOff,
            _ if self.ledger.open_on(self.today).any(|thread| thread.first().shares_item(&log.briefed)) => {
                Unshown::Owed
            }
            Some(_) => Unshown::Delivered,
            None => Unshown::Idle,
        };
        let is_unshown = log.state == ItemState::InProgress && log.shown.is_none() && !log.state_since.id.is_hand();
        ItemStanding {
            state: log.state.clone(),
            is_interim,
            is_blocked: self.ledger.open_on(self.today).any(is_stopped),
            unshown: is_unshown.then(unshown),
        }
    }
}

impl<'t> Selection<'t> {
    pub fn covers(&self, project: Option<&str>) -> bool {
        self.project.is_none() || self.project == project
    }

    fn takes(&self, kinds: &[Kind]) -> bool {
        self.kinds.is_empty() || kinds.iter().any(|kind| self.kinds.contains(kind))
    }

    /// Newest first.
    fn listed(&self) -> impl Iterator<Item = &'t Entry> {
        self.view.ledger.listed().rev().map(|entry| &**entry).filter(|entry| self.covers(entry.project.as_deref()))
    }

    /// The entry is cited first, which names the row.
    fn row<'e>(&self, entry: &'e Entry, also: impl IntoIterator<Item = &'e Entry>) -> Row {
        let (view, project) = (self.view, entry.project.as_deref());
        Row {
            said: Some(view.said(entry)),
            is_unsure: !entry.sure,
            kinds: entry.labels(),
            chat: Some(entry.chat.clone()),
            project: project.map(|id| view.config().project_name(id).to_owned()),
            item: view.item_name(project, entry.item.as_deref()),
            owner: entry.to.as_deref().map(|to| view.person(to)),
            due: entry.due,
            sources: Sources::of([entry].into_iter().chain(also)),
            ..Row::default()
        }
    }

    pub fn entries(&self) -> Vec<Row> {
        let row = |entry: &Entry| Row { more_items: self.view.more_item_names(entry), ..self.row(entry, []) };
        self.listed().filter(|entry| self.takes(&entry.kinds)).map(row).collect()
    }

    /// Worst first, and then what awaits review.
    pub fn threads(&self) -> Vec<Row> {
        let mut open = self.view.open_where(|thread| self.covers(thread.project()) && self.takes(&thread.kinds));
        open.sort_by_key(|standing| (!self.view.believes(standing.thread), standing.state));
        let mut rows: Vec<Row> = open.iter().map(|standing| self.thread(standing)).collect();
        if self.kinds.is_empty() {
            rows.extend(self.awaiting_review());
        }
        rows
    }

    fn thread(&self, standing: &Standing) -> Row {
        let thread = standing.thread;
        let state = match (standing.snoozed_until, standing.unread_since) {
            (Some(until), _) => RowState::Snoozed { until },
            (_, Some(since)) => RowState::NotRead { since: since.date_naive() },
            _ if !self.view.believes(thread) => RowState::Unsure,
            _ => RowState::Thread { state: standing.state },
        };
        Row {
            state: Some(state),
            said: Some(self.view.said_in(thread)),
            kinds: thread.kinds.iter().map(|kind| kind.name()).collect(),
            item: self.view.item_of(thread),
            owner: self.view.owner(thread),
            days: Some(standing.days),
            chases: Some(thread.times_chased()),
            due: thread.due,
            ..self.row(thread.first(), [thread.latest()])
        }
    }

    fn awaiting_review(&self) -> Vec<Row> {
        let view = &self.view;
        let all: Vec<_> = view.awaiting_review_where(|shown| self.covers(shown.project.as_deref())).collect();
        let mut rows = Vec::new();
        for shown_together in all.chunk_by(|(one, _), (next, _)| one.entry.id == next.entry.id) {
            let (showing, days) = shown_together[0];
            let project = showing.entry.project.as_deref();
            let others = shown_together[1..].iter().map(|(other, _)| other.entry.item.as_deref());
            rows.push(Row {
                state: Some(RowState::InReview { unread_since: view.unread_since(&showing.entry) }),
                work: Some(view.work(showing)),
                more_items: others.filter_map(|item| view.item_name(project, item)).collect(),
                owner: Some(view.side(Side::Client, project)),
                days: Some(days),
                ..self.row(&showing.entry, [])
            });
        }
        rows
    }

    /// What awaits review, and then the approvals, newest first.
    pub fn approvals(&self) -> Vec<Row> {
        let mut rows = self.awaiting_review();
        for entry in self.view.ledger.approvals(self.project).rev() {
            let by = (!entry.id.is_hand()).then(|| self.view.ledger.author_side(entry).unwrap_or_default());
            let more_items = self.view.more_item_names(entry);
            rows.push(Row { state: Some(RowState::Approved { by }), more_items, ..self.row(entry, []) });
        }
        rows
    }

    /// Worst first, and those that are over by their date.
    pub fn deadlines(&self) -> Vec<Row> {
        let view = self.view;
        let covered = view.ledger.deadlines.iter().filter(|deadline| self.covers(deadline.project()));
        let mut all: Vec<(Marker, &Deadline)> = covered.map(|deadline| (view.marker(deadline), deadline)).collect();
        all.sort_by_key(|(marker, deadline)| ((*marker).min(Marker::MetLate), deadline.current().date));
        let next = all.iter().find(|(marker, deadline)| *marker == Marker::Later && deadline.is_sure());
        let next = next.map(|(_, deadline)| deadline.current().date);

        let row = |&(_, deadline): &(Marker, &Deadline)| {
            let due = deadline.current().date;
            let worded = deadline.dates.iter().rfind(|dated| !dated.entry.text.is_empty()).unwrap_or(deadline.first());
            // The state says what became of the present date.
            let mut history = view.steps(deadline);
            history.iter_mut().for_each(|step| step.is_missed &= step.date != due);
            let later =
                deadline.dates.iter().map(|dated| &*dated.entry).chain(deadline.end.as_ref().map(|end| &*end.entry));
            Row {
                state: Some(RowState::Deadline { state: view.deadline_state(deadline), is_next: Some(due) == next }),
                due: Some(due),
                item: view.item_name(deadline.project(), deadline.item()),
                restated: Some(view.said(&worded.entry)),
                owner: view
                    .owner(view.ledger.deadline_thread(deadline))
                    .filter(|owner| owner.side != Some(Side::Studio)),
                history,
                ..self.row(&deadline.first().entry, later)
            }
        };
        all.iter().map(row).collect()
    }

    pub fn covered_extras(&self) -> Vec<&'t Extra> {
        self.view.ledger.extras.iter().filter(|extra| self.covers(extra.first().project.as_deref())).collect()
    }

    pub fn extras(&self) -> Vec<Row> {
        let row = |extra: &Extra| Row {
            state: Some(RowState::Extra { state: extra.state }),
            since: Some(extra.since.day()),
            said: Some(self.view.asking(extra)),
            round: extra.round,
            amount: extra.amount.as_ref().map(Into::into),
            ..self.row(extra.first(), extra.evidence())
        };
        self.covered_extras().into_iter().map(row).collect()
    }

    pub fn extra_totals(&self) -> Vec<ExtraTotal> {
        ExtraTotal::of(&self.covered_extras())
    }

    /// Those in the settings, then those that only entries name.
    pub fn items(&self) -> Vec<Row> {
        let (config, ledger) = (self.view.config(), self.view.ledger);
        let mut all: Vec<(Option<&str>, &str, &str)> = Vec::new();
        for project in &config.projects {
            all.extend(project.items.iter().map(|item| (Some(project.id()), item.id(), item.r#type.name())));
        }
        for ((project, id), log) in
            ledger.items.iter().filter(|((project, id), _)| config.item(project.as_deref(), id).is_none())
        {
            all.push((project.as_deref(), id, log.item_type.as_deref().unwrap_or(ItemType::Other.name())));
        }
        all.retain(|&(project, _, of_type)| {
            self.covers(project) && self.item_type.is_none_or(|wanted| wanted.name() == of_type)
        });

        let row = |(project, id, of_type): (Option<&str>, &str, &str)| {
            let row = match ledger.item(project, id) {
                Some(log) if log.state == ItemState::Dropped => return None,
                Some(log) => self.item(log),
                None => Row { state: Some(RowState::NoNews), ..Row::default() },
            };
            Some(Row {
                project: project.map(|id| config.project_name(id).to_owned()),
                item: self.view.item_name(project, Some(id)),
                item_type: Some(of_type.to_owned()),
                ..row
            })
        };
        all.into_iter().filter_map(row).collect()
    }

    /// Its owner is whoever has the ball.
    fn item(&self, log: &ItemLog) -> Row {
        let (view, project) = (self.view, log.briefed.project.as_deref());
        let is_its = |thread: &&Thread| {
            thread.is_sure() && thread.project() == project && thread.item() == log.briefed.item.as_deref()
        };
        let open: Vec<&Thread> = view.ledger.open_on(view.today).filter(is_its).collect();
        let blocker = open.iter().find(|thread| thread.is(Kind::Blocker));
        let due = open.iter().filter(|thread| thread.is(Kind::Deadline)).filter_map(|thread| thread.due).min();

        let is_with_client = view.ledger.showings.iter().any(|showing| showing.entry.shares_item(&log.briefed));
        let side = if is_with_client { Side::Client } else { Side::Studio };
        let is_over = log.state.is_finished() && due.is_none();
        let named = log.ball.as_deref().map(|ball| view.person(ball)).or_else(|| view.owner(blocker?));
        Row {
            state: Some(RowState::Item(ItemStanding { is_blocked: blocker.is_some(), ..view.item_standing(log) })),
            owner: named.or_else(|| (!is_over).then(|| view.side(side, project))),
            due,
            version: log.version.clone(),
            rounds: Some(log.rounds.count()),
            client_rounds: Some(log.client_rounds.count()),
            rounds_included: project.and_then(|id| view.config().project(id)?.rounds_included),
            briefed: Some(Source::from(&*log.briefed)),
            sources: Sources::of([&*log.state_since].into_iter().chain(blocker.map(|blocker| blocker.first()))),
            ..Row::default()
        }
    }
}
