//! Deadlines and open promises as an iCalendar file.

use icalendar::{Calendar, Component, Event, EventLike, EventStatus};
use serde_json::json;

use super::Page;
use crate::{
    ledger::{Dated, State, assess::Outcome},
    model::{Date, Entry, add_days, words::shorten},
    text::digest,
};

/// An all-day event for each sure deadline, and each open promise with a date. Its UID comes from the entry that first
/// set it, so a moved date moves the event, and the same ledger always gives the same bytes.
pub fn ics(page: &Page, project: Option<&str>) -> String {
    let (view, config) = (page.view, page.config());
    let line = |text: &str| shorten(&text.replace(char::is_control, " "), 300);
    let home = |project: Option<&str>| project.map_or(String::new(), |id| format!("{}: ", config.project_name(id)));
    let mut calendar = Calendar::new();
    calendar.name(&shorten(&page.say_plainly("calendar.name", project.map(|id| config.project_name(id))), 100));
    for deadline in view.ledger.deadlines.iter().filter(|deadline| project.is_none() || deadline.project() == project) {
        let (first, current) = (deadline.first(), deadline.current());
        let Some(outcome) = view.outcome_on(deadline, current.date) else { continue };
        let home = home(deadline.project());
        let what = view
            .item_name(deadline.project(), deadline.item())
            .or(deadline.title().map(str::to_owned))
            .unwrap_or_else(|| first.entry.text.clone());
        let step = |dated: &Dated| line(&format!("{}: {} ({})", dated.date, page.quoted(&dated.entry), dated.entry.id));

        let mut event = all_day(&first.entry, current.date);
        event.summary(&line(&format!("{home}{what} ({})", page.language.name("calendar.state", outcome.into()))));
        event.description(&deadline.dates.iter().map(step).collect::<Vec<_>>().join("\n"));
        event.timestamp(deadline.end.as_ref().map_or(&current.entry, |end| &end.entry).at.to_utc());
        event.sequence((deadline.dates.len() - 1) as u32 + u32::from(deadline.end.is_some()));
        event.status(if outcome == Outcome::Dropped { EventStatus::Cancelled } else { EventStatus::Confirmed });
        calendar.push(event.done());
    }
    for (due, thread) in view.dated_promises().filter(|(_, thread)| project.is_none() || thread.project() == project) {
        let (first, said) = (thread.first(), view.said_in(thread));
        let values =
            json!({"who": said.who, "name": said.name(), "is_missed": view.standing(thread).state == State::Missed});
        let mut event = all_day(first, due);
        event.summary(&line(&format!("{}{}", home(thread.project()), page.say_plainly("site.month.promise", values))));
        event.description(&line(&format!("{} ({})", page.quoted(first), first.id)));
        event.timestamp(thread.latest().at.to_utc()).sequence(u32::from(first.due != Some(due)));
        calendar.push(event.status(EventStatus::Confirmed).done());
    }
    calendar.to_string()
}

fn all_day(first: &Entry, day: Date) -> Event {
    Event::new().uid(&format!("{}@daybook", digest(first.id.as_str(), 32))).starts(day).ends(add_days(day, 1)).done()
}
