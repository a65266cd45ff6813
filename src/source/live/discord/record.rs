//! Discord's channel and message objects.

use std::collections::HashMap;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{
    clock::Zone,
    model::{Id, Message, Time},
    source::{
        Chat,
        discord::{ABOUT, BLANK_EDITION, plain, written},
        edition_by_time,
        json::{first_text, members},
        live::text,
        parts,
    },
};

/// The moment from which IDs count, in milliseconds.
const EPOCH: i64 = 1_420_070_400_000;
/// The types of message that someone wrote: plain, a reply, and a command's answer in its two forms.
const SPOKEN: [u64; 4] = [0, 19, 20, 23];
const PRIVATE_THREAD: u64 = 12;

/// A server.
pub struct Guild {
    /// As the bot's own list has it.
    pub record: Value,
    /// Of its channels and roles, by ID.
    names: HashMap<String, String>,
    zone: Option<Zone>,
}

/// 0 if it is none.
pub fn snowflake(id: &Value) -> u64 {
    text(id).parse().unwrap_or(0)
}

/// The least ID of a second.
pub fn snowflake_at(seconds: i64) -> u64 {
    u64::try_from(seconds * 1000 - EPOCH).unwrap_or(0).saturating_mul(1 << 22)
}

/// The second in which an ID was given out.
pub fn seconds(id: u64) -> i64 {
    ((id >> 22) as i64 + EPOCH) / 1000
}

pub fn chat(channel: &Value, parent: Option<&Value>) -> Chat {
    let id = text(&channel["id"]).to_owned();
    let own = channel["name"].as_str().unwrap_or(&id);
    let name = parent.map_or(own.to_owned(), |parent| format!("{}/{own}", text(&parent["name"])));
    Chat { platform: "discord", id: Some(id), name, private: channel["type"] == PRIVATE_THREAD }
}

/// Whether it has nothing in it, which no person can send.
pub fn is_blank(record: &Value) -> bool {
    let lists = ["attachments", "embeds", "sticker_items", "components", "message_snapshots"];
    is_spoken(record)
        && text(&record["content"]).is_empty()
        && parts::unknown(record, &ABOUT).is_none()
        && lists.iter().all(|list| members(&record[list]).len() == 0)
}

fn is_spoken(record: &Value) -> bool {
    SPOKEN.contains(&record["type"].as_u64().unwrap_or(0))
}

pub fn user_name(user: &Value) -> Option<&str> {
    first_text(user, &["/global_name", "/username"])
}

impl Guild {
    pub fn new<'v>(record: &Value, things: impl Iterator<Item = &'v Value>, zone: Option<Zone>) -> Guild {
        let named = |channel: &Value| (text(&channel["id"]).to_owned(), text(&channel["name"]).to_owned());
        Guild { record: record.clone(), names: things.map(named).collect(), zone }
    }

    pub fn message(&self, record: &Value, channel: &Value, chat: &str) -> Result<Message> {
        let id = record["id"].as_str().context("it has no `id`")?;
        let at: Time = text(&record["timestamp"]).parse().context("its `timestamp` is not a time")?;
        let account = record["author"]["id"].as_str().unwrap_or("unknown");
        // A forward's words are in its snapshot. A thread's starter stays an empty notice: its channel has the words.
        let forwarded = record.pointer("/message_snapshots/0/message");
        let own = self.words(record);
        let words = forwarded.map(|snapshot| parts::with_forward(&own, None, &self.words(snapshot))).unwrap_or(own);
        let attached = [record].into_iter().chain(forwarded).flat_map(|part| members(&part["attachments"]));
        let edited_at = text(&record["edited_timestamp"]).parse::<Time>().map_or(0, |at| at.timestamp());
        let answered = record["message_reference"]["message_id"].as_str().filter(|_| forwarded.is_none());
        // A thread has the ID of the message that it was started from.
        let is_thread = channel["thread_metadata"].is_object() && channel["id"] != id;
        let opener =
            is_thread.then(|| Id::new(&format!("discord:{}", text(&channel["parent_id"])), text(&channel["id"])));
        let mut message = Message {
            id: Id::new(chat, id),
            account: account.to_owned(),
            author: user_name(&record["author"]).unwrap_or(account).to_owned(),
            at,
            text: words,
            files: attached.filter_map(|file| file["filename"].as_str()).map(str::to_owned).collect(),
            reply_to: answered.map(|parent| Id::new(chat, parent)).or(opener).filter(|_| is_spoken(record)),
            url: Some(format!(
                "https://discord.com/channels/{}/{}/{id}",
                text(&self.record["id"]),
                text(&channel["id"])
            )),
            notice: !is_spoken(record),
            bot: record["author"]["bot"] == true || record["webhook_id"].is_string(),
            edition: Some(if is_blank(record) { BLANK_EDITION } else { edition_by_time(edited_at) }),
            ..Message::default()
        };
        if !message.notice {
            parts::keep_unknown(&mut message, record, &ABOUT);
        }
        Ok(message)
    }

    fn words(&self, record: &Value) -> String {
        let user = |id: &str| {
            members(&record["mentions"]).find(|user| user["id"] == id).and_then(user_name).map(str::to_owned)
        };
        plain(&written(record), self.zone.as_ref(), |id| user(id).or_else(|| self.names.get(id).cloned()))
    }
}
