use std::{collections::VecDeque, sync::Arc};

use super::{Checkpoint, Ledger, Shared};
use crate::{
    config::Config,
    model::{Correction, Time},
};

/// Feeds a ledger its entries and corrections in order, stopping wherever it is asked to.
pub struct Replay<'c> {
    pub ledger: Ledger<'c>,
    entries: VecDeque<Shared>,
    corrections: VecDeque<Correction>,
    checkpoint: Option<Arc<Checkpoint>>,
}

impl<'c> Replay<'c> {
    /// Both lists are in order of time.
    pub fn new(config: &'c Config, entries: Vec<Shared>, corrections: Vec<Correction>) -> Replay<'c> {
        Replay {
            ledger: Ledger::new(config),
            entries: entries.into(),
            corrections: corrections.into(),
            checkpoint: None,
        }
    }

    /// Starts from a checkpoint that was made under the same settings, if that comes to the same.
    pub fn or_from(self, checkpoint: Option<Arc<Checkpoint>>) -> Replay<'c> {
        Replay { checkpoint, ..self }
    }

    fn skip_to(&mut self, checkpoint: &Checkpoint) {
        if checkpoint.fits(self.entries.make_contiguous(), self.corrections.make_contiguous())
            && let Some(ledger) = checkpoint.ledger(self.ledger.config)
        {
            self.ledger = Ledger { entries: self.entries.drain(..checkpoint.entries.len()).collect(), ..ledger };
            self.corrections.drain(..checkpoint.corrections.len());
        }
    }

    /// Takes in everything up to and including `moment`.
    pub fn to(&mut self, moment: Time) -> &Ledger<'c> {
        if let Some(checkpoint) = self.checkpoint.take().filter(|checkpoint| checkpoint.moment <= moment) {
            self.skip_to(&checkpoint);
        }
        loop {
            let entries_until = self.corrections.front().map_or(moment, |next| next.at.min(moment));
            if let Some(entry) = self.entries.pop_front_if(|entry| entry.at <= entries_until) {
                self.ledger.push(entry);
            } else if let Some(correction) = self.corrections.pop_front_if(|next| next.at <= moment) {
                self.ledger.correct(&correction);
            } else {
                return &self.ledger;
            }
        }
    }

    pub fn finish(mut self, moment: Time) -> Ledger<'c> {
        self.to(moment);
        self.ledger
    }

    pub fn checkpoint(self, moment: Time) -> Checkpoint {
        let corrections = self.corrections.iter().take_while(|correction| correction.at <= moment).cloned().collect();
        Checkpoint::new(self.finish(moment), corrections, moment)
    }
}
