//! The ways that people write a date.

use std::sync::LazyLock;

use chrono::{Datelike, NaiveDate, Weekday};
use regex::{Captures, Regex};

use super::calendar::{Calendar, month_end, shift};
use super::meaning::{
    after_length, coming_forenoon, count, day_in_month, in_week, iso, length_from, month, named_weekday, nth_weekday,
    numeric, offset, on_its_weekday, ordinal, today, weekday, weekday_and_day, weekday_and_pair, weeks_from, written,
};
use super::pattern;

/// How firmly a phrase names a day, firmest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grain {
    /// "Friday", "the 14th", "end of next week".
    Day,
    /// "In two days", "first thing": a day, unless the message names one outright.
    Implied,
    /// "By 4", "after lunch": today, unless it goes with a day.
    Time,
    /// "This week": as often the background to a message as its point.
    Period,
}

pub struct Form {
    /// Where the group `it` is present, that alone is the phrase and the rest is what makes it a date.
    pub pattern: Regex,
    pub grain: Grain,
    pub date: Meaning,
}

type Meaning = fn(&Captures, Calendar) -> Option<NaiveDate>;

/// Parts that the forms share. A part may use those below it.
const PARTS: &[(&str, &str)] = &[
    ("{on}", r"(?:{weekday}\.?,? (?:the )?\(?)"),
    ("{weekday}", r"(?P<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?|thur?s?|fri|sat|sun)"),
    (
        "{month}",
        r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?
          |sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)",
    ),
    ("{day}", r"(?P<day>[0-3]?\d)"),
    ("{th}", r"(?:st|nd|rd|th)"),
    ("{year}", r"(?:,? (?P<year>20\d\d))?"),
    ("{which}", r"(?P<which>this coming|this|next|last)"),
    ("{week}", r"(?:week|wk)"),
    ("{end}", r"(?:end|close|last day) of (?:the )?"),
    ("{tomorrow}", r"(?:tomm?orr?ow|tmrw?|tmw|tmoro?|tomoz?|2moro)"),
    ("{length}", r"(?:about |around |another |the next )?{count} ?(?:more )?{unit}"),
    ("{count}", r"(?P<count>\d{1,3}|half an?|an?|(?:a )?couple(?: of)?|a few|fourteen|thirty|{number})"),
    ("{unit}", r"(?P<unit>min(?:ute)?|hour|hr|(?:working |business |work ?)?day|week|wk|fortnight|month)s?"),
    ("{clock}", r"(?:[012]?\d(?:[:.][0-5]\d)?|{number})"),
    ("{number}", r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"),
    ("{by}", r"(?:by|before|until|till?|due)"),
    // What can follow a number that counts nothing: the 3 of "by 3 please" but not of "by 3 frames".
    (
        "{stop}",
        r" ?(?:$|[\n;!?()]|[.,:](?: |$)|- |\b(?:and|or|but|so|if|at|as|is|was|for|on|to|i|we|you|please|pls
          |then|now|today|tomorrow|tonight|latest|sharp|instead|(?:y?our|my|their) time)\b)",
    ),
];

