//! The same account with less in it, for someone who may not see every entry.
//!
//! Nothing is decided again. What they cannot see may end a thread or link two entries that they can, but it adds no
//! word, date or sum. Whatever cannot be told without it is left out.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Dated, Deadline, End, EntryRef, Extra, ItemLog, ItemState, Ledger, Showing, Thread, deadline::SentBack};
use crate::model::{Entry, ExtraState, Id, Kind, Money};

struct Narrowing<'l, 'c> {
    whole: &'l Ledger<'c>,
    part: Ledger<'c>,
    visible: HashMap<Id, EntryRef>,
}

impl<'c> Ledger<'c> {
    /// `show` gives what may be seen of an entry.
    pub fn narrowed(&self, show: impl Fn(&Entry) -> Option<Entry>) -> Ledger<'c> {
        let mut narrowing = Narrowing { whole: self, part: Ledger::new(self.config), visible: HashMap::default() };
        for entry in self.entries.iter().filter_map(|entry| show(entry)).map(Arc::new) {
            narrowing.visible.insert(entry.id.clone(), entry.clone());
            narrowing.part.file_entry(&entry);
            narrowing.part.entries.push(entry);
        }
        self.threads.iter().for_each(|thread| narrowing.add_thread(thread));
        narrowing.add_items();
        self.deadlines.iter().for_each(|deadline| narrowing.add_deadline(deadline));
        self.extras.iter().for_each(|extra| narrowing.add_extra(extra));
        let showing = |showing: &Showing| {
            let seen = narrowing.sure(&showing.entry)?;
            let further = seen.on_more_items().find(|about| about.item == showing.entry.item);
            Some(Showing { entry: further.map_or(seen, Arc::new), version: showing.version.clone(), last_word: None })
        };
        narrowing.part.showings = self.showings.iter().filter_map(showing).collect();
        narrowing.part
    }
}

impl Narrowing<'_, '_> {
    fn seen(&self, entry: &Entry) -> Option<EntryRef> {
        self.visible.get(&entry.id).cloned()
    }

    /// A message that is visible, and no guess.
    fn sure(&self, entry: &Entry) -> Option<EntryRef> {
        self.seen(entry).filter(|entry| entry.sure && !entry.id.is_hand())
    }

    fn add_thread(&mut self, whole: &Thread) {
        let mut chain = whole.chain.iter().filter_map(|entry| self.sure(entry)).skip_while(|entry| !entry.opens());
        let Some(mut thread) = chain.next().map(Thread::open).filter(|_| whole.doubted_end.is_none()) else { return };
        chain.for_each(|entry| thread.repeat(entry));
        thread.due = thread.due.filter(|_| thread.due == whole.due || thread.is(Kind::Deadline));
        (thread.known_as, thread.raised_on) = (whole.known_as.clone(), whole.raised_on);
        thread.taken_up_by = whole.taken_up_by.clone().filter(|_| thread.first().id == whole.first().id);
        thread.is_vouched_for = whole.is_vouched_for;
        thread.is_acknowledged_brief = whole.is_acknowledged_brief;
        let place = self.part.threads.len();
        self.part.thread_of.extend(thread.chain.iter().map(|entry| (entry.id.clone(), place)));
        self.part.threads.push(thread);
        self.follow(place, whole);
    }

    /// Has a thread end and lapse as another does in the whole ledger.
    fn follow(&mut self, place: usize, whole: &Thread) {
        let end = whole.end.as_ref().map(|end| self.end(end, &self.part.threads[place]));
        let thread = &mut self.part.threads[place];
        thread.touched = whole.touched.max(whole.unanswered_since());
        (thread.closed_by, thread.end) = (end.as_ref().map(|end| end.entry.clone()), end);
        self.part.file_thread(place);
    }

    /// What ended out of sight ends with the delivery that they can see, or else on no known day.
    fn end(&self, end: &End, thread: &Thread) -> End {
        if let Some(entry) = self.seen(&end.entry) {
            return End { entry, ..end.clone() };
        }
        let (first, last) = (thread.first(), &thread.chain[thread.chain.len() - 1]);
        let is_it = |entry: &&EntryRef| {
            let is_theirs = self.part.author_side(entry) == self.part.owing_side(thread);
            let is_in_time = entry.at > last.at && entry.at <= end.entry.at;
            thread.waits() && entry.is(Kind::Delivery) && entry.shares_item(first) && is_theirs && is_in_time
        };
        match self.part.between(last.day(), end.entry.day().max(last.day())).iter().rfind(is_it) {
            Some(delivery) => End::by(delivery),
            None => End { entry: last.clone(), on: None, is_dropped: end.is_dropped },
        }
    }

