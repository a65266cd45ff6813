//! A live source. docs/sources.md describes each key.

use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use super::load::{is_variable_name, or_empty};
use crate::model::{Date, is_writable};

/// One flat struct serves every type, because errors inside a tagged enum lose their line.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SourceSettings {
    pub name: String,
    pub r#type: SourceType,
    pub base_url: Option<String>,
    pub token_env: Option<String>,
    pub token_file: Option<String>,
    pub user: Option<String>,
    pub password_env: Option<String>,
    pub password_file: Option<String>,
    /// The only chats to read, by name or ID. Without any, all that it can see.
    #[serde(default, deserialize_with = "or_empty")]
    pub chats: Vec<String>,
    #[serde(default, deserialize_with = "or_empty")]
    pub mailboxes: Vec<String>,
    /// The day on which the first reading of a chat starts.
    since: Option<String>,
    /// How long a Slack message is watched for replies and edits.
    pub thread_days: Option<u16>,
    pub path: Option<String>,
}

/// It displays as its variant's name, which is stored in a bookmark's key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
pub enum SourceType {
    Slack,
    Telegram,
    Discord,
    Matrix,
    Imap,
    Folder,
}

impl SourceSettings {
    pub fn since(&self) -> Option<Date> {
        self.since.as_ref()?.parse().ok().filter(|&day| is_writable(day))
    }

    /// What is wrong with it. A value is never repeated, since it may be a secret in the wrong place.
    pub(super) fn fault(&self) -> Option<String> {
        let fault = self.stray_key().or_else(|| self.missing_key()).or_else(|| self.bad_value())?;
        Some(format!("the source `{}` {fault}", self.name))
    }

    fn stray_key(&self) -> Option<String> {
        use SourceType::*;
        let services = [Slack, Telegram, Discord, Matrix, Imap];
        let keys: [(&str, bool, &[SourceType]); 11] = [
            ("base_url", self.base_url.is_some(), &services),
            ("token_env", self.token_env.is_some(), &services),
            ("token_file", self.token_file.is_some(), &services),
            ("user", self.user.is_some(), &[Imap]),
            ("password_env", self.password_env.is_some(), &[Imap]),
            ("password_file", self.password_file.is_some(), &[Imap]),
            ("chats", !self.chats.is_empty(), &services),
            ("mailboxes", !self.mailboxes.is_empty(), &[Imap]),
            ("since", self.since.is_some(), &[Slack, Discord, Matrix, Imap]),
            ("thread_days", self.thread_days.is_some(), &[Slack]),
            ("path", self.path.is_some(), &[Folder]),
        ];
        let (key, ..) = keys.iter().find(|(_, is_set, types)| *is_set && !types.contains(&self.r#type))?;
        let own: Vec<&str> = keys.iter().filter(|(.., types)| types.contains(&self.r#type)).map(|key| key.0).collect();
        Some(format!("has no use for `{key}`; its type takes {}", own.join(", ")))
    }

    fn missing_key(&self) -> Option<String> {
        let has_one = |env: &Option<String>, file: &Option<String>| env.is_some() != file.is_some();
        let secrets = [&self.password_env, &self.password_file, &self.token_env, &self.token_file];
        let needed = match self.r#type {
            SourceType::Folder if self.path.is_none() => "`path`, such as inbox",
            SourceType::Folder => return None,
            SourceType::Matrix if self.base_url.is_none() => "`base_url`, such as https://matrix.example.org",
            SourceType::Imap if self.base_url.is_none() => "`base_url`, such as imaps://mail.example.org",
            SourceType::Imap if self.user.is_none() => "`user`, the name to log in with",
            SourceType::Imap if secrets.into_iter().flatten().count() == 1 => return None,
            SourceType::Imap => "one of `password_env` and `password_file` or, for OAuth, `token_env` and `token_file`",
            _ if has_one(&self.token_env, &self.token_file) => return None,
            _ => "either `token_env` or `token_file`, to say where its token is",
        };
        Some(format!("needs {needed}"))
    }

    fn bad_value(&self) -> Option<String> {
        let schemes = if self.r#type == SourceType::Imap { ["imaps", "imap"] } else { ["https", "http"] };
        let address = self.base_url.as_deref().map(|url| url.split_once("://").unwrap_or_default());
        if !self.token_env.iter().chain(&self.password_env).all(|name| is_variable_name(name)) {
            Some("must name an environment variable, such as WORK_TOKEN; put the secret itself in that".into())
        } else if address.is_some_and(|(scheme, rest)| !schemes.contains(&scheme) || rest.is_empty()) {
            Some(format!("has a `base_url` that is no address; write one that starts with {}://", schemes[0]))
        } else if address.is_some_and(|(_, rest)| rest.contains('@')) {
            Some("has a login in its `base_url`; leave it out, since this file goes into git".into())
        } else if self.chats.iter().chain(&self.mailboxes).any(|name| name.trim().is_empty()) {
            Some("lists an empty name; put a name in quotes if it starts with #".into())
        } else if self.since.is_some() && self.since().is_none() {
            Some("has a `since` that is no date; write it year first, as in 2026-05-01".into())
        } else if self.path.as_deref().is_some_and(is_vaults_own) {
            Some("cannot use a folder that holds the vault's own files; give it a `path` such as inbox".into())
        } else {
            None
        }
    }
}

fn is_vaults_own(path: &str) -> bool {
    const OWN: [&str; 8] =
        ["memory", "templates", "schedules", "agent-memory", "context", "sessions", ".daybook", ".git"];
    let mut parts = Path::new(path).components().filter(|part| *part != Component::CurDir);
    parts.next().is_none_or(|first| OWN.iter().any(|own| first.as_os_str() == *own))
}
