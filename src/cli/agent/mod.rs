//! `daybook agent`: the coding agents' memory. One file a verb.

use anyhow::Result;

use super::{Context, Status};

/// Keep one memory for Claude Code, Codex, Gemini and the people who work with them
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook agent init\n  daybook agent brief\n  \
    daybook agent remember decision \"Retries live in the client, not in its callers\"")]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {}

impl Args {
    pub(super) fn run(self, _context: &Context) -> Result<Status> {
        match self.verb {}
    }
}
