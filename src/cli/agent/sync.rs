use anyhow::{Result, ensure};
use serde_json::json;

use super::{Context, Status};
use crate::{agent::transcript::repository, model::words::count, pass::Reporter, vault::Store};

/// Commit the agents' files in a vault that has a repository of its own, then pull and push
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook agent sync")]
pub struct Args {}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let (memory, vault) = (context.memory()?, &context.vault);
        let git = vault.git()?;
        ensure!(git.is_some(), "the vault is not in git; run `git init` and `git remote add origin URL` in it");
        ensure!(
            git.is_some_and(|git| git.prefix.is_empty()) && repository::of(vault)?.is_empty(),
            "the vault shares its repository with other work; commit and push the notes with that"
        );
        let store = Store::open(vault, || context.terminal.warn("another daybook is writing to this vault; waiting"))?;
        let _writer = memory.writer()?;
        let (remote, files) = store.sync_notes(memory.config.remote.as_deref(), memory.now)?;
        context.print(&json!({"remote": remote, "committed": files}), || {
            format!("Committed {}; the memory and {remote} are the same now.", count(files, "file"))
        })
    }
}
