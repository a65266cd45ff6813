//! What a person means by the words in a thread's State cell.

use anyhow::{Result, bail};

use crate::model::{Date, words::split};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Open,
    Done,
    Approved,
    ChangesAsked,
    Dropped,
    Snoozed(Date),
}

const PHRASES: [(State, &str); 5] = [
    (
        State::Open,
        "open, reopen, reopened, still open, missed, overdue, late, waiting, blocked, not done, not met, not yet",
    ),
    (
        State::Done,
        "done, all done, met, closed, delivered, resolved, answered, unblocked, received, complete, completed, finished, sent",
    ),
    (State::Approved, "approved, signed, signed off"),
    (State::ChangesAsked, "changes, changes asked, changes requested, notes, revision, sent back"),
    (State::Dropped, "dropped, cancelled, canceled, off, called off, withdrawn"),
];

impl State {
    /// The whole cell must be a state, with at most a day that has passed: "almost done" and "done by Friday" are none.
    pub fn typed(cell: &str, date: impl Fn(&str) -> Result<Date>, today: Date) -> Result<State> {
        let words = split(cell);
        if words.first().is_some_and(|word| word == "snoozed" || word == "snooze") {
            return date(cell).map(State::Snoozed);
        }
        if words.is_empty() && cell.starts_with(['✅', '✓', '✔']) {
            return Ok(State::Done);
        }
        let is_a_past_day = |rest: &[String]| {
            let is_plan = rest.first().is_some_and(|word| ["by", "before", "if", "when"].contains(&word.as_str()));
            !is_plan && date(cell).is_ok_and(|day| day <= today)
        };
        for (state, phrases) in PHRASES {
            let mut rests = phrases.split(", ").filter_map(|phrase| words.strip_prefix(&split(phrase)[..]));
            if rests.any(|rest| rest.is_empty() || (rest.len() <= 4 && is_a_past_day(rest))) {
                return Ok(state);
            }
        }
        bail!("the states that it takes are done, dropped, approved, changes asked, open, and snoozed until DATE")
    }
}