    fn add_deadline(&mut self, whole: &Deadline) {
        let stated: Vec<EntryRef> = whole.stated.iter().filter_map(|entry| self.sure(entry)).collect();
        let Some(&place) = stated.last().and_then(|last| self.part.thread_of.get(&last.id)) else { return };
        let mut dates: Vec<Dated> =
            stated.iter().filter_map(|entry| Some(Dated { date: entry.due?, entry: entry.clone() })).collect();
        for moved in whole.dates.iter().filter(|dated| dated.entry.id.is_hand() && dated.entry.at >= stated[0].at) {
            let Entry { id, at, author, .. } = Entry::clone(&moved.entry);
            let entry = Entry { id, at, author, text: String::new(), url: None, ..Entry::clone(&stated[0]) };
            dates.push(Dated { date: moved.date, entry: Arc::new(entry) });
        }
        dates.sort_by_key(|dated| dated.entry.at);
        dates.dedup_by_key(|dated| dated.date);

        let (current, due) = (self.whole.deadline_thread(whole), whole.current().date);
        let is_in_doubt = whole.doubtful_move.is_some() || current.doubted_end.is_some();
        // An earlier date that they were never given is the studio's own business. A later one they may have agreed to.
        let Some(due) = dates.last().map(|last| last.date).filter(|&seen| seen >= due && !is_in_doubt) else {
            let end = End { entry: stated[0].clone(), on: None, is_dropped: true };
            return self.part.end_thread(place, end);
        };
        self.part.threads[place].due = Some(due);
        self.part.threads[place].known_as = current.known_as.clone();
        self.part.threads[place].raised_on = current.raised_on;
        self.follow(place, current);
        let sent_back = whole.sent_back.as_ref();
        let deadline = Deadline {
            end: whole.end.as_ref().map(|end| self.end(end, &self.part.threads[place])),
            sent_back: sent_back
                .and_then(|was| Some(SentBack { shown: self.sure(&was.shown)?, notes: self.sure(&was.notes)? })),
            ..Deadline::new(due, &stated[0], place)
        };
        let deadline = Deadline { dates, stated, is_more_work: whole.is_more_work, ..deadline };
        let key = super::index::item_key(deadline.project(), deadline.item());
        if let Some(log) = key.and_then(|key| self.part.items.get_mut(&key)) {
            deadline.dates.iter().for_each(|dated| log.add_date(dated.date));
        }
        self.part.add_deadline(deadline);
    }

    fn add_items(&mut self) {
        let about_items = self.part.entries.iter().filter(|entry| !entry.is_remark() && !entry.id.is_hand());
        let about_items = about_items.flat_map(|entry| entry.on_more_items().map(Arc::new).chain([entry.clone()]));
        for (key, entry) in about_items.filter_map(|entry| Some((super::index::item_of(&entry)?, entry))) {
            let Some(whole) = self.whole.items.get(&key).filter(|_| !self.part.items.contains_key(&key)) else {
                continue;
            };
            let mut log = ItemLog::new(&entry);
            log.client_rounds.notes = whole.client_rounds.notes.iter().filter_map(|notes| self.sure(notes)).collect();
            log.client_rounds.may_have_more = whole.client_rounds.notes.iter().any(|notes| !notes.sure);
            log.rounds = log.client_rounds.clone();
            log.stray_notes = whole.stray_notes.as_ref().and_then(|notes| self.sure(notes));
            log.shown = whole.shown.as_ref().and_then(|shown| self.sure(shown));
            log.version = whole.version.clone().filter(|_| log.shown.is_some());
            let since = self.seen(&whole.state_since);
            let is_known = since.is_some() || whole.state_since.id.is_hand() || whole.state == ItemState::InProgress;
            let can_be_told = is_known && !matches!(whole.state, ItemState::Typed(_));
            log.state = if can_be_told { whole.state.clone() } else { ItemState::Typed(String::new()) };
            log.state_since = since.unwrap_or(log.state_since);
            self.part.items.insert(key, log);
        }
    }

    fn add_extra(&mut self, whole: &Extra) {
        // A guess may have been their answer.
        if !whole.latest().sure && whole.state.is_undecided() {
            return;
        }
        let story = whole.story.iter().filter_map(|entry| self.seen(entry).filter(|entry| entry.sure));
        let story: Vec<EntryRef> = story.skip_while(|entry| !entry.is(Kind::Scope) || entry.id.is_hand()).collect();
        let asked = story.first().filter(|_| whole.state == ExtraState::Asked).cloned();
        let Some(since) = asked.or_else(|| self.seen(&whole.since)).filter(|_| !story.is_empty()) else { return };
        let is_its = |amount: &Money| whole.amount.as_ref().is_some_and(|its| its.cents == amount.cents);
        let priced =
            whole.story.iter().rfind(|entry| entry.amount.as_ref().is_some_and(is_its) && self.seen(entry).is_some());
        let amount = priced.and_then(|entry| self.seen(entry)?.amount.clone()).zip(whole.amount.as_ref());
        // The currency of a bare number may have come from another chat.
        let amount = amount.map(|(seen, whole)| {
            let is_seen = |entry: &EntryRef| entry.amount.iter().any(|other| other.currency == whole.currency);
            if self.part.entries.iter().any(is_seen) { whole.clone() } else { seen }
        });
        let quote = whole.quote.as_ref().and_then(|quote| self.seen(quote));
        let request = whole.request.as_ref().and_then(|request| self.seen(request)).filter(|request| request.sure);
        self.part.add_extra(Extra { story, request, since, quote, amount, ..whole.clone() });
    }
}
