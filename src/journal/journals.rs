//! Everything that the journals record, in memory.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::take,
    ops::Range,
    sync::Arc,
};

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use serde::{Deserialize, Serialize};

use super::{Journal, Stage, Studio, Tally, line::Record};
use crate::{
    ledger::{ChatCoverage, Coverage, EntryRef, Ledger, Replay},
    markdown::Document,
    model::{Act, By, Correction, Date, DayOpinions, Entry, Field, Id, Time, WholeEntry, in_order, on_days},
};

#[derive(Clone, Default)]
pub struct Journals {
    /// In order, each as its line shows it: with its fixes, but not its moves.
    pub entries: Vec<EntryRef>,
    /// In order.
    pub corrections: Vec<Correction>,
    /// By day, then chat key.
    pub tallies: BTreeMap<Date, BTreeMap<String, Tally>>,
    pub opinions: BTreeMap<Date, DayOpinions>,
    /// The days that daybook has written a journal for.
    pub stages: BTreeMap<Date, Stage>,
    /// Whether some journal was written in another zone than the settings now name.
    pub has_other_zone: bool,
    /// The numbers that this copy of the vault gives to `hand:` IDs.
    pub hand_numbers: Range<u32>,
}

/// What one journal adds to the journals.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ParsedJournal {
    pub day: Date,
    pub stage: Option<Stage>,
    pub has_other_zone: bool,
    pub tallies: BTreeMap<String, Tally>,
    pub opinions: DayOpinions,
    pub entries: Vec<WholeEntry>,
    pub corrections: Vec<Correction>,
}

impl ParsedJournal {
    pub fn read(day: Date, document: &Document, studio: &Studio) -> ParsedJournal {
        let Journal { records, tallies, .. } = Journal::parse(document, day, studio);
        let (mut entries, mut corrections, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for (_, record) in records.into_iter().filter(|(_, record)| seen.insert(record.id().clone())) {
            match record {
                Record::Entry(entry) => entries.push(WholeEntry(Arc::from(entry))),
                Record::Correction(correction) => corrections.push(correction),
            }
        }
        let has_other_zone = document.front.text("timezone").is_some_and(|zone| zone != studio.config.zone.name());
        ParsedJournal {
            day,
            stage: document.front.get("pass").ok().flatten(),
            has_other_zone,
            tallies,
            opinions: super::opinions(document),
            entries,
            corrections,
        }
    }
}

/// Freeing years of entries takes as long as reading them, and nobody need wait for it.
impl Drop for Journals {
    fn drop(&mut self) {
        if self.entries.len() > 10_000 {
            let rest = (take(&mut self.entries), take(&mut self.tallies));
            _ = std::thread::Builder::new().spawn(move || drop(rest));
        }
    }
}

impl Journals {
    /// Of lines with the same ID, the first counts.
    pub(super) fn from_parsed(parsed_journals: Vec<ParsedJournal>) -> Journals {
        let mut journals = Journals::default();
        let mut seen = HashSet::with_capacity(parsed_journals.iter().map(|parsed| parsed.entries.len()).sum());
        for ParsedJournal { day, stage, has_other_zone, tallies, opinions, entries, corrections } in parsed_journals {
            journals.has_other_zone |= has_other_zone;
            journals.stages.extend(stage.map(|stage| (day, stage)));
            journals.tallies.insert(day, tallies);
            journals.opinions.extend((!opinions.is_empty()).then_some((day, opinions)));
            let entries = entries.into_iter().map(|entry| entry.0);
            journals.entries.extend(entries.filter(|entry| seen.insert(entry.id.clone())));
            journals
                .corrections
                .extend(corrections.into_iter().filter(|correction| seen.insert(correction.id.clone())));
        }
        journals.drop_removed();
        journals.sort();
        journals
    }

    /// The journals must be sorted afterwards.
    pub fn push(&mut self, record: Record) {
        match record {
            Record::Entry(entry) => self.entries.push(Arc::from(entry)),
            Record::Correction(correction) => self.corrections.push(correction),
        }
    }

