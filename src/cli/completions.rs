use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use super::{Cli, Context, Status};

/// Print the script that makes a shell complete daybook's commands
#[derive(clap::Args)]
#[command(after_help = "Examples:
  daybook completions bash > ~/.local/share/bash-completion/completions/daybook
  daybook completions fish > ~/.config/fish/completions/daybook.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "daybook", &mut script);
        let text = String::from_utf8(script)?;
        context.print(&json!({"text": text}), || text.clone())
    }
}
