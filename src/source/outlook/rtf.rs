//! The words of a mail that Outlook kept only as compressed RTF.

use encoding_rs::{Encoding, WINDOWS_1252};
use regex::regex;

use super::item::encoding;

const LARGEST: u32 = 64 << 20;
/// Groups that hold no text of the mail. `*` marks any that a reader may pass over.
const SKIPPED: [&str; 7] = ["*", "fonttbl", "colortbl", "stylesheet", "info", "pict", "object"];

struct Writer {
    text: String,
    /// Bytes of the code page that are not yet decoded, since a character may take two.
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    /// UTF-16 units that are not yet decoded.
    units: Vec<u16>,
}

pub fn text(compressed: &[u8]) -> Option<String> {
    // The library trusts the size in the header.
    let (header, data) = compressed.split_first_chunk::<16>()?;
    let size = u32::from_le_bytes([header[4], header[5], header[6], header[7]]);
    let is_stored = &header[8..12] == b"MELA";
    if size > LARGEST || (is_stored && size as usize > data.len()) {
        return None;
    }
    Some(words(&compressed_rtf::decompress_rtf(compressed).ok()?))
}

/// Each character of `rtf` stands for one byte.
fn words(rtf: &str) -> String {
    let mut out = Writer { text: String::new(), bytes: Vec::new(), encoding: WINDOWS_1252, units: Vec::new() };
    let (mut depth, mut skipped_from) = (0_usize, None);
    // A Unicode character is followed by this many others, for readers that know no Unicode.
    let (mut stand_ins, mut to_drop) = (1, 0);
    for token in regex!(r"(?s)\\([a-z]+)(-?[0-9]{1,9})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([^\r\n])").captures_iter(rtf) {
        let part = |index: usize| token.get(index).map(|it| it.as_str());
        let number = part(2).and_then(|digits| digits.parse::<i32>().ok());
        match (part(1).or(part(4)), part(5)) {
            (_, Some("{")) => depth += 1,
            (_, Some("}")) => {
                skipped_from = skipped_from.filter(|from| *from < depth);
                depth = depth.saturating_sub(1);
            }
            _ if skipped_from.is_some() => {}
            (Some(word), _) if SKIPPED.contains(&word) => skipped_from = Some(depth),
            (Some("ansicpg"), _) => {
                out.encoding = number.and_then(|page| encoding(page as u32)).unwrap_or(out.encoding)
            }
            (Some("uc"), _) => stand_ins = number.unwrap_or(1),
            (Some("u"), _) => {
                out.unit(number.unwrap_or_default() as u16);
                to_drop = stand_ins;
            }
            (Some(word), _) => sign(word).encode_utf16().for_each(|unit| out.unit(unit)),
            (None, _) if to_drop > 0 => to_drop -= 1,
            (None, Some(letter)) => letter.chars().for_each(|letter| out.byte(letter as u8)),
            (None, None) => out.byte(part(3).and_then(|hex| u8::from_str_radix(hex, 16).ok()).unwrap_or(b'?')),
        }
    }
    out.flush();
    out.text
}

/// What a control word writes.
fn sign(word: &str) -> &str {
    match word {
        "par" | "line" | "row" | "\n" | "\r" => "\n",
        "tab" | "~" => " ",
        "cell" => " | ",
        "endash" | "emdash" | "_" => "-",
        "lquote" | "rquote" => "'",
        "ldblquote" | "rdblquote" => "\"",
        "\\" | "{" | "}" => word,
        _ => "",
    }
}

impl Writer {
    fn byte(&mut self, byte: u8) {
        if !self.units.is_empty() {
            self.flush();
        }
        self.bytes.push(byte);
    }

    fn unit(&mut self, unit: u16) {
        if !self.bytes.is_empty() {
            self.flush();
        }
        self.units.push(unit);
    }

    fn flush(&mut self) {
        self.text += &self.encoding.decode_without_bom_handling(&std::mem::take(&mut self.bytes)).0;
        self.text += &String::from_utf16_lossy(&std::mem::take(&mut self.units));
    }
}
