//! What to do on a day.

use std::cmp::Reverse;

use serde::Serialize;

use super::{
    Assessment, Cited, Party, Said, Sources,
    fact::{Due, Work},
};
use crate::{
    ledger::{Deadline, Extra, ExtraState, Matter, Showing, Thread, View},
    model::{Audience, Date, Entry, Id, Kind, Side, days_between},
};

#[derive(Clone, Debug, Serialize)]
pub struct Task {
    /// What ticking it closes.
    pub id: Id,
    pub project: Option<String>,
    /// The project's name, or the chat's.
    pub home: String,
    pub action: Cited<Action>,
    #[serde(skip)]
    order: (Urgency, bool, Reverse<i64>),
}

/// A language words each under `task`, by its kind.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Action {
    Missed {
        deadline: Due,
    },
    /// Its day has passed, but its chat was not read that far.
    CheckDelivery {
        deadline: Due,
    },
    /// It falls between today and the day that is planned.
    Overdue {
        deadline: Due,
    },
    Due {
        deadline: Due,
    },
    /// `is_own` if the producer made it.
    KeepPromise {
        said: Said,
        is_own: bool,
        due: Date,
    },
    /// `who` is stopped, where no item is.
    Unblock {
        item: Option<String>,
        who: String,
        owner: Option<Party>,
        wait: Wait,
    },
    Answer {
        wait: Wait,
    },
    Chase {
        owner: Option<Party>,
        wait: Wait,
    },
    ShowAgain {
        item: Option<String>,
        due: Date,
    },
    GetReview {
        work: Work,
        client: Party,
        days: i64,
    },
    QuoteExtra {
        said: Said,
    },
    SettleExtra {
        said: Said,
    },
}

#[derive(Clone, Debug, Serialize)]
pub struct Wait {
    pub said: Said,
    /// On the day that is planned.
    pub days: i64,
    pub chases: usize,
    pub has_reply: bool,
}

/// Most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

struct Planner<'a> {
    view: View<'a>,
    day: Date,
}

impl Assessment<'_> {
    /// For today or a later day, most pressing first.
    pub fn tasks(&self, day: Date) -> Vec<Task> {
        let (view, planner) = (self.view, Planner { view: self.view, day });
        let holds =
            self.matters.iter().flat_map(|matter| &matter.holds).filter(|hold| hold.lead.snoozed_until.is_none());
        let mut tasks: Vec<Task> =
            self.matters.iter().chain(holds).filter_map(|matter| planner.matter(matter)).collect();
        tasks.extend(
            view.reviews(&self.matters, |_| true).into_iter().filter_map(|(showing, _)| planner.review(showing)),
        );
        tasks.extend(view.undecided_extras().filter_map(|extra| planner.extra(extra)));
        tasks.extend(view.ledger.sent_back().filter_map(|deadline| planner.sent_back(deadline)));
        tasks.sort_by_key(|task| task.order);
        tasks
    }
}

impl View<'_> {
    /// Whether the task that cites this entry first has been done.
    pub fn is_done(&self, id: &Id) -> bool {
        let ledger = self.ledger;
        if let Some(deadline) = ledger.deadline_through(id) {
            return deadline.end.is_some() && deadline.sent_back.is_none();
        }
        if let Some(extra) = ledger.extras_with(id).find(|extra| extra.round.is_none() && extra.first().id == *id) {
            return !extra.state.is_undecided()
                || (extra.state == ExtraState::Quoted && extra.since.day() == self.today);
        }
        match ledger.thread(id) {
            Some(thread) => thread.end.is_some(),
            None => ledger.showings.iter().all(|showing| showing.entry.id != *id),
        }
    }
}

