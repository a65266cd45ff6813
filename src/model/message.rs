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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    /// Only those that say yes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reactions: Vec<Reaction>,
    /// Its content has no known shape, so `text` is the platform's own record.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_raw: bool,
    /// What a mail quotes, kept until the mail that it answers shows which of these words are new.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quoted: Option<Quoted>,
    /// The version of the parsers that stored it.
    pub parser: u8,
}

/// The words of a PDF that came with a message.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attachment {
    pub name: String,
    pub text: String,
    /// As it would be typed, such as "€2,400".
    pub total: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reaction {
    pub emoji: String,
    /// Who reacted, as in a message.
    pub account: String,
    pub author: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quoted {
    pub author: Option<String>,
    pub text: String,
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

    /// Raise it when a parser finds words that it once lost: importing again then fills them in, as no edit.
    pub const PARSER: u8 = 1;

    /// Notes a reaction, if it says yes. `emoji` is the sign or a platform's name for it, in any skin tone.
    pub fn react(&mut self, emoji: &str, account: &str, author: &str) {
        let Some(emoji) = Message::yes(emoji) else { return };
        if self.reactions.iter().all(|known| known.account != account) {
            let (emoji, account, author) = (emoji.to_owned(), account.to_owned(), author.to_owned());
            self.reactions.push(Reaction { emoji, account, author });
        }
    }

    /// One of its reactions as a reply to it, or as a deleted one if it was taken back. Few platforms say when a
    /// reaction came, so it has this message's time.
    pub fn reaction(&self, id: &Id) -> Message {
        let reply = Message {
            id: id.clone(),
            at: self.at,
            reply_to: Some(self.id.clone()),
            url: self.url.clone(),
            ..Message::default()
        };
        match self.reactions.iter().find(|reaction| self.id.reaction_by(&reaction.account) == *id).cloned() {
            Some(Reaction { emoji, account, author }) => {
                Message { account, author, text: format!("{emoji} (reaction)"), ..reply }
            }
            None => reply.deleted(),
        }
    }

    /// The plain form of an emoji that says yes.
    pub fn yes(emoji: &str) -> Option<&'static str> {
        let is_variation = |c: char| c == '\u{fe0f}' || ('\u{1f3fb}'..='\u{1f3ff}').contains(&c);
        match emoji.split("::").next()?.trim_end_matches(is_variation) {
            "👍" | "+1" | "thumbsup" | "like" => Some("👍"),
            "✅" | "✔" | "☑" | "white_check_mark" | "heavy_check_mark" | "ballot_box_with_check" => Some("✅"),
            _ => None,
        }
    }

    /// Keeps content of no known shape as it came. It is reported, and no reader is shown it.
    pub fn keep_raw(&mut self, content: &serde_json::Value) {
        (self.text, self.is_raw, self.notice) = (content.to_string(), true, true);
    }

    pub fn is_deleted(&self) -> bool {
        self.revised == Some(Revised::Deleted)
    }

    /// What is left of it once its sender has deleted it.
    pub fn deleted(self) -> Message {
        let Message { id, account, author, at, reply_to, url, bot, .. } = self;
        Message { id, account, author, at, reply_to, url, bot, revised: Some(Revised::Deleted), ..Message::default() }
    }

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
