//! A question for the producer: what a yes and a no do to the record, and what a yes would change.

use std::sync::Arc;

use serde_json::{Value, json};

use super::row::{Row, Rows, Verb};
use crate::{
    action::{
        OpenedVault,
        correct::{Fields, Fix, Verdict},
    },
    ledger::{
        View,
        assess::{Assessment, Fact, Problem},
    },
    model::{By, Id, Kind},
};

/// What a yes says.
enum Yes<'q> {
    /// This guess, that the matter has ended or moved, is right.
    Confirms(&'q Id),
    /// It was settled where daybook did not see it.
    Closes,
}

/// `None` for a question that takes a form to answer, such as one about a price.
fn yes(question: &Problem) -> Option<Yes<'_>> {
    match &question.fact.value {
        Fact::MayHaveEnded { by, .. } | Fact::MayHaveMoved { by, .. } => Some(Yes::Confirms(&by.id)),
        Fact::MayBeOpen { .. } | Fact::MayBeInReview { .. } => Some(Yes::Closes),
        _ => None,
    }
}

/// Each entry, and what the answer does to it.
pub fn verdicts(rows: &Rows, question: &Problem, is_yes: bool) -> Vec<(Id, Verdict)> {
    let own = |verdict| (question.id.clone(), verdict);
    match yes(question) {
        Some(Yes::Confirms(guess)) if is_yes => vec![(guess.clone(), Verdict::Confirm)],
        Some(Yes::Confirms(guess)) => vec![(guess.clone(), denial(rows, question, guess)), own(Verdict::Confirm)],
        Some(Yes::Closes) if is_yes => vec![own(Verdict::Close { on: None, outcome: None })],
        Some(Yes::Closes) => vec![own(Verdict::Confirm)],
        None => Vec::new(),
    }
}

/// A guess loses its link to the matter. It is struck if it says nothing else, or would end or move the matter without a link.
fn denial(rows: &Rows, question: &Problem, guess: &Id) -> Verdict {
    let Some(entry) = rows.entry(guess) else { return Verdict::Strike };
    let is_about = |closed: &&Id| rows.thread(closed).is_some_and(|thread| thread.first().id == question.id);
    let remove_closes: Vec<String> = entry.closes.iter().filter(is_about).map(Id::to_string).collect();
    let says_more = !entry.kinds.is_empty() || entry.closes.len() > remove_closes.len();
    let needs_no_link = [Kind::Delivery, Kind::Approval, Kind::Deadline].into_iter().any(|kind| entry.is(kind));
    if remove_closes.is_empty() || !says_more || needs_no_link {
        return Verdict::Strike;
    }
    Verdict::Fix(Box::new(Fix { fields: Fields { remove_closes, ..Fields::default() }, ..Fix::default() }))
}

pub fn row(opened: &OpenedVault, rows: &Rows, assessment: &Assessment, question: &Problem) -> Row {
    let row = rows.problem(question);
    let effect = match yes(question) {
        Some(Yes::Confirms(guess)) => {
            rows.page.say_plainly("site.day.effect", effect(opened, rows, assessment, question, guess))
        }
        Some(Yes::Closes) => rows.page.say_plainly("site.day.closes", ()),
        None => return row,
    };
    let snooze = rows.verbs(&question.id).into_iter().filter(|verb| *verb == Verb::Snooze);
    let verbs = [Verb::Yes, Verb::No].into_iter().chain(snooze).chain([Verb::Fix]);
    Row { effect: Some(effect), buttons: verbs.map(Into::into).collect(), ..row }
}

/// Assesses the day again with the guess confirmed, and gives the difference.
fn effect(opened: &OpenedVault, rows: &Rows, before: &Assessment, question: &Problem, guess: &Id) -> Value {
    let mut journals = opened.journals.clone();
    for entry in journals.entries.iter_mut().filter(|entry| entry.id == *guess).map(Arc::make_mut) {
        (entry.sure, entry.by) = (true, By::Hand);
    }
    let ledger = journals.ledger(&opened.studio, opened.now);
    let after = Assessment::of(View::new(&ledger, before.view.coverage, opened.now));
    let only_in = |one: &Assessment, other: &Assessment| -> Vec<Value> {
        let is_shared =
            |own: &Problem| other.problems.iter().any(|theirs| theirs.id == own.id && theirs.kind == own.kind);
        let own = one.problems.iter().filter(|own| !is_shared(own));
        own.map(|own| json!({"label": rows.page.language.name("label", own.kind.name()), "title": own.title})).collect()
    };
    let moves_to = if let Fact::MayHaveMoved { to, .. } = question.fact.value { Some(to) } else { None };
    json!({"moves_to": moves_to, "cleared": only_in(before, &after), "raised": only_in(&after, before)})
}
