//! Removes a message's or a whole chat's words from everything that daybook keeps, and leaves its ID.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;

use super::{find_chat, find_id};
use crate::{
    agent::transcript::block,
    model::{Act, Entry, Id},
    pass::{self, Outcome, Pass, Scope, Setting},
    search,
    text::pattern,
    vault::{
        EXPORTS, Git, Line, atomic, line,
        markdown::{cited, escape},
        shortcuts,
    },
};

/// Words shorter than this could be anyone's, so they are not looked for elsewhere.
const TELLING: usize = 20;

#[derive(Serialize)]
pub struct Forgotten {
    pub id: Id,
    pub messages: usize,
    pub entries: usize,
    /// The commits that added or removed its lines, which git still has.
    pub commits: usize,
    /// Files that still hold its words: where a person typed them, an agent's conversation, or a damaged archive that was set aside.
    pub remains_in: Vec<String>,
}

/// `name` is the ending of an ID, or a chat's name or key.
pub fn forget(setting: Setting, name: &str, is_chat: bool) -> Result<Outcome<Forgotten>> {
    setting.vault.config()?;
    let Outcome { value: (mut forgotten, quotes), totals } = pass::run(setting, Scope::Change, "Forget", |pass| {
        pass.read(false)?;
        let chat = find_chat(&pass.studio, name).map(|chat| Id::whole_chat(&chat.key));
        let id = if is_chat {
            chat?
        } else {
            find_id(name, &pass.book, &pass.archive).or_else(|cause| chat.map_err(|_| cause))?
        };
        remove(pass, id)
    })?;
    let vault = setting.vault;
    let needle = escape(forgotten.id.as_str().trim_end_matches('*'));
    let commits = Git::find(vault)?.map_or(Ok(0), |git| git.commits_touching(&needle))?;
    forgotten.commits = if forgotten.entries > 0 { commits } else { 0 };
    let texts = vault.texts()?.0.into_iter().chain(vault.texts_in(block::FOLDER)?.0);
    let holding = texts.filter(|(_, text)| quotes.iter().any(|quote| text.contains(quote)));
    forgotten.remains_in = holding.map(|(path, _)| path).collect();
    forgotten.remains_in.extend(vault.private("damaged").exists().then(|| ".daybook/damaged".to_owned()));
    forgotten.remains_in.extend(forgotten.id.is_agents().then(|| ".daybook/transcripts".to_owned()));
    Ok(Outcome { value: forgotten, totals })
}

/// Also returns the words that its entries quoted.
fn remove(pass: &mut Pass, id: Id) -> Result<(Forgotten, Vec<String>)> {
    let entries: Vec<_> = pass.book.entries.iter().filter(|entry| id.covers(&entry.id)).cloned().collect();
    let mut days: BTreeSet<_> = entries.iter().map(|entry| entry.day()).collect();
    days.extend(pass.archive.get(&id)?.map(|message| message.at.date_naive()));
    pass.hand().remove(&id, Act::Forget, "");
    // What it ended stays ended.
    for entry in &entries {
        let closes: Vec<Id> = entry.closes.iter().filter(|closed| !id.covers(closed)).cloned().collect();
        if !closes.is_empty() {
            let (project, text) = (entry.project.clone(), "by a message that was forgotten".to_owned());
            pass.hand().add_at(Entry { at: entry.at, project, closes, text, ..Entry::default() })?;
        }
    }
    for (day, tallies) in pass.book.tallies.iter_mut().filter(|(day, _)| id.key() == "*" || days.contains(day)) {
        if tallies.get_mut(id.chat()).and_then(|tally| tally.summary.take()).is_some() {
            pass.files.get_mut(&crate::vault::journal::path(*day)).into_iter().for_each(|file| file.is_stale = true);
        }
    }
    for (_, file) in pass.files.all_mut().filter(|(_, file)| file.is_marked) {
        let before = file.now.lines.clone();
        file.now.lines.retain_mut(|line| scrub(line, &id));
        file.is_stale |= file.now.lines != before;
    }
    let messages = pass.archive.forget(&id)?;
    pass.cache.clear()?;
    shortcuts::clear(pass.setting.vault)?;
    search::clear(pass.setting.vault)?;
    atomic::remove(&pass.setting.vault.path(EXPORTS))?;
    let quotes = entries.iter().filter(|entry| entry.text.len() >= TELLING).map(|entry| escape(&entry.text)).collect();
    Ok((Forgotten { id, messages, entries: entries.len(), commits: 0, remains_in: Vec::new() }, quotes))
}

/// Whether a line stays. A drawn one that cites the message goes; one that a person has touched loses its quotations.
fn scrub(line: &mut Line, id: &Id) -> bool {
    pattern!(QUOTED, "“.*”");
    let mut named = cited(&line.text).into_iter().chain(line::own_id(&line.text.replace("~~", "")));
    if !named.any(|named| id.covers(&named)) {
        return true;
    }
    let cells = crate::vault::table::is_row(&line.text).then(|| crate::vault::table::cells(&line.text));
    let blank = |text: &str| QUOTED.replace(text, "(forgotten)").into_owned();
    line.text = cells.map_or_else(
        || blank(&line.text),
        |cells| crate::vault::table::row(&cells.iter().map(|c| blank(c)).collect::<Vec<_>>()),
    );
    line.typed || !line.typed_cells.is_empty()
}
