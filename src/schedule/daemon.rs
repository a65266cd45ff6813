//! Waits for the next slot or poll, and hands each round to a process of its own.
//!
//! So the reader's model is in memory only while it works, and a job that crashes takes nothing else with it.
//! tokio-cron-scheduler gives the tick; the calendar is [`Job`]'s, because that crate freezes the UTC offset.

use std::{
    collections::BTreeMap,
    io::{Seek, Write},
    path::PathBuf,
    process::Stdio,
    sync::Arc,
    time::{Duration, SystemTime},
};

use anyhow::{Context, Result};
use chrono::{SecondsFormat, TimeDelta, Utc};
use serde::{Deserialize, Serialize};
use tokio::{process::Command, sync::Notify};
use tokio_cron_scheduler::JobScheduler;

use super::{Job, Schedules, Texts, agenda::next_poll, limit, load, next_up, round::require_work};
use crate::{
    config::{self, Config},
    model::{Time, words::count},
    pass::Reporter,
    text,
    vault::{Private, Vault, layout::PRIVATE, sender, state},
};

const FIRST_RETRY: TimeDelta = TimeDelta::seconds(10);
/// The tick follows the wall clock, and stops for as long as that is set back.
const LONGEST_NAP: Duration = Duration::from_secs(60);

/// The last good settings and schedules, which a round reads from its standard input.
#[derive(Default, Serialize, Deserialize)]
pub struct LastGood {
    pub settings: String,
    pub schedules: Texts,
}

/// Each file's time and size, by path.
type Stamps = BTreeMap<String, Option<(SystemTime, u64)>>;

/// The process that starts each round.
pub struct Daemon<'a> {
    vault: &'a Vault,
    reporter: &'a dyn Reporter,
    /// How far its clock is from the machine's.
    shift: TimeDelta,
    /// Found at the start, since an upgrade may replace the file.
    program: PathBuf,
    good: LastGood,
    stamps: Stamps,
    config: Config,
    jobs: Vec<Job>,
    /// When the last round started.
    looked_at: Time,
    wake_at: Time,
    retry_in: TimeDelta,
    is_standing_by: bool,
}

