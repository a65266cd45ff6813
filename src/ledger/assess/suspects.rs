//! What would be an alarm if every guess were believed, and so needs an opinion.

use foldhash::HashSet;

use super::Problem;
use crate::{
    ledger::{Matter, Thread, View},
    model::{Date, Entry, Id},
};

pub struct Suspect<'a> {
    pub problem: Problem,
    /// The entry that began it.
    pub first: &'a Entry,
    /// Absent for work that awaits review or was sent back, and for rounds.
    pub matter: Option<Matter<'a>>,
    /// The view in which it is a problem: today's, or that of the next workday.
    pub view: View<'a>,
    /// Whether it is the next workday's.
    pub is_ahead: bool,
}

impl<'a> Suspect<'a> {
    pub fn thread(&self) -> Option<&'a Thread> {
        self.view.ledger.thread(&self.first.id)
    }

    /// The entries that raise it, oldest first.
    pub fn chain(&self) -> Vec<&'a Entry> {
        self.thread().map_or(vec![self.first], |thread| thread.chain.iter().map(|entry| &**entry).collect())
    }

    /// The day on which it was last raised.
    pub fn raised(&self) -> Date {
        self.thread().map_or(self.first, Thread::latest).day()
    }
}

impl<'a> View<'a> {
    /// Those of today, worst first, and then those that only the next workday would bring. The view has no opinions.
    pub fn suspects(&self) -> Vec<Suspect<'a>> {
        let next = self.config().zone.start_of(self.config().next_workday(self.today));
        let mut seen: HashSet<Id> = HashSet::default();
        let (today, ahead) = rayon::join(|| self.troubles(), || View::new(self.ledger, self.coverage, next).troubles());
        let all = today.into_iter().chain(ahead.into_iter().map(|one| Suspect { is_ahead: true, ..one }));
        let is_guess = |one: &Suspect| one.thread().map_or(one.first.by.is_guess(), |thread| !thread.is_vouched_for);
        all.filter(|one| is_guess(one) && seen.insert(one.problem.id.clone())).collect()
    }

    /// Also those that another line tells, since that line may be doubted.
    pub fn troubles(&self) -> Vec<Suspect<'a>> {
        let told = self.matters();
        let guessed = self.open().into_iter().filter(|one| !self.believes(one.thread) && one.thread.is_waited_for());
        let holds = told.iter().flat_map(|matter| matter.holds.iter().cloned());
        let matters = told.iter().cloned().chain(holds).chain(guessed.map(Matter::alone));
        let mut troubles = Vec::new();
        for matter in matters.filter(|matter| self.is_worth_telling(matter)) {
            let Some(problem) = self.matter_problem(&matter) else { continue };
            troubles.push(Suspect {
                problem,
                first: matter.lead.thread.first(),
                matter: Some(matter),
                view: *self,
                is_ahead: false,
            });
        }
        let sent_back = self.ledger.sent_back().filter_map(|deadline| {
            Some((self.sent_back_problem(deadline)?, self.ledger.deadline_thread(deadline).first()))
        });
        let reviews =
            self.awaiting_review().filter_map(|(one, days)| Some((self.review_problem(one, days)?, &*one.entry)));
        let rounds = self.ledger.items.values().filter_map(|log| {
            let last = log.client_rounds.notes.last()?;
            Some((self.rounds_problem(log)?, &**last))
        });
        let others = sent_back.chain(reviews).chain(rounds);
        troubles.extend(others.map(|(problem, first)| Suspect {
            problem,
            first,
            matter: None,
            view: *self,
            is_ahead: false,
        }));
        troubles.sort_by_key(|one| one.problem.rank());
        troubles
    }
}
