//! The agents' part of the vault: which inbox is theirs, what they said, and how their notes reach other machines.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Result, bail, ensure};
use walkdir::WalkDir;

use super::{
    NOTES, Private, Store, Vault,
    layout::{self, AGENTS_INBOX, INBOX, PROSE},
};
use crate::{model::Time, text};

/// What `agent init` writes beside the record.
const SET_UP: [&str; 8] =
    ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".gitattributes", layout::LEFT_OUT, "memory.base", "stale.base", INBOX];

impl Vault {
    /// Where the owner had an `inbox.md` first, the agents have another.
    pub fn inbox(&self) -> &'static str {
        if self.path(AGENTS_INBOX).exists() { AGENTS_INBOX } else { INBOX }
    }

    /// Whether it is a studio's, and not the agents' alone.
    pub fn has_chats(&self) -> bool {
        let is_set_up = self.config().is_ok_and(|config| !config.chats.is_empty() || !config.sources.is_empty());
        is_set_up || self.path(layout::DIRECTORY).exists()
    }

    /// The files with what was said in each conversation, which only this machine has, by path or `BRANCH:PATH`.
    pub fn prose_files(&self) -> Result<BTreeMap<String, PathBuf>> {
        let (folder, mut all) = (Private::Transcripts.path(), BTreeMap::new());
        let siblings = if self.has_notes() { self.siblings()? } else { Vec::new() };
        let siblings = siblings.into_iter().map(|(branch, vault)| (format!("{branch}:"), vault));
        for (start, vault) in siblings.chain([(String::new(), self.clone())]) {
            let files = WalkDir::new(vault.path(&folder)).max_depth(3).into_iter().flatten();
            for found in files.filter(|found| found.file_type().is_file() && found.file_name() == PROSE) {
                all.insert(format!("{start}{folder}/{}", text::slashed(found.relative_path())), found.into_path());
            }
        }
        Ok(all)
    }
}

impl Store {
    /// Commits the agents' files and no others, then pulls and pushes. Returns the remote, and how many files that was.
    pub fn sync_notes(&self, remote: Option<&str>, at: Time) -> Result<(String, usize)> {
        let (git, vault) = (&self.git, &self.vault);
        git.refuse_if_merging(NOTES)?;
        ensure!(git.branch()?.is_some(), "no branch is checked out; run `git switch main`");
        let remotes = git.run(&["remote"])?;
        let remote = match (remote, &remotes.lines().collect::<Vec<_>>()[..]) {
            (Some(named), _) | (None, &[named]) => named,
            (None, []) => bail!("the vault has no remote; add one with `git remote add origin URL`"),
            (None, _) => "origin",
        };
        let listing = git.run(&["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames"])?;
        let is_agents = |path: &&str| match *path {
            INBOX => vault.inbox() == INBOX,
            path => layout::is_agents(path) || SET_UP.contains(&path),
        };
        let changed = listing.split('\0').filter_map(|row| row.get(3..));
        let paths: Vec<String> = changed.filter(is_agents).map(str::to_owned).collect();
        if !paths.is_empty() {
            let head = git.head()?;
            let tree = git.tree_with(head.as_deref(), &paths, None)?;
            git.advance(
                head.as_deref(),
                &git.commit(&tree, head.as_deref().as_slice(), "Save the agents' notes", at)?,
            )?;
            git.refresh(&paths)?;
        }
        git.pull(remote, at)?;
        git.push(remote)?;
        Ok((remote.to_owned(), paths.len()))
    }
}
