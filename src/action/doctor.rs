//! Tries the set-up: git, the settings, a pass, the reader and each source. It changes no file of the record and moves no source's place.

use std::fs::{File, TryLockError};

use anyhow::{Result, anyhow};
use serde::Serialize;

use super::{OpenedVault, check, letter::Writer};
use crate::{
    atomic,
    config::{self, Preset, SourceSettings},
    ledger::assess::Assessment,
    model::words::count,
    pass::{self, RunContext},
    reader::{
        ReadOptions, ReaderPipeline,
        llm::{self, ask::Model},
    },
    report::{Templates, alert},
    vault::{
        MEMORY, Private, Vault,
        archive::Archive,
        cache::Cache,
        layout::{LANGUAGES, TEMPLATES},
    },
};

/// How many chats a finding names.
const NAMED: usize = 8;

#[derive(Serialize)]
pub struct Finding {
    /// What was looked at, such as `git` or `source work`.
    pub subject: String,
    pub level: Level,
    /// What was found and, unless all is well, the mend.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Ok,
    Warning,
    Fault,
}

impl Finding {
    pub fn new(subject: &str, level: Level, text: impl Into<String>) -> Finding {
        Finding { subject: subject.to_owned(), level, text: text.into() }
    }

    /// An error is a fault.
    pub fn of(subject: &str, result: Result<String>) -> Finding {
        match result {
            Ok(text) => Finding::new(subject, Level::Ok, text),
            Err(cause) => Finding::new(subject, Level::Fault, format!("{cause:#}")),
        }
    }
}

pub fn doctor(context: RunContext) -> Vec<Finding> {
    let opened =
        OpenedVault::open(context.vault, context.now).and_then(|opened| opened.templates(None).map(|_| opened));
    let mut opened = match opened {
        Ok(opened) => opened,
        Err(cause) => return vec![Finding::of("settings", Err(cause))],
    };
    let mut findings = settings(&opened);
    let git = git(&opened);
    let pass = git.is_ok().then(|| Finding::of("pass", rehearse(context)));
    findings.extend([Finding::of("git", git)].into_iter().chain(pass));
    findings.extend(letters(&opened).err().map(|cause| Finding::of("templates", Err(cause))));
    findings.extend(clock(&opened));
    findings.push(Finding::of("reader", reader(&opened)));
    for settings in opened.studio.config.sources.clone() {
        findings.extend(source(context, &mut opened, &settings));
    }
    findings
}

fn settings(opened: &OpenedVault) -> Vec<Finding> {
    let config = &opened.studio.config;
    if !opened.vault.exists() {
        let text = format!("there is no {}, so the defaults and this machine's time zone apply", config::FILE);
        return vec![Finding::new("settings", Level::Ok, text)];
    }
    let counts = [(config.projects.len(), "project"), (config.chats.len(), "chat"), (config.sources.len(), "source")];
    let valid = format!("{} is valid: {}", config::FILE, counts.map(|(n, noun)| count(n, noun)).join(", "));
    let mut findings = vec![Finding::new("settings", Level::Ok, valid)];
    findings.extend(opened.vault.unaccepted_notice().map(|notice| Finding::new("settings", Level::Fault, notice)));
    if !config.has_zone() {
        let text = "no `timezone` is set, so days end at midnight UTC; add one, such as Europe/Amsterdam";
        findings.push(Finding::new("settings", Level::Warning, text));
    }
    findings
}

fn git(opened: &OpenedVault) -> Result<String> {
    let Some(git) = opened.vault.git()? else {
        return Ok("it is installed; the first pass makes the repository".to_owned());
    };
    git.refuse_if_merging(MEMORY)?;
    match &opened.studio.config.remote {
        Some(remote) => git.try_remote(remote).map(|()| format!("the repository opens, and {remote} answers")),
        None => Ok("the repository opens".to_owned()),
    }
}

