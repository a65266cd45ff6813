//! The Markdown files, each beside what daybook last wrote there.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;

use super::{Book, DIRECTORY, Directory, Document, Edits, Git, Snapshot, Studio, Texts, journal};
use crate::{config::Config, model::Date};

/// By path from the vault's root.
#[derive(Default)]
pub struct Files(pub BTreeMap<String, File>);

pub struct File {
    /// As it stands. One that was deleted stands as daybook last wrote it.
    pub now: Document,
    /// The last drawing, if `now` is not that.
    written: Option<Document>,
    /// The drawing that a person edited, until [`File::edits`] has compared the two.
    pub base: Option<Document>,
    /// Whether it is known which lines of `now` are typed.
    pub is_marked: bool,
    /// Whether it must be written again even if nothing else changes.
    pub is_stale: bool,
    pub is_deleted: bool,
}

impl File {
    fn intact(now: Document) -> File {
        File { is_marked: now.is_intact(), now, written: None, base: None, is_stale: false, is_deleted: false }
    }

    fn load(path: &str, snapshot: &Snapshot, git: Option<&Git>) -> Result<Option<File>> {
        let (disk, overtaken) = (snapshot.disk.get(path), snapshot.overtaken.get(path));
        let drawing_named = |name: String| -> Result<Option<Document>> {
            let versions = git.map_or(Ok(Vec::new()), |git| git.versions_around(path, &name))?;
            let mut versions = versions.into_iter().map(|text| Document::parse_written(&text));
            Ok(versions.find(|version| version.is_intact() && version.drawing().as_ref() == Some(&name)))
        };
        let written = match snapshot.written.get(path).map(|text| Document::parse_written(text)) {
            Some(same) if same.is_intact() && disk == snapshot.written.get(path) && overtaken.is_none() => {
                return Ok(Some(File::intact(same)));
            }
            Some(written) if written.is_intact() => Some(written),
            // A person committed an edit just as a pass made its own commit.
            Some(edited) => edited.drawing().map_or(Ok(None), drawing_named)?,
            None => None,
        };
        let Some(text) = disk else {
            return Ok(written.map(|written| File { is_stale: true, is_deleted: true, ..File::intact(written) }));
        };
        let Some(written) = written else {
            let now = Some(Document::parse_written(text))
                .filter(Document::is_intact)
                .unwrap_or_else(|| Document::parse(text));
            return Ok(Some(File { is_stale: overtaken.is_some(), ..File::intact(now) }));
        };
        let now = Document::parse(text);
        let base = match (overtaken.map(|text| Document::parse_written(text)), now.drawing()) {
            (Some(read), _) => Some(read),
            (None, Some(name)) if written.drawing().as_ref() != Some(&name) => drawing_named(name)?,
            _ => None,
        };
        let base = Some(base.unwrap_or_else(|| written.clone()));
        Ok(Some(File { now, written: Some(written), base, is_marked: false, is_stale: true, is_deleted: false }))
    }

    /// What it records, before any hand edit is taken in.
    pub fn truth(&self) -> &Document {
        self.written.as_ref().unwrap_or(&self.now)
    }

    /// Marks what is typed, and returns the drawing that was edited with the edits, if there are any.
    pub fn edits(&mut self) -> Option<(Document, Edits)> {
        let base = self.base.take()?;
        let edits = Edits::find(&base, &mut self.now);
        self.now.mark_drawn();
        self.is_marked = true;
        Some((base, edits))
    }
}

impl Files {
    pub fn load(snapshot: &Snapshot, git: Option<&Git>) -> Result<Files> {
        let paths: BTreeSet<&String> = snapshot.disk.keys().chain(snapshot.written.keys()).collect();
        // Git takes its input from one file, so only the untouched files are loaded side by side.
        let untouched = |path: &&String| {
            let text = snapshot.disk.get(*path).filter(|text| snapshot.written.get(*path) == Some(text))?;
            let file = File::intact(Document::parse_written(text));
            (file.is_marked && !snapshot.overtaken.contains_key(*path)).then(|| ((*path).clone(), file))
        };
        let mut files: BTreeMap<String, File> = paths.par_iter().filter_map(untouched).collect();
        for path in paths {
            if !files.contains_key(path) {
                files.extend(File::load(path, snapshot, git)?.map(|file| (path.clone(), file)));
            }
        }
        Ok(Files(files))
    }

    /// The files as they are on disk, for a command that only reads.
    pub fn as_they_are(disk: Texts) -> Result<Files> {
        Files::load(&Snapshot { disk, written: Texts::new(), overtaken: Texts::new() }, None)
    }

    pub fn studio(&self, config: Config) -> Studio {
        Studio::new(config, self.0.get(DIRECTORY).map(|file| Directory::parse(file.truth())).unwrap_or_default())
    }

    pub fn book(&self, studio: &Studio) -> Book {
        let journals = self.0.iter().filter_map(|(path, file)| Some((journal::day_of(path)?, file.truth())));
        Book::read(&journals.collect::<Vec<_>>(), studio)
    }

    pub fn journal(&self, day: Date) -> Option<&File> {
        self.0.get(&journal::path(day))
    }

    /// Puts a new drawing in a file's place, with all that was typed there. The sections to `keep` stay as they are.
    pub fn redraw(&mut self, path: &str, drawn: Document, keep: &[&str]) {
        let now = match self.0.get_mut(path) {
            None => drawn,
            Some(file) => {
                if !file.is_marked {
                    Edits::guess(&drawn, &mut file.now);
                }
                file.now.redraw(drawn, if file.now.drawing().is_some() { keep } else { &[] })
            }
        };
        let file = File { now, written: None, base: None, is_marked: true, is_stale: true, is_deleted: false };
        self.0.insert(path.to_owned(), file);
    }
}
