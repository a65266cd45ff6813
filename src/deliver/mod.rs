//! Posts out. One file a platform.

mod dialect;
mod discord;
mod mail;
mod matrix;
pub mod outbox;
pub mod ping;
mod post;
mod slack;
mod telegram;
mod web;
mod webhook;

pub use dialect::Dialect;
pub use post::{Post, fingerprint};

use std::{path::Path, time::Duration};

use serde_json::Value;

use crate::config::{Output, OutputType};

/// A service that takes posts.
pub trait Platform {
    /// How it spells a message, and how many UTF-16 units of that fit in one.
    fn shape(&self) -> (Dialect, usize);

    /// The message as the service gets it. That needs no secret.
    fn payload(&self, output: &Output, post: &Post) -> Value;

    /// `key` is the same when a send is tried again, for the services that can tell a repeat by it.
    fn deliver(&self, to: Address, payload: &Value, key: &str) -> Result<(), Failure>;

    /// Tries all that can be tried without posting, and says what that was.
    fn probe(&self, to: Address) -> Result<&'static str, Failure>;
}

/// An output, and the folder from which its secret files are found.
#[derive(Clone, Copy)]
pub struct Address<'a> {
    pub output: &'a Output,
    pub folder: &'a Path,
}

/// Why something did not go. It holds no secret.
#[derive(Debug)]
pub struct Failure {
    pub cause: String,
    pub retry: Retry,
}

/// When what failed may be tried again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Retry {
    Soon,
    /// The service has asked for this much quiet.
    After(Duration),
    /// The service has refused, and will until a person mends something.
    Seldom,
}

pub fn platform(output: &Output) -> &'static dyn Platform {
    match output.r#type {
        OutputType::Webhook => &webhook::Webhook,
        OutputType::Slack => &slack::Slack,
        OutputType::Telegram => &telegram::Telegram,
        OutputType::Discord => &discord::Discord,
        OutputType::Matrix => &matrix::Matrix,
        OutputType::Mail => &mail::Mail,
    }
}

/// What went wrong before the service was asked, such as a secret that is not set.
impl From<anyhow::Error> for Failure {
    fn from(cause: anyhow::Error) -> Failure {
        Failure { cause: format!("{cause:#}"), retry: Retry::Soon }
    }
}
