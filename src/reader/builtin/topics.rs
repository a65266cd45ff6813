//! The words that say what a message is about.

use super::phrases::{self, Key};
use crate::model::words;

#[derive(Default)]
pub struct Topics {
    /// Both sorted.
    words: Vec<Key>,
    /// Of two digits or more, or glued to letters, as in shot codes. Version numbers are left out.
    numbers: Vec<Key>,
}

impl Topics {
    pub fn of(text: &str) -> Topics {
        let mut topics = Topics::default();
        let pieces = phrases::pieces(text);
        for (index, piece) in pieces.iter().enumerate() {
            let before = index.checked_sub(1).map(|index| &pieces[index]).filter(|_| piece.is_glued);
            if !piece.is_number() {
                topics.words.extend((piece.text.len() > 2 && !words::is_common(&piece.text)).then(|| piece.key()));
            } else if before.map_or(piece.text.len() > 1, |word| !["v", "r", "rev", "mp"].contains(&&*word.text)) {
                topics.words.push(piece.key());
                topics.numbers.push(piece.key());
            }
        }
        for keys in [&mut topics.words, &mut topics.numbers] {
            keys.sort_unstable();
            keys.dedup();
        }
        topics
    }

    pub fn words(&self) -> &[Key] {
        &self.words
    }

    pub fn has(&self, word: Key) -> bool {
        self.words.binary_search(&word).is_ok()
    }

    pub fn shared(&self, other: &Topics) -> usize {
        self.words.iter().filter(|&&word| other.has(word)).count()
    }

    /// 1 if the two have a number in common, -1 if they have only different ones, and 0 if either has none.
    pub fn numbers_agree(&self, other: &Topics) -> f32 {
        match self.numbers.iter().any(|&number| other.has(number)) {
            true => 1.0,
            false if self.numbers.is_empty() || other.numbers.is_empty() => 0.0,
            false => -1.0,
        }
    }
}

/// A message's topics, each worth less the more of its rivals have it too.
pub struct Telling(Vec<(Key, f32)>);

impl Telling {
    /// `rivals` counts those that have a word.
    pub fn new(topics: &Topics, rivals: impl Fn(Key) -> usize) -> Telling {
        let counted = topics.words.iter().map(|&word| (word, rivals(word))).filter(|(_, count)| *count > 0);
        Telling(counted.map(|(word, count)| (word, (count as f32).recip())).collect())
    }

    pub fn worth(&self, has: impl Fn(Key) -> bool) -> f32 {
        self.0.iter().filter(|(word, _)| has(*word)).map(|(_, worth)| worth).sum::<f32>().ln_1p()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shot_numbers_are_compared_and_versions_are_not() {
        let asked = Topics::of("could you send the plates for SC_040?");
        assert_eq!(asked.shared(&Topics::of("sc40_plate_v12.exr")), 2);
        assert_eq!(asked.numbers_agree(&Topics::of("sc40_plate_v12.exr")), 1.0);
        assert_eq!(asked.numbers_agree(&Topics::of("sc050_plate_v040.exr")), -1.0);
        assert_eq!(asked.numbers_agree(&Topics::of("plate_v040.exr")), 0.0);
    }
}
