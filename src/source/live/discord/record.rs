//! Discord's channel and message objects.

use std::collections::HashMap;

use anyhow::{Context, Result};
use regex::Captures;
use serde_json::Value;

use crate::{
    model::{Edition, Id, Message, Time},
    source::{
        Chat,
        live::{each, text},
        slack::record::first_text,
    },
    text::pattern,
};

/// The moment from which IDs count, in milliseconds.
const EPOCH: i64 = 1_420_070_400_000;
/// The types of message that someone wrote: plain, a reply, and a command's answer in its two forms.
const SPOKEN: [u64; 4] = [0, 19, 20, 23];
const PRIVATE_THREAD: u64 = 12;

pub struct Guild {
    id: String,
    /// Names by ID.
    channels: HashMap<String, String>,
}

/// 0 if it is none.
pub fn snowflake(id: &Value) -> u64 {
    text(id).parse().unwrap_or(0)
}

/// The least ID of a second.
pub fn snowflake_at(seconds: i64) -> u64 {
    u64::try_from(seconds * 1000 - EPOCH).unwrap_or(0).saturating_mul(1 << 22)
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
        && record["poll"].is_null()
        && lists.iter().all(|list| each(&record[list]).len() == 0)
}

fn is_spoken(record: &Value) -> bool {
    SPOKEN.contains(&record["type"].as_u64().unwrap_or(0))
}

/// A bot's words may be only in its cards.
fn written(record: &Value) -> String {
    let cards =
        each(&record["embeds"]).flat_map(|card| [&card["title"], &card["description"]]).filter_map(Value::as_str);
    first_text(record, &["/content", "/poll/question/text"])
        .map_or_else(|| cards.collect::<Vec<_>>().join("\n"), str::to_owned)
}

fn user_name(user: &Value) -> Option<&str> {
    first_text(user, &["/global_name", "/username"])
}

impl Guild {
    pub fn new<'v>(id: &str, channels: impl Iterator<Item = &'v Value>) -> Guild {
        let named = |channel: &Value| (text(&channel["id"]).to_owned(), text(&channel["name"]).to_owned());
        Guild { id: id.to_owned(), channels: channels.map(named).collect() }
    }

    pub fn message(&self, record: &Value, channel: &Value, chat: &str) -> Result<Message> {
        let id = record["id"].as_str().context("it has no `id`")?;
        let at: Time = text(&record["timestamp"]).parse().context("its `timestamp` is not a time")?;
        let account = record["author"]["id"].as_str().unwrap_or("unknown");
        // A forward's words are in its snapshot. A thread's starter stays an empty notice: its channel has the words.
        let parts: Vec<&Value> = [record].into_iter().chain(record.pointer("/message_snapshots/0/message")).collect();
        let words: Vec<String> = parts.iter().map(|part| self.plain(&written(part), &part["mentions"])).collect();
        let attached = parts.iter().flat_map(|part| each(&part["attachments"]));
        let edited_at = text(&record["edited_timestamp"]).parse::<Time>().map_or(0, |at| at.timestamp());
        let answered = record["message_reference"]["message_id"].as_str().filter(|_| parts.len() == 1);
        // A thread has the ID of the message that it was started from.
        let is_thread = channel["thread_metadata"].is_object() && channel["id"] != id;
        let opener =
            is_thread.then(|| Id::new(&format!("discord:{}", text(&channel["parent_id"])), text(&channel["id"])));
        Ok(Message {
            id: Id::new(chat, id),
            account: account.to_owned(),
            author: user_name(&record["author"]).unwrap_or(account).to_owned(),
            at,
            text: words.join("\n\n").trim().to_owned(),
            files: attached.filter_map(|file| file["filename"].as_str()).map(str::to_owned).collect(),
            reply_to: answered.map(|parent| Id::new(chat, parent)).or(opener).filter(|_| is_spoken(record)),
            url: Some(format!("https://discord.com/channels/{}/{}/{id}", self.id, text(&channel["id"]))),
            notice: !is_spoken(record),
            bot: record["author"]["bot"] == true || record["webhook_id"].is_string(),
            // As in an export, only the time of editing tells an edit. A blank message gives way to any other.
            edition: Some(match is_blank(record) {
                true => Edition { edited_at: -1, digest: u64::MAX },
                false => Edition { edited_at, digest: edited_at.unsigned_abs() },
            }),
            ..Message::default()
        })
    }

    /// Mentions and emoji as a reader of the chat saw them.
    fn plain(&self, written: &str, mentions: &Value) -> String {
        pattern!(SPECIAL, r"<(@!?|#|a?(:\w+:))(\d+)>");
        let shown = |found: &Captures| match (&found[1], found.get(2), &found[3]) {
            (_, Some(emoji), _) => emoji.as_str().to_owned(),
            ("#", _, id) => format!("#{}", self.channels.get(id).map_or(id, String::as_str)),
            (_, _, id) => {
                format!("@{}", each(mentions).find(|user| user["id"] == id).and_then(user_name).unwrap_or(id))
            }
        };
        SPECIAL.replace_all(written, shown).into_owned()
    }
}
