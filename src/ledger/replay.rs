use std::collections::VecDeque;

use super::{Ledger, Shared};
use crate::{
    config::Config,
    model::{Correction, Time},
};

/// Feeds a ledger its entries and corrections in order, stopping wherever it is asked to.
pub struct Replay<'c> {
    pub ledger: Ledger<'c>,
    entries: VecDeque<Shared>,
    corrections: VecDeque<Correction>,
}

impl<'c> Replay<'c> {
    /// Both lists are in order of time.
    pub fn new(config: &'c Config, entries: Vec<Shared>, corrections: Vec<Correction>) -> Replay<'c> {
        Replay { ledger: Ledger::new(config), entries: entries.into(), corrections: corrections.into() }
    }

    /// Takes in everything up to and including `moment`.
    pub fn to(&mut self, moment: Time) -> &Ledger<'c> {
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
}
