//! Holds the model's date against the words that it points to. Models miscount days, and the rules miss what is meant.

use std::collections::BTreeSet;

use chrono::Datelike;

use crate::{
    model::{Date, Message, add_days, days_between, is_writable},
    reader::{MessageInContext, dates},
};

/// How many messages back a date may have been named that this one only agrees to.
const NEARBY: usize = 3;
/// In days: how far from the day it was sent, and from a date that it refers to, the model's own count is believed.
const FURTHEST: i64 = 366;
const FURTHEST_STEP: i64 = 62;

pub struct Claimed<'a> {
    pub date: Date,
    pub words: Option<&'a str>,
    /// The date that the words refer to.
    pub counted_from: Option<Date>,
}

/// `known` are the dates of the threads that the model was shown.
pub fn check(claimed: Claimed, incoming: &MessageInContext, known: &BTreeSet<Date>, day_first: bool) -> Option<Date> {
    let (message, date) = (&*incoming.message, claimed.date);
    let (at, sent) = (message.at.naive_local(), message.at.date_naive());
    let names = |said: &Message, date: Date| {
        dates::mentions(&said.text, said.at.naive_local(), day_first).iter().any(|mention| mention.date == date)
    };
    let is_nearby = || incoming.earlier.iter().rev().take(NEARBY).chain(&incoming.parent).any(|said| names(said, date));
    let is_known = |date: Date| {
        let mut said = incoming.earlier.iter().chain(&incoming.parent).chain([&incoming.message]);
        known.contains(&date) || said.any(|said| names(said, date))
    };

    let found = match claimed.words.filter(|words| message.text.to_lowercase().contains(&words.to_lowercase())) {
        _ if names(message, date) => Some(date),
        None => (is_nearby() || known.contains(&date)).then_some(date),
        Some(words) => {
            let base = claimed.counted_from.filter(|&base| days_between(base, date).abs() <= FURTHEST_STEP);
            let is_by_reference = base.is_some_and(|base| is_known(base) && fits_weekday(words, date, base));
            match dates::due(&format!("due {words}"), at, day_first) {
                // Which Thursday "next Thursday" is takes sense, and not counting.
                Some(counted) if !is_by_reference && !incoming.is_foreign() && date != add_days(counted, 7) => {
                    Some(counted)
                }
                _ => (date <= add_days(sent, FURTHEST)).then_some(date),
            }
        }
    };
    found.filter(|&date| date >= sent && is_writable(date))
}

/// A weekday in the words is that of the date, as in "the Thursday before", or of its base, as in "the day before Friday".
fn fits_weekday(words: &str, date: Date, base: Date) -> bool {
    let mut named = crate::model::words::split(words).into_iter().filter_map(|word| word.parse().ok());
    named.all(|day: chrono::Weekday| day == date.weekday() || day == base.weekday())
}
