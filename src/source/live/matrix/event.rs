//! A room's state and its events.

use std::collections::BTreeMap;

use serde_json::Value;

use super::encoded;
use crate::{
    model::{Edition, Id, Message},
    source::{
        Chat,
        json::{first_text, members},
        live::{text, time},
        parts,
    },
};

/// The key that daybook puts in the content of what it posts.
const MARKER: &str = "daybook.digest";

const SPOKEN: [&str; 3] = ["m.room.message", "m.poll.start", "org.matrix.msc3381.poll.start"];

#[derive(Default)]
pub struct Room {
    pub id: String,
    pub is_encrypted: bool,
    /// A space only groups rooms.
    pub is_space: bool,
    /// The ID of the room that an upgrade replaced it with.
    pub successor: Option<String>,
    name: Option<String>,
    alias: Option<String>,
    /// Display names by user ID.
    members: BTreeMap<String, String>,
}

pub fn seconds(event: &Value) -> i64 {
    event["origin_server_ts"].as_i64().unwrap_or(0) / 1000
}

impl Room {
    pub fn new(id: &str, state: &Value) -> Room {
        let mut room = Room { id: id.to_owned(), ..Room::default() };
        for event in members(state) {
            let field =
                |key: &str| event["content"][key].as_str().filter(|it| !it.trim().is_empty()).map(str::to_owned);
            match text(&event["type"]) {
                "m.room.create" => room.is_space = event["content"]["type"] == "m.space",
                "m.room.encryption" => room.is_encrypted = true,
                "m.room.tombstone" => room.successor = field("replacement_room"),
                "m.room.name" => room.name = field("name"),
                "m.room.canonical_alias" => room.alias = field("alias"),
                "m.room.member" => {
                    room.members.extend(field("displayname").map(|name| (text(&event["state_key"]).to_owned(), name)));
                }
                _ => {}
            }
        }
        room
    }

    /// A room with no name is a direct conversation.
    pub fn chat(&self) -> Chat {
        let given = self.name.clone().or(self.alias.as_ref().map(|alias| alias.trim_start_matches('#').to_owned()));
        let between = self.members.values().take(4).map(String::as_str).collect::<Vec<_>>().join(", ");
        let name = given.clone().unwrap_or(if between.is_empty() { self.id.clone() } else { between });
        Chat { platform: "matrix", id: Some(self.id.clone()), name, private: given.is_none() }
    }

    /// `None` for an event that is no message, was redacted, or is daybook's own.
    pub fn message(&self, event: &Value, chat: &str) -> Option<Message> {
        let (id, sender, content) = (event["event_id"].as_str()?, event["sender"].as_str()?, &event["content"]);
        if !SPOKEN.contains(&text(&event["type"])) || content[MARKER] == true || content.as_object()?.is_empty() {
            return None;
        }
        let relation = &content["m.relates_to"];
        let answered = relation["m.in_reply_to"]["event_id"].as_str();
        let root = relation["event_id"].as_str().filter(|_| relation["rel_type"] == "m.thread");
        let parent = if relation["is_falling_back"] == true { root.or(answered) } else { answered.or(root) };
        let said = said(content, answered.is_some());
        let (words, files) = said.clone().unwrap_or_default();
        let server = sender.split_once(':').map_or("", |(_, server)| server);
        let mut message = Message {
            id: Id::new(chat, id),
            account: sender.to_owned(),
            author: self.name_of(sender).to_owned(),
            at: time(seconds(event))?,
            reply_to: parent.map(|parent| Id::new(chat, parent)),
            url: Some(format!("https://matrix.to/#/{}/{}?via={}", encoded(&self.id), encoded(id), encoded(server))),
            bot: content["msgtype"] == "m.notice",
            edition: Some(Edition::of(&words, 0)),
            text: words,
            files,
            ..Message::default()
        };
        if said.is_none() {
            message.keep_raw(content);
        }
        Some(message)
    }

    pub fn name_of<'a>(&'a self, user: &'a str) -> &'a str {
        self.members.get(user).map_or(user, String::as_str)
    }
}

/// A message after an edit, which only its sender can make.
pub fn edited(old: Message, edit: &Value) -> Option<Message> {
    let (text, files) = said(&edit["content"]["m.new_content"], false).filter(|_| edit["sender"] == old.account)?;
    Some(dated(Message { text, files, ..old }, edit))
}

/// A message as an event has left it, which is later than it was before even within one second.
pub fn dated(message: Message, event: &Value) -> Message {
    let edited_at = seconds(event).max(message.edition.map_or(0, |before| before.edited_at + 1));
    Message { edition: Some(Edition::of(&message.text, edited_at)), ..message }
}

/// The words and the files.
fn said(content: &Value, is_reply: bool) -> Option<(String, Vec<String>)> {
    if let Some(poll) = content.get("m.poll").or(content.get("org.matrix.msc3381.poll.start")) {
        let label = |of: &Value| {
            first_text(of, &["/m.text/0/body", "/m.text", "/org.matrix.msc1767.text", "/body"]).map(str::to_owned)
        };
        let answers = members(&poll["answers"]).filter_map(label).map(|answer| format!("- {answer}"));
        return Some((parts::lines([label(&poll["question"])?].into_iter().chain(answers)), Vec::new()));
    }
    let body = content["body"].as_str()?;
    if ["m.file", "m.image", "m.video", "m.audio"].contains(&text(&content["msgtype"])) {
        // The body is the file's name, unless that is given apart; then it is a caption.
        let name = content["filename"].as_str().unwrap_or(body);
        return Some((if name == body { "" } else { body }.to_owned(), vec![name.to_owned()]));
    }
    // Older clients start a reply by quoting what it answers.
    let own: Vec<&str> = body.lines().skip_while(|line| is_reply && line.starts_with('>')).collect();
    Some((own.join("\n").trim().to_owned(), Vec::new()))
}
