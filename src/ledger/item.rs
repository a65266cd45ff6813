//! What happened to each deliverable: its rounds, its state, and whether a client owes an answer on it.

use super::{EntryRef, Extra, Ledger, Thread, index::item_of};
use crate::model::{Audience, Date, Entry, Id, Kind, Side, WorkStage};

/// All that is known of one item.
#[derive(Clone, Debug)]
pub struct ItemLog {
    /// The first entry about it.
    pub briefed: EntryRef,
    /// Whether that one has turned out to be about something else, so that the next takes its place.
    pub(super) is_misbriefed: bool,
    /// The first request about it in each chat, if that came before any work was shown or is put to a vendor.
    pub(super) briefs: Vec<Id>,
    /// Whether it has come up with the client. Until then, what a vendor makes is the studio's to accept.
    pub(super) is_clients: bool,
    pub rounds: Rounds,
    pub client_rounds: Rounds,
    /// Its dates in order, without restatements.
    pub dates: Vec<Date>,
    pub state: ItemState,
    /// The entry that put it in that state.
    pub state_since: EntryRef,
    /// The latest work that was shown, and the latest version number seen on any.
    pub shown: Option<EntryRef>,
    pub version: Option<String>,
    /// The latest delivery or sign-off that did not pass between the studio and the client, unless notes or a stop followed.
    pub in_house: Option<EntryRef>,
    /// A client's notes on work that was not seen to be shown, which are therefore no round.
    pub stray_notes: Option<EntryRef>,
    /// Who a person said has the ball, until the state next changes.
    pub ball: Option<String>,
    pub item_type: Option<Box<str>>,
}

/// A round is a revision that has had a delivery since the last round.
#[derive(Clone, Debug, Default)]
pub struct Rounds {
    pub notes: Vec<EntryRef>,
    /// In a narrowed ledger, whether one was left out as a doubtful guess.
    pub may_have_more: bool,
    pub(super) shown: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ItemState {
    InProgress,
    InReview,
    ChangesAsked,
    Approved,
    /// Handed over after its approval.
    Delivered,
    /// Taken off the trackers by hand.
    Dropped,
    /// Whatever else a person typed.
    Typed(String),
}

/// Work that a client was shown and has not answered.
#[derive(Clone, Debug)]
pub struct Showing {
    pub entry: EntryRef,
    pub version: Option<String>,
    pub last_word: Option<EntryRef>,
}

/// What passes between the studio and its client about an item.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    Shown,
    Approved,
    SentBack,
}

/// What an entry means for its item, judged before the item's log changes.
struct Effect {
    /// Its author's.
    side: Option<Side>,
    /// A quote for an extra, or the answer to one, which says nothing about the item itself.
    is_paperwork: bool,
    /// Whether it passes between the studio and the client, and is no paperwork.
    counts: bool,
    /// Whether the studio shows work with it.
    shows: bool,
    /// Whether the client approves work with it, or sends work back.
    judges: bool,
    /// Whether it closes a deadline, or closes a request and names no version.
    was_owed: bool,
    /// The state that an item in progress takes from a deadline that was met with nothing shown to the client.
    state_if_unshown: Option<ItemState>,
}

impl Effect {
    fn step(&self, entry: &Entry) -> Option<Step> {
        if self.judges {
            Some(if entry.is(Kind::Revision) { Step::SentBack } else { Step::Approved })
        } else {
            self.shows.then_some(Step::Shown)
        }
    }
}

impl Rounds {
    fn see(&mut self, entry: &EntryRef) {
        if entry.is(Kind::Revision) && self.shown {
            self.notes.push(entry.clone());
            self.shown = false;
        }
        self.shown |= entry.is(Kind::Delivery);
    }

    pub fn count(&self) -> usize {
        self.notes.len()
    }

    /// Whether any work has been shown.
    pub fn has_begun(&self) -> bool {
        self.shown || !self.notes.is_empty()
    }
}

impl serde::Serialize for ItemState {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.name())
    }
}

impl ItemState {
    pub const KNOWN: [ItemState; 6] =
        [Self::InProgress, Self::InReview, Self::ChangesAsked, Self::Approved, Self::Delivered, Self::Dropped];

