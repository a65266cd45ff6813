//! Edits to a tracker's table: a changed cell, an added row, a deleted row.

use anyhow::{Context, Result, anyhow, bail, ensure};
use strum::IntoEnumIterator;

use super::{
    UnclearEdits,
    state::{self, State},
};
use crate::{
    language::Language,
    ledger::{ExtraState, Thread},
    markdown::{
        Cells, Document, Edits, Line, RowEdit, citation, cited, plain,
        table::{self, SOURCE, Table},
    },
    model::{Act, Entry, Id, Kind, Money, words::split},
    pass::ManualEdits,
    reader::typed_date,
    report::tracker::{AMOUNT, BALL, DUE, ITEM, KIND, List, OWNER, PROJECT, STATE, TITLE, Tracker, WHAT, WHO},
};

/// One row, and the tracker that it is in.
struct Row<'r, 'h> {
    manual_edits: &'r mut ManualEdits<'h>,
    language: &'r Language,
    tracker: Tracker,
    cells: &'r Cells,
}

/// `tracker` gives the tracker of a table, by whether that has a source column.
pub fn absorb(
    manual_edits: &mut ManualEdits,
    language: &Language,
    now: &mut Document,
    mut edits: Edits,
    tracker: impl Fn(bool) -> Tracker,
) -> Result<UnclearEdits> {
    let mut unclear = UnclearEdits::new();
    if edits.removed.iter().any(|(_, text)| table::is_row(text) && !cited(text).is_empty()) {
        unclear
            .push((None, "its table was deleted or renamed and is restored; to remove rows, leave its header".into()));
    }
    // An entry can go to another project only once its item has.
    edits.rows.sort_by_key(|edit| matches!(edit, RowEdit::Changed { column, .. } if column == PROJECT));
    for edit in &edits.rows {
        let (RowEdit::Changed { was: cells, .. } | RowEdit::Added { cells, .. } | RowEdit::Deleted { was: cells }) =
            edit;
        let mut row =
            Row { manual_edits, language, tracker: tracker(cells.iter().any(|(column, _)| column == SOURCE)), cells };
        let (line, taken) = match edit {
            RowEdit::Changed { line, index, column, value, .. } => {
                let Some(column) = row.tracker.list.column(&plain(column)) else { continue };
                let taken = row.change(column, &plain(value)).map(|()| _ = now.lines[*line].typed_cells.remove(index));
                (Some(*line), taken.with_context(|| format!("your `{column}` is kept, but changes nothing else")))
            }
            RowEdit::Added { line, source, .. } => {
                let table = Table::all(now).into_iter().find(|table| (table.start..table.end()).contains(line));
                let header = table.map(|table| table.header).unwrap_or_default();
                let taken = row.add(&mut now.lines[*line], &header, *source);
                (Some(*line), taken.context("your row is kept, but adds no entry"))
            }
            RowEdit::Deleted { .. } => (None, row.delete().context("a deleted row is restored")),
        };
        unclear.extend(taken.err().map(|cause| (line, format!("{cause:#}"))));
    }
    Ok(unclear)
}

impl Row<'_, '_> {
    fn source(&self, column: &str) -> Option<&str> {
        self.cells
            .iter()
            .find(|(name, _)| self.tracker.list.column(name) == Some(column))
            .map(|(_, cell)| cell.as_str())
    }

    fn cell(&self, column: &str) -> Option<String> {
        self.source(column).map(plain).filter(|cell| !cell.is_empty())
    }

    fn id(&self) -> Result<Id> {
        self.source(SOURCE).and_then(|cell| cited(cell).into_iter().next()).context("the row has no source")
    }

    fn person(&self, name: &str) -> Option<String> {
        let listed = self.manual_edits.studio.config.person_called(name).map(|person| person.id.clone());
        listed.or((!name.is_empty()).then(|| name.to_owned()))
    }

    fn date(&self, text: &str) -> Result<crate::model::Date> {
        typed_date(&self.language.date_in_english(text), self.manual_edits.now, &self.manual_edits.studio.config)
    }

    fn project(&self, name: &str) -> Result<String> {
        self.manual_edits.studio.project_shown_as(name).context("daybook.yaml lists no such project")
    }

