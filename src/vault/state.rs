//! A small JSON file in `.daybook` that one process at a time may change.

use std::{
    fs::{File, TryLockError},
    ops::{Deref, DerefMut},
    path::PathBuf,
};

use anyhow::{Context, Result};
use serde::{Serialize, de::DeserializeOwned};

use super::{Private, Vault};
use crate::atomic;

/// The file's value, locked until this is dropped. Changes reach the disk only with [`State::save`].
pub struct State<T> {
    value: T,
    /// As it is on disk.
    saved: Vec<u8>,
    path: PathBuf,
    _lock: File,
}

impl<T: Default + Serialize + DeserializeOwned> State<T> {
    /// Waits until no other process holds it.
    pub fn hold(vault: &Vault, name: Private) -> Result<State<T>> {
        let lock = lock_file(vault, name)?;
        lock.lock().with_context(|| format!("cannot lock {}", vault.private(name).display()))?;
        State::load(vault, name, lock)
    }

    /// `None` if another process holds it.
    pub fn try_hold(vault: &Vault, name: Private) -> Result<Option<State<T>>> {
        try_lock(vault, name)?.map(|lock| State::load(vault, name, lock)).transpose()
    }

    /// As it stands, for a command that only reads.
    pub fn peek(vault: &Vault, name: Private) -> Result<T> {
        let path = vault.private(name).with_extension("json");
        let parsed = atomic::read(&path)?.map(|json| serde_json::from_slice(&json)).transpose();
        let hint = || format!("{} is damaged; delete it, and today's last job or send may repeat", path.display());
        Ok(parsed.with_context(hint)?.unwrap_or_default())
    }

    fn load(vault: &Vault, name: Private, lock: File) -> Result<State<T>> {
        let (value, path) = (State::<T>::peek(vault, name)?, vault.private(name).with_extension("json"));
        Ok(State { saved: serde_json::to_vec_pretty(&value)?, value, path, _lock: lock })
    }

    pub fn save(&mut self) -> Result<()> {
        let json = serde_json::to_vec_pretty(&self.value)?;
        if json != self.saved {
            atomic::replace(&self.path, &json, &self.path.with_extension("new"))?;
            self.saved = json;
        }
        Ok(())
    }
}

/// A lock that lasts as long as the file is open, or `None` if another process holds it.
pub fn try_lock(vault: &Vault, name: Private) -> Result<Option<File>> {
    let lock = lock_file(vault, name)?;
    match lock.try_lock() {
        Err(TryLockError::WouldBlock) => Ok(None),
        other => other.map(|()| Some(lock)).with_context(|| format!("cannot lock {}", vault.private(name).display())),
    }
}

fn lock_file(vault: &Vault, name: Private) -> Result<File> {
    vault.make_private()?;
    let path = vault.private(name).with_extension("lock");
    let opened = File::options().create(true).truncate(false).write(true).open(&path);
    opened.with_context(|| format!("cannot write {}; check its permissions and the free space", path.display()))
}

impl<T> Deref for State<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for State<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}
