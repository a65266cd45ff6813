use std::{io::Write, path::PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use crate::{
    agent::{
        setup::{Change, Plan, Reach},
        transcript::Tool,
    },
    cli::{Context, Status},
};

/// Set a coding tool up: a brief at each conversation's start, capture at its end, the MCP server and the status line
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  daybook agent setup claude-code\n  daybook agent setup codex --only ~/src/shop --yes\n  \
    daybook agent setup claude-code --undo"
)]
pub struct Args {
    tool: Tool,
    /// Take them out again
    #[arg(long, conflicts_with_all = ["only", "everywhere"])]
    undo: bool,
    /// Queue only the conversations held in this folder [default: the vault's repository if it holds code, else all]
    #[arg(long, value_name = "DIR")]
    only: Vec<PathBuf>,
    /// Queue the conversations held in any folder
    #[arg(long, conflicts_with = "only")]
    everywhere: bool,
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let reach = match () {
            _ if self.everywhere => Reach::Everywhere,
            _ if self.only.is_empty() => Reach::Usual,
            _ => Reach::Only(self.only),
        };
        let vault = &context.vault;
        let plan = if self.undo { Plan::undo(vault, self.tool)? } else { Plan::install(vault, self.tool, reach)? };
        let files = || [Some(&plan), plan.server.as_deref()].into_iter().flatten();
        let notes: String = plan.notes.iter().map(|note| format!("{note}\n")).collect();
        let mut preview = files().map(preview).collect::<String>() + &notes;
        let due: Vec<&Plan> = files().filter(|file| !file.changes.is_empty() && !self.dry_run).collect();
        let is_due = !due.is_empty();
        if is_due && !self.yes {
            confirm(&std::mem::take(&mut preview))?;
        }
        let backups = due.iter().map(|file| file.carry_out(context.now)).collect::<Result<Vec<_>>>()?;
        let backups: Vec<String> = backups.iter().flatten().map(|path| path.display().to_string()).collect();
        let backup = backups.first();
        let mut value = json!(plan);
        (value["changed"], value["backup"]) = (json!(is_due), json!(backup));
        context.print(&value, || match &backup {
            Some(_) => format!("{preview}Done. The settings as they were are in {}.", backups.join(" and ")),
            None if is_due => format!("{preview}Done."),
            None => format!("{preview}Nothing was changed."),
        })
    }
}

fn preview(plan: &Plan) -> String {
    let change = |Change { key, old, new }: &Change| -> String {
        [('-', old), ('+', new)]
            .iter()
            .filter_map(|(sign, it)| Some(format!("  {sign} {key}: {}\n", it.as_ref()?)))
            .collect()
    };
    let changes: String = plan.changes.iter().map(change).collect();
    let path = plan.path.display();
    if changes.is_empty() { format!("{path} needs no change.\n") } else { format!("In {path}:\n{changes}") }
}

fn confirm(preview: &str) -> Result<()> {
    write!(std::io::stderr(), "{preview}Go ahead? [y/N] ")?;
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    ensure!(
        matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"),
        "nothing was changed; answer y, or pass --yes"
    );
    Ok(())
}
