//! What the name of a transcript says about its call. The file itself has only offsets.

use chrono::{FixedOffset, NaiveDateTime, NaiveTime};
use regex::regex;

use crate::{
    model::{Date, Time, is_writable},
    source::Sink,
};

/// Where a name gives only the day.
const NOON: NaiveTime = NaiveTime::from_hms_opt(12, 0, 0).unwrap();
/// Meet's names of zones, with their hours east. Those that stand for several, such as CST and IST, are left out.
const ZONES: [(&str, i32); 14] = [
    ("PST", -8),
    ("PDT", -7),
    ("MST", -7),
    ("MDT", -6),
    ("CDT", -5),
    ("EST", -5),
    ("EDT", -4),
    ("BST", 1),
    ("CET", 1),
    ("CEST", 2),
    ("EET", 2),
    ("EEST", 3),
    ("MSK", 3),
    ("JST", 9),
];

#[derive(Default)]
pub struct CallName {
    pub title: Option<String>,
    day: Option<Date>,
    pub time: Option<NaiveTime>,
    offset: Option<FixedOffset>,
}

impl CallName {
    /// On a computer, Zoom puts the title and the time in the name of the folder.
    pub fn of(file: &str, folder: &str) -> CallName {
        let stem = regex!(r"(?i)\.(vtt|txt)$").replace(file, "");
        let (own, around) = (CallName::parse(&stem), CallName::parse(folder));
        if own.day.is_none() && own.title.is_none() && around.time.is_some() { around } else { own }
    }

    /// As it was written, and as an instant.
    pub fn start(&self, sink: &mut dyn Sink) -> Option<(NaiveDateTime, Time)> {
        let wall = match (self.day, self.time) {
            (Some(day), Some(time)) => day.and_time(time),
            (Some(day), None) => sink.call_start().filter(|given| given.date() == day).unwrap_or(day.and_time(NOON)),
            (None, _) => sink.call_start()?,
        };
        let stated = self.offset.and_then(|offset| wall.and_local_timezone(offset).single());
        Some((wall, stated.unwrap_or_else(|| sink.wall_zones()[0].resolve(wall))))
    }

    fn parse(name: &str) -> CallName {
        let stamp = regex!(
            r"(?x) (?<zoom>GMT)? (?<year>20[0-9]{2}) [-_.]? (?<month>[01][0-9]) [-_.]? (?<day>[0-3][0-9])
            (?: (?:\ at\ |[-_T\ ,]{1,3}) (?<hour>[0-2]?[0-9]) [-_.:h]? (?<minute>[0-5][0-9]) (?:[-_.:]? (?<second>[0-5][0-9]))?
                (?:\s? (?<half>[AaPp])[Mm]\b)?
                (?:\ ? (?: (?<utc>UTC|GMT|Z\b) (?:(?<hours>[-+][0-9]{1,2}) (?:[_:]?(?<minutes>00|30|45))? \b)? | (?<zone>[A-Z]{1,3}T|MSK)\b ))?
            )? (?<after>[^0-9]|$)"
        );
        let dated = stamp.captures_iter(name).find_map(|found| {
            let number = |part: &str| found.name(part).and_then(|digits| digits.as_str().parse::<i32>().ok());
            let count = |part: &str| number(part).map(i32::unsigned_abs);
            let day =
                Date::from_ymd_opt(number("year")?, count("month")?, count("day")?).filter(|it| is_writable(*it))?;
            let hour = count("hour").map(|hour| match found.name("half").map(|half| half.as_str()) {
                Some("p" | "P") => hour % 12 + 12,
                Some(_) => hour % 12,
                None => hour,
            });
            let time =
                hour.and_then(|hour| NaiveTime::from_hms_opt(hour, count("minute")?, count("second").unwrap_or(0)));

            let zone = found.name("zone").map(|zone| zone.as_str());
            let named = ZONES.iter().find(|(known, _)| Some(*known) == zone).map(|(_, hours)| *hours);
            let hours = number("hours").or(named).or(found.name("zoom").or(found.name("utc")).map(|_| 0));
            let east = hours.map(|hours| hours * 3600 + hours.signum() * number("minutes").unwrap_or(0) * 60);
            let offset = east.and_then(FixedOffset::east_opt).filter(|_| time.is_some());

            let (before, after) = (&name[..found.get(0)?.start()], &name[found.name("after")?.start()..]);
            let title = title(&format!("{before} {after}"));
            Some(CallName { title, day: Some(day), time, offset })
        });
        dated.unwrap_or_else(|| CallName { title: title(name), ..CallName::default() })
    }
}

/// Without the words that the services add, a meeting's number, or the number of a second download.
fn title(rest: &str) -> Option<String> {
    let added = regex!(
        r"(?i)(^|[-_. ()]+)((meeting[-_ ])?(recording(newchat)?|transcript)|audio|meeting.saved|closed|captions?|cc|[0-9]{9,11}|[a-z]{2}-(?-i:[A-Z]{2}))[-_. ()]*$|(^|[_.])chat$| ?\([0-9]\)$"
    );
    let mut title = rest.trim().to_owned();
    while let Some(found) = added.find(&title) {
        title.truncate(found.start());
    }
    let title = title.replace(['_', '/'], " ").split_whitespace().collect::<Vec<_>>().join(" ");
    Some(title.trim_matches(['-', '.', ',', ' ', '(', ')']).to_owned()).filter(|title| !title.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_give_the_title_and_the_start() {
        for (file, expected) in [
            ("GMT20260513-120000_Recording.transcript.vtt", "|2026-05-13|12:00:00|+00:00"),
            ("GMT20260513-120000_RecordingnewChat.txt", "|2026-05-13|12:00:00|+00:00"),
            ("Harbor review-20260513_140005-Meeting Recording-en-US.vtt", "Harbor review|2026-05-13|14:00:05|"),
            ("Harbor review-20260513_120000UTC-Meeting Recording.vtt", "Harbor review|2026-05-13|12:00:00|+00:00"),
            ("Harbor - 2026_05_13 14_00 CEST - Transcript (1).vtt", "Harbor|2026-05-13|14:00:00|+02:00"),
            ("Harbor (2026-05-13 at 17_30 GMT+5_30).vtt", "Harbor|2026-05-13|17:30:00|+05:30"),
            ("2026-05-13 2.30 PM Harbor.vtt", "Harbor|2026-05-13|14:30:00|"),
            ("2026-05-13 harbor_review.vtt", "harbor review|2026-05-13||"),
            ("Scene 040 review.vtt", "Scene 040 review|||"),
            ("closed_caption.vtt", "Lamp kickoff|2026-05-12|09:00:00|"),
        ] {
            let name = CallName::of(file, "2026-05-12 09.00.00 Lamp kickoff 81234567890");
            let [day, time] = [name.day.map(|it| it.to_string()), name.time.map(|it| it.to_string())];
            let parts = [name.title, day, time, name.offset.map(|it| it.to_string())];
            assert_eq!(parts.map(Option::unwrap_or_default).join("|"), expected, "{file}");
        }
    }
}
