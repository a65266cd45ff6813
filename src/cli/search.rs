use anyhow::Result;
use console::style;
use serde_json::json;

use super::{Context, Period, Status, terminal::tame};
use crate::{
    action::{find_person, find_project},
    model::{Kind, words::shorten},
    pass::Reporter,
    search::{Filter, Hit, Mode, Query, model, search},
};

/// Search the journals, project files, notes and archive
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook search label artwork --project harbor\n  \
    daybook search --mode exact 'v003.mp4'\n  daybook search --download-model")]
pub struct Args {
    /// Any words; put a phrase in double quotes
    #[arg(required_unless_present_any = ["download_model", "project", "kind", "person", "since", "until"])]
    query: Vec<String>,
    /// How to match [default: hybrid where there is a model, else keyword]
    #[arg(long, value_enum)]
    mode: Option<Mode>,
    /// Only in this project
    #[arg(long)]
    project: Option<String>,
    /// Only entries of this kind
    #[arg(long)]
    kind: Option<Kind>,
    /// Only what this person said
    #[arg(long)]
    person: Option<String>,
    #[command(flatten)]
    period: Period,
    /// The most results
    #[arg(long, default_value_t = 20)]
    limit: usize,
    /// Download the 23 MB model that searches by meaning
    #[arg(long)]
    download_model: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        self.period.check()?;
        let reporter = &context.terminal;
        if self.download_model {
            let folder = model::download(&|done, total| reporter.progress("Fetching", done, total))?;
            if self.query.is_empty() {
                return context.print(&json!({"path": folder}), || format!("The model is in {}", folder.display()));
            }
        }
        let config = context.vault.config()?;
        let filter = Filter {
            project: self
                .project
                .map(|name| find_project(&config, &name).map(|project| project.id.clone()))
                .transpose()?,
            kind: self.kind,
            person: self.person.map(|name| config.person_called(&name).map_or(name, |person| person.id.clone())),
            since: self.period.since,
            until: self.period.until,
        };
        let query = Query { text: self.query.join(" "), mode: self.mode, filter, limit: self.limit };
        let found = search(&context.vault, &config, &query, &|done, total| reporter.progress("Indexing", done, total))?;
        // Only a search that finds nothing needs the journals, to tell a mistyped name from someone who said no such thing.
        if let Some(name) = query.filter.person.as_ref().filter(|_| found.hits.is_empty()) {
            find_person(&context.open()?, name)?;
        }
        found.notes.iter().for_each(|note| reporter.warn(note));
        let line = |hit: &Hit| {
            let place = match (hit.line, &hit.id, &hit.date) {
                (0, Some(id), Some(date)) => format!("{date} {id}"),
                _ => format!("{}:{}", hit.path, hit.line),
            };
            format!("{}: {}\n", style(tame(&place)).cyan(), tame(&shorten(&hit.text, 300)))
        };
        context.print(&found.hits, || {
            if found.hits.is_empty() { "Nothing found.".to_owned() } else { found.hits.iter().map(line).collect() }
        })
    }
}
