//! Text as the words that the index holds. A name is cut where letters meet digits, so that `sc40`, `SC_040` and the
//! start of `sc040_comp_v2` are the same phrase. In a script without spaces each character is a word.

use unicode_normalization::UnicodeNormalization;

use crate::model::words::is_common;

/// The most words of a query that are looked up.
pub const MOST: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    Digit,
    /// A word by itself.
    Sign,
    Gap,
}

fn class(c: char) -> Class {
    match c {
        '\u{e00}'..='\u{eff}'
        | '\u{1000}'..='\u{109f}'
        | '\u{1780}'..='\u{17ff}'
        | '\u{3040}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7af}' => Class::Sign,
        _ if c.is_numeric() => Class::Digit,
        _ if c.is_alphabetic() => Class::Letter,
        _ => Class::Gap,
    }
}

pub fn split(text: &str) -> Vec<String> {
    crate::text::pattern!(GROUPED, r"[0-9]+(?:[,.\u{a0}\u{202f}][0-9]{3})+\b");
    // 3,200 is 3200.
    let text = GROUPED.replace_all(text, |number: &regex::Captures| number[0].replace(|c: char| !c.is_numeric(), ""));
    let chars: Vec<char> = text.nfkc().flat_map(char::to_lowercase).filter(|c| !"'’".contains(*c)).collect();
    let runs = chars
        .chunk_by(|&a, &b| class(a) == class(b) && class(a) != Class::Sign)
        .filter(|run| class(run[0]) != Class::Gap);
    let word = |run: &[char]| run.iter().skip(run[..run.len() - 1].iter().take_while(|&&c| c == '0').count()).collect();
    runs.map(word).collect()
}

/// An FTS5 query in which each typed word, or "quoted phrase", is a phrase. Nothing typed is ever syntax.
/// Common words are left out where there are others.
pub fn query(text: &str, joint: &str) -> Option<String> {
    let parts = text.split('"').enumerate().flat_map(|(nth, part)| match nth % 2 {
        0 => part.split_whitespace().collect(),
        _ => vec![part],
    });
    let mut phrases: Vec<String> =
        parts.map(|part| split(part).join(" ")).filter(|phrase| !phrase.is_empty()).take(MOST).collect();
    if joint == "OR" && phrases.iter().any(|phrase| !is_common(phrase)) {
        phrases.retain(|phrase| !is_common(phrase));
    }
    let quoted: Vec<String> = phrases.iter().map(|phrase| format!("\"{phrase}\"")).collect();
    (!quoted.is_empty()).then(|| quoted.join(&format!(" {joint} ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_cut_into_their_parts_and_queries_hold_no_syntax() {
        assert_eq!(split("SC_040_comp_v00 don't 東京駅"), ["sc", "40", "comp", "v", "0", "dont", "東", "京", "駅"]);
        assert_eq!(query("sc40 NOT \"the boat\" (*", "AND").unwrap(), r#""sc 40" AND "not" AND "the boat""#);
        assert_eq!(split("€3,200 v1.2"), ["3200", "v", "1", "2"]);
        assert_eq!(query("-- ?", "OR"), None);
    }
}
