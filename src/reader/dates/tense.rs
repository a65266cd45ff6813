//! Tells a date that has been from one that is to come.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern;

/// Verbs that put the rest of their clause in the past, until one of [`FUTURE`] follows.
static PAST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:sent|went|came|got (?:it|them)|saw|spoke|gave|took|didn'?t|made|wrote|met|left|were|was
          |arrived|asked|emailed|mentioned|shared|posted|called|talked|discussed|happened|showed|started|said
          |thanks for|thank you)\b",
    )
});

static FUTURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"'ll\b|\b(?:will|ill|can|could|would|should|needs?|wants?|must|be|is|are|get|have|gonna|due|by
          |until|till?|now|please|pls|hoping|thinking)\b|\b(?:to|for|before) $",
    )
});

/// What turns a past verb into a mere participle: "will be sent", "have it sent", "the shared deck".
static PARTICIPLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:be|is|are|the|an?|(?:get|have|need|want)s? (?:the |y?our )?\w+) $"));

static SINCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bsince $"));

/// Whether the words that lead up to a date, within its clause, put it in the past.
pub fn looks_back(before: &str) -> bool {
    let verb = PAST.find_iter(before).filter(|verb| !PARTICIPLE.is_match(&before[..verb.start()])).last();
    SINCE.is_match(before) || verb.is_some_and(|verb| !FUTURE.is_match(&before[verb.end()..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_verb_decides() {
        for before in ["i sent it to you on ", "can you check what we posted ", "stuck since "] {
            assert!(looks_back(before), "{before}");
        }
        for before in ["it will be sent on ", "the cut we sent is due ", "i'll have it posted "] {
            assert!(!looks_back(before), "{before}");
        }
    }
}
