//! What to do on a day. Each task is worded as its outcome, because ticking it closes its thread.

use std::cmp::Reverse;

use super::{
    Page,
    page::{Sources, days},
    problems::{self, all_open},
    waits,
};
use crate::{
    ledger::{Deadline, Extra, ExtraState, Matter, Showing, Thread},
    model::{Audience, Date, Entry, Id, Kind, Side, days_between},
};

/// How many tasks fit a screen.
const ROOM: usize = 10;

/// Most pressing first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    Late,
    Due,
    Unblock,
    Answer,
    Chase,
    Settle,
    Soon,
    Check,
}

pub struct Task {
    pub id: Id,
    pub project: Option<String>,
    pub line: String,
    order: (Urgency, bool, Reverse<i64>),
}

/// The tasks for one day, which is today or a later one.
struct Planner<'a> {
    page: &'a Page<'a>,
    day: Date,
}

pub fn for_day(page: &Page, day: Date) -> Vec<Task> {
    among(page, &problems::matters(page), day)
}

/// The same, where the page's [`problems::matters`] are at hand.
pub fn among(page: &Page, matters: &[Matter], day: Date) -> Vec<Task> {
    let planner = Planner { page, day };
    let holds = matters.iter().flat_map(|matter| &matter.holds).filter(|hold| hold.lead.snoozed_until.is_none());
    let mut tasks: Vec<Task> = matters.iter().chain(holds).filter_map(|matter| planner.matter(matter)).collect();
    tasks.extend(waits::reviews(page, matters).into_iter().filter_map(|(showing, _)| planner.review(showing)));
    tasks.extend(page.view.undecided_extras().filter_map(|extra| planner.extra(extra)));
    tasks.extend(page.ledger().sent_back().filter_map(|deadline| planner.sent_back(deadline)));
    tasks.sort_by_key(|task| task.order);
    tasks
}

/// The lines of a plan: as many tasks as fit, what a person has carried over, and a count of the rest.
pub fn section(page: &Page, tasks: &[Task], carried: Vec<String>) -> Vec<String> {
    let mut lines: Vec<String> = tasks.iter().take(ROOM).map(|task| task.line.clone()).chain(carried).collect();
    if tasks.len() > ROOM {
        lines.extend([String::new(), format!("And {} more in {}.", tasks.len() - ROOM, all_open(page))]);
    }
    lines
}

