//! Reads the live sources into the archive. One that is down stops no other.

mod session;
mod standing;

pub use session::Report;

use std::{collections::BTreeMap, path::Path};

use anyhow::Result;

use super::{Pass, RunContext, Scope};
use crate::{
    config::{SourceSettings, SourceType},
    import::{Importer, Intake},
    journal::{Journals, Studio},
    model::{Outage, Time},
    source::{
        self,
        live::{self, Inbox, folder},
    },
    vault::{
        archive::{Archive, Origin},
        sender,
    },
};
use session::SourceSession;

impl Pass<'_> {
    pub(super) fn poll(&mut self, scope: Scope) -> Result<()> {
        let (before, reporter) = (self.studio.directory().clone(), self.context.reporter);
        // Telegram hands each message out once, so a second reader would take it from the first.
        if let Some(cause) =
            sender::refuse_if_elsewhere(self.context.vault).err().filter(|_| self.studio.config.lists_sources())
        {
            reporter.warn(&format!("no source was read: {cause:#}"));
            return Ok(());
        }
        self.take_back_the_future()?;
        let doubted: Vec<String> = self.studio.doubted_chats().map(|(_, why)| why).collect();
        let mut reports = Vec::new();
        for settings in self.studio.config.sources.clone() {
            reporter.progress("Fetching", 0, 0);
            let mut intake = Intake::default();
            let importer = Importer::new(
                &mut intake,
                &mut self.studio,
                &self.archive,
                self.now,
                self.context.reporter,
                &self.journals,
            );
            let (report, unread) = visit(importer, &settings, &self.context.vault.root, self.now, false)?;
            unread.into_iter().for_each(|text| reporter.warn(&Outage::blame(&settings.name, &text)));
            intake
                .damage
                .iter()
                .for_each(|(place, cause)| reporter.warn(&format!("{place}: skipped, because {cause}")));
            intake.raw_warning().iter().for_each(|warning| reporter.warn(warning));
            self.changes.is_partial |= intake.is_partial();
            reports.push(report);
        }
        self.studio.doubted_chats().filter(|(_, why)| !doubted.contains(why)).for_each(|(_, why)| reporter.warn(&why));
        self.record(&reports, &before, scope)
    }
}

/// Tries a source as a pass would, on a sample. Nothing is stored, and no place moves.
pub fn try_source(
    context: RunContext,
    settings: &SourceSettings,
    studio: &mut Studio,
    journals: &Journals,
    archive: &Archive,
) -> Result<Report> {
    let (now, mut intake) = (studio.config.zone.local(context.now), Intake::default());
    let importer = Importer::new(&mut intake, studio, archive, context.now, context.reporter, journals);
    let (mut report, unread) = visit(importer, settings, &context.vault.root, now, true)?;
    report.advice.extend(unread);
    Ok(report)
}

/// Fails only if the archive does. Also returns a word on the chats that are left out, and that a pass has not named before.
fn visit(
    mut importer: Importer,
    settings: &SourceSettings,
    vault: &Path,
    now: Time,
    is_trial: bool,
) -> Result<(Report, Vec<String>)> {
    let mut session = SourceSession::new(&mut importer, settings, now, is_trial)?;
    let result = match &settings.path {
        Some(path) => read_folder(&mut session, vault, path),
        None => {
            session.importer.origin = Origin::Live;
            live::read(settings, vault, &mut session)
        }
    };
    match result {
        Ok(()) => session.report.bookmark.read_at = session.report.bookmark.read_at.max(Some(now)),
        Err(cause) if is_from_archive(&cause) => return Err(cause),
        Err(cause) => session.report.failure = Some(told(&cause, vault)),
    }
    // Only some services can say which chats there are.
    let has_list = !matches!(settings.r#type, SourceType::Telegram | SourceType::Imap);
    for name in std::mem::take(&mut session.unmet).into_iter().filter(|_| has_list) {
        let fault = format!("it sees no chat called {name}; add its account there, or correct the source's `chats`");
        session.report.faults.extend(session.report.failure.is_none().then_some(fault));
    }
    let named = &mut session.report.bookmark.private;
    let mut unread = Vec::new();
    for (mut chats, why, mend) in [
        (session.importer.intake.private.clone(), "private, so not read", "list them under `chats` in daybook.yaml"),
        (
            Vec::from_iter(std::mem::take(&mut session.unchosen)),
            "not in its `chats`, so not kept",
            "add them there if they should be",
        ),
    ] {
        chats.retain(|name| named.insert(name.clone()) || is_trial);
        chats.dedup();
        unread.extend((!chats.is_empty()).then(|| format!("{why}: {}; {mend}", chats.join(", "))));
    }
    Ok((session.close()?, unread))
}

/// Imports each export that is new or has changed. One that cannot be read is tried again by every pass.
fn read_folder(session: &mut SourceSession, vault: &Path, path: &str) -> Result<()> {
    folder::prepare(vault, path)?;
    let dropped = folder::list(vault, path)?;
    let mut stamps: BTreeMap<String, String> = serde_json::from_value(session.saved_place()).unwrap_or_default();
    stamps.retain(|name, stamp| dropped.iter().any(|one| one.name == *name && one.stamp == *stamp));
    for one in dropped {
        if stamps.contains_key(&one.name) {
            continue;
        }
        let archive = session.importer.archive;
        let result = source::open(&one.path).and_then(|exports| {
            exports.iter().try_for_each(|export| export.check(session.importer.studio.config.dates))?;
            let exports = if session.is_trial() { &[] } else { &exports[..] };
            exports.iter().try_for_each(|export| archive.all_or_nothing(|| session.importer.import(&**export)))
        });
        match result {
            Ok(()) => {
                stamps.insert(one.name, one.stamp);
                session.save_place(serde_json::to_value(&stamps)?)?;
            }
            Err(cause) if !is_from_archive(&cause) => session.fault(told(&cause, vault)),
            other => other?,
        }
    }
    Ok(())
}

fn is_from_archive(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| cause.is::<rusqlite::Error>())
}

/// An error as it goes into the journal: the same wherever the vault is, and on one line.
fn told(error: &anyhow::Error, vault: &Path) -> String {
    let roots = [vault.canonicalize().unwrap_or_default(), vault.to_owned()];
    let roots = roots.iter().filter(|root| root.file_name().is_some()).map(|root| root.join("").display().to_string());
    let text = roots.fold(format!("{error:#}"), |text, root| text.replace(&root, ""));
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
