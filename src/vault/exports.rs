//! The files that daybook writes for other programs. People keep their own in the same folder, so
//! `.daybook/exports.json` says which are daybook's.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{EXPORTS, Private, Vault, state::State};
use crate::{atomic, text::digest};

/// The digest of each file, by its path from the vault's root.
fn written(vault: &Vault) -> Result<State<BTreeMap<String, String>>> {
    State::hold(vault, Private::Exports)
}

/// Saves a file where git does not see it, and returns its path from the root.
pub fn save(vault: &Vault, name: &str, content: &[u8]) -> Result<String> {
    let path = format!("{EXPORTS}/{name}");
    let mut written = written(vault)?;
    written.insert(path.clone(), digest(content, 32));
    written.save()?;
    ignore(vault, name)?;
    atomic::replace(&vault.path(&path), content, &vault.path(&format!("{EXPORTS}/.{}.part", std::process::id())))?;
    Ok(path)
}

/// A person's own rules stay, and get a line for the file.
fn ignore(vault: &Vault, name: &str) -> Result<()> {
    let file = vault.path(EXPORTS).join(".gitignore");
    let Some(rules) = atomic::read(&file)? else { return vault.make_ignored(EXPORTS) };
    let rule = format!("/{name}");
    if String::from_utf8_lossy(&rules).lines().any(|line| line == "*" || line == rule) {
        return Ok(());
    }
    let gap = if rules.ends_with(b"\n") { "" } else { "\n" };
    atomic::create(&file, &[&rules, format!("{gap}{rule}\n").as_bytes()].concat())
}

/// Deletes the files that are still as daybook wrote them, and returns their paths.
pub fn clear(vault: &Vault) -> Result<Vec<String>> {
    let mut written = written(vault)?;
    let mut deleted = Vec::new();
    for (path, known) in std::mem::take(&mut *written) {
        let file = vault.path(&path);
        if file.is_file() && atomic::read(&file)?.is_some_and(|content| digest(content, 32) == known) {
            atomic::remove(&file)?;
            deleted.push(path);
        }
    }
    written.save()?;
    Ok(deleted)
}

pub fn is_empty(vault: &Vault) -> bool {
    let mut files = std::fs::read_dir(vault.path(EXPORTS)).into_iter().flatten().flatten();
    files.all(|file| file.file_name().to_string_lossy().starts_with('.'))
}
