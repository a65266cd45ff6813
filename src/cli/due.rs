//! `run due`, as a person or a timer calls it, and as the daemon does.

use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::{Context, Status, terminal::Log};
use crate::{
    action::send::SendResult,
    config::Config,
    pass::{Reporter, RunContext},
    schedule::{
        Agenda, Schedules,
        daemon::LastGood,
        limit::Watchdog,
        round::{self, Report},
    },
    vault::Vault,
};

/// Prints nothing unless something is wrong. A round that is under way is left to do what is owed.
pub(super) fn run(context: &Context) -> Result<Status> {
    let config = context.vault.config()?;
    let jobs = Schedules { vault: &context.vault, config: &config, now: context.now }.load()?;
    round::require_work(&jobs, &config)?;
    let _watchdog = Watchdog::start(&context.vault, &config)?;
    let report = match Agenda::try_hold(&context.vault)? {
        Some(agenda) => round::run(context.for_pass(), &config, &jobs, agenda)?,
        None => round::refuse_if_stuck(&context.vault, &config, context.now).map(|()| Report::default())?,
    };
    context.print(&report, String::new).map(|_| status(&report))
}

/// Takes the last good files from standard input, and logs what it does.
pub(super) fn run_for_daemon(context: &Context) -> Result<Status> {
    let good: LastGood =
        serde_json::from_reader(std::io::stdin().lock()).context("only the daemon uses --for-daemon")?;
    let vault = &Vault { last_good: Some(Arc::new(Config::parse(&good.settings)?)), ..context.vault.clone() };
    let (config, now) = (&vault.config()?, context.now);
    let log = Log { zone: config.zone.clone(), shift: context.shift };
    let jobs = Schedules { vault, config, now }.trust(&good.schedules)?;
    let _watchdog = Watchdog::start(vault, config)?;
    let report = match round::run(RunContext { vault, now, reporter: &log }, config, &jobs, Agenda::hold(vault)?) {
        Ok(report) => report,
        Err(cause) => {
            log.warn(&format!("{cause:#}"));
            return Ok(Status::Failed);
        }
    };
    for ran in report.ran.iter().filter(|ran| ran.error.is_none()) {
        log.note(&format!("Ran `{}` for {}.", ran.job, ran.slot.format("%a %-d %b %H:%M")));
    }
    report
        .sent
        .iter()
        .filter(|receipt| receipt.state != SendResult::Failed)
        .for_each(|receipt| log.note(&receipt.sentence()));
    Ok(status(&report))
}

fn status(report: &Report) -> Status {
    if report.has_failed() {
        Status::Failed
    } else if report.is_partial {
        Status::Partial
    } else {
        Status::Done
    }
}
