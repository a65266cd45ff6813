//! Dates as people type them in a language.

use super::{ENGLISH, Language, source::IN_ENGLISH};
use crate::model::words::split;

impl Language {
    /// A typed date in English, which is what the date parser reads. That passes over words that it does not know, so
    /// a date with such a word, which may change its meaning, is left as it is.
    pub fn date_in_english(&self, typed: &str) -> String {
        if self.code() == ENGLISH {
            return typed.to_owned();
        }
        let lowered = typed.to_lowercase();
        let words: Vec<&str> = lowered.split_whitespace().map(|word| word.trim_matches(['(', ')', ',', '.'])).collect();
        let lists = self.0.sources.iter().filter_map(|(key, list)| Some((key.strip_prefix("typed.")?, list)));
        let lists = lists.filter(|(key, _)| !key.starts_with(IN_ENGLISH));
        let (days, others): (Vec<_>, Vec<_>) = lists.partition(|(key, _)| key.starts_with("day."));
        let fillers: Vec<String> = others.iter().flat_map(|(_, list)| split(list)).collect();
        let forms = days.iter().flat_map(|&(key, list)| list.split(", ").map(move |form| (&key["day.".len()..], form)));
        let forms: Vec<(&str, Vec<&str>)> = forms.map(|(english, form)| (english, form.split(' ').collect())).collect();

        let (mut english, mut rest): (Vec<&str>, _) = (Vec::new(), &words[..]);
        while let Some(&word) = rest.first() {
            let form = forms.iter().filter(|(_, form)| rest.starts_with(form)).max_by_key(|(_, form)| form.len());
            let follows_number = english.last().is_some_and(|last| last.parse::<u8>().is_ok());
            match form.map(|(name, _)| *name).or_else(|| self.0.locale.in_english(word, follows_number)) {
                Some(name) => english.push(name),
                None if !word.contains(char::is_alphabetic) => english.push(word),
                None if fillers.iter().any(|filler| filler == word) => {}
                None => return typed.to_owned(),
            }
            rest = &rest[form.map_or(1, |(_, form)| form.len())..];
        }
        english.join(" ")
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
            ("es", "next Friday", "next Friday"),
            ("ru", "отложено до понедельника", "monday"),
            ("ru", "19 мая (вт)", "19 May Tue"),
        ] {
            assert_eq!(Language::new(code, None).unwrap().date_in_english(typed), english);
        }
    }
}
