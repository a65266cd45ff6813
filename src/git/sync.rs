//! Pulls from and pushes to a remote. Nothing is ever forced, and a conflict leaves every file as it was.

use std::{
    process::{Command, Stdio},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};

use super::{Git, TRAILER, cannot_run};
use crate::{child, model::Time};

/// How long a remote has to list a branch, and to give or take its commits.
const ANSWER: Duration = Duration::from_secs(20);
const TRANSFER: Duration = Duration::from_secs(300);
/// How long a remote that did not answer is left alone, so that a round of several passes waits for it once.
const RESPITE: Duration = Duration::from_secs(120);

impl Git {
    /// Runs a command that talks to the remote, and returns what it prints.
    fn call(&self, mut command: Command, words: &[&str], remote: &str, limit: Duration) -> Result<Vec<u8>> {
        static STALLED_AT: Mutex<Option<Instant>> = Mutex::new(None);
        let mut stalled_at = STALLED_AT.lock().unwrap_or_else(PoisonError::into_inner);
        let stalled = format!("{remote} did not answer in time; try `git pull` and `git push` in the vault");
        ensure!(stalled_at.is_none_or(|at| at.elapsed() > RESPITE), "{stalled}");
        // So that a git which outlives a killed daybook gives up too.
        command.args(["-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=45"]).args(words).stdin(Stdio::null());
        let Some(output) = child::output_within(child::set_apart(&mut command), limit).map_err(cannot_run)? else {
            *stalled_at = Some(Instant::now());
            bail!("{stalled}");
        };
        let cause = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "git failed in {}: {}", self.root.display(), cause.trim());
        Ok(output.stdout)
    }

    fn is_on_remote(&self, remote: &str, branch: &str) -> Result<bool> {
        Ok(!self.call(self.command(), &["ls-remote", remote, branch], remote, ANSWER)?.is_empty())
    }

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
        self.is_on_remote(remote, &self.branch_for(remote)?).map(drop)
    }

    /// Fails if a pull or a push would. It moves no branch, here or there.
    pub fn try_sync(&self, remote: &str, at: Time) -> Result<()> {
        if self.head()?.is_none() {
            return Ok(());
        }
        self.fetch_joined(remote, at)?;
        // To a new branch, since being behind the real one is no fault.
        let words = ["push", "-q", "--dry-run", remote, "HEAD:refs/heads/daybook-trial"];
        self.call(self.command(), &words, remote, ANSWER).map(drop)
    }

    pub fn pull(&self, remote: &str, at: Time) -> Result<()> {
        let Some(joined) = self.fetch_joined(remote, at)? else { return Ok(()) };
        self.run(&["merge", "-q", "--ff-only", "--no-squash", &joined]).map(drop)
    }

    /// The commit that holds both this copy's history and the remote's, if the remote has anything new.
    fn fetch_joined(&self, remote: &str, at: Time) -> Result<Option<String>> {
        let branch = self.branch_for(remote)?;
        if !self.is_on_remote(remote, &branch)? {
            return Ok(None);
        }
        self.call(self.command(), &["fetch", "-q", remote, &branch], remote, TRANSFER)?;
        let mut theirs = self.run(&["rev-parse", "FETCH_HEAD"])?;
        let ours = self.head()?.context("the vault has no commit yet")?;
        if self.is_ancestor(&theirs, &ours)? {
            return Ok(None);
        }
        if !self.is_ancestor(&ours, &theirs)? {
            let hint = format!("run `git pull --no-rebase {remote}` in the vault and resolve it");
            let has_pass = |range: String| self.run(&["rev-list", "-1", &format!("--grep=^{TRAILER}"), &range]);
            if !has_pass(format!("{ours}..{theirs}"))?.is_empty() && !has_pass(format!("{theirs}..{ours}"))?.is_empty()
            {
                bail!("conflict: passes were run both here and on another copy; {hint}");
            }
            let tree = self.merged_tree(&ours, &theirs, remote, &hint)?;
            theirs = self.commit(&tree, &[&ours, &theirs], &format!("Merge edits from {remote}"), at)?;
        }
        Ok(Some(theirs))
    }

    /// Only from 2.38 on can git merge within a file and leave the working tree alone.
    fn merged_tree(&self, ours: &str, theirs: &str, remote: &str, hint: &str) -> Result<String> {
        // An older git takes any three words for trees. With four it prints its usage, and exits with 129.
        let words = ["merge-tree", "--write-tree", "--no-messages", ours, theirs];
        let merged = self.output(self.command().args(words), b"")?;
        let cause = String::from_utf8_lossy(&merged.stderr);
        match merged.status.code() {
            Some(0) => Ok(String::from_utf8_lossy(&merged.stdout).trim().to_owned()),
            Some(1) => bail!("conflict: the same lines were changed here and on {remote}; {hint}"),
            Some(129) => self.tree_joined(ours, theirs).ok().with_context(|| {
                format!("conflict: one file was changed both here and on {remote}, which takes git 2.38 to merge; upgrade git, or {hint}")
            }),
            _ => bail!("git cannot merge what is on {remote} ({}); {hint}", cause.trim()),
        }
    }

    /// The user's `pre-push` hook runs, since it may guard what leaves the machine.
    pub fn push(&self, remote: &str) -> Result<()> {
        let branch = self.branch_for(remote)?;
        let words = ["push", "-q", remote, &format!("{branch}:{branch}")];
        self.call(self.command_with_hooks(), &words, remote, TRANSFER).map(drop)
    }
}