impl Planner<'_> {
    fn task(&self, urgency: Urgency, weight: i64, about: &Entry, action: Action) -> Task {
        Task {
            id: about.id.clone(),
            project: about.project.clone(),
            home: self.view.home(about.project.as_deref(), about),
            action: Sources::of([about]).cite(action),
            order: (urgency, about.audience == Audience::Internal, Reverse(weight)),
        }
    }

    /// How old an entry will be on the day, if its chat stays as it was last read.
    fn age(&self, entry: &Entry) -> i64 {
        let is_read = self.view.horizon(entry) == self.view.today;
        self.view.age(entry) + if is_read { days_between(self.view.today, self.day) } else { 0 }
    }

    fn is_stale(&self, entry: &Entry) -> bool {
        self.age(entry) >= self.view.config().silence_days.into()
    }

    fn is_producer(&self, person: &str) -> bool {
        self.view.config().owner_id() == person
    }

    fn is_away(&self, person: Option<&str>) -> bool {
        person.is_some_and(|person| self.view.config().away_until(person, self.day).is_some())
    }

    fn matter(&self, matter: &Matter) -> Option<Task> {
        let thread = matter.lead.thread;
        let task = match thread.due {
            Some(due) if thread.is(Kind::Deadline) => self.deadline(thread, due)?,
            _ if self.is_away(thread.owner()) => return None,
            _ if thread.waits() => self.wait(matter)?,
            due => self.promise(thread.first(), due.filter(|&due| due <= self.day)?),
        };
        let project = thread.project();
        Some(Task { project: project.map(str::to_owned), home: self.view.home(project, thread.first()), ..task })
    }

    fn promise(&self, promise: &Entry, due: Date) -> Task {
        let urgency = if promise.audience == Audience::Internal { Urgency::Check } else { Urgency::Answer };
        let action =
            Action::KeepPromise { said: self.view.said(promise), is_own: self.is_producer(&promise.author), due };
        self.task(urgency, days_between(self.day, due), promise, action)
    }

    fn deadline(&self, thread: &Thread, due: Date) -> Option<Task> {
        let (view, left) = (self.view, days_between(self.day, due));
        if left > view.config().approaching_days.into() {
            return None;
        }
        let deadline = view.due(thread, due);
        let (urgency, action) = match left {
            _ if due < view.horizon(thread.first()) => (Urgency::Late, Action::Missed { deadline }),
            _ if due < view.today => (Urgency::Check, Action::CheckDelivery { deadline }),
            ..0 => (Urgency::Late, Action::Overdue { deadline }),
            0 => (Urgency::Due, Action::Due { deadline }),
            _ => (Urgency::Soon, Action::Due { deadline }),
        };
        let weight = -left.abs() + if thread.item().is_some() { 100 } else { 0 };
        Some(self.task(urgency, weight, thread.first(), action))
    }

    fn wait(&self, matter: &Matter) -> Option<Task> {
        let (view, thread) = (self.view, matter.lead.thread);
        let is_mine = thread.owner().is_some_and(|owner| self.is_producer(owner));
        let (first, owner) = (thread.first(), view.owner(thread).filter(|_| !is_mine));
        let (days, has_reply) = (self.age(first), thread.last_word.is_some() || !matter.promises.is_empty());
        let wait = Wait { said: view.said_in(thread), days, chases: thread.times_chased(), has_reply };
        if let Some(blocker) = matter.blocker() {
            let who = view.config().person_name(&blocker.first().author).to_owned();
            let action = Action::Unblock { item: view.item_of(blocker), who, owner, wait };
            let mut task = self.task(Urgency::Unblock, days, first, action);
            task.action.sources.add(blocker.first());
            return Some(task);
        }

        let is_ours = view.ledger.owing_side(thread) == Some(Side::Studio);
        let we_owe = is_ours && view.ledger.author_side(first) != Some(Side::Studio);
        let kept = matter.last_promise();
        let expected = kept.and_then(|promise| promise.due).or(thread.due);
        if !expected.map_or(we_owe || self.is_stale(first), |due| due <= self.day) {
            None
        } else if let Some(promise) = kept.filter(|promise| promise.due == Some(self.day)) {
            let author = &promise.first().author;
            // The request names the thing, but its words are not the promise.
            let said = match wait.said.title {
                Some(_) => Said { who: view.config().person_name(author).to_owned(), ..wait.said },
                None => Said { title: None, ..view.said(promise.first()) },
            };
            let action = Action::KeepPromise { said, is_own: self.is_producer(author), due: self.day };
            let mut task = self.task(Urgency::Answer, days, first, action);
            task.action.sources.add(promise.first());
            Some(task)
        } else if we_owe || is_mine {
            Some(self.task(Urgency::Answer, days, first, Action::Answer { wait }))
        } else {
            Some(self.task(Urgency::Chase, days, first, Action::Chase { owner, wait }))
        }
    }

    fn sent_back(&self, deadline: &Deadline) -> Option<Task> {
        let (notes, due) = (&deadline.sent_back.as_ref()?.notes, deadline.current().date);
        let first = self.view.ledger.deadline_thread(deadline).first();
        if !self.view.is_owed_again(deadline) || self.view.ledger.snoozed(&first.id, self.day).is_some() {
            return None;
        }
        let item = self.view.item_name(deadline.project(), deadline.item());
        let mut task = self.task(Urgency::Late, 0, first, Action::ShowAgain { item, due });
        task.action.sources.add(notes);
        Some(task)
    }

    fn review(&self, showing: &Showing) -> Option<Task> {
        let (view, shown) = (self.view, &*showing.entry);
        if !self.is_stale(shown) || self.is_away(view.reviewer(showing)) {
            return None;
        }
        let (client, days) = (view.side(Side::Client, shown.project.as_deref()), self.age(shown));
        Some(self.task(Urgency::Chase, days, shown, Action::GetReview { work: view.work(showing), client, days }))
    }

    fn extra(&self, extra: &Extra) -> Option<Task> {
        let (first, said) = (extra.first(), self.view.asking(extra));
        let action = match extra.state {
            _ if self.view.ledger.snoozed(&first.id, self.day).is_some() => return None,
            ExtraState::Asked => Action::QuoteExtra { said },
            _ if self.is_stale(&extra.since) => Action::SettleExtra { said },
            _ => return None,
        };
        Some(self.task(Urgency::Settle, -self.age(first), first, action))
    }
}
