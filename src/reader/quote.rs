//! Picks the words of a message that an entry quotes.

use super::dates;
use crate::{
    config::{Config, Named},
    model::{
        Entry, Kind, Money,
        words::{has_any, sentences, shorten},
    },
};

/// About two lines. An extra keeps more, because its quotation is all that names it.
const ROOM: usize = 170;
const ROOM_FOR_SCOPE: usize = 260;

fn cues(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Request => &[
            "can you",
            "could you",
            "would you",
            "can someone",
            "could someone",
            "anyone",
            "please",
            "need",
            "send",
            "let me know",
            "any news",
            "any word",
            "any update",
            "can we",
            "could we",
            "wondering",
        ],
        Kind::Commitment => &["ill", "i will", "well", "we will", "will", "i can", "going to", "youll have", "expect"],
        Kind::Deadline => &["due", "deadline", "by", "needed", "need", "moved", "moves", "latest", "delivery", "date"],
        Kind::Delivery => &[
            "here",
            "heres",
            "attached",
            "uploaded",
            "posted",
            "sent",
            "done",
            "ready",
            "is up",
            "are up",
            "pushed",
            "opened",
            "ive",
            "i have",
            "finished",
            "updated",
            "delivered",
        ],
        Kind::Approval => &["approved", "signed off", "sign off", "good to go", "no notes", "final", "locked", "happy"],
        Kind::Revision => {
            &["notes", "change", "but", "too", "more", "less", "should", "can", "could", "needs", "please"]
        }
        Kind::Blocker => {
            &["blocked", "stuck", "cant", "cannot", "until", "till", "without", "waiting", "on hold", "down", "stopped"]
        }
        Kind::Unblocked => &["unblocked", "back", "fixed", "again", "moving", "resumed", "works", "got"],
        Kind::Decision => &["decided", "going with", "go with", "lets", "decision", "final", "settled", "we will"],
        Kind::Scope => &[
            "extra",
            "also",
            "additional",
            "scope",
            "not in",
            "beyond",
            "add",
            "outside",
            "quote",
            "as well",
            "on top",
        ],
    }
}

/// A short message whole; of a longer one the sentence that best shows its kinds, with what fits around it.
pub fn choose(entry: &Entry, text: &str, config: &Config) -> String {
    let room = if entry.is(Kind::Scope) { ROOM_FOR_SCOPE } else { ROOM };
    let whole = shorten(text, room);
    let prose = text.split("```").step_by(2).collect::<Vec<_>>().join("\n");
    let all = sentences(&prose);
    if all.len() < 2 || !whole.ends_with('…') {
        return whole;
    }
    let scores: Vec<usize> = all.iter().take(200).map(|sentence| score(entry, sentence, config)).collect();
    let best = (0..scores.len()).rev().max_by_key(|&index| scores[index]).unwrap_or(0);
    let (mut start, mut end) = (best, best + 1);
    let fits = |start: usize, end: usize| all[start..end].iter().map(|s| s.chars().count() + 1).sum::<usize>() <= room;
    loop {
        let is_thin = all[start..end].iter().map(|sentence| sentence.len()).sum::<usize>() < room / 2;
        if end < scores.len() && (is_thin || scores[end] > 2) && fits(start, end + 1) {
            end += 1;
        } else if start > 0 && (is_thin || scores[start - 1] > 2) && fits(start - 1, end) {
            start -= 1;
        } else {
            return shorten(&all[start..end].join(" "), room + room / 3);
        }
    }
}

/// A client's words, nearly whole. A complaint opens with what is wrong and ends with what is wanted.
pub fn at_length(text: &str) -> String {
    let whole = shorten(text, 3 * ROOM);
    match sentences(text)[..] {
        [first, .., last] if whole.ends_with('…') => format!("{} … {}", shorten(first, ROOM), shorten(last, ROOM)),
        _ => whole,
    }
}

fn score(entry: &Entry, sentence: &str, config: &Config) -> usize {
    let item = entry.item.as_deref().and_then(|id| config.item(entry.project.as_deref(), id));
    let lower = sentence.to_lowercase();
    let names_item = item.is_some_and(|item| item.spellings().any(|name| lower.contains(&name.to_lowercase())));
    let states_due = entry.due.is_some_and(|due| {
        dates::mentions(sentence, entry.at.naive_local(), config.day_first()).iter().any(|mention| mention.date == due)
    });
    let asks = sentence.ends_with('?') && (entry.is(Kind::Request) || entry.is(Kind::Scope));
    let is_priced = entry.amount.is_some() && Money::find(sentence) == entry.amount;
    let shown = entry.kinds.iter().filter(|&&kind| has_any(sentence, cues(kind))).count();
    let is_tagged = entry.kinds.iter().any(|kind| lower.contains(&format!("#{}", kind.name())));
    let is_substantial = sentence.split_whitespace().count() >= 5;
    3 * (shown + usize::from(states_due) + usize::from(is_priced))
        + 10 * usize::from(is_tagged)
        + 2 * usize::from(asks)
        + usize::from(names_item)
        + usize::from(is_substantial)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ask_is_found_at_the_end_of_a_long_message() {
        let text = "Hi all, I hope that the weekend was restful. The trade fair went better than anybody had expected, \
            and the stand was busy on all three days of it. Marketing are still counting the leads from the Saturday \
            session in the main hall of the venue. Could you send the final logo as a vector file?";
        let entry = Entry { kinds: vec![Kind::Request], ..Entry::default() };
        let quoted = choose(&entry, text, &Config::default());
        assert!(quoted.ends_with("Could you send the final logo as a vector file?") && !quoted.contains("weekend"));
    }
}
