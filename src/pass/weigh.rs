//! Gets each evening's opinions on the matters that rest on guesses. A journal keeps those that changed on its day.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{ManualEdits, Pass, Scope};
use crate::{
    journal::Stage,
    ledger::{Opinions, View, assess::Suspect},
    model::{Act, Belief, Change, Date, Field, Id, Opinion, add_days, days_between},
    reader::{ReadOptions, ReaderPipeline},
    source::secrets,
};

/// By how many points a chance must move to be written down again, if it leads to the same.
const WORTH_NOTING: u8 = 10;
/// For how many days after it became a trouble an unlikely matter is still weighed.
const DAYS_WEIGHED: i64 = 3;

impl Pass<'_> {
    pub(super) fn weigh(&mut self, scope: Scope) -> Result<()> {
        if !self.journals.entries.iter().any(|entry| entry.by.is_guess()) {
            return Ok(());
        }
        let (today, busy) = (self.now.date_naive(), self.journals.busy_days());
        let days = self.days_to_weigh(scope, &busy);
        let (config, mut replay) = (&self.studio.config, self.journals.replay(&self.studio));
        let mut coverage = self.journals.coverage(&self.studio);
        coverage.opinions = Opinions::default();
        let options = ReadOptions { vault: self.context.vault, today, rereads: false };
        let mut pipeline = ReaderPipeline::new(&self.studio, &self.archive, &self.cache, options)?;
        pipeline.corrections = &self.journals.corrections;

        let (mut standing, mut known_from) = (Opinions::default(), Date::MIN);
        for (nth, &day) in days.iter().enumerate() {
            self.context.reporter.progress("Weighing", nth as u64, days.len() as u64);
            self.journals.opinions.range(known_from..day).for_each(|(day, earlier)| standing.add(*day, earlier));
            known_from = day;
            let end = if day == today { self.now } else { config.zone.end_of(day) };
            let view = View::new(replay.to(end), &coverage, end);
            let has_journal = busy.contains(&day) || self.journals.stages.contains_key(&day);
            let recorded = self.journals.opinions.entry(day).or_default();
            let before = recorded.clone();

            let mut suspects = view.suspects();
            let earlier = |id: &Id, raised: Date| standing.standing(id, raised, day);
            suspects.retain(|one| !is_laid_aside(one, earlier(&one.first.id, one.raised()), view));
            let mut fresh = pipeline.weigh(view, &suspects)?;
            // With no new opinion, as in a clone without the messages, the one that was recorded stands.
            for suspect in &suspects {
                let id = &suspect.first.id;
                let Some(opinion) = fresh.remove(id) else { continue };
                let earlier = earlier(id, suspect.raised());
                if !opinion.is_second_look() && recorded.get(id).or(earlier).is_some_and(Opinion::is_second_look) {
                    continue;
                }
                recorded.remove(id);
                if is_news(&opinion, earlier, assumed(suspect, view), has_journal) {
                    recorded.insert(id.clone(), opinion);
                }
            }
            if *recorded != before {
                self.changes.days.insert(day);
            }
        }
        pipeline.warning().iter().for_each(|warning| self.context.reporter.warn(&secrets::mask(warning)));
        self.journals.opinions.retain(|_, of_day| !of_day.is_empty());
        Ok(())
    }

    /// Today, the days that new messages bear on, and those that a scheduled pass makes up for.
    fn days_to_weigh(&self, scope: Scope, busy: &BTreeSet<Date>) -> BTreeSet<Date> {
        let today = self.now.date_naive();
        let last_pass = self.journals.stages.range(..today).next_back();
        let missed = last_pass.map(|(&day, &stage)| add_days(day, (stage == Stage::Evening).into()));
        let from = match scope {
            Scope::Rebuild { reread: true } => busy.first().copied(),
            Scope::Run(_) | Scope::Poll => missed.into_iter().chain(self.changes.news_from).min(),
            _ => self.changes.news_from,
        };
        let lapse = add_days(busy.last().copied().unwrap_or(today), self.studio.config.lapse_days.into());
        let past = from.unwrap_or(today).iter_days().take_while(|&day| day < today && day <= lapse);
        past.filter(|day| busy.contains(day) || self.studio.config.is_workday(*day)).chain([today]).collect()
    }
}

/// What holds with no opinion.
fn assumed(suspect: &Suspect, view: View) -> Belief {
    if suspect.thread().is_none_or(|thread| view.believes(thread)) { Belief::Likely } else { Belief::Unlikely }
}

/// What was settled, or is still unlikely well after it became a trouble, is not weighed until it is raised again.
fn is_laid_aside(suspect: &Suspect, earlier: Option<&Opinion>, view: View) -> bool {
    let quiet_from = add_days(suspect.raised(), view.config().silence_days.into());
    let troubled_from = suspect.problem.due.map_or(quiet_from, |due| due.max(quiet_from));
    let is_old = days_between(troubled_from, view.horizon(suspect.first)) > DAYS_WEIGHED;
    let is_unlikely = earlier.map_or(assumed(suspect, view), Opinion::belief) == Belief::Unlikely;
    earlier.is_some_and(Opinion::is_settled) || (is_old && is_unlikely)
}

/// A day gets no journal merely for a chance that has drifted. `assumed` is what holds with no opinion.
fn is_news(opinion: &Opinion, earlier: Option<&Opinion>, assumed: Belief, has_journal: bool) -> bool {
    match earlier {
        _ if opinion.is_second_look() => earlier != Some(opinion),
        None => opinion.belief() != assumed,
        Some(earlier) if earlier.belief() != opinion.belief() => true,
        Some(earlier) => {
            let has_moved = earlier.chance().abs_diff(opinion.chance()) >= WORTH_NOTING;
            has_journal && has_moved && opinion.belief() == Belief::Doubtful
        }
    }
}

impl ManualEdits<'_> {
    /// Says that a reader's entry is right, so that no opinion counts against it, whether or not the reader was sure.
    pub fn confirm(&mut self, id: &Id, why: &str) -> Result<Option<Id>> {
        let is_fixed = self.journals.corrections.iter().any(|one| one.target == *id && !one.changes().is_empty());
        match self.journals.entry(id).filter(|entry| entry.sure && entry.by.is_guess() && !is_fixed) {
            Some(entry) => {
                let kinds = Field::Kinds.get(entry);
                let unchanged = Change { field: Field::Kinds, from: kinds.clone(), to: kinds };
                Ok(self.correct(id, Act::Fix(vec![unchanged]), why))
            }
            None => self.fix(id, why, |entry| entry.sure = true),
        }
    }
}
