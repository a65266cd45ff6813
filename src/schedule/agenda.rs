//! How far each job has got, in `.daybook/agenda.json`. From that and the calendar follows what is owed.

use std::collections::BTreeMap;

use anyhow::Result;
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::Job;
use crate::{
    clock::DRIFT,
    config::Config,
    model::Time,
    vault::{Private, Vault, state::State},
};

#[derive(Default, Serialize, Deserialize)]
pub struct Agenda {
    /// By the job's key.
    jobs: BTreeMap<String, Record>,
    /// When this copy took over from another. No slot before then is owed.
    started_at: Option<Time>,
    polled_at: Option<Time>,
    /// It outlasts a round only if that was cut short.
    pub under_way: Option<UnderWay>,
}

/// A round that has begun and not ended.
#[derive(Serialize, Deserialize)]
pub struct UnderWay {
    pub since: Time,
    /// The key of the job in hand.
    pub job: Option<String>,
}

/// How far one job has got.
#[derive(Serialize, Deserialize)]
pub struct Record {
    /// The cron line that it was last seen with.
    line: String,
    /// No slot up to here is owed.
    settled_to: Time,
    pub last_run: Option<Time>,
    /// Why its last try failed, if it did.
    pub trouble: Option<String>,
}

impl Agenda {
    pub fn hold(vault: &Vault) -> Result<State<Agenda>> {
        State::hold(vault, Private::Agenda)
    }

    pub fn try_hold(vault: &Vault) -> Result<Option<State<Agenda>>> {
        State::try_hold(vault, Private::Agenda)
    }

    pub fn peek(vault: &Vault) -> Result<Agenda> {
        State::peek(vault, Private::Agenda)
    }

    pub fn start_at(&mut self, now: Time) {
        *self = Agenda { started_at: Some(now), ..Agenda::default() };
    }

    pub fn record(&self, job: &Job) -> Option<&Record> {
        self.jobs.get(&job.key())
    }

    /// A job that is new or has a new cron line owes nothing from before today. Nor does one whose record was made
    /// under a clock that was ahead.
    fn settled_to(&self, job: &Job, config: &Config, now: Time) -> Time {
        let today = config.zone.start_of(config.zone.local(now).date_naive()) - TimeDelta::seconds(1);
        let is_credible = |at: &Time| *at <= now + DRIFT;
        match self.record(job).filter(|record| is_credible(&record.settled_to)) {
            Some(record) if record.line == job.line => record.settled_to,
            Some(record) => record.settled_to.max(today),
            None => self.started_at.filter(is_credible).map_or(today, |started| started.max(today)),
        }
    }

    /// The latest slot that a job owes. One run makes up for those before it.
    pub fn owed_slot(&self, job: &Job, config: &Config, now: Time) -> Option<Time> {
        job.last_slot(config, self.settled_to(job, config, now), now)
    }

    /// The slot that it has owed for longest.
    pub fn owed_since(&self, job: &Job, config: &Config, now: Time) -> Option<Time> {
        job.next_slot(config, self.settled_to(job, config, now)).filter(|&slot| slot <= now)
    }

    /// Takes note of new jobs and soon forgets those that are gone. Returns what is owed, in the order of the slots.
    pub fn owed<'j>(&mut self, jobs: &'j [Job], config: &Config, now: Time) -> Vec<(&'j Job, Time)> {
        let record = |job: &Job| {
            let old = self.record(job);
            let record = Record {
                line: job.line.clone(),
                settled_to: self.settled_to(job, config, now),
                last_run: old.and_then(|old| old.last_run),
                trouble: old.and_then(|old| old.trouble.clone()),
            };
            (job.key(), record)
        };
        let records: Vec<_> = jobs.iter().map(record).collect();
        // One that is put back the same day must not run again.
        self.jobs.retain(|_, record| (now - record.settled_to).abs() < TimeDelta::days(2));
        self.jobs.extend(records);
        let mut owed: Vec<_> = jobs.iter().filter_map(|job| Some((job, self.owed_slot(job, config, now)?))).collect();
        owed.sort_by_key(|(_, slot)| *slot);
        owed
    }

    /// A job that failed stays owed.
    pub fn ran(&mut self, job: &Job, now: Time, trouble: Option<String>) {
        let Some(record) = self.jobs.get_mut(&job.key()) else { return };
        if trouble.is_none() {
            (record.settled_to, record.last_run) = (now, Some(now));
        }
        record.trouble = trouble;
    }

    /// Whether this is the first call in its stretch of `poll_seconds`.
    pub fn take_poll(&mut self, config: &Config, now: Time) -> bool {
        let is_due = self.polled_at.is_none_or(|last| next_poll(config, last) != next_poll(config, now));
        if is_due {
            self.polled_at = Some(now);
        }
        is_due
    }
}

/// Polls keep to whole multiples of their period, so that a timer that is a moment early skips none.
pub fn next_poll(config: &Config, after: Time) -> Time {
    let period = i64::from(config.poll_seconds.get());
    chrono::SubsecRound::trunc_subsecs(after, 0) + TimeDelta::seconds(period - after.timestamp().rem_euclid(period))
}

#[cfg(test)]
mod tests;
