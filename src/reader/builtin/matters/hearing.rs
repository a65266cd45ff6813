//! The messages that have come since a matter was raised, entry or not.

use std::{
    collections::VecDeque,
    sync::{Arc, OnceLock},
};

use anyhow::Result;
use foldhash::HashMap;
use rayon::prelude::*;

use super::Case;
use crate::{
    ledger::EntryRef,
    model::{Entry, Id, Kind, Message, Side, Time, add_days, words::has_any},
    reader::{
        ReadContext,
        builtin::{
            chances::{CLOSES, REPEATS},
            encoded::Fit,
            keys::{Key, key},
            message_features::{MessageFeatureCache, MessageFeatures},
            scorer::most,
        },
        language,
    },
    vault::archive::Archive,
};

/// How many days back messages are kept at hand.
const DAYS: i64 = 60;
/// Of the messages since a matter, so many of the first and of the last are looked at.
const ENDS: usize = 80;
const THANKS: &[&str] = &["thanks", "thank you", "thx", "ty", "cheers", "ta", "perfect", "got it", "great", "received"];

/// The messages that follow the open matters, kept from one evening to the next.
pub(super) struct Hearing {
    message_cache: MessageFeatureCache,
    heard: VecDeque<Heard>,
    /// The seconds from which and up to which `heard` is whole.
    span: Option<(i64, i64)>,
    /// The messages that raised the last evening's matters, most of which are this one's too.
    raising: HashMap<Id, Raising>,
}

type Raising = (Arc<Message>, Arc<MessageFeatures>);

pub(super) struct Heard {
    chat: Key,
    /// Its chat's.
    project: Option<Key>,
    message: Box<Message>,
    /// Only while it is among those that follow a matter, since these take far more room than a message.
    details: Option<Details>,
}

struct Details {
    features: Arc<MessageFeatures>,
    entry: Option<EntryRef>,
    side: Side,
    is_thanks: bool,
    is_foreign: OnceLock<bool>,
}

/// A matter's messages, ready to be compared on any core.
pub(super) struct Gathered<'h> {
    first: Raising,
    latest: Arc<MessageFeatures>,
    since: Vec<&'h Heard>,
}

/// A matter in the words that it was raised in, and what has been said since.
pub(super) struct Talk<'h> {
    pub opener: Arc<Message>,
    pub first: Arc<MessageFeatures>,
    /// Of the message that last raised it.
    pub latest: Arc<MessageFeatures>,
    /// In its chats and its project's, oldest first.
    pub later: Vec<Later<'h>>,
}

/// A later message, beside the matter.
pub(super) struct Later<'h> {
    pub message: &'h Message,
    pub features: &'h MessageFeatures,
    pub entry: Option<&'h Entry>,
    pub side: Side,
    pub is_thanks: bool,
    is_foreign: &'h OnceLock<bool>,
    pub is_here: bool,
    pub is_owing: bool,
    pub is_askers: bool,
    pub is_reply: bool,
    /// How many topic words it has in common with the matter, and how alike they are in meaning.
    pub shared: f32,
    pub resembles: f32,
    pub fit: Fit,
}

impl Hearing {
    pub(super) fn new(uses_encoder: bool) -> Hearing {
        let message_cache = MessageFeatureCache::new(uses_encoder);
        Hearing { message_cache, heard: VecDeque::new(), span: None, raising: HashMap::default() }
    }

