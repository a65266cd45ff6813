//! The command lines that go into a tool's settings, and how they are known again.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::{
    text::{pattern, shell_word},
    vault::Vault,
};

// daybook alone, by any path, and no script of the user's around it: its vault, and its verb.
pattern!(
    OURS,
    r"^(?:[\w/.-]|'[^']*'|\\')+ --vault ((?:[\w/.-]|'[^']*'|\\')+) agent (hook|statusline)",
    r"(?: --only (?:[\w/.-]|'[^']*'|\\')+)*(?: --everywhere)?$"
);

pub struct Commands {
    pub hook: String,
    pub status_line: String,
    pub program: String,
    /// What makes the program this vault's MCP server.
    pub server: Vec<String>,
    /// As the commands spell it.
    vault: String,
}

impl Commands {
    /// Paths are in full, since a tool that is started from a desktop has another PATH and another folder.
    pub fn new(vault: &Vault, only: &[PathBuf], everywhere: bool) -> Result<Commands> {
        let root = plain(&vault.root.canonicalize().or_else(|_| std::path::absolute(&vault.root))?)?;
        let (vault, program) = (shell_word(&root), plain(&program()?)?);
        let start = format!("{} --vault {vault} agent", shell_word(&program));
        let only = only
            .iter()
            .map(|folder| Ok(format!(" --only {}", shell_word(&plain(folder)?))))
            .collect::<Result<String>>()?;
        let reach = if everywhere { " --everywhere" } else { &only };
        let server = vec!["--vault".to_owned(), root, "mcp".to_owned()];
        Ok(Commands {
            hook: format!("{start} hook{reach}"),
            status_line: format!("{start} statusline"),
            program,
            server,
            vault,
        })
    }

    /// The server's arguments without `--vault DIR`.
    pub fn server_for_any_vault(&self) -> &[String] {
        &self.server[2..]
    }

    /// Whether a command is this vault's, from wherever daybook was installed then.
    pub fn owns(&self, command: &str) -> bool {
        OURS.captures(command).is_some_and(|found| found[1] == self.vault)
    }
}

/// A link on PATH outlasts an upgrade, which the file that it leads to may not.
fn program() -> Result<PathBuf> {
    let running = std::env::current_exe().context("cannot tell where daybook is installed")?;
    let (path, name) = (std::env::var_os("PATH").unwrap_or_default(), running.file_name().unwrap_or_default());
    let mut linked = std::env::split_paths(&path).map(|folder| folder.join(name));
    let found = linked.find(|link| link.is_absolute() && link.canonicalize().is_ok_and(|real| real == running));
    Ok(found.unwrap_or(running))
}

fn plain(path: &Path) -> Result<String> {
    let text = path.to_str().with_context(|| format!("{} is not UTF-8; move it", path.display()))?;
    Ok(text.trim_start_matches(r"\\?\").to_owned())
}
