//! The inbox of one live source: holds its messages, stores them with its place, and notes how each chat fared.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    clock::Zone,
    config::SourceSettings,
    import::{CLOCKS_DIFFER, Importer},
    model::{ChatRecord, Id, Message, Outage, Time},
    source::{
        Account, Chat, Sink,
        live::{Inbox, OpenChat},
    },
    vault::archive::Archive,
};

/// How far back a first reading goes, unless the source has a `since`.
const FIRST_DAYS: i64 = 30;

/// What the archive keeps for a source. Its times are exact, while those in the files move only with a commit.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Bookmark {
    pub place: Value,
    /// When the source was last read to its end.
    pub read_at: Option<Time>,
    /// By chat key.
    pub read_to: BTreeMap<String, Time>,
    /// The chats that were left out, and have been named.
    pub private: BTreeSet<String>,
    /// By key, the names and IDs that chats have had, so that the settings' word on one outlasts a rename or an upgrade.
    names: BTreeMap<String, BTreeSet<String>>,
}

/// How the reading of one source went.
#[derive(Default)]
pub struct Report {
    pub source: String,
    pub bookmark: Bookmark,
    /// When it was last read to its end, before now.
    pub last_read: Option<Time>,
    /// The names of the chats that were read, by key.
    pub read: BTreeMap<String, String>,
    /// Why the source stopped short, if it did.
    pub failure: Option<String>,
    /// By chat key.
    pub troubles: BTreeMap<String, String>,
    pub faults: Vec<String>,
    pub gaps: Vec<Outage>,
    pub advice: Vec<String>,
    /// The keys of the chats that the settings leave out.
    pub left_out: BTreeSet<String>,
}

pub struct SourceSession<'t, 'h> {
    pub importer: &'t mut Importer<'h>,
    pub report: Report,
    settings: &'t SourceSettings,
    now: Time,
    is_trial: bool,
    held: Vec<Message>,
    /// The chats that are to be read, by key, each read to where it starts.
    opened: BTreeMap<String, ChatRecord>,
    /// The names in the source's `chats` that no chat has had.
    pub unmet: BTreeSet<&'t str>,
    /// The names of the groups that it heard from, and that the source's `chats` lacks.
    pub unchosen: BTreeSet<String>,
}

impl Bookmark {
    /// A source that keeps its name but becomes another starts afresh.
    fn key(settings: &SourceSettings) -> String {
        let SourceSettings { name, r#type, base_url, user, .. } = settings;
        format!("{name} {type} {} {}", base_url.as_deref().unwrap_or_default(), user.as_deref().unwrap_or_default())
    }

    pub(super) fn store(&self, archive: &Archive, settings: &SourceSettings) -> Result<()> {
        archive.store_place(&Bookmark::key(settings), &serde_json::to_string(self)?)
    }
}

impl<'t, 'h> SourceSession<'t, 'h> {
    pub fn new(
        importer: &'t mut Importer<'h>,
        settings: &'t SourceSettings,
        now: Time,
        is_trial: bool,
    ) -> Result<Self> {
        let saved = importer.archive.place(&Bookmark::key(settings))?;
        let bookmark: Bookmark = saved.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
        let own = importer.studio.directory().chats.iter().filter(|chat| chat.sources.contains(&settings.name));
        let in_files = own.filter(|chat| !bookmark.read_to.contains_key(&chat.key)).map(|chat| chat.read_to).max();
        let last_read = bookmark.read_at.or(in_files).map(|at| importer.studio.config.zone.local(at));
        Ok(SourceSession {
            report: Report { source: settings.name.clone(), bookmark, last_read, ..Report::default() },
            unmet: settings.chats.iter().map(String::as_str).collect(),
            unchosen: BTreeSet::new(),
            held: Vec::new(),
            opened: BTreeMap::new(),
            importer,
            settings,
            now,
            is_trial,
        })
    }

