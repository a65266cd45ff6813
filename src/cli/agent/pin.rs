use anyhow::Result;

use super::{Context, Status};
use crate::agent::pin;

/// Make notes standing rules, which every brief has
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook agent pin 3fa9c1\n  daybook agent pin 3fa9c1 --undo")]
pub struct Args {
    /// A note's ID, name or path
    #[arg(required = true, value_name = "NOTE")]
    notes: Vec<String>,
    /// Take the pin off
    #[arg(long)]
    undo: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let paths = pin(&context.memory()?, &self.notes, !self.undo)?;
        let state = if self.undo { "not pinned" } else { "pinned" };
        context.print(&paths, || paths.iter().map(|path| format!("{} is {state}.\n", context.path(path))).collect())
    }
}
