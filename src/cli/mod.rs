//! Parses the command line, calls the library and prints. One file a verb.

mod accept;
mod agent;
mod ask;
mod billing;
mod chase;
mod check;
mod close;
mod completions;
mod daemon;
mod demo;
mod doctor;
mod due;
mod entries;
mod export;
mod fix;
mod forget;
mod handoff;
mod import;
mod incident;
mod init;
mod layout;
mod man;
mod mcp;
mod messages;
mod note;
mod open;
mod problems;
mod rebuild;
mod release;
mod review;
mod run;
mod schedule;
mod search;
mod send;
mod serve;
mod setup;
mod show;
mod snooze;
mod templates;
mod terminal;
mod undo;
mod update;

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Result, ensure};
use chrono::{TimeDelta, Utc};
use clap::{Parser, Subcommand};
use serde::Serialize;

use crate::{
    action::{self, OpenedVault},
    model::{Date, Time, is_writable},
    pass::{RunContext, Totals},
    vault::Vault,
};
use terminal::Terminal;

/// Turns a studio's work chats into daily journals, trackers and incident reviews
#[derive(Parser)]
#[command(
    name = "daybook",
    version,
    after_help = "Examples:\n  daybook demo\n  daybook import export.zip\n  daybook show"
)]
struct Cli {
    #[command(subcommand)]
    verb: Verb,
    /// The vault [default: the nearest folder above with a daybook.yaml or agents' notes, else ./daybook]
    #[arg(long, global = true, env = "DAYBOOK_VAULT", value_name = "DIR", help_heading = "Global options")]
    vault: Option<PathBuf>,
    /// Act as if it were this moment, such as 2026-05-14T08:30:00+02:00
    #[arg(long, global = true, env = "DAYBOOK_NOW", value_name = "RFC3339", value_parser = moment, help_heading = "Global options")]
    now: Option<Time>,
    /// Print the result as one JSON value
    #[arg(long, global = true, help_heading = "Global options")]
    json: bool,
}

#[derive(Subcommand)]
enum Verb {
    Demo(demo::Args),
    Init(init::Args),
    Import(import::Args),
    Setup(setup::Args),
    Run(run::Args),
    Show(show::Args),
    Serve(serve::Args),
    Ask(ask::Args),
    Search(search::Args),
    Problems(problems::Args),
    Open(open::Args),
    Entries(entries::Args),
    Messages(messages::Args),
    Incident(incident::Args),
    Billing(billing::Args),
    Export(export::Args),
    Handoff(handoff::Args),
    Update(update::Args),
    Chase(chase::Args),
    Send(send::Args),
    Daemon(daemon::Args),
    Schedule(schedule::Args),
    Fix(fix::Args),
    Close(close::Args),
    Undo(undo::Args),
    Snooze(snooze::Args),
    Note(note::Args),
    Review(review::Args),
    Release(release::Args),
    Forget(forget::Args),
    Rebuild(rebuild::Args),
    Check(check::Args),
    Templates(templates::Args),
    Doctor(doctor::Args),
    Accept(accept::Args),
    Completions(completions::Args),
    Man(man::Args),
    Agent(agent::Args),
    Mcp(mcp::Args),
}

/// How a command ended, as its exit status. Wrong usage, which is 2, never gets this far.
#[derive(Clone, Copy)]
enum Status {
    Done = 0,
    Failed = 1,
    Partial = 3,
}

/// What every verb is given.
struct Context {
    vault: Vault,
    /// Whether the user named the vault, rather than leaving it to be found.
    is_vault_named: bool,
    now: Time,
    /// How far that is from the machine's clock.
    shift: TimeDelta,
    json: bool,
    terminal: Terminal,
}

/// Runs the `daybook` command with this process's arguments.
pub fn main() -> ExitCode {
    if let Some(status) = crate::source::pdf::convert_if_asked() {
        return status;
    }
    let Cli { verb, vault, now, json } = Cli::parse();
    let status = Context::new(vault, now, json).and_then(|context| verb.run(&context));
    let status = status.unwrap_or_else(|error| terminal::report(&error));
    ExitCode::from(status as u8)
}

