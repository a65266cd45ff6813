//! A pass that records something done by hand, and knows afterwards whether it did.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::{
    action::OpenedVault,
    journal::Journals,
    model::Id,
    pass::{self, Outcome, Pass, RunContext, Scope, Totals},
};

/// Git can fail after the journals have the new lines, as when another program holds its lock. The work is then done, and
/// the next pass finishes the commit, so that is a warning and no failure.
pub fn record<T: Clone>(
    context: RunContext,
    subject: &str,
    mut work: impl FnMut(&mut Pass) -> Result<T>,
) -> Result<Outcome<T>> {
    context.vault.config()?;
    let mut attempt = None;
    let outcome = pass::run(context, Scope::Change, subject, |pass| {
        let before = hand_lines(pass.journals());
        let value = work(pass)?;
        attempt = Some((value.clone(), lines_since(&before, pass.journals())));
        Ok(value)
    });
    let is_on_disk = |lines: &[Id]| {
        let written = OpenedVault::open(context.vault, context.now).map(|opened| hand_lines(&opened.journals));
        written.is_ok_and(|written| !lines.is_empty() && lines.iter().all(|line| written.contains(line)))
    };
    outcome.or_else(|cause| {
        let Some((value, lines)) = attempt.filter(|(_, lines)| is_on_disk(lines)) else { return Err(cause) };
        context.reporter.warn(&format!("it is in the journal, and the next pass will finish its commit: {cause:#}"));
        let hand_edits = lines.len();
        Ok(Outcome {
            value,
            totals: Totals { new_entries: 0, hand_edits, files_written: 1, latest: None, is_partial: true },
        })
    })
}

pub fn hand_lines(journals: &Journals) -> BTreeSet<Id> {
    let entries = journals.entries.iter().map(|entry| &entry.id).filter(|id| id.is_hand());
    entries.chain(journals.corrections.iter().map(|correction| &correction.id)).cloned().collect()
}

/// In the order in which they were made.
pub fn lines_since(before: &BTreeSet<Id>, journals: &Journals) -> Vec<Id> {
    let mut lines: Vec<Id> = hand_lines(journals).difference(before).cloned().collect();
    lines.sort_by_key(|id| (id.chat().to_owned(), id.key().parse::<u32>().ok()));
    lines
}
