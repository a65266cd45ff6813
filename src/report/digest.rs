//! The day on one phone screen: worst first, with what is new since the last digest.

use std::{cmp::Reverse, collections::BTreeSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Page, Templates,
    brief::{coming_up, said},
    page::capital,
    problems::{self, Problem, Rank},
    screen::{self, Group, Item},
    tasks,
};
use crate::{
    markdown::{DOT, cited, escape, with_ids},
    model::{Audience, Date, Entry, Id, Kind, add_days, words::count},
};

/// The headings that problems go under.
const PROBLEMS: [&str; 4] = ["Act first", "Waiting", "Money", "Also"];
/// Which news is told first.
const NEWS: [Kind; 7] =
    [Kind::Approval, Kind::Scope, Kind::Unblocked, Kind::Decision, Kind::Deadline, Kind::Revision, Kind::Delivery];

/// What a post said, without its words.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Told {
    pub day: Date,
    /// A mark for each thing that stood open.
    pub standing: BTreeSet<String>,
    /// The entries that had lately been made.
    pub news: BTreeSet<Id>,
}

pub struct Digest<'a> {
    pub page: Page<'a>,
    /// Only what this person said, or is waited on for.
    pub person: Option<&'a str>,
    pub last: Option<&'a Told>,
    /// Whether today's evening pass has been.
    pub is_evening: bool,
    pub warnings: &'a [String],
}

impl Told {
    /// Whether a post that says `next` would add nothing to this one.
    pub fn covers(&self, next: &Told) -> bool {
        self.day == next.day && self.standing == next.standing && self.news.is_superset(&next.news)
    }
}

/// Whether someone wrote, or is waited on in, a message that these lines cite. Without a person, all lines do.
pub fn concerns(page: &Page, person: Option<&str>, lines: &[String]) -> bool {
    let Some(person) = person else { return true };
    let ids: Vec<Id> = lines.iter().flat_map(|line| cited(line)).collect();
    let is_theirs = |entry: &Entry| entry.author == person || entry.to.as_deref() == Some(person);
    page.ledger().entries.iter().rev().any(|entry| is_theirs(entry) && ids.contains(&entry.id))
}

