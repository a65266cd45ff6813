//! A file that git has put together from several of daybook's drawings, as a merge or a revert does.

use foldhash::{HashMap, HashSet};

use super::{Document, Line, markdown::gist, merge::names};

impl Document {
    /// The drawing that a person would have had to edit to give this file. A line from any of the versions is no
    /// edit, and nor is the absence of one that only some of them have.
    pub(super) fn common_base(&self, base: &Document, others: &[Document]) -> Document {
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
        let seen: HashSet<String> = self.lines.iter().chain(&before.lines).map(|line| gist(&line.text)).collect();
        for line in other.lines.iter_mut().filter(|line| !line.is_blank()) {
            line.typed &= !seen.contains(&gist(&line.text));
        }
        other.keep_typed_cells(|cell| !seen.iter().any(|line| line.contains(&format!("|{}|", gist(cell)))));
        let has_any = other.lines.iter().any(|line| (line.typed && !line.is_blank()) || !line.typed_cells.is_empty());
        if has_any {
            self.lines = other.merge(self.clone(), &[]);
        }
        has_any
    }

    /// A column that someone added counts as typed for as long as it has a cell that is kept.
    fn keep_typed_cells(&mut self, is_kept: impl Fn(&str) -> bool) {
        for table in super::table::Table::all(self) {
            let has_kept = |cells: &Vec<String>, at: usize| cells.get(at).is_some_and(|c| !c.is_empty() && is_kept(c));
            self.lines[table.start].typed_cells.retain(|&at| table.rows.iter().any(|cells| has_kept(cells, at)));
            for (row, cells) in table.rows.iter().enumerate() {
                self.lines[table.line_of(row)].typed_cells.retain(|&at| has_kept(cells, at));
            }
        }
    }
}
