//! Discord, through a channel's webhook.

use reqwest::Method;
use serde_json::{Value, json};

use super::{Address, Dialect, Failure, Platform, Post, web::Web};
use crate::{config::Output, http::Repeat};

const NO_PREVIEWS: u8 = 4;
const HINT: &str = "make a new webhook in the channel's settings, under Integrations";

pub struct Discord;

impl Platform for Discord {
    fn shape(&self) -> (Dialect, usize) {
        (Dialect::Discord, 2000)
    }

    fn payload(&self, _: &Output, post: &Post) -> Value {
        json!({"content": Dialect::Discord.spell(post), "allowed_mentions": {"parse": []}, "flags": NO_PREVIEWS})
    }

    fn deliver(&self, to: Address, payload: &Value, _: &str) -> Result<(), Failure> {
        let web = Web::open(to, "")?;
        // Without `wait`, a message that is lost raises no error.
        let request = web.request(Method::POST, "").query(&[("wait", true)]).json(payload);
        web.expect(&web.ask(request, Repeat::Harmful)?, HINT)
    }

    fn probe(&self, to: Address) -> Result<&'static str, Failure> {
        let web = Web::open(to, "")?;
        web.expect(&web.ask(web.request(Method::GET, ""), Repeat::Harmless)?, HINT).map(|()| "its webhook exists")
    }
}
