//! Coding agents' transcripts. A file is read by its [`format`] into a [`Part`]; the [`index`] joins the parts of one
//! [`Conversation`]; [`capture`] gives that a [`summary`], a [`block`] in `sessions/` and its lines in the [`journal`].

pub mod block;
pub mod capture;
mod find;
mod format;
mod index;
mod journal;
pub mod likeness;
pub mod price;
pub mod project;
mod prose;
mod question;
pub mod queue;
mod records;
pub mod repository;
pub mod summary;
mod tokens;

pub use tokens::{Tokens, Usage, grouped};

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{model::Time, text::digest};
use prose::Prose;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Tool {
    #[value(alias = "claude")]
    ClaudeCode,
    Codex,
    #[value(alias = "gemini")]
    GeminiCli,
    Antigravity,
}

/// A conversation's tool and its ID there, which is safe in a file's name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key {
    pub tool: Tool,
    pub id: String,
}

/// What one file holds of a conversation: all of it, or the work of one subagent.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Part {
    id: Option<String>,
    /// Names the subagent, if it is one's.
    subagent: Option<String>,
    /// The folder that the agent worked in.
    folder: Option<String>,
    project: Option<String>,
    /// The time of its first record, which stays the same as the file grows.
    opened: Option<Time>,
    /// Its earliest and latest times.
    span: Option<(Time, Time)>,
    prose: Prose,
    tool_calls: usize,
    /// By an ID that is the same in every file that repeats the response.
    #[serde(skip)]
    responses: BTreeMap<String, Response>,
    counts_tokens: bool,
    skipped: Skipped,
    bytes: u64,
}

/// One paid answer of a model.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Response {
    at: Option<Time>,
    model: String,
    tokens: Tokens,
}

/// Lines that were not read.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Skipped {
    /// They are not JSON.
    pub torn: usize,
    pub unknown: usize,
}

/// All that has been captured of a conversation. Its times are in the studio's zone.
pub struct Conversation {
    pub key: Key,
    project: Option<String>,
    pub start: Time,
    pub end: Time,
    /// Without its subagents'.
    prose: Prose,
    /// Whether anything was said in it, or by a subagent of it whose tokens are counted.
    has_message: bool,
    tool_calls: usize,
    /// `None` if the tool records no tokens.
    usage: Option<Vec<Usage>>,
    pub skipped: Skipped,
    /// The path of its copy, from the vault's root.
    pub archive: String,
}

impl Tool {
    pub fn id(self) -> &'static str {
        match self {
            Tool::ClaudeCode => "claude-code",
            Tool::Codex => "codex",
            Tool::GeminiCli => "gemini-cli",
            Tool::Antigravity => "antigravity",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Tool::ClaudeCode => "Claude Code",
            Tool::Codex => "Codex",
            Tool::GeminiCli => "Gemini CLI",
            Tool::Antigravity => "Antigravity",
        }
    }
}

impl Key {
    /// An ID that could not name a file is replaced by its digest.
    fn new(tool: Tool, id: &str) -> Key {
        Key { tool, id: file_name(id) }
    }

    fn parse(text: &str) -> Option<Key> {
        let (tool, id) = text.split_once(':')?;
        Some(Key::new(clap::ValueEnum::from_str(tool, false).ok()?, id))
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}", self.tool.id(), self.id)
    }
}

impl Part {
    /// Notes a record's time. Times are not always in order.
    fn note_time(&mut self, at: Option<Time>) {
        let Some(at) = at else { return };
        self.opened.get_or_insert(at);
        self.span = Some(self.span.map_or((at, at), |(start, end)| (start.min(at), end.max(at))));
    }

    /// A response is written several times as it streams in, and the fullest count is the right one.
    fn count(&mut self, id: String, at: Option<Time>, model: Option<&str>, tokens: Tokens) {
        self.counts_tokens = true;
        if self.responses.get(&id).is_none_or(|known| known.tokens.total() <= tokens.total()) {
            self.responses.insert(id, Response { at, model: model.unwrap_or(UNKNOWN).to_owned(), tokens });
        }
    }
}

impl Skipped {
    pub fn all(self) -> usize {
        self.torn + self.unknown
    }
}

impl Conversation {
    pub fn tokens(&self) -> Option<Tokens> {
        Some(self.usage.as_ref()?.iter().map(|usage| usage.tokens).sum())
    }
}

/// Stands for a project or a model that a transcript does not name.
pub const UNKNOWN: &str = "unknown";

fn file_name(id: &str) -> String {
    let is_safe = (1..=100).contains(&id.len()) && id.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_".contains(&b));
    if is_safe { id.to_owned() } else { digest(id, 16) }
}
