//! Whether a value in `daybook.yaml`, or a file that it names, was typed in this copy of the vault or came through git.
//!
//! A commit's author and message are whatever its maker wrote. Only the reflog knows which commits were made here.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use anyhow::Result;
use serde_json::Value;

use super::Vault;
use crate::{
    config::{self, Reach, Unaccepted},
    git::Git,
    text,
};

/// What the reflog calls the commits that daybook makes.
const OWN_ACTION: &str = "daybook";

/// What one repository knows of the file.
pub(super) struct History {
    versions: Versions,
    /// The commits up to HEAD that changed it, newest first, each with the ones before it that did.
    changes: Vec<Commit>,
    /// Other people's commits that changed it and that HEAD does not include. A squash, a cherry-pick or a checkout of
    /// the one file takes their words without them.
    unmerged: Vec<Commit>,
    made_here: HashSet<String>,
    /// The last commit that daybook made here.
    last_own: Option<String>,
}

struct Commit {
    id: String,
    parents: Vec<String>,
}

struct Versions {
    git: Git,
    /// From the top of the repository.
    path: String,
    /// The vault's root if the file is its settings. Any other file is compared whole.
    vault: Option<PathBuf>,
    /// By commit. `None` where the file is missing or broken.
    parsed: HashMap<String, Option<Reach>>,
}

/// One key of one setting, as the file has it now.
#[derive(Clone, Copy)]
struct Key<'a> {
    setting: &'a str,
    name: &'a str,
    value: Option<&'a Value>,
}

impl History {
    /// One for each repository around the file that has had it, the nearest first. A vault may have a repository of its
    /// own, and still get its settings from the one around that.
    pub fn of_settings(vault: &Vault) -> Result<Vec<History>> {
        let file = vault.path(config::FILE).canonicalize()?;
        let mut histories = Vec::new();
        for (index, top) in file.ancestors().skip(1).filter(|folder| folder.join(".git").exists()).enumerate() {
            let path = file.strip_prefix(top)?.to_string_lossy().replace('\\', "/");
            match History::load(top, path, Some(vault.root.clone())) {
                Ok(history) => histories.extend(history),
                Err(cause) if index == 0 => return Err(cause),
                // One further out may be another user's, which git refuses to open.
                Err(_) => {}
            }
        }
        Ok(histories)
    }

    /// `path` is from `top`, the top of the repository. `None` if no commit has had the file.
    pub fn of_file(top: &Path, path: &str) -> Result<Option<History>> {
        History::load(top, path.to_owned(), None)
    }

    fn load(top: &Path, path: String, vault: Option<PathBuf>) -> Result<Option<History>> {
        let git = Git::unopened(top.to_owned());
        let head = git.head()?;
        let reflog = git.try_run(&["log", "-g", "--no-show-signature", "--format=%H %gs", "HEAD", "--"])?;

        let (mut made_here, mut last_own) = (HashSet::new(), None);
        let mut tips = "FETCH_HEAD\nMERGE_HEAD\n".to_owned();
        for (commit, message) in reflog.iter().flat_map(|log| log.lines()).filter_map(|row| row.split_once(' ')) {
            if message == OWN_ACTION && last_own.is_none() {
                last_own = Some(commit.to_owned());
            }
            if makes_a_commit(message) {
                made_here.insert(commit.to_owned());
            } else {
                tips += &format!("{commit}\n");
            }
        }

        let list = |options: &[&str], tips: &str| -> Result<Vec<Commit>> {
            let mut command = git.command();
            command.args(["--literal-pathspecs", "rev-list", "--ignore-missing", "--parents", "--topo-order"]);
            let rows = git.checked(command.args(options).args(["--stdin", "--", &path]), tips.as_bytes())?;
            Ok(String::from_utf8_lossy(&rows).lines().filter_map(Commit::parse).collect())
        };
        let mut changes = Vec::new();
        if let Some(head) = &head {
            changes = list(&[], &format!("{head}\n"))?;
            tips += &format!("^{head}\n");
        }
        let mut unmerged = list(&["--exclude=refs/stash", "--all"], &tips)?;
        unmerged.retain(|commit| !made_here.contains(&commit.id));
        if changes.is_empty() && unmerged.is_empty() {
            return Ok(None);
        }
        let versions = Versions { git, path, vault, parsed: HashMap::new() };
        Ok(Some(History { versions, changes, unmerged, made_here, last_own }))
    }

