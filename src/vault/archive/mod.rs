//! The raw messages, in `.daybook/archive.sqlite`. The journals do not depend on it: it serves the reader and `show`.

mod versions;

pub use versions::{Origin, Stored};

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result};
use rusqlite::{Connection, ErrorCode, OptionalExtension, Params, params};

use super::{Private, Vault};
use crate::{
    atomic,
    clock::Zone,
    model::{ChatRecord, Id, Message, Time, in_order},
};

const SCHEMA: &str = "
    PRAGMA cache_size = -16000;
    CREATE TABLE IF NOT EXISTS messages (
        id TEXT NOT NULL UNIQUE,
        chat TEXT NOT NULL,
        at INTEGER NOT NULL,
        body TEXT NOT NULL,
        -- Fingerprints of its former versions, so that an older export does not undo an edit.
        former TEXT NOT NULL DEFAULT '',
        -- 1 until the journals have it.
        unread INTEGER NOT NULL DEFAULT 1
    );
    CREATE INDEX IF NOT EXISTS by_time ON messages (at);
    CREATE INDEX IF NOT EXISTS by_chat ON messages (chat, at);
    CREATE INDEX IF NOT EXISTS by_unread ON messages (at) WHERE unread;
    CREATE INDEX IF NOT EXISTS by_key ON messages (substr(id, length(chat) + 2))
        WHERE chat GLOB 'mail:*' OR chat GLOB 'discord:*';
    CREATE TABLE IF NOT EXISTS chats (key TEXT PRIMARY KEY, body TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS places (source TEXT PRIMARY KEY, body TEXT NOT NULL);";

/// Where the message with the ID `?2` stands in its chat.
const PLACE: &str = "(SELECT at, rowid FROM messages WHERE id = ?2)";

pub struct Archive {
    db: Connection,
    zone: Zone,
}

/// Opens a database that waits for other processes and overwrites what it deletes.
pub fn connect(path: &Path, schema: &str) -> rusqlite::Result<Connection> {
    let db = Connection::open(path)?;
    db.busy_timeout(Duration::from_secs(600))?;
    db.execute_batch(&format!("PRAGMA secure_delete = ON; {schema}"))?;
    Ok(db)
}

/// Whether an error means that the archive's file is damaged.
pub fn is_damage(error: &anyhow::Error) -> bool {
    error.chain().filter_map(|cause| cause.downcast_ref::<rusqlite::Error>()).any(|cause| {
        use rusqlite::Error::{FromSqlConversionFailure, InvalidColumnType, Utf8Error};
        matches!(cause.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
            || matches!(cause, FromSqlConversionFailure(..) | InvalidColumnType(..) | Utf8Error(..))
    })
}

/// Adds the mend to an error that the disk caused.
pub fn explain(error: anyhow::Error) -> anyhow::Error {
    let code = error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
    match code {
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure | ErrorCode::ReadOnly | ErrorCode::CannotOpen) => {
            error.context(format!("cannot write {}; check its permissions and the free space", Private::Archive.path()))
        }
        _ => error,
    }
}

pub fn exists(vault: &Vault) -> bool {
    vault.private(Private::Archive).exists()
}

/// Moves a damaged archive out of the way, and returns where to.
pub fn set_aside(vault: &Vault) -> Result<PathBuf> {
    let mut names = (1..).map(|number| vault.private(Private::Damaged).join(format!("archive-{number}.sqlite")));
    let aside = names.find(|path| !path.exists()).unwrap_or_default();
    atomic::rename(&vault.private(Private::Archive), &aside)?;
    vault.remove_private(Private::Archive)?;
    Ok(aside)
}

impl Archive {
    /// Opens the archive. A vault that has none, such as a fresh clone, gets one only if it is to be written to.
    pub fn open(vault: &Vault, zone: &Zone, writing: bool) -> Result<Archive> {
        let path = vault.private(Private::Archive);
        let db = connect(if writing || path.exists() { &path } else { Path::new(":memory:") }, SCHEMA);
        Ok(Archive { db: db.with_context(|| format!("cannot open {}", path.display()))?, zone: zone.clone() })
    }

    /// Does all of `work` or none of it.
    pub fn all_or_nothing<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let transaction = self.db.unchecked_transaction()?;
        let result = work()?;
        transaction.commit()?;
        Ok(result)
    }

    #[cfg(any(test, feature = "training"))]
    pub fn store(&self, message: &Message) -> Result<Stored> {
        self.store_from(message, Origin::Export)
    }

    pub fn store_from(&self, message: &Message, origin: Origin) -> Result<Stored> {
        let id = message.id.as_str();
        let mut find = self.db.prepare_cached("SELECT body, former FROM messages WHERE id = ?")?;
        let Some((old, former)) =
            find.query_row([id], |row| Ok((parse::<Message>(row)?, row.get::<_, String>(1)?))).optional()?
        else {
            let mut insert = self.db.prepare_cached("INSERT INTO messages (id, chat, at, body) VALUES (?, ?, ?, ?)")?;
            insert.execute(params![id, message.id.chat(), message.at.timestamp(), serde_json::to_string(message)?])?;
            return Ok(Stored::New);
        };
        let (merged, stored) = versions::merge(&old, message, &former, origin);
        if stored != Stored::Known {
            self.replace(&old, &merged)?;
        } else if merged != old {
            self.db.execute("UPDATE messages SET body = ? WHERE id = ?", [&serde_json::to_string(&merged)?, id])?;
        }
        Ok(stored)
    }

    /// Puts a message in the place of its stored version, to be read again.
    pub fn replace(&self, old: &Message, new: &Message) -> Result<()> {
        self.db.execute(
            "UPDATE messages SET body = ?, former = former || ?, unread = 1 WHERE id = ?",
            params![serde_json::to_string(new)?, versions::fingerprint(old), new.id.as_str()],
        )?;
        Ok(())
    }

    pub fn store_chat(&self, chat: &ChatRecord) -> Result<()> {
        self.db.execute("REPLACE INTO chats VALUES (?, ?)", [&chat.key, &serde_json::to_string(chat)?])?;
        Ok(())
    }

    pub fn chats(&self) -> Result<Vec<ChatRecord>> {
        Ok(self.db.prepare("SELECT body FROM chats ORDER BY key")?.query_map([], parse)?.collect::<Result<_, _>>()?)
    }

    /// Where a live source has got to, in a form of its own.
    pub fn place(&self, source: &str) -> Result<Option<String>> {
        Ok(self.db.query_row("SELECT body FROM places WHERE source = ?", [source], |row| row.get(0)).optional()?)
    }

    pub fn store_place(&self, source: &str, place: &str) -> Result<()> {
        self.db.execute("REPLACE INTO places VALUES (?, ?)", [source, place])?;
        Ok(())
    }

    fn select(&self, condition: &str, values: impl Params) -> Result<Vec<Message>> {
        let mut query = self.db.prepare_cached(&format!("SELECT body FROM messages WHERE {condition}"))?;
        let localise = |message: Message| Message { at: self.zone.local(message.at), ..message };
        Ok(query.query_map(values, |row| parse(row).map(localise))?.collect::<Result<_, _>>()?)
    }

    /// Also gives a reaction, as a message of its own.
    pub fn get(&self, id: &Id) -> Result<Option<Message>> {
        let stored = self.select("id = ?", [id.message().as_str()])?.pop();
        Ok(stored.map(|message| if message.id == *id { message } else { message.reaction(id) }))
    }

    /// Also finds a mail or a Discord message by its key alone, which no other chat of its platform uses.
    pub fn get_anywhere(&self, id: &Id) -> Result<Option<Message>> {
        let condition = "(chat GLOB 'mail:*' OR chat GLOB 'discord:*') AND substr(id, length(chat) + 2) = ? LIMIT 9";
        let is_own = |message: &Message| message.id.platform() == id.platform();
        self.get(id)?
            .map_or_else(|| Ok(self.select(condition, [id.key()])?.into_iter().find(is_own)), |it| Ok(Some(it)))
    }

    /// The mails that still hold what they quote.
    pub fn uncut_mails(&self) -> Result<Vec<Id>> {
        let mut query = self
            .db
            .prepare(r#"SELECT id FROM messages WHERE chat GLOB 'mail:*' AND instr(body, '"quoted":{') ORDER BY at"#)?;
        Ok(query.query_map([], |row| row.get::<_, String>(0).map(Id::from))?.collect::<Result<_, _>>()?)
    }

    /// Rows are numbered in the order in which they were stored.
    pub fn last_row(&self) -> Result<i64> {
        Ok(self.db.query_row("SELECT coalesce(max(rowid), 0) FROM messages", [], |row| row.get(0))?)
    }

    /// The first thousand messages in all chats from the minute of `at`, up to a row.
    pub fn in_minute(&self, at: Time, last_row: i64) -> Result<Vec<Message>> {
        let start = at.timestamp() - at.timestamp().rem_euclid(60);
        let condition = "?3 > 0 AND at BETWEEN ?1 AND ?2 AND +rowid <= ?3 ORDER BY at, rowid LIMIT 1000";
        self.select(condition, [start, start + 59, last_row])
    }

    /// The messages in one chat between two moments whose IDs end with this text.
    pub fn ending_between(&self, chat: &str, ending: &str, from: i64, to: i64) -> Result<Vec<Message>> {
        self.select(
            "chat = ?1 AND at BETWEEN ?2 AND ?3 AND substr(id, -length(?4)) = ?4",
            params![chat, from, to, ending],
        )
    }

    /// The number of messages in one chat between two moments.
    pub fn count_in(&self, chat: &str, from: i64, to: i64) -> Result<usize> {
        let query = "SELECT count(*) FROM messages WHERE chat = ? AND at BETWEEN ? AND ?";
        Ok(self.db.query_row(query, params![chat, from, to], |row| row.get::<_, u32>(0))? as usize)
    }

    /// The messages from one moment up to and including another, in order.
    pub fn between(&self, from: i64, to: i64) -> Result<Vec<Message>> {
        // Slack's history comes newest first, but its keys tell the order within a second.
        let order = "at, iif(chat GLOB 'slack:*', id, ''), rowid";
        let messages = self.select(&format!("at BETWEEN ? AND ? ORDER BY {order}"), [from, to])?;
        Ok(in_order(messages, |message| (message.at, &message.id)))
    }

    /// A chat's messages from a moment on, oldest first.
    pub fn in_chat_from(&self, chat: &str, from: i64) -> Result<Vec<Message>> {
        self.select("chat = ? AND at >= ? ORDER BY at, rowid", params![chat, from])
    }

    /// The last few messages in its chat before this one, oldest first.
    pub fn before(&self, id: &Id, most: u32) -> Result<Vec<Message>> {
        let condition = format!("chat = ?1 AND (at, rowid) < {PLACE} ORDER BY at DESC, rowid DESC LIMIT ?3");
        Ok(self.select(&condition, params![id.chat(), id.as_str(), most])?.into_iter().rev().collect())
    }

    /// The next few messages in its chat after this one.
    pub fn after(&self, id: &Id, most: u32) -> Result<Vec<Message>> {
        let condition = format!("chat = ?1 AND (at, rowid) > {PLACE} ORDER BY at, rowid LIMIT ?3");
        self.select(&condition, params![id.chat(), id.as_str(), most])
    }

    /// The time of the first message from a moment on; with `unread`, of the first that the journals do not have.
    pub fn first_from(&self, from: i64, unread: bool) -> Result<Option<Time>> {
        let condition = if unread { "unread AND at >= ? ORDER BY at LIMIT 1" } else { "at >= ? ORDER BY at LIMIT 1" };
        Ok(self.select(condition, [from])?.pop().map(|message| message.at))
    }

    pub fn count_from(&self, from: i64) -> Result<u64> {
        Ok(self.db.query_row("SELECT count(*) FROM messages WHERE at >= ?", [from], |row| row.get::<_, i64>(0))? as u64)
    }

    /// The number of messages in each chat between two moments.
    pub fn counts(&self, from: Time, to: Time) -> Result<BTreeMap<String, usize>> {
        let mut query =
            self.db.prepare_cached("SELECT chat, count(*) FROM messages WHERE at BETWEEN ? AND ? GROUP BY chat")?;
        let rows = query
            .query_map([from.timestamp(), to.timestamp()], |row| Ok((row.get(0)?, row.get::<_, u32>(1)? as usize)))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// How many of a chat's messages after one moment and up to another the journals do not have.
    pub fn count_unread(&self, chat: &str, after: i64, to: Time) -> Result<usize> {
        let mut query =
            self.db.prepare_cached("SELECT count(*) FROM messages WHERE unread AND chat = ? AND at > ? AND at <= ?")?;
        Ok(query.query_row(params![chat, after, to.timestamp()], |row| row.get::<_, u32>(0))? as usize)
    }

    /// Each message's ID, with a stamp that changes when the message does.
    pub fn stamps(&self) -> Result<Vec<(Id, String)>> {
        let mut query = self.db.prepare("SELECT id, former FROM messages")?;
        let rows: Vec<(String, String)> =
            query.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?;
        Ok(rows.into_iter().filter_map(|(id, stamp)| Some((Id::parse(&id)?, stamp))).collect())
    }

    /// The IDs that end with this text.
    pub fn ids_ending(&self, ending: &str) -> Result<Vec<Id>> {
        let mut query = self.db.prepare("SELECT id FROM messages WHERE substr(id, -length(?1)) = ?1")?;
        let ids: Vec<String> = query.query_map([ending], |row| row.get(0))?.collect::<Result<_, _>>()?;
        Ok(ids.iter().filter_map(|id| Id::parse(id)).collect())
    }

    pub fn mark_read(&self) -> Result<()> {
        self.db.execute("UPDATE messages SET unread = 0 WHERE unread", [])?;
        Ok(())
    }

    pub fn mark_unread(&self, chat: &str, from: Time, to: Time) -> Result<()> {
        let query = "UPDATE messages SET unread = 1 WHERE chat = ? AND at BETWEEN ? AND ?";
        self.db.execute(query, params![chat, from.timestamp(), to.timestamp()])?;
        Ok(())
    }

    /// Removes a message or a whole chat, leaving no trace in the file. Returns how many messages that was.
    pub fn forget(&self, target: &Id) -> Result<usize> {
        let removed = match target.key() {
            "*" => {
                let in_topic = "chat GLOB 'telegram:*' AND rtrim(chat, '0123456789') = ?1 || '/'";
                self.db.execute(&format!("DELETE FROM messages WHERE chat = ?1 OR ({in_topic})"), [target.chat()])?
            }
            _ => self.db.execute("DELETE FROM messages WHERE id = ?", [target.as_str()])?,
        };
        if removed > 0 {
            self.db.execute_batch("VACUUM")?;
        }
        Ok(removed)
    }
}

fn parse<T: serde::de::DeserializeOwned>(row: &rusqlite::Row) -> rusqlite::Result<T> {
    let damaged = |cause| rusqlite::Error::FromSqlConversionFailure(0, rusqlite::types::Type::Text, Box::new(cause));
    serde_json::from_str(&row.get::<_, String>(0)?).map_err(damaged)
}
