use std::{io::IsTerminal, path::PathBuf};

use anyhow::{Result, ensure};

use crate::{
    agent::transcript::queue,
    cli::{Context, Status},
};

/// Queue a transcript for `capture`; a coding tool calls this when a conversation ends
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo '{\"transcript_path\": \"session.jsonl\"}' | daybook agent hook")]
pub struct Args {
    /// Pass over conversations that were not held in this folder
    #[arg(long, value_name = "DIR")]
    only: Vec<PathBuf>,
    /// Have it captured wherever it was held, also into a code repository
    #[arg(long, conflicts_with = "only")]
    everywhere: bool,
}

impl Args {
    /// The tools read what a hook prints as JSON.
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let input = std::io::stdin();
        ensure!(
            !input.is_terminal(),
            "this reads a tool's event from standard input; `daybook agent setup` installs it"
        );
        queue::add(&context.vault, input.lock(), &self.only, self.everywhere)?;
        context.print(&serde_json::json!({}), || "{}".to_owned())
    }
}
