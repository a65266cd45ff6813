//! Transcripts in: archived, summarised, and written to `sessions/` and the journals in one commit.
//!
//! In a code [`repository`], only its own conversations are taken. There, and in a vault with no settings, nothing is
//! committed.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    Conversation, Key, UNKNOWN,
    block::{self, Block, Sheet},
    find::{self, Found},
    index::Index,
    journal::{self, Told},
    queue, repository,
    summary::{Bullet, Summariser},
};
use crate::{
    agent::Memory,
    atomic,
    import::setup,
    model::{Date, words::count},
    pass::{self, RunContext, Scope, Totals},
    reader::llm::ask::ASKING,
    vault::{NOTES, Vault, layout::SESSIONS},
};

/// How often the blocks are written again if a person saves their file just then.
const TRIES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// For a brief, which waits for no language model and commits nothing.
    Quick,
    Usual,
    /// What has not changed is summarised anew too.
    Again,
}

#[derive(Default)]
pub struct Report {
    /// In order of time.
    pub captured: Vec<Captured>,
    /// Whether a file could not be read or the remote not reached, which has been warned of.
    pub is_partial: bool,
}

pub struct Captured {
    pub conversation: Conversation,
    pub project: String,
    /// Of its block's file, from the vault's root.
    pub path: String,
    pub change: Change,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    New,
    Updated,
    Unchanged,
}

/// Nothing is written unless every path holds a transcript. With `everywhere`, a code repository takes other folders' too.
pub fn paths(context: RunContext, paths: &[PathBuf], effort: Effort, everywhere: bool) -> Result<Report> {
    let (mut files, mut unreadable) = (Vec::new(), Vec::new());
    for path in paths {
        let found = find::transcripts(path, &mut unreadable)?;
        let tools = "Claude Code, Codex, Gemini CLI or Antigravity";
        ensure!(
            !found.is_empty(),
            "{} holds no transcript of {tools}; chats go in with `daybook import`",
            path.display()
        );
        files.extend(found);
    }
    let (vault, code) = (context.vault, repository::of(context.vault)?);
    if !everywhere {
        files.iter_mut().for_each(|found| found.only.clone_from(&code));
    }
    let is_new = !vault.exists() && !vault.has_notes();
    if is_new && code.is_empty() {
        pass::run(context, Scope::Change, "Start the vault", |pass| {
            pass.start_with(&setup::starter(&Default::default()))
        })?;
    } else if is_new {
        std::fs::create_dir_all(vault.path(NOTES)).with_context(|| format!("cannot make {}", vault.root.display()))?;
    }
    capture(context, files, unreadable, effort)
}

/// Captures what the hooks have queued. If that fails, it all stays queued.
pub fn queued(context: RunContext) -> Result<Report> {
    let report = from_queue(context, Effort::Usual)?;
    if repository::may_commit(context.vault)? {
        journal::enter_held(context)?;
    }
    Ok(report)
}

pub fn for_brief(context: RunContext) -> Result<()> {
    from_queue(context, Effort::Quick).map(drop)
}

/// What a brief has summarised by rule stays queued for the language model, if there is one.
fn from_queue(context: RunContext, effort: Effort) -> Result<Report> {
    let waiting = queue::waiting(context.vault);
    if waiting.is_empty() {
        return Ok(Report::default());
    }
    let (code, has_model) = (repository::of(context.vault)?, context.vault.config()?.reader.is_model());
    let effort = if has_model && effort == Effort::Usual { Effort::Again } else { effort };
    let (mut files, mut unreadable) = (Vec::new(), Vec::new());
    // A tool that was closed before the first prompt names a transcript that it never wrote.
    for ticket in waiting.iter().filter_map(|(_, ticket)| ticket.as_ref()).filter(|ticket| ticket.transcript.exists()) {
        let only = if ticket.is_chosen { &[] } else { &code[..] };
        let told = |found| Found { folder: ticket.folder.clone(), only: only.to_vec(), ..found };
        match find::transcripts(&ticket.transcript, &mut unreadable) {
            Ok(found) => files.extend(found.into_iter().map(told)),
            Err(cause) => unreadable.push(cause),
        }
    }
    let is_idle = files.is_empty() && unreadable.is_empty();
    let report = if is_idle { Report::default() } else { capture(context, files, unreadable, effort)? };
    if !has_model || effort != Effort::Quick {
        waiting.iter().try_for_each(|(file, _)| atomic::remove(file))?;
    }
    Ok(report)
}

