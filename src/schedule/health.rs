//! What `doctor` says about the schedules and the outputs. Nothing is posted and nothing is pinged.

use anyhow::{Result, anyhow};
use chrono::Datelike;

use super::{Agenda, Job, Schedules, Work, limit, next_up, round::GRACE, when};
use crate::{
    action::{
        OpenedVault,
        doctor::{Finding, Level},
        incident,
        letter::{self, Writer},
    },
    config::{ALL_OUTPUTS, Output},
    deliver::{
        self, Address,
        outbox::{Outbox, OutputQueue},
        ping,
    },
    model::words::count,
    pass::RunContext,
    vault::sender::{self, Sender},
};

const START: &str = "start `daybook daemon`, or call `daybook run due` from a timer";

/// Nothing if the vault does not open, which is a finding already.
pub fn findings(context: RunContext) -> Vec<Finding> {
    let Ok(opened) = OpenedVault::open(context.vault, context.now) else { return Vec::new() };
    let (vault, config) = (&opened.vault, &opened.studio.config);
    let mut findings = schedules(&opened).unwrap_or_else(|cause| vec![Finding::of("schedules", Err(cause))]);
    if let Err(cause) = sender::refuse_if_elsewhere(vault) {
        let level = if Sender::of(vault).is_ok() { Level::Warning } else { Level::Fault };
        findings.push(Finding::new("sender", level, format!("{cause:#}")));
        return findings;
    }
    findings.extend(config.outputs.iter().map(|to| Finding::of(&format!("output {}", to.name), output(&opened, to))));
    findings.extend(waiting(&opened).unwrap_or_else(|cause| vec![Finding::of("outbox", Err(cause))]));
    let url = ping::url(config, &vault.root).transpose();
    findings.extend(url.map(|url| Finding::of("ping", url.map(|_| "its URL is set".to_owned()))));
    findings
}

fn schedules(opened: &OpenedVault) -> Result<Vec<Finding>> {
    let (config, now) = (&opened.studio.config, opened.now);
    let jobs = Schedules { vault: &opened.vault, config, now }.load()?;
    let agenda = Agenda::peek(&opened.vault)?;
    limit::of_a_round()?;
    let mut findings = vec![match next_up(&jobs, config, now) {
        Some(next) => Finding::new("schedules", Level::Ok, format!("{}; {next}", count(jobs.len(), "job"))),
        None => Finding::new("schedules", Level::Ok, "there is none; `daybook schedule add` has ready ones"),
    }];
    let writer = Writer::open(&opened.vault, now).ok();
    let would_fail = |job| try_writing(writer.as_ref()?, job).err().map(|cause| format!("it would fail: {cause:#}"));
    let faults = jobs.iter().filter_map(|job| Some((job, fault(opened, &agenda, job).or_else(|| would_fail(job))?)));
    findings.extend(faults.map(|(job, text)| Finding::new(&format!("job {}", job.name), Level::Fault, text)));
    if jobs.iter().all(|job| job.run.stage().is_none()) {
        let text = |last| format!("a pass is overdue: the last journal is for {last}; run `daybook run update`");
        findings.extend(opened.stopped_after().map(|last| Finding::new("passes", Level::Fault, text(last))));
    }
    Ok(findings)
}

/// Writes the review or the letters that a job would, and drops them.
fn try_writing(writer: &Writer, job: &Job) -> Result<()> {
    let OpenedVault { studio, now, .. } = &writer.opened;
    for project in job.projects(&studio.config).into_iter().filter(|_| job.run == Work::Incident) {
        let request = incident::Request { project: project.id.clone(), ..incident::Request::default() };
        incident::compose(&writer.opened, &request)?;
    }
    let is_named = |output: &&Output| job.send.iter().any(|name| *name == output.name || name == ALL_OUTPUTS);
    for topic in job.topics(&studio.config, *now) {
        let mut outputs = studio.config.outputs.iter().filter(is_named);
        if let Some(output) = outputs.find(|output| letter::may_get(output, &topic).is_ok()) {
            writer.write(output, &topic, &OutputQueue::default())?;
        }
    }
    Ok(())
}

/// Where this copy has never run the job, as in a clone, the journals tell whether some copy has.
fn fault(opened: &OpenedVault, agenda: &Agenda, job: &Job) -> Option<String> {
    let (config, late) = (&opened.studio.config, opened.now - GRACE);
    let record = agenda.record(job).filter(|_| sender::refuse_if_elsewhere(&opened.vault).is_ok());
    if let Some(trouble) = record.and_then(|record| record.trouble.as_ref()) {
        return Some(format!("it fails: {trouble}"));
    }
    let slot = match record {
        Some(_) => agenda.owed_since(job, config, opened.now).filter(|&slot| slot <= late)?,
        None => {
            let (&day, &reached) = opened.journals.stages.range(..=opened.today()).next_back()?;
            let done_to = if reached >= job.run.stage()? { config.zone.end_of(day) } else { config.zone.start_of(day) };
            job.next_slot(config, done_to).filter(|&slot| slot <= late)?
        }
    };
    let year = if slot.year() == opened.now.year() { String::new() } else { format!(" in {}", slot.year()) };
    Some(format!("it is overdue since {}{year}; {START}", when(slot)))
}

fn output(opened: &OpenedVault, output: &Output) -> Result<String> {
    let tried = deliver::platform(output).probe(Address { output, folder: &opened.vault.root });
    tried.map(str::to_owned).map_err(|failure| anyhow!(failure.cause))
}

fn waiting(opened: &OpenedVault) -> Result<Vec<Finding>> {
    let (config, mut outbox) = (&opened.studio.config, Outbox::peek(&opened.vault)?);
    let mut findings = Vec::new();
    for output in &config.outputs {
        for letter in &outbox.queue(&output.name).waiting {
            let Some(trouble) = &letter.trouble else { continue };
            let since = when(config.zone.local(letter.since));
            let text = format!("the {} has waited since {since}: {trouble}", letter.topic.name());
            findings.push(Finding::new(&format!("output {}", output.name), Level::Fault, text));
        }
    }
    Ok(findings)
}
