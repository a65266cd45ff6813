use anyhow::Result;

use super::{Context, Status};
use crate::{
    agent::mirror::{Mirror, add, refresh_all},
    cli::terminal::tame,
};

/// Keep a wiki's rules in context/mirrors/, which each brief refreshes
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook agent mirror ../handbook --owner mara\n  \
    daybook agent mirror git@git.example:studio/pipeline.wiki.git --name pipeline\n  daybook agent mirror")]
pub struct Args {
    /// A folder or a git repository of Markdown pages [default: refresh every mirror]
    source: Option<String>,
    /// What to call it [default: the end of the source's name]
    #[arg(long, requires = "source")]
    name: Option<String>,
    /// Who answers for it [default: the vault's owner, else you]
    #[arg(long, requires = "source")]
    owner: Option<String>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let memory = context.memory()?;
        let (mirrors, warnings) = match &self.source {
            Some(source) => (vec![add(&memory, source, self.name.as_deref(), self.owner.as_deref())?], Vec::new()),
            None => refresh_all(&memory)?,
        };
        context.warn_of(&warnings);
        let line = |mirror: &Mirror| {
            let state = if mirror.changed { "now" } else { "still" };
            tame(&format!("{} is {state} at {} of {}\n", context.path(&mirror.path), mirror.revision, mirror.source))
        };
        context.print(&mirrors, || match mirrors.is_empty() && warnings.is_empty() {
            true => "No wiki is mirrored; add one with `daybook agent mirror FOLDER`.".to_owned(),
            false => mirrors.iter().map(line).collect(),
        })?;
        Ok(if warnings.is_empty() { Status::Done } else { Status::Partial })
    }
}
