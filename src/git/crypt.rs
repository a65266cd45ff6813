//! Folders that git-crypt keeps encrypted in git. Unlocked, their files are plain on disk and their blobs are not.
//! Locked, the files are encrypted too, and git would commit a new one as plain text.

use std::{
    collections::{BTreeSet, HashSet},
    path::Path,
};

use anyhow::{Result, bail, ensure};

use super::{Git, nul_separated};
use crate::{
    atomic,
    text::{ENCRYPTED, LOCKED},
};

impl Git {
    /// Those of the paths that git-crypt encrypts. It is an error if one is among them and the key is not here.
    pub fn encrypted(&self, paths: &[String]) -> Result<HashSet<String>> {
        let asked = ["check-attr", "-z", "--stdin", "filter"];
        let answer = self.checked(self.command().args(asked), &nul_separated(paths))?;
        let answer = String::from_utf8_lossy(&answer);
        let fields: Vec<&str> = answer.split('\0').collect();
        let (mut encrypted, mut filters) = (HashSet::new(), HashSet::new());
        for [path, _, filter] in fields.as_chunks::<3>().0.iter().filter(|[.., filter]| filter.starts_with("git-crypt"))
        {
            if filters.insert(filter) && self.try_run(&["config", &format!("filter.{filter}.clean")])?.is_none() {
                bail!("cannot write {}: {LOCKED}", self.root.join(path).display());
            }
            encrypted.insert((*path).to_owned());
        }
        Ok(encrypted)
    }

    /// Gives `folder`, which is laid out as the repository is, the rules that say which of these files to encrypt.
    /// Git would else go by the committed rules alone.
    pub fn copy_rules(&self, paths: &[String], folder: &Path) -> Result<()> {
        let top = self.top();
        let paths: Vec<String> = paths.iter().map(|path| format!("{}{path}", self.prefix)).collect();
        let folders: BTreeSet<&Path> = paths.iter().flat_map(|path| Path::new(path).ancestors().skip(1)).collect();
        for rules in folders.into_iter().map(|folder| folder.join(".gitattributes")) {
            atomic::read(&top.join(&rules))?.map_or(Ok(()), |text| atomic::create(&folder.join(&rules), &text))?;
        }
        Ok(())
    }

    /// The plain text of an encrypted blob that stood at `path`.
    pub fn decrypt(&self, object: &str, path: &str) -> Result<Vec<u8>> {
        let asked = ["cat-file", "--filters", &format!("--path={}{path}", self.prefix), object];
        let plain = self.checked(self.command().args(asked), b"")?;
        ensure!(!plain.starts_with(ENCRYPTED), "cannot read {} from git: {LOCKED}", self.root.join(path).display());
        Ok(plain)
    }

    /// Decrypts those of the files that are encrypted, each given as its path, its object and its blob. Running
    /// git-crypt for each would take minutes in a large vault, so a file that has not changed is read from the disk.
    pub fn decrypt_all(&self, files: &mut [(String, &str, Vec<u8>)]) -> Result<()> {
        if !files.iter().any(|(.., blob)| blob.starts_with(ENCRYPTED)) {
            return Ok(());
        }
        let (index, changed) = (self.run(&["ls-files", "-s", "-z"])?, self.run(&["ls-files", "-m", "-z"])?);
        let changed: HashSet<&str> = changed.split('\0').collect();
        let rows = index.split('\0').filter_map(|row| row.split_once('\t')).filter(|(_, path)| !changed.contains(path));
        let on_disk: HashSet<(&str, &str)> =
            rows.filter_map(|(about, path)| Some((path, about.split(' ').nth(1)?))).collect();
        for (path, object, blob) in files.iter_mut().filter(|(.., blob)| blob.starts_with(ENCRYPTED)) {
            let plain = if on_disk.contains(&(path, object)) { atomic::read(&self.root.join(&*path))? } else { None };
            *blob =
                plain.filter(|plain| !plain.starts_with(ENCRYPTED)).map_or_else(|| self.decrypt(object, path), Ok)?;
        }
        Ok(())
    }
}
