//! The checks that every reader's links pass through. They restrain a guess, and never what a person gave or tagged.

mod items;
mod moves;

use super::MessageInContext;
use crate::{
    config::Named,
    ledger::{Deadline, EntryRef, Ledger, Thread},
    model::{
        Audience, By, Entry, Id, Kind, Side, WorkStage,
        words::{has_any, topics},
    },
    text::pattern,
};
use items::{listed_item, names_item, topics_with_files};

/// The state of an entry that calls off what it closes.
pub const DROPPED: &str = "dropped";

const CALLED_OFF: &[&str] = &[
    "cancel",
    "cancelled",
    "canceled",
    "drop",
    "dropped",
    "dropping",
    "scrap",
    "scrapped",
    "called off",
    "no longer",
    "on hold",
];
/// What the studio says among itself once work has left.
const WENT_OUT: &[&str] =
    &["sent", "delivered", "shipped", "submitted", "went out", "gone out", "is out", "uploaded to", "handed over"];

pub fn check(entry: &mut Entry, incoming: &MessageInContext, ledger: &Ledger) {
    let text = &incoming.message.text;
    // A language model has read these words itself, and they need not be English.
    let goes_by_words = entry.by != By::Llm;
    if goes_by_words {
        moves::link(entry, incoming, ledger);
        items::follow_links(entry, text, ledger);
        link_final(entry, text, ledger);
    }
    if goes_by_words && entry.files.is_empty() {
        keep_blockers_that_are_being_seen_to(entry, text, ledger);
    }
    let closes =
        entry.closes.iter().filter(|id| ledger.thread(id).is_none_or(|thread| may_close(entry, text, thread, ledger)));
    entry.closes = closes.cloned().collect();
    items::follow_rounds(entry, text, ledger);
    let is_same = |thread: &Thread| {
        let deadline = ledger.deadline_of(thread).filter(|_| entry.is(Kind::Deadline));
        !is_other_item(entry, thread, ledger) && deadline.is_none_or(|deadline| is_same_thing(entry, deadline))
    };
    let repeats = entry.repeats.clone().filter(|id| ledger.thread(id).is_none_or(is_same));
    entry.repeats = match repeats {
        None if goes_by_words => said_before(entry, ledger).map(|thread| thread.first().id.clone()),
        repeats => repeats,
    };
    drop_groundless_blame(entry, text, ledger);
}

/// A stop that is told in-house is laid at an outsider's door only if it speaks of them, or of something that they owe.
fn drop_groundless_blame(entry: &mut Entry, text: &str, ledger: &Ledger) {
    const OUTSIDERS: &[&str] =
        &["client", "clients", "agency", "vendor", "they", "them", "their", "he", "him", "his", "she", "her"];
    let is_guessed_stop = entry.by == By::Builtin && entry.kinds == [Kind::Blocker] && entry.repeats.is_none();
    let Some(blamed) = entry.to.as_deref().and_then(|id| ledger.config.person(id)) else { return };
    let side = ledger.config.side(&blamed.id);
    if !is_guessed_stop || entry.audience != Audience::Internal || side == Some(Side::Studio) {
        return;
    }
    let said = topics(text);
    let client = entry.project.as_deref().and_then(|id| ledger.config.project(id)?.client.as_deref());
    let is_named = blamed.spellings().chain(client).any(|name| !topics(name).is_disjoint(&said));
    let is_owed = |thread: &Thread| {
        let is_for_item = !entry.item_unsure && thread.first().shares_item(entry);
        ledger.owing_side(thread) == side && (is_for_item || !ledger.own_topics(thread.first()).is_disjoint(&said))
    };
    if !is_named && !has_any(text, OUTSIDERS) && !ledger.open_near(entry).any(is_owed) {
        entry.to = None;
    }
}

/// "I have restarted it, eight hours to go" lifts nothing yet. Whoever was stopped knows best, though.
fn keep_blockers_that_are_being_seen_to(entry: &mut Entry, text: &str, ledger: &Ledger) {
    pattern!(
        UNDER_WAY,
        r"(?i)\b(?:min(?:ute)?|hour|day|week)s? (?:to go|left|to run)\b|\b(?:should|will) be (?:back|done|ready|fixed|up)\b|\b(?:looking into|working on) (?:it|that|this)\b|\b(?:calling|ringing|chasing|checking|looking|restarting|ordering)(?: it| them| him| her| that)? now\b"
    );
    let is_others_stop =
        |id: &Id| ledger.thread(id).and_then(Thread::stopped).is_some_and(|stopped| stopped.author != entry.author);
    let kept: Vec<Id> = entry.closes.iter().filter(|id| !is_others_stop(id)).cloned().collect();
    if kept.len() < entry.closes.len() && UNDER_WAY.is_match(text) {
        entry.closes = kept;
        entry.kinds.retain(|&kind| kind != Kind::Unblocked);
    }
}

