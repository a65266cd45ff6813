//! A file that git has put together from several of daybook's renderings, as a merge or a revert does.

use foldhash::{HashMap, HashSet};

use super::{
    Document, Line, gist,
    merge::names,
    table::{self, Table},
};

impl Document {
    /// The rendering that a person would have had to edit to give this file. A line from any of the versions is no
    /// edit, and nor is the absence of one that only some of them have.
    pub fn common_base(&self, base: &Document, others: &[Document]) -> Document {
        let versions: Vec<HashMap<String, &Line>> = (std::iter::once(base).chain(others))
            .map(|version| version.lines.iter().map(|line| (gist(&line.text), line)).collect())
            .collect();
        // For each line of the file, the line that it was.
        let mut found: Vec<Option<&Line>> = Vec::new();
        let (mut places, mut edited) = (HashMap::default(), HashMap::default());
        for (index, (line, name)) in self.lines.iter().zip(names(self)).enumerate() {
            let text = gist(&line.text);
            found.push(versions.iter().filter_map(|lines| lines.get(&text).copied()).min_by_key(|line| line.typed));
            match found[index] {
                Some(_) => places.entry(text).or_insert(index + 1),
                None => edited.entry(name).or_insert(index),
            };
        }

        let (mut missing, mut at) = (vec![Vec::new(); found.len() + 1], 0);
        for (line, name) in base.lines.iter().zip(names(base)).filter(|(line, _)| !line.is_blank()) {
            let text = gist(&line.text);
            if let Some(&place) = places.get(&text) {
                at = place;
            } else if let Some(index) = edited.remove(&name) {
                (found[index], at) = (Some(line), index + 1);
            } else if versions.iter().all(|lines| lines.contains_key(&text)) {
                missing[at].push(line);
            }
        }
        let found = found.into_iter().chain([None]);
        let lines = missing.into_iter().zip(found).flat_map(|(missing, found)| missing.into_iter().chain(found));
        Document { front: base.front.clone(), lines: lines.cloned().collect(), ..*base }
    }

    /// Puts back what is typed in `other`, unless it is here or was in `before`, from which it was then deleted on
    /// purpose. Returns whether there was any.
    pub fn restore_typed(&mut self, mut other: Document, before: &Document) -> bool {
        let has_cells = self.restore_cells(&other, before);
        let seen: HashSet<String> = self.lines.iter().chain(&before.lines).map(|line| gist(&line.text)).collect();
        for line in other.lines.iter_mut().filter(|line| !line.is_blank()) {
            line.typed &= !seen.contains(&gist(&line.text));
        }
        other.keep_typed_cells(|cell| !seen.iter().any(|line| line.starts_with('|') && line.contains(&gist(cell))));
        let has_any = other.lines.iter().any(|line| (line.typed && !line.is_blank()) || !line.typed_cells.is_empty());
        if has_any {
            self.lines = other.merge(self.clone(), &[]);
        }
        has_any || has_cells
    }

    /// The same for the columns that people have added to both. Where both changed a cell, it gets both values.
    fn restore_cells(&mut self, other: &Document, before: &Document) -> bool {
        let (mut ours, mut older, mut has_any) = (Table::all(self), Table::all(before), false);
        for theirs in Table::all(other) {
            let columns: Vec<&String> = theirs.header.iter().collect();
            let Some(mut ours) = Table::take_like(&mut ours, &columns) else { continue };
            let older = Table::take_like(&mut older, &columns);
            let row_of =
                |table: &Table, key: &str| (0..table.rows.len()).find(|&row| table.key(row, columns[0]) == key);
            for (row, column) in (0..theirs.rows.len()).flat_map(|row| {
                other.lines[theirs.start]
                    .typed_cells
                    .iter()
                    .filter_map(|&own| columns.get(own))
                    .map(move |column| (row, column))
            }) {
                let (key, value) = (theirs.key(row, columns[0]), theirs.cell(row, column).unwrap_or_default());
                let was = older.as_ref().and_then(|older| older.cell(row_of(older, &key)?, column)).unwrap_or_default();
                let Some((row, index)) = row_of(&ours, &key).zip(ours.column(column)) else { continue };
                let is = ours.cell(row, column).unwrap_or_default();
                if value != was && !is.contains(value) {
                    if is == was && !is.is_empty() {
                        ours.rows[row][index].clear();
                    }
                    table::add_to_cell(&mut ours.rows[row], index, value);
                    self.lines[ours.line_of(row)].text = table::row(&ours.rows[row]);
                    has_any = true;
                }
            }
        }
        has_any
    }

    /// A column that someone added counts as typed for as long as it has a cell that is kept.
    fn keep_typed_cells(&mut self, is_kept: impl Fn(&str) -> bool) {
        for table in Table::all(self) {
            let has_kept = |cells: &Vec<String>, at: usize| cells.get(at).is_some_and(|c| !c.is_empty() && is_kept(c));
            self.lines[table.start].typed_cells.retain(|&at| table.rows.iter().any(|cells| has_kept(cells, at)));
            for (row, cells) in table.rows.iter().enumerate() {
                self.lines[table.line_of(row)].typed_cells.retain(|&at| has_kept(cells, at));
            }
        }
    }
}