    /// Drops what was struck or forgotten, with its corrections. A strike that was itself struck removes nothing.
    pub fn drop_removed(&mut self) {
        let strikes = self.corrections.iter().filter(|correction| correction.removes());
        let struck_by: HashMap<&Id, &Id> = strikes.map(|strike| (&strike.target, &strike.id)).collect();
        let is_struck = |id: &Id| {
            let chain = std::iter::successors(struck_by.get(id), |strike| struck_by.get(*strike));
            chain.take(struck_by.len()).count() % 2 == 1
        };
        let undone = self.corrections.iter().filter(|c| c.act != Act::Forget && is_struck(&c.id));
        let undone: HashSet<Id> = undone.map(|correction| correction.id.clone()).collect();
        self.corrections.retain(|correction| !undone.contains(&correction.id));
        let removed = self.removed();
        self.entries.retain(|entry| !removed.covers(&entry.id));
        self.corrections.retain(|correction| correction.removes() || !removed.covers(&correction.target));
    }

    pub fn sort(&mut self) {
        self.entries = in_order(take(&mut self.entries), |entry| (entry.at, &entry.id));
        self.corrections.sort_by_key(|correction| correction.at);
    }

    pub fn entry(&self, id: &Id) -> Option<&EntryRef> {
        self.entries.iter().rev().find(|entry| entry.id == *id)
    }

    /// What was struck or forgotten.
    pub fn removed(&self) -> Targets {
        Targets(self.corrections.iter().filter(|c| c.removes()).map(|c| c.target.clone()).collect())
    }

    pub fn forgotten(&self) -> Targets {
        Targets(self.corrections.iter().filter(|c| c.act == Act::Forget).map(|c| c.target.clone()).collect())
    }

    /// The next free ID for something done by hand. One that was struck is never used again.
    pub fn next_hand_id(&self, day: Date) -> Id {
        self.next_hand_id_after(day, std::iter::empty())
    }

    /// The same where these are taken as well.
    pub fn next_hand_id_after<'i>(&'i self, day: Date, taken: impl Iterator<Item = &'i Id>) -> Id {
        let corrections = self.corrections.iter().flat_map(|correction| [&correction.id, &correction.target]);
        let of_day = Id::hand(day, 0);
        let used = self.entries.iter().map(|entry| &entry.id).chain(corrections).chain(taken);
        let used: HashSet<u32> =
            used.filter(|id| id.chat() == of_day.chat()).filter_map(|id| id.key().parse().ok()).collect();
        let last = used.iter().filter(|number| self.hand_numbers.contains(number)).max();
        let first = last.map_or(self.hand_numbers.start, |last| last + 1);
        Id::hand(day, (first..).find(|number| !used.contains(number)).unwrap_or(first) as usize)
    }

    /// The entries as they were known at a moment: later fixes are taken back, and earlier ones show in `by`.
    pub fn known_at(&self, moment: Option<Time>, studio: &Studio) -> Vec<EntryRef> {
        let mut by_target: HashMap<&Id, Vec<&Correction>> = HashMap::new();
        for correction in self.corrections.iter().filter(|c| matches!(c.act, Act::Fix(_))) {
            by_target.entry(&correction.target).or_default().push(correction);
        }
        let fold = |entry: &EntryRef| {
            let Some(fixes) = by_target.get(&entry.id) else { return entry.clone() };
            let mut entry = Entry::clone(entry);
            for fix in fixes.iter().rev() {
                match moment {
                    Some(moment) if fix.at > moment => fix.revert(&mut entry),
                    _ => {
                        entry.by = By::Hand;
                        entry.reworded |= fix.changes().iter().any(|change| change.field == Field::Text);
                    }
                }
            }
            studio.normalize(&mut entry);
            Arc::new(entry)
        };
        self.entries.iter().map(fold).collect()
    }

