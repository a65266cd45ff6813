//! The agents' files that other worktrees and local branches have and this one does not have yet.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{NOTES, Texts, Vault, layout::SESSIONS};
use crate::{git::Git, text};

const FOLDERS: [&str; 2] = [NOTES, SESSIONS];
/// How many unmerged branches are looked at, from the one with the latest commit.
const MOST_BRANCHES: usize = 30;

/// A file as another branch has it.
pub struct BranchFile {
    pub branch: String,
    /// From the vault's root.
    pub path: String,
    pub text: String,
}

impl BranchFile {
    /// As git names it.
    pub fn name(&self) -> String {
        format!("{}:{}", self.branch, self.path)
    }
}

impl Vault {
    /// This vault in each other worktree of its repository, with that one's branch.
    pub fn siblings(&self) -> Result<Vec<(String, Vault)>> {
        let Some(git) = Git::around(&self.root)? else { return Ok(Vec::new()) };
        let own = self.root.canonicalize()?;
        let vault = |(branch, top): (String, std::path::PathBuf)| {
            // A link can come with a branch, and lead anywhere on this machine.
            let root = top.canonicalize().ok()?.join(&git.prefix);
            let is_sibling = root != own && root.canonicalize().is_ok_and(|real| real == root);
            is_sibling.then(|| (branch, Vault::at(root)))
        };
        Ok(git.worktrees()?.into_iter().filter_map(vault).collect())
    }

    /// The notes and conversations that were added or changed on another branch since it parted from this one, committed
    /// or not. So what was pruned here does not come back from an old branch.
    pub fn elsewhere(&self) -> Result<Vec<BranchFile>> {
        if !self.has_notes() {
            return Ok(Vec::new());
        }
        let Some(git) = Git::around(&self.root)? else { return Ok(Vec::new()) };
        let Some(head) = git.head()? else { return Ok(Vec::new()) };
        let mut branches: BTreeMap<String, Texts> = BTreeMap::new();
        for branch in git.unmerged_branches(MOST_BRANCHES)? {
            let mut objects = git.changed_on(&branch, &FOLDERS)?;
            objects.retain(|path, _| path.ends_with(".md"));
            // A clone that git-crypt has locked says so of its own notes.
            branches.insert(branch, git.texts_of(&objects).unwrap_or_default());
        }
        for (branch, sibling) in self.siblings()? {
            let changed = Git::unopened(sibling.root.clone()).changed_since(&head, &FOLDERS)?;
            let texts = branches.entry(branch).or_default();
            for folder in FOLDERS.into_iter().filter(|folder| !sibling.path(folder).is_symlink()) {
                let files = sibling.list(folder)?.into_iter().filter(|(path, _)| changed.contains(path));
                texts.extend(files.filter_map(|(path, found)| Some((path, text::read(found.path()).ok()?))));
            }
        }
        let mut files: Vec<BranchFile> = Vec::new();
        for (branch, texts) in branches {
            for (path, text) in texts {
                let is_here = text::read(&self.path(&path)).is_ok_and(|own| own == text);
                if !is_here && !files.iter().any(|file| file.path == path && file.text == text) {
                    files.push(BranchFile { branch: branch.clone(), path, text });
                }
            }
        }
        Ok(files)
    }
}
