use anyhow::Result;
use serde_json::json;

use super::{Context, Status};
use crate::{
    model::words::count,
    pass::{self, Scope, Voice},
    vault::journal::{self, Stage},
};

/// Do one pass: read the sources, take in hand edits, and redraw today's journal and the trackers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook run morning")]
pub struct Args {
    pass: Stage,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let config = context.vault.config()?;
        for service in &config.outputs {
            context.terminal.warn(&format!("`{}` is not used: this version sends nothing", service.name));
        }
        let subject = match self.pass {
            Stage::Morning => "Morning pass",
            Stage::Update => "Update",
            Stage::Evening => "Evening pass",
        };
        let outcome = pass::run(context.setting(), Scope::Run(self.pass), subject, |pass| Ok(pass.now.date_naive()))?;
        let (path, totals) = (context.path(&journal::path(outcome.value)), outcome.totals);
        let value = json!({"date": outcome.value, "path": path, "entries": totals.new_entries, "hand_edits": totals.hand_edits});
        context.finish(totals, &value, || match totals.files_written {
            0 => format!("{path} is up to date"),
            _ => {
                format!("{path}: {}, {}", count(totals.new_entries, "new entry"), count(totals.hand_edits, "hand edit"))
            }
        })
    }
}
