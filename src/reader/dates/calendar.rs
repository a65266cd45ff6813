//! Date arithmetic from the moment a message was sent. Weeks start on Monday, and work ends on Friday.

use chrono::{Datelike, Months, NaiveDate, NaiveDateTime, TimeDelta, Timelike, Weekday};

/// Until this hour, "in the morning" means the one that is about to start.
const DAWN: u32 = 5;

/// A date without a year is read as past when it is at most this many days ago, and otherwise as still to come.
const RECENT_DAYS: i64 = 90;

#[derive(Clone, Copy)]
pub struct Calendar {
    pub sent: NaiveDateTime,
    pub day_first: bool,
    /// The phrase speaks of the past, so "Monday" is the last one.
    pub backwards: bool,
}

pub fn shift(date: NaiveDate, days: i64) -> Option<NaiveDate> {
    date.checked_add_signed(TimeDelta::try_days(days)?)
}

/// The first such weekday after `date`, or the last one before it.
pub fn beyond(date: NaiveDate, weekday: Weekday, backwards: bool) -> Option<NaiveDate> {
    let step = if backwards { -1 } else { 1 };
    (1..=7).filter_map(|days| shift(date, days * step)).find(|day| day.weekday() == weekday)
}

pub fn month_end(date: NaiveDate) -> Option<NaiveDate> {
    date.with_day(date.num_days_in_month().into())
}

fn is_working(date: &NaiveDate) -> bool {
    !matches!(date.weekday(), Weekday::Sat | Weekday::Sun)
}

impl Calendar {
    pub fn today(self) -> NaiveDate {
        self.sent.date()
    }

    pub fn in_minutes(self, minutes: u32) -> Option<NaiveDate> {
        Some(self.sent.checked_add_signed(TimeDelta::try_minutes(minutes.into())?)?.date())
    }

    pub fn in_days(self, days: i64) -> Option<NaiveDate> {
        shift(self.today(), days)
    }

    pub fn in_working_days(self, days: u32) -> Option<NaiveDate> {
        self.today().iter_days().skip(1).filter(is_working).nth(days.checked_sub(1)? as usize)
    }

    pub fn in_months(self, months: i32) -> Option<NaiveDate> {
        let distance = Months::new(months.unsigned_abs());
        if months < 0 { self.today().checked_sub_months(distance) } else { self.today().checked_add_months(distance) }
    }

    pub fn next_morning(self) -> Option<NaiveDate> {
        if self.backwards || self.sent.hour() < DAWN { Some(self.today()) } else { self.in_days(1) }
    }

    /// "First thing", said on a Friday, is Monday.
    pub fn next_working_morning(self) -> Option<NaiveDate> {
        self.next_morning()?.iter_days().find(is_working)
    }

    /// A bare weekday. On the day itself people say "today", so its name means a week on.
    pub fn weekday(self, weekday: Weekday) -> Option<NaiveDate> {
        beyond(self.today(), weekday, self.backwards)
    }

    /// The first such weekday from today on.
    pub fn coming(self, weekday: Weekday) -> Option<NaiveDate> {
        self.in_days(weekday.days_since(self.today().weekday()).into())
    }

    /// That weekday in the week so many weeks from this one.
    pub fn in_week(self, weeks: i32, weekday: Weekday) -> Option<NaiveDate> {
        let place = |day: Weekday| i64::from(day.num_days_from_monday());
        self.in_days(i64::from(weeks) * 7 + place(weekday) - place(self.today().weekday()))
    }

    /// "The 14th": the next one, unless a weekday said with it fits a neighbouring month better.
    pub fn day_of_month(self, day: u32, weekday: Option<Weekday>) -> Option<NaiveDate> {
        let step = if self.backwards { -1 } else { 1 };
        let in_month = |months: i32| self.in_months(months * step)?.with_day(day);
        let ahead = |date: &NaiveDate| *date == self.today() || (*date < self.today()) == self.backwards;
        let fitting = [0, 1, -1].into_iter().filter_map(in_month).find(|date| Some(date.weekday()) == weekday);
        fitting.or_else(|| (0..=2).filter_map(in_month).find(ahead))
    }

    pub fn date(self, year: Option<i32>, month: u32, day: u32) -> Option<NaiveDate> {
        let in_year = |year| NaiveDate::from_ymd_opt(year, month, day);
        if let Some(year) = year {
            return in_year(if year < 100 { year + 2000 } else { year });
        }
        let earliest = self.in_days(if self.backwards { RECENT_DAYS - 365 } else { -RECENT_DAYS })?;
        (earliest.year()..=earliest.year() + 1).filter_map(in_year).find(|date| *date >= earliest)
    }

    /// 3/4 in the studio's order, unless only the other order gives a date, or the weekday said with it.
    pub fn numeric(self, first: u32, second: u32, year: Option<i32>, weekday: Option<Weekday>) -> Option<NaiveDate> {
        let (day, month) = if self.day_first { (first, second) } else { (second, first) };
        let readings = [self.date(year, month, day), self.date(year, day, month)];
        readings.into_iter().flatten().min_by_key(|date| Some(date.weekday()) != weekday)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(sent: &str) -> Calendar {
        Calendar { sent: sent.parse().unwrap(), day_first: false, backwards: false }
    }

    fn day(date: &str) -> Option<NaiveDate> {
        date.parse().ok()
    }

    #[test]
    fn the_year_turns_either_way() {
        assert_eq!(at("2026-12-20T09:00:00").date(None, 1, 8), day("2027-01-08"));
        assert_eq!(at("2027-01-08T09:00:00").date(None, 12, 20), day("2026-12-20"));
    }

    #[test]
    fn a_month_without_the_day_is_skipped() {
        assert_eq!(at("2026-01-31T09:00:00").day_of_month(30, None), day("2026-03-30"));
    }

    #[test]
    fn numbers_follow_the_studio_unless_they_cannot() {
        let calendar = at("2026-03-02T09:00:00");
        assert_eq!(calendar.numeric(3, 4, None, None), day("2026-03-04"));
        assert_eq!(calendar.numeric(13, 4, None, None), day("2026-04-13"));
        assert_eq!(calendar.numeric(3, 4, None, Some(Weekday::Fri)), day("2026-04-03"));
    }

    #[test]
    fn the_small_hours_belong_to_the_night_before() {
        assert_eq!(at("2026-03-04T01:00:00").next_morning(), day("2026-03-04"));
        assert_eq!(at("2026-03-04T23:30:00").in_minutes(60), day("2026-03-05"));
    }
}
