//! One page from which a colleague can cover the next working day.

use anyhow::Result;

use super::{
    Page, Templates,
    brief::{Brief, coming_up, said},
    freshness, overview,
    problems::{self, Problem},
    status, tasks,
};
use crate::{
    config::Named,
    journal::{Files, PLAN, TOMORROW},
    markdown::{Document, cited, escape, task},
    model::{Kind, add_days, days_between},
    vault::MEMORY,
};

/// The sections of an overview that people write.
const WRITTEN: [&str; 3] = ["Context", "Team", "How to talk to this client"];

pub fn write(templates: &Templates, page: &Page, files: &Files, project: Option<&str>) -> Result<String> {
    let (page, config, today) = (&page.lasting(), page.config(), page.view.today);
    let is_wanted = |of: Option<&str>| project.is_none() || of == project;
    let day = config.next_workday(today);
    let name = project.map_or(String::new(), |id| format!(" of {}", escape(config.project_name(id))));
    let title = format!("Handoff{name} for {}", day.format("%A %-d %B %Y"));
    let mut brief = Brief { title, notices: freshness::notices(page, project), sections: Vec::new() };

    let outlook = problems::Outlook::of(page);
    let problems = outlook.problems.iter().filter(|problem| is_wanted(problem.project.as_deref()));
    let tasks = tasks::among(page, &outlook.matters, day).into_iter().filter(|task| is_wanted(task.project.as_deref()));
    let latest = files.days().rfind(|&day| day <= today).and_then(|day| files.journal(day));
    let own = latest.filter(|_| project.is_none()).map_or(Vec::new(), |file| own_tasks(&file.now));
    brief.add("To do", tasks.map(|task| task.line).chain(own));
    brief.add("Problems", problems.flat_map(Problem::lines));
    brief.add("Due in the next week", coming_up(page, add_days(day, 7), is_wanted));
    let lately = page.ledger().listed().rev().take_while(|entry| days_between(entry.day(), today) <= 3);
    let settled =
        lately.filter(|e| e.sure && is_wanted(e.project.as_deref()) && (e.is(Kind::Decision) || e.is(Kind::Approval)));
    brief.add("Lately settled", settled.take(8).map(|entry| said(page, entry)));
    let away = config.people.iter().filter_map(|person| Some((person, config.away_until(&person.id, day)?)));
    brief.add("Away", away.map(|(person, until)| format!("- {}, until {}", escape(person.name()), page.day(until))));

    for project in config.projects.iter().filter(|project| is_wanted(Some(&project.id))) {
        let written = files.get(&format!("{MEMORY}/{}/{}", project.id, overview::FILE));
        let written =
            WRITTEN.iter().flat_map(|heading| written.map_or(Vec::new(), |file| paragraphs(&file.now, heading)));
        brief.add(&escape(project.name()), status::summary(page, &project.id, &outlook).into_iter().chain(written));
    }
    brief.render(templates, "handoff.md")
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
    let lines =
        overview.lines.iter().map(|line| &line.text).skip_while(|text| text.strip_prefix("## ") != Some(heading));
    let lines =
        lines.skip(1).take_while(|text| !text.starts_with("## ")).filter(|text| !text.starts_with("_Yours to write"));
    let lines: Vec<String> = lines.cloned().collect();
    if lines.iter().all(|line| line.trim().is_empty()) {
        return Vec::new();
    }
    [vec![String::new(), format!("### {heading}"), String::new()], lines].concat()
}