/// The same before a pass, which a failure here must not stop, and which commits in a code repository too.
/// Returns whether all went well.
pub fn drain(context: RunContext) -> bool {
    let report = from_queue(context, Effort::Usual).and_then(|report| journal::enter_held(context).map(|()| report));
    let report = report.inspect_err(|cause| context.reporter.warn(&format!("transcripts stay queued: {cause:#}")));
    report.is_ok_and(|report| !report.is_partial)
}

fn capture(
    context: RunContext,
    mut files: Vec<Found>,
    mut unreadable: Vec<anyhow::Error>,
    effort: Effort,
) -> Result<Report> {
    let RunContext { vault, reporter, .. } = context;
    ensure!(std::env::var_os(ASKING).is_none(), "daybook is waiting for this program's answer, so it captures nothing");
    let config = vault.config()?;
    let index = Index::hold(vault)?;
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.dedup_by(|a, b| a.path == b.path);
    reporter.progress("Reading", 0, 0);
    let keys = index.take_in(&files, &mut unreadable)?;
    unreadable.iter().for_each(|cause| reporter.warn(&format!("{cause:#}")));
    let left_out = keys.iter().filter(|key| key.is_none()).count();
    if let Some(top) = files.iter().find_map(|found| found.only.first()).filter(|_| left_out > 0) {
        reporter.warn(&format!(
            "passed over {} with no conversation held in {}; --everywhere takes those of other folders",
            count(left_out, "transcript"),
            top.display()
        ));
    }
    let keys: BTreeSet<Key> = keys.into_iter().flatten().collect();
    let mut all = keys.into_iter().map(|key| index.conversation(key, &config.zone)).collect::<Result<Vec<_>>>()?;
    all.retain(|conversation| conversation.has_message);
    all.sort_by_key(|conversation| conversation.start);

    let before = blocks(vault)?;
    let is_quick = effort == Effort::Quick;
    let mut summariser = if is_quick { Summariser::default() } else { Summariser::new(context, &config) };
    all.iter().try_for_each(|conversation| index.write_prose(conversation))?;
    let lacks =
        |blocks: &BTreeMap<Key, Block>, it: &Conversation| !blocks.get(&it.key).is_some_and(|b| b.has_all_of(it));
    let mut due = Vec::new();
    for (nth, conversation) in all.iter().enumerate().filter(|(_, it)| effort == Effort::Again || lacks(&before, it)) {
        reporter.progress("Summarising", nth as u64, all.len() as u64);
        due.push((conversation, summariser.summarise(conversation, &index)?));
    }
    let mut report = Report { is_partial: !unreadable.is_empty(), ..Report::default() };
    let changed: Vec<Key> = due.iter().map(|(conversation, _)| conversation.key.clone()).collect();
    for _ in 0..TRIES {
        if !due.is_empty() {
            if !is_quick && repository::may_commit(vault)? {
                report.is_partial |= commit(context, &due)?.is_partial;
            } else {
                let memory = Memory::open(vault, context.now)?;
                let told = write(&memory, &due, |path, text| memory.writer()?.write(path, &text))?;
                if repository::keeps_journal(vault)? && !(is_quick && config.reader.is_model()) {
                    journal::hold(vault, told)?;
                }
            }
            let after = blocks(vault)?;
            due.retain(|(conversation, _)| lacks(&after, conversation));
        }
    }
    ensure!(due.is_empty(), "a file in {} keeps changing; capture again when it is saved", SESSIONS);
    for conversation in all {
        let (day, project) = place(&conversation, before.get(&conversation.key));
        let change = match before.contains_key(&conversation.key) {
            false => Change::New,
            true if changed.contains(&conversation.key) => Change::Updated,
            true => Change::Unchanged,
        };
        report.captured.push(Captured { project: project.to_owned(), path: block::path(day), change, conversation });
    }
    Ok(report)
}

