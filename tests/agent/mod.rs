//! The coding agents' memory.

mod brief;
mod current;
mod encrypted;
mod init;
mod mirror;
mod notes;
mod recall;
pub mod sharing;
mod sleep;

use std::{io::Write, process::Stdio};

use crate::support::{Ran, Studio};

/// A vault with a memory, and with no chats and no settings.
pub fn memory() -> Studio {
    let studio = Studio::bare();
    studio.ok(&["agent", "init"]);
    studio
}

/// Returns the note's path.
#[track_caller]
pub fn remember(studio: &Studio, words: &[&str]) -> String {
    studio.json(&[&["agent", "remember"], words].concat())["path"].as_str().unwrap().to_owned()
}

pub fn commit(studio: &Studio) {
    studio.git(&["add", "-A"]);
    studio.git(&["commit", "-qm", "Work"]);
}

fn notes(studio: &Studio) -> Vec<String> {
    studio.files().into_keys().filter(|path| path.starts_with("agent-memory/") && path.ends_with(".md")).collect()
}

/// Runs a command with this on its standard input.
fn typing(studio: &Studio, words: &[&str], keys: &str) -> Ran {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(keys.as_bytes()).unwrap();
    std::io::Seek::rewind(&mut input).unwrap();
    Ran::of(studio.command(words).stdin(Stdio::from(input)))
}
