//! Edits to a journal: entries that were corrected, struck, deleted or added, and tasks that were ticked or deleted.

use anyhow::{Result, ensure};

use super::{Typed, UnclearEdits};
use crate::{
    journal::{
        self, HAPPENED, PLAN, PROBLEMS, STATUS, TOMORROW,
        line::{self, Record},
    },
    markdown::{DOT, Document, Edits, RowEdit, are_same_words, cited, gist, own_id, plain, task, unescape},
    model::{Act, Change, Date, Entry, Field, Id},
    pass::ManualEdits,
    text::pattern,
};

/// The words on the line that a tick leaves.
const TICKED: &str = "ticked off";
const CANCELLED: &str = "cancelled";

/// One day's journal while its edits are taken in.
struct Edited<'e, 'h> {
    manual_edits: &'e mut ManualEdits<'h>,
    day: Date,
    base: &'e Document,
    now: &'e mut Document,
    added: Vec<usize>,
    typed: &'e Typed,
    unclear: UnclearEdits,
}

pub fn absorb(
    manual_edits: &mut ManualEdits,
    day: Date,
    base: &Document,
    now: &mut Document,
    edits: Edits,
    typed: &Typed,
) -> Result<UnclearEdits> {
    // A file that was emptied or cut short is an accident, not a hundred decisions.
    let is_whole =
        now.section(HAPPENED).is_some() && [STATUS, PROBLEMS, TOMORROW].iter().any(|key| now.section(key).is_some());
    let mut edited = Edited { manual_edits, day, base, now, added: edits.added, typed, unclear: UnclearEdits::new() };
    for (section, text) in edits.removed.iter().filter(|_| is_whole) {
        match section.as_str() {
            HAPPENED => edited.line_changed(text)?,
            PLAN => edited.task_changed(text, day),
            TOMORROW => edited.task_changed(text, edited.manual_edits.studio.config.next_workday(day)),
            _ => {}
        }
    }
    if !is_whole {
        edited
            .unclear
            .push((None, "its sections were deleted and are restored; to remove an entry, delete its line".into()));
    }
    for index in std::mem::take(&mut edited.added) {
        let within = |key| edited.now.section(key).is_some_and(|lines| lines.contains(&index));
        if within(PLAN) || within(TOMORROW) {
            edited.task_added(index)?;
        } else if within(HAPPENED) && line::looks_like_entry(&edited.now.lines[index].text) {
            edited.line_added(index)?;
        }
    }
    for edit in edits.rows {
        if let RowEdit::Changed { line, column, .. } = edit {
            edited.unclear.push((
                Some(line),
                format!("your `{column}` is kept, but changes nothing else; edit the project's trackers"),
            ));
        }
    }
    Ok(edited.unclear)
}

impl Edited<'_, '_> {
    fn parse(&self, text: &str, or_id: Option<Id>) -> Result<Record> {
        line::parse(
            text.trim_end(),
            self.day,
            &journal::zone(self.base, self.manual_edits.studio),
            self.manual_edits.studio,
            or_id,
        )
    }

    /// The line that a person made of `was`. It may name only a project that its entry can be in.
    fn parse_changed(&self, text: &str, was: &str, id: &Id) -> Result<Record> {
        let record = self.parse(text, Some(id.clone()))?;
        if let (Record::Entry(entry), Some(name)) = (&record, line::project_named(text))
            && line::project_named(was).as_ref() != Some(&name)
        {
            let project = self.manual_edits.studio.project_shown_as(&name);
            ensure!(project.is_some(), "`in` is for a project, and daybook.yaml lists none called `{name}`");
            ensure!(project == entry.project, "its item is not one of {name}; change the item too");
        }
        Ok(record)
    }

