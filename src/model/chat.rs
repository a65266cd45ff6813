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