    pub fn name(&self) -> &str {
        match self {
            ItemState::InProgress => "in progress",
            ItemState::InReview => "in review",
            ItemState::ChangesAsked => "changes asked",
            ItemState::Approved => "approved",
            ItemState::Delivered => "delivered",
            ItemState::Dropped => "dropped",
            ItemState::Typed(state) => state,
        }
    }

    pub fn typed(state: &str) -> ItemState {
        let known = ItemState::KNOWN.into_iter().find(|known| known.name().eq_ignore_ascii_case(state));
        known.unwrap_or(ItemState::Typed(state.to_owned()))
    }

    pub fn is_finished(&self) -> bool {
        matches!(self, ItemState::Approved | ItemState::Delivered | ItemState::Dropped)
    }
}

impl ItemLog {
    pub(super) fn new(entry: &EntryRef) -> ItemLog {
        ItemLog {
            briefed: entry.clone(),
            is_misbriefed: false,
            briefs: Vec::new(),
            is_clients: false,
            rounds: Rounds::default(),
            client_rounds: Rounds::default(),
            dates: Vec::new(),
            state: ItemState::InProgress,
            state_since: entry.clone(),
            shown: None,
            version: None,
            in_house: None,
            stray_notes: None,
            ball: None,
            item_type: None,
        }
    }

    pub(super) fn add_date(&mut self, date: Date) {
        if self.dates.last() != Some(&date) {
            self.dates.push(date);
        }
    }

    fn enter(&mut self, state: ItemState, entry: &EntryRef) {
        (self.state, self.state_since, self.ball) = (state, entry.clone(), None);
    }

    fn see_brief(&mut self, entry: &EntryRef, side: Option<Side>) {
        if std::mem::take(&mut self.is_misbriefed) {
            self.briefed = entry.clone();
        }
        let is_first_in_chat = self.briefs.iter().all(|brief| brief.chat() != entry.id.chat());
        let is_new_work = self.shown.is_none() || (entry.audience == Audience::Vendor && side == Some(Side::Studio));
        if entry.is(Kind::Request) && entry.repeats.is_none() && is_first_in_chat && is_new_work {
            self.briefs.push(entry.id.clone());
        }
    }

    fn see_in_house(&mut self, entry: &EntryRef, effect: &Effect) {
        let is_made = entry.is(Kind::Delivery) && effect.side != Some(Side::Client) && !effect.is_paperwork;
        if is_made || [Kind::Approval, Kind::Revision, Kind::Blocker].iter().any(|&kind| entry.is(kind)) {
            let is_done = (is_made || entry.is(Kind::Approval)) && entry.sure && !effect.counts && !entry.is_draft();
            self.in_house = is_done.then(|| entry.clone());
        }
    }

    /// For an entry in a client's chat. Returns which round of their notes it is, if it is one.
    fn see_clients(&mut self, entry: &EntryRef, effect: &Effect) -> Option<usize> {
        self.is_clients = true;
        self.client_rounds.see(entry);
        if effect.judges && entry.is(Kind::Revision) && self.client_rounds.notes.is_empty() {
            self.stray_notes = Some(entry.clone());
        }
        let is_round = self.client_rounds.notes.last().is_some_and(|last| last.id == entry.id);
        is_round.then(|| self.client_rounds.count())
    }

    fn see_vendors(&mut self, entry: &EntryRef, side: Option<Side>) {
        match side {
            Some(Side::Studio) if entry.is(Kind::Revision) => self.enter(ItemState::ChangesAsked, entry),
            Some(Side::Studio) if entry.is(Kind::Approval) && !entry.is_draft() => {
                self.enter(ItemState::Approved, entry)
            }
            _ if entry.is(Kind::Delivery) && self.state == ItemState::ChangesAsked => {
                self.enter(ItemState::InProgress, entry)
            }
            _ => {}
        }
    }

    fn see_date(&mut self, entry: &Entry) {
        if let Some(due) = entry.due.filter(|_| entry.is(Kind::Deadline) && (entry.sure || self.dates.is_empty())) {
            self.add_date(due);
        }
    }

