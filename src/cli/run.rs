use anyhow::Result;
use clap::{CommandFactory, ValueEnum, error::ErrorKind};
use serde_json::json;

use super::{
    Cli, Context, Status, due,
    send::{self, SendOptions},
};
use crate::{
    action::letter,
    agent::transcript::capture,
    deliver::outbox::Topic,
    journal::{self, Stage},
    model::words::count,
    pass::{self, Reporter, Scope, Totals},
};

/// Do one pass: read the sources, take in hand edits, and redraw today's journal and the trackers
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook run morning --send producers\n  daybook run due")]
pub struct Args {
    pass: Which,
    /// Then send the digest to this output, or to `all`
    #[arg(long, value_name = "OUTPUT", value_delimiter = ',')]
    send: Vec<String>,
    #[arg(long, hide = true)]
    for_daemon: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Which {
    /// Make the plan for today
    Morning,
    /// Add what is new
    Update,
    /// Write the list for tomorrow
    Evening,
    /// Do whatever the schedules owe, and print nothing unless something is wrong
    Due,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        match self.pass {
            Which::Morning => self.pass(context, Stage::Morning),
            Which::Update => self.pass(context, Stage::Update),
            Which::Evening => self.pass(context, Stage::Evening),
            Which::Due if !self.send.is_empty() => Cli::command()
                .error(ErrorKind::ArgumentConflict, "`run due` sends what its jobs say; leave out --send")
                .exit(),
            Which::Due if self.for_daemon => due::run_for_daemon(context),
            Which::Due => due::run(context),
        }
    }

    fn pass(&self, context: &Context, stage: Stage) -> Result<Status> {
        letter::outputs(&context.vault.config()?, &self.send, &Topic::Digest)?;
        let is_drained = capture::drain(context.for_pass());
        if !context.vault.exists() && !context.vault.has_chats() {
            let value = json!({"date": null, "path": null, "entries": 0, "hand_edits": 0, "sent": []});
            context.print(&value, || {
                "The agents' conversations are captured. With no chats, there is no journal.".to_owned()
            })?;
            return Ok(if is_drained { Status::Done } else { Status::Partial });
        }
        let outcome =
            pass::run(context.for_pass(), Scope::Run(stage), stage.subject(), |pass| Ok(pass.now().date_naive()))?;
        let sent = if self.send.is_empty() {
            Ok(Vec::new())
        } else {
            SendOptions::default().send(context, &self.send, Topic::Digest)
        };
        let sent = sent.inspect_err(|cause| context.terminal.warn(&format!("nothing was sent: {cause:#}")));
        let has_failed = !sent.as_ref().is_ok_and(|sent| send::failures(sent).next().is_none());

        let totals = Totals { is_partial: outcome.totals.is_partial || has_failed || !is_drained, ..outcome.totals };
        let (path, sent) = (context.path(&journal::path(outcome.value)), sent.unwrap_or_default());
        let value = json!({
            "date": outcome.value, "path": path, "entries": totals.new_entries, "hand_edits": totals.hand_edits, "sent": sent,
        });
        context.finish(totals, &value, || {
            let done = match totals.files_written {
                0 => format!("{path} is up to date"),
                _ => format!(
                    "{path}: {}, {}",
                    count(totals.new_entries, "new entry"),
                    count(totals.hand_edits, "hand edit")
                ),
            };
            format!("{done}\n{}", send::told(&sent))
        })
    }
}
