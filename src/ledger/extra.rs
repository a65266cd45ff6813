//! Work beyond what was agreed, from the asking through the quote to the invoice. Its states are on the entries.

use std::{collections::BTreeSet, sync::OnceLock};

use super::{EntryRef, Ledger, index::include};
use crate::{
    config::Named,
    model::{Audience, Entry, ExtraState, Id, Kind, Money, Side, words::topics},
};

#[derive(Clone, Debug)]
pub struct Extra {
    /// The asking and everything about it since. Never empty.
    pub story: Vec<EntryRef>,
    /// The client's request, where the story begins with the studio's reply that this is an extra.
    pub(super) request: Option<EntryRef>,
    pub state: ExtraState,
    /// The entry that put it in that state.
    pub since: EntryRef,
    pub quote: Option<EntryRef>,
    pub amount: Option<Money>,
    /// Whether its price is part of another extra's amount.
    pub shares_price: bool,
    /// Which round of a client's notes it is, if it is one beyond the allowance.
    pub round: Option<usize>,
    /// Kept until its story grows.
    pub(super) topics: OnceLock<BTreeSet<String>>,
}

impl Extra {
    pub(super) fn new(entry: &EntryRef, round: Option<usize>) -> Extra {
        let state = if round.is_some() { ExtraState::Billable } else { ExtraState::Asked };
        let (story, since) = (vec![entry.clone()], entry.clone());
        Extra {
            story,
            request: None,
            state,
            since,
            quote: None,
            amount: None,
            shares_price: false,
            round,
            topics: OnceLock::new(),
        }
    }

    fn add(&mut self, entry: &EntryRef) {
        self.story.push(entry.clone());
        self.topics.take();
    }

    /// The words that tell it from other extras, as `find` has them.
    pub fn topics(&self, find: impl FnOnce(&Extra) -> BTreeSet<String>) -> &BTreeSet<String> {
        self.topics.get_or_init(|| find(self))
    }

    pub fn first(&self) -> &Entry {
        &self.story[0]
    }

    pub fn asking(&self) -> &Entry {
        self.request.as_deref().unwrap_or(self.first())
    }

    pub fn latest(&self) -> &Entry {
        &self.story[self.story.len() - 1]
    }

    /// The entry whose title names it.
    pub fn titled(&self) -> Option<&Entry> {
        let may_name = |entry: &&EntryRef| entry.is(Kind::Scope) || entry.id == self.first().id;
        self.story.iter().filter(may_name).find(|entry| entry.title.is_some()).map(|entry| &**entry)
    }

    /// Its quote, its latest price, what put it in its state, and what names it.
    pub fn evidence(&self) -> impl Iterator<Item = &Entry> {
        let priced = self.story.iter().rev().find(|entry| entry.amount.is_some());
        self.quote
            .iter()
            .chain(priced)
            .chain([&self.since])
            .chain(self.story.iter().filter(|entry| self.titled().is_some_and(|titled| titled.id == entry.id)))
            .map(|entry| &**entry)
    }

    /// The latest unit in its story that a bare number can be in: 2400 beside "4 days" is a price.
    pub fn unit_for(&self, bare: &Money) -> Option<Box<str>> {
        const MOST_DAYS_OR_HOURS: u64 = 99;
        let mut amounts = self.story.iter().rev().filter_map(|entry| entry.amount.as_ref());
        let fits =
            |known: &&Money| !known.currency.is_empty() && (!known.is_time() || bare.cents <= MOST_DAYS_OR_HOURS * 100);
        amounts.find(fits).map(|known| known.currency.clone())
    }

    /// Whether a part of it was turned down.
    pub fn is_in_part(&self) -> bool {
        let is_its = |id: &Id| self.story.iter().any(|told| told.id == *id);
        self.story.iter().any(|entry| entry.declines.iter().any(|id| is_its(id) && entry.extras.contains(id)))
    }

    /// It was surely raised, or a person has given it a state.
    pub fn is_sure(&self) -> bool {
        self.story.iter().any(|entry| entry.sure && entry.is(Kind::Scope))
            || self.story.iter().any(|entry| entry.id.is_hand() && entry.state.is_some())
            || self.round.is_some()
    }
}

