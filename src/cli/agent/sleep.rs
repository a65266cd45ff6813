use anyhow::{Result, ensure};
use serde_json::json;

use super::{Context, Status};
use crate::{
    agent::{Memory, orientation::stamp, sleep::review},
    cli::terminal::{key, tame},
    model::words::count,
};

/// Review the memory for length, passed dates, contradictions, duplicates, dead links and gaps
#[derive(clap::Args)]
#[command(after_help = "It asks before each change: y make it, n leave it, q quit. With --json it only reports.\n\n\
    Examples:\n  daybook agent sleep\n  daybook agent sleep --json\n  daybook agent sleep --done")]
pub struct Args {
    /// Only stamp `last-reviewed`, after working through the report
    #[arg(long)]
    done: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let memory = context.memory()?;
        if self.done {
            return finish(context, &memory, String::new());
        }
        let doubts = review(&memory)?;
        if context.json {
            return context.print(&doubts, String::new);
        }
        let (mut made, mut is_asking) = (0, true);
        for doubt in &doubts {
            let fault = doubt.fault.shown_as(context.path(&doubt.fault.path));
            context.terminal.print(&tame(&fault.to_string()))?;
            let Some(change) = doubt.change.as_ref().filter(|_| is_asking) else { continue };
            context.terminal.print(&tame(&format!("  {} [y/n/q]", change.question)))?;
            match key("ynq")? {
                Some('y') => {
                    (change.apply)(&memory)?;
                    made += 1;
                }
                Some('n') => {}
                _ => is_asking = false,
            }
        }
        let told = format!("Found {} and made {}. ", count(doubts.len(), "thing"), count(made, "change"));
        match is_asking {
            true => {
                finish(context, &memory, if doubts.is_empty() { "Nothing needs mending. ".to_owned() } else { told })
            }
            false => context.print(&(), || format!("{told}The review was not finished, so it is not stamped.")),
        }
    }
}

fn finish(context: &Context, memory: &Memory, told: String) -> Result<Status> {
    let (stamped, today) = (stamp(memory)?, memory.today());
    ensure!(!stamped.is_empty(), "no file in context/ can be stamped; mend them, or run `daybook agent init`");
    context.print(&json!({"last_reviewed": today, "stamped": stamped}), || {
        format!("{told}Stamped as reviewed on {today}.")
    })
}
