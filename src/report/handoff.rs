//! One page from which a colleague can cover the next working day.

use anyhow::Result;
use serde_json::json;

use super::{Brief, Page, Templates, overview};
use crate::{
    config::Named,
    journal::{Files, PLAN, TOMORROW},
    ledger::assess::Assessment,
    markdown::{Document, cited, escape, task},
    model::add_days,
    vault::MEMORY,
};

/// The headings of the sections of an overview that people write.
const WRITTEN: [&str; 3] = ["overview.context", "overview.team", "overview.manner"];

pub fn write(templates: &Templates, page: &Page, files: &Files, project: Option<&str>) -> Result<String> {
    let (page, view, config) = (&page.lasting(), page.view, page.config());
    let (assessment, day) = (Assessment::of(view), config.next_workday(view.today));
    let is_wanted = |of: Option<&str>| project.is_none() || of == project;
    let problems: Vec<_> = assessment.problems.iter().filter(|problem| is_wanted(problem.project.as_deref())).collect();
    let tasks: Vec<_> = assessment.tasks(day).into_iter().filter(|task| is_wanted(task.project.as_deref())).collect();
    let latest = files.days().rfind(|&day| day <= view.today).and_then(|day| files.journal(day));
    let own = latest.filter(|_| project.is_none()).map_or(Vec::new(), |file| own_tasks(&file.now));
    let away = config.people.iter().filter_map(|person| {
        let away = json!({"who": person.name(), "until": config.away_until(&person.id, day)?});
        Some(format!("- {}", page.say("handoff.person_away", away)))
    });

    let title = page.say("handoff.title", json!({"project": project.map(|id| config.project_name(id)), "day": day}));
    let mut brief = Brief { title, notices: page.notices(&view.notices(project)), ..Brief::default() };
    brief.add(page.word("handoff.to_do"), tasks.iter().map(|task| page.task_line(task)).chain(own));
    brief.add(page.word("handoff.problems"), page.problem_lines(problems.iter().copied()));
    brief.add(page.word("handoff.coming"), page.items("news", &view.coming_up(add_days(day, 7), project)));
    brief.add(page.word("handoff.settled"), page.items("news", &view.lately_settled(project)));
    brief.add(page.word("handoff.away"), away);
    for project in config.projects.iter().filter(|project| is_wanted(Some(&project.id))) {
        let file = files.get(&format!("{MEMORY}/{}/{}", project.id, overview::FILE));
        let written = file.iter().flat_map(|file| WRITTEN.map(|key| paragraphs(&file.now, &page.word(key)))).flatten();
        let status = page.status_lines(&assessment.status(Some(&project.id)));
        brief.add(escape(project.name()), status.into_iter().chain(written));
    }
    brief.render(templates, "handoff.md", &page.style, || json!({"problems": problems, "tasks": tasks}))
}

/// The unticked tasks that a person wrote in a journal, each once.
fn own_tasks(journal: &Document) -> Vec<String> {
    let lines = [PLAN, TOMORROW].into_iter().flat_map(|key| &journal.lines[journal.section(key).unwrap_or_default()]);
    let mut tasks: Vec<String> = Vec::new();
    for text in lines.map(|line| &line.text) {
        if task(text).is_some_and(|(ticked, _)| !ticked) && cited(text).is_empty() && !tasks.contains(text) {
            tasks.push(text.clone());
        }
    }
    tasks
}

/// What people wrote under a heading, with the heading.
fn paragraphs(overview: &Document, heading: &str) -> Vec<String> {
    let section = overview.lines.iter().skip_while(|line| line.text.strip_prefix("## ") != Some(heading)).skip(1);
    let written = section.take_while(|line| !line.text.starts_with("## ")).filter(|line| !line.is_placeholder());
    let lines: Vec<String> = written.map(|line| line.text.clone()).collect();
    if lines.iter().all(|line| line.trim().is_empty()) {
        return Vec::new();
    }
    [vec![String::new(), format!("### {heading}"), String::new()], lines].concat()
}
