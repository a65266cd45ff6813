//! Knows a message, or a chat, again where two exports give it different IDs.
//!
//! - In Telegram's basic groups and personal chats every account numbers the messages itself.
//! - A WhatsApp key stands for a message's words, which an edit changes, and a chat has only its file's name.
//! - One mail can come with two sets of recipients, and a Discord thread repeats the message that it hangs from.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Result, bail};

use crate::{
    model::{ChatRecord, Id, Message},
    source::Sample,
    vault::archive::Archive,
};

/// Whether a stored message and a new one are the same.
type Rule = fn(&Message, &Message) -> bool;

/// In each list, surer rules come first. A stored message is paired once, which is what counts occurrences.
const TELEGRAM: [Rule; 6] = [
    |old, new| old.id == new.id && is_same_turn(old, new) && has_same_words(old, new),
    |old, new| is_same_turn(old, new) && has_same_words(old, new),
    |old, new| old.id == new.id && is_same_turn(old, new),
    |old, new| is_same_turn(old, new) && (edited_at(old) > 0 || edited_at(new) > 0),
    // An old export has only wall times, in a zone that it does not name.
    |old, new| is_same_number(old, new) && old.account == new.account && has_same_words(old, new),
    // An HTML export has no editions, and knows a sender only by name.
    |old, new| is_same_number(old, new) && old.edition.and(new.edition).is_none() && old.author == new.author,
];
const WHATSAPP: [Rule; 2] = [
    |old, new| old.id == new.id,
    |old, new| old.account == new.account && !old.notice && (edited_at(old) > 1 || edited_at(new) > 1),
];

fn is_same_turn(old: &Message, new: &Message) -> bool {
    old.at == new.at && old.account == new.account && old.notice == new.notice
}

fn is_same_number(old: &Message, new: &Message) -> bool {
    old.id == new.id && (old.at - new.at).num_hours().abs() <= 26
}

fn has_same_words(old: &Message, new: &Message) -> bool {
    old.text == new.text
        || old.notice
        || old.edition.zip(new.edition).is_some_and(|(old, new)| old.digest == new.digest)
}

fn edited_at(message: &Message) -> i64 {
    message.edition.map_or(0, |edition| edition.edited_at)
}

/// What one export's messages have turned out to be.
#[derive(Default)]
pub struct Matcher {
    /// The archive's last row before this export, whose own messages must not be taken for each other.
    last_row: Option<i64>,
    /// The IDs that the export gave, and the ones that stand.
    moved: HashMap<Id, Id>,
    /// The WhatsApp senders that had another name in an earlier export.
    renamed: HashMap<String, String>,
}

impl Matcher {
    /// Gives messages from one minute of one chat the IDs that they already have in the archive.
    pub fn match_ids(&mut self, messages: &mut [Message], archive: &Archive) -> Result<()> {
        let Some(first) = messages.first() else { return Ok(()) };
        match first.id.platform() {
            "mail" => messages.iter_mut().try_for_each(|message| self.mail(message, archive)),
            "discord" => messages.iter_mut().try_for_each(|message| by_key(message, archive)),
            // Supergroups and channels have one numbering, and so links.
            "telegram" if messages.iter().any(|message| message.url.is_none()) => self.telegram(messages, archive),
            "whatsapp" => self.whatsapp(messages, archive),
            _ => Ok(()),
        }
    }

    /// The key of a mail without a Message-ID stands for its words, of which an earlier parser may have found fewer.
    fn mail(&mut self, message: &mut Message, archive: &Archive) -> Result<()> {
        let is_digest = |id: &Id| id.key().len() == 16 && id.key().bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_digest(&message.id) && archive.get_anywhere(&message.id)?.is_none() {
            let stored = self
                .stored(std::slice::from_ref(message), archive, |id| id.chat() == message.id.chat() && is_digest(id))?;
            let is_same = |old: &Message| {
                is_same_turn(old, message) && (old.parser < message.parser || old.text.starts_with(&message.text))
            };
            if let Some(old) = stored.into_iter().find(is_same) {
                message.id = old.id;
            }
        }
        by_key(message, archive)
    }

    fn telegram(&mut self, messages: &mut [Message], archive: &Archive) -> Result<()> {
        // A group that became a supergroup has its earlier messages there too, under negative numbers.
        let is_moved = |id: &Id| id.key().starts_with('-');
        let (chat, has_moved) = (messages[0].id.chat().to_owned(), messages.iter().any(|it| is_moved(&it.id)));
        let is_rival = |id: &Id| id.chat() == chat || (id.platform() == "telegram" && (has_moved || is_moved(id)));
        let stored = self.stored(messages, archive, is_rival)?;
        let pairs = pair(&stored, messages, &TELEGRAM);
        for (message, old) in messages.iter_mut().zip(pairs).filter(|(message, _)| message.url.is_none()) {
            let id = match old {
                Some(old) => old.id.clone(),
                None if stored.iter().any(|other| other.id == message.id) => {
                    Id::new(&chat, &format!("{}-{}", message.id.key(), message.at.timestamp()))
                }
                None => message.id.clone(),
            };
            if id != message.id {
                self.moved.insert(std::mem::replace(&mut message.id, id.clone()), id);
            }
            message.reply_to = message.reply_to.take().map(|parent| self.moved.get(&parent).cloned().unwrap_or(parent));
        }
        Ok(())
    }

