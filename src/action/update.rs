//! A status update for a project's client.

use anyhow::Result;
use serde::Serialize;

use super::{
    OpenedVault,
    client_filter::{self, ClientFilter},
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

pub fn write(opened: &OpenedVault, templates: &Templates, project: &Project, since: Option<Date>) -> Result<Written> {
    let journals = client_filter::with_edits_as_fixes(opened)?;
    let mut coverage = journals.coverage(&opened.studio);
    let filter = ClientFilter::new(&opened.studio, &journals, project, &mut coverage)?;
    let ledger = filter.ledger(opened.now);
    let page = Page::outside(View::new(&ledger, &coverage, opened.now), &templates.language);
    let (text, sources) = update::write(templates, &page, project, since)?;
    Ok(Written { project: project.id.clone(), text, sources, drew_on: filter.account() })
}