    /// Takes the state, the ball and the type that a person gave to the item itself.
    fn see_by_hand(&mut self, entry: &EntryRef) {
        if entry.id.is_hand() && !entry.opens() && !entry.is(Kind::Scope) && entry.closes.is_empty() {
            if let Some(state) = &entry.state {
                self.enter(ItemState::typed(state), entry);
            }
            self.ball = entry.to.clone().or(self.ball.take());
            self.item_type = entry.item_type.clone().or(self.item_type.take());
        }
    }

    /// After an approval, the same version again, the final, or what meets a deadline or a request, is the handover.
    fn show(&mut self, entry: &EntryRef, was_owed: bool) {
        let version = entry.version();
        let is_new_work = version.is_some() && version != self.version || version.is_none() && !entry.files.is_empty();
        let is_approved = matches!(self.state, ItemState::Approved | ItemState::Delivered)
            && self.state_since.audience == entry.audience
            || self.state_since.id.is_hand() && self.state.is_finished();
        let is_handover = is_approved && (was_owed || !is_new_work || entry.stage == Some(WorkStage::Final));
        self.enter(if is_handover { ItemState::Delivered } else { ItemState::InReview }, entry);
        self.version = version.or(self.version.take());
        self.shown = Some(entry.clone());
    }
}

impl Ledger<'_> {
    /// An item's first entry that was only a guess gives way once its end is about another item.
    fn check_briefs(&mut self, end: &Entry) {
        let begun = end.closes.iter().filter_map(|id| Some(self.thread(id)?.chain[0].clone()));
        for first in begun.filter(|first| first.item_unsure && end.has_other_item(first)).collect::<Vec<_>>() {
            if let Some(log) = first.item.clone().and_then(|item| self.items.get_mut(&(first.project.clone(), item))) {
                log.is_misbriefed |= log.briefed.id == first.id;
            }
        }
    }

    /// Brings the entry's item, and the work that awaits review, up to date.
    pub(super) fn track_item(&mut self, entry: &EntryRef) -> Option<Step> {
        self.check_briefs(entry);
        let effect = self.effect_of(entry);
        let step = effect.step(entry);
        let mut awaits_review = effect.shows && !entry.files.is_empty();
        let mut round = None;
        if let Some(key) = item_of(entry).filter(|_| !entry.is_remark()) {
            let log = self.items.entry(key).or_insert_with(|| ItemLog::new(entry));
            log.see_brief(entry, effect.side);
            log.rounds.see(entry);
            log.see_in_house(entry, &effect);
            if entry.audience == Audience::Client {
                round = log.see_clients(entry, &effect);
            } else if entry.audience == Audience::Vendor && !log.is_clients && !effect.is_paperwork {
                log.see_vendors(entry, effect.side);
            }
            log.see_date(entry);
            match (step, &effect.state_if_unshown) {
                (Some(Step::SentBack), _) => log.enter(ItemState::ChangesAsked, entry),
                (Some(Step::Approved), _) => log.enter(ItemState::Approved, entry),
                (Some(Step::Shown), _) => {
                    log.show(entry, effect.was_owed);
                    awaits_review = log.state == ItemState::InReview;
                }
                (None, Some(state)) if log.state == ItemState::InProgress => log.enter(state.clone(), entry),
                (None, _) => {}
            }
            log.see_by_hand(entry);
        }
        if let Some(round) = round {
            self.add_round_if_extra(entry, round);
        }
        self.answer_showings(entry, &effect);
        // What the client asked for and got, such as an answer or a schedule, needs no review unless it is an item.
        let is_work = || entry.item.is_some() || entry.version().is_some() || entry.closes.is_empty();
        if awaits_review && entry.audience == Audience::Client && is_work() {
            self.showings.push(Showing { entry: entry.clone(), version: entry.version(), last_word: None });
        }
        step
    }

    fn effect_of(&self, entry: &Entry) -> Effect {
        let side = self.author_side(entry);
        let is_paperwork = entry.state.is_some() && !entry.id.is_hand();
        let counts = !is_paperwork && self.passes_between_studio_and_client(entry);
        let is_our_delivery = side != Some(Side::Client) && side != Some(Side::Vendor) && entry.is(Kind::Delivery);
        let is_theirs = entry.id.is_hand() || entry.audience != Audience::Client || side != Some(Side::Studio);
        let closed = || entry.closes.iter().filter_map(|id| self.thread(id));
        let is_owed =
            |thread: &Thread| thread.is(Kind::Deadline) || (thread.is(Kind::Request) && entry.version().is_none());
        let is_final = |thread: &Thread| {
            self.deadline_of(thread).is_some_and(|one| {
                !one.is_for_draft() && one.first().entry.audience != Audience::Internal && one.end.is_some()
            })
        };
        // What the client owed by a date is something that the item needs, and not the item.
        let is_met = |thread: &&Thread| {
            let is_clients = thread.to().and_then(|person| self.config.side(person)) == Some(Side::Client);
            thread.is(Kind::Deadline) && !is_clients && thread.end.as_ref().is_some_and(|end| !end.is_dropped)
        };
        // The finished work can go to a printer or a venue, and the client never sees it pass.
        let state_if_unshown = if is_our_delivery && closed().any(is_final) {
            Some(ItemState::Delivered)
        } else if entry.id.is_hand() {
            let met = closed().find(is_met);
            met.map(|thread| if thread.first().is_draft() { ItemState::InReview } else { ItemState::Delivered })
        } else {
            None
        };
        Effect {
            side,
            is_paperwork,
            counts,
            shows: counts && is_our_delivery && !self.only_reports(entry),
            judges: counts && is_theirs && (entry.is(Kind::Approval) || entry.is(Kind::Revision)),
            was_owed: closed().any(is_owed),
            state_if_unshown,
        }
    }

    /// A round of a client's notes beyond the allowance is an extra, unless it is part of one already.
    fn add_round_if_extra(&mut self, notes: &EntryRef, round: usize) {
        let included = notes.project.as_deref().and_then(|id| self.config.project(id)?.rounds_included);
        if included.is_some_and(|most| round > most as usize) && notes.sure && !self.extras_of.contains_key(&notes.id) {
            self.add_extra(Extra::new(notes, Some(round)));
        }
    }

    /// Takes out the showings that an entry ends, and keeps it as the last word on those that it only replies to.
    fn answer_showings(&mut self, entry: &EntryRef, effect: &Effect) {
        let settles = effect.judges || effect.shows || (entry.id.is_hand() && entry.state.is_some());
        let is_client = effect.side == Some(Side::Client);
        let may_answer = settles || is_client || !entry.answers.is_empty() || !entry.closes.is_empty();
        if !may_answer {
            return;
        }
        self.showings.retain_mut(|showing| {
            let shown = &showing.entry;
            let is_answered = entry.answers.contains(&shown.id);
            if is_answered {
                showing.last_word = Some(entry.clone());
            }
            let is_over = match shown.item {
                Some(_) => (settles || (is_client && entry.is(Kind::Decision))) && shown.shares_item(entry),
                // With no item to go by, any word from the client in that chat may be the answer.
                None => is_answered || (is_client && shown.id.chat() == entry.id.chat()),
            };
            (!is_over && !entry.closes.contains(&shown.id)) || shown.id == entry.id
        });
    }

    /// Once an item's deadlines are met, a word on it with no file, link or version shows nothing new.
    fn only_reports(&self, entry: &Entry) -> bool {
        let mut deadlines =
            item_of(entry).and_then(|key| self.index.deadlines_on.get(&key)).into_iter().flatten().peekable();
        let is_over = |&place: &usize| {
            let deadline = &self.deadlines[place];
            deadline.sent_back.is_none() && deadline.end.as_ref().is_some_and(|end| end.entry.id != entry.id)
        };
        let log = entry.item.as_deref().and_then(|item| self.item(entry.project.as_deref(), item));
        let has_work = !entry.files.is_empty() || entry.text.contains("://") || entry.version().is_some();
        !has_work
            && log.is_some_and(|log| log.state != ItemState::ChangesAsked)
            && deadlines.peek().is_some()
            && deadlines.all(is_over)
    }

    /// A vendor's sign-off or a draft shown in-house is not the item's. A project with no client chat has only its own.
    fn passes_between_studio_and_client(&self, entry: &Entry) -> bool {
        match entry.audience {
            Audience::Client => true,
            Audience::Vendor => false,
            Audience::Internal => entry.id.is_hand() || !self.config.has_client_chat(entry.project.as_deref()),
        }
    }
}
