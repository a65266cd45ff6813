//! Which extras a message is about, and the state that it puts them in. Both go on its entry, where a person can fix them.

use std::collections::BTreeSet;

use crate::{
    ledger::{Extra, Ledger},
    model::{
        Audience, Entry, ExtraState, Kind, Side, days_between,
        words::{has_any, sayer, sentences, split, topics},
    },
};

const QUOTE: &str = "quote, quotes, quoted, quotation, estimate, estimates, overage, overages, costing, costs, price, pricing, \
    change order, variation, bid, budget, invoice, addendum";
const PAYING: &str = "po, purchase order, signed, authorised, authorized, authorisation, authorization";
const FREE: &str = "absorb, absorbing, absorbed, no charge, no extra charge, no cost, no extra cost, is on us, its on us, \
    thats on us, ones on us, are on us, it on us, on the house, for free, free of charge, goodwill, we eat, well eat, eat the, \
    eat it, eating the, eating it, waive, waived, not charge, not charging, wont charge, not bill, not billing, wont bill, \
    throw it in, our cost, our own cost, our treat";
const NOT_FREE: &str = "cant, cannot, not absorb, not for free, not free, not on us";
const YES: &str = "approved, approve, go ahead, going ahead, going with, go for it, lets do, do it, add it, proceed, yes, \
    green light, accepted, agreed, confirmed, well take, well pay, were doing, book it, is fine, are fine, ok on, okay on";
/// A bare "no" or "not" is too weak to end an extra.
const NO: &str = "drop, dropping, dropped, skip, skipping, pass on, will pass, well pass, disregard, forget, cancel, cancelled, \
    declined, decline, do without, live without, stick with, sticking with, stay with, staying with, too much, too expensive, \
    park, parked, scrap, scrapped, shelve, shelved, withdrawn, leave it, leave out, never mind, no thanks, no thank you";
const REFUSAL: &str = "not approved, not going ahead, not go ahead, wont go ahead, not proceed, dont do, not do, not doing, \
    cant approve, cannot approve, not signed, no budget, no money, no po, is a no, its a no, said no, says no, not needed, \
    dont need, wont need, not this time, not this year, cant afford, cannot afford, cant stretch, cannot stretch";
/// Words that make a yes one that has not been given yet.
const NOT_YET: &str = "until, till, unless, once, before, pending, yet, as soon as";
const ALL_OF_THEM: &str = "the extras, all extras, these extras, the overages, both extras";
/// Any message about any extra may have these.
const ABOUT_ANY: &str = "scope extra agreed brief contract additional included outside beyond charge cost separate quote \
    estimate overage price budget";

fn list(words: &'static str) -> Vec<&'static str> {
    words.split(", ").collect()
}

/// Leaves a state that the entry has been given.
pub fn fill(entry: &mut Entry, text: &str, ledger: &Ledger) {
    let undecided: Vec<&Extra> = ledger.undecided_in(&entry.project).collect();
    let is_quote = entry.is(Kind::Delivery) && is_quote(entry);
    let given = entry.state.as_deref().and_then(ExtraState::named);
    if undecided.is_empty() && !entry.is(Kind::Scope) && !is_quote && given.is_none() {
        return;
    }
    let message = Message { entry, text, ledger, words: subject(entry, ledger) };
    let state = given.or_else(|| message.state(is_quote, &undecided));
    // What is invoiced or paid was decided before.
    let decided = ledger.extras.iter().filter(|_| given > Some(ExtraState::Approved));
    let decided = decided.filter(|extra| extra.first().project == entry.project && !extra.state.is_undecided());
    let meant = message.extras_meant(state, &Vec::from_iter(undecided.into_iter().chain(decided)));
    entry.extras = meant.iter().map(|extra| extra.first().id.clone()).collect();
    let is_about_one = !entry.extras.is_empty() || entry.is(Kind::Scope);
    // A guess can price an extra, and cannot end it.
    let state = state.filter(|state| (is_about_one || is_quote) && (entry.sure || state.is_undecided()));
    entry.state = state.map(|state| state.name().to_owned());
}

/// Whether a delivery is paper with a price, and no work.
fn is_quote(delivery: &Entry) -> bool {
    let is_work =
        |file: &String| !["pdf", "xlsx", "xls", "docx", "csv"].iter().any(|e| file.to_lowercase().ends_with(e));
    !delivery.files.iter().any(is_work) && (has_any(&delivery.wording(), &list(QUOTE)) || delivery.amount.is_some())
}

fn subject(entry: &Entry, ledger: &Ledger) -> BTreeSet<String> {
    &ledger.own_topics(entry) - &topics(ABOUT_ANY)
}

struct Message<'m> {
    entry: &'m Entry,
    text: &'m str,
    ledger: &'m Ledger<'m>,
    words: BTreeSet<String>,
}

