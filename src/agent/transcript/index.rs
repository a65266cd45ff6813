//! `.daybook/transcripts`: a copy of each transcript, and an index of what they hold.
//!
//! The index is what lets a conversation's files come one by one, and a response that two conversations repeat count
//! once. `sessions/` does not depend on it.

use std::{collections::BTreeMap, io::BufWriter, path::Path, time::UNIX_EPOCH};

use anyhow::{Context, Result};
use rayon::prelude::*;
use rusqlite::{Connection, OptionalExtension, params};
use tempfile::{NamedTempFile, TempPath};

use super::{
    Conversation, Key, Part, Response, Skipped, Tokens, Usage, file_name,
    find::Found,
    format, project,
    prose::{Prose, Turn},
    question,
};
use crate::{
    atomic,
    clock::Zone,
    vault::{Private, Vault, archive::connect, layout::PROSE, state::State},
};

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, conversation TEXT, copy TEXT);
    CREATE TABLE IF NOT EXISTS parts (
        conversation TEXT NOT NULL, name TEXT NOT NULL, copy TEXT NOT NULL, body TEXT NOT NULL,
        PRIMARY KEY (conversation, name)
    );
    CREATE TABLE IF NOT EXISTS responses (
        id TEXT PRIMARY KEY, conversation TEXT NOT NULL, total INTEGER NOT NULL, body TEXT NOT NULL
    );
    CREATE INDEX IF NOT EXISTS by_conversation ON responses (conversation);
    -- What a language model was asked about each conversation: its cost in all, and the last answer.
    CREATE TABLE IF NOT EXISTS asked (conversation TEXT PRIMARY KEY, body TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS forgotten (conversation TEXT PRIMARY KEY);
    PRAGMA secure_delete = ON;";

/// One process holds it at a time.
pub struct Index<'a> {
    vault: &'a Vault,
    db: Connection,
    _lock: State<()>,
}

/// A file that has been read, and not yet stored.
struct Read<'f> {
    found: &'f Found,
    stamp: String,
    key: Key,
    part: Part,
    copy: TempPath,
    /// Whether the agent worked outside the folders that were asked for.
    is_foreign: bool,
}

