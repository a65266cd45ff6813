use anyhow::Result;
use console::style;

use super::{
    Context, Status, messages,
    terminal::{gist, key},
};
use crate::{
    action::{
        OpenedVault,
        correct::{Verdict, correct},
        find_project,
    },
    model::{Entry, words::count},
};

/// Step through the unsure entries, with one key for each
#[derive(clap::Args)]
#[command(after_help = "Keys: y it is right, n it is no entry, d it is right and done, s skip, q save and quit.\n\
    With --json, the entries are only listed.\n\nExample:\n  daybook review --project harbor")]
pub struct Args {
    /// Only this project's
    #[arg(long)]
    project: Option<String>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let opened = context.open()?;
        let project = self.project.map(|name| find_project(&opened.studio.config, &name)).transpose()?;
        let mut unsure = opened.unsure();
        unsure.retain(|entry| project.is_none_or(|project| entry.project.as_ref() == Some(&project.id)));
        if context.json || unsure.is_empty() {
            return context.print(&unsure, || "No entry is unsure.".to_owned());
        }

        let mut verdicts = Vec::new();
        for (nth, entry) in unsure.iter().enumerate() {
            context.terminal.print(&question(&opened, entry, nth + 1, unsure.len()))?;
            let these = match key("yndsq")?.unwrap_or('q') {
                'y' => vec![Verdict::Confirm],
                'n' => vec![Verdict::Strike],
                'd' => [Verdict::Confirm]
                    .into_iter()
                    .chain(entry.opens().then_some(Verdict::Close { on: None, outcome: None }))
                    .collect(),
                's' => Vec::new(),
                _ => break,
            };
            verdicts.extend(these.into_iter().map(|verdict| (entry.id.to_string(), verdict, String::new())));
        }
        if verdicts.is_empty() {
            return context.print(&(), || "\nNothing changed.".to_owned());
        }
        let outcome = correct(context.for_pass(), "Review unsure entries", &verdicts)?;
        context.finish(outcome.totals, &(), || format!("\nSaved {}.", count(outcome.totals.hand_edits, "hand edit")))
    }
}

fn question(opened: &OpenedVault, entry: &Entry, nth: usize, of: usize) -> String {
    let config = &opened.studio.config;
    let talk = opened.archived(|archive| {
        Ok([archive.before(&entry.id, 2)?, archive.get(&entry.id)?.into_iter().collect()].concat())
    });
    let talk = talk.unwrap_or_default().into_iter().map(|message| messages::line(&opened.message(message), config));
    let talk: String = talk.map(|line| format!("  {}\n", style(line).dim())).collect();
    let keys = "[y] right  [n] no entry  [d] right and done  [s] skip  [q] save and quit";
    format!("\n{nth} of {of}\n{talk}{} {}\n{keys}", style(entry.label()).bold(), gist(entry, config))
}
