//! One name in all its spellings, and the ways in which a text may have it.

use super::{
    keys::{Key, Keys},
    phrases::{self, Phrases, Piece},
};

pub struct Name {
    spellings: Vec<Spelling>,
    /// The telling words of all its spellings.
    pub words: Keys,
}

struct Spelling {
    key: Key,
    is_vague: bool,
    text: Phrases,
}

/// A word or a pair of words of a name.
pub struct Mark {
    pub key: Key,
    pub sort: MarkSort,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MarkSort {
    Word,
    Number,
    Pair,
}

/// Where a text has one of a name's spellings whole.
#[derive(Clone, Copy)]
pub struct Mention {
    pub at: usize,
    pub pieces: usize,
    /// A number alone, written otherwise than in the settings: `10` for `010`.
    pub is_loose: bool,
    /// An everyday word, or one that its project or another of the project's items goes by too.
    pub is_vague: bool,
}

impl Name {
    pub fn new<'s>(spellings: impl Iterator<Item = &'s str>) -> Name {
        let spell = |text: Phrases| {
            let is_vague = text.pieces.iter().all(|piece| piece.is_common);
            Some(Spelling { key: phrases::key(&text.pieces)?, is_vague, text })
        };
        let spellings: Vec<Spelling> = spellings.map(Phrases::of).filter_map(spell).collect();
        Name { words: Keys::new(spellings.iter().flat_map(Spelling::words).collect()), spellings }
    }

    /// People also go by their first names.
    pub fn personal<'s>(spellings: impl Iterator<Item = &'s str>) -> Name {
        Name::new(spellings.flat_map(|name| [name, name.split(' ').next().unwrap_or(name)]))
    }

    /// One for each spelling.
    pub fn keys(&self) -> Vec<Key> {
        self.spellings.iter().map(|spelling| spelling.key).collect()
    }

    /// Takes some spellings to be vague.
    pub fn doubt(&mut self, is_vague: impl Fn(Key) -> bool) {
        self.spellings.iter_mut().for_each(|spelling| spelling.is_vague |= is_vague(spelling.key));
    }

    pub fn marks(&self) -> Vec<Mark> {
        let mark = |run: &[Piece]| {
            let sort = match run {
                _ if run.iter().all(|piece| piece.is_common) => return None,
                [only] if only.is_number() => MarkSort::Number,
                [_] => MarkSort::Word,
                _ => MarkSort::Pair,
            };
            Some(Mark { key: phrases::key(run)?, sort })
        };
        let runs = self.spellings.iter().flat_map(|one| one.text.pieces.windows(1).chain(one.text.pieces.windows(2)));
        let mut marks: Vec<Mark> = runs.filter_map(mark).collect();
        marks.sort_by_key(|mark| mark.key);
        marks.dedup_by_key(|mark| mark.key);
        marks
    }

    /// Its longest spelling in the text, and of those the first.
    pub fn find(&self, text: &Phrases) -> Option<Mention> {
        let found = self.spellings.iter().filter_map(|Spelling { key, is_vague, text: Phrases { pieces, .. } }| {
            let at = text.find(*key)?;
            let is_loose = matches!(&pieces[..], [only] if only.is_number() && only.text != text.pieces[at].text);
            Some(Mention { at, pieces: pieces.len(), is_loose, is_vague: *is_vague })
        });
        found.min_by_key(|mention| (mention.is_loose, mention.is_vague, usize::MAX - mention.pieces, mention.at))
    }

    pub fn is_in(&self, text: &Phrases) -> bool {
        self.find(text).is_some_and(|mention| !mention.is_loose && !mention.is_vague)
    }

    /// Whether a longer word of the text ends or starts with one of its words, or the other way round: `frames` for
    /// `styleframes`, `anim` for `animatic`.
    pub fn is_echoed_in(&self, text: &Phrases) -> bool {
        let mut own = self.spellings.iter().flat_map(|spelling| &spelling.text.long);
        own.any(|own| text.long.iter().any(|said| said.holds(own) || own.holds(said)))
    }

    /// The greatest share of any one spelling's words that the text has, in any order.
    pub fn share_in(&self, text: &Phrases) -> f32 {
        let share = |spelling: &Spelling| {
            spelling.words().filter(|&word| text.has(word)).count() as f32 / spelling.words().count().max(1) as f32
        };
        self.spellings.iter().map(share).fold(0.0, f32::max)
    }

    /// 1 if the text has one of its numbers after the word that it has there or a short form of it, as `ep 4` has for
    /// `Episode 4`; -1 if that word is followed only by other numbers; else 0.
    pub fn code_in(&self, text: &Phrases) -> f32 {
        let is_alike = |a: &Piece, b: &Piece| a.text.starts_with(&b.text) || b.text.starts_with(&a.text);
        let own = || self.spellings.iter().flat_map(|spelling| spelling.text.codes());
        let pairs = text.codes().flat_map(|said| own().map(move |own| (said, own)));
        let agree = pairs.filter(|(a, b)| is_alike(a[0], b[0])).map(|(a, b)| a[1].key == b[1].key).max();
        agree.map_or(0.0, |agree| if agree { 1.0 } else { -1.0 })
    }
}

impl Spelling {
    fn words(&self) -> impl Iterator<Item = Key> {
        self.text.pieces.iter().filter(|piece| !piece.is_common).map(|piece| piece.key)
    }
}
