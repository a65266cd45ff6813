//! What the ledger has had since a matter was raised, on its item and in its chat.

use super::Case;
use crate::{
    ledger::{Thread, assess::ProblemKind},
    model::{Entry, Kind, WorkStage, add_days},
    reader::builtin::features::Features,
};

/// How many days before and after it was raised are looked at.
pub(super) const DAYS_BEFORE: i64 = 7;
const DAYS: i64 = 45;

pub(super) fn describe(case: &Case, features: &mut Features) {
    let (ledger, raised) = (case.view.ledger, case.latest.day());
    let since = case.entries_between(raised, add_days(raised, DAYS));
    let since: Vec<&Entry> = since.filter(|entry| entry.at > case.latest.at && !entry.is_remark()).collect();
    let is_on_item = |entry: &&Entry| {
        case.item.is_some() && entry.item.as_deref() == case.item && entry.project.as_deref() == case.project
    };
    let is_owing = |entry: &&Entry| case.may_owe(&entry.author, ledger.author_side(entry));
    let on_item: Vec<&Entry> = since.iter().copied().filter(is_on_item).collect();
    let here: Vec<&Entry> = since.iter().copied().filter(|entry| case.is_here(entry.id.chat())).collect();
    let owed_here: Vec<&Entry> = here.iter().copied().filter(is_owing).collect();
    let [on_item, here, owed_here] = [&on_item, &here, &owed_here].map(|entries| || entries.iter().copied());
    let is_unlinked = |entry: &&Entry| entry.closes.is_empty();
    let is_near_due = |entry: &&Entry| case.suspect.problem.due.is_some_and(|due| entry.day() >= add_days(due, -1));
    let is_delivery = |entry: &&Entry| entry.is(Kind::Delivery);
    let is_verdict = |entry: &&Entry| entry.is(Kind::Approval) || entry.is(Kind::Revision) || entry.is(Kind::Decision);

    features
        .values("on its item", by_kind(on_item()))
        .values("on its item, here", by_kind(here().filter(is_on_item)))
        .values("here, by who owes", by_kind(owed_here()))
        .value("item delivered by who owes", on_item().filter(is_delivery).filter(is_owing).count() as f32)
        .value("item delivered when due", on_item().filter(is_delivery).filter(is_near_due).count() as f32)
        .value("delivered here when due", owed_here().filter(is_delivery).filter(is_near_due).count() as f32)
        .value("delivered here for nothing", owed_here().filter(is_delivery).filter(is_unlinked).count() as f32)
        .value("verdicts here by who owes", owed_here().filter(is_verdict).count() as f32)
        .value("unblocked here", here().filter(|entry| entry.is(Kind::Unblocked)).count() as f32)
        .value("dates set here", here().filter(|entry| entry.is(Kind::Deadline)).count() as f32)
        .flag("item's final came", on_item().any(|entry| entry.stage == Some(WorkStage::Final) && is_delivery(&entry)))
        .flag("is plainly missed", is_plainly_missed(case))
        .flag("only drafts came", on_item().filter(is_delivery).all(Entry::is_draft))
        .value("days since the item came up", case.days_since(on_item().next_back().map(Entry::day)))
        .value(
            "closes by who owes",
            since.iter().copied().filter(|one| !is_unlinked(one)).filter(is_owing).count() as f32,
        );
    neighbours(case, features);
}

/// Whether an item's date has come and nothing but drafts has been seen of it since.
fn is_plainly_missed(case: &Case) -> bool {
    let ledger = case.view.ledger;
    let is_due = matches!(case.suspect.problem.kind, ProblemKind::Missed | ProblemKind::DueToday);
    let since = case.entries_after(case.latest);
    let may_settle = |entry: &Entry| {
        let is_handed_over = entry.is(Kind::Delivery) && case.may_owe(&entry.author, ledger.author_side(entry));
        let is_told = entry.audience == case.latest.audience || entry.stage == Some(WorkStage::Final);
        entry.is(Kind::Deadline) || (!entry.is_draft() && is_told && (is_handed_over || entry.is(Kind::Approval)))
    };
    let is_sent_back =
        case.thread.and_then(|thread| ledger.deadline_of(thread)).is_some_and(|one| one.sent_back.is_some());
    let mut on_item =
        since.filter(|entry| entry.item.as_deref() == case.item && entry.project.as_deref() == case.project);
    is_due && case.item.is_some() && (is_sent_back || !on_item.any(may_settle))
}