impl<'m> Message<'m> {
    fn is_ours(&self) -> bool {
        self.ledger.author_side(self.entry) == Some(Side::Studio)
    }

    fn talks_money(&self) -> bool {
        self.entry.amount.is_some() || has_any(&self.entry.wording(), &list(QUOTE)) || has_any(self.text, &list(PAYING))
    }

    fn topics_of(&self, extra: &Extra) -> BTreeSet<String> {
        extra.story.iter().filter(|told| told.is(Kind::Scope)).flat_map(|told| subject(told, self.ledger)).collect()
    }

    fn is_linked(&self, extra: &Extra) -> bool {
        extra.story.iter().any(|told| self.entry.answers.contains(&told.id) || self.entry.closes.contains(&told.id))
    }

    /// Whether the extra was spoken of in this chat today or yesterday.
    fn follows(&self, extra: &Extra) -> bool {
        let is_recent = days_between(extra.latest().day(), self.entry.day()) <= 1;
        is_recent && extra.story.iter().any(|told| told.id.chat() == self.entry.id.chat())
    }

    fn state(&self, is_quote: bool, undecided: &[&Extra]) -> Option<ExtraState> {
        let (entry, said) = (self.entry, sayer(self.text));
        let says = |words| said(&list(words));
        let side = self.ledger.author_side(entry);
        let is_client = side == Some(Side::Client);
        let answers_quote = is_client && undecided.iter().any(|extra| extra.quote.is_some() && self.is_linked(extra));
        let decides = entry.is(Kind::Decision) || entry.is(Kind::Approval) || (answers_quote && entry.kinds.is_empty());
        let is_conditional = |sentence: &&str| has_any(sentence, &list(NOT_YET)) && has_any(sentence, &list(PAYING));
        let to_client = entry.audience != Audience::Internal
            || !self.ledger.config.chats.iter().any(|chat| chat.audience == Audience::Client);
        let words = split(self.text);
        let is_flat_no = words.first().is_some_and(|word| word == "no")
            && self.text.get(2..3).is_some_and(|next| ",.".contains(next));

        if self.is_ours() && says(FREE) && !says(NOT_FREE) {
            Some(ExtraState::Absorbed)
        } else if decides && says(REFUSAL) {
            Some(ExtraState::Declined)
        } else if decides && sentences(self.text).iter().any(is_conditional) {
            None
        } else if decides && (says(YES) || says(PAYING)) && (!self.is_ours() || says(QUOTE) || says(PAYING)) {
            Some(ExtraState::Approved)
        } else if decides && !entry.is(Kind::Approval) && (says(NO) || is_flat_no) && (!self.is_ours() || to_client) {
            Some(ExtraState::Declined)
        } else if entry.is(Kind::Approval) && is_client && says(QUOTE) {
            Some(ExtraState::Approved)
        } else {
            (!is_client && side != Some(Side::Vendor) && to_client && (is_quote || entry.amount.is_some()))
                .then_some(ExtraState::Quoted)
        }
    }