impl<'a> Index<'a> {
    pub fn hold(vault: &'a Vault) -> Result<Index<'a>> {
        let lock = State::hold(vault, Private::CaptureTurn)?;
        let folder = vault.private(Private::Transcripts);
        let incoming = folder.join("incoming");
        atomic::remove(&incoming)?;
        std::fs::create_dir_all(incoming).with_context(|| format!("cannot write {}", folder.display()))?;
        let path = folder.join("index.sqlite");
        let hint = || format!("cannot open {}; if it is damaged, delete it and capture again", path.display());
        Ok(Index { vault, db: connect(&path, SCHEMA).with_context(hint)?, _lock: lock })
    }

    /// Reads the files that have changed, and returns the conversation of each file, or `None` for one that is left out.
    pub fn take_in(&self, files: &[Found], unreadable: &mut Vec<anyhow::Error>) -> Result<Vec<Option<Key>>> {
        let (mut keys, mut changed) = (Vec::new(), Vec::new());
        for found in files {
            let stamp = stamp(found);
            match self.known(found, &stamp)? {
                Some(key) => keys.push(key),
                None => changed.push((found, stamp)),
            }
        }
        let vault = self.vault;
        let all: Vec<_> = changed.into_par_iter().map(|(found, stamp)| read(vault, found, stamp)).collect();
        let mut all: Vec<Read> = all.into_iter().filter_map(|read| read.map_err(|e| unreadable.push(e)).ok()).collect();
        // What a later conversation repeats belongs to the earlier.
        all.sort_by_key(|read| (read.part.subagent.is_some(), read.part.span));
        let transaction = self.db.unchecked_transaction()?;
        for read in all {
            keys.push(self.store(read)?);
        }
        transaction.commit()?;
        Ok(keys)
    }

    /// If the file is as it was when it was last read: its conversation, or none if it was left out.
    fn known(&self, found: &Found, stamp: &str) -> Result<Option<Option<Key>>> {
        let mut query = self.db.prepare_cached("SELECT conversation, copy FROM files WHERE path = ? AND stamp = ?")?;
        let row = query.query_row(params![found.path.to_string_lossy(), stamp], |row| row.try_into()).optional()?;
        let is_whole = |(_, copy): &(Option<String>, Option<String>)| copy.iter().all(|c| self.vault.path(c).exists());
        Ok(row.filter(is_whole).map(|(key, _)| key.as_deref().and_then(Key::parse)))
    }

    /// A conversation in which nothing happened is left out, as are one that was forgotten and one that daybook itself
    /// had with a model.
    fn store(&self, Read { found, stamp, key, part, copy, is_foreign }: Read) -> Result<Option<Key>> {
        let is_empty = part.prose.messages + part.tool_calls + part.responses.len() == 0 && part.subagent.is_none();
        let is_forgotten =
            self.db.prepare("SELECT 1 FROM forgotten WHERE conversation = ?")?.exists([key.to_string()])?;
        let is_wanted = !is_empty
            && !is_foreign
            && !is_forgotten
            && !part.prose.opening.as_deref().is_some_and(question::is_daybooks_question);
        let copy = is_wanted.then(|| self.store_part(found, &key, part, copy)).transpose()?;
        let key = is_wanted.then_some(key);
        let row = params![found.path.to_string_lossy(), stamp, key.as_ref().map(Key::to_string), copy];
        self.db.execute("REPLACE INTO files VALUES (?, ?, ?, ?)", row)?;
        Ok(key)
    }

    /// An older copy of a file does not replace a newer one. Returns the path of the one that stands.
    fn store_part(&self, found: &Found, key: &Key, mut part: Part, copy: TempPath) -> Result<String> {
        let conversation = key.to_string();
        let opened = || part.opened.unwrap_or_default().to_utc().format("%Y%m%d-%H%M%S").to_string();
        let name = part.subagent.as_deref().map_or_else(opened, |name| format!("agent-{}", file_name(name)));
        let mut insert = self.db.prepare_cached(
            "INSERT INTO responses VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET total = excluded.total, body = excluded.body
             WHERE conversation = excluded.conversation AND total < excluded.total",
        )?;
        for (id, response) in &part.responses {
            insert.execute(params![
                id,
                conversation,
                response.tokens.total() as i64,
                serde_json::to_string(response)?
            ])?;
        }
        let extent = |part: &Part| (part.span.map(|(_, end)| end), part.bytes);
        if let Some((_, path, old)) = self.parts(key)?.into_iter().find(|(known, ..)| *known == name) {
            if extent(&old) > extent(&part) && self.vault.path(&path).exists() {
                return Ok(path);
            }
            part.project = part.project.or(old.project);
        }
        let ending = if found.path.extension().is_some_and(|ending| ending == "json") { "json" } else { "jsonl" };
        let path = format!("{}/{name}.{ending}", folder(key));
        atomic::rename(&copy, &self.vault.path(&path))?;
        let row = params![conversation, name, path, serde_json::to_string(&part)?];
        self.db.execute("REPLACE INTO parts VALUES (?, ?, ?, ?)", row)?;
        Ok(path)
    }

    /// Each with its name and the path of its copy. Names sort by time, and subagents' come last.
    fn parts(&self, key: &Key) -> Result<Vec<(String, String, Part)>> {
        let mut query =
            self.db.prepare_cached("SELECT name, copy, body FROM parts WHERE conversation = ? ORDER BY name")?;
        let rows = query.query_map([key.to_string()], |row| <(String, String, String)>::try_from(row))?;
        rows.map(|row| row.map_err(Into::into).and_then(|(name, copy, body)| Ok((name, copy, parse(&body)?)))).collect()
    }

    pub(super) fn conversation(&self, key: Key, zone: &Zone) -> Result<Conversation> {
        let stored = self.parts(&key)?;
        let archive = stored.first().map(|(_, copy, _)| copy.clone()).unwrap_or_default();
        let parts: Vec<Part> = stored.into_iter().map(|(.., part)| part).collect();
        let own: Vec<&Part> = parts.iter().filter(|part| part.subagent.is_none()).collect();
        // A subagent may be started, to warm a cache, long before the person types.
        let timed = if own.is_empty() { parts.iter().collect() } else { own.clone() };
        let spans = || timed.iter().filter_map(|part| part.span);
        let start = zone.local(spans().map(|(start, _)| start).min().unwrap_or_default());
        let mut prose = Prose::default();
        own.iter().for_each(|part| prose.append(part.prose.clone()));

        let mut used: BTreeMap<_, Vec<Tokens>> = BTreeMap::new();
        let mut query = self.db.prepare_cached("SELECT body FROM responses WHERE conversation = ? AND total > 0")?;
        for body in query.query_map([key.to_string()], |row| row.get::<_, String>(0))? {
            let Response { at, model, tokens } = parse(&body?)?;
            used.entry((at.map_or(start, |at| zone.local(at)).date_naive(), model)).or_default().push(tokens);
        }
        let usage = used.into_iter().map(|((day, model), all)| Usage { day, model, tokens: all.into_iter().sum() });
        let sum = |field: fn(&Part) -> usize| parts.iter().map(field).sum();
        Ok(Conversation {
            project: parts.iter().find_map(|part| part.project.clone()),
            end: spans().map(|(_, end)| zone.local(end)).max().unwrap_or(start),
            has_message: prose.messages > 0 || parts.iter().any(|part| part.prose.messages > 0 && part.counts_tokens),
            tool_calls: sum(|part| part.tool_calls),
            usage: parts.iter().any(|part| part.counts_tokens).then(|| usage.collect()),
            skipped: Skipped { torn: sum(|part| part.skipped.torn), unknown: sum(|part| part.skipped.unknown) },
            key,
            start,
            prose,
            archive,
        })
    }

    /// Keeps what was said where a search finds it.
    pub(super) fn write_prose(&self, Conversation { key, start, prose, .. }: &Conversation) -> Result<()> {
        let turn = |turn: &Turn| format!("\n## {}\n\n{}\n", if turn.is_agents { "Agent" } else { "Person" }, turn.text);
        let text =
            format!("---\ndate: {}\n---\n{}", start.date_naive(), prose.turns.iter().map(turn).collect::<String>());
        let path = self.vault.path(&folder(key)).join(PROSE);
        let is_there = atomic::read(&path)?.is_some_and(|old| old == text.as_bytes());
        if is_there { Ok(()) } else { atomic::replace(&path, text.as_bytes(), &path.with_extension("new")) }
    }

    pub fn keys(&self) -> Result<Vec<Key>> {
        let mut query = self.db.prepare("SELECT conversation FROM parts UNION SELECT conversation FROM forgotten")?;
        Ok(query.query_map([], |row| row.get::<_, String>(0))?.flatten().filter_map(|key| Key::parse(&key)).collect())
    }

    /// Its counts of tokens stay, so that a conversation which resumes it is not charged with them.
    pub fn forget(&self, key: &Key) -> Result<()> {
        self.db.execute("REPLACE INTO forgotten VALUES (?)", [key.to_string()])?;
        for table in ["files", "parts", "asked"] {
            self.db.execute(&format!("DELETE FROM {table} WHERE conversation = ?"), [key.to_string()])?;
        }
        atomic::remove(&self.vault.path(&folder(key)))
    }

    pub fn asked(&self, key: &Key) -> Result<question::Asked> {
        let query = "SELECT body FROM asked WHERE conversation = ?";
        let body: Option<String> = self.db.query_row(query, [key.to_string()], |row| row.get(0)).optional()?;
        body.map_or(Ok(question::Asked::default()), |body| parse(&body))
    }

    pub fn store_asked(&self, key: &Key, asked: &question::Asked) -> Result<()> {
        self.db.execute("REPLACE INTO asked VALUES (?, ?)", [key.to_string(), serde_json::to_string(asked)?])?;
        Ok(())
    }
}

/// Of a conversation's copies, from the vault's root.
fn folder(key: &Key) -> String {
    format!("{}/{}/{}", Private::Transcripts.path(), key.tool.id(), key.id)
}

fn parse<T: serde::de::DeserializeOwned>(body: &str) -> Result<T> {
    serde_json::from_str(body).with_context(|| {
        format!("{}/index.sqlite is damaged; delete it and capture again", Private::Transcripts.path())
    })
}

/// Changes when the file does, when other folders are asked for, or when a newer daybook may read it better.
fn stamp(found: &Found) -> String {
    let about = found.path.metadata().ok();
    let modified = about.as_ref().and_then(|about| about.modified().ok()?.duration_since(UNIX_EPOCH).ok());
    format!("{} {:?} {modified:?} {:?}", env!("CARGO_PKG_VERSION"), about.map(|about| about.len()), found.only)
}

fn read<'f>(vault: &Vault, found: &'f Found, stamp: String) -> Result<Read<'f>> {
    let copy = NamedTempFile::new_in(vault.private(Private::Transcripts).join("incoming"))?;
    let (key, mut part) = format::read(&found.path, found.tool, &mut BufWriter::new(copy.as_file()))?;
    let has_time = part.span.is_some();
    anyhow::ensure!(has_time, "{} has no record with a valid time, so it belongs to no day", found.path.display());
    let told = found.folder.as_ref().map(|folder| folder.to_string_lossy().into_owned());
    let folder = part.folder.as_deref().or(told.as_deref());
    let is_within = |folder: &str| found.only.iter().any(|only| project::is_within(Path::new(folder), only));
    let is_foreign = !found.only.is_empty() && !folder.is_some_and(is_within);
    part.project = folder.and_then(project::name);
    Ok(Read { found, stamp, key, part, copy: copy.into_temp_path(), is_foreign })
}
