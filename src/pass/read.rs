//! Puts the archive's new messages before the reader, and with them all that came later, which they may relink.

use std::{cell::LazyCell, collections::BTreeSet, sync::Arc};

use anyhow::Result;
use foldhash::{HashMap, HashSet};

use super::{Pass, manual_edits::as_written};
use crate::{
    journal::{Journals, NOT_ENGLISH, Studio},
    ledger::{EntryRef, Replay},
    model::{By, Date, Entry, Field, Id, Message, Revised, Time, words::shorten},
    reader::{DayNote, DayNotes, ReadOptions, ReaderPipeline, reactions},
    source::secrets,
};

/// A batch is whole days, and at least this many messages where there are so many.
const BATCH: usize = 256;

/// What reading from some moment on has given.
#[derive(Default)]
struct Read {
    entries: Vec<EntryRef>,
    /// The messages that were read, whose old entries are replaced.
    replaced: HashMap<Id, EntryRef>,
    days: BTreeSet<Date>,
    notes: DayNotes,
    /// The name and account of each entry's sender.
    senders: BTreeSet<(String, String)>,
}

impl Pass<'_> {
    /// With `again`, from the archive's first message. Reading twice in a pass reads nothing the second time.
    pub fn read(&mut self, again: bool) -> Result<()> {
        // A chat may have come back under another name.
        let chats_mark = self.studio.chats_mark();
        if chats_mark != self.chats_mark {
            self.chats_mark = chats_mark;
            for entry in self.journals.entries.iter_mut().filter(|entry| !entry.id.is_hand()) {
                if entry.chat != self.studio.chat_name(entry.id.chat()) {
                    self.studio.normalize(Arc::make_mut(entry));
                }
            }
        }
        let from = self.archive.first_from(i64::MIN, !again)?;
        if let Some(from) = from.filter(|_| again || !self.changes.has_read) {
            let read = self.read_from(from, again)?;
            self.count(&read, from, again)?;
            self.take(read);
            self.changes.has_read = true;
        }
        // What was "not read since" is now known, also where nothing was said.
        let chats = self.studio.directory().chats.iter();
        let advanced = chats.filter_map(|chat| self.read_to.get(&chat.key).filter(|was| **was < chat.read_to));
        self.changes.news_from = advanced.map(Time::date_naive).chain(self.changes.news_from).min();
        Ok(())
    }

    fn read_from(&self, from: Time, again: bool) -> Result<Read> {
        let (config, mut read) = (&self.studio.config, Read::default());
        let corrected: HashSet<&Id> = self.journals.corrections.iter().map(|correction| &correction.target).collect();
        // An entry whose message the archive does not have, as in a fresh clone, stays as it is.
        let (earlier, later) =
            self.journals.entries.split_at(self.journals.entries.partition_point(|entry| entry.at < from));
        for entry in earlier.iter().filter(|entry| corrected.contains(&entry.id)).chain(later) {
            if !entry.id.is_hand() && self.archive.get(&entry.id)?.is_some_and(|message| message.at >= from) {
                read.replaced.insert(entry.id.clone(), entry.clone());
            }
        }
        let mut kept = self.journals.known_at(None, &self.studio);
        kept.retain(|entry| !read.replaced.contains_key(&entry.id));
        let mut replay = Replay::new(config, kept, self.journals.corrections.clone());
        let options = ReadOptions { vault: self.context.vault, today: self.now.date_naive(), rereads: again };
        let mut pipeline = ReaderPipeline::new(&self.studio, &self.archive, &self.cache, options)?;
        pipeline.corrections = &self.journals.corrections;
        let start_of_day = config.zone.start_of(from.date_naive()).timestamp();
        pipeline.recall(self.archive.between(start_of_day, from.timestamp() - 1)?)?;
        let (removed, touched) = (self.journals.removed(), LazyCell::new(|| touched_by_hand(&self.journals)));

        let (total, mut done, mut next) = (self.archive.count_from(from.timestamp())?, 0, Some(from));
        while let Some(start) = next {
            self.context.reporter.progress("Reading", done, total);
            let mut batch: Vec<Message> = Vec::new();
            while let Some(at) = next.filter(|_| batch.len() < BATCH) {
                let end = self.studio.config.zone.end_of(at.date_naive()).max(at).timestamp();
                batch.extend(self.archive.between(at.timestamp(), end)?);
                read.days.insert(at.date_naive());
                next = self.archive.first_from(end + 1, false)?;
            }
            done += batch.len() as u64;
            batch.retain(|message| !self.studio.is_ignored(message.id.chat()));
            for turn in pipeline.prepare(batch, replay.to(start))? {
                let message = &*turn.message;
                let fresh = pipeline.read(&turn, replay.to(message.at))?.filter(|_| !removed.covers(&message.id));
                let old = read.replaced.get(&message.id);
                let is_touched = old.is_some() && touched.contains(&message.id);
                let Some(entry) = reconcile(fresh, old, message, is_touched) else { continue };
                let entry = Arc::new(with_fixes(entry, &self.journals, &self.studio)?);
                replay.ledger.push(entry.clone());
                read.senders.insert((message.author.clone(), message.account.clone()));
                let reaction = reactions::entry(&turn, &entry, &replay.ledger, &self.studio);
                read.entries.push(entry);
                if let Some(reaction) = reaction.filter(|reaction| !removed.covers(&reaction.id)) {
                    let reaction = Arc::new(with_fixes(reaction, &self.journals, &self.studio)?);
                    replay.ledger.push(reaction.clone());
                    read.entries.push(reaction);
                }
            }
            // An empty note only serves to take back an older one.
            let says_something = |((day, _), note): &((Date, String), DayNote)| {
                note.summary.is_some() || note.caveat.is_some() || self.journals.tallies.contains_key(day)
            };
            read.notes.extend(pipeline.take_notes().into_iter().filter(says_something));
        }
        pipeline.warning().iter().for_each(|warning| self.context.reporter.warn(&secrets::mask(warning)));
        Ok(read)
    }

    /// A journal's count never falls, since the archive may hold only part of what it counted.
    fn count(&mut self, read: &Read, from: Time, again: bool) -> Result<()> {
        let zone = &self.studio.config.zone;
        for &day in &read.days {
            let (start, end) = (zone.start_of(day), zone.end_of(day));
            let read_now = self.archive.counts(start.max(from), end)?;
            let standing =
                self.journals.on(day).iter().filter(|e| e.by == By::Builtin && !read.replaced.contains_key(&e.id));
            let standing: HashSet<String> = standing.map(|entry| entry.id.chat().to_owned()).collect();
            let tallies = self.journals.tallies.entry(day).or_default();
            let before = tallies.clone();
            tallies.retain(|chat, _| !self.studio.is_ignored(chat));
            for (chat, archived) in
                self.archive.counts(start, end)?.into_iter().filter(|(chat, _)| !self.studio.is_ignored(chat))
            {
                let after = self.read_to.get(&chat).map_or(i64::MIN, Time::timestamp).max(start.timestamp() - 1);
                let unseen = self.archive.count_unread(&chat, after, end)?;
                let note = read.notes.get(&(day, chat.clone()));
                let tally = tallies.entry(chat.clone()).or_default();
                tally.messages =
                    if self.journals.has_other_zone { archived } else { archived.max(tally.messages + unseen) };
                if let Some(note) = note {
                    tally.summary = note.summary.clone().or(tally.summary.take());
                    // That the built-in reader stood in for a model stays true until the whole day is read again.
                    let is_whole = !standing.contains(&chat) && (again || read_now.get(&chat) >= Some(&tally.messages));
                    let old = tally.caveat.take().filter(|old| !is_whole && !old.ends_with(NOT_ENGLISH));
                    tally.caveat = note.caveat.clone().or(old);
                }
            }
            if *tallies != before {
                self.changes.news(day);
            }
        }
        Ok(())
    }

    fn take(&mut self, mut read: Read) {
        self.journals.entries.retain(|entry| !read.replaced.contains_key(&entry.id));
        for entry in read.entries {
            let old = read.replaced.remove(&entry.id);
            self.changes.new_entries +=
                usize::from(!entry.is_remark() && old.as_ref().is_none_or(|old| old.is_remark()));
            if old.as_ref() != Some(&entry) {
                old.iter().chain([&entry]).for_each(|entry| self.changes.news(entry.day()));
            }
            self.journals.entries.push(entry);
        }
        read.replaced.values().for_each(|gone| self.changes.news(gone.day()));
        self.journals.sort();
        read.senders.iter().for_each(|(name, account)| self.studio.learn_author(name, account));
    }
}

