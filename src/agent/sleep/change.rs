//! The changes that a review offers. None deletes anything.

use anyhow::Result;
use regex::{Captures, Regex};

use crate::{
    agent::{
        Draft, Mark, Memory, Note, Notes, inbox, init, note::NoteStatus, orientation::Page, remember::keep,
        retire::mark,
    },
    markdown::list_item,
    model::words::count,
    vault::NOTES,
};

#[derive(Clone, PartialEq)]
pub enum Change {
    Stale {
        paths: Vec<String>,
        reason: String,
    },
    /// Moves a line of an orientation file to a stale note.
    Retire {
        path: String,
        text: String,
    },
    Unlink {
        path: String,
        target: String,
    },
    Create {
        path: String,
        text: String,
    },
    File,
    Protocol,
}

impl Change {
    pub fn question(&self) -> String {
        match self {
            Change::Stale { paths, .. } if paths.len() > 1 => format!("Mark {} stale?", count(paths.len(), "note")),
            Change::Stale { paths, .. } => format!("Mark {} stale?", paths.concat()),
            Change::Retire { .. } => "Move the line to a stale note?".to_owned(),
            Change::Unlink { .. } => "Make the link plain text?".to_owned(),
            Change::Create { .. } => "Make the file?".to_owned(),
            Change::File => "Sort them into notes?".to_owned(),
            Change::Protocol => "Update daybook's block in it?".to_owned(),
        }
    }

    /// Each file is read again, since an agent may have changed it while the person thought.
    pub fn apply(&self, memory: &Memory) -> Result<()> {
        match self {
            Change::Stale { paths, reason } => {
                let (writer, notes) = (memory.writer()?, Notes::load(memory)?);
                let mut these = notes.active().filter(|note| paths.contains(&note.path));
                these.try_for_each(|note| mark(&writer, note, Mark::Stale(Some(reason))).map(drop))
            }
            Change::Retire { path, text } => retire(memory, path, text),
            Change::Unlink { path, target } => {
                let link = Regex::new(&format!(r"!?\[\[\s*{}\s*(?:\\?\|([^\]]*))?\]\]", regex::escape(target)))?;
                let label = |found: &Captures| found.get(1).map_or(&**target, |label| label.as_str()).to_owned();
                memory.writer()?.edit(path, |text| link.replace_all(text, label).into_owned()).map(drop)
            }
            Change::Create { path, .. } if memory.vault.path(path).exists() => Ok(()),
            Change::Create { path, text } => memory.writer()?.write(path, text),
            Change::File => inbox::file(memory, false).map(drop),
            Change::Protocol => init::update_protocol(memory),
        }
    }
}

fn retire(memory: &Memory, path: &str, text: &str) -> Result<()> {
    memory.keep_secret(path, &format!("{NOTES}/any.md"))?;
    let writer = memory.writer()?;
    let old = memory.read(path)?.unwrap_or_default();
    let mut lines: Vec<&str> = old.split_inclusive('\n').collect();
    let Some(at) = lines.iter().rposition(|line| line.trim_end() == text) else { return Ok(()) };
    lines.remove(at);
    let summary = list_item(text.trim_start()).unwrap_or(text).to_owned();
    let (note, _) = Draft { summary, source: path.to_owned(), ..Draft::default() }.note(memory);
    keep(memory, &writer, &Notes::load(memory)?, Note { status: NoteStatus::Stale, ..note })?;
    writer.write(path, &lines.concat())
}

/// The change that takes a statement out, if it is a whole list item: a line of a paragraph cannot go alone.
pub(super) fn retiring(page: &Page, line: usize) -> Option<Change> {
    let mut lines = page.text.lines().skip(line - 1);
    let text = lines.next().filter(|text| list_item(text).is_some())?;
    let goes_on = lines.next().is_some_and(|next| next.starts_with([' ', '\t']) && !next.trim().is_empty());
    (!goes_on).then(|| Change::Retire { path: page.path.clone(), text: text.trim_end().to_owned() })
}
