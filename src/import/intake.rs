//! Takes an export's messages into the archive, and notes what the export says about the studio.

use std::{
    collections::{BTreeMap, HashSet},
    hash::{BuildHasher, RandomState},
};

use anyhow::{Result, bail};
use chrono::{NaiveDateTime, SubsecRound, TimeDelta};

use super::{
    mail,
    matching::{self, Matcher},
    setup::{Seen, Survey},
    topics::{Forum, Topics},
};
use crate::{
    clock::Zone,
    config::DateOrder,
    journal::{Journals, Studio, Targets},
    model::{Audience, ChatRecord, Date, Id, Message, Reporter, Side, Time, is_writable},
    source::{self, Account, Export, Sample, Sink, secrets},
    text::is_web,
    vault::archive::{Archive, Origin, Stored},
};

/// The most characters of one message that are kept. Slack allows 40,000.
const LONGEST: usize = 100_000;
/// How far ahead of this machine's clock a zone or another clock can put a message that has just been sent.
pub const CLOCKS_DIFFER: TimeDelta = TimeDelta::days(1);
/// An export that is on record as read further ahead than this had a wrong date in it.
const FAR_AHEAD: TimeDelta = TimeDelta::days(31);

/// What `import` was told beside its paths.
#[derive(Clone, Default)]
pub struct Choices {
    pub with_private: bool,
    pub dates: Option<DateOrder>,
    /// Of the times that have none, if it is not the studio's.
    pub zone: Option<Zone>,
    /// Messages from before this day are left out.
    pub since: Option<Date>,
    /// When a call began, in that zone.
    pub start: Option<NaiveDateTime>,
}

/// What an import has taken in.
#[derive(Default)]
pub struct Intake {
    /// Distinct messages, also those left out.
    pub records: usize,
    pub new: usize,
    pub changed: usize,
    /// Known messages that gained words, reactions or a file's text.
    pub completed: usize,
    /// Each damaged record's place and cause.
    pub damage: Vec<(String, String)>,
    /// The messages whose content has no known shape.
    pub raw: Vec<Id>,
    /// How many messages are from before the first day that was asked for.
    pub older: usize,
    /// The private chats that were left out.
    pub private: Vec<String>,
    pub latest: Option<Time>,
    pub survey: Survey,
}

impl Intake {
    /// Whether something in it could not be read.
    pub fn is_partial(&self) -> bool {
        !self.damage.is_empty() || !self.raw.is_empty()
    }

    pub fn raw_warning(&self) -> Option<String> {
        let first = self.raw.first()?;
        let more = if self.raw.len() > 1 { format!(" and {} more", self.raw.len() - 1) } else { String::new() };
        Some(format!(
            "{first}{more}: content of a kind that daybook does not know was kept raw, and not read; \
             see it with `daybook show {first}`, and add what matters with `daybook note`"
        ))
    }
}

pub struct Importer<'a> {
    pub intake: &'a mut Intake,
    pub studio: &'a mut Studio,
    pub archive: &'a Archive,
    now: Time,
    reporter: &'a dyn Reporter,
    forgotten: Targets,
    pub choices: Choices,
    pub origin: Origin,
    /// Whether the vault has no settings yet.
    pub is_new: bool,
    matcher: Matcher,
    topics: Topics,
    /// The Telegram messages that the journals name, of which a fresh clone's archive has none.
    journalled: HashSet<Id>,
    unread_after: Option<Time>,
    /// The present export's chats by key, each with whether it is read.
    chats: BTreeMap<String, (ChatRecord, bool)>,
    /// The time of its last message that is not still to come.
    end: Option<Time>,
    /// Whether it has one that is.
    runs_ahead: bool,
    has_new_mail: bool,
    /// Hashes of IDs, which take far less room than the IDs.
    seen: (RandomState, HashSet<u64>),
}

