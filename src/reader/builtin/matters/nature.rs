//! What a matter is, and how it stands in the ledger.

use super::Case;
use crate::{
    ledger::{ItemState, Thread, assess::ProblemKind},
    model::{Audience, Date, Kind, Side, WorkStage, days_between},
    reader::builtin::features::Features,
};

pub(super) const TROUBLES: [ProblemKind; 10] = [
    ProblemKind::Missed,
    ProblemKind::SentBack,
    ProblemKind::AtRisk,
    ProblemKind::DueToday,
    ProblemKind::NewRound,
    ProblemKind::Blocked,
    ProblemKind::Waiting,
    ProblemKind::Overdue,
    ProblemKind::Rounds,
    ProblemKind::Promised,
];
/// Stands for a number of days where there is no such day.
const NEVER: f32 = 99.0;

pub(super) fn describe(case: &Case, features: &mut Features) {
    origin(case, features);
    thread(case, features);
    deadline(case, features);
    item(case, features);
}

impl Case<'_> {
    /// Up to the last day that is known of its chat.
    pub(super) fn days_since(&self, day: Option<Date>) -> f32 {
        day.map_or(NEVER, |day| days_between(day, self.view.horizon(self.first)) as f32)
    }
}

fn origin(case: &Case, features: &mut Features) {
    let (first, config) = (case.first, case.view.config());
    let side = case.view.ledger.author_side(first);
    features
        .flags("trouble", TROUBLES.map(|kind| case.suspect.problem.kind == kind))
        .flag("is to come", case.suspect.is_ahead)
        .flags("first's kinds", Kind::ALL.map(|kind| first.is(kind)))
        .flag("first is sure", first.sure)
        .flag("first has a date", first.due.is_some())
        .flag("first has a title", first.title.is_some())
        .flag("first has files", !first.files.is_empty())
        .flag("first closes", !first.closes.is_empty())
        .flag("first answers", !first.answers.is_empty())
        .flag("first is a draft", first.is_draft())
        .flag("first is final", first.stage == Some(WorkStage::Final))
        .flags("audience", [Audience::Client, Audience::Vendor].map(|audience| first.audience == audience))
        .flags("raised by", [Side::Client, Side::Vendor].map(|one| side == Some(one)))
        .flags("owed by", [Side::Studio, Side::Client, Side::Vendor].map(|one| case.owing == Some(one)))
        .flag("has an owner", case.owner.is_some())
        .flag("outsiders are listed", case.has_outside_chats())
        .flag("items are listed", config.projects.iter().any(|project| !project.items.is_empty()))
        .value("age", case.days_since(Some(first.day())))
        .value("days since raised", case.days_since(Some(case.latest.day())));
}

fn thread(case: &Case, features: &mut Features) {
    let (thread, matter) = (case.thread, case.suspect.matter.as_ref());
    let is = |holds: &dyn Fn(&Thread) -> bool| thread.is_some_and(holds);
    let chain = case.suspect.chain();
    let showing = case.view.ledger.showings.iter().find(|showing| showing.entry.id == case.first.id);
    let last_word = thread.map_or(showing.and_then(|one| one.last_word.as_deref()), |one| one.last_word.as_deref());
    let doubted_end = thread.and_then(|thread| thread.doubted_end.as_deref());
    features
        .flag("is a thread", thread.is_some())
        .flag("is a blocker", is(&|thread| thread.is(Kind::Blocker)))
        .flag("is a request", is(&|thread| thread.is(Kind::Request)))
        .value("sure entries", chain.iter().filter(|entry| entry.sure).count() as f32)
        .value("repeats", (chain.len() - 1) as f32)
        .value("chases", thread.map_or(0, Thread::times_chased) as f32)
        .flag("raised in two chats", case.first.id.chat() != case.latest.id.chat())
        .flag("latest closes", !case.latest.closes.is_empty())
        .value("days overdue", thread.and_then(|thread| thread.due).map_or(-NEVER, |due| case.days_since(Some(due))))
        .value("days since a guessed end", case.days_since(doubted_end.map(|end| end.day())))
        .flag("guessed end has a kind", doubted_end.is_some_and(|end| !end.kinds.is_empty()))
        .flag("was closed", is(&|thread| thread.closed_by.is_some()))
        .value("days since a reply", case.days_since(last_word.map(|word| word.day())))
        .flag("reply is a promise", last_word.is_some_and(|word| word.is(Kind::Commitment)))
        .flag("reply is a remark", last_word.is_some_and(|word| word.is_remark()))
        .flag("reply is a question", last_word.is_some_and(|word| word.is(Kind::Request)))
        .flag("has stopped work", matter.is_some_and(|matter| matter.stopped.is_some()))
        .value("restated", matter.map_or(0, |matter| matter.restated.len()) as f32)
        .value("promises", matter.map_or(0, |matter| matter.promises.len()) as f32)
        .value("holds", matter.map_or(0, |matter| matter.holds.len()) as f32);
}

fn deadline(case: &Case, features: &mut Features) {
    let ledger = case.view.ledger;
    let deadline = case.thread.and_then(|thread| ledger.deadline_of(thread));
    let notice = case.latest.due.map(|due| days_between(case.latest.day(), due));
    features
        .value("days of notice", notice.map_or(NEVER, |days| days as f32))
        .value("dates", deadline.map_or(0, |one| one.dates.len()) as f32)
        .value("times stated", deadline.map_or(0, |one| one.stated.len()) as f32)
        .flag("may have moved", deadline.is_some_and(|one| one.doubtful_move.is_some()))
        .flag("is more work", deadline.is_some_and(|one| one.is_more_work))
        .flag("was sent back", deadline.is_some_and(|one| one.sent_back.is_some()));
}

fn item(case: &Case, features: &mut Features) {
    let log = case.item.and_then(|item| case.view.ledger.item(case.project, item));
    let states = [ItemState::InProgress, ItemState::InReview, ItemState::ChangesAsked];
    let included = case.project.and_then(|id| case.view.config().project(id)?.rounds_included);
    let beyond = log.zip(included).map(|(log, included)| log.client_rounds.count() as f32 - included as f32);
    features
        .flag("has an item", case.item.is_some())
        .flags("item's state", states.map(|state| log.is_some_and(|log| log.state == state)))
        .flag("item is finished", log.is_some_and(|log| log.state.is_finished()))
        .flag("item has moved on", log.is_some_and(|log| log.state_since.at > case.latest.at))
        .flag("is the item's first", log.is_some_and(|log| log.briefed.id == case.first.id))
        .value("rounds beyond", beyond.unwrap_or(-NEVER));
}
