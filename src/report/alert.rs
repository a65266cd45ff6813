//! A short post for what should not wait for the next digest.

use anyhow::Result;
use serde_json::json;

use super::{Page, Templates};
use crate::{ledger::assess::Alarm, markdown::with_ids};

/// How many an alert spells out.
const ROOM: usize = 5;

pub fn write(templates: &Templates, page: &Page, alarms: &[Alarm]) -> Result<String> {
    let problems: Vec<_> = alarms.iter().map(|alarm| &alarm.problem).collect();
    let shown = problems.iter().take(ROOM).map(|problem| page.problem(problem, &page.label(problem.kind)));
    let mut lines: Vec<String> = shown.map(|lines| page.short_line(&lines[0])).collect();
    lines.extend((alarms.len() > ROOM).then(|| format!("- {}", page.say("alert.more", alarms.len() - ROOM))));
    let variables = json!({"title": page.say("alert.title", &page.config().studio), "lines": lines});
    Ok(with_ids(&templates.render("alert.md", &page.style, &variables, || json!({"problems": problems}))?))
}