fn rehearse(context: RunContext) -> Result<String> {
    const WORKS: &str = "a trial drew the files and made a commit";
    let vault = context.vault;
    let has_repository = vault.git()?.is_some();
    let is_in_use = vault.exists() || (has_repository && vault.private(Private::Lock).exists());
    if !is_in_use {
        return Ok("none was tried, since this is no vault yet".to_owned());
    }
    if File::open(vault.private(Private::Lock))
        .is_ok_and(|lock| matches!(lock.try_lock(), Err(TryLockError::WouldBlock)))
    {
        return Ok("none was tried, since one is under way".to_owned());
    }
    if has_repository {
        return pass::rehearse(context).map(|()| WORKS.to_owned());
    }
    // Making the repository is left to the first pass, so the trial is on a copy.
    atomic::try_writing(&vault.root)?;
    let folder = tempfile::tempdir()?;
    let copy = Vault::at(folder.path().to_owned());
    std::fs::copy(vault.path(config::FILE), copy.path(config::FILE))?;
    for (name, text) in Templates::own(vault)? {
        atomic::create(&copy.path(TEMPLATES).join(name), text.as_bytes())?;
    }
    let words = format!("{}/{}.yaml", LANGUAGES, vault.config()?.language);
    if let Some(bytes) = atomic::read(&vault.path(&words))? {
        atomic::create(&copy.path(&words), &bytes)?;
    }
    pass::rehearse(RunContext { vault: &copy, ..context }).map(|()| WORKS.to_owned())
}

/// Writes what an output can get without a job that names it.
fn letters(opened: &OpenedVault) -> Result<()> {
    let outputs = &opened.studio.config.outputs;
    if !outputs.is_empty() {
        Writer::open(&opened.vault, opened.now)?.digest(None, None)?;
    }
    if outputs.iter().any(|output| output.alerts) {
        let templates = opened.templates(None)?;
        opened.worded(opened.now, |page| alert::write(&templates, page, &Assessment::of(page.view).alarms(None)))?;
    }
    let of_clients = opened.studio.config.projects.iter().map(|project| &project.language);
    for code in outputs.iter().map(|output| &output.language).chain(of_clients).flatten() {
        opened.templates(Some(code))?;
    }
    Ok(())
}

fn clock(opened: &OpenedVault) -> Option<Finding> {
    let days: Vec<_> = check::days_to_come(&opened.journals, opened.today()).collect();
    let (journals, last) = (count(days.len(), "journal"), days.last()?);
    let text = format!("the vault has {journals} for the future, up to {last}; {}", check::IF_NOT_COME);
    Some(Finding::new("clock", Level::Warning, text))
}

fn reader(opened: &OpenedVault) -> Result<String> {
    let settings = &opened.studio.config.reader;
    if !settings.is_model() {
        let options = ReadOptions { vault: &opened.vault, today: opened.today(), rereads: false };
        opened
            .archived(|archive| ReaderPipeline::new(&opened.studio, archive, &Cache::default(), options).map(drop))?;
        return Ok(format!("{} is ready, and reads English", settings.r#type.name()));
    }
    llm::try_out(&mut Model::new(settings, &opened.vault, opened.today()))
        .map_err(|failure| anyhow!("{}; until it is mended, the built-in reader stands in", failure.in_full()))?;
    let name = settings.model.as_deref().or(settings.preset.map(Preset::program));
    Ok(format!("{} answers", name.unwrap_or("the command")))
}

fn source(context: RunContext, opened: &mut OpenedVault, settings: &SourceSettings) -> Vec<Finding> {
    let subject = format!("source {}", settings.name);
    let report = Archive::open(context.vault, &opened.studio.config.zone, false)
        .and_then(|archive| pass::try_source(context, settings, &mut opened.studio, &opened.journals, &archive));
    let report = match report {
        Ok(report) => report,
        Err(cause) => return vec![Finding::of(&subject, Err(cause))],
    };
    let mut faults: Vec<String> = report.troubles.into_values().chain(report.faults).collect();
    faults.sort();
    faults.dedup();
    let mut names: Vec<String> = report.read.into_values().collect();
    names.sort();
    let works = match names.len() {
        0 => (faults.is_empty() && report.failure.is_none()).then(|| "it can be read".to_owned()),
        1..=NAMED => Some(format!("it reads {}", names.join(", "))),
        all => Some(format!("it reads {} and {} more", names[..NAMED].join(", "), all - NAMED)),
    };
    let found = works.into_iter().map(|text| (Level::Ok, text));
    let found = found.chain(report.failure.into_iter().chain(faults).map(|text| (Level::Fault, text)));
    let advice = report.advice.into_iter().chain(report.gaps.into_iter().map(|gap| gap.cause));
    let found = found.chain(advice.map(|text| (Level::Warning, text)));
    found.map(|(level, text)| Finding::new(&subject, level, text)).collect()
}
