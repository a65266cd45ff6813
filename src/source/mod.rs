//! Messages in. An [`Export`] is told by its content and pours what it holds into a [`Sink`].

mod call;
mod discord;
mod files;
mod find;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod google_chat;
mod html;
mod json;
mod jsonl;
pub mod lines;
pub mod live;
pub mod mail;
mod minute;
mod outlook;
mod parts;
pub mod pdf;
pub mod secrets;
mod slack;
mod teams;
mod telegram;
mod telegram_html;
mod unread;
mod whatsapp;

pub use find::open;

use anyhow::Result;
use chrono::NaiveDateTime;

use crate::{
    clock::Zone,
    config::DateOrder,
    model::{Edition, Message, Time},
};
use files::Files;

/// One platform's files, found and ready to be read.
pub trait Export {
    /// Fails only if nothing more can be read; a damaged record goes to [`Sink::damage`].
    fn read(&self, sink: &mut dyn Sink) -> Result<()>;

    /// Fails if reading would, for want of the order of day and month.
    fn check(&self, _dates: Option<DateOrder>) -> Result<()> {
        Ok(())
    }

    /// Whether another file of the same folder or zip is a part of it, such as an attachment.
    fn owns(&self, _name: &str) -> bool {
        false
    }

    /// Exports that are imported together are read in rising turns.
    fn turn(&self) -> u8 {
        0
    }
}

/// Takes what a source reads, and tells it the settings that reading needs.
pub trait Sink {
    /// Returns the chat's key, which the IDs of its messages start with.
    fn chat(&mut self, chat: Chat) -> Result<String>;
    fn account(&mut self, account: Account);
    fn message(&mut self, message: Message) -> Result<()>;
    /// `place` names the file and the position in it.
    fn damage(&mut self, place: String, cause: String);
    /// The studio's zone, if the settings name one.
    fn zone(&self) -> Option<&Zone>;

    /// A whole file that holds a chat or mail and was not read.
    fn unread_file(&mut self, path: String, cause: String) {
        self.damage(path, cause);
    }

    /// For an export whose times have no zone: the zone that they are in, and the studio's.
    fn wall_zones(&mut self) -> [Zone; 2] {
        let studio = self.zone().cloned().unwrap_or_default();
        [studio.clone(), studio]
    }

    /// The order of day and month for an export that leaves it open.
    fn dates(&self) -> Option<DateOrder> {
        None
    }

    /// When a call began, for a transcript whose name does not say.
    fn call_start(&self) -> Option<NaiveDateTime> {
        None
    }

    /// Messages from one minute of one chat. Seen together, an edited one can be told from its neighbours.
    fn minute(&mut self, messages: Vec<Message>) -> Result<()> {
        messages.into_iter().try_for_each(|message| self.message(message))
    }

    /// A chat without an ID, as the known chat that holds the same messages if there is one.
    /// `is_named` says that its name is the platform's own, and no guess. Fails if they are there at other times.
    fn recognise(&mut self, chat: Chat, _is_named: bool, _samples: &[Sample]) -> Result<Chat> {
        Ok(chat)
    }

    /// The export does not show all that was said after this moment.
    fn unread_after(&mut self, _at: Time) {}

    /// Says that a thread is not seen by everyone in its channel.
    fn private_thread(&mut self, _key: &str) {}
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

/// A message that helps to know its chat again.
pub struct Sample {
    pub key: String,
    pub at: Time,
    pub account: String,
    /// Whether it is long enough not to be said twice by chance.
    pub is_long: bool,
    /// Among all of its export's messages.
    pub position: usize,
}

/// For a message whose words may differ between two readings, so that only the platform's time of editing tells an edit.
fn edition_by_time(edited_at: i64) -> Edition {
    Edition { edited_at, digest: edited_at.unsigned_abs() }
}

/// JSON Lines that are part of the program.
pub fn embedded(name: &str, lines: String) -> Box<dyn Export> {
    jsonl::export(Files::in_memory(name, lines), "")
}
