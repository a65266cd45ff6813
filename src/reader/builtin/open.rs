//! The open threads that a message may bear on.

use std::rc::Rc;

use anyhow::Result;

use super::{
    entry_features::{EntryFeatureCache, EntryFeatures},
    keys::{Key, key},
    message_features::{MessageFeatureCache, MessageFeatures},
    names::Names,
};
use crate::{
    config::Chat,
    ledger::Thread,
    model::{Audience, Kind, Message},
    reader::ReadContext,
};

/// How many are looked at, of the message's own chat and again of all the others.
const THREADS: usize = 24;

/// The projects that a message may be about.
pub struct Reach {
    /// Its chat's first. Empty for a chat that has none, and so may be about any.
    projects: Vec<Key>,
}

impl Reach {
    /// A project's chat strays to another only where it is internal, and that project or an item of it is named.
    pub fn new<'s>(chat: Option<&Chat>, said: impl Iterator<Item = &'s MessageFeatures>, names: &Names) -> Reach {
        let own = chat.and_then(|chat| chat.project.as_ref()).map(key);
        let mut projects = Vec::from_iter(own);
        for message_features in
            said.filter(|_| own.is_some() && chat.is_some_and(|chat| chat.audience == Audience::Internal))
        {
            let of_items = message_features.named.items.iter().map(|&at| names.items[at].project_key);
            projects.extend(message_features.named.projects.iter().map(|&at| key(&names.projects[at].0)));
            if of_items.clone().all(|project| Some(project) != own) {
                projects.extend(of_items);
            }
        }
        Reach { projects }
    }

    pub fn has(&self, project: Option<Key>) -> bool {
        self.projects.is_empty() || project.is_none_or(|project| self.projects.contains(&project))
    }
}

pub struct Open<'a> {
    pub thread: &'a Thread,
    /// Never empty.
    pub chain: Vec<Rc<EntryFeatures>>,
    pub project: Option<Key>,
    pub item: Option<Key>,
    pub to: Option<Key>,
    pub owner: Option<Key>,
}

impl<'a> Open<'a> {
    fn new(thread: &'a Thread, chain: Vec<Rc<EntryFeatures>>) -> Open<'a> {
        let first = |field: fn(&EntryFeatures) -> Option<Key>| chain.iter().find_map(|prior| field(prior));
        let (project, item, to) = (first(|prior| prior.project), first(|prior| prior.item), first(|prior| prior.to));
        let owner = to.or(thread.owner().map(|_| chain[0].author));
        Open { thread, project, item, to, owner, chain }
    }

    pub fn first(&self) -> &EntryFeatures {
        &self.chain[0]
    }

    pub fn latest(&self) -> &EntryFeatures {
        &self.chain[self.chain.len() - 1]
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.chain.iter().any(|prior| prior.is(kind))
    }

    pub fn holds(&self, id: Key) -> bool {
        self.chain.iter().any(|prior| prior.id == id)
    }
}

/// The latest open threads, latest first, and the one that the message replies to however old it is.
pub fn within_reach<'a>(
    message: &Message,
    reach: &Reach,
    notes: &mut EntryFeatureCache,
    feature_cache: &MessageFeatureCache,
    read_context: &ReadContext<'a>,
) -> Result<Vec<Open<'a>>> {
    let (chat, mut counts) = (message.id.chat(), [0, 0]);
    let replied_to = message.reply_to.as_ref().and_then(|id| read_context.ledger.thread(id));
    let is_within = |thread: &&Thread| {
        let id = &thread.first().id;
        let is_here = id.as_str().as_bytes().get(chat.len()) == Some(&b'/') && id.chat() == chat;
        let count = &mut counts[usize::from(is_here)];
        let is_near = *count < THREADS && (is_here || reach.has(thread.project().map(key)));
        *count += usize::from(is_near);
        is_near || replied_to.is_some_and(|replied_to| std::ptr::eq(replied_to, *thread))
    };
    let open = |thread: &'a Thread| {
        let chain = thread.chain.iter().map(|entry| notes.of(entry, feature_cache, read_context));
        Ok(Open::new(thread, chain.collect::<Result<_>>()?))
    };
    read_context.ledger.live_on(message.at.date_naive()).rev().filter(is_within).map(open).collect()
}

/// The chances that a message closes, and that it repeats, one open thread.
pub struct Link<'c> {
    pub open: &'c Open<'c>,
    pub closes: f32,
    pub repeats: f32,
}
