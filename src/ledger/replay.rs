use std::{collections::VecDeque, sync::Arc};

use super::{EntryRef, Ledger};
use crate::{
    config::Config,
    model::{Correction, Time},
};

/// Feeds a ledger its entries and corrections in order, stopping wherever it is asked to.
pub struct Replay<'c> {
    pub ledger: Ledger<'c>,
    entries: VecDeque<EntryRef>,
    corrections: VecDeque<Correction>,
    head_start: Option<HeadStart<'c>>,
}

/// A ledger at some moment, from which a second replay in the same run can go on.
pub struct HeadStart<'c> {
    moment: Time,
    ledger: Ledger<'c>,
}

impl<'c> Replay<'c> {
    /// Both lists are in order of time.
    pub fn new(config: &'c Config, entries: Vec<EntryRef>, corrections: Vec<Correction>) -> Replay<'c> {
        Replay {
            ledger: Ledger::new(config),
            entries: entries.into(),
            corrections: corrections.into(),
            head_start: None,
        }
    }

    pub fn head_start(&mut self, moment: Time) -> HeadStart<'c> {
        HeadStart { moment, ledger: self.to(moment).clone() }
    }

    /// The head start must have had the same settings and corrections. It is not used if it had other entries.
    pub fn or_from(self, head_start: Option<HeadStart<'c>>) -> Replay<'c> {
        Replay { head_start, ..self }
    }

    fn skip_to(&mut self, HeadStart { moment, ledger }: HeadStart<'c>) {
        let count = self.entries.partition_point(|entry| entry.at <= moment);
        let is_same = |(ours, theirs): (&EntryRef, &EntryRef)| Arc::ptr_eq(ours, theirs) || ours == theirs;
        if count == ledger.entries.len() && self.entries.iter().zip(&ledger.entries).all(is_same) {
            self.entries.drain(..count);
            self.corrections.retain(|correction| correction.at > moment);
            self.ledger = ledger;
        }
    }

    /// Takes in everything up to and including `moment`.
    pub fn to(&mut self, moment: Time) -> &Ledger<'c> {
        if let Some(head_start) = self.head_start.take().filter(|head_start| head_start.moment <= moment) {
            self.skip_to(head_start);
        }
        loop {
            let entries_until = self.corrections.front().map_or(moment, |next| next.at.min(moment));
            if let Some(entry) = self.entries.pop_front_if(|entry| entry.at <= entries_until) {
                self.ledger.push(entry);
            } else if let Some(correction) = self.corrections.pop_front_if(|next| next.at <= moment) {
                self.ledger.correct(&correction);
            } else {
                self.ledger.advance(moment.date_naive());
                return &self.ledger;
            }
        }
    }

    pub fn finish(mut self, moment: Time) -> Ledger<'c> {
        self.to(moment);
        self.ledger
    }
}