impl Digest<'_> {
    /// Quotations are cut shorter only if that makes room for more.
    pub fn write(&self, templates: &Templates) -> Result<(String, Told)> {
        let (mut groups, told) = self.gather();
        if !screen::has_room_for(&groups) {
            groups = Digest { page: self.page.for_phone(), ..*self }.gather().0;
        }
        let is_calm = groups.iter().all(|group| group.items.is_empty() || !PROBLEMS.contains(&&*group.heading));
        let (sections, footnote) = (screen::fit(&groups), self.footnote(is_calm));
        let all = json!({"title": self.title(), "notices": self.warnings, "sections": sections, "footnote": footnote});
        Ok((with_ids(&templates.render("digest.md", &all)?), told))
    }

    /// All that there is to say, in the order in which it is said.
    fn gather(&self) -> ([Group; 7], Told) {
        let (page, today) = (&self.page, self.page.view.today);
        let mut told = Told { day: today, standing: self.warnings.iter().cloned().collect(), ..Told::default() };
        let mut problems = problems::find(page);
        problems.retain(|problem| concerns(page, self.person, &problem.lines()));
        let [act_first, waiting, money, also] = PROBLEMS.map(|heading| {
            let its = problems.iter().filter(|problem| heading_of(problem) == heading);
            Group::new(heading, its.map(|problem| self.problem(problem, &mut told)).collect())
        });

        // What an earlier part cites is not told again.
        let mut seen: BTreeSet<Id> = problems.iter().flat_map(Problem::lines).flat_map(|line| cited(&line)).collect();
        let mut untold = |lines: Vec<String>, kind: Option<&str>| -> Vec<Item> {
            let lines = lines.into_iter().filter(|line| concerns(page, self.person, std::slice::from_ref(line)));
            let item = |line: String| {
                let id = cited(&line).into_iter().next().filter(|id| seen.insert(id.clone()))?;
                told.standing.extend(kind.map(|kind| self.mark(kind, &id)));
                Some(Item { lines: vec![line], is_new: false })
            };
            lines.filter_map(item).collect()
        };
        let coming = untold(coming_up(page, add_days(today, 8), |_| true), Some("Due"));
        let day = if self.is_evening { page.config().next_workday(today) } else { today };
        let to_do = tasks::for_day(page, day).into_iter().map(|task| task.line.replacen("- [ ] ", "- ", 1));
        let to_do = untold(to_do.collect(), Some("Task"));
        let lately = self.lately();
        let news = lately.iter().filter(|entry| self.last.is_none_or(|last| !last.news.contains(&entry.id)));
        let news = untold(news.map(|entry| labelled(&capital(&entry.label()), &said(page, entry))).collect(), None);
        told.news = lately.iter().map(|entry| entry.id.clone()).collect();

        let groups = [
            Group { is_pressing: true, ..act_first },
            waiting,
            money,
            Group::new(&if self.is_evening { format!("For {}", page.day(day)) } else { "To do".to_owned() }, to_do),
            Group::new(if self.last.is_some() { "Since the last digest" } else { "Lately" }, news),
            Group { is_pressing: true, ..Group::new("Coming up", coming) },
            also,
        ];
        (groups, told)
    }

    /// Stands for something open, and changes with its kind and its date.
    fn mark(&self, kind: &str, id: &Id) -> String {
        let due = self.page.ledger().thread(id).and_then(|thread| thread.due);
        format!("{kind} {id} {}", due.map_or(String::new(), |due| due.to_string()))
    }

    fn problem(&self, problem: &Problem, told: &mut Told) -> Item {
        let (mark, mut lines) = (self.mark(&format!("{:?}", problem.rank), &problem.id), problem.lines());
        let is_new = self.last.is_some_and(|last| !last.standing.contains(&mark));
        // Under "Waiting", a line need not say so again.
        lines[0] = lines[0].replacen(&labelled(heading_of(problem), ""), "- ", 1);
        if is_new {
            lines[0] = labelled("New", &lines[0]);
        }
        told.standing.insert(mark);
        Item { lines, is_new }
    }

    /// The entries from the workday before the last digest on, the weightiest first. They reach back that far so that
    /// a message that was read late is still told.
    fn lately(&self) -> Vec<&Entry> {
        let today = self.page.view.today;
        let from = self.page.config().previous_workday(self.last.map_or(today, |last| last.day.min(today)));
        let entries = self.page.ledger().listed().rev().take_while(|entry| entry.day() >= from).map(|entry| &**entry);
        let is_theirs =
            |entry: &Entry| self.person.is_none_or(|who| entry.author == who || entry.to.as_deref() == Some(who));
        let mut entries: Vec<&Entry> =
            entries.filter(|entry| entry.sure && !entry.kinds.is_empty() && is_theirs(entry)).collect();
        entries.sort_by_key(|entry| {
            let weight = NEWS.iter().position(|&kind| entry.is(kind)).unwrap_or(NEWS.len());
            (weight == NEWS.len(), entry.audience == Audience::Internal, weight, Reverse(entry.at))
        });
        entries
    }

    fn title(&self) -> String {
        let (page, view) = (&self.page, self.page.view);
        // The chats that are behind have a notice of their own.
        let current =
            view.coverage.chats.values().filter(|chat| chat.trouble.is_none() && !view.is_behind(chat.read_to));
        let read = current.map(|chat| chat.read_to.min(view.now)).min().map(|at| {
            let day = if at.date_naive() == view.today { String::new() } else { page.day(at.date_naive()) + " " };
            format!("chats read to {day}{}", at.format("%H:%M"))
        });
        let parts = [
            page.config().studio.as_deref().map(escape),
            self.person.map(|person| format!("for {}", page.person(person))),
            Some(page.day(view.today)),
            read,
            Some("internal".to_owned()),
        ];
        capital(&parts.into_iter().flatten().collect::<Vec<_>>().join(DOT))
    }

    fn footnote(&self, is_calm: bool) -> String {
        let unsure = self.page.view.open().iter().filter(|standing| !standing.thread.is_sure()).count();
        let notes = [
            is_calm.then(|| "No problem was seen in what was read.".to_owned()),
            (unsure > 0 && self.person.is_none())
                .then(|| format!("{} for `daybook review`.", count(unsure, "unsure thread"))),
        ];
        notes.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

fn heading_of(problem: &Problem) -> &'static str {
    let [act_first, waiting, money, also] = PROBLEMS;
    match problem.rank {
        rank if rank <= Rank::Blocked => act_first,
        Rank::Waiting | Rank::Overdue | Rank::Promised => waiting,
        Rank::Money | Rank::Rounds => money,
        _ => also,
    }
}

/// A list item with a bold word in front.
pub fn labelled(label: &str, line: &str) -> String {
    format!("- **{label}**{DOT}{}", line.strip_prefix("- ").unwrap_or(line))
}
