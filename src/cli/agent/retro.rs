use anyhow::Result;

use crate::{
    agent::retro::{self, Retro},
    cli::{Context, Status, date, send::SendOptions},
    deliver::outbox::Topic,
    model::{Date, Span},
    report::Templates,
};

/// Look back on a week or a month: tokens and cost beside what was done, unfinished steps, recurring blockers
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook agent retro\n  daybook agent retro --month 2026-05-01 --save\n  \
    daybook agent retro --send team")]
pub struct Args {
    /// Any day of the week or month [default: today]
    #[arg(value_parser = date)]
    date: Option<Date>,
    /// The week from Monday, which is the default
    #[arg(long, conflicts_with = "month")]
    week: bool,
    /// The calendar month
    #[arg(long)]
    month: bool,
    /// Write it to sessions/retros, and print the path
    #[arg(long, conflicts_with = "send")]
    save: bool,
    /// Send it to this output, or to `all`
    #[arg(long, value_name = "OUTPUT", value_delimiter = ',')]
    send: Vec<String>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let config = context.vault.config()?;
        let day = self.date.unwrap_or(config.zone.local(context.now).date_naive());
        let span = if self.month { Span::month_of(day) } else { Span::week_of(day) };
        if !self.send.is_empty() {
            return SendOptions::default().send_and_print(context, &self.send, Topic::Retro(span));
        }
        if self.save {
            let (path, is_partial) = retro::save(context.for_pass(), span)?;
            let path = context.path(&path);
            context.print(&serde_json::json!({"path": path}), || path.clone())?;
            return Ok(if is_partial { Status::Partial } else { Status::Done });
        }
        let retro = Retro::of(&context.vault, &config, span)?;
        let text = retro.text(&Templates::load(&context.vault, &config.language)?, false)?;
        context
            .print(&retro, || context.laid_out(&text))
            .map(|done| if retro.unreadable.is_empty() { done } else { Status::Partial })
    }
}
