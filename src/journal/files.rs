//! The Markdown files, each beside what daybook last wrote there.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap},
    sync::{LazyLock, Mutex, OnceLock},
};

use anyhow::Result;
use rayon::prelude::*;

use super::{Directory, Journals, Snapshot, Studio, journals::ParsedJournal};
use crate::{
    config::Config,
    git::Git,
    journal,
    markdown::{Document, Edits},
    model::Date,
    vault::{
        Texts, Vault,
        history::Side,
        layout::DIRECTORY,
        shortcuts::{FEW_FILES, Mark, Shortcut},
    },
};

/// The journals as this process last parsed them, which spares the site their shortcut on every page.
static KEPT: LazyLock<Mutex<HashMap<Mark, ParsedJournal>>> = LazyLock::new(Mutex::default);

/// The files under `memory/` during one command.
pub struct Files {
    pub snapshot: Snapshot,
    /// By path from the vault's root. One that holds no hand edit is parsed when it is first asked for.
    all: BTreeMap<String, OnceLock<File>>,
}

/// One of them, with what is needed to tell a person's edits from daybook's rendering.
pub struct File {
    /// As it stands. One that was deleted stands as daybook last wrote it.
    pub now: Document,
    /// The last rendering, if `now` is not that.
    written: Option<Document>,
    /// The rendering that a person edited, until [`File::edits`] has compared the two.
    pub base: Option<Document>,
    /// Whether it is known which lines of `now` are typed.
    pub is_marked: bool,
    /// Whether it must be written again even if nothing else changes.
    pub is_stale: bool,
    pub is_deleted: bool,
    /// Whether it is, untouched, a rendering that git does not have, such as another copy's.
    is_foreign: bool,
}

impl File {
    /// A rendering that is yet to be written.
    fn due(now: Document) -> File {
        File { is_marked: true, now, written: None, base: None, is_stale: true, is_deleted: false, is_foreign: false }
    }

    /// A file with nothing to compare it to, or that nobody has touched.
    fn as_it_is(text: &str) -> File {
        let now = Document::parse_stored(text);
        File { is_marked: now.is_intact(), is_stale: false, ..File::due(now) }
    }

    fn load(path: &str, snapshot: &Snapshot, git: Option<&Git>) -> Result<Option<File>> {
        let (disk, overtaken) = (snapshot.disk.get(path), snapshot.overtaken.get(path));
        let rendering_named = |name: String| -> Result<Option<Document>> {
            let versions = git.map_or(Ok(Vec::new()), |git| git.versions_around(path, &name))?;
            let mut versions = versions.into_iter().map(|text| Document::parse_written(&text));
            Ok(versions.find(|version| version.is_intact() && version.rendering().as_ref() == Some(&name)))
        };
        let written = match snapshot.written.get(path).map(|text| Document::parse_written(text)) {
            Some(written) if written.is_intact() => Some(written),
            // A person committed an edit just as a pass made its own commit.
            Some(edited) => edited.rendering().map_or(Ok(None), rendering_named)?,
            None => None,
        };
        let Some(text) = disk else {
            return Ok(written.map(|written| File { is_deleted: true, ..File::due(written) }));
        };
        let Some(written) = written else {
            return Ok(Some(File { is_stale: overtaken.is_some(), ..File::as_it_is(text) }));
        };
        let mut now = Document::parse(text);
        let base = match (overtaken.map(|text| Document::parse_written(text)), now.rendering()) {
            (Some(read), _) => Some(read),
            (None, Some(name)) if written.rendering().as_ref() != Some(&name) => rendering_named(name)?,
            _ => None,
        };
        let is_foreign =
            base.is_none() && now.rendering() != written.rendering() && Document::parse_written(text).is_intact();
        let mut base = base.unwrap_or_else(|| written.clone());
        let versions = snapshot.history.versions(path).chain(is_foreign.then_some(text));
        let versions = versions.map(|text| Document::parse_written(text));
        let mut others: Vec<Document> = versions.filter(|other| other.is_intact() && *other != base).collect();
        now.reflow(&others.iter().chain([&base]).collect::<Vec<_>>());
        if !others.is_empty() {
            others.push(written.clone());
            base = now.common_base(&base, &others);
        }
        Ok(Some(File { written: Some(written), base: Some(base), is_marked: false, is_foreign, ..File::due(now) }))
    }

