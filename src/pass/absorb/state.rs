//! What a person means by the words in a State cell.

use anyhow::{Result, bail};
use strum::IntoEnumIterator;

use crate::{
    language::{Language, Style},
    ledger::{
        ItemState,
        assess::{ItemStanding, Unshown},
    },
    model::{Date, words::split},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Open,
    Done,
    Approved,
    ChangesAsked,
    Dropped,
    Snoozed(Date),
}

/// Each with the key of its phrases in a language.
const STATES: [(State, &str); 5] = [
    (State::Open, "open"),
    (State::Done, "done"),
    (State::Approved, "approved"),
    (State::ChangesAsked, "changes"),
    (State::Dropped, "dropped"),
];

const ITEM_STATES: [(ItemState, &str); 4] = [
    (ItemState::Delivered, "done"),
    (ItemState::Approved, "approved"),
    (ItemState::ChangesAsked, "changes"),
    (ItemState::Dropped, "dropped"),
];

impl State {
    /// The whole cell must be a state, with at most a day that has passed: "almost done" and "done by Friday" are none.
    pub fn typed(cell: &str, language: &Language, date: impl Fn(&str) -> Result<Date>, today: Date) -> Result<State> {
        let words = split(cell);
        let after = |key| language.typed(key).into_iter().filter_map(|phrase| words.strip_prefix(&split(phrase)[..]));
        if after("snoozed").next().is_some() {
            return date(cell).map(State::Snoozed);
        }
        if words.is_empty() && cell.starts_with(['✅', '✓', '✔']) {
            return Ok(State::Done);
        }
        let is_a_past_day = |rest: &[String]| {
            let is_plan = rest.iter().any(|word| language.typed("plans").contains(&word.as_str()));
            rest.len() <= 5 && !is_plan && date(cell).is_ok_and(|day| day <= today)
        };
        match STATES.into_iter().find(|(_, key)| after(key).any(|rest| rest.is_empty() || is_a_past_day(rest))) {
            Some((state, _)) => Ok(state),
            None => {
                let names = STATES.map(|(_, key)| language.typed(key)[0]).join(", ");
                bail!("the states that it takes are {names}, and {} DATE", language.typed("snoozed")[0])
            }
        }
    }
}

/// The name of the item's state that a cell shows in this language, or else the cell's own words.
pub fn of_item(cell: &str, language: &Language) -> String {
    let shows = |state: &ItemState| {
        let unshown = Unshown::iter().filter(|_| *state == ItemState::InProgress).map(|one| (false, Some(one)));
        let mut forms = [(false, None), (true, None)].into_iter().chain(unshown);
        forms.any(|(is_interim, unshown)| {
            [false, true].into_iter().any(|is_blocked| {
                let standing = ItemStanding { state: state.clone(), is_interim, is_blocked, unshown };
                let words = language.say(
                    "state.item",
                    tera::Value::from_serializable(&standing),
                    &Style::outside(Date::default()),
                );
                words.to_lowercase() == cell.to_lowercase()
            })
        })
    };
    let is_typed = |key| language.typed(key).iter().any(|phrase| split(phrase) == split(cell));
    let typed = ITEM_STATES.into_iter().find(|(_, key)| is_typed(key)).map(|(state, _)| state);
    let known = ItemState::KNOWN.into_iter().find(shows).or(typed);
    known.as_ref().map_or(cell, ItemState::name).to_owned()
}
