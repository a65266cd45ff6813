//! Takes in what people have done to the files since daybook last wrote them.

mod journal;
mod tracker;

use anyhow::Result;

use super::{Hand, Pass};
use crate::{
    report::{
        overview,
        tracker::{List, Tracker, project_of},
    },
    vault::{Document, Line, journal::day_of, table},
};

/// The edits that were not understood, each with the index of its line if it still has one.
type Puzzles = Vec<(Option<usize>, String)>;

impl Pass<'_> {
    pub(super) fn absorb(&mut self) -> Result<()> {
        let mut hand = Hand::new(&mut self.book, &mut self.changes, &self.studio, self.now);
        for (path, file) in self.files.stale_mut() {
            let shown = self.setting.vault.path(path).display().to_string();
            if file.is_deleted && day_of(path).is_some() {
                self.setting
                    .voice
                    .warn(&format!("{shown} was deleted and is restored; to remove an entry, delete its line"));
            }
            let tracker = file.base.as_ref().and_then(|base| Tracker::read(base, path).ok().flatten());
            if let Some((base, tracker)) = file.base.as_mut().zip(tracker.as_ref()) {
                expect_table(base, tracker);
            }
            let Some((base, edits)) = file.edits() else { continue };
            let now = &mut file.now;
            let puzzles = match (now.conflict(), day_of(path)) {
                (Some(marker), _) => vec![(
                    Some(marker),
                    "git left a conflict, so no edit in this file was taken in; delete the markers".into(),
                )],
                (None, Some(day)) => journal::absorb(&mut hand, day, &base, now, edits)?,
                _ if tracker.is_some() || path.ends_with(overview::FILE) => {
                    let in_overview = |has_source| {
                        Tracker::of(if has_source { List::Threads } else { List::Items }, project_of(path))
                    };
                    tracker::absorb(&mut hand, now, edits, |has_source| {
                        tracker.clone().unwrap_or_else(|| in_overview(has_source))
                    })?
                }
                _ => Puzzles::new(),
            };
            for (line, cause) in puzzles {
                let line = line.map_or(String::new(), |index| format!(":{}", now.line_number(index)));
                self.setting.voice.warn(&format!("{shown}{line}: {cause}"));
            }
        }
        Ok(())
    }
}

/// An empty tracker has no table. One that a person starts there is the tracker's, so its rows are added rows.
fn expect_table(base: &mut Document, tracker: &Tracker) {
    if !base.lines.iter().any(|line| table::is_row(&line.text)) {
        base.lines.extend([table::row(&tracker.columns), table::rule(tracker.columns.len())].map(Line::from));
    }
}
