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
    /// Empty for a chat that has none, and so may be about any.
    projects: Vec<(Key, String)>,
}

impl Reach {
    /// A project's chat strays to another only where it is internal, and that project or an item of it is named.
    pub fn new<'s>(chat: Option<&Chat>, said: impl Iterator<Item = &'s MessageFeatures>, names: &Names) -> Reach {
        let own = chat.and_then(|chat| chat.project.as_ref());
        let mut projects = Vec::from_iter(own);
        let may_stray = own.is_some() && chat.is_some_and(|chat| chat.audience == Audience::Internal);
        for MessageFeatures { named, .. } in said.filter(|_| may_stray) {
            let of_items = named.items.iter().map(|&at| &names.items[at].project);
            projects.extend(named.projects.iter().map(|&at| &names.projects[at].0));
            if of_items.clone().all(|project| Some(project) != own) {
                projects.extend(of_items);
            }
        }
        projects.sort();
        projects.dedup();
        Reach { projects: projects.into_iter().map(|project| (key(project), project.clone())).collect() }
    }

    pub fn has(&self, project: Option<Key>) -> bool {
        self.projects.is_empty() || project.is_none_or(|project| self.projects.iter().any(|(own, _)| *own == project))
    }

    /// With no project among them, unless it reaches all.
    pub fn projects(&self) -> Option<Vec<Option<&str>>> {
        let named = self.projects.iter().map(|(_, project)| Some(project.as_str()));
        (!self.projects.is_empty()).then(|| named.chain([None]).collect())
    }
}

/// An open thread, with the features of its entries.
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
    entry_cache: &mut EntryFeatureCache,
    message_cache: &MessageFeatureCache,
    read_context: &ReadContext<'a>,
) -> Result<Vec<Open<'a>>> {
    let (ledger, chat, day) = (read_context.ledger, message.id.chat(), message.at.date_naive());
    let live: Vec<&Thread> = match reach.projects() {
        Some(projects) => ledger.live_near(day, chat, &projects),
        None => ledger.live_on(day).collect(),
    };
    let replied_to = message.reply_to.as_ref().and_then(|id| ledger.thread(id));
    let (mut here, mut elsewhere) = (0, 0);
    let is_within = |thread: &&Thread| {
        let count = if thread.first().id.chat() == chat { &mut here } else { &mut elsewhere };
        *count += 1;
        *count <= THREADS || replied_to.is_some_and(|replied_to| std::ptr::eq(replied_to, *thread))
    };
    let open = |thread: &'a Thread| {
        let chain = thread.chain.iter().map(|entry| entry_cache.of(entry, message_cache, read_context));
        Ok(Open::new(thread, chain.collect::<Result<_>>()?))
    };
    live.into_iter().rev().filter(is_within).map(open).collect()
}

/// The chances that a message closes, and that it repeats, one open thread.
pub struct Link<'c> {
    pub open: &'c Open<'c>,
    pub closes: f32,
    pub repeats: f32,
}
