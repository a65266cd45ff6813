//! The vault's documents: every Markdown file in it that a person might read.

use std::{
    fs::{self, DirEntry, File},
    io::Read,
};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::{EXPORTS, Texts, Vault, layout::TEMPLATES};
use crate::{atomic, text};

/// Folders that hold no documents. A vault may be the root of a code repository.
const NOT_DOCUMENTS: [&str; 4] = [TEMPLATES, EXPORTS, "target", "vendor"];
/// The same at any depth.
const PACKAGES: [&str; 2] = ["node_modules", "site-packages"];

impl Vault {
    /// Each Markdown file in or below a folder, by its path from the root. Hidden files and links are left out.
    pub fn list(&self, folder: &str) -> Result<Vec<(String, DirEntry)>> {
        let mut files = Vec::new();
        let mut folders = if self.path(folder).exists() { vec![folder.to_owned()] } else { Vec::new() };
        while let Some(folder) = folders.pop() {
            let listing = fs::read_dir(self.path(&folder)).and_then(|list| list.collect::<Result<Vec<_>, _>>());
            for found in listing.with_context(|| format!("cannot list {}", self.path(&folder).display()))? {
                let Some(name) = found.file_name().into_string().ok().filter(|name| !name.starts_with('.')) else {
                    continue;
                };
                let (path, kind) =
                    (if folder.is_empty() { name } else { format!("{folder}/{name}") }, found.file_type()?);
                let is_packages = || PACKAGES.iter().any(|name| path.ends_with(name));
                if kind.is_dir() && !NOT_DOCUMENTS.contains(&path.as_str()) && !is_packages() {
                    folders.push(path);
                } else if kind.is_file() && path.ends_with(".md") {
                    files.push((path, found));
                }
            }
        }
        Ok(files)
    }

    /// The text of each, and the paths of those that are not text.
    pub fn texts_in(&self, folder: &str) -> Result<(Texts, Vec<String>)> {
        let (mut texts, mut unreadable) = (Texts::new(), Vec::new());
        let read = |(path, found): (String, DirEntry)| Ok((path, atomic::read(&found.path())?.map(text::decode)));
        for (path, content) in self.list(folder)?.into_par_iter().map(read).collect::<Result<Vec<_>>>()? {
            match content {
                Some(Ok(content)) => _ = texts.insert(path, content),
                Some(Err(_)) => unreadable.push(path),
                None => {}
            }
        }
        Ok((texts, unreadable))
    }

    /// Every document that a link can lead to. One that cannot be read is empty.
    pub fn documents(&self) -> Result<Texts> {
        let (texts, unreadable) = self.texts_in("")?;
        Ok(texts.into_iter().chain(unreadable.into_iter().map(|path| (path, String::new()))).collect())
    }

    /// Whether a file is on disk as git-crypt stores it.
    pub fn is_locked(&self, path: &str) -> bool {
        let mut start = [0; text::ENCRYPTED.len()];
        File::open(self.path(path)).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == text::ENCRYPTED
    }

    /// Makes a folder that git does not see.
    pub fn make_ignored(&self, folder: &str) -> Result<()> {
        let rules = self.path(folder).join(".gitignore");
        if atomic::read(&rules)?.is_none_or(|rules| rules != b"*\n") { atomic::create(&rules, b"*\n") } else { Ok(()) }
    }
}
