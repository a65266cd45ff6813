//! A vault opened for reading. That takes no lock, and writes nothing but a shortcut for the next time.

use anyhow::{Context, Result};
use serde::Serialize;

use crate::{
    journal::{Files, Journals, Studio},
    language::Language,
    ledger::{View, assess::Notice},
    model::{Date, Entry, Id, Message, Time},
    reader::upgrade,
    report::{Page, Templates},
    vault::{Vault, archive::Archive, sender::Sender},
};

pub struct OpenedVault {
    pub vault: Vault,
    pub studio: Studio,
    pub files: Files,
    pub journals: Journals,
    /// In the studio's zone.
    pub now: Time,
}

#[derive(Serialize)]
pub struct MessageJson {
    pub id: Id,
    pub chat: String,
    pub author: String,
    pub at: Time,
    pub text: String,
    pub files: Vec<String>,
    pub reply_to: Option<Id>,
    pub url: Option<String>,
    pub notice: bool,
    pub bot: bool,
}

impl OpenedVault {
    pub fn open(vault: &Vault, now: Time) -> Result<OpenedVault> {
        let (config, texts) = rayon::join(|| vault.config(), || vault.texts());
        let (config, files) = (config?, Files::as_they_are(texts?.0)?);
        let studio = files.studio(config);
        let mut journals = files.journals_by_shortcut(&studio, vault);
        if upgrade::is_due(&files) {
            upgrade::entries(&mut journals, &files, &studio);
        }
        Ok(OpenedVault { vault: vault.clone(), journals, now: studio.config.zone.local(now), studio, files })
    }

    pub fn today(&self) -> Date {
        self.now.date_naive()
    }

    /// Reads the archive. A damaged one is set aside by the next pass, not here.
    pub fn archived<T>(&self, read: impl FnOnce(&Archive) -> Result<T>) -> Result<T> {
        let result = Archive::open(&self.vault, &self.studio.config.zone, false).and_then(|archive| read(&archive));
        match result {
            Err(cause) if crate::vault::archive::is_damage(&cause) => {
                Err(cause).context("the archive is damaged; run `daybook rebuild`, then import your exports again")
            }
            other => other,
        }
    }

    pub fn message(&self, message: Message) -> MessageJson {
        let Message { id, at, text, files, reply_to, url, notice, bot, .. } = message.clone();
        let (chat, url) = (self.studio.chat_name(id.chat()).to_owned(), url.map(|url| self.studio.config.link(&url)));
        MessageJson { id, chat, author: self.studio.author(&message), at, text, files, reply_to, url, notice, bot }
    }

    /// A message with some on either side, and first what it replies to. Empty if the archive does not have it.
    pub fn conversation(&self, id: &Id, around: u32) -> Result<Vec<MessageJson>> {
        let talk = self.archived(|archive| {
            let Some(message) = archive.get(id)? else { return Ok(Vec::new()) };
            let before = archive.before(id, around)?;
            let parent = message.reply_to.as_ref().map_or(Ok(None), |parent| archive.get(parent))?;
            Ok([
                parent.into_iter().filter(|parent| !before.contains(parent)).collect(),
                before,
                vec![message],
                archive.after(id, around)?,
            ]
            .concat())
        })?;
        Ok(talk.into_iter().map(|message| self.message(message)).collect())
    }

    /// An entry with its corrections, or a remark.
    pub fn entry(&self, id: &Id) -> Option<Entry> {
        let listed = self.journals.listing_where(&self.studio, |entry| entry.id == *id).pop();
        listed.or_else(|| self.journals.entry(id).map(|remark| Entry::clone(remark)))
    }

    /// The unsure entries: first those that would be problems if they were sure, and the newest of each.
    pub fn unsure(&self) -> Vec<Entry> {
        let open: Vec<Id> =
            self.as_at(self.now, |view| view.open().iter().map(|s| s.thread.first().id.clone()).collect());
        let mut unsure: Vec<Entry> =
            self.journals.listing(&self.studio).into_iter().rev().filter(|entry| !entry.sure).collect();
        unsure.sort_by_key(|entry| !open.contains(&entry.id));
        unsure
    }

    /// Looks at the ledger as it was at a moment.
    pub fn as_at<T>(&self, moment: Time, look: impl FnOnce(View) -> T) -> T {
        let (ledger, coverage) =
            rayon::join(|| self.journals.ledger(&self.studio, moment), || self.journals.coverage(&self.studio));
        look(View::new(&ledger, &coverage, moment))
    }

    /// The same, to word it in the studio's language.
    pub fn worded<T>(&self, moment: Time, word: impl FnOnce(&Page) -> Result<T>) -> Result<T> {
        let language = Language::load(&self.vault, &self.studio.config.language)?;
        let worded = self.as_at(moment, |view| word(&Page::outside(view, &language)))?;
        language.check().map(|()| worded)
    }

    /// In the language that is given, or else the studio's.
    pub fn templates(&self, language: Option<&str>) -> Result<Templates> {
        Templates::load(&self.vault, language.unwrap_or(&self.studio.config.language))
    }

    /// What a reader must know before trusting the files today, such as that passes or a source have stopped.
    pub fn warnings(&self) -> Result<Vec<String>> {
        self.worded(self.now, |page| Ok(page.notices(&self.notices(&page.view, None))))
    }

    /// The same as data, of the chats that a view has.
    pub fn notices(&self, view: &View, project: Option<&str>) -> Vec<Notice> {
        let stopped = self.stopped_after().filter(|&last| last < view.today).map(|last| Notice::PassesStopped { last });
        // A copy that is only read has no use for them.
        let sends = || Sender::of(&self.vault).ok().flatten().is_some_and(|sender| sender.is_here(&self.vault));
        let unaccepted = (!self.studio.config.unaccepted.is_empty() && sends()).then_some(Notice::Unaccepted);
        stopped.into_iter().chain(unaccepted).chain(view.notices(project)).collect()
    }

    /// The day of the last journal, if a whole workday has gone by since.
    pub fn stopped_after(&self) -> Option<Date> {
        let (&last, _) = self.journals.stages.range(..=self.today()).next_back()?;
        (self.studio.config.next_workday(last) < self.today()).then_some(last)
    }
}
