//! Work beyond what was agreed, from the asking through the quote to the yes or no.

use std::{cell::LazyCell, collections::BTreeSet};

use super::{EntryRef, Ledger, index::include};
use crate::{
    config::Named,
    model::{
        Audience, Entry, Kind, Money, Side, days_between,
        words::{has_any, sayer, sentences, topics},
    },
};

#[derive(Clone, Debug)]
pub struct Extra {
    /// The asking and everything about it since. Never empty.
    pub story: Vec<EntryRef>,
    pub state: ExtraState,
    /// The entry that put it in that state.
    pub since: EntryRef,
    pub quote: Option<EntryRef>,
    pub amount: Option<Money>,
    /// Words that belong to this extra rather than to its item or its people.
    pub(super) topics: BTreeSet<String>,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    serde::Serialize,
    strum::IntoStaticStr,
    strum::EnumString,
    strum::EnumIter,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum ExtraState {
    Asked,
    Quoted,
    Approved,
    Declined,
    /// Done at the studio's own cost.
    Absorbed,
}

const QUOTE: &[&str] = &[
    "quote",
    "quotes",
    "quoted",
    "quotation",
    "estimate",
    "estimates",
    "overage",
    "overages",
    "costing",
    "costs",
    "price",
    "pricing",
    "change order",
    "bid",
    "budget",
    "invoice",
    "addendum",
];
const PAYING: &[&str] =
    &["po", "purchase order", "signed", "authorised", "authorized", "authorisation", "authorization"];
const ON_US: &[&str] = &[
    "absorb",
    "absorbing",
    "absorbed",
    "no charge",
    "no extra charge",
    "no cost",
    "no extra cost",
    "on us",
    "on the house",
    "for free",
    "free of charge",
    "goodwill",
    "we eat",
    "well eat",
    "eat the",
    "eat it",
    "waive",
    "waived",
    "not charge",
    "wont charge",
    "not bill",
    "wont bill",
    "throw it in",
];
const YES: &[&str] = &[
    "approved",
    "approve",
    "go ahead",
    "going ahead",
    "going with",
    "go for it",
    "lets do",
    "do it",
    "proceed",
    "yes",
    "green light",
    "accepted",
    "agreed",
    "confirmed",
    "well take",
    "well pay",
    "were doing",
];
const NO: &[&str] = &[
    "no",
    "not",
    "cannot",
    "cant",
    "wont",
    "dont",
    "drop",
    "dropping",
    "dropped",
    "skip",
    "skipping",
    "pass",
    "disregard",
    "forget",
    "cancel",
    "cancelled",
    "declined",
    "decline",
    "without",
    "stick with",
    "sticking with",
    "stay with",
    "staying with",
    "too much",
    "too expensive",
    "park",
    "parked",
    "scrap",
    "scrapped",
    "shelve",
    "shelved",
    "withdrawn",
    "leave it",
];
/// Words that make a yes one that has not been given yet.
const NOT_YET: &[&str] = &["until", "till", "unless", "once", "before", "pending", "yet", "as soon as"];
const REFUSAL: &[&str] = &[
    "not approved",
    "not going ahead",
    "not go ahead",
    "wont go ahead",
    "not proceed",
    "dont do",
    "not do",
    "cant approve",
    "cannot approve",
    "not signed",
    "no budget",
    "no po",
    "is a no",
    "its a no",
    "said no",
    "says no",
];

impl ExtraState {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn named(name: &str) -> Option<ExtraState> {
        name.parse().ok()
    }

    pub fn is_undecided(self) -> bool {
        self <= ExtraState::Quoted
    }
}

impl Extra {
    pub fn first(&self) -> &Entry {
        &self.story[0]
    }

    pub fn latest(&self) -> &Entry {
        &self.story[self.story.len() - 1]
    }

    /// Its quote, its latest price, and what put it in its state.
    pub fn evidence(&self) -> impl Iterator<Item = &Entry> {
        let priced = self.story.iter().rev().find(|entry| entry.amount.is_some());
        self.quote.iter().chain(priced).chain([&self.since]).map(|entry| &**entry)
    }

    /// It was surely raised, or a person has given it a state.
    pub fn is_sure(&self) -> bool {
        self.story.iter().any(|entry| entry.sure && entry.is(Kind::Scope)) || self.since.id.is_hand()
    }

    fn enter(&mut self, state: ExtraState, entry: &EntryRef) {
        (self.state, self.since) = (state, entry.clone());
        if state == ExtraState::Quoted {
            self.quote = Some(entry.clone());
        }
    }
}

/// What an entry does to the extra that it is about.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    Mention,
    Enter(ExtraState),
}

