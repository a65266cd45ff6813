use anyhow::Result;
use serde_json::json;

use super::{Context, Status};
use crate::{action::import::init, config};

/// Make an empty vault, with its git repository and a commented daybook.yaml
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook init --vault ~/studio")]
pub struct Args {}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let is_new = !context.vault.exists();
        if is_new {
            init(context.for_pass())?;
        } else {
            context.vault.config()?;
        }
        let (vault, settings) = (context.vault.root.display(), context.path(config::FILE));
        context.print(&json!({"vault": context.vault.root, "new": is_new}), || match is_new {
            true => format!(
                "Made a vault in {vault}. Describe your studio in {settings}, then run `daybook import EXPORT`."
            ),
            false => format!("{vault} is a vault already."),
        })
    }
}
