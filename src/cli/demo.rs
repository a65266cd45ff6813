use anyhow::Result;
use serde_json::json;

use super::{Context, Status};
use crate::{action::demo::demo, journal, vault::MEMORY};

/// Fill a vault from a month of an invented studio's chat
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook demo --vault demo")]
pub struct Args {}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let review = context.path(&demo(context.for_pass())?);
        let opened = context.open()?;
        let journal =
            opened.journals.stages.keys().next_back().map(|&day| context.path(&journal::path(day))).unwrap_or_default();
        let (trackers, vault) = (context.path(&format!("{MEMORY}/harbor")), context.vault.root.display());
        context.print(&json!({"vault": context.vault.root, "journal": journal, "review": review}), || {
            format!(
                "Read a month of chat from Northlight, an invented studio, on a bad day.\n\n\
                 Open\n  {journal}    the day's journal\n  {trackers}    the project's trackers\n  {review}    its incident review\n\n\
                 Try\n  daybook --vault {vault} show\n  daybook --vault {vault} open\n  \
                 daybook --vault {vault} incident harbor --audience client\n\n\
                 For your own chats: daybook --vault my-studio import EXPORT.zip"
            )
        })
    }
}
