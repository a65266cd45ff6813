//! Every path that daybook keeps, with what it is for and whether it holds anyone's words. What a pass commits and what
//! `forget` removes follow from the tables here.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use strum::{EnumIter, IntoEnumIterator};

use crate::{config, text::hex};

/// The folder of journals and trackers.
pub const MEMORY: &str = "memory";
/// The folder in it for what belongs to no one project.
pub const ALL: &str = "_all";
pub const DIRECTORY: &str = "memory/_all/directory.md";
pub const SUGGESTIONS: &str = "suggestions.yaml";
pub const SENDER: &str = "sender.yaml";
pub const TEMPLATES: &str = "templates";
pub const LANGUAGES: &str = "templates/languages";
pub const SCHEDULES: &str = "schedules";
/// The folder of the coding agents' notes.
pub const NOTES: &str = "agent-memory";
pub const CONTEXT: &str = "context";
pub const MIRRORS: &str = "context/mirrors";
pub const SESSIONS: &str = "sessions";
pub const RETROS: &str = "sessions/retros";
pub const INBOX: &str = "inbox.md";
/// The agents' inbox in a vault whose `inbox.md` is its owner's.
pub const AGENTS_INBOX: &str = "agent-inbox.md";
/// The list of folders that are kept from search, links and briefs.
pub const LEFT_OUT: &str = ".daybookignore";
/// What was said in a conversation, beside the copies of its transcripts.
pub const PROSE: &str = "prose.md";
/// Files made for other programs, such as spreadsheets: a cache that holds chat text, beside people's own files. Git
/// ignores it.
pub const EXPORTS: &str = "exports";
/// The folder of all that is [`Private`].
pub const PRIVATE: &str = ".daybook";

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Studio,
    Agents,
}

#[derive(Clone, Copy, PartialEq)]
enum Text {
    None,
    /// Quotations or whole messages, from any chat.
    Chats,
    /// The same, but only from the coding agents' conversations.
    Agents,
    /// Chat text that a pass which forgets a message takes it out of, or replaces.
    Scrubbed,
}

/// The record, which is in git: each file or folder, and the pattern of the files in a folder.
const RECORD: [(&str, &str, Owner, Text); 14] = [
    (MEMORY, "/**/*.md", Owner::Studio, Text::Scrubbed),
    (config::FILE, "", Owner::Studio, Text::None),
    (SUGGESTIONS, "", Owner::Studio, Text::None),
    (SENDER, "", Owner::Studio, Text::None),
    (TEMPLATES, "/*.md", Owner::Studio, Text::None),
    (LANGUAGES, "/*.yaml", Owner::Studio, Text::None),
    (SCHEDULES, "/*.yaml", Owner::Studio, Text::None),
    (SCHEDULES, "/*.yml", Owner::Studio, Text::None),
    (NOTES, "/**/*.md", Owner::Agents, Text::None),
    (CONTEXT, "/CTX-*.md", Owner::Agents, Text::None),
    (MIRRORS, "/*.md", Owner::Agents, Text::None),
    (SESSIONS, "/????-??-??.md", Owner::Agents, Text::Agents),
    (INBOX, "", Owner::Agents, Text::None),
    (AGENTS_INBOX, "", Owner::Agents, Text::None),
];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// This copy's own, which cannot be made again from the record.
    State,
    /// Losing it costs only time or tokens.
    Cache,
}

/// A file or folder in `.daybook`. One that is held as a `State` has a `.json`, a `.lock` and a `.new` of its name.
#[derive(Clone, Copy, Debug, PartialEq, EnumIter)]
pub enum Private {
    Archive,
    /// Archives that were set aside.
    Damaged,
    /// Which copy of the vault this is.
    Copy,
    /// The block of numbers from which this copy takes its `hand:` IDs.
    HandBlock,
    /// The commit of the last pass that this copy made or built on.
    LastPass,
    Forgotten,
    /// Which of the files in `exports/` are daybook's.
    Exports,
    Agenda,
    Outbox,
    Tokens,
    ServeToken,
    /// The files of a pass that is being written.
    Pending,
    /// What a person edited while a pass ran.
    Overtaken,
    Transcripts,
    Queue,
    /// The agents' lines that could not enter the journal yet.
    Unentered,
    /// The sources that the user has mirrored on this machine. A mirror's file can come with a clone and name any folder
    /// or host, so a brief reads no other by itself, except from within the vault's own repository.
    TrustedMirrors,
    Lock,
    Running,
    CaptureTurn,
    NotesTurn,
    DaemonTurn,
    Answers,
    SearchIndex,
    /// The meanings of the notes that a brief chooses among.
    BriefIndex,
    Shortcuts,
    /// The checkout of a mirrored repository.
    Mirror([u8; 6]),
    Scratch,
    NewNote,
    NewRepository,
    GitInput,
    GitIndex,
}

