use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::{Context, Status};
use crate::{
    action::{
        letter::{self, Writer},
        send::{self, Order, Receipt, SendResult},
    },
    config::ALL_OUTPUTS,
    deliver::{Dialect, outbox::Topic},
    pass::Reporter,
    vault::sender,
};

/// Deliver today's digest, and whatever waits in the outbox
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook send --dry-run\n  daybook send producers")]
pub struct Args {
    /// The outputs [default: all that are not a client's]
    #[arg(value_name = "OUTPUT")]
    outputs: Vec<String>,
    /// Send this week's summary instead
    #[arg(long)]
    week: bool,
    #[command(flatten)]
    send_options: SendOptions,
}

#[derive(Default, clap::Args)]
pub(super) struct SendOptions {
    /// Print exactly what would go, and send nothing
    #[arg(long)]
    dry_run: bool,
    /// Send it even if the output has had it today
    #[arg(long)]
    again: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let config = context.vault.config()?;
        if !config.lists_outputs() && self.outputs.is_empty() && self.send_options.dry_run && !self.week {
            context
                .terminal
                .warn("daybook.yaml lists no output, so this would go nowhere; docs/digests.md tells how to add one");
            let text = Dialect::Plain.spell(&Writer::open(&context.vault, context.now)?.digest(None, None)?.post);
            return context.print(&json!([]), || text);
        }
        let topic =
            if self.week { letter::week_of(config.zone.local(context.now).date_naive()) } else { Topic::Digest };
        let names = if self.outputs.is_empty() { vec![ALL_OUTPUTS.to_owned()] } else { self.outputs };
        self.send_options.send_and_print(context, &names, topic)
    }
}

impl SendOptions {
    pub(super) fn send(&self, context: &Context, names: &[String], topic: Topic) -> Result<Vec<Receipt>> {
        let config = context.vault.config()?;
        if config.outputs.is_empty() && config.lists_outputs() {
            sender::refuse_if_elsewhere(&context.vault)?;
            bail!("the outputs came through git; see and accept them with `daybook accept`");
        }
        context.vault.unaccepted_notice().inspect(|notice| context.terminal.warn(notice));
        let outputs = letter::outputs(&config, names, &topic)?;
        ensure!(!outputs.is_empty(), "no output takes the {}; list one under `outputs` in daybook.yaml", topic.name());
        let order = Order { outputs, topic, again: self.again };
        let receipts = if self.dry_run {
            send::rehearse(context.for_pass(), &order)?
        } else {
            send::send(context.for_pass(), &order)?
        };
        failures(&receipts).for_each(|receipt| context.terminal.warn(&receipt.sentence()));
        Ok(receipts)
    }

    pub(super) fn send_and_print(&self, context: &Context, names: &[String], topic: Topic) -> Result<Status> {
        let receipts = self.send(context, names, topic)?;
        context.print(&receipts, || told(&receipts))?;
        Ok(match failures(&receipts).count() {
            0 => Status::Done,
            all if all == receipts.len() => Status::Failed,
            _ => Status::Partial,
        })
    }
}

pub(super) fn failures(receipts: &[Receipt]) -> impl Iterator<Item = &Receipt> {
    receipts.iter().filter(|receipt| receipt.state == SendResult::Failed)
}

/// What went or would go, a line each. Failures are warnings.
pub(super) fn told(receipts: &[Receipt]) -> String {
    let words = |message: &Value| {
        let subject = message["subject"].as_str().map_or(String::new(), |subject| format!("Subject: {subject}\n\n"));
        let text = ["text", "content", "body"].iter().find_map(|field| message[field].as_str());
        format!("\n{subject}{}\n\n", text.unwrap_or_default())
    };
    let one = |receipt: &Receipt| {
        let messages: Vec<String> = receipt.messages.iter().map(words).collect();
        format!("{}\n{}", receipt.sentence(), messages.join("(and in a further message:)\n"))
    };
    receipts.iter().filter(|receipt| receipt.state != SendResult::Failed).map(one).collect()
}
