//! Whether a statement repeats an earlier one or may take its place, as far as their English words show it.

use std::collections::BTreeSet;

use super::{Note, NoteType};
use crate::{
    model::words::{is_common, split, stem},
    text::pattern,
};

const FILLER: &str = "a an the is are be do does we our it to of for in on always should must can will please now";
const DENIALS: &str = "not no never dont doesnt isnt arent cannot cant wont shouldnt mustnt avoid";
/// With this many words in common, one word more or one word changed still leaves the same subject.
const SAME_SUBJECT: usize = 3;

pattern!(CHANGE, r"(?i)\b(?:now|from now on|no longer|instead|changed|switched|moved|raised|lowered)\b");
pattern!(
    DROPPED,
    r"(?i)\b(?:instead of|rather than|in place of|no longer|stop(?:ped)?|(?:switch|mov|migrat)\w* (?:\w+ ){0,3}?from",
    r"|drop(?:ped|ping)?|and removed|(?:can.t|cannot) (?:run|use)|replac(?:e[ds]?|ing))\s+(?:(?:the|a|use|using|in|on|with) )*`?(\w+)"
);
pattern!(CHOSEN, r"(?i)(?:\b(?:us(?:e[ds]?|ing)|with|to|on|in|by|is|are|chose|keep|the|a) )+`?(\w+)");

#[derive(Default)]
pub struct Wording {
    words: BTreeSet<String>,
    numbers: Vec<String>,
    /// The word after each denial.
    denied: Vec<String>,
    /// What it turns away from, as in "instead of stringi".
    dropped: Vec<String>,
    /// What a decision may settle on. Anything else has none.
    chosen: Option<Vec<String>>,
    /// If it says that something has changed, the words that say what.
    changed: Vec<String>,
}

impl Wording {
    pub fn of_note(note: &Note) -> Wording {
        Wording::of(&note.summary, note.r#type == NoteType::Decision)
    }

    pub fn of(text: &str, is_decision: bool) -> Wording {
        let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);
        let is_number = |word: &String| word.starts_with(|c: char| c.is_ascii_digit());
        let telling = |text: &str| -> Vec<String> {
            let words = split(text).into_iter().filter(|word| !is_common(word) && !is_number(word));
            words.map(|word| stem(&word).to_owned()).collect()
        };
        let named = |cue: &regex::Regex| cue.captures_iter(text).flat_map(|found| telling(&found[1])).collect();
        let mut all = split(text);
        all.retain(|word| !is_in(FILLER, word));
        let denied = all.windows(2).filter(|pair| is_in(DENIALS, &pair[0])).map(|pair| stem(&pair[1]).to_owned());
        let words = all.iter().filter(|word| !is_number(word) && !is_in(DENIALS, word));
        Wording {
            words: words.map(|word| stem(word).to_owned()).collect(),
            numbers: all.iter().filter(|word| is_number(word)).cloned().collect(),
            denied: denied.collect(),
            dropped: named(&DROPPED),
            chosen: is_decision.then(|| named(&CHOSEN)),
            changed: if CHANGE.is_match(text) { telling(&CHANGE.replace_all(text, "")) } else { Vec::new() },
        }
    }

    pub fn repeats(&self, other: &Wording) -> bool {
        let agrees = (&self.numbers, &self.denied, &self.dropped) == (&other.numbers, &other.denied, &other.dropped);
        agrees && self.is_alike(other)
    }

    /// It denies the other, decides one word otherwise, drops what the other chose, or gives its subject a new number.
    pub fn may_reverse(&self, earlier: &Wording) -> bool {
        let is_reworded = self.numbers == earlier.numbers
            && ((self.denied != earlier.denied && self.is_alike(earlier))
                || (self.chosen.is_some() && earlier.chosen.is_some() && self.differs_by(earlier) == Some((1, 1))));
        let was_chosen = |word: &String| {
            let is_ruled_out = earlier.dropped.contains(word) || earlier.denied.contains(word);
            !is_ruled_out && earlier.chosen.as_ref().is_some_and(|chosen| chosen.contains(word))
        };
        let known = self.changed.iter().filter(|word| earlier.words.contains(*word)).count();
        let is_renumbered = known > 0
            && known * 3 >= self.changed.len() * 2
            && !earlier.numbers.is_empty()
            && self.numbers.iter().any(|number| !earlier.numbers.contains(number));
        let last = |wording: &Wording| wording.chosen.as_ref()?.last().cloned();
        let is_rechosen = self.words.len() > 2
            && self.numbers == earlier.numbers
            && last(earlier).is_some_and(|old| !self.words.contains(&old))
            && last(self).is_some_and(|new| self.words.difference(&earlier.words).eq([&new]));
        is_reworded || is_rechosen || is_renumbered || self.dropped.iter().any(was_chosen)
    }

    fn is_alike(&self, other: &Wording) -> bool {
        (self.words.len() > 1 && self.words == other.words) || matches!(self.differs_by(other), Some((0, 1) | (1, 0)))
    }

    /// How many words each has that the other lacks, if the two are on the same subject.
    fn differs_by(&self, other: &Wording) -> Option<(usize, usize)> {
        let shared = self.words.intersection(&other.words).count();
        (shared >= SAME_SUBJECT).then(|| (self.words.len() - shared, other.words.len() - shared))
    }
}
