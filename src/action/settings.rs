//! Changes `daybook.yaml` on a person's word.

use anyhow::{Context, Result, anyhow, ensure};

pub use crate::yaml::Edit;
use crate::{
    config::{self, Config},
    model::Mistake,
    pass::{self, Outcome, RunContext, Scope},
    text,
    vault::Store,
    yaml,
};

/// The file before and after it was written.
pub struct Change {
    old: String,
    new: String,
    reread: bool,
}

impl Change {
    pub fn digest(&self) -> String {
        text::digest(format!("{}{}", self.old, self.new), 12)
    }
}

/// Keeps the file's comments, and draws the journals again. Nothing is written if the new settings have a mistake.
///
/// `reread` is for a change that bears on what messages mean: to people, chats, projects or items. A language model that
/// has read them already is not asked again, since that would cost as much as the first time.
pub fn write(context: RunContext, edits: &[Edit], reread: bool) -> Result<Outcome<Change>> {
    let reread = reread && !context.vault.config()?.reader.is_model();
    replace(context, reread, |old| yaml::edit(old, edits).with_context(|| format!("{} was not changed", config::FILE)))
}

/// Puts the file back as it was, unless it has changed again. It may be back already, if the pass of an earlier try failed.
pub fn take_back(context: RunContext, change: &Change) -> Result<Outcome<Change>> {
    replace(context, change.reread, |now| {
        ensure!(now == change.new || now == change.old, Mistake::SettingsChanged);
        Ok(change.old.clone())
    })
}

fn replace(context: RunContext, reread: bool, rewrite: impl FnOnce(&str) -> Result<String>) -> Result<Outcome<Change>> {
    let vault = context.vault;
    let now = vault.config()?.zone.local(context.now);
    let store =
        Store::open(vault, || context.reporter.warn("another daybook is writing to this vault; waiting for it"))?;
    let old = text::read(&vault.path(config::FILE))?;
    let new = rewrite(&old)?;
    Config::parse(&new).map_err(|fault| anyhow!("{} was not changed: {}", config::FILE, fault.cause))?;
    if new != old {
        store.change_theirs(config::FILE, &new, "Change the settings", now)?;
    }
    drop(store);
    pass::run(context, Scope::Rebuild { reread }, "Rebuild under new settings", |_| Ok(()))
        .map(|outcome| Outcome { value: Change { old, new, reread }, totals: outcome.totals })
}
