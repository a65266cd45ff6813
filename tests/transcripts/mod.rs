//! `daybook agent capture`, `setup` and `retro`, on transcripts written here in each tool's format.

mod briefing;
mod capture;
mod formats;
mod model;
mod retro;
mod setup;
mod tokens;

use serde_json::{Value, json};

use crate::support::{Studio, time};

const DAY: &str = "sessions/2026-05-13.md";

const REPORT: &str = "Added retries to the payment client.\n\n\
    **Decision:** Retries live in the client, with jitter.\n\n\
    Blockers:\n- The staging database login has expired\n\n\
    Next steps:\n- Load-test the checkout service";

/// A conversation with Claude Code.
#[derive(Clone)]
struct Claude {
    id: String,
    folder: &'static str,
    model: &'static str,
    records: Vec<Value>,
}

impl Claude {
    fn new(id: &str) -> Claude {
        Claude { id: id.to_owned(), folder: "/src/shop", model: "claude-sonnet-4-5-20250929", records: Vec::new() }
    }

    /// One prompt, and [`REPORT`].
    fn reporting(id: &str) -> Claude {
        Claude::new(id).asks("13 09:14", "Add retries to payments").says("13 09:30", REPORT)
    }

    fn record(mut self, at: &str, kind: &str, message: Value) -> Claude {
        let uuid = format!("{}-{}", self.id, self.records.len());
        let (id, folder) = (&self.id, self.folder);
        let record = json!({"type": kind, "sessionId": id, "uuid": uuid, "cwd": folder, "timestamp": time(at), "message": message});
        self.records.push(record);
        self
    }

    fn asks(self, at: &str, content: impl Into<Value>) -> Claude {
        self.record(at, "user", json!({"role": "user", "content": content.into()}))
    }

    /// A response of 1,000,000 tokens, which at Sonnet's price is $2.46.
    fn says(self, at: &str, text: &str) -> Claude {
        let id = format!("msg_{}_{}", self.id, self.records.len());
        self.responds(at, &id, json!({"type": "text", "text": text}), [100_000, 100_000, 120_000, 680_000])
    }

    /// The counts are input, output, cache write and cache read.
    fn responds(self, at: &str, id: &str, block: Value, [input, output, written, read]: [u64; 4]) -> Claude {
        let usage = json!({
            "input_tokens": input, "output_tokens": output, "cache_creation_input_tokens": written, "cache_read_input_tokens": read,
        });
        let message = json!({"id": id, "role": "assistant", "model": self.model, "content": [block], "usage": usage});
        self.record(at, "assistant", message)
    }

    fn save(&self, studio: &Studio) -> String {
        studio.export(&format!("claude/{}.jsonl", self.id), jsonl(&self.records))
    }

    #[track_caller]
    fn capture(&self, studio: &Studio) -> Value {
        captured(studio, &self.save(studio))
    }
}

fn jsonl(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

/// The one conversation at a path.
#[track_caller]
fn captured(studio: &Studio, path: &str) -> Value {
    let [one] = studio.list(&["agent", "capture", path]).try_into().expect("it is not one conversation");
    one
}

/// Each entry's kinds and words.
fn entries(studio: &Studio) -> Vec<String> {
    let line = |entry: &Value| format!("{}: {}", entry["kinds"][0].as_str().unwrap(), entry["text"].as_str().unwrap());
    studio.list(&["entries"]).iter().map(line).collect()
}
