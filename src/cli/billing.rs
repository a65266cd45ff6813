use anyhow::{Result, ensure};
use serde_json::json;

use super::{Context, Status};
use crate::{
    action::{export, find_project},
    markdown::{Document, with_ids},
    report::billing,
};

/// List what can be invoiced: approved extras, and rounds of notes beyond those included
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook billing\n  daybook billing harbor --format xlsx\n  \
    daybook fix 191 --state invoiced")]
pub struct Args {
    /// The project's id or name [default: all]
    project: Option<String>,
    /// Write a spreadsheet, and print its path
    #[arg(long, value_enum)]
    format: Option<Format>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Csv,
    Xlsx,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let opened = context.open()?;
        let project = self.project.map(|name| find_project(&opened.studio.config, &name)).transpose()?;
        let project = project.map(|project| &*project.id);
        let (billing, language) =
            opened.worded(opened.now, |page| Ok((billing::of(page, project), page.language.clone())))?;
        let format = match self.format {
            None => return context.print(&billing.bills, || context.laid_out(&with_ids(&billing.text))),
            Some(Format::Csv) => export::Format::Csv,
            Some(Format::Xlsx) => export::Format::Xlsx,
        };
        ensure!(!billing.bills.is_empty(), "nothing can be invoiced, so no file was written");
        let content = export::tables(&Document::parse(&billing.sheet), &language, format, None)?;
        let name = format!("{}billing.{}", project.map_or(String::new(), |id| format!("{id}-")), format.extension());
        let path = export::save(&context.vault, &name, &content)?;
        context.print(&json!({"path": path}), || context.path(&path))
    }
}
