use anyhow::Result;

use super::{Context, Status, terminal::tame};
use crate::{action::check::check, model::Fault};

/// Verify the vault's files, and say how to mend each fault
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook check")]
pub struct Args {}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let faults = check(&context.vault, context.now)?;
        let line = |fault: &Fault| {
            tame(&format!("{}:{}: {}; {}\n", context.path(&fault.path), fault.line, fault.cause, fault.mend))
        };
        context.print(&faults, || {
            if faults.is_empty() { "No faults.".to_owned() } else { faults.iter().map(line).collect() }
        })?;
        Ok(if faults.is_empty() { Status::Done } else { Status::Failed })
    }
}
