use anyhow::Result;

use super::{Context, Status, fix::carry_out};
use crate::action::correct::Verdict;

/// Keep a wait out of the plan and the problems until a day
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook snooze 207 --until monday")]
pub struct Args {
    /// Any unique ending of the entry's ID
    id: String,
    /// The day on which it comes back, such as 2026-05-18 or monday
    #[arg(long, value_name = "DATE")]
    until: String,
    /// Your reason, for the journal
    #[arg(long, value_name = "TEXT")]
    why: Option<String>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        carry_out(
            context,
            ("Snooze a thread", "Snoozed"),
            (self.id, Verdict::Snooze(self.until), self.why.unwrap_or_default()),
        )
    }
}
