//! One look at the clock: run what is owed, poll, and deliver. The daemon and `run due` both do just this.

use anyhow::{Result, ensure};
use chrono::TimeDelta;
use serde::Serialize;

use super::{Agenda, Job, agenda::UnderWay, job::Work, limit, when};
use crate::{
    action::{
        alert, incident, letter,
        poll::poll,
        send::{self, Receipt, SendResult},
        sender,
    },
    agent::{retro, transcript::capture},
    config::{ALL_OUTPUTS, Config},
    deliver::ping::Ping,
    journal::Stage,
    model::Time,
    pass::{self, RunContext, Scope},
    vault::{Vault, state::State},
};

/// A job may be this late before it is overdue.
pub(super) const GRACE: TimeDelta = TimeDelta::minutes(30);

/// What a round did.
#[derive(Default, Serialize)]
pub struct Report {
    pub ran: Vec<Ran>,
    pub sent: Vec<Receipt>,
    /// Whether a source or the remote was down, or something waits in the outbox.
    #[serde(skip)]
    pub is_partial: bool,
}

/// One try at a job.
#[derive(Serialize)]
pub struct Ran {
    pub job: String,
    /// The latest slot that this run stands for.
    pub slot: Time,
    pub error: Option<String>,
}

struct Round<'a> {
    context: RunContext<'a>,
    config: &'a Config,
    agenda: State<Agenda>,
    report: Report,
    /// Whether the sources have been read in this round.
    has_read: bool,
}

impl Report {
    pub fn has_failed(&self) -> bool {
        self.ran.iter().any(|ran| ran.error.is_some())
    }
}

/// Fails if there could never be anything to do.
pub fn require_work(jobs: &[Job], config: &Config) -> Result<()> {
    let has_work = !jobs.is_empty() || config.lists_sources() || config.lists_outputs();
    ensure!(has_work, "the vault has no schedule; add one with `daybook schedule add default`");
    Ok(())
}

/// For when another round holds the agenda. Fails if it has done so for long.
pub fn refuse_if_stuck(vault: &Vault, config: &Config, now: Time) -> Result<()> {
    let Some(UnderWay { since, job }) = Agenda::peek(vault)?.under_way else { return Ok(()) };
    ensure!(
        now - since < GRACE,
        "the round that began on {} is still at work{}, and every other job waits for it; \
         end that daybook process, which loses nothing, and try `daybook doctor`",
        when(config.zone.local(since)),
        job.map_or(String::new(), |job| format!(" on `{job}`"))
    );
    Ok(())
}

/// Holding the agenda is what keeps jobs from overlapping.
pub fn run(context: RunContext, config: &Config, jobs: &[Job], mut agenda: State<Agenda>) -> Result<Report> {
    let longest = TimeDelta::from_std(limit::of_a_round()?)?;
    let cut_short = agenda.under_way.replace(UnderWay { since: context.now, job: None });
    let overran = cut_short.filter(|round| context.now - round.since >= longest).and_then(|round| round.job);
    agenda.save()?;
    let mut round = Round { context, config, agenda, report: Report::default(), has_read: false };
    let worked = round.claim_and_work(jobs, overran);
    round.agenda.under_way = None;
    worked.and(round.agenda.save()).map(|()| round.report)
}