impl Verb {
    fn run(self, context: &Context) -> Result<Status> {
        match self {
            Verb::Demo(args) => args.run(context),
            Verb::Init(args) => args.run(context),
            Verb::Import(args) => args.run(context),
            Verb::Setup(args) => args.run(context),
            Verb::Run(args) => args.run(context),
            Verb::Show(args) => args.run(context),
            Verb::Serve(args) => args.run(context),
            Verb::Ask(args) => args.run(context),
            Verb::Chase(args) => args.run(context),
            Verb::Search(args) => args.run(context),
            Verb::Problems(args) => args.run(context),
            Verb::Open(args) => args.run(context),
            Verb::Entries(args) => args.run(context),
            Verb::Messages(args) => args.run(context),
            Verb::Incident(args) => args.run(context),
            Verb::Export(args) => args.run(context),
            Verb::Handoff(args) => args.run(context),
            Verb::Update(args) => args.run(context),
            Verb::Send(args) => args.run(context),
            Verb::Daemon(args) => args.run(context),
            Verb::Schedule(args) => args.run(context),
            Verb::Fix(args) => args.run(context),
            Verb::Close(args) => args.run(context),
            Verb::Snooze(args) => args.run(context),
            Verb::Undo(args) => args.run(context),
            Verb::Billing(args) => args.run(context),
            Verb::Note(args) => args.run(context),
            Verb::Review(args) => args.run(context),
            Verb::Release(args) => args.run(context),
            Verb::Forget(args) => args.run(context),
            Verb::Rebuild(args) => args.run(context),
            Verb::Check(args) => args.run(context),
            Verb::Templates(args) => args.run(context),
            Verb::Doctor(args) => args.run(context),
            Verb::Accept(args) => args.run(context),
            Verb::Completions(args) => args.run(context),
            Verb::Man(args) => args.run(context),
            Verb::Agent(args) => args.run(context),
            Verb::Mcp(args) => args.run(context),
        }
    }
}

impl Context {
    fn new(named: Option<PathBuf>, now: Option<Time>, json: bool) -> Result<Context> {
        let (is_vault_named, vault) = (named.is_some(), Vault::find(named)?);
        vault.close_private();
        let real = Utc::now().fixed_offset();
        let now = now.or_else(|| action::demo::clock(&vault)).unwrap_or(real);
        Ok(Context { vault, is_vault_named, now, shift: now - real, json, terminal: Terminal::new() })
    }

    fn for_pass(&self) -> RunContext<'_> {
        RunContext { vault: &self.vault, now: self.now, reporter: &self.terminal }
    }

    fn open(&self) -> Result<OpenedVault> {
        OpenedVault::open(&self.vault, self.now)
    }

    /// The path of one of the vault's files, as the user would type it.
    fn path(&self, relative: &str) -> String {
        let path = self.vault.path(relative);
        let here = std::env::current_dir().ok().filter(|_| !self.is_vault_named);
        here.and_then(|here| path.strip_prefix(here).ok()).unwrap_or(&path).display().to_string()
    }

    /// Prints a command's result: the value with `--json`, and else the text.
    fn print(&self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<Status> {
        self.terminal.print(&if self.json { serde_json::to_string_pretty(value)? } else { text() })?;
        Ok(Status::Done)
    }

    /// The same for a command that ran a pass.
    fn finish(&self, totals: Totals, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<Status> {
        self.print(value, text).map(|done| if totals.is_partial { Status::Partial } else { done })
    }
}

fn moment(text: &str) -> Result<Time, String> {
    let at = Time::parse_from_rfc3339(text).ok().filter(|at| is_writable(at.date_naive()) && at.timestamp() >= 86_400);
    at.ok_or_else(|| "write a time with its offset, such as 2026-05-14T08:30:00+02:00".to_owned())
}

fn date(text: &str) -> Result<Date, String> {
    crate::journal::line::parse_date(text).map_err(|cause| cause.to_string())
}

/// The days that a listing covers.
#[derive(clap::Args)]
struct Period {
    /// From this day on
    #[arg(long, value_name = "DATE", value_parser = date)]
    since: Option<Date>,
    /// Up to and including this day
    #[arg(long, value_name = "DATE", value_parser = date)]
    until: Option<Date>,
}

impl Period {
    /// Fails for one that is backwards, whose empty listing would pass for a quiet time.
    fn check(&self) -> Result<()> {
        ensure!(self.since.is_none_or(|since| self.has(since)), "--since is after --until; swap them");
        Ok(())
    }

    fn has(&self, day: Date) -> bool {
        self.since.is_none_or(|since| day >= since) && self.until.is_none_or(|until| day <= until)
    }
}
