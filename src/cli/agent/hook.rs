use std::{io::IsTerminal, path::PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use crate::{
    agent::{Memory, brief, transcript::queue},
    cli::{Context, Status},
    vault::Vault,
};

/// Brief a conversation that starts, or queue the transcript of one that ends; a coding tool calls this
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
        let answer = match queue::event(input.lock(), &self.only)? {
            Some(event) if event.is_start => {
                let memory = Memory::open(&vault_in(event.folder, &context.vault), context.now)?;
                let text = brief::brief(&memory, "", brief::BUDGET)?.text;
                json!({"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}})
            }
            Some(event) => {
                queue::add(&context.vault, event, self.everywhere || !self.only.is_empty()).map(|()| json!({}))?
            }
            None => json!({}),
        };
        context.print(&answer, || answer.to_string())
    }
}

/// The vault as the worktree in which the conversation is held has it.
fn vault_in(folder: Option<PathBuf>, vault: &Vault) -> Vault {
    let root = folder.and_then(|folder| Vault::above(&folder)?.root.canonicalize().ok());
    let mut siblings = vault.siblings().unwrap_or_default().into_iter().map(|(_, sibling)| sibling);
    siblings.find(|sibling| Some(&sibling.root) == root.as_ref()).unwrap_or_else(|| vault.clone())
}
