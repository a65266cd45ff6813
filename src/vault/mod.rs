//! The files: how they are spelt, merged with what people typed, written safely and committed.

pub mod archive;
pub mod atomic;
mod book;
pub mod cache;
mod crypt;
mod directory;
mod document;
mod edits;
pub mod exports;
mod files;
mod front;
mod git;
pub mod journal;
pub mod line;
mod listing;
mod lock;
pub mod markdown;
mod merge;
mod past;
mod place;
pub mod sender;
pub mod shortcuts;
mod snapshot;
pub mod state;
mod store;
mod studio;
mod sync;
pub mod table;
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

    /// A path in `.daybook`, which git does not see.
    pub fn private(&self, name: &str) -> PathBuf {
        self.root.join(".daybook").join(name)
    }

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
        Config::load(&self.path(config::FILE)).or_else(|cause| self.last_good.as_deref().cloned().ok_or(cause))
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
