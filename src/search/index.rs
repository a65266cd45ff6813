//! An index of passages by their words and their meanings, in SQLite.

use std::{collections::HashMap, path::Path};

use anyhow::Result;
use rusqlite::{Connection, Row, ToSql, params};
use sha2::{Digest, Sha256};

use super::{
    Filter, Hit,
    model::Model,
    passage::{Passage, Sort},
    terms,
};
use crate::{
    model::words::{sentences, shorten},
    vault::{Private, Vault, archive},
};

/// How many texts are given their meaning between saves.
const BATCH: usize = 64;
/// In words.
const LONG: usize = 40;
/// The most keyword matches that are looked at. A message may be quoted in many files.
const CANDIDATES: usize = 5000;
const SCHEMA: &str = "
    PRAGMA synchronous = OFF;
    -- A source is a document, or one message. Its stamp changes whenever it does.
    CREATE TABLE IF NOT EXISTS sources (name TEXT PRIMARY KEY, is_message INTEGER, stamp TEXT) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS by_sort ON sources (is_message, stamp);
    CREATE TABLE IF NOT EXISTS passages (
        row INTEGER PRIMARY KEY, source TEXT, sort INTEGER, line INTEGER, id TEXT, project TEXT, kinds TEXT, person TEXT,
        day TEXT, digest BLOB, text TEXT, gist TEXT
    );
    CREATE INDEX IF NOT EXISTS by_source ON passages (source);
    CREATE INDEX IF NOT EXISTS by_id ON passages (id, sort);
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
        terms, content = '', contentless_delete = 1, tokenize = \"porter unicode61 remove_diacritics 2 categories 'L* N* M*'\"
    );
    CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB);";

pub struct Index {
    pub db: Connection,
}

impl Index {
    /// A vault that cannot be written to is indexed in memory.
    pub fn open(vault: &Vault, name: Private) -> Result<Index> {
        let path = if vault.make_private().is_ok() { vault.private(name) } else { Path::new(":memory:").to_owned() };
        Ok(Index { db: archive::connect(&path, SCHEMA)? })
    }

