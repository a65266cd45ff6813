//! The one filter for everything that is made for a client.

use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::{
    config::Project,
    ledger::{Coverage, Ledger, Replay},
    model::{Act, Audience, Correction, Entry, Id, Kind, Time},
    vault::{Book, Studio},
};

/// What a project's client may see: their own chats with the studio, and what a person did about those, without words.
pub struct Shared<'s> {
    studio: &'s Studio,
    project: &'s str,
    /// The kinds that a guess keeps.
    trusted: &'s [Kind],
}

impl<'s> Shared<'s> {
    /// Also cuts `coverage` down to those chats.
    pub fn new(studio: &'s Studio, project: &'s Project, coverage: &mut Coverage) -> Result<Shared<'s>> {
        let shared = Shared { studio, project: &project.id, trusted: &[Kind::Approval, Kind::Decision] };
        coverage.chats.retain(|key, _| shared.has_chat(key));
        coverage.outages.clear();
        let is_theirs = |chat: &crate::config::Chat| {
            chat.audience == Audience::Client && chat.project.as_ref() == Some(&project.id)
        };
        ensure!(
            studio.config.chats.iter().any(is_theirs),
            "{} has no client chat; give one `audience: client` in daybook.yaml",
            project.id
        );
        Ok(shared)
    }

    /// For a page that shows no guess: one that may be a client's notes then also ends the wait for a review.
    pub fn trusting_answers(self) -> Shared<'s> {
        Shared { trusted: &[Kind::Approval, Kind::Decision, Kind::Revision], ..self }
    }

    fn has_chat(&self, key: &str) -> bool {
        let chat = self.studio.chat_settings(key).filter(|chat| chat.audience == Audience::Client);
        chat.is_some_and(|chat| chat.project.as_deref() == Some(self.project))
    }

    /// A guess keeps only what it closes or settles, so that the client is not told that they owe what they have given.
    pub fn entry(&self, mut entry: Entry) -> Option<Entry> {
        let is_shared = |id: &Id| self.has_chat(id.chat());
        entry.closes.retain(is_shared);
        entry.answers.retain(is_shared);
        entry.repeats = entry.repeats.filter(is_shared);
        entry.summary = None;
        if entry.id.is_hand() {
            let is_about_shared = !entry.closes.is_empty() || !entry.answers.is_empty();
            (entry.text, entry.files) = Default::default();
            entry.item.take_if(|item| self.studio.config.item(Some(self.project), item).is_none());
            return is_about_shared.then_some(entry);
        }
        if !entry.sure {
            entry.kinds.retain(|kind| self.trusted.contains(kind));
            (entry.due, entry.to, entry.repeats) = Default::default();
        }
        (is_shared(&entry.id) && entry.project.as_deref() == Some(self.project)).then_some(entry)
    }

    pub fn ledger(&self, book: &Book, moment: Time) -> Ledger<'s> {
        let entries = book
            .known_at(Some(moment), self.studio)
            .into_iter()
            .filter_map(|entry| self.entry(Arc::unwrap_or_clone(entry)));
        let moves = book.corrections.iter().filter(|c| matches!(c.act, Act::Move(_)) && self.has_chat(c.target.chat()));
        let moves = moves.map(|moved| Correction { text: String::new(), ..moved.clone() });
        Replay::new(&self.studio.config, entries.map(Arc::new).collect(), moves.collect()).finish(moment)
    }
}
