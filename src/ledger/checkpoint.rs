//! A ledger put by at some moment, so that a replay can start there.

use std::sync::Arc;

use super::{
    Ledger, Shared,
    pack::{Pack, Packer, Unpacker, pack},
};
use crate::{
    config::Config,
    model::{Correction, Time},
};

pub struct Checkpoint {
    pub(super) moment: Time,
    /// All that the ledger had taken in.
    pub(super) entries: Vec<Shared>,
    pub(super) corrections: Vec<Correction>,
    facts: Facts,
}

/// The rest of the ledger, packed.
struct Facts(Vec<u8>);

pack!(struct Checkpoint { moment, entries, corrections, facts });
pack!(Facts, |facts, out| out.slice(&facts.0), |from| Some(Facts(from.slice()?.to_vec())));

impl Checkpoint {
    pub(super) fn new(ledger: Ledger, corrections: Vec<Correction>, moment: Time) -> Checkpoint {
        let Ledger { entries, threads, deadlines, items, extras, showings, snoozes, index, .. } = ledger;
        let mut out = Packer::new(&entries);
        (((threads, deadlines), (items, extras)), (showings, (snoozes, index))).pack(&mut out);
        Checkpoint { moment, entries, corrections, facts: Facts(out.bytes) }
    }

    /// Whether a replay of these lists would come to the same ledger at the checkpoint's moment.
    pub(super) fn fits(&self, entries: &[Shared], corrections: &[Correction]) -> bool {
        let entries = &entries[..entries.partition_point(|entry| entry.at <= self.moment)];
        let corrections = &corrections[..corrections.partition_point(|correction| correction.at <= self.moment)];
        let is_same = |(ours, theirs): (&Shared, &Shared)| Arc::ptr_eq(ours, theirs) || ours == theirs;
        entries.len() == self.entries.len()
            && self.entries.iter().zip(entries).all(is_same)
            && corrections == self.corrections
    }

    /// Without its list of entries. The settings must be those that it was made under.
    pub(super) fn ledger<'c>(&self, config: &'c Config) -> Option<Ledger<'c>> {
        let mut from = Unpacker { bytes: &self.facts.0, entries: &self.entries };
        let (((threads, deadlines), (items, extras)), (showings, (snoozes, index))) = from.take()?;
        let mut ledger = Ledger {
            config,
            entries: Vec::new(),
            threads,
            deadlines,
            items,
            extras,
            showings,
            snoozes,
            index,
            thread_of: Default::default(),
            extras_of: Default::default(),
            names: Default::default(),
        };
        ledger.thread_of.reserve(ledger.threads.len() * 3 / 2);
        for (place, thread) in ledger.threads.iter().enumerate() {
            ledger.thread_of.extend(thread.chain.iter().map(|entry| (entry.id.clone(), place)));
        }
        for (place, extra) in ledger.extras.iter().enumerate() {
            extra.story.iter().for_each(|told| ledger.extras_of.entry(told.id.clone()).or_default().push(place));
        }
        Some(ledger)
    }
}
