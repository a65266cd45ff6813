//! The reader that works offline. docs/accuracy.md says how well, and `training/` makes its weights.
//!
//! Two text models give each message a [`sense`] of its own. Small [`scorer`]s then weigh that against its [`context`]
//! to find its [`items`], [`links`], [`kinds`] and [`people`], and the [`verdict`] turns their chances into labels.

mod chances;
mod context;
mod entry_features;
mod features;
mod gist;
mod input;
mod items;
mod keys;
mod kinds;
mod links;
mod message_features;
mod name;
mod names;
mod ngrams;
mod open;
mod people;
mod phrases;
#[cfg(feature = "training")]
mod recorder;
mod scorer;
#[cfg(test)]
mod tests;
mod topics;
#[cfg(feature = "training")]
pub mod training;
mod types;
mod verdict;
mod weights;

use anyhow::Result;

pub use gist::word_vector;

use super::{MessageInContext, ReadContext, Reader, Reading};
use crate::model::Kind;
use context::Context;
use entry_features::EntryFeatureCache;
use items::Candidates;
use links::Threads;
use message_features::MessageFeatureCache;

pub struct Builtin {
    feature_cache: MessageFeatureCache,
    notes: EntryFeatureCache,
}

impl Builtin {
    pub fn full() -> Builtin {
        Builtin { feature_cache: MessageFeatureCache::new(true), notes: EntryFeatureCache::default() }
    }

    /// With the n-gram model alone.
    pub fn fast() -> Builtin {
        Builtin { feature_cache: MessageFeatureCache::new(false), notes: EntryFeatureCache::default() }
    }
}

impl Reader for Builtin {
    fn prepare(&mut self, batch: &[&MessageInContext], read_context: &ReadContext) -> Result<()> {
        let around = batch.iter().flat_map(|incoming| context::earlier(incoming).chain(incoming.parent.as_deref()));
        self.feature_cache.prepare(batch.iter().map(|incoming| &*incoming.message).chain(around), read_context)
    }

    fn read(&mut self, incoming: &MessageInContext, tagged: &[Kind], read_context: &ReadContext) -> Result<Reading> {
        if tagged.is_empty() && self.feature_cache.of(&incoming.message, read_context)?.is_chatter() {
            return Ok(Reading::default());
        }
        let context = Context::new(incoming, tagged, read_context, &self.feature_cache, &mut self.notes)?;

        // The item, the threads and the kinds each point to the others, so the first two get a second look.
        let (candidates, mut threads) = (Candidates::new(&context), Threads::new(&context));
        let items = candidates.at_first_sight()?;
        let links = threads.at_first_sight(&items)?;
        let items = candidates.weigh(&items, &links)?;
        let kinds = match tagged {
            [] => kinds::weigh(&context, &items, &links)?,
            tagged => Kind::ALL.map(|kind| tagged.contains(&kind).into()),
        };
        verdict::reach(&context, &kinds, &items, &threads.weigh(&items, &kinds)?)
    }
}
