//! What should not wait for the next digest: work that has stopped, and a date that has been missed.

use super::{Assessment, Problem, ProblemKind};
use crate::{config::EVENING, ledger::Matter, model::Time};

pub struct Alarm {
    /// The same for as long as it stands.
    pub key: String,
    /// When the work stopped, or the day ended.
    pub at: Time,
    pub problem: Problem,
}

impl Assessment<'_> {
    /// All that stand and concern the person, misses first. A guess or a snoozed thread is none.
    pub fn alarms(&self, person: Option<&str>) -> Vec<Alarm> {
        let view = self.view;
        let missed = |problem: &Problem| {
            let due = problem.due.filter(|_| problem.kind == ProblemKind::Missed)?;
            let at = view.config().zone.at(due, EVENING);
            Some(Alarm { key: format!("missed {} {due}", problem.id), at, problem: problem.clone() })
        };
        let blocked = |matter: &Matter| {
            let blocker = matter.blocker().filter(|_| matter.lead.snoozed_until.is_none())?;
            let stopped = blocker.stopped()?;
            let problem = view.thread_problem(ProblemKind::Blocked, 0, blocker, view.wait(matter));
            Some(Alarm { key: format!("blocked {}", stopped.id), at: stopped.at, problem })
        };
        let all = self.problems.iter().filter_map(missed).chain(self.with_holds().filter_map(blocked));
        all.filter(|alarm| view.concerns(person, alarm.problem.sources())).collect()
    }
}
