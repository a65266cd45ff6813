use anyhow::Result;

use super::{Context, Status, terminal::tame};
use crate::{action::forget::forget, model::words::count};

/// Remove a message's or a chat's text from the files, the archive and the caches, for good
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook forget 1714230840.000200\n  daybook forget --chat hr-private")]
pub struct Args {
    /// Any unique ending of the message's ID
    #[arg(required_unless_present = "chat", conflicts_with = "chat")]
    id: Option<String>,
    /// Forget all of this chat, and read it no more
    #[arg(long)]
    chat: Option<String>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let is_chat = self.chat.is_some();
        let outcome = forget(context.for_pass(), &self.chat.or(self.id).unwrap_or_default(), is_chat)?;
        let done = &outcome.value;
        context.finish(outcome.totals, done, || {
            let (messages, entries) = (count(done.messages, "message"), count(done.entries, "entry"));
            let mut text = format!("Forgot {}: {messages} and {entries}. No import will bring it back.\n", done.id);
            text += &match done.commits {
                0 => "No entry of it was in the journals. If one once was, git history still holds it.\n".to_owned(),
                commits => format!(
                    "Its quoted words remain in git history ({}), and in every clone and remote; `git filter-repo --replace-text` removes them.\n",
                    count(commits, "commit")
                ),
            };
            text.extend(done.deleted.iter().map(|path| format!("Deleted {}, which daybook had written.\n", context.path(path))));
            text.extend(done.remains_in.iter().map(|path| format!("Look also in {}, which may still hold them.\n", context.path(path))));
            tame(&text)
        })
    }
}
