use anyhow::Result;

use super::{Context, Period, Status, terminal::gist};
use crate::{
    action::{find_item, find_project},
    model::{Entry, Kind},
};

/// List the entries in the journals
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook entries --project harbor --kind blocker --since 2026-05-01")]
pub struct Args {
    /// Only this project's
    #[arg(long)]
    project: Option<String>,
    /// Only those about this item
    #[arg(long)]
    item: Option<String>,
    /// Only those of this kind; give it again for more
    #[arg(long, value_delimiter = ',')]
    kind: Vec<Kind>,
    #[command(flatten)]
    period: Period,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        self.period.check()?;
        let opened = context.open()?;
        let config = &opened.studio.config;
        let project =
            self.project.map(|name| find_project(config, &name).map(|project| project.id.clone())).transpose()?;
        let item = self.item.map(|name| find_item(config, &opened.journals, project.as_deref(), &name)).transpose()?;
        let mut entries = opened.journals.listing(&opened.studio);
        entries.retain(|entry| {
            (project.is_none() || entry.project == project)
                && item.as_ref().is_none_or(|item| entry.is_about(item))
                && self.period.has(entry.day())
                && (self.kind.is_empty() || self.kind.iter().any(|&kind| entry.is(kind)))
        });
        let line = |entry: &Entry| {
            format!("{} {:10} {}\n", entry.at.format("%Y-%m-%d %H:%M"), entry.label(), gist(entry, config))
        };
        context.print(&entries, || entries.iter().map(line).collect())
    }
}
