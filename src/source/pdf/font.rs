//! Which letters a font's codes stand for, and how wide they are.

use std::{collections::HashMap, ops::RangeInclusive};

use encoding_rs::{Encoding, MACINTOSH, WINDOWS_1252};
use hayro_cmap::{BfString, CMap};
use hayro_syntax::object::{Array, Dict, Name, Object, Stream};
use unicode_normalization::UnicodeNormalization;

use super::text::number;

/// For the standard fonts, which come without widths. In thousandths of the size, as all widths are.
const USUAL_WIDTH: f64 = 500.0;
/// The names of the glyphs from the space to `@`, in the order of ASCII.
const ASCII: &str = "space exclam quotedbl numbersign dollar percent ampersand quotesingle parenleft parenright asterisk \
    plus comma hyphen period slash zero one two three four five six seven eight nine colon semicolon less equal greater \
    question at";
const SIGNS: [(&str, &str); 12] = [
    ("Euro", "€"),
    ("sterling", "£"),
    ("yen", "¥"),
    ("underscore", "_"),
    ("endash", "–"),
    ("quoteright", "’"),
    ("germandbls", "ß"),
    ("ff", "ff"),
    ("fi", "fi"),
    ("fl", "fl"),
    ("ffi", "ffi"),
    ("ffl", "ffl"),
];
const ACCENTS: [(&str, char); 6] = [
    ("grave", '\u{300}'),
    ("acute", '\u{301}'),
    ("circumflex", '\u{302}'),
    ("tilde", '\u{303}'),
    ("dieresis", '\u{308}'),
    ("cedilla", '\u{327}'),
];

pub struct Font {
    /// Whether a code is two bytes, and a glyph's number rather than a letter's.
    is_composite: bool,
    to_unicode: Option<CMap>,
    encoding: &'static Encoding,
    differences: HashMap<u32, String>,
    widths: HashMap<u32, f64>,
    equal_widths: Vec<(RangeInclusive<u32>, f64)>,
    other_width: f64,
    /// From a width to a share of the size.
    scale: f64,
}

impl Font {
    pub fn of(dict: &Dict) -> Font {
        let descendant = dict.get::<Array>("DescendantFonts").and_then(|fonts| fonts.iter::<Dict>().next());
        let custom = dict.get::<Dict>("Encoding");
        let base = dict.get::<Name>("Encoding").or_else(|| custom.as_ref()?.get("BaseEncoding"));
        let mut font = Font {
            is_composite: descendant.is_some(),
            to_unicode: dict
                .get::<Stream>("ToUnicode")
                .and_then(|map| CMap::parse(&map.decoded_data().ok()?, |_| None)),
            encoding: if base.is_some_and(|name| &*name == b"MacRomanEncoding") { MACINTOSH } else { WINDOWS_1252 },
            differences: custom.and_then(|it| it.get::<Array>("Differences")).map(differences).unwrap_or_default(),
            widths: HashMap::new(),
            equal_widths: Vec::new(),
            other_width: descendant.as_ref().map_or(USUAL_WIDTH, |font| font.get("DW").unwrap_or(1000.0)),
            scale: dict.get::<[f64; 6]>("FontMatrix").map_or(0.001, |matrix| matrix[0]),
        };
        if let Some(widths) = descendant.and_then(|font| font.get::<Array>("W")) {
            font.read_widths(&widths);
        } else if let Some(widths) = dict.get::<Array>("Widths") {
            font.widths.extend((dict.get("FirstChar").unwrap_or(0)..=255).zip(widths.iter::<f64>()));
        }
        font
    }

    /// A composite font lists `first [width ...]` and `first last width`.
    fn read_widths(&mut self, list: &Array) {
        let mut items = list.iter::<Object>();
        while let Some((first, next)) = items.next().as_ref().and_then(number).zip(items.next()) {
            if let Object::Array(widths) = &next {
                self.widths.extend((first as u32..=0xffff).zip(widths.iter::<f64>()));
            } else if let Some((last, width)) = number(&next).zip(items.next().as_ref().and_then(number)) {
                self.equal_widths.push((first as u32..=last as u32, width));
            }
        }
    }

    /// If not, where a run of its text ends is only a guess.
    pub fn has_widths(&self) -> bool {
        self.is_composite || !self.widths.is_empty()
    }

    /// Each glyph's letters, and its width as a share of the size.
    pub fn glyphs(&self, codes: &[u8]) -> impl Iterator<Item = (String, f64)> {
        codes.chunks(if self.is_composite { 2 } else { 1 }).map(|bytes| {
            let code = bytes.iter().fold(0, |code, byte| code << 8 | u32::from(*byte));
            let letters = match self.to_unicode.as_ref().and_then(|map| map.lookup_bf_string(code)) {
                Some(BfString::Char(letter)) => letter.to_string(),
                Some(BfString::String(letters)) => letters,
                None if self.is_composite => String::new(),
                None => self.differences.get(&code).cloned().unwrap_or_else(|| self.encoding.decode(bytes).0.into()),
            };
            let shared = || self.equal_widths.iter().find(|(codes, _)| codes.contains(&code)).map(|(_, width)| width);
            (letters, self.widths.get(&code).or_else(shared).unwrap_or(&self.other_width) * self.scale)
        })
    }
}

/// A number is the code of the name after it, and each further name has the next.
fn differences(list: Array) -> HashMap<u32, String> {
    let (mut letters, mut code) = (HashMap::new(), 0_u32);
    for item in list.iter::<Object>() {
        if let Object::Name(name) = &item {
            letters.insert(code, glyph(name.as_str()).unwrap_or_default());
        }
        code = number(&item).map_or(code.saturating_add(1), |first| first as u32);
    }
    letters
}

fn glyph(name: &str) -> Option<String> {
    let name = name.split('.').next()?;
    if let Some(hex) = name.strip_prefix("uni") {
        return char::from_u32(u32::from_str_radix(hex, 16).ok()?).map(String::from);
    }
    let ascii = (' '..).zip(ASCII.split(' ')).find(|(_, known)| *known == name).map(|(sign, _)| sign.to_string());
    let sign = SIGNS.iter().find(|(known, _)| *known == name).map(|(_, sign)| (*sign).to_owned());
    let (letter, rest) = name.split_at_checked(1)?;
    let accent = ACCENTS.iter().find(|(known, _)| *known == rest).map(|(_, accent)| *accent);
    ascii
        .or(sign)
        .or_else(|| (rest.is_empty() || accent.is_some()).then(|| letter.chars().chain(accent).nfc().collect()))
}
