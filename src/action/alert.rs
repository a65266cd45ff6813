//! Decides when the outputs that want alerts are checked, and keeps imported history from raising one.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Opened;
use crate::{
    config::Config,
    deliver::outbox::{Outbox, Topic},
    ledger::assess::Assessment,
    pass::Setting,
};

/// Leaves an alert for each output that wants them. It is dropped unsent if it turns out to have nothing to say.
/// Nothing from before an output's first check raises one, and none goes on a day off.
pub fn queue(setting: Setting, config: &Config) -> Result<()> {
    if config.outputs.iter().all(|output| !output.alerts) {
        return Ok(());
    }
    let mut outbox = Outbox::hold(setting.vault)?;
    let is_workday = config.is_workday(config.zone.local(setting.now).date_naive());
    for output in config.outputs.iter().filter(|output| output.alerts) {
        let tray = outbox.tray(&output.name);
        tray.watch(setting.now);
        if is_workday {
            tray.queue(Topic::Alert, setting.now);
        }
    }
    outbox.save()
}

/// Runs an import so that nothing that it brings to light raises an alert. Nothing is sent meanwhile.
pub fn hushed<T>(setting: Setting, import: impl FnOnce() -> Result<T>) -> Result<T> {
    let Setting { vault, now, .. } = setting;
    let is_watched = |outbox: Outbox| outbox.trays.values().any(|tray| tray.watched_since.is_some());
    if !vault.exists() || !Outbox::peek(vault).is_ok_and(is_watched) {
        return import();
    }
    let marks = || -> Result<BTreeSet<String>> {
        let opened = Opened::open(vault, now)?;
        Ok(opened
            .as_at(opened.now, |view| Assessment::of(view).alarms(None))
            .into_iter()
            .map(|alarm| alarm.key)
            .collect())
    };
    let mut outbox = Outbox::hold(vault)?;
    let (before, imported, after) = (marks()?, import()?, marks()?);
    outbox.trays.values_mut().for_each(|tray| tray.settle(after.difference(&before).cloned(), now));
    outbox.save().map(|()| imported)
}
