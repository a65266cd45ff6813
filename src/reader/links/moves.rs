//! Dates that move in a conversation, where no one message holds both the new date and what it is for.

use chrono::Datelike;

use crate::{
    ledger::{Ledger, Thread},
    model::{Audience, Date, Entry, Kind, Message, Side, WorkStage, add_days, words::has_any},
    reader::{MessageInContext, assent, dates},
    text::pattern,
};

use super::items::{listed_item, names_item};

pub fn link(entry: &mut Entry, incoming: &MessageInContext, ledger: &Ledger) {
    move_by_count(entry, &incoming.message.text, ledger);
    follow_pronoun(entry, incoming, ledger);
    link_date_replaced(entry, &incoming.message, ledger);
    ask_to_move(entry, incoming, ledger);
    agree_to_move(entry, incoming, ledger);
}

/// A question that asks to move something.
struct Proposal {
    from: Option<Date>,
    to: Date,
}

impl Proposal {
    fn find(ask: &Message, day_first: bool) -> Option<Proposal> {
        pattern!(MOVE, r"(?i)\b(?:move|push|slip|shift|extend|have (?:until|till))\b[^.!?]*\?");
        pattern!(SUITS, r"(?i)\b(?:is|would|does) [^.!?,]{3,30} (?:ok(?:ay)?|alright|work|suit)\b[^.!?]*\?");
        let (question, cues): (_, &[&str]) = match MOVE.find(&ask.text) {
            Some(question) => (question, &["to", "until", "till"]),
            None => (SUITS.find(&ask.text)?, &["is", "would", "does"]),
        };
        if has_any(question.as_str(), &["call", "meeting", "meet", "chat", "catch up", "visit", "session"]) {
            return None;
        }
        let mentions = dates::mentions(&ask.text, ask.at.naive_local(), day_first);
        let date_after = |cues: &[&str]| {
            let is_meant = |mention: &&dates::Mention| {
                question.range().contains(&mention.span.start) && follows(&ask.text, mention, cues)
            };
            mentions.iter().find(is_meant).map(|mention| mention.date).filter(|&date| date >= ask.at.date_naive())
        };
        Some(Proposal { from: date_after(&["from"]), to: date_after(cues)? })
    }

    /// Whether an answer is a yes with no condition, which begins with the yes or says that the day itself is fine.
    fn is_granted_by(&self, answer: &Message, day_first: bool) -> bool {
        pattern!(
            YES,
            r"(?i)^\W*(?:yes|yep|yeah|ok(?:ay)?|sure|fine|agreed|of course|no problem|that(?: works|['’]s fine| is fine))\b"
        );
        pattern!(SUITS, r"(?i)\b(\w+)(?:(?: is|['’]s) (?:fine|ok(?:ay)?|good|great)| works| it is)\b");
        let text = &answer.text;
        let is_the_day = |word: &str| {
            let number = word.trim_end_matches(char::is_alphabetic);
            number.parse() == Ok(self.to.day()) || word.parse() == Ok(self.to.weekday())
        };
        let is_only_yes = || {
            let mentions = dates::mentions(text, answer.at.naive_local(), day_first);
            YES.is_match(text) && !assent::has_denial(text) && mentions.iter().all(|mention| mention.date == self.to)
        };
        let suits =
            |found: regex::Captures| is_the_day(&found[1]) && !assent::has_denial(&text[..found.get_match().start()]);
        !assent::is_hedged(text) && (SUITS.captures_iter(text).any(suits) || is_only_yes())
    }
}

/// What a message replies to, or else the one before it.
fn replied_to(incoming: &MessageInContext) -> Option<&Message> {
    incoming.parent.as_ref().or(incoming.earlier.last()).map(|message| &**message)
}

fn unlink_deadlines(entry: &mut Entry, ledger: &Ledger) {
    entry.closes.retain(|id| ledger.thread(id).is_none_or(|thread| !thread.is(Kind::Deadline)));
}

/// Whether the last word before a date is one of these.
fn follows(text: &str, date: &dates::Mention, cues: &[&str]) -> bool {
    let word = text[..date.span.start].split_whitespace().rfind(|word| *word != "the");
    word.is_some_and(|word| cues.iter().any(|cue| word.eq_ignore_ascii_case(cue)))
}

