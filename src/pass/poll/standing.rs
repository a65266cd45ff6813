//! Puts into the directory how far each live chat was read, and what keeps any from being read.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Report, session::Bookmark};
use crate::{
    config::{EVENING, MORNING},
    import::CLOCKS_DIFFER,
    journal::{Directory, Stage},
    model::{ChatRecord, Outage, Time, days_between},
    pass::{Pass, Scope},
};

const LOST: &str = "it no longer sees this chat; if the chat is still in use, add its account there again";

impl Pass<'_> {
    /// A pass under a clock that was ahead marked chats as read to a time that has not come. Their source starts again
    /// from the last day on which it had a message.
    pub(super) fn take_back_the_future(&mut self) -> Result<()> {
        for settings in self.studio.config.sources.clone() {
            let mut own = self.studio.directory().chats.clone();
            own.retain(|chat| chat.sources.contains(&settings.name));
            let mut days = self.journals.tallies.range(..=self.now.date_naive()).rev();
            let last = days.find(|(_, tallies)| own.iter().any(|chat| tallies.contains_key(&chat.key)));
            let Some((&day, _)) = last else { continue };
            for chat in own.iter().filter(|chat| chat.read_to > self.now + CLOCKS_DIFFER) {
                let read_to = self.studio.config.zone.start_of(day);
                self.studio.rewind_chat(&chat.key, read_to);
                self.archive.store_chat(&ChatRecord { read_to, ..chat.clone() })?;
                Bookmark::default().store(&self.archive, &settings)?;
            }
        }
        Ok(())
    }

    /// `before` is the directory as it was before the sources were read.
    pub(super) fn record(&mut self, reports: &[Report], before: &Directory, scope: Scope) -> Result<()> {
        for chat in self.studio.directory().chats.clone() {
            self.record_chat(&chat, reports);
        }
        let outages = self.outages(reports, before);
        // Between passes only what is new is said.
        let is_said =
            |outage: &&Outage| !before.outages.contains(outage) || (outage.until.is_none() && scope != Scope::Poll);
        outages.iter().filter(is_said).for_each(|outage| self.context.reporter.warn(&outage.trouble()));
        self.changes.is_partial |= outages.iter().any(|outage| outage.until.is_none());
        self.studio.set_outages(outages);

        let reached = self.reached(reports);
        self.changes.has_polled_news =
            self.studio.directory() != before || self.archive.first_from(i64::MIN, true)?.is_some();
        let is_due = |(was, is): &(ChatRecord, Time)| self.is_worth_a_commit(was.read_to, *is, scope);
        if self.changes.has_polled_news || self.changes.has_edits || reached.iter().any(is_due) {
            reached.into_iter().for_each(|(chat, read_to)| self.studio.learn_chat(&ChatRecord { read_to, ..chat }));
        }
        Ok(())
    }

    /// Gives a chat its trouble, and parts it from the sources that no longer read it.
    fn record_chat(&mut self, chat: &ChatRecord, reports: &[Report]) {
        let key = &chat.key;
        let is_long_ago =
            days_between(chat.read_to.date_naive(), self.now.date_naive()) > self.studio.config.lapse_days.into();
        let mut trouble = None;
        for name in &chat.sources {
            let report = reports.iter().find(|report| report.source == *name && !report.left_out.contains(key));
            match report.filter(|_| !self.studio.is_ignored(key)) {
                Some(report) if report.read.contains_key(key) => {}
                Some(report) if report.troubles.contains_key(key) || report.failure.is_some() => {
                    let cause = report.troubles.get(key).or(report.failure.as_ref());
                    trouble = cause.map(|cause| Outage::blame(name, cause));
                }
                Some(_) if !is_long_ago && chat.sources.len() == 1 => {
                    trouble = Some(Outage::blame(name, LOST));
                    if trouble != chat.trouble {
                        self.context.reporter.warn(&format!("{}: {}", chat.name, Outage::blame(name, LOST)));
                    }
                }
                None if self.studio.config.awaits_source(name) => {
                    trouble = Some(Outage::blame(name, "its settings are not accepted; run `daybook accept`"));
                }
                _ => self.studio.set_source(key, name, false),
            }
        }
        self.studio.set_trouble(key, trouble);
    }

    /// One that goes on stays as it was first written, and a lost stretch stays for good.
    fn outages(&self, reports: &[Report], before: &Directory) -> Vec<Outage> {
        let mut outages: Vec<Outage> = before.outages.iter().filter(|outage| outage.until.is_some()).cloned().collect();
        for report in reports {
            let is_new = |gap: &&Outage| {
                !before
                    .outages
                    .iter()
                    .any(|old| old.until.is_some() && old.source == gap.source && old.from == gap.from)
            };
            outages.extend(report.gaps.iter().filter(is_new).cloned());

            let read_to = |key: &String| {
                let in_files = before.chats.iter().find(|chat| chat.key == *key).map(|chat| chat.read_to);
                in_files.max(report.bookmark.read_to.get(key).map(|&at| self.studio.config.zone.local(at)))
            };
            let of_chats = report.troubles.iter().map(|(key, cause)| (cause, read_to(key)));
            let of_source = report.failure.iter().map(|cause| (cause, report.last_read));
            let mut causes = BTreeSet::new();
            for (cause, from) in of_source.chain(of_chats).chain(report.faults.iter().map(|cause| (cause, None))) {
                let old = before
                    .outages
                    .iter()
                    .find(|old| old.until.is_none() && old.source == report.source && old.cause == *cause);
                let new = Outage {
                    source: report.source.clone(),
                    from,
                    until: None,
                    noticed: self.now,
                    cause: cause.clone(),
                };
                outages.extend(causes.insert(cause).then(|| old.cloned().unwrap_or(new)));
            }
        }
        outages.sort_by_cached_key(|outage| (outage.noticed, outage.trouble()));
        outages
    }

    /// The chats that all their sources have read further than the files say, and how far.
    fn reached(&self, reports: &[Report]) -> Vec<(ChatRecord, Time)> {
        let reached = |chat: &ChatRecord| {
            let own = reports.iter().filter(|report| chat.sources.contains(&report.source));
            let least = own.map(|report| report.bookmark.read_to.get(&chat.key)).min()??;
            let least = self.studio.config.zone.local(*least).min(self.now);
            (least > chat.read_to).then(|| (chat.clone(), least))
        };
        self.studio.directory().chats.iter().filter_map(reached).collect()
    }

    /// Whether to record that nothing was said between two moments. Doing so every time would make each idle pass a
    /// commit, so it waits until the day's journal would otherwise say less than is known.
    fn is_worth_a_commit(&self, was: Time, is: Time, scope: Scope) -> bool {
        let Scope::Run(stage) = scope else { return false };
        let today = self.now.date_naive();
        let passes = |time| was.time() < time && time <= is.time();
        let is_due_today = || self.journals.entries.iter().any(|entry| entry.due == Some(today));
        was.date_naive() < is.date_naive()
            || self.journals.stages.get(&today).is_none_or(|&had| had < stage)
            || (stage == Stage::Morning && passes(MORNING))
            || (passes(EVENING) && (stage == Stage::Evening || is_due_today()))
    }
}
