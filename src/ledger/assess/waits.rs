//! Requests, blockers, promises and reviews: whose move it is, since when, and whether that is a problem.

use super::{
    Cited, Fact, Problem, ProblemKind, Said, Sources,
    fact::{Away, Sequel, Work},
};
use crate::{
    ledger::{Matter, Showing, Standing, State, Thread, View},
    model::{Entry, Kind, Side, days_between},
};

/// How far back a client who spoke in a chat is taken to be its reviewer.
const REVIEWER_DAYS: i64 = 60;

impl<'a> View<'a> {
    pub(super) fn wait_problem(&self, matter: &Matter) -> Option<Problem> {
        let thread = matter.lead.thread;
        let kind = self.wait_trouble(matter)?;
        let pressure = 100 + self.age(thread.first()) + 10 * thread.times_chased() as i64;
        let weight = if self.away(thread.to()).is_some() { 0 } else { pressure };
        Some(self.thread_problem(kind, weight, thread, self.wait(matter)))
    }

    fn wait_trouble(&self, matter: &Matter) -> Option<ProblemKind> {
        let (lead, thread) = (matter.lead, matter.lead.thread);
        let age = self.age(thread.first());
        let has_time = |thread: &Thread| thread.due.is_some_and(|due| due >= self.horizon(thread.first()));
        let is_expected = has_time(thread) || matter.promises.iter().any(|promise| has_time(promise.thread));
        let is_stale = lead.state == State::Silent
            || (!thread.is_in_hand() && age >= self.config().silence_days.into() && !is_expected);
        let is_broken = |promise: &Standing| promise.state == State::Missed;

        if matter.blocker().is_some() {
            Some(ProblemKind::Blocked)
        } else if thread.waits() && (is_stale || is_broken(&lead) || matter.promises.iter().any(is_broken)) {
            Some(ProblemKind::Waiting)
        } else if is_broken(&lead) {
            Some(ProblemKind::Overdue)
        } else if matter.late_promise().is_some() {
            Some(ProblemKind::Waiting)
        } else if lead.state == State::Silent && thread.due.is_none() && age <= self.config().quiet_days.into() {
            Some(ProblemKind::Promised)
        } else {
            None
        }
    }

    /// The whole story of a wait.
    pub(super) fn wait(&self, matter: &Matter) -> Cited<Fact> {
        let thread = matter.lead.thread;
        if !thread.waits() {
            return self.promise(thread);
        }
        let (first, chases) = (thread.first(), thread.times_chased());
        let blocker = matter.blocker().and_then(|blocker| Some((blocker, blocker.stopped()?)));
        let latest = thread.chain[thread.chain.len().saturating_sub(2)..].iter().map(|chase| &**chase);
        let mut sources = Sources::of([first].into_iter().chain(blocker.map(|(_, stopped)| stopped)).chain(latest));
        thread.titled().into_iter().for_each(|titled| sources.add(titled));
        let sequel = self.sequel(matter, &mut sources);
        sources.cite(match blocker {
            Some((blocker, stopped)) => Fact::Blocked {
                item: self.item_of(blocker),
                said: Said { title: thread.title().or(blocker.title()).map(str::to_owned), ..self.said(stopped) },
                days: self.age(first),
                owner: self.owner(thread).or_else(|| self.owner(blocker)),
                asked_on: (first.id != stopped.id).then(|| first.day()),
                chases,
                sequel,
            },
            None => Fact::Asked {
                item: self.told_item(thread),
                said: self.said_in(thread),
                owner: self.owner(thread),
                due: thread.due,
                chases,
                has_reply: last_word(matter).is_some(),
                sequel,
            },
        })
    }

    fn sequel(&self, matter: &Matter, sources: &mut Sources) -> Sequel {
        let mut sequel = Sequel { away: self.away(matter.lead.thread.to()), ..Sequel::default() };
        let word = last_word(matter);
        let promise = matter.promises.last().map(|promise| promise.thread).filter(|promise| promise.due.is_some());
        if let Some(promise) = promise.filter(|promise| word.is_none_or(|word| word.at <= promise.first().at)) {
            sources.add(promise.first());
            sequel.promised_for = promise.due;
        } else if let Some(word) = word {
            sources.add(word);
            sequel.last_word = Some(self.said(word));
        }
        sequel
    }

