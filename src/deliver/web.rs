//! What the outputs that speak HTTP share.

use std::time::Duration;

use anyhow::{Context, Result};
use reqwest::{Method, blocking::RequestBuilder};

use super::{Address, Failure, Retry};
use crate::{
    http::{Client, Repeat, Reply, Secret},
    model::words::shorten,
};

pub const UNTRIED: &str = "its URL is set; only a post would show whether it works";
const TIMEOUT: Duration = Duration::from_secs(30);

pub struct Web {
    client: Client,
    /// The secret URL, or the service's base with no slash at its end.
    base: String,
    /// That URL, or the token.
    pub secret: Secret,
}

impl Web {
    /// By the output's secret URL if it has one, and else by its token.
    pub fn open(Address { output, folder }: Address, usual_base: &str) -> Result<Web> {
        let url = Secret::named(output.url_env.as_deref(), output.url_file.as_deref(), folder)?;
        let token = Secret::named(output.token_env.as_deref(), output.token_file.as_deref(), folder)?;
        let base = output.base_url.as_deref().unwrap_or(usual_base).trim_end_matches('/');
        let base = url.as_ref().map_or(base, Secret::expose).to_owned();
        let secret = url.or(token).context("it names no secret")?;
        Ok(Web { client: Client::new(&base, std::slice::from_ref(&secret), TIMEOUT)?, base, secret })
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, &format!("{}{path}", self.base))
    }

    /// Any answer, whatever its status.
    pub fn ask(&self, request: RequestBuilder, repeat: Repeat) -> Result<Reply, Failure> {
        self.client.send(request, repeat).map_err(|cause| Failure { cause: cause.to_string(), retry: Retry::Soon })
    }

    /// Fails unless the status is one of success. `hint` says what to do about a refusal.
    pub fn expect(&self, reply: &Reply, hint: &str) -> Result<(), Failure> {
        if reply.is_success() { Ok(()) } else { Err(self.failure(reply, hint)) }
    }

    pub fn failure(&self, reply: &Reply, hint: &str) -> Failure {
        let retry = match reply.status {
            429 => reply.retry_after().map_or(Retry::Soon, Retry::After),
            408 | 500.. => Retry::Soon,
            _ => Retry::Seldom,
        };
        // Only what is plainly a reason is kept, since a server may echo the post or the secret path.
        let (json, body) = (reply.json(), String::from_utf8_lossy(&reply.body));
        let is_code = body.len() <= 40 && body.chars().all(|c| c.is_ascii_alphabetic() || "_ ".contains(c));
        let said = ["error", "description", "message"].iter().find_map(|key| json[key].as_str());
        let said = said.or(is_code.then_some(&*body)).filter(|said| !said.is_empty() && !self.holds_path(said));
        let said = said.map_or(String::new(), |said| format!(" ({})", shorten(&self.client.redact(said), 120)));
        let hint = if (300..400).contains(&reply.status) { "it has moved, so use its new address" } else { hint };
        let hint = if retry == Retry::Seldom { format!("; {hint}") } else { String::new() };
        Failure { cause: format!("it answered {}{said}{hint}", reply.status), retry }
    }

    fn holds_path(&self, text: &str) -> bool {
        reqwest::Url::parse(self.secret.expose())
            .is_ok_and(|url| url.has_host() && url.path().len() > 1 && text.contains(url.path()))
    }
}
