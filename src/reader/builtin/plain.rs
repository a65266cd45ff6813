//! What a message says in so many words, and the text models have too seldom seen to be trusted with.

use super::{chances::KindChances, context::Context, items::ItemChances, open::Open};
use crate::{
    model::{
        Audience, Id, Kind, Side,
        words::{has_any, sentences},
    },
    reader::MessageInContext,
    text::pattern,
};

/// The chance of a kind that is plainly said.
const PLAIN: f32 = 0.97;
const DOUBTFUL: f32 = 0.5;
/// Within how many minutes the next words after a question are most likely its answer, whatever they are.
const PROMPTLY: i64 = 10;
/// The same for a yes or a no.
const SOON: i64 = 120;
const UNFINISHED: &[&str] = &["still rendering", "still in progress", "not ready yet", "not done yet"];
const EXCEPTIONS: &[&str] =
    &["but", "except", "apart", "otherwise", "other than", "only", "though", "just one", "until"];

pattern!(
    NOT_NOW,
    r"(?i)\b(?:not|never|no longer|was|were|be|get|if|when|unless|any(?:one|body|thing)|nobody|nothing|had|until|till|once|hope)\b|n['’]t\b"
);

pub fn correct(context: &Context, items: &ItemChances, chances: &mut KindChances) {
    let text = &context.said.message.text;
    let mut replace = |wrong: Kind, right: Kind| {
        chances[right as usize] = chances[right as usize].max(PLAIN);
        chances[wrong as usize] = 0.0;
    };
    if says_blocked(text) {
        replace(Kind::Delivery, Kind::Blocker);
    } else if says_arrived(context) {
        replace(Kind::Delivery, Kind::Unblocked);
    } else if is_brief(context, items) {
        replace(Kind::Delivery, Kind::Request);
    } else if only_promises(text) {
        replace(Kind::Request, Kind::Commitment);
    }
    let (approval, revision) = (Kind::Approval as usize, Kind::Revision as usize);
    if says_to_keep(text) {
        chances[approval] = chances[approval].max(chances[revision]);
        chances[revision] = 0.0;
    }
    if holds_back(text) {
        // Another sentence may approve something else outright.
        let approves = |sentence: &&str| has_any(sentence, &["approved", "signed off"]) && !holds_back(sentence);
        chances[approval] = if sentences(text).iter().any(approves) { chances[approval].min(DOUBTFUL) } else { 0.0 };
    }
    pattern!(SOUND_CHECK, r"(?i)\bcan (?:you|everyone|you all) (?:hear me|see (?:me|my screen))\b");
    if text.split_whitespace().count() <= 12 && SOUND_CHECK.is_match(text) {
        chances[Kind::Request as usize] = 0.0;
    }
    // Word that the work is not there yet, with nothing attached, asks for no review.
    let has_work = !context.said.message.files.is_empty() || text.contains("://");
    if !has_work && has_any(text, UNFINISHED) {
        chances[Kind::Delivery as usize] = 0.0;
    }
    // Work is signed off or sent back, and never both.
    chances[if chances[approval] > chances[revision] { revision } else { approval }] = 0.0;
}

/// As a status line has it: "SH010 blocked on plates". To an animator, a shot is also "blocked by Friday".
pub fn says_blocked(text: &str) -> bool {
    pattern!(
        BLOCKED,
        r"(?i)\b(?:blocked|stuck|stalled) (?:on|waiting)\b(?: (?:mon|tues|wednes|thurs|fri)day| twos| ones)?"
    );
    let is_stop =
        |found: regex::Match| found.as_str().split(' ').count() == 2 && !NOT_NOW.is_match(&text[..found.start()]);
    is_status_line(text) && BLOCKED.find(text).is_some_and(is_stop)
}

/// "SH010 plates arrived", from someone whose work is stopped for them.
fn says_arrived(context: &Context) -> bool {
    pattern!(ARRIVED, r"(?i)\b(?:arrived|landed|came in|came through|(?:is|are) in)[.! ]*$");
    let (text, topics) = (&context.said.message.text, &context.message_features().topics);
    let is_for_it = |open: &Open| {
        let (stop, awaited) = (open.first(), &open.first().message_features.topics);
        open.is(Kind::Blocker)
            && context.is_own(stop)
            && topics.shared(awaited) > 0
            && topics.numbers_agree(awaited) >= 0.0
    };
    is_status_line(text) && ARRIVED.is_match(text) && !NOT_NOW.is_match(text) && context.open.iter().any(is_for_it)
}

/// One sentence that promises to hand something over, and asks for nothing.
fn only_promises(text: &str) -> bool {
    pattern!(PROMISE, r"(?i)^(?:I|we)(?:['’]ll| will) (?:get|send|give|email|forward) you [^.,;!?\n]*[.!]?$");
    PROMISE.is_match(text) && !has_any(text, &["if", "once", "when", "as soon as", "please"])
}

/// Whether it has a question that a word can answer, as "are we on for Friday?" is and "can you send it?" is not.
pub fn asks_for_word(text: &str) -> bool {
    pattern!(
        QUESTION,
        r"(?i)(?:^|[,.!:?] )(?:is|are|was|were|do|does|did|has|have|should|shall|wh(?:at|ich|o|en|ere|y)|how)\b[^.!?]*\?"
    );
    QUESTION.is_match(text)
}

