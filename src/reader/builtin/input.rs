//! A message as the text models see it. `training/tokens.py` does the same, and a test holds the two together.

use std::sync::LazyLock;

use regex::Regex;

use super::weights;
use crate::{
    encoder::{Token, Vocabulary},
    model::{Audience, Message, Side},
    vault::Studio,
};

/// A long message keeps its start and its end, where the ask usually is.
const HEAD: usize = 62;
const TAIL: usize = 48;
/// No more than this many bytes of each end are looked at, by any part of the reader.
const REACH: usize = 3000;

/// Each would cost many tokens and say little, so one that the vocabulary has stands for it.
const STAND_INS: [(&str, &str); 8] = [
    (r"(?s)```.*?```", " § "),
    (r"https?://[^\s)>]+", " http "),
    (r":(?:\+1|thumbsup|white_check_mark|heavy_check_mark|ok_hand):|[👍✅✔👌]", " √ "),
    (r"(?::[a-z][a-z0-9_+-]*:|[\x{1F000}-\x{1FAFF}\x{2600}-\x{27BF}])+", " ☆ "),
    (r"[’‘]", "'"),
    (r"[“”]", "\""),
    (r"[*_`\x{FE0F}\x{200D}]", " "),
    (r"\s*\n\s*", " ¶ "),
];

/// From a client, from a vendor, in a client's chat, in a vendor's, a reply, with a file.
pub type Hints = [bool; 6];

#[derive(Debug)]
pub struct Input {
    pub tokens: Vec<Token>,
    pub hints: Hints,
}

impl Input {
    pub fn new(text: &str, files: &[String], hints: Hints) -> Input {
        static VOCABULARY: LazyLock<Vocabulary> =
            LazyLock::new(|| Vocabulary::new(&String::from_utf8_lossy(weights::vocabulary())));
        let mut text = plain(&ends(text));
        if let Some(file) = files.first() {
            text += " ■ ";
            text.extend(file.replace('_', " ").chars().take(40));
        }
        Input { tokens: VOCABULARY.tokens(&text, HEAD, TAIL), hints }
    }

    pub fn of(message: &Message, studio: &Studio) -> Input {
        let side = studio.config.side(&message.author);
        let audience = studio.chat_settings(message.id.chat()).map(|chat| chat.audience);
        let hints = [
            side == Some(Side::Client),
            side == Some(Side::Vendor),
            audience == Some(Audience::Client),
            audience == Some(Audience::Vendor),
            message.reply_to.is_some(),
            !message.files.is_empty(),
        ];
        Input::new(&message.text, &message.files, hints)
    }
}

/// The text, without its middle if it is very long.
pub fn ends(text: &str) -> String {
    let text = text.trim();
    if text.len() <= 2 * REACH {
        return text.to_owned();
    }
    format!("{} {}", &text[..text.floor_char_boundary(REACH)], &text[text.floor_char_boundary(text.len() - REACH)..])
}

/// The text with stand-ins for code, links, emoji and line breaks.
pub fn plain(text: &str) -> String {
    static PATTERNS: LazyLock<[(Regex, &str); 8]> = LazyLock::new(|| {
        STAND_INS.map(|(pattern, stand_in)| (Regex::new(pattern).expect("the patterns are fixed and valid"), stand_in))
    });
    PATTERNS
        .iter()
        .fold(text.to_owned(), |text, (pattern, stand_in)| pattern.replace_all(&text, *stand_in).into_owned())
}
