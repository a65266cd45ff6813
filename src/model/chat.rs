//! What is known of one chat, in the archive and in the directory.

use serde::{Deserialize, Serialize};

use super::Time;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChatRecord {
    /// With its platform, as in a message's ID. Fixed at first sight.
    pub key: String,
    pub name: String,
    /// Its other names and IDs.
    pub aliases: Vec<String>,
    pub read_to: Time,
    /// The names of the live sources that read it.
    #[serde(default)]
    pub sources: Vec<String>,
    /// Why it is not being read.
    pub trouble: Option<String>,
    /// A thread that not everyone in its channel sees.
    #[serde(default)]
    pub is_private_thread: bool,
}

impl ChatRecord {
    pub fn platform(&self) -> &str {
        self.key.split_once(':').map_or("", |(platform, _)| platform)
    }

    /// Its key, with and without the platform, its name and its aliases.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        let bare = self.key.split_once(':').map_or("", |(_, bare)| bare);
        [&self.key, bare, &self.name].into_iter().chain(self.aliases.iter().map(String::as_str))
    }

    /// A name or ID from the settings as this chat's platform spells it. The Bot API puts `-100` or `-` before a
    /// Telegram group's number, and an export does not.
    pub fn respelt(&self, listed: &str) -> String {
        let (platform, id) = listed.strip_prefix("telegram:").map_or(("", listed), |id| ("telegram:", id));
        let (group, topic) = id.split_at(id.find('/').unwrap_or(id.len()));
        match group.parse::<i64>() {
            Ok(number) if self.platform() == "telegram" => {
                format!("{platform}{}{topic}", ChatRecord::telegram_number(number))
            }
            _ => listed.to_owned(),
        }
    }

    /// Of the Bot API's ID for a chat or a user.
    pub fn telegram_number(id: i64) -> u64 {
        const CHANNEL_BASE: u64 = 1_000_000_000_000;
        let size = id.unsigned_abs();
        if id < 0 && size > CHANNEL_BASE { size - CHANNEL_BASE } else { size }
    }

    /// Takes in another record of the same chat. The one that was read further has the current name.
    pub fn absorb(&mut self, other: &ChatRecord) {
        let former = self.name.clone();
        self.is_private_thread |= other.is_private_thread;
        if other.read_to >= self.read_to {
            (self.name, self.read_to) = (other.name.clone(), other.read_to);
        }
        for alias in other.aliases.iter().chain([&other.name, &former]) {
            if !self.spellings().any(|known| known == alias) {
                self.aliases.push(alias.clone());
            }
        }
    }
}
