//! Which folder is the vault.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use super::{NOTES, Vault};

/// What `daybook agent init` writes in a project's AGENTS.md before the vault's path, which ends at a quotation mark.
pub const POINTER: &str = "<!-- daybook:vault \"";

impl Vault {
    /// The given folder, else the nearest vault at or above the current folder, else `./daybook`.
    pub fn find(given: Option<PathBuf>) -> Result<Vault> {
        if let Some(root) = given {
            return Ok(Vault::at(root));
        }
        let here = std::env::current_dir().context("cannot tell the current folder; name the vault with --vault")?;
        Ok(Vault::above(&here).unwrap_or_else(|| Vault::at(PathBuf::from("daybook"))))
    }

    /// The nearest folder that is a vault, or whose AGENTS.md points to one. A worktree whose branch has no memory
    /// shares that of the main checkout.
    pub fn above(start: &Path) -> Option<Vault> {
        let at = |root: PathBuf| Some(Vault::at(root)).filter(|vault| vault.exists() || vault.has_notes());
        let of = |folder: &Path| at(folder.to_owned()).or_else(|| at(pointed_to(folder)?));
        let shared = |folder: &Path| of(&main_checkout(folder)?).filter(|vault| !vault.exists());
        start.ancestors().find_map(|folder| of(folder).or_else(|| shared(folder)))
    }

    /// Whether coding agents keep their memory here, which they can without a `daybook.yaml`.
    pub fn has_notes(&self) -> bool {
        self.path(NOTES).is_dir()
    }
}

/// A linked worktree's `.git` is a file that leads into its repository.
fn main_checkout(top: &Path) -> Option<PathBuf> {
    let link = std::fs::read_to_string(top.join(".git")).ok()?;
    Some(top.join(link.strip_prefix("gitdir: ")?.split_once("/.git/worktrees/")?.0))
}

/// The file comes with a clone, so it may only point into its own folder.
fn pointed_to(folder: &Path) -> Option<PathBuf> {
    let text = std::fs::read(folder.join("AGENTS.md")).ok()?;
    let text = String::from_utf8_lossy(&text);
    let path = Path::new(text.split_once(POINTER)?.1.split_once('"')?.0);
    let is_inside = path.components().all(|part| matches!(part, Component::Normal(_)))
        && folder.join(path).canonicalize().ok()?.starts_with(folder.canonicalize().ok()?);
    is_inside.then(|| folder.join(path))
}
