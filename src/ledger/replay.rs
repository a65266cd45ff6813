//! Builds the ledger as it was at any moment.

use std::collections::VecDeque;

use chrono::TimeDelta;

use super::{EntryRef, Ledger, checkpoint::Checkpoint};
use crate::{
    config::Config,
    model::{Correction, Time},
};

/// How far before a replay's first stop a checkpoint is made. Most changes are to what came since.
const MARGIN: TimeDelta = TimeDelta::days(35);

/// Feeds a ledger its entries and corrections in order, stopping wherever it is asked to.
pub struct Replay<'c> {
    pub ledger: Ledger<'c>,
    entries: VecDeque<EntryRef>,
    corrections: VecDeque<Correction>,
    has_started: bool,
}

impl<'c> Replay<'c> {
    /// Both lists are in order of time.
    pub fn new(config: &'c Config, entries: Vec<EntryRef>, corrections: Vec<Correction>) -> Replay<'c> {
        Replay {
            ledger: Ledger::new(config),
            entries: entries.into(),
            corrections: corrections.into(),
            has_started: false,
        }
    }

    /// Takes in everything up to and including `moment`.
    pub fn to(&mut self, moment: Time) -> &Ledger<'c> {
        if !std::mem::replace(&mut self.has_started, true) && self.ledger.entries.is_empty() {
            self.start(moment);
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

    /// Goes on from the checkpoint if that lies on the way, and otherwise makes one.
    fn start(&mut self, first_stop: Time) {
        let moment = first_stop.checked_sub_signed(MARGIN);
        let Some(moment) = moment.filter(|&moment| self.entries.front().is_some_and(|first| first.at <= moment)) else {
            return;
        };
        let kept = Checkpoint::of(self.ledger.config, &self.entries, &self.corrections);
        match kept.filter(|kept| kept.moment <= first_stop && moment - kept.moment < MARGIN) {
            Some(kept) => {
                self.ledger = kept.ledger(self.ledger.config);
                self.entries.drain(..self.ledger.entries.len());
                self.corrections.drain(..kept.corrections.len());
            }
            None => {
                let corrections = self.corrections.iter().take_while(|one| one.at <= moment).cloned().collect();
                Checkpoint::keep(self.to(moment), corrections, moment);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Act, Entry, Id, Kind};

    #[test]
    fn a_checkpoint_hides_no_change_to_the_past() {
        let at = |day: &str| -> Time { format!("2026-{day}T10:00:00Z").parse().unwrap() };
        let (id, due, moved) = (Id::new("jsonl:team", "1"), "2026-02-01".parse().ok(), "2026-03-01".parse().unwrap());
        let deadline =
            Entry { id: id.clone(), at: at("01-05"), kinds: vec![Kind::Deadline], due, sure: true, ..Entry::default() };
        let (author, text) = Default::default();
        let (target, act) = (id.clone(), Act::Move(moved));
        let correction =
            Correction { id: Id::hand(moved, 1), at: at("01-06"), author, target, act, item: None, was: due, text };
        let state = |config: &Config, entry: &Entry, corrections: &[Correction]| {
            let ledger = Replay::new(config, vec![entry.clone().into()], corrections.to_vec()).finish(at("06-01"));
            (ledger.thread(&id).unwrap().due, ledger.open_on(at("06-01").date_naive()).count())
        };
        let (usual, patient) = (Config::default(), Config::parse("lapse_days: 300").unwrap());

        for _ in 0..2 {
            assert_eq!(state(&usual, &deadline, &[]), (due, 0));
        }
        assert_eq!(state(&patient, &deadline, &[]), (due, 1));
        assert_eq!(state(&patient, &deadline, &[correction]), (Some(moved), 1));
        assert_eq!(state(&patient, &deadline, &[]), (due, 1));
        assert_eq!(state(&patient, &Entry { due: Some(moved), ..deadline.clone() }, &[]), (Some(moved), 1));
    }
}