impl Planner<'_> {
    fn task(
        &self,
        order: (Urgency, i64),
        (project, about): (Option<&str>, &Entry),
        text: &str,
        sources: &Sources,
    ) -> Task {
        Task {
            id: about.id.clone(),
            project: project.map(str::to_owned),
            line: sources.line(&format!("- [ ] {}: {text}", self.page.home(project, about))),
            order: (order.0, about.audience == Audience::Internal, Reverse(order.1)),
        }
    }

    /// How old an entry will be on the day, if its chat stays as it was last read.
    fn age(&self, entry: &Entry) -> i64 {
        let is_read = self.page.view.horizon(entry) == self.page.view.today;
        self.page.age(entry) + if is_read { days_between(self.page.view.today, self.day) } else { 0 }
    }

    fn is_stale(&self, entry: &Entry) -> bool {
        self.age(entry) >= self.page.config().silence_days.into()
    }

    fn is_away(&self, person: Option<&str>) -> bool {
        person.is_some_and(|person| self.page.config().away_until(person, self.day).is_some())
    }

    fn matter(&self, matter: &Matter) -> Option<Task> {
        let thread = matter.lead.thread;
        let mut sources = self.page.sources();
        sources.add(thread.first());
        let (order, text) = match thread.due {
            Some(due) if thread.is(Kind::Deadline) => self.deadline(thread, due, &mut sources)?,
            _ if self.is_away(thread.owner()) => return None,
            _ if thread.waits() => self.wait(matter, &mut sources)?,
            due => {
                let due = due.filter(|&due| due <= self.day)?;
                let (who, said) = (self.page.person(&thread.first().author), sources.quote(thread.first()));
                let urgency =
                    if thread.first().audience == Audience::Internal { Urgency::Check } else { Urgency::Answer };
                (
                    (urgency, days_between(self.day, due)),
                    format!("{who}’s promise for {} is kept: {said}", self.page.day(due)),
                )
            }
        };
        Some(self.task(order, (thread.project(), thread.first()), &text, &sources))
    }

    fn deadline(&self, thread: &Thread, due: Date, sources: &mut Sources) -> Option<((Urgency, i64), String)> {
        let (page, subject, left) = (self.page, sources.subject(thread), days_between(self.day, due));
        let weight = -left.abs() + if thread.item().is_some() { 100 } else { 0 };
        let (urgency, text) = match left {
            _ if due < page.view.horizon(thread.first()) => {
                (Urgency::Late, format!("{subject} missed {}; deliver it or agree a new date", page.day(due)))
            }
            _ if due < page.view.today => {
                (Urgency::Check, format!("see whether {subject} went out on {}", page.day(due)))
            }
            ..0 => (Urgency::Late, format!("{subject} is due {}; deliver it or agree a new date", page.day(due))),
            0 => (Urgency::Due, format!("{subject} is due {}", page.on(due))),
            _ if left <= page.config().approaching_days.into() => {
                (Urgency::Soon, format!("{subject} is due {}", page.on(due)))
            }
            _ => return None,
        };
        Some(((urgency, weight), text))
    }

    fn wait(&self, matter: &Matter, sources: &mut Sources) -> Option<((Urgency, i64), String)> {
        let (page, thread) = (self.page, matter.lead.thread);
        let (first, ledger) = (thread.first(), page.ledger());
        let we_owe = ledger.owing_side(thread) == Some(Side::Studio) && ledger.author_side(first) != Some(Side::Studio);
        let expected = matter.promises.iter().filter_map(|promise| promise.thread.due).max().or(thread.due);
        let is_ripe = expected.map_or(we_owe || self.is_stale(first), |due| due <= self.day);
        let said = sources.quote(first);
        let (urgency, text) = match (matter.blocker(), page.owner(thread)) {
            (Some(blocker), owner) => {
                let what = blocker.item().map_or(format!("{}’s work", page.person(&blocker.first().author)), |item| {
                    page.item(blocker.project(), item)
                });
                sources.add(blocker.first());
                let chase = owner.map_or(String::new(), |owner| format!(" by chasing {owner}"));
                (Urgency::Unblock, format!("unblock {what}{chase}"))
            }
            _ if !is_ripe => return None,
            _ if we_owe => (Urgency::Answer, format!("answer {}", page.person(&first.author))),
            (_, Some(owner)) => (Urgency::Chase, format!("chase {owner} for an answer")),
            (_, None) => (Urgency::Chase, format!("get {} an answer", page.person(&first.author))),
        };
        let age = self.age(first);
        let waited = if age > 1 { format!(" ({}{})", days(age), waits::chased(thread)) } else { String::new() };
        Some(((urgency, age), format!("{text}{waited}: {said}")))
    }

    fn sent_back(&self, deadline: &Deadline) -> Option<Task> {
        let (page, notes, due) = (self.page, deadline.sent_back.as_ref()?, deadline.current().date);
        if !(0..=page.config().silence_days.into()).contains(&days_between(due, self.day)) {
            return None;
        }
        let mut sources = page.sources();
        sources.add(notes);
        let text = format!("show {} again; it was sent back, and its date is {}", page.item_of(notes), page.day(due));
        Some(self.task((Urgency::Late, 0), (notes.project.as_deref(), notes), &text, &sources))
    }

    fn review(&self, showing: &Showing) -> Option<Task> {
        let (page, shown) = (self.page, &*showing.entry);
        let mut sources = page.sources();
        let (work, client) =
            (waits::shown_work(page, showing, &mut sources), page.side(Side::Client, shown.project.as_deref()));
        let text = format!("get notes or approval on {work} from {client} ({})", days(self.age(shown)));
        let is_ripe = self.is_stale(shown) && !self.is_away(waits::reviewer(page, showing));
        is_ripe
            .then(|| self.task((Urgency::Chase, self.age(shown)), (shown.project.as_deref(), shown), &text, &sources))
    }

    fn extra(&self, extra: &Extra) -> Option<Task> {
        let first = extra.first();
        let mut sources = self.page.sources();
        let said = sources.quote(first);
        let text = match extra.state {
            _ if self.page.ledger().snoozed(&first.id, self.day).is_some() => return None,
            ExtraState::Asked => format!("quote or decline an extra: {said}"),
            _ if self.is_stale(&extra.since) => format!("get a yes or no on a quoted extra: {said}"),
            _ => return None,
        };
        Some(self.task((Urgency::Settle, -self.age(first)), (first.project.as_deref(), first), &text, &sources))
    }
}
