//! One of Slack's message records.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use chrono::DateTime;
use serde_json::Value;

use super::content;
use crate::{
    model::{Edition, Id, Message, Revised},
    source::{
        Account, Sink,
        json::{first_text, members},
        parts,
    },
};

/// The subtypes that someone wrote. Any other is a notice.
const SPOKEN: [&str; 7] = [
    "file_share",
    "file_comment",
    "me_message",
    "thread_broadcast",
    "reply_broadcast",
    "bot_message",
    "message_changed",
];

/// How the keys start that say something about a message, and are no part of it.
const ABOUT: [&str; 13] = [
    "slackdump",
    "user",
    "bot",
    "icons",
    "edited",
    "reactions",
    "repl",
    "root",
    "pinned",
    "file",
    "x_files",
    "original",
    "previous",
];

/// What the IDs in a record stand for.
#[derive(Default)]
pub struct Workspace {
    pub users: HashMap<String, String>,
    pub channels: HashMap<String, String>,
    pub bots: HashSet<String>,
    pub team: Option<String>,
}

/// The chat that a record is in: daybook's key for it, and Slack's ID.
pub struct Channel {
    pub key: String,
    pub id: Option<String>,
}

impl Workspace {
    pub fn user<'a>(&'a self, id: &'a str) -> &'a str {
        self.users.get(id).map_or(id, String::as_str)
    }

    pub fn message(&mut self, record: &Value, channel: &Channel, sink: &mut dyn Sink) -> Result<Message> {
        ensure!(record.is_object(), "it is not a message");
        let subtype = record["subtype"].as_str();
        let is_change = matches!(subtype, Some("message_changed" | "message_deleted"));
        let record = if subtype == Some("message_changed") { record.get("message").unwrap_or(record) } else { record };
        // An edit or a deletion has a time of its own, and names the message that it changes.
        let changed =
            first_text(record, &["/deleted_ts", "/original_ts", "/original/ts", "/previous/ts"]).filter(|_| is_change);
        let own_ts = first_text(record, &["/ts"]);
        let ts = changed.or(own_ts).context("it has no `ts`, so it cannot be dated")?;
        let at = seconds(ts).and_then(|seconds| DateTime::from_timestamp(seconds, 0));
        let at = at.with_context(|| format!("`ts` is {ts:?}, not a time such as \"1714230840.000200\""))?;
        ensure!(record["text"].is_string() || record["text"].is_null(), "`text` is not a string");

        let account = first_text(record, &["/user", "/comment/user", "/bot_id", "/username"]).unwrap_or("unknown");
        self.meet(account, record, sink);
        let signed = || first_text(record, &["/username", "/bot_profile/name"]);
        let author = self.users.get(account).map(String::as_str).or_else(signed).unwrap_or(account);
        let is_deleted = matches!(subtype, Some("tombstone" | "message_deleted"));
        let written = if is_deleted { String::new() } else { content::written(record) };
        let parent = first_text(record, &["/thread_ts", "/original/thread_ts"]).filter(|parent| *parent != ts);
        let edited_at = changed.and(own_ts).or(record["edited"]["ts"].as_str()).and_then(seconds).unwrap_or(0);
        let mut message = Message {
            id: Id::new(&channel.key, ts),
            account: account.to_owned(),
            author: author.to_owned(),
            at: at.fixed_offset(),
            text: self.plain(&written, sink.zone()),
            files: content::files(record),
            reply_to: parent.map(|parent| Id::new(&channel.key, parent)),
            url: channel.id.as_deref().map(|id| permalink(id, ts, parent)),
            notice: subtype.is_some_and(|subtype| !SPOKEN.contains(&subtype)),
            bot: subtype == Some("bot_message")
                || self.bots.contains(account)
                || account == "USLACKBOT"
                || (record["bot_id"].is_string() && !self.users.contains_key(account)),
            revised: is_deleted.then_some(Revised::Deleted),
            edition: (!is_deleted).then(|| Edition::of(&written, edited_at)),
            ..Message::default()
        };
        if let Some((address, name)) = content::mail_sender(record) {
            (message.account, message.author, message.bot) = (address, name.to_owned(), false);
        }
        for reaction in members(&record["reactions"]) {
            for user in members(&reaction["users"]).filter_map(Value::as_str) {
                message.react(reaction["name"].as_str().unwrap_or_default(), user, self.user(user));
            }
        }
        if !message.notice && members(&record["files"]).next().is_none() {
            parts::keep_unknown(&mut message, record, &ABOUT);
        }
        Ok(message)
    }

    /// Someone from another organisation is not in `users.json`, but their messages carry their profile.
    fn meet(&mut self, id: &str, record: &Value, sink: &mut dyn Sink) {
        let name = first_text(record, &["/user_profile/real_name", "/user_profile/display_name", "/user_profile/name"]);
        let Some(name) = name.filter(|_| !self.users.contains_key(id)) else { return };
        let team = first_text(record, &["/user_team", "/user_profile/team"]);
        let is_other_team = team.zip(self.team.as_deref()).is_some_and(|(theirs, ours)| theirs != ours);
        let is_outside = is_other_team || record["user_profile"]["is_restricted"] == true;
        self.users.insert(id.to_owned(), name.to_owned());
        sink.account(Account { id: id.to_owned(), name: name.to_owned(), is_outside, ..Account::default() });
    }
}

fn seconds(ts: &str) -> Option<i64> {
    let (whole, part) = ts.split_once('.').unwrap_or((ts, ""));
    part.bytes().all(|byte| byte.is_ascii_digit()).then(|| whole.parse().ok()).flatten()
}

fn permalink(channel: &str, ts: &str, parent: Option<&str>) -> String {
    let thread = parent.map_or(String::new(), |parent| format!("?thread_ts={parent}&cid={channel}"));
    format!("https://slack.com/archives/{channel}/p{}{thread}", ts.replace('.', ""))
}
