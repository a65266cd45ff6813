//! Which extras a message is about, and the state that it puts them in. Both go on its entry, where a person can fix them.

mod grounds;

use std::{collections::BTreeSet, sync::LazyLock};

use super::assent;
use crate::{
    ledger::{Extra, Ledger},
    model::{
        Audience, By, Entry, ExtraState, Id, Kind, Side, days_between,
        words::{has_any, list, sayer, sentences, topics},
    },
    text::pattern,
};

const QUOTE: &str = "quote, quotes, quoted, quotation, estimate, estimates, overage, overages, costing, costs, price, pricing, \
    change order, variation, bid, budget, invoice, addendum";
const PAYING: &str = "po, purchase order, authorised, authorized, authorisation, authorization";
const FREE: &str = "absorb, absorbing, absorbed, no charge, no extra charge, no cost, no extra cost, is on us, its on us, \
    thats on us, ones on us, are on us, it on us, on the house, for free, free of charge, goodwill, we eat, well eat, eat the, \
    eat it, eating the, eating it, waive, waived, not charge, not charging, wont charge, not bill, not billing, wont bill, \
    throw it in, our cost, our own cost, our treat";
const NOT_FREE: &str = "cant, cannot, not absorb, not for free, not free, not on us";
const YES: &str = "approved, approve, signed, go ahead, going ahead, going with, go for it, lets do, do it, do both, do all, add it, \
    proceed, yes, green light, accepted, agreed, fair enough, confirmed, well take, well pay, were doing, book it, book her, book him, book them, fine, on the invoice, \
    on the bill, to the bill, to the invoice";
/// How the studio records a yes.
const BILLED: &str = "billed as, will be billed, they pay, they will pay, theyll pay, theyre paying";
/// A yes to a cost, which may stand in a message about something else.
const ACCEPTS: &str =
    "is fine, are fine, ok on, okay on, ok with, okay with, fine with, happy to pay, well cover, well pay";
const COST: &str = "fee, cost, price, quote, charge, extra, overage, half day, day rate";
/// A bare "no" or "not" is too weak to end an extra.
const NO: &str = "drop, dropping, dropped, skip, skipping, pass on it, pass on that, pass on the, disregard, forget, cancel, cancelled, \
    declined, decline, without, stick with, sticking with, stay with, staying with, too much, too expensive, park, parked, \
    scrap, scrapped, shelve, shelved, withdrawn, leave it, leave out, never mind, no thanks, no thank you, is off, is out, \
    not approved, not signed, no budget, no money, no po, is a no, its a no, said no, says no, not needed, not worth";
/// Words that make a yes one that has not been given yet.
const NOT_YET: &str = "until, till, unless, once, before, pending, yet, as soon as";
/// Words that make a yes one to a part of what was asked.
const A_PART: &str = "just do the, only do the, just the, only the, but not, except, apart from, for now only";
const ALL_OF_THEM: &str = "the extras, all extras, these extras, the overages, both extras";
/// Any message about any extra may have these.
const ABOUT_ANY: &str = "scope extra agreed brief contract additional included outside beyond charge cost separate quote \
    estimate overage price budget";

