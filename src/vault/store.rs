//! Writes a set of files and their commit so that a run may die at any moment.
//!
//! The new files and their commit are first made aside, in `.daybook/pending`. Writing the manifest there is the point
//! of no return: before it, nothing has happened; after it, this run or the next moves the files in and the branch on.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{MEMORY, Private, Vault, layout, lock::Lock};
use crate::{
    atomic,
    git::{Git, TRAILER},
    model::Time,
    text,
};

/// A vault, locked for writing.
pub struct Store {
    pub vault: Vault,
    pub git: Git,
    _lock: Lock,
}

/// A file's new text.
pub struct Write<'a> {
    pub path: &'a str,
    pub text: &'a str,
    /// The text that it replaces, in case a person saves over that meanwhile.
    pub read: Option<&'a String>,
    /// The same with what is typed in it marked, if that differs.
    pub marked: Option<&'a String>,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    commit: String,
    parent: Option<String>,
    at: Time,
    paths: Vec<String>,
}

impl Store {
    /// Waits for the lock, then finishes whatever a dead run left.
    pub fn open(vault: &Vault, waiting: impl FnOnce()) -> Result<Store> {
        let lock = Lock::take(vault, waiting)?;
        let git = vault.git_for_writing()?;
        if let Some(since) = lock.died_after {
            git.clear_locks(since)?;
        }
        git.refuse_if_merging(MEMORY)?;
        let store = Store { vault: vault.clone(), git, _lock: lock };
        store.finish()?;
        Ok(store)
    }

    /// Writes a file that is the person's from then on, unless it exists.
    pub fn create(&self, path: &str, text: &str) -> Result<()> {
        let target = self.vault.path(path);
        if target.exists() {
            Ok(())
        } else {
            atomic::replace(&target, text.as_bytes(), &self.vault.private(Private::Scratch))
        }
    }

    /// Commits what a person has changed and not committed.
    pub fn commit_theirs(&self, at: Time) -> Result<()> {
        self.commit_uncommitted(None, at)
    }

    /// Changes a file that is the person's, on their word. The change is a commit of its own, to be reverted alone.
    pub fn change_theirs(&self, path: &str, text: &str, subject: &str, at: Time) -> Result<()> {
        self.commit_theirs(at)?;
        let target = self.vault.path(path).canonicalize()?;
        atomic::replace(&target, text.as_bytes(), &self.vault.private(Private::Scratch))?;
        self.commit_uncommitted(Some(subject), at)
    }

    fn commit_uncommitted(&self, subject: Option<&str>, at: Time) -> Result<()> {
        let paths = self.git.uncommitted(&self.vault)?;
        if paths.is_empty() {
            return Ok(());
        }
        let head = self.git.head()?;
        let tree = self.git.tree_with(head.as_deref(), &paths, None)?;
        if self.git.try_run(&["rev-parse", "-q", "--verify", "HEAD^{tree}"])?.as_ref() != Some(&tree) {
            let subject = match &paths[..] {
                _ if let Some(subject) = subject => subject.to_owned(),
                [_] | [_, _] if head.is_none() => format!("Add {}", paths.join(" and ")),
                _ if paths.iter().all(|path| layout::is_agents(path)) => "Save the agents' notes".to_owned(),
                [path] => format!("Edit {path} by hand"),
                _ => format!("Edit {} files by hand\n\n{}", paths.len(), paths.join("\n")),
            };
            let commit = self.git.commit(&tree, head.as_deref().as_slice(), &subject, at)?;
            self.git.advance(head.as_deref(), &commit)?;
        }
        self.git.refresh(&paths)
    }

    /// Writes a file aside, for [`Store::commit`].
    pub fn stage(&self, write: &Write) -> Result<()> {
        atomic::create(&self.new_file(write.path), write.text.as_bytes())?;
        [("read", write.read), ("marked", write.marked)].into_iter().try_for_each(|(folder, text)| {
            text.map_or(Ok(()), |text| atomic::create(&self.pending(folder).join(write.path), text.as_bytes()))
        })
    }

