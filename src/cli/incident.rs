use anyhow::Result;
use clap::ValueEnum;

use super::{Context, Period, Status};
use crate::{
    action::{
        export,
        incident::{Request, write},
    },
    model::Audience,
    vault::MEMORY,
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
    /// For csv, the heading of the table
    #[arg(long, value_name = "HEADING", default_value = "chronology")]
    table: String,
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
    /// One file with a timeline, to send or print
    Html,
    /// One table
    Csv,
    /// Every table, a sheet each
    Xlsx,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let Args { project, item, period: Period { since, until }, audience, format, table } = self;
        let audience = if matches!(audience, Readership::Client) { Audience::Client } else { Audience::Internal };
        let outcome = write(context.for_pass(), &Request { project, item, since, until, audience })?;
        let review = &outcome.value;
        review.drew_on.iter().for_each(|line| context.terminal.tell(line));
        let other = match format {
            Format::Md => None,
            Format::Html => Some(("html", review.html().into_bytes())),
            Format::Csv => {
                Some(("csv", export::tables(&review.document, &review.language, export::Format::Csv, Some(&table))?))
            }
            Format::Xlsx => {
                Some(("xlsx", export::tables(&review.document, &review.language, export::Format::Xlsx, None)?))
            }
        };
        let stem = review
            .path
            .trim_start_matches(&format!("{MEMORY}/"))
            .trim_end_matches(".md")
            .replace("/incidents/", "-review-");
        let path = match other {
            Some((extension, content)) => export::save(&context.vault, &format!("{stem}.{extension}"), &content)?,
            None => review.path.clone(),
        };
        let mut json = review.json.clone();
        json["path"] = path.clone().into();
        context.finish(outcome.totals, &json, || context.path(&path))
    }
}