    /// For each case. There is nothing where the archive no longer has the matter's first message.
    pub(super) fn gather(
        &mut self,
        cases: &[Case],
        evening: Time,
        archive: &Archive,
        context: &ReadContext,
    ) -> Result<Vec<Option<Gathered<'_>>>> {
        self.fetch_since(cases, evening, archive, context)?;
        let heard = &self.heard;
        let places: Vec<Vec<usize>> = cases.par_iter().map(|case| since(case, heard)).collect();
        self.keep_details(&places, context)?;
        let gather = |(case, places): (&Case, Vec<usize>)| {
            let first = self.raising.get(&case.first.id)?;
            let (_, latest) = self.raising.get(&case.latest.id).unwrap_or(first);
            let since = places.into_iter().map(|place| &self.heard[place]).collect();
            Some(Gathered { first: first.clone(), latest: latest.clone(), since })
        };
        Ok(cases.iter().zip(places).map(gather).collect())
    }

    /// Gets the messages from the oldest case to the evening.
    fn fetch_since(&mut self, cases: &[Case], evening: Time, archive: &Archive, context: &ReadContext) -> Result<()> {
        let earliest = context.studio.config.zone.start_of(add_days(evening.date_naive(), -DAYS));
        let Some(oldest) = cases.iter().map(|case| case.latest.at).min() else { return Ok(()) };
        let (from, to) = (oldest.max(earliest).timestamp(), evening.timestamp());
        let known = self.span.filter(|&(start, end)| (start..=end).contains(&from));
        self.heard.retain(|heard| known.is_some() && heard.message.at.timestamp() >= from);
        let new = archive.between(known.map_or(from, |(_, end)| end + 1), to)?;
        let is_heard = |message: &Message| {
            !(message.notice || message.bot || message.is_own_post() || context.studio.is_ignored(message.id.chat()))
        };
        for message in new.into_iter().filter(is_heard) {
            let project = context.studio.chat_settings(message.id.chat()).and_then(|chat| chat.project.as_deref());
            self.heard.push_back(Heard {
                chat: key(message.id.chat()),
                project: project.map(key),
                message: Box::new(Message { author: context.studio.author(&message), ..message }),
                details: None,
            });
        }
        self.span = Some((from, to));
        self.fetch_raising(cases, context)
    }

    fn fetch_raising(&mut self, cases: &[Case], context: &ReadContext) -> Result<()> {
        let (mut earlier, mut new) = (std::mem::take(&mut self.raising), Vec::new());
        for id in cases.iter().flat_map(|case| [&case.first.id, &case.latest.id]) {
            match earlier.remove_entry(id) {
                Some((id, raising)) => _ = self.raising.insert(id, raising),
                None if self.raising.contains_key(id) => {}
                None => new.extend(context.past.message(id)?),
            }
        }
        self.message_cache.prepare(new.iter().map(|message| &**message), context)?;
        for message in new {
            let features = self.message_cache.of(&message, context)?;
            self.raising.insert(message.id.clone(), (message, features));
        }
        Ok(())
    }

    /// Gives details to the messages at these places, and takes them from the others.
    fn keep_details(&mut self, places: &[Vec<usize>], context: &ReadContext) -> Result<()> {
        let mut is_wanted = vec![false; self.heard.len()];
        places.iter().flatten().for_each(|&place| is_wanted[place] = true);
        let mut new = Vec::new();
        for (heard, is_wanted) in self.heard.iter_mut().zip(is_wanted) {
            if !is_wanted {
                heard.details = None;
            } else if heard.details.is_none() {
                new.push(heard);
            }
        }
        self.message_cache.prepare(new.iter().map(|heard| &*heard.message), context)?;
        for Heard { message, details, .. } in new {
            *details = Some(Details {
                features: self.message_cache.of(message, context)?,
                entry: context.ledger.entry_of(message).cloned(),
                side: context.studio.config.side(&message.author).unwrap_or_default(),
                is_thanks: has_any(&message.text, THANKS),
                is_foreign: OnceLock::new(),
            });
        }
        Ok(())
    }
}

/// Where the messages are that came since a matter was last raised, in its chats and its project's.
fn since(case: &Case, all: &VecDeque<Heard>) -> Vec<usize> {
    let start = all.partition_point(|heard| heard.message.at < case.latest.at);
    let mut at_once = all.range(start..).take_while(|heard| heard.message.at == case.latest.at);
    let start = start + at_once.position(|heard| heard.message.id == case.latest.id).map_or(0, |place| place + 1);
    let (chats, project) = ([case.first, case.latest].map(|entry| key(entry.id.chat())), case.project.map(key));
    let is_near = |&place: &usize| {
        let heard = &all[place];
        chats.contains(&heard.chat) || (project.is_some() && (heard.project.is_none() || heard.project == project))
    };
    let mut near: Vec<usize> = (start..all.len()).filter(is_near).collect();
    if near.len() > 2 * ENDS {
        near.drain(ENDS..near.len() - ENDS);
    }
    near
}

impl<'h> Gathered<'h> {
    pub(super) fn talk(self, case: &Case) -> Talk<'h> {
        let Gathered { first: (opener, first), latest, since } = self;
        let chain: Vec<&Id> = case.suspect.chain().into_iter().map(|entry| &entry.id).collect();
        let mut own = vec![&first, &latest];
        own.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let later = |Heard { message, details, .. }: &'h Heard| {
            let Details { features, entry, side, is_thanks, is_foreign } = details.as_ref()?;
            Some(Later {
                message,
                features,
                entry: entry.as_deref(),
                side: *side,
                is_thanks: *is_thanks,
                is_foreign,
                is_here: case.is_here(message.id.chat()),
                is_owing: case.may_owe(&message.author, Some(*side)),
                is_askers: message.author == case.first.author,
                is_reply: message.reply_to.as_ref().is_some_and(|parent| chain.contains(&parent)),
                shared: most(own.iter().map(|own| features.topics.shared(&own.topics) as f32)),
                resembles: most(own.iter().map(|own| features.resembles(own))),
                fit: own.iter().map(|own| features.fit(own)).reduce(Fit::max).unwrap_or_default(),
            })
        };
        let later = since.into_iter().filter_map(later).collect();
        Talk { opener, first, latest, later }
    }
}

impl Later<'_> {
    pub(super) fn is_foreign(&self) -> bool {
        *self.is_foreign.get_or_init(|| language::is_foreign(&self.message.text, std::iter::empty()))
    }

    pub(super) fn chance(&self, kind: Kind) -> f32 {
        self.features.chances[kind as usize]
    }

    /// That it ends something, by its words alone.
    pub(super) fn ends(&self) -> f32 {
        let kinds = [Kind::Delivery, Kind::Unblocked, Kind::Approval, Kind::Revision, Kind::Decision];
        most(kinds.map(|kind| self.chance(kind))).max(self.features.chances[CLOSES])
    }

    pub(super) fn chases(&self) -> f32 {
        self.features.chances[REPEATS].max(self.chance(Kind::Blocker))
    }

    /// How much it is about the matter, from 0 to 1.
    pub(super) fn bearing(&self) -> f32 {
        if self.is_reply { 1.0 } else { (self.resembles + 0.15 * self.shared).min(1.0) }
    }
}
