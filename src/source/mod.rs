//! Messages in. An [`Export`] is told by its content and pours what it holds into a [`Sink`].

mod files;
mod jsonl;
pub mod mail;
pub mod secrets;
mod slack;

use std::path::Path;

use anyhow::{Result, bail};

use crate::{clock::Zone, model::Message};
use files::Files;

pub trait Export {
    /// Fails only if nothing more can be read; a damaged record goes to [`Sink::damage`].
    fn read(&self, sink: &mut dyn Sink) -> Result<()>;
}

pub trait Sink {
    /// Returns the chat's key, which the IDs of its messages start with.
    fn chat(&mut self, chat: Chat) -> Result<String>;
    fn account(&mut self, account: Account);
    fn message(&mut self, message: Message) -> Result<()>;
    /// `place` names the file and the position in it.
    fn damage(&mut self, place: String, cause: String);
    /// The studio's zone, if the settings name one.
    fn zone(&self) -> Option<&Zone>;
}

/// A chat as an export describes it.
#[derive(Clone, Debug, Default)]
pub struct Chat {
    pub platform: &'static str,
    pub id: Option<String>,
    pub name: String,
    /// A private channel or direct messages, in the export of a whole workspace or account.
    pub private: bool,
}

/// A user record.
#[derive(Clone, Debug, Default)]
pub struct Account {
    pub id: String,
    pub name: String,
    pub role: Option<String>,
    pub zone: Option<String>,
    /// A guest, or a member of another organisation.
    pub is_outside: bool,
}

/// The exports in a file, folder or zip. There is at least one.
pub fn open(path: &Path) -> Result<Vec<Box<dyn Export>>> {
    let files = Files::open(path)?;
    let mut exports = slack::find(&files);
    exports.extend(jsonl::find(&files)?);
    if exports.is_empty() {
        bail!(
            "{} is not an export that daybook reads; give it a Slack export (the zip or its folder), or JSON Lines \
             with id, chat, author, at and text on each line",
            path.display()
        );
    }
    Ok(exports)
}

/// JSON Lines that are part of the program.
pub fn embedded(name: &str, lines: String) -> Box<dyn Export> {
    jsonl::whole(Files::in_memory(name, lines))
}
