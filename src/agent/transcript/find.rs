//! Finds the transcripts in a file or a folder.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{Tool, format};
use crate::vault::layout::PRIVATE;

const NOT_SEARCHED: [&str; 3] = [".git", PRIVATE, "node_modules"];

pub struct Found {
    /// In full, and through no link.
    pub path: PathBuf,
    pub tool: Tool,
    /// Where the tool's hook said that the agent worked.
    pub folder: Option<PathBuf>,
    /// Unless this is empty, it is taken only if the agent worked in one of these folders.
    pub only: Vec<PathBuf>,
}

/// A file that was named may be called anything, and brings its subagents' files with it. In a folder, what cannot be
/// read goes to `unreadable`.
pub fn transcripts(path: &Path, unreadable: &mut Vec<anyhow::Error>) -> Result<Vec<Found>> {
    let path = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
    let (mut found, mut folders) = (Vec::new(), vec![path.clone()]);
    if !path.is_dir() {
        found.extend(look_at(path.clone())?);
        folders = [path.with_extension("").join("subagents")].into_iter().filter(|folder| folder.is_dir()).collect();
    }
    while let Some(folder) = folders.pop() {
        let listing = fs::read_dir(&folder).with_context(|| format!("cannot list {}", folder.display()));
        for entry in listing.map_err(|cause| unreadable.push(cause)).into_iter().flatten().flatten() {
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.extend((!NOT_SEARCHED.iter().any(|name| path.ends_with(name))).then_some(path));
            } else if path.extension().is_some_and(|ending| ending == "jsonl" || ending == "json") && path.is_file() {
                found.extend(look_at(path).map_err(|cause| unreadable.push(cause)).ok().flatten());
            }
        }
    }
    Ok(found)
}

fn look_at(path: PathBuf) -> Result<Option<Found>> {
    Ok(format::tell(&path)?.map(|tool| Found { path, tool, folder: None, only: Vec::new() }))
}
