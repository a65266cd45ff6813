//! What showing an item to its client, and their verdict, do to its deadlines.

use super::{Deadline, End, EntryRef, Ledger, deadline::SentBack, index::item_of, item::Step};
use crate::model::{Audience, By, Date, Entry, Kind, Side, WorkStage, days_between};

/// So many of an item's latest deadlines are looked at.
const LATEST: usize = 8;

impl Ledger<'_> {
    fn deadlines_on(&self, entry: &Entry) -> Vec<usize> {
        let places = item_of(entry).and_then(|key| self.index.deadlines_on.get(&key)).into_iter().flatten();
        // What a vendor owes, or is owed, is not the client's to judge.
        let is_judged = |place: &usize| self.deadlines[*place].first().entry.audience != Audience::Vendor;
        places.rev().take(LATEST).copied().filter(is_judged).collect()
    }

    pub(super) fn weigh(&mut self, entry: &EntryRef, step: Step) {
        if !entry.sure {
            return;
        }
        for place in self.deadlines_on(entry) {
            match step {
                Step::Shown => self.on_showing(place, entry),
                Step::Approved => self.on_approval(place, entry),
                Step::SentBack => self.on_notes(place, entry),
            }
        }
        if step != Step::Shown {
            self.end_asks_for_review(entry);
        }
    }

    /// Its link has closed a deadline that is owed all the same, so no reader need close it again.
    fn is_owed_again(&self, deadline: &Deadline) -> bool {
        let thread = self.deadline_thread(deadline);
        deadline.end.is_none() && thread.closed_by.as_ref().is_some_and(|link| link.sure && !link.is(Kind::Deadline))
    }

    /// The threads of the deadlines that an entry sets a new date for, though it has no link to them.
    pub(super) fn moved_by(&self, entry: &Entry) -> Vec<usize> {
        let sets_date = entry.sure && entry.is(Kind::Deadline) && entry.due.is_some();
        let places = if sets_date { self.deadlines_on(entry) } else { Vec::new() };
        let owed = places.into_iter().map(|place| &self.deadlines[place]).filter(|one| self.is_owed_again(one));
        owed.filter(|one| one.is_for_draft() || !entry.is_draft()).map(|one| one.thread).collect()
    }

    fn on_showing(&mut self, place: usize, shown: &EntryRef) {
        let deadline = &self.deadlines[place];
        let is_rough = shown.is_draft() && !deadline.is_for_draft();
        let ended_it = deadline.end.as_ref().is_some_and(|end| end.entry.id == shown.id);
        let is_again = deadline.sent_back.is_some() && deadline.end.is_some();
        let is_called_final = deadline.end.is_none() && shown.by == By::Hand && shown.stage == Some(WorkStage::Final);
        if (self.is_owed_again(deadline) && !is_rough) || is_called_final {
            self.end_deadline(place, End::by(shown));
        } else if !ended_it && (!is_again || is_rough) {
            self.amend(place, |deadline| deadline.in_review = None);
            return;
        }
        self.amend(place, |deadline| (deadline.sent_back, deadline.in_review) = (None, Some(shown.clone())));
    }

    /// Notes that come while there is still time leave the date open. Later ones make the work owed again, but the date
    /// was kept, unless only a reader's guess says so.
    fn on_notes(&mut self, place: usize, notes: &EntryRef) {
        let deadline = &self.deadlines[place];
        let is_recent = |shown: &EntryRef| days_between(shown.day(), notes.day()) <= self.config.quiet_days.into();
        let Some(shown) = deadline
            .in_review
            .clone()
            .filter(|shown| is_recent(shown) && deadline.is_sure() && !deadline.is_for_draft())
        else {
            return;
        };
        let due = deadline.current().date;
        let is_for_final = deadline.stage() == Some(WorkStage::Final);
        let is_in_doubt = shown.by.is_guess() && is_for_final && (notes.day() == due || shown.stage.is_none());
        if notes.day() < due || is_in_doubt {
            self.reopen(place, notes.day());
        }
        let sent_back = SentBack { shown, notes: notes.clone() };
        self.amend(place, |deadline| (deadline.sent_back, deadline.in_review) = (Some(sent_back), None));
    }

    /// Work that the client has approved was delivered. A master often follows the approval, though, so unless the work
    /// was plainly the thing that is due, that counts only once the day is over.
    fn on_approval(&mut self, place: usize, approval: &EntryRef) {
        let deadline = &self.deadlines[place];
        let log = deadline.item().and_then(|item| self.item(deadline.project(), item));
        let shown = log.and_then(|log| log.shown.clone());
        let shown = shown
            .filter(|shown| shown.at >= deadline.first().entry.at || !deadline.is_for_draft())
            .unwrap_or_else(|| approval.clone());
        let is_rough = (shown.is_draft() || approval.is_draft()) && approval.stage != Some(WorkStage::Final);
        if deadline.end.is_none() && (!is_rough || deadline.is_for_draft()) && shown.at >= deadline.first().entry.at {
            let is_handed_over = deadline.stage().is_none() && !shown.files.is_empty();
            let is_it = is_handed_over || deadline.is_for_draft();
            let is_met = is_it || shown.stage == Some(WorkStage::Final) || approval.day() > deadline.current().date;
            self.amend(place, |deadline| deadline.approved = Some(End::by(&shown)));
            if is_met {
                self.end_deadline(place, End::by(&shown));
            }
        }
        self.amend(place, |deadline| deadline.in_review = None);
        if self.deadlines[place].end.is_some() {
            self.amend(place, |deadline| deadline.sent_back = None);
        }
    }

    /// Lets the approvals count whose deadlines are before this day.
    pub(super) fn advance(&mut self, day: Date) {
        let is_over = |&place: &usize| self.deadlines[place].current().date < day;
        for place in self.index.approved.iter().copied().filter(is_over).collect::<Vec<_>>() {
            if let Some(end) = self.deadlines[place].approved.clone() {
                self.end_deadline(place, end);
            }
        }
    }

    /// An approval was not the last word if the date is set again, or if work goes on before it.
    pub(super) fn doubt_approvals(&mut self, entry: &Entry) {
        let goes_on = [Kind::Blocker, Kind::Revision].iter().any(|&kind| entry.is(kind))
            || (entry.is(Kind::Delivery) && entry.is_draft());
        if !entry.sure || !(goes_on || entry.is(Kind::Deadline)) {
            return;
        }
        for place in self.deadlines_on(entry) {
            let deadline = &self.deadlines[place];
            let names_it = |id| self.thread_of.get(id) == Some(&deadline.thread);
            let is_set_again = entry.is(Kind::Deadline) && entry.closes.iter().chain(&entry.repeats).any(names_it);
            let is_in_time = goes_on && entry.day() <= deadline.current().date;
            let is_linked = self.deadline_thread(deadline).closed_by.as_ref().is_some_and(|link| link.sure);
            if deadline.approved.is_some() && !is_linked && (is_set_again || is_in_time) {
                self.amend(place, |deadline| deadline.approved = None);
                self.reopen(place, entry.day());
            }
        }
    }

    fn end_deadline(&mut self, place: usize, end: End) {
        self.end_thread(self.deadlines[place].thread, end.clone());
        self.amend(place, |deadline| deadline.finish(end));
    }

    fn reopen(&mut self, place: usize, day: Date) {
        let thread = self.deadlines[place].thread;
        (self.threads[thread].end, self.threads[thread].touched) = (None, day);
        self.file_thread(thread);
        self.amend(place, |deadline| deadline.end = None);
    }

    /// "Here it is, what do you think?" is answered by the client's verdict on that item.
    fn end_asks_for_review(&mut self, verdict: &EntryRef) {
        let is_answered = |&place: &usize| {
            let thread = &self.threads[place];
            let asked = thread.first();
            let is_for_review =
                thread.kinds.contains(&Kind::Request) && asked.is(Kind::Delivery) && asked.title.is_none();
            let is_plain = !thread.is(Kind::Blocker) && !thread.is(Kind::Deadline);
            is_for_review && is_plain && asked.shares_item(verdict) && self.owing_side(thread) == Some(Side::Client)
        };
        for place in self.owed_near(verdict).filter(is_answered).collect::<Vec<_>>() {
            self.end_thread(place, End::by(verdict));
        }
    }
}
