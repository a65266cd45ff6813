//! The Markdown files at the start of a pass, beside what git says that daybook last wrote.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use rayon::prelude::*;

use crate::{
    git::Git,
    journal,
    markdown::Document,
    vault::{
        Private, Texts, Vault,
        history::History,
        shortcuts::{FEW_FILES, Mark, Shortcut},
    },
};

#[derive(Default)]
pub struct Snapshot {
    /// As they are on disk.
    pub disk: Texts,
    /// Those that are just as daybook rendered them.
    untouched: BTreeSet<String>,
    /// The others, as daybook last wrote them.
    pub(super) written: Texts,
    /// For a file that a person saved during a pass, which that pass therefore left alone: the text that they edited.
    pub(super) overtaken: Texts,
    pub history: History,
}

impl Snapshot {
    pub fn take(vault: &Vault, git: Option<&Git>) -> Result<Snapshot> {
        let (history, texts) =
            rayon::join(|| git.map_or(Ok(History::default()), |git| git.history(vault)), || vault.texts());
        let (mut history, (disk, unreadable)) = (history?, texts?);
        let mut blobs = std::mem::take(&mut history.baseline);
        if let Some(path) = unreadable.iter().find(|path| blobs.contains_key(*path) || journal::day_of(path).is_some())
        {
            bail!("{} is not UTF-8 or UTF-16 text; save it as UTF-8", vault.path(path).display());
        }
        let overtaken = Vault::at(vault.private(Private::Overtaken)).texts()?.0;

        // Git is asked only for the texts that no pass has compared with the files before.
        let paths: Vec<String> = blobs.keys().filter(|path| !overtaken.contains_key(*path)).cloned().collect();
        let marks = paths.par_iter().map(|path| Mark::of((&blobs[path], disk.get(path)))).collect();
        let (shortcut, verdicts) = Shortcut::open::<bool>(vault, "untouched", marks);
        let passed = paths.iter().zip(verdicts).filter(|(_, verdict)| *verdict == Some(true));
        let mut untouched: BTreeSet<String> = passed.map(|(path, _)| path.clone()).collect();
        blobs.retain(|path, _| !untouched.contains(path));

        let texts = git.map_or(Ok(Texts::new()), |git| git.texts_of(&blobs))?;
        let is_touched = |(path, text): &(String, String)| {
            overtaken.contains_key(path) || disk.get(path) != Some(text) || !Document::parse_written(text).is_intact()
        };
        let (written, same): (Texts, Texts) = texts.into_par_iter().partition(is_touched);
        untouched.extend(same.into_keys());
        shortcut.refresh(&Vec::from_iter(paths.iter().map(|path| untouched.contains(path))), FEW_FILES);
        Ok(Snapshot { disk, untouched, written, overtaken, history })
    }

    /// For a command that only reads, and takes the files as they are.
    pub(super) fn of(disk: Texts) -> Snapshot {
        Snapshot { disk, ..Snapshot::default() }
    }

    /// The files that may hold a hand edit.
    pub(super) fn touched(&self) -> BTreeSet<&String> {
        self.written.keys().chain(self.overtaken.keys()).collect()
    }

    /// Whether git has the file as the last pass left it.
    pub(super) fn is_untouched(&self, path: &str) -> bool {
        self.untouched.contains(path)
    }

    /// Whether a file that is to hold this text must be written, or at least committed.
    pub fn lacks(&self, path: &str, text: &str) -> bool {
        let is_recorded = || {
            self.untouched.contains(path) || self.written.get(path).is_some_and(|known| known.lines().eq(text.lines()))
        };
        self.disk.get(path).is_none_or(|known| known != text)
            || (path.ends_with(".md") && !is_recorded())
            || self.overtaken.contains_key(path)
    }
}
