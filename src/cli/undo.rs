use anyhow::Result;

use super::{Context, Status, terminal::tame};
use crate::action::correct::undo;

/// Take back the last correction, close or note
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook undo\n  daybook undo hand:2026-05-12/2")]
pub struct Args {
    /// The line to take back, or an entry whose last correction is meant [default: the last that was made by hand]
    id: Option<String>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let outcome = undo(context.for_pass(), self.id.as_deref())?;
        context.finish(outcome.totals, &outcome.value, || tame(&format!("Took back {}", outcome.value.id)))
    }
}