    /// The likeliest first.
    fn extras_meant(&self, state: Option<ExtraState>, among: &[&'m Extra]) -> Vec<&'m Extra> {
        let entry = self.entry;
        let may_matter = state.is_some()
            || entry.is(Kind::Scope)
            || entry.is_remark()
            || entry.is(Kind::Request)
            || self.talks_money();
        if !may_matter {
            return Vec::new();
        }
        let is_about_paper = state.is_some() || entry.is(Kind::Scope) || entry.is(Kind::Request);
        if is_about_paper && among.len() > 1 && has_any(self.text, &list(ALL_OF_THEM)) {
            return among.to_vec();
        }
        let shared = |extra: &Extra| self.topics_of(extra).intersection(&self.words).count();
        let score = |extra: &Extra| {
            shared(extra) + usize::from(self.is_linked(extra)) + usize::from(extra.first().shares_item(entry))
        };
        let fitting = among.iter().copied().filter(|extra| self.fits(extra, state, shared(extra)));
        let Some(best) = fitting.max_by_key(|extra| score(extra)) else { return Vec::new() };

        // It also covers an extra that it names in words of its own, and a plain answer covers all that its quote did.
        let named_in = |text: &str| &(&topics(text) & &self.words) - &self.topics_of(best);
        let refusals =
            sentences(self.text).into_iter().filter(|one| has_any(one, &list(NO)) || has_any(one, &list(REFUSAL)));
        let (named, refused) = (named_in(&entry.wording()), named_in(&refusals.collect::<Vec<_>>().join(" ")));
        let is_covered = |extra: &&Extra| {
            let is_named = |words| !self.topics_of(extra).is_disjoint(words);
            let quotes = extra.quote.as_ref().zip(best.quote.as_ref());
            let is_on_same_quote = quotes.is_some_and(|(one, other)| one.id == other.id);
            match state {
                Some(ExtraState::Quoted) => {
                    extra.state == ExtraState::Asked && (is_named(&named) || self.is_linked(extra))
                }
                Some(ExtraState::Declined) => is_named(&refused) || (is_on_same_quote && shared(best) == 0),
                Some(ExtraState::Approved) => {
                    is_on_same_quote && !is_named(&refused) && (is_named(&named) || shared(best) == 0)
                }
                _ => false,
            }
        };
        let others = among.iter().copied().filter(|extra| extra.first().id != best.first().id).filter(is_covered);
        [best].into_iter().chain(others).collect()
    }

    fn fits(&self, extra: &Extra, state: Option<ExtraState>, shared: usize) -> bool {
        let (entry, first) = (self.entry, extra.first());
        let (same_item, linked, follows) = (first.shares_item(entry), self.is_linked(extra), self.follows(extra));
        let may_be_same = same_item || !entry.sure || first.item.is_none() || entry.item.is_none();
        let is_recent = days_between(extra.latest().day(), entry.day()) <= 1;
        if entry.is(Kind::Scope) {
            // A second ask by the client is another extra; the studio's answer to the first is not.
            let is_reply = self.is_ours() && (follows || (is_recent && same_item));
            let titles = entry.title.as_deref().zip(first.title.as_deref()).filter(|_| !self.is_ours());
            let is_other = titles.is_some_and(|(one, other)| topics(one).is_disjoint(&topics(other)));
            linked || (may_be_same && !is_other && (is_reply || shared >= 2 || (shared == 1 && is_recent)))
        } else if state.is_none() {
            let is_chase = entry.is(Kind::Request) && entry.audience == Audience::Client && self.is_ours();
            (linked && entry.is_remark())
                || (is_chase && same_item && shared > 0)
                || (self.talks_money() && may_be_same && (shared > 0 || follows))
        } else if entry.is(Kind::Approval) && !entry.is(Kind::Decision) {
            self.talks_money() && may_be_same
        } else {
            linked || (may_be_same && (shared > 0 || follows || (self.talks_money() && same_item)))
        }
    }
}
