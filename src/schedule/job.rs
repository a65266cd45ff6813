//! One job of a schedule, and its slots on the studio's calendar.

use chrono::TimeDelta;
use croner::Cron;
use serde::{Deserialize, Serialize};

use crate::{
    action::letter::week_of,
    config::{Config, Named, Project},
    deliver::outbox::Topic,
    journal::Stage,
    model::{Date, Span, Time, add_days},
};

/// A job whose next so many days are all days off is taken never to run.
const MOST_DAYS_OFF: usize = 400;

#[derive(Clone)]
pub struct Job {
    pub name: String,
    /// From the vault's root.
    pub file: String,
    pub cron: Cron,
    /// The cron line as it was typed.
    pub line: String,
    pub run: Work,
    pub send: Vec<String>,
    /// Without one, each that it can be done for.
    pub project: Option<String>,
    /// Whether it runs on days off too.
    pub days_off: bool,
}

/// What a job does: its `run` key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Work {
    Morning,
    Update,
    Evening,
    #[serde(alias = "weekly")]
    Week,
    ClientUpdate,
    Incident,
    Retro,
    MonthlyRetro,
}

impl Work {
    pub fn stage(self) -> Option<Stage> {
        match self {
            Work::Morning => Some(Stage::Morning),
            Work::Update => Some(Stage::Update),
            Work::Evening => Some(Stage::Evening),
            Work::Week | Work::ClientUpdate | Work::Incident | Work::Retro | Work::MonthlyRetro => None,
        }
    }
}

impl Job {
    /// Two files may each have a job of one name.
    pub fn key(&self) -> String {
        format!("{}: {}", self.file, self.name)
    }

    /// Its first slot after a moment.
    pub fn next_slot(&self, config: &Config, mut after: Time) -> Option<Time> {
        for _ in 0..MOST_DAYS_OFF {
            let slot = config.zone.next_match(&self.cron, after)?;
            if self.days_off || config.is_workday(slot.date_naive()) {
                return Some(slot);
            }
            after = config.zone.end_of(slot.date_naive()).max(slot);
        }
        None
    }

    /// Its last slot after one moment and up to another. It looks ever further back, so that a job that runs each
    /// second is not walked through a long sleep.
    pub fn last_slot(&self, config: &Config, after: Time, until: Time) -> Option<Time> {
        let first = self.next_slot(config, after).filter(|&first| first <= until)?;
        let starts = (0..32).map(|power| until - TimeDelta::seconds(1 << power)).take_while(|&start| start > first);
        let mut last =
            starts.filter_map(|start| self.next_slot(config, start)).find(|&slot| slot <= until).unwrap_or(first);
        while let Some(later) = self.next_slot(config, last).filter(|&later| later <= until) {
            last = later;
        }
        Some(last)
    }

    /// The projects that it is done for.
    pub fn projects<'c>(&self, config: &'c Config) -> Vec<&'c Project> {
        let has_client = |project: &Project| config.has_client_chat(Some(&project.id));
        let is_meant = |project: &&Project| match &self.project {
            Some(id) => project.id() == id,
            None => self.run != Work::ClientUpdate || has_client(project),
        };
        config.projects.iter().filter(is_meant).collect()
    }

    /// What a retro looks back on. On the first, that is the month before.
    pub fn span(&self, config: &Config, slot: Time) -> Option<Span> {
        match self.run {
            Work::Retro => Some(Span::week_of(day_to_sum_up(config, slot))),
            Work::MonthlyRetro => Some(Span::month_of(add_days(slot.date_naive(), -1))),
            _ => None,
        }
    }

    /// What it sends for a slot.
    pub fn topics(&self, config: &Config, slot: Time) -> Vec<Topic> {
        match self.run {
            Work::Morning | Work::Update | Work::Evening => vec![Topic::Digest],
            Work::Week => vec![week_of(day_to_sum_up(config, slot))],
            Work::Retro | Work::MonthlyRetro => self.span(config, slot).into_iter().map(Topic::Retro).collect(),
            Work::ClientUpdate => {
                self.projects(config).iter().map(|project| Topic::Update(project.id.clone())).collect()
            }
            Work::Incident => Vec::new(),
        }
    }
}

/// Before noon a day has not much to it, so Monday morning sums up the week before.
fn day_to_sum_up(config: &Config, slot: Time) -> Date {
    let day = slot.date_naive();
    if chrono::Timelike::hour(&slot) < 12 { config.previous_workday(day) } else { day }
}
