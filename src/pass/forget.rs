//! Removes a forgotten message's words from this copy of the vault.
//!
//! The journals say what is forgotten, and `.daybook/forgotten.json` what this copy has already removed. An ID that only
//! the journals have was forgotten on another copy. One that only the list has was taken out of the journals, as by a
//! reset or a revert, and is forgotten again.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Pass;
use crate::{
    atomic,
    journal::{self, File, Journals, Targets},
    markdown::{Line, cited, escape, own_id, table},
    model::{Act, Entry, Field, Id},
    text::pattern,
    vault::{EXPORTS, Private, Vault, exports, layout},
};

const FORGOTTEN: &str = "(forgotten)";

/// What a forgetting removed, and what it could not.
pub struct Erased {
    pub messages: usize,
    /// The exports that were deleted, by path.
    pub exports: Vec<String>,
    /// Folders that daybook does not empty, and that may hold the words.
    pub remains_in: Vec<String>,
}

impl Pass<'_> {
    pub fn forget(&mut self, id: &Id) -> Result<Erased> {
        self.leave_only_id(id)?;
        self.erase(&[id])
    }

    /// Makes the journals and this copy agree on what is forgotten.
    pub(super) fn catch_up_on_forgetting(&mut self) -> Result<()> {
        let recorded = recorded(&self.journals);
        let mut listed = listed(self.context.vault)?;
        // A note that a reset took away has left its ID free for another.
        listed.retain(|id| !id.is_hand() || recorded.contains(id) || self.journals.entry(id).is_some());

        let forgotten = self.journals.forgotten();
        let returned: Vec<&Id> =
            self.journals.entries.iter().map(|e| &e.id).filter(|id| forgotten.covers(id)).collect();
        let has_returned = |id: &&Id| returned.iter().any(|entry| id.covers(entry));
        let mut due: BTreeSet<&Id> = recorded.symmetric_difference(&listed).collect();
        due.extend(recorded.iter().filter(has_returned));
        if due.is_empty() {
            // An edit, or a merge, may have brought back a line that quotes one.
            if self.changes.has_joined && !recorded.is_empty() {
                self.files.all_mut().for_each(|(_, file)| scrub(file, &forgotten));
            }
            self.files.stale_mut().for_each(|(_, file)| scrub(file, &forgotten));
            return Ok(());
        }

        let reporter = self.context.reporter;
        for id in &due {
            if !recorded.contains(id) {
                reporter.warn(&format!("the journals no longer said that {id} is forgotten; it stays forgotten"));
            }
            self.leave_only_id(id)?;
        }
        let erased = self.erase(&Vec::from_iter(due))?;
        for path in erased.exports {
            reporter.warn(&format!("deleted {path}, which was made before a message was forgotten"));
        }
        for path in erased.remains_in {
            reporter.warn(&format!("look in {path}, which may still hold a message that was forgotten"));
        }
        Ok(())
    }

    /// Once the pass is committed, so that the next one does again what a dead one left undone.
    pub(super) fn list_forgotten(&self) -> Result<()> {
        let (vault, recorded) = (self.context.vault, recorded(&self.journals));
        if recorded == listed(vault)? {
            return Ok(());
        }
        atomic::replace(
            &vault.private(Private::Forgotten),
            &serde_json::to_vec_pretty(&recorded)?,
            &vault.private(Private::Scratch),
        )
    }

    /// Takes its entries and its day's summary out of the journals.
    fn leave_only_id(&mut self, id: &Id) -> Result<()> {
        let entries: Vec<_> = self.journals.entries.iter().filter(|entry| id.covers(&entry.id)).cloned().collect();
        let mut days: BTreeSet<_> = entries.iter().map(|entry| entry.day()).collect();
        days.extend(self.archive.get(id)?.map(|message| message.at.date_naive()));
        // A title is the message's words too, though it has no quotation marks.
        let fixes = self.journals.corrections.iter().filter(|fix| id.covers(&fix.target));
        let changes = fixes.flat_map(|fix| fix.changes().iter().map(move |change| (&fix.target, change)));
        let former = changes.filter(|(_, change)| change.field == Field::Title).map(|(id, change)| (id, &change.from));
        let titles = entries.iter().filter_map(|entry| Some((&entry.id, entry.title.as_ref()?))).chain(former);
        let titles: Vec<(Id, String)> =
            titles.filter(|(_, title)| !title.is_empty()).map(|(id, title)| (id.clone(), escape(title))).collect();
        self.manual_edits().remove(id, Act::Forget, "");
        if !titles.is_empty() {
            for line in self.files.all_mut().flat_map(|(_, file)| &mut file.now.lines) {
                for (_, title) in titles
                    .iter()
                    .filter(|(id, title)| line.text.contains(title) && cited(&line.text).contains(id))
                    .collect::<Vec<_>>()
                {
                    line.text = line.text.replace(title, FORGOTTEN);
                }
            }
        }
        // What it ended stays ended.
        for entry in &entries {
            let closes: Vec<Id> = entry.closes.iter().filter(|closed| !id.covers(closed)).cloned().collect();
            if !closes.is_empty() {
                let (project, text) = (entry.project.clone(), "by a message that was forgotten".to_owned());
                self.manual_edits().add_at(Entry {
                    at: entry.at,
                    on: Some(entry.day()),
                    project,
                    closes,
                    text,
                    ..Entry::default()
                })?;
            }
        }
        for (day, tallies) in self.journals.tallies.iter_mut().filter(|(day, _)| id.key() == "*" || days.contains(day))
        {
            if tallies.get_mut(id.chat()).and_then(|tally| tally.summary.take()).is_some() {
                self.files.get_mut(&journal::path(*day)).into_iter().for_each(|file| file.is_stale = true);
            }
        }
        Ok(())
    }

    /// Takes the words out of the files, the archive, the caches and the exports.
    fn erase(&mut self, ids: &[&Id]) -> Result<Erased> {
        let (vault, forgotten) = (self.context.vault, self.journals.forgotten());
        self.files.all_mut().for_each(|(_, file)| scrub(file, &forgotten));
        let messages = ids.iter().map(|id| self.archive.forget(id)).sum::<Result<usize>>()?;
        self.cache.clear()?;
        layout::cleared_by_forgetting().try_for_each(|cache| vault.remove_private(cache))?;
        let exports = exports::clear(vault)?;
        let mut remains_in = Vec::from_iter((!exports::is_empty(vault)).then(|| EXPORTS.to_owned()));
        let kept = layout::kept_by_forgetting(ids.iter().any(|id| id.is_agents()));
        remains_in.extend(kept.filter(|&name| vault.private(name).exists()).map(Private::path));
        Ok(Erased { messages, exports, remains_in })
    }
}

