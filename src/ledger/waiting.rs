//! How long things waited, and on which side.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Thread, View};
use crate::model::{Date, Kind, Side};

/// The calendar days on which something waited on each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct DaysBySide {
    pub client: usize,
    pub studio: usize,
    pub vendor: usize,
}

impl View<'_> {
    /// The last day of a wait: its close, else its lapse, else as far as is known. A question that may have been
    /// answered before its sure end is not said to have waited longer.
    pub fn waited_until(&self, thread: &Thread) -> Date {
        let guessed = thread.closed_by.as_ref().filter(|first| !first.sure && !thread.is(Kind::Blocker));
        let until = thread.until().map(|until| guessed.map_or(until, |guess| guess.day().min(until)));
        until.unwrap_or_else(|| self.horizon(thread.first()).min(thread.lapses_on(self.config().lapse_days)))
    }

    /// Counts the days of these waits, each from its given day, so that overlaps count once. The day of the answer is
    /// not counted: what is answered on the day that it was asked has not waited.
    pub fn days_by_side<'t>(&self, waits: impl Iterator<Item = (&'t Thread, Date)>) -> DaysBySide {
        let mut days: BTreeSet<(Side, Date)> = BTreeSet::new();
        for (thread, from) in waits.filter(|(thread, _)| !thread.is_in_hand()) {
            let until = self.waited_until(thread);
            if let Some(side) = self.ledger.owing_side(thread) {
                days.extend(from.iter_days().take_while(|&day| day < until).map(|day| (side, day)));
            }
        }
        let on = |side| days.iter().filter(|(waited_on, _)| *waited_on == side).count();
        DaysBySide { client: on(Side::Client), studio: on(Side::Studio), vendor: on(Side::Vendor) }
    }
}
