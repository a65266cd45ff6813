use anyhow::{Context as _, Result};
use serde_json::json;

use super::{Context, Status};
use crate::{
    agent::{Notes, prunable, prune},
    cli::terminal::{key, tame},
    model::words::count,
};

/// Delete stale notes, after asking; this is for a person to run
#[derive(clap::Args)]
#[command(after_help = "With --json and without --yes, the notes are only listed.\n\n\
    Examples:\n  daybook agent prune\n  daybook agent prune 3fa9c1 --yes")]
pub struct Args {
    /// Only these [default: every stale note]
    #[arg(value_name = "NOTE")]
    notes: Vec<String>,
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let memory = context.memory()?;
        let notes = Notes::load(&memory)?;
        context.warn_of(&notes.faults);
        let stale = prunable(&notes, &self.notes)?;
        let mut is_agreed = self.yes;
        if !is_agreed && !context.json && !stale.is_empty() {
            let list: String = stale.iter().map(|note| format!("{}  {}\n", note.id(), note.summary)).collect();
            let question =
                format!("Delete {}? Git has only what was committed. [y/n]", count(stale.len(), "stale note"));
            context.terminal.print(&tame(&(list + &question)))?;
            is_agreed = key("yn")?.context("nothing was deleted; answer y, or pass --yes")? == 'y';
        }
        let deleted = if is_agreed { prune(&memory, &stale)? } else { Vec::new() };
        let paths: Vec<&String> = stale.iter().map(|note| &note.path).collect();
        context.print(&json!({"stale": paths, "deleted": deleted}), || match stale.is_empty() {
            true => "No note is stale.".to_owned(),
            false => format!("Deleted {}.", count(deleted.len(), "note")),
        })
    }
}
