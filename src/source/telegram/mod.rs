//! Telegram Desktop's `result.json`: one chat, or a whole account.

pub(super) mod rich;

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, FixedOffset, NaiveDateTime, TimeDelta};
use serde_json::Value;

use super::{
    Chat, Export, Sink, edition_by_time,
    files::folder_of,
    json::{Document, Head, Records, members, word},
    minute::Minute,
    parts, pdf,
};
use crate::{
    clock::Zone,
    model::{Edition, Id, Message, Time, is_writable},
};

/// The folders beside `result.json` that hold what people sent.
const MEDIA: [&str; 9] = [
    "chats/chat_",
    "files/",
    "photos/",
    "video_files/",
    "voice_messages/",
    "round_video_messages/",
    "stickers/",
    "lists/",
    "contacts/",
];

/// How the keys start that say something about a message, or hold what has no words.
const ABOUT: [&str; 6] = ["text", "reactions", "inline_bot", "location", "giveaway", "invoice"];

pub struct Telegram(pub Document);

/// The chat whose records are being read.
struct Room {
    key: String,
    /// The start of its messages' links. Only supergroups and channels have them.
    link: Option<String>,
    /// The account of the bot that the chat is with.
    bot: Option<String>,
    chat: Chat,
    /// The time of the record before.
    last: Option<Time>,
}

/// Whether Telegram Desktop wrote a file with this head and first record.
pub fn wrote(head: &Head, first: &Value) -> bool {
    let sort = head.fields["type"].as_str().unwrap_or_default();
    head.is_listed
        || ["_chat", "group", "_channel", "saved_messages"].iter().any(|ending| sort.ends_with(ending))
        || (first["date"].is_string() && matches!(first["type"].as_str(), Some("message" | "service")))
}

impl Export for Telegram {
    fn read(&self, sink: &mut dyn Sink) -> Result<()> {
        self.0.read(sink, |head, records, sink| {
            let mut minute = Minute::default();
            let read = Room::enter(head, sink)?.read(&self.0, records, &mut minute, sink);
            minute.flush(sink).and(read)
        })
    }

    fn owns(&self, name: &str) -> bool {
        let is_own = |rest: &str| {
            MEDIA.iter().any(|folder| rest.starts_with(folder)) || (rest.ends_with(".html") && !rest.contains('/'))
        };
        name.strip_prefix(folder_of(&self.0.name)).is_some_and(is_own)
    }
}

impl Room {
    fn enter(head: &Head, sink: &mut dyn Sink) -> Result<Room> {
        let (id, sort) = (word(&head.fields["id"]), head.fields["type"].as_str().unwrap_or_default());
        let saved = || (sort == "saved_messages").then(|| "Saved Messages".to_owned());
        let name = word(&head.fields["name"]).or_else(saved).or(id.clone()).unwrap_or("unnamed".to_owned());
        let has_links = sort.ends_with("supergroup") || sort.ends_with("channel");
        let private = head.is_listed && !sort.starts_with("public");
        let chat = Chat { platform: "telegram", id: id.clone(), name, private };
        Ok(Room {
            link: id.as_ref().filter(|_| has_links).map(|id| format!("https://t.me/c/{id}")),
            bot: id.filter(|_| sort == "bot_chat"),
            key: sink.chat(chat.clone())?,
            chat,
            last: None,
        })
    }

    fn read(
        &mut self,
        export: &Document,
        records: &mut Records,
        minute: &mut Minute,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        while let Some(record) = records.next(sink)? {
            match self.message(&record, sink) {
                Ok(mut message) => {
                    let saved = record["file"].as_str().zip(message.files.first());
                    message.attachments.extend(saved.and_then(|(path, name)| {
                        pdf::from_file(&export.files, &format!("{}{path}", folder_of(&export.name)), name)
                    }));
                    minute.push(message, sink)?;
                }
                Err(cause) => sink.damage(records.place(), cause.to_string()),
            }
        }
        Ok(())
    }

    fn message(&mut self, record: &Value, sink: &mut dyn Sink) -> Result<Message> {
        let number = word(&record["id"]).context("it has no `id`")?;
        let at = time(record, "date", sink).context("it has no `date` such as 2026-05-13T09:14:00")?;
        let at = if record.get("date_unixtime").is_some() {
            at
        } else {
            *self.last.insert(in_order(at, self.last, &sink.wall_zones()[0]))
        };
        let text = &record["text"];
        ensure!(text.is_string() || text.is_array() || text.is_null(), "`text` is neither a string nor a list");
        let either = |keys: [&str; 2]| keys.iter().find_map(|key| word(&record[key]));
        let (account, author) = (either(["from_id", "actor_id"]).map(|id| bare(&id)), either(["from", "actor"]));
        let account = account.or(author.clone()).unwrap_or("unknown".to_owned());
        let author = author.unwrap_or(account.clone());

        let notice = record["type"] == "service";
        // The sink puts the replies to this notice, and to those, into the topic.
        let chat = match record["action"] == "topic_created" && self.chat.id.is_some() {
            true => sink.chat(topic(&self.chat, &number, record["title"].as_str()))?,
            false => self.key.clone(),
        };
        let elsewhere = word(&record["reply_to_peer_id"]).map(|peer| format!("telegram:{}", bare(&peer)));
        let parent = word(&record["reply_to_message_id"]);
        // Old files say "never" with a date in 1970.
        let edited_at = time(record, "edited", sink).map(|at| at.timestamp()).filter(|at| *at > 86_400).unwrap_or(0);
        let mut message = Message {
            id: Id::new(&chat, &number),
            at,
            text: if notice { event(record, &author) } else { said(record, true) },
            files: file(record).filter(|_| !notice).into_iter().collect(),
            reply_to: parent.map(|parent| Id::new(elsewhere.as_ref().unwrap_or(&self.key), &parent)),
            // What a supergroup took over from the group that it once was has negative numbers, and no links.
            url: self.link.as_ref().filter(|_| !number.starts_with('-')).map(|link| format!("{link}/{number}")),
            notice,
            bot: self.bot.as_ref() == Some(&account),
            edition: Some(edition(record, &said(record, false), edited_at)),
            account,
            author,
            ..Message::default()
        };
        if !notice && record.get("media_type").is_none() {
            parts::keep_unknown(&mut message, record, &ABOUT);
        }
        if record.get("forwarded_from").is_some() && !message.notice {
            message.text = parts::with_forward("", record["forwarded_from"].as_str(), &message.text);
        }
        for reaction in members(&record["reactions"]) {
            for sender in members(&reaction["recent"]) {
                let Some(account) = word(&sender["from_id"]).map(|id| bare(&id)) else { continue };
                let emoji = reaction["emoji"].as_str().unwrap_or_default();
                message.react(emoji, &account, sender["from"].as_str().unwrap_or(&account));
            }
        }
        Ok(message)
    }
}

