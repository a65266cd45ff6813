//! A status update for a project's client.

use anyhow::Result;

use super::{Brief, Page, Templates};
use crate::{
    config::{Named, Project},
    ledger::assess::{Assessment, Cited, update::Line},
    model::{Date, Id},
};

/// Also returns the messages that its lines rest on.
pub fn write(templates: &Templates, page: &Page, project: &Project, since: Option<Date>) -> Result<(String, Vec<Id>)> {
    let update = Assessment::of(page.view).update(since);
    let notices = update.read_to.iter().map(|day| page.say("update.read_to", day)).collect();
    let mut brief = Brief { title: page.say("update.title", project.name()), notices, ..Brief::default() };
    // An ID means nothing to a client, so a message is cited only where it has a link.
    let item = |line: &Cited<Line>| {
        let item = page.sentence("update", line).after("- ");
        if item.sources.all().iter().all(|source| source.url.is_some()) { page.line(&item) } else { item.value }
    };
    let mut sources = Vec::new();
    for (name, lines) in [
        ("delivered", &update.delivered),
        ("approved", &update.approved),
        ("needed", &update.needed),
        ("next", &update.next),
    ] {
        sources.extend(lines.iter().flat_map(|line| line.sources.ids()).cloned());
        brief.add(page.language.name("update.heading", name), lines.iter().map(item));
    }
    Ok((brief.render(templates, "update.md", &page.style, || serde_json::json!(update))?, sources))
}