const NAMED_DAYS: &[(&str, Meaning)] = &[
    (r"today|tonight|tonite|this (?:morning|afternoon|arvo|evening)", |_, c| Some(c.today())),
    (r"{tomorrow}", |_, c| c.in_days(1)),
    (r"(?:the )?day after {tomorrow}", |_, c| c.in_days(2)),
    (r"yesterday|last night", |_, c| c.in_days(-1)),
    (r"(?:the )?day before yesterday", |_, c| c.in_days(-2)),
    (r"{length} ago", |m, c| c.today().checked_sub_signed(after_length(m, c)? - c.today())),
    (r"(?:{which} )?{weekday}", weekday),
    (r"{weekday},? (?:of )?{which} {week}", |m, c| c.in_week(offset(m), named_weekday(m)?)),
    (r"{which} {week},? (?:on |by |say )?{weekday}", |m, c| c.in_week(offset(m), named_weekday(m)?)),
    (r"{weekday} (?:week|after next)", |m, c| shift(weekday(m, c)?, 7)),
    (r"{count} weeks? (?:on )?(?:today|now|(?P<tomorrow>{tomorrow})|{weekday})", weeks_from),
    (r"{length} (?:from|after) (?:today|now|(?P<tomorrow>{tomorrow})|(?:{which} )?{weekday})", length_from),
    (r"this (?:day|time) (?:next )?week", |_, c| c.in_days(7)),
    (r"eow|{end}(?:{which} )?{week}", |m, c| in_week(m, c, Weekday::Fri)),
    (r"(?:start|beginning|top) of (?:the )?(?:{which} )?{week}", |m, c| in_week(m, c, Weekday::Mon)),
    (r"eom|month[ -]end|before the month is out|{end}(?:{which} )?month", |m, c| month_end(c.in_months(offset(m))?)),
    (r"{end}{month}", |m, c| month_end(c.date(None, month(m)?, 28)?)),
    (r"{end}year", |_, c| c.date(Some(c.today().year()), 12, 31)),
    (r"(?P<nth>first|second|third|fourth|last) {weekday} (?:of|in) {month}", nth_weekday),
    (r"(?P<year>\d{4})[-/](?P<m>\d\d?)[-/]{day}", iso),
    (r"{on}?(?:the )?{day}(?:{th}? (?:of )?|-)?{month}{year}", written),
    (r"{on}?{month}\.? (?:the )?{day}{th}?{year}", written),
    (r"{on}?{month}, (?:the )?{day}{th}{year}", written),
    (r"{on}?(?:the )?{day}{th}? (?:of )?{which} month", day_in_month),
    (r"{which} month,? (?:on |by )?the {day}{th}", day_in_month),
    (r"{on}{day}{th}", ordinal),
    (r"(?P<it>{on}{day}){stop}", weekday_and_day),
    (r"the {day}{th}", ordinal),
    (r"(?:{by}|on|for|to) (?P<it>{day}{th}){stop}", ordinal),
    (r"(?:{by}|on|for) (?P<it>the {day}){stop}", ordinal),
    (r"{on}?(?P<a>\d\d?)[/.-](?P<b>\d\d?)[/.-](?P<year>20\d\d)", numeric),
    (r"{on}?(?P<a>\d\d?)/(?P<b>\d\d?)(?:/(?P<year>\d\d))?", numeric),
    (r"(?P<it>{on}(?P<a>\d\d?)-(?P<b>\d\d?)){stop}", weekday_and_pair),
    (r"{on}(?P<a>\d\d?)\.(?P<b>\d\d?)", |m, c| on_its_weekday(m, numeric(m, c)?)),
    (r"(?:{by}|on|for|of) (?P<it>(?P<a>\d\d?)\.(?P<b>0[1-9]|1[012])(?:\.(?P<year>\d\d))?){stop}", numeric),
];

const IMPLIED_DAYS: &[(&str, Meaning)] = &[
    (r"(?:in|within|give (?:me|us|it)|gimme) {length}", after_length),
    (r"(?:i|we)(?:'ll| will)? need (?P<it>{length})\b", after_length),
    (r"(?:^|[.!] )(?P<it>{length})(?:$|[.,!])", after_length),
    (r"(?P<it>in (?P<count>[1-9][05]|5)){stop}", |m, c| c.in_minutes(count(m)?)),
    (r"first thing", |_, c| c.next_working_morning()),
    (r"overnight|(?:in the|by(?: the)?|for the) (?:morning|am)", |_, c| c.next_morning()),
    (r"(?:when|before|by the time) (?:you|u) (?:wake|get in|are in|start your day)", |_, c| c.next_working_morning()),
    (r"(?:before|by) (?:the )?weekend|before the week is out", |_, c| c.coming(Weekday::Fri)),
    (r"after the weekend", |_, c| c.weekday(Weekday::Mon)),
    (r"mid-?week|(?:middle of |mid[ -])(?:the )?(?:{which} )?{week}", |m, c| in_week(m, c, Weekday::Wed)),
];

