//! Dates as people type them in a language.

use super::{ENGLISH, Language, SHIPPED, source::IN_ENGLISH};
use crate::model::words::split;

impl Language {
    /// Those that ship with daybook, beside English.
    pub fn others() -> Vec<Language> {
        let codes = SHIPPED.iter().map(|(code, _)| *code).filter(|code| *code != ENGLISH);
        codes.filter_map(|code| Language::new(code, None).ok()).collect()
    }

    /// A typed date in English, which is what the date parser reads. That passes over words that it does not know, so
    /// a date with such a word, which may change its meaning, is left as it is.
    pub fn date_in_english(&self, typed: &str) -> String {
        if self.code() == ENGLISH {
            return typed.to_owned();
        }
        let words: Option<Vec<String>> = self.date_words(typed).into_iter().collect();
        words.map_or_else(|| typed.to_owned(), |words| words.join(" "))
    }

    /// Each run of a sentence's words that can be part of a date, in English.
    pub fn dates_in_english(&self, sentence: &str) -> Vec<String> {
        let words = self.date_words(sentence);
        let runs = words.split(Option::is_none).filter(|run| !run.is_empty());
        runs.map(|run| run.iter().flatten().cloned().collect::<Vec<_>>().join(" ")).collect()
    }

    /// The English for each word or phrase but the fillers, where it is known.
    fn date_words(&self, typed: &str) -> Vec<Option<String>> {
        let lowered = typed.to_lowercase();
        let words: Vec<&str> =
            lowered.split_whitespace().map(|word| word.trim_matches(['(', ')', ',', '.', '!', '¡', ':'])).collect();
        let lists = self.0.sources.iter().filter_map(|(key, list)| Some((key.strip_prefix("typed.")?, list)));
        let lists = lists.filter(|(key, _)| !key.starts_with(IN_ENGLISH));
        let (days, others): (Vec<_>, Vec<_>) = lists.partition(|(key, _)| key.starts_with("day."));
        let fillers: Vec<String> = others.iter().flat_map(|(_, list)| split(list)).collect();
        let forms = days.iter().flat_map(|&(key, list)| list.split(", ").map(move |form| (&key["day.".len()..], form)));
        let forms: Vec<(&str, Vec<&str>)> = forms.map(|(english, form)| (english, form.split(' ').collect())).collect();

        let mut english: Vec<Option<&str>> = Vec::new();
        let mut rest = &words[..];
        while let Some(&word) = rest.first() {
            let form = forms.iter().filter(|(_, form)| rest.starts_with(form)).max_by_key(|(_, form)| form.len());
            let follows_number = english.last().copied().flatten().is_some_and(|last| last.parse::<u8>().is_ok());
            match form.map(|(name, _)| *name).or_else(|| self.0.locale.in_english(word, follows_number)) {
                Some(name) => english.push(Some(name)),
                None if !word.contains(char::is_alphabetic) => english.push(Some(word)),
                None if fillers.iter().any(|filler| filler == word) => {}
                None => english.push(None),
            }
            rest = &rest[form.map_or(1, |(_, form)| form.len())..];
        }
        english.into_iter().map(|word| word.map(str::to_owned)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_put_into_english_whole_or_not_at_all() {
        for (code, typed, english) in [
            ("es", "mar 2 jun", "Tue 2 Jun"),
            ("es", "lun 2 mar", "Mon 2 Mar"),
            ("es", "pospuesto hasta el martes, 26 de mayo", "tuesday 26 May"),
            ("es", "pasado mañana", "day after tomorrow"),
            ("es", "el viernes pasado", "el viernes pasado"),
            ("es", "dentro de 3 días", "in 3 days"),
            ("es", "next Friday", "next Friday"),
            ("ru", "отложено до понедельника", "monday"),
            ("ru", "19 мая (вт)", "19 May Tue"),
        ] {
            assert_eq!(Language::new(code, None).unwrap().date_in_english(typed), english);
        }
    }
}
