//! Brings the index up to date with the files and the archive, reading only what has changed.

use std::{collections::HashMap, fs::Metadata, time::UNIX_EPOCH};

use anyhow::Result;
use rayon::prelude::*;
use rusqlite::{Transaction, TransactionBehavior};

use super::{index::Index, passage};
use crate::{
    config::{self, Config},
    journal::{Directory, Studio},
    markdown::Document,
    model::words::count,
    text,
    vault::{Private, Vault, archive::Archive, layout::DIRECTORY},
};

/// Changes whenever passages are made in another way, so that an older index is made again.
const EDITION: &str = " 5";

/// Returns a note for each thing that could not be searched.
pub fn sync(index: &Index, vault: &Vault, config: &Config) -> Result<Vec<String>> {
    let mut stamps: HashMap<String, String> =
        vault.list("")?.into_iter().map(|(path, found)| (path, stamp(found.path().metadata()))).collect();
    let prose = vault.prose_files()?;
    stamps.extend(prose.iter().map(|(name, file)| (name.clone(), stamp(file.metadata()))));
    let unmerged = vault.elsewhere()?.into_iter().filter(|file| !vault.path(&file.path).exists());
    let unmerged: HashMap<String, String> = unmerged.map(|file| (file.name(), file.text)).collect();
    stamps.extend(unmerged.iter().map(|(name, text)| (name.clone(), text::digest(text, 16))));
    let archive = Private::Archive.path();
    stamps.extend([archive.as_str(), config::FILE].map(|path| (path.to_owned(), stamp(vault.path(path).metadata()))));
    stamps.entry(config::FILE.to_owned()).or_default().push_str(EDITION);
    // A name that starts with a slash is no file's.
    let known = || {
        index
            .stamps(false)
            .map(|known| known.into_iter().filter(|(name, _)| !name.starts_with('/')).collect::<HashMap<_, _>>())
    };
    if known()? == stamps {
        return Ok(Vec::new());
    }
    let transaction = Transaction::new_unchecked(&index.db, TransactionBehavior::Immediate)?;
    let known = known()?;
    // The settings say whose and where each line is.
    let is_all = known.get(config::FILE) != stamps.get(config::FILE);
    let mut changed: Vec<(&String, &String)> =
        stamps.iter().filter(|(path, stamp)| is_all || known.get(*path) != Some(stamp)).collect();
    changed.sort();
    let directory = text::read(&vault.path(DIRECTORY)).map(|text| Directory::parse(&Document::parse(&text)));
    let studio = Studio::new(config.clone(), directory.unwrap_or_default());

    known.keys().filter(|path| !stamps.contains_key(*path)).try_for_each(|gone| index.remove(gone))?;
    let daily_notes = vault.daily_notes();
    // `None` for a document that cannot be read.
    let passages_of = |path: &str| {
        let text = match unmerged.get(path) {
            Some(text) => text.clone(),
            None if !path.ends_with(".md") => return Some(Vec::new()),
            None => text::read(&prose.get(path).cloned().unwrap_or_else(|| vault.path(path))).ok()?,
        };
        Some(passage::of_document(path, &text, daily_notes.day_of(path), &studio))
    };
    // What cannot be read is left unknown to the index, so that every search says so.
    let (mut notes, mut locked, mut unreadable) = (Vec::new(), 0, Vec::new());
    for batch in changed.chunks(256) {
        let read: Vec<_> = batch.par_iter().map(|(path, _)| passages_of(path)).collect();
        for (&(path, stamp), passages) in batch.iter().zip(read) {
            if *path == archive
                && let Some(note) = sync_messages(index, vault, &studio, is_all)?
            {
                notes.push(note);
            } else if let Some(passages) = passages {
                index.put(path, false, stamp, &passages)?;
            } else {
                index.remove(path)?;
                if vault.is_locked(path) { locked += 1 } else { unreadable.push(path) }
            }
        }
    }
    transaction.commit()?;
    if locked > 0 {
        notes.push(format!("git-crypt has {} locked and unsearched; run `git-crypt unlock`", count(locked, "file")));
    }
    if let [first, others @ ..] = &unreadable[..] {
        let more =
            if others.is_empty() { String::new() } else { format!(", nor {}", count(others.len(), "other file")) };
        notes.push(format!("{first} was not searched{more}; check its permissions, and save it as UTF-8"));
    }
    Ok(notes)
}

/// Returns a note if the archive cannot be read.
fn sync_messages(index: &Index, vault: &Vault, studio: &Studio, is_all: bool) -> Result<Option<String>> {
    let opened = Archive::open(vault, &studio.config.zone, false).and_then(|archive| Ok((archive.stamps()?, archive)));
    let Ok((stamps, archive)) = opened else {
        return Ok(Some("the archive is damaged, so only the files were searched; run `daybook rebuild`".to_owned()));
    };
    let mut known = index.stamps(true)?;
    for (id, stamp) in stamps.iter().filter(|(id, _)| !studio.is_ignored(id.chat())) {
        if known.remove(id.as_str()).as_ref() != Some(stamp) || is_all {
            let passage = archive.get(id).ok().flatten().map(|message| passage::of_message(&message, studio));
            index.put(id.as_str(), true, stamp, passage.as_slice())?;
        }
    }
    known.keys().try_for_each(|gone| index.remove(gone))?;
    Ok(None)
}

fn stamp(about: std::io::Result<Metadata>) -> String {
    let Ok(about) = about else { return String::new() };
    let changed = about.modified().ok().and_then(|at| at.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    format!("{} {}", about.len(), changed.as_nanos())
}