/// When the clocks go back an hour comes twice, and only the time of the message before tells which is meant.
pub(super) fn in_order(at: Time, last: Option<Time>, zone: &Zone) -> Time {
    let again = zone.local(at + TimeDelta::hours(1));
    if last.is_some_and(|last| at < last) && again.naive_local() == at.naive_local() { again } else { at }
}

/// A forum's topic, as a chat under its group.
pub(super) fn topic(group: &Chat, number: &str, title: Option<&str>) -> Chat {
    let name = format!("{}/{}", group.name, title.unwrap_or(number).replace('/', "∕"));
    Chat { id: group.id.as_ref().map(|id| format!("{id}/{number}")), name, ..group.clone() }
}

/// An export and the Bot API lay a rich message out differently, so only its time tells an edit.
pub(super) fn edition(record: &Value, written: &str, edited_at: i64) -> Edition {
    match record.get("rich_message") {
        Some(_) => edition_by_time(edited_at),
        None => Edition::of(written, edited_at),
    }
}

/// `user123` and `channel123` are 123.
fn bare(peer: &str) -> String {
    ["user", "channel", "chat"].iter().find_map(|sort| peer.strip_prefix(sort)).unwrap_or(peer).to_owned()
}

/// With the exporting computer's offset. Before mid-2022 there was only that computer's wall time.
fn time(record: &Value, key: &str, sink: &mut dyn Sink) -> Option<Time> {
    let wall = record[key].as_str().and_then(|wall| wall.parse::<NaiveDateTime>().ok());
    let wall = wall.filter(|wall| is_writable(wall.date()));
    let exact = word(&record[format!("{key}_unixtime")]).and_then(|at| DateTime::from_timestamp(at.parse().ok()?, 0));
    let Some(exact) = exact else { return wall.map(|wall| sink.wall_zones()[0].resolve(wall)) };
    let east = wall.and_then(|wall| i32::try_from((wall - exact.naive_utc()).num_seconds()).ok());
    let offset = east.filter(|east| east % 900 == 0).and_then(FixedOffset::east_opt);
    Some(offset.map_or(exact.fixed_offset(), |offset| exact.with_timezone(&offset)))
}

/// The text, and the words of a rich message, a poll, a to-do list, a place or a contact.
fn said(record: &Value, with_links: bool) -> String {
    let mut lines = vec![rich::inline(&record["text"], with_links)];
    for (list, title) in [(&record["poll"], "question"), (&record["todo_list"], "title")] {
        lines.push(rich::inline(&list[title], with_links));
        lines
            .extend(members(&list["answers"]).map(|answer| format!("- {}", rich::inline(&answer["text"], with_links))));
    }
    lines.push(rich::blocks(&record["rich_message"]));
    lines.extend(["place_name", "address"].iter().filter_map(|key| word(&record[key])));
    lines.push(contact(&record["contact_information"]));
    lines.retain(|line| !line.is_empty());
    lines.join("\n")
}

pub(super) fn contact(card: &Value) -> String {
    ["first_name", "last_name", "phone_number"].iter().filter_map(|key| word(&card[key])).collect::<Vec<_>>().join(" ")
}

/// "Ana: invite members Ben, Li".
fn event(record: &Value, actor: &str) -> String {
    let action = record["action"].as_str().unwrap_or("service").replace('_', " ");
    let about: Vec<String> = members(&record["members"]).chain([&record["title"]]).filter_map(word).collect();
    format!("{actor}: {action} {}", about.join(", ")).trim_end().to_owned()
}

/// Its name, or only its sort where the export left it out and put a sentence in brackets for its path.
fn file(record: &Value) -> Option<String> {
    let (sort, path) = ["photo", "file"].into_iter().find_map(|sort| Some((sort, record[sort].as_str()?)))?;
    let sort = record["media_type"].as_str().unwrap_or(sort);
    let saved = || path.rsplit(['/', '\\']).next().filter(|_| !path.starts_with('(')).map(str::to_owned);
    (sort != "sticker").then(|| word(&record["file_name"]).or_else(saved).unwrap_or(sort.replace('_', " ")))
}
