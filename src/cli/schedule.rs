use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use serde::Serialize;
use serde_json::json;

use super::{Context, Status, layout::in_columns, terminal::tame};
use crate::{
    atomic,
    model::Time,
    schedule::{
        self, Agenda, Job, READY, Schedules, Work,
        export::{self, System, Unit},
    },
};

/// List the scheduled jobs, add ready ones, or hand them to the system's scheduler
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook schedule list\n  daybook schedule add weekly\n  \
    daybook schedule export systemd --into ~/.config/systemd/user")]
pub struct Args {
    #[command(subcommand)]
    verb: Option<Verb>,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Show each job's next run and its last
    #[command(after_help = "Example:\n  daybook schedule list")]
    List,
    /// Copy a ready schedule into the vault
    #[command(after_help = "Example:\n  daybook schedule add default")]
    Add {
        #[arg(value_parser = PossibleValuesParser::new(READY.map(|(name, _)| name)))]
        name: String,
    },
    /// Print units that run the jobs without the daemon
    #[command(after_help = "Example:\n  daybook schedule export systemd --into ~/.config/systemd/user")]
    Export {
        system: System,
        /// Keep the daemon running instead (systemd and launchd)
        #[arg(long)]
        daemon: bool,
        /// Save the units in this folder
        #[arg(long, value_name = "DIR")]
        into: Option<PathBuf>,
    },
    /// Make this copy of the vault the one that polls and sends
    #[command(after_help = "Example:\n  daybook schedule take-over")]
    TakeOver,
}

#[derive(Serialize)]
struct Listed<'a> {
    name: &'a str,
    file: &'a str,
    cron: &'a str,
    run: Work,
    send: &'a [String],
    next: Option<Time>,
    /// The slot that it would run for now.
    owed: Option<Time>,
    last_run: Option<Time>,
    error: Option<&'a str>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        match self.verb.unwrap_or(Verb::List) {
            Verb::List => list(context),
            Verb::Add { name } => {
                let outcome = schedule::add(context.for_pass(), &name)?;
                let path = context.path(&outcome.value);
                context.finish(outcome.totals, &json!({"path": path}), || path.clone())
            }
            Verb::Export { system, daemon, into } => {
                let config = context.vault.config()?;
                Schedules { vault: &context.vault, config: &config, now: context.now }.load()?;
                show(context, &export::units(system, &context.vault, &config, daemon)?, into.as_deref())
            }
            Verb::TakeOver => {
                let outcome = schedule::take_over(context.for_pass())?;
                let text = match outcome.value {
                    true => {
                        "This copy now polls and sends. Stop the other's daemon or timer: it learns of this only by pulling."
                    }
                    false => "This copy polls and sends already.",
                };
                context.finish(outcome.totals, &json!({"changed": outcome.value}), || text.to_owned())
            }
        }
    }
}

fn list(context: &Context) -> Result<Status> {
    let (config, agenda, now) = (&context.vault.config()?, Agenda::peek(&context.vault)?, context.now);
    let jobs = Schedules { vault: &context.vault, config, now }.load()?;
    let mut listed: Vec<Listed> = Vec::new();
    for job @ Job { name, file, line, run, send, .. } in &jobs {
        let (next, owed, record) = (job.next_slot(config, now), agenda.owed_slot(job, config, now), agenda.record(job));
        let last_run = record.and_then(|record| record.last_run).map(|at| config.zone.local(at));
        let error = record.and_then(|record| record.trouble.as_deref());
        listed.push(Listed { name, file, cron: line, run: *run, send, next, owed, last_run, error });
    }
    listed.sort_by_key(|job| job.next);
    context.print(&listed, || match listed.is_empty() {
        true => "No job is scheduled; add some with `daybook schedule add default`.".to_owned(),
        false => tame(&format!("{}Times are in {}.", table(&listed), config.zone.name())),
    })
}

fn table(jobs: &[Listed]) -> String {
    let when = |at: Time| at.format("%a %-d %b %H:%M").to_string();
    let row = |job: &Listed| {
        let last = match (job.error, job.owed) {
            (Some(error), _) => format!("failed: {}", error.lines().next().unwrap_or_default()),
            (None, Some(owed)) => format!("owed for {}", when(owed)),
            (None, None) => job.last_run.map_or("not yet".to_owned(), when),
        };
        vec![
            job.next.map(when).unwrap_or_default(),
            job.name.to_owned(),
            job.cron.to_owned(),
            job.send.join(", "),
            last,
        ]
    };
    let heading = ["Next run", "Job", "Cron", "Sends to", "Last run"].map(str::to_owned);
    let rows: Vec<_> = [heading.to_vec()].into_iter().chain(jobs.iter().map(row)).collect();
    in_columns(&rows).join("\n") + "\n"
}

fn show(context: &Context, units: &[Unit], folder: Option<&Path>) -> Result<Status> {
    let mut texts = Vec::new();
    for Unit { name, text } in units {
        texts.push(match folder.map(|folder| folder.join(name)) {
            Some(path) => atomic::create(&path, text.as_bytes()).map(|()| path.display().to_string())?,
            None if units.len() > 1 => format!("# ----- {name} -----\n{text}"),
            None => text.clone(),
        });
    }
    context.print(&units, || texts.join("\n"))
}