    /// Moves staged files in and commits them. Returns whether every file went in: one that a person saved meanwhile is
    /// left as it is.
    pub fn commit(&self, paths: Vec<String>, message: &str, at: Time, even_if_empty: bool) -> Result<bool> {
        if paths.is_empty() && !even_if_empty {
            return Ok(true);
        }
        let parent = self.git.head()?;
        let staged = std::path::absolute(self.pending("new"))?;
        let tree = self.git.tree_with(parent.as_deref(), &paths, Some(&*staged).filter(|_| !paths.is_empty()))?;
        let trailer = self.git.memory_tree(&tree)?.map_or(String::new(), |tree| format!("\n\n{TRAILER}{tree}"));
        let commit = self.git.commit(&tree, parent.as_deref().as_slice(), &format!("{message}{trailer}\n"), at)?;
        let manifest = serde_json::to_vec(&Manifest { commit, parent, at, paths })?;
        atomic::replace(&self.pending("manifest.json"), &manifest, &self.pending("scratch"))?;
        self.finish()
    }

    /// Fails if [`Store::commit`] would. The staged files are dropped, and no branch gets the commit.
    pub fn rehearse(&self, paths: &[String], at: Time) -> Result<()> {
        self.git.try_locks()?;
        let head = self.git.head()?;
        let mut tree = self.git.tree_with(head.as_deref(), &self.git.uncommitted(&self.vault)?, None)?;
        if !paths.is_empty() {
            tree = self.git.tree_with(Some(&tree), paths, Some(&std::path::absolute(self.pending("new"))?))?;
        }
        self.git.commit(&tree, &[], "Try a commit", at)?;
        atomic::remove(&self.pending(""))
    }

    fn pending(&self, name: &str) -> PathBuf {
        self.vault.private(Private::Pending).join(name)
    }

    fn new_file(&self, path: &str) -> PathBuf {
        self.pending("new").join(&self.git.prefix).join(path)
    }

    /// Carries out the manifest, if there is one. Every step can be repeated.
    fn finish(&self) -> Result<bool> {
        let mut all_placed = true;
        let manifest = atomic::read(&self.pending("manifest.json"))?;
        if let Some(manifest) = manifest.and_then(|json| serde_json::from_slice::<Manifest>(&json).ok()) {
            for path in &manifest.paths {
                all_placed &= self.place(path)?;
            }
            self.land(&manifest)?;
            self.git.refresh(&manifest.paths)?;
            atomic::remove(&self.pending("manifest.json"))?;
            // As `git commit` would, but in the foreground, so that it ends with the lock. If it fails, objects stay loose.
            _ = self.git.try_run(&["-c", "gc.autoDetach=false", "gc", "--auto", "--quiet"]);
        }
        atomic::remove(&self.pending(""))?;
        Ok(all_placed)
    }

    fn place(&self, path: &str) -> Result<bool> {
        let (new, target) = (self.new_file(path), self.vault.path(path));
        if !new.exists() {
            return Ok(true);
        }
        let overtaken = self.vault.private(Private::Overtaken).join(path);
        let text_of =
            |path: &std::path::Path| atomic::read(path).map(|bytes| bytes.map(|bytes| text::decode(bytes).ok()));
        let is_untouched = text_of(&target)? == text_of(&self.pending("read").join(path))?;
        if is_untouched {
            atomic::remove(&overtaken)?;
            atomic::rename(&new, &target)?;
        } else {
            let staged = |folder| atomic::read(&self.pending(folder).join(path));
            let marked = staged("marked")?.or(staged("read")?).unwrap_or_default();
            atomic::replace(&overtaken, &marked, &self.pending("scratch"))?;
            atomic::remove(&new)?;
        }
        Ok(is_untouched)
    }

    /// Moves the branch to the commit. If a person has committed meanwhile, a merge joins the two, so that daybook's
    /// own commit still holds nothing that it has not read.
    fn land(&self, manifest: &Manifest) -> Result<()> {
        match self.git.head()? {
            Some(head) if Some(&head) != manifest.parent.as_ref() => {
                if !self.git.is_ancestor(&manifest.commit, &head)? {
                    let tree = self.git.tree_overlaid(&head, &manifest.paths, &manifest.commit)?;
                    let merge =
                        self.git.commit(&tree, &[&head, &manifest.commit], "Join an interrupted pass", manifest.at)?;
                    self.git.advance(Some(&head), &merge)?;
                }
                Ok(())
            }
            head => self.git.advance(head.as_deref(), &manifest.commit),
        }
    }
}
