//! The reader that works offline. docs/accuracy.md says how well, and `training/` makes its weights.
//!
//! Two text models give each message a [`sense`] of its own. Small [`scorer`]s then weigh that against its [`context`]
//! to find its [`items`], [`links`], [`kinds`] and [`people`], and the [`verdict`] turns their chances into labels.

mod chances;
mod context;
mod features;
mod gist;
mod input;
mod items;
mod keys;
mod kinds;
mod links;
mod name;
mod names;
mod ngrams;
mod noted;
mod open;
mod people;
mod phrases;
#[cfg(feature = "training")]
mod recorder;
mod scorer;
mod sense;
#[cfg(test)]
mod tests;
mod topics;
#[cfg(feature = "training")]
pub mod training;
mod types;
mod verdict;
mod weights;

use anyhow::Result;

use super::{Reader, Reading, Scene, Turn};
use crate::model::Kind;
use context::Context;
use items::Candidates;
use links::Threads;
use noted::Notes;
use sense::Senses;

pub struct Builtin {
    senses: Senses,
    notes: Notes,
}

impl Builtin {
    pub fn full() -> Builtin {
        Builtin { senses: Senses::new(true), notes: Notes::default() }
    }

    /// With the n-gram model alone.
    pub fn fast() -> Builtin {
        Builtin { senses: Senses::new(false), notes: Notes::default() }
    }
}

impl Reader for Builtin {
    fn prepare(&mut self, batch: &[&Turn], scene: &Scene) -> Result<()> {
        let around = batch.iter().flat_map(|turn| context::earlier(turn).chain(turn.parent.as_deref()));
        self.senses.prepare(batch.iter().map(|turn| &*turn.message).chain(around), scene)
    }

    fn read(&mut self, turn: &Turn, tagged: &[Kind], scene: &Scene) -> Result<Reading> {
        if tagged.is_empty() && self.senses.of(&turn.message, scene)?.is_chatter() {
            return Ok(Reading::default());
        }
        let context = Context::new(turn, tagged, scene, &self.senses, &mut self.notes)?;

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
