//! The ledger's entries in a form that is quick to compare, since each message is compared with hundreds.

use std::{collections::VecDeque, rc::Rc, sync::Arc};

use anyhow::Result;
use foldhash::HashMap;

use super::{
    keys::{Key, key},
    message_features::{MessageFeatureCache, MessageFeatures},
};
use crate::{
    ledger::EntryRef,
    model::{Entry, Kind, Time},
    reader::ReadContext,
};

/// How many of the latest entries are looked at.
const RECENT: usize = 200;
/// How many older ones are held before they are dropped, to be made again as needed.
const ROOM: usize = 4000;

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

#[derive(Default)]
pub struct EntryFeatureCache {
    /// The entries of every chat, latest first.
    recent: VecDeque<Rc<EntryFeatures>>,
    /// By the entry's address, which cannot be used again while its note holds it.
    known: HashMap<*const Entry, Rc<EntryFeatures>>,
}

impl EntryFeatureCache {
    /// Takes in what the ledger has gained.
    pub fn catch_up(&mut self, feature_cache: &MessageFeatureCache, read_context: &ReadContext) -> Result<()> {
        if self.known.len() > ROOM {
            self.known = self.recent.iter().map(|prior| (Arc::as_ptr(&prior.entry), prior.clone())).collect();
        }
        let is_new = |entry: &&EntryRef| self.recent.front().is_none_or(|last| !Arc::ptr_eq(&last.entry, entry));
        let new: Vec<&EntryRef> = read_context.ledger.listed().rev().take(RECENT).take_while(is_new).collect();
        feature_cache.prepare_entries(&new, read_context)?;
        for entry in new.into_iter().rev() {
            let prior = self.of(entry, feature_cache, read_context)?;
            self.recent.push_front(prior);
        }
        self.recent.truncate(RECENT);
        Ok(())
    }

    pub fn of(
        &mut self,
        entry: &EntryRef,
        feature_cache: &MessageFeatureCache,
        read_context: &ReadContext,
    ) -> Result<Rc<EntryFeatures>> {
        if let Some(prior) = self.known.get(&Arc::as_ptr(entry)) {
            return Ok(prior.clone());
        }
        let prior = Rc::new(EntryFeatures::new(entry, feature_cache.of_entry(entry, read_context)?));
        self.known.insert(Arc::as_ptr(entry), prior.clone());
        Ok(prior)
    }

    pub fn recent(&mut self) -> &[Rc<EntryFeatures>] {
        self.recent.make_contiguous()
    }
}
