//! Whether a vault is in a repository of code, which others read and whose commits are the engineer's to make.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::project;
use crate::{
    git::Git,
    vault::{MEMORY, Vault},
};

/// The text files that a vault has of its own.
const DOCUMENTS: [&str; 5] = ["md", "yaml", "yml", "base", "canvas"];

/// The top of that repository, and of the checkout that the vault is in if that is a linked worktree. Empty for a vault
/// that has a repository to itself, or shares one only with documents. The vault need not exist yet.
pub fn of(vault: &Vault) -> Result<Vec<PathBuf>> {
    let root = vault.root.canonicalize().or_else(|_| std::path::absolute(&vault.root))?;
    let Some(top) = project::root(&root) else { return Ok(Vec::new()) };
    let Some(git) = Git::around(top)? else { return Ok(Vec::new()) };
    let is_below = top != root;
    // A studio's vault that the repository ignores gets a repository of its own.
    if is_below && !vault.has_notes() && git.ignores(&root.join(MEMORY).join("any.md").to_string_lossy())? {
        return Ok(Vec::new());
    }
    let is_only_memory = is_below && !vault.exists();
    if !is_only_memory && !git.files()?.iter().any(|path| is_code(top, path)) {
        return Ok(Vec::new());
    }
    let mut tops = vec![top.to_owned()];
    tops.extend(git.main_checkout()?.filter(|main| main != top));
    Ok(tops)
}

/// Any other text. Attachments are binary, and Obsidian keeps its plugins in a hidden folder.
fn is_code(top: &Path, path: &str) -> bool {
    let is_hidden = path.split('/').any(|part| part.starts_with('.'));
    let mut start = Vec::new();
    !is_hidden
        && !DOCUMENTS.contains(&path.rsplit('.').next().unwrap_or_default())
        && File::open(top.join(path)).and_then(|file| file.take(8000).read_to_end(&mut start)).is_ok()
        && !start.contains(&0)
        && !start.starts_with(b"%PDF")
}

/// Only a studio's vault with a repository to itself is daybook's to commit in.
pub fn may_commit(vault: &Vault) -> Result<bool> {
    Ok(vault.exists() && of(vault)?.is_empty())
}

pub fn keeps_journal(vault: &Vault) -> Result<bool> {
    Ok(vault.exists() && (vault.has_chats() || of(vault)?.is_empty()))
}
