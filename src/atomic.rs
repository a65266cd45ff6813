//! File operations that leave every file whole, and name the path when they fail.

use std::{fs, io, io::Write, path::Path};

use anyhow::{Context, Result};

/// The file's bytes, or `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    absent_is_none(fs::read(path)).with_context(|| format!("cannot read {}", path.display()))
}

/// Writes a file that nobody reads yet, and waits until it is on the disk.
pub fn create(path: &Path, content: &[u8]) -> Result<()> {
    let write = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = fs::File::create(path)?;
        file.write_all(content)?;
        file.sync_data()
    };
    write().with_context(|| format!("cannot write {}; check its permissions and the free space", path.display()))
}

/// Moves a whole file into place.
pub fn rename(from: &Path, to: &Path) -> Result<()> {
    let moved = to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(from, to));
    moved.with_context(|| format!("cannot write {}; check its permissions and the free space", to.display()))
}

/// Replaces a file through `scratch`, which is on the same disk, so that it is never seen half written.
pub fn replace(path: &Path, content: &[u8], scratch: &Path) -> Result<()> {
    create(scratch, content)?;
    rename(scratch, path)
}

/// Fails if no file can be made in the folder or, where it is not there yet, in the one that it would be made in.
pub fn try_writing(folder: &Path) -> Result<()> {
    let folder = folder.ancestors().find(|folder| folder.exists()).unwrap_or(folder);
    let written = tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(b"\n"));
    written.with_context(|| format!("cannot write in {}; check its permissions and the free space", folder.display()))
}

/// Removes a file or a folder, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    let removed = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    absent_is_none(removed).map(drop).with_context(|| format!("cannot remove {}", path.display()))
}

fn absent_is_none<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