/// The final of an item, by name and in the chat where its date was set, meets that date.
fn link_final(entry: &mut Entry, text: &str, ledger: &Ledger) {
    let is_final = entry.is(Kind::Delivery) && entry.stage == Some(WorkStage::Final) && !entry.files.is_empty();
    if is_final && listed_item(entry, ledger).is_some_and(|item| names_item(entry, text, item)) {
        let is_its = |thread: &&Thread| {
            let deadline = ledger.deadline_of(thread).filter(|_| thread.first().shares_item(entry));
            deadline.is_some_and(|deadline| deadline.stated.iter().any(|stated| stated.id.chat() == entry.id.chat()))
        };
        let soonest = ledger.open_near(entry).filter(is_its).min_by_key(|thread| thread.due);
        let id = soonest.map(|thread| thread.first().id.clone()).filter(|id| !entry.closes.contains(id));
        entry.closes.extend(id);
    }
}

fn is_other_item(entry: &Entry, thread: &Thread, ledger: &Ledger) -> bool {
    let Some((own, other)) = entry.item.as_deref().zip(thread.item()) else { return false };
    // Before unlisted work had a name, a reader could only file it under a listed item.
    let is_misfiled = |earlier: &EntryRef| {
        earlier.by == By::Builtin
            && listed_item(earlier, ledger).is_some_and(|item| !names_item(earlier, &earlier.text, item))
    };
    let may_be_same = listed_item(entry, ledger).is_none() && thread.chain.iter().all(is_misfiled);
    own != other && !entry.more_items.iter().any(|more| more == other) && !may_be_same
}

/// Whether a date is for the same thing as a deadline, as far as their words tell. A step on the way is another thing.
fn is_same_thing(entry: &Entry, deadline: &Deadline) -> bool {
    let has_items = entry.item.is_some() && deadline.item().is_some();
    let subject = |title: &str| topics(&title.to_lowercase().replace("finished", ""));
    let titles = entry.title.as_deref().zip(deadline.title()).filter(|_| !has_items && entry.by != By::Llm);
    let is_other_stage = entry.stage.zip(deadline.stage()).is_some_and(|(one, other)| one != other);
    !is_other_stage && titles.is_none_or(|(one, other)| !subject(one).is_disjoint(&subject(other)))
}

/// Whether it speaks of the thing that is owed, of who owes it, or of something coming in. Own work on the item does not.
fn tells_of_arrival(entry: &Entry, text: &str, thread: &Thread, ledger: &Ledger) -> bool {
    const CAME: &[&str] =
        &["arrived", "landed", "came", "received", "got", "sent", "is in", "are in", "from", "finally"];
    let said = topics_with_files(entry, text);
    let owner = thread.owner().and_then(|owner| ledger.config.person(owner));
    let names_owner = owner.is_some_and(|owner| owner.spellings().any(|name| !topics(name).is_disjoint(&said)));
    names_owner || has_any(text, CAME) || !ledger.own_topics(thread.first()).is_disjoint(&said)
}

/// Whether a thread calls its item by name, and a message calls only another.
fn names_other_item(entry: &Entry, text: &str, thread: &Thread, ledger: &Ledger) -> bool {
    let (first, name) = (thread.first(), |item| ledger.config.item_name(entry.project.as_deref(), item));
    let Some((own, other)) = entry.item.as_deref().zip(first.item.as_deref()) else { return false };
    let is_left_out = topics(name(other)).is_disjoint(&topics_with_files(entry, text));
    own != other && entry.says(name(own)) && first.says(name(other)) && !first.says(name(own)) && is_left_out
}

/// An approval or a round of notes hands nothing over, so it ends a request to send a thing only by naming that.
fn is_verdict_on_other_thing(entry: &Entry, text: &str, thread: &Thread) -> bool {
    const VERDICTS: &[&str] = &["approval", "sign off", "signoff", "ok", "go ahead", "notes", "feedback", "comments"];
    let asks_to_send =
        thread.kinds == [Kind::Request] && has_any(&thread.first().text, &["send", "share", "provide", "supply"]);
    let is_verdict = entry.kinds == [Kind::Approval] || entry.kinds == [Kind::Revision];
    let thing = thread.title().filter(|title| asks_to_send && !has_any(title, VERDICTS));
    is_verdict && thing.is_some_and(|thing| topics(thing).is_disjoint(&topics_with_files(entry, text)))
}

