use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize, Serializer};

use super::Date;

/// The source of a line: `<platform>:<chat key>/<message key>`, or `hand:<day>/<n>` for something a person did.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(from = "String")]
pub struct Id {
    text: Arc<str>,
    /// Where the message key starts.
    key: usize,
}

impl<T: AsRef<str>> From<T> for Id {
    /// For a text that is known to be an ID; see [`Id::parse`].
    fn from(text: T) -> Id {
        let text = text.as_ref();
        Id { key: text.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1), text: text.into() }
    }
}

impl Id {
    /// `chat` includes its platform. A slash in the key is encoded, so that the last slash always ends the chat.
    pub fn new(chat: &str, key: &str) -> Id {
        Id::from(format!("{chat}/{}", if key == "*" { "%2A".to_owned() } else { key.replace('/', "%2F") }))
    }

    pub fn hand(day: Date, number: usize) -> Id {
        Id::from(format!("hand:{day}/{number}"))
    }

    /// The chat that coding agents' conversations in a project count as. No real chat is likely to share its name, and
    /// with it an audience.
    pub fn agents_in(project: &str) -> String {
        format!("agent:{project}-agents")
    }

    /// Stands for every message of a chat.
    pub fn whole_chat(chat: &str) -> Id {
        Id::from(format!("{chat}/*"))
    }

    pub fn parse(text: &str) -> Option<Id> {
        let (platform, rest) = text.split_once(':')?;
        let (chat, key) = rest.rsplit_once('/')?;
        let is_platform = !platform.is_empty() && platform.bytes().all(|b| b.is_ascii_lowercase());
        (is_platform && !chat.is_empty() && !key.is_empty() && !rest.starts_with("//")).then(|| Id::from(text))
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn platform(&self) -> &str {
        self.text.split_once(':').map_or("", |(platform, _)| platform)
    }

    /// The platform and chat key.
    pub fn chat(&self) -> &str {
        &self.text[..self.key.saturating_sub(1)]
    }

    pub fn key(&self) -> &str {
        &self.text[self.key..]
    }

    pub fn is_hand(&self) -> bool {
        self.text.starts_with("hand:")
    }

    pub fn is_agents(&self) -> bool {
        self.text.starts_with("agent:")
    }

    /// Whether this is `other`, or stands for its whole chat.
    pub fn covers(&self, other: &Id) -> bool {
        self == other || (self.key() == "*" && self.chat() == other.chat())
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&self.text)
    }
}
