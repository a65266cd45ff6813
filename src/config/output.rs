//! The settings under `outputs`. docs/digests.md describes each key.

use std::collections::{BTreeSet, HashSet};

use lettre::message::Mailbox;
use reqwest::Url;
use serde::{Deserialize, Serialize};

use super::{
    Config,
    load::{is_variable_name, listed, one_or_list},
};
use crate::{
    model::{Audience, Diagnostic},
    yaml::File,
};

/// In a list of outputs, this stands for all of the studio's own.
pub const ALL_OUTPUTS: &str = "all";

/// One flat struct serves every type, because errors inside a tagged enum lose their line.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Output {
    pub name: String,
    pub r#type: OutputType,
    /// A client's output takes that client's updates and nothing else.
    #[serde(default)]
    pub audience: Audience,
    /// Empty for all.
    #[serde(default, deserialize_with = "one_or_list")]
    pub projects: Vec<String>,
    pub person: Option<String>,
    /// Of what it is sent, if that is not the studio's or the project's.
    pub language: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub alerts: bool,

    pub base_url: Option<String>,
    pub url_env: Option<String>,
    pub url_file: Option<String>,
    pub token_env: Option<String>,
    pub token_file: Option<String>,
    pub channel: Option<String>,
    pub chat: Option<String>,
    pub topic: Option<i64>,
    pub room: Option<String>,

    pub user: Option<String>,
    pub password_env: Option<String>,
    pub password_file: Option<String>,
    pub from: Option<String>,
    #[serde(default, deserialize_with = "one_or_list")]
    pub to: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OutputType {
    Webhook,
    Slack,
    Telegram,
    Discord,
    Matrix,
    #[serde(alias = "smtp", alias = "email")]
    Mail,
}

impl Output {
    pub fn is_for_client(&self) -> bool {
        self.audience == Audience::Client
    }

    pub fn takes(&self, project: Option<&str>) -> bool {
        self.projects.is_empty() || self.projects.iter().any(|taken| Some(taken.as_str()) == project)
    }

    pub fn has_url(&self) -> bool {
        self.url_env.is_some() || self.url_file.is_some()
    }

    pub fn has_token(&self) -> bool {
        self.token_env.is_some() || self.token_file.is_some()
    }

