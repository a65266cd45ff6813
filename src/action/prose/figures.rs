//! The dates and numbers in a text, in a form in which two texts can be compared.

use std::collections::{BTreeSet, HashMap};

use chrono::{Datelike, Weekday};
use regex::regex;

use crate::{
    model::{Date, add_days, words},
    report::Page,
};

/// How far a weekday that a message names may lie from the message, in days.
const WEEKDAY_REACH: std::ops::RangeInclusive<i64> = -7..=13;

/// A month and a day of it.
pub type DayOfYear = (u32, u32);

/// The words for days and numbers, in English and in the page's language.
pub struct Calendar {
    months: HashMap<String, u32>,
    weekdays: HashMap<String, Weekday>,
    /// With how many days from today each lies.
    near_days: HashMap<String, i64>,
    numbers: HashMap<String, usize>,
    /// Such as "of" in "4th of May".
    fillers: BTreeSet<String>,
}

#[derive(Default)]
pub struct Figures {
    /// Each with the weekday that it is said to be.
    pub dates: Vec<(DayOfYear, Option<Weekday>)>,
    /// Without separators or leading zeros. A time of day is one too.
    pub numbers: BTreeSet<String>,
    /// The numbers that are written as words.
    pub spelled: BTreeSet<String>,
    /// The numbers that stand beside a currency.
    pub sums: BTreeSet<String>,
    pub currencies: BTreeSet<char>,
    /// Such as "the 22nd", whose month is not said.
    pub ordinals: BTreeSet<u32>,
    /// What 5/8 may mean, either way round.
    slashed: Vec<DayOfYear>,
    weekdays: Vec<Weekday>,
    near_days: Vec<i64>,
}

impl Calendar {
    pub fn of(page: &Page) -> Calendar {
        let names = |day: Date, english: &str, phrase: &str| {
            words::split(&format!("{} {}", day.format(english), page.say_plainly(phrase, day)))
        };
        let months = (1..=12).filter_map(|month| Date::from_ymd_opt(2001, month, 1));
        let months =
            months.flat_map(|day| names(day, "%b %B", "prose.month").into_iter().map(move |name| (name, day.month())));
        let week = (0..7).map(|days| add_days(page.view.today, days));
        let weekdays = week
            .flat_map(|day| names(day, "%a %A", "prose.weekday").into_iter().map(move |name| (name, day.weekday())));
        let near = [("yesterday", -1), ("tomorrow", 1)].into_iter().flat_map(|(name, days)| {
            page.language.typed(&format!("day.{name}")).into_iter().map(move |word| (word.to_owned(), days))
        });
        Calendar {
            months: months.collect(),
            weekdays: weekdays.collect(),
            near_days: near.collect(),
            numbers: words::split(&page.word("prose.numbers")).into_iter().zip((1..=12).cycle()).collect(),
            fillers: page.language.typed("date_fillers").into_iter().map(str::to_owned).collect(),
        }
    }

    pub fn knows(&self, word: &str) -> bool {
        self.months.contains_key(word) || self.weekdays.contains_key(word)
    }

