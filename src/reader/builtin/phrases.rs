//! Finds names in text however they are spelt: `sc40`, `SC_040` and `Sc 40` are one, as are `style frames` and
//! `StyleFrame`.

use super::keys::{Key, bloom_filter, may_contain};
use crate::model::words;

/// The most pieces of a name that are compared.
const LONGEST: usize = 6;
const NO_TEXT: Key = 0xCBF2_9CE4_8422_2325;

/// A run of letters or of digits, in lower case.
pub struct Piece {
    pub text: String,
    /// Whether nothing parts it from the piece before.
    pub is_glued: bool,
    pub is_common: bool,
    pub key: Key,
    /// The length of its stem.
    stem: usize,
}

impl Piece {
    fn new(written: &str, is_glued: bool) -> Piece {
        let text = written.to_lowercase();
        let (is_common, stem) = (words::is_common(&text), words::stem(&text).len());
        let piece = Piece { text, is_glued, is_common, stem, key: NO_TEXT };
        Piece { key: piece.added_to(NO_TEXT).0, ..piece }
    }

    pub fn is_number(&self) -> bool {
        self.text.as_bytes().first().is_some_and(u8::is_ascii_digit)
    }

    /// The key of a run that ends with it, and the key to carry on from. A number ends in a mark, so that 1 and 2 are
    /// not 12.
    fn added_to(&self, key: Key) -> (Key, Key) {
        if self.is_number() {
            let key = mixed(mixed(key, self.text.trim_start_matches('0')), "#");
            return (key, key);
        }
        let ended = mixed(key, &self.text[..self.stem]);
        (ended, mixed(ended, &self.text[self.stem..]))
    }
}

/// FNV-1a, which can be carried on from piece to piece.
fn mixed(key: Key, text: &str) -> Key {
    text.bytes().fold(key, |key, byte| (key ^ Key::from(byte)).wrapping_mul(0x100_0000_01B3))
}

pub fn pieces(text: &str) -> Vec<Piece> {
    let text = if text.contains('\'') { &text.replace("'s ", " ").replace('\'', "") } else { text };
    let (mut found, mut before) = (Vec::with_capacity(text.len() / 4), ' ');
    let mut begun: Option<(usize, bool)> = None;
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        let is_break = before.is_ascii_digit() != c.is_ascii_digit() || (before.is_lowercase() && c.is_uppercase());
        if is_break || !c.is_alphanumeric() || begun.is_none() {
            found.extend(begun.map(|(start, is_glued)| Piece::new(&text[start..at], is_glued)));
            begun = c.is_alphanumeric().then_some((at, begun.is_some()));
        }
        before = c;
    }
    found
}

/// The keys of the first piece, of the first two, and so on.
fn runs(pieces: &[Piece]) -> impl Iterator<Item = Key> {
    pieces.iter().take(LONGEST).scan(NO_TEXT, |key, piece| {
        let whole;
        (whole, *key) = piece.added_to(*key);
        Some(whole)
    })
}

/// The key that a name has in any spelling.
pub fn key(pieces: &[Piece]) -> Option<Key> {
    runs(pieces).last()
}

/// The stem of a telling word of four letters or more.
pub struct Long {
    /// Its first and its last three bytes.
    ends: [[u8; 3]; 2],
    stem: String,
}

impl Long {
    fn of(piece: &Piece) -> Option<Long> {
        let stem = Some(&piece.text[..piece.stem]).filter(|_| piece.text.len() > 3 && !piece.is_common)?;
        Some(Long { ends: [*stem.as_bytes().first_chunk()?, *stem.as_bytes().last_chunk()?], stem: stem.to_owned() })
    }

    /// Whether it starts or ends with a shorter one.
    pub fn holds(&self, other: &Long) -> bool {
        (self.ends[0] == other.ends[0] || self.ends[1] == other.ends[1])
            && self.stem.len() > other.stem.len()
            && (self.stem.starts_with(&other.stem) || self.stem.ends_with(&other.stem))
    }
}

/// Every short run of a text's pieces.
#[derive(Default)]
pub struct Phrases {
    pub pieces: Vec<Piece>,
    pub long: Vec<Long>,
    /// With the piece that each starts at, in that order.
    runs: Vec<(Key, usize)>,
    bloom_filter: [u64; 32],
    /// The words that a number follows.
    codes: Vec<usize>,
}

impl Phrases {
    pub fn of(text: &str) -> Phrases {
        let pieces = pieces(text);
        let mut all = Vec::with_capacity(pieces.len() * LONGEST);
        (0..pieces.len()).for_each(|at| all.extend(runs(&pieces[at..]).map(|key| (key, at))));
        let is_code = |word: &Piece, next: &Piece| !word.is_number() && word.text.len() > 1 && next.is_number();
        Phrases {
            long: pieces.iter().filter_map(Long::of).collect(),
            codes: (1..pieces.len()).filter(|&at| is_code(&pieces[at - 1], &pieces[at])).map(|at| at - 1).collect(),
            bloom_filter: bloom_filter(all.iter().map(|(key, _)| *key)),
            runs: all,
            pieces,
        }
    }

    pub fn runs(&self) -> impl Iterator<Item = Key> {
        self.runs.iter().map(|(key, _)| *key)
    }

    /// Each word that a number follows, with the number.
    pub fn codes(&self) -> impl Iterator<Item = [&Piece; 2]> {
        self.codes.iter().map(|&at| [&self.pieces[at], &self.pieces[at + 1]])
    }

    /// The piece at which a name first starts.
    pub fn find(&self, key: Key) -> Option<usize> {
        let runs = if may_contain(&self.bloom_filter, key) { &self.runs[..] } else { &[] };
        runs.iter().find(|(run, _)| *run == key).map(|(_, at)| *at)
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
