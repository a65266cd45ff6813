//! Makes the record whole again after a merge, a reset or a revert.
//!
//! The record only grows: whatever takes a line out of it is a line too. So two versions of it join by their union.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::Result;
use foldhash::{HashMap, HashSet};

use super::{ManualEdits, Pass};
use crate::{
    journal::{self, Journal, Journals, line::Record},
    markdown::Document,
    model::{Act, Entry, Id, words::count},
    vault::{
        Texts,
        history::{Revert, Side},
    },
};

/// The words on the line that a revert leaves.
const REVERTED: &str = "reverted in git";

impl Pass<'_> {
    pub(super) fn rejoin(&mut self, sides: &[Side], reverts: &[Revert]) -> Result<()> {
        for side in sides {
            self.join_tallies(&side.files);
            let (theirs, before) = (self.records(&side.files), self.records(&side.before));
            let restored = self.manual_edits().join(theirs, &before);
            if side.is_dropped && restored > 0 {
                self.context.reporter.warn(&format!(
                    "a pass is no longer in git's history, so {} that it recorded came back; \
                     to take a correction back, `git revert` it, and to remove an entry, delete its line",
                    count(restored, "line")
                ));
            }
        }
        for revert in reverts.iter().rev() {
            let (before, after) = (self.records(&revert.before), self.records(&revert.after));
            let kept = self.manual_edits().revert(before, after)?;
            if let Some(first) = kept.first() {
                self.context.reporter.warn(&format!(
                    "a revert undoes only corrections, so the record still has {}; \
                     to remove one, delete its line or run `daybook fix {first} --strike`",
                    count(kept.len(), "entry")
                ));
            }
        }
        Ok(())
    }

    /// Puts back the files and typed lines that a merge or a reset has lost.
    pub(super) fn restore_typed(&mut self, sides: &[Side]) {
        for (side, (path, text)) in sides.iter().flat_map(|side| side.files.iter().map(move |file| (side, file))) {
            let (theirs, before) = (Document::parse_written(text), side.before.get(path));
            let is_restored = match self.files.get_mut(path) {
                Some(file) if file.is_marked && theirs.is_intact() => {
                    let before = before.map(|text| Document::parse(text)).unwrap_or_default();
                    let is_restored = file.now.restore_typed(theirs, &before);
                    file.is_stale |= is_restored;
                    is_restored
                }
                None if before.is_none() => {
                    let has_typed = theirs.rendering().is_none() || theirs.lines.iter().any(|line| line.typed);
                    self.files.put(path, theirs);
                    has_typed
                }
                _ => false,
            };
            if is_restored {
                let shown = self.context.vault.path(path);
                self.context
                    .reporter
                    .warn(&format!("{}: what was typed here and lost in git is back", shown.display()));
            }
        }
    }

    /// Has the messages read again that the archive holds and the journals do not count.
    pub(super) fn find_uncounted(&mut self) -> Result<()> {
        let (zone, mut next) = (&self.studio.config.zone, self.archive.first_from(i64::MIN, false)?);
        while let Some(at) = next.filter(|_| !self.journals.has_other_zone) {
            let day = at.date_naive();
            let (start, end) = (zone.start_of(day), zone.end_of(day).max(at));
            for (chat, archived) in self.archive.counts(start, end)? {
                let tally = self.journals.tallies.get(&day).and_then(|tallies| tallies.get(&chat));
                if tally.map_or(0, |tally| tally.messages) < archived && !self.studio.is_ignored(&chat) {
                    self.archive.mark_unread(&chat, start, end)?;
                }
            }
            next = self.archive.first_from(end.timestamp() + 1, false)?;
        }
        Ok(())
    }

    fn parse_journals(&self, files: &Texts) -> Vec<(crate::model::Date, Document, Journal)> {
        let read = |(path, text): (&String, &String)| {
            let (day, document) = (journal::day_of(path)?, Document::parse_stored(text));
            let journal = Journal::parse(&document, day, &self.studio);
            Some((day, document, journal))
        };
        files.iter().filter_map(read).collect()
    }

    fn records(&self, files: &Texts) -> Vec<Record> {
        let journals = self.parse_journals(files).into_iter();
        journals.flat_map(|(_, _, journal)| journal.records).map(|(_, record)| record).collect()
    }

    fn join_tallies(&mut self, files: &Texts) {
        for (day, document, journal) in self.parse_journals(files) {
            if let Ok(Some(stage)) = document.front.get("pass") {
                self.journals.stages.entry(day).or_insert(stage);
            }
            for (id, theirs) in journal::opinions(&document) {
                let ours = self.journals.opinions.entry(day).or_default();
                if ours.get(&id).is_none_or(|ours| theirs.is_second_look() && !ours.is_second_look()) {
                    ours.insert(id, theirs);
                    self.changes.days.insert(day);
                }
            }
            let ours = self.journals.tallies.entry(day).or_default();
            for (chat, theirs) in journal.tallies {
                if ours.get(&chat).is_none_or(|ours| ours.messages < theirs.messages) {
                    ours.insert(chat, theirs);
                    self.changes.days.insert(day);
                }
            }
        }
    }
}

