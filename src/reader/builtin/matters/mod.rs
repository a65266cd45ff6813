//! The chance that a matter is real and still open, from all that has come since it was raised.
//!
//! A message is read once and with nothing after it, so its end is easily missed. Here the matter is looked at again
//! each evening: what it is ([`nature`]), what the ledger has had since ([`entries`]), what was [`said`], and whether
//! any of that [`ends`] it.

mod ends;
mod entries;
mod hearing;
mod nature;
mod said;
#[cfg(feature = "training")]
pub mod training;
mod trees;

use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;

use super::features::Features;
use crate::{
    config::{Config, ReaderType},
    ledger::{
        Thread, View,
        assess::{ProblemKind, Suspect},
    },
    model::{Audience, By, Date, DayOpinions, Entry, Opinion, Side, Time, add_days, on_days},
    reader::ReadContext,
    vault::archive::Archive,
};
use hearing::{Gathered, Hearing, Talk};

/// Within how many minutes of a matter another thread is taken to be part of the same exchange.
const EXCHANGE: i64 = 120;

/// Gives each evening's suspects their chances. It must be given the evenings in order.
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
    /// The side of whoever raised it.
    asking: Option<Side>,
    /// Those of its project and its chats, from a little before it.
    entries: Vec<&'a Entry>,
}

struct Described<'a> {
    suspect: &'a Suspect<'a>,
    features: Features,
    /// The least and the most that its chance can be, in percent.
    bounds: (u8, u8),
}

impl Judge {
    pub fn new(config: &Config) -> Judge {
        Judge { hearing: Hearing::new(config.reader.r#type == ReaderType::Builtin) }
    }

    /// For what the built-in reader alone has raised, where the archive still has the message.
    pub fn chances(
        &mut self,
        suspects: &[Suspect],
        evening: Time,
        archive: &Archive,
        context: &ReadContext,
    ) -> Result<DayOpinions> {
        let judge = |Described { suspect, features, bounds: (least, most) }: Described| {
            let percent = ((100.0 * trees::chance(&features)?).round() as u8).clamp(least, most);
            Ok((suspect.first.id.clone(), Opinion::Chance(percent)))
        };
        self.describe(suspects, evening, archive, context)?.into_par_iter().map(judge).collect()
    }

    fn describe<'s>(
        &mut self,
        suspects: &'s [Suspect],
        evening: Time,
        archive: &Archive,
        context: &ReadContext,
    ) -> Result<Vec<Described<'s>>> {
        let is_ours = |suspect: &&Suspect| suspect.chain().iter().all(|entry| entry.by == By::Builtin);
        let cases: Vec<Case> = suspects.par_iter().filter(is_ours).map(Case::new).collect();
        let gathered = self.hearing.gather(&cases, evening, archive, context)?;
        let describe = |(case, gathered): (&Case<'s>, Option<Gathered>)| {
            let (talk, mut features) = (gathered?.talk(case), Features::default());
            nature::describe(case, &mut features);
            entries::describe(case, &mut features);
            said::describe(case, &talk, &mut features);
            let done = ends::describe(case, &talk, &mut features);
            Some(done.map(|()| Described { suspect: case.suspect, features, bounds: bounds(case, &talk) }))
        };
        // Training records the scorer's questions in order.
        let share = if cfg!(feature = "training") { usize::MAX } else { 1 };
        cases.par_iter().zip(gathered).with_min_len(share).filter_map(describe).collect()
    }
}

/// The trees have met no other language, few silent projects, and next to no work that was sent back just before its
/// date. In a team's own chat, only half of the unchased waits that they believe are true.
fn bounds(case: &Case, talk: &Talk) -> (u8, u8) {
    let is_idle = !case.has_outside_chats() && case.first.id == case.latest.id;
    if case.suspect.problem.kind == ProblemKind::Waiting && (is_idle || said::may_be_answered_unread(&talk.later)) {
        (0, Opinion::LIKELY - 1)
    } else if entries::stays_sent_back(case) || entries::is_missed_in_silence(case) {
        (Opinion::LIKELY, 100)
    } else {
        (0, 100)
    }
}

impl<'a> Case<'a> {
    fn new(suspect: &'a Suspect<'a>) -> Case<'a> {
        let (view, first, thread) = (suspect.view, suspect.first, suspect.thread());
        let mut case = Case {
            suspect,
            view,
            thread,
            first,
            latest: thread.map_or(first, Thread::latest),
            project: suspect.problem.project.as_deref(),
            item: suspect.problem.item.as_deref(),
            owner: thread.and_then(Thread::owner),
            owing: thread.map_or(Some(Side::Client), |thread| view.ledger.owing_side(thread)),
            asking: view.ledger.author_side(first),
            entries: Vec::new(),
        };
        case.entries = case.nearby_entries();
        case
    }

    fn nearby_entries(&self) -> Vec<&'a Entry> {
        let View { ledger, coverage, today, .. } = self.view;
        let from = add_days(self.first.day(), -entries::DAYS_BEFORE);
        let project_of = |entry: &Entry| coverage.chats.get(entry.id.chat())?.project.as_deref();
        let is_near = |entry: &&Entry| entry.project.as_deref() == self.project || self.is_here(entry.id.chat());
        // A chat that has no project may have entries of any.
        let (Some(first), Some(latest)) = (project_of(self.first), project_of(self.latest)) else {
            return ledger.between(from, today).iter().map(|entry| &**entry).filter(is_near).collect();
        };
        let projects = BTreeSet::from([self.project, Some(first), Some(latest)]);
        let theirs = projects.into_iter().flat_map(|project| ledger.between_in(project, from, today));
        let mut near: Vec<&Entry> = theirs.map(|entry| &**entry).filter(is_near).collect();
        near.sort_by_key(|entry| entry.at);
        near
    }

    fn is_here(&self, chat: &str) -> bool {
        chat == self.first.id.chat() || chat == self.latest.id.chat()
    }

    fn is_in_exchange(&self, thread: &Thread) -> bool {
        let other = thread.first();
        self.is_here(other.id.chat()) && (other.at - self.first.at).num_minutes().abs() <= EXCHANGE
    }

    /// Whether the settings list any chat with a client or a vendor.
    fn has_outside_chats(&self) -> bool {
        self.view.config().chats.iter().any(|chat| chat.audience != Audience::Internal)
    }

    /// From one day up to and including another.
    fn entries_between(&self, from: Date, to: Date) -> impl Iterator<Item = &'a Entry> {
        on_days(&self.entries, from..=to, |entry| entry.day()).iter().copied()
    }

    /// Up to today.
    fn entries_after(&self, earlier: &Entry) -> impl Iterator<Item = &Entry> {
        self.entries_between(earlier.day(), self.view.today).filter(|entry| entry.at > earlier.at)
    }

    /// Whether someone may be the one to act. Where nobody is known to be, that is anyone but who asked.
    fn may_owe(&self, author: &str, side: Option<Side>) -> bool {
        let asked = self.thread.is_none_or(Thread::waits) && author == self.first.author;
        let is_among_colleagues = self.owing == self.asking;
        match self.owner {
            Some(owner) if is_among_colleagues => owner == author,
            _ => !asked && (self.owing.is_none() || side == self.owing),
        }
    }
}
