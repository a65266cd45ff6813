//! The ledger on a given day.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::{Ledger, Opinions, Thread};
use crate::{
    config::{Config, EVENING},
    model::{By, Date, Entry, Kind, Outage, Time, add_days, days_between},
};

/// What is known beside the entries: how far each chat was read, by its key, and what the evenings made of the guesses.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    pub chats: BTreeMap<String, ChatCoverage>,
    pub outages: Vec<Outage>,
    pub opinions: Opinions,
}

/// How much is known of one chat.
#[derive(Clone, Debug, Default)]
pub struct ChatCoverage {
    pub name: String,
    pub project: Option<String>,
    /// Nothing is known about what was said after this.
    pub read_to: Time,
    /// The days that have a message, in order.
    pub days: Vec<Date>,
    /// Whether a live source reads it.
    pub is_live: bool,
    /// Why the chat is not being read, if it is not.
    pub trouble: Option<String>,
    /// From when the built-in reader could not read its language. Tags are read all the same.
    pub foreign_since: Option<Time>,
    /// The days with messages in such a language, in order, and how many each had.
    pub not_understood: Vec<(Date, usize)>,
}

/// A ledger at one moment, with how far its chats were read.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub ledger: &'a Ledger<'a>,
    pub coverage: &'a Coverage,
    pub now: Time,
    pub today: Date,
}

/// A thread's state is the first of these that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum State {
    Missed,
    Blocked,
    Due,
    Approaching,
    Silent,
    Waiting,
    Lapsed,
    /// It has ended, though no entry says that it closes it.
    Settled,
    Closed,
}

/// A thread as it stands on the view's day.
#[derive(Clone, Copy)]
pub struct Standing<'a> {
    pub thread: &'a Thread,
    pub state: State,
    /// Days since it was opened, until it was closed.
    pub days: i64,
    /// Where the reading of its chat stops, if that is before today.
    pub unread_since: Option<Time>,
    pub snoozed_until: Option<Date>,
}

impl State {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Coverage {
    /// The last day that anything is known about. Reading a day to its working end settles it, so the next is known too.
    fn known_day(read_to: Time) -> Date {
        add_days(read_to.date_naive(), (read_to.time() >= EVENING).into())
    }

    /// How far the chats of a project, or all chats, were read: the least and the most.
    pub fn read_span(&self, project: Option<&str>) -> Option<(Time, Time)> {
        let chats = self.chats.values().filter(|chat| project.is_none() || chat.project.as_deref() == project);
        Some((chats.clone().map(|chat| chat.read_to).min()?, chats.map(|chat| chat.read_to).max()?))
    }
}

impl<'a> View<'a> {
    pub fn new(ledger: &'a Ledger<'a>, coverage: &'a Coverage, now: Time) -> View<'a> {
        View { ledger, coverage, now, today: now.date_naive() }
    }

    pub fn config(&self) -> &'a Config {
        self.ledger.config
    }

    /// Whether a chat that was read to this moment was not read up to today.
    pub fn is_behind(&self, read_to: Time) -> bool {
        Coverage::known_day(read_to) < self.today
    }

    /// How far an entry's chat was read. What was typed by hand is always known.
    pub fn read_to(&self, entry: &Entry) -> Time {
        match self.coverage.chats.get(entry.id.chat()) {
            Some(chat) => chat.foreign_since.filter(|_| entry.by == By::Builtin).unwrap_or(chat.read_to).max(entry.at),
            None if entry.id.is_hand() || entry.id.is_agents() => self.now,
            // What a call raised is settled in the chats.
            None if entry.id.platform() == "call" => {
                let read = self.coverage.read_span(entry.project.as_deref()).or_else(|| self.coverage.read_span(None));
                read.map_or(entry.at, |(_, most)| most.max(entry.at))
            }
            None => entry.at,
        }
    }

    /// Today, or the last day that is known in an entry's chat. Absence is only judged up to there.
    pub fn horizon(&self, entry: &Entry) -> Date {
        Coverage::known_day(self.read_to(entry)).min(self.today)
    }

