use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use crate::{
    agent::transcript::{
        Conversation, Tokens,
        capture::{self, Captured, Change, Effort},
        grouped,
    },
    cli::{Context, Status, terminal::tame},
    model::words::count,
    pass::Reporter,
};

/// How many conversations are named one by one.
const LISTED: usize = 20;

/// Record conversations of Claude Code, Codex, Gemini CLI and Antigravity in sessions/ and the journal
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook agent capture\n  \
    daybook agent capture ~/.claude/projects ~/.codex/sessions ~/.gemini")]
pub struct Args {
    /// Transcripts, or folders with them [default: those that the hooks have queued]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Summarise them again even if they have not changed
    #[arg(long, requires = "paths")]
    again: bool,
    /// In a code repository, take the conversations of other folders too
    #[arg(long, requires = "paths")]
    everywhere: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let effort = if self.again { Effort::Again } else { Effort::Usual };
        let report = match &self.paths[..] {
            [] => context.vault.config().and_then(|_| capture::queued(context.for_pass()))?,
            paths => capture::paths(context.for_pass(), paths, effort, self.everywhere)?,
        };
        let all = &report.captured;
        let torn: Vec<&Conversation> =
            all.iter().map(|one| &one.conversation).filter(|one| one.skipped.torn > 0).collect();
        for one in torn.iter().take(LISTED) {
            context.terminal.warn(&format!("{}: skipped {}", one.key, count(one.skipped.torn, "torn line")));
        }
        context.print(&all.iter().map(as_json).collect::<Vec<_>>(), || match &all[..] {
            [] if self.paths.is_empty() => {
                "Nothing is queued. `daybook agent setup TOOL` installs the hook that queues.".to_owned()
            }
            _ => told(all, context),
        })?;
        Ok(if report.is_partial || !torn.is_empty() { Status::Partial } else { Status::Done })
    }
}

fn as_json(Captured { conversation: one, project, path, change }: &Captured) -> Value {
    json!({
        "id": one.key.id, "tool": one.key.tool, "project": project, "start": one.start, "end": one.end,
        "tokens": Tokens::json(one.tokens()), "skipped": one.skipped.all(), "torn": one.skipped.torn,
        "path": path, "archive": one.archive, "change": change,
    })
}

fn told(all: &[Captured], context: &Context) -> String {
    let line = |Captured { conversation: one, project, path, .. }: &Captured| {
        let tokens = one.tokens().map_or("tokens unknown".to_owned(), |it| format!("{} tokens", grouped(it.total())));
        let (path, time) = (context.path(path), one.start.format("%H:%M"));
        format!("{path} · {time} {} · {} · {tokens}\n", one.key.tool.name(), tame(project))
    };
    let changed: Vec<&Captured> = all.iter().filter(|one| one.change != Change::Unchanged).collect();
    let lines: String = changed[changed.len().saturating_sub(LISTED)..].iter().copied().map(line).collect();
    let [new, updated] =
        [Change::New, Change::Updated].map(|change| all.iter().filter(|one| one.change == change).count());
    let skipped: usize = all.iter().map(|one| one.conversation.skipped.all()).sum();
    let skipped = if skipped == 0 { String::new() } else { format!("; {} skipped", count(skipped, "line")) };
    format!("{lines}{}: {new} new, {updated} updated{skipped}", count(all.len(), "conversation"))
}
