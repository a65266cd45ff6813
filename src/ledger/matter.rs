//! Threads that a producer thinks of as one thing.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{Extra, Showing, Standing, State, Thread, View, needs::Needs};
use crate::model::{Entry, Id, Kind, days_between};

/// A thread together with those that are part of the same story, so that each is told once.
#[derive(Clone)]
pub struct Matter<'a> {
    pub lead: Standing<'a>,
    /// The blocker that a request has caused.
    pub stopped: Option<Standing<'a>>,
    /// The blockers that say the same again, with no link to it.
    pub restated: Vec<Standing<'a>>,
    /// What was promised in answer to the request, or towards the deadline.
    pub promises: Vec<Standing<'a>>,
    /// The blocked work, and the waits on items that it needs, which hold a deadline up.
    pub holds: Vec<Matter<'a>>,
}

impl<'a> Matter<'a> {
    pub fn alone(lead: Standing<'a>) -> Matter<'a> {
        Matter { lead, stopped: None, restated: Vec::new(), promises: Vec::new(), holds: Vec::new() }
    }

    /// The blocker in it, whether that is the lead or what the lead has caused.
    pub fn blocker(&self) -> Option<&'a Thread> {
        Some(self.stopped.unwrap_or(self.lead).thread).filter(|thread| thread.is(Kind::Blocker))
    }

    /// Its own threads, without the waits that hold it up.
    pub fn threads(&self) -> impl Iterator<Item = &'a Thread> {
        [&self.lead]
            .into_iter()
            .chain(&self.stopped)
            .chain(&self.restated)
            .chain(&self.promises)
            .map(|part| part.thread)
    }

    /// The promise with the latest date.
    pub fn last_promise(&self) -> Option<&'a Thread> {
        self.promises.iter().map(|promise| promise.thread).max_by_key(|promise| promise.due)
    }

    /// A promise that falls after the lead is due.
    pub fn late_promise(&self) -> Option<&'a Thread> {
        let due = self.lead.thread.due?;
        self.promises.iter().map(|promise| promise.thread).find(|promise| promise.due.is_some_and(|date| date > due))
    }
}

impl<'a> View<'a> {
    /// The open threads that are believed, grouped.
    pub fn matters(&self) -> Vec<Matter<'a>> {
        // A doubted thread still gathers its parts, since the opinion is on the whole.
        let is_sure = |thread: &Thread| thread.is_sure() && !self.may_have_ended(thread);
        let mut open = self.open();
        open.retain(|one| one.thread.is_waited_for() && (is_sure(one.thread) || self.believes(one.thread)));
        let mut merger = Merger::new(open);
        let is_blocker = |thread: &Thread| thread.is(Kind::Blocker);
        merger.gather(
            is_blocker,
            |earlier, later| {
                (!later.lead.thread.is(Kind::Request) && is_same_stop(earlier.lead.thread, later.lead.thread))
                    .then_some(0)
            },
            |to, m| to.restated.push(m.lead),
        );
        merger.gather(
            is_blocker,
            |request, blocker| self.caused(request, blocker),
            |to, m| (to.stopped, to.restated) = (Some(m.lead), m.restated),
        );
        merger.gather(Thread::is_promise, answers, |to, promise| to.promises.push(promise.lead));
        merger.gather(
            Thread::is_promise,
            |due, promise| self.works_towards(due, promise),
            |to, m| to.promises.push(m.lead),
        );
        for matter in &mut merger.matters {
            matter.take_if(|matter| !self.believes(matter.lead.thread));
        }
        for (project, places) in &merger.in_project {
            self.gather_holds(*project, places, &mut merger.matters);
        }
        merger.matters.into_iter().flatten().collect()
    }

    fn caused(&self, request: &Matter, blocker: &Matter) -> Option<i64> {
        let is_free = request.stopped.is_none();
        let (request, blocker) = (request.lead.thread, blocker.lead.thread);
        let is_pair = request.is(Kind::Request) && blocker.is(Kind::Blocker);
        (is_free && is_pair).then(|| self.ledger.kinship(request, blocker)).flatten()
    }

    /// A promise on a deadline's item belongs with it once the deadline presses, or if it falls after the deadline.
    fn works_towards(&self, deadline: &Matter, promise: &Matter) -> Option<i64> {
        let (due, promised) = (deadline.lead.thread, promise.lead.thread);
        let is_pair =
            due.is(Kind::Deadline) && promised.is_promise() && due.shares_item(promised) && promised.title().is_some();
        (is_pair && (self.presses(deadline) || promised.due > due.due)).then_some(self.soonest(due))
    }

    /// Moves each wait in a project into the soonest pressing deadline that it holds up: one whose item it blocks, or
    /// whose item needs the one that is waited for.
    fn gather_holds(&self, project: Option<&str>, places: &[usize], matters: &mut [Option<Matter<'a>>]) {
        let pressing = |&place: &usize| {
            let matter = matters[place].as_ref().filter(|m| m.lead.thread.is(Kind::Deadline) && self.presses(m))?;
            let item = matter.lead.thread.item().filter(|_| !self.doubts(matter.lead.thread.first()))?;
            Some(((self.soonest(matter.lead.thread), place), item))
        };
        let mut deadlines: Vec<_> = places.iter().filter_map(pressing).collect();
        if deadlines.is_empty() {
            return;
        }
        deadlines.sort_by_key(|&(rank, _)| Reverse(rank));
        let on_item: foldhash::HashMap<&str, _> = deadlines.iter().rev().map(|&(rank, item)| (item, rank)).collect();
        let needed_by = Needs::of(self.config(), project).first_to_need(deadlines.iter().map(|&(_, item)| item));

        for &place in places {
            let Some(wait) = &matters[place] else { continue };
            let (waiting, blocked) = (wait.lead.thread, wait.blocker().and_then(Thread::item));
            if !waiting.waits() || waiting.is(Kind::Deadline) {
                continue;
            }
            let needing = [waiting.item(), blocked].into_iter().flatten().filter_map(|item| needed_by.get(item));
            let best = needing.copied().chain(blocked).filter_map(|item| on_item.get(item)).max();
            if let Some(&(_, deadline)) = best
                && let Some(wait) = matters[place].take()
                && let Some(deadline) = &mut matters[deadline]
            {
                deadline.holds.push(wait);
            }
        }
    }

    fn presses(&self, deadline: &Matter) -> bool {
        let days_left = deadline.lead.thread.due.map(|due| days_between(self.today, due));
        days_left.is_some_and(|days| days <= self.config().approaching_days.into())
    }

    fn soonest(&self, deadline: &Thread) -> i64 {
        deadline.due.map_or(i64::MIN, |due| days_between(due, self.today))
    }

    /// Every item that one needs, directly or through others.
    pub fn needs(&self, project: Option<&str>, item: &str) -> Vec<&'a str> {
        Needs::of(self.config(), project).all(item)
    }

    /// Sure work that a client has not answered, with the days that it has waited, as far as they were read.
    pub fn awaiting_review(&self) -> impl Iterator<Item = (&'a Showing, i64)> {
        self.awaiting_review_where(|_| true)
    }

    pub fn awaiting_review_where(
        &self,
        is_wanted: impl Fn(&Entry) -> bool,
    ) -> impl Iterator<Item = (&'a Showing, i64)> {
        let wanted = self.ledger.showings.iter().filter(move |showing| is_wanted(&showing.entry));
        let waits = wanted.map(|s| (s, days_between(s.entry.day(), self.horizon(&s.entry))));
        waits.filter(|(showing, days)| {
            showing.entry.sure && !self.doubts(&showing.entry) && *days < self.config().lapse_days.into()
        })
    }

    /// Sure extras that have had no yes or no.
    pub fn undecided_extras(&self) -> impl Iterator<Item = &'a Extra> {
        let mut places: Vec<usize> = self.ledger.index.undecided.values().flatten().copied().collect();
        places.sort_unstable();
        places.into_iter().map(|place| &self.ledger.extras[place]).filter(|extra| self.is_pending(extra))
    }

    /// Whether it is one of the [`View::undecided_extras`].
    pub fn is_pending(&self, extra: &Extra) -> bool {
        let untouched = days_between(extra.latest().day(), self.horizon(extra.first()));
        extra.state.is_undecided() && untouched < self.config().lapse_days.into() && extra.is_sure()
    }
}

