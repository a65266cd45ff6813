//! Tells lines that were deleted on purpose from lines that were moved, mangled, or lost by accident.

use crate::{
    journal::HAPPENED,
    markdown::{Document, Edits, RowEdit, own_id, table::Table, unescape, without_citations},
    model::Id,
};

/// More deletions than this in one pass are taken for an accident.
const MOST: usize = 8;
/// So are this many, if they are most of a file's.
const MOST_OF_A_FILE: usize = 4;

/// The lines that were typed or changed in any file since the last pass.
#[derive(Default)]
pub struct Typed(String);

impl Typed {
    pub fn add(&mut self, now: &Document, edits: &Edits) {
        for &index in &edits.added {
            self.0.extend([&unescape(&without_citations(&now.lines[index].text)), "\n"]);
        }
    }

    pub fn names(&self, id: &Id) -> bool {
        let goes_on = |rest: &str| rest.starts_with(char::is_alphanumeric);
        self.0.match_indices(id.as_str()).any(|(at, found)| !goes_on(&self.0[at + found.len()..]))
    }

    /// Whether a rendered line that is gone was an entry, whose ID has gone with it.
    fn lacks(&self, (section, text): &(String, String)) -> bool {
        section == HAPPENED && own_id(text).is_some_and(|id| !self.names(&id))
    }

    pub fn deletions(&self, edits: &Edits) -> usize {
        let rows = edits.rows.iter().filter(|edit| matches!(edit, RowEdit::Deleted { .. }));
        rows.count() + edits.removed.iter().filter(|line| self.lacks(line)).count()
    }

    /// Takes a file's deletions out of its edits if they look like an accident, and returns how many those were.
    pub fn hold_back(&self, base: &Document, edits: &mut Edits, in_all_files: usize) -> usize {
        let deleted = self.deletions(edits);
        let entries = base.lines.iter().filter(|line| own_id(&line.text).is_some()).count();
        let held = entries.max(Table::all(base).iter().map(|table| table.rows.len()).sum());
        if in_all_files <= MOST && (deleted < MOST_OF_A_FILE || deleted * 2 <= held) {
            return 0;
        }
        edits.rows.retain(|edit| !matches!(edit, RowEdit::Deleted { .. }));
        edits.removed.retain(|line| !self.lacks(line));
        deleted
    }
}
