//! Finds the transcripts in a file or a folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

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
    let mut found = if path.is_dir() { Vec::new() } else { Vec::from_iter(look_at(path.clone())?) };
    let folder = if path.is_dir() { path } else { path.with_extension("").join("subagents") };
    if !folder.is_dir() {
        return Ok(found);
    }
    let is_searched =
        |entry: &DirEntry| entry.depth() == 0 || !NOT_SEARCHED.iter().any(|name| entry.file_name() == *name);
    let is_json = |path: &Path| {
        path.extension().is_some_and(|ending| ending == "jsonl" || ending == "json")
            || super::records::is_compressed(path)
    };
    for entry in WalkDir::new(&folder).into_iter().filter_entry(is_searched) {
        match entry.map(DirEntry::into_path).with_context(|| format!("cannot list {}", folder.display())) {
            Ok(path) if is_json(&path) && path.is_file() => {
                found.extend(look_at(path).map_err(|cause| unreadable.push(cause)).ok().flatten());
            }
            other => unreadable.extend(other.err()),
        }
    }
    Ok(found)
}

fn look_at(path: PathBuf) -> Result<Option<Found>> {
    Ok(format::tell(&path)?.map(|tool| Found { path, tool, folder: None, only: Vec::new() }))
}
