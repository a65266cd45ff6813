//! The messages that have come since a matter was raised, entry or not.

use std::{cell::OnceCell, collections::VecDeque, sync::Arc};

use anyhow::Result;
use foldhash::HashMap;

use super::Case;
use crate::{
    model::{Entry, Id, Kind, Message, Side, Time, add_days},
    reader::{
        ReadContext,
        builtin::{
            chances::{CLOSES, REPEATS},
            encoded::Fit,
            message_features::{MessageFeatureCache, MessageFeatures},
            scorer::most,
        },
    },
    vault::archive::Archive,
};

/// How many days back messages are kept at hand.
const DAYS: i64 = 60;
/// Of the messages since a matter, so many of the first and of the last are looked at.
const ENDS: usize = 80;

pub(super) struct Hearing {
    feature_cache: MessageFeatureCache,
    heard: VecDeque<Heard>,
    /// The seconds from which and up to which `heard` is whole.
    span: Option<(i64, i64)>,
}

struct Heard {
    message: Message,
    /// Its chat's.
    project: Option<String>,
    features: OnceCell<Arc<MessageFeatures>>,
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
        Hearing { feature_cache: MessageFeatureCache::new(uses_encoder), heard: VecDeque::new(), span: None }
    }

    /// Gets the messages from the oldest case to the evening.
    pub(super) fn listen(
        &mut self,
        cases: &[Case],
        evening: Time,
        archive: &Archive,
        context: &ReadContext,
    ) -> Result<()> {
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
            let message = Message { author: context.studio.author(&message), ..message };
            let project = context.studio.chat_settings(message.id.chat()).and_then(|chat| chat.project.clone());
            self.heard.push_back(Heard { message, project, features: OnceCell::new() });
        }
        self.span = Some((from, to));
        Ok(())
    }

    /// There is none where the archive no longer has the matter's first message.
    pub(super) fn talk<'h>(&'h self, case: &Case<'h>, context: &ReadContext) -> Result<Option<Talk<'h>>> {
        let Some(opener) = context.past.message(&case.first.id)? else { return Ok(None) };
        let first = self.feature_cache.of(&opener, context)?;
        let latest = context.past.message(&case.latest.id)?;
        let latest = self.feature_cache.of(latest.as_ref().unwrap_or(&opener), context)?;

        let near = self.since(case);
        let unread = near.iter().filter(|heard| heard.features.get().is_none());
        self.feature_cache.prepare(unread.map(|heard| &heard.message), context)?;
        let chain: Vec<&Id> = case.suspect.chain().into_iter().map(|entry| &entry.id).collect();
        let from = near.first().map_or(case.view.today, |heard| heard.message.at.date_naive());
        let entries = case.view.ledger.between(from, case.view.today).iter();
        let entries: HashMap<&Id, &Entry> = entries.map(|entry| (&entry.id, &**entry)).collect();
        let mut later = Vec::new();
        for Heard { message, features, .. } in near {
            if features.get().is_none() {
                _ = features.set(self.feature_cache.of(message, context)?);
            }
            let Some(features) = features.get() else { continue };
            let side = context.studio.config.side(&message.author).unwrap_or_default();
            later.push(Later {
                message,
                features,
                entry: entries.get(&message.id).copied(),
                side,
                is_here: case.is_here(message.id.chat()),
                is_owing: case.may_owe(&message.author, Some(side)),
                is_askers: message.author == case.first.author,
                is_reply: message.reply_to.as_ref().is_some_and(|parent| chain.contains(&parent)),
                shared: most([&first, &latest].map(|own| features.topics.shared(&own.topics) as f32)),
                resembles: most([&first, &latest].map(|own| features.resembles(own))),
                fit: features.fit(&first).max(features.fit(&latest)),
            });
        }
        Ok(Some(Talk { opener, first, latest, later }))
    }

    fn since(&self, case: &Case) -> Vec<&Heard> {
        let start = self.heard.partition_point(|heard| heard.message.at < case.latest.at);
        let mut near: Vec<&Heard> = self.heard.range(start..).collect();
        near.drain(..near.iter().position(|heard| heard.message.id == case.latest.id).map_or(0, |place| place + 1));
        near.retain(|heard| {
            let is_in_project = heard.project.is_none() || heard.project.as_deref() == case.project;
            case.is_here(heard.message.id.chat()) || (case.project.is_some() && is_in_project)
        });
        if near.len() > 2 * ENDS {
            near.drain(ENDS..near.len() - ENDS);
        }
        near
    }
}

impl Later<'_> {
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
