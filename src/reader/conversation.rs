//! A message together with what was said before it.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, OnceLock},
};

use anyhow::Result;

use super::language;
use crate::{
    journal::Studio,
    model::{Date, Id, Message, Time},
    vault::archive::Archive,
};

/// How many earlier messages of its chat a message carries.
const WINDOW: usize = 12;

/// A day and a chat's key.
pub type ChatDay = (Date, String);

/// The `author` of each message here is the person's id in the settings, or else their name.
#[derive(Clone, Debug)]
pub struct MessageInContext {
    pub message: Arc<Message>,
    /// What it replies to.
    pub parent: Option<Arc<Message>>,
    /// The last few in its chat, oldest first, without notices.
    pub earlier: Vec<Arc<Message>>,
    is_foreign: OnceLock<bool>,
}

impl MessageInContext {
    pub fn chat_day(&self) -> ChatDay {
        (self.message.at.date_naive(), self.message.id.chat().to_owned())
    }

    /// Whether it is in another language than English.
    pub fn is_foreign(&self) -> bool {
        let earlier = self.earlier.iter().map(|message| message.text.as_str());
        *self.is_foreign.get_or_init(|| language::is_foreign(&self.message.text, earlier))
    }
}

/// Whether a text has `@name`, and not only a longer name that starts so.
pub fn calls_on(text: &str, name: &str) -> bool {
    let call = format!("@{name}");
    !name.is_empty()
        && text.match_indices(&call).any(|(at, _)| !text[at + call.len()..].starts_with(char::is_alphanumeric))
}

/// The last few messages of each chat, and the archive behind them.
pub struct Conversations<'a> {
    archive: &'a Archive,
    studio: &'a Studio,
    /// By chat key.
    windows: HashMap<String, VecDeque<Arc<Message>>>,
}

impl<'a> Conversations<'a> {
    pub fn new(archive: &'a Archive, studio: &'a Studio) -> Conversations<'a> {
        Conversations { archive, studio, windows: HashMap::new() }
    }

    /// Puts the next message in time into its context.
    pub fn next(&mut self, message: Message) -> Result<MessageInContext> {
        let mut window = match self.windows.remove(message.id.chat()) {
            Some(window) => window,
            None => self.window_before(&message)?,
        };
        let incoming = self.incoming(message, &window)?;
        window.push_back(incoming.message.clone());
        window.drain(..window.len().saturating_sub(WINDOW));
        self.windows.insert(incoming.message.id.chat().to_owned(), window);
        Ok(incoming)
    }

    /// An earlier message, with its author as in a [`MessageInContext`]. A fresh clone has no archive, and so none.
    pub fn message(&self, id: &Id) -> Result<Option<Arc<Message>>> {
        Ok(self.archive.get(id)?.map(|message| self.named(message)))
    }

    /// What was said from one moment up to and including another, in order, outside the ignored chats.
    pub fn between(&self, from: Time, to: Time) -> Result<Vec<Arc<Message>>> {
        let all = self.archive.between(from.timestamp(), to.timestamp())?.into_iter();
        Ok(all
            .filter(|message| !self.studio.is_ignored(message.id.chat()))
            .map(|message| self.named(message))
            .collect())
    }

    fn window_before(&self, message: &Message) -> Result<VecDeque<Arc<Message>>> {
        Ok(self.archive.before(&message.id, WINDOW as u32)?.into_iter().map(|earlier| self.named(earlier)).collect())
    }

    fn incoming(&self, message: Message, window: &VecDeque<Arc<Message>>) -> Result<MessageInContext> {
        let parent = match &message.reply_to {
            Some(id) => match window.iter().find(|earlier| earlier.id == *id) {
                Some(parent) => Some(parent.clone()),
                None => self.archive.get_anywhere(id)?.map(|parent| self.named(parent)),
            },
            None => None,
        };
        Ok(MessageInContext {
            parent: parent.filter(|parent| parent.at <= message.at && parent.id != message.id),
            earlier: window.iter().filter(|earlier| !earlier.notice).cloned().collect(),
            message: self.named(message),
            is_foreign: OnceLock::new(),
        })
    }

    fn named(&self, message: Message) -> Arc<Message> {
        Arc::new(Message { author: self.studio.author(&message), ..message })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_name_is_called_on() {
        assert!(["@Ann", "@Anna and @Ann, please"].iter().all(|text| calls_on(text, "Ann")));
        assert!(!calls_on("@Anna can you sign it off?", "Ann"));
        assert!(!calls_on("meet @ 5", ""));
    }
}
