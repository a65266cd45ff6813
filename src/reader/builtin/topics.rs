//! The words that say what a message is about.

use super::{
    features::damped,
    keys::{Key, Keys},
    phrases::Piece,
};

/// Some of a message's topics, as a bit for each of the first 64.
pub type Chosen = u64;

#[derive(Default)]
pub struct Topics {
    words: Keys,
    /// Of two digits or more, or glued to letters, as in shot codes. Version numbers are left out.
    numbers: Vec<Key>,
}

impl Topics {
    pub fn of(texts: &[&[Piece]]) -> Topics {
        let (mut words, mut numbers) = (Vec::new(), Vec::new());
        for pieces in texts {
            for (index, piece) in pieces.iter().enumerate() {
                let before = index.checked_sub(1).map(|index| &pieces[index]).filter(|_| piece.is_glued);
                if !piece.is_number() {
                    words.extend((piece.text.len() > 2 && !piece.is_common).then_some(piece.key));
                } else if before.map_or(piece.text.len() > 1, |word| !["v", "r", "rev", "mp"].contains(&&*word.text)) {
                    words.push(piece.key);
                    numbers.push(piece.key);
                }
            }
        }
        Topics { words: Keys::new(words), numbers }
    }

    pub fn words(&self) -> &Keys {
        &self.words
    }

    /// Those of its topics that are among the words.
    pub fn among(&self, words: &Keys) -> Chosen {
        let own = if self.words.may_meet(words) { self.words.all() } else { &[] };
        own.iter().take(64).enumerate().fold(0, |bits, (at, &word)| bits | Chosen::from(words.has(word)) << at)
    }

    pub fn shared(&self, other: &Topics) -> usize {
        self.among(&other.words).count_ones() as usize
    }

    /// 1 if the two have a number in common, -1 if they have only different ones, and 0 if either has none.
    pub fn numbers_agree(&self, other: &Topics) -> f32 {
        match self.numbers.iter().any(|&number| other.words.has(number)) {
            true => 1.0,
            false if self.numbers.is_empty() || other.numbers.is_empty() => 0.0,
            false => -1.0,
        }
    }
}

/// For each of a message's topics, how many rivals have it. A topic tells less the more of them do.
pub struct Telling([u16; 64]);

impl Telling {
    pub fn new(rivals: impl Iterator<Item = Chosen>) -> Telling {
        let mut counts = [0; 64];
        rivals.flat_map(each).for_each(|at| counts[at] += 1);
        Telling(counts)
    }

    pub fn worth(&self, topics: Chosen) -> f32 {
        damped(each(topics).map(|at| f32::from(self.0[at].max(1)).recip()).sum())
    }
}

fn each(topics: Chosen) -> impl Iterator<Item = usize> {
    let left = std::iter::successors(Some(topics), |left| Some(left & left.wrapping_sub(1)));
    left.take_while(|&left| left != 0).map(|left| left.trailing_zeros() as usize)
}

#[cfg(test)]
mod tests {
    use super::{super::phrases::pieces, *};

    fn of(text: &str) -> Topics {
        Topics::of(&[&pieces(text)])
    }

    #[test]
    fn shot_numbers_are_compared_and_versions_are_not() {
        let asked = of("could you send the plates for SC_040?");
        assert_eq!(asked.shared(&of("sc40_plate_v12.exr")), 2);
        assert_eq!(asked.numbers_agree(&of("sc40_plate_v12.exr")), 1.0);
        assert_eq!(asked.numbers_agree(&of("sc050_plate_v040.exr")), -1.0);
        assert_eq!(asked.numbers_agree(&of("plate_v040.exr")), 0.0);
    }

    #[test]
    fn a_word_that_every_rival_has_tells_less() {
        let asked = of("the logo for the poster");
        let rivals = ["poster", "poster logo", "poster"].map(|text| asked.among(of(text).words()));
        let telling = Telling::new(rivals.into_iter());
        assert_eq!(rivals.map(|own| telling.worth(own)), [1.0 / 3.0, 1.0 + 1.0 / 3.0, 1.0 / 3.0].map(damped));
    }
}