/// The question that a message follows at once, from someone else and without asking back.
pub fn promptly_answered(incoming: &MessageInContext) -> Option<&Id> {
    let (message, before) = (&incoming.message, incoming.earlier.last()?);
    pattern!(YES_OR_NO, r"(?i)^(?:yes|yep|yeah|no|nope)\b");
    pattern!(ASKS_LEAVE, r"(?i)\b(?:ok(?:ay)?|alright|all right|fine|happy) (?:to|if|with)\b[^.!?]*\?");
    let minutes = (message.at - before.at).num_minutes();
    let is_prompt = minutes <= PROMPTLY && asks_for_word(&before.text);
    let is_leave = minutes <= SOON && YES_OR_NO.is_match(&message.text) && ASKS_LEAVE.is_match(&before.text);
    let is_beside = [&before.reply_to, &Some(before.id.clone())].contains(&&message.reply_to);
    let is_answer = (is_prompt || is_leave) && message.author != before.author && !message.text.contains('?');
    (is_answer && is_beside).then_some(&before.id)
}

fn is_status_line(text: &str) -> bool {
    text.split_whitespace().count() <= 12 && !text.contains('?')
}

/// Whether a yes is denied, is left to someone else, or comes from someone who has not seen the work.
fn holds_back(text: &str) -> bool {
    pattern!(
        HELD_BACK,
        r"(?i)(?:\bnot|n['’]?t) (?:yet )?(?:looked|seen|watched|opened|read|listened)\b[^.!?,]*\byet\b|\b(?:if|once|provided|as long as) \w+(?: is|['’]s| are)? (?:happy|ok(?:ay)?|agrees|approves|signs)\b"
    );
    pattern!(DENIED, r"(?i)(?:\bnot|n['’]t) (?:\w+ ){0,3}(?:approv|sign(?:ed)?[ -]off)");
    pattern!(PENDING, r"(?i)\b(?:subject to|pending|until|till) [^.!?,]{0,40}\b(?:seen|sees|approv\w+|signs?|happy)\b");
    HELD_BACK.is_match(text) || DENIED.is_match(text) || (PENDING.is_match(text) && !has_any(text, &["cant wait"]))
}

/// "Leave the edit just like this" asks for no change.
fn says_to_keep(text: &str) -> bool {
    pattern!(
        KEEP,
        r"(?i)\b(?:leave|keep) (?:it|this|that|them|everything|the \w+) (?:just |exactly )?(?:like (?:this|that|it is)|as (?:it )?is|as they are|the way it is)\W*$|\b(?:don['’]?t|do not) (?:touch|change) (?:a thing|a frame|a pixel|anything)\W*$"
    );
    pattern!(CHANGE, r"(?i)\b(?:make|move|add|remove|fix|swap|trim|lose|replace|shorten|could|can)\b|\?");
    KEEP.is_match(text) && !CHANGE.is_match(text) && !has_any(text, EXCEPTIONS)
}

/// A file from whoever orders the work, on an item that has not come up before, asks for that item.
fn is_brief(context: &Context, items: &ItemChances) -> bool {
    let message = context.said.message;
    let orders = context.side == Side::Client || (context.side == Side::Studio && context.audience == Audience::Vendor);
    let says_brief = message.files.iter().chain([&message.text]).any(|text| has_any(text, &["brief"]));
    let named = items.best(0.5).filter(|item| context.message_features().named.has(item));
    let is_new = named.is_some_and(|item| context.ledger.item(Some(&item.project), &item.id).is_none());
    let is_asked_for = context.open.iter().any(|open| open.thread.waits() && open.to == Some(context.said.author));
    let is_answer = is_asked_for || message.reply_to.is_some();
    orders && !message.files.is_empty() && !is_answer && says_brief && (is_new || named.is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_line_says_that_work_is_blocked() {
        for text in ["SH010 blocked on plates", "Blocked on the rig for sc20", "still stuck on the licence"] {
            assert!(says_blocked(text), "{text}");
        }
        for text in
            ["no longer blocked on plates", "anyone blocked on this?", "sc20 blocked on twos", "I was stuck on it"]
        {
            assert!(!says_blocked(text), "{text}");
        }
    }

    #[test]
    fn a_yes_that_is_denied_or_waits_on_someone_is_held_back() {
        for text in ["Lovely, but this isn't a sign-off", "Good, pending legal's approval", "Fine until Jo has seen it"]
        {
            assert!(holds_back(text), "{text}");
        }
        for text in ["Can't fault it - approved", "Approved. Can't wait until the team sees it"] {
            assert!(!holds_back(text), "{text}");
        }
    }

    #[test]
    fn keeping_all_of_it_is_no_revision() {
        assert!(says_to_keep("They loved it. Please keep the cut exactly as it is."));
        assert!(!says_to_keep("Make the logo bigger, and leave the rest as it is"));
        assert!(!says_to_keep("Leave the sky like this but warm up the faces"));
    }
}
