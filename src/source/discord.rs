//! DiscordChatExporter's JSON: one file for each channel or thread.

use anyhow::{Context, Result, ensure};
use chrono::TimeDelta;
use percent_encoding::percent_decode_str;
use regex::Captures;
use serde_json::Value;

use super::{
    Chat, Export, Sink, edition_by_time,
    files::folder_of,
    json::{Document, Head, Records, members, word},
    parts, pdf,
};
use crate::{
    clock::Zone,
    model::{Attachment, Edition, Id, Message, Time},
    text::pattern,
};

/// So many empty messages in a row mean that Discord withheld their content.
pub(super) const WITHHELD: usize = 20;
/// An empty message's. It is older than any other, so that a reading with the content replaces it.
pub(super) const BLANK_EDITION: Edition = Edition { edited_at: -1, digest: u64::MAX };
/// The types that someone wrote, by name and by number. Any other is a notice.
const SPOKEN: [&str; 8] = ["Default", "Reply", "ChatInputCommand", "ContextMenuCommand", "0", "19", "20", "23"];
const OPENER: [&str; 2] = ["ThreadStarterMessage", "21"];

/// How the keys start, in an export and in the API, that say something about a message or hold what has no words.
pub(super) const ABOUT: [&str; 13] = [
    "author",
    "member",
    "mention",
    "reactions",
    "reference",
    "message_",
    "forwarded",
    "thread",
    "sticker",
    "interaction",
    "embeds",
    "inlineEmojis",
    "application",
];

/// One channel's or thread's file.
pub struct Discord {
    pub document: Document,
    pub is_thread: bool,
}

struct Channel {
    key: String,
    id: Option<String>,
    guild: String,
    /// The message that a thread hangs from.
    opener: Option<Id>,
    zone: Option<Zone>,
}

/// The empty messages since the last that said something.
#[derive(Default)]
struct Blanks {
    messages: Vec<Message>,
    /// Where the first of them is.
    place: String,
}

/// Whether DiscordChatExporter wrote a file with this head and first record.
pub fn wrote(head: &Head, first: &Value) -> bool {
    (head.fields["channel"].is_object() && head.fields["guild"].is_object())
        || (first["timestamp"].is_string() && first["author"]["id"].is_string() && first["content"].is_string())
}

pub fn is_thread(head: &Head) -> bool {
    word(&head.fields["channel"]["type"])
        .is_some_and(|sort| sort.ends_with("Thread") || ["10", "11", "12"].contains(&&*sort))
}

impl Export for Discord {
    fn read(&self, sink: &mut dyn Sink) -> Result<()> {
        self.document.read(sink, |head, records, sink| {
            let (mut channel, mut blanks) = (Channel::enter(head, sink)?, Blanks::default());
            let read = channel.read(&self.document, records, &mut blanks, sink);
            blanks.end(sink).and(read)
        })
    }

    fn owns(&self, name: &str) -> bool {
        name.strip_prefix(&self.document.name).is_some_and(|rest| rest.starts_with("_Files/"))
    }

    /// A thread repeats the message that it hangs from, whose home is the channel.
    fn turn(&self) -> u8 {
        u8::from(self.is_thread)
    }
}

impl Channel {
    fn enter(head: &Head, sink: &mut dyn Sink) -> Result<Channel> {
        let channel = &head.fields["channel"];
        let id = word(&channel["id"]);
        let own = word(&channel["name"]).or(id.clone()).unwrap_or("unnamed".to_owned());
        let parent = word(&channel["category"]).filter(|_| is_thread(head));
        let name = parent.map_or(own.clone(), |parent| format!("{parent}/{own}"));
        let guild = word(&head.fields["guild"]["id"]).filter(|id| id != "0").unwrap_or("@me".to_owned());
        let key = sink.chat(Chat { platform: "discord", id: id.clone(), name, ..Chat::default() })?;
        if word(&channel["type"]).is_some_and(|sort| sort == "GuildPrivateThread" || sort == "12") {
            sink.private_thread(&key);
        }
        Ok(Channel { key, id, guild, opener: None, zone: sink.zone().cloned() })
    }

