use chrono::Datelike;
use serde::{Deserialize, Serialize};

use super::{Date, add_days};

/// A week from Monday or a calendar month, by its first day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Span {
    Week(Date),
    Month(Date),
}

impl Span {
    pub fn week_of(day: Date) -> Span {
        Span::Week(add_days(day, -i64::from(day.weekday().num_days_from_monday())))
    }

    pub fn month_of(day: Date) -> Span {
        Span::Month(add_days(day, -i64::from(day.day0())))
    }

    pub fn first(self) -> Date {
        let (Span::Week(first) | Span::Month(first)) = self;
        first
    }

    pub fn last(self) -> Date {
        match self {
            Span::Week(first) => add_days(first, 6),
            Span::Month(first) => add_days(first, i64::from(first.num_days_in_month()) - 1),
        }
    }

    pub fn has(self, day: Date) -> bool {
        (self.first()..=self.last()).contains(&day)
    }

    /// 2026-W20 or 2026-05.
    pub fn id(self) -> String {
        self.first().format(if matches!(self, Span::Week(_)) { "%G-W%V" } else { "%Y-%m" }).to_string()
    }

    pub fn name(self) -> String {
        self.first().format(if matches!(self, Span::Week(_)) { "week of %-d %B %Y" } else { "%B %Y" }).to_string()
    }
}
