//! Takes in what people have done to the files since daybook last wrote them.

mod deletions;
mod journal;
mod state;
mod tracker;
mod unrecorded;

use anyhow::Result;

use super::{ManualEdits, Pass};
use crate::{
    journal::day_of,
    markdown::{Document, Line, own_id, table},
    model::{Id, words::count},
    report::{
        overview,
        tracker::{List, Tracker, project_of},
    },
};

use deletions::Typed;

/// The edits that were not understood, each with the index of its line if it still has one.
type UnclearEdits = Vec<(Option<usize>, String)>;

impl Pass<'_> {
    /// Unless the history `is_straight`, git has replaced or removed files, and that is no news.
    pub(super) fn absorb(&mut self, is_straight: bool) -> Result<()> {
        self.find_bases()?;
        let language = &self.templates.language;
        let (mut typed, mut edited) = (Typed::default(), Vec::new());
        for (path, file) in self.files.stale_mut() {
            let shown = self.context.vault.path(path).display().to_string();
            if is_straight && file.is_deleted && day_of(path).is_some() {
                self.context
                    .reporter
                    .warn(&format!("{shown} was deleted and is restored; to remove an entry, delete its line"));
            }
            let tracker = file.base.as_ref().and_then(|base| Tracker::read(base, path, language).ok().flatten());
            if let Some((base, tracker)) = file.base.as_mut().zip(tracker.as_ref()) {
                expect_table(base, tracker);
            }
            let Some((base, edits)) = file.edits() else { continue };
            if let Some(id) = unseen_by_hand(file.truth(), &base, &file.now).filter(|_| is_straight) {
                self.context.reporter.warn(&format!(
                    "{shown} was saved from a version without {id}, which is restored; \
                     to take a correction back, delete its line now, or `git revert` it and keep git's message"
                ));
            }
            typed.add(&file.now, &edits);
            edited.push((shown, path, &mut file.now, tracker, base, edits));
        }

        let deletions = edited.iter().map(|(.., edits)| typed.deletions(edits)).sum();
        let mut manual_edits = ManualEdits::new(&mut self.journals, &mut self.changes, &self.studio, self.now);
        for (shown, path, now, tracker, base, mut edits) in edited {
            let held = typed.hold_back(&base, &mut edits, deletions);
            if held > 0 {
                manual_edits.changes.is_partial = true;
                self.context.reporter.warn(&format!(
                    "{shown} has lost {}; so many at once look like an accident, and are restored. \
                     To remove entries, ~~strike them out~~ in their journal, or delete a few at a time",
                    count(held, "entry")
                ));
            }
            let unclear = match (now.conflict(), day_of(path)) {
                (Some(marker), _) => vec![(
                    Some(marker),
                    "git left a conflict, so no edit in this file was taken in; delete the markers".into(),
                )],
                (None, Some(day)) => journal::absorb(&mut manual_edits, day, &base, now, edits, &typed)?,
                _ if tracker.is_some() || overview::is_at(path) => {
                    let in_overview = |has_source| {
                        Tracker::of(if has_source { List::Threads } else { List::Items }, project_of(path))
                    };
                    tracker::absorb(&mut manual_edits, language, now, edits, |has_source| {
                        tracker.clone().unwrap_or_else(|| in_overview(has_source))
                    })?
                }
                _ => UnclearEdits::new(),
            };
            for (line, cause) in unclear {
                let line = line.map_or(String::new(), |index| format!(":{}", now.line_number(index)));
                self.context.reporter.warn(&format!("{shown}{line}: {cause}"));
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

/// The first line that was made by hand, and that neither the edited rendering nor the file has.
fn unseen_by_hand(written: &Document, base: &Document, now: &Document) -> Option<Id> {
    let ids = |document: &Document| document.lines.iter().filter_map(|line| own_id(&line.text)).collect::<Vec<_>>();
    let seen = [ids(base), ids(now)].concat();
    ids(written).into_iter().find(|id| id.is_hand() && !seen.contains(id))
}