/// The entries that a person has corrected, closed or built on.
fn touched_by_hand(journals: &Journals) -> HashSet<Id> {
    let by_hand = journals.entries.iter().filter(|entry| entry.id.is_hand());
    let named = by_hand.flat_map(|entry| entry.closes.iter().chain(&entry.answers).chain(&entry.repeats));
    named.chain(journals.corrections.iter().map(|correction| &correction.target)).cloned().collect()
}

/// What stands for a message now. One that was edited or deleted out of being an entry keeps a line that says so.
fn reconcile(fresh: Option<Entry>, old: Option<&EntryRef>, message: &Message, is_touched: bool) -> Option<Entry> {
    let Some(old) = old.map(|old| &**old) else { return fresh };
    let is_no_entry = fresh.as_ref().is_none_or(Entry::is_remark);
    let remark = |text: String| {
        let Entry { id, at, author, project, url, by, .. } = old.clone();
        Entry { id, at, author, project, url, by, text, sure: true, revised: message.revised, ..Entry::default() }
    };
    match message.revised {
        Some(Revised::Deleted) => Some(remark(String::new())),
        _ if is_no_entry && is_touched => Some(Entry { revised: message.revised, ..old.clone() }),
        Some(Revised::Edited) if fresh.is_none() => Some(remark(shorten(&message.text, 170))),
        _ => fresh,
    }
}

fn with_fixes(mut entry: Entry, journals: &Journals, studio: &Studio) -> Result<Entry> {
    if entry.revised != Some(Revised::Deleted) {
        let id = entry.id.clone();
        for fix in journals.corrections.iter().filter(|c| c.target == id && !c.changes().is_empty()) {
            fix.apply(&mut entry);
            entry.sure = true;
            entry.item_unsure &= fix.changes().iter().all(|change| change.field != Field::Item);
        }
    }
    studio.normalize(&mut entry);
    as_written(entry, studio)
}
