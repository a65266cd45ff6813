//! The vault's documents: every Markdown file in it that a person might read.

use std::{fs::File, io::Read};

use anyhow::{Context, Result};
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::{EXPORTS, Texts, Vault, layout::TEMPLATES};
use crate::{atomic, text};

/// Folders that hold no documents. A vault may be the root of a code repository.
const NOT_DOCUMENTS: [&str; 4] = [TEMPLATES, EXPORTS, "target", "vendor"];
/// The same at any depth.
const PACKAGES: [&str; 2] = ["node_modules", "site-packages"];

impl Vault {
    /// Each Markdown file in or below a folder, by its path from the root. Hidden files and links are left out, and so is
    /// what its owner has asked to leave out of the whole vault.
    pub fn list(&self, folder: &str) -> Result<Vec<(String, DirEntry)>> {
        let (start, mut files) = (self.path(folder), Vec::new());
        let from_root = |found: &DirEntry| text::slashed(&std::path::Path::new(folder).join(found.relative_path()));
        let is_wanted = |found: &DirEntry| {
            let Some(name) = found.file_name().to_str().filter(|name| !name.starts_with('.')) else { return false };
            if found.file_type().is_dir() {
                !NOT_DOCUMENTS.contains(&&*from_root(found)) && !PACKAGES.iter().any(|ending| name.ends_with(ending))
            } else {
                found.file_type().is_file() && name.ends_with(".md")
            }
        };
        if start.exists() {
            for found in WalkDir::new(&start).min_depth(1).into_iter().filter_entry(is_wanted) {
                let found = found.with_context(|| format!("cannot list {}", start.display()))?;
                files.extend(found.file_type().is_file().then(|| (from_root(&found), found)));
            }
        }
        if folder.is_empty() {
            let left_out = self.left_out()?;
            files.retain(|(path, _)| !left_out.has(path));
        }
        Ok(files)
    }

    /// The text of each, and the paths of those that are not text.
    pub fn texts_in(&self, folder: &str) -> Result<(Texts, Vec<String>)> {
        let (mut texts, mut unreadable) = (Texts::new(), Vec::new());
        let read = |(path, found): (String, DirEntry)| Ok((path, atomic::read(found.path())?.map(text::decode)));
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
