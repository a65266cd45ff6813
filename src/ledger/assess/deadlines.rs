//! Where a deadline stands, and whether that is a problem.

use serde::Serialize;

use super::{
    Cited, Fact, Problem, ProblemKind, Sources,
    fact::{Due, Progress, Risk, Shown},
};
use crate::{
    config::EVENING,
    ledger::{Deadline, ItemLog, ItemState, Marker, Matter, SentBack, Thread, View},
    model::{Audience, Date, Entry, Side, add_days, days_between},
};

/// The one verdict on a deadline that every table, calendar and picture shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum DeadlineState {
    Unsure,
    Missed {
        days: i64,
        unread_since: Option<Date>,
    },
    DueToday,
    Approaching,
    NotRead {
        since: Date,
    },
    Later,
    Lapsed,
    /// What met it came back with notes.
    SentBack,
    MetLate {
        days: i64,
    },
    Met,
    /// Closed after its day by a person, who did not say when it was met.
    Done,
    Dropped,
}

/// What a calendar says of a deadline on one of its days.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    Due,
    Missed,
    SentBack,
    Met,
    Done,
    Dropped,
}

/// One of the dates that a deadline has had.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Step {
    pub date: Date,
    pub is_missed: bool,
}

impl<'a> View<'a> {
    pub fn deadline_state(&self, deadline: &Deadline) -> DeadlineState {
        let (thread, due) = (self.ledger.deadline_thread(deadline), deadline.current().date);
        let first = thread.first();
        match self.marker(deadline) {
            Marker::Missed | Marker::DueToday | Marker::Approaching | Marker::Later if !self.believes(thread) => {
                DeadlineState::Unsure
            }
            Marker::Missed => DeadlineState::Missed {
                days: days_between(due, self.horizon(first)),
                unread_since: self.unread_since(first),
            },
            Marker::DueToday => DeadlineState::DueToday,
            Marker::Approaching => DeadlineState::Approaching,
            Marker::NotRead => DeadlineState::NotRead { since: self.read_to(first).date_naive() },
            Marker::Later => DeadlineState::Later,
            Marker::Lapsed => DeadlineState::Lapsed,
            Marker::Met | Marker::MetLate if deadline.sent_back.is_some() => DeadlineState::SentBack,
            Marker::Met => DeadlineState::Met,
            Marker::MetLate => DeadlineState::MetLate { days: days_between(due, deadline.met_on().unwrap_or(due)) },
            Marker::Done => DeadlineState::Done,
            Marker::Dropped => DeadlineState::Dropped,
        }
    }

    /// If a sure deadline is due on this day, or was and missed it.
    pub fn outcome_on(&self, deadline: &Deadline, day: Date) -> Option<Outcome> {
        if !deadline.is_sure() {
            return None;
        }
        if deadline.misses().contains(&day) {
            return Some(Outcome::Missed);
        }
        (deadline.current().date == day).then(|| match self.deadline_state(deadline) {
            DeadlineState::Missed { .. } => Outcome::Missed,
            DeadlineState::SentBack => Outcome::SentBack,
            DeadlineState::Met => Outcome::Met,
            DeadlineState::Done => Outcome::Done,
            DeadlineState::Dropped => Outcome::Dropped,
            _ => Outcome::Due,
        })
    }

    /// Its dates in turn. One is missed if it passed before it was moved or met.
    pub fn steps(&self, deadline: &Deadline) -> Vec<Step> {
        let current = deadline.current();
        let mut misses = deadline.misses();
        let is_over = matches!(self.marker(deadline), Marker::Missed | Marker::Lapsed);
        if is_over && self.believes(self.ledger.deadline_thread(deadline)) {
            misses.push(current.date);
        }
        deadline.dates.iter().map(|dated| Step { date: dated.date, is_missed: misses.contains(&dated.date) }).collect()
    }

    pub(super) fn due(&self, thread: &Thread, due: Date) -> Due {
        let deadline = self.ledger.deadline_of(thread);
        Due {
            item: self.item_of(thread),
            said: self.said_in(thread),
            vendor: self.owner(thread).filter(|_| self.ledger.owing_side(thread) == Some(Side::Vendor)),
            due,
            days_late: days_between(due, self.today),
            first_due: deadline.map_or(due, |deadline| deadline.first().date),
            moves: deadline.map_or(0, |deadline| deadline.dates.len() - 1),
        }
    }

