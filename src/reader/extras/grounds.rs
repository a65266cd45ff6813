//! Whether a guess that a message begins an extra has any grounds. An extra is work that a client wants and has not bought.

use crate::{
    config::Named,
    ledger::Ledger,
    model::{
        Audience, Date, Entry, Kind, Side, days_between,
        words::{has_any, list, topics},
    },
    reader::title,
    text::pattern,
};

/// With one of these, a client knows that there is more than before.
const MORE: &str = "also, add, adding, added, another, additional, as well, too, on top, more, extra, beyond, outside, scope, \
    version, versions, while youre";
/// Someone who points an extra out speaks of the deal, or of who wants it.
const THE_DEAL: &str = "scope, extra, extras, addition, additional, agreed, agreement, contract, contracted, sow, brief, quote, \
    quoted, bid, estimate, budget, budgeted, included, covers, covered, part of, pay, paying, paid, bill, billed, billable, \
    charge, charged, chargeable, cost, costs, price, fee, rate, sold, signed, on top, separately, overage, change order, \
    invoice, new work, want, wants, asked, asks, asking, would like";

/// Takes `scope` off a client's brief, which is a request, and off the studio's talk of how much work something is.
pub fn check(entry: &mut Entry, text: &str, ledger: &Ledger) {
    let is_brief = ledger.author_side(entry) == Some(Side::Client) && is_brief(entry, text, ledger);
    let is_ours = ledger.author_side(entry) == Some(Side::Studio) && entry.audience != Audience::Vendor;
    let has_price = entry.amount.as_ref().is_some_and(|amount| !amount.is_time());
    let speaks_of_deal = has_any(text, &list(THE_DEAL)) || has_any(text, &list(super::FREE));
    let is_talk = is_ours && !has_price && (!speaks_of_deal || repeats_round(entry, text, ledger));
    if is_brief || is_talk {
        entry.kinds.retain(|&kind| kind != Kind::Scope);
        if is_brief && entry.kinds.is_empty() {
            entry.kinds.push(Kind::Request);
        }
        entry.title = title::find(entry, text);
        if is_talk {
            entry.amount = None;
        }
    }
}

/// It says so, is the client's first word on the project, or asks for what the settings list.
fn is_brief(entry: &Entry, text: &str, ledger: &Ledger) -> bool {
    pattern!(BESIDE_BRIEF, r"(?i)\b(?:in|of|outside|beyond|from|to) (?:the|our|your|my)(?: \w+)? brief\b");
    let earlier = || ledger.between_in(entry.project.as_deref(), Date::MIN, Date::MAX).filter(|one| !one.is_remark());
    if BESIDE_BRIEF.is_match(text) {
        return false;
    }
    if has_any(text, &["brief"]) && !earlier().any(|earlier| earlier.is(Kind::Delivery)) {
        return true;
    }
    let is_first = !earlier().any(|earlier| earlier.audience == Audience::Client);
    let project = entry.project.as_deref().and_then(|id| ledger.config.project(id));
    let mut items = project.iter().flat_map(|project| &project.items).flat_map(Named::spellings);
    let is_listed = entry.title.as_deref().is_some_and(|title| items.any(|name| topics(name) == topics(title)));
    (is_first || is_listed) && !has_any(text, &list(MORE))
}

/// A round beyond those that are included is an extra already.
fn repeats_round(entry: &Entry, text: &str, ledger: &Ledger) -> bool {
    let mut rounds = ledger.extras.iter().filter(|extra| extra.round.is_some()).map(|extra| extra.first());
    has_any(text, &["round", "rounds", "set of notes", "list of changes"])
        && entry.title.is_none()
        && rounds.any(|notes| notes.project == entry.project && days_between(notes.day(), entry.day()) <= 3)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{config::Config, model::Id};

    const SETTINGS: &str = "people: [{id: mara}, {id: jon, side: client}]
projects: [{id: p, rounds_included: 0, items: [{id: film}, {id: storyboard}]}]
chats: [{id: client, project: p, audience: client}, {id: team, project: p}]";

    fn said(author: &str, audience: Audience, kind: Kind, text: &str) -> Entry {
        let (id, project, item) = (Id::new("jsonl:chat", text), Some("p".to_owned()), Some("film".to_owned()));
        let (author, text) = (author.to_owned(), text.to_owned());
        let entry =
            Entry { id, author, audience, project, item, text, kinds: vec![kind], sure: true, ..Entry::default() };
        Entry { title: title::find(&entry, &entry.text), ..entry }
    }

    fn checked(ledger: &Ledger, author: &str, audience: Audience, text: &str) -> Vec<Kind> {
        let mut entry = said(author, audience, Kind::Scope, text);
        check(&mut entry, text, ledger);
        entry.kinds
    }

    #[test]
    fn a_brief_is_a_request() {
        let config = Config::parse(SETTINGS).unwrap();
        let mut ledger = Ledger::new(&config);
        let from_jon = |ledger: &Ledger, text| checked(ledger, "jon", Audience::Client, text);
        assert_eq!(from_jon(&ledger, "We need a poster and a teaser"), [Kind::Request]);
        assert_eq!(from_jon(&ledger, "Our brief: a poster, and also a teaser"), [Kind::Request]);
        assert_eq!(from_jon(&ledger, "Could you also make a poster?"), [Kind::Scope]);
        assert_eq!(from_jon(&ledger, "A poster? It was not in the brief"), [Kind::Scope]);
        ledger.push(Arc::new(said("mara", Audience::Client, Kind::Delivery, "Here it is")));
        assert_eq!(from_jon(&ledger, "We need a poster"), [Kind::Scope]);
        assert_eq!(from_jon(&ledger, "We need the storyboard"), [Kind::Request]);
    }

    #[test]
    fn the_studio_begins_an_extra_only_by_speaking_of_the_deal() {
        let config = Config::parse(SETTINGS).unwrap();
        let mut ledger = Ledger::new(&config);
        let from_mara = |ledger: &Ledger, text| checked(ledger, "mara", Audience::Internal, text);
        let round = "That is a third round, and we quoted for two";
        assert_eq!(from_mara(&ledger, "That means a new rig, a week of work"), []);
        for text in ["A new rig is not in the contract", "Jon rang, and wants a poster", round] {
            assert_eq!(from_mara(&ledger, text), [Kind::Scope], "{text}");
        }
        ledger.push(Arc::new(said("mara", Audience::Client, Kind::Delivery, "Here it is")));
        ledger.push(Arc::new(said("jon", Audience::Client, Kind::Revision, "Warmer")));
        assert_eq!(from_mara(&ledger, round), []);
    }
}