    pub fn read(&self, text: &str) -> Figures {
        let token = regex!(
            r"(?x) [0-9]{4}-[0-9]{2}-[0-9]{2} | [0-9]{1,2}:[0-9]{2} | [0-9]{1,2}/[0-9]{1,2}\b | [0-9]{1,2}(?:st|nd|rd|th)\b
            | (?: [0-9]{1,3}(?:[,.'\u{a0}\u{202f}][0-9]{3}\b)+ | \b[1-9][0-9]?(?:\x20[0-9]{3}\b)+ | [0-9]+ ) (?:[.,][0-9]{1,2}k?\b)? (?:k\b)?
            | \p{Alphabetic}+ | \p{Sc} | [.;]\x20"
        );
        let lowered = text.to_lowercase();
        let tokens = token.find_iter(&lowered).map(|found| found.as_str());
        let tokens: Vec<&str> = tokens.filter(|token| !self.fillers.contains(*token)).collect();
        let (mut figures, mut at) = (Figures::default(), 0);
        while at < tokens.len() {
            let weekday = self.weekdays.get(tokens[at]).copied();
            let after_weekday = weekday.and_then(|_| self.date(&tokens[at + 1..]));
            if let Some((date, length)) = after_weekday.or_else(|| self.date(&tokens[at..])) {
                figures.dates.push((date, weekday.filter(|_| after_weekday.is_some())));
                at += length + usize::from(after_weekday.is_some());
            } else {
                let is_sum = tokens[at.saturating_sub(1)..].iter().take(3).any(|token| is_currency(token));
                self.take(tokens[at], is_sum, &mut figures);
                at += 1;
            }
        }
        figures
    }

    /// The date that the tokens start with, and how many it takes.
    fn date(&self, tokens: &[&str]) -> Option<(DayOfYear, usize)> {
        if let Ok(date) = tokens.first()?.parse::<Date>() {
            return Some(((date.month(), date.day()), 1));
        }
        let [first, second, ..] = *tokens else { return None };
        let date = |month: &str, day: &str| self.months.get(month).copied().zip(day_of_month(day));
        Some((date(second, first).or_else(|| date(first, second))?, 2))
    }

    fn take(&self, token: &str, is_sum: bool, figures: &mut Figures) {
        if let Some((first, second)) = token.split_once('/') {
            let pair = first.parse().ok().zip(second.parse().ok());
            figures.slashed.extend(pair.into_iter().flat_map(|(first, second)| [(first, second), (second, first)]));
            figures.numbers.extend([first, second].map(plain_number));
        } else if token.starts_with(|c: char| c.is_ascii_digit()) {
            match day_of_month(token).filter(|_| token.ends_with(char::is_alphabetic)) {
                Some(day) => _ = figures.ordinals.insert(day),
                None => _ = figures.numbers.insert(plain_number(token)),
            }
            figures.sums.extend(is_sum.then(|| plain_number(token)));
        } else {
            figures.currencies.extend(token.chars().filter(|_| regex!(r"^\p{Sc}$").is_match(token)));
            figures.weekdays.extend(self.weekdays.get(token));
            figures.near_days.extend(self.near_days.get(token));
            figures.spelled.extend(self.numbers.get(token).map(usize::to_string));
        }
    }
}

impl Figures {
    /// The days that it names, if it was written on one of `days`.
    pub fn days(&self, days: &[Date]) -> BTreeSet<DayOfYear> {
        let mut meant: Vec<Date> = days.to_vec();
        for &day in days {
            meant.extend(self.near_days.iter().map(|&offset| add_days(day, offset)));
            let near = WEEKDAY_REACH.map(|offset| add_days(day, offset));
            meant.extend(near.filter(|near| self.weekdays.contains(&near.weekday())));
        }
        let written = self.dates.iter().map(|(date, _)| *date).chain(self.slashed.iter().copied());
        written.chain(meant.iter().map(|day| (day.month(), day.day()))).collect()
    }
}

fn day_of_month(token: &str) -> Option<u32> {
    regex!(r"^([0-9]{1,2})(?:st|nd|rd|th)?$").captures(token)?[1].parse().ok().filter(|day| (1..=31).contains(day))
}

fn is_currency(token: &str) -> bool {
    regex!(r"^(?:\p{Sc}|usd|eur|gbp|chf|euros?|dollars?|pounds|dólares|руб\w*|евро|доллар\w*)$").is_match(token)
}

/// 4,500.00, 4 500 and 4.5k are all 4500.
fn plain_number(token: &str) -> String {
    let Some(parts) = regex!(r"^(.*?)(?:[.,]([0-9]{1,2}))?(k)?$").captures(token).filter(|_| !token.contains(':'))
    else {
        return token.trim_start_matches('0').to_owned();
    };
    let whole = parts[1].replace(|c: char| !c.is_ascii_digit(), "");
    let number: f64 = format!("{whole}.{}", parts.get(2).map_or("0", |part| part.as_str())).parse().unwrap_or_default();
    if parts.get(3).is_some() { (number * 1000.0).round() } else { number }.to_string()
}
