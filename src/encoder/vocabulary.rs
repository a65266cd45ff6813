//! Text to the WordPiece tokens of an uncased BERT.

use rten_text::{
    models::{Model, WordPiece},
    normalizers::{self, BertOptions, Normalizer},
    pre_tokenizers::{self, PreTokenizer},
};

pub type Token = u32;

pub struct Vocabulary {
    pieces: WordPiece,
    /// `[CLS]` and `[SEP]`.
    ends: [Option<Token>; 2],
}

impl Vocabulary {
    /// From a model's `vocab.txt`, which has one token a line.
    pub fn new(lines: &str) -> Vocabulary {
        let pieces = WordPiece::from_vocab(lines.lines().map(str::to_owned).zip(0..).collect(), Default::default());
        Vocabulary { ends: ["[CLS]", "[SEP]"].map(|name| pieces.get_token_id(name)), pieces }
    }

    /// The text between `[CLS]` and `[SEP]`. One that is too long keeps its first `head` and last `tail` tokens.
    pub fn tokens(&self, text: &str, head: usize, tail: usize) -> Vec<Token> {
        let mut tokens = Vec::new();
        // None of these steps can fail with a vocabulary that has `[UNK]`.
        let mut add = |word: &str| _ = self.pieces.encode_with_offsets(word, &mut |_, token| tokens.push(token));
        for word in text.split_ascii_whitespace() {
            // Unicode's tables are slow, and most words have no need of them.
            if word.is_ascii() {
                for part in word.to_ascii_lowercase().split_inclusive(|c: char| c.is_ascii_punctuation()) {
                    let letters = part.trim_end_matches(|c: char| c.is_ascii_punctuation());
                    [letters, &part[letters.len()..]].into_iter().filter(|one| !one.is_empty()).for_each(&mut add);
                }
            } else {
                let normalizer = normalizers::Bert::new(BertOptions { lowercase: true, strip_accents: true });
                let (word, _) = normalizer.normalize(word).unwrap_or_default();
                pre_tokenizers::Bert::new().pre_tokenize(&word).unwrap_or_default().into_iter().for_each(&mut add);
            }
        }
        if tokens.len() > head + tail {
            tokens.drain(head..tokens.len() - tail);
        }
        self.ends[0].into_iter().chain(tokens).chain(self.ends[1]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_cut_into_pieces_and_a_long_text_loses_its_middle() {
        let vocabulary = Vocabulary::new("[UNK]\n[CLS]\n[SEP]\nrender\n##ing\ncafe\n!");
        assert_eq!(vocabulary.tokens("Rendering CAFÉ! 🦦", 9, 9), [1, 3, 4, 5, 6, 0, 2]);
        assert_eq!(vocabulary.tokens("Rendering CAFÉ! 🦦", 1, 2), [1, 3, 6, 0, 2]);
        assert_eq!(vocabulary.tokens("", 9, 9), [1, 2]);
    }
}
