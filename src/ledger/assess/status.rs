//! How each project stands.

use serde::Serialize;

use super::{Assessment, Cited, Party, ProblemKind, Sources};
use crate::{
    ledger::{Matter, Thread},
    model::{Date, Entry, Kind, Side},
};

#[derive(Clone, Debug, Serialize)]
pub struct ProjectStatus {
    /// Absent for what belongs to no project.
    pub project: Option<String>,
    pub name: Option<String>,
    pub state: ProjectState,
    pub next_due: Option<Cited<NextDue>>,
    /// What waits on the client or a vendor.
    pub theirs: Option<Cited<Waits>>,
    pub ours: Option<Cited<Waits>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ProjectState {
    NotRead { since: Date },
    NotUnderstood { count: usize },
    Late,
    AtRisk,
    Blocked,
    Quiet { days: i64 },
    NeedsAttention,
    NothingOpen,
    OnTrack,
}

#[derive(Clone, Debug, Serialize)]
pub struct NextDue {
    pub due: Date,
    pub item: Option<String>,
}

/// How many there are, and the longest.
#[derive(Clone, Debug, Serialize)]
pub struct Waits {
    pub count: usize,
    pub days: i64,
    pub owner: Option<Party>,
}

impl Assessment<'_> {
    /// The one with the worst problem first. Projects that have not begun, or that have long been still, are left out.
    pub fn statuses(&self) -> Vec<ProjectStatus> {
        let (view, config) = (self.view, self.view.config());
        let has_open = |project| self.all_matters.iter().any(|matter| matter.lead.thread.project() == project);
        let is_alive = |id| view.quiet_spell(id).is_some_and(|(_, days)| days < config.lapse_days.into());
        let ids = config.projects.iter().map(|project| project.id.as_str());
        let mut shown: Vec<Option<&str>> = ids.filter(|id| has_open(Some(id)) || is_alive(id)).map(Some).collect();
        shown.sort_by_cached_key(|id| {
            self.problems.iter().position(|problem| problem.project.as_deref() == *id).unwrap_or(usize::MAX)
        });
        shown.extend(has_open(None).then_some(None));
        shown.into_iter().map(|project| self.status(project)).collect()
    }

    pub fn status(&self, project: Option<&str>) -> ProjectStatus {
        let view = self.view;
        let own = self.all_matters.iter().filter(|matter| matter.lead.thread.project() == project);
        let own: Vec<&Matter> = own.flat_map(Matter::with_holds).collect();
        let threads = || own.iter().map(|matter| matter.lead.thread);

        let (mut theirs, mut ours) = (Vec::new(), Vec::new());
        for thread in threads().filter(|thread| thread.waits()) {
            let is_theirs = matches!(view.ledger.owing_side(thread), Some(Side::Client | Side::Vendor));
            if is_theirs { &mut theirs } else { &mut ours }.push((thread.first(), view.owner(thread)));
        }
        for (showing, _) in view.reviews(own.iter().copied(), |shown| shown.project.as_deref() == project) {
            theirs.push((&showing.entry, Some(view.side(Side::Client, project))));
        }
        let is_blocked = own.iter().any(|matter| matter.blocker().is_some());
        ProjectStatus {
            project: project.map(str::to_owned),
            name: project.map(|id| view.config().project_name(id).to_owned()),
            state: self.state(project, is_blocked, own.is_empty() && theirs.is_empty()),
            next_due: self.next_due(threads()),
            theirs: self.longest(&theirs),
            ours: self.longest(&ours),
        }
    }

    fn state(&self, project: Option<&str>, is_blocked: bool, is_clear: bool) -> ProjectState {
        let view = self.view;
        if let Some((_, read_to)) = view.coverage.read_span(project).filter(|(_, most)| view.is_behind(*most)) {
            return ProjectState::NotRead { since: read_to.date_naive() };
        }
        let worst = self.problems.iter().find(|problem| problem.project.as_deref() == project);
        let quiet = project.and_then(|id| view.gone_quiet(view.config().project(id)?));
        let chats = view.chats_in_use().filter(|chat| chat.project.as_deref() == project);
        let not_understood = chats.map(|chat| view.not_understood(chat)).sum();
        match (worst.map(|problem| problem.kind), quiet) {
            (Some(ProblemKind::Missed), _) => ProjectState::Late,
            (Some(ProblemKind::AtRisk | ProblemKind::SentBack), _) => ProjectState::AtRisk,
            _ if is_blocked => ProjectState::Blocked,
            (_, Some((_, days))) => ProjectState::Quiet { days },
            (Some(kind), _) if kind < ProblemKind::Promised => ProjectState::NeedsAttention,
            _ if not_understood > 0 => ProjectState::NotUnderstood { count: not_understood },
            _ if self.questions.iter().any(|question| question.project.as_deref() == project) => {
                ProjectState::NeedsAttention
            }
            _ if is_clear => ProjectState::NothingOpen,
            _ => ProjectState::OnTrack,
        }
    }

    fn next_due<'t>(&self, threads: impl Iterator<Item = &'t Thread>) -> Option<Cited<NextDue>> {
        let dated = threads.filter(|thread| thread.is(Kind::Deadline)).filter_map(|thread| Some((thread.due?, thread)));
        let (due, thread) = dated.filter(|(due, _)| *due >= self.view.today).min_by_key(|(due, _)| *due)?;
        Some(Sources::of([thread.first()]).cite(NextDue { due, item: self.view.item_of(thread) }))
    }

    fn longest(&self, waits: &[(&Entry, Option<Party>)]) -> Option<Cited<Waits>> {
        let (first, owner) = waits.iter().min_by_key(|(entry, _)| entry.at)?;
        let days = self.view.age(first);
        let sources = Sources::of((days > 0).then_some(*first));
        Some(sources.cite(Waits { count: waits.len(), days, owner: owner.clone() }))
    }
}