    fn read(
        &mut self,
        export: &Document,
        records: &mut Records,
        blanks: &mut Blanks,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        while let Some(record) = records.next(sink)? {
            match self.message(&record).map(|message| Message { attachments: pdfs(&record, export), ..message }) {
                Ok(message) if message.notice || message.bot => sink.message(message)?,
                Ok(message) if is_blank(&record, &message) => blanks.push(message, records),
                Ok(message) => blanks.end(sink).and_then(|()| sink.message(message))?,
                Err(cause) => sink.damage(records.place(), cause.to_string()),
            }
        }
        Ok(())
    }

    fn message(&mut self, record: &Value) -> Result<Message> {
        let sort = word(&record["type"]).unwrap_or("Default".to_owned());
        let (reference, original) = (&record["reference"], &record["referencedMessage"]);
        let chat = word(&reference["channelId"]).filter(|id| Some(id) != self.id.as_ref());
        let chat = chat.map_or(self.key.clone(), |id| format!("discord:{id}"));
        let referred = word(&reference["messageId"]).map(|id| Id::new(&chat, &id));
        let mut message = self.bare(record)?;
        if OPENER.contains(&&*sort) {
            // It stands for the message that it refers to, which the sink knows again if the channel has it too.
            self.opener.clone_from(&referred);
            if let Ok(original) = self.bare(original) {
                return Ok(original);
            }
            (message.text, message.files) = self.content(original);
            message.id =
                referred.filter(|_| !message.text.is_empty()).map_or(message.id, |id| Id::new(&self.key, id.key()));
            return Ok(Message { notice: message.text.is_empty(), ..message });
        }
        message.notice = !SPOKEN.contains(&&*sort);
        let is_forward = reference["type"] == "Forward" || record["forwardedMessage"].is_object();
        if is_forward {
            let (text, files) = self.content(record.get("forwardedMessage").unwrap_or(original));
            let comment = if text == message.text { "" } else { &message.text };
            let author = name(&record.get("forwardedMessage").unwrap_or(original)["author"]);
            message.text = parts::with_forward(comment, author.as_deref(), &text);
            message.files.extend(files);
        }
        message.reply_to = referred.filter(|_| !is_forward).or(self.opener.clone()).filter(|_| !message.notice);
        for reaction in members(&record["reactions"]) {
            for user in members(&reaction["users"]) {
                let Some(account) = word(&user["id"]) else { continue };
                let emoji = reaction["emoji"]["name"].as_str().unwrap_or_default();
                message.react(emoji, &account, &name(user).unwrap_or(account.clone()));
            }
        }
        if !message.notice {
            parts::keep_unknown(&mut message, record, &ABOUT);
        }
        Ok(message)
    }

    /// The text, and the names of the files.
    fn content(&self, record: &Value) -> (String, Vec<String>) {
        let named = || members(&record["mentions"]).chain(members(&record["author"]["roles"]));
        let text = plain(&written(record), self.zone.as_ref(), |id| named().find(|one| one["id"] == id).and_then(name));
        let from_url =
            |file: &Value| Some(file["url"].as_str()?.split('?').next()?.rsplit(['/', '\\']).next()?.to_owned());
        let files =
            members(&record["attachments"]).filter_map(|file| word(&file["fileName"]).or_else(|| from_url(file)));
        (text, files.collect())
    }

    /// A record by itself, without what it refers to.
    fn bare(&self, record: &Value) -> Result<Message> {
        let key = word(&record["id"]).context("it has no `id`")?;
        let time = |key: &str| record[key].as_str().and_then(|at| at.parse::<Time>().ok());
        let at = time("timestamp").context("it has no `timestamp` such as 2026-05-13T09:14:00+02:00")?;
        ensure!(record["content"].is_string() || record["content"].is_null(), "`content` is not a string");
        let account = word(&record["author"]["id"]).or(name(&record["author"])).unwrap_or("unknown".to_owned());
        let (text, files) = self.content(record);
        // The exporter writes mentions with today's nicknames, so only Discord's own time of editing tells an edit.
        let edited_at = time("timestampEdited").map_or(0, |at| at.timestamp());
        Ok(Message {
            id: Id::new(&self.key, &key),
            author: name(&record["author"]).unwrap_or(account.clone()),
            account,
            at,
            text,
            files,
            url: self.id.as_ref().map(|id| format!("https://discord.com/channels/{}/{id}/{key}", self.guild)),
            bot: record["author"]["isBot"] == true,
            edition: Some(edition_by_time(edited_at)),
            ..Message::default()
        })
    }
}

