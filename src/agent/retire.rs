//! The standing of a note: anyone may pin it or mark it stale, and a person deletes a stale one.

use anyhow::{Result, ensure};
use serde::Serialize;

use super::{
    Memory, Note, Notes, PINNED,
    edit::{one_line, with_front},
    memory::Writer,
    note::NoteStatus,
    transcript::block,
};
use crate::{atomic, source::secrets::mask};

const REASON: &str = "reason";

#[derive(Clone, Copy)]
pub enum Mark<'r> {
    /// With the reason.
    Stale(Option<&'r str>),
    Active,
}

#[derive(Serialize)]
pub struct Marked {
    pub path: String,
    pub status: NoteStatus,
    pub changed: bool,
}

/// Nothing is marked unless every name is a note's or, for a stale one, that of a conversation's bullet.
pub fn set_status(memory: &Memory, names: &[String], to: Mark) -> Result<Vec<Marked>> {
    let (names, struck) =
        if matches!(to, Mark::Active) { (names.to_vec(), Vec::new()) } else { strike(memory, names)? };
    let (writer, notes) = (memory.writer()?, Notes::load(memory)?);
    notes.find_all(&names)?.into_iter().map(|note| mark(&writer, note, to)).chain(struck.into_iter().map(Ok)).collect()
}

/// Strikes out the bullets that these name, unless a name fits nothing. Returns the notes' names, and the bullets.
pub(super) fn strike(memory: &Memory, names: &[String]) -> Result<(Vec<String>, Vec<Marked>)> {
    let notes = Notes::load(memory)?;
    let (mut of_notes, mut marks) = (Vec::new(), Vec::new());
    for name in names {
        let mark = name.rsplit('^').next().unwrap_or_default();
        match notes.find(name) {
            Ok(_) => of_notes.push(name.clone()),
            Err(_) if !mark.is_empty() && block::has_bullet(memory, mark)? => marks.push(mark),
            Err(unknown) => return Err(unknown),
        }
    }
    let mut struck = Vec::new();
    for mark in marks {
        if let Some(file) = block::strike(memory, mark)? {
            struck.push(Marked { path: format!("{file}#^{mark}"), status: NoteStatus::Stale, changed: true });
        }
    }
    Ok((of_notes, struck))
}

/// Returns the notes' paths.
pub fn pin(memory: &Memory, names: &[String], is_pinned: bool) -> Result<Vec<String>> {
    let (writer, notes) = (memory.writer()?, Notes::load(memory)?);
    let retag = |note: &Note| {
        let others = note.tags.iter().map(String::as_str).filter(|tag| !tag.eq_ignore_ascii_case(PINNED));
        let tags: Vec<&str> = others.chain(is_pinned.then_some(PINNED)).collect();
        writer.edit(&note.path, |text| with_front(text, |front| front.set("tags", tags))).map(|_| note.path.clone())
    };
    notes.find_all(names)?.into_iter().map(retag).collect()
}

/// No date is written, so two branches that mark the same note agree.
pub(super) fn mark(writer: &Writer, note: &Note, to: Mark) -> Result<Marked> {
    let status = if matches!(to, Mark::Active) { NoteStatus::Active } else { NoteStatus::Stale };
    let changed = writer.edit(&note.path, |text| {
        with_front(text, |front| {
            front.set("status", status);
            match to {
                Mark::Stale(reason) => reason.iter().for_each(|reason| front.set(REASON, one_line(&mask(reason)))),
                Mark::Active => front.remove(REASON),
            }
        })
    })?;
    Ok(Marked { path: note.path.clone(), status, changed })
}

/// The notes with these names, which must be stale; with no names, every stale note.
pub fn prunable(notes: &Notes, names: &[String]) -> Result<Vec<Note>> {
    let named = notes.find_all(names)?;
    for note in &named {
        ensure!(!note.is_active(), "{} is active; mark it first with `daybook agent stale {}`", note.path, note.id());
    }
    Ok(notes
        .all
        .iter()
        .filter(|note| !note.is_active() && (named.is_empty() || named.contains(note)))
        .cloned()
        .collect())
}

/// Deletes those that are still as the person saw them, and returns their paths.
pub fn prune(memory: &Memory, notes: &[Note]) -> Result<Vec<String>> {
    let (_writer, mut deleted) = (memory.writer()?, Vec::new());
    for note in notes {
        if memory.read(&note.path)?.as_ref() == Some(&note.text) {
            atomic::remove(&memory.vault.path(&note.path))?;
            deleted.push(note.path.clone());
        }
    }
    Ok(deleted)
}
