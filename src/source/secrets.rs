//! Masks passwords, keys and tokens before a message is stored anywhere.

use std::sync::LazyLock;

use regex::{Captures, Regex, RegexSet};

pub const MASK: &str = "(masked)";

/// In each, the group `s` is the secret.
const SHAPES: [&str; 11] = [
    r"(?s)(?<s>-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$))",
    r"(?<s>(?:xox[a-z]|xapp)[.-][A-Za-z0-9%.-]{5,}[A-Za-z0-9])",
    r"\b(?<s>(?:sk|rk)[-_](?:live|test|proj|ant)[-_][A-Za-z0-9_-]{10,}|sk-[A-Za-z0-9_-]{20,})",
    r"\b(?<s>(?:gh[pousr]_|github_pat_|glpat-|hf_|npm_|AIza|syt_)[A-Za-z0-9_-]{20,}|(?:AKIA|ASIA)[A-Z0-9]{16})",
    r"\b(?<s>eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*)",
    r"(?<s>[0-9]{8,10}:AA[A-Za-z0-9_-]{30,})",
    r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks)/(?<s>[A-Za-z0-9/_-]+)",
    r"://[^ \t\n/:@]+:(?<s>[^ \t\n/@]+)@",
    r#"(?i)[?&#;](?:[a-z0-9_-]*(?:token|secret|signature|password|credential|apikey|[_-]key)|key|sig|pwd|auth|jwt|rlkey|hm)=(?<s>[^ \t\n&#"'<>)]+)"#,
    r"(?i)\b(?:bearer|authorization: basic) +(?<s>[A-Za-z0-9._~+/=-]{16,})",
    r#"(?i)(?:password|passwd|passphrase|passcode|secret|api[ _-]?key|access[ _-]?key|token)["']?[ \t]*=[ \t]*["'`]?(?<s>[^ \t\n"'`&]{4,})"#,
];

/// "The password is wrong" must stay, so what follows such words is masked only if it does not look like a word.
const SPOKEN: &str = r#"(?i)\b(?<name>password|passwd|passphrase|passcode|pwd|pw|pin|secret|(?:api|access|licen[cs]e|secret)[ _-]?key|token)["'*]?(?<link>(?: (?:for|to) [^\n:]{1,40}?)?(?: is now| is)?:|(?: (?:for|to) [^\n:]{1,40}?)? is(?: now)? | )[ \t]*[*"'`]?(?<s>[^ \t\n"'`]{4,})"#;

pub fn mask(text: &str) -> String {
    static ALL: LazyLock<(RegexSet, Vec<Regex>)> = LazyLock::new(|| {
        // Word boundaries are ASCII's, which keeps the automata small and fast.
        let sources: Vec<String> =
            SHAPES.iter().chain([&SPOKEN]).map(|shape| shape.replace(r"\b", r"(?-u:\b)")).collect();
        let valid = "the patterns are fixed and valid";
        (RegexSet::new(&sources).expect(valid), sources.iter().map(|source| Regex::new(source).expect(valid)).collect())
    });
    let (any, each) = &*ALL;
    any.matches(text).into_iter().fold(text.to_owned(), |text, index| each[index].replace_all(&text, hide).into_owned())
}

fn hide(found: &Captures) -> String {
    let (whole, secret) = (&found[0], found["s"].trim_end_matches(['.', ',', ';']));
    if secret.starts_with(&MASK[..MASK.len() - 1]) || found.name("name").is_some_and(|_| !is_secret(found, secret)) {
        return whole.to_owned();
    }
    let start = found.name("s").map_or(0, |secret| secret.start()) - found.get_match().start();
    format!("{}{MASK}{}", &whole[..start], &whole[start + secret.len()..])
}

fn is_secret(found: &Captures, value: &str) -> bool {
    let name = found["name"].to_lowercase();
    let inner = value.trim_matches(|c: char| !c.is_alphanumeric());
    let is_odd =
        inner.chars().skip(1).any(|c| !c.is_lowercase() && !"-'’/".contains(c)) || value.contains(['$', '#', '@']);
    match name.as_str() {
        _ if value.contains("://") || value.starts_with('@') => false,
        "password" | "passwd" | "passphrase" | "passcode" | "pwd" | "pw" => is_odd || found["link"].ends_with(':'),
        "pin" => inner.bytes().all(|byte| byte.is_ascii_digit()) && &found["link"] != " ",
        _ => is_odd && value.len() >= 8,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_masked_and_the_words_around_them_stay() {
        let key = format!("AKIA{}", "Q".repeat(16));
        for (text, masked) in [
            ("https://files.example/a.png?t=xoxe-1234-5678-abc next", "https://files.example/a.png?t=(masked) next"),
            ("https://a.example/f?id=7&access_token=abc&v=2", "https://a.example/f?id=7&access_token=(masked)&v=2"),
            ("sftp://ana:tr0ub4dor@host.example/in", "sftp://ana:(masked)@host.example/in"),
            ("The password is Hunter2!, change it", "The password is (masked), change it"),
            ("password for the review site: otter", "password for the review site: (masked)"),
            ("link is up, pw harbor26.", "link is up, pw (masked)."),
            ("export API_KEY=abcd1234", "export API_KEY=(masked)"),
            (&format!("use {key} for now"), "use (masked) for now"),
            ("-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY----- ok", "(masked) ok"),
        ] {
            assert_eq!(mask(text), masked);
            assert_eq!(mask(masked), masked);
        }
    }

    #[test]
    fn talk_about_passwords_is_left_alone() {
        for text in ["the password is wrong", "password reset please", "beauty pass v003 is up", "our secret is safe"] {
            assert_eq!(mask(text), text);
        }
    }
}