const TIMES: &[(&str, Meaning)] = &[
    (
        r"eod|eob|cob|eop|{end}(?:day|play|business|lunch|morning|afternoon)|(?:within|inside) the hour
          |before the day(?:'s| is) out",
        today,
    ),
    (r"{by} (?:lunch(?:time)?|noon|midday|{clock} ?am)", coming_forenoon),
    (r"(?:{by}|after|at|around|over) (?:lunch(?:time)?|noon|midday|midnight|dinner)", today),
    (r"(?:{by}|in) (?:the )?(?:afternoon|evening)", today),
    (r"before (?:i|we|you|u) (?:go home|leave|head (?:off|out|home)|log off|sign off|go to (?:bed|sleep))", today),
    (r"(?:{by}|at|for|around) {clock} ?(?:[ap]m|o'?clock|ish)", today),
    (r"(?P<it>{by} (?:half )?{clock}){stop}", today),
    (r"(?:{by}|at) [012]?\d:[0-5]\d", today),
];

const PERIODS: &[(&str, Meaning)] = &[
    (r"this {week}", |_, c| c.coming(Weekday::Fri)),
    (r"(?:this|over the) weekend", |_, c| if c.backwards { c.weekday(Weekday::Sun) } else { c.coming(Weekday::Sun) }),
];

pub static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let tables =
        [(Grain::Day, NAMED_DAYS), (Grain::Implied, IMPLIED_DAYS), (Grain::Time, TIMES), (Grain::Period, PERIODS)];
    let form = |grain, &(source, date): &(&str, Meaning)| {
        // A form with an `it` group spells out what may follow.
        let edge = if source.contains("<it>") { "" } else { r"\b" };
        let source = PARTS.iter().fold(source.to_owned(), |source, (name, part)| source.replace(name, part));
        Form { pattern: pattern(&format!(r"\b(?:{source}){edge}")), grain, date }
    };
    tables.into_iter().flat_map(|(grain, table)| table.iter().map(move |row| form(grain, row))).collect()
});

#[cfg(test)]
mod tests {
    use super::{super::assert_due, NaiveDate};

    #[test]
    fn days_weeks_and_months() {
        assert_due(&[
            ("thurs", "03-05"),
            ("by Sat", "03-07"),
            ("this Wednesday", "03-04"),
            ("next Friday", "03-13"),
            ("Tuesday of next week", "03-10"),
            ("a week on Friday", "03-13"),
            ("day after tomorrow", "03-06"),
            ("EOW", "03-06"),
            ("end of next week", "03-13"),
            ("end of the month", "03-31"),
            ("by the end of April", "04-30"),
            ("the first Monday in May", "05-04"),
            ("before the weekend", "03-06"),
        ]);
    }

    #[test]
    fn written_dates() {
        assert_due(&[
            ("the 14th", "03-14"),
            ("the 2nd", "04-02"),
            ("Friday, March 20th", "03-20"),
            ("May 5", "05-05"),
            ("9th of Jan 2027", "2027-01-09"),
            ("2026-04-01", "04-01"),
            ("due 3/4", "04-03"),
            ("due 3/24", "03-24"),
            ("by 17.03", "03-17"),
        ]);
    }

    #[test]
    fn a_count_starts_from_the_day_that_is_named() {
        assert_due(&[
            ("two days after today", "03-06"),
            ("3 days from today", "03-07"),
            ("due 2 working days after Friday", "03-10"),
            ("ten days from tomorrow", "03-15"),
            ("a month from now", "04-04"),
        ]);
    }

    #[test]
    fn a_number_wins_over_its_weekday_unless_it_is_an_hour() {
        assert_due(&[
            ("October, 1st", "10-01"),
            ("the 15th of next month", "04-15"),
            ("next month on the 2nd", "04-02"),
            ("by the 31st of next month", "none"),
            ("Friday 31", "03-31"),
            ("Friday 7-6", "06-07"),
            ("Friday 20-3", "03-20"),
            ("Monday 10", "03-09"),
            ("Friday 2-4", "03-06"),
            ("Friday 9-5", "03-06"),
        ]);
    }

    #[test]
    fn an_hour_of_the_morning_that_has_long_gone_is_tomorrows() {
        let evening = "2026-03-04T17:00:00".parse().unwrap();
        for (text, day) in [("by noon", 5), ("by 9am", 5), ("by 9pm", 4), ("by midnight", 4), ("by noon on Friday", 6)]
        {
            assert_eq!(super::super::due(text, evening, true), NaiveDate::from_ymd_opt(2026, 3, day), "{text}");
        }
        assert_due(&[("by noon", "03-04"), ("she is in a day earlier, so send it on the 12th", "03-12")]);
    }

    #[test]
    fn lengths_and_times() {
        assert_due(&[
            ("in two days", "03-06"),
            ("give me two days", "03-06"),
            ("within 3 working days", "03-09"),
            ("in an hour", "03-04"),
            ("by 4", "03-04"),
            ("COB", "03-04"),
            ("after lunch", "03-04"),
            ("first thing", "03-05"),
            ("it will render overnight", "03-05"),
        ]);
    }
}
