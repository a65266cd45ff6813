//! A project's `overview.md`: room for what people write about it, and a drawn summary.

use anyhow::Result;
use serde::Serialize;

use super::{
    Page, Templates, freshness,
    problems::{self, Problem},
    status,
    tracker::{List, Tracker},
};
use crate::{
    config::{Named, Project},
    model::words::count,
    vault::{Document, markdown::escape},
};

pub const FILE: &str = "overview.md";

#[derive(Serialize)]
struct Variables {
    title: String,
    notices: Vec<String>,
    summary: Vec<String>,
    problems: Vec<String>,
    items: String,
    open: String,
}

pub fn draw(templates: &Templates, page: &Page, project: &Project) -> Result<Document> {
    let id = Some(project.id());
    let mut problems = problems::find(page);
    problems.retain(|problem| problem.project.as_deref() == id);
    let mut summary: Vec<String> =
        project.client.iter().map(|client| format!("- **Client:** {}", escape(client))).collect();
    let rounds = project.rounds_included.map(|rounds| format!("{} of notes included", count(rounds, "round")));
    let agreed: Vec<String> = project.scope.iter().map(|part| escape(part)).chain(rounds).collect();
    summary.extend((!agreed.is_empty()).then(|| format!("- **Agreed:** {}", agreed.join("; "))));
    summary.extend(status::summary(page, &project.id, &problems));
    let variables = Variables {
        title: escape(project.name()),
        notices: freshness::notices(page, id),
        summary,
        problems: problems.iter().flat_map(Problem::lines).collect(),
        items: Tracker::of(List::Items, id).table(page),
        open: Tracker::of(List::Threads, id).table(page),
    };
    let mut document = Document::parse(&templates.render(FILE, &variables)?);
    freshness::stamp(&mut document, page, |chat| chat.project.is_none() || chat.project.as_deref() == id);
    Ok(document)
}
