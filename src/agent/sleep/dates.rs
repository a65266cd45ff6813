//! Lines that look forward to a day that has passed. A line that tells of the past is left alone.

use chrono::NaiveTime;

use super::{Change, Doubt, Trouble};
use crate::{
    agent::{
        Memory, Note,
        orientation::{Page, Statement},
    },
    model::{
        Date, add_days,
        words::{has_any, shorten, split},
    },
    reader::dates::mentions,
};

/// Right before a date, these make it a limit.
const LIMITS: [&str; 5] = ["by", "until", "till", "before", "through"];
const AHEAD: [&str; 10] =
    ["due", "deadline", "expires", "will", "planned", "scheduled", "target", "upcoming", "ships", "launches"];
const BEHIND: [&str; 13] = [
    "since", "was", "were", "did", "done", "as of", "started", "shipped", "decided", "updated", "released", "joined",
    "x",
];
const HABITS: [&str; 5] = ["every", "each", "always", "weekly", "monthly"];
const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

pub fn passed(memory: &Memory, pages: &[Page], notes: &[&Note]) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    let doubt = |place: (&str, usize), text: &str, day: Date, hint: &str| {
        Doubt::new(Trouble::PassedDate, place, &format!("{day} has passed: “{}”", shorten(text, 100)), hint)
    };
    for page in pages {
        for said in &page.statements() {
            if let Some(day) = passed_in_page(memory, page, said) {
                let found = doubt((&page.path, said.line), &said.text, day, "update the line, or take it out");
                doubts.push(found.offering(Change::retire(page, said.line)));
            }
        }
    }
    for note in notes {
        if let Some(day) = passed_in_note(memory, note) {
            let hint = format!("if it is over, run `daybook agent stale {}`", note.id());
            let stale = Change::stale(&[note], format!("{day} has passed"));
            doubts.push(doubt((&note.path, note.line_of("summary")), &note.summary, day, &hint).offering(stale));
        }
    }
    doubts
}

pub fn passed_in_page(memory: &Memory, page: &Page, said: &Statement) -> Option<Date> {
    let today = memory.today();
    let day = awaited(&said.text, None, today, memory.config.day_first(), page.topic.name == "now");
    day.filter(|&day| day < today && !said.is_code && !page.is_lasting(said))
}

pub fn passed_in_note(memory: &Memory, note: &Note) -> Option<Date> {
    let today = memory.today();
    let day = awaited(&note.summary, note.date, today, memory.config.day_first(), false);
    day.filter(|&day| day < today && Some(day) >= note.date && !note.is_lasting())
}

/// The last day that a line looks forward to. Without the day it was `written`, "Friday" names no day, and "3 May" is
/// the one nearest to today. In a `plan`, any date does that is not told as past.
fn awaited(text: &str, written: Option<Date>, today: Date, day_first: bool, is_plan: bool) -> Option<Date> {
    if has_any(text, &HABITS) {
        return None;
    }
    let is_ahead = has_any(text, &AHEAD) || (is_plan && !has_any(text, &BEHIND));
    let found = mentions(text, written.unwrap_or(today).and_time(NaiveTime::MIN), day_first);
    let days = found.into_iter().filter_map(|mention| {
        let (before, words) = (split(&text[..mention.span.start]), split(&text[mention.span]));
        let is_limit = before.last().into_iter().chain(words.first()).any(|word| LIMITS.contains(&&**word));
        let has_year = words.iter().any(|word| word.len() == 4 && word.parse::<u16>().is_ok());
        let has_month = words.iter().any(|word| MONTHS.iter().any(|month| word.starts_with(month)));
        match written {
            _ if !is_ahead && !is_limit => None,
            None if !has_year && has_month && mention.date > add_days(today, 183) => {
                mention.date.checked_sub_months(chrono::Months::new(12))
            }
            None => (has_year || has_month).then_some(mention.date),
            Some(_) => Some(mention.date),
        }
    });
    days.max()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_day_that_was_looked_forward_to_can_pass() {
        let day = |text: &str| format!("2026-{text}").parse::<Date>().ok();
        for (text, written, is_plan, expected) in [
            ("- Demo on 2026-05-20", "", true, "05-20"),
            ("- Ship the importer by 3 March", "", false, "03-03"),
            ("- Freeze from 2026-05-01 until 2026-06-10", "", true, "06-10"),
            ("- Moved to Postgres on 2026-01-10", "", false, ""),
            ("- On call since 2026-05-01", "", true, ""),
            ("- Review due Friday", "", true, ""),
            ("Staging is frozen until Friday", "05-11", false, "05-15"),
            ("Timesheets are due every Friday", "05-11", false, ""),
            ("The backup runs on Friday", "05-11", false, ""),
        ] {
            assert_eq!(awaited(text, day(written), day("05-29").unwrap(), true, is_plan), day(expected), "{text}");
        }
    }
}