    /// An entry in the row's project, about its item.
    fn entry(&self) -> Entry {
        let project = self.cell(PROJECT).and_then(|name| self.manual_edits.studio.project_shown_as(&name));
        Entry { project: project.or(self.tracker.project.clone()), item: self.cell(ITEM), ..Entry::default() }
    }

    /// The thread that the row stands for today: a deadline's row is named for its first date.
    fn thread(&self) -> Result<Option<Thread>> {
        let (ledger, id) = (self.manual_edits.ledger(), self.id()?);
        Ok(ledger
            .deadline_through(&id)
            .map(|deadline| ledger.deadline_thread(deadline))
            .or(ledger.thread(&id))
            .cloned())
    }

    fn change(&mut self, column: &str, value: &str) -> Result<()> {
        if self.tracker.list == List::Items {
            return self.change_item(column, value);
        }
        let (id, list) = (self.id()?, self.tracker.list);
        if value.is_empty() && ![DUE, OWNER, ITEM].contains(&column) {
            return Ok(());
        }
        let some = (!value.is_empty()).then(|| value.to_owned());
        let (person, current) =
            (self.person(value), self.thread()?.map_or(id.clone(), |thread| thread.first().id.clone()));
        match (column, list) {
            (STATE | AMOUNT, List::Extras) => {
                let known = self.manual_edits.journals.entry(&id).context("the extra is gone")?;
                let entry = Entry { project: known.project.clone(), answers: vec![id], ..Entry::default() };
                let entry =
                    if column == STATE { self.with_state(entry, value) } else { self.with_amount(entry, value) };
                self.manual_edits.update_extra(entry?)?;
            }
            (TITLE, _) => {
                _ = self
                    .manual_edits
                    .fix(if list == List::Extras { &id } else { &current }, "", |entry| entry.title = some)?
            }
            (STATE, _) => self.change_state(&current, value)?,
            (DUE, _) if list == List::Entries || (list == List::Threads && value.is_empty()) => {
                let due = some.map(|text| self.date(&text)).transpose()?;
                self.manual_edits.fix(&id, "", |entry| entry.due = due)?;
            }
            (DUE, _) => _ = self.manual_edits.move_to(&current, self.date(value)?, "", false)?,
            (OWNER, _) => _ = self.manual_edits.fix(&current, "", |entry| entry.to = person)?,
            (WHO, _) => {
                let person = person.context("it needs a name")?;
                self.manual_edits.fix(&id, "", |entry| entry.author = person)?;
            }
            (KIND, _) => {
                let kinds = self.kinds_typed(value)?;
                self.manual_edits.fix(&id, "", |entry| entry.kinds = kinds)?;
            }
            (ITEM, _) => _ = self.manual_edits.fix(&id, "", |entry| entry.item = some)?,
            (PROJECT, _) => {
                let known = self.manual_edits.journals.entry(&id).context("the entry is gone")?;
                let moved = Entry { project: Some(self.project(value)?), ..Entry::clone(known) };
                self.manual_edits.studio.ensure_item_in_project(&moved)?;
                self.manual_edits.fix(&id, "", |entry| *entry = moved)?;
            }
            (WHAT, _) => {
                _ = self
                    .manual_edits
                    .fix(&current, "", |entry| entry.text = value.trim_matches(['“', '”']).to_owned())?
            }
            _ => bail!("daybook works it out from the journals; empty the cell to have that back"),
        }
        Ok(())
    }

    fn change_state(&mut self, id: &Id, state: &str) -> Result<()> {
        let today = self.manual_edits.now.date_naive();
        let on = self.date(state).ok().filter(|&day| day <= today);
        let outcome = |kinds: &[Kind]| Entry { kinds: kinds.to_vec(), text: state.to_owned(), on, ..Entry::default() };
        match State::typed(state, self.language, |text| self.date(text), today)? {
            State::Open => {
                if let Some(closer) = self.thread()?.and_then(|thread| thread.closed_by) {
                    self.manual_edits.fix(&closer.id, "", |entry| entry.closes.retain(|closed| closed != id))?;
                }
            }
            State::Snoozed(until) => _ = self.manual_edits.correct(id, Act::Snooze(until), ""),
            State::Dropped => {
                _ = self.manual_edits.close(id, Entry { state: Some("dropped".into()), ..outcome(&[]) })?
            }
            State::Approved => _ = self.manual_edits.close(id, outcome(&[Kind::Approval]))?,
            State::ChangesAsked => _ = self.manual_edits.close(id, outcome(&[Kind::Revision]))?,
            State::Done => _ = self.manual_edits.close(id, outcome(&[]))?,
        }
        Ok(())
    }

