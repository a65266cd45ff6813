//! A status update for a project's client.

use anyhow::Result;
use serde::Serialize;

use super::{
    Opened,
    shared::{self, Shared},
};
use crate::{
    config::Project,
    ledger::View,
    model::{Date, Id},
    report::{Page, Templates, update},
};

#[derive(Serialize)]
pub struct Written {
    pub project: String,
    /// Markdown.
    pub text: String,
    /// The messages that its lines rest on.
    pub sources: Vec<Id>,
    /// For the producer alone: the chats that it drew on.
    #[serde(skip)]
    pub drew_on: Vec<String>,
}

pub fn write(opened: &Opened, templates: &Templates, project: &Project, since: Option<Date>) -> Result<Written> {
    let book = shared::with_edits_as_fixes(opened)?;
    let mut coverage = book.coverage(&opened.studio);
    let shared = Shared::new(&opened.studio, &book, project, &mut coverage)?.trusting_answers();
    let ledger = shared.ledger(opened.now);
    let page = Page::outside(View::new(&ledger, &coverage, opened.now), &templates.language);
    let (text, sources) = update::write(templates, &page, project, since)?;
    Ok(Written { project: project.id.clone(), text, sources, drew_on: shared.account() })
}