    /// A rendered line of "What happened" is gone, or is no longer the same.
    fn line_changed(&mut self, was: &str) -> Result<()> {
        let Ok(old) = self.parse(was, None) else { return Ok(()) };
        let id = old.id();
        let said = |text: &str| {
            text.split_once('“').map(|(_, said)| gist(said.split('”').next().unwrap_or(said))).filter(|s| !s.is_empty())
        };
        let typed = || (0..self.now.lines.len()).filter(|&index| self.now.lines[index].typed);
        let text = |index: usize| self.now.lines[index].text.replace("~~", "");
        let ending = gist(was.rsplit(DOT).next().unwrap_or(was));
        let ends_the_same = |index: &usize| {
            line::ends_like_entry(&text(*index)) && gist(&text(*index)).ends_with(&format!("·{ending}"))
        };
        let same_id = typed().find(|index| own_id(&text(*index)).as_ref() == Some(id) || ends_the_same(index));
        let is_annotated = |index: &usize| {
            unescape(&text(*index)).contains(id.as_str()) && gist(&text(*index)).starts_with(&gist(was))
        };
        let is_reworded =
            |index: &usize| own_id(&text(*index)).is_none() && said(was).is_some() && said(&text(*index)) == said(was);
        let found =
            same_id.or_else(|| typed().find(is_annotated)).or_else(|| self.added.iter().copied().find(is_reworded));
        self.added.retain(|&index| Some(index) != found);

        let Some(index) = found.filter(|&index| !is_struck_out(&self.now.lines[index].text)) else {
            match &old {
                _ if found.is_none() && self.typed.names(id) => self.unclear.push((
                    None,
                    format!("the line of {id} is restored, since a line that you changed still names it"),
                )),
                Record::Correction(correction) if correction.removes() || !correction.changes().is_empty() => {
                    self.unclear.push((
                        None,
                        format!(
                            "the line of {id} is restored, since it records a correction; correct the entry itself"
                        ),
                    ));
                }
                _ => _ = self.manual_edits.strike(id, ""),
            }
            return Ok(());
        };
        // As in `due ~~2026-05-13~~ 2026-05-15`.
        pattern!(REPLACED, "~~.*?~~ ?");
        match (self.parse_changed(&REPLACED.replace_all(&self.now.lines[index].text, ""), was, id), old.clone()) {
            (Ok(Record::Entry(new)), Record::Entry(old))
                if new.id == old.id && self.manual_edits.journals.entry(id).is_some() =>
            {
                // Only what the person changed is taken, since the entry may have moved on from the line that they saw.
                let mut changes = Change::between(&old, &new);
                changes.retain(|change| change.from == change.to || !are_same_words(&change.from, &change.to));
                self.manual_edits
                    .fix(id, "", |entry| changes.iter().for_each(|change| change.field.set(entry, &change.to)))?;
                self.now.lines[index].typed = false;
            }
            (Err(cause), _) => self
                .unclear
                .push((Some(index), format!("your line is kept beside the entry, which is unchanged: {cause}"))),
            _ => self.unclear.push((
                Some(index),
                format!("your line is kept beside {id}, which is unchanged; put a note on a line of its own"),
            )),
        }
        Ok(())
    }

    fn line_added(&mut self, index: usize) -> Result<()> {
        let typed = self.now.lines[index].text.clone();
        let unnamed = Id::hand(self.day, 0);
        let journals = &self.manual_edits.journals;
        let is_known = |id: &Id| {
            journals.entry(id).is_some()
                || journals.corrections.iter().any(|c| c.id == *id)
                || journals.removed().covers(id)
        };
        match self.parse(&typed, Some(unnamed.clone())) {
            // A line that was copied and changed still ends with the ID of the one that it was copied from.
            Ok(Record::Entry(entry)) if entry.id == unnamed || is_known(&entry.id) => {
                if journals.entry(&entry.id).is_some_and(|known| known.text == entry.text)
                    || journals.removed().covers(&entry.id)
                {
                    self.unclear.push((
                        Some(index),
                        format!("your line is kept, but adds no entry; take {} off its end to add one", entry.id),
                    ));
                    return Ok(());
                }
                let id = self.manual_edits.add_at(Entry { url: None, ..*entry })?;
                // The rendered line takes its place only if it holds all that was typed.
                let rendered = self
                    .manual_edits
                    .journals
                    .entry(&id)
                    .map(|entry| Record::Entry(Box::new(Entry::clone(entry))).print(self.manual_edits.studio));
                self.now.lines[index].typed = !rendered.is_some_and(|rendered| rendered.starts_with(typed.trim_end()));
            }
            // No pass has read such a message, so its words count as typed.
            Ok(Record::Entry(entry)) if !entry.id.is_hand() => {
                let typed = [Field::Text, Field::Files].map(|field| Change {
                    field,
                    from: String::new(),
                    to: field.get(&entry),
                });
                let (id, typed) =
                    (entry.id.clone(), typed.into_iter().filter(|change| !change.to.is_empty()).collect());
                self.manual_edits.adopt(Record::Entry(Box::new(Entry { url: None, ..*entry })));
                self.manual_edits.correct(&id, Act::Fix(typed), "");
                self.now.lines[index].typed = false;
            }
            Ok(record) if *record.id() != unnamed && !is_known(record.id()) => {
                self.manual_edits.adopt(record);
                self.now.lines[index].typed = false;
            }
            Ok(_) => self
                .unclear
                .push((Some(index), "your line is kept, but corrects nothing; edit the entry's own line".into())),
            Err(cause) => {
                self.unclear.push((Some(index), format!("your line is kept as a note, and is no entry: {cause}")))
            }
        }
        Ok(())
    }