    fn change_item(&mut self, column: &str, value: &str) -> Result<()> {
        let mut entry = self.entry();
        self.manual_edits.studio.normalize(&mut entry);
        let text = format!("{}: {value}", column.to_lowercase());
        match column {
            _ if value.is_empty() => {}
            STATE => {
                _ = self.manual_edits.add(Entry { state: Some(state::of_item(value, self.language)), text, ..entry })?
            }
            BALL => _ = self.manual_edits.add(Entry { to: self.person(value), text, ..entry })?,
            DUE => {
                let (date, ledger) = (self.date(value)?, self.manual_edits.ledger());
                let open =
                    ledger.unclosed().filter(|t| t.is(Kind::Deadline) && t.project() == entry.project.as_deref());
                match open
                    .filter(|thread| thread.item() == entry.item.as_deref() && thread.is_sure())
                    .min_by_key(|thread| thread.due)
                {
                    Some(thread) => _ = self.manual_edits.move_to(&thread.first().id, date, "", false)?,
                    None => {
                        _ = self.manual_edits.add(Entry {
                            kinds: vec![Kind::Deadline],
                            due: Some(date),
                            text,
                            ..entry
                        })?
                    }
                }
            }
            ITEM => bail!("rename the item in daybook.yaml"),
            _ => bail!("daybook works it out from the journals; empty the cell to have that back"),
        }
        Ok(())
    }

    /// Makes an entry of a typed row, and the row daybook's to render. Cells that the entry does not hold stay typed.
    fn add(&mut self, line: &mut Line, header: &[String], source: Option<usize>) -> Result<()> {
        if self.cells.iter().all(|(_, cell)| cell.is_empty()) {
            return Ok(());
        }
        let (list, mut cells) = (self.tracker.list, table::cells(&line.text));
        let mut entry = self.entry();
        if let Some(name) = self.cell(PROJECT) {
            entry.project = Some(self.project(&name)?);
            self.manual_edits.studio.ensure_item_in_project(&entry)?;
        }
        let mut held = vec![ITEM, TITLE, PROJECT, WHO, KIND, DUE, OWNER];
        if list == List::Items {
            ensure!(entry.item.is_some(), "it names no item");
            let item_type = self.tracker.item_type.map(|item_type| item_type.name().into());
            self.manual_edits.add(Entry { item_type, text: "added to a tracker".to_owned(), ..entry })?;
            held.extend([STATE, BALL]);
            for column in [STATE, BALL, DUE] {
                self.change_item(column, &self.cell(column).unwrap_or_default())?;
            }
        } else {
            let source = source.context("the table has no Source column")?;
            entry.text = self
                .cell(WHAT)
                .or(self.cell(TITLE))
                .or(self.cell(ITEM))
                .context("fill in What or Item")?
                .trim_matches(['“', '”'])
                .to_owned();
            entry.author = self.cell(WHO).and_then(|name| self.person(&name)).unwrap_or_default();
            entry.title = self.cell(TITLE);
            entry.to = self.cell(OWNER).and_then(|name| self.person(&name));
            entry.due = self.cell(DUE).map(|text| self.date(&text)).transpose()?;
            entry.kinds = self.kinds()?;
            ensure!(list != List::Deadlines || entry.due.is_some(), "fill in Due");
            if list == List::Extras {
                if let Some(state) = self.cell(STATE) {
                    entry = self.with_state(entry, &state)?;
                }
                if let Some(amount) = self.cell(AMOUNT) {
                    entry = self.with_amount(entry, &amount)?;
                }
                held.push(AMOUNT);
            }
            let id = self.manual_edits.add(entry)?;
            // A state that is not understood stays in its cell.
            if self.cell(STATE).is_none_or(|state| list == List::Extras || self.change_state(&id, &state).is_ok()) {
                held.push(STATE);
            }
            cells.resize(cells.len().max(source + 1), String::new());
            line.typed_cells.extend((!cells[source].is_empty()).then_some(source));
            let journal = format!("../{}.md", self.manual_edits.now.date_naive());
            cells[source] = format!("{} {}", citation("by hand", &journal, &id), cells[source]).trim_end().to_owned();
        }
        for (index, cell) in cells.iter().enumerate() {
            let column = header.get(index).and_then(|name| list.column(&plain(name)));
            let is_held = column.is_some_and(|column| held.contains(&column) && self.source(column) == Some(cell));
            if Some(index) != source && !cell.is_empty() && !is_held {
                line.typed_cells.insert(index);
            }
        }
        (line.text, line.typed) = (table::row(&cells), false);
        Ok(())
    }

