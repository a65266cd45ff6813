//! Calls to Slack, whose errors come as `ok: false` with a code.

use std::fmt;

use anyhow::{Result, bail};
use serde_json::Value;

use crate::{
    config::SourceSettings,
    http::Secret,
    source::{
        json::members,
        live::{
            api::{Api, RATE_LIMITED},
            text,
        },
    },
};

/// Slack's Web API, with a token.
pub struct Client(Api);

/// An answer with `ok: false`.
#[derive(Debug)]
pub struct Refused {
    pub code: String,
    /// The scope that is missing.
    needed: String,
}

impl Client {
    pub fn new(settings: &SourceSettings, token: &Secret) -> Result<Client> {
        let api = Api::new(settings, token, "https://slack.com/api", "")?;
        Ok(Client(api.with("authorization", format!("Bearer {}", token.expose()))))
    }

    pub fn call(&self, method: &str, query: &[(&str, &str)]) -> Result<Value> {
        let body = self.0.get(method, query)?.body;
        match text(&body["error"]) {
            _ if body["ok"] == true => Ok(body),
            "ratelimited" => bail!(RATE_LIMITED),
            _ => Err(Refused { code: self.0.quote(&body["error"]), needed: self.0.quote(&body["needed"]) }.into()),
        }
    }

    /// The page at a cursor, which is then moved on. It is empty at the start and `None` at the end.
    pub fn page(&self, method: &str, query: &[(&str, &str)], cursor: &mut Option<String>) -> Result<Option<Value>> {
        let Some(at) = cursor.take() else { return Ok(None) };
        let paging = [("limit", "200"), ("cursor", &at)];
        let page = self.call(method, &[query, &paging[..if at.is_empty() { 1 } else { 2 }]].concat())?;
        *cursor = Some(text(&page["response_metadata"]["next_cursor"]).to_owned()).filter(|next| !next.is_empty());
        Ok(Some(page))
    }

    /// The members of a list on every page.
    pub fn all(&self, method: &str, query: &[(&str, &str)], list: &str) -> Result<Vec<Value>> {
        let (mut all, mut cursor) = (Vec::new(), Some(String::new()));
        while let Some(page) = self.page(method, query, &mut cursor)? {
            all.extend(members(&page[list]).cloned());
        }
        Ok(all)
    }
}

impl Refused {
    pub fn is_about_token(&self) -> bool {
        ["not_authed", "invalid_auth", "token_revoked", "token_expired", "account_inactive"].contains(&&*self.code)
    }

    pub fn is_shut_out(&self) -> bool {
        ["not_in_channel", "channel_not_found"].contains(&&*self.code)
    }
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Refused { code, needed } = self;
        if self.is_about_token() {
            write!(f, "Slack refuses the token ({code}); install the app again and use its new Bot User OAuth Token")
        } else if code == "missing_scope" {
            write!(f, "the app lacks the scope {needed}; add it under OAuth & Permissions and install the app again")
        } else {
            write!(f, "Slack answers {code}; the next pass tries again")
        }
    }
}

impl std::error::Error for Refused {}
