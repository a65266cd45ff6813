//! Deadlines as an iCalendar file.

use icalendar::{Calendar, Component, Event, EventLike, EventStatus};

use super::Page;
use crate::{
    ledger::{Deadline, Marker},
    model::{add_days, words::shorten},
    text::digest,
};

/// An all-day event for each sure deadline. Its UID comes from the entry that first set it, so a moved date moves the
/// event, and the same ledger always gives the same bytes.
pub fn ics(page: &Page, project: Option<&str>) -> String {
    let config = page.config();
    let mut calendar = Calendar::new();
    calendar.name(&shorten(&page.say_plainly("calendar.name", project.map(|id| config.project_name(id))), 100));
    let is_wanted = |d: &&Deadline| (project.is_none() || d.project() == project) && d.is_sure();
    for deadline in page.view.ledger.deadlines.iter().filter(is_wanted) {
        let (first, current, marker) = (deadline.first(), deadline.current(), page.view.marker(deadline));
        let line = |text: &str| shorten(&text.replace(char::is_control, " "), 300);
        let what = deadline.item().map_or(first.entry.text.as_str(), |item| config.item_name(deadline.project(), item));
        let home = deadline.project().map_or(String::new(), |id| format!("{}: ", config.project_name(id)));
        let state = if matches!(marker, Marker::Met | Marker::MetLate) { "met" } else { "due" };
        let state = page.language.name("calendar.state", state);
        let history: Vec<String> = deadline
            .dates
            .iter()
            .map(|dated| line(&format!("{}: {} ({})", dated.date, page.quoted(&dated.entry), dated.entry.id)))
            .collect();
        let uid = digest(first.entry.id.as_str(), 32);
        let mut event = Event::new();
        event
            .uid(&format!("{uid}@daybook"))
            .summary(&line(&format!("{home}{what} ({state})")))
            .description(&history.join("\n"));
        event.starts(current.date).ends(add_days(current.date, 1));
        event.timestamp(deadline.ended_by.as_ref().unwrap_or(&current.entry).at.to_utc());
        event.sequence((deadline.dates.len() - 1) as u32 + u32::from(deadline.ended_by.is_some()));
        event.status(if marker == Marker::Dropped { EventStatus::Cancelled } else { EventStatus::Confirmed });
        calendar.push(event.done());
    }
    calendar.to_string()
}
