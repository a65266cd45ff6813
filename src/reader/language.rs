//! Tells text that the built-in reader cannot read.

use whatlang::Lang;

use super::builtin;
use crate::model::words;

/// Words that are English and little else: "a", "in", "no" and "me" are common in other languages too.
const ENGLISH: [&str; 40] = [
    "the", "and", "to", "of", "it", "you", "that", "this", "for", "with", "have", "are", "be", "can", "not", "but",
    "we", "what", "if", "from", "they", "there", "your", "our", "please", "thanks", "thank", "would", "could", "just",
    "im", "its", "ill", "when", "about", "been", "up", "out", "now", "yes",
];

/// A message that is too short to tell is in the language of those before it.
pub fn is_foreign<'a>(text: &str, earlier: impl DoubleEndedIterator<Item = &'a str>) -> bool {
    judge(text).unwrap_or_else(|| {
        judge(&earlier.rev().take(6).fold(text.to_owned(), |all, one| all + " " + one)) == Some(true)
    })
}

/// Whether it has few words that are English and little else.
pub fn may_be_foreign(text: &str) -> bool {
    !has_english(&words::split(text))
}

fn has_english(all: &[String]) -> bool {
    all.iter().filter(|word| ENGLISH.contains(&word.as_str())).count() * 10 > all.len()
}

/// Whether a sentence has next to none of English's small words, and several long ones that English lacks. That tells a
/// language which is written without its accents, or with English terms in it. Names do not count.
fn is_unlike_english(prose: &str, all: &[String]) -> bool {
    let plain = prose.split_whitespace().map(|word| word.trim_end_matches([',', '.', '!', '?', ':']));
    let plain: Vec<&str> = plain.filter(|word| word.chars().all(char::is_lowercase)).collect();
    let long = || plain.iter().filter(|word| word.chars().count() >= 4);
    let unknown = long().filter(|word| !builtin::is_english_word(word)).count();
    let common = all.iter().filter(|word| word.len() > 2 && words::is_common(word)).count();
    common == 0 && plain.len() >= 5 && unknown >= 3 && unknown * 2 >= long().count()
}

/// `None` if the text does not settle it.
fn judge(text: &str) -> Option<bool> {
    let is_prose = |word: &&str| !word.contains(['/', '_', '`', '=', '@']) && !word.starts_with(':');
    let prose = text.split("```").step_by(2).flat_map(str::split_whitespace).filter(is_prose).take(200);
    let prose = prose.collect::<Vec<_>>().join(" ");
    let letters = prose.chars().filter(|c| c.is_alphabetic());
    let beyond_latin = letters.clone().filter(|&c| c > '\u{24f}').count();
    if beyond_latin * 2 > letters.count() {
        return Some(true);
    }
    let all = words::split(&prose);
    if has_english(&all) {
        return Some(false);
    }
    if is_unlike_english(&prose, &all) {
        return Some(true);
    }
    let found = (all.len() >= 5).then(|| whatlang::detect(&prose)).flatten();
    found.filter(whatlang::Info::is_reliable).map(|found| found.lang() != Lang::Eng)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_languages_are_told_from_terse_english() {
        let spanish =
            "Hola a todos, ¿alguien puede revisar la traducción del glosario antes del viernes? Muchas gracias";
        assert!(is_foreign(spanish, [].into_iter()));
        assert!(is_foreign("vale, gracias", [spanish].into_iter()));
        assert!(is_foreign("Жду исходники", [].into_iter()));
        let terms = "ne mogu da radim Boat dok ne stigne concept, deadline je sutra";
        assert!(is_foreign(terms, ["how is the Tower going today?"].into_iter()));
        for text in [
            "retopo done, rebaking normals, lookdev tmrw",
            "sc040 comp v3 rendering, eta 5pm",
            "ok",
            "https://example.com/de/la/casa",
            "cheers Zoë",
        ] {
            assert!(!is_foreign(text, ["can you send the plates?"].into_iter()), "{text}");
        }
    }
}
