//! What a person can do to the record, from a file or from the command line. Each act becomes a dated `hand:` line.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::Changes;
use crate::{
    journal::{
        Journals, Studio,
        line::{self, Record},
    },
    ledger::{Coverage, End, Extra, Ledger, Matter, Thread, View},
    model::{Act, By, Change, Correction, Date, Entry, ExtraState, Id, Kind, Mistake, Time},
    source::secrets,
};

/// An act that would change nothing returns `None` and leaves no line.
pub struct ManualEdits<'a> {
    pub journals: &'a mut Journals,
    pub(super) changes: &'a mut Changes,
    pub studio: &'a Studio,
    pub now: Time,
}

/// The refusal to move a date to a day that has passed, which the caller may ask about.
#[derive(Debug, thiserror::Error)]
#[error(
    "{1} has passed, so {0} would be late at once; if that is right, run `daybook fix {0} --due {1} --moved --yes`"
)]
pub struct PastDate(Id, pub Date);

/// An entry just as its line will read back, so that a fresh clone holds the same.
pub(super) fn as_written(entry: Entry, studio: &Studio) -> Result<Entry> {
    let (day, id) = (entry.day(), entry.id.clone());
    let text = Record::Entry(Box::new(entry)).print(studio);
    match line::parse(&text, day, &studio.config.zone, studio, None)
        .with_context(|| format!("cannot write {id} as a line"))?
    {
        Record::Entry(entry) => Ok(*entry),
        Record::Correction(_) => bail!("cannot write {id} as a line"),
    }
}