    pub fn stamps(&self, of_messages: bool) -> Result<HashMap<String, String>> {
        let mut query = self.db.prepare("SELECT name, stamp FROM sources WHERE is_message = ?")?;
        Ok(query.query_map([of_messages], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?)
    }

    pub fn remove(&self, source: &str) -> Result<()> {
        for sql in [
            "DELETE FROM words WHERE rowid IN (SELECT row FROM passages WHERE source = ?)",
            "DELETE FROM passages WHERE source = ?",
            "DELETE FROM sources WHERE name = ?",
        ] {
            self.db.prepare_cached(sql)?.execute([source])?;
        }
        Ok(())
    }

    pub fn put(&self, source: &str, is_message: bool, stamp: &str, passages: &[Passage]) -> Result<()> {
        self.remove(source)?;
        self.db.prepare_cached("INSERT INTO sources VALUES (?, ?, ?)")?.execute(params![source, is_message, stamp])?;
        let mut insert =
            self.db.prepare_cached("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        let mut insert_words = self.db.prepare_cached("INSERT INTO words (rowid, terms) VALUES (?, ?)")?;
        for Passage { sort, line, text, gist, id, project, kinds, person, day } in passages {
            let digest = (!gist.trim().is_empty()).then(|| Sha256::digest(gist)[..16].to_vec());
            let (id, day) = (id.as_ref().map(|id| id.as_str()), day.map(|day| day.to_string()));
            let row = insert.insert(params![
                source,
                *sort as u8,
                *line as i64,
                id,
                project,
                kinds,
                person,
                day,
                digest,
                text,
                gist
            ])?;
            insert_words.execute(params![row, terms::split(text).join(" ")])?;
        }
        Ok(())
    }

    /// Runs a query over the passages `p` that pass the filter. `{}` in it stands for the filter, and `:query` for `query`.
    fn select<T>(
        &self,
        sql: &str,
        query: &dyn ToSql,
        filter: &Filter,
        read: impl Fn(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        // A message, and a line that cites it, have their entry's project, kinds, person and day.
        let of_entry = |test: &str| {
            format!(
                "EXISTS (SELECT 1 FROM passages e WHERE e.id = p.id AND e.sort <= {} AND {test})",
                Sort::Message as u8
            )
        };
        let dated = |test: &str| {
            format!("iif(p.sort = {}, {}, p.day {test})", Sort::Citing as u8, of_entry(&format!("e.day {test}")))
        };
        let tests = [
            (
                ":project",
                filter.project.clone(),
                format!("(p.project = :project OR {})", of_entry("e.project = :project")),
            ),
            (":kind", filter.kind.map(|kind| kind.name().to_owned()), of_entry("instr(e.kinds, :kind)")),
            (":person", filter.person.clone(), of_entry("e.person = :person COLLATE NOCASE")),
            (":since", filter.since.map(|day| day.to_string()), dated(">= :since")),
            (":until", filter.until.map(|day| day.to_string()), dated("<= :until")),
        ];
        let tests: Vec<_> = tests.iter().filter(|(_, value, _)| value.is_some()).collect();
        let condition: String = tests.iter().map(|(.., test)| format!(" AND {test}")).collect();
        let mut values: Vec<(&str, &dyn ToSql)> =
            tests.iter().map(|(name, value, _)| (*name, value as &dyn ToSql)).collect();
        values.extend(sql.contains(":query").then_some((":query", query)));
        Ok(self.db.prepare(&sql.replace("{}", &condition))?.query_map(&*values, read)?.collect::<Result<_, _>>()?)
    }

    /// The rows that match an FTS5 query, best first, with their scores.
    pub fn matching(&self, terms: &str, filter: &Filter) -> Result<Vec<(i64, f32)>> {
        // Looking each match up takes longer than finding it, and only a filter needs that.
        let join = if *filter == Filter::default() { "" } else { "JOIN passages p ON p.row = words.rowid" };
        let order = format!("ORDER BY rank LIMIT {CANDIDATES}");
        let sql = format!("SELECT words.rowid, -rank FROM words {join} WHERE words MATCH :query{{}} {order}");
        self.select(&sql, &terms, filter, |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// The rows that hold this text in any case, newest first.
    pub fn containing(&self, text: &str, filter: &Filter) -> Result<Vec<(i64, f32)>> {
        let wanted = text.to_lowercase();
        let holds =
            |row: &Row| Ok(row.get_ref(1)?.as_str()?.to_lowercase().contains(&wanted).then_some((row.get(0)?, 1.0)));
        let rows = self.select(
            "SELECT row, text FROM passages p WHERE 1{} ORDER BY day DESC, source, line",
            &0,
            filter,
            holds,
        )?;
        Ok(rows.into_iter().flatten().collect())
    }

    /// How like a vector each row's meaning is, from -1 to 1: that of its whole text, or of its likest sentence.
    pub fn likeness(&self, vector: &[f32], filter: &Filter) -> Result<Vec<(i64, f32)>> {
        self.select("SELECT row, vector FROM passages p JOIN vectors USING (digest) WHERE 1{}", &0, filter, |row| {
            let like = |theirs: &[u8]| {
                theirs.iter().zip(vector).map(|(&a, b)| f32::from(a as i8) * b).sum::<f32>() / Model::SCALE
            };
            Ok((row.get(0)?, row.get_ref(1)?.as_blob()?.chunks(vector.len().max(1)).map(like).fold(-1.0, f32::max)))
        })
    }

    /// The meaning of a row's whole text, which the first of its vectors holds.
    pub fn vector(&self, row: i64) -> Result<Vec<f32>> {
        let mut query =
            self.db.prepare_cached("SELECT vector, gist FROM passages JOIN vectors USING (digest) WHERE row = ?")?;
        let (bytes, gist): (Vec<u8>, String) = query.query_row([row], |row| row.try_into())?;
        Ok(bytes
            .iter()
            .take(bytes.len() / parts(&gist).len())
            .map(|&byte| f32::from(byte as i8) / Model::SCALE)
            .collect())
    }

    /// Gives its meaning to each text that has none yet. What is done is saved as it goes.
    pub fn fill_vectors(&self, model: &Model, progress: &dyn Fn(u64, u64)) -> Result<()> {
        const MODEL: &str = "/model";
        if self.stamps(false)?.get(MODEL) != Some(&model.name) {
            self.db.execute("DELETE FROM vectors", [])?;
            self.put(MODEL, false, &model.name, &[])?;
        }
        let sql = "SELECT digest, gist FROM passages WHERE digest NOT NULL AND digest NOT IN (SELECT digest FROM vectors) GROUP BY digest";
        let missing: Vec<(Vec<u8>, String)> =
            self.select(sql, &0, &Filter::default(), |row| Ok((row.get(0)?, row.get(1)?)))?;
        for (nth, batch) in missing.chunks(BATCH).enumerate() {
            progress((nth * BATCH) as u64, missing.len() as u64);
            let parts: Vec<Vec<&str>> = batch.iter().map(|(_, gist)| parts(gist)).collect();
            let mut vectors = model.embeddings(&parts.concat())?.into_iter().map(|embedding| embedding.whole);
            let transaction = self.db.unchecked_transaction()?;
            for ((digest, _), parts) in batch.iter().zip(&parts) {
                let bytes: Vec<u8> = vectors
                    .by_ref()
                    .take(parts.len())
                    .flatten()
                    .map(|value| (value * Model::SCALE).round() as i8 as u8)
                    .collect();
                self.db.prepare_cached("REPLACE INTO vectors VALUES (?, ?)")?.execute(params![digest, bytes])?;
            }
            transaction.commit()?;
        }
        Ok(())
    }

    pub fn hit(&self, row: i64) -> Result<Hit> {
        let mut query =
            self.db.prepare_cached("SELECT source, sort, line, text, id, day FROM passages WHERE row = ?")?;
        Ok(query.query_row([row], |row| {
            let path = if row.get::<_, u8>(1)? == Sort::Message as u8 { Private::Archive.path() } else { row.get(0)? };
            Ok(Hit {
                path,
                line: row.get(2)?,
                text: shorten(row.get_ref(3)?.as_str()?, 2000),
                id: row.get(4)?,
                date: row.get(5)?,
            })
        })?)
    }

    /// The texts that stand for a row: its message's and its entry's, else its own.
    pub fn gists(&self, row: i64) -> Result<Vec<String>> {
        let cited = "SELECT e.gist FROM passages p JOIN passages e USING (id)
            WHERE p.row = ?1 AND p.sort != ?2 AND e.sort < ?2 AND e.gist != '' ORDER BY e.sort, e.row LIMIT 2";
        let mut cited = self.db.prepare_cached(cited)?;
        let gists: Vec<String> =
            cited.query_map([row, Sort::Own as i64], |row| row.get(0))?.collect::<Result<_, _>>()?;
        Ok(if gists.is_empty() { vec![self.hit(row)?.text] } else { gists })
    }

    /// The rows about a message, from the best place to show it.
    pub fn copies(&self, id: &str) -> Result<Vec<i64>> {
        let mut query = self.db.prepare_cached("SELECT row FROM passages WHERE id = ? ORDER BY sort, row")?;
        Ok(query.query_map([id], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }
}

/// A text and, if it is long and so says several things, its first few sentences of any length.
fn parts(text: &str) -> Vec<&str> {
    let own =
        sentences(text).into_iter().filter(|sentence| *sentence != text.trim() && sentence.split(' ').count() >= 4);
    std::iter::once(text).chain(own.take(if text.split(' ').count() > LONG { 6 } else { 0 })).collect()
}
