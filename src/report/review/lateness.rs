//! What was late, by how much, and what was open each time that a date moved.

use std::cmp::Reverse;

use super::Review;
use crate::{
    ledger::{Dated, Deadline, Marker, Thread},
    model::{Date, Kind, days_between, words::count},
    report::{
        deadlines,
        page::{Sources, days, listed, times},
        waits,
    },
};

/// How many waits are named beside one move.
const BESIDE: usize = 4;

impl Review<'_> {
    /// The dates that passed before they were moved or met, the present one included.
    pub(super) fn misses(&self, deadline: &Deadline) -> Vec<Date> {
        let is_past = deadline.current().date < self.page.view.horizon(&deadline.current().entry);
        let standing = (deadline.ended_by.is_none() && is_past).then_some(deadline.current().date);
        deadline.misses().into_iter().chain(standing).collect()
    }

    fn sure_deadlines(&self) -> impl Iterator<Item = &Deadline> {
        self.deadlines().filter(|deadline| deadline.is_sure())
    }

    fn name(&self, deadline: &Deadline, sources: &mut Sources) -> String {
        let item = deadline.item().map(|item| self.page.item(deadline.project(), item));
        item.unwrap_or_else(|| sources.quote(&deadline.first().entry))
    }

    /// One line for each deadline that slipped: what is overdue now, then by how much.
    pub(super) fn late(&self) -> Vec<String> {
        let view = self.page.view;
        let slip = |deadline: &Deadline| deadline.slip(view.horizon(&deadline.current().entry));
        let slipped = self
            .sure_deadlines()
            .filter(|d| slip(d) > 0 && !matches!(view.marker(d), Marker::Dropped | Marker::Lapsed));
        let mut slipped: Vec<&Deadline> = slipped.collect();
        slipped.sort_by_key(|d| (view.marker(d) != Marker::Missed, d.item().is_none(), Reverse(slip(d))));
        let in_doubt = self.sure_deadlines().filter_map(|deadline| deadlines::sent_back_line(&self.page, deadline));
        slipped.retain(|deadline| deadlines::sent_back_line(&self.page, deadline).is_none());
        in_doubt.chain(slipped.into_iter().map(|deadline| self.late_line(deadline, slip(deadline)))).collect()
    }

    fn late_line(&self, deadline: &Deadline, slip: i64) -> String {
        let (page, mut sources) = (&self.page, self.page.sources());
        let (first, due) = (deadline.first().date, deadline.current());
        let name = self.name(deadline, &mut sources);
        deadline.dates.iter().map(|dated| &dated.entry).chain(&deadline.ended_by).for_each(|entry| sources.add(entry));
        let mut misses = self.misses(deadline);
        misses.retain(|&missed| missed != due.date);
        let after_first = format!("{} after its first date, {}", days(slip), page.short_day(first));
        let overdue = days_between(due.date, page.view.horizon(&due.entry));
        let mut text = match deadline.met() {
            Some(met) if deadline.dates.len() == 1 => {
                format!("{name} was delivered {}, {} after it was due", page.on(met.day()), days(slip))
            }
            Some(met) => format!("{name} was delivered {}, {after_first}", page.on(met.day())),
            None if overdue > 0 => {
                let so_far = if deadline.dates.len() > 1 { format!("; that is {after_first}") } else { String::new() };
                let note = page.unread_note(&due.entry);
                format!(
                    "{name} was due {} and is {} late, with no delivery seen{note}{so_far}",
                    page.day(due.date),
                    days(overdue)
                )
            }
            None => format!("{name} is now due {}, {after_first}", page.day(due.date)),
        };
        if deadline.dates.len() > 1 {
            text += &format!(". The date moved {}", times(deadline.dates.len() - 1));
        }
        if !misses.is_empty() {
            let missed: Vec<String> = misses.iter().map(|&day| page.short_day(day)).collect();
            text += &format!("; {} {} missed", listed(&missed), if misses.len() == 1 { "was" } else { "were" });
        }
        sources.line(&text)
    }

    /// Each move, with what stood in the way under it.
    pub(super) fn moves(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for deadline in self.sure_deadlines() {
            for (old, new) in deadline.moves().filter(|(_, new)| self.reaches(new.entry.day())) {
                let (page, mut sources) = (&self.page, self.page.sources());
                let said =
                    if new.entry.text.is_empty() { String::new() } else { format!(": {}", sources.quote(&new.entry)) };
                sources.add(&new.entry);
                let when = if new.entry.day() > old.date { ", after it was missed" } else { "" };
                let step = format!("{} → {}", page.short_day(old.date), page.short_day(new.date));
                let (name, who) = (self.name(deadline, &mut sources), page.person(&new.entry.author));
                lines.push(
                    sources.line(&format!(
                        "- **{name}, {step}.** Moved by {who} {}{when}{said}",
                        page.on(new.entry.day())
                    )),
                );
                lines.extend(self.in_the_way(deadline, old, new).into_iter().map(|line| format!("  - {line}")));
            }
        }
        lines
    }

    /// The rounds of notes since the old date was set, and the waits that were open at the move or had just ended.
    fn in_the_way(&self, deadline: &Deadline, old: &Dated, new: &Dated) -> Vec<String> {
        let (page, moved) = (&self.page, &new.entry);
        let mut related = deadline.item().map_or(Vec::new(), |item| page.view.needs(deadline.project(), item));
        related.extend(deadline.item());
        let is_related = |thread: &Thread| thread.item().is_some_and(|item| related.contains(&item));
        let waited =
            |thread: &Thread| days_between(thread.first().day(), page.view.waited_until(thread).min(moved.day()));
        let was_open = |thread: &&Thread| {
            let is_ours = thread.waits() && thread.is_sure();
            let ended_before = days_between(page.view.waited_until(thread), moved.day());
            let is_open = thread.closed_by.as_ref().map_or(ended_before <= 0, |end| end.at > moved.at);
            let had_just_ended = ended_before <= 2 && (thread.is(Kind::Blocker) || waited(thread) >= 2);
            is_ours && thread.first().at < moved.at && (is_open || had_just_ended)
        };
        let mut open: Vec<&Thread> = self.threads.iter().copied().filter(was_open).collect();
        let causes: Vec<&Thread> = open.iter().filter_map(|thread| self.cause_of(thread)).collect();
        open.retain(|thread| !causes.iter().any(|cause| std::ptr::eq(*cause, *thread)));
        open.sort_by_key(|thread| (!is_related(thread), !thread.is(Kind::Blocker), Reverse(waited(thread))));
        let mut lines: Vec<String> = open.iter().take(BESIDE).map(|thread| self.wait_at_move(thread, new)).collect();
        if open.len() > BESIDE {
            let mut sources = page.sources();
            open[BESIDE..].iter().for_each(|thread| sources.add(thread.first()));
            lines.push(sources.line(&format!("And {} open at the time", count(open.len() - BESIDE, "other wait"))));
        }
        let log = deadline.item().and_then(|item| page.ledger().item(deadline.project(), item));
        let notes = log
            .iter()
            .flat_map(|log| &log.client_rounds.notes)
            .filter(|note| (old.entry.at..=moved.at).contains(&note.at));
        let mut sources = page.sources();
        let rounds = notes.map(|note| sources.add(note)).count();
        let since = page.short_day(old.entry.day());
        let rounds =
            (rounds > 0).then(|| sources.line(&format!("{} of client notes since {since}", count(rounds, "round"))));
        rounds.into_iter().chain(lines).collect()
    }

    fn wait_at_move(&self, thread: &Thread, new: &Dated) -> String {
        let (page, mut sources) = (&self.page, self.page.sources());
        let said = sources.quote(thread.first());
        let ended = thread.closed_by.as_ref().filter(|end| end.at <= new.entry.at).inspect(|end| sources.add(end));
        let what = if thread.first().is(Kind::Blocker) { "Work stopped" } else { "Asked" };
        let cause = self.cause_of(thread).inspect(|cause| sources.add(cause.first()));
        let asked = cause.map_or(String::new(), |cause| format!(", asked {}", page.short_day(cause.first().day())));
        let chased = if ended.is_some() { waits::chased(cause.unwrap_or(thread)) } else { String::new() };
        let item = thread.item().map_or(String::new(), |item| format!(" ({})", page.item(thread.project(), item)));
        let on = page.owner(thread).map_or(String::new(), |owner| format!(", waiting on {owner}"));
        let until = ended
            .map_or(", still open then".to_owned(), |end| format!("{chased}, ended {}", page.short_day(end.day())));
        sources.line(&format!("{what} {}{item}{on}{asked}{until}: {said}", page.short_day(thread.first().day())))
    }
}
