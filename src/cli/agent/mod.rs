//! `daybook agent`: the coding agents' memory. One file a verb.

mod brief;
mod capture;
mod file;
mod forget;
mod hook;
mod init;
mod jot;
mod mirror;
mod open;
mod pin;
mod prune;
mod remember;
mod retro;
mod setup;
mod sleep;
mod stale;
mod statusline;
mod sync;

use anyhow::{Context as _, Result};

use super::{Context, Status};
use crate::{agent::Memory, pass::Reporter, text};

/// Keep one memory for Claude Code, Codex, Gemini and the people who work with them
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook agent init\n  daybook agent brief\n  \
    daybook agent remember decision \"Retries live in the client, not in its callers\"")]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {
    Init(init::Args),
    Brief(brief::Args),
    Open(open::Args),
    Remember(Box<remember::Args>),
    Jot(jot::Args),
    File(file::Args),
    Pin(pin::Args),
    Stale(stale::Args),
    Prune(prune::Args),
    Sleep(sleep::Args),
    Statusline(statusline::Args),
    Mirror(mirror::Args),
    Sync(sync::Args),
    Capture(capture::Args),
    Forget(forget::Args),
    Setup(setup::Args),
    Hook(hook::Args),
    Retro(retro::Args),
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        match self.verb {
            Verb::Init(args) => args.run(context),
            Verb::Brief(args) => args.run(context),
            Verb::Open(args) => args.run(context),
            Verb::Remember(args) => args.run(context),
            Verb::Jot(args) => args.run(context),
            Verb::File(args) => args.run(context),
            Verb::Pin(args) => args.run(context),
            Verb::Sync(args) => args.run(context),
            Verb::Forget(args) => args.run(context),
            Verb::Stale(args) => args.run(context),
            Verb::Prune(args) => args.run(context),
            Verb::Sleep(args) => args.run(context),
            Verb::Statusline(args) => args.run(context),
            Verb::Mirror(args) => args.run(context),
            Verb::Capture(args) => args.run(context),
            Verb::Setup(args) => args.run(context),
            Verb::Hook(args) => args.run(context),
            Verb::Retro(args) => args.run(context),
        }
    }
}

impl Context {
    fn memory(&self) -> Result<Memory> {
        Memory::open(&self.vault, self.now)
    }

    fn warn_of(&self, warnings: &[impl ToString]) {
        warnings.iter().for_each(|warning| self.terminal.warn(&warning.to_string()));
    }
}

/// The text, or standard input if the text is `-`.
fn or_input(typed: String) -> Result<String> {
    if typed != "-" {
        return Ok(typed);
    }
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut std::io::stdin(), &mut bytes)?;
    text::decode(bytes).context("cannot read standard input")
}
