use serde_json::{Value, json};

use super::{Query, Service};
use crate::{
    live::{TOKEN, seconds},
    support::double::{Answer, Asked},
};

#[derive(Default)]
pub struct Telegram {
    /// Those that are not confirmed.
    pub updates: Vec<Value>,
    pub last_update: i64,
    pub last_message: i64,
    pub has_privacy_mode: bool,
    pub is_admin: bool,
    /// The status and description with which it refuses `getUpdates`.
    pub error: Option<(u16, String)>,
    /// Whether it answers 429 to whatever would confirm an update.
    pub limits_offsets: bool,
}

impl Telegram {
    /// By Jon, in the supergroup `client`. Returns the message, for more to be set.
    pub fn say(&mut self, at: &str, text: &str) -> &mut Value {
        self.last_message += 1;
        let from = json!({"id": 77, "is_bot": false, "first_name": "Jon", "last_name": "Reyes"});
        let message = json!({"message_id": self.last_message, "date": seconds(at), "chat": Telegram::chat(), "from": from, "text": text});
        self.push("message", message)
    }

    pub fn chat() -> Value {
        json!({"id": -1_005_000_000_001_i64, "type": "supergroup", "title": "client"})
    }

    pub fn push(&mut self, kind: &str, record: Value) -> &mut Value {
        self.last_update += 1;
        self.updates.push(json!({"update_id": self.last_update, kind: record}));
        &mut self.updates.last_mut().unwrap()[kind]
    }
}

fn refuse(status: u16, description: &str) -> Answer {
    let parameters = (status == 429).then(|| json!({"retry_after": 3600}));
    Answer::json(
        status,
        json!({"ok": false, "error_code": status, "description": description, "parameters": parameters}),
    )
}

impl Service for Telegram {
    fn answer(&mut self, path: &str, query: &Query, _: &Asked) -> Answer {
        let offset = query.get("offset").map(|offset| offset.parse::<i64>().unwrap());
        let result = match (path.strip_prefix(&format!("/bot{TOKEN}/")), &self.error) {
            (None, _) => return refuse(401, "Unauthorized"),
            (Some("getMe"), _) => {
                json!({"id": 4242, "is_bot": true, "can_read_all_group_messages": !self.has_privacy_mode})
            }
            (Some("getChatMember"), _) => json!({"status": if self.is_admin { "administrator" } else { "member" }}),
            (Some("getUpdates"), Some((status, description))) => return refuse(*status, description),
            (Some("getUpdates"), _) if self.limits_offsets && offset.is_some() => {
                return refuse(429, "Too Many Requests");
            }
            (Some("getUpdates"), _) => {
                self.updates.retain(|update| update["update_id"].as_i64() >= offset);
                self.updates.iter().take(query["limit"].parse().unwrap()).cloned().collect()
            }
            _ => return refuse(404, "Not Found"),
        };
        Answer::json(200, json!({"ok": true, "result": result}))
    }
}
