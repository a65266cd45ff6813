//! What the agents' memory asks of git: where the user's work stands, and copies of other repositories.

use std::{
    collections::{BTreeMap, BTreeSet},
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

    /// Each worktree's branch, or without one its folder's name, and its top.
    pub fn worktrees(&self) -> Result<Vec<(String, PathBuf)>> {
        let worktree = |lines: &str| {
            let field = |name: &str| lines.lines().find_map(|line| line.strip_prefix(name));
            let top = field("worktree ").filter(|_| field("HEAD ").is_some())?;
            Some((field("branch refs/heads/").or(top.rsplit('/').next())?.to_owned(), top.into()))
        };
        Ok(self.run(&["worktree", "list", "--porcelain"])?.split("\n\n").filter_map(worktree).collect())
    }

    /// The local branches that have commits which this one lacks, the latest first.
    pub fn unmerged_branches(&self, most: usize) -> Result<Vec<String>> {
        let words = ["for-each-ref", "--no-merged=HEAD", "--sort=-committerdate", "--format=%(refname:lstrip=2)"];
        Ok(self.run(&[&words[..], &["refs/heads"]].concat())?.lines().take(most).map(str::to_owned).collect())
    }

    /// The objects of the plain files in these folders that a branch has changed since it parted from this one, by path.
    pub fn changed_on(&self, branch: &str, folders: &[&str]) -> Result<BTreeMap<String, String>> {
        let range = format!("HEAD...refs/heads/{branch}");
        let words = ["diff", "--raw", "-z", "--no-abbrev", "--relative", &range, "--"];
        // A branch with another history has nothing to do with this one.
        let listing = self.try_run(&[&words[..], folders].concat())?.unwrap_or_default();
        let file = |[change, path]: &[&str; 2]| match change.split(' ').collect::<Vec<_>>()[..] {
            [_, "100644" | "100755", _, object, _] => Some((path.to_string(), object.to_owned())),
            _ => None,
        };
        Ok(listing.split('\0').collect::<Vec<_>>().as_chunks().0.iter().filter_map(file).collect())
    }

    /// The files in these folders that this worktree has changed or added since it parted from a commit.
    pub fn changed_since(&self, commit: &str, folders: &[&str]) -> Result<BTreeSet<String>> {
        let tracked = ["diff", "--name-only", "-z", "--relative", "--merge-base", commit, "--"];
        let mut paths = BTreeSet::new();
        for words in [&tracked[..], &["ls-files", "-z", "--others", "--"]] {
            let listing = self.try_run(&[words, folders].concat())?.unwrap_or_default();
            paths.extend(listing.split_terminator('\0').map(str::to_owned));
        }
        Ok(paths)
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
