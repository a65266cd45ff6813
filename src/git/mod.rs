//! The `git` program. Commits are built apart from the user's index, so nothing else that they staged gets in.

mod crypt;
mod sync;
mod work;

use std::{
    collections::BTreeMap,
    fs::{File, TryLockError},
    io::{Seek, Write},
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    time::{Duration, Instant, SystemTime},
};

use anyhow::{Context, Result, anyhow, bail};

use crate::{atomic, child, model::Time, text};

/// The trailer of daybook's own commits. It names the tree of `memory/` as daybook wrote it, which an amend or a rebase
/// of the commit does not change.
pub const TRAILER: &str = "Daybook-Tree: ";

/// The settings that would change what daybook reads from git, stop a commit, or start a program. All others are the
/// user's.
const PINNED: [&str; 23] = [
    "core.safecrlf=false",
    "core.fsmonitor=",
    "core.ignoreStat=false",
    "core.splitIndex=false",
    "core.quotePath=false",
    "color.ui=false",
    "color.diff=false",
    "color.status=false",
    "log.showSignature=false",
    "log.showRoot=true",
    "log.follow=false",
    "log.decorate=false",
    "grep.patternType=basic",
    "diff.renames=false",
    "diff.relative=false",
    "diff.orderFile=/dev/null",
    "i18n.commitEncoding=UTF-8",
    "i18n.logOutputEncoding=UTF-8",
    "merge.autoStash=false",
    "maintenance.auto=false",
    "submodule.recurse=false",
    "fetch.recurseSubmodules=false",
    "push.recurseSubmodules=no",
];
/// Set when daybook is called from a git hook or an alias, and meant for that command.
const FOREIGN: [&str; 9] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];
/// How long git may work on this machine, which a filter or a signing program could make for ever.
const LONGEST_RUN: Duration = Duration::from_secs(600);

/// A repository, as seen from one folder in it.
pub struct Git {
    /// The folder that git runs in.
    pub root: PathBuf,
    git_dir: PathBuf,
    /// The vault's path within the repository: empty, or ending in a slash.
    pub prefix: String,
    /// Only while this process holds the vault's lock.
    scratch: Option<Scratch>,
}

/// The files that git needs to build a commit, by absolute paths.
pub struct Scratch {
    pub input: PathBuf,
    pub index: PathBuf,
}

impl Git {
    /// For running git in a folder that may be no repository yet.
    pub fn unopened(root: PathBuf) -> Git {
        Git { root, git_dir: PathBuf::new(), prefix: String::new(), scratch: None }
    }

    /// The repository that a folder is in, even if it ignores that folder.
    pub fn around(folder: &Path) -> Result<Option<Git>> {
        let mut git = Git::unopened(std::path::absolute(folder)?);
        let words = ["rev-parse", "--absolute-git-dir", "--show-prefix"];
        let found = git.output(git.command().args(words).env("LC_ALL", "C"), b"")?;
        if !found.status.success() {
            let cause = String::from_utf8_lossy(&found.stderr);
            if git.root.join(".git").exists() || !cause.to_lowercase().contains("not a git repository (or any") {
                bail!("git cannot open the repository in {}: {}", git.root.display(), cause.trim());
            }
            return Ok(None);
        }
        let found = String::from_utf8_lossy(&found.stdout);
        let (git_dir, prefix) = found.trim_end_matches('\n').split_once('\n').unwrap_or((found.trim_end(), ""));
        (git.git_dir, git.prefix) = (git_dir.into(), prefix.to_owned());
        Ok(Some(git))
    }

    pub fn for_writing(self, scratch: Scratch) -> Git {
        Git { scratch: Some(scratch), ..self }
    }

    /// No hook runs: a pass is not a person's commit, and nobody may be there to answer one.
    pub fn command(&self) -> Command {
        let mut command = self.command_with_hooks();
        command.args(["-c", "core.hooksPath=/dev/null"]);
        command
    }