impl Private {
    fn row(self) -> (&'static str, Role, Text) {
        match self {
            Private::Archive => ("archive.sqlite", Role::State, Text::Scrubbed),
            Private::Damaged => ("damaged", Role::State, Text::Chats),
            Private::Copy => ("copy", Role::State, Text::None),
            Private::HandBlock => ("hand-block", Role::State, Text::None),
            Private::LastPass => ("last-pass", Role::State, Text::None),
            Private::Forgotten => ("forgotten.json", Role::State, Text::None),
            Private::Exports => ("exports.json", Role::State, Text::None),
            Private::Agenda => ("agenda.json", Role::State, Text::None),
            Private::Outbox => ("outbox.json", Role::State, Text::None),
            Private::Tokens => ("tokens.json", Role::State, Text::None),
            Private::ServeToken => ("serve-token", Role::State, Text::None),
            Private::Pending => ("pending", Role::State, Text::Scrubbed),
            Private::Overtaken => ("overtaken", Role::State, Text::Scrubbed),
            Private::Transcripts => ("transcripts", Role::State, Text::Agents),
            Private::Queue => ("queue", Role::State, Text::None),
            Private::Unentered => ("unentered.json", Role::State, Text::Agents),
            Private::TrustedMirrors => ("mirrors.json", Role::State, Text::None),
            Private::Lock => ("lock", Role::State, Text::None),
            Private::Running => ("running", Role::State, Text::None),
            Private::CaptureTurn => ("capture.lock", Role::State, Text::None),
            Private::NotesTurn => ("notes.lock", Role::State, Text::None),
            Private::DaemonTurn => ("daemon.lock", Role::State, Text::None),
            Private::Answers => ("cache.sqlite", Role::Cache, Text::Chats),
            Private::SearchIndex => ("search.sqlite", Role::Cache, Text::Chats),
            Private::BriefIndex => ("brief.sqlite", Role::Cache, Text::Agents),
            Private::Shortcuts => ("shortcuts", Role::Cache, Text::Chats),
            Private::Mirror(_) => ("mirror-", Role::Cache, Text::None),
            Private::Scratch => ("scratch", Role::Cache, Text::None),
            Private::NewNote => ("notes.new", Role::Cache, Text::None),
            Private::NewRepository => ("init", Role::Cache, Text::None),
            Private::GitInput => ("git-input", Role::Cache, Text::None),
            Private::GitIndex => ("index", Role::Cache, Text::None),
        }
    }

    pub fn mirror(url: &str) -> Private {
        let digest = Sha256::digest(url);
        Private::Mirror(std::array::from_fn(|index| digest[index]))
    }

    /// From the vault's root, with forward slashes.
    pub fn path(self) -> String {
        let (name, ..) = self.row();
        match self {
            Private::Mirror(digest) => format!("{PRIVATE}/{name}{}", hex(digest)),
            _ => format!("{PRIVATE}/{name}"),
        }
    }
}

/// The settings that were accepted for the vault at `within` a repository: state without chat text. It is in git's own
/// folder, where no commit can put a file.
pub fn accepted(git_folder: &Path, within: &Path) -> PathBuf {
    git_folder.join("daybook").join(within).join("accepted.json")
}

/// Git's pathspecs for the files in which daybook commits what people have changed. A vault without settings may be a
/// code repository, with templates and schedules of its own.
pub fn committed(has_settings: bool) -> Vec<String> {
    if has_settings {
        RECORD.iter().map(|(path, files, ..)| format!(":(glob){path}{files}")).collect()
    } else {
        vec![format!(":(glob){MEMORY}/????-??-??.md"), format!(":(glob){MEMORY}/{ALL}/*.md")]
    }
}

/// Whether a path from the vault's root is in the coding agents' memory.
pub fn is_agents(path: &str) -> bool {
    RECORD.iter().filter(|(_, _, owner, _)| *owner == Owner::Agents).any(|(start, files, ..)| {
        let before_wildcard = files.split(['*', '?']).next().unwrap_or_default();
        path.strip_prefix(start).is_some_and(|rest| rest.starts_with(before_wildcard))
    })
}

/// The folders of the record in which daybook quotes messages.
pub fn quoting_folders() -> impl Iterator<Item = &'static str> {
    RECORD.iter().filter(|(.., text)| *text != Text::None).map(|(folder, ..)| *folder)
}

/// What is deleted whole when a message is forgotten.
pub fn cleared_by_forgetting() -> impl Iterator<Item = Private> {
    Private::iter().filter(|name| matches!(name.row(), (_, Role::Cache, Text::Chats | Text::Agents)))
}

/// What may still hold a forgotten message, and is not daybook's to delete.
pub fn kept_by_forgetting(is_an_agents: bool) -> impl Iterator<Item = Private> {
    Private::iter().filter(move |name| match name.row() {
        (_, Role::State, Text::Chats) => true,
        (_, Role::State, Text::Agents) => is_an_agents,
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_two_private_names_share_a_path() {
        let paths: BTreeSet<String> = Private::iter().map(Private::path).collect();
        assert_eq!(paths.len(), Private::iter().count());
    }

    #[test]
    fn the_agents_own_only_their_part_of_the_record() {
        for path in ["agent-memory/a/b.md", "context/CTX-now.md", "context/mirrors/wiki.md", RETROS, INBOX] {
            assert!(is_agents(path), "{path}");
        }
        for path in ["context/mod.rs", "sessions.rs", DIRECTORY, config::FILE] {
            assert!(!is_agents(path), "{path}");
        }
    }

    /// The settings are checked below this module, against a list of their own.
    #[test]
    fn a_source_may_not_read_from_the_vaults_own_folders() {
        let parse = |path| config::Config::parse(&format!("sources:\n  - {{name: drop, type: folder, path: {path}}}"));
        assert!(parse("drop").is_ok());
        let folders = RECORD.iter().filter(|(_, files, ..)| !files.is_empty()).map(|(folder, ..)| *folder);
        for folder in folders.chain([PRIVATE]) {
            assert!(parse(folder).is_err(), "{folder}");
        }
    }
}
