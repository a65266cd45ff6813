//! Words of English text, for telling whether two messages are about the same thing.

use std::{collections::BTreeSet, sync::LazyLock};

use foldhash::HashSet;
use regex::Regex;

const COMMON: &str = "a about after again ago all already also am an and another any anyone anything are as ask at back \
    be because been before being bit both but by can cant could day days did didnt do does doesnt doing done dont down \
    end even ever every few file files final first for from get gets getting give go goes going good got great guys had \
    has have having he hello her here hey hi him his hope how i id if ill im in into is isnt it its ive just know last \
    let lets like little ll look looking looks lot made make may maybe me might more morning most much must my need needs \
    new next no nope not now of off oh ok okay on once one only or other our out over please pls possible put quick re \
    really right same say see send sent shall she should so some someone something soon sorry still sure take team than \
    thank thanks that thats the their them then there theres these they thing things think this those though through \
    til till time to today tomorrow too two until up us ve version very want was way we week well were what whats when \
    where which while who why will with without wont work would yeah yes yet you youll your youre \
    monday tuesday wednesday thursday friday http https www com org pdf mov mp4 jpg png zip";

/// Words in a file's name that tell its stage and not what it is.
const STAGES: &str = "final wip draft rev review comp anim render preview export copy master image img screenshot untitled \
    turntable online offline blocking lookdev playblast animatic temp rough";

const APOSTROPHES: [char; 2] = ['\'', '’'];

static COMMON_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| COMMON.split_whitespace().collect());

pub fn is_common(word: &str) -> bool {
    COMMON_WORDS.contains(word)
}

/// Whether a word could be the name of a piece of work.
pub fn may_name_work(word: &str) -> bool {
    let is_stage = STAGES.split(' ').any(|stage| stage == word);
    word.len() > 2 && word.chars().all(char::is_alphabetic) && !is_common(word) && !is_stage
}

/// The numbered shots, scenes and episodes in a text: each one's id, such as `sc040`, and how it is spelled there.
pub fn codes(text: &str) -> impl Iterator<Item = (String, String)> {
    let numbered = regex::regex!(r"(?i-u)(?:\b|_)((sc|scene|sh|shot|ep|episode|seq)[ _-]?([0-9]+))");
    numbered.captures_iter(text).filter(|code| code[3].len() <= 4).map(|code| {
        (format!("{}{:0>3}", code[2][..2].to_lowercase(), code[3].trim_start_matches('0')), code[1].to_lowercase())
    })
}

/// Lower-case runs of letters and digits, without apostrophes.
pub fn split(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace(APOSTROPHES, "");
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Cuts the endings that differ between mentions of one thing: plate and plates, render and rendering.
pub fn stem(word: &str) -> &str {
    let cut = |word: &'_ str, ending: &str| word.strip_suffix(ending).map(str::len).filter(|&left| left >= 3);
    let word = &word[..["ing", "ed", "s"].iter().find_map(|ending| cut(word, ending)).unwrap_or(word.len())];
    &word[..cut(word, "e").unwrap_or(word.len())]
}

/// The stems of the words that say what a text is about.
pub fn topics(text: &str) -> BTreeSet<String> {
    let words = split(text);
    words.iter().filter(|word| word.len() > 1 && !is_common(word)).map(|word| stem(word).to_owned()).collect()
}

/// The phrases of a list that is written with commas.
pub fn list(phrases: &str) -> Vec<&str> {
    phrases.split(", ").collect()
}

/// Whether the text holds any of these phrases as whole words.
pub fn has_any(text: &str, phrases: &[&str]) -> bool {
    sayer(text)(phrases)
}

/// [`has_any`] for a text that is asked about several times.
pub fn sayer(text: &str) -> impl Fn(&[&str]) -> bool + use<> {
    let mut padded = String::with_capacity(text.len() + 2);
    padded.push(' ');
    for c in text.to_lowercase().chars().chain([' ']) {
        if c.is_alphanumeric() {
            padded.push(c);
        } else if !APOSTROPHES.contains(&c) && !padded.ends_with(' ') {
            padded.push(' ');
        }
    }
    move |phrases| phrases.iter().any(|phrase| padded.contains(phrase) && padded.contains(&format!(" {phrase} ")))
}

/// Lower-case letters, digits and hyphens: safe as an id and as a file name.
pub fn slug(text: &str) -> String {
    split(text).join("-").chars().take(48).collect::<String>().trim_end_matches('-').to_owned()
}

/// The text on one line, cut at a word if it is longer than `most` characters.
pub fn shorten(text: &str, most: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let Some((end, _)) = line.char_indices().nth(most) else { return line };
    let cut = line[..end].rfind(' ').filter(|&space| space > end / 2).unwrap_or(end);
    format!("{}…", line[..cut].trim_end_matches([',', ';', ':', '.', ' ']))
}

/// Sentences and lines, in order.
pub fn sentences(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut start = 0;
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let end = at + c.len_utf8();
        let is_short_form =
            || ["e.g.", "i.e.", " vs.", " no.", "Mr.", "Ms.", "Dr."].iter().any(|s| text[..end].ends_with(s));
        let stops = matches!(c, '.' | '!' | '?') && chars.peek().is_some_and(|(_, next)| next.is_whitespace());
        if c == '\n' || (stops && !is_short_form()) {
            found.push(text[start..end].trim());
            start = end;
        }
    }
    found.push(text[start..].trim());
    found.retain(|sentence| !sentence.is_empty());
    found
}

/// The first version number in a text or a file's name: `v003`, `r2`.
pub fn version(text: &str) -> Option<String> {
    static VERSION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)(?:^|[^a-z0-9])((?:v|r|rev)[0-9]{1,4}(?:\.[0-9]{1,2})?)(?:$|[^a-z0-9])").expect("it is valid")
    });
    Some(VERSION.captures(text)?[1].to_lowercase())
}

pub fn capital(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// "1 day", "3 days".
pub fn count(n: impl TryInto<i64>, noun: &str) -> String {
    match (n.try_into().unwrap_or(i64::MAX), noun.strip_suffix("ry")) {
        (1, _) => format!("1 {noun}"),
        (n, Some(stem)) => format!("{n} {stem}ries"),
        (n, None) => format!("{n} {noun}s"),
    }
}

/// The known name that a mistyped one most likely meant.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored =
        known.into_iter().map(|name| (strsim::jaro_winkler(&typed.to_lowercase(), &name.to_lowercase()), name));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(score, _)| *score > 0.7).map(|(_, name)| name)
}
