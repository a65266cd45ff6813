use anyhow::Result;
use serde_json::json;

use super::{Context, Status};
use crate::action::correct::{Fields, note};

/// Add an entry for something that was said outside the chats
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook note \"Agreed on the phone\" --kind deadline --item sc040 --due friday")]
pub struct Args {
    /// What was said or done
    text: String,
    #[command(flatten)]
    fields: Fields,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let outcome = note(context.for_pass(), &self.text, &self.fields)?;
        context.finish(outcome.totals, &json!({"id": outcome.value}), || format!("Noted as {}", outcome.value))
    }
}
