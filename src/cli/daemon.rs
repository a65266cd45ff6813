use anyhow::Result;

use super::{Context, Status, terminal::Log};
use crate::schedule::daemon::Daemon;

/// Run the schedules, poll the sources and send, until stopped
#[derive(clap::Args)]
#[command(
    after_help = "It logs to standard error, and stops on SIGTERM or Ctrl-C. With --now, its clock starts there.\n\n\
    Example:\n  daybook daemon --vault ~/studio"
)]
pub struct Args {}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let log = Log { zone: context.vault.config()?.zone, shift: context.shift };
        Daemon::new(&context.vault, &log, context.shift)?.run()?;
        context.print(&serde_json::json!({"stopped": true}), String::new)
    }
}
