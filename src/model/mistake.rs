//! The mistakes that a person commonly makes. The site words each under `site.mistake`, by its kind, in its own language.

use serde::Serialize;

use super::{Date, Id};

#[derive(Debug, Serialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Mistake {
    #[error("`{typed}` is not an amount such as $1,200, 3 days or 8 hours")]
    NotAnAmount { typed: String },
    #[error("`{typed}` is not a whole number")]
    NotANumber { typed: String },
    #[error("`{typed}` is not a time zone; use a name such as Europe/Amsterdam")]
    NotAZone { typed: String },
    #[error(
        "{path} is not an export that daybook reads; give it one from Slack, Teams, Google Chat, Telegram, WhatsApp or \
         DiscordChatExporter (JSON), mail as mbox, .eml or .msg, a call as .vtt, or JSON Lines with id, chat, author, at and \
         text on each line (docs/exports.md says how to get them)"
    )]
    NotAnExport { path: String },
    #[error("`{field}` is missing; go back and fill it in")]
    Missing { field: String },
    #[error("{day} has passed; give today to end a snooze, or a later day")]
    SnoozeInPast { day: Date },
    #[error("{day} has not come yet; give the day on which it was settled, such as {today}")]
    SettledInFuture { day: Date, today: Date },
    #[error("{id} began on {day}; give that day or a later one")]
    SettledBeforeItBegan { id: Id, day: Date },
    #[error("a deadline needs a date; add --due")]
    UndatedDeadline,
    #[error(
        "an extra ends with a yes or a no; run `daybook fix {id} --state approved`, or quoted, declined or absorbed"
    )]
    UndecidedExtra { id: Id },
    #[error("{id} was struck or forgotten; add what it said with `daybook note`")]
    Removed { id: Id },
    #[error("no entry or message has an ID that ends with `{ending}`; `daybook entries` lists them")]
    UnknownId { ending: String },
    #[error("{id} has changed the same thing since; undo that first")]
    ChangedSince { id: Id },
    #[error("that task has changed in the journal; load the page again")]
    TaskChanged,
    #[error("the settings have changed since, so that cannot be undone")]
    SettingsChanged,
    #[error("{project} has no client chat; give one `audience: client` in daybook.yaml")]
    NoClientChat { project: String },
    #[error("{who}'s absence ends before it starts")]
    BackwardsAbsence { who: String },
}
