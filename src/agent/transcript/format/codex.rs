//! Codex, in both layouts: a header followed by bare items, and records that wrap theirs in a `payload`.

use serde_json::Value;

use super::{Format, Part, Tokens, number, string, texts, time, within};
use crate::model::Time;

/// The editor extensions put the open files before this.
const REQUEST: &str = "## My request for Codex:";

#[derive(Default)]
pub struct Codex {
    /// The conversation that this one was forked from, whose counts it may repeat.
    origin: Option<String>,
    model: Option<String>,
    so_far: Option<Counts>,
}

/// Input, the part of that which came from the cache, output, and the part of the input that went into the cache.
type Counts = [u64; 4];

pub fn is_record(record: &Value) -> bool {
    let is_wrapped = matches!(record["type"].as_str(), Some("session_meta" | "response_item" | "event_msg"));
    (is_wrapped && record["payload"].is_object()) || record["record_type"] == "state" || is_old_header(record)
}

fn is_old_header(record: &Value) -> bool {
    let has = |field: &str| record.get(field).is_some();
    !has("type") && has("id") && has("timestamp") && (has("instructions") || has("git"))
}

impl Format for Codex {
    fn take(&mut self, record: &Value, part: &mut Part) -> bool {
        let (at, payload) = (time(&record["timestamp"]), &record["payload"]);
        part.note_time(at);
        match record["type"].as_str() {
            Some("session_meta") => self.header(payload, part),
            Some("turn_context") => {
                self.model = string(&payload["model"]).or(self.model.take());
                part.folder = part.folder.take().or(string(&payload["cwd"]));
            }
            Some("event_msg") => self.event(payload, at, part),
            Some("response_item") => return item(payload, at, part),
            Some("compacted" | "world_state" | "token_usage_record") => {}
            Some(_) => return item(record, at, part),
            None if record["id"].is_string() && at.is_some() => self.header(record, part),
            None => return record["record_type"] == "state",
        }
        true
    }
}

impl Codex {
    /// A fork repeats its ancestors' headers after its own.
    fn header(&mut self, header: &Value, part: &mut Part) {
        if part.id.is_none() {
            (part.id, part.folder) = (string(&header["id"]), string(&header["cwd"]));
            part.subagent = header["source"].get("subagent").map(|_| "subagent".to_owned());
            part.note_time(time(&header["timestamp"]));
        }
        let earlier = string(&header["id"]).filter(|id| part.id.as_ref() != Some(id));
        self.origin = string(&header["forked_from_id"]).or(earlier).or(self.origin.take());
    }

    fn event(&mut self, event: &Value, at: Option<Time>, part: &mut Part) {
        let text = event["message"].as_str().unwrap_or_default();
        match event["type"].as_str() {
            Some("user_message") => prompt(text, at, part),
            Some("agent_message") => part.prose.answer(at, text),
            Some("token_count") => self.count(&event["info"], at, part),
            _ => {}
        }
    }

    /// The events hold running totals, and repeat them, so a response is an increase.
    fn count(&mut self, info: &Value, at: Option<Time>, part: &mut Part) {
        let counts = |usage: &Value| {
            let fields = ["input_tokens", "cached_input_tokens", "output_tokens", "cache_write_input_tokens"];
            usage.is_object().then(|| fields.map(|field| number(&usage[field])))
        };
        let Some(total) = counts(&info["total_token_usage"]) else { return };
        let [input, cached, output, written] = match self.so_far.replace(total) {
            Some(before) if before == total => return,
            Some(before) if before[0] <= total[0] => [0, 1, 2, 3].map(|n| total[n].saturating_sub(before[n])),
            None if self.origin.is_none() => total,
            // The total has started again, or starts with what a fork inherited.
            _ => counts(&info["last_token_usage"]).unwrap_or(total),
        };
        let cache_read = cached.min(input);
        let cache_write = written.min(input - cache_read);
        let tokens =
            Tokens { input: input - cache_read - cache_write, cache_read, cache_write, output, ..Tokens::default() };
        let family = self.origin.as_deref().or(part.id.as_deref()).unwrap_or_default();
        part.count(format!("{family} {:?}", &total[..3]), at, self.model.as_deref(), tokens);
    }
}

fn item(item: &Value, at: Option<Time>, part: &mut Part) -> bool {
    match (item["type"].as_str().unwrap_or_default(), item["role"].as_str()) {
        ("message", Some("user")) => texts(&item["content"]).for_each(|text| prompt(text, at, part)),
        ("message", Some("assistant")) => texts(&item["content"]).for_each(|text| part.prose.answer(at, text)),
        ("message" | "reasoning" | "ghost_snapshot" | "compaction", _) => {}
        (kind, _) if kind.ends_with("_call") => part.tool_calls += 1,
        (kind, _) => return kind.ends_with("_output"),
    }
    true
}

fn prompt(text: &str, at: Option<Time>, part: &mut Part) {
    if let Some(context) = within(text, "environment_context").filter(|_| part.folder.is_none()) {
        let spelt_out = || context.lines().find_map(|line| line.trim().strip_prefix("Current working directory: "));
        part.folder = within(context, "cwd").or_else(spelt_out).map(str::to_owned);
    }
    part.prose.prompt(at, text.split_once(REQUEST).map_or(text, |(_, request)| request));
}
