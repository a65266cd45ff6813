use anyhow::Result;

use super::{Context, Status, fix::carry_out};
use crate::action::correct::{Ending, Verdict};

/// End what was settled outside the chats: a thread, with its promises and the blocker that it caused
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  daybook close 177 \"came by courier\"\n  daybook close 212 --on 2026-05-06 --as met"
)]
pub struct Args {
    /// Any entry of the thread, by any unique ending of its ID
    id: String,
    /// How it was settled
    why: Option<String>,
    /// The day on which it was settled; without it, no day is claimed
    #[arg(long, value_name = "DATE")]
    on: Option<String>,
    /// What became of it [default: met]
    #[arg(long = "as", value_name = "OUTCOME")]
    outcome: Option<Ending>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        carry_out(
            context,
            ("Close a thread", "Closed"),
            (self.id, Verdict::Close { on: self.on, outcome: self.outcome }, self.why.unwrap_or_default()),
        )
    }
}
