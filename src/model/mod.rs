//! Plain types that every other module shares.

mod chat;
mod correction;
mod diagnostic;
mod entry;
mod extra_state;
mod id;
mod kind;
mod message;
mod mistake;
mod money;
mod opinion;
mod order;
mod outage;
mod reporter;
mod span;
pub mod words;

pub use chat::ChatRecord;
pub use correction::{Act, Change, Correction, Field};
pub use diagnostic::Diagnostic;
pub use entry::{By, Entry, WholeEntry, WorkStage};
pub use extra_state::ExtraState;
pub use id::Id;
pub use kind::Kind;
pub use message::*;
pub use mistake::Mistake;
pub use money::Money;
pub use opinion::*;
pub use order::{in_order, on_days};
pub use outage::Outage;
pub use reporter::Reporter;
pub use span::Span;

use serde::{Deserialize, Serialize};

/// An instant, carrying the studio's offset so that its calendar day is the studio's.
pub type Time = chrono::DateTime<chrono::FixedOffset>;
pub type Date = chrono::NaiveDate;

/// Whose people someone is among.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Side {
    #[default]
    Studio,
    Client,
    Vendor,
}

/// Who, beside the studio, can read a chat or is meant to read a document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Audience {
    #[default]
    Internal,
    Client,
    Vendor,
}

impl Side {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Audience {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The side that the studio talks to here.
    pub fn counterpart(self) -> Side {
        match self {
            Audience::Internal => Side::Studio,
            Audience::Client => Side::Client,
            Audience::Vendor => Side::Vendor,
        }
    }
}

/// Calendar days from one date to another.
pub fn days_between(from: Date, to: Date) -> i64 {
    (to - from).num_days()
}

/// A date some days away, stopping at the ends of the calendar.
pub fn add_days(date: Date, days: i64) -> Date {
    let end = if days < 0 { Date::MIN } else { Date::MAX };
    chrono::TimeDelta::try_days(days).and_then(|span| date.checked_add_signed(span)).unwrap_or(end)
}

/// Whether a date has a four-digit year, as journal names and entry lines need.
pub fn is_writable(date: Date) -> bool {
    (1970..=9998).contains(&chrono::Datelike::year(&date))
}

/// The value with the most weight in all. Of equals, the one that came first.
pub fn commonest<T: Ord>(weighted: impl IntoIterator<Item = (T, usize)>) -> Option<T> {
    let mut totals = std::collections::BTreeMap::new();
    for (index, (value, weight)) in weighted.into_iter().enumerate() {
        totals.entry(value).or_insert((0, std::cmp::Reverse(index))).0 += weight;
    }
    totals.into_iter().max_by_key(|(_, total)| *total).map(|(value, _)| value)
}
