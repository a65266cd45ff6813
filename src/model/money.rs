use std::{fmt, sync::LazyLock};

use anyhow::{Context, Result};
use regex::Regex;
use serde::{Deserialize, Serialize, Serializer};
use thousands::Separable;

/// A price, or a length of work. The currency is kept as written and never converted.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Money {
    pub cents: u64,
    /// A sign, a code, `days` or `hours`; empty for a bare number that someone typed.
    pub currency: Box<str>,
}

const DAYS: &str = "days";
const HOURS: &str = "hours";
const CURRENCY: &str = r"(?:\b(?:US|CA|AU|NZ|HK|A|C|R|S))?\$|[€£¥₹₽₴₩]|\b(?:USD|EUR|GBP|CAD|AUD|NZD|CHF|SEK|NOK|DKK|PLN|CZK|JPY|INR|AED|ZAR|BRL|MXN|SGD)";
const NUMBER: &str = r"([0-9]{1,3}(?:[,.' \u{a0}\u{202f}][0-9]{3}\b)+|[0-9]{1,12})(?:[.,]([0-9]{1,2}))?([kK]|(?i:m| ?thousand| ?million)\b)?";

static SIGN_FIRST: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"({CURRENCY}) ?{NUMBER}\b")));
static SIGN_LAST: LazyLock<Regex> = LazyLock::new(|| {
    let code = r"(?i:usd|eur|gbp|chf|pln|euros?|dollars?|pounds|quid|bucks|руб(?:лей|ля|ль)?)\b";
    pattern(&format!(r"\b{NUMBER} ?({code}|[€£$¥₹₽₴₩]|(?:{CURRENCY})\b)"))
});
static TIME: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"(?i)^{NUMBER} ?(?:working |work |artist )?(d|days?|h|hrs?|hours?)$")));
static BARE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^{NUMBER}$")));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is fixed and valid")
}

impl Money {
    /// The first price that a text states.
    pub fn find(text: &str) -> Option<Money> {
        // A space parts thousands, but not after a dollar or pound sign, nor before a percentage.
        static NEXT_NUMBER: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"([$£] ?[0-9][0-9,.]*) ([0-9])|([0-9]) ([0-9]{3} ?%)"));
        let text = &*NEXT_NUMBER.replace_all(text, "$1$3; $2$4");
        // "CAD 3" is far more often a drawing than three Canadian dollars, so a code needs a real sum beside it.
        let is_price = |money: &Money| money.cents >= 5000 || !money.currency.chars().all(char::is_alphabetic);
        // One end of a range is no price, and nor is the 1 of "$1.5bn".
        static GOES_ON: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[.–-][$€£]?[0-9]"));
        static AFTER_PRICE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[$€£][0-9][0-9,.k]*[–-]$"));
        static AFTER_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]k?[–-]$"));
        let is_whole = |found: &regex::Captures, lower_end: &Regex| {
            let place = found.get_match();
            !lower_end.is_match(&text[..place.start()]) && !GOES_ON.is_match(&text[place.end()..])
        };
        let first = SIGN_FIRST.captures_iter(text).filter(|found| is_whole(found, &AFTER_PRICE));
        let last = SIGN_LAST.captures_iter(text).filter(|found| is_whole(found, &AFTER_NUMBER));
        let first = first.filter_map(|found| Money::read(&found, 2, &found[1]));
        let last = last.filter_map(|found| Money::read(&found, 1, &found[4]));
        first.chain(last).find(is_price)
    }

    pub fn is_time(&self) -> bool {
        [DAYS, HOURS].contains(&&*self.currency)
    }

    /// [`Money::parse`] for a value that is nothing but an amount. One that would be read only in part is refused.
    pub fn typed(text: &str) -> Result<Money> {
        let words = text.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count();
        let amount = Money::parse(text).filter(|amount| (words <= 1 || amount.is_time()) && amount.is_all_of(text));
        amount.with_context(|| super::Mistake::NotAnAmount { typed: text.to_owned() })
    }

    /// Whether the text that it was read from has no other number, no minus and no "billion".
    fn is_all_of(&self, text: &str) -> bool {
        static ONE_NUMBER: LazyLock<Regex> =
            LazyLock::new(|| pattern(&format!("^(?:[^0-9−-]*[^0-9.,−-])?{NUMBER}([^0-9]*)$")));
        static MAGNITUDE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?i)\b(?:k|mm?|mil|mio|mln|bn?|thousand|million|billion|тыс|млн)\b"));
        let Some(found) = ONE_NUMBER.captures(text) else { return !text.contains(|c: char| c.is_ascii_digit()) };
        // The mark in "0.125" or "1.500 days" does not part thousands.
        let whole = &found[1];
        let has_three_decimals =
            whole.contains(['.', ',']) && whole.starts_with('0') || whole.contains('.') && self.is_time();
        let is_same_number = Money::read(&found, 1, "").is_some_and(|number| number.cents == self.cents);
        is_same_number && !has_three_decimals && !MAGNITUDE.is_match(&found[4])
    }

    /// An amount that someone typed, where a bare number will do.
    pub fn parse(text: &str) -> Option<Money> {
        let text = text.trim();
        let text = if text.eq_ignore_ascii_case("half a day") { "0.5 days" } else { text };
        if let Some(found) = TIME.captures(text) {
            return Money::read(&found, 1, &found[4]);
        }
        let signed = || SIGN_FIRST.captures(text).and_then(|found| Money::read(&found, 2, &found[1]));
        // A bare "30m" may be minutes.
        let bare = BARE.captures(text).filter(|_| !text.ends_with(['m', 'M']));
        bare.and_then(|found| Money::read(&found, 1, "")).or_else(signed).or_else(|| Money::find(text))
    }

    /// `number` is the index of the first of the three groups in [`NUMBER`].
    fn read(found: &regex::Captures, number: usize, currency: &str) -> Option<Money> {
        let whole: u64 = found[number].replace(|c: char| !c.is_ascii_digit(), "").parse().ok()?;
        let part: u64 = found.get(number + 1).map_or(Ok(0), |part| format!("{:0<2}", part.as_str()).parse()).ok()?;
        let scale = match found.get(number + 2) {
            Some(word) if word.as_str().trim_start().starts_with(['m', 'M']) => 1_000_000,
            Some(_) => 1000,
            None => 1,
        };
        let currency = match currency.to_lowercase().trim_end_matches('s') {
            "usd" | "dollar" | "buck" => "$".to_owned(),
            "eur" | "euro" => "€".to_owned(),
            "gbp" | "pound" | "quid" => "£".to_owned(),
            "d" | "day" => DAYS.to_owned(),
            "h" | "hr" | "hour" => HOURS.to_owned(),
            name if name.starts_with("руб") => "₽".to_owned(),
            _ => currency.to_uppercase(),
        };
        let cents = whole.checked_mul(100)?.checked_add(part)?.checked_mul(scale)?;
        (cents < 10u64.pow(14)).then_some(Money { cents, currency: currency.into() })
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut number = (self.cents / 100).separate_with_commas();
        if !self.cents.is_multiple_of(100) {
            number += &format!(".{:02}", self.cents % 100);
        }
        if self.is_time() {
            let number = if number.contains('.') { number.trim_end_matches('0') } else { &number };
            let unit = if self.cents == 100 { self.currency.trim_end_matches('s') } else { &self.currency };
            return write!(f, "{number} {unit}");
        }
        let gap = if self.currency.ends_with(char::is_alphabetic) { " " } else { "" };
        write!(f, "{}{gap}{number}", self.currency)
    }
}

