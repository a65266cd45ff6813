//! `.daybook`, which holds the raw messages. Git does not see it, and no other account can open it.

use std::{
    fs::{self, DirBuilder},
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{Private, Vault, layout::PRIVATE};
use crate::{atomic, text};

impl Vault {
    /// A path in `.daybook`. Call [`Vault::make_private`] before writing to one.
    pub fn private(&self, name: Private) -> PathBuf {
        self.path(&name.path())
    }

    /// With the journal that SQLite may have left beside it.
    pub fn remove_private(&self, name: Private) -> Result<()> {
        atomic::remove(&self.private(name))?;
        atomic::remove(&self.path(&format!("{}-journal", name.path())))
    }

    /// Makes the folder, or closes to others the one that is there.
    pub fn make_private(&self) -> Result<()> {
        let mut folder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        fs::create_dir_all(&self.root).and_then(|()| folder.recursive(true).create(self.path(PRIVATE))).with_context(
            || format!("cannot write to {}; check its permissions and the free space", self.root.display()),
        )?;
        self.close_private();
        self.make_ignored(PRIVATE)
    }

    /// Only the folder's owner can, and only on a disk that has permissions.
    pub fn close_private(&self) {
        #[cfg(unix)]
        if let Some(mode) = open_mode(&self.path(PRIVATE)) {
            _ = fs::set_permissions(self.path(PRIVATE), std::os::unix::fs::PermissionsExt::from_mode(mode & 0o700));
        }
    }

    /// A secret that is kept in the folder, and is `new` if there was none. One that others could read, as they can any
    /// file that git brought, is replaced.
    pub fn keep_secret(&self, name: Private, new: &str) -> Result<String> {
        let path = self.private(name);
        self.make_private()?;
        if let Some(kept) = text::read(&path).ok().filter(|_| open_mode(&path).is_none() && !path.is_symlink()) {
            return Ok(kept.trim().to_owned());
        }
        let mut file = tempfile::NamedTempFile::new_in(self.path(PRIVATE))?;
        file.write_all(new.as_bytes())?;
        file.as_file().sync_data()?;
        file.persist(path)?;
        Ok(new.to_owned())
    }
}

/// The mode of something that other accounts have any right to.
#[cfg(unix)]
fn open_mode(path: &Path) -> Option<u32> {
    let mode = std::os::unix::fs::MetadataExt::mode(&path.metadata().ok()?);
    (mode & 0o077 != 0).then_some(mode)
}

#[cfg(not(unix))]
fn open_mode(_: &Path) -> Option<u32> {
    None
}
