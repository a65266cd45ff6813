//! Finds daybook's last pass in git, and the passes that it did not build on: another copy's, or one that was dropped.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::{MEMORY, Private, Texts, Vault};
use crate::{
    atomic,
    git::{Git, TRAILER},
    model::Time,
    text::pattern,
};

/// Git's names for the Markdown files under `memory/`, by path.
pub type Blobs = BTreeMap<String, String>;

/// What git says has happened to the files since the last pass.
#[derive(Default)]
pub struct History {
    /// The files as the last pass wrote them.
    pub baseline: Blobs,
    pub sides: Vec<Side>,
    /// Oldest first.
    pub reverts: Vec<Revert>,
    /// Whether the pass that this copy last made is unknown, or is no longer in the history.
    pub is_rewritten: bool,
}

/// A pass that the last one did not build on.
pub struct Side {
    /// Its files, where they differ from the last pass's.
    pub files: Texts,
    /// Those files as they were before the histories parted.
    pub before: Texts,
    /// Whether it is no longer in the history.
    pub is_dropped: bool,
}

/// A pass that was reverted since the last one: the files that it changed, before and after.
pub struct Revert {
    pub before: Texts,
    pub after: Texts,
}

#[derive(Clone)]
struct Commit {
    id: String,
    /// Of `memory/`, as its pass wrote it.
    tree: String,
}

impl History {
    /// Every other version of a file that daybook rendered.
    pub fn versions<'h>(&'h self, path: &'h str) -> impl Iterator<Item = &'h String> {
        let reverted = self.reverts.iter().flat_map(|revert| [&revert.before, &revert.after]);
        self.sides.iter().map(|side| &side.files).chain(reverted).filter_map(move |texts| texts.get(path))
    }

    pub fn is_straight(&self) -> bool {
        self.sides.is_empty() && self.reverts.is_empty()
    }
}

impl Git {
    pub fn history(&self, vault: &Vault) -> Result<History> {
        let remembered = atomic::read(&vault.private(Private::LastPass))?;
        let remembered = remembered.and_then(|id| String::from_utf8(id).ok()).filter(|id| is_object_name(id));
        let mut passes = self.unmerged_passes()?;
        let last = (!passes.is_empty()).then(|| passes.remove(0));
        let mut history = History { is_rewritten: true, ..History::default() };
        let mut dropped = None;
        if let Some(id) = remembered {
            history.is_rewritten = last.as_ref().is_none_or(|last| last.id != id) && !self.is_ancestor(&id, "HEAD")?;
            dropped = if history.is_rewritten { self.passes(&["-1", &id])?.pop() } else { None };
        }
        if let Some(last) = &last {
            history.baseline = self.blobs(&last.tree)?;
            history.reverts = self.reverts_since(last)?;
            for pass in &passes {
                if self.is_ancestor(&pass.id, &last.id)? {
                    // The last pass was rebased onto this one. They parted where it was first made.
                    let as_first_made = dropped.as_ref().unwrap_or(last);
                    history.sides.push(self.side(pass, &as_first_made.id, &history.baseline, false)?);
                } else {
                    history.sides.push(self.side(pass, &last.id, &history.baseline, false)?);
                    // What was typed here can be lost in a merge as well.
                    history.sides.push(self.side(last, &pass.id, &self.blobs(&pass.tree)?, false)?);
                }
            }
        }
        if let Some(dropped) = &dropped {
            history.sides.push(self.side(dropped, "HEAD", &history.baseline, true)?);
        }
        history.sides.retain(|side| !side.files.is_empty());
        Ok(history)
    }

    /// Notes the last pass, so that the next one can tell if it is dropped from the history.
    pub fn remember_last_pass(&self, vault: &Vault) -> Result<()> {
        let path = vault.private(Private::LastPass);
        match self.passes(&["-1", "HEAD"])?.pop() {
            Some(last) if atomic::read(&path)?.as_deref() != Some(last.id.as_bytes()) => {
                atomic::replace(&path, last.id.as_bytes(), &vault.private(Private::Scratch))
            }
            _ => Ok(()),
        }
    }

    /// By the clock that the pass was given, which need not be the machine's.
    pub fn last_pass_at(&self) -> Option<Time> {
        let times = self.run(&["log", "--format=%aI", &format!("--grep=^{TRAILER}"), "--", "."]).ok()?;
        times.lines().filter_map(|time| time.parse().ok()).max()
    }

    /// The passes that no other built on, the latest first.
    fn unmerged_passes(&self) -> Result<Vec<Commit>> {
        let (mut found, mut covered): (Vec<Commit>, Vec<String>) = (Vec::new(), Vec::new());
        let (mut rewritten, mut was_rewritten) = (0, false);
        loop {
            let skip = format!("--skip={rewritten}");
            let words = ["-1", &skip, "HEAD", "--not"].into_iter().chain(covered.iter().map(String::as_str));
            let Some(pass) = self.passes(&words.collect::<Vec<_>>())?.pop() else { break };
            // A rebased or amended pass never saw what now lies beneath it, but for the passes that were moved with it.
            let is_rewritten = self.is_rewritten(&pass)?;
            if is_rewritten {
                rewritten += 1;
            } else {
                covered.push(pass.id.clone());
            }
            if !is_rewritten || (!was_rewritten && self.try_run(&["cat-file", "-e", &pass.tree])?.is_some()) {
                found.push(pass);
            }
            was_rewritten = is_rewritten;
        }
        // Clocks differ, so the pass with the latest date may lie beneath another.
        if found.len() > 1 && covered.len() > 1 && self.is_ancestor(&found[0].id, &found[1].id)? {
            found.remove(0);
        }
        Ok(found)
    }

