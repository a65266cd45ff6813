//! Where a wiki is, and its pages as they are now.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};

use crate::{
    agent::Memory,
    git::Git,
    source::secrets::mask,
    text::{LOCKED, digest},
    vault::{Private, Texts, Vault, layout::MIRRORS, state::State},
};

pub enum Source {
    Folder(PathBuf),
    /// What git can fetch from.
    Repository(String),
}

pub struct Wiki {
    pub pages: Texts,
    /// A commit, or a digest of the pages where no commit has them as they are.
    pub revision: String,
}

impl Source {
    pub fn typed(typed: &str) -> Result<Source> {
        if let Some(folder) = Path::new(typed).canonicalize().ok().filter(|folder| folder.is_dir()) {
            return Ok(Source::Folder(folder));
        }
        ensure!(is_url(typed), "{typed} is no folder; give a wiki's folder, or its git URL");
        ensure!(mask(typed) == typed, "the URL has a secret in it; leave that to git's credential helper");
        Ok(Source::Repository(typed.to_owned()))
    }

    pub fn recorded(memory: &Memory, recorded: &str) -> Source {
        if is_url(recorded) {
            Source::Repository(recorded.to_owned())
        } else {
            Source::Folder(memory.vault.path(recorded))
        }
    }

    /// A folder of the project is written from the vault's root, so that it holds in every clone.
    pub fn record(&self, memory: &Memory) -> String {
        let folder = match self {
            Source::Repository(url) => return url.clone(),
            Source::Folder(folder) => folder,
        };
        let root = memory.vault.root.canonicalize().ok().filter(|_| self.is_in_project(memory));
        let from =
            |(up, above): (usize, &Path)| Some(Path::new(&"../".repeat(up)).join(folder.strip_prefix(above).ok()?));
        match root.and_then(|root| root.ancestors().enumerate().find_map(from)) {
            Some(relative) if relative == Path::new("") => ".".to_owned(),
            Some(relative) => relative.to_string_lossy().replace('\\', "/"),
            None => folder.display().to_string(),
        }
    }

    pub fn name(&self) -> String {
        let whole = match self {
            Source::Folder(folder) => &folder.to_string_lossy(),
            Source::Repository(url) => &**url,
        };
        let whole = whole.trim_end_matches('/').trim_end_matches(".git");
        whole.rsplit(['/', '\\', ':']).next().unwrap_or_default().to_owned()
    }

    pub fn is_in_project(&self, memory: &Memory) -> bool {
        let Source::Folder(folder) = self else { return false };
        let top = memory.git().ok().flatten().map_or(memory.vault.root.clone(), Git::top);
        folder.canonicalize().ok().zip(top.canonicalize().ok()).is_some_and(|(folder, top)| folder.starts_with(top))
    }

    /// `name` is the mirror's.
    pub fn read(&self, memory: &Memory, name: &str, patience: Duration) -> Result<Wiki> {
        let url = match self {
            Source::Folder(bare) if bare.join("HEAD").is_file() && bare.join("objects").is_dir() => {
                std::path::absolute(bare)?.display().to_string()
            }
            Source::Folder(folder) => return in_folder(memory, &Vault::at(folder.clone()), name),
            Source::Repository(url) => url.clone(),
        };
        let place = Private::mirror(&url);
        let _turn = State::<()>::hold(&memory.vault, place)?;
        let copy = Vault::at(memory.vault.private(place));
        let revision = Git::copy_latest(&url, &copy.root, patience)?;
        Ok(Wiki { pages: pages(&copy)?, revision })
    }
}

fn in_folder(memory: &Memory, wiki: &Vault, name: &str) -> Result<Wiki> {
    let folder = wiki.root.canonicalize().ok().with_context(|| {
        format!(
            "there is no folder {}; give its new place with `daybook agent mirror FOLDER --name {name}`",
            wiki.root.display()
        )
    })?;
    ensure!(
        !memory.vault.root.canonicalize()?.starts_with(&folder),
        "{} holds the vault itself; give the wiki's own folder",
        folder.display()
    );
    let (pages, git) = (pages(wiki)?, wiki.git()?);
    if let Some(git) = &git {
        ensure!(
            git.encrypted(&pages.keys().cloned().collect::<Vec<_>>())?.is_empty()
                || memory.is_encrypted(&format!("{MIRRORS}/{name}.md"))?,
            "the wiki is encrypted and its mirror would not be; encrypt context/ with git-crypt too"
        );
    }
    let content: String = pages.iter().flat_map(|(path, text)| [&**path, text]).collect();
    let revision =
        git.map_or(Ok(None), |git| git.revision())?.unwrap_or_else(|| format!("files-{}", digest(content, 6)));
    Ok(Wiki { pages, revision })
}

fn pages(wiki: &Vault) -> Result<Texts> {
    let (pages, unreadable) = wiki.texts_in("")?;
    ensure!(!unreadable.iter().any(|path| wiki.is_locked(path)), "cannot read the wiki: {LOCKED}");
    ensure!(!pages.is_empty(), "the wiki has no `.md` pages; check its address, or export it as Markdown");
    Ok(pages)
}

/// With a scheme, or as `user@host:path`.
fn is_url(text: &str) -> bool {
    let is_host = |start: &str| start.contains('@') && !start.contains('/');
    !text.starts_with('-') && text.split_once(':').is_some_and(|(start, rest)| rest.starts_with("//") || is_host(start))
}
