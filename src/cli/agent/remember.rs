use anyhow::Result;

use super::{Context, Status, or_input};
use crate::agent::{Draft, NoteType, PINNED, remember};

/// A variable that each tool sets for the commands that it runs.
const TOOLS: [(&str, &str); 4] =
    [("CLAUDECODE", "claude-code"), ("CODEX_THREAD_ID", "codex"), ("CODEX_SANDBOX", "codex"), ("GEMINI_CLI", "gemini")];

/// Write a note in agent-memory/, and print its path
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    daybook agent remember decision \"Retries live in the client\" --body \"Callers doubled them\" --when \"calling another service\"\n  \
    daybook agent remember finding \"Staging's database is not on the usual port\" --key staging.port --value 5433\n  \
    daybook agent remember snapshot \"Uploads half ported\" --done \"The parser\" --next \"Port the retries\"")]
pub struct Args {
    r#type: NoteType,
    /// One line that stands alone
    #[arg(required = true)]
    summary: Vec<String>,
    /// Why, and the evidence, in Markdown; `-` reads standard input
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    body: Option<String>,
    /// The tasks and symptoms in which it will matter, in the words of someone who has not learnt it yet
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    when: Vec<String>,
    /// Repeat it, or separate tags with commas; `identity` and `preference` never expire
    #[arg(long = "tag", alias = "tags", value_name = "TAG")]
    tags: Vec<String>,
    /// The tool or person that it comes from [default: the tool that runs this, else cli]
    #[arg(long)]
    source: Option<String>,
    /// Put it in every brief, as a standing rule
    #[arg(long)]
    pin: bool,
    /// Mark this older note stale
    #[arg(long, value_name = "NOTE")]
    replaces: Vec<String>,
    /// What was established, such as staging.port
    #[arg(long, help_heading = "For a finding", allow_hyphen_values = true)]
    key: Option<String>,
    /// Its value
    #[arg(long, help_heading = "For a finding", allow_hyphen_values = true)]
    value: Option<String>,
    /// What is half done
    #[arg(long, value_name = "TEXT", help_heading = "For a snapshot, each repeatable", allow_hyphen_values = true)]
    in_progress: Vec<String>,
    /// What is finished; it closes an earlier next step with those words
    #[arg(long, value_name = "TEXT", help_heading = "For a snapshot, each repeatable", allow_hyphen_values = true)]
    done: Vec<String>,
    /// What to do next
    #[arg(long, value_name = "TEXT", help_heading = "For a snapshot, each repeatable", allow_hyphen_values = true)]
    next: Vec<String>,
    /// A file that was touched [default: the uncommitted files]
    #[arg(long = "file", alias = "files", value_name = "PATH", help_heading = "For a snapshot, each repeatable")]
    files: Vec<String>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let Args {
            r#type,
            summary,
            body,
            when,
            mut tags,
            source,
            pin,
            replaces,
            key,
            value,
            in_progress,
            done,
            next,
            files,
        } = self;
        tags.extend(pin.then(|| PINNED.to_owned()));
        let tool =
            TOOLS.iter().find(|(variable, _)| std::env::var_os(variable).is_some()).map_or("cli", |(_, tool)| tool);
        let (summary, body) = (summary.join(" "), or_input(body.unwrap_or_default())?);
        let source = source.unwrap_or_else(|| tool.to_owned());
        let draft =
            Draft { r#type, summary, body, when, tags, source, key, value, in_progress, done, next, files, replaces };
        let kept = remember(&context.memory()?, draft)?;
        context.warn_of(&kept.warnings);
        context.print(&kept, || context.path(&kept.note.path))
    }
}