impl Round<'_> {
    /// `overran` is the key of the job that the last round was stopped in.
    fn claim_and_work(&mut self, jobs: &[Job], overran: Option<String>) -> Result<()> {
        if self.config.lists_sources() || self.config.lists_outputs() {
            sender::claim(self.context)?;
        }
        let owed = self.agenda.owed(jobs, self.config, self.context.now);
        if owed.is_empty() {
            return self.work(&owed);
        }
        self.ping(Ping::Start);
        let overran = owed.iter().find(|(job, _)| Some(job.key()) == overran);
        let worked = overran.map_or(Ok(()), |(job, _)| self.send_ahead(job, &owed)).and_then(|()| self.work(&owed));
        let is_well = worked.is_ok() && !self.report.has_failed() && !self.report.is_partial;
        self.ping(if is_well { Ping::Success } else { Ping::Failure });
        worked
    }

    /// A job that hung may hang again, so the letters go before it is tried.
    fn send_ahead(&mut self, hung: &Job, owed: &[(&Job, Time)]) -> Result<()> {
        self.agenda.ran(hung, self.context.now, Some("it ran out of time, and was stopped".to_owned()));
        self.agenda.save()?;
        // What cannot be queued is reported when its job runs.
        for &(job, slot) in owed {
            _ = self.queue(job, slot);
        }
        let sent = send::flush(self.context)?;
        self.report.sent.extend(sent.into_iter().filter(|receipt| receipt.state != SendResult::Failed));
        Ok(())
    }

    /// Letters wait until every job has run, so that a long sleep ends in one current digest.
    fn work(&mut self, owed: &[(&Job, Time)]) -> Result<()> {
        let RunContext { now, reporter, .. } = self.context;
        let is_poll_due = self.agenda.take_poll(self.config, now);
        self.agenda.save()?;
        self.report.is_partial |= !capture::drain(self.context);
        for &(job, slot) in owed {
            self.agenda.under_way = Some(UnderWay { since: now, job: Some(job.key()) });
            self.agenda.save()?;
            let done = self.do_job(job, slot);
            self.agenda.under_way = Some(UnderWay { since: now, job: None });
            // Also after a failure: a digest then says how far the chats were read, and silence would say nothing.
            let error = done.and(self.queue(job, slot)).err().map(|cause| format!("{cause:#}"));
            self.agenda.ran(job, now, error.clone());
            self.agenda.save()?;
            if let Some(cause) = &error {
                reporter.warn(&format!("the job `{}` failed, and stays owed: {cause}", job.name));
            }
            self.report.ran.push(Ran { job: job.name.clone(), slot, error });
        }
        if is_poll_due {
            self.read_sources();
        }
        if is_poll_due || self.has_read {
            alert::queue(self.context, self.config)?;
        }
        self.report.sent.extend(send::flush(self.context)?);
        for receipt in self.report.sent.iter().filter(|receipt| receipt.state == SendResult::Failed) {
            reporter.warn(&receipt.sentence());
            self.report.is_partial = true;
        }
        Ok(())
    }

    fn do_job(&mut self, job: &Job, slot: Time) -> Result<()> {
        if let Some(stage) = job.run.stage() {
            // Any pass makes up the days before it. Last night's evening pass must not close today.
            let is_todays = slot.date_naive() == self.config.zone.local(self.context.now).date_naive();
            let stage = if is_todays { stage } else { Stage::Update };
            let outcome = pass::run(self.context, Scope::Run(stage), stage.subject(), |_| Ok(()))?;
            self.report.is_partial |= outcome.totals.is_partial;
            self.has_read = true;
            return Ok(());
        }
        if let Some(span) = job.span(self.config, slot) {
            let (_, is_partial) = retro::save(self.context, span)?;
            self.report.is_partial |= is_partial;
            return Ok(());
        }
        self.read_sources();
        for project in job.projects(self.config).into_iter().filter(|_| job.run == Work::Incident) {
            let request = incident::Request { project: project.id.clone(), ..incident::Request::default() };
            self.report.is_partial |= incident::write(self.context, &request)?.totals.is_partial;
        }
        Ok(())
    }

    fn queue(&self, job: &Job, slot: Time) -> Result<()> {
        for topic in job.topics(self.config, slot) {
            let may_get = |name: &&String| {
                letter::find_output(self.config, name).is_ok_and(|to| letter::may_get(to, &topic).is_ok())
            };
            let names: Vec<String> =
                job.send.iter().filter(|name| *name == ALL_OUTPUTS || may_get(name)).cloned().collect();
            send::queue(self.context, &letter::outputs(self.config, &names, &topic)?, &topic)?;
        }
        job.send
            .iter()
            .filter(|name| *name != ALL_OUTPUTS && !self.config.awaits_output(name))
            .try_for_each(|name| letter::find_output(self.config, name).map(drop))
    }

    /// What cannot be read stops nothing else.
    fn read_sources(&mut self) {
        if self.has_read || self.config.sources.is_empty() {
            return;
        }
        self.has_read = true;
        match poll(self.context) {
            Ok(outcome) => self.report.is_partial |= outcome.totals.is_partial,
            Err(cause) => {
                self.context.reporter.warn(&format!("the sources were not read: {cause:#}"));
                self.report.is_partial = true;
            }
        }
    }

    fn ping(&self, ping: Ping) {
        if let Err(cause) = ping.send(self.config, &self.context.vault.root) {
            self.context.reporter.warn(&format!("the ping did not get through: {cause:#}"));
        }
    }
}
