//! The words for the thing that a message asks for, waits for, promises or sets a date for. A wrong title makes a false
//! line, so there is none unless a plain noun phrase follows a plain cue.

use regex::Regex;

use crate::{
    model::{
        Entry, Kind,
        words::{sentences, topics},
    },
    text::pattern,
};

const MOST_WORDS: usize = 6;
const DETERMINERS: &str = "the a an your their our some his her those these";
/// A noun phrase ends before these.
const STOPS: &str = "about above after again against already also am any anyway are aren't arrive arrived arrives as asap at \
    attached back be behind itself those these though tho tmrw because before below but by can can't cannot come comes could did do does doesn't due during first \
    for from goes had has have he here how i i'd i'll if in into is isn't it it's just land landed lands later like may me \
    must my needs next not now off on once only or out over please pls ready really she should since so soon sorted still \
    than that that's the their them then there they this through till to today together tomorrow tonight too turns until up us \
    via was we we'd we'll were what when whenever where whether which while who will with within without won't would yet \
    you your a an our done sent fixed approved signed checked monday tuesday wednesday thursday friday saturday sunday";
/// These name no thing.
const VAGUE: &str = "answer bit call chance chat day days decision end favor favour go hand head heads-up help hour hours idea \
    longer look lot minute minutes moment news no one ones opinion other others part point problem question reply rest same sec \
    second shout stuff thing things thought thoughts time try update view way week weeks word work yes";
/// These name none by themselves.
const BARE: &str = "agreement approval copy cost extra feedback note figure file final finished link name number plan price quote start version";
/// These begin a new clause.
const VERBS: &str = "add ask confirm get give have let make put say see send take tell stay stays";

/// Whether a list that is written with spaces has the word.
pub fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

pub fn find(entry: &Entry, text: &str) -> Option<String> {
    pattern!(ASKS, r"(?i)\?|\b(please|pls|need|needs|waiting|could|can|would|without)\b");
    pattern!(
        ASKED,
        r"(?i)\b(?:(?:re)?send|share|provide|supply|forward|upload|get|give|pull|raise|make|build|prepare|record|create|produce|export|show)(?: (?:me|us|over|through|across))* |\b(?:need|'d like|would like|waiting (?:on|for)|still without|any (?:news|word|update|luck|sign) (?:on|with|about|of)|need from (?:you|your side) is|where(?: is| are|'s)) "
    );
    pattern!(
        AWAITED,
        r"(?i)\b(?:without|waiting (?:on|for)|(?:until|till|til) \w+ (?:gets?|has|have|sends?|gives?)(?: us| me)?) "
    );
    pattern!(
        ARRIVES,
        r"(?i)\b(?:until|till|til) ((?:[\w-]+ ){2,5})(?:arrives?|lands?|comes?|turns? up|(?:is|are) (?:here|in))\b"
    );
    pattern!(PROMISED, r"(?i)(?:'ll|\bwill) (?:send|deliver|share|upload|show|have|get you)(?: (?:you|over))* ");
    pattern!(
        DUE,
        r"(?i)^(?:and |also,? |so )?((?:[\w-]+ ){2,6})(?:(?:is|are) (?:now |still )?(?:due|needed|expected)|(?:has to|have to|must|needs? to) (?:be|go|reach))\b"
    );
    // What follows is why it is asked for.
    pattern!(
        PURPOSE,
        r"(?i)\b(so (that )?|before |then |and )(I|we)\b|\b(I|we)( can| will|'ll)\b|\bto (raise|get|make|send)\b"
    );
    pattern!(NEEDED, r"(?i)\b(?:need|want|expect)s? ");
    pattern!(
        EXTRA,
        r"(?i)\b(?:(?:could|can|might|would) (?:the )?\w+ (?:also |just |maybe |please )*(?:add|make|get|do|record|have|create|produce|build)(?: also| us| me)?|(?:we|I|they) (?:also |now )?(?:need|want|would like)|(?:asked|asking) for) |^(?:and|plus) "
    );
    pattern!(
        IS_EXTRA,
        r"(?i)^((?:[\w-]+ ){2,6})(?:(?:is|are|would be) (?:an extra|extra|not in|outside)|isn't in|aren't in)\b"
    );

    pattern!(TAG, r"(?:^|\s)#[A-Za-z][\w-]*");

    let text = TAG.replace_all(text, "").replace('’', "'");
    let all = sentences(&text);
    let after = |cue: &Regex, sentence: &str| cue.find_iter(sentence).find_map(|at| noun_phrase(&sentence[at.end()..]));
    let within = |cue: &Regex, sentence: &str| noun_phrase(cue.captures(sentence)?.get(1)?.as_str());
    let mut asking = all.iter().filter(|sentence| ASKS.is_match(sentence));
    if entry.is(Kind::Scope) {
        asking.chain(&all).find_map(|sentence| after(&EXTRA, sentence).or_else(|| within(&IS_EXTRA, sentence)))
    } else if entry.is(Kind::Request) {
        asking.find_map(|sentence| after(&ASKED, PURPOSE.split(sentence).next()?))
    } else if entry.is(Kind::Blocker) {
        all.iter().find_map(|sentence| after(&AWAITED, sentence).or_else(|| within(&ARRIVES, sentence)))
    } else if entry.is(Kind::Deadline) {
        all.iter().find_map(|sentence| after(&NEEDED, sentence).or_else(|| within(&DUE, sentence)))
    } else if entry.is(Kind::Commitment) {
        all.iter().find_map(|sentence| after(&PROMISED, sentence))
    } else {
        None
    }
}

