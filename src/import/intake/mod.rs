//! Takes an export's messages into the archive, and notes what the export says about the studio.

mod chats;

use std::{
    collections::{BTreeMap, HashSet},
    hash::{BuildHasher, RandomState},
};

use anyhow::Result;
use chrono::{NaiveDateTime, SubsecRound, TimeDelta};

use super::{mail, matching::Matcher, setup::Survey, topics::Topics};
use crate::{
    clock::Zone,
    config::DateOrder,
    journal::{Journals, Studio, Targets},
    model::{ChatRecord, Date, Id, Message, Reporter, Time, is_writable},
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
    /// How many of those are whole files.
    pub unread_files: usize,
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

/// The [`Sink`] that exports and live sources give their chats and messages to.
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
    seen: HashSet<u64>,
    id_hasher: RandomState,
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
            seen: HashSet::new(),
            id_hasher: RandomState::new(),
        }
    }

    pub fn import(&mut self, export: &dyn Export) -> Result<()> {
        // The one before may have failed half way.
        (self.chats, self.end, self.runs_ahead, self.unread_after, self.matcher) = Default::default();
        export.read(self).and_then(|()| self.close())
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
        for text in [&mut message.text].into_iter().chain(message.quoted.as_mut().map(|quoted| &mut quoted.text)) {
            text.truncate(text.char_indices().nth(LONGEST).map_or(text.len(), |(end, _)| end));
            *text = secrets::mask(text);
        }
        message.files = message.files.iter().filter(|file| !file.is_empty()).map(|file| secrets::mask(file)).collect();
        for attachment in &mut message.attachments {
            (attachment.name, attachment.text) = (secrets::mask(&attachment.name), secrets::mask(&attachment.text));
        }
        message.url = message.url.take().filter(|url| is_web(url)).map(|url| secrets::mask(&url));
        true
    }

    fn count(&mut self, message: &Message) {
        let is_first = self.seen.insert(self.id_hasher.hash_one(&message.id));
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
        self.identify(chat, is_named, samples)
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

    fn unread_file(&mut self, path: String, cause: String) {
        self.intake.unread_files += 1;
        self.damage(path, cause);
    }

    fn zone(&self) -> Option<&Zone> {
        self.studio.config.has_zone().then_some(&self.studio.config.zone)
    }
}
