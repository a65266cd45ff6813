//! Decides which files a pass draws, and draws them.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Pass, Scope};
use crate::{
    config::{EVENING, MORNING},
    ledger::{Coverage, View},
    model::{Date, days_between},
    report::{
        Page, freshness,
        journal::{Day, mood},
        overview,
        tracker::{self, Tracker},
    },
    vault::{
        DIRECTORY, Document, MEMORY,
        journal::{self, PLAN, PROBLEMS, STATUS, Stage, TOMORROW},
    },
};

/// Missed workdays are all made up this far back. Older ones get a journal only if something changed on them.
const MADE_UP_DAYS: i64 = 31;

/// What a pass does for one day.
struct Job {
    stage: Stage,
    keep: Vec<&'static str>,
    /// Whether the day gets a journal even if its problems are those of the day before.
    is_needed: bool,
}

impl Pass<'_> {
    pub(super) fn draw(&mut self, scope: Scope) -> Result<()> {
        let coverage = self.book.coverage(&self.studio);
        self.draw_journals(scope, &coverage)?;
        self.draw_trackers(&coverage)
    }

    /// The days that are written anew, as their passes would have written them.
    fn span(&self, scope: Scope, busy: &BTreeSet<Date>, coverage: &Coverage) -> Option<(Date, Date)> {
        let today = self.now.date_naive();
        let known = || busy.iter().chain(self.book.stages.keys()).copied();
        let read = coverage.read_span(None).map(|(_, most)| most.date_naive().min(today));
        let last = known().chain(read).max();
        match scope {
            _ if self.book.has_other_zone => Some((known().min()?, last?)),
            Scope::Rebuild { .. } => Some((known().min()?, last?)),
            Scope::Import => Some((self.changes.news_from?, last?)),
            Scope::Change | Scope::Run(_) | Scope::Poll => None,
        }
    }

    fn draw_journals(&mut self, scope: Scope, coverage: &Coverage) -> Result<()> {
        let (today, busy) = (self.now.date_naive(), self.book.busy_days());
        let span = self.span(scope, &busy, coverage);
        let last_pass = self
            .book
            .stages
            .range(..=today)
            .next_back()
            .map(|(&day, _)| day)
            .filter(|_| matches!(scope, Scope::Run(_) | Scope::Poll));
        let edited =
            self.files.0.iter().filter(|(_, file)| file.is_stale).filter_map(|(path, _)| journal::day_of(path));
        let changed: BTreeSet<Date> = edited.chain(self.changes.days.iter().copied()).collect();
        let mut days = changed.clone();
        for (from, to) in span.into_iter().chain(last_pass.map(|last| (last, today))) {
            days.extend(from.iter_days().take_while(|&day| day <= to));
        }
        days.insert(today);

        let (studio, zone) = (&self.studio, &self.studio.config.zone);
        let resumed_after = last_pass.filter(|&last| studio.config.next_workday(last) < today);
        let mut replay = self.book.replay(studio);
        let mut last_mood = None;
        for (nth, &date) in days.iter().enumerate() {
            self.setting.voice.progress("Drawing", nth as u64, days.len() as u64);
            let is_anew = span.is_some_and(|(from, to)| (from..=to).contains(&date));
            let is_missed = last_pass.is_some_and(|last| (last..today).contains(&date));
            let Some(job) = self.job(date, scope, is_anew, is_missed, busy.contains(&date), changed.contains(&date))
            else {
                continue;
            };
            let (path, end) = (journal::path(date), if date == today { self.now } else { zone.end_of(date) });
            if !job.is_needed && last_mood.is_none() {
                let eve = zone.end_of(studio.config.previous_workday(date));
                last_mood = Some(mood(&Page::at(View::new(&self.book.ledger(studio, eve), coverage, eve), &path)));
            }

            let before = self.files.0.range(..path.clone()).rev();
            let mut drawn = before.filter(|(_, file)| file.now.drawing().is_some());
            let day = Day {
                date,
                stage: job.stage,
                book: &self.book,
                studio,
                existing: self.files.journal(date).map(|file| &file.now),
                previous: drawn.find_map(|(path, file)| Some((journal::day_of(path)?, &file.now))),
                resumed_after: resumed_after.filter(|_| date == today),
            };
            let morning = if date == today && scope == Scope::Run(Stage::Morning) {
                end
            } else {
                zone.at(date, MORNING).min(end)
            };
            let plan = match job.keep.contains(&PLAN) {
                true => Vec::new(),
                false => day.plan(&Page::at(View::new(replay.to(morning), coverage, morning), &path)),
            };
            let page = Page::at(View::new(replay.to(end), coverage, end), &path);
            let mood = Some(mood(&page));
            if job.is_needed || mood != last_mood {
                let document = day.draw(&self.templates, &page, plan)?;
                self.files.redraw(&path, document, &job.keep);
            }
            last_mood = mood;
        }
        Ok(())
    }

    fn job(
        &self,
        date: Date,
        scope: Scope,
        is_anew: bool,
        is_missed: bool,
        is_busy: bool,
        is_changed: bool,
    ) -> Option<Job> {
        let (config, today) = (&self.studio.config, self.now.date_naive());
        let had = self.book.stages.get(&date).copied();
        // A section that a person deleted is drawn again.
        let has = |key: &&str| self.files.journal(date).is_some_and(|file| file.now.section(key).is_some());
        let keep =
            |keys: &[&'static str]| keys.iter().copied().filter(|key| had.is_some() && !is_anew && has(key)).collect();
        if date == today {
            let by_clock = if self.now.time() >= EVENING && is_anew { Stage::Evening } else { Stage::Update };
            let (stage, keys): (Stage, &[&str]) = match scope {
                Scope::Run(Stage::Morning) => (Stage::Morning, &[TOMORROW]),
                Scope::Run(Stage::Evening) => (Stage::Evening, &[PLAN]),
                Scope::Run(Stage::Update) => (Stage::Update, &[PLAN, TOMORROW]),
                _ => (had.filter(|_| by_clock != Stage::Evening).unwrap_or(by_clock), &[PLAN, TOMORROW]),
            };
            let is_needed = had.is_some() || is_busy || is_changed || matches!(scope, Scope::Run(_));
            return is_needed.then(|| Job {
                stage: had.map_or(stage, |had| had.max(stage)),
                keep: keep(keys),
                is_needed,
            });
        }
        let is_recent = is_missed && config.is_workday(date) && days_between(date, today) <= MADE_UP_DAYS;
        let (stage, keys): (Stage, &[&str]) = match had {
            Some(Stage::Evening) | None => (Stage::Evening, &[PLAN, STATUS, PROBLEMS, TOMORROW]),
            Some(_) if is_anew || is_missed => (Stage::Evening, &[PLAN]),
            Some(had) => (had, &[PLAN, STATUS, PROBLEMS, TOMORROW]),
        };
        let is_wanted = match had {
            Some(had) => is_anew || is_changed || stage != had,
            None => is_busy || is_changed || ((is_anew || is_missed) && config.is_workday(date) && date < today),
        };
        is_wanted.then(|| Job {
            stage,
            keep: keep(keys),
            is_needed: had.is_some() || is_busy || is_changed || is_recent,
        })
    }

    fn draw_trackers(&mut self, coverage: &Coverage) -> Result<()> {
        let (studio, files) = (&self.studio, &mut self.files);
        let ledger = self.book.ledger(studio, self.now);
        let view = View::new(&ledger, coverage, self.now);
        let mut trackers: std::collections::BTreeMap<String, Tracker> =
            tracker::standard(&studio.config).into_iter().collect();
        for (path, file) in &mut files.0 {
            let is_ours =
                trackers.contains_key(path) || journal::day_of(path).is_some() || path.ends_with(overview::FILE);
            if file.is_deleted && !is_ours && path != DIRECTORY {
                file.is_stale = false;
            } else if journal::day_of(path).is_none() && !path.ends_with(overview::FILE) {
                match Tracker::read(&file.now, path) {
                    Ok(tracker) => trackers.extend(tracker.map(|tracker| (path.clone(), tracker))),
                    Err(tracker::FrontFault { line, cause }) => {
                        let shown = self.setting.vault.path(path).display().to_string();
                        self.setting.voice.warn(&format!(
                            "{shown}:{line}: {cause}; the tracker is left as it is until its front matter is mended"
                        ));
                        trackers.remove(path);
                    }
                }
            }
        }
        for (path, tracker) in trackers {
            let is_title = |file: &crate::vault::File, line: &crate::vault::Line| {
                line.text.starts_with("# ") && (line.typed || file.now.drawing().is_none())
            };
            let has_title =
                files.0.get(&path).is_some_and(|file| file.now.lines.iter().any(|line| is_title(file, line)));
            files.redraw(&path, tracker.draw(&self.templates, &Page::at(view, &path), &path, has_title)?, &[]);
        }
        for project in &studio.config.projects {
            let path = format!("{MEMORY}/{}/{}", project.id, overview::FILE);
            files.redraw(&path, overview::draw(&self.templates, &Page::at(view, &path), project)?, &[]);
        }
        let mut directory = Document::parse(&studio.directory().print());
        freshness::stamp(&mut directory, &Page::at(view, DIRECTORY), |_| true);
        files.redraw(DIRECTORY, directory, &[]);
        Ok(())
    }
}