    /// A renamed contact keeps the account that they were first seen under, and so stays one person.
    fn whatsapp(&mut self, messages: &mut [Message], archive: &Archive) -> Result<()> {
        let chat = messages[0].id.chat().to_owned();
        let stored = self.stored(messages, archive, |id| id.chat() == chat)?;
        for message in messages.iter().filter(|message| !message.notice && message.files.is_empty()) {
            let mut alike = stored.iter().filter(|old| old.text == message.text && !old.text.is_empty());
            if let (Some(old), None) = (alike.next().filter(|old| old.id == message.id), alike.next()) {
                self.renamed.insert(message.account.clone(), old.account.clone());
            }
        }
        for message in messages.iter_mut() {
            if let Some(first) = self.renamed.get(&message.account) {
                message.account.clone_from(first);
            }
        }
        let pairs = pair(&stored, messages, &WHATSAPP);
        for (message, old) in messages.iter_mut().zip(pairs) {
            if let Some(old) = old {
                message.id.clone_from(&old.id);
            }
        }
        Ok(())
    }

    /// The stored messages that have the same IDs, and the rivals from the same minute.
    fn stored(
        &mut self,
        messages: &[Message],
        archive: &Archive,
        is_rival: impl Fn(&Id) -> bool,
    ) -> Result<Vec<Message>> {
        let last_row = self.last_row.map_or_else(|| archive.last_row(), Ok)?;
        self.last_row = Some(last_row);
        let mut stored = archive.in_minute(messages[0].at, last_row)?;
        stored.retain(|old| is_rival(&old.id));
        for message in messages {
            if stored.iter().all(|old| old.id != message.id) {
                stored.extend(archive.get(&message.id)?);
            }
        }
        Ok(stored)
    }
}

/// For each new message, the stored one that it is.
fn pair<'s>(stored: &'s [Message], new: &[Message], rules: &[Rule]) -> Vec<Option<&'s Message>> {
    let (mut free, mut pairs) = (stored.iter().collect::<Vec<_>>(), vec![None; new.len()]);
    for rule in rules {
        for (message, pair) in new.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
            *pair = free.iter().position(|old| rule(old, message)).map(|index| free.remove(index));
        }
    }
    pairs
}

/// A Message-ID or a snowflake is unique beyond its chat.
fn by_key(message: &mut Message, archive: &Archive) -> Result<()> {
    let is_same = |old: &Message| message.id.platform() == "mail" || old.at == message.at;
    if let Some(old) = archive.get_anywhere(&message.id)?.filter(is_same) {
        message.id = old.id;
    }
    if let Some(parent) = message.reply_to.as_ref().map(|id| archive.get_anywhere(id)).transpose()?.flatten() {
        message.reply_to = Some(parent.id);
    }
    Ok(())
}

/// The stored message that a sample stands for. A Telegram number tells little: every chat and account has its own.
pub fn stored_as(sample: &Sample, chat: &str, archive: &Archive) -> Result<Option<Message>> {
    let numbered = archive.get(&Id::new(chat, &sample.key))?;
    if !chat.starts_with("telegram:") {
        return Ok(numbered);
    }
    let is_in_another_zone = |old: &Message| {
        let apart = (old.at - sample.at).num_seconds();
        apart % 900 == 0 && apart.abs() <= 26 * 3600 && old.author == sample.account
    };
    if let Some(old) = numbered.filter(is_in_another_zone) {
        return Ok(Some(old));
    }
    let is_within = |old: &Message| Id::group_of(old.id.chat()).unwrap_or(old.id.chat()) == chat;
    let same_minute = archive.in_minute(sample.at, i64::MAX)?;
    Ok(same_minute.into_iter().find(|old| is_within(old) && old.at == sample.at && old.author == sample.account))
}

/// Whether an export is of this chat: where the two overlap in time, they hold mostly the same messages.
/// One announcement sent to two chats does not make them one, so `least` counts different turns to speak.
pub fn is_of_chat(samples: &[Sample], chat: &str, least: usize, archive: &Archive) -> Result<bool> {
    let mut shared: Vec<(&Sample, i64)> = Vec::new();
    for sample in samples {
        shared.extend(stored_as(sample, chat, archive)?.map(|old| (sample, old.at.timestamp())));
    }
    let turns: BTreeSet<_> = shared.iter().map(|(sample, _)| (sample.at.timestamp() / 60, &sample.account)).collect();
    let (Some((first, from)), Some((last, to))) = (shared.first(), shared.last()) else { return Ok(false) };
    let between = samples.iter().filter(|sample| (first.position..=last.position).contains(&sample.position)).count();
    let exported = last.position - first.position + 1;
    Ok(turns.len() >= least && shared.len() * 2 > between && archive.count_in(chat, *from, *to)? <= exported * 2)
}

/// Fails if an export has this chat's messages at other times, as from a phone in another zone: it would double them.
pub fn refuse_shifted(samples: &[Sample], chat: &ChatRecord, archive: &Archive) -> Result<()> {
    const WIDEST: i64 = 23 * 3600;
    let mut shifts: BTreeMap<i64, BTreeSet<i64>> = BTreeMap::new();
    for sample in samples.iter().filter(|sample| sample.is_long) {
        let (at, words) = (sample.at.timestamp(), sample.key.split_once('-').map_or("", |(_, words)| words));
        for stored in archive.ending_between(&chat.key, words, at - WIDEST, at + WIDEST)? {
            shifts.entry(at / 60 - stored.at.timestamp() / 60).or_default().insert(at / 60);
        }
    }
    let is_zones = |shift: i64| shift != 0 && shift % 15 == 0;
    match shifts.iter().max_by_key(|(_, minutes)| minutes.len()) {
        Some((&shift, minutes)) if is_zones(shift) && minutes.len() >= 2 => bail!(
            "it has the messages of {} {} hours {}, so the phone was in another time zone; \
             name that zone, as in --zone Asia/Tokyo",
            chat.name,
            shift.abs() as f64 / 60.0,
            if shift > 0 { "later" } else { "earlier" }
        ),
        _ => Ok(()),
    }
}