    /// `is_chosen` says whether the source wants the chat even if its `chats` does not name it.
    fn admit(&mut self, chat: Chat, is_chosen: bool) -> Result<Option<OpenChat>> {
        let (own_key, name) = (key_of(&chat), chat.name.clone());
        let known = self.importer.studio.chat(&own_key).into_iter().flat_map(ChatRecord::spellings).map(str::to_owned);
        let mut former = self.report.bookmark.names.get(&own_key).cloned().unwrap_or_default();
        let seen = ChatRecord {
            key: own_key.clone(),
            name: name.clone(),
            aliases: known.chain(former.clone()).collect(),
            ..ChatRecord::default()
        };
        let named: Vec<&String> = self.settings.chats.iter().filter(|listed| means(listed, &seen)).collect();
        let is_named = !named.is_empty();
        self.unmet.retain(|name| !named.iter().any(|met| met == name));
        let is_chosen = is_named || is_chosen;
        if !is_chosen && !chat.private && chat.platform == "telegram" && Id::group_of(&own_key).is_none() {
            self.unchosen.insert(format!("{name} ({own_key})"));
        }
        former.remove(&name);
        let chat = Chat { private: chat.private && !is_named && is_chosen, ..chat };
        let key = self.importer.chat_once_called(chat, former.into_iter().collect());
        // The directory keeps the names only of chats that are read.
        if self.importer.studio.settings_for(&seen).is_some_and(|listed| listed.ignore) && seen.platform() != "mail" {
            self.report.bookmark.names.entry(own_key).or_default().insert(name);
        }
        let Some(record) = self.importer.to_read(&key).filter(|_| is_chosen).cloned() else {
            self.report.left_out.insert(key);
            return Ok(None);
        };
        self.report.left_out.remove(&key);
        let studio = &*self.importer.studio;
        let start = studio.chat(&key).map_or(self.first_moment(), |known| known.read_to);
        let is_listed = is_named || studio.chat_settings(&key).or(studio.settings_for(&record)).is_some();
        let name = record.name.clone();
        self.opened.insert(key.clone(), ChatRecord { read_to: start, ..record });
        Ok(Some(OpenChat { key, name, start, is_listed }))
    }

    /// The chats that it has read before.
    fn known(&self) -> impl Iterator<Item = &ChatRecord> {
        self.importer.studio.directory().chats.iter().filter(|chat| chat.sources.contains(&self.settings.name))
    }

    fn is_chosen(&self, chat: &ChatRecord) -> bool {
        let chats = &self.settings.chats;
        let group = Id::group_of(&chat.key).and_then(|group| self.importer.studio.chat(group));
        chats.is_empty()
            || chats.iter().any(|listed| means(listed, chat) || group.is_some_and(|group| means(listed, group)))
    }

    /// Makes a chat one of this source's, no further read than it was.
    fn adopt(&mut self, key: &str) -> Result<()> {
        let Some(record) = self.opened.get(key) else { return Ok(()) };
        let studio = &mut *self.importer.studio;
        let read_to = studio.chat(key).map_or(record.read_to, |known| known.read_to);
        let before = studio.chat(key).cloned();
        studio.learn_chat(&ChatRecord { read_to, ..record.clone() });
        studio.set_source(key, &self.settings.name, true);
        let changed = studio.chat(key).filter(|&chat| !self.is_trial && Some(chat) != before.as_ref());
        changed.map_or(Ok(()), |chat| self.importer.archive.store_chat(chat))
    }

    /// The chats that were read but had no message are this source's too.
    pub fn close(mut self) -> Result<Report> {
        let is_dropped = |chat: &&ChatRecord| {
            !self.is_chosen(chat) && !self.report.read.contains_key(&chat.key) && !self.opened.contains_key(&chat.key)
        };
        let dropped: Vec<String> = self.known().filter(is_dropped).map(|chat| chat.key.clone()).collect();
        self.report.left_out.extend(dropped);
        let report = &self.report;
        let known = report.troubles.keys().filter(|key| self.importer.studio.chat(key).is_some());
        let keys: Vec<String> = report.read.keys().chain(known).cloned().collect();
        let archive = self.importer.archive;
        archive.all_or_nothing(|| {
            keys.iter().try_for_each(|key| self.adopt(key))?;
            self.importer.cut_waiting_mail()?;
            if self.is_trial { Ok(()) } else { self.report.bookmark.store(archive, self.settings) }
        })?;
        Ok(self.report)
    }
}

impl Sink for SourceSession<'_, '_> {
    fn chat(&mut self, chat: Chat) -> Result<String> {
        self.importer.chat(chat)
    }

    fn account(&mut self, _: Account) {}

    fn message(&mut self, message: Message) -> Result<()> {
        self.held.push(message);
        Ok(())
    }

    fn damage(&mut self, place: String, cause: String) {
        self.importer.damage(Outage::blame(&self.settings.name, &place), cause);
    }

    fn zone(&self) -> Option<&Zone> {
        self.importer.zone()
    }
}

impl Inbox for SourceSession<'_, '_> {
    fn now(&self) -> Time {
        self.now
    }

    fn is_trial(&self) -> bool {
        self.is_trial
    }

    fn open(&mut self, chat: Chat) -> Result<Option<OpenChat>> {
        self.admit(chat, self.settings.chats.is_empty())
    }

    fn open_thread(&mut self, thread: Chat) -> Result<Option<OpenChat>> {
        self.admit(thread, true)
    }

