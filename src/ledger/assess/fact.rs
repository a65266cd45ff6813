//! Everything that a line about a problem can state. A language words each under `fact`, by its kind.

use serde::Serialize;

use super::{Amount, Party, Said};
use crate::{
    ledger::ExtraState,
    model::{Date, Time},
};

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Fact {
    /// `shown` is a version that has had no answer.
    Missed {
        deadline: Due,
        shown: Option<Shown>,
    },
    /// Its day has passed, but its chat was not read that far.
    NotKnown {
        deadline: Due,
    },
    AtRisk {
        deadline: Due,
        cause: Risk,
    },
    DueToday {
        deadline: Due,
        progress: Progress,
    },
    SentBack {
        deadline: Due,
        shown_on: Date,
        notes: Said,
    },
    /// What the client said as a date went by.
    ClientWrote {
        said: Said,
    },
    StoodStill {
        said: Said,
        until: Time,
    },
    /// The words that a title stands for.
    Evidence {
        said: Said,
    },
    MayHaveEnded {
        item: Option<String>,
        said: Said,
        is_deadline: bool,
        by: Said,
    },
    /// A doubtful matter, where no one message is taken for its end. A yes closes it, and a no confirms it.
    MayBeOpen {
        item: Option<String>,
        said: Said,
        owner: Option<Party>,
        due: Option<Date>,
        is_deadline: bool,
        is_blocker: bool,
        is_promise: bool,
    },
    /// The same for work that a client was shown.
    MayBeInReview {
        work: Work,
        client: Party,
    },
    /// An extra with no price, and the total of a file that came with the message `by`. A yes makes that its amount.
    MayCost {
        said: Said,
        total: Amount,
        by: Said,
    },
    MayHaveMoved {
        deadline: Due,
        to: Date,
        by: Said,
    },
    /// `asked_on` is the day of the request that the blocker follows from, and `days` count from there.
    Blocked {
        days: i64,
        item: Option<String>,
        said: Said,
        owner: Option<Party>,
        asked_on: Option<Date>,
        chases: usize,
        sequel: Sequel,
    },
    Asked {
        item: Option<String>,
        said: Said,
        owner: Option<Party>,
        due: Option<Date>,
        chases: usize,
        has_reply: bool,
        sequel: Sequel,
    },
    Promised {
        said: Said,
        due: Option<Date>,
        is_broken: bool,
    },
    /// A request or a promise, with no word of reproach, for the client's own eyes.
    Owed {
        item: Option<String>,
        said: Said,
        owner: Option<Party>,
        due: Option<Date>,
        /// The latest day that was promised in answer, if that is another.
        promised_for: Option<Date>,
        is_asked: bool,
        /// Whether it began as word that work had stopped, which asks for nothing.
        is_stop: bool,
    },
    InReview {
        work: Work,
        client: Party,
        days: i64,
        sequel: Sequel,
    },
    /// `days` are those in its state.
    Extra {
        said: Said,
        state: ExtraState,
        amount: Option<Amount>,
        days: i64,
    },
    Rounds {
        item: Option<String>,
        had: usize,
        included: usize,
    },
    Quiet {
        days: i64,
        since: Date,
    },
    Lapsed {
        said: Said,
        days: u32,
    },
}

/// A deadline, which is about its item or else about what was said.
#[derive(Clone, Debug, Serialize)]
pub struct Due {
    pub item: Option<String>,
    pub said: Said,
    pub due: Date,
    /// Negative before its day.
    pub days_late: i64,
    pub first_due: Date,
    pub moves: usize,
    /// Present if a vendor owes it.
    pub vendor: Option<Party>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Shown {
    pub version: Option<String>,
    pub on: Date,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Risk {
    Blocked,
    /// It needs an item that is waited for.
    Needs,
    PromisedLater,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Progress {
    NothingShown,
    Shown(Shown),
    NotesGiven { on: Date },
    Approved { on: Date },
}

/// What has come of a wait since it began.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Sequel {
    pub promised_for: Option<Date>,
    pub last_word: Option<Said>,
    pub away: Option<Away>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Away {
    pub who: String,
    pub until: Date,
}

/// What a client was shown.
#[derive(Clone, Debug, Serialize)]
pub struct Work {
    pub said: Said,
    pub version: Option<String>,
}