    /// The entries that listings show, with every correction folded in.
    pub fn listing(&self, studio: &Studio) -> Vec<Entry> {
        self.listing_where(studio, |_| true)
    }

    pub fn listing_where(&self, studio: &Studio, is_wanted: impl Fn(&Entry) -> bool) -> Vec<Entry> {
        let moved = |c: &Correction| if let Act::Move(date) = c.act { Some((c.target.clone(), date)) } else { None };
        let moves: HashMap<Id, Date> = self.corrections.iter().filter_map(moved).collect();
        let entries = self.known_at(None, studio).into_iter().filter(|entry| !entry.is_remark() && is_wanted(entry));
        let fold = |entry: EntryRef| match (moves.get(&entry.id), Arc::unwrap_or_clone(entry)) {
            (Some(date), entry) => Entry { due: Some(*date), by: By::Hand, sure: true, ..entry },
            (None, entry) => entry,
        };
        entries.map(fold).collect()
    }

    /// All of it, with every fix, ready to be replayed.
    pub fn replay<'s>(&self, studio: &'s Studio) -> Replay<'s> {
        self.replay_of(self.known_at(None, studio), studio)
    }

    /// Of some of its entries.
    pub fn replay_of<'s>(&self, entries: Vec<EntryRef>, studio: &'s Studio) -> Replay<'s> {
        Replay::new(&studio.config, entries, self.corrections.clone())
    }

    /// The ledger without anything that came after `moment`.
    pub fn ledger<'s>(&self, studio: &'s Studio, moment: Time) -> Ledger<'s> {
        self.replay_of(self.known_at(Some(moment), studio), studio).finish(moment)
    }

    pub fn coverage(&self, studio: &Studio) -> Coverage {
        let mut coverage = Coverage { outages: studio.directory().outages.clone(), ..Coverage::default() };
        // A call is over when it ends, so it is never behind.
        let is_ongoing = |key: &str| !studio.is_ignored(key) && !key.starts_with("call:");
        for chat in studio.directory().chats.iter().filter(|chat| is_ongoing(&chat.key)) {
            let project = studio.chat_settings(&chat.key).and_then(|chat| chat.project.clone());
            let (name, read_to, trouble) = (chat.name.clone(), chat.read_to, chat.trouble.clone());
            let is_live = !chat.sources.is_empty();
            let covered = ChatCoverage { name, project, read_to, is_live, trouble, ..ChatCoverage::default() };
            coverage.chats.insert(chat.key.clone(), covered);
        }
        self.opinions.iter().for_each(|(day, opinions)| coverage.opinions.add(*day, opinions));
        for (day, tallies) in &self.tallies {
            for (key, tally) in tallies {
                let Some(chat) = coverage.chats.get_mut(key) else { continue };
                chat.days.push(*day);
                chat.not_understood.extend(Some((*day, tally.not_understood())).filter(|(_, count)| *count > 0));
                let since = || chat.foreign_since.unwrap_or_else(|| studio.config.zone.start_of(*day));
                chat.foreign_since = tally.is_foreign().then(since);
            }
        }
        coverage
    }

    /// The days that have a message, an entry or a correction.
    pub fn busy_days(&self) -> BTreeSet<Date> {
        let counted = self.tallies.iter().filter(|(_, chats)| !chats.is_empty()).map(|(day, _)| *day);
        counted
            .chain(self.entries.chunk_by(|a, b| a.day() == b.day()).map(|same| same[0].day()))
            .chain(self.corrections.iter().map(Correction::day))
            .collect()
    }

    /// The entries of one day.
    pub fn on(&self, day: Date) -> &[EntryRef] {
        on_days(&self.entries, day..=day, |entry| entry.day())
    }
}

/// The messages, or whole chats, that some corrections name.
pub struct Targets(HashSet<Id>);

impl Targets {
    pub fn covers(&self, id: &Id) -> bool {
        !self.0.is_empty() && id.and_wider().any(|id| self.0.contains(&id))
    }
}
