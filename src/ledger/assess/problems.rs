//! What is wrong today, worst first, each thing once.

use std::cmp::Reverse;

use serde::Serialize;

use super::{Cited, Fact, Party, Said, Sources};
use crate::{
    config::{Named, Project},
    ledger::{Extra, ExtraState, ItemLog, Matter, Thread, View},
    model::{Audience, Date, Entry, Id, Kind, Side},
};

/// How many of the latest rounds beyond the allowance are cited.
const CITED_ROUNDS: usize = 12;

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ProblemKind {
    Missed,
    SentBack,
    AtRisk,
    DueToday,
    /// A round beyond the allowance, on its day.
    #[serde(rename = "rounds")]
    NewRound,
    Blocked,
    Waiting,
    Extra,
    Overdue,
    Rounds,
    NotKnown,
    Quiet,
    Promised,
    Lapsed,
    Question,
}

#[derive(Clone, Debug, Serialize)]
pub struct Problem {
    pub kind: ProblemKind,
    /// What it is about, the same from day to day.
    pub id: Id,
    pub project: Option<String>,
    /// The project's name, or the chat's.
    pub home: String,
    pub item: Option<String>,
    /// A few words for the thing itself.
    pub title: String,
    /// Who must act.
    pub who: Option<Party>,
    pub since: Date,
    pub due: Option<Date>,
    pub fact: Cited<Fact>,
    /// The quotation, where the fact gives a title in its place.
    pub evidence: Option<Cited<Fact>>,
    pub details: Vec<Cited<Fact>>,
    /// Orders those of a kind, highest first.
    #[serde(skip)]
    pub(super) weight: i64,
}

/// The open threads that cannot be judged.
#[derive(Clone, Debug, Serialize)]
pub struct Unlisted {
    pub unsure: usize,
    /// In chats that were not read up to today.
    pub unread: usize,
    pub unread_since: Option<Date>,
}

impl ProblemKind {
    fn is_about_deadline(self) -> bool {
        self <= ProblemKind::DueToday || self == ProblemKind::NotKnown
    }

    pub fn name(self) -> &'static str {
        if self == ProblemKind::NewRound { ProblemKind::Rounds } else { self }.into()
    }
}

impl Problem {
    /// The worst has the lowest.
    pub(super) fn rank(&self) -> (ProblemKind, Reverse<i64>) {
        (self.kind, Reverse(self.weight))
    }

    /// Its own first, then those of its details.
    pub fn sources(&self) -> impl Iterator<Item = &Id> {
        [&self.fact].into_iter().chain(&self.details).flat_map(|fact| fact.sources.ids())
    }
}

