//! The Bot API's chats and messages, under the IDs that a Telegram Desktop export gives them.

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{
    model::{Edition, Id, Message},
    source::{
        Chat,
        live::{each, text, time},
    },
};

/// What the Bot API takes from the ID of a supergroup or channel.
const CHANNEL_BASE: u64 = 1_000_000_000_000;
/// The kinds of attachment. An animation is also sent as a document, so the first that fits counts.
const MEDIA: [&str; 7] = ["animation", "document", "video", "audio", "voice", "video_note", "photo"];
/// What else a person can send without a word.
const SHARED: [&str; 6] = ["sticker", "checklist", "contact", "venue", "location", "dice"];

fn bare(id: &Value) -> Option<String> {
    let id = id.as_i64()?;
    let size = id.unsigned_abs();
    Some(if id < 0 && size > CHANNEL_BASE { size - CHANNEL_BASE } else { size }.to_string())
}

/// A chat's or a user's.
fn name(of: &Value) -> Option<String> {
    let whole = format!("{} {}", text(&of["first_name"]), text(&of["last_name"]));
    let names = [text(&of["title"]), whole.trim(), text(&of["username"])];
    names.into_iter().find(|name| !name.is_empty()).map(str::to_owned)
}

pub fn chat(record: &Value) -> Option<Chat> {
    let id = bare(&record["id"])?;
    let name = name(record).unwrap_or(id.clone());
    Some(Chat { platform: "telegram", id: Some(id), name, private: record["type"] == "private" })
}

pub fn message(record: &Value, chat: &str) -> Result<Message> {
    let number = record["message_id"].as_i64().context("it has no `message_id`")?;
    let at = record["date"].as_i64().and_then(time).context("it has no `date`")?;
    // For someone who writes as a group or a channel, `from` is a stand-in.
    let sender = ["sender_chat", "from", "chat"].iter().find_map(|key| record.get(key)).unwrap_or(&Value::Null);
    let account = bare(&sender["id"]).unwrap_or("unknown".to_owned());
    let (written, files) = (written(record), files(record));
    // In a forum, a message that answers nobody is sent as a reply to the start of its topic.
    let parent = Some(&record["reply_to_message"]).filter(|parent| parent["forum_topic_created"].is_null());
    let has_links = ["supergroup", "channel"].contains(&text(&record["chat"]["type"]));
    let place = bare(&record["chat"]["id"]).filter(|_| has_links);
    Ok(Message {
        id: Id::new(chat, &number.to_string()),
        author: name(sender).unwrap_or(account.clone()),
        account,
        at,
        reply_to: parent.and_then(|parent| parent["message_id"].as_i64()).map(|id| Id::new(chat, &id.to_string())),
        url: place.map(|place| format!("https://t.me/c/{place}/{number}")),
        notice: written.is_empty() && files.is_empty() && !SHARED.iter().any(|key| record.get(key).is_some()),
        bot: sender["is_bot"] == true,
        edition: Some(Edition::of(&written, record["edit_date"].as_i64().unwrap_or(0))),
        text: with_links(&written, record.get("caption_entities").unwrap_or(&record["entities"])),
        files,
        ..Message::default()
    })
}

/// The text, and the words of a poll or a checklist.
fn written(record: &Value) -> String {
    let titles = [&record["text"], &record["caption"], &record["poll"]["question"], &record["checklist"]["title"]];
    let choices = each(&record["poll"]["options"]).chain(each(&record["checklist"]["tasks"]));
    let titles = titles.into_iter().filter_map(Value::as_str).map(str::to_owned);
    titles.chain(choices.map(|choice| format!("- {}", text(&choice["text"])))).collect::<Vec<_>>().join("\n")
}

/// Puts the address after each link that hides it.
fn with_links(written: &str, entities: &Value) -> String {
    // Offsets count UTF-16 units.
    let mut units: Vec<u16> = written.encode_utf16().collect();
    let end = |link: &Value| usize::try_from(link["offset"].as_u64()?.checked_add(link["length"].as_u64()?)?).ok();
    let links = each(entities).filter_map(|link| Some((end(link)?, link["url"].as_str()?)));
    let mut links: Vec<(usize, &str)> = links.filter(|(end, _)| *end <= units.len()).collect();
    links.sort();
    for (end, url) in links.into_iter().rev() {
        units.splice(end..end, format!(" ({url})").encode_utf16());
    }
    String::from_utf16_lossy(&units)
}

fn files(record: &Value) -> Vec<String> {
    let found = MEDIA.into_iter().find_map(|kind| Some((kind, record.get(kind)?)));
    found
        .map(|(kind, file)| file["file_name"].as_str().map_or(kind.replace('_', " "), str::to_owned))
        .into_iter()
        .collect()
}
