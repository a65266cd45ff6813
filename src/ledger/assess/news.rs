//! What has lately happened and what comes next, for digests, handoffs and a week's summary.

use std::cmp::Reverse;

use serde::Serialize;

use super::{Cited, Said, Sources, fact::Due};
use crate::{
    ledger::{Thread, View},
    model::{Audience, Date, Entry, Kind, Side, days_between},
};

/// Which news is told first.
const WEIGHTIEST: [Kind; 7] =
    [Kind::Approval, Kind::Scope, Kind::Unblocked, Kind::Decision, Kind::Deadline, Kind::Revision, Kind::Delivery];
/// How far back a handoff looks for what was settled, and how much of that it lists.
const SETTLED_DAYS: i64 = 3;
const SETTLED_MOST: usize = 8;

/// A language words each under `news`, by its kind. `home` is the project's name, or the chat's.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum News {
    Said { home: String, said: Said },
    Coming { home: String, deadline: Due },
    Moved { home: String, item: Option<String>, from: Date, to: Date, was_missed: bool },
}

pub struct WeekSummary {
    pub delivered: Vec<Cited<News>>,
    pub approved: Vec<Cited<News>>,
    pub decided: Vec<Cited<News>>,
    pub moved: Vec<Cited<News>>,
    pub extras: Vec<Cited<News>>,
}

impl<'a> View<'a> {
    pub fn news_of(&self, entry: &Entry) -> Cited<News> {
        Sources::of([entry])
            .cite(News::Said { home: self.home(entry.project.as_deref(), entry), said: self.said(entry) })
    }

    /// The open deadlines from today to `until`, soonest first.
    pub fn coming_up(&self, until: Date, project: Option<&str>) -> Vec<Cited<News>> {
        let is_wanted = |thread: &&Thread| {
            thread.is(Kind::Deadline) && thread.is_sure() && (project.is_none() || thread.project() == project)
        };
        let open = self.open().into_iter().map(|standing| standing.thread).filter(is_wanted);
        let mut dated: Vec<(Date, &Thread)> = open.filter_map(|thread| Some((thread.due?, thread))).collect();
        dated.retain(|(due, _)| (self.today..=until).contains(due));
        dated.sort_by_key(|(due, _)| *due);
        let coming = |(due, thread): (Date, &Thread)| {
            let home = self.home(thread.project(), thread.first());
            Sources::of([thread.first()]).cite(News::Coming { home, deadline: self.due(thread, due) })
        };
        dated.into_iter().map(coming).collect()
    }

    /// The sure entries from a day on that concern the person, the weightiest first.
    pub fn lately(&self, from: Date, person: Option<&str>) -> Vec<&'a Entry> {
        let recent = self.ledger.listed().rev().take_while(|entry| entry.day() >= from).map(|entry| &**entry);
        let is_news =
            |entry: &&Entry| entry.sure && !entry.kinds.is_empty() && person.is_none_or(|who| entry.involves(who));
        let mut entries: Vec<&Entry> = recent.filter(is_news).collect();
        entries.sort_by_key(|entry| {
            let weight = WEIGHTIEST.iter().position(|&kind| entry.is(kind));
            (weight.is_none(), entry.audience == Audience::Internal, weight, Reverse(entry.at))
        });
        entries
    }

    /// The latest decisions and approvals.
    pub fn lately_settled(&self, project: Option<&str>) -> Vec<Cited<News>> {
        let recent =
            self.ledger.listed().rev().take_while(|entry| days_between(entry.day(), self.today) <= SETTLED_DAYS);
        let wanted = recent.filter(|entry| entry.sure && (project.is_none() || entry.project.as_deref() == project));
        let settled = wanted.filter(|entry| entry.is(Kind::Decision) || entry.is(Kind::Approval));
        settled.take(SETTLED_MOST).map(|entry| self.news_of(entry)).collect()
    }

    /// From a Monday to the view's moment. Where there is a client, only what passed between them and the studio counts.
    pub fn week(&self, monday: Date) -> WeekSummary {
        let ledger = self.ledger;
        let is_in_week = |entry: &Entry| entry.day() >= monday && entry.sure;
        let week: Vec<&Entry> = ledger.listed().map(|entry| &**entry).filter(|entry| is_in_week(entry)).collect();
        let has_clients = week.iter().any(|entry| entry.audience == Audience::Client);
        let is_shared = |entry: &Entry| entry.audience == Audience::Client || !has_clients || entry.id.is_hand();
        let of_kind = |kind| week.iter().copied().filter(move |entry| entry.is(kind) && is_shared(entry));
        let is_last_shown = |entry: &&Entry| {
            let is_ours = !has_clients || ledger.author_side(entry) == Some(Side::Studio);
            is_ours && !of_kind(Kind::Delivery).any(|later| later.at > entry.at && later.shares_item(entry))
        };

        let mut moved = Vec::new();
        for (old, new) in ledger.deadlines.iter().flat_map(|deadline| deadline.moves()) {
            let (entry, project) = (&*new.entry, new.entry.project.as_deref());
            if is_in_week(entry) {
                moved.push(Sources::of([entry]).cite(News::Moved {
                    home: self.home(project, entry),
                    item: self.item_name(project, entry.item.as_deref()),
                    from: old.date,
                    to: new.date,
                    was_missed: entry.day() > old.date,
                }));
            }
        }
        let news = |entry| self.news_of(entry);
        let asks = ledger.extras.iter().filter(|extra| extra.round.is_none()).map(|extra| extra.first());
        WeekSummary {
            delivered: of_kind(Kind::Delivery).filter(is_last_shown).map(news).collect(),
            approved: of_kind(Kind::Approval).map(news).collect(),
            decided: of_kind(Kind::Decision).map(news).collect(),
            moved,
            extras: asks.filter(|first| is_in_week(first)).map(news).collect(),
        }
    }
}
