//! Finds names in text however they are spelt: `sc40`, `SC_040` and `Sc 40` are one, as are `style frames` and
//! `StyleFrame`.

use crate::model::words;

/// Stands for a run of words.
pub type Key = u64;

/// The most pieces of a name that are compared.
const LONGEST: usize = 6;
const NO_TEXT: Key = 0xCBF2_9CE4_8422_2325;

/// A run of letters or of digits, in lower case.
pub struct Piece {
    pub text: String,
    /// Whether nothing parts it from the piece before.
    pub is_glued: bool,
}

impl Piece {
    pub fn is_number(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn key(&self) -> Key {
        self.added_to(NO_TEXT, true)
    }

    /// FNV-1a, which can be carried on from piece to piece. A number ends in a mark, so that 1 and 2 are not 12.
    fn added_to(&self, key: Key, is_last: bool) -> Key {
        let (text, mark) = match self.is_number() {
            true => (self.text.trim_start_matches('0'), "#"),
            false => (if is_last { words::stem(&self.text) } else { &self.text }, ""),
        };
        text.bytes().chain(mark.bytes()).fold(key, |key, byte| (key ^ Key::from(byte)).wrapping_mul(0x100_0000_01B3))
    }
}

pub fn pieces(text: &str) -> Vec<Piece> {
    let mut found: Vec<Piece> = Vec::new();
    let mut before = ' ';
    for c in text.replace("'s ", " ").chars().filter(|&c| c != '\'') {
        let is_glued = before.is_alphanumeric();
        let is_break = before.is_ascii_digit() != c.is_ascii_digit() || (before.is_lowercase() && c.is_uppercase());
        match found.last_mut() {
            _ if !c.is_alphanumeric() => {}
            Some(piece) if is_glued && !is_break => piece.text.extend(c.to_lowercase()),
            _ => found.push(Piece { text: c.to_lowercase().collect(), is_glued }),
        }
        before = c;
    }
    found
}

/// The keys of the first piece, of the first two, and so on.
fn runs(pieces: &[Piece]) -> impl Iterator<Item = Key> {
    pieces.iter().take(LONGEST).scan(NO_TEXT, |key, piece| {
        let whole = piece.added_to(*key, true);
        *key = piece.added_to(*key, false);
        Some(whole)
    })
}

/// The key that a name has in any spelling.
pub fn key(pieces: &[Piece]) -> Option<Key> {
    runs(pieces).last()
}

/// Every short run of a text's pieces.
#[derive(Default)]
pub struct Phrases {
    pub pieces: Vec<Piece>,
    /// With the piece that each starts at; sorted.
    runs: Vec<(Key, usize)>,
}

impl Phrases {
    pub fn of(text: &str) -> Phrases {
        let pieces = pieces(text);
        let mut runs: Vec<_> = (0..pieces.len()).flat_map(|at| runs(&pieces[at..]).map(move |key| (key, at))).collect();
        runs.sort_unstable();
        Phrases { pieces, runs }
    }

    /// The piece at which a name first starts.
    pub fn find(&self, key: Key) -> Option<usize> {
        let (found, at) = self.runs.get(self.runs.partition_point(|(other, _)| *other < key))?;
        (*found == key).then_some(*at)
    }

    pub fn has(&self, key: Key) -> bool {
        self.find(key).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_in(name: &str, text: &str) -> bool {
        key(&pieces(name)).is_some_and(|key| Phrases::of(text).has(key))
    }

    #[test]
    fn a_name_is_found_in_any_spelling() {
        for text in ["sc40 is up", "see SC_040", "Sc 40?", "harbor_sc0040_v3.mov", "sc-040's comp"] {
            assert!(is_in("sc040", text), "{text}");
        }
        for text in ["the styleframes", "StyleFrame_B.png", "one style frame"] {
            assert!(is_in("Style frames", text), "{text}");
        }
    }

    #[test]
    fn a_part_of_a_word_or_a_number_is_not_the_name() {
        for text in ["sc400", "sc4", "disc 40", "sc 4 0", ""] {
            assert!(!is_in("sc040", text), "{text}");
        }
        assert!(!is_in("?!", "?!"));
    }
}
