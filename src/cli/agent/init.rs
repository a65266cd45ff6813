use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::{Context, Status};
use crate::agent::init::{Made, Project, init};

/// Set the memory up: AGENTS.md, a pointer to it for each tool, the folders and the Obsidian views
#[derive(clap::Args)]
#[command(
    after_help = "Your own text in AGENTS.md, CLAUDE.md and GEMINI.md stays as it is, and nothing is committed.\n\n\
    Examples:\n  daybook agent init\n  daybook agent init --vault .\n  daybook agent init --vault docs/memory"
)]
pub struct Args {}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let project = Project::around(&context.vault, context.is_vault_named)?;
        let Made { created, updated, warnings } = init(&project, context.now)?;
        context.warn_of(&warnings);
        let from_root = |files: Vec<PathBuf>| -> Vec<String> {
            files.iter().map(|file| file.strip_prefix(&project.root).unwrap_or(file).display().to_string()).collect()
        };
        let (created, updated, vault) = (from_root(created), from_root(updated), &project.vault.root);
        let value = json!({"vault": vault, "project": project.root, "created": created, "updated": updated, "warnings": warnings});
        context.print(&value, || {
            let lines = created.iter().map(|path| format!("created {path}\n"));
            let lines: String = lines.chain(updated.iter().map(|path| format!("updated {path}\n"))).collect();
            match lines.is_empty() {
                true => format!("The memory in {} is set up already.", vault.display()),
                false => format!(
                    "{lines}\nThe memory is in {}. Commit these files, then fill in context/ or ask your agent to.\n\
                     `daybook agent setup TOOL` has each new agent briefed, and `daybook search --download-model` (23 MB) \
                     lets briefs choose notes by meaning.",
                    vault.display()
                ),
            }
        })
    }
}
