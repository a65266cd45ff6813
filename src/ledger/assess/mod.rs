//! The verdicts: what is missed, owed, due or settled, decided once and as data. Every document only words them.
//!
//! These types are also what templates get, so their fields are named for a studio to read.

mod alarms;
mod coverage;
mod deadlines;
mod evidence;
mod fact;
mod news;
mod problems;
mod questions;
pub mod review;
mod rows;
mod status;
mod suspects;
mod tasks;
pub mod update;
mod waits;

pub use alarms::Alarm;
pub use coverage::Notice;
pub use deadlines::{DeadlineState, Outcome, Step};
pub use evidence::{Amount, Cited, Party, Said, Source, Sources};
pub use fact::Fact;
pub use problems::{Problem, ProblemKind};
pub use rows::{ExtraTotal, ItemStanding, Row, Selection, Unshown};
pub use status::{ProjectStatus, Waits};
pub use suspects::Suspect;
pub use tasks::Task;

use super::{Matter, View};
use crate::model::{Id, Kind};

/// How things stand at a view's moment.
pub struct Assessment<'a> {
    pub view: View<'a>,
    /// The open matters.
    all_matters: Vec<Matter<'a>>,
    /// Those that someone should hear about.
    matters: Vec<Matter<'a>>,
    /// Worst first, each thing once.
    pub problems: Vec<Problem>,
    /// What only a guess speaks for, and the producer can settle.
    pub questions: Vec<Problem>,
}

impl<'a> Assessment<'a> {
    pub fn of(view: View<'a>) -> Assessment<'a> {
        let all_matters = view.matters();
        let matters: Vec<Matter> = all_matters.iter().filter(|matter| view.is_worth_telling(matter)).cloned().collect();
        Assessment { problems: view.problems(&matters), questions: view.questions(), view, all_matters, matters }
    }

    /// What is wrong, without the details. A day with no message is worth a journal if this has changed.
    pub fn signature(&self) -> Vec<(Id, ProblemKind)> {
        let mut signature: Vec<_> =
            self.problems.iter().chain(&self.questions).map(|problem| (problem.id.clone(), problem.kind)).collect();
        signature.sort();
        signature
    }

    pub fn problems_in(&self, project: &str) -> Vec<&Problem> {
        self.problems.iter().filter(|problem| problem.project.as_deref() == Some(project)).collect()
    }

    /// The matters that someone should hear about, each after the waits that hold it up.
    fn with_holds(&self) -> impl Iterator<Item = &Matter<'a>> {
        self.matters.iter().flat_map(Matter::with_holds)
    }
}

impl<'a> Matter<'a> {
    pub fn with_holds(&self) -> impl Iterator<Item = &Matter<'a>> {
        self.holds.iter().chain([self])
    }
}

impl View<'_> {
    /// Whether a matter is neither snoozed nor told already as an extra.
    fn is_worth_telling(&self, matter: &Matter) -> bool {
        let thread = matter.lead.thread;
        let is_snoozed = matter.stopped.iter().chain([&matter.lead]).any(|part| part.snoozed_until.is_some());
        let may_be_extra = matter.blocker().is_none() && !thread.is(Kind::Deadline);
        let mut extras = self.ledger.extras_with(&thread.first().id);
        let is_extra = may_be_extra && extras.any(|extra| self.is_pending(extra));
        !is_snoozed && !is_extra
    }
}

#[cfg(test)]
mod tests;
