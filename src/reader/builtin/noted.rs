//! The ledger's entries in a form that is quick to compare, since each message is compared with hundreds.

use std::{collections::VecDeque, rc::Rc, sync::Arc};

use anyhow::Result;
use foldhash::HashMap;

use super::{
    keys::{Key, key},
    sense::{Sense, Senses},
};
use crate::{
    ledger::Shared,
    model::{Entry, Kind, Time},
    reader::Scene,
};

/// How many of the latest entries are looked at.
const RECENT: usize = 200;
/// How many older ones are held before they are dropped, to be made again as needed.
const ROOM: usize = 4000;

pub fn minute(at: Time) -> i64 {
    at.timestamp() / 60
}

pub struct Noted {
    pub entry: Shared,
    pub sense: Arc<Sense>,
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

impl Noted {
    fn new(entry: &Shared, sense: Arc<Sense>) -> Noted {
        Noted {
            id: key(&entry.id),
            chat: key(entry.id.chat()),
            author: key(&entry.author),
            to: entry.to.as_ref().map(key),
            project: entry.project.as_ref().map(key),
            item: entry.item.as_deref().map(|item| key((entry.project.as_deref(), item))),
            minute: minute(entry.at),
            kinds: Kind::ALL.map(|kind| entry.is(kind)),
            entry: entry.clone(),
            sense,
        }
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.kinds[kind as usize]
    }
}

#[derive(Default)]
pub struct Notes {
    /// The entries of every chat, latest first.
    recent: VecDeque<Rc<Noted>>,
    /// By the entry's address, which cannot be used again while its note holds it.
    known: HashMap<*const Entry, Rc<Noted>>,
}

impl Notes {
    /// Takes in what the ledger has gained.
    pub fn catch_up(&mut self, senses: &Senses, scene: &Scene) -> Result<()> {
        if self.known.len() > ROOM {
            self.known = self.recent.iter().map(|noted| (Arc::as_ptr(&noted.entry), noted.clone())).collect();
        }
        let is_new = |entry: &&Shared| self.recent.front().is_none_or(|last| !Arc::ptr_eq(&last.entry, entry));
        let new: Vec<&Shared> = scene.ledger.listed().rev().take(RECENT).take_while(is_new).collect();
        senses.prepare_entries(&new, scene)?;
        for entry in new.into_iter().rev() {
            let noted = self.of(entry, senses, scene)?;
            self.recent.push_front(noted);
        }
        self.recent.truncate(RECENT);
        Ok(())
    }

    pub fn of(&mut self, entry: &Shared, senses: &Senses, scene: &Scene) -> Result<Rc<Noted>> {
        if let Some(noted) = self.known.get(&Arc::as_ptr(entry)) {
            return Ok(noted.clone());
        }
        let noted = Rc::new(Noted::new(entry, senses.of_entry(entry, scene)?));
        self.known.insert(Arc::as_ptr(entry), noted.clone());
        Ok(noted)
    }

    pub fn recent(&mut self) -> &[Rc<Noted>] {
        self.recent.make_contiguous()
    }
}