    pub fn standing(&self, thread: &'a Thread) -> Standing<'a> {
        let (config, first) = (self.config(), thread.first());
        let horizon = self.horizon(first);
        let silent_days = days_between(thread.unanswered_since(), horizon);
        let state = match thread.due {
            _ if thread.end.is_some() && thread.closed_by.is_none() => State::Settled,
            _ if thread.end.is_some() => State::Closed,
            _ if horizon >= thread.lapses_on(config.lapse_days) => State::Lapsed,
            Some(due) if due < horizon => State::Missed,
            _ if thread.is(Kind::Blocker) => State::Blocked,
            Some(due) if due == self.today => State::Due,
            Some(due) if (1..=config.approaching_days.into()).contains(&days_between(self.today, due)) => {
                State::Approaching
            }
            _ if silent_days >= config.silence_days.into() && !thread.is_in_hand() => State::Silent,
            _ => State::Waiting,
        };
        Standing {
            thread,
            state,
            days: days_between(first.day(), thread.until().unwrap_or(self.today)).max(0),
            unread_since: (horizon < self.today && thread.end.is_none()).then(|| self.read_to(first)),
            snoozed_until: self.ledger.snoozed(&first.id, self.today),
        }
    }

    /// Whether a guess closed a wait before it had become an alarm. It then raises none. One that was an alarm stays so.
    pub fn may_have_ended(&self, thread: &Thread) -> bool {
        let Some(guess) = thread.doubted_end.as_ref().filter(|_| thread.end.is_none()) else { return false };
        let was_stale = days_between(thread.first().day(), guess.day()) > self.config().silence_days.into();
        let was_late = thread.due.map_or(was_stale && !thread.is_in_hand(), |due| due < guess.day());
        !was_late && !thread.is(Kind::Blocker) && !thread.is(Kind::Deadline)
    }

    /// The threads that are owed, oldest first.
    pub fn open(&self) -> Vec<Standing<'a>> {
        self.open_where(|_| true)
    }

    pub fn open_where(&self, is_wanted: impl Fn(&Thread) -> bool) -> Vec<Standing<'a>> {
        self.live(|thread| thread.end.is_none() && is_wanted(thread))
    }

    /// The threads that no entry says that it closes, oldest first.
    pub fn unclosed(&self) -> Vec<Standing<'a>> {
        self.live(|thread| thread.closed_by.is_none())
    }

    fn live(&self, is_wanted: impl Fn(&Thread) -> bool) -> Vec<Standing<'a>> {
        // No entry in the chat has an earlier horizon.
        let known_day = |key: &str| match self.coverage.chats.get(key) {
            Some(chat) => {
                Coverage::known_day(chat.foreign_since.unwrap_or(chat.read_to).min(chat.read_to)).min(self.today)
            }
            None if key.starts_with("hand:") => self.today,
            None => Date::MIN,
        };
        let all = self.ledger.perhaps_open(known_day).filter(|thread| is_wanted(thread));
        let has_lapsed = |thread: &Thread| self.horizon(thread.first()) >= thread.lapses_on(self.config().lapse_days);
        all.filter(|thread| !has_lapsed(thread)).map(|thread| self.standing(thread)).collect()
    }

    /// The promises that a calendar shows. Those that were kept would only crowd it.
    pub fn dated_promises(&self) -> impl Iterator<Item = (Date, &'a Thread)> {
        let open = self.ledger.threads.iter().filter(|thread| thread.is_promise() && thread.end.is_none());
        open.filter(|thread| self.believes(thread)).filter_map(|thread| Some((thread.due?, thread)))
    }

    /// Threads that lapsed after `day`, up to today.
    pub fn lapsed_since(&self, day: Date) -> Vec<Standing<'a>> {
        let lately = self.ledger.open_on(day).filter(|thread| !self.ledger.is_open(thread, self.today));
        lately.map(|thread| self.standing(thread)).filter(|standing| standing.state == State::Lapsed).collect()
    }

    /// The last day with a message in a project's chats, and the days without one that were read since.
    pub fn quiet_spell(&self, project: &str) -> Option<(Date, i64)> {
        let chats = self.coverage.chats.values().filter(|chat| chat.project.as_deref() == Some(project));
        let in_chats = chats.filter_map(|chat| chat.days[..chat.days.partition_point(|&day| day <= self.today)].last());
        let last_entry = self.ledger.places_in(Some(project)).last().map(|&place| self.ledger.entries[place].day());
        let last = in_chats.copied().chain(last_entry).max()?;
        let read = self.coverage.read_span(Some(project)).or_else(|| self.coverage.read_span(None));
        let horizon = read.map_or(self.today, |(least, _)| Coverage::known_day(least).min(self.today));
        Some((last, days_between(last, horizon).max(0)))
    }
}

/// In JSON a thread is its first entry, with what the whole chain adds.
impl Serialize for Standing<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            entry: Entry,
            state: &'a str,
            days: i64,
            chases: usize,
            until: Option<Date>,
            stopped: Option<Date>,
            last_word: Option<&'a Entry>,
            not_read_since: Option<Date>,
            snoozed_until: Option<Date>,
        }
        let thread = self.thread;
        let owned = |field: Option<&str>| field.map(str::to_owned);
        let entry = Entry {
            kinds: thread.kinds.clone(),
            due: thread.due,
            project: owned(thread.project()),
            item: owned(thread.item()),
            to: owned(thread.to()),
            title: owned(thread.title()),
            sure: thread.is_sure(),
            ..thread.first().clone()
        };
        let json = Json {
            entry,
            state: self.state.name(),
            days: self.days,
            chases: thread.chain.len() - 1,
            until: thread.until(),
            stopped: thread.stopped().map(Entry::day),
            last_word: thread.last_word.as_deref(),
            not_read_since: self.unread_since.map(|at| at.date_naive()),
            snoozed_until: self.snoozed_until,
        };
        json.serialize(out)
    }
}
