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
    model::Time,
    text,
    vault::{Vault, layout::SCHEDULES},
    yaml,
};

/// Files' contents by their path from the vault's root.
pub type Texts = BTreeMap<String, String>;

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

/// The text to look for a mistake's line by, and what is wrong.
type Fault = (String, anyhow::Error);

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
        let jobs = texts.iter().map(|(path, source)| self.parse(path, source, |_| Ok(())));
        Ok(jobs.collect::<Result<Vec<_>>>()?.concat())
    }

    pub fn check(&self, path: &str, source: &str) -> Result<Vec<Job>> {
        self.parse(path, source, |job| self.fit(job))
    }

    fn parse(&self, path: &str, source: &str, fit: impl Fn(&Job) -> Result<(), Fault>) -> Result<Vec<Job>> {
        let shown = self.vault.path(path).display().to_string();
        yaml::measure(source).map_err(|runaway| anyhow!("{shown}{}", runaway.explain()))?;
        let file: Option<File> =
            serde_yaml::from_str(source).map_err(|error| anyhow!("{shown}{}", explain(&error, source)))?;
        let (mut jobs, mut from) = (Vec::<Job>::new(), 0);
        for Written { name, cron: line, run, send, project, days_off } in file.unwrap_or_default().jobs {
            let named_on = lines_with(source, &format!("name: {name}")).find(|&line| line >= from).unwrap_or(from);
            let opens_job = |&(_, text): &(usize, &str)| text.trim_start().starts_with('-') || text.contains('{');
            let start = source.lines().enumerate().take(named_on + 1).filter(opens_job).last().map_or(0, |(at, _)| at);
            let at_line = |(near, cause): Fault| {
                let line = lines_with(source, &near).find(|&line| line >= start);
                anyhow!("{shown}:{}: the job `{name}`: {cause:#}", line.unwrap_or(named_on) + 1)
            };
            let cron = parse_cron(&line).map_err(|cause| at_line((line.clone(), cause)))?;
            let job = Job { name: name.clone(), file: path.to_owned(), cron, line, run, send, project, days_off };
            if jobs.iter().any(|other| other.name == name) {
                return Err(at_line((format!("name: {name}"), anyhow!("its name is used twice; rename one"))));
            }
            fit(&job).map_err(at_line)?;
            jobs.push(job);
            from = named_on + usize::from(lines_with(source, "name").any(|line| line > named_on));
        }
        Ok(jobs)
    }

    fn fit(&self, job: &Job) -> Result<(), Fault> {
        let config = self.config;
        let fault = |near: &str, cause: &str| Err((near.to_owned(), anyhow!("{cause}")));
        if job.next_slot(config, self.now).is_none() {
            return match config.zone.next_match(&job.cron, self.now) {
                Some(_) => fault(&job.line, "it falls only on days off; add `days_off: true`, or change `workdays`"),
                None => fault(&job.line, "its day never comes; check the day and the month"),
            };
        }
        match (job.run, &job.project) {
            (Work::Incident, _) if !job.send.is_empty() => return fault("send", "a review is not sent; remove `send`"),
            (Work::Week | Work::ClientUpdate, _) if job.send.is_empty() => {
                return fault("run", "it has nowhere to go; add `send: [all]`, or name outputs");
            }
            (Work::Incident | Work::ClientUpdate, Some(id)) => {
                let found = find_project(config, id).map_err(|cause| (id.clone(), cause))?;
                if found.id != *id {
                    return fault(id, &format!("write the project's id, `{}`", found.id));
                }
            }
            (_, Some(_)) => return fault("project", "it has no use for `project`; give its output `projects` instead"),
            (_, None) => {}
        }
        let topics = job.topics(config, self.now);
        for name in job.send.iter().filter(|name| *name != ALL_OUTPUTS && !config.awaits_output(name)) {
            let output = letter::find_output(config, name).map_err(|cause| (name.clone(), cause))?;
            // With no project named, an output need take only some of them.
            let mut refusals: Vec<_> = topics.iter().filter_map(|topic| letter::may_get(output, topic).err()).collect();
            if let Some(cause) = (refusals.len() == topics.len()).then(|| refusals.pop()).flatten() {
                return Err((name.clone(), cause));
            }
        }
        Ok(())
    }
}

fn parse_cron(line: &str) -> Result<Cron> {
    const MEND: &str = "write minute, hour, day, month and weekday, such as \"30 8 * * mon-fri\"";
    let fields = line.split_whitespace().count();
    if !(5..=6).contains(&fields) && !line.starts_with('@') {
        bail!("the cron line `{line}` has {}; {MEND}", crate::model::words::count(fields, "field"));
    }
    let parser = CronParser::builder().fixed_time_rule(FixedTimeRule::NoWildcard).sloppy_ranges(true).build();
    parser.parse(line).map_err(|cause| {
        anyhow!("the cron line `{line}` is wrong ({}); {MEND}", cause.to_string().trim_end_matches('.'))
    })
}

/// The indices of the lines that hold these words, outside comments.
fn lines_with<'s>(source: &'s str, words: &str) -> impl Iterator<Item = usize> + use<'s> {
    let words = words.to_owned();
    let has_words = move |line: &str| {
        let line = line.split(" #").next().unwrap_or_default().replace(['"', '\''], "");
        let is_edge = |c: Option<char>| c.is_none_or(|c| !c.is_alphanumeric() && !"-_".contains(c));
        let is_whole =
            |at: usize| is_edge(line[..at].chars().next_back()) && is_edge(line[at + words.len()..].chars().next());
        !line.starts_with('#') && line.match_indices(&words).any(|(at, _)| is_whole(at))
    };
    source.lines().enumerate().filter(move |(_, line)| has_words(line)).map(|(index, _)| index)
}

/// YAML takes a bare star for an alias, and a comma in braces for the end of a value.
fn explain(error: &serde_yaml::Error, source: &str) -> String {
    let line = error.location().and_then(|at| Some((at.line(), source.lines().nth(at.line().checked_sub(1)?)?)));
    let is_bare = |(_, text): &(usize, &str)| {
        let value = text
            .split_once("cron:")
            .map(|(_, value)| value.trim_start())
            .filter(|value| !value.starts_with(['"', '\'']));
        let is_cut = |value: &str| value.split(',').next().is_some_and(|first| first.split_whitespace().count() < 5);
        value.is_some_and(|value| value.starts_with(['*', '@']) || is_cut(value))
    };
    match line.filter(is_bare) {
        Some((number, _)) => format!(":{number}: put the cron line in quotes, such as \"30 8 * * mon-fri\""),
        None => config::explain(error).to_string().replace("docs/configuration.md", "docs/schedules.md"),
    }
}
