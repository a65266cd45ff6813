//! A note: one Markdown file in `agent-memory/`, with its facts in front matter.

use std::cmp::Reverse;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::Memory;
use crate::{
    config::one_or_list,
    markdown::Document,
    model::{
        Date, Diagnostic, Time,
        words::{count, nearest},
    },
    text::pattern,
    vault::NOTES,
};

/// Tags of what stays true however old it is.
const LASTING: [&str; 4] = [PINNED, "identity", "preference", "preferences"];
pub const PINNED: &str = "pinned";
/// The hexadecimal digits that end a note's name.
pub const ID_LENGTH: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum NoteType {
    /// Background that the code does not show
    #[default]
    Context,
    /// What was chosen, and why
    Decision,
    /// What went wrong, and how to avoid it
    Mistake,
    /// A way of working that should be repeated
    Pattern,
    /// Where the work stands, for whoever goes on with it
    Snapshot,
    /// A fact that was costly to establish, as a key and a value
    Finding,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NoteStatus {
    #[default]
    Active,
    Stale,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// From the vault's root.
    #[serde(skip_deserializing)]
    pub path: String,
    pub r#type: NoteType,
    pub date: Option<Date>,
    pub created: Option<Time>,
    #[serde(default, deserialize_with = "one_or_list")]
    pub tags: Vec<String>,
    #[serde(default)]
    pub status: NoteStatus,
    pub summary: String,
    /// The tasks and symptoms in which it matters, by which a brief finds it.
    #[serde(default, deserialize_with = "one_or_list")]
    pub when: Vec<String>,
    pub source: Option<String>,
    pub key: Option<String>,
    pub value: Option<String>,
    /// Where a snapshot was left or a finding made. The repository is named only if the vault is outside it.
    pub repository: Option<String>,
    pub branch: Option<String>,
    #[serde(skip_deserializing)]
    pub body: String,
    /// The file as it is.
    #[serde(skip)]
    pub text: String,
    /// The branch that has it, if this one does not.
    #[serde(skip)]
    pub only_on: Option<String>,
    /// Another branch, on which it is stale.
    #[serde(skip)]
    pub stale_on: Option<String>,
}

/// All that `agent-memory/` holds on this branch.
pub struct Notes {
    /// Newest first.
    pub all: Vec<Note>,
    /// The files that are no notes as they stand.
    pub faults: Vec<Diagnostic>,
}

impl NoteType {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Note {
    pub(super) fn parse(path: &str, text: String) -> Result<Note, Diagnostic> {
        let document = Document::parse(&text);
        let yaml = document.front.yaml();
        if yaml.is_empty() {
            let hint = "start the file with `type` and `summary` between two `---` lines";
            return Err(Diagnostic::new(path, 1, "the note has no front matter", hint));
        }
        let note: Note = crate::yaml::from_str(&yaml).map_err(|error| broken_front(path, &error))?;
        Ok(Note { path: path.to_owned(), body: document.body().trim_end().to_owned(), text, ..note })
    }

    pub fn is_active(&self) -> bool {
        self.status == NoteStatus::Active
    }

    pub fn is_lasting(&self) -> bool {
        self.tags.iter().any(|tag| LASTING.contains(&tag.to_lowercase().as_str()))
    }

    /// The file's name without its folder and `.md`.
    pub fn name(&self) -> &str {
        name_of(&self.path)
    }

    /// The shortest thing to call it by: the digits that end its name, or the name that a person gave it.
    pub fn id(&self) -> &str {
        let is_id = |end: &&str| end.len() >= ID_LENGTH && end.bytes().all(|byte| byte.is_ascii_hexdigit());
        self.name().rsplit('-').next().filter(is_id).unwrap_or(self.name())
    }

    pub fn workplace(&self) -> (Option<&str>, Option<&str>) {
        (self.repository.as_deref(), self.branch.as_deref())
    }

    /// Whether the two give one key different values. One vault may serve repositories that each have the key.
    pub fn disagrees_with(&self, other: &Note) -> bool {
        let is_apart = self.repository.is_some() && other.repository.is_some() && self.repository != other.repository;
        let has_its_key = self.key.as_ref().zip(other.key.as_ref()).is_some_and(|(a, b)| key_words(a) == key_words(b));
        has_its_key && self.value != other.value && !is_apart
    }

    /// Writers in different zones disagree on the day, but not on the instant.
    pub fn at(&self, memory: &Memory) -> Option<Time> {
        self.created.or(self.date.map(|day| memory.config.zone.start_of(day)))
    }

    pub fn line_of(&self, key: &str) -> usize {
        Document::parse(&self.text).front.line_of(key).unwrap_or(1)
    }
}

/// What two spellings of one key have in common: `db.port` is `DB port`, but `C++ version` is not `C# version`.
pub(super) fn key_words(key: &str) -> String {
    pattern!(WORD, r"[\p{Alphabetic}\p{N}]+[+#]*|\p{So}");
    let key = key.to_lowercase().replace(['\'', '’'], "");
    WORD.find_iter(&key).map(|word| word.as_str()).collect::<Vec<_>>().join(" ")
}

pub fn broken_front(path: &str, error: &serde_yaml::Error) -> Diagnostic {
    let cause = format!("the front matter is broken ({})", crate::yaml::cause(error));
    let line = error.location().map_or(1, |at| at.line() + 1);
    Diagnostic::new(path, line, &cause, "correct it by hand, with a value that has a colon in quotes")
}

fn name_of(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(".md")
}

impl Notes {
    pub fn load(memory: &Memory) -> Result<Notes> {
        memory.refuse_links(NOTES)?;
        let (texts, unreadable) = memory.vault.texts_in(NOTES)?;
        let (locked, unreadable): (Vec<_>, Vec<_>) = unreadable.iter().partition(|path| memory.vault.is_locked(path));
        let (mut all, mut faults) = (Vec::new(), Vec::new());
        let cause = format!("git-crypt has {} locked", count(locked.len(), "note"));
        faults.extend(locked.first().map(|path| Diagnostic::new(path, 1, &cause, "run `git-crypt unlock`")));
        faults
            .extend(unreadable.iter().map(|path| Diagnostic::new(path, 1, "the note is not text", "save it as UTF-8")));
        for (path, text) in texts.into_iter().filter(|(path, _)| name_of(path) != "README") {
            match Note::parse(&path, text) {
                Ok(note) => all.push(note),
                Err(fault) => faults.push(fault),
            }
        }
        all.sort_by_cached_key(|note| Reverse(note.at(memory)));
        Ok(Notes { all, faults })
    }

    pub fn active(&self) -> impl Iterator<Item = &Note> {
        self.all.iter().filter(|note| note.is_active())
    }

    /// The active ones, newest first.
    pub fn snapshots(&self) -> impl Iterator<Item = &Note> {
        self.active().filter(|note| note.r#type == NoteType::Snapshot)
    }

    pub fn find_all(&self, names: &[String]) -> Result<Vec<&Note>> {
        names.iter().map(|name| self.find(name)).collect()
    }

    /// The note with this ID, name or path, also in a wikilink's brackets.
    pub fn find(&self, typed: &str) -> Result<&Note> {
        let name = name_of(link_target(typed)).to_lowercase();
        let is_named = |path: &str| name_of(path).to_lowercase() == name;
        let ends_so = |path: &str| name_of(path).to_lowercase().ends_with(&format!("-{name}"));
        let tests: [&dyn Fn(&str) -> bool; 3] = [&|path| path == typed, &is_named, &ends_so];
        for fits in tests {
            if let Some(fault) = self.faults.iter().find(|fault| fits(&fault.path)) {
                bail!("{fault}");
            }
            match self.all.iter().filter(|note| fits(&note.path)).collect::<Vec<_>>()[..] {
                [] => {}
                [note] => return Ok(note),
                [one, other, ..] => bail!("`{typed}` fits both {} and {}; give the path", one.path, other.path),
            }
        }
        match nearest(&name, self.all.iter().flat_map(|note| [note.name(), note.id()])) {
            Some(near) => bail!("no note is called `{typed}`; did you mean {near}?"),
            None => bail!(
                "no note is called `{typed}` on this branch; run this on the note's own branch, or find its name with \
                `daybook search WORDS`"
            ),
        }
    }
}

/// A link without its brackets and its label.
pub(super) fn link_target(link: &str) -> &str {
    let link = link.trim().trim_start_matches('!').trim_start_matches("[[").trim_end_matches("]]");
    link.split('|').next().unwrap_or_default().trim_end_matches('\\').trim()
}
