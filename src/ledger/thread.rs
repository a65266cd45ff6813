//! Something that is owed, from the entry that opens it to its end.

use super::EntryRef;
use crate::model::{Audience, By, Date, Entry, Id, Kind, add_days};

/// A request, commitment, deadline or blocker, with its repeats.
#[derive(Clone, Debug)]
pub struct Thread {
    /// Never empty.
    pub chain: Vec<EntryRef>,
    /// The kinds of the whole chain. Once an entry of it is sure, the guesses add nothing to these or to its date.
    pub kinds: Vec<Kind>,
    /// The latest date in the chain, or the one that a person moved it to.
    pub due: Option<Date>,
    /// The first entry that says that it closes it. That is not always its [`Thread::end`].
    pub closed_by: Option<EntryRef>,
    /// What every verdict goes by.
    pub end: Option<End>,
    /// A guess that it has ended.
    pub doubted_end: Option<EntryRef>,
    /// The latest reply that did not close it.
    pub last_word: Option<EntryRef>,
    /// Whether it asks for an item to be made, and whoever makes it has answered.
    pub(super) is_acknowledged_brief: bool,
    /// For a guess at a new date, the thread of the deadline that it may move.
    pub(super) stands_for: Option<usize>,
    /// Who replied, where whom it waits on was only a guess among their colleagues.
    pub(super) taken_up_by: Option<String>,
    pub(super) touched: Date,
    /// Its first entry in the studio's ledger, which a client's may lack.
    pub(super) known_as: Id,
    /// The day of its latest entry there.
    pub(super) raised_on: Date,
    /// Whether a person has labelled, confirmed or moved any of it.
    pub(super) is_vouched_for: bool,
}

/// How and when a thread or a deadline ended.
#[derive(Clone, Debug, Hash)]
pub struct End {
    /// The evidence.
    pub entry: EntryRef,
    /// Absent where it is known that it ended, and not when.
    pub on: Option<Date>,
    /// Whether it was called off.
    pub is_dropped: bool,
}

impl End {
    pub(super) fn by(entry: &EntryRef) -> End {
        let is_dropped = entry.kinds == [Kind::Decision] || entry.state.as_deref() == Some("dropped");
        let is_undated = entry.id.is_hand() && entry.kinds.is_empty();
        End { entry: entry.clone(), on: entry.on.or((!is_undated).then(|| entry.day())), is_dropped }
    }

    /// The day by which it had ended.
    pub fn day(&self) -> Date {
        self.on.unwrap_or_else(|| self.entry.day())
    }

    /// Whether it came after an entry.
    pub fn follows(&self, entry: &Entry) -> bool {
        (self.day(), self.entry.at) > (entry.day(), entry.at)
    }
}

impl Thread {
    pub(super) fn open(entry: EntryRef) -> Thread {
        Thread {
            kinds: entry.kinds.clone(),
            due: entry.due,
            touched: entry.day(),
            known_as: entry.id.clone(),
            raised_on: entry.day(),
            is_vouched_for: !entry.by.is_guess(),
            chain: vec![entry],
            closed_by: None,
            end: None,
            doubted_end: None,
            last_word: None,
            is_acknowledged_brief: false,
            stands_for: None,
            taken_up_by: None,
        }
    }

    pub(super) fn repeat(&mut self, entry: EntryRef) {
        if entry.sure && entry.opens() && !self.is_sure() {
            (self.kinds, self.due) = (Vec::new(), None);
        }
        if entry.sure || !self.is_sure() {
            let new: Vec<Kind> = entry.kinds.iter().copied().filter(|&kind| !self.is(kind)).collect();
            self.kinds.extend(new);
            self.due = entry.due.or(self.due);
        }
        if entry.sure {
            (self.end, self.doubted_end) = (None, None);
        }
        self.is_vouched_for |= !entry.by.is_guess();
        (self.touched, self.raised_on) = (entry.day(), entry.day());
        self.chain.push(entry);
    }

    pub fn first(&self) -> &Entry {
        &self.chain[0]
    }

    pub fn latest(&self) -> &Entry {
        &self.chain[self.chain.len() - 1]
    }

    /// The sure entries, or all if there is none.
    fn trusted(&self) -> impl Iterator<Item = &Entry> {
        let is_sure = self.is_sure();
        self.chain.iter().map(|entry| &**entry).filter(move |entry| entry.sure == is_sure)
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.kinds.contains(&kind)
    }

