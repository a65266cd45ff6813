//! The drop folder: each file or folder in it is an export.

use std::{
    fs,
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::text::digest;

/// The endings of files that are still being downloaded or copied.
const UNFINISHED: [&str; 6] = [".crdownload", ".download", ".part", ".partial", ".tmp", "~"];
const DEEPEST: usize = 8;

/// A file or folder in the drop folder.
pub struct Dropped {
    pub name: String,
    pub path: PathBuf,
    /// Changes when its content does.
    pub stamp: String,
}

/// Makes the folder if it is within the vault, and has git ignore all that is in it.
pub fn prepare(vault: &Path, path: &str) -> Result<()> {
    let is_within = Path::new(path).is_relative() && !path.contains("..");
    let cannot = || format!("cannot write to the folder {path}; check its permissions");
    if is_within {
        fs::create_dir_all(vault.join(path)).with_context(cannot)?;
    }
    let (vault, folder) = resolve(vault, path)?;
    let rules = folder.join(".gitignore");
    let mut written = fs::read(&rules).unwrap_or_default();
    if folder.starts_with(vault) && !written.split(|&byte| byte == b'\n').any(|rule| rule.trim_ascii() == b"*") {
        written.extend(if written.is_empty() { &b"*\n"[..] } else { b"\n*\n" });
        fs::write(rules, written).with_context(cannot)?;
    }
    Ok(())
}

fn resolve(vault: &Path, path: &str) -> Result<(PathBuf, PathBuf)> {
    let folder = vault.join(path).canonicalize().ok().filter(|folder| folder.is_dir());
    let folder = folder.with_context(|| format!("there is no folder {path}; make it, or correct `path`"))?;
    let vault = vault.canonicalize()?;
    let is_apart = !vault.starts_with(&folder) && !folder.starts_with(vault.join("memory"));
    ensure!(is_apart, "the folder {path} holds the vault's own files; give the source a `path` such as inbox");
    Ok((vault, folder))
}

/// In order of name.
pub fn list(vault: &Path, path: &str) -> Result<Vec<Dropped>> {
    let (_, folder) = resolve(vault, path)?;
    let list = || -> std::io::Result<Vec<Dropped>> {
        // A Slack export that was unzipped right here is one export.
        let found = if folder.join("channels.json").exists() { vec![folder.clone()] } else { within(&folder)? };
        Ok(found.into_iter().map(|path| Dropped { name: name(&path), stamp: stamp(&path), path }).collect())
    };
    list().with_context(|| format!("cannot list the folder {path}; check its permissions"))
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn within(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|found| Ok(found?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| is_wanted(path));
    paths.sort();
    Ok(paths)
}

fn is_wanted(path: &Path) -> bool {
    let name = name(path);
    let is_systems = name.starts_with('.') || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&&*name);
    !is_systems && !UNFINISHED.iter().any(|ending| name.ends_with(ending))
}

/// What cannot be looked at here is reported when it is read.
fn stamp(path: &Path) -> String {
    let walk = WalkDir::new(path).follow_links(true).max_depth(DEEPEST + 1).sort_by_file_name().into_iter();
    let wanted = walk.filter_entry(|found| found.depth() == 0 || is_wanted(found.path())).flatten();
    let lines = wanted.filter(|found| !found.file_type().is_dir() || found.depth() > DEEPEST).filter_map(|found| {
        let about = fs::metadata(found.path()).ok()?;
        let changed = about.modified().ok().and_then(|at| at.duration_since(UNIX_EPOCH).ok());
        Some(format!("{} {} {changed:?}\n", name(found.path()), about.len()))
    });
    digest(lines.collect::<String>(), 16)
}
