//! Gemini CLI: one JSON document, or JSON Lines in which later records amend earlier ones.

use std::path::Path;

use serde_json::Value;

use super::{Format, Part, Tokens, list, number, string, texts, time};
use crate::{
    model::Time,
    text::{self, digest, pattern},
};

/// Where the files that a prompt names with `@` start.
const ATTACHED: &str = "--- Content from referenced files ---";

#[derive(Default)]
pub struct Gemini {
    /// The conversation as it stands. Tokens are counted apart, since a rewind gives none back.
    messages: Vec<Message>,
    /// The digest of the project's path.
    project_hash: Option<String>,
    /// The project's path, once a message has given it away.
    folder: Option<String>,
}

struct Message {
    id: String,
    is_agents: bool,
    at: Option<Time>,
    text: String,
    tool_calls: usize,
}

pub fn is_record(record: &Value) -> bool {
    let is_header = record["projectHash"].is_string() || record["messages"].is_array();
    (is_header && record["sessionId"].is_string()) || record["type"] == "gemini"
}

impl Format for Gemini {
    fn take(&mut self, record: &Value, part: &mut Part) -> bool {
        if let Some(id) = record["$rewindTo"].as_str() {
            self.messages.truncate(self.position(id).unwrap_or(self.messages.len()));
        } else if let Some(patch) = record.get("$patch") {
            self.messages.retain(|message| !list(&patch["removeIds"]).iter().any(|id| *id == message.id));
        } else if let Some(header) = record.get("$set").or(record.get("sessionId").map(|_| record)) {
            self.header(header, part);
        } else {
            return self.message(record, part);
        }
        true
    }

    fn finish(&mut self, path: &Path, part: &mut Part) {
        for Message { is_agents, at, text, tool_calls, .. } in &self.messages {
            part.tool_calls += tool_calls;
            if *is_agents { part.prose.answer(*at, text) } else { part.prose.prompt(*at, text) }
        }
        let noted = path.ancestors().skip(1).take(3).find_map(|folder| text::read(&folder.join(".project_root")).ok());
        part.folder = noted
            .map(|folder| folder.trim().to_owned())
            .or_else(|| self.folder_above(&std::env::current_dir().ok()?))
            .or(self.folder.take());
    }
}

impl Gemini {
    fn position(&self, id: &str) -> Option<usize> {
        self.messages.iter().rposition(|message| message.id == id)
    }

    fn header(&mut self, header: &Value, part: &mut Part) {
        part.id = part.id.take().or(string(&header["sessionId"]));
        self.project_hash = self.project_hash.take().or(string(&header["projectHash"]));
        if header["kind"] == "subagent" {
            part.subagent = Some("subagent".to_owned());
        }
        part.note_time(time(&header["startTime"]));
        for message in list(&header["messages"]) {
            part.skipped.unknown += usize::from(!self.message(message, part));
        }
    }

    fn message(&mut self, record: &Value, part: &mut Part) -> bool {
        let is_agents = match record["type"].as_str() {
            Some("gemini") => true,
            Some("user") => false,
            other => return matches!(other, Some("info" | "warning" | "error")),
        };
        let id = string(&record["id"]).unwrap_or_else(|| digest(record.to_string(), 32));
        let at = time(&record["timestamp"]);
        part.note_time(at);
        if let Some(counts) = record.get("tokens").filter(|counts| counts.is_object()) {
            let [input, cached, tool, output, thoughts] =
                ["input", "cached", "tool", "output", "thoughts"].map(|field| number(&counts[field]));
            let cache_read = cached.min(input);
            let (input, output) = (input - cache_read + tool, output + thoughts);
            let key = format!("{} {id}", part.id.as_deref().unwrap_or_default());
            part.count(key, at, record["model"].as_str(), Tokens { input, output, cache_read, ..Tokens::default() });
        }
        self.folder = self.folder.take().or_else(|| self.folder_in(record));
        let text: String = texts(&record["content"]).collect();
        let text = text.split(ATTACHED).next().unwrap_or_default().to_owned();
        let message = Message { id, is_agents, at, text, tool_calls: list(&record["toolCalls"]).len() };
        match self.position(&message.id) {
            Some(index) => self.messages[index] = message,
            None => self.messages.push(message),
        }
        true
    }

    /// The folder, or one above it, that the digest stands for.
    fn folder_above(&self, start: &Path) -> Option<String> {
        let hash = self.project_hash.as_ref()?;
        start.ancestors().filter_map(Path::to_str).find(|folder| digest(folder, 64) == *hash).map(str::to_owned)
    }

    /// By the full paths in a message: one leads through the project's folder, or ends with a path from there.
    fn folder_in(&self, record: &Value) -> Option<String> {
        pattern!(FULL_PATH, r#"[\s"'`(](/[^\s"'`\\)]*[^\s"'`\\).,:])"#);
        let json = record.to_string();
        let paths = || FULL_PATH.captures_iter(&json).filter_map(|found| Some(found.get(1)?.as_str()));
        let files = list(&record["toolCalls"]).iter().filter_map(|call| call["args"]["file_path"].as_str());
        let mut tops = files.filter_map(|file| paths().find_map(|path| path.strip_suffix(&format!("/{file}"))));
        paths().find_map(|path| self.folder_above(path.as_ref())).or_else(|| tops.next().map(str::to_owned))
    }
}
