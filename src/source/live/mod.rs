//! Live sources. Each reads on from the place that it last saved, and changes nothing on its service.

mod api;
mod discord;
pub mod folder;
mod imap;
mod matrix;
mod slack;
mod telegram;

use std::path::Path;

use anyhow::{Context, Result};
use chrono::DateTime;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::{Chat, Sink};
use crate::{
    config::{SourceSettings, SourceType},
    http::Secret,
    model::{Id, Message, Time},
};

const DAY: i64 = 86_400;

/// Where a live source puts what it reads. Messages are held until [`Inbox::save_place`].
pub trait Inbox: Sink {
    fn now(&self) -> Time;
    /// In a trial nothing is kept, so a source takes only a sample, and tells its service of nothing as received.
    fn is_trial(&self) -> bool;

    /// `None` if the settings leave the chat out.
    fn open(&mut self, chat: Chat) -> Result<Option<OpenChat>>;
    /// The same for a thread that is a chat of its own, in a chat that is open.
    fn open_thread(&mut self, thread: Chat) -> Result<Option<OpenChat>>;
    /// Says that a chat has taken another's place, and so has its settings. Call it before opening that chat.
    fn succeed(&mut self, former: &Chat, chat: &Chat);
    /// The key and name of each chat in the top-level `chats` that may be this source's, and that it has not come across.
    fn unmet_listings(&self, platform: &str) -> Vec<(String, String)>;
    /// The keys of the chats that this source has read before or is reading.
    fn own_chats(&self) -> Vec<String>;
    /// Where a first reading starts.
    fn first_moment(&self) -> Time;
    /// When this source was last read to its end.
    fn last_read(&self) -> Option<Time>;
    fn stored(&self, id: &Id) -> Result<Option<Message>>;
    fn stored_since(&self, chat: &str, from: i64) -> Result<Vec<Message>>;

    fn saved_place(&self) -> Value;
    /// Stores the messages that are held together with the place after them: both or neither.
    fn save_place(&mut self, place: Value) -> Result<()>;

    /// All that was said in a chat up to this moment is saved.
    fn reached(&mut self, chat: &str, at: Time);
    /// A chat cannot be read. The cause names it and the mend.
    fn trouble(&mut self, chat: &str, cause: String);
    /// A part of the source that is no one chat cannot be read.
    fn fault(&mut self, cause: String);
    /// What was said between two moments is lost to this source.
    fn gap(&mut self, from: Time, until: Time, cause: String);
    /// Something for `doctor` to say.
    fn advise(&mut self, text: String);
}

/// A chat that is to be read.
#[derive(Clone)]
pub struct OpenChat {
    pub key: String,
    pub name: String,
    /// Where to start if the source has no place in it: where an export or another copy of the vault stopped.
    pub start: Time,
    /// Whether the settings name it, so that being unable to read it is a fault.
    pub is_listed: bool,
}

impl dyn Inbox + '_ {
    /// A place that cannot be understood is the same as none: reading again doubles nothing.
    fn place<P: DeserializeOwned + Default>(&self) -> P {
        serde_json::from_value(self.saved_place()).unwrap_or_default()
    }

    fn save(&mut self, place: &impl Serialize) -> Result<()> {
        self.save_place(serde_json::to_value(place)?)
    }

    fn caught_up(&mut self, chat: &str) {
        self.reached(chat, self.now());
    }
}

/// Reads a service. An error stops the source, and what it had saved by then stands. It never holds the secret.
pub fn read(settings: &SourceSettings, vault: &Path, inbox: &mut dyn Inbox) -> Result<()> {
    let read = match settings.r#type {
        SourceType::Slack => slack::read,
        SourceType::Telegram => telegram::read,
        SourceType::Discord => discord::read,
        SourceType::Matrix => matrix::read,
        SourceType::Imap => imap::read,
        SourceType::Folder => return Ok(()),
    };
    let env = settings.token_env.as_deref().or(settings.password_env.as_deref());
    let file = settings.token_file.as_deref().or(settings.password_file.as_deref());
    let secret = Secret::named(env, file, vault)?.context("it names no secret")?;
    read(settings, &secret, inbox)
}

fn time(seconds: i64) -> Option<Time> {
    DateTime::from_timestamp(seconds, 0).map(|at| at.fixed_offset())
}

/// A JSON string, or the empty one.
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
