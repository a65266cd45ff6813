//! A status update for a project's client.

use anyhow::Result;
use serde::Serialize;

use super::{Opened, shared::Shared};
use crate::{
    config::Project,
    ledger::View,
    model::{Date, Id},
    report::{Page, Templates, update::Update},
};

#[derive(Serialize)]
pub struct Written {
    pub project: String,
    /// Markdown.
    pub text: String,
    /// The messages that its lines rest on.
    pub sources: Vec<Id>,
}

pub fn write(opened: &Opened, templates: &Templates, project: &Project, since: Option<Date>) -> Result<Written> {
    let mut coverage = opened.book.coverage(&opened.studio);
    let ledger =
        Shared::new(&opened.studio, project, &mut coverage)?.trusting_answers().ledger(&opened.book, opened.now);
    let page = Page::outside(View::new(&ledger, &coverage, opened.now));
    let (text, sources) = Update { page, project, since }.write(templates)?;
    Ok(Written { project: project.id.clone(), text, sources })
}
