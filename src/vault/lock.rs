use std::{
    fs::{File, TryLockError},
    path::PathBuf,
    time::SystemTime,
};

use anyhow::{Context, Result};

use super::{Private, Vault};

/// The right to write to a vault. The system releases it when its holder ends, however that happens.
pub struct Lock {
    _file: File,
    /// Exists while a run is under way, so the next one can tell that it died.
    marker: PathBuf,
    /// When the run before started, if it never finished.
    pub died_after: Option<SystemTime>,
}

impl Lock {
    /// Waits for its turn, and calls `waiting` if it has to.
    pub fn take(vault: &Vault, waiting: impl FnOnce()) -> Result<Lock> {
        let path = vault.private(Private::Lock);
        let cannot = || format!("cannot write to {}; check its permissions and the free space", vault.root.display());
        vault.make_private()?;
        // Windows locks no file that is open only for appending, and waits for ever for a lock that it already holds.
        let file = File::options().create(true).truncate(false).write(true).open(&path).with_context(cannot)?;
        let locked = match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                waiting();
                file.lock()
            }
            other => other.map_err(Into::into),
        };
        locked.with_context(|| format!("cannot lock {}", path.display()))?;
        let marker = vault.private(Private::Running);
        let died_after = marker.metadata().and_then(|about| about.modified()).ok();
        if died_after.is_none() {
            File::create(&marker).with_context(cannot)?;
        }
        Ok(Lock { _file: file, marker, died_after })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.marker);
    }
}
