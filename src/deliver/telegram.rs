//! Telegram, through a bot.

use reqwest::Method;
use serde_json::{Value, json};

use super::{Address, Dialect, Failure, Platform, Post, web::Web};
use crate::{config::Output, http::Repeat};

pub struct Telegram;

impl Platform for Telegram {
    fn shape(&self) -> (Dialect, usize) {
        (Dialect::Telegram, 4096)
    }

    fn payload(&self, output: &Output, post: &Post) -> Value {
        let mut payload = json!({
            "chat_id": output.chat,
            "text": Dialect::Telegram.spell(post),
            "parse_mode": "HTML",
            "link_preview_options": {"is_disabled": true},
        });
        if let Some(topic) = output.topic {
            payload["message_thread_id"] = json!(topic);
        }
        payload
    }

    fn deliver(&self, to: Address, payload: &Value, _: &str) -> Result<(), Failure> {
        call(to, "sendMessage", payload, Repeat::Harmful)
    }

    fn probe(&self, to: Address) -> Result<&'static str, Failure> {
        call(to, "getChat", &json!({"chat_id": to.output.chat}), Repeat::Harmless).map(|()| "the bot sees its chat")
    }
}

fn call(to: Address, method: &str, payload: &Value, repeat: Repeat) -> Result<(), Failure> {
    let web = Web::open(to, "https://api.telegram.org")?;
    let reply =
        web.ask(web.request(Method::POST, &format!("/bot{}/{method}", web.secret.expose())).json(payload), repeat)?;
    let answer = reply.json();
    let hint = match (reply.status, answer["parameters"]["migrate_to_chat_id"].as_i64()) {
        _ if answer["ok"] == true => return Ok(()),
        (_, Some(chat)) => format!("the group has a new ID, so write `chat: {chat}`"),
        (401 | 404, _) => "check the token".to_owned(),
        _ => "check `chat`, and that the bot is in it".to_owned(),
    };
    Err(web.failure(&reply, &hint))
}
