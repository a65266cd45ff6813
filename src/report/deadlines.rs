//! What to say about a deadline that is missed or in danger.

use super::{
    Page,
    page::{Sources, capital, days, times},
    problems::{self, Problem, Rank},
    waits,
};
use crate::{
    config::EVENING,
    ledger::{Deadline, ItemLog, ItemState, Marker, Matter, Thread},
    model::{Audience, Date, Side, add_days, days_between},
};

pub fn problem(page: &Page, matter: &Matter) -> Option<Problem> {
    let (thread, view) = (matter.lead.thread, page.view);
    let due = thread.due?;
    let mut sources = page.sources();
    let subject = sources.subject(thread);
    let was_due = format!("{subject} was due {}", page.on(due));
    let is_due = format!("{subject} is due {}", page.on(due));
    let is_day_over = view.read_to(thread.first()).min(view.now) >= page.config().zone.at(due, EVENING);
    let (rank, text) = match view.thread_marker(thread) {
        Marker::Missed => {
            (Rank::Missed, format!("{was_due}{} and {}", ago(page, due), undelivered(page, thread, &mut sources)))
        }
        Marker::DueToday if is_day_over => {
            (Rank::Missed, format!("{was_due} and {}", undelivered(page, thread, &mut sources)))
        }
        Marker::NotRead => (Rank::NotKnown, was_due),
        _ if matter.holds.iter().any(|hold| hold.blocker().is_some()) => {
            (Rank::AtRisk, format!("{is_due} and is blocked"))
        }
        _ if !matter.holds.is_empty() => (Rank::AtRisk, format!("{is_due} and needs what has not come")),
        _ if matter.late_promise().is_some() => (Rank::AtRisk, format!("{is_due}, and is promised for after that")),
        Marker::DueToday => (Rank::DueToday, format!("{is_due} and {}", progress(page, thread, &mut sources)?)),
        _ => return None,
    };
    let text = format!(
        "{text}{}{}",
        page.unread_note(thread.first()),
        history(page, page.ledger().deadline_of(thread), &mut sources)
    );
    // Yesterday's miss can still be mended; last month's is more likely a delivery that went unseen.
    let weight = -days_between(due, view.today).abs() + if thread.item().is_some() { 100 } else { 0 };
    let problem = Problem::new(page, rank, weight, (thread.project(), thread.first()), &sources.line(&text));
    Some(Problem { details: details(page, matter, rank), ..problem })
}

/// What is known of a deadline whose delivery came back with notes, once its day has come.
pub fn sent_back_line(page: &Page, deadline: &Deadline) -> Option<String> {
    let (shown, notes, due) = (deadline.ended_by.as_ref()?, deadline.sent_back.as_ref()?, deadline.current().date);
    let mut sources = page.sources();
    [&deadline.current().entry, shown, notes].iter().for_each(|entry| sources.add(entry));
    let verb = if due < page.view.today { "was" } else { "is" };
    let text = format!(
        "{} {verb} due {}; the version shown {} came back with notes, and nothing has been shown since{}{}",
        page.item_of(shown),
        page.on(due),
        page.on(shown.day()),
        page.unread_note(notes),
        history(page, Some(deadline), &mut sources)
    );
    (due <= page.view.horizon(notes)).then(|| sources.line(&text))
}

/// It is news for a few days. After that the notes are work in hand.
pub fn sent_back(page: &Page, deadline: &Deadline) -> Option<Problem> {
    let late = days_between(deadline.current().date, page.view.today);
    if late > page.config().silence_days.into() {
        return None;
    }
    let (line, thread) = (sent_back_line(page, deadline)?, page.ledger().deadline_thread(deadline));
    let problem = Problem::new(page, Rank::SentBack, -late, (thread.project(), thread.first()), &line);
    let details = [client_words(page, thread), log(page, thread).and_then(|log| problems::rounds_beyond(page, log))];
    Some(Problem { details: details.into_iter().flatten().collect(), ..problem })
}

fn ago(page: &Page, due: Date) -> String {
    let late = days_between(due, page.view.today);
    if late > 1 { format!(", {} ago,", days(late)) } else { String::new() }
}

fn log<'a>(page: &Page<'a>, thread: &Thread) -> Option<&'a ItemLog> {
    page.ledger().item(thread.project(), thread.item()?)
}

