use std::fmt;

use serde::{Deserialize, Serialize};

use super::Date;

/// The source of a line: `<platform>:<chat key>/<message key>`, or `hand:<day>/<n>` for something a person did.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Id(String);

impl Id {
    /// `chat` includes its platform. A slash in the key is encoded, so that the last slash always ends the chat.
    pub fn new(chat: &str, key: &str) -> Id {
        Id(format!("{chat}/{}", if key == "*" { "%2A".to_owned() } else { key.replace('/', "%2F") }))
    }

    pub fn hand(day: Date, number: usize) -> Id {
        Id(format!("hand:{day}/{number}"))
    }

    /// The chat that coding agents' conversations in a project count as. No real chat is likely to share its name, and
    /// with it an audience.
    pub fn agents_in(project: &str) -> String {
        format!("agent:{project}-agents")
    }

    /// Stands for every message of a chat.
    pub fn whole_chat(chat: &str) -> Id {
        Id(format!("{chat}/*"))
    }

    pub fn parse(text: &str) -> Option<Id> {
        let (platform, rest) = text.split_once(':')?;
        let (chat, key) = rest.rsplit_once('/')?;
        let is_platform = !platform.is_empty() && platform.bytes().all(|b| b.is_ascii_lowercase());
        (is_platform && !chat.is_empty() && !key.is_empty() && !rest.starts_with("//")).then(|| Id(text.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn platform(&self) -> &str {
        self.0.split_once(':').map_or("", |(platform, _)| platform)
    }

    /// The platform and chat key.
    pub fn chat(&self) -> &str {
        self.0.rsplit_once('/').map_or("", |(chat, _)| chat)
    }

    pub fn key(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, key)| key)
    }

    pub fn is_hand(&self) -> bool {
        self.0.starts_with("hand:")
    }

    pub fn is_agents(&self) -> bool {
        self.0.starts_with("agent:")
    }

    /// Whether this is `other`, or stands for its whole chat.
    pub fn covers(&self, other: &Id) -> bool {
        self == other || (self.key() == "*" && self.chat() == other.chat())
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
