//! What should not wait for the next digest: work that has stopped, and a date that has been missed.

use anyhow::Result;
use serde_json::json;

use super::{
    Page, Templates,
    digest::{concerns, labelled},
    problems::{self, Rank},
    screen::with_one_source,
    waits,
};
use crate::{
    config::EVENING,
    ledger::Matter,
    markdown::{DOT, escape, with_ids},
    model::Time,
};

/// How many an alert spells out.
const ROOM: usize = 5;

pub struct Alarm {
    /// The same for as long as it stands.
    pub mark: String,
    /// When the work stopped, or the day ended.
    pub at: Time,
    line: String,
}

/// All that stand, misses first. A guess or a snoozed thread is none.
pub fn alarms(page: &Page, person: Option<&str>) -> Vec<Alarm> {
    let missed =
        problems::find(page).into_iter().filter(|problem| problem.rank == Rank::Missed).filter_map(|problem| {
            let (due, lines) = (page.ledger().thread(&problem.id)?.due?, problem.lines());
            let (mark, at) = (format!("missed {} {due}", problem.id), page.config().zone.at(due, EVENING));
            concerns(page, person, &lines).then(|| Alarm { mark, at, line: lines[0].clone() })
        });
    let blocked = |matter: &Matter| {
        let blocker = matter.blocker().filter(|_| matter.lead.snoozed_until.is_none())?;
        let stopped = blocker.stopped()?;
        let line =
            labelled("Blocked", &format!("{}: {}", page.home(blocker.project(), stopped), waits::line(page, matter)));
        let is_wanted = concerns(page, person, std::slice::from_ref(&line));
        is_wanted.then(|| Alarm { mark: format!("blocked {}", stopped.id), at: stopped.at, line })
    };
    let matters = problems::matters(page);
    missed.chain(matters.iter().flat_map(|matter| matter.holds.iter().chain([matter])).filter_map(blocked)).collect()
}

pub fn write(templates: &Templates, page: &Page, alarms: &[Alarm]) -> Result<String> {
    let studio = page.config().studio.as_deref().map_or(String::new(), |studio| escape(studio) + DOT);
    let mut lines: Vec<String> = alarms.iter().take(ROOM).map(|alarm| with_one_source(&alarm.line)).collect();
    lines.extend((alarms.len() > ROOM).then(|| format!("- {} more, which `daybook open` lists", alarms.len() - ROOM)));
    let all = json!({"title": format!("{studio}Alert{DOT}internal"), "lines": lines});
    Ok(with_ids(&templates.render("alert.md", &all)?))
}
