//! What only a guess speaks for, or against. Each is put to the producer, and changes nothing until it is answered.

use std::cmp::Reverse;

use super::{Fact, Problem, ProblemKind, Sources};
use crate::{
    ledger::{Extra, Showing, State, Thread, View},
    model::{Belief, Kind, Opinion, Side},
};

const MOST: usize = 3;
/// How many points of chance a date or stopped work counts for, in choosing among questions.
const PRESSING: i64 = 10;
/// What stands in for the chance of a matter that has none.
const UNWEIGHED: i64 = 50;

impl View<'_> {
    /// The likeliest to be real trouble first.
    pub(super) fn questions(&self) -> Vec<Problem> {
        let open = self.open().into_iter().filter(|one| one.snoozed_until.is_none());
        let mut questions: Vec<Problem> = open.filter_map(|one| self.question(one.thread, one.state)).collect();
        questions.extend(self.ledger.showings.iter().filter_map(|showing| self.review_question(showing)));
        questions.extend(self.ledger.extras.iter().filter_map(|extra| self.price_question(extra)));
        questions.sort_by_key(|question| Reverse(question.weight));
        questions.truncate(MOST);
        questions
    }

    fn question(&self, thread: &Thread, state: State) -> Option<Problem> {
        let opinion = self.opinion(thread);
        let is_doubtful = opinion.is_some_and(|opinion| opinion.belief() == Belief::Doubtful);
        let moved = self.ledger.deadline_of(thread).and_then(|deadline| deadline.doubtful_move.as_ref());
        let (item, said, is_deadline) = (self.told_item(thread), self.said_in(thread), thread.is(Kind::Deadline));
        let (guess, fact) = if opinion.is_some_and(Opinion::is_settled) {
            return None;
        } else if let Some((moved, due)) = moved.zip(thread.due) {
            let by = self.said(&moved.entry);
            (&*moved.entry, Fact::MayHaveMoved { deadline: self.due(thread, due), to: moved.date, by })
        } else if let Some(guess) = thread.doubted_end.as_deref() {
            let is_recent = self.age(guess) < self.config().quiet_days.into();
            let matters = !self.may_have_ended(thread) || (is_recent && matches!(state, State::Silent | State::Missed));
            let is_asked = if opinion.is_some() { is_doubtful } else { matters };
            is_asked.then(|| (guess, Fact::MayHaveEnded { item, said, is_deadline, by: self.said(guess) }))?
        } else if is_doubtful && !self.believes(thread) && self.has_come_due(thread, state) {
            let (owner, is_blocker) = (self.owner(thread), thread.is(Kind::Blocker));
            let is_promise = thread.is_promise();
            let fact = Fact::MayBeOpen { item, said, owner, due: thread.due, is_deadline, is_blocker, is_promise };
            (thread.first(), fact)
        } else {
            return None;
        };
        let fact = Sources::of([guess, thread.first()]).cite(fact);
        let pressure = if is_deadline || thread.is(Kind::Blocker) { PRESSING } else { 0 };
        let weight = opinion.map_or(UNWEIGHED - self.age(guess), |opinion| opinion.chance().into()) + pressure;
        Some(Problem { weight, ..self.thread_problem(ProblemKind::Question, 0, thread, fact) })
    }

    fn has_come_due(&self, thread: &Thread, state: State) -> bool {
        let is_stale = self.age(thread.first()) >= self.config().silence_days.into();
        matches!(state, State::Missed | State::Blocked | State::Silent)
            || (state == State::Due && thread.is(Kind::Deadline))
            || (is_stale && thread.waits() && thread.due.is_none())
    }

    fn price_question(&self, extra: &Extra) -> Option<Problem> {
        let is_unpriced = extra.amount.is_none() && !extra.shares_price;
        let quote = extra.story.iter().rfind(|entry| is_unpriced && entry.file_total.is_some())?;
        let may_be_billed = extra.state.is_undecided() || extra.state.can_be_invoiced();
        let is_snoozed = self.ledger.snoozed(&extra.first().id, self.today).is_some();
        if !may_be_billed || is_snoozed || self.age(quote) >= self.config().lapse_days.into() {
            return None;
        }
        let (said, total, by) = (self.asking(extra), quote.file_total.as_ref()?.into(), self.said(quote));
        let fact = Sources::of([&**quote, extra.first()]).cite(Fact::MayCost { said, total, by });
        Some(Problem { weight: UNWEIGHED, ..self.entry_problem(ProblemKind::Question, 0, extra.first(), fact) })
    }

    fn review_question(&self, showing: &Showing) -> Option<Problem> {
        let (shown, config) = (&*showing.entry, self.config());
        let opinion = self.opinion_on(shown).filter(|opinion| opinion.belief() == Belief::Doubtful)?;
        let is_stale = (config.silence_days.into()..config.lapse_days.into()).contains(&self.age(shown));
        let is_told = self.ledger.thread(&shown.id).is_some() || self.ledger.snoozed(&shown.id, self.today).is_some();
        let client = self.side(Side::Client, shown.project.as_deref());
        let fact = Sources::of([shown]).cite(Fact::MayBeInReview { work: self.work(showing), client });
        let question = self.entry_problem(ProblemKind::Question, 0, shown, fact);
        (is_stale && !is_told).then(|| Problem { weight: opinion.chance().into(), ..question })
    }
}
