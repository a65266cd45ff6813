//! The review as one HTML file that loads nothing and runs nothing.

use crate::{
    language::Language,
    markdown::{Document, plain},
    model::Id,
    report::html::{self, Links, STYLE, escape},
    text::{hex, is_web},
};

/// A citation leads to its row of the chronology, and that row to the chat platform.
struct WithinPage;

impl Links for WithinPage {
    fn citation(&self, id: &Id, url: &str, opens_row: bool) -> String {
        let anchor: String = hex(id.as_str().as_bytes());
        let target = if is_web(url) { escape(url) } else { format!("#m{anchor}") };
        format!("{}href=\"{target}\"", if opens_row { format!("id=\"m{anchor}\" ") } else { String::new() })
    }

    fn wikilink(&self, _: &str) -> Option<String> {
        None
    }
}

/// The picture goes after the opening section.
pub fn standalone(review: &Document, timeline: &str, language: &Language) -> String {
    let title = review.lines.iter().find_map(|line| line.text.strip_prefix("# ")).map_or(String::new(), plain);
    let mut body = html::render(&review.body(), &WithinPage, language);
    if !timeline.is_empty() {
        let at = body.match_indices("<h2").nth(1).map_or(body.len(), |(at, _)| at);
        let heading = escape(language.name("review.heading", "timeline"));
        body.insert_str(at, &format!("<h2>{heading}</h2>\n<div class=\"timeline\" tabindex=\"0\">{timeline}</div>\n"));
    }
    format!(
        "<!doctype html>\n<html lang=\"{}\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<meta name=\"referrer\" content=\"no-referrer\">\n\
         <title>{}</title>\n<style>\n{STYLE}</style>\n<main>\n{body}</main>\n</html>\n",
        escape(language.code()),
        escape(&title)
    )
}