    /// What a pass in this copy last ran with. In a copy that has no record yet, that is what is accepted.
    pub fn last_used(&self) -> Reach {
        self.last_own.as_ref().and_then(|commit| self.versions.read(commit)).unwrap_or_default()
    }

    /// Each key is judged alone, so that changing one does not accept what came with the others.
    pub fn was_typed_here(&mut self, setting: &Unaccepted) -> bool {
        setting.differences().into_iter().all(|(name, _, value)| {
            let key = Key { setting: &setting.name, name, value };
            !self.is_from_unmerged(key) && !self.is_from_merged(key)
        })
    }

    fn is_from_unmerged(&mut self, key: Key) -> bool {
        let mut has = |commit: &String| self.versions.has(commit, key) == Some(true);
        self.unmerged.iter().any(|commit| has(&commit.id) && !commit.parents.iter().any(&mut has))
    }

    /// Follows the value back to the commit that brought it in, as `git blame` does. A broken version may have had it.
    fn is_from_merged(&mut self, key: Key) -> bool {
        let mut may_have = |commit: &&String| self.versions.has(commit, key) != Some(false);
        let Some(mut holder) = self.changes.first().map(|commit| &commit.id).filter(&mut may_have) else {
            return false;
        };
        let oldest_own = self.changes.iter().rposition(|commit| self.made_here.contains(&commit.id));
        for commit in &self.changes[..oldest_own.map_or(0, |at| at + 1)] {
            if commit.id == *holder {
                match commit.parents.iter().find(&mut may_have) {
                    Some(parent) => holder = parent,
                    None => return !self.made_here.contains(holder),
                }
            }
        }
        true
    }
}

impl Commit {
    fn parse(row: &str) -> Option<Commit> {
        let mut ids = row.split(' ').map(str::to_owned);
        Some(Commit { id: ids.next()?, parents: ids.collect() })
    }
}

impl Versions {
    fn read(&self, commit: &str) -> Option<Reach> {
        let object = format!("{commit}:{}", self.path);
        let Some(vault) = &self.vault else {
            let mut reach = Reach::default();
            if let Some(content) = self.git.try_run(&["rev-parse", "-q", "--verify", &object]).ok()? {
                reach.add_file(&self.path, content);
            }
            return Some(reach);
        };
        let source = self.git.checked(self.git.command().args(["cat-file", "--filters", &object]), b"").ok()?;
        Reach::parse(&text::decode(source).ok()?, vault)
    }

    fn has(&mut self, commit: &str, key: Key) -> Option<bool> {
        if !self.parsed.contains_key(commit) {
            self.parsed.insert(commit.to_owned(), self.read(commit));
        }
        self.parsed[commit].as_ref().map(|reach| reach.value(key.setting, key.name) == key.value)
    }
}

/// Whether a line of the reflog tells of a commit that was made here. A rebase makes one anew, and if the original was
/// someone else's, that stays among the unmerged.
fn makes_a_commit(message: &str) -> bool {
    const REBASE_STEPS: [&str; 6] = ["(pick)", "(reword)", "(edit)", "(squash)", "(fixup)", "(continue)"];
    let action = message.split(": ").next().unwrap_or_default();
    let verb = action.split(' ').next().unwrap_or_default();
    [OWN_ACTION, "commit", "revert"].contains(&verb) || REBASE_STEPS.iter().any(|step| action.ends_with(step))
}
