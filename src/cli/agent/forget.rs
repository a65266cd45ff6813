use anyhow::Result;

use super::{Context, Status};
use crate::{action::forget::forget_conversation, model::words::count};

/// Remove a conversation from sessions/, the journal, the archive and the caches, for good
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook agent forget claude-code:7f2a91c4\n  daybook agent forget 7f2a")]
pub struct Args {
    /// The ID in its block, or a unique start of that
    id: String,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let done = forget_conversation(context.for_pass(), self.id.trim().trim_matches('`'))?;
        context.print(&done, || {
            let mut text = format!("Forgot {}. No capture on this machine will bring it back.\n", done.id);
            if done.commits > 0 {
                let commits = count(done.commits, "commit");
                text += &format!("Its block remains in git history ({commits}), and in every clone and remote.\n");
            }
            text.extend(done.remains_in.iter().map(|path| format!("Look also in {path}.\n")));
            text + "The tool's own transcript is not daybook's to delete."
        })
    }
}
