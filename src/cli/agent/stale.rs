use anyhow::Result;

use super::{Context, Status};
use crate::agent::{Mark, set_status};

/// Mark notes as no longer true; they leave the brief, and stay on disk
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook agent stale 3fa9c1 --reason \"We moved to Postgres\"\n  \
    daybook agent stale 3fa9c1 --undo")]
pub struct Args {
    /// A note's ID, name or path
    #[arg(required = true, value_name = "NOTE")]
    notes: Vec<String>,
    /// Why it no longer holds
    #[arg(long)]
    reason: Option<String>,
    /// Make it active again
    #[arg(long, conflicts_with = "reason")]
    undo: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let (to, state) =
            if self.undo { (Mark::Active, "active") } else { (Mark::Stale(self.reason.as_deref()), "stale") };
        let marked = set_status(&context.memory()?, &self.notes, to)?;
        context
            .print(&marked, || marked.iter().map(|one| format!("{} is {state}.\n", context.path(&one.path))).collect())
    }
}
