//! Bytes as text, and what every module needs to know about a text.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

/// How a file starts that git-crypt has encrypted.
pub const ENCRYPTED: &[u8] = b"\0GITCRYPT\0";
pub const LOCKED: &str = "git-crypt has it locked; run `git-crypt unlock` in the repository";

/// Reads UTF-8 or UTF-16, with or without a byte-order mark.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    ensure!(!bytes.starts_with(ENCRYPTED), LOCKED);
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>()).ok()
    };
    let text = match bytes[..] {
        _ if !is_utf16(&bytes) => String::from_utf8(bytes).ok(),
        [0xfe | 0, ..] => utf16(u16::from_be_bytes),
        _ => utf16(u16::from_le_bytes),
    };
    let text = text.context("it is not UTF-8 or UTF-16 text; save it as UTF-8")?;
    Ok(if text.starts_with('\u{feff}') { text.trim_start_matches('\u{feff}').to_owned() } else { text })
}

/// Whether a file that starts so is UTF-16.
pub fn is_utf16(start: &[u8]) -> bool {
    matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=255, 0, ..] | [0, 1..=255, ..])
}

pub fn read(path: &Path) -> Result<String> {
    std::fs::read(path).map_err(Into::into).and_then(decode).with_context(|| format!("cannot read {}", path.display()))
}

/// Two lower-case digits for each byte.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// So many hexadecimal digits of its SHA-256, at most 64. They are stored in vaults, so they must never change.
pub fn digest(content: impl AsRef<[u8]>, digits: usize) -> String {
    hex(&Sha256::digest(content)[..digits / 2])
}

/// Whether a link leads to a web page, and so is safe to offer.
pub fn is_web(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("http://")
}

/// A text as one word for `sh`.
pub fn shell_word(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', "'\\''")) }
}

/// For HTML, XML and Slack, outside an attribute.
pub fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// A regular expression in parts, compiled when it is first used.
macro_rules! pattern {
    ($name:ident, $($part:literal),+) => {
        static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new(concat!($($part),+)).expect("the pattern is valid"));
    };
}
pub(crate) use pattern;
