//! A check on who the built-in reader says that work is waiting for.

use super::Turn;
use crate::{
    config::Named,
    ledger::{Ledger, Thread},
    model::{Audience, Entry, Kind, Side, words::topics},
};

/// Whether a blocker in the studio's own chat is laid at an outsider's door although it does not name them, and they
/// have been asked for nothing like it. A review must not say so on a guess.
pub fn is_unfounded(entry: &Entry, turn: &Turn, ledger: &Ledger) -> bool {
    let outsider = entry
        .to
        .as_deref()
        .and_then(|to| ledger.config.person(to))
        .filter(|to| to.side.unwrap_or_default() != Side::Studio);
    let Some(outsider) = outsider.filter(|_| entry.kinds == [Kind::Blocker] && entry.audience == Audience::Internal)
    else {
        return false;
    };
    let said = topics(&turn.message.text);
    let is_named = outsider.spellings().any(|name| !topics(name).is_disjoint(&said));
    let mut asked =
        ledger.open_on(entry.day()).filter(|thread| thread.to() == Some(&outsider.id) && thread.is(Kind::Request));
    let is_like =
        |thread: &Thread| thread.first().shares_item(entry) || !ledger.own_topics(thread.first()).is_disjoint(&said);
    !is_named && entry.repeats.is_none() && !asked.any(is_like)
}
