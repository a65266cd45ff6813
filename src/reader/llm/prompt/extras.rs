//! The extras that a chunk's messages could price, settle or bill.

use serde_json::{Value, json};

use super::{
    Prompt, Room, SHORT,
    describe::{lean, with},
};
use crate::{
    ledger::{Extra, ExtraState},
    model::{Date, days_between, words::shorten},
    reader::ReadContext,
};

/// An invoice and its payment come long after the yes.
const REMEMBERED_DAYS: i64 = 90;

impl Prompt {
    /// Those with no yes or no yet go first, and the newest of them.
    pub(super) fn extras(&mut self, room: &mut Room, day: Date, context: &ReadContext) -> Vec<Value> {
        let reaches = self.reaches(context);
        let mut extras: Vec<&Extra> = context.ledger.extras.iter().rev().collect();
        extras.retain(|extra| {
            extra.state < ExtraState::Paid
                && days_between(extra.latest().day(), day) <= REMEMBERED_DAYS
                && reaches.iter().any(|reach| reach.has_extra(extra))
        });
        extras.sort_by_key(|extra| !extra.state.is_undecided());
        let shown = room.take(1, 4, extras.iter().map(|extra| describe(extra)), 4).into_iter().zip(extras);
        shown.map(|(shown, extra)| with(shown, json!({"id": self.labels.give('x', &extra.first().id)}))).collect()
    }
}

fn describe(extra: &Extra) -> Value {
    let first = extra.first();
    lean(json!({
        "project": first.project, "item": first.item, "state": extra.state, "round_of_notes": extra.round,
        "title": extra.titled().map(|entry| &entry.title), "amount": extra.amount.as_ref().map(ToString::to_string),
        "text": shorten(&first.text, SHORT / 2),
    }))
}
