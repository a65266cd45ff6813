use anyhow::Result;
use clap::ArgGroup;

use super::{Context, Status, terminal::tame};
use crate::action::correct::{Fields, Verdict, correct};

const CHANGES: [&str; 10] = ["kinds", "project", "item", "due", "to", "closes", "repeats", "amount", "state", "text"];

/// Correct an entry, or make one of a message that the reader passed over
#[derive(clap::Args)]
#[command(
    group(ArgGroup::new("what").required(true).multiple(true).args(CHANGES).args(["sure", "strike"])),
    after_help = "Examples:\n  daybook fix 301 --kinds blocker --to jon\n  daybook fix 212 --due 2026-05-19 --moved\n  \
        daybook fix 191 --state approved --amount '$4,200'\n  daybook fix 88 --strike"
)]
pub struct Args {
    /// Any unique ending of its ID
    id: String,
    #[command(flatten)]
    fields: Fields,
    /// The words that it quotes
    #[arg(long)]
    text: Option<String>,
    /// The old date was right and has moved, so keep it in the history
    #[arg(long, requires = "due")]
    moved: bool,
    /// Confirm an unsure entry as it is
    #[arg(long, conflicts_with_all = CHANGES)]
    sure: bool,
    /// Take it out of the record
    #[arg(long, conflicts_with_all = CHANGES, conflicts_with = "sure")]
    strike: bool,
    /// Your reason, for the journal
    #[arg(long, value_name = "TEXT")]
    why: Option<String>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let (words, verdict) = match self {
            Args { strike: true, .. } => (("Strike an entry", "Struck"), Verdict::Strike),
            Args { sure: true, .. } => (("Confirm an entry", "Confirmed"), Verdict::Confirm),
            _ => (
                ("Fix an entry", "Fixed"),
                Verdict::Fix { fields: Box::new(self.fields), text: self.text, moved: self.moved },
            ),
        };
        carry_out(context, words, (self.id, verdict, self.why.unwrap_or_default()))
    }
}

/// Does one thing to one entry. The words are the commit's subject and the verb to answer with.
pub(super) fn carry_out(
    context: &Context,
    (subject, verb): (&str, &str),
    verdict: (String, Verdict, String),
) -> Result<Status> {
    let outcome = correct(context.for_pass(), subject, &[verdict])?;
    let done = &outcome.value[0];
    context.finish(outcome.totals, done, || match &done.line {
        Some(line) => tame(&format!("{verb} {}, as {line}", done.id)),
        None => tame(&format!("Nothing to change: that is how {} stands", done.id)),
    })
}
