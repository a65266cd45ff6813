//! A status update for a project's client.

use anyhow::Result;

use super::{Brief, Page, Templates};
use crate::{
    config::{Named, Project},
    ledger::assess::{
        Assessment, Cited,
        update::{Line, Update},
    },
    model::{Date, Id},
};

/// Also returns the messages that its lines rest on.
pub fn write(templates: &Templates, page: &Page, project: &Project, since: Option<Date>) -> Result<(String, Vec<Id>)> {
    let update = Assessment::of(page.view).update(since);
    let lines = sections(&update).into_iter().flat_map(|(_, lines)| lines);
    let sources = lines.flat_map(|line| line.sources.ids()).cloned().collect();
    let brief =
        brief(page, project, &update, |item| if is_linked(item) { page.line(item) } else { item.value.clone() });
    Ok((brief.render(templates, "update.md", &page.style, || serde_json::json!(update))?, sources))
}

/// For a language model to write from.
pub fn cited(page: &Page, project: &Project, since: Option<Date>) -> String {
    brief(page, project, &Assessment::of(page.view).update(since), |item| page.line(item)).cited()
}

/// An ID means nothing to a client, so a message is cited only where it has a link.
pub fn is_linked(line: &Cited<String>) -> bool {
    line.sources.all().iter().all(|source| source.url.is_some())
}

fn sections(update: &Update) -> [(&str, &[Cited<Line>]); 4] {
    [
        ("delivered", &update.delivered),
        ("approved", &update.approved),
        ("needed", &update.needed),
        ("next", &update.next),
    ]
}

fn brief(page: &Page, project: &Project, update: &Update, cite: impl Fn(&Cited<String>) -> String) -> Brief {
    let notices = update.read_to.iter().map(|day| page.say("update.read_to", day)).collect();
    let mut brief = Brief { title: page.say("update.title", project.name()), notices, ..Brief::default() };
    for (name, lines) in sections(update) {
        let items = lines.iter().map(|line| cite(&page.sentence("update", line).after("- ")));
        brief.add(page.language.name("update.heading", name), items);
    }
    brief
}