    pub fn command_with_hooks(&self) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.root).env("GIT_OPTIONAL_LOCKS", "0").env("GIT_TERMINAL_PROMPT", "0");
        command.args(PINNED.iter().flat_map(|setting| ["-c", setting]));
        for variable in FOREIGN {
            command.env_remove(variable);
        }
        command
    }

    /// While writing, git's input is a locked file. A git that outlives a killed daybook keeps it locked, and so the
    /// next run waits for that git to finish.
    pub fn output(&self, command: &mut Command, input: &[u8]) -> Result<Output> {
        command.stdin(Stdio::null());
        if self.scratch.is_some() || !input.is_empty() {
            let path = self.scratch.as_ref().map_or_else(std::env::temp_dir, |scratch| scratch.input.clone());
            let prepare = || -> std::io::Result<File> {
                let shared = || File::options().create(true).truncate(false).read(true).write(true).open(&path);
                let mut file = if self.scratch.is_some() { shared() } else { tempfile::tempfile() }?;
                // On Windows, a lock would keep git itself from reading the file.
                if cfg!(unix) {
                    lock_within(&file, LONGEST_RUN)?;
                }
                file.set_len(0)?;
                file.write_all(input)?;
                file.rewind()?;
                Ok(file)
            };
            command.stdin(prepare().with_context(|| format!("cannot write {}; check the free space", path.display()))?);
        }
        let output = child::output_within(command, LONGEST_RUN);
        command.stdin(Stdio::null());
        output.map_err(cannot_run)?.with_context(|| {
            let (root, minutes) = (self.root.display(), LONGEST_RUN.as_secs() / 60);
            format!(
                "git was stopped after {minutes} minutes in {root}; see whether `git commit` there waits for an answer"
            )
        })
    }

    pub fn checked(&self, command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
        let output = self.output(command, input)?;
        if !output.status.success() {
            bail!("git failed in {}: {}", self.root.display(), String::from_utf8_lossy(&output.stderr).trim());
        }
        Ok(output.stdout)
    }

    pub fn run(&self, words: &[&str]) -> Result<String> {
        self.checked(self.command().args(words), b"").map(trimmed)
    }

    /// What a command prints, or `None` if it answers no.
    pub fn try_run(&self, words: &[&str]) -> Result<Option<String>> {
        let output = self.output(self.command().args(words), b"")?;
        Ok(output.status.success().then(|| trimmed(output.stdout)))
    }

    pub fn ignores(&self, path: &str) -> Result<bool> {
        Ok(self.try_run(&["check-ignore", "-q", path])?.is_some())
    }

    pub fn head(&self) -> Result<Option<String>> {
        self.try_run(&["rev-parse", "-q", "--verify", "HEAD"])
    }

    pub fn is_ancestor(&self, older: &str, newer: &str) -> Result<bool> {
        Ok(self.try_run(&["merge-base", "--is-ancestor", older, newer])?.is_some())
    }

    /// Removes the lock files that a git killed with its daybook has left, once it is clear that no live one holds them.
    pub fn clear_locks(&self, since: SystemTime) -> Result<()> {
        for path in self.lock_files()? {
            let made = || path.metadata().and_then(|about| about.modified()).ok().filter(|&made| made >= since);
            if let Some(age) = made().and_then(|made| made.elapsed().ok()) {
                std::thread::sleep(Duration::from_millis(300).saturating_sub(age));
                atomic::remove(&path)?;
            }
        }
        Ok(())
    }

    /// Where git puts the lock files of all that a pass changes.
    fn lock_files(&self) -> Result<Vec<PathBuf>> {
        let branch = self.try_run(&["symbolic-ref", "-q", "HEAD"])?;
        let names = ["index", "HEAD", "ORIG_HEAD"].into_iter().chain(branch.as_deref());
        let place = |name| self.run(&["rev-parse", "--git-path", &format!("{name}.lock")]);
        names.map(|name| Ok(self.root.join(place(name)?))).collect()
    }

    /// Fails if git could not move the branch or update the index.
    pub fn try_locks(&self) -> Result<()> {
        for path in self.lock_files()? {
            if path.exists() {
                bail!("git is locked by {}; if no git is running, delete that file", path.display());
            }
            path.parent().map_or(Ok(()), atomic::try_writing)?;
        }
        Ok(())
    }

    /// Fails during a merge, rebase, revert or cherry-pick, and if a file in `folder` has a conflict.
    pub fn refuse_if_merging(&self, folder: &str) -> Result<()> {
        let root = self.root.display();
        let states = [
            ("MERGE_HEAD", "merge or rebase"),
            ("rebase-merge", "merge or rebase"),
            ("rebase-apply", "merge or rebase"),
            ("REVERT_HEAD", "revert"),
            ("CHERRY_PICK_HEAD", "cherry-pick"),
        ];
        if let Some((_, what)) = states.iter().find(|(name, _)| self.git_dir.join(name).exists()) {
            bail!("a git {what} is under way in {root}; finish or abort it, then run again");
        }
        if !self.run(&["ls-files", "--unmerged", "--", folder])?.is_empty() {
            bail!("git has left a conflict in {root}; resolve what `git status` lists there, then run again");
        }
        Ok(())
    }

    /// The tree of `base` with these files taken from `folder`, which is laid out as the repository is. Without a
    /// folder they are taken from the vault.
    pub fn tree_with(&self, base: Option<&str>, paths: &[String], folder: Option<&Path>) -> Result<String> {
        let is_encrypted = !self.encrypted(paths)?.is_empty();
        if is_encrypted && let Some(folder) = folder {
            self.copy_rules(paths, folder)?;
        }
        self.with_index(base, |command| {
            if let Some(folder) = folder {
                command
                    .env("GIT_DIR", &self.git_dir)
                    .env("GIT_WORK_TREE", folder)
                    .current_dir(folder.join(&self.prefix));
            }
            self.checked(command.args(["update-index", "--add", "--remove", "-z", "--stdin"]), &nul_separated(paths))
        })
    }

    /// The tree of `base` with these files as they are in `commit`.
    pub fn tree_overlaid(&self, base: &str, paths: &[String], commit: &str) -> Result<String> {
        self.with_index(Some(base), |command| {
            let words = ["--literal-pathspecs", "reset", "-q", commit, "--pathspec-from-file=-", "--pathspec-file-nul"];
            self.checked(command.args(words), &nul_separated(paths))
        })
    }

    /// The tree that joins two commits, if no file was changed in both.
    pub fn tree_joined(&self, ours: &str, theirs: &str) -> Result<String> {
        let base = self.run(&["merge-base", ours, theirs])?;
        self.with_index(Some(ours), |command| {
            self.checked(command.args(["read-tree", "-m", "-i", "--aggressive", &base, ours, theirs]), b"")
        })
    }

    fn with_index(&self, base: Option<&str>, change: impl FnOnce(&mut Command) -> Result<Vec<u8>>) -> Result<String> {
        let index = &self.scratch.as_ref().context("the vault is not locked for writing")?.index;
        atomic::remove(index)?;
        atomic::remove(&index.with_extension("lock"))?;
        let command = || {
            let mut command = self.command();
            command.env("GIT_INDEX_FILE", index);
            command
        };
        self.checked(command().args(["read-tree", base.unwrap_or("--empty")]), b"")?;
        change(&mut command())?;
        self.checked(command().arg("write-tree"), b"").map(trimmed)
    }

    /// Makes a commit that no branch points to yet. It is signed if the user's settings say so.
    pub fn commit(&self, tree: &str, parents: &[&str], message: &str, at: Time) -> Result<String> {
        let settings =
            self.try_run(&["config", "--get-regexp", r"^(user\.(name|email)|commit\.gpgsign)$"])?.unwrap_or_default();
        let mut command = self.command();
        for (key, value) in [("user.name", "daybook"), ("user.email", "daybook@localhost")] {
            let last = settings.lines().rev().find_map(|line| line.strip_prefix(key));
            if last.is_none_or(|set| set.trim().is_empty()) {
                command.args(["-c", &format!("{key}={value}")]);
            }
        }
        command.args(["commit-tree", tree]).args(parents.iter().flat_map(|parent| ["-p", parent]));
        let is_signed =
            settings.contains("commit.gpgsign") && self.run(&["config", "--type=bool", "commit.gpgsign"])? == "true";
        command.args(is_signed.then_some("-S"));
        let date = format!("@{} {}", at.timestamp(), at.format("%z"));
        command.env("GIT_AUTHOR_DATE", &date).env("GIT_COMMITTER_DATE", &date);
        let made = self.checked(&mut command, message.as_bytes()).map(trimmed);
        if is_signed {
            return made.context(
                "cannot make a signed commit; mend the key, or run `git config commit.gpgsign false` in the vault",
            );
        }
        made
    }

    /// Moves the branch, unless someone else has moved it meanwhile.
    pub fn advance(&self, from: Option<&str>, to: &str) -> Result<()> {
        self.run(&["update-ref", "-m", "daybook", "HEAD", to, from.unwrap_or("")]).map(drop)
    }

    /// Brings the user's index up to date with these files, so that `git status` does not show them.
    pub fn refresh(&self, paths: &[String]) -> Result<()> {
        self.checked(self.command().args(["update-index", "--add", "--remove", "-z", "--stdin"]), &nul_separated(paths))
            .map(drop)
    }

    /// The texts that git has under these names, by path.
    pub fn texts_of(&self, files: &BTreeMap<String, String>) -> Result<BTreeMap<String, String>> {
        if files.is_empty() {
            return Ok(BTreeMap::new());
        }
        let objects: String = files.values().flat_map(|object| [object, "\n"]).collect();
        let contents = self.checked(self.command().args(["cat-file", "--batch=%(objectsize)"]), objects.as_bytes())?;

        let mut rest = &contents[..];
        let mut blobs = Vec::new();
        for (path, object) in files {
            let mut next = || {
                let end = rest.iter().position(|&byte| byte == b'\n')?;
                let size: usize = std::str::from_utf8(&rest[..end]).ok()?.parse().ok()?;
                let content = rest.get(end + 1..end + 1 + size)?;
                rest = rest.get(end + 2 + size..)?;
                Some(content.to_vec())
            };
            let content = next().with_context(|| format!("git has lost {path}; run `git fsck` in the vault"))?;
            blobs.push((path.clone(), object.as_str(), content));
        }
        self.decrypt_all(&mut blobs)?;
        Ok(blobs.into_iter().filter_map(|(path, _, blob)| Some((path, text::decode(blob).ok()?))).collect())
    }

    /// The last commit that was made by this moment.
    pub fn commit_at(&self, moment: Time) -> Result<Option<String>> {
        let before = format!("--min-age={}", moment.timestamp());
        Ok(self.try_run(&["rev-list", "-1", "--first-parent", &before, "HEAD"])?.filter(|commit| !commit.is_empty()))
    }

    /// One of the vault's files as it was in a commit.
    pub fn file_at(&self, commit: &str, path: &str) -> Result<Option<String>> {
        let object = format!("{commit}:./{path}");
        let Output { status, stdout, .. } = self.output(self.command().args(["cat-file", "blob", &object]), b"")?;
        let plain = if stdout.starts_with(text::ENCRYPTED) { self.decrypt(&object, path)? } else { stdout };
        Ok(status.success().then(|| trimmed(plain) + "\n"))
    }

    /// The versions of a file in which this text came or went, newest first.
    pub fn versions_around(&self, path: &str, text: &str) -> Result<Vec<String>> {
        let words = ["--literal-pathspecs", "log", "--full-history", "--format=%H", "-S", text, "--", path];
        let commits = self.try_run(&words)?.unwrap_or_default();
        commits.lines().filter_map(|commit| self.file_at(commit, path).transpose()).collect()
    }

    /// How many commits added or removed this text in the vault.
    pub fn commits_touching(&self, text: &str) -> Result<usize> {
        Ok(self.try_run(&["log", "--format=%h", "-S", text, "--", "."])?.map_or(0, |log| log.lines().count()))
    }
}

fn lock_within(file: &File, limit: Duration) -> std::io::Result<()> {
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if started.elapsed() < limit => std::thread::sleep(Duration::from_millis(1)),
            Err(TryLockError::WouldBlock) => {
                return Err(std::io::Error::other("a git that an earlier run started still holds it; end that git"));
            }
            other => return Ok(other?),
        }
    }
}

pub fn cannot_run(cause: std::io::Error) -> anyhow::Error {
    anyhow!("cannot run git ({cause}); daybook keeps its files in git, so install it and put it on PATH")
}

fn trimmed(output: Vec<u8>) -> String {
    String::from_utf8_lossy(&output).trim_end().to_owned()
}

pub fn nul_separated(paths: &[String]) -> Vec<u8> {
    paths.iter().flat_map(|path| path.bytes().chain([0])).collect()
}
