use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize, Serializer};

use super::Date;

/// Parts a message's key from the account of someone who reacted to it.
const REACTION: &str = "+reaction-";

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

    /// Of someone's reaction to this message.
    pub fn reaction_by(&self, account: &str) -> Id {
        let account: String = account.chars().map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        Id::from(format!("{self}{REACTION}{account}"))
    }

    /// Of the message itself, also if this is a reaction to it.
    pub fn message(&self) -> Id {
        match self.key().rfind(REACTION).filter(|_| !["mail", "jsonl"].contains(&self.platform())) {
            Some(end) => Id::from(&self.text[..self.key + end]),
            None => self.clone(),
        }
    }

    /// The group that a Telegram topic is in. A topic's key is the group's, a slash and its own number.
    pub fn group_of(chat: &str) -> Option<&str> {
        chat.rsplit_once('/')
            .filter(|(_, topic)| chat.starts_with("telegram:") && topic.parse::<u64>().is_ok())
            .map(|(group, _)| group)
    }

    /// This, and each ID that stands for it among others.
    pub fn and_wider(&self) -> impl Iterator<Item = Id> {
        let chats = [self.chat()].into_iter().chain(Id::group_of(self.chat()));
        [self.clone(), self.message()].into_iter().chain(chats.map(Id::whole_chat))
    }

    /// Whether this is `other`, or stands for it among others.
    pub fn covers(&self, other: &Id) -> bool {
        other.and_wider().any(|id| id == *self)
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
