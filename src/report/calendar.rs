//! Deadlines as an iCalendar file.

use icalendar::{Calendar, Component, Event, EventLike, EventStatus};

use super::Page;
use crate::{
    ledger::{Dated, assess::Outcome},
    model::{add_days, words::shorten},
    text::digest,
};

/// An all-day event for each sure deadline. Its UID comes from the entry that first set it, so a moved date moves the
/// event, and the same ledger always gives the same bytes.
pub fn ics(page: &Page, project: Option<&str>) -> String {
    let (view, config) = (page.view, page.config());
    let line = |text: &str| shorten(&text.replace(char::is_control, " "), 300);
    let mut calendar = Calendar::new();
    calendar.name(&shorten(&page.say_plainly("calendar.name", project.map(|id| config.project_name(id))), 100));
    for deadline in view.ledger.deadlines.iter().filter(|deadline| project.is_none() || deadline.project() == project) {
        let (first, current) = (deadline.first(), deadline.current());
        let Some(outcome) = view.outcome_on(deadline, current.date) else { continue };
        let home = deadline.project().map_or(String::new(), |id| format!("{}: ", config.project_name(id)));
        let what = view
            .item_name(deadline.project(), deadline.item())
            .or(deadline.title().map(str::to_owned))
            .unwrap_or_else(|| first.entry.text.clone());
        let step = |dated: &Dated| line(&format!("{}: {} ({})", dated.date, page.quoted(&dated.entry), dated.entry.id));

        let mut event = Event::new();
        event.uid(&format!("{}@daybook", digest(first.entry.id.as_str(), 32)));
        event.summary(&line(&format!("{home}{what} ({})", page.language.name("calendar.state", outcome.into()))));
        event.description(&deadline.dates.iter().map(step).collect::<Vec<_>>().join("\n"));
        event.starts(current.date).ends(add_days(current.date, 1));
        event.timestamp(deadline.end.as_ref().map_or(&current.entry, |end| &end.entry).at.to_utc());
        event.sequence((deadline.dates.len() - 1) as u32 + u32::from(deadline.end.is_some()));
        event.status(if outcome == Outcome::Dropped { EventStatus::Cancelled } else { EventStatus::Confirmed });
        calendar.push(event.done());
    }
    calendar.to_string()
}