fn undelivered(page: &Page, thread: &Thread, sources: &mut Sources) -> String {
    match log(page, thread).filter(|log| log.state == ItemState::InReview) {
        Some(log) => format!("no final delivery was seen; {}", shown(page, log, sources)),
        None => "no delivery was seen".to_owned(),
    }
}

/// How far along something is that is due today, unless it has gone out.
fn progress(page: &Page, thread: &Thread, sources: &mut Sources) -> Option<String> {
    match log(page, thread) {
        Some(log) if log.state == ItemState::Approved => {
            sources.add(&log.state_since);
            Some(format!("has not gone out since its approval {}", page.on(log.state_since.day())))
        }
        Some(log) if log.state.is_finished() => None,
        Some(log) if log.state == ItemState::InReview => Some(shown(page, log, sources)),
        Some(log) if log.state == ItemState::ChangesAsked => {
            sources.add(&log.state_since);
            Some(format!("nothing has been shown since the notes of {}", page.short_day(log.state_since.day())))
        }
        _ => Some("nothing has been shown yet".to_owned()),
    }
}

fn shown(page: &Page, log: &ItemLog, sources: &mut Sources) -> String {
    sources.add(&log.state_since);
    let version = log.version.as_deref().unwrap_or("version");
    format!("the {version} shown {} has had no notes or approval", page.on(log.state_since.day()))
}

/// The first date and the moves since, so that a new date does not hide the lateness.
fn history(page: &Page, deadline: Option<&Deadline>, sources: &mut Sources) -> String {
    let Some(deadline) = deadline.filter(|deadline| deadline.dates.len() > 1) else {
        return String::new();
    };
    deadline.dates.iter().for_each(|dated| sources.add(&dated.entry));
    format!(". First due {}, moved {}", page.day(deadline.first().date), times(deadline.dates.len() - 1))
}

fn details(page: &Page, matter: &Matter, rank: Rank) -> Vec<String> {
    let thread = matter.lead.thread;
    let mut lines: Vec<String> = matter.holds.iter().map(|hold| capital(&waits::line(page, hold))).collect();
    if rank == Rank::Missed {
        lines.extend(client_words(page, thread));
        lines.extend(lifted_blocker(page, thread));
    }
    let promise = matter.late_promise().or(matter.promises.last().map(|promise| promise.thread));
    lines.extend(promise.map(|promise| waits::promise_line(page, promise)));
    lines.extend(log(page, thread).and_then(|log| problems::rounds_beyond(page, log)));
    lines
}

/// What the client said as the date went by. Their longest message is the one in which they speak their mind.
fn client_words(page: &Page, thread: &Thread) -> Option<String> {
    let (ledger, due) = (page.ledger(), thread.due?);
    let since = ledger.between(due, add_days(due, 1)).iter().rev();
    let theirs = since.filter(|entry| entry.project.as_deref() == thread.project());
    let theirs =
        theirs.filter(|entry| entry.audience == Audience::Client && ledger.author_side(entry) == Some(Side::Client));
    let theirs = theirs.filter(|entry| !entry.reworded);
    let said = theirs.filter(|entry| entry.kinds.is_empty() || !entry.sure).max_by_key(|entry| entry.text.len())?;
    let mut sources = page.sources();
    let words = sources.quote_whole(said);
    Some(sources.line(&format!("{} wrote {}: {words}", page.person(&said.author), page.on(said.day()))))
}

/// A blocker on the item that was lifted too late to help.
fn lifted_blocker(page: &Page, deadline: &Thread) -> Option<String> {
    let was_in_the_way = |thread: &&Thread| {
        let is_late = thread.until().zip(deadline.due).is_some_and(|(until, due)| days_between(until, due) <= 1);
        is_late && thread.is_sure()
    };
    let thread = page.ledger().lifted_blockers(deadline).rfind(was_in_the_way)?;
    let (stopped, lifted) = (thread.stopped()?, thread.closed_by.as_ref()?);
    let mut sources = page.sources();
    let said = sources.quote(stopped);
    sources.add(lifted);
    let moment = |at: crate::model::Time| format!("{} {}", page.short_day(at.date_naive()), at.format("%H:%M"));
    Some(sources.line(&format!("Work stood still from {} to {}: {said}", moment(stopped.at), moment(lifted.at))))
}
