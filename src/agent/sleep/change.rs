//! The changes that a review offers. None deletes anything.

use anyhow::Result;
use regex::{Captures, Regex};

use crate::{
    agent::{Draft, Mark, Memory, Note, Notes, note::NoteStatus, orientation::Page, remember::keep, retire::mark},
    markdown::list_item,
    model::words::count,
    vault::NOTES,
};

type Action = dyn Fn(&Memory) -> Result<()>;

pub struct Change {
    pub question: String,
    /// It reads each file again, since an agent may have changed it while the person thought.
    pub apply: Box<Action>,
}

impl Change {
    pub(super) fn new(question: &str, apply: impl Fn(&Memory) -> Result<()> + 'static) -> Change {
        Change { question: question.to_owned(), apply: Box::new(apply) }
    }

    pub(super) fn stale(notes: &[&Note], reason: String) -> Change {
        let paths: Vec<String> = notes.iter().map(|note| note.path.clone()).collect();
        let which = if paths.len() > 1 { count(paths.len(), "note") } else { paths.concat() };
        Change::new(&format!("Mark {which} stale?"), move |memory| {
            let (writer, notes) = (memory.writer()?, Notes::load(memory)?);
            let mut these = notes.active().filter(|note| paths.contains(&note.path));
            these.try_for_each(|note| mark(&writer, note, Mark::Stale(Some(&reason))).map(drop))
        })
    }

    pub(super) fn unlink(path: String, target: String) -> Change {
        Change::new("Make the link plain text?", move |memory| {
            let link = Regex::new(&format!(r"!?\[\[\s*{}\s*(?:\\?\|([^\]]*))?\]\]", regex::escape(&target)))?;
            let label = |found: &Captures| found.get(1).map_or(&*target, |label| label.as_str()).to_owned();
            memory.writer()?.edit(&path, |text| link.replace_all(text, label).into_owned()).map(drop)
        })
    }

    /// Takes a statement out, if it is a whole list item: a line of a paragraph cannot go alone.
    pub(super) fn retire(page: &Page, line: usize) -> Option<Change> {
        let mut lines = page.text.lines().skip(line - 1);
        let text = lines.next().filter(|text| list_item(text).is_some())?.trim_end().to_owned();
        let goes_on = lines.next().is_some_and(|next| next.starts_with([' ', '\t']) && !next.trim().is_empty());
        let path = page.path.clone();
        (!goes_on).then(|| Change::new("Move the line to a stale note?", move |memory| retire(memory, &path, &text)))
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
