//! Transcripts in: archived, summarised, and written to `sessions/` and the journals in one commit.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Result, ensure};

use super::{
    Conversation, Key, Skipped, Tokens, UNKNOWN,
    block::{self, Block, Sheet},
    find::{self, Found},
    index::Index,
    journal::{self, Known},
    queue,
    summary::{Bullet, Summariser},
};
use crate::{
    agent::Memory,
    model::{Date, Time},
    pass::{self, Pass, Scope, Setting, setup},
    reader::llm::ask::ASKING,
    vault::{Vault, atomic},
};

/// How often the blocks are written again if a person saves their file just then.
const TRIES: usize = 3;

#[derive(Default)]
pub struct Report {
    /// In order of time.
    pub captured: Vec<Captured>,
    /// Whether a file could not be read or the remote not reached, which has been warned of.
    pub is_partial: bool,
}

pub struct Captured {
    pub key: Key,
    pub project: String,
    pub start: Time,
    pub end: Time,
    pub tokens: Option<Tokens>,
    pub skipped: Skipped,
    /// Of its block's file and of its copy, from the vault's root.
    pub path: String,
    pub archive: String,
    pub change: Change,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    New,
    Updated,
    Unchanged,
}

/// Nothing is written unless every path holds a transcript. With `again`, what has not changed is summarised anew too.
pub fn paths(setting: Setting, paths: &[PathBuf], again: bool) -> Result<Report> {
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
    if !setting.vault.exists() && !setting.vault.has_notes() {
        pass::run(setting, Scope::Change, "Start the vault", |pass| {
            pass.start_with(&setup::starter(&Default::default()))
        })?;
    }
    capture(setting, files, unreadable, again)
}

/// Captures what the hooks have queued. If that fails, it all stays queued.
pub fn queued(setting: Setting) -> Result<Report> {
    let waiting = queue::waiting(setting.vault);
    let (mut files, mut unreadable) = (Vec::new(), Vec::new());
    // A tool that was closed before the first prompt names a transcript that it never wrote.
    for ticket in waiting.iter().filter_map(|(_, ticket)| ticket.as_ref()).filter(|ticket| ticket.transcript.exists()) {
        match find::transcripts(&ticket.transcript, &mut unreadable) {
            Ok(found) => files.extend(found.into_iter().map(|found| Found { folder: ticket.folder.clone(), ..found })),
            Err(cause) => unreadable.push(cause),
        }
    }
    let is_idle = files.is_empty() && unreadable.is_empty();
    let report = if is_idle { Report::default() } else { capture(setting, files, unreadable, false)? };
    waiting.iter().try_for_each(|(file, _)| atomic::remove(file))?;
    Ok(report)
}

/// The same before a pass, which a failure here must not stop. Returns whether all went well.
pub fn drain(setting: Setting) -> bool {
    let report = queued(setting);
    let report = report.inspect_err(|cause| setting.voice.warn(&format!("transcripts stay queued: {cause:#}")));
    report.is_ok_and(|report| !report.is_partial)
}

