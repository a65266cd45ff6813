use std::io::{self, IsTerminal};

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    Context, Status,
    terminal::{key, tame},
};
use crate::config::Unaccepted;

/// Show the settings that came through git and reach outside the vault, and accept them on this machine
#[derive(clap::Args)]
#[command(after_help = "In a terminal it asks first.\n\nExamples:\n  daybook accept --dry-run\n  daybook accept")]
pub struct Args {
    /// Only show them
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let settings = context.vault.config()?.unaccepted;
        if !context.json && !settings.is_empty() {
            let all: String = settings.iter().map(describe).collect();
            context.terminal.print(&format!("These settings came through git:\n\n{all}"))?;
        }
        let is_accepted = !settings.is_empty() && !self.dry_run && is_agreed(context)?;
        if is_accepted {
            context.vault.accept(&settings)?;
        }
        let text = if settings.is_empty() {
            "No setting waits to be accepted."
        } else if is_accepted {
            "\nAccepted on this machine."
        } else {
            "\nNothing was accepted. `git log -p FILE` shows who changed daybook.yaml or a file that it names."
        };
        context.print(&json!({"settings": settings, "accepted": is_accepted}), || text.to_owned())
    }
}

fn is_agreed(context: &Context) -> Result<bool> {
    if context.json || !io::stdin().is_terminal() {
        return Ok(true);
    }
    eprintln!("\nThey can start programs, read files, and send secrets and chat text elsewhere. Accept them? [y/n]");
    Ok(key("yn")? == Some('y'))
}

/// All of its keys, since a new address matters for the token that goes to it.
fn describe(setting: &Unaccepted) -> String {
    let row = |sign: char, key: &str, value: &Value| tame(&format!("  {sign} {key}: {value}\n"));
    let state = if setting.accepted.is_some() { "changed" } else { "new" };
    let mut text = format!("{} ({state})\n", setting.name.replace(char::is_control, " "));
    for (key, value) in &setting.new {
        if setting.accepted.as_ref().and_then(|accepted| accepted.get(key)) == Some(value) {
            text += &row(' ', key, value);
        }
    }
    for (key, accepted, new) in setting.differences() {
        text.extend(accepted.map(|value| row('-', key, value)));
        text.extend(new.map(|value| row('+', key, value)));
    }
    text
}
