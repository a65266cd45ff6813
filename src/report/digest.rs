//! The day on one phone screen: worst first, with what is new since the last digest.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Brief, Page, Templates,
    page::labelled,
    screen::{self, Group, Item},
};
use crate::{
    ledger::assess::{Assessment, Cited, Notice, Problem, ProblemKind},
    model::{Date, Id, add_days, words::capital},
};

/// The keys of the headings that problems go under.
const ACT_FIRST: &str = "digest.act_first";
const WAITING: &str = "digest.waiting";
const MONEY: &str = "digest.money";
const ALSO: &str = "digest.also";
/// How many days ahead a date is coming up.
const COMING_DAYS: i64 = 8;

/// What a post said, without its words.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Told {
    pub day: Date,
    /// A key for each thing that stood open.
    pub standing: BTreeSet<String>,
    /// The entries that had lately been made.
    pub news: BTreeSet<Id>,
}

pub struct Digest<'a> {
    pub assessment: &'a Assessment<'a>,
    /// Only what this person said, or is waited on for.
    pub person: Option<&'a str>,
    pub last: Option<&'a Told>,
    /// Whether today's evening pass has been.
    pub is_evening: bool,
    pub notices: &'a [Notice],
}

impl Told {
    /// Whether a post that says `next` would add nothing to this one.
    pub fn covers(&self, next: &Told) -> bool {
        self.day == next.day && self.standing == next.standing && self.news.is_superset(&next.news)
    }
}

impl Digest<'_> {
    /// Quotations are cut shorter only if that makes room for more.
    pub fn write(&self, templates: &Templates, page: &Page) -> Result<(String, Told)> {
        let (view, config) = (page.view, page.config());
        let mut problems: Vec<&Problem> = self.assessment.problems.iter().chain(&self.assessment.questions).collect();
        problems.retain(|problem| view.concerns(self.person, problem.sources()));
        // A question is put once. It stays in the journal, and counts as told for as long as it stands.
        let is_question = |problem: &&&Problem| problem.kind == ProblemKind::Question;
        let asked = problems.iter().filter(is_question).map(|question| self.key(question.kind.into(), &question.id));
        let asked: BTreeSet<String> =
            asked.filter(|key| self.last.is_some_and(|last| last.standing.contains(key))).collect();
        let is_calm = problems.is_empty();
        problems.retain(|problem| !asked.contains(&self.key(problem.kind.into(), &problem.id)));
        let (mut groups, mut told) = self.gather(page, &problems);
        told.standing.extend(asked);
        if !screen::has_room_for(&groups) {
            groups = self.gather(&page.for_phone(), &problems).0;
        }
        let person = self.person.map(|id| config.person_name(id));
        let unsure = if person.is_none() { view.unlisted().unsure } else { 0 };
        let brief = Brief {
            title: page
                .say("digest.title", json!({"studio": config.studio, "person": person, "read_to": view.current_to()})),
            notices: page.notices(self.notices),
            sections: screen::fit(page, &groups),
            footnote: page.say("digest.footnote", json!({"is_calm": is_calm, "unsure": unsure})),
        };
        Ok((brief.render(templates, "digest.md", &page.style, || json!({"problems": problems}))?, told))
    }

    /// All that there is to say, in the order in which it is said.
    fn gather(&self, page: &Page, problems: &[&Problem]) -> ([Group; 7], Told) {
        let (view, today) = (page.view, page.view.today);
        let notices = self.notices.iter().filter_map(|notice| serde_json::to_string(notice).ok());
        let mut told = Told { day: today, standing: notices.collect(), ..Told::default() };
        let [act_first, waiting, money, also] = [ACT_FIRST, WAITING, MONEY, ALSO].map(|heading| {
            let its = problems.iter().filter(|problem| heading_of(problem.kind) == heading);
            let items = its.map(|problem| self.problem(page, problem, &mut told)).collect();
            Group { heading: page.word(heading), is_pressing: heading == ACT_FIRST, items }
        });

        // What an earlier part cites is not told again.
        let mut seen: BTreeSet<Id> = problems.iter().flat_map(|problem| problem.sources()).cloned().collect();
        let mut untold = |heading: String, lines: Vec<Cited<String>>, kind: Option<&str>| {
            let mut items = Vec::new();
            for line in lines.into_iter().filter(|line| view.concerns(self.person, line.sources.ids())) {
                let Some(id) = line.sources.ids().next().cloned().filter(|id| seen.insert(id.clone())) else {
                    continue;
                };
                told.standing.extend(kind.map(|kind| self.key(kind, &id)));
                items.push(Item { lines: vec![line.after("- ")], is_new: false });
            }
            Group { heading, is_pressing: false, items }
        };
        let coming = view.coming_up(add_days(today, COMING_DAYS), None);
        let coming = coming.iter().map(|news| page.sentence("news", news)).collect();
        let coming = Group { is_pressing: true, ..untold(page.word("digest.coming"), coming, Some("due")) };

        let day = if self.is_evening { page.config().next_workday(today) } else { today };
        let heading = page.say(if self.is_evening { "digest.for_day" } else { "digest.to_do" }, day);
        let to_do =
            untold(heading, self.assessment.tasks(day).iter().map(|task| page.task(task)).collect(), Some("task"));

        // It reaches back to the workday before the last digest, so that a message that was read late is still told.
        let from = page.config().previous_workday(self.last.map_or(today, |last| last.day.min(today)));
        let lately = view.lately(from, self.person);
        let news = lately.iter().filter(|entry| self.last.is_none_or(|last| !last.news.contains(&entry.id)));
        let news = news.map(|entry| {
            page.sentence("news", &view.news_of(entry)).after(&labelled(&capital(&page.kinds(&entry.labels()))))
        });
        let heading = page.word(if self.last.is_some() { "digest.since_last" } else { "digest.lately" });
        let news = untold(heading, news.collect(), None);
        told.news = lately.iter().map(|entry| entry.id.clone()).collect();
        ([act_first, waiting, money, to_do, news, coming, also], told)
    }

    /// Stands for something open, and changes with its kind and its date.
    fn key(&self, kind: &str, id: &Id) -> String {
        let due = self.assessment.view.ledger.thread(id).and_then(|thread| thread.due);
        format!("{kind} {id} {}", due.map_or(String::new(), |due| due.to_string()))
    }

    fn problem(&self, page: &Page, problem: &Problem, told: &mut Told) -> Item {
        let key = self.key(problem.kind.into(), &problem.id);
        let is_new = self.last.is_some_and(|last| !last.standing.contains(&key));
        told.standing.insert(key);
        let mut labels = if is_new { labelled(&page.word("label.new")) } else { String::new() };
        // Its heading says so already.
        if problem.kind != ProblemKind::Waiting {
            labels += &page.label(problem.kind);
        }
        Item { lines: page.problem(problem, &labels), is_new }
    }
}

fn heading_of(kind: ProblemKind) -> &'static str {
    match kind {
        _ if kind <= ProblemKind::Blocked => ACT_FIRST,
        ProblemKind::Waiting | ProblemKind::Overdue | ProblemKind::Promised => WAITING,
        ProblemKind::Extra | ProblemKind::Rounds => MONEY,
        _ => ALSO,
    }
}
