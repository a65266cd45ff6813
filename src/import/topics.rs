//! Puts each message of a Telegram forum into its topic's chat.
//!
//! An export shows a topic only as a chain of replies to the notice that opened it, which a later export may lack. A
//! message that the vault already has keeps its ID, wherever that puts it.

use std::collections::HashMap;

use anyhow::Result;

use crate::{
    model::{Id, Message},
    vault::archive::Archive,
};

/// What the vault knows of one forum.
pub struct Forum<'a> {
    pub group: &'a str,
    /// The keys of its topics.
    pub topics: Vec<&'a str>,
    pub archive: &'a Archive,
    /// Whether the journals name an ID.
    pub is_journalled: &'a dyn Fn(&Id) -> bool,
}

/// By group and message number, the number of the topic that each message so far is in.
#[derive(Default)]
pub struct Topics(HashMap<String, HashMap<u64, u64>>);

impl Topics {
    /// Returns the key of the chat that the message was said in.
    pub fn place(&mut self, message: &mut Message, forum: &Forum) -> Result<String> {
        let placed = self.0.entry(forum.group.to_owned()).or_default();
        let parent = message.reply_to.as_ref().filter(|parent| forum.has(parent.chat())).map(|id| id.key().to_owned());
        let stored_parent = parent.as_deref().map(|key| forum.known_id(key)).transpose()?.flatten();
        let opened_by = |key: &str| Some(format!("{}/{key}", forum.group)).filter(|topic| forum.has(topic));
        let root = parent.as_deref().and_then(opened_by);
        let parents_topic = parent.as_ref().and_then(|key| opened_by(&placed.get(&key.parse().ok()?)?.to_string()));
        let chat = match message.id.chat() {
            own if own != forum.group => own.to_owned(),
            own => (root.clone().or(parents_topic))
                .unwrap_or_else(|| stored_parent.as_ref().map_or(own, Id::chat).to_owned()),
        };
        let topic = chat.strip_prefix(forum.group).and_then(|rest| rest.strip_prefix('/')?.parse::<u64>().ok());
        placed.extend(message.id.key().parse::<u64>().ok().zip(topic));

        if let Some(key) = parent {
            message.reply_to = root.is_none().then(|| stored_parent.unwrap_or_else(|| Id::new(&chat, &key)));
        }
        message.id = forum.known_id(message.id.key())?.unwrap_or_else(|| Id::new(&chat, message.id.key()));
        Ok(chat)
    }
}

impl Forum<'_> {
    fn has(&self, chat: &str) -> bool {
        chat == self.group || self.topics.contains(&chat)
    }

    /// All topics share one numbering.
    fn known_id(&self, key: &str) -> Result<Option<Id>> {
        for id in [self.group].iter().chain(&self.topics).map(|chat| Id::new(chat, key)) {
            if (self.is_journalled)(&id) || self.archive.get(&id)?.is_some() {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }
}
