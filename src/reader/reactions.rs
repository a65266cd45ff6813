//! What a ✅ or 👍 means. By the person who was asked, it answers a yes-or-no question or signs work off. To a request
//! for files or work it says only "seen", and it approves no money.

use super::{MessageInContext, conversation::calls_on};
use crate::{
    journal::Studio,
    ledger::Ledger,
    model::{By, Entry, Kind, Money, Side},
    text::pattern,
};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
enum Meaning {
    Yes,
    SignsOff,
    Seen,
}

/// The entry for the first reaction that bears on `asked`, the message's own entry, which the ledger already has.
pub fn entry(incoming: &MessageInContext, asked: &Entry, ledger: &Ledger, studio: &Studio) -> Option<Entry> {
    let message = &*incoming.message;
    let is_thread = ledger.thread(&asked.id).is_some_and(|thread| thread.waits());
    if !is_thread && !asked.is(Kind::Delivery) && !asked.is(Kind::Scope) {
        return None;
    }
    for reaction in &message.reactions {
        let reply = message.reaction(&message.id.reaction_by(&reaction.account));
        let mut entry = Entry {
            id: reply.id.clone(),
            at: message.at,
            author: studio.author(&reply),
            project: asked.project.clone(),
            item: asked.item.clone(),
            url: asked.url.clone(),
            text: reply.text,
            by: By::Builtin,
            sure: asked.sure,
            ..Entry::default()
        };
        studio.normalize(&mut entry);
        let is_named = calls_on(&message.text, &reaction.author);
        let is_their_turn =
            ledger.author_side(&entry) == Some(Side::Client) && ledger.author_side(asked) != Some(Side::Client);
        let was_asked = asked.to.as_ref().map_or(is_named || is_their_turn, |to| *to == entry.author);
        if !was_asked || entry.author == asked.author {
            continue;
        }
        let is_about_money = asked.is(Kind::Scope) || asked.amount.is_some() || asked.state.is_some();
        let meaning = if is_about_money { Meaning::Seen } else { meaning(&message.text) };
        if meaning == Meaning::SignsOff {
            (entry.kinds, entry.stage) = (vec![Kind::Approval], asked.stage);
        }
        // Only a question is answered by a yes: a deadline or a blocker that came with it stays.
        let is_question = asked.kinds.iter().all(|kind| !kind.opens() || *kind == Kind::Request);
        match meaning {
            Meaning::Yes | Meaning::SignsOff if is_thread && is_question => entry.closes.push(asked.id.clone()),
            Meaning::SignsOff => {}
            _ => entry.answers.push(ledger.thread(&asked.id).map_or(&asked.id, |thread| &thread.first().id).clone()),
        }
        return Some(entry);
    }
    None
}

/// Of a yes to a whole message: the least that any of its asks allows.
fn meaning(text: &str) -> Meaning {
    pattern!(SENTENCE, r"[^.!?\n]+(?:\.\w[^.!?\n]*)*[.!?]?");
    pattern!(
        SIGN_OFF,
        r"(?i)\bsign(?:ed)?[ -](?:\S+ ){0,3}?off\b|\bapprov(?:e|ed|al)\b|\b(?:ok|okay|good|fine|happy) (?:to (?:go|ship|lock|",
        r"deliver|publish|print)|with (?:it|this|that))\b|\bgreen ?light|\bgo-ahead|\bapr(?:ob|ueb)|\bvisto bueno|\bутвер[дж]|\bсогласу"
    );
    pattern!(
        WORK,
        r"(?i)\b(?:please|pls|plz|kindly|(?:can|could|would|will) (?:you|u|someone|somebody|anyone)(?: please| pls)?|you (?:could|can)|",
        r"(?:able|possible|mind|need you) to|you mind)\b,? (?:also |just )?(\w+)|\b(?:can|could|may) (?:i|we) (get|have|see)\b"
    );
    pattern!(
        OPEN,
        r"(?i)\b(?:what|when|where|which|who|why|how|or|eta|any (?:update|news|chance|notes|feedback|thoughts|objection)s?)\b"
    );
    pattern!(
        CLOSED,
        r"(?i)(?:^|[,:;–—-] )(?:#\w+ )*\W*(?:@\w+(?: (?-i:\p{Lu})\w+)? )?(?:is|are|was|were|do|does|did|has|have|shall|should|can|could|may|will|would|ok|okay)\b|\b(?:ok|okay|right|correct|agreed|confirm\w*)\b"
    );
    pattern!(
        COST,
        r"(?i)\b(?:budget|cost|price|quote|estimate|invoice|fee|overtime|extra|change order|purchase order)s?\b"
    );
    pattern!(PLAN, r"(?i)\b(?:schedule|timeline|dates?|deadline|delay|plan|mov(?:e|ing)|push(?:ing)?)\b");
    if COST.is_match(text) || Money::find(text).is_some() {
        return Meaning::Seen;
    }
    let of_sentence = |sentence: &str| {
        let is_work = |verb: &str| {
            !["confirm", "approve", "sign", "ok", "okay", "live", "green"].contains(&&*verb.to_lowercase())
        };
        let verbs: Vec<&str> =
            WORK.captures_iter(sentence).filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str())).collect();
        let is_question = sentence.ends_with('?');
        let is_ask = is_question
            || !verbs.is_empty()
            || sentence.to_lowercase().contains("for your approval")
            || sentence.contains("for sign");
        if !is_ask {
            None
        } else if verbs.iter().any(|verb| is_work(verb)) || OPEN.is_match(sentence) || sentence.contains(" and send") {
            Some(Meaning::Seen)
        } else if SIGN_OFF.is_match(sentence) {
            // To approve a plan is not to approve the work.
            Some(if PLAN.is_match(sentence) { Meaning::Yes } else { Meaning::SignsOff })
        } else {
            Some(if CLOSED.is_match(sentence) { Meaning::Yes } else { Meaning::Seen })
        }
    };
    SENTENCE.find_iter(text).filter_map(|sentence| of_sentence(sentence.as_str().trim())).max().unwrap_or(Meaning::Seen)
}

#[cfg(test)]
mod tests {
    use super::{Meaning::*, *};

    #[test]
    fn a_yes_means_what_the_question_allows() {
        for (text, expected) in [
            ("@Jon Reyes v3 attached. Can you sign it off? A tick is enough.", SignsOff),
            ("Please approve sc040_v3.mp4 today", SignsOff),
            ("Are you happy with this?", SignsOff),
            ("@Jon Reyes is 25 fps still the plan?", Yes),
            ("Can we move the call to Friday?", Yes),
            ("Could you confirm the 16:9 master?", Yes),
            ("Do you approve moving Scene 040 to Friday?", Yes),
            ("Can you send the plates?", Seen),
            ("Can we get the logo today?", Seen),
            ("Can you approve v3? And please send the logo.", Seen),
            ("Blue or green?", Seen),
            ("When can you sign off?", Seen),
            ("Can you approve the quote?", Seen),
            ("OK to go ahead at €1,200?", Seen),
            ("Here is v3.", Seen),
        ] {
            assert_eq!(meaning(text), expected, "{text}");
        }
    }
}