/// Whether a message promises to hand its item over, and not to do something else about it.
pub fn promises_its_item(entry: &Entry, text: &str) -> bool {
    pattern!(
        HANDS_OVER,
        r"(?i)\b(send|deliver|share|upload|show|finish|ready|done|with you|to you|you['’]?ll (have|see|get)|you will (have|see|get)|have (it|them|that|this)|next version)\b"
    );
    pattern!(ERRAND, r"(?i)\b(arrange|ask|book|call|chase|check|confirm|order|pay|ring|sign|tell)\b");
    let is_only_a_date = topics(text).len() <= 1 && !ERRAND.is_match(text);
    pattern!(PAPER, r"(?i)\b(quote|cost|price|figure|estimate|invoice|number)s?\b");
    entry.kinds == [Kind::Commitment] && !PAPER.is_match(text) && (is_only_a_date || HANDS_OVER.is_match(text))
}

/// The one that a text starts with, less its determiner.
fn noun_phrase(text: &str) -> Option<String> {
    let mut words = text.split_whitespace().peekable();
    words.next().filter(|first| is_in(DETERMINERS, &first.to_lowercase()))?;
    let mut phrase: Vec<&str> = Vec::new();
    while let Some(typed) = words.next() {
        let word = typed.trim_end_matches(|c: char| !c.is_alphanumeric());
        let (lower, next) = (word.to_lowercase(), words.peek().map(|next| next.to_lowercase()).unwrap_or_default());
        let follows_of = phrase.last() == Some(&"of") && is_in(DETERMINERS, &lower);
        let is_adjective = phrase.is_empty() && ["first", "next"].contains(&&*lower);
        let starts_clause = is_in(VERBS, &lower)
            || (lower == "and" && (is_in(STOPS, &next) || is_in(VERBS, &next) || next.contains('\'')))
            || (!phrase.is_empty() && lower.ends_with("ing") && is_in(DETERMINERS, &next))
            || (!phrase.is_empty() && ["day", "days", "week", "weeks"].contains(&&*next));
        let is_odd = !word.starts_with(char::is_alphanumeric) || word.contains(['/', '@']);
        if (is_in(STOPS, &lower) && !follows_of && !is_adjective) || starts_clause || is_odd {
            break;
        }
        phrase.push(word);
        if word != typed {
            break;
        }
    }
    let head = phrase.iter().take_while(|word| **word != "of").last()?.to_lowercase();
    let last = phrase.last()?.to_lowercase();
    let is_whole = !["and", "of"].contains(&&*last) && !is_in(DETERMINERS, &last) && phrase.len() <= MOST_WORDS;
    let is_about_time = ["date", "deadline", "new", "first", "next"].contains(&&*head);
    // "Get the studio enrolled" asks for no studio.
    let ends_in_verb = last.ends_with("ed") || last.ends_with("'d");
    let is_bare = phrase.len() == 1 && is_in(BARE, last.strip_suffix('s').unwrap_or(&last));
    let is_vague = is_in(VAGUE, &head) || is_bare || !head.contains(char::is_alphabetic);
    (is_whole && !is_vague && !is_about_time && !ends_in_verb).then(|| phrase.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_thing_is_named_or_nothing_is() {
        for (kind, text, title) in [
            (
                Kind::Request,
                "We start next week. Could you send us the label artwork for the box?",
                Some("label artwork"),
            ),
            (Kind::Request, "Any news on the list of winners?", Some("list of winners")),
            (Kind::Request, "Please send the logo and tell me which font it uses", Some("logo")),
            (Kind::Request, "Can you take a look when you get a chance?", None),
            (Kind::Request, "We have the old logo. Could you send the new one?", None),
            (Kind::Request, "Could you review it?", None),
            (Kind::Request, "I need a caption naming the boat", Some("caption")),
            (Kind::Request, "We need the studio enrolled with them", None),
            (Kind::Deadline, "We need the film one day sooner", Some("film")),
            (Kind::Blocker, "Cannot animate until their rig arrives.", Some("rig")),
            (Kind::Blocker, "Stuck until the lab speaks", None),
            (Kind::Commitment, "I’ll send the robot textures on Wednesday.", Some("robot textures")),
            (Kind::Deadline, "And the final brochure is due on 22 May.", Some("final brochure")),
            (Kind::Deadline, "#deadline The poster is due on Friday", Some("poster")),
            (Kind::Deadline, "The new date is Friday", None),
            (Kind::Scope, "Could you also record a French voice-over? It is not in scope.", Some("French voice-over")),
        ] {
            assert_eq!(find(&Entry { kinds: vec![kind], ..Entry::default() }, text).as_deref(), title, "{text}");
        }
    }
}
