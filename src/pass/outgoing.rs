//! The files that a pass is about to commit. They go to disk as they are finished, so a long import holds few at once.

use anyhow::Result;
use rayon::prelude::*;

use crate::{
    journal::{Files, Snapshot},
    vault::{Store, Texts, Write},
};

/// So many files are rendered before they go to disk.
pub(super) const HELD: usize = 32;

pub(super) struct Outgoing<'a> {
    store: &'a Store,
    /// The edited files before they were rendered again, with what is typed in them marked.
    marked: Texts,
    pub paths: Vec<String>,
}

impl<'a> Outgoing<'a> {
    /// Before anything is rendered.
    pub fn new(store: &'a Store, files: &Files) -> Outgoing<'a> {
        let marked = files.to_write().map(|(path, file)| (path.clone(), file.now.print())).collect();
        Outgoing { store, marked, paths: Vec::new() }
    }

    /// Takes these out of `files`, which then knows nothing of them.
    pub fn take(&mut self, files: &mut Files, paths: impl IntoIterator<Item = String>) -> Result<()> {
        let taken: Vec<_> = paths.into_iter().filter_map(|path| Some((files.remove(&path)?, path))).collect();
        let texts = taken.into_par_iter().map(|(file, path)| (path, file.now.print()));
        self.add(&files.snapshot, texts)
    }

    /// Takes every file that is still to be written.
    pub fn take_rest(&mut self, files: &mut Files) -> Result<()> {
        let rest: Vec<String> = files.to_write().map(|(path, _)| path.clone()).collect();
        self.take(files, rest)
    }

    pub fn add(
        &mut self,
        snapshot: &Snapshot,
        texts: impl IntoParallelIterator<Item = (String, String)>,
    ) -> Result<()> {
        let stage = |(path, text): (String, String)| {
            let (read, marked) = (snapshot.disk.get(&path), self.marked.get(&path));
            self.store.stage(&Write { path: &path, text: &text, read, marked }).map(|()| path)
        };
        let due = texts.into_par_iter().filter(|(path, text)| snapshot.lacks(path, text));
        let staged = due.map(stage).collect::<Result<Vec<_>>>()?;
        self.paths.extend(staged);
        Ok(())
    }
}
