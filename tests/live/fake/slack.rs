use serde_json::{Value, json};

use super::{Query, Service};
use crate::{
    live::{TOKEN, seconds},
    support::double::{Answer, Asked},
};

pub struct Slack {
    pub token: &'static str,
    pub channels: Vec<Value>,
    /// Each has its `channel`.
    pub messages: Vec<Value>,
    pub page: usize,
    /// How many more pages of messages it gives before it answers 429.
    pub allowance: usize,
    /// The `Retry-After` of a 429. With 1, the limit is lifted as soon as it is told.
    pub wait: u32,
    /// Methods whose names start so get this error.
    pub error: Option<(&'static str, Value)>,
}

impl Slack {
    /// With the channels `client` (C1) and `team` (C2).
    pub fn new() -> Slack {
        let channels =
            [("C1", "client"), ("C2", "team")].map(|(id, name)| json!({"id": id, "name": name, "is_member": true}));
        Slack {
            token: TOKEN,
            channels: channels.into(),
            messages: Vec::new(),
            page: 200,
            allowance: usize::MAX,
            wait: 3600,
            error: None,
        }
    }

    /// By Mara. Returns the record, for more to be set.
    pub fn say(&mut self, channel: &str, at: &str, text: &str) -> &mut Value {
        let ts = format!("{}.{:06}", seconds(at), self.messages.len() + 1);
        self.messages.push(json!({"type": "message", "channel": channel, "ts": ts, "user": "U1", "text": text}));
        self.messages.last_mut().unwrap()
    }

    /// To the nth message.
    pub fn reply(&mut self, nth: usize, at: &str, text: &str) {
        let parent = self.messages[nth].clone();
        let reply = self.say(parent["channel"].as_str().unwrap(), at, text);
        reply["thread_ts"] = parent["ts"].clone();
        let (latest, parent) = (reply["ts"].clone(), &mut self.messages[nth]);
        (parent["thread_ts"], parent["latest_reply"]) = (parent["ts"].clone(), latest);
        parent["reply_count"] = (parent["reply_count"].as_u64().unwrap_or(0) + 1).into();
    }

    pub fn users() -> Vec<Value> {
        vec![
            json!({"id": "U1", "team_id": "T1", "profile": {"real_name": "Mara Ilic"}}),
            json!({"id": "UBOT", "team_id": "T1", "is_bot": true, "profile": {"real_name": "daybook", "api_app_id": "A1"}}),
        ]
    }

    fn paged(&self, key: &str, all: Vec<Value>, query: &Query) -> Value {
        let from: usize = query.get("cursor").map_or(0, |cursor| cursor.parse().unwrap());
        let to = all.len().min(from + self.page.min(query["limit"].parse().unwrap()));
        let next = if to < all.len() { to.to_string() } else { String::new() };
        json!({"ok": true, key: all[from..to], "has_more": to < all.len(), "response_metadata": {"next_cursor": next}})
    }

    fn conversation(&self, query: &Query) -> Value {
        if !self.channels.iter().any(|channel| channel["id"] == query["channel"] && channel["is_member"] == true) {
            return json!({"ok": false, "error": "not_in_channel"});
        }
        let ts = |message: &Value| message["ts"].as_str().unwrap().to_owned();
        let mut all: Vec<Value> =
            self.messages.iter().filter(|one| one["channel"] == query["channel"]).cloned().collect();
        all.sort_by_key(ts);
        let is_within = |one: &Value| ts(one) > query["oldest"] && ts(one) < query["latest"];
        match query.get("ts") {
            Some(parent) if !all.iter().any(|one| one["ts"] == *parent) => {
                return json!({"ok": false, "error": "thread_not_found"});
            }
            Some(parent) => all.retain(|one| one["ts"] == *parent || (one["thread_ts"] == *parent && is_within(one))),
            None => {
                let is_shown = |one: &Value| {
                    one["thread_ts"].is_null() || one["thread_ts"] == one["ts"] || one["subtype"] == "thread_broadcast"
                };
                all.retain(|one| is_within(one) && is_shown(one));
                all.reverse();
            }
        }
        self.paged("messages", all, query)
    }
}

impl Service for Slack {
    fn answer(&mut self, path: &str, query: &Query, asked: &Asked) -> Answer {
        let body = match (&path[1..], &self.error) {
            _ if asked.header("authorization") != Some(&format!("Bearer {}", self.token)) => {
                json!({"ok": false, "error": "token_revoked"})
            }
            (method, Some((failing, error))) if method.starts_with(failing) => error.clone(),
            ("auth.test", _) if self.token.starts_with("xoxp-") => {
                json!({"ok": true, "user": "mara", "user_id": "U1", "team_id": "T1"})
            }
            ("auth.test", _) => {
                json!({"ok": true, "user": "daybook", "user_id": "UBOT", "bot_id": "B1", "team_id": "T1"})
            }
            ("users.list", _) => self.paged("members", Slack::users(), query),
            ("users.info", _) if query["user"] == "W9" => {
                json!({"ok": true, "user": {"id": "W9", "team_id": "T2", "real_name": "Jon Reyes"}})
            }
            ("users.info", _) => json!({"ok": false, "error": "user_not_found"}),
            ("conversations.list", _) => self.paged("channels", self.channels.clone(), query),
            ("conversations.history" | "conversations.replies", _) if self.allowance == 0 => {
                self.allowance = if self.wait == 1 { usize::MAX } else { 0 };
                let headers = vec![("retry-after", self.wait.to_string())];
                return Answer { headers, ..Answer::json(429, json!({"ok": false, "error": "ratelimited"})) };
            }
            ("conversations.history" | "conversations.replies", _) => {
                self.allowance -= 1;
                self.conversation(query)
            }
            _ => json!({"ok": false, "error": "unknown_method"}),
        };
        Answer::json(200, body)
    }
}
