//! The one HTTP client. It retries what is safe to retry, and no secret gets into what it reports.

use std::{io::Read, path::Path, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use chrono::{DateTime, Utc};
use reqwest::{
    Method, Url,
    blocking::{RequestBuilder, Response},
    header::HeaderMap,
    redirect::Policy,
};

use crate::text;

/// Discord asks for this form.
pub const DISCORD_AGENT: &str = concat!("DiscordBot (daybook, ", env!("CARGO_PKG_VERSION"), ")");
const TRIES: u32 = 3;
/// A service that asks for a longer wait is left for the next pass.
const LONGEST_WAIT: Duration = Duration::from_secs(65);
const LARGEST_REPLY: u64 = 64 << 20;

/// A token, key or password. It cannot be printed by accident.
#[derive(Clone)]
pub struct Secret(String);

/// Talks to one service.
pub struct Client {
    inner: reqwest::blocking::Client,
    secrets: Vec<Secret>,
}

/// Any answer, whatever its status.
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

/// A request that got no answer.
#[derive(Debug, thiserror::Error)]
#[error("it did not answer: {cause}")]
pub struct Unanswered {
    /// Whether the service may have acted on it all the same.
    pub may_have_arrived: bool,
    cause: String,
}

/// Whether doing a request twice is as good as doing it once.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeat {
    Harmless,
    /// It is tried again only if it surely did nothing.
    Harmful,
}

impl Secret {
    pub fn new(value: String) -> Secret {
        Secret(value)
    }

    /// The value of a `NAME_env` or `NAME_file` setting, if either is set. A file is found from `folder`.
    pub fn named(env: Option<&str>, file: Option<&str>, folder: &Path) -> Result<Option<Secret>> {
        let (value, place) = match (env, file) {
            (Some(name), _) => (std::env::var(name).unwrap_or_default(), format!("the environment variable {name}")),
            (_, Some(path)) => (text::read(&folder.join(path))?, path.to_owned()),
            _ => return Ok(None),
        };
        ensure!(!value.trim().is_empty(), "{place} is not set or is empty; put the secret there");
        Ok(Some(Secret(value.trim().to_owned())))
    }

    pub fn expose(&self) -> &str {
        &self.0
    }

    /// The text without this secret.
    pub fn redact(&self, text: &str) -> String {
        text.replace(&self.0, "(masked)")
    }
}

/// Must come before any use of rustls.
pub fn prepare_tls() {
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but its successor is a long C build")]
    let provider = rustls::crypto::ring::default_provider();
    _ = provider.install_default();
}

impl Client {
    /// For one service. `secrets` are kept out of its errors. A service on this machine is never reached by proxy.
    pub fn new(base_url: &str, secrets: &[Secret], timeout: Duration) -> Result<Client> {
        // Any other redirect turns a post into a request without a body.
        Client::following(&[307, 308], base_url, secrets, timeout)
    }

    /// The same for a service that is only read.
    pub fn for_reading(base_url: &str, secrets: &[Secret], timeout: Duration) -> Result<Client> {
        Client::following(&[301, 302, 303, 307, 308], base_url, secrets, timeout)
    }

    fn following(statuses: &'static [u16], base_url: &str, secrets: &[Secret], timeout: Duration) -> Result<Client> {
        // A redirect elsewhere would take the key along.
        let same_origin = Policy::custom(|attempt| match attempt.previous() {
            _ if !statuses.contains(&attempt.status().as_u16()) => attempt.stop(),
            [first, rest @ ..] if rest.len() < 5 && first.origin() == attempt.url().origin() => attempt.follow(),
            _ => attempt.stop(),
        });
        let inner = build(base_url, same_origin, timeout)?;
        Ok(Client { inner, secrets: secrets.to_vec() })
    }

    pub fn request(&self, method: Method, url: &str) -> RequestBuilder {
        self.inner.request(method, url)
    }

