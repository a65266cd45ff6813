use anyhow::Result;

use super::{Context, Status};
use crate::agent::{Note, inbox::file};

/// Sort the lines of inbox.md into notes
#[derive(clap::Args)]
#[command(
    after_help = "A line that starts with `decision:` or has `#decision` gets that type, and `KEY = VALUE` is a \
    finding.\nOthers are sorted by their words, or else become context.\n\n\
    Examples:\n  daybook agent file --dry-run\n  daybook agent file"
)]
pub struct Args {
    /// Show each line's type, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let notes = file(&context.memory()?, self.dry_run)?;
        let line = |note: &Note| format!("{:8} {}  {}\n", note.r#type.name(), note.id(), note.summary);
        context.print(&notes, || {
            if notes.is_empty() {
                "The inbox has nothing to file.".to_owned()
            } else {
                notes.iter().map(line).collect()
            }
        })
    }
}
