//! Where the vault goes, and where the tools look for their instructions.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::{
    agent::transcript::project::{self, is_home},
    vault::{OBSIDIAN, Vault},
};

pub struct Project {
    /// The folder that the tools are started in: the top of the code repository, or else the vault.
    pub root: PathBuf,
    /// It is at or below `root`.
    pub vault: Vault,
}

impl Project {
    /// Makes the vault's folder. One that was neither named nor found is the Obsidian vault that the user is in, or goes
    /// to the top of the current repository.
    pub fn around(vault: &Vault, is_named: bool) -> Result<Project> {
        let here =
            std::env::current_dir().and_then(|here| here.canonicalize()).context("cannot tell the current folder")?;
        let repository = project::root(&here);
        let is_new = !is_named && !vault.exists() && !vault.has_notes();
        let obsidian = here.ancestors().find(|folder| folder.join(OBSIDIAN).is_dir());
        let obsidian =
            obsidian.filter(|folder| !is_home(folder) && repository.is_none_or(|top| folder.starts_with(top)));
        let usual = obsidian.map_or_else(|| repository.unwrap_or(&here).join(&vault.root), Path::to_owned);
        let folder = if is_new { usual } else { vault.root.clone() };
        let made = std::fs::create_dir_all(&folder).and_then(|()| folder.canonicalize());
        let folder = made.with_context(|| format!("cannot make {}; name another with --vault", folder.display()))?;
        let holds_it = |root: &&Path| folder.starts_with(root);
        let root = repository.filter(holds_it).or(project::root(&folder));
        let root =
            root.or(Some(&*here).filter(|here| !is_named && holds_it(here) && !is_home(here))).unwrap_or(&folder);
        Ok(Project { root: root.to_owned(), vault: Vault::at(folder.clone()) })
    }

    /// The vault's path from the root, unless it is the root.
    pub fn vault_folder(&self) -> Option<String> {
        let folder = self.vault.root.strip_prefix(&self.root).ok()?.to_string_lossy().replace('\\', "/");
        (!folder.is_empty()).then_some(folder)
    }

    /// A vault that stands alone gets a repository. One in a project is left to the project's, and Obsidian's to its owner.
    pub(super) fn needs_repository(&self) -> bool {
        self.vault_folder().is_none() && [".git", OBSIDIAN].iter().all(|name| !self.root.join(name).exists())
    }
}
