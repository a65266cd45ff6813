use chrono::{Datelike, NaiveTime, TimeDelta, Weekday};

use super::Agenda;
use crate::{
    config::Config,
    model::{Date, Time},
    schedule::{Job, Schedules},
    vault::Vault,
};

fn at(text: &str) -> Time {
    Time::parse_from_rfc3339(text).unwrap()
}

fn jobs(config: &Config, source: &str) -> Vec<Job> {
    let schedules = Schedules { vault: &Vault::at("vault".into()), config, now: at("2026-01-01T00:00:00Z") };
    schedules.check("schedules/test.yaml", source).unwrap()
}

/// One look at the clock, as by a process that has just started. Returns the names and slots of what ran.
fn tick(saved: &mut String, jobs: &[Job], config: &Config, now: Time) -> Vec<(String, Time)> {
    let mut agenda: Agenda = serde_json::from_str(saved).unwrap_or_default();
    let owed = agenda.owed(jobs, config, now);
    owed.iter().for_each(|(job, _)| agenda.ran(job, now, None));
    *saved = serde_json::to_string(&agenda).unwrap();
    owed.into_iter().map(|(job, slot)| (job.name.clone(), slot)).collect()
}

const YEAR: &str = r#"
jobs:
  - {name: morning, cron: "30 8 * * mon-fri", run: morning}
  - {name: twice, cron: "0 12,15 * * *", run: update}
  - {name: night, cron: "30 2 * * *", run: update, days_off: true}
  - {name: week, cron: "0 17 * * fri", run: week, send: all}
"#;

/// The slots of [`YEAR`] on a day in Amsterdam in 2026, worked out with no cron and no table of zones.
fn slots_on(day: Date) -> Vec<(&'static str, Time)> {
    let date = |month, day| Date::from_ymd_opt(2026, month, day).unwrap();
    let (spring, autumn) = (date(3, 29), date(10, 25));
    let wall = |time: &str, is_summer: bool| at(&format!("{day}T{time}:00+0{}:00", 1 + u8::from(is_summer)));
    let by_day = |time| wall(time, (spring..autumn).contains(&day));
    let is_holiday = day == date(4, 27) || (date(8, 3)..=date(8, 14)).contains(&day) || day == date(12, 25);
    // In spring there is no 02:30, so it runs when the gap ends. In autumn there are two, and it runs at the first.
    let mut slots =
        vec![("night", if day == spring { wall("03:00", true) } else { wall("02:30", day > spring && day <= autumn) })];
    if day.weekday().number_from_monday() <= 5 && !is_holiday {
        slots.extend([("morning", by_day("08:30")), ("twice", by_day("12:00")), ("twice", by_day("15:00"))]);
        slots.extend((day.weekday() == Weekday::Fri).then(|| ("week", by_day("17:00"))));
    }
    slots
}

#[test]
fn over_a_year_every_slot_runs_once_or_is_made_up_once() {
    let settings = "timezone: Europe/Amsterdam\nholidays: [2026-04-27, 2026-08-03..2026-08-14, 2026-12-25]";
    let config = Config::parse(settings).unwrap();
    let (jobs, start, end) = (jobs(&config, YEAR), at("2026-01-01T00:00:00+01:00"), at("2026-12-31T23:59:00+01:00"));
    let outages = [
        ("2026-01-13T08:20:00+01:00", "2026-01-13T08:50:00+01:00"),
        ("2026-02-06T11:00:00+01:00", "2026-02-07T10:00:00+01:00"),
        ("2026-03-20T19:00:00+01:00", "2026-03-24T07:00:00+01:00"),
        ("2026-06-01T00:00:00+02:00", "2026-06-24T13:00:00+02:00"),
        ("2026-07-31T16:00:00+02:00", "2026-08-05T09:00:00+02:00"),
    ];
    let over_clock_changes = [
        ("2026-03-27T12:30:00+01:00", "2026-03-30T09:00:00+02:00"),
        ("2026-10-25T02:20:00+02:00", "2026-10-25T02:10:00+01:00"),
    ];
    let days = start.date_naive().iter_days().take(365);
    let slots: Vec<(&str, Time)> = days.flat_map(slots_on).collect();

    for outages in [&outages[..], &over_clock_changes] {
        let outages: Vec<_> = outages.iter().map(|(from, to)| at(from)..at(to)).collect();
        let ticks =
            std::iter::successors(Some(start), |now| Some(*now + TimeDelta::minutes(10))).take_while(|now| *now < end);
        let (mut saved, mut passed, mut on_time, mut made_up) = (String::new(), 0, 0, 0);
        for now in ticks.filter(|now| !outages.iter().any(|outage| outage.contains(now))) {
            let newly = slots[passed..].iter().take_while(|(_, slot)| *slot <= now).count();
            let newly = &slots[passed..passed + newly];
            passed += newly.len();
            let is_last =
                |(at, (name, _)): &(usize, &(&str, Time))| newly[at + 1..].iter().all(|(later, _)| later != name);
            let expected: Vec<_> =
                newly.iter().enumerate().filter(is_last).map(|(_, (name, slot))| (name.to_string(), *slot)).collect();
            assert_eq!(tick(&mut saved, &jobs, &config, now), expected, "at {now}");
            on_time += expected.iter().filter(|(_, slot)| *slot == now).count();
            made_up += expected.iter().filter(|(_, slot)| *slot < now).count();
        }
        assert_eq!(passed, slots.len());
        assert!(on_time > 1000 && made_up >= 5, "{on_time} on time and {made_up} made up");
    }
}

