use anyhow::Result;
use serde_json::json;

use super::{Context, Status};
use crate::{
    model::words::count,
    pass::{self, Scope},
};

/// Draw every journal and tracker again from the entries
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook rebuild --reread")]
pub struct Args {
    /// First read the archive again, under today's settings and reader; hand corrections stay
    #[arg(long)]
    reread: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        context.vault.config()?;
        let subject = if self.reread { "Reread and rebuild" } else { "Rebuild" };
        let outcome = pass::run(context.for_pass(), Scope::Rebuild { reread: self.reread }, subject, |pass| {
            if self.reread && pass.archive().first_from(i64::MIN, false)?.is_none() {
                pass.context()
                    .reporter
                    .warn("the archive is empty, so the entries stay as they are; import your exports to refill it");
            }
            Ok(())
        })?;
        let files = outcome.totals.files_written;
        context
            .finish(outcome.totals, &json!({"files": files}), || format!("Rebuilt; {} changed.", count(files, "file")))
    }
}