impl Ledger<'_> {
    /// Returns whether the entry is paperwork: a quote or the answer to one.
    pub(super) fn track_extras(&mut self, entry: &EntryRef, closed: &[usize]) -> bool {
        let is_quote = entry.is(Kind::Delivery) && self.is_quote(entry);
        let Some(step) = self.bearing(entry, is_quote, closed) else { return is_quote };
        let words = self.own_topics(entry);
        let mut about = self.extras_meant(entry, step, &words, closed);
        if about.is_empty() && entry.is(Kind::Scope) {
            about.push(self.extras.len());
            let (state, since, topics) = (ExtraState::Asked, entry.clone(), BTreeSet::new());
            self.extras.push(Extra { story: Vec::new(), state, since, quote: None, amount: None, topics });
        }
        for (nth, &index) in about.iter().enumerate() {
            let extra = &mut self.extras[index];
            extra.story.push(entry.clone());
            self.extras_of.entry(entry.id.clone()).or_default().push(index);
            if entry.is(Kind::Scope) {
                extra.topics.extend(words.iter().cloned());
            }
            // One price for several extras is counted once.
            if nth == 0 && entry.amount.is_some() {
                extra.amount = entry.amount.clone();
            }
            if let Step::Enter(state) = step {
                extra.enter(state, entry);
            }
            let undecided = self.index.undecided.entry(extra.first().project.clone()).or_default();
            include(undecided, index, extra.state.is_undecided());
        }
        is_quote || (!about.is_empty() && entry.is(Kind::Approval) && step != Step::Mention)
    }

    /// What an entry would do to an extra, unless it is plainly about none.
    fn bearing(&self, entry: &Entry, is_quote: bool, closed: &[usize]) -> Option<Step> {
        let undecided = self.index.undecided.get(&entry.project);
        if entry.is(Kind::Scope) || (entry.id.is_hand() && undecided.is_some()) {
            return Some(self.step(entry, is_quote));
        }
        undecided.filter(|undecided| !undecided.is_empty())?;
        let step = self.step(entry, is_quote);
        let is_linked = || entry.is_remark() && !self.linked_extras(entry, closed).is_empty();
        (step != Step::Mention || is_linked() || self.is_chase(entry) || talks_money(entry)).then_some(step)
    }

    /// The extras with an entry that this one answers or closes.
    fn linked_extras(&self, entry: &Entry, closed: &[usize]) -> Vec<usize> {
        let ids = entry.answers.iter().chain(closed.iter().map(|&thread| &self.threads[thread].first().id));
        ids.filter_map(|id| self.extras_of.get(id)).flatten().copied().collect()
    }

    fn is_chase(&self, entry: &Entry) -> bool {
        entry.is(Kind::Request) && entry.audience == Audience::Client && self.author_side(entry) == Some(Side::Studio)
    }

    /// Those of an entry's project, each with its place.
    fn undecided_beside(&self, entry: &Entry) -> impl Iterator<Item = (usize, &Extra)> {
        self.index.undecided.get(&entry.project).into_iter().flatten().map(|&index| (index, &self.extras[index]))
    }

    fn is_quote(&self, delivery: &Entry) -> bool {
        let is_work =
            |file: &String| !["pdf", "xlsx", "xls", "docx", "csv"].iter().any(|e| file.to_lowercase().ends_with(e));
        !delivery.files.iter().any(is_work) && (has_any(&delivery.wording(), QUOTE) || delivery.amount.is_some())
    }

    fn step(&self, entry: &Entry, is_quote: bool) -> Step {
        if let Some(state) = entry.state.as_deref().and_then(ExtraState::named) {
            return Step::Enter(state);
        }
        let says = LazyCell::new(|| sayer(&entry.text));
        let side = self.author_side(entry);
        let is_ours = side == Some(Side::Studio);
        let decides = entry.is(Kind::Decision) || entry.is(Kind::Approval);
        let is_conditional = || sentences(&entry.text).iter().any(|one| has_any(one, NOT_YET) && has_any(one, PAYING));
        let to_client =
            entry.audience != Audience::Internal || !self.config.chats.iter().any(|c| c.audience == Audience::Client);
        match () {
            _ if is_ours && says(ON_US) && !says(&["cant", "cannot", "not absorb"]) => {
                Step::Enter(ExtraState::Absorbed)
            }
            _ if decides && says(REFUSAL) => Step::Enter(ExtraState::Declined),
            _ if decides && is_conditional() => Step::Mention,
            _ if decides && (says(YES) || says(PAYING)) && (!is_ours || says(QUOTE) || says(PAYING)) => {
                Step::Enter(ExtraState::Approved)
            }
            _ if entry.is(Kind::Decision) && says(NO) && (!is_ours || to_client) => Step::Enter(ExtraState::Declined),
            _ if decides && side == Some(Side::Client) && says(QUOTE) => Step::Enter(ExtraState::Approved),
            _ if side != Some(Side::Client) && to_client && (is_quote || entry.amount.is_some()) => {
                Step::Enter(ExtraState::Quoted)
            }
            _ => Step::Mention,
        }
    }

    /// The extras that an entry is about, likeliest first. Only a quote or a no can be about several.
    fn extras_meant(&self, entry: &Entry, step: Step, words: &BTreeSet<String>, closed: &[usize]) -> Vec<usize> {
        if entry.id.is_hand() {
            let is_named = |extra: &Extra| entry.answers.iter().chain(&entry.closes).any(|id| *id == extra.first().id);
            return self.extras.iter().position(is_named).into_iter().collect();
        }
        let (talks_money, is_chase) = (talks_money(entry), self.is_chase(entry));
        let (links, is_ours) = (self.linked_extras(entry, closed), self.author_side(entry) == Some(Side::Studio));
        let mut fits: Vec<(usize, usize, usize)> = Vec::new();
        for (index, extra) in self.undecided_beside(entry) {
            let shared = extra.topics.intersection(words).count();
            let same_item = extra.first().shares_item(entry);
            let may_be_same = same_item || !entry.sure || extra.first().item.is_none() || entry.item.is_none();
            let is_recent = days_between(extra.latest().day(), entry.day()) <= 1;
            let follows = is_recent && extra.story.iter().rev().any(|told| told.id.chat() == entry.id.chat());
            let linked = links.contains(&index);
            let is_it = if entry.is(Kind::Scope) {
                // A second ask by the client is another extra; the studio's answer to the first is not.
                let is_reply = is_ours && (follows || (is_recent && same_item));
                linked || (may_be_same && (is_reply || shared >= 2 || (shared == 1 && is_recent)))
            } else if step == Step::Mention {
                (linked && entry.is_remark())
                    || (is_chase && same_item && shared > 0)
                    || (talks_money && may_be_same && (shared > 0 || follows))
            } else if entry.is(Kind::Approval) && !entry.is(Kind::Decision) {
                talks_money && may_be_same
            } else {
                linked || (may_be_same && (shared > 0 || follows || (talks_money && same_item)))
            };
            if is_it {
                fits.push((shared + usize::from(linked) + usize::from(same_item), shared, index));
            }
        }
        fits.sort_by_key(|&(score, _, index)| std::cmp::Reverse((score, index)));
        let mut meant: Vec<usize> = fits.iter().take(1).map(|fit| fit.2).collect();
        if let (Some(best), Step::Enter(ExtraState::Quoted)) = (meant.first(), step) {
            // The same quote also covers an unquoted extra that it names in words of its own.
            let others: BTreeSet<String> = words.difference(&self.extras[*best].topics).cloned().collect();
            let named = self.undecided_beside(entry);
            let named =
                named.filter(|(_, extra)| extra.state == ExtraState::Asked && !extra.topics.is_disjoint(&others));
            meant.extend(named.map(|(index, _)| index).collect::<Vec<_>>());
        }
        if step == Step::Enter(ExtraState::Declined) {
            // A no also covers an extra that it turns down by name, in a sentence of its own.
            let refusals = sentences(&entry.text).into_iter().filter(|one| has_any(one, NO));
            let refused: BTreeSet<String> = refusals.flat_map(topics).filter(|word| words.contains(word)).collect();
            let is_own = |word: &String| {
                refused.contains(word) && meant.iter().all(|&other| !self.extras[other].topics.contains(word))
            };
            let named = self.undecided_beside(entry).filter(|(_, extra)| extra.topics.iter().any(is_own));
            let named: Vec<usize> = named.map(|(index, _)| index).filter(|_| !meant.is_empty()).collect();
            meant.extend(named);
        }
        meant
    }

    /// What an entry is about, less the names that any message of its project might use.
    pub fn own_topics(&self, entry: &Entry) -> BTreeSet<String> {
        let config = self.config;
        let project = entry.project.as_deref().and_then(|id| config.project(id));
        let item = entry.item.as_deref().and_then(|id| config.item(entry.project.as_deref(), id));
        let common = self.names.get_or_init(|| {
            topics(
                &config
                    .people
                    .iter()
                    .flat_map(Named::spellings)
                    .chain(QUOTE.iter().copied())
                    .collect::<Vec<_>>()
                    .join(" "),
            )
        });
        let mut names: Vec<&str> = Vec::new();
        names.extend(project.iter().flat_map(|project| project.spellings().chain(project.client.as_deref())));
        names.extend(item.iter().flat_map(|item| item.spellings()));
        let (mut own, names) = (topics(&entry.wording()), topics(&names.join(" ")));
        own.retain(|word| !common.contains(word) && !names.contains(word));
        own
    }
}

fn talks_money(entry: &Entry) -> bool {
    let says = sayer(&entry.text);
    let has_quote_file = || !entry.files.is_empty() && has_any(&entry.wording(), QUOTE);
    entry.amount.is_some() || says(QUOTE) || says(PAYING) || has_quote_file()
}
