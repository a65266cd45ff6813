//! Any URL that takes JSON with a `text`.

use reqwest::Method;
use serde_json::{Value, json};

use super::{
    Address, Dialect, Failure, Platform, Post,
    web::{UNTRIED, Web},
};
use crate::{config::Output, http::Repeat};

pub struct Webhook;

impl Platform for Webhook {
    fn shape(&self) -> (Dialect, usize) {
        (Dialect::Plain, usize::MAX)
    }

    /// Some chats' webhooks refuse a field that they do not know, so there is no other.
    fn payload(&self, _: &Output, post: &Post) -> Value {
        json!({"text": Dialect::Plain.spell(post)})
    }

    fn deliver(&self, to: Address, payload: &Value, key: &str) -> Result<(), Failure> {
        let web = Web::open(to, "")?;
        let request = web.request(Method::POST, "").header("Idempotency-Key", key).json(payload);
        web.expect(&web.ask(request, Repeat::Harmful)?, "check the URL")
    }

    fn probe(&self, to: Address) -> Result<&'static str, Failure> {
        Ok(Web::open(to, "").map(|_| UNTRIED)?)
    }
}