    pub(super) fn deadline_problem(&self, matter: &Matter, due: Date) -> Option<Problem> {
        let thread = matter.lead.thread;
        let (deadline, mut sources) = (self.due(thread, due), Sources::of([thread.first()]));
        let is_day_over = self.read_to(thread.first()).min(self.now) >= self.config().zone.at(due, EVENING);
        let marker = self.thread_marker(thread);
        let is_missed = marker == Marker::Missed || (marker == Marker::DueToday && is_day_over);
        let sent_back = self.ledger.deadline_of(thread).and_then(|deadline| self.sent_back(deadline));
        let (kind, fact) = if let Some(sent_back) = sent_back.filter(|_| is_missed) {
            sources = sent_back.sources;
            (ProblemKind::Missed, sent_back.value)
        } else if is_missed {
            let in_review = self.log_of(thread).filter(|log| log.state == ItemState::InReview);
            in_review.iter().for_each(|log| sources.add(&log.state_since));
            (ProblemKind::Missed, Fact::Missed { deadline, shown: in_review.map(shown) })
        } else if marker == Marker::NotRead {
            (ProblemKind::NotKnown, Fact::NotKnown { deadline })
        } else if let Some(cause) = risk(matter) {
            (ProblemKind::AtRisk, Fact::AtRisk { deadline, cause })
        } else if marker == Marker::DueToday {
            (ProblemKind::DueToday, Fact::DueToday { deadline, progress: self.progress(thread, &mut sources)? })
        } else {
            return None;
        };
        self.ledger.deadline_of(thread).iter().for_each(|deadline| cite_moves(deadline, &mut sources));

        // Yesterday's miss can still be mended; last month's is more likely a delivery that went unseen.
        let weight = -days_between(due, self.today).abs() + if thread.item().is_some() { 100 } else { 0 };
        let problem = self.thread_problem(kind, weight, thread, sources.cite(fact));
        Some(Problem { details: self.details(matter, kind), ..problem })
    }

    /// A deadline whose work came back with notes, once its day has come.
    pub(super) fn sent_back(&self, deadline: &Deadline) -> Option<Cited<Fact>> {
        let (SentBack { shown, notes }, current) = (deadline.sent_back.as_ref()?, deadline.current());
        if current.date > self.horizon(notes) {
            return None;
        }
        let thread = self.ledger.deadline_thread(deadline);
        let mut sources = Sources::of([thread.first(), shown, notes]);
        cite_moves(deadline, &mut sources);
        let due = self.due(thread, current.date);
        Some(sources.cite(Fact::SentBack { deadline: due, shown_on: shown.day(), notes: self.said(notes) }))
    }

    /// Whether work that was sent back still needs a plan. Once a new version is promised, the notes are work in hand.
    pub(super) fn is_owed_again(&self, deadline: &Deadline) -> bool {
        let Some(SentBack { notes, .. }) = &deadline.sent_back else { return false };
        let is_promised =
            |thread: &Thread| thread.is_promise() && thread.first().shares_item(notes) && thread.first().at > notes.at;
        let is_news = self.age(notes) <= self.config().silence_days.into();
        self.age(notes) < self.config().lapse_days.into()
            && !self.doubts(self.ledger.deadline_thread(deadline).first())
            && (is_news || !self.ledger.open_on(self.today).any(is_promised))
    }

    pub(super) fn sent_back_problem(&self, deadline: &Deadline) -> Option<Problem> {
        let thread = self.ledger.deadline_thread(deadline);
        if !self.is_owed_again(deadline) || self.standing(thread).snoozed_until.is_some() {
            return None;
        }
        let late = days_between(deadline.current().date, self.today);
        let problem = self.thread_problem(ProblemKind::SentBack, -late, thread, self.sent_back(deadline)?);
        let rounds = self.log_of(thread).and_then(|log| self.rounds_beyond(log));
        Some(Problem { details: self.client_words(thread).into_iter().chain(rounds).collect(), ..problem })
    }

