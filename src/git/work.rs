//! What the agents' memory asks of git: where the user's work stands, and copies of other repositories.

use std::{
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};

use super::{Git, cannot_run};
use crate::{atomic, child};

impl Git {
    /// The top of the working tree.
    pub fn top(&self) -> PathBuf {
        self.root.join("../".repeat(self.prefix.matches('/').count()))
    }

    pub fn branch(&self) -> Result<Option<String>> {
        self.try_run(&["symbolic-ref", "-q", "--short", "HEAD"])
    }

    pub fn user(&self) -> Result<Option<String>> {
        self.try_run(&["config", "user.name"])
    }

    /// The repository's name, which is the same in each of its worktrees.
    pub fn name(&self) -> Result<Option<String>> {
        let shared = self.run(&["rev-parse", "--path-format=absolute", "--git-common-dir"])?;
        Ok(shared.trim_end_matches(".git").trim_end_matches('/').rsplit('/').next().map(str::to_owned))
    }

    /// The top of the checkout that linked worktrees belong to. A bare repository has none.
    pub fn main_checkout(&self) -> Result<Option<PathBuf>> {
        let shared = self.run(&["rev-parse", "--path-format=absolute", "--git-common-dir"])?;
        Ok(shared.strip_suffix("/.git").and_then(|top| PathBuf::from(top).canonicalize().ok()))
    }

    /// The files that git has or would add.
    pub fn files(&self) -> Result<Vec<String>> {
        let listing = self.run(&["ls-files", "-z", "--cached", "--others", "--exclude-standard"])?;
        Ok(listing.split_terminator('\0').map(str::to_owned).collect())
    }

    /// The last commit that changed the folder, if it has the folder's Markdown as it is now.
    pub fn revision(&self) -> Result<Option<String>> {
        let is_clean = self.run(&["status", "--porcelain", "--untracked-files=all", "--", "*.md"])?.is_empty();
        let commit = self.try_run(&["rev-list", "-1", "HEAD", "--", "."])?;
        Ok(commit.filter(|commit| is_clean && !commit.is_empty()))
    }

    /// Brings a folder that only this process uses to a repository's latest commit, and returns that commit.
    pub fn copy_latest(url: &str, folder: &Path, patience: Duration) -> Result<String> {
        // Named outright, or git could take a repository above for a damaged one here.
        const HERE: [&str; 2] = ["--git-dir=.git", "--work-tree=."];
        std::fs::create_dir_all(folder)?;
        let git = Git::unopened(folder.to_owned());
        ["shallow.lock", "index.lock"].iter().try_for_each(|left| atomic::remove(&folder.join(".git").join(left)))?;
        git.run(&[&HERE[..], &["init", "-q"]].concat())?;

        let mut fetch = git.command();
        fetch.args(HERE).args(["fetch", "-q", "--depth=1", "--", url, "HEAD"]).stdin(Stdio::null());
        let Some(fetched) = child::output_within(child::set_apart(&mut fetch), patience).map_err(cannot_run)? else {
            bail!("{url} took over {} seconds; try again with `daybook agent mirror`", patience.as_secs());
        };
        let cause = String::from_utf8_lossy(&fetched.stderr);
        let cause = cause.lines().next().unwrap_or_default().trim_start_matches("fatal: ");
        ensure!(fetched.status.success(), "git cannot fetch {url} ({cause}); check the address and your access");
        let hint = || format!("the copy in {} is damaged; delete it", folder.display());
        git.run(&[&HERE[..], &["reset", "-q", "--hard", "FETCH_HEAD"]].concat()).with_context(hint)?;
        git.run(&[&HERE[..], &["rev-parse", "HEAD"]].concat())
    }
}
