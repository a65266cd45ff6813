//! Puts what a person typed into a file's new rendering, each part where it was.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    DOT, Document, Line, cited,
    document::{Section, TITLES},
    gist, own_id,
    table::{self, Table},
    task,
};

/// Front matter that daybook only fills in. Once there, these keys are the person's to change.
const DEFAULTS: [&str; 4] = ["lists", "type", "kinds", "columns"];

impl Document {
    /// `rendered`, with everything typed in this document. The sections to `keep` stay exactly as they are.
    pub fn rerender(&self, mut rendered: Document, keep: &[&str]) -> Document {
        let mut front = self.front.clone();
        if !rendered.front.has(TITLES) {
            front.remove(TITLES);
        }
        front.update(&rendered.front, |key| DEFAULTS.contains(&key) || (key == "owner" && self.owner_typed));
        self.pass_on_block_ids(&mut rendered);
        let is_all_rendered = self.lines.iter().all(|line| !line.typed && line.typed_cells.is_empty());
        let lines = if is_all_rendered && keep.is_empty() { rendered.lines } else { self.merge(rendered, keep) };
        Document { front, lines, ..*self }
    }

    fn pass_on_block_ids(&self, rendered: &mut Document) {
        let has_id = |line: &Line| !line.typed && !line.block_id.is_empty();
        if !self.lines.iter().any(has_id) {
            return;
        }
        let (old_names, new_names) = (names(self), names(rendered));
        for section in self.sections() {
            let within = rendered.section(&section.key).unwrap_or_default();
            for old in section.lines.filter(|&old| has_id(&self.lines[old])) {
                if let Some(new) = within.clone().find(|&new| new_names[new] == old_names[old]) {
                    rendered.lines[new].block_id.clone_from(&self.lines[old].block_id);
                }
            }
        }
    }

    pub(super) fn merge(&self, mut rendered: Document, keep: &[&str]) -> Vec<Line> {
        let mut old = self.clone();
        merge_tables(&mut old, &mut rendered);
        let (old_names, new_names) = (names(&old), names(&rendered));
        let new_sections = rendered.sections();
        let old_sections = retitled(old.sections(), &new_sections);

        let mut lines: Vec<Line> = Vec::new();
        let mut taken = vec![false; old_sections.len()];
        for section in &new_sections {
            let found = (0..taken.len()).find(|&index| !taken[index] && old_sections[index].key == section.key);
            let mut merged = Merged {
                lines: &rendered.lines[section.lines.clone()],
                blocks: BTreeMap::new(),
                twins: HashSet::new(),
            };
            let Some(first) = found else {
                append(&mut lines, merged.lines.to_vec());
                continue;
            };
            let mut is_kept = false;
            // What was typed under a heading that is no longer rendered goes to the end of the section before it.
            let is_gone = |index: &usize| !new_sections.iter().any(|new| new.key == old_sections[*index].key);
            for index in std::iter::once(first).chain((first + 1..taken.len()).take_while(is_gone)) {
                taken[index] = true;
                let range = old_sections[index].lines.clone();
                if index == first && keep.contains(&section.key.as_str()) {
                    append(&mut lines, self.lines[range].to_vec());
                    (merged.lines, is_kept) = (&[], true);
                } else {
                    let names = if is_kept { &[] } else { &new_names[section.lines.clone()] };
                    merged.place(&old.lines[range.clone()], &old_names[range], names);
                }
            }
            append(&mut lines, merged.finish());
        }
        for (section, _) in old_sections.iter().zip(taken).filter(|(_, taken)| !taken) {
            let mut rest = Merged { lines: &[], blocks: BTreeMap::new(), twins: HashSet::new() };
            rest.place(&old.lines[section.lines.clone()], &old_names[section.lines.clone()], &[]);
            append(&mut lines, rest.finish());
        }
        while lines.pop_if(|line| line.is_blank()).is_some() {}
        lines
    }
}

/// Where a new rendering has as many sections as the old, one whose heading has changed, as with the language, is still the
/// same section.
fn retitled(mut old: Vec<Section>, new: &[Section]) -> Vec<Section> {
    let old_keys: Vec<String> = old.iter().map(|section| section.key.clone()).collect();
    for (section, counterpart) in old.iter_mut().zip(new).filter(|_| old_keys.len() == new.len()) {
        if !old_keys.contains(&counterpart.key) && new.iter().all(|other| other.key != section.key) {
            section.key.clone_from(&counterpart.key);
        }
    }
    old
}

/// Adds a section, with a blank line before it.
fn append(lines: &mut Vec<Line>, section: Vec<Line>) {
    if lines.last().is_some_and(|last| !last.is_blank()) && section.first().is_some_and(|first| !first.is_blank()) {
        lines.push(Line::default());
    }
    lines.extend(section);
}

