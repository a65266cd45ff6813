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
    model::{Date, Span, Time},
    report::digest::Told,
    vault::{Vault, state::State},
};

const NAME: &str = "outbox";

#[derive(Default, Serialize, Deserialize)]
pub struct Outbox {
    /// By the output's name.
    pub trays: BTreeMap<String, Tray>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tray {
    /// At most one of each topic, in the order in which they go.
    pub waiting: Vec<Letter>,
    /// The last that went of each topic, by its name.
    pub told: BTreeMap<String, Told>,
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
        State::hold(vault, NAME)
    }

    pub fn peek(vault: &Vault) -> Result<Outbox> {
        State::peek(vault, NAME)
    }

    pub fn tray(&mut self, output: &str) -> &mut Tray {
        self.trays.entry(output.to_owned()).or_default()
    }
}

impl Tray {
    /// A letter on the same topic that still waits takes its place, so a backlog cannot form.
    pub fn queue(&mut self, topic: Topic, now: Time) -> &mut Letter {
        let found = self.waiting.iter().position(|letter| letter.topic.name() == topic.name());
        let at = found.unwrap_or_else(|| {
            self.serial += 1;
            let at = self.waiting.partition_point(|letter| letter.topic < topic);
            let (topic, serial) = (topic.clone(), self.serial);
            let (gone, trouble, refused_until, busy_until) = Default::default();
            self.waiting.insert(at, Letter { topic, serial, since: now, gone, trouble, refused_until, busy_until });
            at
        });
        self.waiting[at].topic = topic;
        &mut self.waiting[at]
    }

    /// Alarms are settled for longer than they can raise an alert.
    pub fn settle(&mut self, marks: impl IntoIterator<Item = String>, now: Time) {
        self.settled.retain(|_, at| now - *at < TimeDelta::days(7));
        self.settled.extend(marks.into_iter().map(|mark| (mark, now)));
    }
}

impl Letter {
    /// A letter that broke off on another day starts again.
    pub fn gone(&mut self, today: Date) -> &mut Gone {
        if self.gone.day != today {
            self.gone = Gone { day: today, ..Gone::default() };
        }
        &mut self.gone
    }

    pub fn may_go(&self, now: Time) -> bool {
        [self.refused_until, self.busy_until].into_iter().flatten().all(|until| until <= now)
    }

    /// A person has asked for it, and may have mended what was wrong.
    pub fn hurry(&mut self) {
        self.refused_until = None;
    }

    pub fn fail(&mut self, failure: &Failure, now: Time) {
        self.trouble = Some(failure.cause.clone());
        self.refused_until = (failure.retry == Retry::Seldom).then(|| now + TimeDelta::hours(1));
        self.busy_until = match failure.retry {
            Retry::After(wait) => Some(now + TimeDelta::seconds(wait.as_secs().min(86_400) as i64 + 1)),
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
