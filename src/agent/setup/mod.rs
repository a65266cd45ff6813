//! Puts the hook and the status line into a coding tool's settings, and takes them out again.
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

use super::transcript::{Tool, repository};
use crate::{atomic, model::Time, text, vault::Vault};
use command::Commands;
pub use edit::Change;
use edit::Settings;

const BACKUP: &str = ".daybook-";

/// Whose conversations the hook queues.
pub enum Reach {
    /// Those held in the vault's repository, if that holds code, whose other users should not get the rest. Else all.
    Usual,
    Everywhere,
    Only(Vec<PathBuf>),
}

#[derive(Serialize)]
pub struct Plan {
    pub tool: Tool,
    pub path: PathBuf,
    pub changes: Vec<Change>,
    /// What the checks found, and what is left to do.
    pub notes: Vec<String>,
    #[serde(skip)]
    before: Option<Vec<u8>>,
    #[serde(skip)]
    after: Vec<u8>,
}

impl Plan {
    pub fn install(vault: &Vault, tool: Tool, reach: Reach) -> Result<Plan> {
        vault.config().context("the hook needs a vault; `daybook agent init` makes one")?;
        let everywhere = matches!(reach, Reach::Everywhere);
        let only = reach.folders(vault)?;
        let commands = Commands::new(vault, &only, everywhere)?;
        let mut plan = Plan::new(tool, |settings| settings.install(&commands))?;
        let folders: Vec<String> = only.iter().map(|folder| folder.display().to_string()).collect();
        plan.notes.push(match &folders[..] {
            [] => "Every conversation is queued, in whichever folder it is held; --only DIR narrows that.".to_owned(),
            _ => format!("Only conversations in {} are queued; --everywhere takes them all.", folders.join(" or ")),
        });
        plan.notes.push("`daybook agent capture` and scheduled passes capture what is queued.".to_owned());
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
        let mut plan = Plan::new(tool, |settings| settings.remove(&commands))?;
        plan.after = plan.as_it_was().unwrap_or(plan.after);
        Ok(plan)
    }

    fn new(tool: Tool, change: impl FnOnce(&mut Settings) -> Result<()>) -> Result<Plan> {
        let path = settings_file(tool)?;
        let before = atomic::read(&path)?;
        let edit = || {
            let bytes = before.clone().unwrap_or_default();
            ensure!(text::utf16(&bytes).is_none(), "it is UTF-16; save it as UTF-8");
            let mark = if bytes.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
            let mut settings = Settings::parse(&text::decode(bytes)?, tool)?;
            change(&mut settings)?;
            Ok((format!("{mark}{}", settings.print()), settings))
        };
        let (after, settings) = edit().with_context(|| format!("{} was left as it is", path.display()))?;
        if !settings.changes.is_empty() && path.metadata().is_ok_and(|about| about.permissions().readonly()) {
            bail!("{} is read-only; make it writable, or add the hook where that file is made", path.display());
        }
        Ok(Plan { tool, path, changes: settings.changes, notes: settings.notes, before, after: after.into_bytes() })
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

impl Reach {
    /// None stands for all.
    fn folders(self, vault: &Vault) -> Result<Vec<PathBuf>> {
        let in_full =
            |folder: PathBuf| folder.canonicalize().with_context(|| format!("cannot find {}", folder.display()));
        match self {
            Reach::Usual => repository::of(vault),
            Reach::Everywhere => Ok(Vec::new()),
            Reach::Only(folders) => folders.into_iter().map(in_full).collect(),
        }
    }
}

/// Where the tool looks for the user's own hooks.
fn settings_file(tool: Tool) -> Result<PathBuf> {
    let set = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let home = || std::env::home_dir().context("cannot tell your home folder; set HOME");
    let folder = |name: &str, usual: &str| set(name).map_or_else(|| home().map(|home| home.join(usual)), Ok);
    Ok(match tool {
        Tool::ClaudeCode => folder("CLAUDE_CONFIG_DIR", ".claude")?.join("settings.json"),
        Tool::Codex => folder("CODEX_HOME", ".codex")?.join("hooks.json"),
        Tool::GeminiCli => set("GEMINI_CLI_HOME").map_or_else(home, Ok)?.join(".gemini").join("settings.json"),
        Tool::Antigravity => home()?.join(".gemini").join("config").join("hooks.json"),
    })
}
