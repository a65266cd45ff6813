//! Finds the answers that someone typed into the mail that they quote.

use std::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::{model::Quoted, source::parts, text::pattern};

/// The most words of each mail that are compared.
const LONGEST: usize = 3000;
/// Fewer words than this may be said again by chance.
const TELLING: usize = 4;

/// A reply's own words, and under them those in its quotation that the earlier mails lack.
pub fn with_additions(own: &str, quoted: &Quoted, parent: &str, ancestors: &[String]) -> String {
    let ((old, _), (new, places)) = (words(parent), words(&quoted.text));
    let changes = capture_diff_slices(Algorithm::Myers, &old, &new);
    let kept =
        changes.iter().filter(|change| matches!(change, DiffOp::Equal { .. })).map(|same| same.new_range().len());
    let is_parent = 2 * kept.sum::<usize>() >= old.len().min(new.len()) && !old.is_empty();

    let earlier: Vec<String> = ancestors.iter().map(|text| words(text).0.join(" ")).chain([old.join(" ")]).collect();
    let is_new = |line: &&str| {
        let (words, _) = words(line);
        let (is_telling, phrase) = (words.len() >= TELLING || !is_parent, words.join(" "));
        !words.is_empty() && !(is_telling && earlier.iter().any(|text| text.contains(&phrase)))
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
    let bare =
        |word: &str| word.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>();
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
            ("Please send the plates by Monday.", ""),
            ("Our budget was halved today.", "Forwarded from Ada: Our budget was halved today."),
        ] {
            let quoted = Quoted { author: Some("Ada".to_owned()), text: text.to_owned() };
            assert_eq!(with_additions("", &quoted, parent, &ancestors), added, "{text}");
        }
    }
}
