//! The Bot API's chats and messages, under the IDs that a Telegram Desktop export gives them.

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{
    model::{ChatRecord, Id, Message},
    source::{
        Chat,
        json::{first_text, members},
        live::{text, time},
        parts,
        telegram::{contact, edition, rich},
    },
};

/// The kinds of attachment. An animation is also sent as a document, so the first that fits counts.
const MEDIA: [&str; 7] = ["animation", "document", "video", "audio", "voice", "video_note", "photo"];
/// What else a person can send without a word.
const SHARED: [&str; 6] = ["sticker", "checklist", "contact", "venue", "location", "dice"];

/// How the keys start that say something about a message, or make it a notice.
const ABOUT: [&str; 30] = [
    "from",
    "chat",
    "sender_",
    "reply_",
    "forward_",
    "entities",
    "via_bot",
    "link_preview",
    "external_reply",
    "quote",
    "new_chat_",
    "left_chat_",
    "forum_topic_",
    "general_forum",
    "video_chat_",
    "giveaway",
    "gift",
    "unique_gift",
    "pinned_message",
    "checklist_tasks",
    "poll_option",
    "message_auto_delete",
    "boost_added",
    "write_access",
    "proximity_alert",
    "direct_message",
    "suggested_post",
    "users_shared",
    "story",
    "paid_message",
];

pub fn bare(id: &Value) -> Option<String> {
    Some(ChatRecord::telegram_number(id.as_i64()?).to_string())
}

/// A chat's or a user's.
pub fn name(of: &Value) -> Option<String> {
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
    let mut message = Message {
        id: Id::new(chat, &number.to_string()),
        author: name(sender).unwrap_or(account.clone()),
        account,
        at,
        reply_to: parent.and_then(|parent| parent["message_id"].as_i64()).map(|id| Id::new(chat, &id.to_string())),
        url: place.map(|place| format!("https://t.me/c/{place}/{number}")),
        bot: sender["is_bot"] == true,
        edition: Some(edition(record, &written, record["edit_date"].as_i64().unwrap_or(0))),
        text: with_links(&written, record.get("caption_entities").unwrap_or(&record["entities"])),
        files,
        ..Message::default()
    };
    if message.text.is_empty() && message.files.is_empty() && !SHARED.iter().any(|key| record.get(key).is_some()) {
        message.notice = true;
        parts::keep_unknown(&mut message, record, &ABOUT);
    } else if let Some(origin) = record.get("forward_origin") {
        let author = ["sender_user", "sender_chat", "chat"].iter().find_map(|key| name(&origin[key]));
        message.text =
            parts::with_forward("", author.as_deref().or(origin["sender_user_name"].as_str()), &message.text);
    }
    Ok(message)
}

/// The number of the forum topic that a message is in, and its title if the message gives that.
pub fn topic(record: &Value) -> Option<(i64, Option<&str>)> {
    let number = record["message_thread_id"].as_i64().filter(|_| record["is_topic_message"] == true)?;
    Some((number, first_text(record, &["/forum_topic_created/name", "/reply_to_message/forum_topic_created/name"])))
}

/// The text, and the words of a rich message, a poll, a checklist, a place or a contact.
fn written(record: &Value) -> String {
    let titles = [&record["text"], &record["caption"], &record["poll"]["question"], &record["checklist"]["title"]];
    let choices = members(&record["poll"]["options"]).chain(members(&record["checklist"]["tasks"]));
    let titles = titles.into_iter().filter_map(Value::as_str).filter(|title| !title.is_empty()).map(str::to_owned);
    let place = ["title", "address"].map(|key| text(&record["venue"][key]).to_owned());
    let others = [rich::blocks(&record["rich_message"]), contact(&record["contact"])].into_iter().chain(place);
    let choices = choices.map(|choice| format!("- {}", text(&choice["text"])));
    titles.chain(choices).chain(others.filter(|part| !part.is_empty())).collect::<Vec<_>>().join("\n")
}

/// Puts the address after each link that hides it.
fn with_links(written: &str, entities: &Value) -> String {
    // Offsets count UTF-16 units.
    let mut units: Vec<u16> = written.encode_utf16().collect();
    let end = |link: &Value| usize::try_from(link["offset"].as_u64()?.checked_add(link["length"].as_u64()?)?).ok();
    let links = members(entities).filter_map(|link| Some((end(link)?, link["url"].as_str()?)));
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
