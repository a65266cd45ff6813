//! The lines of a review that rest on a reader's guess, and the review without some of them.

use serde::Serialize;

use super::Quoted;
use crate::{
    markdown::{self, DOT, Document, cited, table},
    model::Id,
    text::{digest, pattern},
};

/// A line that rests on a guess.
#[derive(Serialize)]
pub struct Guess {
    /// The same for as long as the line is.
    pub key: String,
    /// The heading that it stands under.
    pub section: String,
    pub text: String,
    /// The first of its sources that no person has labelled or corrected.
    pub source: Id,
}

/// A line of the summary has the key of the line that says the same below.
fn key(line: &str) -> String {
    pattern!(START, r"^\s*- (\*\*[^*]*:\*\* )?");
    digest(&*START.replace(line, ""), 12)
}

pub fn of(review: &Document, quoted: &Quoted) -> Vec<Guess> {
    let (mut guesses, mut section) = (Vec::new(), String::new());
    for line in review.lines.iter().map(|line| line.text.as_str()) {
        if let Some(heading) = line.strip_prefix("## ").or(line.strip_prefix("# ")) {
            section = markdown::plain(heading);
        }
        if let Some(source) = cited(line).into_iter().find(|id| quoted.is_guess(id)) {
            guesses.push(Guess { key: key(line), section: section.clone(), text: readable(line), source });
        }
    }
    guesses
}

/// As plain text, without its bullet or its citations.
fn readable(line: &str) -> String {
    let bare = markdown::without_citations(line.trim_start());
    let parts = if table::is_row(&bare) {
        table::cells(&bare)
    } else {
        vec![markdown::list_item(&bare).unwrap_or(&bare).to_owned()]
    };
    let tidy = |part: &String| {
        markdown::plain(part).replace("(, ", "(").replace("()", "").trim_end_matches([' ', ',', '·', ':']).to_owned()
    };
    parts.iter().map(tidy).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(DOT)
}

/// Takes out the lines with these keys, with what is nested under them. `None` if the review has no such line any more.
pub fn without(review: &Document, keys: &[&str]) -> Option<Document> {
    if !keys.iter().all(|wanted| review.lines.iter().any(|line| key(&line.text) == *wanted)) {
        return None;
    }
    let (mut kept, mut is_under_dropped) = (review.clone(), false);
    kept.lines.retain(|line| {
        let is_dropped = keys.contains(&key(&line.text).as_str());
        if !line.text.starts_with(' ') {
            is_under_dropped = is_dropped;
        }
        !is_dropped && !is_under_dropped
    });
    // A label goes with the last line under it.
    let has_nested: Vec<bool> = kept.lines.iter().skip(1).map(|next| next.text.starts_with(' ')).collect();
    let mut has_nested = has_nested.into_iter();
    kept.lines.retain(|line| has_nested.next().unwrap_or(false) || !line.text.ends_with(":**"));
    Some(kept)
}
