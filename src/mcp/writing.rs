//! The tools that write. None takes a path to write to, and none deletes.

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Call, Verb};
use crate::{
    agent::{Draft, Mark, NoteType, PINNED, inbox, orientation, pin, remember, set_status, sleep},
    config::one_or_list,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Remember {
    /// decision: what was chosen. mistake: what went wrong. pattern: a way of working to repeat. finding: a fact that
    /// took effort, with key and value. context: background. snapshot: where the work stands.
    #[schemars(extend("enum" = ["context", "decision", "mistake", "pattern", "snapshot", "finding"]))]
    r#type: String,
    /// One line that stands alone.
    summary: String,
    /// Why, and the evidence, in Markdown.
    #[serde(default)]
    body: String,
    /// The tasks and symptoms in which it will matter, in the words of someone who has not learnt it yet.
    #[serde(default, deserialize_with = "one_or_list")]
    when: Vec<String>,
    /// Topics. Use `preference` or `identity` for what is about the user.
    #[serde(default, deserialize_with = "one_or_list")]
    tags: Vec<String>,
    /// For a finding: what was established, such as staging.port.
    key: Option<String>,
    /// For a finding: its value.
    #[schemars(with = "Option<String>")]
    value: Option<Value>,
    /// For a snapshot: what is half done.
    #[serde(default, deserialize_with = "one_or_list")]
    in_progress: Vec<String>,
    /// For a snapshot: what is finished.
    #[serde(default, deserialize_with = "one_or_list")]
    done: Vec<String>,
    /// For a snapshot: what to do next.
    #[serde(default, deserialize_with = "one_or_list")]
    next: Vec<String>,
    /// For a snapshot: the files touched; the uncommitted ones unless given.
    #[serde(default, deserialize_with = "one_or_list")]
    files: Vec<String>,
    /// Put it in every brief, as a standing rule.
    #[serde(default)]
    pin: bool,
    /// The IDs of older notes that this one makes stale.
    #[serde(default, deserialize_with = "one_or_list")]
    replaces: Vec<String>,
}

impl Verb for Remember {
    const NAME: &str = "remember";
    const ABOUT: &str = "Write a note that every later agent can read. Use it unasked for whatever would be costly to \
        find again, never for what is cheap to redo or for a secret. Leave a snapshot before you stop.";
    const WRITES: bool = true;

    fn run(self, call: &Call) -> Result<String> {
        let r#type = NoteType::from_str(&self.r#type, true)
            .map_err(|_| anyhow!("`type` is one of context, decision, mistake, pattern, snapshot and finding"))?;
        let mut tags = self.tags;
        if self.pin {
            tags.push(PINNED.to_owned());
        }
        let draft = Draft {
            r#type,
            summary: self.summary,
            body: self.body,
            when: self.when,
            tags,
            source: call.client.clone(),
            key: self.key,
            value: self.value.map(|value| value.as_str().map_or(value.to_string(), str::to_owned)),
            in_progress: self.in_progress,
            done: self.done,
            next: self.next,
            files: self.files,
            replaces: self.replaces,
        };
        let kept = remember(&call.memory()?, draft)?;
        Ok(json!({"id": kept.id, "path": kept.note.path, "new": kept.new, "warnings": kept.warnings}).to_string())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Jot {
    /// Start it with a note's type and a colon, such as `mistake:`, to have it filed as that.
    text: String,
}

impl Verb for Jot {
    const NAME: &str = "jot";
    const ABOUT: &str = "Add a timed line to the inbox, to be sorted into a note later.";
    const WRITES: bool = true;

    fn run(self, call: &Call) -> Result<String> {
        Ok(serde_json::to_string(&inbox::jot(&call.memory()?, &self.text)?)?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stale {
    /// The note's ID, name or path.
    note: String,
    /// Why it no longer holds.
    reason: Option<String>,
}

impl Verb for Stale {
    const NAME: &str = "stale";
    const ABOUT: &str =
        "Mark a note as no longer true. It leaves the brief, and stays on disk until a person deletes it.";
    const WRITES: bool = true;

    fn run(self, call: &Call) -> Result<String> {
        let marked = set_status(&call.memory()?, &[self.note], Mark::Stale(self.reason.as_deref()))?;
        Ok(serde_json::to_string(&marked.first())?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct File {
    /// Show each line's type, and change nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Verb for File {
    const NAME: &str = "file";
    const ABOUT: &str = "Sort the inbox's jots into notes.";
    const WRITES: bool = true;

    fn run(self, call: &Call) -> Result<String> {
        Ok(serde_json::to_string(&inbox::file(&call.memory()?, self.dry_run)?)?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    /// The note's ID, name or path.
    note: String,
    /// Take the pin off.
    #[serde(default)]
    undo: bool,
}

impl Verb for Pin {
    const NAME: &str = "pin";
    const ABOUT: &str = "Make a note a standing rule, which every brief has.";
    const WRITES: bool = true;

    fn run(self, call: &Call) -> Result<String> {
        Ok(json!({"path": pin(&call.memory()?, &[self.note], !self.undo)?.first(), "pinned": !self.undo}).to_string())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sleep {
    /// Only stamp the memory as reviewed, after working through the report.
    #[serde(default)]
    done: bool,
}

impl Verb for Sleep {
    const NAME: &str = "sleep";
    const ABOUT: &str = "Report what in the memory is too long, out of date, contradictory, doubled or missing. Ask the \
        user before each change.";
    const WRITES: bool = true;

    fn run(self, call: &Call) -> Result<String> {
        let memory = call.memory()?;
        let told =
            if self.done { json!({"stamped": orientation::stamp(&memory)?}) } else { json!(sleep::review(&memory)?) };
        Ok(told.to_string())
    }
}
