//! The coding agents' programs as plain models. A question holds text that outsiders wrote, so they get no tools, none
//! of the user's plugins, and an empty folder to run in.

use std::{fs, path::Path, process::Command};

use anyhow::Result;

use crate::config::{Preset, ReaderSettings};

/// It stands in for the program's own system prompt, where that can be replaced. Every question begins with it too, by
/// which a transcript of one is known.
pub const ROLE: &str = "You answer a question for daybook, as its instructions say. You have no tools.";

/// Codex has no one switch. Without `code_mode_host`, it refuses the script tool that it still lists.
const CODEX_FEATURES: &str = "shell_tool unified_exec code_mode code_mode_host view_image apps plugins hooks multi_agent \
    multi_agent_v2 goals image_generation browser_use computer_use sleep_tool tool_suggest";

const GEMINI_POLICY: &str = "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n";

pub fn command(preset: Preset, settings: &ReaderSettings, empty_folder: &Path) -> Result<Command> {
    let mut command = Command::new(preset.program());
    command.current_dir(empty_folder);
    match preset {
        Preset::Claude => {
            command.args(["--print", "--tools", "", "--strict-mcp-config", "--safe-mode", "--disable-slash-commands"]);
            command.args(["--no-session-persistence", "--system-prompt", ROLE]);
            command.args(settings.effort.iter().map(|effort| format!("--effort={effort}")));
        }
        Preset::Codex => {
            command.args(["exec", "--skip-git-repo-check", "--ephemeral", "--ignore-user-config", "--ignore-rules"]);
            command.args(["--sandbox=read-only", "--config=web_search=disabled", "--config=agents.enabled=false"]);
            command.args(CODEX_FEATURES.split_whitespace().map(|name| format!("--config=features.{name}=false")));
            command.args(settings.effort.iter().map(|effort| format!("--config=model_reasoning_effort={effort}")));
        }
        Preset::Gemini => {
            fs::write(empty_folder.join("no-tools.toml"), GEMINI_POLICY)?;
            command.args(["--skip-trust", "--policy=no-tools.toml", "--extensions=none"]);
            command.args(["--allowed-mcp-server-names=none", "--prompt", ROLE]);
        }
    }
    command.args(settings.model.iter().map(|model| format!("--model={model}")));
    Ok(command)
}

/// Even with no tools, these programs send along any file that is named after an `@`. This is JSON's escape for it.
pub fn prompt(question: &str) -> String {
    format!("{ROLE}\n\n{question}").replace('@', "\\u0040")
}
