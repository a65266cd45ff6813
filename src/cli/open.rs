use anyhow::Result;

use super::{Context, Status, date, terminal::gist};
use crate::{
    action::{find_person, find_project},
    ledger::Standing,
    model::{Date, Entry, words::count},
};

/// List the open threads: requests, promises, deadlines and blockers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook open --as-of 2026-05-13")]
pub struct Args {
    /// As they stood at the end of this day
    #[arg(long, value_name = "DATE", value_parser = date)]
    as_of: Option<Date>,
    /// Only this project's
    #[arg(long)]
    project: Option<String>,
    /// Only what this person was asked for or has promised
    #[arg(long)]
    person: Option<String>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let opened = context.open()?;
        let config = &opened.studio.config;
        let project = self.project.map(|name| find_project(config, &name)).transpose()?;
        let person = self.person.map(|name| find_person(&opened, &name)).transpose()?;
        opened.as_at(self.as_of.map_or(opened.now, |day| config.zone.end_of(day)), |view| {
            let mut open = if context.json { view.unclosed() } else { view.open() };
            open.retain(|standing| person.is_none() || standing.thread.owner() == person.as_deref());
            open.retain(|standing| project.is_none_or(|project| standing.thread.project() == Some(&project.id)));
            let line = |standing: &Standing| {
                let thread = standing.thread;
                let entry = Entry { due: thread.due, sure: thread.is_sure(), ..thread.first().clone() };
                let unread = standing
                    .unread_since
                    .map_or(String::new(), |since| format!(" (not read since {})", since.date_naive()));
                format!(
                    "{:11} {:>8}  {}{unread}\n",
                    standing.state.name(),
                    count(standing.days, "day"),
                    gist(&entry, config)
                )
            };
            let mut worst_first = open.clone();
            worst_first.sort_by_key(|standing| (!standing.thread.is_sure(), standing.state));
            context.print(&open, || {
                if open.is_empty() { "Nothing is open.".to_owned() } else { worst_first.iter().map(line).collect() }
            })
        })
    }
}