impl View<'_> {
    pub(super) fn problems(&self, matters: &[Matter]) -> Vec<Problem> {
        let (mut problems, mut told_items) = (Vec::new(), Vec::new());
        for matter in matters {
            let thread = matter.lead.thread;
            let Some(problem) = self.matter_problem(matter).filter(|_| !self.doubts(thread.first())) else { continue };
            if problem.kind.is_about_deadline() {
                told_items.push((thread.project(), thread.item()));
            }
            problems.push(problem);
        }
        for deadline in self.ledger.sent_back() {
            if let Some(problem) = self.sent_back_problem(deadline) {
                told_items.push((deadline.project(), deadline.item()));
                problems.push(problem);
            }
        }

        let is_told = |entry: &Entry| {
            entry.item.is_some() && told_items.contains(&(entry.project.as_deref(), entry.item.as_deref()))
        };
        let reviews = self.reviews(matters, |shown| !is_told(shown));
        problems.extend(reviews.into_iter().filter_map(|(showing, days)| self.review_problem(showing, days)));
        problems.extend(self.undecided_extras().filter_map(|extra| self.extra_problem(extra)));
        for project in &self.config().projects {
            for log in project.items.iter().filter_map(|item| self.ledger.item(Some(&project.id), &item.id)) {
                let rounds = self.rounds_problem(log);
                problems.extend(rounds.filter(|rounds| rounds.kind == ProblemKind::NewRound || !is_told(&log.briefed)));
            }
            problems.extend(self.quiet_problem(project));
        }
        problems.sort_by_key(Problem::rank);
        problems
    }

    pub(super) fn matter_problem(&self, matter: &Matter) -> Option<Problem> {
        let thread = matter.lead.thread;
        let Some(due) = thread.due.filter(|_| thread.is(Kind::Deadline)) else { return self.wait_problem(matter) };
        match self.deadline_problem(matter, due) {
            None if thread.waits() => self.wait_problem(matter),
            problem => problem,
        }
    }

    /// The sure threads that lapsed after a day, so that each lapse is told once.
    pub fn lapses(&self, since: Date) -> Vec<Problem> {
        let lapse = |thread: &Thread| {
            let fact = Fact::Lapsed { said: self.said(thread.first()), days: self.config().lapse_days };
            self.thread_problem(ProblemKind::Lapsed, 0, thread, Sources::of([thread.first()]).cite(fact))
        };
        let lapsed = self.lapsed_since(since).into_iter().map(|standing| standing.thread);
        lapsed.filter(|thread| self.believes(thread)).map(lapse).collect()
    }

    pub fn unlisted(&self) -> Unlisted {
        let open = self.open();
        let unread = open.iter().filter_map(|standing| standing.unread_since);
        Unlisted {
            unsure: open.iter().filter(|standing| !self.believes(standing.thread)).count(),
            unread: unread.clone().count(),
            unread_since: unread.max().map(|since| since.date_naive()),
        }
    }

    /// Within a kind, what a client or vendor is party to comes first.
    pub(super) fn entry_problem(&self, kind: ProblemKind, weight: i64, about: &Entry, fact: Cited<Fact>) -> Problem {
        let project = about.project.as_deref();
        let titled = match &fact.value {
            Fact::Blocked { said, owner: Some(_), .. } | Fact::Asked { said, owner: Some(_), .. } => Some(said),
            Fact::Promised { said, .. } | Fact::Extra { said, .. } => Some(said),
            _ => None,
        };
        let evidence =
            titled.is_some_and(|said| said.title.is_some()).then(|| Fact::Evidence { said: self.said(about) });
        Problem {
            kind,
            id: about.id.clone(),
            project: about.project.clone(),
            home: self.home(project, about),
            item: about.item.clone(),
            title: titled.map_or_else(|| self.said(about).name(), Said::name),
            who: None,
            since: about.day(),
            due: None,
            evidence: evidence.map(|fact| Sources::of([about]).cite(fact)),
            fact,
            details: Vec::new(),
            weight: weight + if about.audience == Audience::Internal { 0 } else { 1000 },
        }
    }

    pub(super) fn thread_problem(&self, kind: ProblemKind, weight: i64, thread: &Thread, fact: Cited<Fact>) -> Problem {
        let (first, project) = (thread.first(), thread.project());
        let problem = self.entry_problem(kind, weight, first, fact);
        Problem {
            project: project.map(str::to_owned),
            home: self.home(project, first),
            item: thread.item().map(str::to_owned),
            title: match thread.is(Kind::Deadline) {
                true => self.item_of(thread).unwrap_or_else(|| self.said_in(thread).name()),
                false => problem.title,
            },
            who: self.owner(thread).or_else(|| Some(self.side(self.ledger.owing_side(thread)?, project))),
            due: thread.due,
            ..problem
        }
    }

    fn extra_problem(&self, extra: &Extra) -> Option<Problem> {
        let (first, age) = (extra.first(), self.age(extra.first()));
        if age < self.config().silence_days.into() || self.ledger.snoozed(&first.id, self.today).is_some() {
            return None;
        }
        let fact = Sources::of([first, &extra.since].into_iter().chain(extra.titled())).cite(Fact::Extra {
            said: self.asking(extra),
            state: extra.state,
            amount: extra.amount.as_ref().map(Into::into),
            days: self.age(&extra.since),
        });
        let (weight, side) = if extra.state == ExtraState::Quoted { (100, Side::Client) } else { (0, Side::Studio) };
        let problem = self.entry_problem(ProblemKind::Extra, age + weight, first, fact);
        Some(Problem { who: Some(self.side(side, first.project.as_deref())), ..problem })
    }

    /// If an item has surely had more rounds of a client's notes than were included.
    pub(super) fn rounds_beyond(&self, log: &ItemLog) -> Option<Cited<Fact>> {
        let project = log.briefed.project.as_deref();
        let included = self.config().project(project?)?.rounds_included? as usize;
        let beyond = log.client_rounds.notes.get(included..).filter(|beyond| beyond.iter().any(|note| note.sure))?;
        let latest = beyond[beyond.len().saturating_sub(CITED_ROUNDS)..].iter().map(|note| &**note);
        let item = self.item_name(project, log.briefed.item.as_deref());
        Some(Sources::of(latest).cite(Fact::Rounds { item, had: log.client_rounds.count(), included }))
    }

    /// Loud on the day of each round beyond the allowance, then quiet until the item is finished.
    pub(super) fn rounds_problem(&self, log: &ItemLog) -> Option<Problem> {
        let last = log.client_rounds.notes.last().filter(|last| !self.doubts(last))?;
        let kind = if last.day() == self.today {
            ProblemKind::NewRound
        } else if log.state.is_finished() || self.age(last) >= self.config().lapse_days.into() {
            return None;
        } else {
            ProblemKind::Rounds
        };
        Some(self.entry_problem(kind, log.client_rounds.count() as i64, last, self.rounds_beyond(log)?))
    }

    /// The last day with a message in a project that has gone quiet with work unfinished, and the days since.
    pub(super) fn gone_quiet(&self, project: &Project) -> Option<(Date, i64)> {
        let (config, (last, days)) = (self.config(), self.quiet_spell(&project.id)?);
        let is_finished = |id: &str| self.ledger.item(Some(&project.id), id).is_some_and(|log| log.state.is_finished());
        let has_open = || self.ledger.open_on(self.today).any(|thread| thread.project() == Some(&project.id));
        let is_done =
            || !project.items.is_empty() && project.items.iter().all(|item| is_finished(&item.id)) && !has_open();
        ((config.quiet_days.into()..config.lapse_days.into()).contains(&days) && !is_done()).then_some((last, days))
    }

    fn quiet_problem(&self, project: &Project) -> Option<Problem> {
        let (since, days) = self.gone_quiet(project)?;
        Some(Problem {
            kind: ProblemKind::Quiet,
            id: Id::whole_chat(&project.id),
            project: Some(project.id.clone()),
            home: project.name().to_owned(),
            item: None,
            title: project.name().to_owned(),
            who: None,
            since,
            due: None,
            fact: Sources::default().cite(Fact::Quiet { days, since }),
            evidence: None,
            details: Vec::new(),
            weight: days,
        })
    }

    /// Whether someone wrote, or is waited on in, one of these messages. Without a person, anything concerns them.
    pub fn concerns<'i>(&self, person: Option<&str>, sources: impl Iterator<Item = &'i Id>) -> bool {
        let Some(person) = person else { return true };
        let ids: Vec<&Id> = sources.collect();
        self.ledger.entries.iter().rev().any(|entry| entry.involves(person) && ids.contains(&&entry.id))
    }
}