/// Leaves a state that the entry has been given, and all that a language model has said.
pub fn fill(entry: &mut Entry, text: &str, ledger: &Ledger) {
    if entry.by == By::Llm {
        return;
    }
    let is_quote = entry.is(Kind::Delivery) && is_quote(entry);
    let given = entry.state.as_deref().and_then(ExtraState::named);
    // What is invoiced or paid was decided before.
    let decided = if given > Some(ExtraState::Approved) { &ledger.extras[..] } else { &[] };
    let decided = decided.iter().filter(|extra| extra.first().project == entry.project && !extra.state.is_undecided());
    let among: Vec<&Extra> = ledger.undecided_in(&entry.project).chain(decided).collect();
    if among.is_empty() && !entry.is(Kind::Scope) && !is_quote {
        entry.state = None;
        return;
    }
    let message = Message::new(entry, text, ledger, among);
    let mut verdicts = if given.is_none() { message.verdicts() } else { Vec::new() };
    let is_own_ask = verdicts.is_empty() && given.is_none() && entry.is(Kind::Scope);
    let own = sentences(text).into_iter().filter(|_| is_own_ask).find_map(|sentence| message.verdict_in(sentence));
    // A reader that wavers between a decision and an approval is still sure of a yes that names the sum.
    let is_sure = entry.sure || (!verdicts.is_empty() && entry.amount.is_some() && entry.by == By::Builtin);
    verdicts.sort_by_key(|(state, _)| *state == ExtraState::Declined);
    let with_state = |wanted| verdicts.iter().filter(move |(state, _)| *state == wanted).map(|(_, place)| *place);
    let (state, meant) = match verdicts.first() {
        // A guess can price an extra, and cannot end it.
        Some(&(state, _)) => (is_sure.then_some(state), with_state(state).collect()),
        None => {
            let state = given.or(own.filter(|_| is_sure)).or(message.is_offer(is_quote).then_some(ExtraState::Quoted));
            (state, message.extras_meant(state))
        }
    };
    // Nor is there doubt that a price, in a message that names its extra, is the quote.
    let is_quote_by_name =
        state == Some(ExtraState::Quoted) && entry.kinds.is_empty() && !message.named_in(text).is_empty();
    let is_sure = is_sure || (is_quote_by_name && entry.by == By::Builtin);
    let id = |place: usize| message.among[place].first().id.clone();
    let declined: Vec<usize> =
        with_state(ExtraState::Declined).filter(|place| is_sure && !meant.contains(place)).collect();
    let takes_part = state == Some(ExtraState::Approved) && declined.is_empty() && message.is_split(&meant);
    let declines = declined.into_iter().chain(meant.iter().copied().filter(|_| takes_part)).map(id).collect();
    let extras: Vec<Id> = meant.iter().copied().map(id).collect();
    let is_about_one = !extras.is_empty() || entry.is(Kind::Scope) || is_quote;
    entry.state = state.filter(|_| is_about_one).map(|state| state.name().to_owned());
    (entry.extras, entry.declines, entry.sure) = (extras, declines, is_sure);
    if entry.by == By::Builtin && entry.is(Kind::Scope) && entry.extras.is_empty() && entry.state.is_none() {
        grounds::check(entry, text, ledger);
    }
}

/// Whether a delivery is paper with a price, and no work.
fn is_quote(delivery: &Entry) -> bool {
    let is_work =
        |file: &String| !["pdf", "xlsx", "xls", "docx", "csv"].iter().any(|e| file.to_lowercase().ends_with(e));
    !delivery.files.iter().any(is_work) && (has_any(&delivery.wording(), &list(QUOTE)) || delivery.amount.is_some())
}

/// A message beside the extras that it may be about, which its methods give by their place.
struct Message<'m> {
    entry: &'m Entry,
    text: &'m str,
    ledger: &'m Ledger<'m>,
    side: Option<Side>,
    among: Vec<&'m Extra>,
    /// For each of those, the words of its asking.
    topics: Vec<&'m BTreeSet<String>>,
}

