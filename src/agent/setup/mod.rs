//! Puts the hooks, the MCP server and the status line into a coding tool's settings, and takes them out again.
//!
//! A [`Plan`] is made without writing anything, so that it can be shown and refused.

mod command;
mod edit;

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde_json::json;

use super::transcript::{Tool, repository};
use crate::{
    atomic,
    model::Time,
    text::{self, pattern},
    vault::Vault,
};
use command::Commands;
pub use edit::Change;
use edit::Settings;

const BACKUP: &str = ".daybook-";

// TOML that declares daybook's server already, by a table or by a key.
pattern!(
    TOML_SERVER,
    r#"(?m)^\s*(?:\[\s*)?["']?mcp_servers["']?\s*\.\s*["']?daybook["']?\s*[.=\]]"#,
    r#"|^\s*["']?daybook["']?\s*[.=]|^[^#\n]*[{,]\s*["']?daybook["']?\s*=\s*\{"#
);
// TOML that lists all the servers in braces, after which `[mcp_servers.daybook]` would be an error.
pattern!(TOML_INLINE_SERVERS, r#"(?m)^\s*["']?mcp_servers["']?\s*="#);

/// The changes to one file of a tool's settings.
#[derive(Serialize)]
pub struct Plan {
    pub tool: Tool,
    pub path: PathBuf,
    pub changes: Vec<Change>,
    /// What the checks found, and what is left to do.
    pub notes: Vec<String>,
    /// For the file that lists the MCP servers, where that is another.
    pub server: Option<Box<Plan>>,
    #[serde(skip)]
    before: Option<Vec<u8>>,
    #[serde(skip)]
    after: Vec<u8>,
}

impl Plan {
    /// The hook queues the conversations held `only` in these folders, or `everywhere`. With neither it queues those of
    /// the vault's repository, if that holds code, whose other users should not get the rest.
    pub fn install(vault: &Vault, tool: Tool, only: &[PathBuf], everywhere: bool) -> Result<Plan> {
        vault.config().context("the hook needs a vault; `daybook agent init` makes one")?;
        let is_usual = only.is_empty() && !everywhere;
        let in_full = |it: &PathBuf| it.canonicalize().with_context(|| format!("cannot find {}", it.display()));
        let only = if is_usual { repository::of(vault)? } else { only.iter().map(in_full).collect::<Result<_>>()? };
        let commands = Commands::new(vault, &only, everywhere)?;
        // In code repositories one server does for all: it finds the vault of the worktree that it is started in.
        let arguments = if is_usual && !only.is_empty() { commands.server_for_any_vault() } else { &commands.server };
        let (program, (hooks, servers)) = (&commands.program, settings_files(tool)?);
        let mut plan = Plan::of_json(tool, hooks, |settings| {
            settings.install(&commands)?;
            if tool == Tool::GeminiCli { settings.add_server(program, arguments) } else { Ok(()) }
        })?;
        let server = servers.map(|path| match tool {
            Tool::Codex => Plan::new(tool, path, |text| {
                if TOML_SERVER.is_match(text) {
                    return Ok((text.to_owned(), Vec::new(), Vec::new()));
                }
                if TOML_INLINE_SERVERS.is_match(text) {
                    plan.notes.push(format!(
                        "The MCP server is not added, since config.toml lists its servers in one inline table. \
                         Add this to `mcp_servers` there: daybook = {{ command = {}, args = {} }}",
                        json!(program),
                        json!(arguments)
                    ));
                    return Ok((text.to_owned(), Vec::new(), Vec::new()));
                }
                let change = Change::server("mcp_servers", program, arguments);
                Ok((format!("{text}{}", toml_table(program, arguments)), vec![change], Vec::new()))
            }),
            _ => Plan::of_json(tool, path, |settings| settings.add_server(program, arguments)),
        });
        plan.server = server.transpose()?.map(Box::new);
        let folders: Vec<String> = only.iter().map(|folder| folder.display().to_string()).collect();
        plan.notes.push(match &folders[..] {
            [] => "Every conversation is queued, in whichever folder it is held; --only DIR narrows that.".to_owned(),
            _ => format!("Only conversations in {} are queued; --everywhere takes them all.", folders.join(" or ")),
        });
        plan.notes.push("Each brief, `daybook agent capture` and scheduled passes capture what is queued.".to_owned());
        if tool == Tool::Codex {
            plan.notes
                .push("Codex runs a new hook only once you have trusted it: start Codex and open /hooks.".to_owned());
        }
        if !plan.path.parent().is_some_and(Path::exists) {
            plan.notes.push(format!("{} has no settings folder yet, so it may not be installed.", tool.name()));
        }
        Ok(plan)
    }

    /// The vault may be gone.
    pub fn undo(vault: &Vault, tool: Tool) -> Result<Plan> {
        let commands = Commands::new(vault, &[], false)?;
        let (program, (hooks, servers)) = (&commands.program, settings_files(tool)?);
        let mut forms = vec![&commands.server[..]];
        let mut plan = Plan::of_json(tool, hooks, |settings| {
            settings.remove(&commands)?;
            // The server that names no vault stays while another repository's hooks do.
            if !settings.print().contains(" agent hook") {
                forms.push(commands.server_for_any_vault());
            }
            forms.iter().for_each(|arguments| settings.remove_server(program, arguments));
            Ok(())
        })?;
        plan.after = plan.as_it_was().unwrap_or(plan.after);
        let server = servers.map(|path| match tool {
            Tool::Codex => Plan::new(tool, path, |text| {
                let own = forms.iter().find(|arguments| text.contains(&toml_table(program, arguments)));
                let rest = own.map_or(text.to_owned(), |arguments| text.replace(&toml_table(program, arguments), ""));
                let change = own.map(|arguments| Change::server("mcp_servers", program, arguments).undone());
                Ok((rest, Vec::from_iter(change), Vec::new()))
            }),
            _ => Plan::of_json(tool, path, |settings| {
                forms.iter().for_each(|arguments| settings.remove_server(program, arguments));
                Ok(())
            }),
        });
        Ok(Plan { server: server.transpose()?.map(Box::new), ..plan })
    }

    fn of_json(tool: Tool, path: PathBuf, change: impl FnOnce(&mut Settings) -> Result<()>) -> Result<Plan> {
        Plan::new(tool, path, |text| {
            let mut settings = Settings::parse(text, tool)?;
            change(&mut settings).map(|()| (settings.print(), settings.changes, settings.notes))
        })
    }

    /// `change` gives the file's new text, the changes and the notes.
    fn new(
        tool: Tool,
        path: PathBuf,
        change: impl FnOnce(&str) -> Result<(String, Vec<Change>, Vec<String>)>,
    ) -> Result<Plan> {
        let before = atomic::read(&path)?;
        let bytes = before.clone().unwrap_or_default();
        let mark = if bytes.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
        let edit = || {
            ensure!(text::utf16(&bytes).is_none(), "it is UTF-16; save it as UTF-8");
            change(&text::decode(bytes)?)
        };
        let (after, changes, notes) = edit().with_context(|| format!("{} was left as it is", path.display()))?;
        if !changes.is_empty() && path.metadata().is_ok_and(|about| about.permissions().readonly()) {
            bail!("{} is read-only; make it writable, or add the hook where that file is made", path.display());
        }
        Ok(Plan { tool, path, changes, notes, server: None, before, after: format!("{mark}{after}").into_bytes() })
    }

    fn backup_start(&self) -> String {
        format!("{}{BACKUP}", self.path.file_name().unwrap_or_default().to_string_lossy())
    }

    /// Adding to a list that was on one line spreads it over several. If that is all that would be left of the
    /// installation, the backup from before it is the better result.
    fn as_it_was(&self) -> Option<Vec<u8>> {
        let listing = fs::read_dir(self.path.parent()?).ok()?.flatten();
        let mut backups: Vec<PathBuf> = listing
            .filter(|found| found.file_name().to_string_lossy().starts_with(&self.backup_start()))
            .map(|found| found.path())
            .collect();
        backups.sort();
        let gist =
            |bytes: &[u8]| Settings::parse(&text::decode(bytes.to_vec()).ok()?, self.tool).ok().map(|it| it.gist());
        let wanted = gist(&self.after)?;
        backups.iter().rev().filter_map(|path| fs::read(path).ok()).find(|old| gist(old).as_ref() == Some(&wanted))
    }

    /// Returns the path of the backup, if there was a file to back up. A link to the file stays a link.
    pub fn carry_out(&self, now: Time) -> Result<Option<PathBuf>> {
        let shown = self.path.display();
        ensure!(atomic::read(&self.path)? == self.before, "{shown} has changed since the preview; run this again");
        let target = self.path.canonicalize().unwrap_or(self.path.clone());
        let write = || -> Result<Option<PathBuf>> {
            let folder = target.parent().context("it is in no folder")?;
            fs::create_dir_all(folder)?;
            let mut new = tempfile::NamedTempFile::new_in(folder)?;
            new.write_all(&self.after)?;
            new.as_file().sync_data()?;
            let name = |nth| format!("{}{}-{nth}.bak", self.backup_start(), now.format("%Y%m%d-%H%M%S"));
            let backup = (1..).map(|nth| self.path.with_file_name(name(nth))).find(|path| !path.exists());
            let backup = backup.filter(|_| self.before.is_some());
            if let Some(backup) = &backup {
                fs::copy(&target, backup)?;
                new.as_file().set_permissions(target.metadata()?.permissions())?;
            }
            new.persist(&target)?;
            Ok(backup)
        };
        write().with_context(|| format!("cannot write {shown}; check its permissions and the free space"))
    }
}

/// JSON's strings and lists are TOML's too.
fn toml_table(program: &str, arguments: &[String]) -> String {
    format!("\n[mcp_servers.daybook]\ncommand = {}\nargs = {}\n", json!(program), json!(arguments))
}

/// Where the tool looks for the user's own hooks, and for their MCP servers if that is another file.
fn settings_files(tool: Tool) -> Result<(PathBuf, Option<PathBuf>)> {
    let set = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let home = || std::env::home_dir().context("cannot tell your home folder; set HOME");
    let folder = |name: &str, usual: &str| set(name).map_or_else(|| home().map(|home| home.join(usual)), Ok);
    Ok(match tool {
        Tool::ClaudeCode => {
            let servers = folder("CLAUDE_CONFIG_DIR", "")?.join(".claude.json");
            (folder("CLAUDE_CONFIG_DIR", ".claude")?.join("settings.json"), Some(servers))
        }
        Tool::Codex => {
            folder("CODEX_HOME", ".codex").map(|it| (it.join("hooks.json"), Some(it.join("config.toml"))))?
        }
        Tool::GeminiCli => (folder("GEMINI_CLI_HOME", "")?.join(".gemini").join("settings.json"), None),
        Tool::Antigravity => (home()?.join(".gemini").join("config").join("hooks.json"), None),
    })
}
