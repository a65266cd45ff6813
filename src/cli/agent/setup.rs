use std::{io::Write, path::PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use crate::{
    agent::{
        setup::{Change, Plan},
        transcript::Tool,
    },
    cli::{Context, Status},
    model::Reporter,
    search::model::{self, Model},
};

const MODEL_GAIN: &str = "With search's model (23 MB, run on this machine), a brief chooses notes by meaning, and finds \
    those that are worded unlike the task.";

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
    /// Do not ask, and download nothing
    #[arg(long, short)]
    yes: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let vault = &context.vault;
        let plan = if self.undo {
            Plan::undo(vault, self.tool)?
        } else {
            Plan::install(vault, self.tool, &self.only, self.everywhere)?
        };
        let files = || [Some(&plan), plan.server.as_deref()].into_iter().flatten();
        let notes: String = plan.notes.iter().map(|note| format!("{note}\n")).collect();
        let mut preview = files().map(preview).collect::<String>() + &notes;
        let due: Vec<&Plan> = files().filter(|file| !file.changes.is_empty() && !self.dry_run).collect();
        let is_due = !due.is_empty();
        let may_ask = is_due && !self.yes;
        if may_ask {
            let question = std::mem::take(&mut preview) + "Go ahead?";
            ensure!(agrees(&question)?, "nothing was changed; answer y, or pass --yes");
        }
        let backups = due.iter().map(|file| file.carry_out(context.now)).collect::<Result<Vec<_>>>()?;
        let backups: Vec<String> = backups.iter().flatten().map(|path| path.display().to_string()).collect();
        let backup = backups.first();
        let lacks_model = || matches!(vault.config().and_then(|config| Model::find(vault, &config)), Ok(None));
        if !self.undo && lacks_model() {
            preview += &offer_model(context, may_ask)?;
        }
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

/// Returns a line that says what came of it. The tool is set up by now, so a failed download is only a warning.
fn offer_model(context: &Context, may_ask: bool) -> Result<String> {
    const LATER: &str = "`daybook search --download-model` fetches the model.\n";
    if !may_ask {
        return Ok(format!("{MODEL_GAIN} {LATER}"));
    }
    if agrees(&format!("{MODEL_GAIN} Download it?"))? {
        match model::download(&|done, total| context.terminal.progress("Fetching", done, total)) {
            Ok(folder) => return Ok(format!("The model is in {}.\n", folder.display())),
            Err(cause) => context.terminal.warn(&format!("{cause:#}")),
        }
    }
    Ok(LATER.to_owned())
}

fn agrees(question: &str) -> Result<bool> {
    write!(std::io::stderr(), "{question} [y/N] ")?;
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
