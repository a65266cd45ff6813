//! Changes `daybook.yaml` on a person's word.

use anyhow::{Context, Result, anyhow};

pub use crate::yaml::Edit;
use crate::{
    config::{self, Config},
    pass::{self, Outcome, RunContext, Scope},
    text,
    vault::Store,
    yaml,
};

/// Keeps the file's comments, and draws the journals again. Nothing is written if the new settings have a mistake.
///
/// `reread` is for a change that bears on what messages mean: to people, chats, projects or items. A language model that
/// has read them already is not asked again, since that would cost as much as the first time.
pub fn write(context: RunContext, edits: &[Edit], reread: bool) -> Result<Outcome<()>> {
    let reread = reread && !context.vault.config()?.reader.is_model();
    save(context, edits)?;
    pass::run(context, Scope::Rebuild { reread }, "Rebuild under new settings", |_| Ok(()))
}

fn save(context: RunContext, edits: &[Edit]) -> Result<()> {
    let vault = context.vault;
    let now = vault.config()?.zone.local(context.now);
    let store =
        Store::open(vault, || context.reporter.warn("another daybook is writing to this vault; waiting for it"))?;
    let old = text::read(&vault.path(config::FILE))?;
    let new = yaml::edit(&old, edits).with_context(|| format!("{} was not changed", config::FILE))?;
    Config::parse(&new).map_err(|fault| anyhow!("{} was not changed: {}", config::FILE, fault.cause))?;
    if new == old {
        return Ok(());
    }
    store.change_theirs(config::FILE, &new, "Change the settings", now)
}
