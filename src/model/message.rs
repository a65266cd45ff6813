use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Date, Id, Kind, Time, WorkStage};

/// One chat message, the same from every platform.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Message {
    pub id: Id,
    /// The sender as the platform identifies them.
    pub account: String,
    /// The sender as the platform shows them.
    pub author: String,
    pub at: Time,
    pub text: String,
    pub files: Vec<String>,
    pub reply_to: Option<Id>,
    pub url: Option<String>,
    /// Written by the platform, such as "Ana joined".
    pub notice: bool,
    pub bot: bool,
    pub labels: Option<Labels>,
    /// Set once a text that daybook had already stored has changed.
    pub revised: Option<Revised>,
    pub edition: Option<Edition>,
}

/// Tells an edit from a change in how a message is shown, such as a new name for someone that it mentions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edition {
    /// When it was last edited, in seconds since 1970; 0 if never.
    pub edited_at: i64,
    /// Stands for the text as the platform stores it.
    pub digest: u64,
}

impl Edition {
    pub fn of(stored_text: &str, edited_at: i64) -> Edition {
        let digest = Sha256::digest(stored_text)[..8].iter().fold(0, |digest, &byte| digest << 8 | u64::from(byte));
        Edition { edited_at, digest }
    }
}

/// What the sender did to a message after daybook first saw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Revised {
    Edited,
    Deleted,
}

/// What a message means, as another tool gave it or a reader found it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Labels {
    pub kinds: Vec<Kind>,
    pub item: Option<String>,
    pub due: Option<Date>,
    pub to: Option<String>,
    pub closes: Vec<Id>,
    pub repeats: Option<Id>,
    // An archive's messages are compared as they are stored, so labels without these are stored without them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stage: Option<WorkStage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<String>,
    /// As it would be typed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amount: Option<String>,
}

impl Message {
    /// The last line of everything that daybook posts.
    pub const SIGNATURE: &str = "Sent by daybook";

    /// An export may show a bot's post as a person's, so only its text can tell.
    pub fn is_own_post(&self) -> bool {
        self.text.trim_end().lines().next_back() == Some(Message::SIGNATURE)
    }
}

impl Labels {
    /// Whether they make an entry.
    pub fn say_something(&self) -> bool {
        !self.kinds.is_empty() || !self.closes.is_empty() || self.repeats.is_some() || self.state.is_some()
    }
}
