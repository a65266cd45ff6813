//! What is wrong today, worst first, each thing once.

use std::cmp::Reverse;

use super::{
    Page, deadlines,
    page::{days, listed},
    waits,
};
use crate::{
    config::{Named, Project},
    ledger::{Extra, ExtraState, ItemLog, Matter},
    markdown::{DOT, escape},
    model::{Audience, Date, Entry, Id, Kind, words::count},
    vault::ALL,
};

/// How many problems fit a screen.
const ROOM: usize = 12;
/// How many of the latest rounds beyond the allowance are cited.
const CITED_ROUNDS: usize = 12;

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Missed,
    SentBack,
    AtRisk,
    DueToday,
    RoundPassed,
    Blocked,
    Waiting,
    Money,
    Overdue,
    Rounds,
    NotKnown,
    Quiet,
    Promised,
}

pub struct Problem {
    pub rank: Rank,
    /// Orders those of a rank, highest first.
    pub weight: i64,
    pub project: Option<String>,
    /// What it is about, the same from day to day.
    pub id: Id,
    /// With its project's name and its sources.
    pub text: String,
    pub details: Vec<String>,
}

impl Rank {
    fn label(self) -> &'static str {
        match self {
            Rank::Missed => "Missed",
            Rank::SentBack => "Sent back",
            Rank::AtRisk => "At risk",
            Rank::DueToday => "Due today",
            Rank::RoundPassed | Rank::Rounds => "Rounds",
            Rank::Blocked => "Blocked",
            Rank::Waiting => "Waiting",
            Rank::Money => "Extra",
            Rank::Overdue => "Overdue",
            Rank::NotKnown => "Not known",
            Rank::Quiet => "Quiet",
            Rank::Promised => "Promised",
        }
    }
}

impl Problem {
    /// `line` has its sources. Within a rank, what a client or vendor is party to comes first.
    pub fn new(page: &Page, rank: Rank, weight: i64, (project, about): (Option<&str>, &Entry), line: &str) -> Problem {
        let weight = weight + if about.audience == Audience::Internal { 0 } else { 1000 };
        let text = format!("{}: {line}", page.home(project, about));
        Problem { rank, weight, project: project.map(str::to_owned), id: about.id.clone(), text, details: Vec::new() }
    }

    pub fn lines(&self) -> Vec<String> {
        let details = self.details.iter().map(|detail| format!("  - {detail}"));
        std::iter::once(format!("- **{}**{DOT}{}", self.rank.label(), self.text)).chain(details).collect()
    }
}

/// The open matters that someone should hear about: not snoozed, and not told already as an extra or a review.
pub fn matters<'a>(page: &Page<'a>) -> Vec<Matter<'a>> {
    worth_telling(page, page.view.matters())
}

fn worth_telling<'a>(page: &Page<'a>, all: Vec<Matter<'a>>) -> Vec<Matter<'a>> {
    let is_extra = |matter: &Matter| {
        let thread = matter.lead.thread;
        let is_told = || page.ledger().extras_with(&thread.first().id).any(|extra| page.view.is_pending(extra));
        matter.blocker().is_none() && !thread.is(Kind::Deadline) && is_told()
    };
    let is_snoozed =
        |matter: &Matter| matter.lead.snoozed_until.or(matter.stopped.and_then(|s| s.snoozed_until)).is_some();
    all.into_iter().filter(|matter| !is_snoozed(matter) && !is_extra(matter)).collect()
}

/// How things stand on a page's day, worked out once for all that is drawn from it.
pub struct Outlook<'a> {
    pub all: Vec<Matter<'a>>,
    /// As [`matters`] gives them.
    pub matters: Vec<Matter<'a>>,
    pub problems: Vec<Problem>,
}