    /// daybook gives its commits one date, and git dates a commit anew when it rewrites it.
    fn is_rewritten(&self, pass: &Commit) -> Result<bool> {
        let dates = self.run(&["log", "-1", "--format=%at %ct", &pass.id])?;
        let is_redated = dates.split_once(' ').is_some_and(|(authored, committed)| authored != committed);
        Ok(is_redated || self.memory_tree(&pass.id)?.as_ref() != Some(&pass.tree))
    }

    fn passes(&self, range: &[&str]) -> Result<Vec<Commit>> {
        let log = self.messages(TRAILER, range)?;
        let pass = |(id, message): (String, String)| {
            let tree = message.lines().rev().find_map(|line| line.trim_start().strip_prefix(TRAILER))?;
            is_object_name(tree).then(|| Commit { id, tree: tree.to_owned() })
        };
        Ok(log.into_iter().filter_map(pass).collect())
    }

    /// The name and message of each of the vault's commits whose message holds this text.
    fn messages(&self, text: &str, range: &[&str]) -> Result<Vec<(String, String)>> {
        let grep = format!("--grep={text}");
        let log = ["log", "-z", "--full-history", "--no-show-signature", "--format=%H %B", "--fixed-strings", &grep];
        let within: &[&str] = if self.prefix.is_empty() { &["--"] } else { &["--", "."] };
        let log = self.try_run(&[&log, range, within].concat())?.unwrap_or_default();
        let commits = log.split('\0').filter_map(|commit| commit.split_once(' '));
        Ok(commits.map(|(id, message)| (id.to_owned(), message.to_owned())).collect())
    }

    fn side(&self, pass: &Commit, other: &str, others: &Blobs, is_dropped: bool) -> Result<Side> {
        let files = differing(&self.blobs(&pass.tree)?, others);
        let fork = self.try_run(&["merge-base", &pass.id, other])?;
        let mut before = match fork.map(|fork| self.memory_tree(&fork)).transpose()?.flatten() {
            Some(tree) => self.blobs(&tree)?,
            None => Blobs::new(),
        };
        before.retain(|path, _| files.contains_key(path));
        Ok(Side { files: self.texts_of(&files)?, before: self.texts_of(&before)?, is_dropped })
    }

    fn reverts_since(&self, last: &Commit) -> Result<Vec<Revert>> {
        pattern!(REVERTED, r"This reverts commit ([0-9a-f]{7,64})");
        let (mut undone, mut reverts) = (BTreeSet::<String>::new(), Vec::new());
        for (id, message) in self.messages("This reverts commit ", &["--date-order", "HEAD", "--not", &last.id])? {
            if undone.iter().any(|name| id.starts_with(name)) {
                continue;
            }
            for name in REVERTED.captures_iter(&message).map(|found| found[1].to_owned()) {
                reverts.extend(self.revert_of(&name)?);
                undone.insert(name);
            }
        }
        if undone.is_empty() && self.is_taken_back(last)? {
            reverts.extend(self.revert_of(&last.id)?);
        }
        reverts.reverse();
        Ok(reverts)
    }

    /// Whether the files are committed just as they were before a pass, whatever that commit's message says.
    fn is_taken_back(&self, pass: &Commit) -> Result<bool> {
        let now = self.memory_tree("HEAD")?;
        Ok(now.as_ref().is_some_and(|now| *now != pass.tree) && now == self.memory_tree(&format!("{}^", pass.id))?)
    }

    /// If the commit of that name is a pass.
    fn revert_of(&self, name: &str) -> Result<Option<Revert>> {
        let [pass, earlier] = &self.passes(&["-2", name])?[..] else { return Ok(None) };
        if !pass.id.starts_with(name) {
            return Ok(None);
        }
        let (before, after) = (self.blobs(&earlier.tree)?, self.blobs(&pass.tree)?);
        let (before, after) = (differing(&before, &after), differing(&after, &before));
        Ok(Some(Revert { before: self.texts_of(&before)?, after: self.texts_of(&after)? }))
    }

    fn blobs(&self, tree: &str) -> Result<Blobs> {
        let listing = self.try_run(&["ls-tree", "-r", "-z", "--full-tree", tree])?.unwrap_or_default();
        let files = listing.split('\0').filter_map(|row| row.split_once('\t'));
        let files = files.filter(|(about, path)| about.starts_with("100") && path.ends_with(".md"));
        Ok(files
            .filter_map(|(about, path)| Some((format!("{MEMORY}/{path}"), about.rsplit(' ').next()?.into())))
            .collect())
    }
}

fn is_object_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn differing(files: &Blobs, others: &Blobs) -> Blobs {
    let differs = |(path, blob): &(&String, &String)| others.get(*path) != Some(*blob);
    files.iter().filter(differs).map(|(path, blob)| (path.clone(), blob.clone())).collect()
}
