//! Guesses that would change a verdict. Each is put to the producer, and changes nothing until it is confirmed.

use std::cmp::Reverse;

use super::{Fact, Problem, ProblemKind, Sources};
use crate::{
    ledger::{State, Thread, View},
    model::Kind,
};

const MOST: usize = 3;

impl View<'_> {
    /// Those about a date first, and then the newest.
    pub(super) fn questions(&self) -> Vec<Problem> {
        let open = self.open().into_iter().filter(|one| one.thread.is_sure() && one.snoozed_until.is_none());
        let mut questions: Vec<Problem> = open.filter_map(|one| self.question(one.thread, one.state)).collect();
        questions.sort_by_key(|question| Reverse(question.weight));
        questions.truncate(MOST);
        questions
    }

    fn question(&self, thread: &Thread, state: State) -> Option<Problem> {
        let moved = self.ledger.deadline_of(thread).and_then(|deadline| deadline.doubtful_move.as_ref());
        let (guess, fact) = match moved.zip(thread.due) {
            Some((moved, due)) => {
                let by = self.said(&moved.entry);
                (&moved.entry, Fact::MayHaveMoved { deadline: self.due(thread, due), to: moved.date, by })
            }
            None => {
                let guess = thread.doubted_end.as_ref()?;
                let is_recent = self.age(guess) < self.config().quiet_days.into();
                let matters =
                    !self.may_have_ended(thread) || (is_recent && matches!(state, State::Silent | State::Missed));
                let (item, said) = (self.item_of(thread), self.said_in(thread));
                let is_deadline = thread.is(Kind::Deadline);
                matters.then(|| (guess, Fact::MayHaveEnded { item, said, is_deadline, by: self.said(guess) }))?
            }
        };
        let weight = if thread.is(Kind::Deadline) { 10_000 } else { 0 } - self.age(guess);
        Some(self.thread_problem(
            ProblemKind::Question,
            weight,
            thread,
            Sources::of([&**guess, thread.first()]).cite(fact),
        ))
    }
}
