//! A wiki in one screen: its rules, in its own words, each with its page.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use crate::{
    markdown,
    model::words::{count, sentences, shorten},
    source::secrets::mask,
    text::pattern,
    vault::{Texts, wiki::wikilinks},
};

/// With its front matter, a mirror is then no longer than an orientation file.
const MOST_LINES: usize = 30;
const FRONT_PAGES: [&str; 3] = ["home", "index", "readme"];

pattern!(
    STRICT,
    r"(?i)\b(?:never|must|mustn.t|do not|don.t|forbidden|not allowed|may not|nunca|jamás|prohibido|debe\w*|никогда|нельзя",
    r"|запрещ\w+|долж\w+)\b|^(?:always|no|only|siempre|всегда|не) "
);
pattern!(
    MILD,
    r"(?i)\b(?:always|should|shall|requires?|required|mandatory|only|needs?|ha(?:s|ve) to|at least|at most|make sure)\b",
    r"|^(?:we|every|each|all|use|keep|ask|avoid|prefer|run|name|put|write|check|tag|get|deliver) "
);
pattern!(RULES, r"(?i)\b(?:rules?|polic|convention|guideline|standard|checklist|reglas|правил)");

/// The strict rules lead, and each page's first comes before the second of any. The front page is first among pages, then
/// those that most others link to.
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
    let mut rules = Vec::new();
    for path in paths {
        let own = rules_of(&pages[path]).into_iter().enumerate();
        rules.extend(own.map(|(nth, (is_mild, rule))| (is_mild, nth, rule, path)));
    }
    rules.sort_by_key(|(is_mild, nth, ..)| (*is_mild, *nth));
    let mut seen = HashSet::new();
    rules.retain(|(_, _, rule, _)| seen.insert(rule.clone()));
    let code = |path: &str| format!("`{}`", path.replace(|c: char| c.is_control() || c == '`', " "));
    let shown = rules.iter().take(MOST_LINES);
    let mut lines: Vec<String> =
        shown.map(|(_, _, rule, path)| format!("- {} ({})", markdown::escape(rule), code(path))).collect();
    let (pages, found) = (count(pages.len(), "page"), count(rules.len(), "rule"));
    lines.push(format!("- These are {} of the {found} found in {pages}.", lines.len()));
    lines.join("\n")
}

/// What a link and the page that it leads to have in common.
fn name(path: &str) -> String {
    let file = path.split('#').next().unwrap_or_default().rsplit('/').next().unwrap_or_default();
    file.trim_end_matches(".md").replace("%20", "-").replace(' ', "-").to_lowercase()
}

/// Each sentence that is put as a rule or listed under a heading of rules, after whether it is put mildly.
fn rules_of(text: &str) -> Vec<(bool, String)> {
    let mut rules = Vec::new();
    for paragraph in markdown::paragraphs::of(text) {
        for said in sentences(&mask(&paragraph.text)).into_iter().filter(|said| !said.ends_with(['?', ':'])) {
            let is_strict = STRICT.is_match(said) || (paragraph.is_item && RULES.is_match(&paragraph.under));
            if (is_strict || MILD.is_match(said)) && said.split(' ').count() >= 3 {
                rules.push((!is_strict, shorten(said, 200)));
            }
        }
    }
    rules.sort_by_key(|(is_mild, _)| *is_mild);
    rules
}
