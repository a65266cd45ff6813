//! Chat logs, written as the stories are: `n | time | chat | author | reply to | labels | text`.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::time;

#[derive(Clone)]
pub struct Log(pub Vec<Said>);

/// A JSON Lines message.
pub type Said = Value;

impl Log {
    /// Labels are kinds and `field=value`; `-` is given as no kind, and `?` leaves the message to the reader.
    /// A time is as [`time`] reads it, and `due` may be a day of May 2026.
    pub fn parse(lines: &str) -> Log {
        Log::with_times(lines, time)
    }

    pub fn with_times(lines: &str, time: impl Fn(&str) -> String) -> Log {
        let lines = lines.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let rows: Vec<Vec<&str>> = lines.map(|line| line.splitn(7, '|').map(str::trim).collect()).collect();
        let chats: HashMap<&str, &str> = rows.iter().map(|row| (row[0], row[2])).collect();
        // A message of an earlier log is named with its chat, as `client/3`.
        let id = |n: &str| chats.get(n).map_or(format!("jsonl:{n}"), |chat| format!("jsonl:{chat}/{n}"));
        let said = |row: &Vec<&str>| {
            let [n, at, chat, author, reply_to, labels, text] = row[..] else { panic!("not a message: {row:?}") };
            let mut parts = text.split("[file: ");
            let (mut text, mut files) = (parts.next().unwrap().to_owned(), Vec::new());
            for (file, rest) in parts.filter_map(|part| part.split_once(']')) {
                files.push(file);
                text += rest;
            }
            json!({
                "id": n, "at": time(at), "chat": chat, "author": author, "text": text.trim().replace("\\n", "\n"), "files": files,
                "reply_to": (reply_to != "-").then_some(reply_to), "labels": (labels != "?").then(|| read_labels(labels, id)),
            })
        };
        Log(rows.iter().map(said).collect())
    }

    pub fn jsonl(&self) -> String {
        self.0.iter().map(|said| format!("{said}\n")).collect()
    }

    pub fn only(&self, is_kept: impl Fn(&Said) -> bool) -> Log {
        Log(self.0.iter().filter(|said| is_kept(said)).cloned().collect())
    }

    /// Without labels, for the reader.
    pub fn unlabelled(mut self) -> Log {
        self.0.iter_mut().for_each(|said| said["labels"] = Value::Null);
        self
    }
}

fn read_labels(labels: &str, id: impl Fn(&str) -> String) -> Value {
    let words = || labels.split(' ').filter(|word| *word != "-");
    let mut read = json!({"kinds": words().filter(|word| !word.contains('=')).collect::<Vec<_>>()});
    for (field, value) in words().filter_map(|word| word.split_once('=')) {
        read[field] = match field {
            "closes" => value.split(',').map(&id).collect(),
            "repeats" => id(value).into(),
            "due" if value.len() <= 2 => format!("2026-05-{value:0>2}").into(),
            _ => value.into(),
        };
    }
    read
}
