//! What an extra is said to come to, where that has no currency sign: "about four days", "280 on top".

use crate::{model::Money, text::pattern};

const NUMBERS: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

pub fn find(text: &str) -> Option<Money> {
    pattern!(ON_TOP, r"(?i)(?:^|\s)([0-9][0-9,.]+) (?:on top|extra)(?:[.,!]|$)");
    pattern!(
        TIME,
        r"(?i)\b(?:about|roughly|around) (half an?|an?|[a-z]+|[0-9.]+) (?:more |extra |working )?(day|hour)s?\b( and a half)?( (?:ago|before|after|late|later|from|early|earlier)\b)?"
    );
    if let Some(found) = ON_TOP.captures(text) {
        return Money::parse(&found[1]);
    }
    let found = TIME.captures(text).filter(|found| found.get(4).is_none())?;
    let count = match &*found[1].to_lowercase() {
        "half a" | "half an" => 0.5,
        "a" | "an" => 1.0,
        word => NUMBERS.iter().position(|known| *known == word).map(|nth| nth as f64 + 1.0).or(word.parse().ok())?,
    };
    Money::parse(&format!("{} {}", count + found.get(3).map_or(0.0, |_| 0.5), &found[2]))
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_estimate_is_a_length_of_work_or_a_sum_on_top() {
        for (text, amount) in [
            ("That is a new build, probably about three days", Some("3 days")),
            ("roughly a day and a half of work", Some("1.5 days")),
            ("about half a day", Some("0.5 days")),
            ("around 6 hours", Some("6 hours")),
            ("so that would be 450 on top", Some("450")),
            ("they asked about two days ago", None),
            ("it is about the day rate", None),
            ("that is 12 extra shots", None),
        ] {
            assert_eq!(super::find(text).map(|found| found.to_string()).as_deref(), amount, "{text}");
        }
    }
}
