use anyhow::Result;

use super::{Context, Status};
use crate::{agent::link::open, cli::terminal::tame};

/// Print the path and the text of the document that a wikilink, an alias or a note's ID stands for
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook agent open 3fa9c1\n  daybook agent open '[[CTX-now#Priorities]]'\n  \
    $EDITOR \"$(daybook agent open --path 'House style')\"")]
pub struct Args {
    /// With or without its brackets
    link: String,
    /// Print only the path
    #[arg(long)]
    path: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let linked = open(&context.memory()?, &self.link)?;
        // Another branch's file has no path here.
        let is_here = context.vault.path(&linked.path).exists();
        let path = if is_here { context.path(&linked.path) } else { linked.path.clone() };
        let lines = || linked.text.lines().map(|line| line.split('\t').map(tame).collect::<Vec<_>>().join("\t") + "\n");
        context.print(&linked, || if self.path { path } else { format!("{path}\n\n{}", lines().collect::<String>()) })
    }
}
