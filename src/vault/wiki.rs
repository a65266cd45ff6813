//! Wikilinks: `[[Note]]`, `[[folder/Note#Heading|label]]`, and a note's `aliases`.

use std::path::Path;

use comrak::nodes::NodeValue;

use super::{Texts, Vault};
use crate::markdown::{self, Document};

/// The names by which the vault's documents can be linked to.
pub struct Wiki<'t> {
    texts: &'t Texts,
    /// In lower case, each with its document's path.
    aliases: Vec<(String, &'t str)>,
}

impl<'t> Wiki<'t> {
    pub fn new(texts: &'t Texts) -> Wiki<'t> {
        let mut aliases = Vec::new();
        for (path, text) in texts.iter().filter(|(_, text)| text.contains("aliases:")) {
            let front = Document::parse(text).front;
            let names =
                front.get::<Vec<String>>("aliases").ok().flatten().or_else(|| Some(vec![front.text("aliases")?]));
            aliases.extend(names.into_iter().flatten().map(|name| (name.to_lowercase(), path.as_str())));
        }
        Wiki { texts, aliases }
    }

    /// As Obsidian does: a path from the root, else a name in the linking note's folder, else the shortest path that
    /// ends so. After those, an alias.
    pub fn resolve(&self, target: &str, from: &str) -> Option<&'t str> {
        let name = target.split(['#', '^']).next().unwrap_or_default().trim().trim_end_matches('\\').to_lowercase();
        let file = if name.is_empty() { from.to_lowercase() } else { format!("{}.md", name.trim_end_matches(".md")) };
        let (beside, ending) = (beside(&from.to_lowercase(), &file), format!("/{file}"));
        let rank = |path: &str| match path.to_lowercase() {
            lower if lower == file => Some(0),
            lower if lower == beside => Some(1),
            lower => lower.ends_with(&ending).then_some(2 + lower.len()),
        };
        let named = self.texts.keys().filter_map(|path| Some((rank(path)?, path.as_str()))).min();
        named
            .map(|(_, path)| path)
            .or_else(|| self.aliases.iter().find(|(alias, _)| *alias == name).map(|(_, path)| *path))
    }

    /// The target and line number of each wikilink that leads nowhere. One to a picture or other file is to its path.
    pub fn dead_links(&self, path: &str, text: &str, vault: &Vault) -> Vec<(String, usize)> {
        let is_file = |target: &str| vault.path(target).is_file() || vault.path(path).with_file_name(target).is_file();
        let mut links = if text.contains("[[") { wikilinks(text) } else { Vec::new() };
        links.retain(|(target, _)| self.resolve(target, path).is_none() && !is_file(target));
        links
    }

    /// The documents in which a person has linked to this one. daybook's own citations are not counted.
    pub fn backlinks(&self, to: &str) -> Vec<&'t str> {
        let links_there = |(path, text): &(&String, &String)| {
            let by_wikilink =
                text.contains("[[") && wikilinks(text).iter().any(|(target, _)| self.resolve(target, path) == Some(to));
            let is_own = || !text.contains("\ndrawing: ") && text.contains(".md");
            let leads_there = |(url, _): &(String, usize)| {
                beside(path, &url.split('#').next().unwrap_or_default().replace("%20", " ")) == to
            };
            *path != to && (by_wikilink || (is_own() && markdown::links(text).iter().any(leads_there)))
        };
        self.texts.iter().filter(links_there).map(|(path, _)| path.as_str()).collect()
    }
}

/// The target and line number of each wikilink in a document.
pub fn wikilinks(document: &str) -> Vec<(String, usize)> {
    let arena = comrak::Arena::new();
    let link = |node: comrak::Node| match &node.data().value {
        NodeValue::WikiLink(link) => Some((link.url.clone(), node.data().sourcepos.start.line)),
        _ => None,
    };
    comrak::parse_document(&arena, document, &markdown::options()).descendants().filter_map(link).collect()
}

/// The same of each Markdown link in a file that leads to no file.
pub fn dead_paths(file: &Path, text: &str) -> Vec<(String, usize)> {
    let links =
        markdown::links(text).into_iter().filter(|(target, _)| !target.contains(':') && !target.starts_with('/'));
    let paths = links.map(|(target, line)| (target.split('#').next().unwrap_or_default().replace("%20", " "), line));
    paths.filter(|(target, _)| !target.is_empty() && !file.with_file_name(target).exists()).collect()
}

/// Where a relative path leads from a file.
fn beside(file: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = file.split('/').collect();
    parts.pop();
    for part in relative.split('/').filter(|part| *part != ".") {
        if part == ".." { _ = parts.pop() } else { parts.push(part) }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_resolve_by_path_then_folder_then_length_then_alias() {
        let files = [
            ("memory/a/deadlines.md", ""),
            ("memory/long/deadlines.md", ""),
            ("memory/long/note.md", "See [[Deadlines#May|the dates]] and [the tone](../../Tone.md)."),
            ("Tone.md", "---\naliases: [House style]\n---\n"),
        ];
        let texts = files.map(|(path, text)| (path.to_owned(), text.to_owned())).into();
        let wiki = Wiki::new(&texts);
        assert_eq!(wiki.resolve("deadlines", "Tone.md"), Some("memory/a/deadlines.md"));
        assert_eq!(wiki.resolve("long/deadlines.md", "Tone.md"), Some("memory/long/deadlines.md"));
        assert_eq!(wiki.resolve("house style", "memory/long/note.md"), Some("Tone.md"));
        assert_eq!(wiki.resolve("lines", "Tone.md"), None);
        for linked in ["memory/long/deadlines.md", "Tone.md"] {
            assert_eq!(wiki.backlinks(linked), ["memory/long/note.md"]);
        }
    }
}
