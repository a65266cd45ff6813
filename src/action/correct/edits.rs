//! Edits to the files themselves.

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::{
    action::OpenedVault,
    atomic, journal,
    markdown::task,
    model::{Date, Mistake},
    pass::{self, RunContext, Scope},
    text,
    vault::Private,
};

/// Stands for the edits to trackers that no pass has taken in, if there are any. An edit to a journal counts as soon as it
/// is saved, but one to a tracker only once it has become a line.
pub fn edited_trackers(opened: &OpenedVault) -> Option<String> {
    let others: Vec<&String> = opened.files.paths().filter(|path| journal::day_of(path).is_none()).collect();
    let files = others.into_par_iter().filter_map(|path| opened.files.get(path));
    let edited = files.filter(|file| file.now.rendering().is_some() && !file.is_marked);
    Some(edited.map(|file| file.now.digest()).collect::<String>()).filter(|digests| !digests.is_empty())
}

pub fn take_in_edits(context: RunContext) -> Result<()> {
    pass::run(context, Scope::Report, "Take in edits", |_| Ok(())).map(drop)
}

/// Ticks or unticks a task that a person typed into a day's journal, as they would in an editor.
pub fn tick(context: RunContext, day: Date, words: &str, is_done: bool) -> Result<()> {
    let path = context.vault.path(&journal::path(day));
    let mut lines: Vec<String> = text::read(&path)?.split_inclusive('\n').map(str::to_owned).collect();
    let is_it =
        |line: &&mut String| task(line.trim()).is_some_and(|(ticked, own)| ticked != is_done && own.trim() == words);
    let line = lines.iter_mut().find(is_it).context(Mistake::TaskChanged)?;
    let mark = line.find('[').context("the task has no box")? + 1;
    let end = mark + line[mark..].find(']').unwrap_or(0);
    line.replace_range(mark..end, if is_done { "x" } else { " " });
    context.vault.make_private()?;
    atomic::replace(&path, lines.concat().as_bytes(), &context.vault.private(Private::Scratch))?;
    take_in_edits(context)
}
