//! Whether a vault is in a repository of code, which others read and whose commits are the engineer's to make.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::project;
use crate::{
    git::Git,
    vault::{MEMORY, Vault},
};

/// The endings of source and build files.
const CODE: &str = "c cc cpp cxx h hpp cs csproj clj cljs cmake cu dart ex exs elm erl f90 fs gd go gradle groovy hs ipynb \
    java jl js jsx mjs kt lua m mm ml nim nix php pl proto py r rb rs scala sh sol sql svelte swift tf ts tsx vue zig \
    toml makefile dockerfile gemfile";

/// The top of that repository, and of the checkout that the vault is in if that is a linked worktree. Empty for a vault
/// that has a repository to itself, or shares one only with documents. The vault need not exist yet.
pub fn of(vault: &Vault) -> Result<Vec<PathBuf>> {
    let root = vault.root.canonicalize().or_else(|_| std::path::absolute(&vault.root))?;
    let is_home = |top: &Path| std::env::home_dir().and_then(|home| home.canonicalize().ok()).as_deref() == Some(top);
    let Some(top) = project::root(&root).filter(|top| !is_home(top)) else { return Ok(Vec::new()) };
    let Some(git) = Git::around(top)? else { return Ok(Vec::new()) };
    let is_below = top != root;
    // A studio's vault that the repository ignores gets a repository of its own.
    if is_below && !vault.has_notes() && git.ignores(&root.join(MEMORY).join("any.md").to_string_lossy())? {
        return Ok(Vec::new());
    }
    let is_only_memory = is_below && !vault.exists();
    if !is_only_memory && !git.files()?.iter().any(|path| is_code(path)) {
        return Ok(Vec::new());
    }
    let mut tops = vec![top.to_owned()];
    tops.extend(git.main_checkout()?.filter(|main| main != top));
    Ok(tops)
}

/// Obsidian keeps its plugins in a hidden folder.
fn is_code(path: &str) -> bool {
    let ending = path.rsplit(['.', '/']).next().unwrap_or_default();
    let is_hidden = path.split('/').any(|part| part.starts_with('.'));
    let is_source = path.starts_with("src/") || path.starts_with("lib/") || path == "package.json";
    !is_hidden && (is_source || CODE.split(' ').any(|known| known.eq_ignore_ascii_case(ending)))
}
