use anyhow::Result;
use console::style;

use super::{Context, Status, terminal::tame};
use crate::{action::ask::ask, ledger::assess::Cited, model::Id, pass::Reporter};

/// Answer a question from the record, citing a message for every statement
#[derive(clap::Args)]
#[command(after_help = "Without a language model it answers from the ledger, or gives the best messages.\n\n\
    Examples:\n  daybook ask \"who approved the boat?\"\n  daybook ask what can we invoice")]
pub struct Args {
    /// In any words
    #[arg(required = true)]
    question: Vec<String>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        context.terminal.progress("Asking", 0, 0);
        let answer = ask(&context.open()?, &self.question.join(" "))?;
        answer.notes.iter().for_each(|note| context.terminal.warn(note));
        let line = |statement: &Cited<String>| {
            let ids: Vec<&str> = statement.sources.ids().map(Id::as_str).collect();
            let ids = if ids.is_empty() { String::new() } else { format!(" · {}", tame(&ids.join(", "))) };
            format!("{}{}\n", tame(&statement.value), style(ids).dim())
        };
        context.print(&answer, || answer.statements.iter().map(line).collect())
    }
}
