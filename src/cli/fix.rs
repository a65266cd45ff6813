use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};
use clap::ArgGroup;

use super::{
    Context, Status,
    terminal::{key, tame},
};
use crate::{
    action::correct::{Fields, Fix, Verdict, correct},
    pass::PastDate,
};

const CHANGES: [&str; 15] = [
    "kinds",
    "project",
    "item",
    "due",
    "to",
    "closes",
    "add_closes",
    "remove_closes",
    "repeats",
    "title",
    "stage",
    "extras",
    "amount",
    "state",
    "text",
];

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
    /// Move it to a day that has passed without asking
    #[arg(long)]
    yes: bool,
    /// Confirm an unsure entry; any change does so too
    #[arg(long)]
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
        let (id, why) = (self.id, self.why.unwrap_or_default());
        let mut fix = Fix { fields: self.fields, text: self.text, moved: self.moved, may_be_past: self.yes };
        if self.strike {
            return carry_out(context, ("Strike an entry", "Struck"), (id, Verdict::Strike, why));
        }
        if fix.fields == Fields::default() && fix.text.is_none() {
            return carry_out(context, ("Confirm an entry", "Confirmed"), (id, Verdict::Confirm, why));
        }
        loop {
            let verdict = (id.clone(), Verdict::Fix(Box::new(fix.clone())), why.clone());
            let done = carry_out(context, ("Fix an entry", "Fixed"), verdict);
            let past = done.as_ref().err().and_then(|cause| cause.downcast_ref::<PastDate>());
            let Some(past) = past.filter(|_| !context.json && io::stdin().is_terminal()) else { return done };
            eprintln!("{} has passed, so it would be late at once. Move it there? [y/n]", past.1);
            ensure!(key("yn")? == Some('y'), "nothing was moved");
            fix.may_be_past = true;
        }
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
        Some(line) => {
            let news = done.news.as_ref().map(|news| format!(": {news}")).unwrap_or_default();
            tame(&format!("{verb} {}, as {line}{news}", done.id))
        }
        None => tame(&format!("Nothing to change: that is how {} stands", done.id)),
    })
}
