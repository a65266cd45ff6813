use anyhow::Result;

use super::{Context, Period, Status, terminal::tame};
use crate::{
    action::{MessageJson, find_chat},
    config::Config,
};

/// List the messages in the archive
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook messages --chat harbor-client --since 2026-05-13")]
pub struct Args {
    /// Only this chat's, by its name or key
    #[arg(long)]
    chat: Option<String>,
    #[command(flatten)]
    period: Period,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        self.period.check()?;
        let opened = context.open()?;
        let config = &opened.studio.config;
        let key = self.chat.map(|name| find_chat(&opened.studio, &name).map(|chat| &chat.key)).transpose()?;
        let from = self.period.since.map_or(i64::MIN, |day| config.zone.start_of(day).timestamp());
        let to = self.period.until.map_or(i64::MAX, |day| config.zone.end_of(day).timestamp());
        let messages = opened.archived(|archive| archive.between(from, to))?.into_iter();
        let messages = messages.filter(|message| key.is_none_or(|key| message.id.chat() == key));
        let messages: Vec<MessageJson> = messages.map(|message| opened.message(message)).collect();
        context.print(&messages, || messages.iter().map(|message| line(message, config) + "\n").collect())
    }
}

pub(super) fn line(message: &MessageJson, config: &Config) -> String {
    let files: String = message.files.iter().map(|file| format!(" [{file}]")).collect();
    let (at, author) = (message.at.format("%Y-%m-%d %H:%M"), config.person_name(&message.author));
    tame(&format!("{at} {author}: {}{files} · {}", message.text, message.id)).replace('\n', "\n    ")
}
