//! Decides which journals a pass renders, and renders them.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Changes, Outgoing, Pass, RunContext, Scope, outgoing::HELD};
use crate::{
    config::{EVENING, MORNING},
    journal::{self, Files, Journals, PLAN, PROBLEMS, STATUS, Stage, Studio, TOMORROW},
    ledger::{Coverage, Replay, View, assess::Assessment},
    model::{Act, Date, Time, days_between},
    report::{
        Page, Templates,
        journal::{Day, TaskList, drop_deleted, tick_done},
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

/// The parts of a pass that rendering needs.
pub(super) struct Rendering<'p, 'a> {
    pub context: RunContext<'a>,
    pub studio: &'p Studio,
    pub templates: &'p Templates,
    pub files: &'p mut Files,
    now: Time,
    journals: &'p Journals,
    changes: &'p Changes,
    pub outgoing: &'p mut Outgoing<'a>,
}

impl<'a> Pass<'a> {
    pub(super) fn render(&mut self, scope: Scope, outgoing: &mut Outgoing<'a>) -> Result<()> {
        let Pass { context, now, ref studio, ref templates, ref mut files, ref journals, ref changes, .. } = *self;
        let mut rendering = Rendering { context, studio, templates, files, now, journals, changes, outgoing };
        let (coverage, mut replay) = rayon::join(|| journals.coverage(studio), || journals.replay(studio));
        let last = rendering.render_journals(scope, &coverage, &mut replay)?;
        // The journals' replay serves the trackers too, unless it knows of something later than now.
        if last > now.date_naive() || journals.corrections.iter().any(|c| c.at > now && matches!(c.act, Act::Fix(_))) {
            replay = journals.replay_of(journals.known_at(Some(now), studio), studio);
        }
        rendering.render_trackers(View::new(replay.to(now), &coverage, now))
    }
}

impl Rendering<'_, '_> {
    /// The days that are written anew, as their passes would have written them.
    fn span(&self, scope: Scope, busy: &BTreeSet<Date>, coverage: &Coverage) -> Option<(Date, Date)> {
        let today = self.now.date_naive();
        let known = || busy.iter().chain(self.journals.stages.keys()).copied();
        let read = coverage.read_span(None).map(|(_, most)| most.date_naive().min(today));
        let last = known().chain(read).max();
        match scope {
            _ if self.journals.has_other_zone => Some((known().min()?, last?)),
            Scope::Rebuild { .. } => Some((known().min()?, last?)),
            Scope::Import => Some((self.changes.news_from?, last?)),
            Scope::Change | Scope::Report | Scope::Run(_) | Scope::Poll => None,
        }
    }

    /// Returns the last day that it looked at.
    fn render_journals(&mut self, scope: Scope, coverage: &Coverage, replay: &mut Replay) -> Result<Date> {
        let (today, busy) = (self.now.date_naive(), self.journals.busy_days());
        let span = self.span(scope, &busy, coverage);
        let last_pass = self
            .journals
            .stages
            .range(..=today)
            .next_back()
            .map(|(&day, _)| day)
            .filter(|_| matches!(scope, Scope::Run(_) | Scope::Poll));
        let edited = self.files.stale().filter_map(|(path, _)| journal::day_of(path));
        let changed: BTreeSet<Date> = edited.chain(self.changes.days.iter().copied()).collect();
        let mut days = changed.clone();
        for (from, to) in span.into_iter().chain(last_pass.map(|last| (last, today))) {
            days.extend(from.iter_days().take_while(|&day| day <= to));
        }
        days.insert(today);

        let (studio, zone, language) = (self.studio, &self.studio.config.zone, &self.templates.language);
        let resumed_after = last_pass.filter(|&last| studio.config.next_workday(last) < today);
        let (mut last_signature, mut held) = (None, Vec::new());
        for (nth, &date) in days.iter().enumerate() {
            self.context.reporter.progress("Drawing", nth as u64, days.len() as u64);
            let is_anew = span.is_some_and(|(from, to)| (from..=to).contains(&date));
            let is_missed = last_pass.is_some_and(|last| (last..today).contains(&date));
            let Some(job) = self.job(date, scope, is_anew, is_missed, busy.contains(&date), changed.contains(&date))
            else {
                continue;
            };
            let (path, end) = (journal::path(date), if date == today { self.now } else { zone.end_of(date) });
            if !job.is_needed && last_signature.is_none() {
                let eve = zone.end_of(studio.config.previous_workday(date));
                last_signature =
                    Some(Assessment::of(View::new(&self.journals.ledger(studio, eve), coverage, eve)).signature());
            }

            let day = Day {
                date,
                stage: job.stage,
                journals: self.journals,
                studio,
                existing: self.files.journal(date).map(|file| &file.now),
                previous: self.files.rendered_before(date),
                resumed_after: resumed_after.filter(|_| date == today),
            };
            let morning = if date == today && scope == Scope::Run(Stage::Morning) {
                end
            } else {
                zone.at(date, MORNING).min(end)
            };
            let plan = match job.keep.contains(&PLAN) {
                true => TaskList::default(),
                false => day.plan(&Page::at(View::new(replay.to(morning), coverage, morning), language, &path)),
            };
            let page = Page::at(View::new(replay.to(end), coverage, end), language, &path);
            let assessment = Assessment::of(page.view);
            let signature = Some(assessment.signature());
            if job.is_needed || signature != last_signature {
                let rendered = day.render(self.templates, &page, &assessment, plan)?;
                // The next day needs only this one.
                if held.len() >= HELD {
                    self.outgoing.take(self.files, held.drain(..))?;
                }
                let mut merged = self.files.merged(&path, rendered, &job.keep);
                journal::set_opinions(&mut merged, self.journals.opinions.get(&date));
                drop_deleted(&mut merged, &page.view);
                tick_done(&mut merged, &page.view);
                self.files.put(&path, merged);
                held.push(path);
            }
            last_signature = signature;
        }
        Ok(days.last().copied().unwrap_or(today))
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
        let had = self.journals.stages.get(&date).copied();
        // A section that a person deleted is rendered again.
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
}
