//! Decides when the outputs that want alerts are checked, and keeps imported history from raising one.

use std::collections::BTreeSet;

use anyhow::Result;

use super::OpenedVault;
use crate::{
    config::Config,
    deliver::outbox::{Outbox, Topic},
    ledger::assess::Assessment,
    pass::RunContext,
};

/// Leaves an alert for each output that wants them. It is dropped unsent if it turns out to have nothing to say.
/// Nothing from before an output's first check raises one, and none goes on a day off.
pub fn queue(context: RunContext, config: &Config) -> Result<()> {
    if config.outputs.iter().all(|output| !output.alerts) {
        return Ok(());
    }
    let mut outbox = Outbox::hold(context.vault)?;
    let is_workday = config.is_workday(config.zone.local(context.now).date_naive());
    for output in config.outputs.iter().filter(|output| output.alerts) {
        let queue = outbox.queue(&output.name);
        queue.watch(context.now);
        if is_workday {
            queue.queue(Topic::Alert, context.now);
        }
    }
    outbox.save()
}

/// Runs an import so that nothing that it brings to light raises an alert. Nothing is sent meanwhile.
pub fn hushed<T>(context: RunContext, import: impl FnOnce() -> Result<T>) -> Result<T> {
    let RunContext { vault, now, .. } = context;
    let is_watched = |outbox: Outbox| outbox.queues.values().any(|queue| queue.watched_since.is_some());
    if !vault.exists() || !Outbox::peek(vault).is_ok_and(is_watched) {
        return import();
    }
    let marks = || -> Result<BTreeSet<String>> {
        let opened = OpenedVault::open(vault, now)?;
        Ok(opened
            .as_at(opened.now, |view| Assessment::of(view).alarms(None))
            .into_iter()
            .map(|alarm| alarm.key)
            .collect())
    };
    let mut outbox = Outbox::hold(vault)?;
    let before = marks()?;
    let imported = import()?;
    let after = marks()?;
    outbox.queues.values_mut().for_each(|queue| queue.mark_sent(after.difference(&before).cloned(), now));
    outbox.save().map(|()| imported)
}
