//! Antigravity: JSON Lines of numbered steps, with no ID and no tokens.

use std::path::Path;

use serde_json::Value;

use super::{Format, Part, list, number, time, within};
use crate::model::Time;

#[derive(Default)]
pub struct Antigravity {
    /// Each with its time, its number and whether the agent said it. They are not written in order.
    said: Vec<(Time, u64, bool, String)>,
}

pub fn is_record(record: &Value) -> bool {
    record["step_index"].is_number() && record["type"].is_string() && record["source"].is_string()
}

impl Format for Antigravity {
    fn take(&mut self, record: &Value, part: &mut Part) -> bool {
        let Some(at) = time(&record["created_at"]).filter(|_| is_record(record)) else { return false };
        part.note_time(Some(at));
        let (step, content) = (number(&record["step_index"]), record["content"].as_str().unwrap_or_default());
        if record["type"] == "USER_INPUT" {
            self.said.push((at, step, false, within(content, "USER_REQUEST").unwrap_or(content).to_owned()));
        } else if record["type"] == "PLANNER_RESPONSE" {
            self.said.push((at, step, true, content.to_owned()));
            let calls = list(&record["tool_calls"]);
            let folder = calls.iter().find_map(|call| call["args"]["Cwd"].as_str());
            part.folder = part.folder.take().or(folder.map(|folder| folder.trim_matches('"').to_owned()));
            part.tool_calls += calls.len();
        }
        true
    }

    /// The file is `<ID>/.system_generated/logs/transcript.jsonl`, unless it was moved.
    fn finish(&mut self, path: &Path, part: &mut Part) {
        self.said.sort();
        for (at, _, is_agents, text) in &self.said {
            if *is_agents { part.prose.answer(Some(*at), text) } else { part.prose.prompt(Some(*at), text) }
        }
        let generated = path.ancestors().find(|folder| folder.ends_with(".system_generated"));
        part.id = generated.and_then(|folder| Some(folder.parent()?.file_name()?.to_string_lossy().into_owned()));
    }
}