fn blocks(vault: &Vault) -> Result<BTreeMap<Key, Block>> {
    Ok(block::all(&vault.texts_in(SESSIONS)?.0))
}

fn commit(context: RunContext, due: &[(&Conversation, Vec<Bullet>)]) -> Result<Totals> {
    let outcome = pass::run(context, Scope::Change, "Capture agents' conversations", |pass| {
        let memory = Memory::open(context.vault, context.now)?;
        let told = write(&memory, due, |path, text| block::save(pass, &memory, path, text))?;
        journal::enter(pass, &memory, &told)
    })?;
    Ok(outcome.totals)
}

/// Takes a conversation out of `sessions/` and off this machine, so that no capture here brings it back. `typed` is its ID,
/// or a unique start of that. The journal and the caches are the caller's to clear.
pub fn forget(memory: &Memory, typed: &str) -> Result<Option<Key>> {
    let (vault, index) = (&memory.vault, Index::hold(&memory.vault)?);
    let known: BTreeSet<Key> = blocks(vault)?.into_keys().chain(index.keys()?).collect();
    let fits = |key: &&Key| typed.len() >= 4 && (key.id.starts_with(typed) || key.to_string().starts_with(typed));
    let exact = known.iter().find(|key| key.id == typed || key.to_string() == typed);
    let key = match (exact, &known.iter().filter(fits).collect::<Vec<_>>()[..]) {
        (Some(key), _) | (None, &[key]) => key.clone(),
        (None, []) => return Ok(None),
        (None, [one, other, ..]) => bail!("`{typed}` fits both {one} and {other}; give more of the ID"),
    };
    index.forget(&key)?;
    journal::release(vault, &key)?;
    for (path, _) in vault.texts_in(SESSIONS)?.0.into_iter().filter(|(_, text)| text.contains(&format!("`{key}`"))) {
        memory.writer()?.edit(&path, |text| Sheet::parse(text).without(&key))?;
    }
    Ok(Some(key))
}

/// Gives `save` the path and the text of each file in `sessions/` that changes.
fn write(
    memory: &Memory,
    due: &[(&Conversation, Vec<Bullet>)],
    mut save: impl FnMut(&str, String) -> Result<()>,
) -> Result<Vec<Told>> {
    let blocks = blocks(&memory.vault)?;
    let mut by_day: BTreeMap<Date, Vec<_>> = BTreeMap::new();
    for (conversation, bullets) in due {
        let (day, project) = place(conversation, blocks.get(&conversation.key));
        by_day.entry(day).or_default().push((*conversation, project, bullets));
    }
    let mut told = Vec::new();
    for (day, all) in by_day {
        let path = block::path(day);
        let old = memory.read(&path)?;
        let mut sheet = old.as_deref().map_or_else(|| Sheet::new(day, memory.owner()), Sheet::parse);
        for (conversation, project, bullets) in all {
            sheet.put(conversation, bullets);
            let (key, end) = (conversation.key.clone(), conversation.end);
            told.push(Told { key, day, project: project.to_owned(), end, bullets: bullets.clone() });
        }
        if old != Some(sheet.print()) {
            save(&path, sheet.print())?;
        }
    }
    Ok(told)
}

/// A block stays in its file, and a person may have corrected its project.
fn place<'c>(conversation: &'c Conversation, block: Option<&'c Block>) -> (Date, &'c str) {
    let written = block.map(|block| block.project.as_str()).filter(|project| *project != UNKNOWN);
    let project = written.or(conversation.project.as_deref()).unwrap_or(UNKNOWN);
    (block.map_or(conversation.start.date_naive(), |block| block.day), project)
}