impl<'a> Importer<'a> {
    pub fn new(
        intake: &'a mut Intake,
        studio: &'a mut Studio,
        archive: &'a Archive,
        now: Time,
        reporter: &'a dyn Reporter,
        journals: &Journals,
    ) -> Importer<'a> {
        Importer {
            now: studio.config.zone.local(now).trunc_subsecs(0),
            intake,
            studio,
            archive,
            reporter,
            forgotten: journals.forgotten(),
            choices: Choices::default(),
            origin: Origin::Export,
            is_new: false,
            matcher: Matcher::default(),
            topics: Topics::default(),
            journalled: journals
                .entries
                .iter()
                .map(|entry| &entry.id)
                .filter(|id| id.platform() == "telegram")
                .cloned()
                .collect(),
            unread_after: None,
            chats: BTreeMap::new(),
            end: None,
            runs_ahead: false,
            has_new_mail: false,
            seen: Default::default(),
        }
    }

    pub fn import(&mut self, export: &dyn Export) -> Result<()> {
        // The one before may have failed half way.
        (self.chats, self.end, self.runs_ahead, self.unread_after, self.matcher) = Default::default();
        export.read(self).and_then(|()| self.close())
    }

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

    fn is_forgotten(&self, id: &Id) -> bool {
        self.forgotten.covers(id)
            || Id::group_of(id.chat()).is_some_and(|group| self.forgotten.covers(&Id::new(group, id.key())))
    }

    /// Gives a message in a Telegram forum its ID. Returns whether the chat that it was said in is read.
    fn place(&mut self, message: &mut Message) -> Result<bool> {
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

    /// A chat that the sink was given, unless it is left out.
    pub fn to_read(&self, key: &str) -> Option<&ChatRecord> {
        self.chats.get(key).filter(|(_, is_read)| *is_read).map(|(record, _)| record)
    }

    /// An export shows all that was said in its chats up to its last message, in whichever chat that is. It cannot show
    /// what is still to come.
    fn close(&mut self) -> Result<()> {
        let end = self.unread_after.take().or(self.end.take()).map(|end| end.min(self.now));
        self.matcher = Matcher::default();
        self.cut_waiting_mail()?;
        for (chat, _) in std::mem::take(&mut self.chats).into_values().filter(|(_, is_read)| *is_read) {
            let known = self.studio.chat(&chat.key).map(|known| known.read_to);
            let Some(read_to) = end.or(self.runs_ahead.then(|| known.unwrap_or(self.now))) else { continue };
            if known.is_some_and(|known| known > self.now + FAR_AHEAD) {
                self.studio.rewind_chat(&chat.key, read_to);
            }
            self.studio.learn_chat(&ChatRecord { read_to, ..chat.clone() });
            self.studio.chat(&chat.key).map_or(Ok(()), |chat| self.archive.store_chat(chat))?;
        }
        Ok(())
    }

    /// Cuts again each mail that came before the one that it answers.
    pub fn cut_waiting_mail(&mut self) -> Result<()> {
        if std::mem::take(&mut self.has_new_mail) { mail::cut_waiting(self.archive) } else { Ok(()) }
    }

    /// Whether a message is to be stored. If so, makes it fit to be.
    fn admit(&mut self, message: &mut Message, is_read: bool) -> bool {
        if !is_writable(message.at.date_naive()) || message.at.timestamp() < 86_400 {
            self.damage(message.id.to_string(), format!("its time, {}, cannot be right", message.at));
            return false;
        }
        if Id::parse(message.id.as_str()).is_none() {
            self.damage(message.id.to_string(), "its chat's ID or its own cannot be right".to_owned());
            return false;
        }
        message.at = message.at.trunc_subsecs(0);
        self.intake.latest = self.intake.latest.max(Some(message.at));
        if message.at > self.now + CLOCKS_DIFFER {
            self.runs_ahead = true;
        } else {
            self.end = self.end.max(Some(message.at));
        }
        if !is_read {
            self.count(message);
            return false;
        }
        if self.choices.since.is_some_and(|since| self.studio.config.zone.local(message.at).date_naive() < since) {
            let counted = self.intake.records;
            self.count(message);
            self.intake.older += self.intake.records - counted;
            return false;
        }
        message.parser = Message::PARSER;
        message.text.truncate(message.text.char_indices().nth(LONGEST).map_or(message.text.len(), |(end, _)| end));
        message.text = secrets::mask(&message.text);
        message.files = message.files.iter().filter(|file| !file.is_empty()).map(|file| secrets::mask(file)).collect();
        for attachment in &mut message.attachments {
            (attachment.name, attachment.text) = (secrets::mask(&attachment.name), secrets::mask(&attachment.text));
        }
        message.quoted.iter_mut().for_each(|quoted| quoted.text = secrets::mask(&quoted.text));
        message.url = message.url.take().filter(|url| is_web(url)).map(|url| secrets::mask(&url));
        true
    }

    fn count(&mut self, message: &Message) {
        let is_first = self.seen.1.insert(self.seen.0.hash_one(&message.id));
        self.intake.records += usize::from(is_first);
        if self.intake.records.is_multiple_of(256) {
            self.reporter.progress("Importing", self.intake.records as u64, 0);
        }
    }

    fn store(&mut self, message: &Message) -> Result<()> {
        self.count(message);
        if self.is_forgotten(&message.id) {
            return Ok(());
        }
        self.intake.survey.see(message);
        let stored = self.archive.store_from(message, self.origin)?;
        self.has_new_mail |= stored != Stored::Known && message.id.platform() == "mail";
        // A live source reads the same days again and again.
        if message.is_raw && (self.origin == Origin::Export || stored != Stored::Known) {
            self.intake.raw.push(message.id.clone());
        }
        match stored {
            Stored::New => self.intake.new += 1,
            Stored::Changed => self.intake.changed += 1,
            Stored::Completed => self.intake.completed += 1,
            Stored::Known => {}
        }
        Ok(())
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

impl Sink for Importer<'_> {
    fn chat(&mut self, chat: source::Chat) -> Result<String> {
        Ok(self.chat_once_called(chat, Vec::new()))
    }

    fn account(&mut self, account: Account) {
        self.intake.survey.accounts.insert(account.id.clone(), account);
    }

    fn message(&mut self, message: Message) -> Result<()> {
        self.minute(vec![message])
    }

    fn minute(&mut self, offered: Vec<Message>) -> Result<()> {
        let mut messages = Vec::with_capacity(offered.len());
        for mut message in offered {
            let is_read = self.place(&mut message)?;
            messages.extend(self.admit(&mut message, is_read).then_some(message));
        }
        self.matcher.match_ids(&mut messages, self.archive)?;
        for message in &mut messages {
            if message.reply_to.as_ref().is_some_and(|parent| self.forgotten.covers(parent)) {
                message.quoted = None;
            }
            mail::cut(message, self.archive)?;
            self.store(message)?;
        }
        Ok(())
    }

    fn recognise(&mut self, chat: source::Chat, is_named: bool, samples: &[Sample]) -> Result<source::Chat> {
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

    fn private_thread(&mut self, key: &str) {
        if let Some((record, _)) = self.chats.get_mut(key) {
            record.is_private_thread = true;
        }
    }

    fn unread_after(&mut self, at: Time) {
        self.unread_after.get_or_insert(at.trunc_subsecs(0));
    }

    /// In a new vault, the studio's is the one that its settings are about to name.
    fn wall_zones(&mut self) -> [Zone; 2] {
        let studio = if self.is_new { self.intake.survey.fix_zone() } else { self.studio.config.zone.clone() };
        [self.choices.zone.clone().unwrap_or(studio.clone()), studio]
    }

    fn call_start(&self) -> Option<NaiveDateTime> {
        self.choices.start
    }

    fn dates(&self) -> Option<DateOrder> {
        self.choices.dates.or(self.studio.config.dates)
    }

    fn damage(&mut self, place: String, cause: String) {
        self.intake.damage.push((place, secrets::mask(&cause)));
    }

    fn zone(&self) -> Option<&Zone> {
        self.studio.config.has_zone().then_some(&self.studio.config.zone)
    }
}
