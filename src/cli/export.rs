use anyhow::Result;
use serde_json::json;

use super::{Context, Status};
use crate::action::export::{Format, export, save};

/// Save a tracker's or a review's tables as CSV or xlsx, or the deadlines as a calendar, and print the path
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  daybook export harbor/out-of-scope --format xlsx\n  daybook export harbor --format ics"
)]
pub struct Args {
    /// A file under memory/, such as harbor/deadlines; for a calendar, a project [default: all projects]
    name: Option<String>,
    /// The file's format
    #[arg(long, value_enum, default_value = "csv")]
    format: Format,
    /// Only the table under this heading
    #[arg(long, value_name = "HEADING")]
    table: Option<String>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let (name, content) = export(&context.open()?, self.name.as_deref(), self.format, self.table.as_deref())?;
        let path = context.path(&save(&context.vault, &name, &content)?);
        context.print(&json!({"path": path}), || path.clone())
    }
}
