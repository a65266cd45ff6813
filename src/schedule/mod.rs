//! Runs jobs on time with nobody watching: from the daemon, or whenever the system's own timer calls.

mod agenda;
pub mod daemon;
pub mod export;
pub mod health;
mod job;
pub mod limit;
mod load;
pub mod round;

pub use agenda::Agenda;
pub use job::{Job, Work};
pub use load::{Schedules, Texts};

use anyhow::{Context, Result, ensure};

use crate::{
    action::sender,
    atomic,
    config::Config,
    model::Time,
    pass::{self, Outcome, RunContext, Scope},
    vault::layout::SCHEDULES,
};

macro_rules! ready {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../schedules/", $name, ".yaml")))),*] };
}

/// The schedules that come with daybook, by name.
pub const READY: [(&str, &str); 5] = ready!["default", "weekly", "client-updates", "crunch", "retro"];

/// A moment as the log and `doctor` give it.
fn when(at: Time) -> String {
    at.format("%a %-d %b at %H:%M").to_string()
}

/// Says which job runs next, and when.
fn next_up(jobs: &[Job], config: &Config, now: Time) -> Option<String> {
    let (slot, name) = jobs.iter().filter_map(|job| Some((job.next_slot(config, now)?, &job.name))).min()?;
    Some(format!("the next is `{name}` on {}", when(slot)))
}

/// Copies a ready schedule into the vault, and returns its path there.
pub fn add(context: RunContext, name: &str) -> Result<Outcome<String>> {
    let (vault, path) = (context.vault, format!("{SCHEDULES}/{name}.yaml"));
    vault.config()?;
    let (_, text) = READY.iter().find(|(known, _)| *known == name).context("there is no such ready schedule")?;
    let is_free = atomic::read(&vault.path(&path))?.is_none_or(|theirs| theirs == text.as_bytes());
    ensure!(is_free, "{} exists and has been changed; rename or delete it first", vault.path(&path).display());
    pass::run(context, Scope::Change, &format!("Add the schedule {name}"), |pass| {
        pass.put_beside(&path, (*text).to_owned());
        Ok(path.clone())
    })
}

/// Makes this copy the one that polls and sends. The slots up to now count as the other copy's.
pub fn take_over(context: RunContext) -> Result<Outcome<bool>> {
    context.vault.config()?;
    let mut agenda = Agenda::hold(context.vault)?;
    let outcome = sender::take_over(context)?;
    if outcome.value {
        agenda.start_at(context.now);
        agenda.save()?;
    }
    Ok(outcome)
}
