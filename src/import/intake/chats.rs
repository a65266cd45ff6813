//! Which of the vault's chats an export's chat is, and whether it is read.

use anyhow::{Result, bail};

use super::Importer;
use crate::{
    import::{matching, setup::Seen, topics::Forum},
    model::{Audience, ChatRecord, Id, Message, Side},
    source::{self, Sample},
};

impl Importer<'_> {
    /// Takes a chat that has had other names or IDs, whose settings it keeps. Returns its key.
    pub fn chat_once_called(&mut self, chat: source::Chat, mut aliases: Vec<String>) -> String {
        // Every mail names its chat anew.
        if let Some(key) = chat.id.as_ref().map(|id| format!("{}:{id}", chat.platform))
            && self.chats.get(&key).is_some_and(|(known, is_read)| *is_read && known.name == chat.name && !chat.private)
            && aliases.is_empty()
        {
            return key;
        }
        let key = self.key_of(&chat);
        aliases.extend(chat.id.iter().filter(|id| !key.ends_with(&format!(":{id}"))).cloned());
        // A topic has its group's settings, also where those use a name that the group no longer has.
        if let Some((group, (_, title))) =
            Id::group_of(&key).and_then(|group| self.studio.chat(group)).zip(chat.name.rsplit_once('/'))
        {
            aliases.extend(
                group
                    .aliases
                    .iter()
                    .chain([&group.name])
                    .map(|name| format!("{name}/{title}"))
                    .filter(|name| *name != chat.name),
            );
        }
        let is_private_thread = chat.private && chat.platform == "discord" && chat.name.contains('/');
        let record =
            ChatRecord { key: key.clone(), name: chat.name, aliases, is_private_thread, ..ChatRecord::default() };
        let is_topic = |known: &&ChatRecord| chat.platform == "telegram" && Id::group_of(&known.key) == Some(&key);
        let topics: Vec<ChatRecord> = self.studio.directory().chats.iter().filter(is_topic).cloned().collect();
        for record in topics.into_iter().chain([record]) {
            self.enter(record, chat.private);
        }
        key
    }

    /// Notes a chat of this export, and whether it is to be read.
    fn enter(&mut self, record: ChatRecord, is_private: bool) {
        let key = record.key.clone();
        let listed = self.studio.chat_settings(&key).or(self.studio.settings_for(&record));
        let is_shut = is_private && !self.choices.with_private && listed.is_none();
        let is_read = !is_shut && !listed.is_some_and(|chat| chat.ignore) && !self.is_forgotten(&Id::whole_chat(&key));
        self.intake.private.extend((is_shut && Id::group_of(&key).is_none()).then(|| record.name.clone()));
        if is_read {
            self.intake.survey.chats.entry(key.clone()).or_insert_with(|| Seen::named(&record.name));
        }
        self.chats.insert(key, (record, is_read));
    }

    pub(super) fn is_forgotten(&self, id: &Id) -> bool {
        self.forgotten.covers(id)
            || Id::group_of(id.chat()).is_some_and(|group| self.forgotten.covers(&Id::new(group, id.key())))
    }

    /// Gives a message in a Telegram forum its ID. Returns whether the chat that it was said in is read.
    pub(super) fn place(&mut self, message: &mut Message) -> Result<bool> {
        let mut chat = message.id.chat().to_owned();
        if message.id.platform() == "telegram" {
            let group = Id::group_of(&chat).unwrap_or(&chat).to_owned();
            let within = self.chats.range(format!("{group}/")..format!("{group}0"));
            let topics: Vec<&str> = within.map(|(key, _)| key.as_str()).collect();
            if !topics.is_empty() {
                let is_journalled = &|id: &Id| self.journalled.contains(id);
                chat = self
                    .topics
                    .place(message, &Forum { group: &group, topics, archive: self.archive, is_journalled })?;
            }
        }
        Ok(self.to_read(&chat).is_some())
    }

    /// See [`source::Sink::recognise`].
    pub(super) fn identify(&self, chat: source::Chat, is_named: bool, samples: &[Sample]) -> Result<source::Chat> {
        let named = self.studio.chat(&self.key_of(&chat)).filter(|_| is_named);
        let all = self
            .studio
            .directory()
            .chats
            .iter()
            .filter(|known| known.platform() == chat.platform && Id::group_of(&known.key).is_none());
        let is_rival =
            |known: &&ChatRecord| named.is_none_or(|named| known.key == named.key || known.name == chat.name);
        let rivals: Vec<&ChatRecord> = all.filter(is_rival).collect();
        for known in &rivals {
            if matching::is_of_chat(samples, &known.key, if is_named { 2 } else { 1 }, self.archive)? {
                let name = if is_named { chat.name } else { known.name.clone() };
                return Ok(source::Chat { id: known.key.split_once(':').map(|(_, id)| id.to_owned()), name, ..chat });
            }
        }
        rivals.iter().try_for_each(|known| matching::refuse_shifted(samples, known, self.archive))?;
        if named.is_none() {
            return Ok(chat);
        }
        let mut possible: Vec<&ChatRecord> = Vec::new();
        for known in &rivals {
            possible.extend((!self.is_another_chat(samples, &known.key)?).then_some(*known));
        }
        let id = match possible[..] {
            [] => format!("{}{}", namesake_stem(&chat.name), rivals.len() + 1),
            [known] => known.key.split_once(':').map_or("", |(_, id)| id).to_owned(),
            _ => bail!(
                "more than one chat is called {}, and it shares no message with any of them; export the whole chat",
                chat.name
            ),
        };
        Ok(source::Chat { id: Some(id), ..chat })
    }

    /// Whether an export has none of a known chat's messages, and is not its sequel: the chat has other messages from
    /// within its time, or is with outsiders while only the studio speaks in the export.
    fn is_another_chat(&self, samples: &[Sample], key: &str) -> Result<bool> {
        let (Some(first), Some(last)) = (samples.first(), samples.last()) else { return Ok(false) };
        for sample in samples {
            if matching::stored_as(sample, key, self.archive)?.is_some() {
                return Ok(false);
            }
        }
        let is_ours = |sample: &Sample| {
            self.studio.config.person_called(&sample.account).is_some_and(|person| person.side == Some(Side::Studio))
        };
        let is_with_outsiders = self.studio.chat_settings(key).is_some_and(|chat| chat.audience != Audience::Internal);
        if is_with_outsiders && samples.iter().all(is_ours) {
            return Ok(true);
        }
        // The first and the last minute may be split between two exports.
        Ok(self.archive.count_in(key, first.at.timestamp() + 60, last.at.timestamp() - 60)? > 0)
    }

    /// The key that a chat was given at first sight. Its name finds it only where one of the two sightings has no ID.
    fn key_of(&self, chat: &source::Chat) -> String {
        let by_name = format!("{}:{}", chat.platform, chat.name);
        let known = || self.studio.directory().chats.iter().filter(|known| known.platform() == chat.platform);
        let called = |name: &str| known().find(|known| known.spellings().any(|spelling| spelling == name));
        let found = match &chat.id {
            Some(id) => {
                let keyed = |key: &str| known().find(|known| known.key == key);
                let named = || keyed(&by_name).filter(|_| !id.starts_with(&namesake_stem(&chat.name)));
                keyed(&format!("{}:{id}", chat.platform)).or_else(|| called(id)).or_else(named)
            }
            None => {
                known().find(|known| known.key == by_name || known.name == chat.name).or_else(|| called(&chat.name))
            }
        };
        found
            .map(|known| known.key.clone())
            .or(chat.id.as_ref().map(|id| format!("{}:{id}", chat.platform)))
            .unwrap_or(by_name)
    }
}

/// How the ID of a chat starts that has none of its own, and the name of another.
fn namesake_stem(name: &str) -> String {
    format!("{name}~")
}
