//! Files that were edited where git has no record of what daybook wrote, as in a shallow clone.

use anyhow::Result;

use crate::{
    journal::day_of,
    ledger::{View, assess::Assessment},
    markdown::Document,
    model::Date,
    pass::Pass,
    report::{
        Page, overview,
        tracker::{Tracker, project_of},
    },
};

impl Pass<'_> {
    /// Renders such a tracker or overview again as of its own day, to have something to compare it with. Unless that gives
    /// the very rendering that the file names, the differences are kept as typed and change nothing else.
    pub(super) fn find_bases(&mut self) -> Result<()> {
        for path in self.files.unrecorded() {
            let Some(now) = self.files.get(&path).map(|file| file.now.clone()) else { continue };
            let base = self.render_as_it_was(&path, &now)?;
            let Some(file) = self.files.get_mut(&path).filter(|_| base.is_some() || day_of(&path).is_some()) else {
                continue;
            };
            let is_exact = base.as_ref().is_some_and(|base| now.rendering() == Some(base.digest()));
            (file.base, file.is_stale) = (base, true);
            if !is_exact {
                file.edits();
                self.context.reporter.warn(&format!(
                    "{}: git does not have this file as daybook wrote it, so your edits are kept as text and correct \
                     nothing; in a shallow clone, run `git fetch --unshallow` before editing",
                    self.context.vault.path(&path).display()
                ));
            }
        }
        Ok(())
    }

    fn render_as_it_was(&self, path: &str, now: &Document) -> Result<Option<Document>> {
        let tracker = Tracker::read(now, path, &self.templates.language).ok().flatten();
        let project = project_of(path).and_then(|id| self.studio.config.project(id)).filter(|_| overview::is_at(path));
        if tracker.is_none() && project.is_none() {
            return Ok(None);
        }
        let day = now.front.get::<Date>("as_of").ok().flatten();
        let moment = day.map_or(self.now, |day| self.studio.config.zone.end_of(day).min(self.now));
        let (ledger, coverage) = (self.journals.ledger(&self.studio, moment), self.journals.coverage(&self.studio));
        let page = Page::at(View::new(&ledger, &coverage, moment), &self.templates.language, path);
        match (project, tracker) {
            (Some(project), _) => {
                overview::render(&self.templates, &page, &Assessment::of(page.view), project).map(Some)
            }
            (None, tracker) => tracker.map(|tracker| tracker.render(&self.templates, &page, path, false)).transpose(),
        }
    }
}