fn recorded(journals: &Journals) -> BTreeSet<Id> {
    journals.corrections.iter().filter(|c| c.act == Act::Forget).map(|c| c.target.clone()).collect()
}

/// A damaged list counts as empty, which only makes the pass erase everything again.
fn listed(vault: &Vault) -> Result<BTreeSet<Id>> {
    let json = atomic::read(&vault.private(Private::Forgotten))?.unwrap_or_default();
    Ok(serde_json::from_slice(&json).unwrap_or_default())
}

fn scrub(file: &mut File, forgotten: &Targets) {
    if file.is_marked {
        let before = file.now.lines.clone();
        file.now.lines.retain_mut(|line| scrub_line(line, forgotten));
        file.is_stale |=
            file.now.lines != before || before.iter().any(|line| line.text.contains(FORGOTTEN) && line.typed);
    }
}

/// Whether a line stays. A rendered one that cites the message goes; one that a person has touched loses its quotations.
fn scrub_line(line: &mut Line, forgotten: &Targets) -> bool {
    pattern!(QUOTED, "“.*”");
    let mut named = cited(&line.text).into_iter().chain(own_id(&line.text.replace("~~", "")));
    if !named.any(|id| forgotten.covers(&id)) {
        return true;
    }
    let blank = |text: &str| QUOTED.replace(text, FORGOTTEN).into_owned();
    line.text = match table::is_row(&line.text) {
        true => table::row(&table::cells(&line.text).iter().map(|cell| blank(cell)).collect::<Vec<_>>()),
        false => blank(&line.text),
    };
    line.typed || !line.typed_cells.is_empty()
}
