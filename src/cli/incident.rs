use anyhow::Result;
use clap::ValueEnum;

use super::{Context, Period, Status};
use crate::{
    action::incident::{Request, write},
    model::Audience,
};

/// Write a review of a project in which every line cites its message, and print its path
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  daybook incident harbor\n  daybook incident harbor --item sc040 --audience client"
)]
pub struct Args {
    /// The project's id or name
    project: String,
    /// Only this item, and the waits on what it needs
    #[arg(long)]
    item: Option<String>,
    #[command(flatten)]
    period: Period,
    /// Who it is for
    #[arg(long, value_enum, default_value = "internal")]
    audience: Readership,
    /// The file's format
    #[arg(long, value_enum, default_value = "md")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Readership {
    /// From all chats
    #[value(alias = "studio")]
    Internal,
    /// From the project's client chats alone, with the entries that you have released
    Client,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    #[value(alias = "markdown")]
    Md,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let Args { project, item, period: Period { since, until }, audience, format: Format::Md } = self;
        let audience = if matches!(audience, Readership::Client) { Audience::Client } else { Audience::Internal };
        let outcome = write(context.setting(), &Request { project, item, since, until, audience })?;
        context.finish(outcome.totals, &outcome.value.json, || context.path(&outcome.value.path))
    }
}
