//! Exports from every platform but Slack. All people and chats here are invented.

mod discord;
mod files;
mod mail;
mod parts;
mod reactions;
mod replies;
mod telegram;
mod together;
mod whatsapp;

use std::io::{Cursor, Write};

use serde_json::Value;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::Studio;

impl Studio {
    /// Saves and imports a file, and returns `records` and `new`.
    #[track_caller]
    fn take(&self, name: &str, content: impl AsRef<[u8]>) -> (u64, u64) {
        counts(&self.json(&["import", &self.export(name, content)]))
    }

    /// One field of every message, with null as the empty string.
    #[track_caller]
    fn column(&self, field: &str) -> Vec<String> {
        let shown = |value: &Value| match value {
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            other => other.to_string(),
        };
        self.list(&["messages"]).iter().map(|message| shown(&message[field])).collect()
    }
}

fn counts(result: &Value) -> (u64, u64) {
    (result["records"].as_u64().unwrap(), result["new"].as_u64().unwrap())
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
