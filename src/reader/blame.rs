//! A check on who the built-in reader says that work is waiting for.

use crate::{
    config::Named,
    ledger::{Ledger, Thread},
    model::{
        Audience, Entry, Kind, Side,
        words::{has_any, topics},
    },
};

/// What the studio says to an outsider's face when it waits for them.
const WAITING: &[&str] = &["until", "till", "til", "waiting", "without", "need", "needs", "you", "your"];

/// Whether a blocker of the studio's is laid at an outsider's door although it does not name them, and they have been
/// asked for nothing like it. A review must not say so on a guess.
pub fn is_unfounded(entry: &Entry, text: &str, ledger: &Ledger) -> bool {
    let to = entry.to.as_deref().filter(|_| entry.kinds == [Kind::Blocker]).and_then(|to| ledger.config.person(to));
    let Some(outsider) = to.filter(|to| to.side.unwrap_or_default() != Side::Studio) else { return false };
    let is_to_their_face = || ledger.author_side(entry) != Some(Side::Studio) || has_any(text, WAITING);
    if entry.audience != Audience::Internal && is_to_their_face() {
        return false;
    }
    let said = topics(text);
    let is_named = outsider.spellings().any(|name| !topics(name).is_disjoint(&said));
    let mut asked =
        ledger.open_on(entry.day()).filter(|thread| thread.to() == Some(&outsider.id) && thread.is(Kind::Request));
    let is_like =
        |thread: &Thread| thread.first().shares_item(entry) || !ledger.own_topics(thread.first()).is_disjoint(&said);
    !is_named && entry.repeats.is_none() && !asked.any(is_like)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;

    #[test]
    fn a_client_is_not_blamed_for_the_studios_own_trouble() {
        let config = Config::parse("people: [{id: mara, side: studio}, {id: jon, side: client}]").unwrap();
        let is_doubted = |audience, text| {
            let (author, to) = ("mara".to_owned(), Some("jon".to_owned()));
            let entry = Entry { kinds: vec![Kind::Blocker], author, to, audience, ..Entry::default() };
            is_unfounded(&entry, text, &Ledger::new(&config))
        };
        assert!(is_doubted(Audience::Client, "our farm is down, so the shot is stuck"));
        assert!(!is_doubted(Audience::Client, "we cannot go on until we have the plates"));
        assert!(is_doubted(Audience::Internal, "we cannot go on until we have the plates"));
        assert!(!is_doubted(Audience::Internal, "stuck, since Jon has the plates"));
    }
}
