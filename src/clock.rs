//! Time zones. Instants and dates are chrono's; only this module asks jiff for the rules, which it keeps current.

use anyhow::{Result, anyhow};
use chrono::{DateTime, FixedOffset, NaiveDateTime, NaiveTime, Offset, TimeDelta, TimeZone, Utc};

use crate::model::{Date, Time};

/// How far a right clock may be set back. A moment that was recorded further ahead comes from a wrong one.
pub const DRIFT: TimeDelta = TimeDelta::hours(1);

/// Every zone of the United States, their territories and Canada in the tz database, with its older names.
/// One that ends in a slash stands for all that start so.
const MONTH_FIRST: &str = "\
    US/ Canada/ America/Indiana/ America/Kentucky/ America/North_Dakota/ EST5EDT CST6CDT MST7MDT PST8PDT EST MST HST Navajo \
    America/Adak America/Anchorage America/Atka America/Boise America/Chicago America/Denver America/Detroit \
    America/Fort_Wayne America/Indianapolis America/Juneau America/Knox_IN America/Los_Angeles America/Louisville \
    America/Menominee America/Metlakatla America/New_York America/Nome America/Phoenix America/Shiprock America/Sitka \
    America/Yakutat Pacific/Honolulu \
    America/Puerto_Rico America/St_Thomas America/Virgin Pacific/Guam Pacific/Johnston Pacific/Midway Pacific/Pago_Pago \
    Pacific/Saipan Pacific/Samoa Pacific/Wake \
    America/Atikokan America/Blanc-Sablon America/Cambridge_Bay America/Coral_Harbour America/Creston America/Dawson \
    America/Dawson_Creek America/Edmonton America/Fort_Nelson America/Glace_Bay America/Goose_Bay America/Halifax \
    America/Inuvik America/Iqaluit America/Moncton America/Montreal America/Nipigon America/Pangnirtung \
    America/Rainy_River America/Rankin_Inlet America/Regina America/Resolute America/St_Johns America/Swift_Current \
    America/Thunder_Bay America/Toronto America/Vancouver America/Whitehorse America/Winnipeg America/Yellowknife";

/// A time zone of the tz database. The default is UTC.
#[derive(Clone, Debug)]
pub struct Zone(jiff::tz::TimeZone);

impl Default for Zone {
    fn default() -> Zone {
        Zone(jiff::tz::TimeZone::UTC)
    }
}

impl Zone {
    pub fn named(name: &str) -> Result<Zone> {
        let zone = jiff::tz::TimeZone::get(name).ok().filter(|zone| !zone.is_unknown());
        zone.map(Zone).ok_or_else(|| anyhow!(crate::model::Mistake::NotAZone { typed: name.to_owned() }))
    }

    /// This machine's zone, if it has a name.
    pub fn system() -> Option<Zone> {
        Zone::named(jiff::tz::TimeZone::try_system().ok()?.iana_name()?).ok()
    }

    pub fn name(&self) -> &str {
        self.0.iana_name().unwrap_or("UTC")
    }

    /// Whether people there write the seventh of June as 6/7.
    pub fn writes_month_first(&self) -> bool {
        let name = self.name();
        MONTH_FIRST.split(' ').any(|known| known == name || (known.ends_with('/') && name.starts_with(known)))
    }

    /// The same instant as the zone's clocks show it.
    pub fn local<Z: TimeZone>(&self, at: DateTime<Z>) -> Time {
        at.with_timezone(&self.offset_at(at.timestamp()))
    }

    /// The instant of a wall time. One that happens twice is the first; one that is skipped moves forward.
    pub fn resolve(&self, wall: NaiveDateTime) -> Time {
        const DAY: i64 = 86_400;
        let with = |offset: FixedOffset| {
            let shift = TimeDelta::seconds(offset.local_minus_utc().into());
            self.local(wall.checked_sub_signed(shift).unwrap_or(wall).and_utc())
        };
        let seconds = wall.and_utc().timestamp();
        let (before, after) = (with(self.offset_at(seconds - DAY)), with(self.offset_at(seconds + DAY)));
        if before.naive_local() != wall && after.naive_local() == wall { after } else { before }
    }

    pub fn at(&self, day: Date, time: NaiveTime) -> Time {
        self.resolve(day.and_time(time))
    }

    pub fn start_of(&self, day: Date) -> Time {
        self.at(day, NaiveTime::MIN)
    }

    pub fn end_of(&self, day: Date) -> Time {
        self.start_of(crate::model::add_days(day, 1)) - TimeDelta::seconds(1)
    }

    /// The first instant after this one at which the zone's clocks match a cron line.
    pub fn next_match(&self, cron: &croner::Cron, after: Time) -> Option<Time> {
        let start = jiff::Timestamp::from_second(after.timestamp()).ok()?.to_zoned_datetime(self.0.clone());
        let next = cron.find_next_occurrence(&start, false).ok()?;
        DateTime::from_timestamp(next.timestamp().as_second(), 0).map(|at| self.local(at))
    }

    fn offset_at(&self, seconds: i64) -> FixedOffset {
        let offset = jiff::Timestamp::from_second(seconds).map_or(0, |at| self.0.to_offset(at).seconds());
        FixedOffset::east_opt(offset / 60 * 60).unwrap_or(Utc.fix())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wall_times_resolve_across_clock_changes() {
        let zone = Zone::named("Europe/Amsterdam").unwrap();
        let resolved = |wall: &str| zone.resolve(wall.parse().unwrap()).to_rfc3339();
        assert_eq!(resolved("2026-03-29T02:30:00"), "2026-03-29T03:30:00+02:00");
        assert_eq!(resolved("2026-03-29T08:30:00"), "2026-03-29T08:30:00+02:00");
        assert_eq!(resolved("2026-10-25T02:30:00"), "2026-10-25T02:30:00+02:00");
        assert_eq!(resolved("2026-10-25T08:30:00"), "2026-10-25T08:30:00+01:00");
    }
}