/// Whether a blocker says again that the same item waits on the same person, while the earlier one still stands.
pub fn is_same_stop(earlier: &Thread, later: &Thread) -> bool {
    let stops = earlier.stopped().zip(later.stopped());
    let overlaps = stops.is_some_and(|(a, b)| a.at < b.at && earlier.end.as_ref().is_none_or(|end| end.follows(b)));
    overlaps && earlier.is_sure() && earlier.shares_item(later) && earlier.to().is_some() && earlier.to() == later.to()
}

fn answers(ask: &Matter, promise: &Matter) -> Option<i64> {
    let (request, promised) = (ask.lead.thread, promise.lead.thread);
    let is_reply = request.chain.iter().any(|asked| promised.first().answers.contains(&asked.id));
    let is_same_debt = request.shares_item(promised) && request.to() == promised.owner();
    let is_pair = request.waits() && promised.is_promise() && promised.first().at >= request.first().at;
    let in_time = promise.lead.state != State::Missed || request.to() == promised.owner();
    (is_pair && in_time && (is_reply || is_same_debt)).then_some(i64::from(is_reply) + i64::from(is_same_debt))
}

/// Matters on their way into one another.
struct Merger<'a> {
    matters: Vec<Option<Matter<'a>>>,
    /// Their places, by their lead's project and by each of its entries.
    in_project: BTreeMap<Option<&'a str>, Vec<usize>>,
    with_entry: foldhash::HashMap<&'a Id, usize>,
}

impl<'a> Merger<'a> {
    fn new(leads: Vec<Standing<'a>>) -> Merger<'a> {
        let mut merger = Merger { matters: Vec::new(), in_project: BTreeMap::new(), with_entry: Default::default() };
        for (place, lead) in leads.into_iter().enumerate() {
            merger.in_project.entry(lead.thread.project()).or_default().push(place);
            merger.with_entry.extend(lead.thread.chain.iter().map(|entry| (&entry.id, place)));
            merger.matters.push(Some(Matter::alone(lead)));
        }
        merger
    }

    /// Moves each matter that can be a part into the one that `fit` scores highest for it, if any. That is one in the
    /// same project, or one that it answers.
    fn gather(
        &mut self,
        can_be_part: impl Fn(&Thread) -> bool,
        fit: impl Fn(&Matter<'a>, &Matter<'a>) -> Option<i64>,
        join: impl Fn(&mut Matter<'a>, Matter<'a>),
    ) {
        for place in 0..self.matters.len() {
            let Some(part) = self.matters[place].take_if(|part| can_be_part(part.lead.thread)) else { continue };
            let answered = part.lead.thread.first().answers.iter().filter_map(|id| self.with_entry.get(id));
            let others = self.in_project[&part.lead.thread.project()].iter().chain(answered);
            let best = others.filter_map(|&other| Some((fit(self.matters[other].as_ref()?, &part)?, other))).max();
            match best.and_then(|(_, other)| self.matters[other].as_mut()) {
                Some(whole) => join(whole, part),
                None => self.matters[place] = Some(part),
            }
        }
    }
}
