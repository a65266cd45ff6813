use anyhow::Result;

use super::{Context, Status};
use crate::agent::brief::{BUDGET, brief};

/// Print what an agent needs at its start: orientation, where the work stands, the notes on its task and today's plan
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook agent brief\n  daybook agent brief flaky upload test --budget 4000")]
pub struct Args {
    /// The task, in any words; it chooses the notes
    topic: Vec<String>,
    /// The most bytes to print
    #[arg(long, value_name = "BYTES", default_value_t = BUDGET)]
    budget: usize,
}

impl Args {
    /// Warnings are in the text and leave the status at 0, since a hook that fails gives the agent nothing.
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let brief = brief(&context.memory()?, &self.topic.join(" "), self.budget)?;
        context.warn_of(&brief.warnings);
        context.print(&brief, || brief.text.clone())
    }
}
