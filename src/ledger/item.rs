//! What happened to each deliverable: its rounds, its state, and whether a client owes an answer on it.

use super::{EntryRef, Extra, Ledger, Thread, index::item_of};
use crate::model::{Audience, Date, Entry, Id, Kind, Side, WorkStage};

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

    pub(super) fn track_item(&mut self, entry: &EntryRef) -> Option<Step> {
        self.check_briefs(entry);
        // A quote for an extra, or the answer to one, says nothing about the item itself.
        let is_paperwork = entry.state.is_some() && !entry.id.is_hand();
        let side = self.author_side(entry);
        let counts = !is_paperwork && self.passes_between_studio_and_client(entry);
        let is_ours = side != Some(Side::Client) && side != Some(Side::Vendor);
        let is_theirs = entry.id.is_hand() || entry.audience != Audience::Client || side != Some(Side::Studio);
        let shows = counts && is_ours && entry.is(Kind::Delivery) && !self.only_reports(entry);
        let judges = counts && is_theirs && (entry.is(Kind::Approval) || entry.is(Kind::Revision));
        let is_owed =
            |thread: &Thread| thread.is(Kind::Deadline) || (thread.is(Kind::Request) && entry.version().is_none());
        let was_owed = entry.closes.iter().filter_map(|id| self.thread(id)).any(is_owed);
        // The finished work can go to a printer or a venue, and the client never sees it pass.
        let is_final = |thread: &Thread| {
            self.deadline_of(thread).is_some_and(|one| {
                !one.is_for_draft() && one.first().entry.audience != Audience::Internal && one.end.is_some()
            })
        };
        let goes_elsewhere =
            is_ours && entry.is(Kind::Delivery) && entry.closes.iter().filter_map(|id| self.thread(id)).any(is_final);
        let is_met =
            |thread: &Thread| thread.is(Kind::Deadline) && thread.end.as_ref().is_some_and(|end| !end.is_dropped);
        let met_by_hand =
            entry.closes.iter().filter_map(|id| self.thread(id)).find(|thread| entry.id.is_hand() && is_met(thread));
        let met_by_hand = met_by_hand
            .map(|thread| if thread.first().is_draft() { ItemState::InReview } else { ItemState::Delivered });
        let mut awaits_review = shows && !entry.files.is_empty();

        let included = entry.project.as_deref().and_then(|id| self.config.project(id)?.rounds_included);
        let mut extra_round = None;
        if let Some(item) = entry.item.as_ref().filter(|_| !entry.is_remark()) {
            let log = self.items.entry((entry.project.clone(), item.clone())).or_insert_with(|| ItemLog::new(entry));
            if std::mem::take(&mut log.is_misbriefed) {
                log.briefed = entry.clone();
            }
            let is_first_in_chat = log.briefs.iter().all(|brief| brief.chat() != entry.id.chat());
            let is_new_work = log.shown.is_none() || (entry.audience == Audience::Vendor && side == Some(Side::Studio));
            if entry.is(Kind::Request) && entry.repeats.is_none() && is_first_in_chat && is_new_work {
                log.briefs.push(entry.id.clone());
            }
            log.rounds.see(entry);
            let is_made = entry.is(Kind::Delivery) && side != Some(Side::Client) && !is_paperwork;
            if is_made || [Kind::Approval, Kind::Revision, Kind::Blocker].iter().any(|&kind| entry.is(kind)) {
                let is_done = (is_made || entry.is(Kind::Approval)) && entry.sure && !counts && !entry.is_draft();
                log.in_house = is_done.then(|| entry.clone());
            }
            if entry.audience == Audience::Client {
                log.is_clients = true;
                log.client_rounds.see(entry);
                if judges && entry.is(Kind::Revision) && log.client_rounds.notes.is_empty() {
                    log.stray_notes = Some(entry.clone());
                }
                let round = log.client_rounds.notes.last().filter(|last| last.id == entry.id);
                extra_round = round
                    .map(|_| log.client_rounds.count())
                    .filter(|&nth| included.is_some_and(|most| nth > most as usize));
            } else if entry.audience == Audience::Vendor && !log.is_clients && !is_paperwork {
                log.see_vendors(entry, side);
            }
            if let Some(due) = entry.due.filter(|_| entry.is(Kind::Deadline) && (entry.sure || log.dates.is_empty())) {
                log.add_date(due);
            }
            if judges && entry.is(Kind::Revision) {
                log.enter(ItemState::ChangesAsked, entry);
            } else if judges {
                log.enter(ItemState::Approved, entry);
            } else if shows {
                log.show(entry, was_owed);
                awaits_review = log.state == ItemState::InReview;
            } else if goes_elsewhere && log.state == ItemState::InProgress {
                log.enter(ItemState::Delivered, entry);
            } else if let Some(state) = met_by_hand.filter(|_| log.state == ItemState::InProgress) {
                log.enter(state, entry);
            }
            if entry.id.is_hand() && !entry.opens() && !entry.is(Kind::Scope) && entry.closes.is_empty() {
                if let Some(state) = &entry.state {
                    log.enter(ItemState::typed(state), entry);
                }
                log.ball = entry.to.clone().or(log.ball.take());
                log.item_type = entry.item_type.clone().or(log.item_type.take());
            }
        }

        if extra_round.is_some() && entry.sure && !self.extras_of.contains_key(&entry.id) {
            self.add_extra(Extra::new(entry, extra_round));
        }

        let settles = judges || shows || (entry.id.is_hand() && entry.state.is_some());
        let is_client = side == Some(Side::Client);
        let may_answer = settles || is_client || !entry.answers.is_empty() || !entry.closes.is_empty();
        let stays = |showing: &mut Showing| {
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
            shown.id == entry.id || !is_over && !entry.closes.contains(&shown.id)
        };
        if may_answer {
            self.showings.retain_mut(stays);
        }
        // What the client asked for and got, such as an answer or a schedule, needs no review unless it is an item.
        let is_work = || entry.item.is_some() || entry.version().is_some() || entry.closes.is_empty();
        if awaits_review && entry.audience == Audience::Client && is_work() {
            self.showings.push(Showing { entry: entry.clone(), version: entry.version(), last_word: None });
        }
        if judges {
            Some(if entry.is(Kind::Revision) { Step::SentBack } else { Step::Approved })
        } else {
            shows.then_some(Step::Shown)
        }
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
