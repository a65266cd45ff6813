//! The files: how they are spelt, merged with what people typed, written safely and committed.

mod accepted;
pub mod archive;
pub mod atomic;
mod audiences;
mod book;
pub mod cache;
mod copy;
mod crypt;
mod directory;
mod document;
mod edits;
pub mod exports;
mod files;
mod front;
mod gist;
mod git;
pub mod history;
pub mod journal;
pub mod line;
mod listing;
mod lock;
pub mod markdown;
mod merge;
mod named;
mod origin;
mod place;
mod private;
mod reflow;
pub mod sender;
pub mod shortcuts;
mod snapshot;
pub mod state;
mod store;
mod studio;
mod sync;
pub mod table;
mod versions;
pub mod wiki;
mod work;

pub use book::{Book, Targets};
pub use directory::{ChatRecord, DIRECTORY, Directory};
pub use document::{Document, Line};
pub use edits::{Cells, Edits, RowEdit};
pub use files::{File, Files};
pub use front::Front;
pub use git::Git;
pub use listing::EXPORTS;
pub use place::POINTER;
pub use snapshot::Snapshot;
pub use store::{Store, Write};
pub use studio::Studio;

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use anyhow::{Result, bail};

use crate::{
    config::{self, Config},
    text::LOCKED,
};

/// The folder of journals and trackers.
pub const MEMORY: &str = "memory";
/// The folder in it for what belongs to no one project.
pub const ALL: &str = "_all";
/// The folder of the coding agents' notes.
pub const NOTES: &str = "agent-memory";
/// How the paths of the agents' files start.
const AGENT_FILES: [&str; 5] = ["agent-memory/", "context/CTX-", "context/mirrors/", "sessions/", "inbox.md"];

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
