//! Masks passwords, keys and tokens before a message is stored anywhere.
//!
//! A secret is known by its own [`shapes`] or its place in a URL or a command, by the word that [`named`] it, or by
//! standing beside a user's name in [`logins`]. Each asks whether the [`value`] can be one.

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
