//! The vault's folder: where each file is, and how files are written safely and committed.

mod accepted;
pub mod archive;
pub mod cache;
mod elsewhere;
pub mod exports;
mod hand_block;
pub mod history;
pub mod layout;
mod listing;
mod lock;
mod named;
mod notes;
mod obsidian;
mod origin;
mod place;
mod private;
mod repository;
pub mod sender;
pub mod shortcuts;
pub mod state;
mod store;
pub mod wiki;

pub use elsewhere::BranchFile;
pub use layout::{ALL, EXPORTS, MEMORY, NOTES, Private};
pub use obsidian::OBSIDIAN;
pub use place::POINTER;
pub use store::{Store, Write};

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use anyhow::{Result, bail};

use crate::{
    config::{self, Config},
    text::LOCKED,
};

/// Markdown files by their path from the vault's root, with forward slashes.
pub type Texts = BTreeMap<String, String>;

/// A folder with a `daybook.yaml` or with agents' notes, or one that is about to get them.
#[derive(Clone, Debug)]
pub struct Vault {
    pub root: PathBuf,
    /// The settings to go on with while `daybook.yaml` is broken.
    pub last_good: Option<Arc<Config>>,
}

impl Vault {
    pub fn at(root: PathBuf) -> Vault {
        Vault { root, last_good: None }
    }

    pub fn exists(&self) -> bool {
        self.path(config::FILE).exists()
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    /// The settings in force: those in the file, less what came through git and is not accepted yet.
    pub fn config(&self) -> Result<Config> {
        if !self.exists() && self.has_notes() {
            return Ok(Config::of_this_machine());
        }
        if !self.exists() {
            bail!(
                "there is no vault at {}; make one with `daybook import EXPORT`, or name yours with --vault",
                self.root.display()
            );
        }
        match Config::load(&self.path(config::FILE)) {
            Ok(config) => Ok(self.in_force(config)),
            Err(cause) => self.last_good.as_deref().map(|good| self.in_force_of_old(good.clone())).ok_or(cause),
        }
    }

    /// Every Markdown file under `memory/`, and the paths of those that are not text.
    pub fn texts(&self) -> Result<(Texts, Vec<String>)> {
        let (texts, unreadable) = self.texts_in(MEMORY)?;
        match unreadable.iter().find(|path| self.is_locked(path)) {
            Some(path) => bail!("cannot read {}: {LOCKED}", self.path(path).display()),
            None => Ok((texts, unreadable)),
        }
    }
}
