//! The projects that are at rest: nothing has been said in or about them for `lapse_days`. An old studio has many, and a
//! pass should cost nothing for them.

use std::collections::BTreeMap;

use chrono::Datelike;
use rayon::prelude::*;

use crate::{
    journal::{Files, Studio},
    ledger::{Deadline, Extra, ItemLog, Marker, Showing, Thread, View, assess::Assessment},
    model::{Entry, Kind, days_between},
    report::Templates,
    vault::{MEMORY, shortcuts::Mark},
};

/// All that the files of a project in which nothing is open take from the ledger, unless one of them lists entries.
#[derive(Default, Hash)]
struct Facts<'a> {
    approvals: Vec<&'a Entry>,
    deadlines: Vec<(&'a Deadline, &'a Thread, Marker)>,
    items: Vec<&'a ItemLog>,
    extras: Vec<&'a Extra>,
    showings: Vec<&'a Showing>,
}

/// Each by its id, with the mark of its files and of all that they are drawn from. One has no mark if it is to be drawn
/// in any case, because something in it grows older by the day or a file was edited.
pub(super) fn projects<'a>(
    assessment: &Assessment<'a>,
    studio: &Studio,
    templates: &Templates,
    files: &Files,
) -> BTreeMap<&'a str, Option<Mark>> {
    let (view, config) = (assessment.view, assessment.view.config());
    let is_resting = |id: &&str| {
        view.quiet_spell(id).is_some_and(|(last, _)| days_between(last, view.today) >= config.lapse_days.into())
    };
    let resting: Vec<&str> = config.projects.iter().map(|project| project.id.as_str()).filter(is_resting).collect();
    if resting.is_empty() {
        return BTreeMap::new();
    }
    let facts = facts(view, &resting);
    let common = Mark::of((studio.settings_mark(), templates.mark, view.today.year()));
    let mark = |id: &str| {
        let texts = files.mark_of_folder(&format!("{MEMORY}/{id}/"))?;
        let said =
            serde_json::to_string(&(view.notices(Some(id)), assessment.status(Some(id)), assessment.problems_in(id)))
                .ok()?;
        Some(Mark::of((common, id, facts.get(id)?, said, texts)))
    };
    resting.into_par_iter().map(|id| (id, mark(id))).collect()
}

/// Of those of the projects in which nothing is open.
fn facts<'a>(view: View<'a>, projects: &[&'a str]) -> foldhash::HashMap<&'a str, Facts<'a>> {
    let ledger = view.ledger;
    let mut all: foldhash::HashMap<&str, Facts> = projects.iter().map(|&id| (id, Facts::default())).collect();
    let open = view.open().into_iter().map(|standing| standing.thread.project());
    for id in open.chain(view.awaiting_review().map(|(showing, _)| showing.entry.project.as_deref())).flatten() {
        all.remove(id);
    }
    let mut file =
        |project: Option<&str>, add: &dyn Fn(&mut Facts<'a>)| project.and_then(|id| all.get_mut(id)).map(add);
    for entry in ledger.entries.iter().filter(|entry| entry.is(Kind::Approval)) {
        file(entry.project.as_deref(), &|facts| facts.approvals.push(entry));
    }
    for one in &ledger.deadlines {
        file(one.project(), &|facts| facts.deadlines.push((one, ledger.deadline_thread(one), view.marker(one))));
    }
    for ((project, _), log) in &ledger.items {
        file(project.as_deref(), &|facts| facts.items.push(log));
    }
    for extra in &ledger.extras {
        file(extra.first().project.as_deref(), &|facts| facts.extras.push(extra));
    }
    for showing in &ledger.showings {
        file(showing.entry.project.as_deref(), &|facts| facts.showings.push(showing));
    }
    all
}
