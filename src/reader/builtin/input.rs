//! A message as the text models see it. `training/tokens.py` does the same, and a test holds the two together.

use std::{borrow::Cow, sync::LazyLock};

use regex::Regex;

use super::weights;
use crate::encoder::{Token, Vocabulary};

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

pub(super) static VOCABULARY: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(&String::from_utf8_lossy(weights::vocabulary())));

/// From a client, from a vendor, in a client's chat, in a vendor's, a reply, with a file.
pub type Hints = [bool; 6];

pub struct Input {
    pub tokens: Vec<Token>,
    pub hints: Hints,
    /// The text with stand-ins for code, links, emoji and line breaks.
    pub plain: String,
}

impl Input {
    pub fn new(text: &str, files: &[String], hints: Hints) -> Input {
        let plain = plain(ends(text));
        let file = files.first().map(|file| file.replace('_', " ").chars().take(40).collect::<String>());
        let text = file.map_or(Cow::from(&plain), |file| format!("{plain} ■ {file}").into());
        Input { tokens: VOCABULARY.tokens(&text, HEAD, TAIL), hints, plain }
    }
}

/// The text, without its middle if it is very long.
pub fn ends(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    if text.len() <= 2 * REACH {
        return text.into();
    }
    let (start, end) = (text.floor_char_boundary(REACH), text.floor_char_boundary(text.len() - REACH));
    format!("{} {}", &text[..start], &text[end..]).into()
}

fn plain(text: Cow<str>) -> String {
    static PATTERNS: LazyLock<[(Regex, &str); 8]> = LazyLock::new(|| {
        STAND_INS.map(|(pattern, stand_in)| (Regex::new(pattern).expect("the patterns are fixed and valid"), stand_in))
    });
    let mut text = text.into_owned();
    if text.bytes().any(|byte| !byte.is_ascii() || b"`:*_\n".contains(&byte)) {
        for (pattern, stand_in) in PATTERNS.iter() {
            if let Cow::Owned(changed) = pattern.replace_all(&text, *stand_in) {
                text = changed;
            }
        }
    }
    text
}
