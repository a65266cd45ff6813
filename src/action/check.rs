//! Verifies the files, and changes nothing.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use crate::{
    agent::{Memory, Notes, orientation},
    config::Config,
    journal::{
        self, Files, HAPPENED, Journal, Journals, SECTIONS, Snapshot, Studio,
        line::{self, Record},
    },
    language::Language,
    markdown::{
        self, Document,
        table::{self, Table},
    },
    model::{Date, Diagnostic, Id, Time},
    report::{
        Templates,
        tracker::{self, Tracker},
    },
    vault::{
        Texts, Vault,
        archive::Archive,
        layout::LANGUAGES,
        wiki::{Wiki, dead_paths},
    },
};

/// Front matter keys for the day by which a person should look at a file again.
const REVIEW_KEYS: [&str; 5] = ["review_by", "review-by", "review", "review_date", "review-date"];

const NOT_COME: &str = "the journal is for a day in the future, so a clock is or was wrong";
pub(super) const IF_NOT_COME: &str =
    "correct this machine's clock or, if it is right, delete each such journal that holds no entry";

/// The checks of one file.
struct Checker<'a> {
    language: &'a Language,
    path: &'a str,
    document: &'a Document,
    faults: &'a mut Vec<Diagnostic>,
}

/// Fails for a language that cannot be loaded.
fn language_faults(vault: &Vault, config: &Config) -> Result<Vec<Diagnostic>> {
    let of_others =
        config.projects.iter().map(|one| &one.language).chain(config.outputs.iter().map(|one| &one.language));
    let codes: BTreeSet<&String> = of_others.flatten().chain([&config.language]).collect();
    let mut faults = Vec::new();
    for code in codes {
        let path = format!("{LANGUAGES}/{code}.yaml");
        let unknown = Language::load(vault, code)?.unknown_keys(vault)?;
        let fault = |key| {
            Diagnostic::new(&path, 1, &format!("daybook uses no phrase `{key}`"), "correct its key, or delete it")
        };
        faults.extend(unknown.iter().map(fault));
    }
    for found in std::fs::read_dir(vault.path(LANGUAGES)).into_iter().flatten().flatten() {
        let name = found.file_name().to_string_lossy().into_owned();
        if name.ends_with(".yml") || (name.ends_with(".yaml") && name.starts_with(char::is_uppercase)) {
            let (path, hint) = (format!("{LANGUAGES}/{name}"), "name it by the language's code, as in es.yaml");
            faults.push(Diagnostic::new(&path, 1, "no language is read from a file of this name", hint));
        }
    }
    Ok(faults)
}

pub fn check(vault: &Vault, now: Time) -> Result<Vec<Diagnostic>> {
    let config = vault.config()?;
    let language = Templates::load(vault, &config.language)?.language;
    let (git, today) = (vault.git()?, config.zone.local(now).date_naive());
    let snapshot = Snapshot::take(vault, git.as_ref())?;
    let disk = snapshot.disk.clone();
    let mut files = Files::load(snapshot, git.as_ref())?;
    let studio = files.studio(config);
    let journals = files.journals(&studio);
    let archive = Archive::open(vault, &studio.config.zone, false).ok();
    let known: HashSet<&Id> =
        journals.entries.iter().map(|entry| &entry.id).chain(journals.corrections.iter().map(|c| &c.id)).collect();
    let is_archived =
        |id: &Id| archive.as_ref().is_some_and(|archive| archive.get(id).is_ok_and(|found| found.is_some()));
    let removed = Journals::removed(&journals);
    let exists = |id: &Id| known.contains(id) || removed.covers(id) || is_archived(id);

    let memory = Memory::open(vault, now)?;
    let mut faults = dead_wikilinks(&vault.documents()?, vault);
    faults.extend(Notes::load(&memory)?.faults.into_iter().chain(orientation::pages(&memory).1));
    faults.extend(
        days_to_come(&journals, today).map(|day| Diagnostic::new(&journal::path(day), 1, NOT_COME, IF_NOT_COME)),
    );
    faults.extend(language_faults(vault, &studio.config)?);
    for (path, file) in files.all_mut().filter(|(_, file)| !file.is_deleted) {
        let was_edited = file.edits().is_some();
        let mut checker = Checker { language: &language, path, document: &file.now, faults: &mut faults };
        checker.front(today);
        checker.tables(was_edited);
        checker.links(vault, &disk[path], &exists);
        if let Some(index) = file.now.conflict() {
            checker.at(index, "git left a conflict here", "keep the lines that you want, and delete the markers");
        }
        if let Some(day) = journal::day_of(path) {
            checker.sections();
            checker.entries(day, &studio, &exists);
        }
    }
    faults.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    Ok(faults)
}

/// The days after today on which a pass has been run.
pub(super) fn days_to_come(journals: &Journals, today: Date) -> impl Iterator<Item = Date> {
    journals.stages.keys().copied().filter(move |&day| day > today)
}

/// In every document of the vault, also those outside `memory/`.
fn dead_wikilinks(documents: &Texts, vault: &Vault) -> Vec<Diagnostic> {
    let (wiki, mut faults) = (Wiki::new(documents), Vec::new());
    for (path, text) in documents {
        for (target, line) in wiki.dead_links(path, text, vault) {
            let hint = "correct it, or add that name to a document's `aliases`";
            faults.push(Diagnostic::new(path, line, &format!("[[{target}]] leads nowhere"), hint));
        }
    }
    faults
}