impl ManualEdits<'_> {
    /// Adds the lines that the record lacks, and returns how many those were. `before` is what both sides started from.
    fn join(&mut self, mut theirs: Vec<Record>, before: &[Record]) -> usize {
        self.rename_clashes(&mut theirs, before);
        let known = ids(self.journals);
        theirs.retain(|record| !known.contains(record.id()));
        let new: HashSet<Id> = theirs.iter().map(|record| record.id().clone()).collect();
        let mut days: Vec<(Id, _)> = records_of(self.journals).map(|r| (r.id().clone(), r.at().date_naive())).collect();
        for record in theirs {
            days.push((record.id().clone(), record.at().date_naive()));
            self.journals.push(record);
        }
        self.journals.drop_removed();
        self.apply_fixes(&new);
        self.journals.sort();

        let standing = ids(self.journals);
        let changed = days.into_iter().filter(|(id, _)| standing.contains(id) != known.contains(id));
        self.changes.days.extend(changed.map(|(_, day)| day));
        new.intersection(&standing).count()
    }

    /// An entry's line shows its fixes, whichever side made them.
    fn apply_fixes(&mut self, new: &HashSet<Id>) {
        self.journals.sort();
        let mut fixes: HashMap<&Id, Vec<_>> = HashMap::default();
        for fix in self.journals.corrections.iter().filter(|correction| matches!(correction.act, Act::Fix(_))) {
            fixes.entry(&fix.target).or_default().push(fix);
        }
        for entry in &mut self.journals.entries {
            let fixes = fixes.get(&entry.id).map_or(&[][..], Vec::as_slice);
            if !fixes.is_empty() && (new.contains(&entry.id) || fixes.iter().any(|fix| new.contains(&fix.id))) {
                let (was_on, entry) = (entry.day(), Arc::make_mut(entry));
                fixes.iter().for_each(|fix| fix.apply(entry));
                self.studio.normalize(entry);
                self.changes.days.extend([was_on, entry.day()]);
            }
        }
    }

    /// Gives a line that was made by hand on the other side its twin's ID here, or a new one if its own is taken. Clones
    /// number their lines apart, but a copied folder does not.
    fn rename_clashes(&self, theirs: &mut [Record], before: &[Record]) {
        let ours: Vec<Record> = records_of(self.journals).filter(|record| record.id().is_hand()).collect();
        let (here, there) = (as_first_written(&ours), as_first_written(theirs));
        let is_taken = |id: &Id| here.contains_key(id) || self.journals.corrections.iter().any(|c| c.target == *id);
        let mut renamed: BTreeMap<Id, Id> = BTreeMap::new();
        for record in theirs.iter().filter(|record| record.id().is_hand()) {
            let id = record.id();
            let line = &there[id];
            if before.iter().any(|old| old.id() == id) || here.get(id) == Some(line) {
                continue;
            }
            let twin = here.iter().find(|(twin, ours)| *ours == line && there.get(*twin) != Some(line));
            if let Some((twin, _)) = twin {
                renamed.insert(id.clone(), twin.clone());
            } else if is_taken(id) {
                let used = there.keys().chain(renamed.values());
                renamed.insert(id.clone(), self.journals.next_hand_id_after(record.at().date_naive(), used));
            }
        }
        for record in theirs {
            record.ids_mut().for_each(|id| *id = renamed.get(id).unwrap_or(id).clone());
        }
    }

    /// Takes back the corrections that a pass made. Returns the entries that it added, which stay.
    fn revert(&mut self, before: Vec<Record>, after: Vec<Record>) -> Result<Vec<Id>> {
        let ids_of = |records: &[Record]| records.iter().map(|record| record.id().clone()).collect::<HashSet<_>>();
        let (old, new, standing) = (ids_of(&before), ids_of(&after), ids(self.journals));
        let mut kept = Vec::new();
        for record in after.iter().rev().filter(|r| !old.contains(r.id()) && standing.contains(r.id())) {
            match record {
                Record::Correction(forgetting) if forgetting.act == Act::Forget => {}
                Record::Correction(fix) if matches!(fix.act, Act::Fix(_)) => {
                    if self.journals.entry(&fix.target).is_some() {
                        self.unfix(fix);
                        self.strike(&fix.id, REVERTED);
                    }
                }
                Record::Entry(entry) if !is_correction(entry) => {
                    kept.extend((!entry.is_remark()).then(|| entry.id.clone()))
                }
                _ => _ = self.strike(record.id(), REVERTED),
            }
        }
        let struck: Vec<Record> = before.into_iter().filter(|record| !new.contains(record.id())).collect();
        self.join(struck.clone(), &struck);
        Ok(kept)
    }

    /// Gives an entry back the values that a fix replaced, where no later fix has replaced them again.
    fn unfix(&mut self, fix: &crate::model::Correction) {
        for entry in self.journals.entries.iter_mut().filter(|entry| entry.id == fix.target) {
            let (was_on, entry) = (entry.day(), Arc::make_mut(entry));
            for change in fix.changes() {
                if change.field.get(entry) == change.to {
                    change.field.set(entry, &change.from);
                }
            }
            self.studio.normalize(entry);
            self.changes.days.extend([was_on, entry.day()]);
        }
        self.journals.sort();
    }
}

