//! Discord, through a channel's webhook.

use reqwest::{Method, blocking::RequestBuilder};
use serde_json::{Value, json};

use super::{Address, Dialect, Failure, Platform, Post, web::Web};
use crate::{
    config::Output,
    http::{DISCORD_AGENT, Repeat},
};

const NO_PREVIEWS: u8 = 4;
const HINT: &str = "make a new webhook in the channel's settings, under Integrations";
const NEEDS_THREAD: u32 = 220_001;
const FORUM_HINT: &str = "its channel is a forum; add ?thread_id= and the ID of one of its posts to the webhook's URL";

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
        let request = request(&web, Method::POST).query(&[("wait", true)]).json(payload);
        let reply = web.ask(request, Repeat::Harmful)?;
        web.expect(&reply, if reply.json()["code"] == NEEDS_THREAD { FORUM_HINT } else { HINT })
    }

    fn probe(&self, to: Address) -> Result<&'static str, Failure> {
        let web = Web::open(to, "")?;
        web.expect(&web.ask(request(&web, Method::GET), Repeat::Harmless)?, HINT).map(|()| "its webhook exists")
    }
}

fn request(web: &Web, method: Method) -> RequestBuilder {
    web.request(method, "").header("user-agent", DISCORD_AGENT)
}