impl Ledger<'_> {
    pub(super) fn add_extra(&mut self, extra: Extra) -> usize {
        let place = self.extras.len();
        extra.story.iter().for_each(|entry| self.extras_of.entry(entry.id.clone()).or_default().push(place));
        include(
            self.index.undecided.entry(extra.first().project.clone()).or_default(),
            place,
            extra.state.is_undecided(),
        );
        self.extras.push(extra);
        place
    }

    pub(super) fn track_extras(&mut self, entry: &EntryRef) {
        let by_hand = entry.answers.iter().chain(&entry.closes).filter(|_| entry.id.is_hand());
        let mut about: Vec<usize> = Vec::new();
        for place in entry.extras.iter().chain(by_hand).filter_map(|id| self.extra_place(id)) {
            if !about.contains(&place) {
                about.push(place);
            }
        }
        for &place in &about {
            self.extras[place].add(entry);
            self.extras_of.entry(entry.id.clone()).or_default().push(place);
        }
        for place in entry.declines.iter().filter_map(|id| self.extra_place(id)).collect::<Vec<_>>() {
            let extra = &mut self.extras[place];
            // Only a part of it is declined, and the price was that of the whole.
            if about.contains(&place) {
                extra.amount = None;
                continue;
            }
            extra.add(entry);
            (extra.state, extra.since) = (ExtraState::Declined, entry.clone());
            self.index.undecided.entry(extra.first().project.clone()).or_default().remove(&place);
        }
        if about.is_empty() && entry.is(Kind::Scope) {
            let request = self.request_behind(entry);
            about.push(self.add_extra(Extra { request, ..Extra::new(entry, None) }));
        }
        for (nth, place) in about.into_iter().enumerate() {
            let amount = entry.amount.as_ref().map(|amount| self.in_its_currency(amount, &self.extras[place]));
            let extra = &mut self.extras[place];
            let is_told = |entry: &Entry| entry.audience == Audience::Client || entry.id.is_hand();
            let has_price = extra.story.iter().any(|told| told.amount.is_some() && is_told(told));
            // A sum that is only said in-house is what it costs the studio, and no price.
            let is_cost = entry.audience == Audience::Internal
                && entry.state.is_none()
                && self.config.has_client_chat(entry.project.as_deref());
            if amount.is_some() && (is_told(entry) || (!has_price && !is_cost)) {
                // One price for several extras is counted once.
                (extra.amount, extra.shares_price) = (amount.filter(|_| nth == 0), nth > 0);
            }
            if let Some(state) = entry.state.as_deref().and_then(ExtraState::named) {
                // A person who records what the client has already said does not change the day on which they said it.
                let was_said = extra.state == state && extra.since.sure && extra.since.audience == Audience::Client;
                if !(was_said && entry.id.is_hand() && !state.is_undecided()) {
                    (extra.state, extra.since) = (state, entry.clone());
                }
                if state == ExtraState::Quoted {
                    extra.quote = Some(entry.clone());
                }
                include(
                    self.index.undecided.entry(extra.first().project.clone()).or_default(),
                    place,
                    state.is_undecided(),
                );
            }
        }
    }

    fn request_behind(&self, reply: &Entry) -> Option<EntryRef> {
        let is_its = |asked: &&EntryRef| {
            asked.is(Kind::Request)
                && asked.id.chat() == reply.id.chat()
                && self.author_side(asked) == Some(Side::Client)
                && self.author_side(reply) == Some(Side::Studio)
        };
        let answered = reply.closes.iter().chain(&reply.answers).filter_map(|id| self.thread(id));
        answered.map(|thread| &thread.chain[0]).find(is_its).cloned()
    }

    /// A bare number is in the unit that the extra had, or else in its project's latest currency.
    fn in_its_currency(&self, amount: &Money, extra: &Extra) -> Money {
        let beside = self.extras.iter().rev().filter(|other| other.first().project == extra.first().project);
        let beside = beside.filter_map(|other| other.amount.as_ref()).filter(|other| !other.is_time());
        let given = Some(amount.currency.clone()).filter(|unit| !unit.is_empty());
        let usual = || beside.map(|other| other.currency.clone()).find(|unit| !unit.is_empty());
        Money {
            cents: amount.cents,
            currency: given.or_else(|| extra.unit_for(amount)).or_else(usual).unwrap_or_default(),
        }
    }

    /// Of the extra that an entry began, or else of the first that it is part of.
    fn extra_place(&self, id: &Id) -> Option<usize> {
        let places = self.extras_of.get(id)?;
        places.iter().find(|&&place| self.extras[place].first().id == *id).or(places.first()).copied()
    }

    /// The extras of a project that have had no yes or no, oldest first.
    pub fn undecided_in(&self, project: &Option<String>) -> impl Iterator<Item = &Extra> {
        self.index.undecided.get(project).into_iter().flatten().map(|&place| &self.extras[place])
    }

    /// What an entry is about, less the names that any message of its project might use.
    pub fn own_topics(&self, entry: &Entry) -> BTreeSet<String> {
        let config = self.config;
        let project = entry.project.as_deref().and_then(|id| config.project(id));
        let item = entry.item.as_deref().and_then(|id| config.item(entry.project.as_deref(), id));
        let common = self
            .names
            .get_or_init(|| topics(&config.people.iter().flat_map(Named::spellings).collect::<Vec<_>>().join(" ")));
        let mut names: Vec<&str> = Vec::new();
        names.extend(project.iter().flat_map(|project| project.spellings().chain(project.client.as_deref())));
        names.extend(item.iter().flat_map(|item| item.spellings()));
        let (mut own, names) = (topics(&entry.wording()), topics(&names.join(" ")));
        own.retain(|word| !common.contains(word) && !names.contains(word));
        own
    }
}
