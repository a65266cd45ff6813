use anyhow::Result;
use serde_json::json;

use super::{Context, Status, layout::laid_out};
use crate::{
    action::find_project,
    report::{Templates, handoff},
};

/// Print one page from which a colleague can cover the next working day
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook handoff harbor > handoff.md")]
pub struct Args {
    /// Only this project
    project: Option<String>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let (opened, templates) = (context.open()?, Templates::load(&context.vault)?);
        let project = self.project.map(|name| find_project(&opened.studio.config, &name)).transpose()?;
        let text = opened.as_at(opened.now, |page| {
            handoff::write(&templates, page, &opened.files, project.map(|project| &*project.id))
        })?;
        context.print(&json!({"text": text}), || laid_out(&text))
    }
}
