//! Finds the answers that someone typed into the mail that they quote.

use std::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::heading;
use crate::{model::Quoted, source::parts, text::pattern};

/// The most words of each mail that are compared.
const LONGEST: usize = 3000;
/// An answer with fewer letters than this may repeat the question's words, as in "the blue one".
const TELLING: usize = 20;

/// A reply's own words, and under them those in its quotation that the earlier mails lack.
pub fn with_additions(own: &str, quoted: &Quoted, parent: &str, ancestors: &[String]) -> String {
    let ((old, _), (new, places)) = (words(parent), words(&quoted.text));
    let changes = capture_diff_slices(Algorithm::Myers, &old, &new);
    let kept =
        changes.iter().filter(|change| matches!(change, DiffOp::Equal { .. })).map(|same| same.new_range().len());
    let is_parent = 2 * kept.sum::<usize>() >= old.len().min(new.len()) && !old.is_empty();

    // Without spaces, since wrapping also breaks words and addresses.
    let earlier: Vec<String> = ancestors.iter().map(String::as_str).chain([parent]).map(bare).collect();
    let is_new = |line: &&str| {
        let letters = bare(line);
        let is_address = line.contains(['/', '=']) && !line.trim().contains(' ');
        let is_telling = letters.len() >= TELLING || is_address || !is_parent;
        let is_known = is_telling && earlier.iter().any(|text| text.contains(&letters));
        let is_signature = quoted.author.as_deref().is_some_and(|author| bare(author) == letters);
        !words(line).0.is_empty() && !is_known && !is_signature && !heading::is_attribution(line)
    };
    if !is_parent {
        let lines = quoted.text.lines().filter(is_new);
        return match &quoted.author {
            _ if lines.clone().next().is_none() => own.to_owned(),
            Some(author) => parts::with_forward(own, Some(author), &parts::lines(lines)),
            None => format!("{own}\n\n{}", parts::lines(lines.map(|line| format!("> {line}")))).trim().to_owned(),
        };
    }
    let added = changes.iter().filter_map(|change| match *change {
        DiffOp::Insert { .. } => Some(change.new_range()),
        // A word that came back garbled or split is no answer.
        DiffOp::Replace { old_len, new_len, .. }
            if new_len > old_len + 1 || !are_alike(&old[change.old_range()], &new[change.new_range()]) =>
        {
            Some(change.new_range())
        }
        _ => None,
    });
    let added = added.flat_map(|run| quoted.text[places[run.start].start..places[run.end - 1].end].lines());
    format!("{own}\n\n{}", parts::lines(added.filter(is_new))).trim().to_owned()
}

fn bare(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn are_alike(old: &[String], new: &[String]) -> bool {
    strsim::normalized_levenshtein(&old.concat(), &new.concat()) > 0.6
}

/// The words without case or signs, and where each is. What mail programs write for links, pictures and the numbers of
/// a list differs from one to the next, and is left out.
fn words(text: &str) -> (Vec<String>, Vec<Range<usize>>) {
    pattern!(
        WORD,
        r"(?mi)(?<skipped>^\s*\d{1,2}[.)]\s|<?\(?(?:https?://|mailto:|tel:)\S+|\[(?:cid:|image|snip)[^\]\n]*\]|<[^<>\s]+>)|[^\s<]+"
    );
    let found = WORD.captures_iter(text).filter(|found| found.name("skipped").is_none()).map(|found| found.get_match());
    found.map(|word| (bare(word.as_str()), word.range())).filter(|(word, _)| !word.is_empty()).take(LONGEST).unzip()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_that_the_earlier_mails_lack_are_added() {
        let parent = "Harbor cut\n\n1. Is Scene 040 fine?\n2. When do you need the master? See https://a.example";
        let ancestors = ["Please send the plates by Monday.".to_owned()];
        for (text, added) in [
            ("* Is *Scene 040*\nfine?\n* When do you need the master? See <https://b.example>\n[cid:logo]", ""),
            ("1. Is Scene 040 fine? Yes\n2. When do you need the master? See\nBy 15 May.", "Yes\nBy 15 May."),
            ("When do you need the master?", ""),
            ("When do you need the master? See https://a.\nexample/\nAda\nOn 4 May 2026 at 09:48, Li Wen", ""),
            ("Please send the plates by Monday.", ""),
            ("Our budget was halved today.", "Forwarded from Ada: Our budget was halved today."),
        ] {
            let quoted = Quoted { author: Some("Ada".to_owned()), text: text.to_owned() };
            assert_eq!(with_additions("", &quoted, parent, &ancestors), added, "{text}");
        }
    }
}