impl<'m> Message<'m> {
    fn new(entry: &'m Entry, text: &'m str, ledger: &'m Ledger<'m>, among: Vec<&'m Extra>) -> Message<'m> {
        static WORDS: LazyLock<[BTreeSet<String>; 2]> = LazyLock::new(|| [ABOUT_ANY, "round note"].map(topics));
        let [general, rounds] = &*WORDS;
        let of_extra = |extra: &Extra| {
            let asks = extra.story.iter().filter(|told| told.is(Kind::Scope) && told.extras.len() < 2);
            // A reply to an ask often reminds the client of their rounds, which are another extra.
            let is_aside = |told: &Entry, word: &String| told.id != extra.first().id && rounds.contains(word);
            let words = asks.flat_map(|told| ledger.own_topics(told).into_iter().filter(|word| !is_aside(told, word)));
            words.filter(|word| !general.contains(word)).collect()
        };
        Message {
            entry,
            text,
            ledger,
            side: ledger.author_side(entry),
            topics: among.iter().map(|extra| extra.topics(of_extra)).collect(),
            among,
        }
    }

    fn all(&self) -> impl DoubleEndedIterator<Item = usize> {
        0..self.among.len()
    }

    fn is_linked(&self, place: usize) -> bool {
        self.among[place]
            .story
            .iter()
            .any(|told| self.entry.answers.contains(&told.id) || self.entry.closes.contains(&told.id))
    }

    /// Too short to be about anything but what it follows.
    fn is_short(&self) -> bool {
        self.text.split_whitespace().count() <= 14
    }

    fn is_recent(&self, place: usize) -> bool {
        days_between(self.among[place].latest().day(), self.entry.day()) <= 1
    }

    /// An extra belongs to one item, and what a vendor charges the studio to that vendor's chat.
    fn may_be_about(&self, place: usize) -> bool {
        let (entry, first) = (self.entry, self.among[place].first());
        let is_other_item = entry.sure && entry.item.is_some() && first.item.is_some() && !first.shares_item(entry);
        !is_other_item && (!self.has_vendor(place) || entry.id.chat() == first.id.chat())
    }

    fn has_vendor(&self, place: usize) -> bool {
        [self.entry, self.among[place].first()].iter().any(|one| one.audience == Audience::Vendor)
    }

    /// Whether it counts a round of notes, and the extra is other work.
    fn is_beside_rounds(&self, place: usize) -> bool {
        pattern!(
            NTH_ROUND,
            r"(?i)\b(?:(?:second|third|fourth|fifth|[2-9](?:nd|rd|th)) round|round (?:two|three|four|five|[2-9]))\b"
        );
        let extra = &self.among[place];
        extra.round.is_none()
            && NTH_ROUND.is_match(self.text)
            && !extra.story.iter().any(|told| told.is(Kind::Revision) || NTH_ROUND.is_match(&told.text))
    }

    /// Those that it replies to, or else those that were last spoken of in its chat, today or yesterday.
    fn in_question(&self, may_change_item: bool) -> Vec<usize> {
        let linked: Vec<usize> = self.all().filter(|&place| self.is_linked(place)).collect();
        let last_word = |place: usize| {
            let here = self.among[place].story.iter().rfind(|told| told.id.chat() == self.entry.id.chat());
            here.filter(|_| !self.is_beside_rounds(place))
                .filter(|told| {
                    days_between(told.day(), self.entry.day()) <= 1 && (may_change_item || self.may_be_about(place))
                })
                .map(|told| told.at)
        };
        let latest = self.all().filter_map(last_word).max();
        if linked.is_empty() {
            self.all().filter(|&place| latest.is_some() && last_word(place) == latest).collect()
        } else {
            linked
        }
    }

    /// Those that a text names, the likeliest first. Any but the first must be named in words of its own.
    fn named_in(&self, text: &str) -> Vec<usize> {
        let mut words = topics(text);
        let mut named: Vec<usize> = Vec::new();
        loop {
            let score = |place: usize| {
                let shared = self.topics[place].intersection(&words).count();
                let in_title = self.among[place]
                    .titled()
                    .and_then(|one| one.title.as_deref())
                    .is_some_and(|title| !topics(title).is_disjoint(&words));
                let is_near = self.is_recent(place) || self.among[place].first().shares_item(self.entry);
                let score = shared + usize::from(in_title) + usize::from(is_near && named.is_empty());
                (shared > 0 && (score > 1 || shared * 8 >= self.topics[place].len())).then_some((score, place))
            };
            let is_apart = |&at: &usize| !named.contains(&at) && (!self.has_vendor(at) || self.may_be_about(at));
            let Some((_, best)) = self.all().filter(is_apart).filter_map(score).max() else { return named };
            words.retain(|word| !self.topics[best].contains(word));
            named.push(best);
        }
    }

    /// Each extra that it says yes or no to. The first word on an extra counts.
    fn verdicts(&self) -> Vec<(ExtraState, usize)> {
        let all = sentences(self.text);
        let mut found: Vec<(ExtraState, usize)> = Vec::new();
        for (nth, sentence) in all.iter().enumerate() {
            let Some(state) = self.verdict_in(sentence) else {
                let left_out = self.left_out(sentence).filter(|place| found.iter().all(|(_, known)| known != place));
                found.extend(left_out.map(|place| (ExtraState::Declined, place)));
                continue;
            };
            let mut meant = self.named_in(sentence);
            if meant.is_empty() {
                // "Drop it" is about what was named just before, or else about what is on the table.
                meant = all[..nth]
                    .iter()
                    .rev()
                    .map(|before| self.named_in(before))
                    .find(|named| !named.is_empty())
                    .unwrap_or_default();
            }
            let must_be_named = has_any(sentence, &["without"])
                || sentence.to_lowercase().starts_with("no ")
                    && state == ExtraState::Declined
                    && !has_any(sentence, &list(NO));
            if meant.is_empty() && !must_be_named {
                let talks_money = [COST, PAYING, QUOTE, FREE].iter().any(|words| has_any(self.text, &list(words)));
                meant = self.in_question(talks_money);
                let is_quoted_for = |place: usize| {
                    self.among[place].quote.is_some() && self.among[place].first().shares_item(self.entry)
                };
                meant.retain(|&place| talks_money || is_quoted_for(place) || self.is_short() || self.is_linked(place));
            }
            // A yes that names an extra stands beside a no to a part of it.
            let is_yes_by_name = state == ExtraState::Approved && !self.named_in(sentence).is_empty();
            found.retain(|(earlier, place)| {
                !(is_yes_by_name && *earlier == ExtraState::Declined && meant.contains(place))
            });
            let new: Vec<usize> =
                meant.into_iter().filter(|place| found.iter().all(|(_, known)| known != place)).collect();
            found.extend(new.into_iter().map(|place| (state, place)));
        }
        found
    }

    /// Whether a yes to these extras leaves a part of one out.
    fn is_split(&self, approved: &[usize]) -> bool {
        let turns_down = |sentence: &str| {
            self.verdict_in(sentence) == Some(ExtraState::Declined)
                && self.named_in(sentence).iter().any(|place| approved.contains(place))
        };
        let is_among_several = self.among.len() > approved.len() && self.named_in(self.text).len() > approved.len();
        (has_any(self.text, &list(A_PART)) && !is_among_several) || sentences(self.text).into_iter().any(turns_down)
    }

    /// The extra that a client's decision names and ends by ruling out: "Keep the flat logo, no animation".
    fn left_out(&self, sentence: &str) -> Option<usize> {
        pattern!(RULES_OUT, r"(?i), no (\w+( \w+)?)[.!]?$");
        let is_clients = self.entry.is(Kind::Decision) && self.side == Some(Side::Client);
        let ruled_out = topics(&RULES_OUT.captures(sentence).filter(|_| is_clients)?[1]);
        let named = self.named_in(sentence);
        named.into_iter().find(|&place| self.may_be_about(place) && !self.topics[place].is_disjoint(&ruled_out))
    }

    fn verdict_in(&self, sentence: &str) -> Option<ExtraState> {
        pattern!(
            WILL_NOT,
            r"(?i)(\bnot|n['’]?t|\bnever) (be |to )?(go(ing)? ahead|proceed|do(ing)?|approve|need|afford|stretch)\b|^no(,|\.|( \w+){1,3}\.?$)"
        );
        pattern!(NO_TROUBLE, r"(?i)\bno (problem|worries|rush|pressure)\b");
        let (entry, said) = (self.entry, sayer(sentence));
        let says = |words| said(&list(words));
        // In a vendor's chat it is the studio that buys.
        let is_ours = self.side == Some(Side::Studio) && entry.audience != Audience::Vendor;
        let is_client = self.side == Some(Side::Client);
        let is_quoted = |place: usize| self.among[place].quote.is_some() && self.is_linked(place);
        let answers_quote = is_client && entry.kinds.is_empty() && self.is_short() && self.all().any(is_quoted);
        let is_plain =
            || !assent::is_hedged(self.text) && (!assent::has_denial(self.text) || says("no thanks, no thank you"));
        let decides = entry.is(Kind::Decision) || (answers_quote && is_plain());
        let is_about_money = says(QUOTE) || says(PAYING);
        let is_no = says(NO) || WILL_NOT.is_match(&NO_TROUBLE.replace_all(sentence, ""));

        if sentence.ends_with('?') {
            None
        } else if is_ours && says(FREE) && !says(NOT_FREE) {
            Some(ExtraState::Absorbed)
        } else if decides && has_any(self.text, &["just do the", "only do the"]) {
            Some(ExtraState::Approved)
        } else if is_no && (entry.is(Kind::Decision) || (decides && says("no thanks, no thank you"))) {
            Some(ExtraState::Declined)
        } else if is_no || says(NOT_YET) {
            None
        } else if is_ours {
            (decides && (says(BILLED) || (says(YES) && is_about_money))).then_some(ExtraState::Approved)
        } else {
            let is_yes = (decides && (says(YES) || says(PAYING))) || (entry.is(Kind::Approval) && is_about_money);
            (is_yes || (is_client && says(ACCEPTS) && says(COST))).then_some(ExtraState::Approved)
        }
    }

    /// Whether it gives the client a price.
    fn is_offer(&self, is_quote: bool) -> bool {
        let entry = self.entry;
        let has_client_chat = self.ledger.config.has_client_chat(entry.project.as_deref());
        let is_for_client =
            entry.audience == Audience::Client || (entry.audience == Audience::Internal && !has_client_chat);
        let is_about_price = entry.is(Kind::Scope)
            || entry.kinds.is_empty()
            || has_any(self.text, &list(QUOTE))
            || has_any(self.text, &list(COST));
        let is_theirs = matches!(self.side, Some(Side::Client | Side::Vendor));
        // A bill for the job itself prices no extra.
        let is_bill = has_any(self.text, &["invoice"]) && !entry.is(Kind::Scope) && self.named_in(self.text).is_empty();
        is_for_client && !is_theirs && !is_bill && (is_quote || (entry.amount.is_some() && is_about_price))
    }

    fn extras_meant(&self, state: Option<ExtraState>) -> Vec<usize> {
        let entry = self.entry;
        let is_about_paper = state.is_some() || entry.is(Kind::Scope) || entry.is(Kind::Request);
        if is_about_paper && self.among.len() > 1 && has_any(self.text, &list(ALL_OF_THEM)) {
            return self.all().collect();
        }
        let mut named = self.named_in(&format!("{} {}", self.text, entry.files.join(" ")));
        let linked: Vec<usize> = self.all().filter(|&place| self.is_linked(place)).collect();
        if entry.is(Kind::Scope) && self.side == Some(Side::Client) {
            // A second ask by the client is another extra, unless it names the same thing.
            let title = topics(entry.title.as_deref().unwrap_or_default());
            let is_same =
                |place: &usize| !title.is_empty() && title.is_subset(self.topics[*place]) && self.may_be_about(*place);
            return linked.into_iter().chain(named.into_iter().filter(is_same)).take(1).collect();
        }
        if state.is_none() && !entry.is(Kind::Scope) {
            // Talk of its price keeps an extra from lapsing.
            let talks_money = entry.amount.is_some() || has_any(self.text, &list(QUOTE));
            let is_chase =
                entry.is(Kind::Request) && entry.audience == Audience::Client && self.side == Some(Side::Studio);
            let promises_quote = entry.is(Kind::Commitment)
                && (talks_money || has_any(self.text, &list(COST)) || has_any(self.text, &["number", "figure"]));
            named.extend(self.in_question(false).into_iter().filter(|_| promises_quote));
            let about = named
                .into_iter()
                .filter(|&place| self.may_be_about(place) && (talks_money || is_chase || promises_quote));
            let is_priced = |_: &usize| entry.amount.is_none() || entry.is_remark() || entry.is(Kind::Delivery);
            return linked.into_iter().filter(|_| entry.is_remark()).chain(about).filter(is_priced).take(1).collect();
        }
        let is_offer = state == Some(ExtraState::Quoted) && entry.is(Kind::Delivery);
        if is_offer {
            // A quote lists what it covers, so one word that only one ask has is enough.
            let words = topics(self.text);
            let is_only_in =
                |place: usize, word: &String| self.all().all(|at| (at == place) == self.topics[at].contains(word));
            let is_listed = |&place: &usize| {
                self.among[place].state == ExtraState::Asked && words.iter().any(|word| is_only_in(place, word))
            };
            named.extend(self.all().filter(|place| !named.contains(place)).filter(is_listed).collect::<Vec<_>>());
        }
        named.retain(|&place| {
            if is_offer { self.among[place].first().audience != Audience::Vendor } else { self.may_be_about(place) }
        });
        // An ask that the studio points out is new, unless it answers one that was just made.
        let is_just_made = |&place: &usize| {
            let latest = self.among[place].latest();
            !entry.is(Kind::Scope)
                || (latest.author != entry.author && (self.is_linked(place) || latest.day() == entry.day()))
        };
        let shared = |place: usize| self.topics[place].intersection(&topics(self.text)).count();
        named.retain(|&place| !entry.is(Kind::Scope) || self.is_recent(place) || shared(place) > 1);
        let mut meant: Vec<usize> =
            linked.iter().copied().chain(named.into_iter().filter(|place| !linked.contains(place))).collect();
        if meant.is_empty() {
            meant = self.in_question(false).into_iter().filter(is_just_made).collect();
        }
        if meant.is_empty() && entry.is(Kind::Scope) {
            let is_same = |&place: &usize| {
                self.is_recent(place)
                    && self.among[place].first().shares_item(entry)
                    && self.among[place].first().author != entry.author
            };
            meant.extend(self.all().rfind(is_same).filter(|_| entry.audience == Audience::Internal));
        }
        // With one extra waiting for its quote, a quote is for that.
        let asked: Vec<usize> = self
            .all()
            .filter(|&place| self.among[place].state == ExtraState::Asked && self.may_be_about(place))
            .collect();
        if meant.is_empty() && !entry.is(Kind::Scope) && asked.len() == 1 { asked } else { meant }
    }
}
