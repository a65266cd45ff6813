//! Claude Code: JSON Lines, with one response spread over several records.

use serde_json::Value;

use super::{Format, Part, Tokens, list, number, string, texts, time};

/// Types of record that hold no prose and no tokens.
const BOOKKEEPING: &str = "agent-name ai-title api-request api-request-blob api-request-route api-request-shape \
    atis-latch attachment cost-state custom-title file-history-snapshot last-prompt mode permission-mode pr-link \
    queue-operation summary system tag worktree-state";

pub struct Claude;

pub fn is_record(record: &Value) -> bool {
    matches!(record["type"].as_str(), Some("user" | "assistant")) && record["message"].is_object()
}

impl Format for Claude {
    fn take(&mut self, record: &Value, part: &mut Part) -> bool {
        match record["type"].as_str() {
            _ if is_record(record) => message(record, part),
            // A subagent's responses are repeated here, and its own file may be missing.
            Some("progress") => usage(&record["data"]["message"], part),
            other => return other.is_some_and(|other| BOOKKEEPING.split(' ').any(|known| known == other)),
        }
        true
    }
}

fn message(record: &Value, part: &mut Part) {
    let (at, content) = (time(&record["timestamp"]), &record["message"]["content"]);
    let is_sidechain = record["isSidechain"] == true;
    if is_sidechain && part.opened.is_none() {
        part.subagent = string(&record["agentId"]).or(string(&record["uuid"]));
    }
    // A resumed conversation's file may start with the records of the one before.
    part.id = string(&record["sessionId"]).or(part.id.take());
    part.folder = part.folder.take().or(string(&record["cwd"]));
    part.note_time(at);
    usage(record, part);
    let is_tools = ["isMeta", "isCompactSummary", "isApiErrorMessage"].iter().any(|flag| record[flag] == true);
    if is_sidechain || is_tools || record["message"]["model"] == "<synthetic>" {
        return;
    }
    part.tool_calls += list(content).iter().filter(|block| block["type"] == "tool_use").count();
    for text in texts(content) {
        if record["type"] == "user" { part.prose.prompt(at, text) } else { part.prose.answer(at, text) }
    }
}

fn usage(record: &Value, part: &mut Part) {
    let (message, usage) = (&record["message"], &record["message"]["usage"]);
    if !usage.is_object() || message["model"] == "<synthetic>" {
        return;
    }
    let id = [&message["id"], &record["requestId"], &record["uuid"]].into_iter().find_map(string);
    let (id, at) = (id.unwrap_or_else(|| crate::text::digest(record.to_string(), 32)), time(&record["timestamp"]));
    // An advisor is another model, whose tokens the response's own counts leave out.
    for (nth, step) in list(&usage["iterations"]).iter().enumerate().filter(|(_, it)| it["type"] == "advisor_message") {
        part.count(format!("{id} {nth}"), at, step["model"].as_str(), tokens(step));
    }
    let speed = if usage["speed"] == "fast" { "-fast" } else { "" };
    part.count(id, at, string(&message["model"]).map(|model| model + speed).as_deref(), tokens(usage));
}

fn tokens(usage: &Value) -> Tokens {
    let cache_write = number(&usage["cache_creation_input_tokens"]);
    Tokens {
        input: number(&usage["input_tokens"]),
        output: number(&usage["output_tokens"]),
        cache_read: number(&usage["cache_read_input_tokens"]),
        cache_write_1h: number(&usage["cache_creation"]["ephemeral_1h_input_tokens"]).min(cache_write),
        cache_write,
    }
}
