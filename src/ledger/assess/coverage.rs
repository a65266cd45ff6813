//! What was not read, which a reader must know before trusting the rest.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{
    ledger::{ChatCoverage, View},
    model::{Date, Outage, Time, add_days, days_between},
};

/// A language words each under `notice`, by its kind.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Notice {
    NotRead {
        since: Time,
        chats: Vec<String>,
        cause: Cause,
    },
    /// Some recent messages of chats that are otherwise read.
    NotUnderstood {
        count: usize,
        chats: Vec<String>,
    },
    /// A source that is down, or a stretch that it lost.
    Outage {
        from: Option<Time>,
        until: Option<Time>,
        trouble: String,
    },
    PassesStopped {
        last: Date,
    },
    PassesResumed {
        after: Date,
    },
    /// Settings came through git and wait to be accepted.
    Unaccepted,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cause {
    Trouble { trouble: String },
    OldExport,
    Language,
    AwaitsPass,
}

impl<'a> View<'a> {
    /// A chat that had fallen out of use well before it was last read is no news.
    pub fn chats_in_use(&self) -> impl Iterator<Item = &'a ChatCoverage> {
        let (_, newest) = self.coverage.read_span(None).unwrap_or_default();
        let known = self.today.min(newest.date_naive());
        self.coverage.chats.values().filter(move |chat| {
            let so_far = &chat.days[..chat.days.partition_point(|&day| day <= self.today)];
            so_far.last().is_some_and(|&last| days_between(last, known) < self.config().lapse_days.into())
        })
    }

    /// How far the chats that are not behind were read.
    pub fn current_to(&self) -> Option<Time> {
        let current =
            self.coverage.chats.values().filter(|chat| chat.trouble.is_none() && !self.is_behind(chat.read_to));
        current.map(|chat| chat.read_to.min(self.now)).min()
    }

    /// One for each group of chats that were not read up to today, and for each outage.
    pub fn notices(&self, project: Option<&str>) -> Vec<Notice> {
        let mut groups: BTreeMap<(Time, Cause), Vec<String>> = BTreeMap::new();
        for chat in self.chats_in_use().filter(|chat| project.is_none() || chat.project.as_deref() == project) {
            let group = match (chat.foreign_since.filter(|&since| since <= self.now), &chat.trouble) {
                (Some(since), _) => (since, Cause::Language),
                (_, Some(trouble)) if chat.read_to < self.now => {
                    (chat.read_to, Cause::Trouble { trouble: trouble.clone() })
                }
                _ if !self.is_behind(chat.read_to) => continue,
                _ if chat.is_live => (chat.read_to, Cause::AwaitsPass),
                _ => (chat.read_to, Cause::OldExport),
            };
            groups.entry(group).or_default().push(chat.name.clone());
        }
        let unread = groups.into_iter().map(|((since, cause), chats)| Notice::NotRead { since, chats, cause });
        let outages = self.coverage.outages.iter().filter(|outage| self.is_news(outage));
        let outages =
            outages.map(|outage| Notice::Outage { from: outage.from, until: outage.until, trouble: outage.trouble() });
        let in_project = self.chats_in_use().filter(|chat| project.is_none() || chat.project.as_deref() == project);
        let mixed = in_project.filter(|chat| chat.foreign_since.is_none_or(|since| since > self.now));
        let (chats, counts): (Vec<String>, Vec<usize>) =
            mixed.map(|chat| (chat.name.clone(), self.not_understood(chat))).filter(|(_, count)| *count > 0).unzip();
        let not_understood = (!chats.is_empty()).then(|| Notice::NotUnderstood { count: counts.iter().sum(), chats });
        unread.chain(not_understood).chain(outages).collect()
    }

    /// How many of a chat's messages were in a language that could not be read: lately, or since that began.
    pub(super) fn not_understood(&self, chat: &ChatCoverage) -> usize {
        let lately = add_days(self.today, -i64::from(self.config().quiet_days));
        let from = chat.foreign_since.map_or(lately, |since| since.date_naive().min(lately));
        chat.not_understood.iter().filter(|(day, _)| (from..=self.today).contains(day)).map(|(_, count)| count).sum()
    }

    /// A lost stretch is news until it was noticed. A source that is down is, unless its chats say so already.
    fn is_news(&self, outage: &Outage) -> bool {
        if outage.until.is_some() {
            return outage.from.is_some_and(|from| from < self.now) && self.today <= outage.noticed.date_naive();
        }
        let trouble = Some(outage.trouble());
        let says_so =
            |chat: &ChatCoverage| chat.trouble == trouble && chat.read_to < self.now && chat.foreign_since.is_none();
        self.now >= outage.from.unwrap_or(outage.noticed) && !self.chats_in_use().any(says_so)
    }
}
