//! The vault in git: which repository tracks it, and which of the files there are its own.

use std::path::absolute;

use anyhow::{Context, Result};

use super::{MEMORY, Private, Vault, layout};
use crate::{
    atomic,
    git::{Git, Scratch},
};

impl Vault {
    /// The repository that tracks the vault, if one does.
    pub fn git(&self) -> Result<Option<Git>> {
        let Some(git) = Git::around(&self.root)? else { return Ok(None) };
        let is_ignored = !git.prefix.is_empty() && git.ignores(&format!("{MEMORY}/any.md"))?;
        Ok((!is_ignored).then_some(git))
    }

    /// The same, made if need be. The caller holds the lock.
    pub(super) fn git_for_writing(&self) -> Result<Git> {
        let mut found = self.git()?;
        if found.is_none() {
            // Made aside and moved in, so that a run that dies here leaves no half repository.
            let aside = absolute(self.private(Private::NewRepository))?;
            atomic::remove(&aside)?;
            std::fs::create_dir_all(&aside)?;
            Git::unopened(aside.clone()).run(&["-c", "init.defaultBranch=main", "init", "-q"])?;
            atomic::rename(&aside.join(".git"), &self.path(".git"))?;
            atomic::remove(&aside)?;
            found = self.git()?;
        }
        let git = found.context("git does not see the repository that it has just made")?;
        let input = absolute(self.private(Private::GitInput))?;
        let index = absolute(self.private(Private::GitIndex))?;
        Ok(git.for_writing(Scratch { input, index }))
    }
}

impl Git {
    /// The vault's own files that differ from the last commit.
    pub(super) fn uncommitted(&self, vault: &Vault) -> Result<Vec<String>> {
        let words = ["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--"];
        let listing = self.checked(self.command().args(words).args(layout::committed(vault.exists())), b"")?;
        let listing = String::from_utf8_lossy(&listing);
        Ok(listing.split('\0').filter_map(|row| row.get(3..)?.strip_prefix(&self.prefix)).map(str::to_owned).collect())
    }

    pub fn memory_tree(&self, tree: &str) -> Result<Option<String>> {
        self.try_run(&["rev-parse", "-q", "--verify", &format!("{tree}:{}{MEMORY}", self.prefix)])
    }

    /// The names in `memory/` in a commit.
    pub fn listing_at(&self, commit: &str) -> Result<Vec<String>> {
        let listing = self.run(&["ls-tree", "-z", "--name-only", commit, &format!("{MEMORY}/")])?;
        Ok(listing.split('\0').map(str::to_owned).collect())
    }

    /// Where a vault is in the working tree, if it is: empty, or ending in a slash.
    pub fn place_of(&self, vault: &Vault) -> Option<String> {
        let (top, root) = (self.top().canonicalize().ok()?, vault.root.canonicalize().ok()?);
        Some(root.strip_prefix(top).ok()?.iter().map(|part| format!("{}/", part.display())).collect())
    }

    /// The uncommitted files of the whole repository, from its top, without the memory's own.
    pub fn changed_work(&self, vault: &Vault) -> Result<Vec<String>> {
        let listing = self.run(&["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames"])?;
        let place = self.place_of(vault);
        let is_work = |path: &&str| match place.as_deref() {
            Some("") => !layout::is_agents(path),
            Some(folder) => !path.starts_with(folder),
            None => true,
        };
        Ok(listing.split('\0').filter_map(|row| row.get(3..)).filter(is_work).map(str::to_owned).collect())
    }
}
