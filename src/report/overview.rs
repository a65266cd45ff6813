//! A project's `overview.md`: room for what people write about it, and a rendered summary.

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::{
    Page, Templates, freshness,
    tracker::{List, Tracker, project_of},
};
use crate::{
    config::{Named, Project},
    ledger::assess::Assessment,
    markdown::{Document, escape},
};

pub const FILE: &str = "overview.md";

pub fn is_at(path: &str) -> bool {
    path.split('/').skip(2).eq([FILE]) && project_of(path).is_some()
}

#[derive(Serialize)]
struct Variables {
    title: String,
    notices: Vec<String>,
    summary: Vec<String>,
    problems: Vec<String>,
    items: String,
    open: String,
}

pub fn render(templates: &Templates, page: &Page, assessment: &Assessment, project: &Project) -> Result<Document> {
    let id = Some(project.id());
    let (status, problems) = (assessment.status(id), assessment.problems_in(project.id()));
    let (items, open) = (Tracker::of(List::Items, id), Tracker::of(List::Threads, id));
    let (item_rows, open_rows) = (items.rows(page.view), open.rows(page.view));

    let mut terms: Vec<String> = project.client.iter().map(|client| page.say("overview.client", client)).collect();
    if !project.scope.is_empty() || project.rounds_included.is_some() {
        terms.push(page.say("overview.agreed", json!({"scope": project.scope, "rounds": project.rounds_included})));
    }
    let variables = Variables {
        title: escape(project.name()),
        notices: page.notices(&page.view.notices(id)),
        summary: terms.iter().map(|term| format!("- {term}")).chain(page.status_lines(&status)).collect(),
        problems: page.problem_lines(problems.iter().copied()),
        items: items.table(page, &item_rows),
        open: open.table(page, &open_rows),
    };
    let facts = || json!({"status": status, "problems": problems, "items": item_rows, "open": open_rows});
    let mut document = Document::parse(&templates.render(FILE, &page.style, &variables, facts)?);
    freshness::stamp(&mut document, page, |chat| chat.project.is_none() || chat.project.as_deref() == id);
    Ok(document)
}
