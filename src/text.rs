//! Bytes as text, and what every module needs to know about a text.

use std::{borrow::Cow, path::Path};

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
pub use hex::encode as hex;
use sha2::{Digest, Sha256};

/// How a file starts that git-crypt has encrypted.
pub const ENCRYPTED: &[u8] = b"\0GITCRYPT\0";
/// What to say of such a file.
pub const LOCKED: &str = "git-crypt has it locked; run `git-crypt unlock` in the repository";

/// Reads UTF-8 or UTF-16, with or without a byte-order mark.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    ensure!(!bytes.starts_with(ENCRYPTED), LOCKED);
    let text = match utf16(&bytes) {
        Some(encoding) => encoding.decode_without_bom_handling_and_without_replacement(&bytes).map(Cow::into_owned),
        None => String::from_utf8(bytes).ok(),
    };
    let text = text.context("it is not UTF-8 or UTF-16 text; save it as UTF-8")?;
    Ok(if text.starts_with('\u{feff}') { text.trim_start_matches('\u{feff}').to_owned() } else { text })
}

/// The byte order of a file that starts so, if it is UTF-16.
pub fn utf16(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => Some(UTF_16BE),
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => Some(UTF_16LE),
        _ => None,
    }
}

pub fn read(path: &Path) -> Result<String> {
    std::fs::read(path).map_err(Into::into).and_then(decode).with_context(|| format!("cannot read {}", path.display()))
}

/// A relative path with forward slashes, on any system.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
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
