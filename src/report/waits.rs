//! What to say about a wait: whose move it is, since when, and what they last said.

use super::{
    Page,
    page::{Sources, days, times},
    problems::{Problem, Rank},
};
use crate::{
    ledger::{Matter, Showing, State, Thread},
    model::{Date, Entry, Side, days_between},
};

/// A request, blocker or promise, if it has become a problem.
pub fn problem(page: &Page, matter: &Matter) -> Option<Problem> {
    let (lead, thread) = (matter.lead, matter.lead.thread);
    let age = page.age(thread.first());
    let is_old = age >= page.config().silence_days.into();
    let has_time = |thread: &Thread| thread.due.is_some_and(|due| due >= page.view.horizon(thread.first()));
    let is_expected = has_time(thread) || matter.promises.iter().any(|promise| has_time(promise.thread));
    let is_broken = |promise: &crate::ledger::Standing| promise.state == State::Missed;
    let rank = match () {
        _ if matter.blocker().is_some() => Rank::Blocked,
        _ if thread.waits() && (is_broken(&lead) || matter.promises.iter().any(is_broken)) => Rank::Waiting,
        _ if is_broken(&lead) => Rank::Overdue,
        _ if matter.late_promise().is_some() => Rank::Waiting,
        _ if thread.waits() && (lead.state == State::Silent || (is_old && !is_expected)) => Rank::Waiting,
        _ if lead.state == State::Silent && thread.due.is_none() && age <= page.config().quiet_days.into() => {
            Rank::Promised
        }
        _ => return None,
    };
    let weight = if away(page, thread.to()).is_some() { 0 } else { 100 + age + 10 * thread.times_chased() as i64 };
    Some(Problem::new(page, rank, weight, (thread.project(), thread.first()), &line(page, matter)))
}

/// The whole story of a wait in one line, with its sources.
pub fn line(page: &Page, matter: &Matter) -> String {
    let thread = matter.lead.thread;
    if !thread.waits() {
        return promise_line(page, thread);
    }
    let mut sources = page.sources();
    sources.add(thread.first());
    let last_word = last_word(matter);
    let mut text = match matter.blocker().and_then(Thread::stopped) {
        Some(stopped) => blocked(page, matter, stopped, &mut sources),
        None => asked(page, matter, last_word.is_some(), &mut sources),
    };
    thread.chain[thread.chain.len().saturating_sub(2)..].iter().for_each(|chase| sources.add(chase));
    match (matter.promises.last().and_then(|promise| Some((promise.thread, promise.thread.due?))), last_word) {
        (Some((promise, due)), word) if word.is_none_or(|word| word.at <= promise.first().at) => {
            sources.add(promise.first());
            text += &format!(" Promised for {}.", page.day(due));
        }
        (_, Some(word)) => text += &format!(" Last word, {}: {}", page.short_day(word.day()), sources.quote(word)),
        _ => {}
    }
    text += &away_note(page, thread.to());
    sources.line(text.trim_end_matches('.'))
}

/// The same with no word of reproach, for the client's own eyes.
pub fn polite_line(page: &Page, thread: &Thread) -> String {
    let (first, mut sources) = (thread.first(), page.sources());
    let said = sources.quote(first);
    sources.add(thread.latest());
    let from = page.owner(thread).map_or("open".to_owned(), |owner| format!("from {owner}"));
    let about = thread.item().map_or(String::new(), |item| format!(", for {}", page.item(thread.project(), item)));
    let verb = if thread.waits() { "asked" } else { "promised" };
    let due = thread.due.map_or(String::new(), |due| format!(", due {}", page.day(due)));
    sources.line(&format!(
        "{from}{about}; {verb} {} ({}){due}: {said}",
        page.short_day(first.day()),
        days(page.age(first))
    ))
}

fn last_word<'a>(matter: &Matter<'a>) -> Option<&'a Entry> {
    let replies =
        [Some(matter.lead), matter.stopped].into_iter().flatten().filter_map(|s| s.thread.last_word.as_deref());
    replies.chain(matter.promises.iter().map(|promise| promise.thread.first())).max_by_key(|word| word.at)
}

/// ", chased twice", or nothing.
pub fn chased(thread: &Thread) -> String {
    if thread.times_chased() == 0 { String::new() } else { format!(", chased {}", times(thread.times_chased())) }
}

fn blocked(page: &Page, matter: &Matter, stopped: &Entry, sources: &mut Sources) -> String {
    let thread = matter.lead.thread;
    let item = matter.blocker().and_then(|blocker| Some(page.item(blocker.project(), blocker.item()?)));
    let what = item.unwrap_or_else(|| format!("{}’s work", page.person(&stopped.author)));
    let since = match page.age(stopped) {
        0 => format!("stopped {}", page.on(stopped.day())),
        age => format!("has been stopped for {}", days(age)),
    };
    let owner = page.owner(thread).or_else(|| page.owner(matter.blocker()?));
    let on = owner.map_or(String::new(), |owner| format!(", waiting on {owner}"));
    let asked = match thread.first().id == stopped.id {
        true => chased(thread),
        false => format!("; asked {}{}", page.short_day(thread.first().day()), chased(thread)),
    };
    format!("{what} {since}{on}{asked}{}: {}", page.unread_note(stopped), sources.quote(stopped))
}

