//! Gives the entries of format 1 the fields of format 2.
//!
//! Format 1 worked an extra's state out on every replay, and stored it only in the project's tracker. So that no state
//! changes, it is taken from there. The rules fill in for a project that has no such tracker.

use std::{collections::BTreeSet, sync::Arc};

use super::{describe, extras};
use crate::{
    config::FORMAT,
    journal::{Files, Journals, Studio},
    ledger::Ledger,
    markdown::{cited, table::Table},
    model::{Date, Entry, ExtraState, Id, Kind},
    vault::{MEMORY, layout::DIRECTORY},
};

/// The directory's front matter key for the format of the journals.
pub const KEY: &str = "format";

/// An extra as its row had it.
struct Stored {
    /// The asking first.
    cited: Vec<Id>,
    state: ExtraState,
    /// The entry that put it in that state.
    since: Option<Id>,
}

pub fn is_due(files: &Files) -> bool {
    let format = files.get(DIRECTORY).map(|file| file.truth().front.get::<u32>(KEY).ok().flatten().unwrap_or(1));
    format.is_some_and(|format| format < FORMAT)
}

/// Returns the days whose entries have changed.
pub fn entries(journals: &mut Journals, files: &Files, studio: &Studio) -> BTreeSet<Date> {
    let rows = studio.config.projects.iter().map(|project| (&*project.id, stored(&project.id, files, journals)));
    let rows: foldhash::HashMap<&str, Vec<Stored>> = rows.filter_map(|(id, rows)| Some((id, rows?))).collect();
    let (mut ledger, mut days) = (Ledger::new(&studio.config), BTreeSet::new());
    for old in &mut journals.entries {
        if !old.id.is_hand() && old.title.is_none() && old.state.is_none() && old.extras.is_empty() {
            let mut entry = Entry::clone(old);
            describe(&mut entry, &old.text, &ledger);
            extras::fill(&mut entry, &old.text, &ledger);
            entry.sure = old.sure;
            if let Some(rows) = entry.project.as_deref().and_then(|id| rows.get(id)) {
                keep_states(&mut entry, rows, &ledger);
            }
            days.extend((entry != **old).then(|| entry.day()));
            *old = Arc::new(entry);
        }
        ledger.push(old.clone());
    }
    days
}

fn stored(project: &str, files: &Files, journals: &Journals) -> Option<Vec<Stored>> {
    let tracker = files.get(&format!("{MEMORY}/{project}/out-of-scope.md"))?;
    let table = Table::all(tracker.truth()).into_iter().find(|table| table.column("Source").is_some())?;
    let row = |row: usize| {
        let (cited, day) = (cited(table.cell(row, "Source")?), table.cell(row, "Since")?.parse::<Date>().ok()?);
        let since = cited.iter().rfind(|id| journals.entry(id).is_some_and(|entry| entry.day() == day)).cloned();
        Some(Stored { cited, since, state: ExtraState::named(table.cell(row, "State")?)? })
    };
    table.column("State").and(table.column("Since"))?;
    Some((0..table.rows.len()).filter_map(row).filter(|stored| !stored.cited.is_empty()).collect())
}

fn keep_states(entry: &mut Entry, rows: &[Stored], ledger: &Ledger) {
    let is_first = rows.iter().any(|row| row.cited[0] == entry.id);
    let citing: Vec<Id> =
        rows.iter().filter(|row| row.cited[1..].contains(&entry.id)).map(|row| row.cited[0].clone()).collect();
    let decided = rows.iter().find(|row| row.since.as_ref() == Some(&entry.id) && row.state != ExtraState::Asked);
    let is_quote = entry.state.as_deref() == Some(ExtraState::Quoted.name());
    let is_earlier_quote =
        is_quote && rows.iter().any(|row| citing.contains(&row.cited[0]) && row.state != ExtraState::Asked);
    // An ask that had no row of its own was part of another.
    let is_part = entry.is(Kind::Scope) && !is_first && citing.is_empty();
    entry.declines.clear();
    if is_part && entry.extras.is_empty() {
        let mut earlier = rows.iter().map(|row| &row.cited[0]).filter(|id| ledger.extras_with(id).next().is_some());
        entry.extras.extend(earlier.next_back().cloned());
    } else if !is_part {
        entry.extras = citing.into_iter().filter(|_| !is_first).collect();
    }
    let stays_quote =
        is_earlier_quote || (is_quote && entry.is(Kind::Delivery) && !entry.is(Kind::Scope) && entry.extras.is_empty());
    entry.state =
        decided.map(|row| row.state).or(stays_quote.then_some(ExtraState::Quoted)).map(|state| state.name().to_owned());
}
