//! Where the ledger tells a message's item better than a reader's guess does.

use std::collections::BTreeSet;

use crate::{
    config::{Item, Named},
    ledger::{ItemLog, ItemState, Ledger, Thread},
    model::{
        Audience, By, Entry, Kind, Side, days_between,
        words::{topics, version},
    },
    reader::provisional::only,
};

pub fn follow_links(entry: &mut Entry, text: &str, ledger: &Ledger) {
    take_item_of_deadline(entry, text, ledger);
    take_item_of_extra(entry, text, ledger);
}

/// Keeps the rounds with a client on one item. What an entry closes tells more, so its links must be settled.
pub fn follow_rounds(entry: &mut Entry, text: &str, ledger: &Ledger) {
    if entry.by == By::Builtin && entry.audience == Audience::Client && entry.closes.is_empty() {
        entry.item =
            item_in_review(entry, text, ledger).or_else(|| item_of_version(entry, text, ledger)).or(entry.item.take());
    }
}

fn log_of<'l>(entry: &Entry, ledger: &'l Ledger) -> Option<&'l ItemLog> {
    ledger.item(entry.project.as_deref(), entry.item.as_deref()?)
}

/// A client's notes name parts of the work that they were shown. A part that has never come up is no work of its own, unless
/// they name nothing else.
fn item_in_review(entry: &Entry, text: &str, ledger: &Ledger) -> Option<String> {
    let are_notes = entry.kinds == [Kind::Revision] && ledger.author_side(entry) == Some(Side::Client);
    if !are_notes || log_of(entry, ledger).is_some() {
        return None;
    }
    let items = &ledger.config.project(entry.project.as_deref()?)?.items;
    if items.iter().filter(|item| names_item(entry, text, item)).count() == 1 && version(text).is_none() {
        return None;
    }
    let is_awaited = |shown: &&Entry| {
        let is_recent = days_between(shown.day(), entry.day()) <= ledger.config.quiet_days.into();
        is_recent && shown.id.chat() == entry.id.chat() && shown.project == entry.project
    };
    let shown = ledger.showings.iter().map(|showing| &*showing.entry).filter(is_awaited);
    only(shown.map(|shown| shown.item.clone()).collect())?
}

/// A third version of something that was never shown is the next of the item whose second was sent back.
fn item_of_version(entry: &Entry, text: &str, ledger: &Ledger) -> Option<String> {
    let is_shown = entry.kinds == [Kind::Delivery] && ledger.author_side(entry) == Some(Side::Studio);
    if !is_shown || !entry.files.is_empty() || log_of(entry, ledger).is_some_and(|log| log.rounds.has_begun()) {
        return None;
    }
    let clause = text.split([',', ';', '!', '\n']).find(|clause| version(clause).is_some())?;
    if listed_item(entry, ledger).is_some_and(|item| names_item(entry, clause, item)) {
        return None;
    }
    let number = |version: &str| version.trim_start_matches(char::is_alphabetic).parse::<u32>().ok();
    let before = number(&version(text)?)?.checked_sub(1)?;
    let is_next = |log: &&ItemLog| {
        log.state == ItemState::ChangesAsked && log.version.as_deref().and_then(number) == Some(before)
    };
    let project = ledger.config.project(entry.project.as_deref()?)?;
    let logs = project.items.iter().filter_map(|item| ledger.item(Some(&project.id), &item.id));
    only(logs.filter(is_next).map(|log| log.state_since.item.clone()).collect())?
}

/// Where a delivery does not name its item, the deadline that it meets tells more than the reader's guess at it.
fn take_item_of_deadline(entry: &mut Entry, text: &str, ledger: &Ledger) {
    if !entry.is(Kind::Delivery) {
        return;
    }
    let Some(item) = listed_item(entry, ledger) else { return };
    let met = entry.closes.iter().filter_map(|id| ledger.thread(id)).filter(|thread| thread.is(Kind::Deadline));
    let items: Vec<&str> =
        met.filter(|thread| thread.project() == entry.project.as_deref()).filter_map(Thread::item).collect();
    if !items.is_empty() && !items.contains(&item.id()) && !names_item(entry, text, item) {
        entry.item = Some(items[0].to_owned());
    }
}

/// Where a message names an undecided extra and not its own item, it is about the item that the extra is for.
fn take_item_of_extra(entry: &mut Entry, text: &str, ledger: &Ledger) {
    let is_guessed = |item: &&Item| entry.by == By::Builtin && !names_item(entry, text, item);
    if listed_item(entry, ledger).filter(is_guessed).is_some() {
        let said = topics(text);
        let is_named = |ask: &&Entry| {
            let telling = &topics(ask.title.as_deref().unwrap_or_default()) & &ledger.own_topics(ask);
            !telling.is_empty() && telling.is_subset(&said)
        };
        let ask = ledger.undecided_in(&entry.project).map(|extra| extra.first()).find(is_named);
        if let Some(ask) = ask {
            entry.item = ask.item.clone();
        }
    }
}

pub fn listed_item<'c>(entry: &Entry, ledger: &Ledger<'c>) -> Option<&'c Item> {
    ledger.config.item(entry.project.as_deref(), entry.item.as_deref()?)
}

pub fn topics_with_files(entry: &Entry, text: &str) -> BTreeSet<String> {
    topics(&format!("{text} {}", entry.files.join(" ")))
}

pub fn names_item(entry: &Entry, text: &str, item: &Item) -> bool {
    let said = topics_with_files(entry, text);
    item.spellings().chain([item.id()]).any(|name| !topics(name).is_disjoint(&said))
}