    pub(super) fn owed(&self, matter: &Matter) -> Cited<Fact> {
        let thread = matter.lead.thread;
        let promise = matter.last_promise().filter(|last| last.due > thread.due);
        Sources::of([thread.first(), thread.latest()].into_iter().chain(promise.map(Thread::first))).cite(Fact::Owed {
            promised_for: promise.and_then(|promise| promise.due),
            item: self.told_item(thread),
            said: self.said_in(thread),
            owner: self.owner(thread),
            due: thread.due,
            is_asked: thread.waits(),
            is_stop: !thread.first().is(Kind::Request) && thread.waits(),
        })
    }

    pub(super) fn promise(&self, promise: &Thread) -> Cited<Fact> {
        let first = promise.first();
        let is_broken = promise.due.is_some_and(|due| due < self.horizon(first));
        Sources::of([first]).cite(Fact::Promised { said: self.said_in(promise), due: promise.due, is_broken })
    }

    fn away(&self, person: Option<&str>) -> Option<Away> {
        let until = self.config().away_until(person?, self.today)?;
        Some(Away { who: self.config().person_name(person?).to_owned(), until })
    }

    /// Work that awaits a client's review, with the days that it has waited, less what is snoozed or has since been asked
    /// about in so many words.
    pub(super) fn reviews<'m>(
        &self,
        matters: impl IntoIterator<Item = &'m Matter<'m>>,
        is_wanted: impl Fn(&Entry) -> bool,
    ) -> Vec<(&'a Showing, i64)> {
        let is_on_client = |thread: &&Thread| thread.waits() && self.ledger.owing_side(thread) == Some(Side::Client);
        let threads = matters.into_iter().map(|matter| matter.lead.thread);
        let asks: Vec<&Entry> = threads.filter(is_on_client).map(Thread::first).collect();
        let is_about = |ask: &Entry, shown: &Entry| ask.shares_item(shown) && !ask.item_unsure && ask.at >= shown.at;
        let is_asked = |shown: &Entry| asks.iter().any(|ask| ask.id == shown.id || is_about(ask, shown));
        let is_snoozed = |shown: &Entry| self.ledger.snoozed(&shown.id, self.today).is_some();
        let awaiting = self.awaiting_review_where(is_wanted);
        awaiting.filter(|(showing, _)| !is_asked(&showing.entry) && !is_snoozed(&showing.entry)).collect()
    }

    /// The client who last spoke in the chat where work was shown.
    pub(super) fn reviewer(&self, showing: &Showing) -> Option<&'a str> {
        let (ledger, shown) = (self.ledger, &showing.entry);
        let lately =
            ledger.entries.iter().rev().take_while(|entry| days_between(entry.day(), shown.day()) < REVIEWER_DAYS);
        let mut in_chat = lately.filter(|entry| entry.id.chat() == shown.id.chat());
        in_chat.find(|entry| ledger.author_side(entry) == Some(Side::Client)).map(|entry| entry.author.as_str())
    }

    pub(super) fn work(&self, showing: &Showing) -> Work {
        Work { said: self.said(&showing.entry), version: showing.version.clone() }
    }

    pub(super) fn in_review(&self, showing: &Showing, days: i64) -> Cited<Fact> {
        let last_word = showing.last_word.as_deref();
        Sources::of([&*showing.entry].into_iter().chain(last_word)).cite(Fact::InReview {
            work: self.work(showing),
            client: self.side(Side::Client, showing.entry.project.as_deref()),
            days,
            sequel: Sequel {
                promised_for: None,
                last_word: last_word.map(|word| self.said(word)),
                away: self.away(self.reviewer(showing)),
            },
        })
    }

    pub(super) fn review_problem(&self, showing: &Showing, days: i64) -> Option<Problem> {
        if days < self.config().silence_days.into() {
            return None;
        }
        let weight = if self.away(self.reviewer(showing)).is_some() { 0 } else { 100 + days };
        let problem = self.entry_problem(ProblemKind::Waiting, weight, &showing.entry, self.in_review(showing, days));
        Some(Problem { who: Some(self.side(Side::Client, showing.entry.project.as_deref())), ..problem })
    }
}

fn last_word<'a>(matter: &Matter<'a>) -> Option<&'a Entry> {
    let replies = [matter.lead].into_iter().chain(matter.stopped).filter_map(|part| part.thread.last_word.as_deref());
    replies.chain(matter.promises.iter().map(|promise| promise.thread.first())).max_by_key(|word| word.at)
}