    fn log_of(&self, thread: &Thread) -> Option<&'a ItemLog> {
        self.ledger.item(thread.project(), thread.item()?)
    }

    /// How far along something is that is due today, unless it has gone out.
    fn progress(&self, thread: &Thread, sources: &mut Sources) -> Option<Progress> {
        let Some(log) = self.log_of(thread) else { return Some(Progress::NothingShown) };
        let on = log.state_since.day();
        let progress = match log.state {
            ItemState::Delivered | ItemState::Dropped => return None,
            ItemState::InProgress | ItemState::Typed(_) => return Some(Progress::NothingShown),
            ItemState::Approved => Progress::Approved { on },
            ItemState::InReview => Progress::Shown(shown(log)),
            ItemState::ChangesAsked => Progress::NotesGiven { on },
        };
        sources.add(&log.state_since);
        Some(progress)
    }

    fn details(&self, matter: &Matter, kind: ProblemKind) -> Vec<Cited<Fact>> {
        let thread = matter.lead.thread;
        let mut details: Vec<_> = matter.holds.iter().map(|hold| self.wait(hold)).collect();
        if kind == ProblemKind::Missed {
            details.extend(self.client_words(thread));
            details.extend(self.lifted_blocker(thread));
        }
        let promise = matter.late_promise().or(matter.promises.last().map(|promise| promise.thread));
        details.extend(promise.map(|promise| self.promise(promise)));
        details.extend(self.log_of(thread).and_then(|log| self.rounds_beyond(log)));
        details
    }

    /// What the client said as the date went by. Their longest message is the one in which they speak their mind.
    fn client_words(&self, thread: &Thread) -> Option<Cited<Fact>> {
        let is_theirs = |entry: &Entry| {
            let is_client = entry.audience == Audience::Client && self.ledger.author_side(entry) == Some(Side::Client);
            is_client && !entry.reworded && entry.project.as_deref() == thread.project()
        };
        let since = self.ledger.between(thread.due?, add_days(thread.due?, 1)).iter().rev();
        let is_about_other = |entry: &Entry| {
            let answered =
                entry.answers.iter().chain(&entry.closes).filter_map(|id| self.ledger.thread(id)).map(Thread::item);
            answered.chain(entry.item.as_deref().map(Some)).any(|item| item != thread.item())
        };
        let remarks =
            since.filter(|entry| is_theirs(entry) && !is_about_other(entry) && (entry.kinds.is_empty() || !entry.sure));
        let longest = remarks.max_by_key(|entry| entry.text.len())?;
        Some(Sources::of([&**longest]).cite(Fact::ClientWrote { said: self.said(longest) }))
    }

    /// A blocker on the item that was lifted too late to help.
    fn lifted_blocker(&self, deadline: &Thread) -> Option<Cited<Fact>> {
        let was_in_the_way = |thread: &&Thread| {
            let is_late = thread.until().zip(deadline.due).is_some_and(|(until, due)| days_between(until, due) <= 1);
            is_late && thread.is_sure()
        };
        let blocker = self.ledger.lifted_blockers(deadline).rfind(was_in_the_way)?;
        let (stopped, lifted) = (blocker.stopped()?, &*blocker.end.as_ref()?.entry);
        Some(Sources::of([stopped, lifted]).cite(Fact::StoodStill { said: self.said(stopped), until: lifted.at }))
    }
}

fn risk(deadline: &Matter) -> Option<Risk> {
    if deadline.holds.iter().any(|hold| hold.blocker().is_some()) {
        Some(Risk::Blocked)
    } else if !deadline.holds.is_empty() {
        Some(Risk::Needs)
    } else {
        deadline.late_promise().map(|_| Risk::PromisedLater)
    }
}

fn shown(log: &ItemLog) -> Shown {
    Shown { version: log.version.clone(), on: log.state_since.day() }
}

/// A new date must not hide the lateness.
fn cite_moves(deadline: &Deadline, sources: &mut Sources) {
    if deadline.dates.len() > 1 {
        deadline.dates.iter().for_each(|dated| sources.add(&dated.entry));
    }
}
