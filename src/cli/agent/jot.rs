use anyhow::Result;

use super::{Context, Status, or_input};
use crate::agent::inbox::jot;

/// Add a timed line to inbox.md
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook agent jot \"the upload test is flaky on ARM\"\n  \
    daybook agent jot \"decision: keep SQLite #storage\"")]
pub struct Args {
    /// Any words; `-` reads standard input
    #[arg(required = true)]
    text: Vec<String>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let jotted = jot(&context.memory()?, &or_input(self.text.join(" "))?)?;
        context.warn_of(&jotted.warnings);
        context.print(&jotted, || context.path(jotted.path))
    }
}
