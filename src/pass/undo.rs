//! Takes back a line that was made by hand. The record is then as if it had never been, but for one line that says so.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::Pass;
use crate::{
    journal::{self, Journal, line::Record},
    markdown::{Document, cited, task},
    model::{Act, Change, Correction, Entry, Id, Mistake},
};

impl Pass<'_> {
    /// The latest line that was made by hand and still stands, about one entry or about any.
    pub fn last_by_hand(&self, about: Option<&Id>) -> Option<Id> {
        let entries = self.journals.entries.iter().filter(|entry| entry.id.is_hand());
        let entries =
            entries.filter(|entry| about.is_none_or(|id| entry.closes.contains(id) || entry.answers.contains(id)));
        let corrections = self.journals.corrections.iter().filter(|correction| correction.act != Act::Undo);
        let corrections = corrections.filter(|correction| about.is_none_or(|id| correction.target == *id));
        let all = entries.map(|entry| (entry.at, &entry.id)).chain(corrections.map(|one| (one.at, &one.id)));
        all.max_by_key(|(at, id)| (*at, id.key().parse::<u32>().ok())).map(|(_, id)| id.clone())
    }

    /// Returns the new line's ID.
    pub fn undo(&mut self, id: &Id) -> Result<Option<Id>> {
        let correction = self.journals.corrections.iter().find(|correction| correction.id == *id).cloned();
        let mut restored = Vec::new();
        match &correction {
            None => {
                let entry =
                    self.journals.entry(id).with_context(|| format!("{id} has been taken back already"))?.clone();
                self.untick(&entry);
            }
            Some(Correction { act: Act::Forget, .. }) => bail!("{id} forgot a message, which cannot be undone"),
            Some(Correction { act: Act::Undo, .. }) => bail!("{id} is an undo itself; make the correction again"),
            Some(strike @ Correction { act: Act::Strike, .. }) => restored = self.bring_back(strike)?,
            Some(fix @ Correction { act: Act::Fix(_), .. }) => self.revert_fix(fix)?,
            Some(_) => {}
        }
        let what = correction.map_or(String::new(), |undone| {
            let dates = match (&undone.act, undone.was) {
                (Act::Move(date), Some(was)) => format!(", {date} back to {was}"),
                _ => String::new(),
            };
            format!("{} {}{dates}", undone.act.name(), undone.item.unwrap_or_else(|| undone.target.to_string()))
        });
        let line = self.manual_edits().remove(id, Act::Undo, &what);
        restored.into_iter().for_each(|record| self.manual_edits().adopt(record));
        Ok(line)
    }

    /// A task that a person ticked is theirs, so no rendering would untick it.
    fn untick(&mut self, close: &Entry) {
        let days = [self.studio.config.previous_workday(close.day()), close.day()];
        for day in days.into_iter().filter(|_| !close.closes.is_empty()) {
            let Some(file) = self.files.get_mut(&journal::path(day)) else { continue };
            for line in &mut file.now.lines {
                let is_its = cited(&line.text).first().is_some_and(|id| close.closes.contains(id));
                if is_its && line.typed && task(&line.text).is_some_and(|(is_ticked, _)| is_ticked) {
                    line.text = line.text.replacen("[x]", "[ ]", 1).replacen("[X]", "[ ]", 1).replacen("[-]", "[ ]", 1);
                    file.is_stale = true;
                }
            }
        }
    }

    /// The lines that a strike took out: its target's, and the corrections to that. A message that git has no line for, or
    /// that its sender has changed, is read again.
    fn bring_back(&mut self, strike: &Correction) -> Result<Vec<Record>> {
        let id = &strike.target;
        ensure!(!self.journals.forgotten().covers(id), "{id} was forgotten, which cannot be undone");
        let hint =
            || format!("the archive does not have {id}; to bring it back, `git revert` the commit that struck it");
        let records = self.struck_by(strike)?;
        let has_own_line = records.iter().any(|record| record.id() == id);
        if id.is_hand() && has_own_line {
            return Ok(records);
        }
        let message = self.archive.get(id)?.with_context(hint)?;
        if has_own_line && message.revised.is_none() {
            return Ok(records);
        }
        self.changes.has_read = false;
        self.archive.mark_unread(id.chat(), message.at, message.at).map(|()| Vec::new())
    }

    /// From the journals as they were before the strike's commit.
    fn struck_by(&self, strike: &Correction) -> Result<Vec<Record>> {
        let (git, told) = (&self.store.git, format!("--grep={}: struck {}", strike.id, strike.target));
        let commit = git.try_run(&["log", "-1", "--format=%H", "--fixed-strings", &told])?;
        let Some(commit) = commit.filter(|commit| !commit.is_empty()) else { return Ok(Vec::new()) };
        let mut records = Vec::new();
        for path in git.run(&["diff-tree", "--no-commit-id", "--name-only", "--relative", "-r", &commit])?.lines() {
            let Some(day) = journal::day_of(path) else { continue };
            let before = Document::parse_written(&git.file_at(&format!("{commit}^"), path)?.unwrap_or_default());
            records.extend(Journal::parse(&before, day, &self.studio).records.into_iter().map(|(_, record)| record));
        }
        records.retain(|record| match record {
            Record::Correction(one) if one.target == strike.target => !one.removes(),
            record => *record.id() == strike.target,
        });
        Ok(records)
    }

    fn revert_fix(&mut self, fix: &Correction) -> Result<()> {
        let later = self.journals.corrections.iter().skip_while(|other| other.id != fix.id).skip(1);
        let is_same_field = |change: &Change| fix.changes().iter().any(|own| own.field == change.field);
        if let Some(later) =
            later.filter(|other| other.target == fix.target).find(|other| other.changes().iter().any(is_same_field))
        {
            bail!(Mistake::ChangedSince { id: later.id.clone() });
        }
        for entry in self.journals.entries.iter_mut().filter(|entry| entry.id == fix.target) {
            let (was_on, entry) = (entry.day(), Arc::make_mut(entry));
            fix.revert(entry);
            self.studio.normalize(entry);
            self.changes.days.extend([was_on, entry.day()]);
        }
        Ok(())
    }
}
