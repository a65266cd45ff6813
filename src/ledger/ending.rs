//! What a closing link ends, and what ends with it.

use super::{End, EntryRef, Ledger, Thread};
use crate::model::{Entry, Kind, Side, words::topics};

impl Ledger<'_> {
    /// Returns the threads that the entry ends.
    pub(super) fn close_threads(&mut self, entry: &EntryRef) -> Vec<usize> {
        let mut named: Vec<usize> = entry.closes.iter().filter_map(|id| self.thread_of.get(id).copied()).collect();
        for &place in &named {
            self.threads[place].closed_by.get_or_insert_with(|| entry.clone());
        }
        let repeated = entry.repeats.iter().filter(|_| entry.due.is_some()).filter_map(|id| self.thread_of.get(id));
        let doubted: Vec<usize> = named.iter().chain(repeated).filter_map(|&at| self.threads[at].stands_for).collect();
        named.extend(doubted.into_iter().chain(self.moved_by(entry)));
        named.sort_unstable();
        named.dedup();

        let mut ended = Vec::new();
        for place in named {
            let thread = &self.threads[place];
            let is_owed = thread.end.is_none();
            if !is_owed && !self.corrects_end(entry, thread) {
                self.file_thread(place);
                continue;
            }
            if !entry.sure && thread.is_sure() {
                let is_about_date = entry.is(Kind::Deadline) && thread.is(Kind::Deadline);
                self.threads[place].doubted_end = (!is_about_date).then(|| entry.clone());
            } else if !self.is_too_rough(entry, thread) {
                self.end_thread(place, self.end_by(entry, thread));
                ended.push(place);
            }
            self.file_thread(place);
        }
        for &place in ended.iter().filter(|_| entry.sure && entry.is(Kind::Delivery)) {
            for part in self.parts_of(&self.threads[place], entry) {
                self.end_thread(part, End::by(entry));
            }
        }
        ended
    }

    /// A deadline that an approval closes was met when the work was shown.
    fn end_by(&self, entry: &EntryRef, thread: &Thread) -> End {
        let is_approval = thread.is(Kind::Deadline) && entry.kinds == [Kind::Approval] && entry.on.is_none();
        let log = thread.item().filter(|_| is_approval).and_then(|item| self.item(thread.project(), item));
        End::by(log.and_then(|log| log.shown.as_ref()).unwrap_or(entry))
    }

    pub(super) fn end_thread(&mut self, place: usize, end: End) {
        (self.threads[place].end, self.threads[place].doubted_end) = (Some(end), None);
        self.file_thread(place);
    }

    /// A person's word on when or how a thread ended outranks what was worked out.
    fn corrects_end(&self, entry: &Entry, thread: &Thread) -> bool {
        let is_sent_back = self.deadline_of(thread).is_some_and(|deadline| deadline.sent_back.is_some());
        let is_first_link = thread.closed_by.as_ref().is_some_and(|link| link.id == entry.id);
        match entry.id.is_hand() {
            true => entry.on.is_some() || entry.state.is_some() || is_sent_back,
            false => is_first_link && thread.is(Kind::Deadline) && !entry.by.is_guess() && entry.is(Kind::Delivery),
        }
    }

    /// A draft does not meet a deadline, unless that is for a draft.
    pub fn is_too_rough(&self, entry: &Entry, thread: &Thread) -> bool {
        let is_for_more = || self.deadline_of(thread).is_some_and(|deadline| !deadline.is_for_draft());
        entry.is_draft() && !entry.is(Kind::Deadline) && is_for_more()
    }

    /// The promises that answered a request, and the blocker that it caused, now that the thing has come.
    fn parts_of(&self, request: &Thread, delivery: &Entry) -> Vec<usize> {
        if !request.is(Kind::Request) || self.author_side(delivery) != self.owing_side(request) {
            return Vec::new();
        }
        let is_part = |part: &Thread| {
            let is_reply = || request.chain.iter().any(|asked| part.first().answers.contains(&asked.id));
            let is_promised = part.is_promise() && is_reply() && part.due.is_none_or(|_| part.item() == request.item());
            let is_caused = || part.is(Kind::Blocker) && self.kinship(request, part).is_some();
            let is_same_side = || self.owing_side(part) == self.owing_side(request);
            (is_promised || is_caused()) && is_same_side()
        };
        let is_since = |&place: &usize| self.threads[place].first().at >= request.first().at;
        let since = self.owed_places(delivery.day()).rev().take_while(is_since);
        since.filter(|&place| is_part(&self.threads[place])).collect()
    }

    /// How likely it is that a request and a blocker wait for the same thing, if they can.
    pub fn kinship(&self, request: &Thread, blocker: &Thread) -> Option<i64> {
        let same_person = request.to().is_some() && request.to() == blocker.to();
        if request.project() != blocker.project() || !(same_person || blocker.to().is_none() || request.to().is_none())
        {
            return None;
        }
        // Whoever was asked for something is not stopped by their own answer.
        if request.to() == Some(&blocker.first().author) {
            return None;
        }
        let titles = request.title().zip(blocker.title());
        if titles.is_some_and(|(asked, awaited)| topics(asked).is_disjoint(&topics(awaited))) {
            return None;
        }
        let known = i64::from(same_person) + i64::from(request.shares_item(blocker));
        if known == 0 || self.author_side(request.first()) != self.author_side(blocker.first()) {
            return None;
        }
        let own = |thread: &Thread| self.own_topics(thread.first());
        let shared = own(request).intersection(&own(blocker)).count() as i64;
        let evidence = known + shared.min(1);
        (evidence >= 2).then_some(evidence + shared)
    }

    /// Marks a brief as acknowledged once the side that is to make the item has said anything about it.
    pub(super) fn track_briefs(&mut self, entry: &Entry, own: Option<usize>) {
        let answered = entry.answers.iter().filter_map(|id| self.thread_of.get(id).copied());
        let log = entry.item.as_deref().and_then(|item| self.item(entry.project.as_deref(), item));
        let on_item = log.into_iter().flat_map(|log| &log.briefs).filter_map(|id| self.thread_of.get(id).copied());
        let acknowledges = |&place: &usize| {
            let thread = &self.threads[place];
            let brief = thread.first();
            let is_maker = match thread.to() {
                Some(to) if self.config.side(to) == self.author_side(brief) => to == entry.author,
                _ => self.author_side(entry) == self.owing_side(thread) && entry.author != brief.author,
            };
            Some(place) != own && is_maker && entry.id.chat() == brief.id.chat() && self.is_brief(thread)
        };
        for place in answered.chain(on_item).filter(acknowledges).collect::<Vec<_>>() {
            self.threads[place].is_acknowledged_brief = true;
        }
    }

    fn is_brief(&self, thread: &Thread) -> bool {
        let log = thread.item().and_then(|item| self.item(thread.project(), item));
        log.is_some_and(|log| log.briefs.contains(&thread.first().id))
            && !thread.is(Kind::Blocker)
            && self.owing_side(thread) != Some(Side::Client)
    }
}
