//! How long one round of jobs may take.

use std::{
    io::Write,
    sync::mpsc::{self, RecvTimeoutError, Sender},
    time::Duration,
};

use anyhow::{Context, Result};

use crate::{config::Config, deliver::ping::Ping, model::words::count, vault::Vault};

const VARIABLE: &str = "DAYBOOK_ROUND_SECONDS";
const USUAL: Duration = Duration::from_secs(3600);

pub fn of_a_round() -> Result<Duration> {
    let Some(text) = std::env::var(VARIABLE).ok().filter(|text| !text.is_empty()) else { return Ok(USUAL) };
    let seconds = text.parse::<u32>().ok().filter(|&seconds| seconds > 0);
    let seconds =
        seconds.with_context(|| format!("{VARIABLE} is `{text}`; write a number of seconds, such as 7200"))?;
    Ok(Duration::from_secs(seconds.into()))
}

/// When whatever started a round ends it, should it not have ended itself.
pub fn from_outside() -> Result<Duration> {
    Ok(of_a_round()? + Duration::from_secs(120))
}

/// Ends this process at the limit, unless it is dropped before. A pass survives being ended at any moment.
pub struct Watchdog {
    _alive: Sender<()>,
}

impl Watchdog {
    pub fn start(vault: &Vault, config: &Config) -> Result<Watchdog> {
        let (limit, config, root) = (of_a_round()?, config.clone(), vault.root.clone());
        let (alive, dropped) = mpsc::channel();
        std::thread::spawn(move || {
            if dropped.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
                _ = writeln!(
                    std::io::stderr(),
                    "error: the round was stopped after {}, and what it had not done stays owed; \
                     try `daybook doctor`, or allow more time with {VARIABLE}",
                    count(limit.as_secs(), "second")
                );
                _ = Ping::Failure.send(&config, &root);
                std::process::exit(1);
            }
        });
        Ok(Watchdog { _alive: alive })
    }
}