fn asked(page: &Page, matter: &Matter, has_replied: bool, sources: &mut Sources) -> String {
    let (thread, first) = (matter.lead.thread, matter.lead.thread.first());
    let (age, asker) = (days(page.age(first)), page.person(&first.author));
    let state = match (page.owner(thread), has_replied) {
        (Some(owner), true) => format!("{owner} still owes this after {age}"),
        (Some(owner), false) if page.age(first) == 0 => format!("{owner} was asked {}", page.on(first.day())),
        (Some(owner), false) => format!("{owner} has not answered for {age}"),
        (None, true) => format!("{asker} is still waiting after {age}"),
        (None, false) => format!("nobody has answered {asker} for {age}"),
    };
    let due = thread.due.map_or(String::new(), |due| format!(", needed by {}", page.day(due)));
    let about = thread.item().map_or(String::new(), |item| format!(" ({})", page.item(thread.project(), item)));
    format!("{state}{}{due}{about}{}: {}", chased(thread), page.unread_note(first), sources.quote(first))
}

pub fn promise_line(page: &Page, promise: &Thread) -> String {
    let mut sources = page.sources();
    let first = promise.first();
    let said = sources.quote(first);
    let when = match promise.due {
        Some(due) if due < page.view.horizon(first) => format!("for {} and no delivery was seen", page.day(due)),
        Some(due) => format!("for {}", page.day(due)),
        None => page.on(first.day()),
    };
    sources.line(&format!("{} promised {when}{}: {said}", page.person(&first.author), page.unread_note(first)))
}

/// The last day of someone's present absence.
pub fn away(page: &Page, person: Option<&str>) -> Option<Date> {
    page.config().away_until(person?, page.view.today)
}

fn away_note(page: &Page, person: Option<&str>) -> String {
    let note = |(person, until)| {
        format!(" {} is away until {}, so chasing will not help.", page.person(person), page.day(until))
    };
    person.zip(away(page, person)).map_or(String::new(), note)
}

/// Work that awaits a client's review, less what is snoozed or has since been asked about in so many words.
pub fn reviews<'a>(page: &Page<'a>, matters: &[Matter]) -> Vec<(&'a Showing, i64)> {
    reviews_where(page, matters, |_| true)
}

pub fn reviews_where<'a>(
    page: &Page<'a>,
    matters: &[Matter],
    is_wanted: impl Fn(&Entry) -> bool,
) -> Vec<(&'a Showing, i64)> {
    let is_on_client = |thread: &&Thread| thread.waits() && page.ledger().owing_side(thread) == Some(Side::Client);
    let asks: Vec<&Entry> =
        matters.iter().map(|matter| matter.lead.thread).filter(is_on_client).map(Thread::first).collect();
    let is_asked =
        |shown: &Entry| asks.iter().any(|ask| ask.id == shown.id || (ask.shares_item(shown) && ask.at >= shown.at));
    let is_snoozed = |shown: &Entry| page.ledger().snoozed(&shown.id, page.view.today).is_some();
    page.view
        .awaiting_review_where(is_wanted)
        .filter(|(showing, _)| !is_asked(&showing.entry) && !is_snoozed(&showing.entry))
        .collect()
}

/// The client who last spoke in the chat where work was shown.
pub fn reviewer<'a>(page: &Page<'a>, showing: &Showing) -> Option<&'a str> {
    let ledger = page.ledger();
    let lately = ledger.entries.iter().rev().take_while(|entry| days_between(entry.day(), showing.entry.day()) < 60);
    let mut theirs = lately.filter(|entry| entry.id.chat() == showing.entry.id.chat());
    theirs.find(|entry| ledger.author_side(entry) == Some(Side::Client)).map(|entry| entry.author.as_str())
}

/// The item and its version, or else the names of the files.
pub fn shown_work(page: &Page, showing: &Showing, sources: &mut Sources) -> String {
    let shown = &showing.entry;
    sources.add(shown);
    match (&shown.item, &showing.version) {
        (Some(_), Some(version)) => format!("{} {version}", page.item_of(shown)),
        (Some(_), None) => page.item_of(shown),
        (None, _) => crate::markdown::escape(&shown.files.join(", ")),
    }
}

pub fn review_line(page: &Page, showing: &Showing, waited: i64) -> String {
    let mut sources = page.sources();
    let (work, client) =
        (shown_work(page, showing, &mut sources), page.side(Side::Client, showing.entry.project.as_deref()));
    let since = if waited == 0 { "since today".to_owned() } else { format!("for {}", days(waited)) };
    let mut text = format!("{work} has been awaiting review by {client} {since}{}.", page.unread_note(&showing.entry));
    if let Some(word) = &showing.last_word {
        text += &format!(" Last word, {}: {}", page.short_day(word.day()), sources.quote(word));
    }
    text += &away_note(page, reviewer(page, showing));
    sources.line(text.trim_end_matches('.'))
}

pub fn review_problem(page: &Page, showing: &Showing, waited: i64) -> Option<Problem> {
    let weight = if away(page, reviewer(page, showing)).is_some() { 0 } else { 100 + waited };
    let about = (showing.entry.project.as_deref(), &*showing.entry);
    let is_old = waited >= page.config().silence_days.into();
    is_old.then(|| Problem::new(page, Rank::Waiting, weight, about, &review_line(page, showing, waited)))
}
