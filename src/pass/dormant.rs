//! Projects in which nothing has been said for `lapse_days`. In an old vault that is nearly all of them.

use std::{
    collections::BTreeMap,
    hash::{BuildHasher, Hash, Hasher},
};

use chrono::Datelike;
use foldhash::quality::FixedState;

use super::render::Rendering;
use crate::{ledger::View, model::days_between, report::tracker::project_of, vault::shortcuts::Mark};

impl Rendering<'_, '_> {
    /// Each by its id, with the mark of its files and of all that they are rendered from. One has no mark if it must be
    /// rendered in any case, because something in it grows older by the day or a file was edited.
    pub(super) fn dormant_projects<'v>(&self, view: View<'v>) -> BTreeMap<&'v str, Option<Mark>> {
        let (config, ledger) = (view.config(), view.ledger);
        let is_dormant = |id: &&str| {
            view.quiet_spell(id).is_some_and(|(last, _)| days_between(last, view.today) >= config.lapse_days.into())
        };
        let dormant: Vec<&str> = config.projects.iter().map(|project| &*project.id).filter(is_dormant).collect();
        let mut hashers: foldhash::HashMap<&str, _> =
            dormant.iter().map(|&id| (id, FixedState::default().build_hasher())).collect();

        let open = view.open().into_iter().map(|standing| standing.thread.project());
        let shown = view.awaiting_review_where(|_| true).map(|(showing, _)| showing.entry.project.as_deref());
        for id in open.chain(shown).chain(self.files.stale().map(|(path, _)| project_of(path))).flatten() {
            hashers.remove(id);
        }
        for entry in &ledger.entries {
            entry.project.as_deref().and_then(|id| hashers.get_mut(id)).into_iter().for_each(|state| entry.hash(state));
        }
        for deadline in &ledger.deadlines {
            if let Some(state) = deadline.project().and_then(|id| hashers.get_mut(id)) {
                (deadline.current().date, deadline.dates.len(), &deadline.end).hash(state);
            }
        }
        for file in &self.files.snapshot.disk {
            project_of(file.0).and_then(|id| hashers.get_mut(id)).into_iter().for_each(|state| file.hash(state));
        }

        let settings = (self.studio.names_mark(), &config.studio, config.owner_id(), config.lapse_days);
        let common = Mark::of((settings, self.templates.mark, view.today.year()));
        let mark = |id: &str| {
            let unread = view.coverage.read_span(Some(id)).filter(|&(least, _)| view.is_behind(least));
            let facts = hashers.get(id).filter(|_| view.notices(Some(id)).is_empty())?.finish();
            Some(Mark::of((common, id, facts, unread)))
        };
        dormant.into_iter().map(|id| (id, mark(id))).collect()
    }
}
