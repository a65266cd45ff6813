use serde_json::{Value, json};

use super::{Query, Service};
use crate::{
    live::{TOKEN, seconds},
    support::{
        double::{Answer, Asked},
        time,
    },
};

#[derive(Default)]
pub struct Discord {
    /// Threads too.
    pub channels: Vec<Value>,
    /// Oldest first.
    pub messages: Vec<Value>,
    pub lacks_intent: bool,
    /// Whether the application's flags can be asked for.
    pub hides_flags: bool,
    pub lacks_history: bool,
    /// The channels that the bot may not view.
    pub hidden: Vec<&'static str>,
    /// Whether those are left out of the list of channels.
    pub omits_hidden: bool,
    /// The next so many requests for messages get a 429.
    pub limited: usize,
}

impl Discord {
    /// With the channels `client` (11), `board` (12) and a voice channel, in the server 1.
    pub fn new() -> Discord {
        let channels = [("11", "client", 0), ("12", "board", 0), ("13", "lounge", 2)];
        let channels = channels.map(|(id, name, kind)| json!({"id": id, "name": name, "type": kind}));
        Discord { channels: channels.into(), ..Discord::default() }
    }

    /// By Jon. Returns the message, for more to be set.
    pub fn say(&mut self, channel: &str, at: &str, text: &str) -> &mut Value {
        let id = (((seconds(at) * 1000 - 1_420_070_400_000) << 22) + self.messages.len() as i64 + 1).to_string();
        self.channels.iter_mut().find(|one| one["id"] == channel).unwrap()["last_message_id"] = id.clone().into();
        self.messages.push(json!({
            "id": id, "channel_id": channel, "type": 0, "timestamp": time(at), "edited_timestamp": null, "content": text,
            "author": {"id": "77", "username": "jon", "global_name": "Jon Reyes"}, "attachments": [], "embeds": [],
        }));
        self.messages.last_mut().unwrap()
    }

    /// In `client`.
    pub fn start_thread(&mut self, id: &str, name: &str, archived: Option<&str>) {
        let metadata = json!({"archived": archived.is_some(), "archive_timestamp": archived.map(time)});
        self.channels.push(json!({"id": id, "name": name, "type": 11, "parent_id": "11", "thread_metadata": metadata}));
    }

    fn channels_where(&self, archived: Value, parent: Option<&str>) -> Vec<&Value> {
        let fits = |one: &&Value| {
            one["thread_metadata"]["archived"] == archived && parent.is_none_or(|id| one["parent_id"] == id)
        };
        self.channels.iter().filter(fits).collect()
    }

    /// Newest first, even after an ID.
    fn page(&self, channel: &str, query: &Query) -> Value {
        let id = |one: &Value| one["id"].as_str().unwrap().parse::<u64>().unwrap();
        let own = self.messages.iter().filter(|one| one["channel_id"] == channel && !self.lacks_history).cloned();
        let limit = query["limit"].parse().unwrap();
        let mut page: Vec<Value> = match query.get("after").map(|after| after.parse::<u64>().unwrap()) {
            Some(after) => own.filter(|one| id(one) > after).take(limit).collect(),
            None => own.rev().take(limit).collect(),
        };
        page.sort_by_key(|one| std::cmp::Reverse(id(one)));
        page.iter_mut().filter(|_| self.lacks_intent).for_each(|one| one["content"] = "".into());
        page.into()
    }
}

impl Service for Discord {
    fn answer(&mut self, path: &str, query: &Query, asked: &Asked) -> Answer {
        assert!(asked.header("user-agent").unwrap().starts_with("DiscordBot ("));
        let body = match path.split('/').skip(1).collect::<Vec<_>>()[..] {
            _ if asked.header("authorization") != Some(&format!("Bot {TOKEN}")) => {
                return Answer::json(401, json!({"code": 0, "message": "401: Unauthorized"}));
            }
            ["users", "@me"] => json!({"id": "4242", "username": "daybook", "bot": true}),
            ["users", "@me", "guilds"] => json!([{"id": "1", "name": "Northlight", "permissions": "66560"}]),
            ["guilds", "1", "roles"] => json!([{"id": "8", "name": "comp"}]),
            ["guilds", "1", "members", "4242"] => json!({"user": {"id": "4242"}, "roles": ["9"]}),
            ["applications", "@me"] if !self.hides_flags => {
                json!({"flags": if self.lacks_intent { 0 } else { 1 << 19 }})
            }
            ["guilds", "1", "channels"] => {
                let mut channels: Vec<Value> = self.channels_where(Value::Null, None).into_iter().cloned().collect();
                channels.retain(|one| !self.omits_hidden || !self.hidden.iter().any(|id| one["id"] == *id));
                let denied = json!([{"id": "9", "allow": "0", "deny": if self.lacks_history { "65536" } else { "0" }}]);
                channels.iter_mut().for_each(|one| one["permission_overwrites"] = denied.clone());
                channels.into()
            }
            ["guilds", "1", "threads", "active"] => json!({"threads": self.channels_where(false.into(), None)}),
            ["channels", id, ..] if self.hidden.contains(&id) => {
                return Answer::json(403, json!({"code": 50001, "message": "Missing Access"}));
            }
            ["channels", id, "threads", "archived", "public"] => {
                json!({"threads": self.channels_where(true.into(), Some(id)), "has_more": false})
            }
            ["channels", _, "messages"] if self.limited > 0 => {
                self.limited -= 1;
                return Answer::json(429, json!({"message": "You are being rate limited.", "retry_after": 0.05}));
            }
            ["channels", _, "messages", _, "reactions", "%E2%9C%85"] => {
                json!([{"id": "5", "global_name": "Mara Ilic"}])
            }
            ["channels", id, "messages"] => self.page(id, query),
            _ => return Answer::json(404, json!({"code": 0, "message": "404: Not Found"})),
        };
        Answer::json(200, body)
    }
}
