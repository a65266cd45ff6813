use anyhow::{Result, ensure};
use console::style;

use super::{Context, Status, terminal::tame};
use crate::{
    action::{
        chase::{self, Chase},
        find_id,
        prose::{self, Subject},
    },
    pass::Reporter,
};

/// Draft a message for each thing that you are waiting for; nothing is sent
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook chase\n  daybook chase harbor-client/301")]
pub struct Args {
    /// Any unique ending of a wait's ID [default: all that are due for a chase]
    id: Option<String>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let opened = context.open()?;
        let ids = match &self.id {
            Some(ending) => vec![opened.archived(|archive| find_id(ending, &opened.journals, archive))?],
            None => chase::due(&opened),
        };
        let notes = prose::prepare(context.for_pass(), &Subject::Chases(ids.clone()))?;
        notes.iter().for_each(|note| context.terminal.warn(note));
        let drafts = chase::drafts(&context.open()?, &ids)?;
        ensure!(
            self.id.is_none() || !drafts.is_empty(),
            "nobody can be chased for {}: it has ended, it is yours to do, or they were never asked in a chat of theirs; \
             `daybook open` lists what is open",
            ids[0]
        );
        let block = |draft: &Chase| {
            let heading =
                draft.to.iter().map(String::as_str).chain([draft.id.as_str()]).collect::<Vec<_>>().join(" · ");
            format!("{}\n{}\n\n", style(tame(&heading)).cyan(), tame(&draft.text))
        };
        context.print(&drafts, || {
            if drafts.is_empty() { "Nobody needs chasing.".to_owned() } else { drafts.iter().map(block).collect() }
        })
    }
}
