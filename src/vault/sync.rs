//! Pulls from and pushes to a remote. Nothing is ever forced, and a conflict leaves every file as it was.

use anyhow::{Context, Result, bail, ensure};

use super::{Git, git::TRAILER};
use crate::model::Time;

impl Git {
    fn branch_for(&self, remote: &str) -> Result<String> {
        ensure!(
            self.prefix.is_empty(),
            "the vault is inside a larger repository, which is yours to push; remove `remote`"
        );
        let is_known = self.run(&["remote"])?.lines().any(|known| known == remote);
        ensure!(is_known, "git has no remote called `{remote}`; add it with `git remote add {remote} URL`");
        self.try_run(&["symbolic-ref", "-q", "HEAD"])?.context("no branch is checked out; run `git switch main`")
    }

    /// Whether a pass could pull from it. Nothing is fetched.
    pub fn try_remote(&self, remote: &str) -> Result<()> {
        self.run(&["ls-remote", remote, &self.branch_for(remote)?]).map(drop)
    }

    pub fn pull(&self, remote: &str, at: Time) -> Result<()> {
        let branch = self.branch_for(remote)?;
        if self.run(&["ls-remote", remote, &branch])?.is_empty() {
            return Ok(());
        }
        self.run(&["-c", "maintenance.auto=false", "fetch", "-q", remote, &branch])?;
        let mut theirs = self.run(&["rev-parse", "FETCH_HEAD"])?;
        let ours = self.head()?.context("the vault has no commit yet")?;
        if self.is_ancestor(&theirs, &ours)? {
            return Ok(());
        }
        if !self.is_ancestor(&ours, &theirs)? {
            let mend = format!("run `git pull --no-rebase {remote}` in the vault and resolve it");
            let has_pass = |range: String| self.run(&["rev-list", "-1", &format!("--grep=^{TRAILER}"), &range]);
            if !has_pass(format!("{ours}..{theirs}"))?.is_empty() && !has_pass(format!("{theirs}..{ours}"))?.is_empty()
            {
                bail!("conflict: passes were run both here and on another copy; {mend}");
            }
            let tree = self.try_run(&["merge-tree", "--write-tree", &ours, &theirs])?;
            let tree =
                tree.with_context(|| format!("conflict: the same lines were changed here and on {remote}; {mend}"))?;
            theirs = self.commit(&tree, &[&ours, &theirs], &format!("Merge edits from {remote}"), at)?;
        }
        self.run(&["-c", "maintenance.auto=false", "merge", "-q", "--ff-only", &theirs]).map(drop)
    }

    pub fn push(&self, remote: &str) -> Result<()> {
        let branch = self.branch_for(remote)?;
        self.run(&["push", "-q", remote, &format!("{branch}:{branch}")]).map(drop)
    }
}
