//! A vault opened for reading. That takes no lock and writes nothing.

use anyhow::{Context, Result};
use serde::Serialize;

use crate::{
    ledger::View,
    model::{Date, Id, Message, Time},
    report::{Page, freshness},
    vault::{Book, Files, Studio, Vault, archive::Archive},
};

pub struct Opened {
    pub vault: Vault,
    pub studio: Studio,
    pub files: Files,
    pub book: Book,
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

impl Opened {
    pub fn open(vault: &Vault, now: Time) -> Result<Opened> {
        let config = vault.config()?;
        let files = Files::as_they_are(vault.texts()?.0)?;
        let studio = files.studio(config);
        Ok(Opened {
            vault: vault.clone(),
            book: files.book(&studio),
            now: studio.config.zone.local(now),
            studio,
            files,
        })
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

    /// Looks at the ledger as it was at a moment.
    pub fn as_at<T>(&self, moment: Time, look: impl FnOnce(&Page) -> T) -> T {
        let (ledger, coverage) = (self.book.ledger(&self.studio, moment), self.book.coverage(&self.studio));
        look(&Page::outside(View::new(&ledger, &coverage, moment)))
    }

    /// What a reader must know before trusting the files today: that passes or a source have stopped.
    pub fn warnings(&self) -> Vec<String> {
        self.as_at(self.now, |page| self.warnings_on(page))
    }

    /// The same, of the chats that a page draws on.
    pub fn warnings_on(&self, page: &Page) -> Vec<String> {
        let stopped = self.stopped_after().map(|last| {
            format!("**Passes have stopped:** the last journal is for {}; run `daybook run update`.", page.day(last))
        });
        stopped.into_iter().chain(freshness::notices(page, None)).collect()
    }

    /// The day of the last journal, if a whole workday has gone by since.
    pub fn stopped_after(&self) -> Option<Date> {
        self.book
            .stages
            .keys()
            .next_back()
            .copied()
            .filter(|&last| self.studio.config.next_workday(last) < self.today())
    }
}
