//! The date and time that start a message, written as the phone's locale writes them.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use chrono::{NaiveDate, NaiveDateTime};
use regex::Regex;

use super::body::is_mark;

/// The zero of each script's digits: Arabic, Persian, Devanagari, Bengali, Thai, Myanmar and full-width.
const ZEROS: [u32; 7] = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0x1040, 0xff10];
/// The words around a time, in lower case and without dots or spaces.
const MORNING: &str =
    "am vorm vormittags morgens fm ap dop de öö πμ sa pg дп ص قظ 上午 凌晨 清晨 早上 午前 오전 damanhã damadrugada";
const AFTERNOON: &str = "pm nachm nachmittags mittags abends em ip odp du ös μμ ch ptg пп م بظ 下午 中午 傍晚 晚上 午後 오후 datarde danoite";
const NIGHT: &str = "nachts meianoite 午夜";
const FILLERS: &str = " г ч гч klo kl à às um uhr h at alas น meiodia";

/// The order of a date's numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Day,
    Month,
    Year,
}

/// One file has one style. A line in another was pasted into a message.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub is_iphone: bool,
    is_time_first: bool,
}

/// A date and time whose numbers are as written, since their order is not yet known.
pub struct Stamp {
    pub style: Style,
    date: [u32; 3],
    time: [u32; 3],
    /// Such as "pm".
    words: String,
}

impl Stamp {
    /// The stamp that a line starts with, and the rest of the line.
    pub fn split(line: &str) -> Option<(Stamp, &str)> {
        static SHAPES: LazyLock<[Regex; 2]> = LazyLock::new(|| {
            let date = r"(?<a>[0-9]{1,4})[./-] ?(?<b>[0-9]{1,2})[./-] ?(?<c>[0-9]{1,4})";
            let time = r"(?<h>[0-9]{1,2})(?:[:.]| h )(?<m>[0-9]{2})(?:[:.](?<s>[0-9]{2}))?";
            let (x, y) = (r"(?<x>[^0-9\]:]{1,16}?)", r"(?<y>[^0-9\]:]{0,16}?)");
            [(date, time), (time, date)].map(|(first, second)| {
                let pattern = format!(r"^(?<open>\[)?{first}{x}{second}{y}(?<end>\] ?| [-–](?: |$)|: )");
                Regex::new(&pattern).expect("the pattern is valid")
            })
        });
        let visible = || line.char_indices().filter(|(_, c)| !is_mark(*c));
        visible().next().filter(|(_, c)| *c == '[' || c.is_numeric())?;
        let plain: String = visible().take(64).map(|(_, c)| plain(c)).collect();
        let (shape, found) = SHAPES.iter().enumerate().find_map(|(shape, it)| Some((shape, it.captures(&plain)?)))?;
        // Until 2018 an iPhone wrote no brackets, and a colon after the seconds.
        let (has_brackets, has_colon) = (found["end"].starts_with(']'), &found["end"] == ": ");
        if has_brackets != found.name("open").is_some() || (has_colon && found.name("s").is_none()) {
            return None;
        }
        let number = |name: &str| found.name(name).and_then(|digits| digits.as_str().parse().ok()).unwrap_or(0);
        let words = found["x"].chars().chain(found["y"].chars()).filter(|c| c.is_alphabetic());
        let stamp = Stamp {
            style: Style { is_iphone: has_brackets || has_colon, is_time_first: shape == 1 },
            date: ["a", "b", "c"].map(number),
            time: ["h", "m", "s"].map(number),
            words: words.flat_map(char::to_lowercase).collect(),
        };
        let (last, c) = visible().nth(found[0].chars().count() - 1)?;
        Some((stamp, &line[last + c.len_utf8()..]))
    }

    /// A year of four digits at the start settles the order for its own line.
    pub fn date(&self, order: Order) -> Option<NaiveDate> {
        let [year, month, day] = match (self.date, order) {
            ([(100..), ..], _) | (_, Order::Year) => self.date,
            ([day, month, year], Order::Day) | ([month, day, year], Order::Month) => [year, month, day],
        };
        // Thai phones count from 543 BC. WhatsApp began in their year 2552.
        let year = match year {
            0..52 => year + 2000,
            52..100 => year + 2500 - 543,
            2000..2500 => year,
            2552..2700 => year - 543,
            _ => return None,
        };
        NaiveDate::from_ymd_opt(year as i32, month, day)
    }

    pub fn wall(&self, order: Order) -> Result<NaiveDateTime> {
        let date = self.date(order).context("its date is not in the calendar, read like the file's other dates")?;
        let is_in = |words: &str| words.split(' ').any(|word| word == self.words);
        let [hour, minute, second] = self.time;
        let hour = match hour {
            _ if is_in(FILLERS) => hour,
            12 if is_in(MORNING) || is_in(NIGHT) => 0,
            1..12 if is_in(AFTERNOON) => hour + 12,
            7..12 if is_in(NIGHT) => hour + 12,
            _ if is_in(MORNING) || is_in(AFTERNOON) || is_in(NIGHT) => hour,
            _ => bail!("`{}` in its time is not known; set the phone to 24-hour time and export again", self.words),
        };
        date.and_hms_opt(hour, minute, second).context("its time is not a time of day")
    }
}

fn plain(c: char) -> char {
    let digit = ZEROS.iter().find_map(|zero| char::from_digit(u32::from(c).checked_sub(*zero)?, 10));
    if c.is_whitespace() { ' ' } else { digit.unwrap_or(c) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_locale_gives_the_same_moment() {
        for line in [
            "13/05/2026, 21:05 - Ana: hi",
            "13/5/26, 9:05\u{202f}pm - Ana: hi",
            "13/05/2026 9:05 p.\u{a0}m. - Ana: hi",
            "\u{feff}\u{200e}[\u{feff}13.05.26, 21:05:00] Ana: hi",
            "13.05.26, 9:05 abends - Ana: hi",
            "13-05-2026 21:05 - Ana: hi",
            "13.5.2026 klo 21.05 - Ana: hi",
            "13.05.26 г., 21:05 ч. - Ana: hi",
            "2026-05-13, 21 h 05 - Ana: hi",
            "[2026/5/13 下午9:05:00] Ana: hi",
            "2026. 5. 13. 오후 9:05 - Ana: hi",
            "١٣\u{200f}/٥\u{200f}/٢٠٢٦، ٩:٠٥ م - Ana: hi",
            "13/5/69 21:05 - Ana: hi",
            "21:05, 13/05/2026 - Ana: hi",
            "13/05/26 21:05:00: Ana: hi",
        ] {
            let (stamp, rest) = Stamp::split(line).expect(line);
            assert_eq!(
                (&*stamp.wall(Order::Day).unwrap().to_string(), rest),
                ("2026-05-13 21:05:00", "Ana: hi"),
                "{line}"
            );
        }
    }

    #[test]
    fn noon_and_midnight_are_told_apart_and_unknown_words_are_not_guessed() {
        let wall = |time: &str| Stamp::split(&format!("13/05/26, {time} - x")).unwrap().0.wall(Order::Day);
        for (written, time) in [("12:10 AM", "00:10:00"), ("12:10 PM", "12:10:00"), ("23:59 PM", "23:59:00")] {
            assert_eq!(wall(written).unwrap().time().to_string(), time);
        }
        assert!(wall("9:05 xy").is_err() && wall("25:00").is_err());
    }
}