fn may_close(entry: &Entry, text: &str, thread: &Thread, ledger: &Ledger) -> bool {
    if entry.state.as_deref() == Some(DROPPED) {
        return true;
    }
    let (side, owing, first) = (ledger.author_side(entry), ledger.owing_side(thread), thread.first());
    let is_other_side = side.zip(owing).is_some_and(|(side, owing)| side != owing);
    let Some(deadline) = ledger.deadline_of(thread) else {
        if entry.by == By::Builtin && is_verdict_on_other_thing(entry, text, thread) {
            return false;
        }
        let is_askers = thread.waits() && entry.author == first.author;
        // In another chat it may be word that the thing has come.
        let may_report = entry.id.chat() != first.id.chat()
            && (entry.sure || is_askers)
            && (entry.by == By::Llm || !is_other_side || tells_of_arrival(entry, text, thread, ledger));
        let is_wrong_way = (is_askers || is_other_side) && !may_report;
        let is_wrong = is_wrong_way || (entry.by != By::Llm && names_other_item(entry, text, thread, ledger));
        return !(entry.is(Kind::Delivery) && is_wrong) || thread.is(Kind::Blocker);
    };
    if is_other_item(entry, thread, ledger) {
        false
    } else if entry.is(Kind::Deadline) && entry.due.is_some() {
        is_same_thing(entry, deadline)
    } else if entry.is(Kind::Delivery) {
        let is_for_others = deadline.stated.iter().any(|stated| stated.audience != Audience::Internal);
        let stays_in_house =
            is_for_others && entry.audience == Audience::Internal && entry.by != By::Llm && !has_any(text, WENT_OUT);
        !is_other_side && !stays_in_house && !ledger.is_too_rough(entry, thread)
    } else if entry.is(Kind::Approval) {
        // For an item's finished work, the ledger weighs what was approved.
        side != owing.filter(|&owing| owing != Side::Studio) && (deadline.is_for_draft() || deadline.item().is_none())
    } else {
        entry.kinds == [Kind::Decision] && has_any(text, CALLED_OFF)
    }
}

/// The open wait that an entry says again: the same person, and the same item stopped or the same thing asked for.
fn said_before<'l>(entry: &Entry, ledger: &'l Ledger) -> Option<&'l Thread> {
    let is_it = |thread: &&Thread| {
        let is_same_stop = entry.is(Kind::Blocker)
            && thread.is(Kind::Blocker)
            && thread.first().shares_item(entry)
            && !thread.first().item_unsure;
        let titles = entry.title.as_deref().zip(thread.title()).filter(|_| entry.is(Kind::Request));
        let is_same_ask = titles.is_some_and(|(one, other)| {
            let (one, other) = (topics(one), topics(other));
            !one.is_empty() && !other.is_empty() && (one.is_subset(&other) || other.is_subset(&one))
        });
        let is_same_chat = entry.id.chat() == thread.first().id.chat() && !is_other_item(entry, thread, ledger);
        thread.waits() && thread.to() == entry.to.as_deref() && (is_same_stop || (is_same_ask && is_same_chat))
    };
    entry.to.as_ref()?;
    ledger.open_near(entry).filter(|thread| !entry.closes.contains(&thread.first().id)).rfind(is_it)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;

    #[test]
    fn an_approval_does_not_hand_over_what_was_asked_for() {
        let (config, id) = (Config::default(), Id::new("jsonl:client", "1"));
        for (title, text, closes) in [
            ("price list", "Approved", false),
            ("price list", "The price list is approved", true),
            ("final sign-off", "Approved", true),
        ] {
            let mut ledger = Ledger::new(&config);
            ledger.push(
                Entry {
                    id: id.clone(),
                    kinds: vec![Kind::Request],
                    title: Some(title.into()),
                    text: format!("Could you send the {title}?"),
                    ..Entry::default()
                }
                .into(),
            );
            let approval = Entry { kinds: vec![Kind::Approval], ..Entry::default() };
            assert_eq!(may_close(&approval, text, ledger.thread(&id).unwrap(), &ledger), closes, "{title}: {text}");
        }
    }

    #[test]
    fn word_that_a_blocker_is_being_seen_to_does_not_lift_it() {
        let (config, id) = (Config::default(), Id::new("jsonl:team", "1"));
        let by = |author: &str, kind| Entry { author: author.to_owned(), kinds: vec![kind], ..Entry::default() };
        let mut ledger = Ledger::new(&config);
        ledger.push(Entry { id: id.clone(), ..by("tom", Kind::Blocker) }.into());
        for (author, text, lifts) in [
            ("ana", "Started it again, two hours to go", false),
            ("ana", "The server should be back after lunch", false),
            ("ana", "Ringing them now", false),
            ("ana", "It is working now", true),
            ("tom", "I am back in, and the shot will be ready tonight", true),
        ] {
            let mut entry = Entry { closes: vec![id.clone()], ..by(author, Kind::Unblocked) };
            keep_blockers_that_are_being_seen_to(&mut entry, text, &ledger);
            assert_eq!([entry.is(Kind::Unblocked), !entry.closes.is_empty()], [lifts; 2], "{text}");
        }
    }
}
