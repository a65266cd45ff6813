//! What the services that speak JSON over HTTP have in common.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail, ensure};
use reqwest::Method;
use serde_json::Value;

use crate::{
    config::SourceSettings,
    http::{Client, Repeat, Secret},
    model::words::shorten,
};

/// How long one source may hold up a pass. The next pass goes on from there.
pub const TURN: Duration = Duration::from_secs(300);
pub const OUT_OF_TIME: &str = "not caught up, because there is more than one pass can read; the next pass goes on";
pub const RATE_LIMITED: &str = "not caught up, because the service is limiting requests; the next pass goes on";
pub const TIMEOUT: Duration = Duration::from_secs(30);

/// One source's connection to its service, for one pass.
pub struct Api {
    client: Client,
    base: String,
    headers: Vec<(&'static str, String)>,
    deadline: Instant,
}

/// An answer that is the service's own: JSON, and neither a rate limit nor a server's error.
pub struct Answer {
    pub status: u16,
    pub body: Value,
}

impl Api {
    /// Paths start at the source's `base_url`, or else at `usual`, followed by `prefix`.
    pub fn new(settings: &SourceSettings, secret: &Secret, usual: &str, prefix: &str) -> Result<Api> {
        let is_one_word = secret.expose().bytes().all(|byte| byte.is_ascii_graphic());
        ensure!(is_one_word, "its token has a space or a stray character in it; copy the token alone");
        let base = settings.base_url.as_deref().unwrap_or(usual).trim_end_matches('/');
        Ok(Api {
            client: Client::for_reading(base, std::slice::from_ref(secret), TIMEOUT)?,
            base: format!("{}{prefix}", base.strip_suffix(prefix).unwrap_or(base)),
            headers: Vec::new(),
            deadline: Instant::now() + TURN,
        })
    }

    pub fn with(mut self, header: &'static str, value: String) -> Api {
        self.headers.push((header, value));
        self
    }

    pub fn get(&self, path: &str, query: &[(&str, &str)]) -> Result<Answer> {
        ensure!(Instant::now() < self.deadline, OUT_OF_TIME);
        let request = self.client.request(Method::GET, &format!("{}/{path}", self.base)).query(query);
        let request = self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let reply = self.client.send(request, Repeat::Harmless);
        let reply = reply.map_err(|cause| anyhow!("{cause}; check the network and any `base_url`"))?;
        let (status, body) = (reply.status, reply.json());
        match status {
            429 => bail!(RATE_LIMITED),
            500.. => bail!("the service is failing with HTTP {status}; the next pass tries again"),
            _ if body.is_null() => bail!("the answer, HTTP {status}, is not the service's JSON; check `base_url`"),
            _ => {}
        }
        // Discord says beforehand when the next request would be refused.
        let number = |name: &str| reply.headers.get(name)?.to_str().ok()?.parse::<f64>().ok();
        let wait = number("x-ratelimit-reset-after").filter(|_| number("x-ratelimit-remaining") == Some(0.0));
        std::thread::sleep(
            wait.and_then(|wait| Duration::try_from_secs_f64(wait).ok()).unwrap_or_default().min(TIMEOUT),
        );
        Ok(Answer { status, body })
    }

    /// The service's own words for an error, fit to be shown.
    pub fn quote(&self, said: &Value) -> String {
        shorten(&self.client.redact(said.as_str().unwrap_or("no reason given")), 200)
    }
}
