//! The reader that works offline. docs/accuracy.md says how well, and `training/` makes its weights.
//!
//! Two text models give each message a [`sense`] of its own. Small [`scorer`]s then weigh that against its [`context`]
//! to find its [`items`], [`links`], [`kinds`] and [`people`], and the [`verdict`] turns their chances into labels.

mod context;
mod gist;
mod input;
mod items;
mod kinds;
mod links;
mod names;
mod ngrams;
mod people;
mod phrases;
mod scorer;
mod sense;
#[cfg(test)]
mod tests;
mod topics;
#[cfg(feature = "training")]
pub mod training;
mod verdict;
mod weights;

use anyhow::Result;

use super::{Reader, Reading, Scene, Turn};
use crate::model::Kind;
use context::Context;
use items::Candidates;
use links::Threads;
use names::Names;
use sense::Senses;

/// A message whose words give nothing a better chance than this is not looked at further.
const CHATTER: f32 = 0.015;

pub struct Builtin {
    senses: Senses,
    names: Option<Names>,
}

impl Builtin {
    pub fn full() -> Builtin {
        Builtin { senses: Senses::new(true), names: None }
    }

    /// With the n-gram model alone.
    pub fn fast() -> Builtin {
        Builtin { senses: Senses::new(false), names: None }
    }
}

impl Reader for Builtin {
    fn prepare(&mut self, batch: &[&Turn], scene: &Scene) -> Result<()> {
        let around = batch.iter().flat_map(|turn| context::earlier(turn).chain(turn.parent.as_deref()));
        self.senses.prepare(batch.iter().map(|turn| &*turn.message).chain(around), scene)
    }

    fn read(&mut self, turn: &Turn, tagged: &[Kind], scene: &Scene) -> Result<Reading> {
        if tagged.is_empty() && self.senses.of(&turn.message, scene)?.chances.iter().all(|&chance| chance < CHATTER) {
            return Ok(Reading::default());
        }
        let names = self.names.get_or_insert_with(|| Names::new(&scene.studio.config));
        let context = Context::new(turn, tagged, scene, &self.senses, names)?;

        // The item, the threads and the kinds each point to the others, so the first two get a second look.
        let (candidates, threads) = (Candidates::new(&context), Threads::new(&context));
        let links = threads.weigh(&candidates.weigh(None)?, None)?;
        let items = candidates.weigh(Some(&links))?;
        let kinds = match tagged {
            [] => kinds::weigh(&context, &items, &links)?,
            tagged => Kind::ALL.map(|kind| tagged.contains(&kind).into()),
        };
        verdict::reach(&context, &kinds, &items, &threads.weigh(&items, Some(&kinds))?)
    }
}
