//! Tells what a person did to a file, by comparing it with what daybook last wrote there.

use std::collections::{HashMap, HashSet};

use super::{
    DOT, Document, cited, gist, list_item,
    table::{self, Table},
};

/// The differences that a person made. Padding, line ends and other formatting are not among them.
#[derive(Debug, Default)]
pub struct Edits {
    /// Indices of the lines that were typed or changed since.
    pub added: Vec<usize>,
    /// Rendered lines that are gone or changed, with the key of their section.
    pub removed: Vec<(String, String)>,
    pub rows: Vec<RowEdit>,
}

/// A way to tell a row from the others in its table.
type RowName<'a> = &'a dyn Fn(&Table, usize) -> String;

/// A table row's cells by the name of their column.
pub type Cells = Vec<(String, String)>;

#[derive(Debug)]
pub enum RowEdit {
    Changed { line: usize, index: usize, column: String, value: String, was: Cells },
    Added { line: usize, cells: Cells, source: Option<usize> },
    Deleted { was: Cells },
}

impl Edits {
    /// Marks the typed lines and cells of `now`, and lists what is new among them.
    pub fn find(before: &Document, now: &mut Document) -> Edits {
        let mut edits = Edits::default();
        let owner = |document: &Document| document.front.text("owner").map(|owner| gist(&owner));
        now.owner_typed = before.owner_typed || owner(now) != owner(before);
        now.lines.iter_mut().for_each(|line| line.typed = true);

        let (mut old_rows, mut new_rows) = (HashSet::new(), HashSet::new());
        let mut tables = Table::all(now);
        for old in Table::all(before).iter().filter(|old| !before.lines[old.start].typed) {
            let own = &before.lines[old.start].typed_cells;
            let rendered: Vec<&String> =
                (0..old.header.len()).filter(|i| !own.contains(i)).map(|i| &old.header[i]).collect();
            if let Some(new) = Table::take_like(&mut tables, &rendered) {
                old_rows.extend(old.start..old.end());
                new_rows.extend(new.start..new.end());
                edits.compare_tables((before, old), (now, &new), &rendered);
            }
        }

        // A line counts as rendered only in its own section, so one that a person moved elsewhere stays there.
        let headings: HashSet<String> = now.lines.iter().map(|line| gist(&line.text)).collect();
        let (mut rendered, mut typed) =
            (HashMap::<(String, String), Vec<usize>>::new(), HashMap::<String, usize>::new());
        let (mut home, mut starts) = (String::new(), HashMap::new());
        for section in before.sections() {
            let heading = before.lines.get(section.lines.start).map(|line| gist(&line.text)).unwrap_or_default();
            if !section.key.is_empty() && headings.contains(&heading) {
                home = section.key.clone();
                starts.insert(heading, home.clone());
            }
            for index in section.lines.filter(|index| !old_rows.contains(index) && !before.lines[*index].is_blank()) {
                let line = &before.lines[index];
                match line.typed {
                    true => *typed.entry(gist(&line.text)).or_default() += 1,
                    false => rendered.entry((home.clone(), gist(&line.text))).or_default().push(index),
                }
            }
        }
        home.clear();
        for (index, line) in now.lines.iter_mut().enumerate().filter(|(index, _)| !new_rows.contains(index)) {
            let text = gist(&line.text);
            home = starts.remove(&text).unwrap_or(home);
            line.typed =
                !text.is_empty() && rendered.get_mut(&(home.clone(), text.clone())).and_then(Vec::pop).is_none();
            match typed.get_mut(&text).filter(|left| **left > 0) {
                _ if !line.typed => {}
                Some(left) => *left -= 1,
                None => edits.added.push(index),
            }
        }
        let gone: HashSet<usize> = rendered.into_values().flatten().collect();
        for section in before.sections() {
            let lines = section.lines.filter(|index| gone.contains(index));
            edits.removed.extend(lines.map(|index| (section.key.clone(), before.lines[index].text.clone())));
        }
        edits
    }

