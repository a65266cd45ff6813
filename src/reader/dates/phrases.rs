//! Finds the date phrases in a message, leaving out what only looks like one.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::LazyLock;

use chrono::{NaiveDate, NaiveDateTime};
use regex::Regex;

use super::calendar::{Calendar, beyond, shift};
use super::grammar::{FORMS, Grain};
use super::pattern;
use super::prose::{Context, Prose};
use super::tense::looks_back;

pub struct Phrase {
    /// Offsets in the [`Prose`].
    pub span: Range<usize>,
    pub date: NaiveDate,
    pub grain: Grain,
    /// It tells of what has happened, which can be true of today as well.
    pub past: bool,
}

/// A spelling that is more often something else, and the words either side that make it a date after all.
struct Lookalike {
    phrase: Regex,
    before: Regex,
    after: Regex,
}

static LOOKALIKES: LazyLock<[Lookalike; 4]> = LazyLock::new(|| {
    let lookalike =
        |phrase, before, after| Lookalike { phrase: pattern(phrase), before: pattern(before), after: pattern(after) };
    [
        // "I sat with the sun team"
        lookalike(
            r"^(?:sat|sun)$",
            r"\b(?:by|on|for|until|till?|due|before|to|or|not) $",
            r"^ (?:morning|afternoon|evening|night|[ap]m|eod)\b",
        ),
        // "1/2 res"
        lookalike(
            r"^(?:[1-3]/[2-4]|[1357]/8|1/16|24/7|16/9|9/16|10/10)$",
            r"\b(?:by|on|until|till?|due|before|deadline is) $",
            r"^ (?:at the latest|eod)\b",
        ),
        // "the 2nd pass"
        lookalike(
            r"^the \d(?:st|nd|rd|th)$",
            r"\b(?:due|deadline is) $",
            r"^\s*(?:$|[[:punct:]--[_-]]|- |(?:a[st]|and|or|is|was|will|would|for|to|in|on|with|by|i|we|you
              |please|pls|now|then|instead|rather|not|latest|eod|works|still|like|after|before|from|since|this
              |next|of (?:this|next))\b)",
        ),
        // "shot 12 may change"
        lookalike(
            r"^\d+ may$",
            r"\b(?:by|on|for|until|till?|due|before|to|from|is|than|now|of) $",
            r"^\s*(?:$|[[:punct:]]|(?:at|for|and|is|please)\b)",
        ),
    ]
});

/// A phrase is part of a code when it is joined to more of one, as in "sq10/12/3" or "mon-cam-02".
static JOINED_BEFORE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:\d[/.:]|\w'|[$=])$|\b(?:v|version|shots?|ep|page) $"));
static JOINED_AFTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:[/.:]\d|%|-\w+-\d| ?(?:res|scale|size|speed|fps|frames?|floor|century|px|mm|inch|of the way)\b)")
});

/// What may stand between a time and its day, as in "tomorrow, by 4" and "noon on Friday".
static GAP: LazyLock<Regex> = LazyLock::new(|| pattern(r"^,? (?:(?:on|by|at|till?|until|before|say|the) )*$"));

/// A weekday or "first thing" that hangs on something else: "the Friday before Easter", "first thing I need".
/// In "she is in a day earlier", the day is no date either.
static HANGING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\bthe (?:[a-z]+day (?:before|after)\b|(?:very )?first thing)|\bfirst thing (?:i'd|i need|is|to)\b
          |\bin (?:a|one|two) (?:days?|weeks?) (?:earl(?:y|ier)|later?)\b",
    )
});

/// "The day before", which counts from the date said last.
static NEIGHBOUR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\bthe (day|night|(?:mon|tues|wednes|thurs|fri)day) (before|after)(?:$|[.,!?]| that\b)"));

