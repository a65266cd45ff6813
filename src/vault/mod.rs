//! The files: how they are spelt, merged with what people typed, written safely and committed.

pub mod archive;
pub mod atomic;
mod book;
pub mod cache;
mod directory;
mod document;
mod edits;
mod files;
mod front;
mod git;
pub mod journal;
pub mod line;
mod listing;
mod lock;
pub mod markdown;
mod merge;
pub mod sender;
pub mod state;
mod store;
mod studio;
mod sync;
pub mod table;
pub mod wiki;

pub use book::{Book, Targets};
pub use directory::{ChatRecord, DIRECTORY, Directory};
pub use document::{Document, Line};
pub use edits::{Cells, Edits, RowEdit};
pub use files::{File, Files};
pub use git::Git;
pub use listing::EXPORTS;
pub use store::{Snapshot, Store, Write};
pub use studio::Studio;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, bail};

use crate::config::{self, Config};

/// The folder of journals and trackers.
pub const MEMORY: &str = "memory";
/// The folder in it for what belongs to no one project.
pub const ALL: &str = "_all";

/// Markdown files by their path from the vault's root, with forward slashes.
pub type Texts = BTreeMap<String, String>;

/// A folder with a `daybook.yaml`, or one that is about to get it.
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

    /// The given folder, else the nearest one above with a `daybook.yaml`, else `./daybook`.
    pub fn find(given: Option<PathBuf>) -> Result<Vault> {
        if let Some(root) = given {
            return Ok(Vault::at(root));
        }
        let here = std::env::current_dir().context("cannot tell the current folder; name the vault with --vault")?;
        let above = here.ancestors().find(|folder| folder.join(config::FILE).is_file());
        Ok(Vault::at(above.map_or(PathBuf::from("daybook"), Path::to_owned)))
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
        self.texts_in(MEMORY)
    }
}