    fn compare_tables(
        &mut self,
        (before, old): (&Document, &Table),
        (now, new): (&mut Document, &Table),
        rendered: &[&String],
    ) {
        let is_rendered = |index: &usize| rendered.iter().any(|name| new.column(name) == Some(*index));
        now.lines[new.start].typed = false;
        now.lines[new.start].typed_cells = (0..new.header.len()).filter(|index| !is_rendered(index)).collect();
        now.lines[new.start + 1].typed = false;
        let named = |table: &Table, row: usize| -> Cells {
            rendered.iter().filter_map(|name| Some(((*name).clone(), table.cell(row, name)?.to_owned()))).collect()
        };
        let (mut left, typed): (Vec<usize>, Vec<usize>) =
            (0..old.rows.len()).partition(|&row| !before.lines[old.line_of(row)].typed);

        // A row is known by its key; failing that by what it cites or quotes, since a person may have changed the key.
        let names: [RowName; 3] = [
            &|table, row| table.key(row, rendered[0]),
            &|table, row| cited(&table::row(&table.rows[row])).first().map(ToString::to_string).unwrap_or_default(),
            &|table, row| {
                table.rows[row]
                    .iter()
                    .find(|cell| cell.starts_with(['“', '"']))
                    .map(|cell| gist(cell))
                    .unwrap_or_default()
            },
        ];
        let mut unmatched: Vec<usize> = (0..new.rows.len()).collect();
        let same_cells =
            |row: usize, old_row: usize| gist(&new.rows[row].concat()) == gist(&old.rows[old_row].concat());
        unmatched.retain(|&row| !typed.iter().any(|&old_row| same_cells(row, old_row)));
        for name in names {
            let mut known: Vec<(String, usize)> = left.iter().map(|&row| (name(old, row), row)).collect();
            unmatched.retain(|&row| {
                let key = name(new, row);
                let Some(found) = known.iter().position(|(known, _)| *known == key && !key.is_empty()) else {
                    return true;
                };
                let (_, old_row) = known.remove(found);
                let line = &mut now.lines[new.line_of(row)];
                line.typed = false;
                line.typed_cells.extend(new.header.len()..new.rows[row].len());
                for (column, value) in named(new, row) {
                    let (Some(index), Some(old_index)) = (new.column(&column), old.column(&column)) else { continue };
                    let is_changed = old.cell(old_row, &column).map(gist) != Some(gist(&value));
                    if is_changed || before.lines[old.line_of(old_row)].typed_cells.contains(&old_index) {
                        line.typed_cells.extend((!value.is_empty()).then_some(index));
                    }
                    if is_changed {
                        let was = named(old, old_row);
                        self.rows.push(RowEdit::Changed { line: new.line_of(row), index, column, value, was });
                    }
                }
                false
            });
            left = known.into_iter().map(|(_, row)| row).collect();
        }
        let source = new.column(table::SOURCE);
        let added =
            unmatched.iter().map(|&row| RowEdit::Added { line: new.line_of(row), cells: named(new, row), source });
        self.rows.extend(added.chain(left.iter().map(|&row| RowEdit::Deleted { was: named(old, row) })));
    }

    /// Marks what is typed in a file that git has no record of daybook writing, such as one in a vault that was copied
    /// without its history. Only what `rendered` has too, or cites a source in one of daybook's own shapes, is taken to be
    /// daybook's.
    pub fn guess(rendered: &Document, now: &mut Document) {
        let known: HashSet<String> = rendered.lines.iter().map(|line| gist(&line.text)).collect();
        let was_rendered = now.rendering().is_some();
        now.owner_typed = now.front.has("owner") && now.front.text("owner") != rendered.front.text("owner");
        for line in &mut now.lines {
            let is_shaped = list_item(&line.text).is_some_and(|item| item.starts_with("**") || item.starts_with("[ ]"));
            let is_sourced = (is_shaped || table::is_row(&line.text)) && !cited(&line.text).is_empty();
            let is_heading = line.text.starts_with("### ") && line.text.contains(DOT);
            let is_ours = was_rendered && (is_sourced || is_heading || super::own_id(&line.text).is_some());
            line.typed = !line.is_blank() && !is_ours && !known.contains(&gist(&line.text));
        }
        let mut tables = Table::all(now);
        for table in Table::all(rendered) {
            let Some(theirs) = Table::take_like(&mut tables, &table.header.iter().collect::<Vec<_>>()) else {
                continue;
            };
            let keys: HashSet<String> = (0..table.rows.len()).map(|row| table.key(row, &table.header[0])).collect();
            now.lines[theirs.start..theirs.start + 2].iter_mut().for_each(|line| line.typed = false);
            now.lines[theirs.start].typed_cells =
                (0..theirs.header.len()).filter(|&index| table.column(&theirs.header[index]).is_none()).collect();
            for row in
                (0..theirs.rows.len()).filter(|&row| was_rendered && keys.contains(&theirs.key(row, &table.header[0])))
            {
                now.lines[theirs.line_of(row)].typed = false;
            }
        }
    }
}