impl<'a> ManualEdits<'a> {
    pub(super) fn new(
        journals: &'a mut Journals,
        changes: &'a mut Changes,
        studio: &'a Studio,
        now: Time,
    ) -> ManualEdits<'a> {
        ManualEdits { journals, changes, studio, now }
    }

    /// With everything that the journals hold.
    pub fn ledger(&self) -> Ledger<'a> {
        self.journals.replay(self.studio).finish(chrono::DateTime::<chrono::Utc>::MAX_UTC.fixed_offset())
    }

    /// Now, unless what the act refers to is dated later.
    fn moment<'i>(&self, targets: impl IntoIterator<Item = &'i Id>) -> Time {
        targets.into_iter().filter_map(|id| Some(self.journals.entry(id)?.at)).fold(self.now, Time::max)
    }

    /// Adds an entry now, in the owner's name unless it has an author. The same entry twice in a day is one.
    pub fn add(&mut self, entry: Entry) -> Result<Id> {
        let at = self.moment(entry.closes.iter().chain(&entry.answers));
        self.add_at(Entry { at, ..entry })
    }

    pub fn add_at(&mut self, mut entry: Entry) -> Result<Id> {
        if entry.author.is_empty() {
            entry.author = self.studio.config.owner_id().to_owned();
        }
        (entry.id, entry.by, entry.sure) = (self.journals.next_hand_id(entry.day()), By::Hand, true);
        entry.text = match entry.text.as_str() {
            "" => if entry.closes.is_empty() { "updated" } else { "settled" }.to_owned(),
            text => secrets::mask(text),
        };
        entry.title = entry.title.map(|title| secrets::mask(&title));
        self.studio.normalize(&mut entry);
        let entry = as_written(entry, self.studio)?;
        let is_like = |other: &Entry| other.id.is_hand() && other.item == entry.item && other.answers == entry.answers;
        let is_same = |other: &Entry| Entry { id: entry.id.clone(), at: entry.at, ..other.clone() } == entry;
        let mut earlier = self.journals.on(entry.day()).iter().rev().filter(|other| is_like(other));
        // A state can be set back to what it was, so only the latest of those counts as the same.
        let is_setting =
            entry.kinds.is_empty() && (entry.state.is_some() || entry.amount.is_some() || entry.to.is_some());
        if let Some(twin) =
            if is_setting { earlier.next().filter(|e| is_same(e)) } else { earlier.find(|e| is_same(e)) }
        {
            return Ok(twin.id.clone());
        }
        let id = entry.id.clone();
        self.changes.by_hand.push(format!("{id}: {}", entry.label()));
        self.adopt(Record::Entry(Box::new(entry)));
        Ok(id)
    }

    /// Gives a line to a message that has none.
    pub fn keep(&mut self, mut entry: Entry) -> Result<()> {
        self.studio.normalize(&mut entry);
        self.adopt(Record::Entry(Box::new(as_written(entry, self.studio)?)));
        Ok(())
    }

    /// Takes in a finished line.
    pub(super) fn adopt(&mut self, record: Record) {
        self.changes.days.insert(record.at().date_naive());
        self.journals.push(record);
        self.journals.sort();
    }

    pub fn correct(&mut self, target: &Id, act: Act, text: &str) -> Option<Id> {
        let mut earlier = self.journals.corrections.iter().rev().filter(|earlier| earlier.target == *target);
        let like = earlier.find(|earlier| std::mem::discriminant(&earlier.act) == std::mem::discriminant(&act));
        let text = secrets::mask(text);
        if like.is_some_and(|like| like.act == act && like.text == text && !matches!(act, Act::Fix(_))) {
            return None;
        }
        let at = self.moment([target]);
        let (id, author) = (self.journals.next_hand_id(at.date_naive()), self.studio.config.owner_id());
        let author = self.studio.person_shown_as(&self.studio.shown_person(author));
        self.changes.by_hand.push(format!("{id}: {} {target}", act.name()));
        let about = self.journals.entry(target).filter(|_| act != Act::Forget);
        let item =
            about.and_then(|entry| Some(self.studio.shown_item(entry.project.as_deref(), entry.item.as_deref()?)));
        let was = matches!(act, Act::Move(_)).then(|| self.ledger().thread(target)?.due).flatten();
        let target = target.clone();
        self.adopt(Record::Correction(Correction { id: id.clone(), at, author, target, act, item, was, text }));
        Some(id)
    }

    /// Corrects a misread entry.
    pub fn fix(&mut self, id: &Id, why: &str, change: impl FnOnce(&mut Entry)) -> Result<Option<Id>> {
        let old = self.journals.entry(id).with_context(|| format!("{id} is not an entry"))?.clone();
        let mut new = Entry::clone(&old);
        change(&mut new);
        new.text = secrets::mask(&new.text);
        // A title goes with the words that it was taken from.
        let is_outdated = new.text != old.text && new.title == old.title;
        new.title = new.title.take().filter(|_| !is_outdated).map(|title| secrets::mask(&title));
        self.studio.normalize(&mut new);
        let changes = Change::between(&old, &as_written(new.clone(), self.studio)?);
        if changes.is_empty() {
            return Ok(None);
        }
        changes.iter().for_each(|change| change.field.set(&mut new, &change.to));
        let new = as_written(Entry { by: old.by, url: old.url.clone(), revised: old.revised, ..new }, self.studio)?;
        self.changes.days.extend([old.day(), new.day()]);
        self.journals
            .entries
            .iter_mut()
            .filter(|entry| entry.id == *id)
            .for_each(|entry| *entry = Arc::new(new.clone()));
        Ok(self.correct(id, Act::Fix(changes), why))
    }

    /// Takes an entry, or a correction, out of the record for good.
    pub fn strike(&mut self, id: &Id, why: &str) -> Option<Id> {
        self.remove(id, Act::Strike, why)
    }

    /// `act` is a strike or a forgetting.
    pub fn remove(&mut self, target: &Id, act: Act, why: &str) -> Option<Id> {
        let done = self.correct(target, act, why);
        let days = &mut self.changes.days;
        days.extend(self.journals.entries.extract_if(.., |entry| target.covers(&entry.id)).map(|entry| entry.day()));
        // A fix holds the words that it changed.
        let is_void = |c: &mut Correction| c.id == *target || (target.covers(&c.target) && !c.removes());
        days.extend(self.journals.corrections.extract_if(.., is_void).map(|correction| correction.day()));
        done
    }

    /// Ends a matter, or the wait for a review. `outcome` may carry kinds, a state, a day and the person's words.
    pub fn close(&mut self, id: &Id, outcome: Entry) -> Result<Option<Id>> {
        let ledger = self.ledger();
        let deadline = ledger.deadline_through(id);
        let is_undecided = |extra: &&Extra| extra.first().id == *id && extra.state.is_undecided();
        if let Some(extra) = ledger
            .extras_with(id)
            .find(is_undecided)
            .filter(|_| ledger.thread(id).is_none_or(|thread| thread.end.is_some()))
        {
            ensure!(outcome.state.as_deref() == Some("dropped"), Mistake::UndecidedExtra { id: id.clone() });
            let (project, state) = (extra.first().project.clone(), Some(ExtraState::Declined.name().to_owned()));
            return self.update_extra(Entry { project, state, answers: vec![id.clone()], ..outcome }).map(Some);
        }
        let (first, project, item) =
            match deadline.map(|deadline| ledger.deadline_thread(deadline)).or(ledger.thread(id)) {
                Some(thread) => {
                    let says = |end: &End| {
                        outcome.on.is_none_or(|on| end.on == Some(on))
                            && outcome.state.as_ref().is_none_or(|state| end.is_dropped == (state == "dropped"))
                    };
                    let is_sent_back = deadline.is_some_and(|deadline| deadline.sent_back.is_some());
                    if !thread.is_live() && thread.end.as_ref().is_some_and(says) && !is_sent_back {
                        return Ok(None);
                    }
                    (thread.first(), thread.project(), thread.item())
                }
                None => {
                    let shown = ledger.showings.iter().map(|showing| &*showing.entry);
                    let mut others = shown.chain(ledger.extras.iter().map(|extra| extra.first()));
                    let Some(entry) = others.find(|entry| entry.id == *id) else { return Ok(None) };
                    (entry, entry.project.as_deref(), entry.item.as_deref())
                }
            };
        let began = deadline.map_or(first, |deadline| &deadline.first().entry).day();
        ensure!(outcome.on.is_none_or(|on| on >= began), Mistake::SettledBeforeItBegan { id: id.clone(), day: began });

        // A promise is one step of its matter, which goes on without it.
        let coverage = Coverage::default();
        let matters = View::new(&ledger, &coverage, self.now).matters();
        let is_led_by_it =
            |matter: &&Matter| matter.threads().any(|part| part.first().id == first.id && !part.is_promise());
        let parts = matters.iter().flat_map(Matter::with_holds).filter(is_led_by_it).flat_map(Matter::threads);
        // The answer to a mere question may be a promise of something else, whose day is still to come.
        let is_question = first.title.is_none() && item.is_none();
        let stands = |part: &&Thread| {
            let words = ledger.own_topics(part.first());
            let has_own_subject = words.len() > 1 && words.is_disjoint(&ledger.own_topics(first));
            is_question && part.is_promise() && part.due > Some(self.now.date_naive()) && has_own_subject
        };
        let others = parts.filter(|part| !stands(part)).map(|part| &part.first().id).filter(|id| **id != first.id);
        let closes = [&first.id].into_iter().chain(others).cloned().collect();
        let (project, item) = (project.map(str::to_owned), item.map(str::to_owned));
        self.add(Entry { closes, project, item, ..outcome }).map(Some)
    }

    /// Moves an open thread's date, which keeps the old one in its history. A guess that is moved is no guess. A day that
    /// has passed raises an alarm at once, so it is refused unless it `may_be_past`.
    pub fn move_to(&mut self, id: &Id, date: Date, why: &str, may_be_past: bool) -> Result<Option<Id>> {
        let ledger = self.ledger();
        let thread = ledger.thread(id).with_context(|| format!("{id} opened no thread, so it has no date to move"))?;
        let thread = ledger.deadline_through(id).map_or(thread, |deadline| ledger.deadline_thread(deadline));
        let first = &thread.first().id;
        match thread.due {
            Some(due) if due == date => Ok(None),
            Some(_) if thread.end.is_none() => {
                ensure!(may_be_past || date >= self.now.date_naive(), PastDate(id.clone(), date));
                self.fix(first, "", |entry| entry.sure = true)?;
                Ok(self.correct(first, Act::Move(date), why))
            }
            _ => self.fix(first, why, |entry| entry.due = Some(date)),
        }
    }

    /// Records news of the extra that `entry` answers. Unless it has words, they are the values before and after.
    pub fn update_extra(&mut self, mut entry: Entry) -> Result<Id> {
        let ledger = self.ledger();
        if let Some(extra) =
            entry.answers.iter().find_map(|id| ledger.extras_with(id).next()).filter(|_| entry.text.is_empty())
        {
            let state = entry.state.iter().map(|new| format!("state {} to {new}", extra.state.name()));
            let was = extra.amount.as_ref().map_or("none".to_owned(), ToString::to_string);
            let amount = entry.amount.iter().map(|new| format!("amount {was} to {new}"));
            let is_news = entry.state.as_ref().is_some_and(|new| new != extra.state.name())
                || (entry.amount.is_some() && entry.amount != extra.amount);
            if !is_news && extra.latest().id.is_hand() {
                return Ok(extra.latest().id.clone());
            }
            let first = extra.first();
            let item = first
                .item
                .as_deref()
                .map_or("extra", |item| self.studio.config.item_name(first.project.as_deref(), item));
            entry.text = format!("{item}: {}", state.chain(amount).collect::<Vec<_>>().join(", "));
        }
        self.add(entry)
    }

    /// Takes some kinds off entries that belong together. One that is left saying nothing is struck.
    pub fn unlabel(&mut self, ids: &[Id], is_gone: impl Fn(Kind) -> bool) -> Result<()> {
        for id in ids {
            let Some(mut entry) = self.journals.entry(id).map(|entry| Entry::clone(entry)) else { continue };
            entry.kinds.retain(|&kind| !is_gone(kind));
            entry.closes.retain(|closed| !ids.contains(closed));
            entry.repeats = entry.repeats.filter(|first| !ids.contains(first));
            entry.due = entry.due.filter(|_| entry.kinds.iter().any(|kind| kind.is_dated()));
            if entry.kinds.is_empty() && entry.closes.is_empty() {
                self.strike(id, "");
            } else {
                self.fix(id, "", |old| *old = entry)?;
            }
        }
        Ok(())
    }
}
