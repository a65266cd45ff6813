use anyhow::Result;
use serde_json::json;

use super::{Context, Status};
use crate::{
    agent::orientation::last_reviewed,
    model::{days_between, words::count},
};

/// Print how long ago the memory was reviewed, for a tool's status line
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook agent statusline")]
pub struct Args {}

impl Args {
    /// It runs in every project and at every turn, so nothing is an error.
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let (vault, last) = (&context.vault, last_reviewed(&context.vault));
        let today = vault.config().map_or(context.now, |config| config.zone.local(context.now)).date_naive();
        let days = last.map(|last| days_between(last, today).max(0));
        let text = match days {
            None if !vault.has_notes() => "memory: not set up, never reviewed".to_owned(),
            None => "memory: never reviewed".to_owned(),
            Some(0) => "memory: reviewed today".to_owned(),
            Some(days) => format!("memory: reviewed {} ago", count(days, "day")),
        };
        context.print(&json!({"last_reviewed": last, "days": days, "text": text}), || text.clone())
    }
}
