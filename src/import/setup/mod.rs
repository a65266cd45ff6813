//! Guesses a studio's settings from its export: for the first `daybook.yaml`, and later for `suggestions.yaml`.

mod guess;
mod items;
mod yaml;

pub use guess::may_be_a_clients;
pub use yaml::{starter, suggestions};

use std::collections::BTreeMap;

use crate::{
    clock::Zone,
    journal::Studio,
    model::{Date, Message, Time},
    source::Account,
};

/// What an export shows about who talks where.
#[derive(Default)]
pub struct Survey {
    /// By key.
    pub chats: BTreeMap<String, Seen>,
    /// By ID.
    pub accounts: BTreeMap<String, Account>,
    /// One time from each day, with the offset that the export gave it.
    times: BTreeMap<Date, Time>,
    /// The guess that times without a zone were read in, and that the settings must therefore name.
    pub wall_zone: Option<Zone>,
}

/// What an export shows about one chat.
pub struct Seen {
    pub name: String,
    sounds: guess::Sounds,
    /// How many messages each person's account sent.
    pub senders: BTreeMap<String, usize>,
    /// How much more each account speaks as one who makes the work than as one who orders it.
    making: BTreeMap<String, i64>,
}

impl Seen {
    pub(super) fn named(name: &str) -> Seen {
        Seen {
            name: name.to_owned(),
            sounds: guess::Sounds::of(name),
            senders: BTreeMap::new(),
            making: BTreeMap::new(),
        }
    }
}

impl Survey {
    /// Of messages that are in the archive already, which does not know who is a guest.
    pub fn of(studio: &Studio, messages: &[Message]) -> Survey {
        let mut survey = Survey::default();
        for message in messages {
            let key = message.id.chat();
            survey.chats.entry(key.to_owned()).or_insert_with(|| Seen::named(studio.chat_name(key)));
            survey.see(message);
        }
        survey
    }

    pub(super) fn fix_zone(&mut self) -> Zone {
        let zone = self.wall_zone.clone().unwrap_or_else(|| self.likely_zone());
        self.wall_zone.insert(zone).clone()
    }

    pub(super) fn see(&mut self, message: &Message) {
        self.times.entry(message.at.date_naive()).or_insert(message.at);
        let Some(chat) = self.chats.get_mut(message.id.chat()).filter(|_| !message.notice && !message.bot) else {
            return;
        };
        *chat.senders.entry(message.account.clone()).or_default() += 1;
        *chat.making.entry(message.account.clone()).or_default() += guess::making(message);
        let unlisted = || Account { id: message.account.clone(), name: message.author.clone(), ..Account::default() };
        self.accounts.entry(message.account.clone()).or_insert_with(unlisted);
    }
}
