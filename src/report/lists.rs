//! Problems, tasks and projects' statuses as lines and tables.

use std::collections::BTreeMap;

use tera::Value;

use super::{Page, overview, page::labelled};
use crate::{
    ledger::assess::{Cited, Fact, Problem, ProblemKind, ProjectStatus, Task, Waits},
    markdown::escape,
    model::words::capital,
};

/// How many problems, lapses and tasks fit a screen.
const PROBLEMS: usize = 12;
const LAPSES: usize = 3;
const TASKS: usize = 10;

const STATUS_COLUMNS: [&str; 5] = ["Project", "State", "Next due", "Waiting on them", "Waiting on us"];

impl Page<'_> {
    pub fn label(&self, kind: ProblemKind) -> String {
        labelled(self.language.name("label", kind.name()))
    }

    /// Its own list item, which starts with `label`, and then its details.
    pub fn problem(&self, problem: &Problem, label: &str) -> Vec<Cited<String>> {
        let detail = |fact: &Cited<Fact>| {
            let mut detail = self.sentence("fact", fact);
            // These are written to follow a colon.
            if matches!(fact.value, Fact::Blocked { .. } | Fact::Asked { .. } | Fact::Promised { .. }) {
                detail.value = capital(&detail.value);
            }
            detail.after("  - ")
        };
        let own = self.sentence("fact", &problem.fact).after(&format!("- {label}{}: ", escape(&problem.home)));
        [own].into_iter().chain(problem.details.iter().map(detail)).collect()
    }

    pub fn problem_lines<'p>(&self, problems: impl IntoIterator<Item = &'p Problem>) -> Vec<String> {
        let lines = problems.into_iter().flat_map(|problem| {
            let mut lines = self.problem(problem, &self.label(problem.kind));
            lines.splice(1..1, problem.evidence.iter().map(|fact| self.sentence("fact", fact).after("  - ")));
            lines
        });
        lines.map(|line| self.line(&line)).collect()
    }

    /// Under their heading, if there are any.
    pub fn question_lines<'p>(&self, questions: impl IntoIterator<Item = &'p Problem>) -> Vec<String> {
        let lines = self.problem_lines(questions);
        if lines.is_empty() {
            return lines;
        }
        let heading = [String::new(), format!("### {}", self.word("journal.questions")), String::new()];
        heading.into_iter().chain(lines).collect()
    }

    /// As many as fit, and a count of all else that is open.
    pub fn problem_section(&self, problems: &[Problem], lapses: &[Problem]) -> Vec<String> {
        let mut lines = self.problem_lines(problems.iter().take(PROBLEMS).chain(lapses.iter().take(LAPSES)));
        let (unlisted, mut parts) = (self.view.unlisted(), Vec::new());
        parts.extend((problems.len() > PROBLEMS).then(|| self.say("journal.more_problems", problems.len() - PROBLEMS)));
        parts.extend((lapses.len() > LAPSES).then(|| self.say("journal.more_lapsed", lapses.len() - LAPSES)));
        parts.extend((unlisted.unread > 0).then(|| self.say("journal.unread", &unlisted)));
        parts.extend((unlisted.unsure > 0).then(|| self.say("journal.unsure", &unlisted)));
        if !parts.is_empty() {
            let values =
                BTreeMap::from([("has_lines", Value::from(!lines.is_empty())), ("parts", Page::parts(&parts))]);
            lines.extend((!lines.is_empty()).then(String::new));
            lines.push(self.language.say("journal.rest", values.into(), &self.style));
        }
        lines
    }

    /// Without its bullet.
    pub fn task(&self, task: &Task) -> Cited<String> {
        self.sentence("task", &task.action).after(&format!("{}: ", escape(&task.home)))
    }

    pub fn task_line(&self, task: &Task) -> String {
        self.line(&self.task(task).after("- [ ] "))
    }

    /// As many as fit, what a person has carried over, and a count of the rest.
    pub fn task_section(&self, tasks: &[Task], carried: Vec<String>) -> Vec<String> {
        let mut lines: Vec<String> = tasks.iter().take(TASKS).map(|task| self.task_line(task)).chain(carried).collect();
        if tasks.len() > TASKS {
            lines.extend([String::new(), self.say("journal.more_tasks", tasks.len() - TASKS)]);
        }
        lines
    }

    pub fn status_table(&self, statuses: &[ProjectStatus]) -> String {
        let row = |status: &ProjectStatus| {
            let name = match status.project.as_ref().zip(status.name.as_ref()) {
                Some((id, name)) => format!("[{}]({})", escape(name), self.target(&format!("{id}/{}", overview::FILE))),
                None => self.word("status.no_project"),
            };
            [name].into_iter().chain(self.status_cells(status)).collect()
        };
        self.table(&STATUS_COLUMNS, &statuses.iter().map(row).collect::<Vec<_>>())
    }

    /// One project's row as a list.
    pub fn status_lines(&self, status: &ProjectStatus) -> Vec<String> {
        let cells = STATUS_COLUMNS[1..].iter().zip(self.status_cells(status)).filter(|(_, cell)| !cell.is_empty());
        cells.map(|(column, cell)| format!("- **{}:** {cell}", self.language.name("column", column))).collect()
    }

    fn status_cells(&self, status: &ProjectStatus) -> [String; 4] {
        let next = status.next_due.as_ref().map(|next| self.cell(self.say("status.next_due", next), &next.sources));
        let waits = |waits: &Option<Cited<Waits>>| {
            waits.as_ref().map(|waits| self.cell(self.say("status.waits", waits), &waits.sources)).unwrap_or_default()
        };
        [self.tell("project_state", status.state), next.unwrap_or_default(), waits(&status.theirs), waits(&status.ours)]
    }
}
