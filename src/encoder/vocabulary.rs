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
        let normalizer = normalizers::Bert::new(BertOptions { lowercase: true, strip_accents: true });
        // None of these steps can fail with a vocabulary that has `[UNK]`.
        let (text, _) = normalizer.normalize(text).unwrap_or_default();
        let words = pre_tokenizers::Bert::new().pre_tokenize(&text).unwrap_or_default();
        let mut tokens: Vec<Token> = words.into_iter().flat_map(|word| self.pieces.encode(word)).flatten().collect();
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
