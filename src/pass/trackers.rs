//! Renders every file but the journals: the trackers, the overviews and the directory.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;

use super::{outgoing::HELD, render::Rendering};
use crate::{
    config::{FORMAT, Project},
    journal::{self, File, Studio},
    ledger::{View, assess::Assessment},
    markdown::{Document, Line},
    reader::upgrade,
    report::{
        Page, freshness, overview,
        tracker::{self, Tracker, project_of},
    },
    vault::{
        MEMORY,
        layout::DIRECTORY,
        shortcuts::{Mark, Shortcut},
    },
};

enum Subject<'a> {
    Tracker(Tracker),
    Overview(&'a Project),
    Directory,
}

impl Rendering<'_, '_> {
    /// The files of a dormant project are left as they are unless they would say something else.
    pub(super) fn render_trackers(&mut self, view: View) -> Result<()> {
        let (studio, templates, assessment) = (self.studio, self.templates, Assessment::of(view));
        let dormant = self.dormant_projects(view);
        let (ids, marks): (Vec<&str>, Vec<Mark>) =
            dormant.iter().filter_map(|(id, mark)| Some((*id, (*mark)?))).unzip();
        let (shortcut, were_current) = Shortcut::open::<bool>(self.context.vault, "dormant", marks);
        let skipped = ids.iter().zip(were_current).filter(|(_, was)| *was == Some(true)).map(|(id, _)| *id);
        let (subjects, mut changed) = self.subjects(&skipped.collect());

        for some in subjects.chunks(HELD) {
            let files = &*self.files;
            let render = |(path, subject): &(String, Subject)| {
                let page = Page::at(view, &templates.language, path);
                let rendered = match subject {
                    Subject::Tracker(tracker) => {
                        tracker.render(templates, &page, path, files.get(path).is_some_and(has_title))?
                    }
                    Subject::Overview(project) => overview::render(templates, &page, &assessment, project)?,
                    Subject::Directory => directory(studio, &page),
                };
                Ok((path.clone(), files.merged(path, rendered, &[])))
            };
            let mut rendered: BTreeMap<String, Document> = some.par_iter().map(render).collect::<Result<_>>()?;
            rendered.retain(|path, new| {
                let is_dormant = project_of(path).is_some_and(|id| dormant.contains_key(id));
                !(is_dormant && files.get(path).is_some_and(|file| says_the_same(file, new)))
            });
            let paths: Vec<String> = rendered.keys().cloned().collect();
            changed.extend(paths.iter().filter_map(|path| project_of(path)).map(str::to_owned));
            rendered.into_iter().for_each(|(path, document)| self.files.put(&path, document));
            self.outgoing.take(self.files, paths)?;
        }
        shortcut.refresh(&Vec::from_iter(ids.iter().map(|id| !changed.contains(*id))), 0);
        Ok(())
    }

    /// What to render at each path, and the projects that have a broken tracker.
    fn subjects<'s>(&mut self, skipped: &BTreeSet<&str>) -> (Vec<(String, Subject<'s>)>, BTreeSet<String>)
    where
        Self: 's,
    {
        let config = &self.studio.config;
        let standard = tracker::standard(config).into_iter().map(|(path, tracker)| (path, Subject::Tracker(tracker)));
        let mut subjects: BTreeMap<String, Subject> = standard.collect();
        let mut broken = BTreeSet::new();
        let is_wanted = |path: &str| project_of(path).is_none_or(|id| !skipped.contains(id));
        let may_be_tracker = |path: &&String| {
            journal::day_of(path).is_none() && !overview::is_at(path) && *path != DIRECTORY && is_wanted(path)
        };
        for path in self.files.paths().filter(may_be_tracker).cloned().collect::<Vec<_>>() {
            let Some(file) = self.files.get_mut(&path) else { continue };
            if file.is_deleted && !subjects.contains_key(&path) {
                file.is_stale = false;
                continue;
            }
            match Tracker::read(&file.now, &path, &self.templates.language) {
                Ok(None) => {}
                Ok(Some(tracker)) => {
                    subjects.insert(path, Subject::Tracker(tracker));
                }
                Err(crate::model::Diagnostic { line, cause, .. }) => {
                    let shown = self.context.vault.path(&path).display().to_string();
                    self.context.reporter.warn(&format!(
                        "{shown}:{line}: {cause}; the tracker is left as it is until its front matter is mended"
                    ));
                    broken.extend(project_of(&path).map(str::to_owned));
                    subjects.remove(&path);
                }
            }
        }
        let overview =
            |project: &'s Project| (format!("{MEMORY}/{}/{}", project.id, overview::FILE), Subject::Overview(project));
        subjects.extend(config.projects.iter().map(overview).chain([(DIRECTORY.to_owned(), Subject::Directory)]));
        (subjects.into_iter().filter(|(path, _)| is_wanted(path)).collect(), broken)
    }
}

fn directory(studio: &Studio, page: &Page) -> Document {
    let mut directory = Document::parse(&studio.directory().print());
    freshness::stamp(&mut directory, page, |_| true);
    directory.front.set(upgrade::KEY, FORMAT);
    directory
}

/// Whether a person has given the file a title of their own.
fn has_title(file: &File) -> bool {
    let is_title = |line: &Line| line.text.starts_with("# ") && (line.typed || file.now.rendering().is_none());
    file.now.lines.iter().any(is_title)
}

/// Whether a new rendering differs only in how fresh it says that it is.
fn says_the_same(file: &File, rendered: &Document) -> bool {
    let is_same = file.now.body() == rendered.body() && file.now.front.text("owner") == rendered.front.text("owner");
    is_same && file.is_marked && !file.is_stale
}
