//! What needs the producer now: the problems, the questions, the plan and what is new.

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    Request, Response, Site,
    exchange::{address_of, project_address},
    question,
    render::Frame,
    row::{Line, Row, Rows, Verb},
};
use crate::{
    action::OpenedVault,
    journal::{self, PLAN},
    ledger::assess::{Assessment, Notice, ProjectStatus, Task},
    markdown::{cited, plain, task},
    model::{Act, Entry, add_days},
    report::Page,
};

/// How much news is shown. The journal has the rest.
const NEWS: usize = 8;
/// How many days ahead dates are shown.
const AHEAD: i64 = 14;

pub fn page(site: &Site, request: &Request) -> Result<Response> {
    let opened = site.open()?;
    opened.worded(opened.now, |page| {
        let (view, rows, assessment) = (page.view, Rows::new(page), Assessment::of(page.view));
        let latest = opened.files.days().rfind(|&day| day <= view.today).or_else(|| opened.files.days().next());
        let news = view.lately(view.config().previous_workday(view.today), None);
        let coming = view.coming_up(add_days(view.today, AHEAD), None);
        let variables = json!({
            "notices": notices(&opened, page, None),
            "projects": assessment.statuses().iter().filter_map(|status| chip(page, status)).collect::<Vec<_>>(),
            "problems": assessment.problems.iter().map(|problem| rows.problem(problem)).collect::<Vec<_>>(),
            "questions": assessment.questions.iter().map(|one| question::row(&opened, &rows, &assessment, one)).collect::<Vec<_>>(),
            "unsure": view.unlisted().unsure,
            "plan": plan(&opened, &rows, &assessment),
            "coming": coming.iter().map(|one| rows.line(&page.tell("news", &one.value), &one.sources)).collect::<Vec<Line>>(),
            "news": news.iter().take(NEWS).map(|entry| news_row(&rows, entry)).collect::<Vec<_>>(),
            "journal": latest.map(|day| address_of(&journal::path(day))),
        });
        let title = page.say_plainly("journal.title", view.today);
        site.page(request, page.language, Frame { name: "today", title: &title, nav: "/" }, variables)
    })
}

/// What has not been read, said once above a page and not on each of its rows.
pub fn notices(opened: &OpenedVault, page: &Page, project: Option<&str>) -> Vec<String> {
    let word = |notice: &Notice| match notice {
        // The page has a button in place of the command.
        Notice::PassesStopped { last } => page.say_plainly("site.day.stopped", last),
        other => plain(&page.tell("notice", other)),
    };
    opened.notices(&page.view, project).iter().map(word).collect()
}

/// A project's name and state.
pub fn chip(page: &Page, status: &ProjectStatus) -> Option<Value> {
    let worded = plain(&page.tell("project_state", status.state));
    Some(json!({
        "name": status.name,
        "address": project_address(status.project.as_ref()?),
        "class": json!(status.state)["kind"],
        // The page has its own colours for a state.
        "state": worded.trim_start_matches(|c: char| !c.is_alphanumeric()),
    }))
}

fn news_row(rows: &Rows, entry: &Entry) -> Row {
    Row { buttons: vec![Verb::Fix.into()], ..rows.said(entry) }
}

/// The day's tasks, those that a person typed into the journal, and what has been closed today.
fn plan(opened: &OpenedVault, rows: &Rows, assessment: &Assessment) -> Value {
    let (page, today) = (&rows.page, rows.page.view.today);
    let is_skipped =
        |task: &Task| opened.journals.corrections.iter().any(|c| c.act == Act::Skip(today) && c.target == task.id);
    let task_row = |task: &Task| {
        let line = rows.line(&page.tell("task", &task.action.value), &Default::default());
        let about = vec![rows.home(task.project.as_deref(), &task.home)];
        json!({"row": Row { title: line.text, about, ..rows.bare(&task.id) }, "tick": rows.tick(&task.id)})
    };
    let tasks = assessment.tasks(today);

    let journal = opened.files.journal(today).map(|file| &file.now);
    let lines = journal.map_or(&[][..], |journal| &journal.lines[journal.section(PLAN).unwrap_or_default()]);
    let own = lines.iter().filter(|line| cited(&line.text).is_empty()).filter_map(|line| task(&line.text));
    let own = own.map(|(is_done, words)| json!({"is_done": is_done, "words": words.trim(), "text": plain(words)}));

    let closes = opened.journals.on(today).iter().filter(|entry| entry.id.is_hand());
    let closed = closes.filter_map(|close| Some(json!({"line": close.id, "text": rows.name(close.closes.first()?)?})));
    json!({
        "tasks": tasks.iter().filter(|task| !is_skipped(task)).map(task_row).collect::<Vec<_>>(),
        "own": own.collect::<Vec<_>>(),
        "closed": closed.collect::<Vec<_>>(),
    })
}
