use anyhow::Result;

use super::{Context, Status, date, send::SendOptions};
use crate::{
    action::{
        find_project,
        prose::{self, Subject},
        update,
    },
    deliver::outbox::Topic,
    model::Date,
    pass::Reporter,
};

/// Print a status update for a project's client, from that client's chats alone
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook update harbor\n  daybook update harbor --send tern --dry-run")]
#[command(mut_arg("dry_run", |arg| arg.requires("send")), mut_arg("again", |arg| arg.requires("send")))]
pub struct Args {
    /// The project's id or name
    project: String,
    /// List all that was delivered and approved from this day on [default: the latest six of each]
    #[arg(long, value_name = "DATE", value_parser = date, conflicts_with = "send")]
    since: Option<Date>,
    /// Send it: as it is to an output with `audience: client`, and as a draft to any other
    #[arg(long, value_name = "OUTPUT", value_delimiter = ',')]
    send: Vec<String>,
    #[command(flatten)]
    send_options: SendOptions,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        if self.send.is_empty() {
            let subject = Subject::Update { project: self.project.clone(), since: self.since };
            prose::prepare(context.for_pass(), &subject)?.iter().for_each(|note| context.terminal.warn(note));
        }
        let opened = context.open()?;
        let project = find_project(&opened.studio.config, &self.project)?;
        let written = update::write(&opened, &opened.templates(project.language.as_deref())?, project, self.since)?;
        written.drew_on.iter().for_each(|line| context.terminal.tell(line));
        if !self.send.is_empty() {
            return self.send_options.send_and_print(context, &self.send, Topic::Update(project.id.clone()));
        }
        context.print(&written, || context.laid_out(&written.text))
    }
}