    /// Waits as long as the service asks, within reason. The last answer is returned even if it is a 429 or a 5xx.
    pub fn send(&self, request: RequestBuilder, repeat: Repeat) -> Result<Reply, Unanswered> {
        for tries in 1..TRIES {
            let Some(copy) = request.try_clone() else { break };
            let result = self.once(copy);
            let backoff = Duration::from_millis(200 << tries);
            let wait = match &result {
                Ok(reply) if reply.status == 429 => Some(reply.retry_after().unwrap_or(backoff)),
                // The service is overloaded, which does not pass within a second.
                Ok(reply) if reply.status == 529 && repeat == Repeat::Harmless => {
                    Some(reply.retry_after().unwrap_or(backoff * 12))
                }
                Ok(reply) if reply.status == 408 || reply.status >= 500 => {
                    (repeat == Repeat::Harmless).then(|| reply.retry_after().unwrap_or(backoff))
                }
                Ok(_) => None,
                Err(failure) => (!failure.may_have_arrived).then_some(backoff),
            };
            match wait.filter(|wait| *wait <= LONGEST_WAIT) {
                Some(wait) => std::thread::sleep(wait),
                None => return result,
            }
        }
        self.once(request)
    }

    /// The text without any of this service's secrets.
    pub fn redact(&self, text: &str) -> String {
        self.secrets.iter().fold(text.to_owned(), |text, secret| secret.redact(&text))
    }

    fn once(&self, request: RequestBuilder) -> Result<Reply, Unanswered> {
        let failed = |may_have_arrived, cause: anyhow::Error| Unanswered {
            may_have_arrived,
            cause: self.redact(&cause.root_cause().to_string()),
        };
        let response = request
            .send()
            .map_err(|cause| failed(!cause.is_connect() && !cause.is_builder(), cause.without_url().into()))?;
        Reply::read(response).map_err(|cause| failed(true, cause))
    }
}

fn build(base_url: &str, redirects: Policy, timeout: Duration) -> Result<reqwest::blocking::Client> {
    let Some(url) = Url::parse(base_url).ok().filter(|url| ["http", "https"].contains(&url.scheme())) else {
        bail!("its address is not a URL; write one that starts with https://");
    };
    prepare_tls();
    let mut builder = reqwest::blocking::Client::builder()
        .redirect(redirects)
        .referer(false)
        .timeout(timeout)
        .connect_timeout(Duration::from_secs(10))
        .user_agent(concat!("daybook/", env!("CARGO_PKG_VERSION")));
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback());
    if is_local {
        builder = builder.no_proxy();
    }
    builder.build().context("cannot set up HTTP")
}

/// Fetches a public file, wherever it has been moved to. `progress` is told the bytes so far and in all.
pub fn download(url: &str, progress: &dyn Fn(u64, u64)) -> Result<Vec<u8>> {
    let response = build(url, Policy::limited(5), Duration::from_secs(120))?.get(url).send();
    let response = response.and_then(Response::error_for_status).map_err(reqwest::Error::without_url)?;
    let total = response.content_length().unwrap_or(0);
    let mut body = response.take(LARGEST_REPLY + 1);
    let mut bytes = Vec::new();
    while (&mut body).take(1 << 18).read_to_end(&mut bytes)? > 0 {
        progress(bytes.len() as u64, total);
    }
    ensure!(bytes.len() as u64 <= LARGEST_REPLY, "it is larger than {} MB", LARGEST_REPLY >> 20);
    Ok(bytes)
}

impl Reply {
    fn read(response: Response) -> Result<Reply> {
        let status = response.status().as_u16();
        let headers = response.headers().clone();
        let mut body = Vec::new();
        response.take(LARGEST_REPLY + 1).read_to_end(&mut body)?;
        ensure!(body.len() as u64 <= LARGEST_REPLY, "its answer is larger than {} MB", LARGEST_REPLY >> 20);
        Ok(Reply { status, headers, body })
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Null if the body is not JSON.
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    /// From the header, or from the body as Discord, Telegram and Matrix put it there.
    pub fn retry_after(&self) -> Option<Duration> {
        let header = self.headers.get("retry-after").and_then(|value| value.to_str().ok());
        let body = self.json();
        let until = |date: &str| {
            Some((DateTime::parse_from_rfc2822(date).ok()?.to_utc() - Utc::now()).as_seconds_f64().max(0.0))
        };
        let header = header.and_then(|value| value.parse().ok().or_else(|| until(value)));
        let in_body = body["retry_after"].as_f64().or(body["parameters"]["retry_after"].as_f64());
        Duration::try_from_secs_f64(header.or(in_body).or(body["retry_after_ms"].as_f64().map(|ms| ms / 1000.0))?).ok()
    }
}