/// What each line is known by across renderings, in which its wording may change.
pub(super) fn names(document: &Document) -> Vec<String> {
    let name = |text: &str| match own_id(text).or_else(|| cited(text).into_iter().next()) {
        Some(id) => id.to_string(),
        None if text.starts_with("### ") => gist(text.split(DOT).next().unwrap_or(text)),
        None => gist(text),
    };
    let mut names: Vec<String> = document.lines.iter().map(|line| name(&line.text)).collect();
    for table in Table::all(document) {
        let own = &document.lines[table.start].typed_cells;
        let first = (0..table.header.len()).find(|index| !own.contains(index)).map_or("", |index| &table.header[index]);
        names[table.start] = format!("header {}", gist(first));
        names[table.start + 1] = format!("rule {}", gist(first));
        (0..table.rows.len()).for_each(|row| names[table.line_of(row)] = format!("row {}", table.key(row, first)));
    }
    names
}

/// One newly rendered section, and the typed blocks to put before each of its lines.
struct Merged<'a> {
    lines: &'a [Line],
    blocks: BTreeMap<usize, Vec<Line>>,
    /// Rendered tasks that a person has ticked or reworded.
    twins: HashSet<usize>,
}

impl Merged<'_> {
    fn place(&mut self, old: &[Line], old_names: &[String], new_names: &[String]) {
        let positions: HashMap<&String, usize> =
            new_names.iter().enumerate().map(|(at, name)| (name, at)).rev().collect();
        let is_rendered = |line: &Line| !line.typed && !line.is_blank();
        let end = self.lines.iter().rposition(|line| !line.is_blank()).map_or(0, |last| last + 1);
        let mut after = if new_names.is_empty() || old.first().is_some_and(is_rendered) { end.min(1) } else { 0 };
        let mut index = 0;
        while index < old.len() {
            if is_rendered(&old[index]) {
                after = positions.get(&old_names[index]).map_or(after, |position| position + 1);
                index += 1;
                continue;
            }
            let length = old[index..].iter().take_while(|line| !is_rendered(line)).count();
            let (start, run) = (index, &old[index..index + length]);
            index += length;
            let Some((first, last)) = run.iter().position(|l| l.typed).zip(run.iter().rposition(|l| l.typed)) else {
                continue;
            };
            let twins = (start..index).filter(|&i| task(&old[i].text).is_some() && !cited(&old[i].text).is_empty());
            self.twins.extend(twins.filter_map(|i| positions.get(&old_names[i])));

            // Rows that touch a table stay in it. A note on one line stays under that line, and anything else that
            // ended its section still does.
            let rows = if first == 0 { run.iter().take_while(|line| table::is_row(&line.text)).count() } else { 0 };
            let in_table = after > 0 && table::is_row(&self.lines[after - 1].text);
            let rows = if in_table { rows } else { 0 };
            self.blocks.entry(after).or_default().extend(run[..rows].iter().cloned());
            if rows > last {
                continue;
            }
            let is_note = first == 0 && run[0].text.starts_with([' ', '\t']);
            let rest_of_table =
                self.lines[after..].iter().take_while(|line| in_table && table::is_row(&line.text)).count();
            let at = if index == old.len() && !is_note { end } else { after + rest_of_table };
            let block = &run[first.saturating_sub(1).max(rows)..run.len().min(last + 2)];
            let typed = block.iter().enumerate().map(|(nth, line)| {
                let is_edge = nth == 0 || nth + 1 == block.len();
                Line { typed: line.typed || !is_edge, ..line.clone() }
            });
            self.blocks.entry(at).or_default().extend(typed);
        }
    }

    fn finish(mut self) -> Vec<Line> {
        let has_typed = self.blocks.values().any(|block| !block.is_empty());
        let mut lines: Vec<Line> = Vec::new();
        for index in 0..=self.lines.len() {
            let rendered = self
                .lines
                .get(index)
                .filter(|line| !(self.twins.contains(&index) || has_typed && line.is_placeholder()));
            for line in self.blocks.remove(&index).unwrap_or_default().into_iter().chain(rendered.cloned()) {
                if line.typed || !line.is_blank() || lines.last().is_none_or(|last| !last.is_blank()) {
                    lines.push(line);
                }
            }
        }
        lines
    }
}

