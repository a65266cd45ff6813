//! Puts chat text into Markdown so that it stays text, and gets it back out.

use std::fmt::Write;

use comrak::nodes::NodeValue;

use crate::{model::Id, text::pattern};

/// Separates the fields of a line. [`escape`] keeps it out of them.
pub const DOT: &str = " · ";

const ENTITIES: [(char, &str); 5] = [('<', "lt"), ('>', "gt"), ('&', "amp"), ('·', "middot"), ('“', "ldquo")];

/// Text that renders as itself on one line, in a table cell too, on GitHub and in Obsidian.
///
/// It escapes no more than it must, because the files are also read as plain text: `sh010_comp_v2` stays as it is.
pub fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 8);
    let mut previous = None::<char>;
    for (at, c) in text.char_indices() {
        if c.is_ascii_alphanumeric() {
            out.push(*previous.insert(c));
            continue;
        }
        let rest = &text[at + c.len_utf8()..];
        let next = rest.chars().next();
        let in_word = previous.is_some_and(char::is_alphanumeric) && next.is_some_and(char::is_alphanumeric);
        let is_odd_space = c == ' ' && (previous.is_none_or(|p| p == ' ') || next.is_none());
        let is_unseen = c.is_control()
            || (c.is_whitespace() && c != ' ')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}');
        match c {
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' => out.extend(['\\', c]),
            '_' if !in_word => out.extend(['\\', c]),
            '#' if !previous.is_some_and(char::is_alphanumeric) => out.extend(['\\', c]),
            // At the end of a line, Obsidian would take it for the start of a block ID.
            '^' if previous == Some(' ') => out.extend(['\\', c]),
            '%' | '=' | '{' if next == Some(c) || previous == Some(c) => out.extend(['\\', c]),
            // Two dollar signs on a line make a formula, unless each starts a number.
            '$' if !next.is_some_and(|n| n.is_ascii_digit()) => out.extend(['\\', c]),
            '<' | '>' | '·' => entity(&mut out, c),
            '“' if text[..at].ends_with(": ") => entity(&mut out, c),
            '&' if reference(rest).is_some() => entity(&mut out, c),
            _ if is_odd_space || is_unseen => entity(&mut out, c),
            _ => out.push(c),
        }
        previous = Some(c);
    }
    out
}

fn entity(out: &mut String, c: char) {
    _ = match ENTITIES.iter().find(|(known, _)| *known == c) {
        Some((_, name)) => write!(out, "&{name};"),
        None => write!(out, "&#{};", c as u32),
    };
}

/// The name in `name;`, if the text after an ampersand starts like a character reference.
fn reference(rest: &str) -> Option<&str> {
    let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '#')?;
    (end > 0 && rest[end..].starts_with(';')).then(|| &rest[..end])
}

/// The exact reverse of [`escape`].
pub fn unescape(text: &str) -> String {
    if !text.bytes().any(|byte| byte == b'\\' || byte == b'&') {
        return text.to_owned();
    }
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        let decoded = match c {
            '\\' => rest.chars().next().filter(char::is_ascii_punctuation).map(|c| (c, 1)),
            '&' => reference(rest).and_then(|name| {
                let named = ENTITIES.iter().find(|(_, known)| *known == name).map(|(c, _)| *c);
                Some((named.or_else(|| char::from_u32(name.strip_prefix('#')?.parse().ok()?))?, name.len() + 1))
            }),
            _ => None,
        };
        let (c, length) = decoded.unwrap_or((c, 0));
        out.push(c);
        rest = &rest[length..];
    }
    out
}

pub fn quote(text: &str) -> String {
    format!("“{}”", escape(text))
}

/// A link's target, in angle brackets if it needs them.
pub fn target(url: &str) -> String {
    let is_plain = !url.is_empty() && url.chars().all(|c| c.is_alphanumeric() || "/:.?=&-_%+#@,!".contains(c));
    if is_plain { url.to_owned() } else { format!("<{}>", escape(url)) }
}

pub fn read_target(target: &str) -> String {
    target.strip_prefix('<').and_then(|inner| inner.strip_suffix('>')).map_or(target.to_owned(), unescape)
}

/// A link that shows `label` and carries the ID as its title.
pub fn citation(label: &str, url: &str, id: &Id) -> String {
    format!("[{label}]({} \"{}\")", target(url), escape(id.as_str()).replace('"', "\\\""))
}

pattern!(CITATION, r#"\[[^\[\]\\]*\]\((?:<[^<>]*>|[^\s()]*)\s+(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)')\)"#);

/// The IDs that a line cites, in order. Chat text cannot add one, since its brackets are escaped.
pub fn cited(line: &str) -> Vec<Id> {
    CITATION
        .captures_iter(line)
        .filter_map(|found| Id::parse(&unescape(found.get(1).or(found.get(2))?.as_str())))
        .collect()
}

/// For text that leaves the vault: a citation that led to a journal becomes the ID itself.
pub fn with_ids(text: &str) -> String {
    let replace = |found: &regex::Captures| match cited(&found[0]).first() {
        Some(id) if !found[0].contains("](http") && !found[0].contains("](<http") => escape(id.as_str()),
        _ => found[0].to_owned(),
    };
    CITATION.replace_all(text, replace).into_owned()
}

pub fn without_citations(line: &str) -> String {
    CITATION.replace_all(line, "").into_owned()
}

/// A line for a terminal: no markup, and each citation as its ID.
pub fn for_terminal(line: &str) -> String {
    let ids = |found: &regex::Captures| cited(&found[0]).first().map_or(String::new(), |id| escape(id.as_str()));
    plain(&CITATION.replace_all(line, ids))
}

/// What a reader sees of some inline Markdown.
pub fn plain(markdown: &str) -> String {
    let arena = comrak::Arena::new();
    let mut text = String::new();
    // The leading letter keeps "1. " or "- " from starting a list.
    for node in comrak::parse_document(&arena, &format!("x {markdown}"), &options()).descendants() {
        match &node.data().value {
            NodeValue::Text(part) => text += part,
            NodeValue::Code(code) => text += &code.literal,
            NodeValue::HtmlInline(html) => text += html,
            _ => {}
        }
    }
    text.get(1..).unwrap_or_default().trim().replace(char::is_control, " ")
}

/// The target and line number of each link in a document.
pub fn links(document: &str) -> Vec<(String, usize)> {
    let arena = comrak::Arena::new();
    let nodes = comrak::parse_document(&arena, document, &options()).descendants();
    let link = |node: comrak::Node| match &node.data().value {
        NodeValue::Link(link) => Some((link.url.clone(), node.data().sourcepos.start.line)),
        _ => None,
    };
    nodes.filter_map(link).collect()
}

pub fn options() -> comrak::Options<'static> {
    let mut options = comrak::Options::default();
    options.extension.table = true;
    options.extension.strikethrough = true;
    options.extension.wikilinks_title_after_pipe = true;
    options.extension.front_matter_delimiter = Some("---".to_owned());
    options
}

/// What follows the bullet of a list item that is not nested.
pub fn list_item(line: &str) -> Option<&str> {
    line.strip_prefix(['-', '*', '+']).filter(|rest| rest.starts_with([' ', '\t'])).map(str::trim)
}

/// Whether a task is ticked, or cancelled with Obsidian's `[-]`, and its text.
pub fn task(line: &str) -> Option<(bool, &str)> {
    let (mark, text) = list_item(line.trim_start())?.strip_prefix('[')?.split_once("] ")?;
    matches!(mark, " " | "x" | "X" | "-").then(|| (mark != " ", text.trim()))
}