/// Whether a sure date has come, and its whole project has had nothing since that could have met or moved it.
pub(super) fn is_missed_in_silence(case: &Case) -> bool {
    let may_settle = |entry: &Entry| {
        let is_news =
            [Kind::Delivery, Kind::Approval, Kind::Deadline, Kind::Decision].iter().any(|&kind| entry.is(kind));
        (is_news || !entry.closes.is_empty()) && !entry.is_draft() && entry.project.as_deref() == case.project
    };
    case.first.sure && is_plainly_missed(case) && !case.entries_after(case.latest).any(may_settle)
}

/// Whether the client surely sent back what was to meet a deadline, and nothing has been shown or settled there since.
pub(super) fn stays_sent_back(case: &Case) -> bool {
    let ledger = case.view.ledger;
    let notes = case.thread.and_then(|thread| Some(&*ledger.deadline_of(thread)?.sent_back.as_ref()?.notes));
    let Some(notes) = notes.filter(|notes| notes.sure && case.first.sure) else { return false };
    let may_settle = |entry: &Entry| {
        let is_on_other_item = entry.sure && entry.item.is_some() && !entry.shares_item(notes);
        let is_news = entry.is(Kind::Delivery) || entry.is(Kind::Approval) || entry.is(Kind::Deadline);
        is_news && !is_on_other_item && entry.id.chat() == notes.id.chat()
    };
    !case.entries_after(notes).any(may_settle)
}

fn by_kind<'e>(entries: impl Iterator<Item = &'e Entry>) -> [f32; Kind::ALL.len()] {
    let mut counts = [0.0; Kind::ALL.len()];
    entries.flat_map(|entry| &entry.kinds).for_each(|&kind| counts[kind as usize] += 1.0);
    counts
}

/// A request and the promise that answers it, or a thing said twice, are often closed by one message that the reader
/// links to only one of them.
fn neighbours(case: &Case, features: &mut Features) {
    let (ledger, first) = (case.view.ledger, case.first);
    let is_other = |thread: &&Thread| thread.first().id != first.id;
    let has_ended = |thread: &&Thread| thread.end.as_ref().is_some_and(|end| end.entry.at > case.latest.at);
    let around = case.entries_between(add_days(first.day(), -DAYS_BEFORE), add_days(case.latest.day(), 14));
    let opened = around
        .filter(|entry| entry.opens())
        .filter_map(|entry| ledger.thread(&entry.id).filter(|one| one.first().id == entry.id));
    let opened: Vec<&Thread> = opened.filter(is_other).filter(|thread| thread.project() == case.project).collect();

    let is_answer =
        |thread: &&Thread| first.answers.contains(&thread.first().id) || thread.first().answers.contains(&first.id);
    let is_in_exchange = |thread: &&Thread| case.is_in_exchange(thread);
    let is_alike = |thread: &&Thread| {
        case.item.is_some() && thread.item() == case.item && first.kinds.iter().any(|&kind| thread.is(kind))
    };
    let has_same_owner = |thread: &&Thread| case.owner.is_some() && thread.owner() == case.owner;
    let has_same_date = |thread: &&Thread| thread.due.is_some() && thread.due == case.suspect.problem.due;
    let groups: [&dyn Fn(&&Thread) -> bool; 5] =
        [&is_answer, &is_in_exchange, &is_alike, &has_same_owner, &has_same_date];
    for is_in_group in groups {
        let group = || opened.iter().copied().filter(is_in_group);
        features
            .value("neighbours ended", group().filter(has_ended).count() as f32)
            .value("neighbours open", group().filter(|thread| thread.end.is_none()).count() as f32);
    }
}
