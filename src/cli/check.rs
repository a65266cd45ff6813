use anyhow::Result;

use super::{Context, Status, terminal::tame};
use crate::{action::check::check, model::Diagnostic};

/// Verify the vault's files, and say how to mend each fault
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook check")]
pub struct Args {}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let faults = check(&context.vault, context.now)?;
        let line = |fault: &Diagnostic| tame(&format!("{}\n", fault.shown_as(context.path(&fault.path))));
        context.print(&faults, || {
            if faults.is_empty() { "No faults.".to_owned() } else { faults.iter().map(line).collect() }
        })?;
        Ok(if faults.is_empty() { Status::Done } else { Status::Failed })
    }
}
