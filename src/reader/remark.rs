//! What has no kind and must still be kept: a reply that does not deliver, a price, a client's words on a bad day.

use std::cell::LazyCell;

use super::MessageInContext;
use crate::{
    ledger::{EntryRef, Ledger, Thread},
    model::{Audience, Entry, Id, Kind, Side, days_between, words::topics},
};

/// How many words a client's message needs before it says more than "thanks, noted".
const WORTH_QUOTING: usize = 12;

/// The waits that an entry replies to without ending them.
pub fn answers(entry: &Entry, incoming: &MessageInContext, ledger: &Ledger) -> Vec<Id> {
    let replies_to = |to: &Entry| incoming.message.reply_to.as_ref() == Some(&to.id);
    // A brief names several items, and has one.
    let item = entry.item.as_deref().map(|item| ledger.config.item_name(entry.project.as_deref(), item));
    let is_about_other = |to: &Entry| {
        !entry.closes.is_empty()
            || entry.is(Kind::Scope)
            || (item.is_some_and(|item| !to.says(item)) && to.item.is_some() && !entry.shares_item(to))
    };
    // With no reply link, someone's first words after a message are their reply, if they come soon or are about it.
    let follows = |to: &Entry| {
        let mut since_own = incoming.earlier.iter().rev().take_while(|earlier| earlier.author != entry.author).take(3);
        let is_next = incoming.earlier.last().is_some_and(|last| last.id == to.id);
        let is_soon = to.day() == entry.day() && (is_next || entry.item.is_none() || entry.shares_item(to));
        let is_about = || !topics(&incoming.message.text).is_disjoint(&ledger.own_topics(to));
        incoming.message.reply_to.is_none()
            && since_own.any(|earlier| earlier.id == to.id)
            && ((is_soon && !is_about_other(to)) || is_about())
    };
    // One remark a day is enough to show that someone has not been silent.
    let is_news = |last: Option<&Entry>| !entry.is_remark() || last.is_none_or(|last| last.day() < entry.day());

    let is_client = ledger.author_side(entry) == Some(Side::Client);
    let is_answered = |thread: &&Thread| {
        let is_ended =
            thread.chain.iter().any(|e| entry.closes.contains(&e.id) || entry.repeats.as_ref() == Some(&e.id));
        let is_addressed = || match thread.to() {
            Some(to) => to == entry.author || ledger.may_be_meant(thread, &entry.author),
            // What is put to a client in general is answered by whichever of them speaks next.
            None => is_client && ledger.owing_side(thread) == Some(Side::Client),
        };
        let has_link = thread.chain.iter().any(|e| replies_to(e));
        let is_reply = if !thread.waits() {
            false
        } else if is_addressed() {
            has_link || follows(thread.latest())
        } else {
            has_link && thread.chain.iter().all(|e| e.author != entry.author)
        };
        let last = thread.last_word.as_deref().filter(|last| last.at >= thread.latest().at);
        is_reply && !is_ended && is_news(last) && (thread.is_sure() || !entry.is_remark())
    };
    let near = incoming.message.reply_to.iter().chain(incoming.earlier.iter().rev().take(3).map(|earlier| &earlier.id));
    let open = near.filter_map(|id| ledger.thread(id)).filter(|thread| ledger.is_open(thread, entry.day()));
    let mut ids: Vec<Id> = open.filter(is_answered).map(|t| t.first().id.clone()).collect();

    // However much later, whoever owes a thing speaks of it when they name it.
    let words = LazyCell::new(|| topics(&incoming.message.text));
    let is_named = |thread: &&Thread| {
        let is_theirs =
            thread.waits() && thread.to() == Some(&entry.author) && thread.first().id.chat() == entry.id.chat();
        let named = || thread.title().map(topics).is_some_and(|title| !title.is_empty() && title.is_subset(&words));
        is_theirs
            && thread.is_sure()
            && !entry.closes.contains(&thread.first().id)
            && is_news(thread.last_word.as_deref())
            && named()
    };
    let here = ledger.live_near(entry.day(), entry.id.chat(), &[]).into_iter().filter(|thread| thread.end.is_none());
    ids.extend(here.filter(is_named).map(|thread| thread.first().id.clone()));

    let showings = ledger.showings.iter().filter(|showing| is_client && is_news(showing.last_word.as_deref()));
    ids.extend(showings.filter(|s| replies_to(&s.entry) || follows(&s.entry)).map(|s| s.entry.id.clone()));
    let extras = incoming.message.reply_to.iter().flat_map(|id| ledger.extras_with(id));
    let extras = extras.filter(|extra| extra.state.is_undecided() && extra.latest().author != entry.author);
    ids.extend(extras.map(|extra| extra.first().id.clone()));
    let before =
        incoming.earlier.last().filter(|_| is_client && entry.is_remark() && incoming.message.reply_to.is_none());
    let priced = before.into_iter().flat_map(|before| {
        let is_its_quote = move |quote: &EntryRef| quote.id == before.id && quote.day() == entry.day();
        ledger.extras_with(&before.id).filter(move |extra| extra.quote.as_ref().is_some_and(is_its_quote))
    });
    ids.extend(priced.map(|extra| extra.first().id.clone()));
    ids.retain(|id| !entry.closes.contains(id));
    ids.sort();
    ids.dedup();
    ids
}

/// Whether a message of no kind may put a price on an extra.
pub fn is_price(entry: &Entry, ledger: &Ledger) -> bool {
    entry.amount.is_some() && ledger.undecided_in(&entry.project).next().is_some()
}

/// Whether it is a client speaking while a deadline goes by.
pub fn is_client_on_bad_day(entry: &Entry, incoming: &MessageInContext, ledger: &Ledger) -> bool {
    let is_client = entry.audience == Audience::Client && ledger.author_side(entry) == Some(Side::Client);
    let is_going_by = |thread: &Thread| {
        let is_due = thread.due.is_some_and(|due| (0..=1).contains(&days_between(due, entry.day())));
        is_due && thread.is(Kind::Deadline) && thread.is_sure() && thread.project() == entry.project.as_deref()
    };
    let in_doubt = ledger.sent_back().map(|deadline| ledger.deadline_thread(deadline));
    let is_long = incoming.message.text.split_whitespace().count() >= WORTH_QUOTING;
    is_client && is_long && ledger.open_near(entry).chain(in_doubt).any(is_going_by)
}
