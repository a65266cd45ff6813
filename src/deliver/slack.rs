//! Slack, through an incoming webhook or `chat.postMessage`.

use reqwest::Method;
use serde_json::{Value, json};

use super::{
    Address, Dialect, Failure, Platform, Post, Retry,
    web::{UNTRIED, Web},
};
use crate::{config::Output, http::Repeat};

const BASE: &str = "https://slack.com/api";

pub struct Slack;

impl Platform for Slack {
    fn shape(&self) -> (Dialect, usize) {
        (Dialect::Slack, 4000)
    }

    fn payload(&self, output: &Output, post: &Post) -> Value {
        let mut payload = json!({"text": Dialect::Slack.spell(post), "unfurl_links": false, "unfurl_media": false});
        if let Some(channel) = &output.channel {
            payload["channel"] = json!(channel);
        }
        payload
    }

    fn deliver(&self, to: Address, payload: &Value, _: &str) -> Result<(), Failure> {
        let web = Web::open(to, BASE)?;
        if !to.output.has_url() {
            return call(&web, "/chat.postMessage", payload, Repeat::Harmful);
        }
        let reply = web.ask(web.request(Method::POST, "").json(payload), Repeat::Harmful)?;
        web.expect(&reply, "make a new incoming webhook for the channel")
    }

    fn probe(&self, to: Address) -> Result<&'static str, Failure> {
        let web = Web::open(to, BASE)?;
        if to.output.has_url() {
            return Ok(UNTRIED);
        }
        call(&web, "/auth.test", &json!({}), Repeat::Harmless).map(|()| "Slack accepts its token")
    }
}

/// Slack's refusals come with status 200.
fn call(web: &Web, method: &str, payload: &Value, repeat: Repeat) -> Result<(), Failure> {
    let reply = web.ask(web.request(Method::POST, method).bearer_auth(web.secret.expose()).json(payload), repeat)?;
    let answer = reply.json();
    let hint = match answer["error"].as_str().unwrap_or_default() {
        _ if answer["ok"] == true => return Ok(()),
        "not_in_channel" | "channel_not_found" => "check `channel`, and invite the app there with /invite",
        "is_archived" => "name a channel that is in use",
        "missing_scope" => "give the app the scope chat:write, and install it again",
        "ratelimited" | "internal_error" | "fatal_error" | "service_unavailable" if reply.is_success() => {
            return Err(Failure { retry: Retry::Soon, ..web.failure(&reply, "that should pass") });
        }
        _ => "check the token",
    };
    Err(web.failure(&reply, hint))
}