#[test]
fn a_job_that_runs_each_second_owes_one_slot_after_a_year_and_none_on_a_day_off() {
    let config = Config::parse("timezone: America/New_York").unwrap();
    let jobs = jobs(&config, r#"jobs: [{name: busy, cron: "* * 9 * * *", run: update}]"#);
    let mut saved = String::new();
    assert_eq!(tick(&mut saved, &jobs, &config, at("2026-01-05T08:00:00-05:00")), []);
    let ran = tick(&mut saved, &jobs, &config, at("2027-01-09T09:30:00-05:00"));
    assert_eq!(ran, [("busy".to_owned(), at("2027-01-08T09:59:59-05:00"))]);
    assert_eq!(tick(&mut saved, &jobs, &config, at("2027-01-09T09:31:00-05:00")), []);
}

#[test]
fn a_clock_set_back_repeats_nothing_and_one_that_was_years_ahead_stops_nothing() {
    let config = Config::default();
    let jobs = jobs(&config, r#"jobs: [{name: morning, cron: "30 8 * * *", run: morning}]"#);
    let mut saved = String::new();
    let mut runs = |now| tick(&mut saved, &jobs, &config, at(now)).len();
    let times = ["2026-05-04T08:31:00Z", "2026-05-04T08:00:00Z", "2026-05-04T08:31:00Z"];
    assert_eq!(times.map(&mut runs), [1, 0, 0]);
    let times = ["2031-05-05T09:00:00Z", "2026-05-05T08:00:00Z", "2026-05-05T08:30:00Z"];
    assert_eq!(times.map(&mut runs), [1, 0, 1]);
}

#[test]
fn a_job_that_is_taken_out_and_put_back_does_not_run_again() {
    let config = Config::default();
    let jobs = jobs(&config, r#"jobs: [{name: morning, cron: "30 8 * * *", run: morning}]"#);
    let mut saved = String::new();
    assert_eq!(
        [&jobs[..], &[], &jobs].map(|jobs| tick(&mut saved, jobs, &config, at("2026-05-04T09:00:00Z")).len()),
        [1, 0, 0]
    );
}

#[test]
fn a_changed_cron_line_owes_nothing_from_before_today() {
    let config = Config::default();
    let on = |day: &str| jobs(&config, &format!(r#"jobs: [{{name: one, cron: "0 9 * * {day}", run: update}}]"#));
    let mut saved = String::new();
    assert_eq!(tick(&mut saved, &on("mon"), &config, at("2026-05-04T09:00:00Z")).len(), 1);
    assert_eq!(tick(&mut saved, &on("tue"), &config, at("2026-05-06T10:00:00Z")), []);
    let ran = tick(&mut saved, &on("tue"), &config, at("2026-05-12T09:00:00Z"));
    assert_eq!(ran[0].1.time(), NaiveTime::from_hms_opt(9, 0, 0).unwrap());
}
