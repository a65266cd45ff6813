//! Answers that were slow or costly to get, in `.daybook/cache.sqlite`. Losing it loses nothing else, so no failure
//! here is an error: a cache that cannot be read is started again.

use std::{cell::RefCell, path::PathBuf};

use rusqlite::{Connection, OptionalExtension, params};
use sha2::{Digest, Sha256};

use super::{Private, Vault, archive};
use crate::atomic;

const SCHEMA: &str =
    "PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, value BLOB NOT NULL);";

/// The default cache keeps nothing.
#[derive(Default)]
pub struct Cache {
    path: Option<PathBuf>,
    db: RefCell<Option<Connection>>,
}

impl Cache {
    pub fn new(vault: &Vault) -> Cache {
        Cache { path: Some(vault.private(Private::Answers)), db: RefCell::default() }
    }

    pub fn get(&self, question: &str) -> Option<Vec<u8>> {
        let key = Sha256::digest(question);
        self.with(|db| {
            db.prepare_cached("SELECT value FROM answers WHERE key = ?")?
                .query_row([&key[..]], |row| row.get(0))
                .optional()
        })?
    }

    pub fn put(&self, answers: &[(impl AsRef<str>, Vec<u8>)]) {
        self.with(|db| {
            let transaction = db.unchecked_transaction()?;
            for (question, value) in answers {
                db.prepare_cached("REPLACE INTO answers VALUES (?, ?)")?
                    .execute(params![&Sha256::digest(question.as_ref())[..], value])?;
            }
            transaction.commit()
        });
    }

    pub fn clear(&self) -> anyhow::Result<()> {
        self.db.take();
        let files = self.path.iter().flat_map(|path| [path.clone(), path.with_extension("sqlite-journal")]);
        files.into_iter().try_for_each(|path| atomic::remove(&path))
    }

    fn with<T>(&self, work: impl Fn(&Connection) -> rusqlite::Result<T>) -> Option<T> {
        let path = self.path.as_ref()?;
        let attempt = || {
            let db = self.db.take().map_or_else(|| archive::connect(path, SCHEMA), Ok)?;
            work(&db).inspect(|_| _ = self.db.replace(Some(db)))
        };
        attempt().ok().or_else(|| self.clear().ok().and_then(|()| attempt().ok()))
    }
}
