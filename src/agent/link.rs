//! Opens one of the vault's documents by a wikilink, an alias, a path, or the ID of a note or a bullet.

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use super::{Memory, Notes, note::link_target, orientation::heading};
use crate::{
    model::words::{nearest, slug},
    vault::{BranchFile, wiki::Wiki},
};

#[derive(Serialize)]
pub struct Linked {
    /// From the vault's root.
    pub path: String,
    /// Where `text` starts.
    pub line: usize,
    /// The whole file, or the section or block that the link names.
    pub text: String,
    pub backlinks: Vec<String>,
}

/// Only documents, other branches' notes and conversations' prose can be opened: no other hidden file, no other kind of file, and nothing through a symbolic link.
pub fn open(memory: &Memory, link: &str) -> Result<Linked> {
    let (name, part) = link_target(link).split_once('#').unwrap_or((link_target(link), ""));
    ensure!(!name.is_empty(), "the link is empty; give a document's name, such as CTX-now");
    let name = from_root(memory, name).unwrap_or_else(|| name.to_owned());
    let mut texts = memory.vault.documents()?;
    let mut unmerged = memory.vault.elsewhere()?;
    unmerged.retain(|file| file.name() == name || !texts.contains_key(&file.path));
    let is_it = |file: &&BranchFile| file.path == name || file.path.ends_with(&format!("-{name}.md"));
    let on_a_branch = unmerged.iter().find(is_it).map(BranchFile::name);
    texts.extend(unmerged.into_iter().map(|file| (file.name(), file.text)));
    if let Some(file) = memory.vault.prose_files()?.get(&name) {
        texts.insert(name.clone(), crate::text::read(file)?);
    }
    let (wiki, notes, mark) = (Wiki::new(&texts), Notes::load(memory)?, format!(" ^{name}"));
    let with_bullet = texts.iter().find(|(_, text)| text.lines().any(|line| line.trim_end().ends_with(&mark)));
    let named = wiki.resolve(&name, "").or_else(|| Some(&notes.find(&name).ok()?.path)).or(on_a_branch.as_deref());
    let Some(path) = named.or(with_bullet.map(|(path, _)| path.as_str())) else {
        let names = texts.keys().filter_map(|path| path.rsplit('/').next()?.strip_suffix(".md"));
        match nearest(&name, names) {
            Some(near) => bail!("no document of the vault is called `{name}`; did you mean {near}?"),
            None => bail!("no document of the vault is called `{name}`; look for it with `daybook search WORDS`"),
        }
    };
    let whole = memory.read(path)?.unwrap_or_else(|| texts[path].clone());
    let Some((line, text)) = (if part.is_empty() { Some((1, whole.clone())) } else { section(&whole, part) }) else {
        bail!("{path} has no `{part}`; leave out the `#` and what follows to see all of it");
    };
    let backlinks = wiki.backlinks(path).into_iter().map(str::to_owned).collect();
    Ok(Linked { path: path.to_owned(), line, text, backlinks })
}

/// A path from the current folder, as one from the vault's root.
fn from_root(memory: &Memory, name: &str) -> Option<String> {
    let file = std::path::Path::new(name)
        .canonicalize()
        .ok()
        .filter(|_| name.ends_with(".md") && name.contains(['/', '\\']))?;
    Some(file.strip_prefix(memory.vault.root.canonicalize().ok()?).ok()?.to_str()?.replace('\\', "/"))
}

/// The first line's number and the text of the section under a heading, or of the line that ends in `^id`.
fn section(text: &str, part: &str) -> Option<(usize, String)> {
    let lines: Vec<&str> = text.lines().collect();
    if part.starts_with('^') {
        return lines.iter().position(|line| line.trim_end().ends_with(part)).map(|at| (at + 1, lines[at].to_owned()));
    }
    let wanted = slug(part.rsplit('#').next()?);
    let mut is_code = false;
    let mut headings = lines.iter().enumerate().filter_map(|(at, line)| {
        is_code ^= line.starts_with("```");
        heading(line).filter(|_| !is_code).map(|(level, title)| (at, level, title))
    });
    let (start, level, _) = headings.find(|(.., title)| slug(title) == wanted)?;
    let end = headings.find(|(_, other, _)| *other <= level).map_or(lines.len(), |(at, ..)| at);
    Some((start + 1, lines[start..end].join("\n")))
}