    fn with_state(&self, entry: Entry, cell: &str) -> Result<Entry> {
        let name = |state: ExtraState| self.language.name("extra_state", state.name());
        let is_typed = |state: &ExtraState| {
            let others = self.language.typed(&format!("extra.{}", state.name()));
            [state.name(), name(*state)].into_iter().chain(others).any(|word| split(word) == split(cell))
        };
        let names = || ExtraState::iter().map(name).collect::<Vec<_>>().join(", ");
        let state = ExtraState::iter().find(is_typed).with_context(|| format!("an extra's states are {}", names()))?;
        Ok(Entry { state: Some(state.name().to_owned()), ..entry })
    }

    fn with_amount(&self, entry: Entry, cell: &str) -> Result<Entry> {
        let is_word = |word: &str, unit: &&str| self.language.typed(unit).contains(&word);
        let words =
            cell.split(' ').map(|word| ["days", "hours"].into_iter().find(|unit| is_word(word, unit)).unwrap_or(word));
        Ok(Entry { amount: Some(Money::typed(&words.collect::<Vec<_>>().join(" "))?), ..entry })
    }

    fn kinds_typed(&self, cell: &str) -> Result<Vec<Kind>> {
        let names: Vec<&str> = cell.split(',').map(|word| self.language.name_of("kind", word)).collect();
        Kind::list(&names.join(",")).map_err(|cause| anyhow!(cause))
    }

    fn kinds(&self) -> Result<Vec<Kind>> {
        let typed = self.cell(KIND).filter(|kinds| self.language.name_of("kind", kinds) != "note");
        let typed = typed.map(|kinds| self.kinds_typed(&kinds));
        Ok(match self.tracker.list {
            List::Deadlines => vec![Kind::Deadline],
            List::Approvals => vec![Kind::Approval],
            List::Extras => vec![Kind::Scope],
            list => {
                let usual = self.tracker.kinds.first().copied().or((list == List::Threads).then_some(Kind::Request));
                typed.transpose()?.unwrap_or_else(|| usual.into_iter().collect())
            }
        })
    }

    fn delete(&mut self) -> Result<()> {
        if self.tracker.list == List::Items {
            return self.change_item(STATE, "dropped");
        }
        let (id, ledger) = (self.id()?, self.manual_edits.ledger());
        let ids = |entries: &[crate::ledger::EntryRef], kind: Option<Kind>| -> Vec<Id> {
            entries
                .iter()
                .filter(|entry| kind.is_none_or(|kind| entry.is(kind)))
                .map(|entry| entry.id.clone())
                .collect()
        };
        let extra = ledger.extras.iter().find(|extra| extra.first().id == id);
        let is_showing = ledger.showings.iter().any(|showing| showing.entry.id == id);
        match (self.tracker.list, ledger.deadline_through(&id), ledger.thread(&id), extra) {
            (List::Deadlines, Some(deadline), ..) => {
                self.manual_edits.unlabel(&ids(&deadline.stated, None), |kind| kind == Kind::Deadline)
            }
            (List::Threads, _, Some(thread), _) => self.manual_edits.unlabel(&ids(&thread.chain, None), Kind::opens),
            (List::Extras, .., Some(extra)) => {
                self.manual_edits.unlabel(&ids(&extra.story, Some(Kind::Scope)), |kind| kind == Kind::Scope)
            }
            (List::Threads | List::Approvals, ..) if is_showing => {
                self.manual_edits.close(&id, Entry::default()).map(drop)
            }
            (List::Approvals, ..) => self.manual_edits.unlabel(&[id], |kind| kind == Kind::Approval),
            (List::Entries, ..) => self.manual_edits.unlabel(&[id], |_| true),
            _ => Ok(()),
        }
    }
}