    /// Whether it waits on someone other than its author.
    pub fn waits(&self) -> bool {
        self.kinds.iter().any(|kind| kind.waits())
    }

    /// Whether a later entry can still close it: no link has, or it is owed all the same.
    pub fn is_live(&self) -> bool {
        self.closed_by.is_none() || self.end.is_none()
    }

    /// A brief that was acknowledged is work in hand, and no wait, until someone has to chase it.
    pub fn is_in_hand(&self) -> bool {
        self.is_acknowledged_brief && self.trusted().count() == 1
    }

    /// Work in hand is waited for only if it has a date.
    pub fn is_waited_for(&self) -> bool {
        !self.is_in_hand() || self.due.is_some()
    }

    pub fn project(&self) -> Option<&str> {
        self.chain.iter().find_map(|entry| entry.project.as_deref())
    }

    /// A doubtful guess at what a chase is about does not say what was first asked for.
    pub fn item(&self) -> Option<&str> {
        let later = self.chain[1..].iter().filter(|entry| !entry.item_unsure);
        self.chain[..1].iter().chain(later).find_map(|entry| entry.item.as_deref())
    }

    /// A chase often asks for something else, such as a name to ring, so its title counts only if a person gave it.
    pub fn titled(&self) -> Option<&Entry> {
        let by_hand = self.chain.iter().rev().filter(|entry| entry.by == By::Hand);
        // An extra's title is that of the work, while what is promised along with it is a price.
        let first = self.chain[..1].iter().filter(|first| !(first.is(Kind::Scope) && self.is_promise()));
        by_hand.chain(first).find(|entry| entry.title.is_some()).map(|entry| &**entry)
    }

    pub fn title(&self) -> Option<&str> {
        self.titled()?.title.as_deref()
    }

    /// Who it waits on. A chase may be put to someone else, but the debt stays with the first who was asked.
    pub fn to(&self) -> Option<&str> {
        self.taken_up_by.as_deref().or_else(|| self.chain.iter().find_map(|entry| entry.to.as_deref()))
    }

    /// Who must act: the one asked, or the one who promised.
    pub fn owner(&self) -> Option<&str> {
        self.to().or((self.is(Kind::Commitment) && !self.waits()).then_some(&self.first().author))
    }

    /// One sure entry is enough.
    pub fn is_sure(&self) -> bool {
        self.chain.iter().any(|entry| entry.sure)
    }

    pub fn is_promise(&self) -> bool {
        self.is(Kind::Commitment) && !self.waits() && !self.is(Kind::Deadline)
    }

    /// The entry that first said that work had stopped.
    pub fn stopped(&self) -> Option<&Entry> {
        self.trusted().find(|entry| entry.is(Kind::Blocker))
    }

    /// How often it was asked for again. Saying once more that work is blocked is not asking, and nor is asking a
    /// colleague how things stand with an outsider.
    pub fn times_chased(&self) -> usize {
        let is_heard = |entry: &Entry| entry.audience != Audience::Internal || self.first().audience == entry.audience;
        self.trusted().filter(|entry| entry.is(Kind::Request) && entry.id != self.first().id && is_heard(entry)).count()
    }

    /// The day from which nobody has replied.
    pub fn unanswered_since(&self) -> Date {
        self.last_word.as_deref().unwrap_or(self.first()).day()
    }

    /// The first day on which it is both untouched for `lapse_days` and past any due date.
    pub fn lapses_on(&self, lapse_days: u32) -> Date {
        let untouched = add_days(self.touched.max(self.unanswered_since()), lapse_days.into());
        // A date that is further off than that is shown as missed for a day before it goes.
        self.due.map_or(untouched, |due| untouched.max(add_days(due, 2)))
    }

    pub fn until(&self) -> Option<Date> {
        self.end.as_ref().map(End::day)
    }

    /// Everything that its entries say.
    pub fn wording(&self) -> String {
        self.chain.iter().map(|entry| entry.wording()).collect::<Vec<_>>().join(" ")
    }

    pub fn shares_item(&self, other: &Thread) -> bool {
        self.item().is_some() && self.item() == other.item() && self.project() == other.project()
    }
}
