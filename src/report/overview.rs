//! A project's `overview.md`: room for what people write about it, and a drawn summary.

use anyhow::Result;
use serde::Serialize;

use super::{
    Page, Templates, freshness,
    problems::{Outlook, Problem},
    status,
    tracker::{List, Tracker},
};
use crate::{
    config::{Named, Project},
    markdown::{Document, escape},
    model::words::count,
};

pub const FILE: &str = "overview.md";

pub fn is_at(path: &str) -> bool {
    path.split('/').skip(2).eq([FILE]) && super::tracker::project_of(path).is_some()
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

/// The lines that say how a project stands, and those of its problems.
pub fn standing(page: &Page, outlook: &Outlook, project: &str) -> (Vec<String>, Vec<String>) {
    let own = outlook.problems.iter().filter(|problem| problem.project.as_deref() == Some(project));
    (status::summary(page, project, outlook), own.flat_map(Problem::lines).collect())
}

pub fn draw(templates: &Templates, page: &Page, outlook: &Outlook, project: &Project) -> Result<Document> {
    let id = Some(project.id());
    let mut summary: Vec<String> =
        project.client.iter().map(|client| format!("- **Client:** {}", escape(client))).collect();
    let rounds = project.rounds_included.map(|rounds| format!("{} of notes included", count(rounds, "round")));
    let agreed: Vec<String> = project.scope.iter().map(|part| escape(part)).chain(rounds).collect();
    summary.extend((!agreed.is_empty()).then(|| format!("- **Agreed:** {}", agreed.join("; "))));
    let (status, problems) = standing(page, outlook, &project.id);
    summary.extend(status);
    let variables = Variables {
        title: escape(project.name()),
        notices: freshness::notices(page, id),
        summary,
        problems,
        items: Tracker::of(List::Items, id).table(page),
        open: Tracker::of(List::Threads, id).table(page),
    };
    let mut document = Document::parse(&templates.render(FILE, &variables)?);
    freshness::stamp(&mut document, page, |chat| chat.project.is_none() || chat.project.as_deref() == id);
    Ok(document)
}