/// Whether an entry was made by hand to close a thread or to set something's state.
fn is_correction(entry: &Entry) -> bool {
    let is_setting = entry.kinds.is_empty() && (entry.state.is_some() || entry.to.is_some());
    entry.id.is_hand() && (is_setting || !entry.closes.is_empty() || !entry.answers.is_empty())
}

fn records_of(journals: &Journals) -> impl Iterator<Item = Record> {
    let entries = journals.entries.iter().map(|entry| Record::Entry(Box::new(Entry::clone(entry))));
    entries.chain(journals.corrections.iter().cloned().map(Record::Correction))
}

fn ids(journals: &Journals) -> HashSet<Id> {
    journals.entries.iter().map(|entry| &entry.id).chain(journals.corrections.iter().map(|c| &c.id)).cloned().collect()
}

/// Each `hand:` line without what may differ between two copies that took in the same edit: its fixes, its time of day,
/// and the `hand:` IDs in it.
fn as_first_written(records: &[Record]) -> BTreeMap<Id, Record> {
    let first = |record: &Record| {
        let mut first = record.clone();
        for other in records.iter().rev() {
            if let (Record::Entry(entry), Record::Correction(fix)) = (&mut first, other)
                && fix.target == entry.id
            {
                fix.revert(entry);
            }
        }
        let at = match &mut first {
            Record::Entry(entry) => &mut entry.at,
            Record::Correction(correction) => &mut correction.at,
        };
        *at = at.with_time(chrono::NaiveTime::MIN).single().unwrap_or(*at);
        first.ids_mut().filter(|id| id.is_hand()).for_each(|id| *id = Id::default());
        (record.id().clone(), first)
    };
    records.iter().filter(|record| record.id().is_hand()).map(first).collect()
}
