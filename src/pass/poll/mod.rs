//! Reads the live sources into the archive. One that is down stops no other.

mod standing;
mod tray;

pub use tray::Report;

use std::{collections::BTreeMap, path::Path};

use anyhow::Result;

use super::{Pass, Scope, Setting};
use crate::{
    config::{SourceSettings, SourceType},
    import::{Hopper, Intake},
    journal::{Book, Studio},
    model::{Outage, Time},
    source::{
        self,
        live::{self, Inbox, folder},
    },
    vault::{archive::Archive, sender},
};
use tray::Tray;

impl Pass<'_> {
    pub(super) fn poll(&mut self, scope: Scope) -> Result<()> {
        let (before, voice) = (self.studio.directory().clone(), self.setting.voice);
        // Telegram hands each message out once, so a second reader would take it from the first.
        if let Some(cause) =
            sender::refuse_if_elsewhere(self.setting.vault).err().filter(|_| self.studio.config.lists_sources())
        {
            voice.warn(&format!("no source was read: {cause:#}"));
            return Ok(());
        }
        self.take_back_the_future()?;
        let doubted: Vec<String> = self.studio.doubted_chats().map(|(_, why)| why).collect();
        let mut reports = Vec::new();
        for settings in self.studio.config.sources.clone() {
            voice.progress("Fetching", 0, 0);
            let mut intake = Intake::default();
            let hopper =
                Hopper::new(&mut intake, &mut self.studio, &self.archive, self.now, self.setting.voice, &self.book);
            let (report, private) = visit(hopper, &settings, &self.setting.vault.root, self.now, false)?;
            private.into_iter().for_each(|text| voice.warn(&Outage::blame(&settings.name, &text)));
            intake.damage.iter().for_each(|(place, cause)| voice.warn(&format!("{place}: skipped, because {cause}")));
            self.changes.is_partial |= !intake.damage.is_empty();
            reports.push(report);
        }
        self.studio.doubted_chats().filter(|(_, why)| !doubted.contains(why)).for_each(|(_, why)| voice.warn(&why));
        self.record(&reports, &before, scope)
    }
}

/// Tries a source as a pass would, on a sample. Nothing is stored, and no place moves.
pub fn try_source(
    setting: Setting,
    settings: &SourceSettings,
    studio: &mut Studio,
    book: &Book,
    archive: &Archive,
) -> Result<Report> {
    let (now, mut intake) = (studio.config.zone.local(setting.now), Intake::default());
    let hopper = Hopper::new(&mut intake, studio, archive, setting.now, setting.voice, book);
    let (mut report, private) = visit(hopper, settings, &setting.vault.root, now, true)?;
    report.advice.extend(private);
    Ok(report)
}

/// Fails only if the archive does. Also returns a word on the private chats that a pass has not named before.
fn visit(
    mut hopper: Hopper,
    settings: &SourceSettings,
    vault: &Path,
    now: Time,
    is_trial: bool,
) -> Result<(Report, Option<String>)> {
    let mut tray = Tray::new(&mut hopper, settings, now, is_trial)?;
    let result = match &settings.path {
        Some(path) => read_folder(&mut tray, vault, path),
        None => live::read(settings, vault, &mut tray),
    };
    match result {
        Ok(()) => tray.report.bookmark.read_at = tray.report.bookmark.read_at.max(Some(now)),
        Err(cause) if is_archives(&cause) => return Err(cause),
        Err(cause) => tray.report.failure = Some(told(&cause, vault)),
    }
    // Only some services can say which chats there are.
    let has_list = !matches!(settings.r#type, SourceType::Telegram | SourceType::Imap);
    for name in std::mem::take(&mut tray.unmet).into_iter().filter(|_| has_list) {
        let fault = format!("it sees no chat called {name}; add its account there, or correct the source's `chats`");
        tray.report.faults.extend(tray.report.failure.is_none().then_some(fault));
    }
    let named = &mut tray.report.bookmark.private;
    let mut private = tray.hopper.intake.private.clone();
    private.retain(|name| named.insert(name.clone()) || is_trial);
    private.dedup();
    let private = (!private.is_empty())
        .then(|| format!("private, so not read: {}; list them under `chats` in daybook.yaml", private.join(", ")));
    Ok((tray.close()?, private))
}

/// Imports each export that is new or has changed. One that cannot be read is tried again by every pass.
fn read_folder(tray: &mut Tray, vault: &Path, path: &str) -> Result<()> {
    folder::prepare(vault, path)?;
    let dropped = folder::list(vault, path)?;
    let mut stamps: BTreeMap<String, String> = serde_json::from_value(tray.saved_place()).unwrap_or_default();
    stamps.retain(|name, stamp| dropped.iter().any(|one| one.name == *name && one.stamp == *stamp));
    for one in dropped {
        if stamps.contains_key(&one.name) {
            continue;
        }
        let archive = tray.hopper.archive;
        let result = source::open(&one.path).and_then(|exports| {
            exports.iter().try_for_each(|export| export.check(tray.hopper.studio.config.dates))?;
            let exports = if tray.is_trial() { &[] } else { &exports[..] };
            exports.iter().try_for_each(|export| archive.all_or_nothing(|| tray.hopper.pour(&**export)))
        });
        match result {
            Ok(()) => {
                stamps.insert(one.name, one.stamp);
                tray.save_place(serde_json::to_value(&stamps)?)?;
            }
            Err(cause) if !is_archives(&cause) => tray.fault(told(&cause, vault)),
            other => other?,
        }
    }
    Ok(())
}

fn is_archives(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| cause.is::<rusqlite::Error>())
}

/// An error as it goes into the journal: the same wherever the vault is, and on one line.
fn told(error: &anyhow::Error, vault: &Path) -> String {
    let roots = [vault.canonicalize().unwrap_or_default(), vault.to_owned()];
    let roots = roots.iter().filter(|root| root.file_name().is_some()).map(|root| root.join("").display().to_string());
    let text = roots.fold(format!("{error:#}"), |text, root| text.replace(&root, ""));
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
