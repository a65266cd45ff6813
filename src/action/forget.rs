//! Removes a message's or a whole chat's words from everything that daybook keeps, and leaves its ID.

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::{find_chat, find_id};
use crate::{
    agent::{
        Memory,
        transcript::{capture, repository},
    },
    markdown::escape,
    model::Id,
    pass::{self, Erased, Outcome, Pass, RunContext, Scope},
    vault::layout,
};

/// Words shorter than this could be anyone's, so they are not looked for elsewhere.
const TELLING: usize = 20;

/// What became of a message or a chat.
#[derive(Serialize)]
pub struct Forgotten {
    pub id: Id,
    pub messages: usize,
    pub entries: usize,
    /// The commits that added or removed its lines, which git still has.
    pub commits: usize,
    /// The exports that were deleted.
    pub deleted: Vec<String>,
    /// Where its words may still be: a person's own lines and files, an agent's conversation, or a damaged archive.
    pub remains_in: Vec<String>,
}

/// `name` is the ending of an ID or, with `is_chat`, a chat's name or key.
pub fn forget(context: RunContext, name: &str, is_chat: bool) -> Result<Outcome<Forgotten>> {
    context.vault.config()?;
    let Outcome { value: (mut forgotten, quotes), totals } = pass::run(context, Scope::Change, "Forget", |pass| {
        pass.read(false)?;
        let chat = find_chat(pass.studio(), name).map(|chat| Id::whole_chat(&chat.key));
        let id = if is_chat {
            chat?
        } else {
            match find_id(name, pass.journals(), pass.archive()) {
                Err(_) if chat.is_ok() => bail!("`{name}` is a chat; to forget all of it, name it with --chat"),
                found => found?,
            }
        };
        remove(pass, id)
    })?;
    let vault = context.vault;
    let needle = escape(forgotten.id.as_str().trim_end_matches('*'));
    let commits = vault.git()?.map_or(Ok(0), |git| git.commits_touching(&needle))?;
    forgotten.commits = if forgotten.entries > 0 { commits } else { 0 };
    let folders: Vec<_> = layout::quoting_folders().map(|folder| vault.texts_in(folder)).collect::<Result<_>>()?;
    let texts = folders.into_iter().flat_map(|(texts, _)| texts);
    let holding = texts.filter(|(_, text)| quotes.iter().any(|quote| text.contains(quote)));
    forgotten.remains_in.splice(..0, holding.map(|(path, _)| path));
    Ok(Outcome { value: forgotten, totals })
}

#[derive(Serialize)]
pub struct ForgottenConversation {
    pub id: String,
    pub entries: usize,
    /// The commits that added or removed its block.
    pub commits: usize,
    /// The saved retros, which may quote it, and the files of branches that no worktree has checked out.
    pub remains_in: Vec<String>,
}

/// Removes a coding agent's conversation from every worktree, with its entries in the journal.
pub fn forget_conversation(context: RunContext, typed: &str) -> Result<ForgottenConversation> {
    let vault = context.vault;
    let memories = Memory::open(vault, context.now)?.with_siblings()?;
    let mut key = None;
    for memory in &memories {
        key = capture::forget(memory, &key.as_ref().map_or(typed.to_owned(), ToString::to_string))?.or(key);
    }
    let key =
        key.with_context(|| format!("no conversation is called `{typed}`; its ID is in its block in sessions/"))?;
    for memory in &memories {
        layout::cleared_by_forgetting().try_for_each(|cache| memory.vault.remove_private(cache))?;
    }
    let is_its = |id: &Id| id.is_agents() && id.key().rsplit_once('-').is_some_and(|(own, _)| own == key.id);
    let is_entered = vault.texts()?.0.values().any(|text| text.contains(&escape(&format!("-agents/{}-", key.id))));
    let mut entries = 0;
    if is_entered || repository::may_commit(vault)? {
        let outcome = pass::run(context, Scope::Change, "Forget a conversation", |pass| {
            let ids: Vec<Id> = pass.journals().entries.iter().map(|entry| entry.id.clone()).filter(is_its).collect();
            ids.iter().try_for_each(|id| pass.forget(id).map(drop)).map(|()| ids.len())
        })?;
        entries = outcome.value;
    }
    let commits = vault.git()?.map_or(Ok(0), |git| git.commits_touching(&format!("`{key}`")))?;
    let mut remains_in = Vec::from_iter(vault.path(layout::RETROS).exists().then(|| layout::RETROS.to_owned()));
    remains_in.extend(vault.elsewhere()?.iter().filter(|it| it.text.contains(&format!("`{key}`"))).map(|it| it.name()));
    Ok(ForgottenConversation { id: key.to_string(), entries, commits, remains_in })
}

/// Also returns the words that its entries quoted.
fn remove(pass: &mut Pass, id: Id) -> Result<(Forgotten, Vec<String>)> {
    let texts: Vec<&String> = pass.journals().entries.iter().filter(|e| id.covers(&e.id)).map(|e| &e.text).collect();
    let quotes = texts.iter().filter(|text| text.len() >= TELLING).map(|text| escape(text)).collect();
    let entries = texts.len();
    let Erased { messages, exports, remains_in } = pass.forget(&id)?;
    Ok((Forgotten { id, messages, entries, commits: 0, deleted: exports, remains_in }, quotes))
}
