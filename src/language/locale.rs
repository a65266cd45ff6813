//! A language's plural rules, from the Unicode CLDR, and its names of months and weekdays, from the GNU C library.

use std::fmt::Write;

use anyhow::{Result, anyhow};
use chrono::Datelike;
use intl_pluralrules::{PluralCategory, PluralRuleType, PluralRules};
use pure_rust_locales::locale_match;
use thousands::Separable;

use crate::model::Date;

pub struct Locale {
    plurals: PluralRules,
    /// The names for each of [`SPECIFIERS`], from Sunday or from January.
    names: Names,
    /// What parts thousands, and what stands before the decimals.
    separators: (&'static str, &'static str),
}

type Names = [&'static [&'static str]; 5];

/// `%OB` is a month that stands without a day, which some languages inflect differently.
const SPECIFIERS: [&str; 5] = ["%a", "%A", "%b", "%B", "%OB"];

fn names(locale: pure_rust_locales::Locale) -> Names {
    let months = locale_match!(locale => LC_TIME::MON);
    [
        locale_match!(locale => LC_TIME::ABDAY),
        locale_match!(locale => LC_TIME::DAY),
        locale_match!(locale => LC_TIME::ABMON),
        months,
        locale_match!(locale => LC_TIME::ALT_MON).unwrap_or(months),
    ]
}

impl Locale {
    pub fn named(name: &str) -> Result<Locale> {
        let unknown = || anyhow!("`locale: {name}` is not a locale such as de_DE or pt_BR");
        let locale = name.replace('-', "_").parse().map_err(|_| unknown())?;
        let language = name.split(['_', '-']).next().unwrap_or(name);
        let known = PluralRules::get_locales(PluralRuleType::CARDINAL)
            .into_iter()
            .find(|id| id.language == language && id.region.is_none());
        let plurals =
            PluralRules::create(known.ok_or_else(unknown)?, PluralRuleType::CARDINAL).map_err(|_| unknown())?;
        let separators = (
            locale_match!(locale => LC_MONETARY::MON_THOUSANDS_SEP),
            locale_match!(locale => LC_MONETARY::MON_DECIMAL_POINT),
        );
        Ok(Locale { plurals, names: names(locale), separators })
    }

    pub fn plural_category(&self, number: i64) -> &'static str {
        match self.plurals.select(number.unsigned_abs()) {
            Ok(PluralCategory::ZERO) => "zero",
            Ok(PluralCategory::ONE) => "one",
            Ok(PluralCategory::TWO) => "two",
            Ok(PluralCategory::FEW) => "few",
            Ok(PluralCategory::MANY) => "many",
            Ok(PluralCategory::OTHER) | Err(_) => "other",
        }
    }

    /// Takes hundredths.
    pub fn number(&self, cents: u64) -> String {
        let (thousands, point) = self.separators;
        let whole = (cents / 100).separate_with_commas().replace(',', thousands);
        if cents.is_multiple_of(100) { whole } else { format!("{whole}{point}{:02}", cents % 100) }
    }

    /// `None` if the format is not strftime's.
    pub fn format(&self, date: Date, format: &str) -> Option<String> {
        let mut format = format.to_owned();
        for (specifier, names) in SPECIFIERS.iter().zip(self.names) {
            let index = if names.len() == 7 { date.weekday().num_days_from_sunday() } else { date.month0() };
            format = format.replace(specifier, names.get(index as usize)?.trim());
        }
        let mut text = String::new();
        write!(text, "{}", date.format(&format)).ok().map(|()| text)
    }

    /// The English for the name of a month or a weekday. A short one can be both, as `mar` is in Spanish.
    pub fn in_english(&self, word: &str, is_likely_a_month: bool) -> Option<&'static str> {
        let lists = self.names.into_iter().zip(names(pure_rust_locales::Locale::POSIX));
        let is_it = |name: &&str| name.trim().trim_end_matches('.').to_lowercase() == word;
        let mut found = lists.filter_map(|(own, english)| english.get(own.iter().position(is_it)?).copied());
        if is_likely_a_month { found.next_back() } else { found.next() }
    }
}