impl Blanks {
    fn push(&mut self, message: Message, records: &Records) {
        if self.messages.is_empty() {
            self.place = records.place();
        }
        if self.messages.len() < WITHHELD {
            self.messages.push(Message { edition: Some(BLANK_EDITION), ..message });
        }
    }

    /// A few are polls and the like. Many are not messages at all, and the channel was not read from there on.
    fn end(&mut self, sink: &mut dyn Sink) -> Result<()> {
        let Blanks { messages, place } = std::mem::take(self);
        if messages.len() < WITHHELD {
            return messages.into_iter().try_for_each(|message| sink.message(message));
        }
        sink.unread_after(messages[0].at.checked_sub_signed(TimeDelta::seconds(1)).unwrap_or(messages[0].at));
        let cause = format!(
            "from there {WITHHELD} or more messages in a row are empty, so the bot lacks the message content intent; \
             switch on Message Content Intent under Bot in Discord's developer portal, and export again"
        );
        sink.damage(place, cause);
        Ok(())
    }
}

/// With `--media`, a file's address is its path from the export.
fn pdfs(record: &Value, export: &Document) -> Vec<Attachment> {
    let read = |file: &Value| {
        let path = percent_decode_str(file["url"].as_str()?).decode_utf8_lossy().replace('\\', "/");
        pdf::from_file(&export.files, &format!("{}{path}", folder_of(&export.name)), file["fileName"].as_str()?)
    };
    members(&record["attachments"]).filter_map(read).collect()
}

fn is_blank(record: &Value, message: &Message) -> bool {
    let has_none = |key: &&str| members(&record[key]).next().is_none();
    message.text.is_empty() && message.files.is_empty() && ["stickers", "embeds"].iter().all(has_none)
}

fn name(user: &Value) -> Option<String> {
    word(&user["nickname"]).or(word(&user["name"]))
}

/// The text, with the words of a poll and of cards, as the export and the API both give them. A link's preview is left out.
pub(super) fn written(record: &Value) -> String {
    let own = record["content"].as_str().unwrap_or_default();
    let is_preview = |card: &&Value| {
        card["url"].as_str().is_some_and(|url| !url.is_empty() && own.contains(url))
            || (own.contains("://") && record["author"]["bot"] != true && record["author"]["isBot"] != true)
    };
    let card = |card: &Value| {
        let get = |field: &Value, key: &str| word(&field[key]).unwrap_or_default();
        let fields = members(&card["fields"]).map(|field| parts::field(&get(field, "name"), &get(field, "value")));
        parts::lines(
            [get(&card["author"], "name"), get(card, "title"), get(card, "description")].into_iter().chain(fields),
        )
    };
    let label = |of: &Value| word(of).or_else(|| word(&of["text"])).or_else(|| word(&of["poll_media"]["text"]));
    let answers = members(&record["poll"]["answers"]).filter_map(label).map(|answer| format!("- {answer}"));
    let poll = label(&record["poll"]["question"]).into_iter().chain(answers);
    let cards = members(&record["embeds"]).filter(|card| !is_preview(card)).map(card);
    parts::with_rest(own.trim().to_owned(), &parts::lines(poll.chain(cards).chain([components(record)])))
}

fn components(holder: &Value) -> String {
    parts::lines(members(&holder["components"]).map(|one| word(&one["content"]).unwrap_or_else(|| components(one))))
}

/// Mentions, emoji and time stamps as a reader of the chat saw them. `name_of` knows users, roles and channels by ID.
pub(super) fn plain(written: &str, zone: Option<&Zone>, name_of: impl Fn(&str) -> Option<String>) -> String {
    pattern!(MARKUP, r"<(@[!&]?|#|t:|a?(:\w+:))(-?[0-9]+)(?::(\w))?>");
    let shown = |found: &Captures| match (&found[1], found.get(2), &found[3]) {
        (_, Some(emoji), _) => emoji.as_str().to_owned(),
        ("t:", _, seconds) => {
            let is_day = found.get(4).is_some_and(|style| style.as_str().eq_ignore_ascii_case("d"));
            parts::moment(seconds, !is_day, zone).unwrap_or(found[0].to_owned())
        }
        ("@&", _, id) => format!("@{}", name_of(id).as_deref().unwrap_or("role")),
        (sign, _, id) => format!("{}{}", &sign[..1], name_of(id).as_deref().unwrap_or(id)),
    };
    MARKUP.replace_all(written, shown).into_owned()
}
