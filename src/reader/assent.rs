//! Whether a yes in plain words is to be taken at its word.

use crate::text::pattern;

/// Whether it puts the answer off, asks back or sets a condition.
pub fn is_hedged(text: &str) -> bool {
    pattern!(
        HEDGE,
        r"(?i)\b(?:but|if|unless|first|check|ask|confirm|let (?:me|you)|(?:get|come) back|maybe|probably|think|not sure)\b|\?"
    );
    HEDGE.is_match(text)
}

pub fn has_denial(text: &str) -> bool {
    pattern!(NO_TROUBLE, r"(?i)\bno (?:problem|worries|rush)\b");
    pattern!(DENIAL, r"(?i)\b(?:no|nope|not|cannot|never)\b|n['’]t\b");
    DENIAL.is_match(&NO_TROUBLE.replace_all(text, ""))
}
