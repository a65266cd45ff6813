//! The base model's word vectors: the encoder's input, and a cheap measure of what a text is about.
//!
//! Tuning for kinds leaves the encoder with little sense of topic, but the words' own vectors still know that a car is
//! a vehicle.

use super::weights;
use crate::encoder::{Token, dot, unit};

pub const WIDTH: usize = 384;
/// A word's step and its rarity as 32-bit floats, then its vector as signed bytes of steps.
const ROW: usize = 2 * size_of::<f32>() + WIDTH;

struct Word(&'static [u8; ROW]);

impl Word {
    /// The row after the last token's holds the mean word.
    fn of(token: Option<Token>) -> Word {
        let rows = weights::words().as_chunks().0;
        Word(&rows[token.map_or(rows.len() - 1, |token| token as usize)])
    }

    fn number(&self, index: usize) -> f32 {
        f32::from_le_bytes(self.0.as_chunks().0[index])
    }

    fn vector(&self) -> impl Iterator<Item = f32> + use<> {
        let step = self.number(0);
        self.0[ROW - WIDTH..].iter().map(move |byte| f32::from(byte.cast_signed()) * step)
    }
}

/// Each token's vector, one after another.
pub fn vectors(tokens: &[Token]) -> Vec<f32> {
    tokens.iter().flat_map(|&token| Word::of(Some(token)).vector()).collect()
}

/// The direction in which a text's words, the rare ones most, lie from the mean word.
pub struct Gist(Vec<f32>);

impl Gist {
    /// Each token comes with how much it counts.
    pub fn of(tokens: impl Iterator<Item = (Token, f32)>) -> Gist {
        let (mut sum, mut total) = (vec![0.0; WIDTH], 0.0);
        let mut add = |word: Word, weight: f32| sum.iter_mut().zip(word.vector()).for_each(|(a, b)| *a += weight * b);
        for (token, counts) in tokens {
            let word = Word::of(Some(token));
            let weight = counts * word.number(1);
            total += weight;
            add(word, weight);
        }
        add(Word::of(None), -total);
        Gist(unit(&sum))
    }

    /// From -1 to 1.
    pub fn likeness(&self, other: &Gist) -> f32 {
        dot(&self.0, &other.0)
    }
}

/// The direction in which a word lies from the mean word, at length 1.
pub fn word_vector(word: &str) -> Vec<f32> {
    let (tokens, mut sum) = (super::input::VOCABULARY.tokens(word, 8, 0), vec![0.0; WIDTH]);
    for &token in &tokens[1..tokens.len() - 1] {
        let own = Word::of(Some(token)).vector().zip(Word::of(None).vector());
        sum.iter_mut().zip(own).for_each(|(sum, (value, mean))| *sum += value - mean);
    }
    unit(&sum)
}