    /// A rendered task is gone. Unless it was ticked or reworded, it is left out of that day's plan.
    fn task_changed(&mut self, was: &str, day: Date) {
        let Some(id) = task(was).and_then(|_| cited(was).into_iter().next()) else { return };
        let remains = self.now.lines.iter().any(|line| line.typed && cited(&line.text).first() == Some(&id));
        if !remains && day >= self.manual_edits.now.date_naive() {
            self.manual_edits.correct(&id, Act::Skip(day), "");
        }
    }

    fn task_added(&mut self, index: usize) -> Result<()> {
        let line = self.now.lines[index].text.clone();
        let Some((is_ticked, words)) = task(&line) else { return Ok(()) };
        let about = cited(&line).into_iter().next();
        let is_same_task =
            |other: &str| gist(other) == gist(words) || (about.is_some() && cited(other).first() == about.as_ref());
        let was_ticked = self
            .base
            .lines
            .iter()
            .filter_map(|line| task(&line.text))
            .any(|(ticked, other)| ticked && is_same_task(other));
        let is_cancelled = line.split_once('[').is_some_and(|(_, rest)| rest.starts_with('-'));
        let said = if is_cancelled { CANCELLED } else { TICKED };
        match about {
            _ if is_ticked == was_ticked => {}
            Some(id) if is_ticked => {
                let state = is_cancelled.then(|| "dropped".to_owned());
                let closed = self.manual_edits.close(&id, Entry { text: said.to_owned(), state, ..Entry::default() });
                self.unclear.extend(
                    closed.err().map(|cause| (Some(index), format!("your tick is kept, but closes nothing: {cause}"))),
                );
            }
            None if is_ticked => {
                _ = self.manual_edits.add(Entry { text: format!("{said}: {}", plain(words)), ..Entry::default() })?
            }
            Some(id) => {
                let is_tick = |entry: &&crate::ledger::EntryRef| {
                    entry.id.is_hand() && [TICKED, CANCELLED].contains(&&*entry.text) && entry.closes.contains(&id)
                };
                if let Some(tick) =
                    self.manual_edits.journals.entries.iter().rev().find(is_tick).map(|tick| tick.id.clone())
                {
                    self.manual_edits.strike(&tick, "unticked");
                }
            }
            None => {}
        }
        Ok(())
    }
}

/// Whether a line's ID, its label or all of its quotation is `~~struck out~~`, and not just some value in it.
fn is_struck_out(line: &str) -> bool {
    pattern!(STRUCK, "~~.*?~~");
    pattern!(NOTHING_SAID, r#": *([“"] *[”"])? *(·|$)"#);
    let rest = STRUCK.replace_all(line, "");
    let lacks_id = own_id(&rest) != own_id(&line.replace("~~", ""));
    rest != line
        && (lacks_id || !line::looks_like_entry(&rest) || NOTHING_SAID.is_match(&rest) || !rest.contains(['“', '"']))
}
