//! The review as one HTML file that loads nothing and runs nothing.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
};

use crate::{
    language::Language,
    markdown::{Document, cited, plain},
    model::{Id, Time},
    report::{
        Page,
        html::{self, Links, STYLE, escape},
    },
    text::{hex, is_web},
};

/// The entries that a review cites. They come from its own ledger, so a client's has only what that client may see.
pub struct Quoted(BTreeMap<Id, Quotation>);

struct Quotation {
    at: Time,
    /// When, who and what, as plain text.
    line: String,
    url: Option<String>,
    /// Whether a reader gave it its meaning, and no person.
    is_guess: bool,
}

impl Quoted {
    pub fn of(page: &Page, review: &Document) -> Quoted {
        let wanted: BTreeSet<Id> = review.lines.iter().flat_map(|line| cited(&line.text)).collect();
        let entries = page.view.ledger.entries.iter().filter(|entry| wanted.contains(&entry.id));
        let quotations = entries.map(|entry| {
            let line = page.say_plainly("site.review.message", page.view.said(entry));
            let url = entry.url.clone().filter(|url| is_web(url));
            (entry.id.clone(), Quotation { at: entry.at, line, url, is_guess: entry.by.is_guess() })
        });
        Quoted(quotations.collect())
    }

    pub fn is_guess(&self, id: &Id) -> bool {
        self.0.get(id).is_some_and(|quotation| quotation.is_guess)
    }
}

/// A citation leads to its row of the chronology, or else to the list of messages at the end, and those to the chat.
#[derive(Default)]
struct WithinPage {
    cited: RefCell<BTreeSet<Id>>,
    with_row: RefCell<BTreeSet<Id>>,
}

fn anchor(id: &Id) -> String {
    format!("m{}", hex(id.as_str().as_bytes()))
}

impl Links for WithinPage {
    fn citation(&self, id: &Id, url: &str, opens_row: bool) -> String {
        let anchor = anchor(id);
        self.cited.borrow_mut().insert(id.clone());
        if !opens_row || !self.with_row.borrow_mut().insert(id.clone()) {
            return format!("href=\"#{anchor}\"");
        }
        format!("id=\"{anchor}\" href=\"{}\"", if is_web(url) { escape(url) } else { format!("#{anchor}") })
    }

    fn wikilink(&self, _: &str) -> Option<String> {
        None
    }
}

/// The picture goes after the opening section.
pub fn with_timeline(mut body: String, timeline: &str, language: &Language) -> String {
    if !timeline.is_empty() {
        let at = body.match_indices("<h2").nth(1).map_or(body.len(), |(at, _)| at);
        let heading = escape(language.name("review.heading", "timeline"));
        body.insert_str(at, &format!("<h2>{heading}</h2>\n<div class=\"timeline\" tabindex=\"0\">{timeline}</div>\n"));
    }
    body
}

/// Those that are cited and that the chronology does not list, such as a reply or what came before the period.
fn other_messages(links: WithinPage, quoted: &Quoted, language: &Language) -> String {
    let (cited, with_row) = (links.cited.into_inner(), links.with_row.into_inner());
    let mut others: Vec<(&Id, Option<&Quotation>)> =
        cited.difference(&with_row).map(|id| (id, quoted.0.get(id))).collect();
    if others.is_empty() {
        return String::new();
    }
    others.sort_by_key(|(_, quotation)| (quotation.is_none(), quotation.map(|quotation| quotation.at)));
    let phrase = |name| escape(language.name("site.review", name));
    let item = |(id, quotation): (&Id, Option<&Quotation>)| {
        let unquoted = || phrase(if id.is_hand() { "by_hand" } else { "not_shown" });
        let line = quotation.map_or_else(unquoted, |quotation| escape(&quotation.line));
        let link = |url: &String| format!(" <a class=\"cite\" href=\"{}\">{}</a>", escape(url), phrase("in_chat"));
        let link = quotation.and_then(|quotation| quotation.url.as_ref()).map(link).unwrap_or_default();
        format!("<li id=\"{}\">{line}{link}</li>\n", anchor(id))
    };
    format!("<h2>{}</h2>\n<ul>\n{}</ul>\n", phrase("messages"), others.into_iter().map(item).collect::<String>())
}

pub fn standalone(review: &Document, timeline: &str, quoted: &Quoted, language: &Language) -> String {
    let title = review.lines.iter().find_map(|line| line.text.strip_prefix("# ")).map_or(String::new(), plain);
    let links = WithinPage::default();
    let body = with_timeline(html::render(&review.body(), &links, language), timeline, language);
    let messages = other_messages(links, quoted, language);
    format!(
        "<!doctype html>\n<html lang=\"{}\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<meta name=\"referrer\" content=\"no-referrer\">\n\
         <title>{}</title>\n<style>\n{STYLE}</style>\n<main>\n<article>\n{body}{messages}</article>\n</main>\n</html>\n",
        escape(language.code()),
        escape(&title)
    )
}
