//! The vault as the agents use it. Nothing here commits: in a code repository, that is the engineer's to do.

use std::cell::OnceCell;

use anyhow::{Context, Result, ensure};
use chrono::SubsecRound;

use crate::{
    atomic,
    config::Config,
    git::Git,
    model::{Date, Time},
    text,
    vault::{Private, Vault, state::State},
};

pub struct Memory {
    pub vault: Vault,
    pub config: Config,
    /// In the vault's zone, in whole seconds.
    pub now: Time,
    git: OnceCell<Option<Git>>,
}

/// The right to change the memory. It is apart from a pass's lock, so that no agent waits for an import.
pub struct Writer<'m> {
    memory: &'m Memory,
    _turn: State<()>,
}

impl Memory {
    pub fn open(vault: &Vault, now: Time) -> Result<Memory> {
        ensure!(
            vault.exists() || vault.has_notes(),
            "there is no memory at {}; make one with `daybook agent init`, or name yours with --vault",
            vault.root.display()
        );
        let config = vault.config()?;
        Ok(Memory { vault: vault.clone(), now: config.zone.local(now.trunc_subsecs(0)), config, git: OnceCell::new() })
    }

    /// This memory, then the same in each other worktree.
    pub fn with_siblings(&self) -> Result<Vec<Memory>> {
        let others = self.vault.siblings()?.into_iter().filter_map(|(_, vault)| Memory::open(&vault, self.now).ok());
        Ok([Memory::open(&self.vault, self.now)?].into_iter().chain(others).collect())
    }

    pub fn today(&self) -> Date {
        self.now.date_naive()
    }

    /// Who answers for the files. Without chats there is no producer to assume.
    pub fn owner(&self) -> Option<&str> {
        (self.config.owner.is_some() || self.vault.has_chats()).then(|| self.config.owner_id())
    }

    pub fn git(&self) -> Result<Option<&Git>> {
        if self.git.get().is_none() {
            _ = self.git.set(Git::around(&self.vault.root)?);
        }
        Ok(self.git.get().and_then(Option::as_ref))
    }

    /// The repository that the agent works in: the current folder's, else the vault's. With it comes its name, if the
    /// vault is not in it and so may serve others too.
    pub fn workplace(&self) -> Result<Option<(Git, Option<String>)>> {
        let here = Git::around(".".as_ref()).ok().flatten();
        let Some(git) = here.map_or_else(|| Git::around(&self.vault.root), |git| Ok(Some(git)))? else {
            return Ok(None);
        };
        let name = if git.place_of(&self.vault).is_none() { git.name()? } else { None };
        Ok(Some((git, name)))
    }

    /// Whether git-crypt encrypts a file at this path. It is an error if it would, but is locked.
    pub fn is_encrypted(&self, path: &str) -> Result<bool> {
        self.git()?.map_or(Ok(false), |git| Ok(!git.encrypted(&[path.to_owned()])?.is_empty()))
    }

    /// Refuses to move words from an encrypted file to one that is not.
    pub fn keep_secret(&self, from: &str, to: &str) -> Result<()> {
        let folder = to.split('/').next().unwrap_or_default();
        ensure!(
            !self.is_encrypted(from)? || self.is_encrypted(to)?,
            "{from} is encrypted and {folder}/ is not; add `{folder}/** filter=git-crypt diff=git-crypt` to .gitattributes"
        );
        Ok(())
    }

    /// A file's text, or `None` if there is no such file.
    pub fn read(&self, path: &str) -> Result<Option<String>> {
        self.refuse_links(path)?;
        let file = self.vault.path(path);
        atomic::read(&file)?.map(text::decode).transpose().with_context(|| format!("cannot read {}", file.display()))
    }

    /// A link can come with a clone, and lead anywhere on this machine.
    pub fn refuse_links(&self, path: &str) -> Result<()> {
        let mut file = self.vault.root.clone();
        for part in path.split('/') {
            file.push(part);
            ensure!(
                !file.is_symlink(),
                "{} is a symbolic link; put a real file or folder in its place",
                file.display()
            );
        }
        Ok(())
    }

    /// Waits until no other process is changing the memory.
    pub fn writer(&self) -> Result<Writer<'_>> {
        Ok(Writer { memory: self, _turn: State::hold(&self.vault, Private::NotesTurn)? })
    }
}

impl Writer<'_> {
    /// Writes a whole file. One that had a byte-order mark keeps it.
    pub fn write(&self, path: &str, text: &str) -> Result<()> {
        const MARK: &str = "\u{feff}";
        let Memory { vault, .. } = self.memory;
        self.memory.refuse_links(path)?;
        // This fails in a locked clone, where the file would be committed in the clear.
        self.memory.is_encrypted(path)?;
        let is_marked = atomic::read(&vault.path(path))?.is_some_and(|old| old.starts_with(MARK.as_bytes()));
        let text = format!("{}{text}", if is_marked { MARK } else { "" });
        atomic::replace(&vault.path(path), text.as_bytes(), &vault.private(Private::NewNote))
    }

    /// Returns whether that changed the file. One that is not there is left so.
    pub fn edit(&self, path: &str, change: impl FnOnce(&str) -> String) -> Result<bool> {
        let Some(old) = self.memory.read(path)? else { return Ok(false) };
        let new = change(&old);
        if new == old { Ok(false) } else { self.write(path, &new).map(|()| true) }
    }
}