impl Checker<'_> {
    fn on_line(&mut self, line: usize, cause: &str, hint: &str) {
        self.faults.push(Diagnostic::new(self.path, line, cause, hint));
    }

    fn at(&mut self, index: usize, cause: &str, hint: &str) {
        self.on_line(self.document.line_number(index), cause, hint);
    }

    fn front(&mut self, today: Date) {
        let front = &self.document.front;
        if let Err(cause) = crate::yaml::from_str::<serde_yaml::Value>(&front.yaml()) {
            let line = cause.location().map_or(1, |at| at.line() + 1);
            return self.on_line(
                line,
                "the front matter is not valid YAML",
                "write `key: value`, with the value in quotes if need be",
            );
        }
        if front.get::<serde_yaml::Value>("owner").is_ok_and(|owner| owner.is_none_or(|owner| owner == "")) {
            self.on_line(
                front.line_of("owner").unwrap_or(1),
                "the file has no owner",
                "add `owner: NAME` to its front matter",
            );
        }
        for (key, line) in REVIEW_KEYS.iter().filter_map(|key| Some((key, front.line_of(key)?))) {
            match front.text(key).and_then(|text| text.parse::<Date>().ok()) {
                Some(date) if date < today => self.on_line(
                    line,
                    &format!("the file was due for review on {date}"),
                    "read it, and set a later date",
                ),
                Some(_) => {}
                None => self.on_line(line, &format!("`{key}` is not a date"), "write one such as 2026-05-13"),
            }
        }
    }

    /// Cells that daybook could not take in are known only once a pass has seen them.
    fn tables(&mut self, was_edited: bool) {
        let tables = Table::all(self.document);
        for (table, row) in tables.iter().flat_map(|table| (0..table.rows.len()).map(move |row| (table, row))) {
            let (has, wants) = (table.rows[row].len(), table.header.len());
            if has != wants {
                self.at(
                    table.line_of(row),
                    &format!("the row has {has} cells, and its table {wants} columns"),
                    "add or remove a `|`; in text, write `\\|`",
                );
            }
        }
        let tracker = match Tracker::read(self.document, self.path, self.language) {
            Ok(Some(tracker)) => tracker,
            Ok(None) => return,
            Err(fault) => return self.faults.push(fault),
        };
        let columns_line = self.document.front.line_of("columns").unwrap_or(1);
        for (name, meant) in tracker.columns.iter().filter_map(|name| Some((name, tracker.list.meant(name)?))) {
            self.on_line(
                columns_line,
                &format!("daybook fills no column `{name}`"),
                &format!("write `{meant}`, if that is what you meant"),
            );
        }
        let Some(table) = tables
            .iter()
            .find(|table| !self.document.lines[table.start].typed)
            .or(tables.first().filter(|_| was_edited))
        else {
            return;
        };
        for missing in tracker.columns.iter().filter(|name| table.column(&markdown::escape(name)).is_none()) {
            self.at(
                table.start,
                &format!("the table has no column `{missing}`"),
                "put it back, or take it out of `columns`",
            );
        }
        let is_filled =
            |name: &str| tracker.list.column(name).is_some_and(|name| ![tracker::WHAT, table::SOURCE].contains(&name));
        for index in (0..table.rows.len()).map(|row| table.line_of(row)).filter(|_| !was_edited) {
            let line = &self.document.lines[index];
            for name in
                line.typed_cells.iter().filter_map(|&cell| table.header.get(cell)).filter(|name| is_filled(name))
            {
                self.at(
                    index,
                    &format!("the typed `{name}` is not in the journals"),
                    "correct it, or empty the cell to have daybook's value back",
                );
            }
        }
    }

    fn links(&mut self, vault: &Vault, text: &str, exists: &dyn Fn(&Id) -> bool) {
        for (target, line) in dead_paths(&vault.path(self.path), text) {
            let hint = "correct it, or run `daybook rebuild` if daybook drew it";
            self.on_line(line, &format!("the link to {target} leads nowhere"), hint);
        }
        for (index, line) in self.document.lines.iter().enumerate() {
            for id in markdown::cited(&line.text).into_iter().filter(|id| !exists(id)) {
                self.at(index, &format!("no entry or message is {id}"), "correct the ID, or run `daybook rebuild`");
            }
        }
    }

    fn sections(&mut self) {
        let mut from = 0;
        for number in SECTIONS {
            match self.document.lines[from..].iter().position(|line| line.section_key().as_deref() == Some(number)) {
                Some(index) => from += index,
                None => self.at(
                    from,
                    &format!("the section `## {number}.` is missing or out of order"),
                    "put its heading back, or run `daybook rebuild`",
                ),
            }
        }
    }

    fn entries(&mut self, day: Date, studio: &Studio, exists: &dyn Fn(&Id) -> bool) {
        let journal = Journal::parse(self.document, day, studio);
        let (mut records, mut faults) = (journal.records, journal.faults);
        for index in self.document.section(HAPPENED).unwrap_or_default() {
            let line = &self.document.lines[index];
            if line.typed
                && (line::looks_like_entry(&line.text) || line::ends_like_entry(&line.text))
                && !line.text.contains("~~")
            {
                match line::parse(&line.text, day, &studio.config.zone, studio, Some(Id::hand(day, 0))) {
                    Ok(record) => records.push((index, record)),
                    Err(cause) => faults.push((index, cause.to_string())),
                }
            }
        }
        for (index, cause) in faults {
            self.at(
                index,
                &format!("the entry does not parse: {cause}"),
                "correct the line or delete it (docs/vault.md has the grammar)",
            );
        }
        for (index, record) in &records {
            let named: Vec<&Id> = match record {
                Record::Entry(entry) => entry.closes.iter().chain(&entry.repeats).chain(&entry.answers).collect(),
                Record::Correction(correction) => vec![&correction.target],
            };
            for id in named.into_iter().filter(|id| !exists(id)) {
                self.at(
                    *index,
                    &format!("it refers to {id}, which is no entry or message"),
                    "import the history that has it, or correct the ID",
                );
            }
        }
    }
}
