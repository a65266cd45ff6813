//! The ledger's entries in a form that is quick to compare, since each message is compared with hundreds.

use std::{cmp::Reverse, rc::Rc, sync::Arc};

use anyhow::Result;
use foldhash::HashMap;

use super::{
    keys::{Key, key},
    message_features::{MessageFeatureCache, MessageFeatures},
    open::Reach,
};
use crate::{
    ledger::{EntryRef, Ledger},
    model::{Entry, Kind, Time},
    reader::ReadContext,
};

/// How many of the latest entries are looked at.
const RECENT: usize = 200;
/// So many projects can be busy at once before one crowds out another's entries.
const PROJECTS: usize = 16;
/// How many are held before those that were not used of late are dropped, to be made again as needed.
const ROOM: usize = 6000;

pub fn minute(at: Time) -> i64 {
    at.timestamp() / 60
}

pub struct EntryFeatures {
    pub entry: EntryRef,
    pub message_features: Arc<MessageFeatures>,
    pub id: Key,
    pub chat: Key,
    pub author: Key,
    pub to: Option<Key>,
    pub project: Option<Key>,
    /// Of the project and the item together.
    pub item: Option<Key>,
    pub minute: i64,
    kinds: [bool; Kind::ALL.len()],
}

impl EntryFeatures {
    fn new(entry: &EntryRef, message_features: Arc<MessageFeatures>) -> EntryFeatures {
        EntryFeatures {
            id: key(&entry.id),
            chat: key(entry.id.chat()),
            author: key(&entry.author),
            to: entry.to.as_ref().map(key),
            project: entry.project.as_ref().map(key),
            item: entry.item.as_deref().map(|item| key((entry.project.as_deref(), item))),
            minute: minute(entry.at),
            kinds: Kind::ALL.map(|kind| entry.is(kind)),
            entry: entry.clone(),
            message_features,
        }
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.kinds[kind as usize]
    }
}

/// Makes each entry's features once.
#[derive(Default)]
pub struct EntryFeatureCache {
    recent: Vec<Rc<EntryFeatures>>,
    /// By the entry's address, which cannot be used again while its features hold it.
    known: HashMap<*const Entry, Rc<EntryFeatures>>,
    /// Those that have not been used since the cache was last full.
    idle: HashMap<*const Entry, Rc<EntryFeatures>>,
}

impl EntryFeatureCache {
    /// The latest entries that are within reach, latest first. Another project's have no say in how a message is read.
    pub fn recent(
        &mut self,
        reach: &Reach,
        message_cache: &MessageFeatureCache,
        read_context: &ReadContext,
    ) -> Result<&[Rc<EntryFeatures>]> {
        if self.known.len() > ROOM {
            self.idle = std::mem::take(&mut self.known);
        }
        let recent = latest(reach, read_context.ledger);
        let is_new =
            |entry: &&EntryRef| ![&self.known, &self.idle].iter().any(|held| held.contains_key(&Arc::as_ptr(entry)));
        let new: Vec<&EntryRef> = recent.iter().copied().filter(is_new).collect();
        message_cache.prepare_entries(&new, read_context)?;
        self.recent =
            recent.into_iter().map(|entry| self.of(entry, message_cache, read_context)).collect::<Result<_>>()?;
        Ok(&self.recent)
    }

    pub fn of(
        &mut self,
        entry: &EntryRef,
        message_cache: &MessageFeatureCache,
        read_context: &ReadContext,
    ) -> Result<Rc<EntryFeatures>> {
        if let Some(prior) = self.known.get(&Arc::as_ptr(entry)) {
            return Ok(prior.clone());
        }
        let prior = match self.idle.remove(&Arc::as_ptr(entry)) {
            Some(prior) => prior,
            None => Rc::new(EntryFeatures::new(entry, message_cache.of_entry(entry, read_context)?)),
        };
        self.known.insert(Arc::as_ptr(entry), prior.clone());
        Ok(prior)
    }
}

fn latest<'l>(reach: &Reach, ledger: &'l Ledger) -> Vec<&'l EntryRef> {
    let Some(projects) = reach.projects() else { return ledger.listed().rev().take(RECENT).collect() };
    let oldest = ledger.entries.len().saturating_sub(RECENT * PROJECTS);
    let of = |project| ledger.places_in(project).iter().rev().take_while(|&&place| place >= oldest).take(2 * RECENT);
    let mut places: Vec<usize> = projects.into_iter().flat_map(of).copied().collect();
    places.sort_by_key(|&place| Reverse(place));
    places.into_iter().map(|place| &ledger.entries[place]).filter(|entry| !entry.is_remark()).take(RECENT).collect()
}
