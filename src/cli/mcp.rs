use std::path::Path;

use anyhow::Result;

use super::{Context, Status};
use crate::{mcp, vault::Vault};

/// Serve the vault to a coding agent, over the Model Context Protocol on standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  claude mcp add daybook -- daybook mcp\n  codex mcp add daybook -- daybook mcp\n  \
    gemini mcp add daybook daybook mcp"
)]
pub struct Args {}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        // Claude Code names the project, and may start the server elsewhere.
        let project = std::env::var_os("CLAUDE_PROJECT_DIR").filter(|_| !context.is_vault_named);
        let vault =
            project.and_then(|folder| Vault::above(Path::new(&folder))).unwrap_or_else(|| context.vault.clone());
        mcp::serve(vault, context.shift).map(|()| Status::Done)
    }
}