    fn succeed(&mut self, former: &Chat, chat: &Chat) {
        let (names, key) = (&mut self.report.bookmark.names, key_of(former));
        let known = self.importer.studio.chat(&key).into_iter().flat_map(ChatRecord::spellings).map(str::to_owned);
        let inherited: Vec<String> = known.chain(names.get(&key).cloned().unwrap_or_default()).collect();
        let own = [key, former.name.clone()].into_iter().chain(former.id.clone());
        names.entry(key_of(chat)).or_default().extend(own.chain(inherited));
    }

    fn unmet_listings(&self, platform: &str) -> Vec<(String, String)> {
        let studio = &*self.importer.studio;
        let is_unmet = |key: &String| !self.opened.contains_key(key) && !self.report.left_out.contains(key);
        let listings = studio.config.chats.iter().filter(|listed| !listed.ignore).filter_map(|listed| {
            let id = listed.spelling();
            match studio.directory().chats.iter().find(|chat| chat.spellings().any(|own| own == id)) {
                Some(chat) => (chat.sources.contains(&self.settings.name) && self.is_chosen(chat))
                    .then(|| (chat.key.clone(), chat.name.clone())),
                None if self.opened.values().any(|chat| chat.name == id) || !self.settings.chats.is_empty() => None,
                None => {
                    Some((if id.contains(':') { id.to_owned() } else { format!("{platform}:{id}") }, id.to_owned()))
                }
            }
        });
        listings.filter(|(key, _)| key.starts_with(platform) && is_unmet(key)).collect()
    }

    fn own_chats(&self) -> Vec<String> {
        let own = self.known().filter(|chat| self.is_chosen(chat) && !self.report.left_out.contains(&chat.key));
        own.map(|chat| &chat.key).chain(self.opened.keys()).cloned().collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn first_moment(&self) -> Time {
        let zone = &self.importer.studio.config.zone;
        let day = self.settings.since().unwrap_or((self.now - TimeDelta::days(FIRST_DAYS)).date_naive());
        zone.start_of(day.min(self.now.date_naive()))
    }

    fn last_read(&self) -> Option<Time> {
        self.report.last_read
    }

    fn stored(&self, id: &Id) -> Result<Option<Message>> {
        let held = self.held.iter().rev().find(|message| message.id == *id);
        held.map_or_else(|| self.importer.archive.get(id), |held| Ok(Some(held.clone())))
    }

    fn stored_since(&self, chat: &str, from: i64) -> Result<Vec<Message>> {
        self.importer.archive.in_chat_from(chat, from)
    }

    fn saved_place(&self) -> Value {
        self.report.bookmark.place.clone()
    }

    fn save_place(&mut self, place: Value) -> Result<()> {
        let (held, archive) = (std::mem::take(&mut self.held), self.importer.archive);
        if self.is_trial {
            return Ok(());
        }
        archive.all_or_nothing(|| {
            let chats: BTreeSet<&str> = held.iter().map(|message| message.id.chat()).collect();
            chats.into_iter().try_for_each(|key| self.adopt(key))?;
            held.into_iter().try_for_each(|message| self.importer.message(message))?;
            self.report.bookmark.place = place;
            self.report.bookmark.store(archive, self.settings)
        })
    }

    fn reached(&mut self, chat: &str, at: Time) {
        let limit = self.now + CLOCKS_DIFFER;
        if at > limit {
            return;
        }
        let read_to = self.report.bookmark.read_to.entry(chat.to_owned()).or_insert(at);
        *read_to = if *read_to > limit { at } else { at.max(*read_to) };
        if at >= self.now {
            let name = self.opened.get(chat).map_or(self.importer.studio.chat_name(chat), |record| &record.name);
            self.report.read.insert(chat.to_owned(), name.to_owned());
        }
    }

    fn trouble(&mut self, chat: &str, cause: String) {
        self.report.troubles.insert(chat.to_owned(), cause);
    }

    fn fault(&mut self, cause: String) {
        self.report.faults.push(cause);
    }

    fn gap(&mut self, from: Time, until: Time, cause: String) {
        let local = |at| Some(self.importer.studio.config.zone.local(at));
        let source = self.settings.name.clone();
        self.report.gaps.push(Outage { source, from: local(from), until: local(until), noticed: self.now, cause });
    }

    fn advise(&mut self, text: String) {
        if !self.report.advice.contains(&text) {
            self.report.advice.push(text);
        }
    }
}

/// Whether a member of a source's `chats` means a chat. One party's domain means all mail that they are on.
fn means(listed: &str, chat: &ChatRecord) -> bool {
    let listed = chat.respelt(listed.trim_start_matches('#'));
    chat.spellings()
        .any(|own| own == listed || (chat.platform() == "mail" && own.split('+').any(|party| party == listed)))
}

fn key_of(chat: &Chat) -> String {
    format!("{}:{}", chat.platform, chat.id.as_ref().unwrap_or(&chat.name))
}
