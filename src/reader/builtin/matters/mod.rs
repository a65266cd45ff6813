//! The chance that a matter is real and still open, from all that has come since it was raised.
//!
//! A message is read once and with nothing after it, so its end is easily missed. Here the matter is looked at again
//! each evening: what it is ([`nature`]), what the ledger has had since ([`entries`]), and what was [`said`].

mod entries;
mod nature;
mod said;
#[cfg(feature = "training")]
pub mod training;
mod trees;

use anyhow::Result;

use super::features::Features;
use crate::{
    ledger::{
        Thread, View,
        assess::{ProblemKind, Suspect},
    },
    model::{By, DayOpinions, Entry, Opinion, Side, Time},
    reader::ReadContext,
    vault::archive::Archive,
};
use said::{Hearing, Sequel};

/// Is given the evenings in order.
#[derive(Default)]
pub struct Judge {
    hearing: Hearing,
}

/// A suspect, with what its features have in common.
struct Case<'a> {
    suspect: &'a Suspect<'a>,
    view: View<'a>,
    thread: Option<&'a Thread>,
    first: &'a Entry,
    /// The entry that last raised it.
    latest: &'a Entry,
    project: Option<&'a str>,
    item: Option<&'a str>,
    /// Who must act, and their side.
    owner: Option<&'a str>,
    owing: Option<Side>,
}

struct Described<'a> {
    suspect: &'a Suspect<'a>,
    features: Features,
    sequel: Sequel,
}

impl Judge {
    /// For what the built-in reader alone has raised, where the archive still has the message.
    pub fn chances(
        &mut self,
        suspects: &[Suspect],
        evening: Time,
        archive: &Archive,
        context: &ReadContext,
    ) -> Result<DayOpinions> {
        let mut chances = DayOpinions::new();
        for Described { suspect, features, sequel } in self.describe(suspects, evening, archive, context)? {
            let percent = (100.0 * trees::chance(&features)?).round() as u8;
            let is_plain =
                suspect.thread().map_or(suspect.first.sure, |one| one.is_sure() && one.doubted_end.is_none());
            let percent = match sequel {
                Sequel::Silence if is_plain => percent.max(Opinion::LIKELY),
                Sequel::NotUnderstood if suspect.problem.kind == ProblemKind::Waiting => {
                    percent.min(Opinion::LIKELY - 1)
                }
                _ => percent,
            };
            chances.insert(suspect.first.id.clone(), Opinion::Chance(percent));
        }
        Ok(chances)
    }

    fn describe<'s>(
        &mut self,
        suspects: &'s [Suspect],
        evening: Time,
        archive: &Archive,
        context: &ReadContext,
    ) -> Result<Vec<Described<'s>>> {
        let is_ours = |suspect: &&Suspect| suspect.chain().iter().all(|entry| entry.by == By::Builtin);
        let cases: Vec<Case> = suspects.iter().filter(is_ours).map(Case::new).collect();
        self.hearing.listen(&cases, evening, archive, context)?;
        let mut described = Vec::new();
        for case in &cases {
            let Some(opener) = context.past.message(&case.first.id)? else { continue };
            let mut features = Features::default();
            nature::describe(case, &mut features);
            entries::describe(case, &mut features);
            let sequel = self.hearing.describe(case, &opener, context, &mut features)?;
            let sequel = if entries::is_plainly_missed(case) { Sequel::Silence } else { sequel };
            described.push(Described { suspect: case.suspect, features, sequel });
        }
        Ok(described)
    }
}

impl<'a> Case<'a> {
    fn new(suspect: &'a Suspect<'a>) -> Case<'a> {
        let (view, first, thread) = (suspect.view, suspect.first, suspect.thread());
        Case {
            suspect,
            view,
            thread,
            first,
            latest: thread.map_or(first, Thread::latest),
            project: suspect.problem.project.as_deref(),
            item: suspect.problem.item.as_deref(),
            owner: thread.and_then(Thread::owner),
            owing: thread.map_or(Some(Side::Client), |thread| view.ledger.owing_side(thread)),
        }
    }

    fn is_here(&self, chat: &str) -> bool {
        chat == self.first.id.chat() || chat == self.latest.id.chat()
    }

    /// Whether someone may be the one to act. Where nobody is known to be, that is anyone but who asked.
    fn may_owe(&self, author: &str, side: Option<Side>) -> bool {
        let asked = self.thread.is_none_or(Thread::waits) && author == self.first.author;
        let is_among_colleagues = self.owing == self.view.ledger.author_side(self.first);
        match self.owner {
            Some(owner) if is_among_colleagues => owner == author,
            _ => !asked && (self.owing.is_none() || side == self.owing),
        }
    }
}
