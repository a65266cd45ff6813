use anyhow::Result;

use super::{Context, Status, fix::carry_out};
use crate::action::correct::Verdict;

/// Let the client's copy of a review show an internal entry, in your own words
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook release 347 \"A disk failed on our side, and was down for twelve hours\"")]
pub struct Args {
    /// Any unique ending of the entry's ID
    id: String,
    /// What the client is to read
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    text: String,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        carry_out(context, ("Release an entry to the client", "Released"), (self.id, Verdict::Release, self.text))
    }
}