/// A message that tells which date it replaces moves its item's deadline on that date, and none on another.
fn link_date_replaced(entry: &mut Entry, message: &Message, ledger: &Ledger) {
    pattern!(CUE, r"(?i)\b(?:rather than|instead of|(?:moved?|push(?:ed)?)\b[^.!?]*\bfrom)\b");
    if !entry.is(Kind::Deadline) || entry.is(Kind::Request) || !CUE.is_match(&message.text) {
        return;
    }
    let mentions = dates::mentions(&message.text, message.at.naive_local(), ledger.config.day_first());
    let Some(old) = mentions.iter().find(|date| follows(&message.text, date, &["than", "of", "from"])) else { return };
    // A bare weekday or day may have been placed in the wrong week or month.
    let is_other = |due: Date| due.day() != old.date.day() && due.weekday() != old.date.weekday();
    let has_other_date = |thread: &Thread| thread.is(Kind::Deadline) && thread.due.is_some_and(is_other);
    entry.closes.retain(|id| !ledger.thread(id).is_some_and(has_other_date));

    let is_replaced = |thread: &&Thread| {
        thread.is(Kind::Deadline) && thread.due == Some(old.date) && thread.first().shares_item(entry)
    };
    let replaced = ledger.open_near(entry).find(is_replaced).filter(|_| entry.due.is_some_and(|new| new != old.date));
    if let Some(id) = replaced.map(|thread| &thread.first().id).filter(|id| !entry.closes.contains(id)) {
        entry.closes.push(id.clone());
        entry.repeats = None;
    }
}

/// The studio's asking to move a date sets none, though it may tell the date that stands.
fn ask_to_move(entry: &mut Entry, incoming: &MessageInContext, ledger: &Ledger) {
    let is_to_client = entry.audience == Audience::Client && ledger.author_side(entry) == Some(Side::Studio);
    if !is_to_client || !entry.is(Kind::Request) {
        return;
    }
    let Some(proposal) = Proposal::find(&incoming.message, ledger.config.day_first()) else { return };
    let is_known = ledger.open_near(entry).any(|thread| thread.due.is_some() && thread.first().shares_item(entry));
    entry.due = proposal.from.filter(|_| entry.item.is_some() && !is_known);
    entry.kinds.retain(|&kind| kind != Kind::Deadline);
    entry.kinds.extend(entry.due.map(|_| Kind::Deadline));
    unlink_deadlines(entry, ledger);
}

/// A plain yes to "can the poster move to Friday?" sets that date, in place of any that was set or promised.
fn agree_to_move(entry: &mut Entry, incoming: &MessageInContext, ledger: &Ledger) {
    let Some(before) = replied_to(incoming) else { return };
    let Some(ask) = ledger.thread(&before.id).filter(|ask| ask.is(Kind::Request) && ask.end.is_none()) else { return };
    if entry.author == before.author || ledger.author_side(entry) != ledger.owing_side(ask) {
        return;
    }
    let day_first = ledger.config.day_first();
    let Some(proposal) = Proposal::find(before, day_first) else { return };
    let is_for_draft =
        |thread: &Thread| thread.first().is_draft() || has_any(&thread.first().text, &["draft", "rough"]);
    let is_moved = |thread: &&Thread| {
        let is_promised_here = thread.is_promise() && thread.first().id.chat() == entry.id.chat();
        let is_askers =
            thread.first().id == ask.first().id || ledger.owing_side(thread) == ledger.author_side(ask.first());
        let is_sooner = thread.due.is_some_and(|due| due < proposal.to);
        let is_for_more = is_for_draft(ask) && !is_for_draft(thread);
        (thread.is(Kind::Deadline) || is_promised_here)
            && !is_for_more
            && is_askers
            && is_sooner
            && thread.shares_item(ask)
    };
    let old =
        ledger.open_near(ask.first()).filter(is_moved).max_by_key(|thread| (thread.is(Kind::Deadline), thread.due));
    let Some(old) = old.filter(|_| proposal.is_granted_by(&incoming.message, day_first)) else { return };
    entry.kinds = vec![Kind::Deadline];
    entry.due = Some(proposal.to);
    entry.project = old.project().map(str::to_owned);
    entry.item = old.item().map(str::to_owned);
    entry.closes = vec![old.first().id.clone(), ask.first().id.clone()];
    entry.closes.dedup();
    entry.stage = if is_for_draft(old) { Some(WorkStage::Draft) } else { old.first().stage };
    (entry.to, entry.repeats, entry.title) = (None, None, None);
    entry.item_unsure = ask.first().item_unsure;
    entry.sure = ask.is_sure() && !entry.item_unsure;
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
    let before = replied_to(incoming).and_then(|message| ledger.thread(&message.id));
    let before = before.filter(|thread| thread.is(Kind::Deadline) && thread.end.is_none());
    if let Some(thread) = before.filter(|_| is_bare && IT.is_match(text)) {
        unlink_deadlines(entry, ledger);
        entry.closes.push(thread.first().id.clone());
        (entry.repeats, entry.item) = (None, thread.item().map(str::to_owned));
    }
}