    /// What it records, before any hand edit is taken in.
    pub fn truth(&self) -> &Document {
        self.written.as_ref().unwrap_or(&self.now)
    }

    /// Marks what is typed, and returns the rendering that was edited with the edits, if there are any.
    pub fn edits(&mut self) -> Option<(Document, Edits)> {
        let base = self.base.take()?;
        if self.written.is_none() {
            self.now.reflow(&[&base]);
        }
        let edits = Edits::find(&base, &mut self.now);
        self.now.mark_rendered();
        self.is_marked = true;
        Some((base, edits))
    }
}

impl Files {
    pub fn load(mut snapshot: Snapshot, git: Option<&Git>) -> Result<Files> {
        let mut all: BTreeMap<_, _> = snapshot.disk.keys().map(|path| (path.clone(), OnceLock::new())).collect();
        let mut unknown = Texts::new();
        for path in snapshot.touched() {
            let Some(file) = File::load(path, &snapshot, git)? else { continue };
            unknown.extend(file.is_foreign.then(|| (path.clone(), snapshot.disk[path].clone())));
            all.insert(path.clone(), file.into());
        }
        if !unknown.is_empty() {
            snapshot.history.sides.push(Side { files: unknown, before: Texts::new(), is_dropped: false });
        }
        Ok(Files { snapshot, all })
    }

    /// The files as they are on disk, for a command that only reads.
    pub fn as_they_are(disk: Texts) -> Result<Files> {
        Files::load(Snapshot::of(disk), None)
    }

    pub fn get(&self, path: &str) -> Option<&File> {
        Some(self.all.get(path)?.get_or_init(|| File::as_it_is(&self.snapshot.disk[path])))
    }

    pub fn get_mut(&mut self, path: &str) -> Option<&mut File> {
        self.get(path)?;
        self.all.get_mut(path)?.get_mut()
    }

    pub fn remove(&mut self, path: &str) -> Option<File> {
        self.all.remove(path)?.into_inner()
    }

    pub fn paths(&self) -> impl DoubleEndedIterator<Item = &String> {
        self.all.keys()
    }

    /// The files that were edited since daybook rendered them, where git does not have that rendering.
    pub fn unrecorded(&self) -> Vec<String> {
        let is_unrecorded = |file: &File| file.base.is_none() && !file.is_marked && file.now.rendering().is_some();
        let unknown = self.paths().filter(|path| !self.snapshot.is_untouched(path));
        unknown.filter(|path| self.get(path).is_some_and(is_unrecorded)).cloned().collect()
    }

    /// The days that have a journal, in order.
    pub fn days(&self) -> impl DoubleEndedIterator<Item = Date> {
        self.paths().filter_map(|path| journal::day_of(path))
    }

    pub fn journal(&self, day: Date) -> Option<&File> {
        self.get(&journal::path(day))
    }

    /// The latest journal that daybook rendered before a day.
    pub fn rendered_before(&self, day: Date) -> Option<(Date, &Document)> {
        let days = self.all.range(..journal::path(day)).rev().filter_map(|(path, _)| journal::day_of(path));
        days.filter_map(|day| Some((day, &self.journal(day)?.now))).find(|(_, now)| now.rendering().is_some())
    }

    /// Those that were edited, deleted or rendered again.
    pub fn stale(&self) -> impl Iterator<Item = (&String, &File)> {
        self.all.iter().filter_map(|(path, file)| Some((path, file.get().filter(|file| file.is_stale)?)))
    }

    pub fn stale_mut(&mut self) -> impl Iterator<Item = (&String, &mut File)> {
        self.all.iter_mut().filter_map(|(path, file)| Some((path, file.get_mut().filter(|file| file.is_stale)?)))
    }

