//! Takeout's dates, which are prose in the account's language: "Wednesday, May 13, 2026 at 7:14:00 AM UTC".

use std::{collections::HashMap, sync::LazyLock};

use chrono::{Datelike, FixedOffset, NaiveTime};
use pure_rust_locales::{Locale, locale_match};
use regex::regex;

use crate::model::{Date, Time};

const LOCALES: &str = "en_US es_ES pt_BR fr_FR de_DE it_IT nl_NL ru_RU uk_UA pl_PL cs_CZ sk_SK hr_HR sl_SI sr_RS bg_BG \
    ro_RO hu_HU el_GR tr_TR sv_SE da_DK nb_NO fi_FI et_EE lv_LV lt_LT ca_ES id_ID ms_MY he_IL hi_IN";

/// What a word may be: a month's number, with the weekdays of that language from Sunday.
type Meanings = Vec<(u32, &'static [&'static str])>;

static MONTHS: LazyLock<HashMap<String, Meanings>> = LazyLock::new(|| {
    let mut months: HashMap<String, Meanings> = HashMap::new();
    for locale in LOCALES.split(' ').filter_map(|name| name.parse::<Locale>().ok()) {
        for (number, name) in (1..).zip(locale_match!(locale => LC_TIME::MON)) {
            let word = words(name).next_back().unwrap_or_default().to_lowercase();
            months.entry(word).or_default().push((number, locale_match!(locale => LC_TIME::DAY)));
        }
    }
    months
});

pub fn parse(text: &str) -> Option<Time> {
    if let Ok(exact) = text.parse() {
        return Some(exact);
    }
    let text = text.to_lowercase();
    let clock =
        regex!(r"([0-9]{1,2})(?:[:.]|\sh\s|[時时시]\s?)([0-9]{1,2})(?:[:.]|\smin\s|[分분]\s?)([0-9]{1,2})(?:[^0-9]|$)");
    let found = clock.captures_iter(&text).last()?;
    let [hour, minute, second] = found.extract().1.map(|digits| digits.parse::<u32>().unwrap_or_default());
    let (before, after) = (&text[..found.get(1)?.start()], &text[found.get(3)?.end()..]);
    let hour = if regex!(r"\bp\.?\s?m\b|午後|下午|晚上|오후|μ\.μ").is_match(&format!("{before} {after}")) {
        hour % 12 + 12
    } else if regex!(r"\ba\.?\s?m\b|午前|上午|凌晨|오전|π\.μ").is_match(&format!("{before} {after}")) {
        hour % 12
    } else {
        hour
    };
    let wall = day(before)?.and_time(NaiveTime::from_hms_opt(hour, minute, second)?);
    let east = regex!(r"(?:utc|gmt)([-+][0-9]{1,2})(?::?([0-9]{2}))?").captures(after).map_or(0, |zone| {
        let number = |index: usize| zone.get(index).and_then(|it| it.as_str().parse::<i32>().ok()).unwrap_or(0);
        number(1) * 3600 + number(1).signum() * number(2) * 60
    });
    wall.and_local_timezone(FixedOffset::east_opt(east)?).single()
}

fn day(text: &str) -> Option<Date> {
    let numbers: Vec<u32> = regex!("[0-9]+").find_iter(text).filter_map(|it| it.as_str().parse().ok()).collect();
    let date = |year: u32, month, day| {
        Date::from_ymd_opt(year.cast_signed(), month, day).filter(|_| (2000..2200).contains(&year))
    };
    let (year, day) = match numbers[..] {
        // Chinese, Japanese and Korean, and Vietnamese.
        [year, month, day] if year > 31 => return date(year, month, day),
        [day, month, year] if text.contains("tháng") => return date(year, month, day),
        [year, day] if year > 31 => (year, day),
        [day, year] => (year, day),
        _ => return None,
    };
    // Finnish adds -ta to a month, and Hebrew puts a letter before it.
    let forms = words(text).flat_map(|word| [word, word.trim_end_matches("ta"), word.trim_start_matches('ב')]);
    let meanings = forms.filter_map(|word| MONTHS.get(word)).flatten();
    let dates: Vec<_> = meanings.filter_map(|(month, weekdays)| Some((date(year, *month, day)?, weekdays))).collect();
    // One word can be different months in two languages, and the weekday tells which is meant.
    let agreed = dates.iter().find(|(date, weekdays)| {
        weekdays
            .get(date.weekday().num_days_from_sunday() as usize)
            .is_some_and(|name| text.contains(&name.to_lowercase()))
    });
    agreed.or(dates.first().filter(|(first, _)| dates.iter().all(|(date, _)| date == first))).map(|(date, _)| *date)
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation() || c == '’').filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_in_the_accounts_language() {
        for text in [
            "Wednesday, May 13, 2026 at 7:14:05\u{202f}PM UTC",
            "Wednesday, 13 May 2026 at 19:14:05 UTC",
            "Wednesday, May 13, 2026 at 9:14:05 PM GMT+2",
            "miércoles, 13 de mayo de 2026, 7:14:05 p.\u{a0}m. UTC",
            "quarta-feira, 13 de maio de 2026 às 19:14:05 UTC",
            "mercredi 13 mai 2026 à 19 h 14 min 05 s UTC",
            "Mittwoch, 13. Mai 2026 um 19:14:05 UTC",
            "среда, 13 мая 2026\u{202f}г. в 19:14:05 UTC",
            "keskiviikko 13. toukokuuta 2026 klo 19.14.05 UTC",
            "2026. május 13., szerda 19:14:05 UTC",
            "2026年5月13日水曜日 19時14分05秒 UTC",
            "2026년 5월 13일 수요일 오후 7시 14분 5초 UTC",
        ] {
            assert_eq!(
                parse(text).map(|at| at.to_utc().to_string()).as_deref(),
                Some("2026-05-13 19:14:05 UTC"),
                "{text}"
            );
        }
        let day = |text: &str| parse(text).map(|at| at.naive_utc().to_string());
        assert_eq!(day("Friday, May 1, 2026 at 12:05:00 AM UTC").unwrap(), "2026-05-01 00:05:00");
        assert_eq!(day("piątek, 13 listopada 2026 09:00:00 UTC").unwrap(), "2026-11-13 09:00:00");
        assert_eq!(day("utorak, 13. listopada 2026. u 09:00:00 UTC").unwrap(), "2026-10-13 09:00:00");
        assert_eq!(day("05/06/2026 09:00:00"), None);
    }
}
