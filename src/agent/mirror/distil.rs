//! A wiki in one screen: a line for each of its main pages, in the page's own words.

use std::{cmp::Reverse, collections::HashMap};

use comrak::nodes::NodeValue;

use crate::{
    markdown::{self, Document},
    model::words::{count, sentences, shorten},
    source::secrets::mask,
    vault::{Texts, wiki::wikilinks},
};

/// With its front matter, a mirror is then no longer than an orientation file.
const MOST_PAGES: usize = 30;
const FRONT_PAGES: [&str; 3] = ["home", "index", "readme"];

/// The front page leads, then the pages that most others link to.
pub fn distil(pages: &Texts) -> String {
    let mut links: HashMap<String, usize> = HashMap::new();
    for (target, _) in pages.values().flat_map(|text| [wikilinks(text), markdown::links(text)].concat()) {
        *links.entry(name(&target)).or_default() += 1;
    }
    // GitHub's wikis keep their sidebar and footer in pages that start so.
    let mut paths: Vec<&String> = pages.keys().filter(|path| !name(path).starts_with('_')).collect();
    paths.sort_by_cached_key(|path| {
        let (name, depth) = (name(path), path.matches('/').count());
        (depth > 0 || !FRONT_PAGES.contains(&&*name), Reverse(links.get(&name).copied()), depth)
    });
    let mut lines: Vec<String> = paths.iter().take(MOST_PAGES).map(|path| line(path, &pages[*path])).collect();
    lines.extend((paths.len() > MOST_PAGES).then(|| format!("- and {}", count(paths.len() - MOST_PAGES, "more page"))));
    lines.join("\n")
}

/// What a link and the page that it leads to have in common.
fn name(path: &str) -> String {
    let file = path.split('#').next().unwrap_or_default().rsplit('/').next().unwrap_or_default();
    file.trim_end_matches(".md").replace("%20", "-").replace(' ', "-").to_lowercase()
}

fn line(path: &str, text: &str) -> String {
    let (arena, front) = (comrak::Arena::new(), Document::parse(text).front);
    let root = comrak::parse_document(&arena, text, &markdown::options());
    let title = root.children().find(|node| matches!(&node.data().value, NodeValue::Heading(own) if own.level == 1));
    let title = front.text("title").or(title.map(words));
    let paragraphs = root.descendants().filter(|node| matches!(node.data().value, NodeValue::Paragraph));
    let opening = || paragraphs.map(words).find(|text| text.split_whitespace().count() >= 3);
    let gist = front.text("summary").or(front.text("description")).or_else(opening).map(|text| mask(&text));
    let gist = gist.map(|text| shorten(&sentences(&text).into_iter().take(2).collect::<Vec<_>>().join(" "), 160));
    let said: Vec<String> = title.map(|title| shorten(&mask(&title), 60)).into_iter().chain(gist).collect();
    let gap = if said.is_empty() { "" } else { " " };
    format!(
        "- `{}`{gap}{}",
        path.replace(|c: char| c.is_control() || c == '`', " "),
        markdown::escape(&said.join(": "))
    )
}

/// What a reader sees of a block, without its pictures.
fn words(block: comrak::Node) -> String {
    let is_shown =
        |node: &comrak::Node| !node.ancestors().any(|above| matches!(above.data().value, NodeValue::Image(_)));
    let word = |node: comrak::Node| match &node.data().value {
        NodeValue::Text(text) => text.to_string(),
        NodeValue::Code(code) => code.literal.clone(),
        NodeValue::SoftBreak | NodeValue::LineBreak => " ".to_owned(),
        _ => String::new(),
    };
    block.descendants().filter(is_shown).map(word).collect()
}