/// Copies typed columns and cells into the new tables. An old row that holds any and is no longer rendered becomes typed.
fn merge_tables(old: &mut Document, rendered: &mut Document) {
    let mut old_tables = Table::all(old);
    old_tables.retain(|table| !old.lines[table.start].typed);
    let mut kept_rows = HashSet::new();
    let mut matched = Vec::new();
    for table in Table::all(rendered) {
        let Some(mut theirs) = Table::take_like(&mut old_tables, &table.header.iter().collect::<Vec<_>>()) else {
            continue;
        };
        // Each column of the result, as its index in the new table and in the old.
        let mut columns: Vec<(Option<usize>, Option<usize>)> =
            table.header.iter().enumerate().map(|(index, name)| (Some(index), theirs.column(name))).collect();
        let rendered_own = rendered.lines[table.start].typed_cells.clone();
        for &own in &old.lines[theirs.start].typed_cells {
            let left = columns.iter().position(|column| column.1.is_some() && column.1 == own.checked_sub(1));
            // Where two versions of a file are joined, both may have the column.
            if columns.iter().any(|&(new, was)| was == Some(own) && new.is_some_and(|new| rendered_own.contains(&new)))
            {
                continue;
            }
            columns.retain(|column| column.1 != Some(own));
            let at = if own == 0 { 0 } else { left.map_or(columns.len(), |left| left + 1) };
            columns.insert(at.min(columns.len()), (None, Some(own)));
        }
        let mut rows: HashMap<String, Vec<usize>> = HashMap::new();
        for row in (0..theirs.rows.len()).rev().filter(|&row| !old.lines[theirs.line_of(row)].typed) {
            rows.entry(theirs.key(row, &table.header[0])).or_default().push(row);
        }

        // A merge that kept both sides has left a row twice.
        let is_rendered_once =
            |key: &String| (0..table.rows.len()).filter(|&row| table.key(row, &table.header[0]) == *key).count() == 1;
        for (_, same) in rows.iter_mut().filter(|(key, same)| same.len() > 1 && is_rendered_once(key)) {
            let (first, others) = (same[same.len() - 1], same.drain(..same.len() - 1).collect::<Vec<_>>());
            for other in others {
                for &own in &old.lines[theirs.start].typed_cells {
                    let value = theirs.rows[other].get(own).cloned().unwrap_or_default();
                    table::add_to_cell(&mut theirs.rows[first], own, &value);
                }
                kept_rows
                    .extend(old.lines[theirs.line_of(other)].typed_cells.is_empty().then(|| theirs.line_of(other)));
            }
        }

        let fill = |line: &mut Line, cells: &[String], old_row: Option<(&Line, &Vec<String>)>| {
            let (mut merged, typed_now) = (Vec::new(), std::mem::take(&mut line.typed_cells));
            for (index, &(new, was)) in columns.iter().enumerate() {
                let is_typed = was.is_some_and(|was| old_row.is_some_and(|(line, _)| line.typed_cells.contains(&was)));
                let old_cell = old_row.zip(was).and_then(|((_, cells), was)| cells.get(was));
                let new_cell = new.and_then(|new| cells.get(new));
                let is_typed_now = new.is_some_and(|new| typed_now.contains(&new));
                let is_unfilled =
                    new.is_none_or(|new| rendered_own.contains(&new) && new_cell.is_none_or(String::is_empty));
                merged.push(if (is_typed && !is_typed_now) || is_unfilled { old_cell } else { new_cell });
                line.typed_cells.extend((is_typed || is_typed_now).then_some(index));
            }
            // Cells beyond the header are not shown, but someone typed them.
            merged.extend(old_row.iter().flat_map(|(_, cells)| cells.iter().skip(theirs.header.len())).map(Some));
            line.typed_cells.extend(columns.len()..merged.len());
            line.text = table::row(&merged.iter().map(|cell| cell.map_or("", String::as_str)).collect::<Vec<_>>());
        };
        fill(&mut rendered.lines[table.start], &table.titles, Some((&old.lines[theirs.start], &theirs.titles)));
        rendered.lines[table.start + 1].text = table::rule(columns.len());
        for (row, cells) in table.rows.iter().enumerate() {
            let old_row = rows.get_mut(&table.key(row, &table.header[0])).and_then(Vec::pop);
            kept_rows.extend(old_row.map(|row| theirs.line_of(row)));
            let old_row = old_row.map(|row| (&old.lines[theirs.line_of(row)], &theirs.rows[row]));
            fill(&mut rendered.lines[table.line_of(row)], cells, old_row);
        }
        matched.push(theirs);
    }
    for (table, is_rendered) in
        matched.iter().map(|table| (table, true)).chain(old_tables.iter().map(|table| (table, false)))
    {
        let own = old.lines[table.start].typed_cells.clone();
        for (row, cells) in table.rows.iter().enumerate().filter(|(row, _)| !kept_rows.contains(&table.line_of(*row))) {
            let line = &mut old.lines[table.line_of(row)];
            let has_own = own.iter().any(|&index| cells.get(index).is_some_and(|cell| !cell.is_empty()));
            if !line.typed && (has_own || !line.typed_cells.is_empty()) {
                line.text =
                    outdated_row(table, cells, |index| own.contains(&index) || line.typed_cells.contains(&index));
                line.typed = true;
            }
        }
        if !is_rendered && old.lines[table.start..table.end()].iter().any(|line| line.typed) {
            old.lines[table.start..table.start + 2].iter_mut().for_each(|line| line.typed = true);
        }
    }
}

/// A row that stays only for what is typed in it. Its state is no longer known, and its other cells are struck out.
fn outdated_row(table: &Table, cells: &[String], is_typed: impl Fn(usize) -> bool) -> String {
    let (state, source) = (table.column(table::STATE), table.column(table::SOURCE));
    let cell = |(index, cell): (usize, &String)| match Some(index) {
        _ if is_typed(index) || cell.is_empty() || Some(index) == source => cell.clone(),
        column if column == state => String::new(),
        _ => format!("~~{cell}~~"),
    };
    table::row(&cells.iter().enumerate().map(cell).collect::<Vec<_>>())
}