    /// The keys that its type needs, and those that it can also take.
    fn keys(&self) -> (&[&str], &[&str]) {
        match self.r#type {
            OutputType::Webhook | OutputType::Discord => (&["url_env"], &[]),
            OutputType::Slack if self.has_url() => (&["url_env"], &[]),
            OutputType::Slack => (&["token_env", "channel"], &["base_url"]),
            OutputType::Telegram => (&["token_env", "chat"], &["base_url", "topic"]),
            OutputType::Matrix => (&["base_url", "token_env", "room"], &[]),
            OutputType::Mail if self.has_token() => (&["base_url", "from", "to", "user", "token_env"], &[]),
            OutputType::Mail if self.user.is_some() || self.password_env.is_some() || self.password_file.is_some() => {
                (&["base_url", "from", "to", "user", "password_env"], &[])
            }
            OutputType::Mail => (&["base_url", "from", "to"], &[]),
        }
    }

    /// Which keys are set. A secret counts as `NAME_env` also where it is in a file.
    fn given(&self) -> Vec<&'static str> {
        let has = |value: &Option<String>| value.as_ref().is_some_and(|value| !value.trim().is_empty());
        let keys = [
            ("base_url", has(&self.base_url)),
            ("url_env", self.has_url()),
            ("token_env", has(&self.token_env) || has(&self.token_file)),
            ("channel", has(&self.channel)),
            ("chat", has(&self.chat)),
            ("topic", self.topic.is_some()),
            ("room", has(&self.room)),
            ("user", has(&self.user)),
            ("password_env", has(&self.password_env) || has(&self.password_file)),
            ("from", has(&self.from)),
            ("to", !self.to.is_empty()),
        ];
        keys.into_iter().filter(|(_, is_given)| *is_given).map(|(key, _)| key).collect()
    }

    /// The environment variables that hold its secrets.
    fn variables(&self) -> impl Iterator<Item = &str> {
        [&self.url_env, &self.token_env, &self.password_env].into_iter().flatten().map(String::as_str)
    }

    fn service_fault(&self) -> Option<String> {
        let ((needed, optional), given) = (self.keys(), self.given());
        if let Some(key) = needed.iter().find(|key| !given.contains(key)) {
            let hint = if ["channel", "chat", "room"].contains(key) { ", in quotes" } else { "" };
            return Some(format!("needs `{key}`; add it{hint} (docs/digests.md has examples)"));
        }
        if let Some(key) = given.iter().find(|key| !needed.contains(key) && !optional.contains(key)) {
            return Some(format!("has no use for `{key}`; remove it, or change `type`"));
        }
        if !self.variables().all(is_variable_name) {
            return Some("has a secret where a name belongs; a key that ends in _env names a variable".to_owned());
        }
        let schemes = if self.r#type == OutputType::Mail { ["smtps", "smtp"] } else { ["https", "http"] };
        let is_address = |url: Url| schemes.contains(&url.scheme()) && url.has_host() && !url.authority().contains('@');
        if self.base_url.as_ref().is_some_and(|url| !Url::parse(url).is_ok_and(is_address)) {
            return Some(format!("needs a `base_url` such as {}://host.example.org, with no login in it", schemes[0]));
        }
        if self.room.as_ref().is_some_and(|room| !room.starts_with('!')) {
            return Some("needs the room's ID, which starts with `!` and is in the room's settings".to_owned());
        }
        let wrong = self.from.iter().chain(&self.to).find(|address| address.parse::<Mailbox>().is_err())?;
        Some(format!("has `{wrong}` as a mail address; write one such as mara@example.com, and several as a list"))
    }

    fn audience_fault(&self) -> Option<&'static str> {
        match self.audience {
            Audience::Internal => None,
            Audience::Vendor => Some("cannot be for a vendor; use `audience: internal` or `audience: client`"),
            Audience::Client if self.projects.len() != 1 => {
                Some("is for a client; name their one project in `projects`")
            }
            Audience::Client if self.alerts || self.person.is_some() => {
                Some("is for a client, who gets only updates; remove `alerts` and `person`")
            }
            Audience::Client => None,
        }
    }
}

impl Config {
    /// Every environment variable that must hold a secret.
    pub fn secret_variables(&self) -> BTreeSet<&str> {
        let sources = self.sources.iter().flat_map(|source| [&source.token_env, &source.password_env]);
        let others = sources.chain([&self.reader.key_env, &self.ping_url_env]).flatten().map(String::as_str);
        self.outputs.iter().flat_map(Output::variables).chain(others).collect()
    }

    pub(super) fn check_outputs(&self, file: &File) -> Result<(), Diagnostic> {
        let mut names = HashSet::new();
        for (index, output) in self.outputs.iter().enumerate() {
            let name = &output.name;
            let cause = if name.trim().is_empty() || name == ALL_OUTPUTS {
                Some("needs another name".to_owned())
            } else if !names.insert(name) {
                Some("is listed twice; rename or remove one".to_owned())
            } else {
                output.service_fault().or(output.audience_fault().map(str::to_owned))
            };
            if let Some(cause) = cause {
                return Err(file.fault(&format!("outputs/{index}/name"), format!("the output `{name}` {cause}")));
            }
            for (nth, project) in output.projects.iter().enumerate() {
                listed(file, &format!("outputs/{index}/projects/{nth}"), project, "projects", &self.projects)?;
            }
            if let Some(person) = &output.person {
                listed(file, &format!("outputs/{index}/person"), person, "people", &self.people)?;
            }
        }
        Ok(())
    }
}
