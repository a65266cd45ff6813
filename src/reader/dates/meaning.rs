//! Turns the named groups of a matched form into a date.

use chrono::{Datelike, NaiveDate, Weekday};
use regex::Captures;

use super::calendar::{Calendar, beyond, month_end, shift};

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

pub fn today(_: &Captures, calendar: Calendar) -> Option<NaiveDate> {
    Some(calendar.today())
}

/// "By noon", said when that is hours gone, means tomorrow's. Just after it, the writer may be in another zone.
pub fn coming_forenoon(_: &Captures, calendar: Calendar) -> Option<NaiveDate> {
    calendar.in_days((!calendar.backwards && chrono::Timelike::hour(&calendar.sent) >= 15).into())
}

/// "Next Friday" is the Friday of next week, even on a Monday.
pub fn weekday(found: &Captures, calendar: Calendar) -> Option<NaiveDate> {
    let weekday = named_weekday(found)?;
    match word(found, "which") {
        Some("next") => calendar.in_week(1, weekday),
        Some("last") => beyond(calendar.today(), weekday, true),
        Some("this") if !calendar.backwards => calendar.coming(weekday),
        _ => calendar.weekday(weekday),
    }
}

pub fn in_week(found: &Captures, calendar: Calendar, weekday: Weekday) -> Option<NaiveDate> {
    match offset(found) {
        0 => calendar.coming(weekday),
        weeks => calendar.in_week(weeks, weekday),
    }
}

pub fn weeks_from(found: &Captures, calendar: Calendar) -> Option<NaiveDate> {
    let start = weekday(found, calendar).or_else(|| calendar.in_days(word(found, "tomorrow").is_some().into()))?;
    shift(start, i64::from(count(found)?) * 7)
}

pub fn nth_weekday(found: &Captures, calendar: Calendar) -> Option<NaiveDate> {
    let (last_day, weekday) = (month_end(calendar.date(None, month(found)?, 28)?)?, named_weekday(found)?);
    match position(&["first", "second", "third", "fourth"], word(found, "nth")?) {
        Some(nth) => NaiveDate::from_weekday_of_month_opt(last_day.year(), last_day.month(), weekday, nth as u8),
        None => beyond(shift(last_day, 1)?, weekday, true),
    }
}

pub fn after_length(found: &Captures, calendar: Calendar) -> Option<NaiveDate> {
    let count = count(found)?;
    match word(found, "unit")? {
        "min" | "minute" => calendar.in_minutes(count),
        "hour" | "hr" => calendar.in_minutes(count * 60),
        "day" => calendar.in_days(count.into()),
        "week" | "wk" => calendar.in_days(i64::from(count) * 7),
        "fortnight" => calendar.in_days(i64::from(count) * 14),
        "month" => calendar.in_months(count.try_into().ok()?),
        _ => calendar.in_working_days(count),
    }
}

/// "Three days from Friday".
pub fn length_from(found: &Captures, calendar: Calendar) -> Option<NaiveDate> {
    let start = weekday(found, calendar).or_else(|| calendar.in_days(word(found, "tomorrow").is_some().into()))?;
    after_length(found, Calendar { sent: start.and_time(calendar.sent.time()), ..calendar })
}

pub fn day_in_month(found: &Captures, calendar: Calendar) -> Option<NaiveDate> {
    calendar.in_months(offset(found))?.with_day(number(found, "day")?)
}

/// In "Friday 31" the number wins, unless it may be an hour.
pub fn weekday_and_day(found: &Captures, calendar: Calendar) -> Option<NaiveDate> {
    let date = ordinal(found, calendar)?;
    if date.day() > 12 { Some(date) } else { on_its_weekday(found, date) }
}

/// So it does in "Friday 7-6", unless the two may be the hours of a meeting or of a working day.
pub fn weekday_and_pair(found: &Captures, calendar: Calendar) -> Option<NaiveDate> {
    let (from, to): (u32, u32) = (number(found, "a")?, number(found, "b")?);
    let is_over_noon = (8..=12).contains(&from) && to <= 6;
    let date = numeric(found, calendar)?;
    if is_over_noon || (from + 1..=from + 9).contains(&to) { on_its_weekday(found, date) } else { Some(date) }
}

pub fn written(found: &Captures, calendar: Calendar) -> Option<NaiveDate> {
    calendar.date(number(found, "year"), month(found)?, number(found, "day")?)
}

pub fn ordinal(found: &Captures, calendar: Calendar) -> Option<NaiveDate> {
    calendar.day_of_month(number(found, "day")?, named_weekday(found))
}

pub fn iso(found: &Captures, calendar: Calendar) -> Option<NaiveDate> {
    calendar.date(number(found, "year"), number(found, "m")?, number(found, "day")?)
}

pub fn numeric(found: &Captures, calendar: Calendar) -> Option<NaiveDate> {
    calendar.numeric(number(found, "a")?, number(found, "b")?, number(found, "year"), named_weekday(found))
}

/// "Monday 9" and "Monday 9.11" are times, unless that date is a Monday.
pub fn on_its_weekday(found: &Captures, date: NaiveDate) -> Option<NaiveDate> {
    (date.weekday() == named_weekday(found)?).then_some(date)
}

fn word<'a>(found: &Captures<'a>, group: &str) -> Option<&'a str> {
    found.name(group).map(|word| word.as_str())
}

fn number<T: std::str::FromStr>(found: &Captures, group: &str) -> Option<T> {
    word(found, group)?.parse().ok()
}

pub fn named_weekday(found: &Captures) -> Option<Weekday> {
    word(found, "weekday")?.get(..3)?.parse().ok()
}

pub fn month(found: &Captures) -> Option<u32> {
    position(&MONTHS, word(found, "month")?.get(..3)?)
}

pub fn count(found: &Captures) -> Option<u32> {
    match word(found, "count")? {
        "half a" | "half an" => Some(0),
        "a" | "an" => Some(1),
        "a few" => Some(3),
        "fourteen" => Some(14),
        "thirty" => Some(30),
        words if words.contains("couple") => Some(2),
        word => word.parse().ok().or_else(|| position(&NUMBERS, word)),
    }
}

/// How many weeks or months on "this", "next" and "last" are.
pub fn offset(found: &Captures) -> i32 {
    match word(found, "which") {
        Some("next") => 1,
        Some("last") => -1,
        _ => 0,
    }
}

fn position(names: &[&str], name: &str) -> Option<u32> {
    names.iter().zip(1..).find_map(|(known, number)| (*known == name).then_some(number))
}
