//! Dates that move in a conversation, where no one message holds both the new date and what it is for.

use crate::{
    ledger::{Ledger, Thread},
    model::{Date, Entry, Kind, Message, add_days, words::has_any},
    reader::{MessageInContext, dates},
    text::pattern,
};

use super::items::{listed_item, names_item};

pub fn link(entry: &mut Entry, incoming: &MessageInContext, ledger: &Ledger) {
    move_by_count(entry, &incoming.message.text, ledger);
    follow_pronoun(entry, incoming, ledger);
    agree_to_move(entry, incoming, ledger);
}

/// A plain yes to "can the poster move to Friday?" sets that date, in place of the one that was set or promised.
fn agree_to_move(entry: &mut Entry, incoming: &MessageInContext, ledger: &Ledger) {
    let (message, day_first) = (&incoming.message, ledger.config.day_first());
    let Some(before) = incoming.parent.as_ref().or(incoming.earlier.last()) else { return };
    let Some(ask) = ledger.thread(&before.id).filter(|ask| ask.is(Kind::Request) && ask.end.is_none()) else { return };
    let is_theirs_to_grant = entry.author != before.author && ledger.author_side(entry) == ledger.owing_side(ask);
    if !is_theirs_to_grant || !is_plain_yes(&message.text) {
        return;
    }
    let Some(date) = proposed_date(before, day_first) else { return };
    let mentioned = dates::mentions(&message.text, message.at.naive_local(), day_first);
    if mentioned.iter().any(|mention| mention.date != date) {
        return;
    }
    let is_moved = |thread: &&Thread| {
        let is_askers_promise = thread.is_promise() && thread.first().id.chat() == entry.id.chat();
        let is_owed = ledger.owing_side(thread) == ledger.author_side(ask.first());
        let has_other_date = thread.due.is_some_and(|due| due != date);
        (thread.is(Kind::Deadline) || is_askers_promise) && is_owed && has_other_date && thread.shares_item(ask)
    };
    let Some(old) = ledger.open_near(ask.first()).filter(is_moved).max_by_key(|thread| thread.is(Kind::Deadline))
    else {
        return;
    };
    entry.kinds = vec![Kind::Deadline];
    entry.due = Some(date);
    entry.project = old.project().map(str::to_owned);
    entry.item = old.item().map(str::to_owned);
    entry.closes = vec![old.first().id.clone(), ask.first().id.clone()];
    (entry.to, entry.repeats, entry.title) = (None, None, None);
    entry.sure = ask.is_sure() && !ask.first().item_unsure;
}

fn is_plain_yes(text: &str) -> bool {
    pattern!(
        YES,
        r"(?i)^\W*(?:yes|yep|yeah|ok(?:ay)?|sure|fine|agreed|of course|no problem|that(?: works|['’]s fine| is fine))\b"
    );
    pattern!(HEDGE, r"(?i)\b(?:but|if|unless|not|check|ask|let me|maybe|probably)\b|n['’]t\b|\?");
    YES.is_match(text) && !HEDGE.is_match(text)
}

/// The date that a question asks to move something to.
fn proposed_date(ask: &Message, day_first: bool) -> Option<Date> {
    pattern!(MOVE, r"(?i)\b(?:move|push|slip|shift|extend|have (?:until|till))\b[^.!?]*\?");
    let question = MOVE.find(&ask.text)?.range();
    let is_target = |mention: &&dates::Mention| {
        let lead_in = ask.text[..mention.span.start].trim_end().trim_end_matches(" the");
        question.contains(&mention.span.start) && [" to", " until", " till"].iter().any(|word| lead_in.ends_with(word))
    };
    let mentions = dates::mentions(&ask.text, ask.at.naive_local(), day_first);
    mentions.iter().find(is_target).map(|mention| mention.date).filter(|&date| date >= ask.at.date_naive())
}

/// "One day sooner" counts from the date that the item has.
fn move_by_count(entry: &mut Entry, text: &str, ledger: &Ledger) {
    pattern!(
        COUNT,
        r"(?i)\b(?:(forward|up|back|out) (?:by )?)?(an?|one|two|three|four|five|[0-9]{1,2}) (day|week)s?\b(?: (sooner|earlier|later)\b( than)?)?"
    );
    let is_meant = |thread: &&Thread| {
        let is_linked = entry.closes.iter().chain(&entry.repeats).any(|id| *id == thread.first().id);
        thread.is(Kind::Deadline) && (is_linked || thread.first().shares_item(entry))
    };
    // The 5 of "1.5 weeks" is no count, and nor is the "a" of "half a day".
    let is_fraction = |found: &regex::Captures| {
        let before = text[..found.get_match().start()].to_lowercase();
        let whole = before.strip_suffix(['.', ',', '/']);
        before.ends_with("half ") || whole.is_some_and(|whole| whole.ends_with(|c: char| c.is_ascii_digit()))
    };
    let mut counts = COUNT.captures_iter(text).filter(|found| found.get(5).is_none() && !is_fraction(found));
    let Some((found, way)) = counts.find_map(|found| found.get(4).or(found.get(1)).map(|way| (found, way))) else {
        return;
    };
    let sets_date = entry.is(Kind::Deadline) || entry.is(Kind::Decision) || entry.is(Kind::Request);
    let [thread] = ledger.open_on(entry.day()).filter(is_meant).collect::<Vec<_>>()[..] else { return };
    let Some(due) = thread.due.filter(|&due| sets_date && entry.due.is_none_or(|said| said == due)) else { return };

    let number = found[2].to_lowercase();
    let named = ["one", "two", "three", "four", "five"].iter().zip(1..).find(|(name, _)| **name == number);
    let count: i64 = number.parse().unwrap_or(named.map_or(1, |(_, count)| count));
    let days = count * if found[3].eq_ignore_ascii_case("week") { 7 } else { 1 };
    let is_later = ["later", "back", "out"].contains(&&*way.as_str().to_lowercase());
    // Asking for another date does not set it.
    entry.sure &= entry.is(Kind::Deadline) && !text.trim_end().ends_with('?');
    entry.due = Some(add_days(due, if is_later { days } else { -days }));
    entry.repeats = None;
    if !entry.is(Kind::Deadline) {
        entry.kinds.push(Kind::Deadline);
    }
    if !entry.closes.contains(&thread.first().id) {
        entry.closes.push(thread.first().id.clone());
    }
}

/// "It is now due on Friday" is about the deadline that was spoken of just before.
fn follow_pronoun(entry: &mut Entry, incoming: &MessageInContext, ledger: &Ledger) {
    pattern!(IT, r"(?i)^\W*(?:(?:sorry|actually|correction|update)\W+)?(?:it|that)(?: is| has|['’]s)\b");
    let text = &incoming.message.text;
    let has_own_item = match listed_item(entry, ledger) {
        Some(item) => names_item(entry, text, item),
        None => entry.item.as_deref().is_some_and(|item| has_any(text, &[item])),
    };
    let is_bare = entry.is(Kind::Deadline) && entry.due.is_some() && entry.title.is_none() && !has_own_item;
    let before = incoming.parent.as_ref().or(incoming.earlier.last()).and_then(|message| ledger.thread(&message.id));
    let before = before.filter(|thread| thread.is(Kind::Deadline) && thread.end.is_none());
    if let Some(thread) = before.filter(|_| is_bare && IT.is_match(text)) {
        entry.closes.retain(|id| ledger.thread(id).is_none_or(|other| !other.is(Kind::Deadline)));
        entry.closes.push(thread.first().id.clone());
        (entry.repeats, entry.item) = (None, thread.item().map(str::to_owned));
    }
}
