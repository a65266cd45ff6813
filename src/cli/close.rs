use anyhow::Result;

use super::{Context, Status, fix::carry_out};
use crate::action::correct::Verdict;

/// End a thread that was settled outside the chats
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook close 177 \"came by courier\"")]
pub struct Args {
    /// Any entry of the thread, by any unique ending of its ID
    id: String,
    /// How it was settled
    why: Option<String>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        carry_out(context, ("Close a thread", "Closed"), (self.id, Verdict::Close, self.why.unwrap_or_default()))
    }
}
