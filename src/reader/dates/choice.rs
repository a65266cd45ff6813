//! Picks the date that is due, by adding up the cues around each phrase.

use std::sync::LazyLock;

use regex::Regex;

use super::grammar::Grain;
use super::pattern;
use super::phrases::Phrase;
use super::prose::{Context, Prose};

/// The part of a phrase's [`Context`] that a cue is looked for in.
#[derive(Clone, Copy)]
enum CueScope {
    Before,
    After,
    Rest,
    Clause,
    Sentence,
}

use CueScope::{After, Before, Clause, Rest, Sentence};

/// Each cue counts once. Only a phrase that scores above zero can be due.
const CUES: &[(i32, CueScope, &str)] = &[
    // Marked as a limit: "by Friday", "Friday at the latest".
    (3, Before, r"\b(?:by|due|no later than|deadline|latest|before)(?: is| on| the| for)* $"),
    (1, Before, r"\b(?:for|to|until|till?|say) $"),
    (2, Rest, r"^,? (?:at the (?:very )?(?:latest|outside)|latest|please|pls)\b"),
    // Part of the ask or the promise.
    (
        2,
        Clause,
        r"'ll\b|\b(?:will|ill|youll|needs?|needed|must|ha(?:ve|s) to|due|deadline|wants?|please|pls|owed
          |promised|(?:can|could|would) (?:you|u|i|we)|(?:is|be) (?:fine|ideal|great|good|perfect|\w+ enough))\b",
    ),
    // The hand-over, and not a step on the way to it.
    (
        1,
        Clause,
        r"\b(?:send|post|share|upload|deliver[sy]?|ready|done|expect|(?:with|to|from) you
          |you(?:'ll| will)? (?:have|get))\b",
    ),
    // The new date: "moved to the 13th", "Monday instead", "so Friday".
    (
        3,
        Before,
        r"(?:\bnow|\b(?:mov|push|slip|shift|pull|extend|bump|chang|brought|from\b)[ -~]* to|>|\bmakes? (?:it|that)) $",
    ),
    (3, After, r"^ (?:now|instead|rather than|then)\b"),
    (1, Before, r"^(?:so|but)\b"),
    // The old or refused date: "not Friday", "from the 8th", "Friday won't work".
    (-8, Before, r"\b(?:not|instead of|rather than|from|was|were|originally|forget)(?: on| by| for| due| the)* $"),
    (-4, Before, r"(?:n't|\b(?:not|cannot|cant|wont|isnt|dont|no longer|no way))(?: [!-~]+){0,4} $"),
    (
        -5,
        After,
        r"^(?:(?:'s| is| looks) (?:not|no longer|unrealistic|impossible|out|off|too|in (?:\w+ )?danger|at risk)
          | (?:wo|is|does)(?:n'?t| not)| will not)\b",
    ),
    // The name of something else: "Friday's estimate".
    (-6, After, r"^'s\b"),
    // Unless it is short for "Friday is".
    (6, After, r"^'s (?:ok|okay|fine|good|great|grand|perfect|doable|no|not|the|an?|when|better|best)\b"),
    // A start or a habit, and not a limit.
    (-4, Before, r"\b(?:after|every|each|about|happy|no|starting|today is)(?: the)? $"),
    // Only the reason: "we air on Monday, so...", "because I'm away on Friday".
    (-2, Rest, r"(?:, | )(?:so|which means)\b"),
    (
        -3,
        Clause,
        r"^(?:because|cause|cos|as|since|assuming|otherwise|or else|unless|if|once|when|while|so that
          |so \w+ (?:can|could))\b",
    ),
    (
        -3,
        Clause,
        r"(?:'m|'re|'s|\b(?:im|am|is|are|be)) (?:away|off|out|on (?:leave|holiday|vacation|set)|travell?ing
          |busy|booked|unavailable|unreachable)\b",
    ),
    // A question about a date sets none, and neither does asking for more time.
    (-4, Sentence, r"(?:^|[,:] )(?:wh(?:at|ich|o|en|ere|y)|how (?:long|many|much|is)|is|are|do|does|did|am)\b[ -~]*\?"),
    (-8, Sentence, r"\b(?:(?:can|could|may) (?:i|we) have (?:until|till?)\b|(?:extend|push|move|slip)\b[ -~]*\?)"),
];

/// What a statement loses when the message puts its ask as a question, in another sentence.
const ASIDE: i32 = -4;

static COMPILED: LazyLock<Vec<(i32, CueScope, Regex)>> =
    LazyLock::new(|| CUES.iter().map(|&(weight, place, source)| (weight, place, pattern(source))).collect());

/// Of phrases that score the same, the latest wins: the others tend to be steps towards it.
pub fn best<'a>(prose: &Prose, phrases: &'a [Phrase]) -> Option<&'a Phrase> {
    let asks = prose.text.contains('?');
    let scored = phrases.iter().map(|phrase| (score(phrase.grain, &prose.around(&phrase.span), asks), phrase));
    scored.filter(|&(score, _)| score > 0).max_by_key(|&(score, phrase)| (score, phrase.date)).map(|(_, phrase)| phrase)
}

fn score(grain: Grain, context: &Context, message_asks: bool) -> i32 {
    let base = match grain {
        Grain::Day | Grain::Implied => 4,
        Grain::Time => 3,
        Grain::Period => 1,
    };
    let aside = if message_asks && !context.sentence.ends_with('?') { ASIDE } else { 0 };
    let present = COMPILED.iter().filter(|(_, place, cue)| {
        cue.is_match(match place {
            Before => context.before,
            After => context.after,
            Rest => context.rest,
            Clause => context.clause,
            Sentence => context.sentence,
        })
    });
    base + aside + present.map(|(weight, ..)| weight).sum::<i32>()
}

#[cfg(test)]
mod tests {
    use super::super::assert_due;

    #[test]
    fn the_new_date_beats_the_old() {
        assert_due(&[
            ("not Friday, Monday", "03-09"),
            ("Monday, not Friday", "03-09"),
            ("the review moved from the 8th to the 13th", "03-13"),
            ("instead of Thursday let's do Tuesday", "03-10"),
            ("Friday won't work. Monday it is", "03-09"),
            ("it was due tomorrow, now it's the 12th", "03-12"),
        ]);
    }

    #[test]
    fn the_ask_beats_its_reason() {
        assert_due(&[
            ("We air on Monday, so the mix has to be in Friday", "03-06"),
            ("I'll send it tomorrow because I'm away on Friday", "03-05"),
            ("I sent the boards on Monday, can you reply by Thursday?", "03-05"),
            ("Starting today, you'll have it Friday", "03-06"),
        ]);
    }

    #[test]
    fn some_dates_set_nothing() {
        assert_due(&[
            ("Can you resend Friday's estimate?", "none"),
            ("Any news on the fonts? The shoot is on the 12th.", "none"),
            ("Is Friday still the plan?", "none"),
            ("Could I have until Monday?", "none"),
        ]);
    }
}
