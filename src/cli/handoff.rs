use anyhow::Result;
use serde_json::json;

use super::{Context, Status};
use crate::{action::find_project, report::handoff};

/// Print one page from which a colleague can cover the next working day
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook handoff harbor > handoff.md")]
pub struct Args {
    /// Only this project
    project: Option<String>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let opened = context.open()?;
        let templates = opened.templates(None)?;
        let project = self.project.map(|name| find_project(&opened.studio.config, &name)).transpose()?;
        let text = opened.worded(opened.now, |page| {
            handoff::write(&templates, page, &opened.files, project.map(|project| &*project.id))
        })?;
        context.print(&json!({"text": text}), || context.laid_out(&text))
    }
}