impl<'a> Daemon<'a> {
    /// Any mistake in the files is an error here, and only a warning later.
    pub fn new(vault: &'a Vault, reporter: &'a dyn Reporter, shift: TimeDelta) -> Result<Daemon<'a>> {
        let (config, now) = (vault.config()?, Utc::now().fixed_offset() + shift);
        let jobs = Schedules { vault, config: &config, now }.load()?;
        require_work(&jobs, &config)?;
        limit::of_a_round()?;
        sender::refuse_if_elsewhere(vault)?;
        let program = std::env::current_exe().context("cannot tell where the daybook program is")?;
        Ok(Daemon {
            vault,
            reporter,
            shift,
            program,
            good: LastGood::default(),
            stamps: Stamps::new(),
            config,
            jobs,
            looked_at: now,
            wake_at: now,
            retry_in: FIRST_RETRY,
            is_standing_by: false,
        })
    }

    /// Returns once it is told to stop.
    pub fn run(mut self) -> Result<()> {
        let _lock =
            state::try_lock(self.vault, Private::DaemonTurn)?.context("a daemon is running for this vault already")?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(self.serve())
    }

    async fn serve(&mut self) -> Result<()> {
        let (mut stop, tick) = (Stop::listen()?, Arc::new(Notify::new()));
        let (mut scheduler, ticker) = (JobScheduler::new().await?, tick.clone());
        scheduler
            .add(tokio_cron_scheduler::Job::new_repeated(Duration::from_secs(1), move |_, _| ticker.notify_one())?)
            .await?;
        scheduler.start().await?;
        loop {
            self.reload();
            let now = self.now();
            if (now >= self.wake_at || now < self.looked_at) && self.round(now, &mut stop).await {
                break;
            }
            tokio::select! {
                biased;
                () = stop.asked() => break,
                _ = tokio::time::timeout(LONGEST_NAP, tick.notified()) => {}
            }
        }
        scheduler.shutdown().await?;
        self.reporter.note("Stopped.");
        Ok(())
    }

    fn now(&self) -> Time {
        self.config.zone.local(Utc::now() + self.shift)
    }

    /// Takes in each file that has changed, unless it is broken.
    fn reload(&mut self) {
        let Ok(paths) = load::paths(self.vault) else { return };
        let stamp =
            |path: &str| self.vault.path(path).metadata().and_then(|about| Ok((about.modified()?, about.len()))).ok();
        let stamps: Stamps =
            paths.iter().map(String::as_str).chain([config::FILE]).map(|path| (path.to_owned(), stamp(path))).collect();
        if stamps == self.stamps {
            return;
        }
        self.stamps = stamps;
        let keep = |cause: anyhow::Error| {
            self.reporter.warn(&format!("{cause:#}; the daemon goes on with the last good version"))
        };
        let path = self.vault.path(config::FILE);
        match text::read(&path).and_then(|source| Ok((Config::read(&path, &source)?, source))) {
            Ok(read) => (self.config, self.good.settings) = read,
            Err(cause) => keep(cause),
        }
        let schedules = Schedules { vault: self.vault, config: &self.config, now: self.now() };
        self.good.schedules.retain(|path, _| paths.contains(path));
        for path in paths {
            match text::read(&self.vault.path(&path)).and_then(|source| schedules.check(&path, &source).map(|_| source))
            {
                Ok(source) => _ = self.good.schedules.insert(path, source),
                Err(cause) => keep(cause),
            }
        }
        self.jobs = schedules.trust(&self.good.schedules).unwrap_or_default();
        self.wake_at = schedules.now;
        let next = next_up(&self.jobs, &self.config, schedules.now).map(|next| format!("; {next}"));
        self.reporter.note(&format!("Loaded {}{}.", count(self.jobs.len(), "job"), next.unwrap_or_default()));
    }

    /// Returns whether the daemon was told to stop meanwhile.
    async fn round(&mut self, now: Time, stop: &mut Stop) -> bool {
        let slots = self.jobs.iter().filter_map(|job| job.next_slot(&self.config, now));
        self.wake_at = slots.fold(next_poll(&self.config, now), Time::min);
        self.looked_at = now;
        let elsewhere = sender::refuse_if_elsewhere(self.vault).err();
        if let Some(cause) = elsewhere.as_ref().filter(|_| !self.is_standing_by) {
            self.reporter.warn(&format!("the daemon stands by: {cause:#}"));
        }
        self.is_standing_by = elsewhere.is_some();
        if self.is_standing_by {
            return false;
        }

        let mut is_stopping = false;
        let went_well = self.hand_over(now, stop, &mut is_stopping).await.unwrap_or_else(|cause| {
            self.reporter.warn(&format!("{cause:#}"));
            false
        });
        if went_well {
            self.retry_in = FIRST_RETRY;
        } else {
            self.wake_at = self.wake_at.min(self.now() + self.retry_in);
            self.retry_in = (self.retry_in * 2).min(TimeDelta::days(1));
        }
        is_stopping
    }

    /// Returns whether all went well. The first signal lets the round finish; a second ends it, which a pass survives.
    async fn hand_over(&self, now: Time, stop: &mut Stop, is_stopping: &mut bool) -> Result<bool> {
        let mut input = tempfile::tempfile_in(self.vault.path(PRIVATE)).context("cannot write to the vault")?;
        input.write_all(&serde_json::to_vec(&self.good)?)?;
        input.rewind()?;
        let mut command = Command::new(&self.program);
        command.args(["run", "due", "--for-daemon", "--now", &now.to_rfc3339_opts(SecondsFormat::Secs, false)]);
        command.env("DAYBOOK_VAULT", &self.vault.root).stdin(input).stdout(Stdio::null());
        // Ctrl-C goes to the whole group.
        #[cfg(unix)]
        command.process_group(0);
        let mut child = command.spawn().with_context(|| format!("cannot start {}", self.program.display()))?;
        let mut overrun = std::pin::pin!(tokio::time::sleep(limit::from_outside()?));
        loop {
            tokio::select! {
                () = &mut overrun => {
                    child.kill().await?;
                    anyhow::bail!("a round did not end, so it was stopped, and stays owed; try `daybook doctor`");
                }
                status = child.wait() => {
                    let status = status?;
                    anyhow::ensure!(status.code().is_some(), "a round was cut short ({status}), and stays owed");
                    return Ok(status.success());
                }
                () = stop.asked() => {
                    if *is_stopping {
                        child.start_kill()?;
                    } else {
                        *is_stopping = true;
                        self.reporter.note("Stopping after this round; a second signal stops at once.");
                    }
                }
            }
        }
    }
}

/// SIGTERM or Ctrl-C.
#[cfg(unix)]
struct Stop([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Stop {
    fn listen() -> Result<Stop> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Stop([signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?]))
    }

    async fn asked(&mut self) {
        let [terminate, interrupt] = &mut self.0;
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    }
}

#[cfg(windows)]
struct Stop(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Stop {
    fn listen() -> Result<Stop> {
        Ok(Stop(tokio::signal::windows::ctrl_c()?))
    }

    async fn asked(&mut self) {
        self.0.recv().await;
    }
}
