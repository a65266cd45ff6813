//! Reads dates out of chat text, counting from the day the message was sent.
//!
//! [`prose`] reduces the message to plain words, [`phrases`] finds the forms that the [`grammar`] lists, their
//! [`meaning`] and [`tense`] place them on the [`calendar`], and [`choice`] picks the one that is due.

mod calendar;
mod choice;
mod grammar;
mod meaning;
mod phrases;
mod prose;
mod tense;

use std::ops::Range;

use chrono::{NaiveDate, NaiveDateTime};
use regex::{Regex, RegexBuilder};

use prose::Prose;

/// A date phrase, such as "EOD tmrw".
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mention {
    /// Byte offsets in the text, on character boundaries.
    pub span: Range<usize>,
    pub date: NaiveDate,
}

/// The one date that a request, promise or deadline sets, which is never before the day it was sent.
///
/// `sent` is the studio's local time, and `day_first` says how the studio writes 3/4.
pub fn due(text: &str, sent: NaiveDateTime, day_first: bool) -> Option<NaiveDate> {
    let prose = Prose::new(text);
    let mut phrases = phrases::find(&prose, sent, day_first);
    phrases.retain(|phrase| !phrase.past && phrase.date >= sent.date());
    choice::best(&prose, &phrases).map(|phrase| phrase.date)
}

/// Every date phrase, past ones too, in reading order and without overlaps.
pub fn mentions(text: &str, sent: NaiveDateTime, day_first: bool) -> Vec<Mention> {
    let prose = Prose::new(text);
    let phrases = phrases::find(&prose, sent, day_first);
    phrases.into_iter().map(|phrase| Mention { span: prose.source(phrase.span), date: phrase.date }).collect()
}

/// Compiles a pattern for [`Prose`]. That is ASCII, and leaving Unicode out keeps the automata small.
///
/// A pattern may be wrapped: line breaks and their indentation are dropped.
fn pattern(source: &str) -> Regex {
    let mut lines = source.lines();
    let source: String = lines.next().into_iter().chain(lines.map(str::trim_start)).collect();
    RegexBuilder::new(&source).unicode(false).build().expect("the tests compile every pattern")
}

/// Wednesday 4 March 2026, 10:00.
#[cfg(test)]
fn wednesday() -> NaiveDateTime {
    "2026-03-04T10:00:00".parse().unwrap()
}

/// Checks what is due, as month-day, in each text sent on [`wednesday`] in a day-first studio.
#[cfg(test)]
#[track_caller]
fn assert_due(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let found = due(text, wednesday(), true).map_or("none".into(), |date| date.to_string().replace("2026-", ""));
        assert_eq!(found, *expected, "{text}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_quote_the_original_text() {
        let text = "Zoë’s cut 🎬 went out on Monday,  grade by EOD  tmrw, master Fri 13th";
        let found = mentions(text, wednesday(), true);
        let found: Vec<_> = found.iter().map(|m| format!("{} = {}", &text[m.span.clone()], m.date)).collect();
        assert_eq!(found, ["Monday = 2026-03-02", "EOD  tmrw = 2026-03-05", "Fri 13th = 2026-03-13"]);
    }

    #[test]
    fn odd_text_and_extreme_dates_do_not_panic() {
        let pieces = "|é|İ|🦦|’s|\n|`|by|last|next week|the 31st|30 feb|99/99|0/0/0|9999-12-31|in 999 months|since\
            |in 99 working days|in 999 hours|end of next month|friday|the day before|tomorrow|eow|9 days ago";
        let pairs = pieces.split('|').flat_map(|a| pieces.split('|').map(move |b| [a, b]));
        let texts: Vec<_> = pairs.flat_map(|pair| [pair.concat(), pair.join(" ")]).collect();
        for sent in [NaiveDateTime::MIN, NaiveDateTime::MAX, wednesday()] {
            for text in &texts {
                assert!(due(text, sent, true).is_none_or(|date| date >= sent.date()));
                assert!(mentions(text, sent, false).into_iter().all(|mention| text.get(mention.span).is_some()));
            }
        }
    }
}
