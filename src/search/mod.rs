//! Finds words, or meanings, in the vault's documents and in the archive.
//!
//! The [`index`] is a cache. Each search first brings it up to date, so results are right with no daemon.

mod index;
mod meaning;
pub mod model;
mod passage;
mod relevant;
mod sync;
mod terms;
mod words;

pub use relevant::relevant;
pub use words::by_words;

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;

use crate::{
    config::Config,
    model::{Date, Kind},
    vault::{Private, Vault, archive, layout::PROSE},
};
use index::Index;
use meaning::Keywords;
use model::Model;

/// A conversation says a thing many times, and would crowd out the notes.
const LINES_OF_PROSE: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Mode {
    /// The very characters, in any case
    Exact,
    /// The words, in any form and order
    Keyword,
    /// The meaning
    Semantic,
    /// The words and the meaning
    Hybrid,
}

pub struct Query {
    pub text: String,
    /// Without one: hybrid where there is a model, and else keyword.
    pub mode: Option<Mode>,
    pub filter: Filter,
    pub limit: usize,
}

#[derive(Default, PartialEq)]
pub struct Filter {
    pub project: Option<String>,
    pub kind: Option<Kind>,
    /// An id from the settings, or a name.
    pub person: Option<String>,
    pub since: Option<Date>,
    pub until: Option<Date>,
}

#[derive(Serialize)]
pub struct Hit {
    /// From the vault's root. For a message that only the archive has, the archive's, with line 0. For a file that only
    /// another branch has, `BRANCH:PATH`.
    pub path: String,
    pub line: u32,
    pub text: String,
    pub id: Option<String>,
    pub date: Option<String>,
}

pub struct Found {
    pub hits: Vec<Hit>,
    /// What the searcher should know about how it went.
    pub notes: Vec<String>,
}

/// `progress` is told how many passages have been given their meaning, and of how many.
pub fn search(vault: &Vault, config: &Config, query: &Query, progress: &dyn Fn(u64, u64)) -> Result<Found> {
    let mut notes = Vec::new();
    let wants_meaning =
        !matches!(query.mode, Some(Mode::Exact | Mode::Keyword)) && query.text.contains(char::is_alphabetic);
    let model = if wants_meaning { Model::find(vault, config)? } else { None };
    if wants_meaning && model.is_none() {
        notes.push(
            "searched by keyword only; to search by meaning too, run `daybook search --download-model`".to_owned(),
        );
    }
    let attempt = |notes: &mut Vec<String>| {
        let index = Index::open(vault, Private::SearchIndex)?;
        notes.extend(sync::sync(&index, vault, config)?);
        rank(&index, query, model.as_ref(), notes, progress)
    };
    let hits = match attempt(&mut notes) {
        Err(cause) if archive::is_damage(&cause) => {
            vault.remove_private(Private::SearchIndex).and_then(|()| attempt(&mut notes))
        }
        other => other,
    };
    Ok(Found { hits: hits?, notes })
}

fn rank(
    index: &Index,
    query: &Query,
    model: Option<&Model>,
    notes: &mut Vec<String>,
    progress: &dyn Fn(u64, u64),
) -> Result<Vec<Hit>> {
    let (text, filter) = (query.text.trim(), &query.filter);
    let words = |joint| terms::query(text, joint).map_or(Ok(Vec::new()), |terms| index.matching(&terms, filter));
    let scored = match (query.mode, model) {
        _ if text.is_empty() && *filter == Filter::default() => Vec::new(),
        (Some(Mode::Exact), _) => index.containing(text, filter)?,
        // Nothing but punctuation or pictures has no words to look up.
        _ if terms::query(text, "AND").is_none() => index.containing(text, filter)?,
        (_, None) => match words("AND")? {
            none if none.is_empty() && text.contains(' ') => {
                let some = words("OR")?;
                notes.extend((!some.is_empty()).then(|| "nothing has all of those words; these have some".to_owned()));
                some
            }
            all => all,
        },
        // Nonsense has a vector too, and something is always near it.
        (_, Some(model)) if !model.knows_a_word(text) && words("OR")?.is_empty() => Vec::new(),
        (mode, Some(model)) => {
            index.fill_vectors(model, progress)?;
            let is_hybrid = mode != Some(Mode::Semantic);
            let keywords = if is_hybrid { meaning::keywords(index, text, filter)? } else { Keywords::new() };
            let (closest, others) = meaning::rank(index, model, text, filter, &keywords)?;
            let rows: Vec<i64> = closest.into_iter().map(|(row, _)| row).chain(others).collect();
            return hits(index, &rows, query.limit);
        }
    };
    hits(index, &scored.into_iter().map(|(row, _)| row).collect::<Vec<_>>(), query.limit)
}

/// One hit for each message, however many files quote it. Its line in the journal stands for it where that matched too.
fn hits(index: &Index, rows: &[i64], limit: usize) -> Result<Vec<Hit>> {
    let matched: HashSet<i64> = rows.iter().copied().collect();
    let (mut hits, mut seen) = (Vec::new(), HashSet::new());
    for row in rows {
        if hits.len() == limit {
            break;
        }
        let hit = index.hit(*row)?;
        let is_said_enough = || hits.iter().filter(|other: &&Hit| other.path == hit.path).count() >= LINES_OF_PROSE;
        match &hit.id {
            None if hit.path.ends_with(PROSE) && is_said_enough() => {}
            Some(id) if !seen.insert(id.clone()) => {}
            Some(id) => match index.copies(id)?.into_iter().find(|row| matched.contains(row)) {
                Some(best) => hits.push(index.hit(best)?),
                None => hits.push(hit),
            },
            None => hits.push(hit),
        }
    }
    Ok(hits)
}
