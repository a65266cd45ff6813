//! What each output is owed and what it has been told, in `.daybook/outbox.json`.
//!
//! It holds IDs and fingerprints, never a message's words. A letter is written out only as it goes, so a late one is current, obeys
//! the settings of that moment, and quotes nothing that was forgotten meanwhile.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::{Failure, Retry};
use crate::{
    clock::DRIFT,
    model::{Date, Span, Time},
    report::digest::Told,
    vault::{Private, Vault, state::State},
};

const AFTER_REFUSAL: TimeDelta = TimeDelta::hours(1);
const DAY: u64 = 86_400;
/// The most that a service can ask for.
const LONGEST_QUIET: TimeDelta = TimeDelta::seconds(DAY as i64 + 1);

#[derive(Default, Serialize, Deserialize)]
pub struct Outbox {
    /// By the output's name.
    #[serde(rename = "trays")]
    pub queues: BTreeMap<String, OutputQueue>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct OutputQueue {
    /// At most one of each topic, in the order in which they go.
    pub waiting: Vec<Letter>,
    /// The last that went of each topic, by its name.
    pub told: BTreeMap<String, Told>,
    /// When the last digest went.
    digest_at: Option<Time>,
    /// From when on something may raise an alert here.
    pub watched_since: Option<Time>,
    /// The marks of the alarms that need no alert any more, each with when it was settled.
    pub settled: BTreeMap<String, Time>,
    /// How many letters it has had.
    serial: u64,
}

/// A digest goes before an alert, which it may make needless.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Digest,
    Alert,
    /// From this Monday.
    Week(Date),
    /// For this project's client.
    Update(String),
    /// Of the coding agents' work.
    Retro(Span),
}

/// A post that is owed to an output, without its words.
#[derive(Clone, Serialize, Deserialize)]
pub struct Letter {
    pub topic: Topic,
    pub serial: u64,
    pub since: Time,
    gone: Gone,
    /// Why the last try failed.
    pub trouble: Option<String>,
    /// When a service that refused it may be asked again, unless a person says so sooner.
    refused_until: Option<Time>,
    /// Until when the service has asked for quiet.
    busy_until: Option<Time>,
}

/// What has gone of a letter that takes several messages.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Gone {
    day: Date,
    pub messages: usize,
    /// Their lines' fingerprints.
    pub lines: BTreeSet<String>,
}

impl Outbox {
    pub fn hold(vault: &Vault) -> Result<State<Outbox>> {
        State::hold(vault, Private::Outbox)
    }

    pub fn peek(vault: &Vault) -> Result<Outbox> {
        State::peek(vault, Private::Outbox)
    }

    pub fn queue(&mut self, output: &str) -> &mut OutputQueue {
        self.queues.entry(output.to_owned()).or_default()
    }
}

impl OutputQueue {
    /// A letter on the same topic that still waits takes its place, so a backlog cannot form.
    pub fn queue(&mut self, topic: Topic, now: Time) -> &mut Letter {
        // A digest that went under a clock that was ahead does not stand for the real day's.
        if self.digest_at.take_if(|at| *at - now > DRIFT).is_some() {
            self.told.remove(&Topic::Digest.name());
        }
        let found = self.waiting.iter().position(|letter| letter.topic.name() == topic.name());
        let at = found.unwrap_or_else(|| {
            self.serial += 1;
            let at = self.waiting.partition_point(|letter| letter.topic < topic);
            self.waiting.insert(at, Letter::new(topic.clone(), self.serial, now));
            at
        });
        self.waiting[at].topic = topic;
        &mut self.waiting[at]
    }

    pub fn tell(&mut self, topic: &Topic, told: Told, now: Time) {
        self.told.insert(topic.name(), told);
        if *topic == Topic::Digest {
            self.digest_at = Some(now);
        }
    }

    /// Starts the watch for alerts, and undoes what a clock that was ahead has done to it.
    pub fn watch(&mut self, now: Time) {
        self.watched_since = Some(self.watched_since.map_or(now, |since| since.min(now)));
        self.settled.retain(|_, at| *at - now <= DRIFT);
    }

    /// Alarms are settled for longer than they can raise an alert.
    pub fn mark_sent(&mut self, marks: impl IntoIterator<Item = String>, now: Time) {
        self.settled.retain(|_, at| now - *at < TimeDelta::days(7));
        self.settled.extend(marks.into_iter().map(|mark| (mark, now)));
    }
}

impl Letter {
    fn new(topic: Topic, serial: u64, since: Time) -> Letter {
        Letter { topic, serial, since, gone: Gone::default(), trouble: None, refused_until: None, busy_until: None }
    }

    /// A letter that broke off on another day starts again.
    pub fn gone(&mut self, today: Date) -> &mut Gone {
        if self.gone.day != today {
            self.gone = Gone { day: today, ..Gone::default() };
        }
        &mut self.gone
    }

    pub fn may_go(&self, now: Time) -> bool {
        // A wait that is longer than any that is ever set comes from a clock that was ahead.
        let is_over = |until: Option<Time>, longest| until.is_none_or(|until| until <= now || until > now + longest);
        is_over(self.refused_until, AFTER_REFUSAL) && is_over(self.busy_until, LONGEST_QUIET)
    }

    /// A person has asked for it, and may have mended what was wrong.
    pub fn hurry(&mut self) {
        self.refused_until = None;
    }

    pub fn fail(&mut self, failure: &Failure, now: Time) {
        self.trouble = Some(failure.cause.clone());
        self.refused_until = (failure.retry == Retry::Seldom).then(|| now + AFTER_REFUSAL);
        self.busy_until = match failure.retry {
            Retry::After(wait) => Some(now + TimeDelta::seconds(wait.as_secs().min(DAY) as i64 + 1)),
            _ => None,
        };
    }
}

impl Topic {
    /// As it stands in a sentence.
    pub fn name(&self) -> String {
        match self {
            Topic::Digest => "digest".to_owned(),
            Topic::Alert => "alert".to_owned(),
            Topic::Week(_) => "week's summary".to_owned(),
            Topic::Retro(Span::Week(_)) => "agents' retro".to_owned(),
            Topic::Retro(Span::Month(_)) => "agents' monthly retro".to_owned(),
            Topic::Update(project) => format!("client update of {project}"),
        }
    }
}