impl<'a> Outlook<'a> {
    pub fn of(page: &Page<'a>) -> Outlook<'a> {
        let all = page.view.matters();
        let matters = worth_telling(page, all.clone());
        Outlook { problems: among(page, &matters), all, matters }
    }

    /// What is wrong, without the wording. A day with no message is worth a journal if this has changed.
    pub fn mood(&self) -> Vec<(Id, Rank)> {
        let mut mood: Vec<_> = self.problems.iter().map(|problem| (problem.id.clone(), problem.rank)).collect();
        mood.sort();
        mood
    }
}

pub fn find(page: &Page) -> Vec<Problem> {
    among(page, &matters(page))
}

fn among(page: &Page, matters: &[Matter]) -> Vec<Problem> {
    let mut problems: Vec<Problem> = Vec::new();
    let mut told_items = Vec::new();
    for matter in matters {
        let thread = matter.lead.thread;
        if thread.is(Kind::Deadline) && thread.due.is_some() {
            let problem = deadlines::problem(page, matter);
            told_items.extend(problem.as_ref().map(|_| (thread.project(), thread.item())));
            problems.extend(problem.or_else(|| waits::problem(page, matter).filter(|_| thread.waits())));
        } else {
            problems.extend(waits::problem(page, matter));
        }
    }
    for deadline in page.ledger().sent_back() {
        let problem = deadlines::sent_back(page, deadline);
        told_items.extend(problem.as_ref().map(|_| (deadline.project(), deadline.item())));
        problems.extend(problem);
    }
    let is_told =
        |entry: &Entry| entry.item.is_some() && told_items.contains(&(entry.project.as_deref(), entry.item.as_deref()));
    let reviews = waits::reviews(page, matters).into_iter().filter(|(showing, _)| !is_told(&showing.entry));
    problems.extend(reviews.filter_map(|(showing, days)| waits::review_problem(page, showing, days)));
    problems.extend(page.view.undecided_extras().filter_map(|extra| undecided(page, extra)));
    for project in &page.config().projects {
        let logs = project.items.iter().filter_map(|item| page.ledger().item(Some(&project.id), &item.id));
        let rounds = logs.filter_map(|log| Some((over_allowance(page, project, log)?, log)));
        problems
            .extend(rounds.filter(|(p, log)| p.rank == Rank::RoundPassed || !is_told(&log.briefed)).map(|(p, _)| p));
        problems.extend(quiet(page, project));
    }
    problems.sort_by_key(|problem| (problem.rank, Reverse(problem.weight)));
    problems
}

/// The lines of the Problems section. What lapsed after `since` is named, so that each lapse is said once.
pub fn section(page: &Page, problems: &[Problem], since: Date) -> Vec<String> {
    let mut lines: Vec<String> = problems.iter().take(ROOM).flat_map(Problem::lines).collect();
    let lapsed = page.view.lapsed_since(since).into_iter().filter(|standing| standing.thread.is_sure());
    let lapsed: Vec<_> = lapsed.collect();
    for thread in lapsed.iter().take(3).map(|standing| standing.thread) {
        let mut sources = page.sources();
        let (home, said) = (page.home(thread.project(), thread.first()), sources.quote(thread.first()));
        let span = days(page.config().lapse_days.into());
        lines
            .push(sources.line(&format!("- **Lapsed**{DOT}{home}: untouched for {span}, so no longer listed: {said}")));
    }
    let open = page.view.open();
    let unread = open.iter().filter_map(|standing| standing.unread_since);
    let mut rest: Vec<String> = Vec::new();
    rest.extend((problems.len() > ROOM).then(|| format!("{} more in {}", problems.len() - ROOM, all_open(page))));
    rest.extend((lapsed.len() > 3).then(|| format!("{} more lapsed", lapsed.len() - 3)));
    rest.extend(unread.clone().max().map(|since| {
        format!("{} in chats not read since {}", count(unread.count(), "open thread"), page.day(since.date_naive()))
    }));
    let unsure = open.iter().filter(|standing| !standing.thread.is_sure()).count();
    rest.extend((unsure > 0).then(|| format!("{} for `daybook review`", count(unsure, "unsure thread"))));
    if !rest.is_empty() {
        lines.extend((!lines.is_empty()).then(String::new));
        lines.push(format!("{}: {}.", if lines.is_empty() { "None is certain" } else { "Also" }, listed(&rest)));
    }
    lines
}

/// A link to the tracker of all that is open.
pub fn all_open(page: &Page) -> String {
    format!("[all that is open]({})", page.target(&format!("{ALL}/open.md")))
}

fn undecided(page: &Page, extra: &Extra) -> Option<Problem> {
    let (first, age) = (extra.first(), page.age(extra.first()));
    if age < page.config().silence_days.into() || page.ledger().snoozed(&first.id, page.view.today).is_some() {
        return None;
    }
    let mut sources = page.sources();
    let said = sources.quote(first);
    sources.add(&extra.since);
    let price = extra.amount.as_ref().map_or(String::new(), |amount| format!(" at {}", escape(&amount.to_string())));
    let state = match (extra.state, page.age(&extra.since)) {
        (ExtraState::Quoted, 0) => format!("quoted{price} today, no yes or no yet"),
        (ExtraState::Quoted, since) => format!("quoted{price}, no yes or no for {}", days(since)),
        _ => format!("raised {} ago, and no quote or decision was seen", days(age)),
    };
    let line = sources.line(&format!("{state}{}: {said}", page.unread_note(first)));
    let weight = age + if extra.state == ExtraState::Quoted { 100 } else { 0 };
    Some(Problem::new(page, Rank::Money, weight, (first.project.as_deref(), first), &line))
}

/// "has had 3 rounds of client notes; 2 are included", with the notes beyond those.
pub fn rounds_beyond(page: &Page, log: &ItemLog) -> Option<String> {
    let included = page.config().project(log.briefed.project.as_deref()?)?.rounds_included? as usize;
    let beyond = log.client_rounds.notes.get(included..).filter(|beyond| beyond.iter().any(|note| note.sure))?;
    let mut sources = page.sources();
    beyond[beyond.len().saturating_sub(CITED_ROUNDS)..].iter().for_each(|note| sources.add(note));
    let (had, verb) = (count(log.client_rounds.count(), "round"), if included == 1 { "is" } else { "are" });
    Some(
        sources
            .line(&format!("{} has had {had} of client notes; {included} {verb} included", page.item_of(&log.briefed))),
    )
}

/// Loud on the day of each round beyond the allowance, then quiet until the item is finished.
fn over_allowance(page: &Page, project: &Project, log: &ItemLog) -> Option<Problem> {
    let last = log.client_rounds.notes.last()?;
    let is_news = last.day() == page.view.today;
    let is_over = log.state.is_finished() || page.age(last) >= page.config().lapse_days.into();
    let rank = if is_news { Rank::RoundPassed } else { Rank::Rounds };
    let line = (is_news || !is_over).then(|| rounds_beyond(page, log))??;
    Some(Problem::new(page, rank, log.client_rounds.count() as i64, (Some(&project.id), last), &line))
}

/// The last day with a message in a project that has gone quiet with work unfinished, and the days since.
pub fn quiet_spell(page: &Page, project: &Project) -> Option<(Date, i64)> {
    let config = page.config();
    let (last, spell) = page.view.quiet_spell(&project.id)?;
    let is_finished = |id: &str| page.ledger().item(Some(&project.id), id).is_some_and(|log| log.state.is_finished());
    let has_open = || page.ledger().open_on(page.view.today).any(|thread| thread.project() == Some(&project.id));
    let is_done = || !project.items.is_empty() && project.items.iter().all(|item| is_finished(&item.id)) && !has_open();
    ((config.quiet_days.into()..config.lapse_days.into()).contains(&spell) && !is_done()).then_some((last, spell))
}

fn quiet(page: &Page, project: &Project) -> Option<Problem> {
    let (last, spell) = quiet_spell(page, project)?;
    let link = format!("[{}]({})", page.day(last), page.target(&format!("{last}.md")));
    Some(Problem {
        rank: Rank::Quiet,
        weight: spell,
        project: Some(project.id.clone()),
        id: Id::whole_chat(&project.id),
        text: format!("{}: has gone quiet, with no message for {}, since {link}", escape(project.name()), days(spell)),
        details: Vec::new(),
    })
}