/// In JSON a price is its number. A binary format gets both fields, and only that is read back.
impl Serialize for Money {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if !out.is_human_readable() {
            return (self.cents, &self.currency).serialize(out);
        }
        match self.cents % 100 {
            0 => out.serialize_u64(self.cents / 100),
            _ => out.serialize_f64(self.cents as f64 / 100.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prices_are_found_in_the_ways_people_write_them() {
        for (text, price) in [
            ("that would be $2,500.", Some("$2,500")),
            ("roughly €1.200,50 on top", Some("€1,200.50")),
            ("4.5k EUR", Some("€4,500")),
            ("it's 1 800 € plus tax", Some("€1,800")),
            ("£12k all in", Some("£12,000")),
            ("CHF 1'400", Some("CHF 1,400")),
            ("900 euros", Some("€900")),
            ("A$1,234,567", Some("A$1,234,567")),
            ("it is $500 100% upfront", Some("$500")),
            ("€500 100% upfront", Some("€500")),
            ("£200 150 frames each", Some("£200")),
            ("90 000 руб.", Some("₽90,000")),
            ("a budget of $1.5M", Some("$1,500,000")),
            ("2 million euros", Some("€2,000,000")),
            ("$500 more", Some("$500")),
            ("£350 - 2 days of work", Some("£350")),
            ("about £1.5-2k", None),
            ("$100-$200", None),
            ("800–900 euros", None),
            ("$1.5bn", None),
            ("option 1-€300", Some("€300")),
            ("pull a frame at 12k", None),
            ("the CAD 3 revision", None),
        ] {
            assert_eq!(Money::find(text).map(|money| money.to_string()).as_deref(), price, "{text}");
        }
    }

    #[test]
    fn a_typed_amount_needs_no_currency() {
        assert_eq!(Money::parse(" 4200 "), Some(Money { cents: 420_000, currency: "".into() }));
        assert_eq!(Money::parse("soon"), None);
        for (typed, amount) in
            [("3 days", "3 days"), ("1d", "1 day"), ("half a day", "0.5 days"), ("7.5h", "7.5 hours")]
        {
            assert_eq!(Money::typed(typed).unwrap().to_string(), amount);
        }
    }

    #[test]
    fn a_typed_amount_is_read_whole_or_not_at_all() {
        for (typed, amount) in
            [("$1.5k", "$1,500"), ("€1.200,50", "€1,200.50"), ("1 800 €", "€1,800"), ("1,200 hours", "1,200 hours")]
        {
            assert_eq!(Money::typed(typed).unwrap().to_string(), amount);
        }
        for typed in ["30m", "$1.5bn", "$2 billion", "$100-200", "$1,2345", "-$500", "0.125 days", "1.500 days"] {
            assert!(Money::typed(typed).is_err(), "{typed}");
        }
    }
}