/// The phrases in reading order. Where forms overlap, the longest or the firmest gives the date.
pub fn find(prose: &Prose, sent: NaiveDateTime, day_first: bool) -> Vec<Phrase> {
    let (mut candidates, mut impossible) = (Vec::new(), Vec::new());
    for form in FORMS.iter().filter(|form| form.pattern.is_match(&prose.text)) {
        for found in form.pattern.captures_iter(&prose.text) {
            let span = found.name("it").unwrap_or(found.get_match()).range();
            let context = prose.around(&span);
            if is_date(&prose.text[span.clone()], &context) {
                let calendar = Calendar { sent, day_first, backwards: looks_back(context.before) };
                let phrase = |date| Phrase { span: span.clone(), date, grain: form.grain, past: calendar.backwards };
                match (form.date)(&found, calendar) {
                    Some(date) => candidates.push(phrase(date)),
                    None if prose.text[span.clone()].ends_with("month") => impossible.push(span),
                    None => {}
                }
            }
        }
    }
    // Where next month has no 31st, "the 31st of next month" is not this month's.
    candidates.retain(|phrase| !impossible.iter().any(|span| span.contains(&phrase.span.start)));
    candidates.extend(neighbours(&prose.text, &candidates));
    candidates.sort_by_key(|phrase| (phrase.span.start, Reverse(phrase.span.end)));

    let mut phrases: Vec<Phrase> = Vec::new();
    for next in candidates {
        match phrases.last_mut() {
            Some(last) if next.span.end < last.span.end => {}
            Some(last) if belong_together(&prose.text, last, &next) => {
                last.span.end = next.span.end;
                if next.grain < last.grain {
                    (last.date, last.grain) = (next.date, next.grain);
                }
            }
            _ => phrases.push(next),
        }
    }
    phrases
}

fn is_date(phrase: &str, context: &Context) -> bool {
    let confirmed = |like: &Lookalike| like.before.is_match(context.before) || like.after.is_match(context.after);
    LOOKALIKES.iter().filter(|like| like.phrase.is_match(phrase)).all(confirmed)
        && !is_code(phrase, context)
        && !is_hanging(phrase, context)
}

fn is_code(phrase: &str, context: &Context) -> bool {
    let code_like = |word: &str| word.len() <= 3 && word != "the" || word.contains(|c: char| c.is_ascii_digit());
    phrase.split(' ').next().is_some_and(code_like) && JOINED_BEFORE.is_match(context.before)
        || phrase.rsplit(' ').next().is_some_and(code_like) && JOINED_AFTER.is_match(context.after)
}

fn is_hanging(phrase: &str, context: &Context) -> bool {
    let words = [context.before, phrase, context.rest].concat();
    HANGING.find_iter(&words).any(|found| found.range().contains(&context.before.len()))
}

/// Overlapping phrases are one, and so are a day and a looser phrase beside it: "EOD tmrw", "first thing Monday".
fn belong_together(text: &str, first: &Phrase, second: &Phrase) -> bool {
    let gap = text.get(first.span.end..second.span.start);
    gap.is_none_or(|gap| first.grain != second.grain && GAP.is_match(gap))
}

fn neighbours(text: &str, named: &[Phrase]) -> Vec<Phrase> {
    let neighbour = |found: regex::Captures| {
        let span = found.get_match().start()..found.get(2)?.end();
        let earlier = named.iter().filter(|phrase| phrase.grain == Grain::Day && phrase.span.end <= span.start);
        let anchor = earlier.max_by_key(|phrase| (phrase.span.end, phrase.span.len()))?;
        let backwards = &found[2] == "before";
        let date = match found[1].parse() {
            Ok(weekday) => beyond(anchor.date, weekday, backwards),
            Err(_) => shift(anchor.date, if backwards { -1 } else { 1 }),
        }?;
        Some(Phrase { span, date, grain: Grain::Day, past: anchor.past })
    };
    NEIGHBOUR.captures_iter(text).filter_map(neighbour).collect()
}

#[cfg(test)]
mod tests {
    use super::super::{assert_due, mentions, wednesday};

    #[test]
    fn lookalikes_are_not_dates() {
        for text in [
            "I sat with the sun team",
            "look at 3 of the renders",
            "it may slip, and 12 may need a redo",
            "crop to 16:9 at 1/2 res",
            "a 3/4 view for v1.2",
            "sh010_mon, SQ10/12 and shots 10/11",
            "see promo_2026-03-09.mov or https://x.example/friday/3/4",
            "trim the 2nd pass by 4 frames",
            "c'mon, ask Monção",
        ] {
            assert_eq!(mentions(text, wednesday(), true), [], "{text}");
        }
    }

    #[test]
    fn a_time_goes_with_its_day() {
        assert_due(&[
            ("EOD tmrw", "03-05"),
            ("by noon on Friday", "03-06"),
            ("tomorrow, after lunch", "03-05"),
            ("first thing Monday", "03-09"),
        ]);
    }

    #[test]
    fn the_past_is_dated_backwards() {
        for (text, date) in [("sent it on Monday", "03-02"), ("since the 8th", "02-08"), ("last Friday", "02-27")] {
            assert_eq!(mentions(text, wednesday(), true)[0].date.to_string(), format!("2026-{date}"));
            assert_due(&[(text, "none")]);
        }
    }

    #[test]
    fn the_day_before_counts_from_the_last_date() {
        assert_due(&[("We screen on the 20th, so I need the DCP the day before.", "03-19")]);
    }
}
