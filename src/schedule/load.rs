//! Reads `schedules/*.yaml`, and turns each mistake into a file, a line and a mend.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail};
use croner::{
    Cron,
    parser::{CronParser, FixedTimeRule},
};
use serde::Deserialize;

use super::job::{Job, Work};
use crate::{
    action::{find_project, letter},
    config::{self, ALL_OUTPUTS, Config},
    model::{Diagnostic, Time},
    text,
    vault::{Vault, layout::SCHEDULES},
    yaml,
};

/// Files' contents by their path from the vault's root.
pub type Texts = BTreeMap<String, String>;

/// Reads schedules, and checks them against the settings at a moment.
pub struct Schedules<'a> {
    pub vault: &'a Vault,
    pub config: &'a Config,
    pub now: Time,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default, deserialize_with = "config::or_empty")]
    jobs: Vec<Written>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: String,
    cron: String,
    run: Work,
    #[serde(default, deserialize_with = "config::one_or_list")]
    send: Vec<String>,
    project: Option<String>,
    #[serde(default)]
    days_off: bool,
}

/// The paths of the vault's schedules, in order. What an editor leaves beside them is left out.
pub fn paths(vault: &Vault) -> Result<Vec<String>> {
    let folder = vault.path(SCHEDULES);
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let listing = std::fs::read_dir(&folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let names = listing.flatten().filter_map(|found| found.file_name().into_string().ok());
    let names = names.filter(|name| !name.starts_with('.') && (name.ends_with(".yaml") || name.ends_with(".yml")));
    let mut paths: Vec<String> = names.map(|name| format!("{SCHEDULES}/{name}")).collect();
    paths.sort();
    Ok(paths)
}

impl Schedules<'_> {
    /// Every job in the vault, checked against the settings.
    pub fn load(&self) -> Result<Vec<Job>> {
        let read = |path: String| self.check(&path, &text::read(&self.vault.path(&path))?);
        Ok(paths(self.vault)?.into_iter().map(read).collect::<Result<Vec<_>>>()?.concat())
    }

    /// The jobs of files that were good once. One that no longer fits the settings fails when it runs.
    pub fn trust(&self, texts: &Texts) -> Result<Vec<Job>> {
        let jobs = texts.iter().map(|(path, source)| self.parse(path, source, false));
        Ok(jobs.collect::<Result<Vec<_>>>()?.concat())
    }

    pub fn check(&self, path: &str, source: &str) -> Result<Vec<Job>> {
        self.parse(path, source, true)
    }

    fn parse(&self, path: &str, source: &str, must_fit: bool) -> Result<Vec<Job>> {
        let shown = self.vault.path(path).display().to_string();
        let file = yaml::File { path: &shown, text: source, manual: "docs/schedules.md" };
        file.measure()?;
        let written: Option<File> = serde_yaml::from_str(source).map_err(|error| explain(&error, &file))?;
        let mut jobs = Vec::<Job>::new();
        for Written { name, cron: line, run, send, project, days_off } in written.unwrap_or_default().jobs {
            let place = format!("jobs/{}", jobs.len());
            let at = |key: &str, cause| file.fault(&format!("{place}/{key}"), format!("the job `{name}`: {cause:#}"));
            let cron = parse_cron(&line).map_err(|cause| at("cron", cause))?;
            let job = Job { name: name.clone(), file: path.to_owned(), cron, line, run, send, project, days_off };
            if jobs.iter().any(|other| other.name == name) {
                bail!(at("name", anyhow!("its name is used twice; rename one")));
            }
            if must_fit {
                self.fit(&job, at)?;
            }
            jobs.push(job);
        }
        Ok(jobs)
    }

    /// `at` places a mistake by its key in the job.
    fn fit(&self, job: &Job, at: impl Fn(&str, anyhow::Error) -> Diagnostic) -> Result<(), Diagnostic> {
        let config = self.config;
        let fault = |key: &str, cause: &str| Err(at(key, anyhow!("{cause}")));
        if job.next_slot(config, self.now).is_none() {
            return match config.zone.next_match(&job.cron, self.now) {
                Some(_) => fault("cron", "it falls only on days off; add `days_off: true`, or change `workdays`"),
                None => fault("cron", "its day never comes; check the day and the month"),
            };
        }
        match (job.run, &job.project) {
            (Work::Incident, _) if !job.send.is_empty() => return fault("send", "a review is not sent; remove `send`"),
            (Work::Week | Work::ClientUpdate, _) if job.send.is_empty() => {
                return fault("run", "it has nowhere to go; add `send: [all]`, or name outputs");
            }
            (Work::Incident | Work::ClientUpdate, Some(id)) => {
                let found = find_project(config, id).map_err(|cause| at("project", cause))?;
                if found.id != *id {
                    return fault("project", &format!("write the project's id, `{}`", found.id));
                }
            }
            (_, Some(_)) => return fault("project", "it has no use for `project`; give its output `projects` instead"),
            (_, None) => {}
        }
        let topics = job.topics(config, self.now);
        for (nth, name) in job.send.iter().enumerate() {
            if name == ALL_OUTPUTS || config.awaits_output(name) {
                continue;
            }
            let refused = |cause| at(&format!("send/{nth}"), cause);
            let output = letter::find_output(config, name).map_err(refused)?;
            // With no project named, an output need take only some of them.
            let mut refusals: Vec<_> = topics.iter().filter_map(|topic| letter::may_get(output, topic).err()).collect();
            if refusals.len() == topics.len()
                && let Some(cause) = refusals.pop()
            {
                return Err(refused(cause));
            }
        }
        Ok(())
    }
}

fn parse_cron(line: &str) -> Result<Cron> {
    const HINT: &str = "write minute, hour, day, month and weekday, such as \"30 8 * * mon-fri\"";
    let fields = line.split_whitespace().count();
    if !(5..=6).contains(&fields) && !line.starts_with('@') {
        bail!("the cron line `{line}` has {}; {HINT}", crate::model::words::count(fields, "field"));
    }
    let parser = CronParser::builder().fixed_time_rule(FixedTimeRule::NoWildcard).sloppy_ranges(true).build();
    parser.parse(line).map_err(|cause| {
        anyhow!("the cron line `{line}` is wrong ({}); {HINT}", cause.to_string().trim_end_matches('.'))
    })
}

/// YAML takes a bare star for an alias, and a comma in braces for the end of a value.
fn explain(error: &serde_yaml::Error, file: &yaml::File) -> Diagnostic {
    let fault = file.explain(error);
    let line = file.text.lines().nth(fault.line.saturating_sub(1)).unwrap_or_default();
    let cron = line.split_once("cron:").map(|(_, value)| value.trim_start());
    let is_cut = |value: &str| value.split(',').next().is_some_and(|first| first.split_whitespace().count() < 5);
    if cron.is_some_and(|value| !value.starts_with(['"', '\'']) && (value.starts_with(['*', '@']) || is_cut(value))) {
        return Diagnostic::of(file.path, fault.line, "put the cron line in quotes, such as \"30 8 * * mon-fri\"");
    }
    fault
}
