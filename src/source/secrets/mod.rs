//! Masks passwords, keys and tokens before a message is stored anywhere.
//!
//! A secret is found by its shape or its place in a URL or a command ([`shapes`]), by a word before it such as
//! "password" ([`named`]), or by a user's name beside it ([`logins`]). [`value`] says whether a word can be one.

mod logins;
mod named;
mod shapes;
mod value;

use std::ops::Range;

pub const MASK: &str = "(masked)";

/// Whether a field's name makes its value a secret.
pub fn is_value_of(name: &str, value: &str) -> bool {
    if !named::has_name(name) {
        return false;
    }
    let field = format!("{name}: \"{value}\"");
    mask(&field).ends_with(&format!(": \"{MASK}\""))
}

/// Masking a masked text changes nothing.
pub fn mask(text: &str) -> String {
    let mut secrets: Vec<Range<usize>> = Vec::new();
    shapes::find(text, &mut secrets);
    named::find(text, &mut secrets);
    logins::find(text, &mut secrets);
    secrets.sort_by_key(|secret| secret.start);

    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for secret in secrets {
        if secret.start > done || masked.is_empty() {
            masked += &text[done..secret.start];
            masked += MASK;
        }
        done = done.max(secret.end);
    }
    masked + &text[done..]
}