fn capture(setting: Setting, mut files: Vec<Found>, mut unreadable: Vec<anyhow::Error>, again: bool) -> Result<Report> {
    let Setting { vault, voice, .. } = setting;
    ensure!(std::env::var_os(ASKING).is_none(), "daybook is waiting for this program's answer, so it captures nothing");
    let (config, index) = (vault.config()?, Index::hold(vault)?);
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.dedup_by(|a, b| a.path == b.path);
    voice.progress("Reading", 0, 0);
    let keys = index.take_in(&files, &mut unreadable)?;
    unreadable.iter().for_each(|cause| voice.warn(&format!("{cause:#}")));
    let mut all = keys.into_iter().map(|key| index.conversation(key, &config.zone)).collect::<Result<Vec<_>>>()?;
    all.sort_by_key(|conversation| conversation.start);

    let (before, mut summariser, mut due) = (blocks(vault)?, Summariser::new(setting, &config), Vec::new());
    let lacks =
        |blocks: &BTreeMap<Key, Block>, it: &Conversation| !blocks.get(&it.key).is_some_and(|b| b.has_all_of(it));
    for (nth, conversation) in all.iter().enumerate().filter(|(_, it)| again || lacks(&before, it)) {
        voice.progress("Summarising", nth as u64, all.len() as u64);
        due.push((conversation, summariser.summarise(conversation, &index)?));
    }
    let mut report = Report { is_partial: !unreadable.is_empty(), ..Report::default() };
    let changed: Vec<&Key> = due.iter().map(|(conversation, _)| &conversation.key).collect();
    for _ in 0..TRIES {
        if !due.is_empty() {
            let outcome = pass::run(setting, Scope::Change, "Capture agents' conversations", |pass| write(pass, &due))?;
            report.is_partial |= outcome.totals.is_partial;
            let after = blocks(vault)?;
            due.retain(|(conversation, _)| lacks(&after, conversation));
        }
    }
    ensure!(due.is_empty(), "a file in {} keeps changing; capture again when it is saved", block::FOLDER);
    report.captured = all.iter().map(|it| Captured::new(it, before.get(&it.key), changed.contains(&&it.key))).collect();
    Ok(report)
}

fn blocks(vault: &Vault) -> Result<BTreeMap<Key, Block>> {
    Ok(block::all(&vault.texts_in(block::FOLDER)?.0))
}

fn write(pass: &mut Pass, due: &[(&Conversation, Vec<Bullet>)]) -> Result<()> {
    let Setting { vault, voice, now } = pass.setting;
    let memory = Memory::open(vault, now)?;
    let (blocks, mut known) = (blocks(vault)?, Known::load(pass, &memory)?);
    let mut by_day: BTreeMap<Date, Vec<_>> = BTreeMap::new();
    for (conversation, bullets) in due {
        let (day, project) = place(conversation, blocks.get(&conversation.key));
        by_day.entry(day).or_default().push((*conversation, project, bullets));
    }
    let mut kept_out = None;
    for (day, all) in by_day {
        let path = block::path(day);
        let old = memory.read(&path)?;
        let mut sheet = old.as_deref().map_or_else(|| Sheet::new(day, memory.config.owner_id()), Sheet::parse);
        let may_enter = memory.keep_secret(&path, &crate::vault::journal::path(day));
        for (conversation, project, bullets) in all {
            sheet.put(conversation, bullets);
            if may_enter.is_ok() {
                journal::enter(pass, &mut known, (conversation, project), bullets)?;
            }
        }
        kept_out = kept_out.or(may_enter.err());
        if old != Some(sheet.print()) {
            block::save(pass, &memory, &path, sheet.print())?;
        }
    }
    kept_out.iter().for_each(|cause| voice.warn(&format!("nothing entered the journal: {cause}")));
    Ok(())
}

/// A block stays in its file, and a person may have corrected its project.
fn place<'c>(conversation: &'c Conversation, block: Option<&'c Block>) -> (Date, &'c str) {
    let written = block.map(|block| block.project.as_str()).filter(|project| *project != UNKNOWN);
    let project = written.or(conversation.project.as_deref()).unwrap_or(UNKNOWN);
    (block.map_or(conversation.start.date_naive(), |block| block.day), project)
}

impl Captured {
    fn new(conversation: &Conversation, before: Option<&Block>, has_changed: bool) -> Captured {
        let (day, project) = place(conversation, before);
        Captured {
            key: conversation.key.clone(),
            project: project.to_owned(),
            start: conversation.start,
            end: conversation.end,
            tokens: conversation.tokens(),
            skipped: conversation.skipped,
            path: block::path(day),
            archive: conversation.archive.clone(),
            change: before.map_or(Change::New, |_| if has_changed { Change::Updated } else { Change::Unchanged }),
        }
    }
}
