//! The shortcut through old journals: what they record, ready parsed, and the ledger as it stood after them.
//!
//! It is used whole or not at all. A change to one of those journals, to the settings or to a name in the directory
//! costs one command the long way round.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Book, Files, Stage, Studio, Tally, book::Leaf};
use crate::{
    ledger::{
        Checkpoint, Shared,
        pack::{Pack, Packer, Unpacker, pack},
    },
    model::Date,
    vault::{
        Vault,
        shortcuts::{self, Mark},
    },
};

const FILE: &str = "past";
/// So many of the latest journals are left out, because they are the ones that change.
const UNSETTLED: usize = 7;
/// It is made again when more journals than this lie beyond it.
const MOST_BEYOND: usize = 25;

pack!(struct Leaf { day, stage, has_other_zone, tallies, entries, corrections });
pack!(struct Tally { messages, summary, caveat });
pack!(enum Stage { 0: Morning, 1: Update, 2: Evening });

/// The journals, and all else that decides how they are read.
struct Origin<'a> {
    files: &'a Files,
    studio: &'a Studio,
    days: Vec<Date>,
}

impl Files {
    /// The same as [`Files::book`], and quick in a vault that has not changed much.
    pub fn book_by_shortcut(&self, studio: &Studio, vault: &Vault) -> Book {
        let origin = Origin { files: self, studio, days: self.days().collect() };
        let found = shortcuts::load(vault, FILE).and_then(|bytes| origin.unpack(&bytes));
        let (mut leaves, checkpoint) = found.map_or((Vec::new(), None), |(leaves, at)| (leaves, Some(Arc::new(at))));
        let beyond = &origin.days[leaves.len()..];
        leaves.extend(self.leaves(beyond, studio));
        if beyond.len() <= MOST_BEYOND {
            return Book::bind(leaves, checkpoint);
        }

        let settled = &leaves[..leaves.len() - UNSETTLED];
        let mut out = origin.pack(settled);
        let moment = studio.config.zone.end_of(settled[settled.len() - 1].day);
        let mut book = Book::bind(leaves, checkpoint);
        let checkpoint = book.replay(studio).checkpoint(moment);
        checkpoint.pack(&mut out);
        shortcuts::save(vault, FILE, &out.bytes);
        book.checkpoint = Some(Arc::new(checkpoint));
        book
    }
}

impl Origin<'_> {
    /// Of the first so many journals, if there are that many.
    fn mark(&self, journals: usize) -> Option<Mark> {
        let zone = &self.studio.config.zone;
        let of_day = |&day: &Date| Mark::of((day, zone.end_of(day), self.files.truth_mark(day)));
        let texts: Vec<Mark> = self.days.get(..journals)?.par_iter().map(of_day).collect();
        Some(Mark::of((self.studio.settings_mark(), self.studio.chats_mark(), &self.studio.directory().names, texts)))
    }

    /// All but the checkpoint, which follows.
    fn pack(&self, leaves: &[Leaf]) -> Packer {
        let mut out = Packer::new(&entries(leaves));
        (leaves.len(), self.mark(leaves.len())).pack(&mut out);
        for leaf in leaves {
            let mut alone = Packer::new(&[]);
            leaf.pack(&mut alone);
            out.slice(&alone.bytes);
        }
        out
    }

    fn unpack(&self, bytes: &[u8]) -> Option<(Vec<Leaf>, Checkpoint)> {
        let mut from = Unpacker { bytes, entries: &[] };
        let (journals, mark): (usize, Option<Mark>) = from.take()?;
        self.mark(journals).filter(|&now| Some(now) == mark)?;
        let slices: Vec<&[u8]> = (0..journals).map(|_| from.slice()).collect::<Option<_>>()?;
        let leaves = slices.par_iter().map(|bytes| Unpacker { bytes, entries: &[] }.take());
        let leaves: Vec<Leaf> = leaves.collect::<Option<_>>()?;
        let checkpoint = Unpacker { entries: &entries(&leaves), ..from }.take()?;
        Some((leaves, checkpoint))
    }
}

fn entries(leaves: &[Leaf]) -> Vec<Shared> {
    leaves.iter().flat_map(|leaf| &leaf.entries).cloned().collect()
}