    /// The stale ones that can be written without losing what is typed in them.
    pub fn to_write(&self) -> impl Iterator<Item = (&String, &File)> {
        self.stale().filter(|(_, file)| file.is_marked)
    }

    /// Parses them all.
    pub fn all_mut(&mut self) -> impl Iterator<Item = (&String, &mut File)> {
        self.all.par_iter().for_each(|(path, _)| _ = self.get(path));
        self.all.iter_mut().filter_map(|(path, file)| Some((path, file.get_mut()?)))
    }

    pub fn studio(&self, config: Config) -> Studio {
        let mut directory = self.get(DIRECTORY).map(|file| Directory::parse(file.truth())).unwrap_or_default();
        for text in self.snapshot.history.sides.iter().filter_map(|side| side.files.get(DIRECTORY)) {
            directory.join(Directory::parse(&Document::parse(text)));
        }
        Studio::new(config, directory)
    }

    pub fn journals(&self, studio: &Studio) -> Journals {
        Journals::from_parsed(Vec::from_iter(self.days()).par_iter().map(|&day| self.parsed(day, studio)).collect())
    }

    /// The same, without parsing the journals that an earlier command has parsed.
    pub fn journals_by_shortcut(&self, studio: &Studio, vault: &Vault) -> Journals {
        let (days, names) = (Vec::from_iter(self.days()), studio.names_mark());
        let mark = |&day: &Date| {
            let path = journal::path(day);
            let text = match self.all[&path].get().filter(|file| file.written.is_some() || file.is_deleted) {
                Some(file) => Mark::of(file.truth().print()),
                None => Mark::of(&self.snapshot.disk[&path]),
            };
            Mark::of((names, day, studio.config.zone.end_of(day), text))
        };
        let marks: Vec<Mark> = days.par_iter().map(mark).collect();
        let mut kept = KEPT.lock().map(|mut kept| std::mem::take(&mut *kept)).unwrap_or_default();
        let (mut found, mut shortcut): (Vec<_>, _) = (marks.iter().map(|mark| kept.remove(mark)).collect(), None);
        if found.iter().filter(|parsed| parsed.is_none()).count() > FEW_FILES {
            let (file, stored) = Shortcut::open::<ParsedJournal>(vault, "past", marks.clone());
            (shortcut, found) = (Some(file), stored);
        }
        let parsed_journals =
            found.into_par_iter().zip(days).map(|(parsed, day)| parsed.unwrap_or_else(|| self.parsed(day, studio)));
        let parsed_journals: Vec<ParsedJournal> = parsed_journals.collect();
        shortcut.into_iter().for_each(|shortcut| shortcut.refresh(&parsed_journals, FEW_FILES));
        let copies = marks.into_par_iter().zip(parsed_journals.par_iter().cloned()).collect();
        if let Ok(mut kept) = KEPT.lock() {
            *kept = copies;
        }
        Journals::from_parsed(parsed_journals)
    }

    /// The journal does not stay parsed for this.
    fn parsed(&self, day: Date, studio: &Studio) -> ParsedJournal {
        let path = journal::path(day);
        match self.all[&path].get() {
            Some(file) => ParsedJournal::read(day, file.truth(), studio),
            None => ParsedJournal::read(day, &Document::parse_stored(&self.snapshot.disk[&path]), studio),
        }
    }

    /// A new rendering with all that was typed in the file at `path`. The sections to `keep` stay as they are.
    pub fn merged(&self, path: &str, rendered: Document, keep: &[&str]) -> Document {
        let Some(file) = self.get(path) else { return rendered };
        let mut now = Cow::Borrowed(&file.now);
        if !file.is_marked {
            Edits::guess(&rendered, now.to_mut());
        }
        now.rerender(rendered, if now.rendering().is_some() { keep } else { &[] })
    }

    /// Takes what [`Files::merged`] gave.
    pub fn put(&mut self, path: &str, merged: Document) {
        self.all.insert(path.to_owned(), File::due(merged).into());
    }
}
