use anyhow::Result;
use serde::Serialize;

use super::{Context, Status, date};
use crate::{
    action::find_project,
    ledger::assess::{Assessment, Problem, ProblemKind},
    markdown::with_ids,
    model::{Date, Id, add_days},
};

/// List what is wrong, worst first: a journal's section 4, with nothing left out
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook problems --project harbor --as-of 2026-05-13")]
pub struct Args {
    /// Only this project's
    #[arg(long)]
    project: Option<String>,
    /// As they stood at the end of this day
    #[arg(long, value_name = "DATE", value_parser = date)]
    as_of: Option<Date>,
}

#[derive(Serialize)]
struct Json<'p> {
    kind: ProblemKind,
    project: Option<&'p str>,
    item: Option<&'p str>,
    title: &'p str,
    who: Option<&'p str>,
    since: Date,
    due: Option<Date>,
    sources: Vec<&'p Id>,
    sure: bool,
}

impl<'p> From<&'p Problem> for Json<'p> {
    fn from(problem: &'p Problem) -> Json<'p> {
        let mut seen = foldhash::HashSet::default();
        Json {
            kind: problem.kind,
            project: problem.project.as_deref(),
            item: problem.item.as_deref(),
            title: &problem.title,
            who: problem.who.as_ref().and_then(|who| who.id()),
            since: problem.since,
            due: problem.due,
            sources: problem.sources().filter(|id| seen.insert(*id)).collect(),
            sure: problem.kind != ProblemKind::Question,
        }
    }
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let opened = context.open()?;
        let config = &opened.studio.config;
        let project = self.project.map(|name| find_project(config, &name)).transpose()?.map(|project| &*project.id);
        let moment = self.as_of.map_or(opened.now, |day| config.zone.end_of(day));
        let (problems, text) = opened.worded(moment, |page| {
            let today = page.view.today;
            let last_journal = opened.files.rendered_before(today).map_or(add_days(today, -1), |(day, _)| day);
            let Assessment { mut problems, mut questions, .. } = Assessment::of(page.view);
            questions.retain(|question| project.is_none() || question.project.as_deref() == project);
            problems.extend(page.view.lapses(last_journal));
            problems.retain(|problem| project.is_none() || problem.project.as_deref() == project);
            let notices = page.notices(&opened.notices(&page.view, project));
            let mut lines: Vec<String> = notices.iter().map(|notice| format!("> {notice}\n")).collect();
            lines.extend(page.problem_lines(&problems));
            lines.extend(problems.is_empty().then(|| page.word("journal.no_problems")));
            lines.extend(page.question_lines(&questions));
            problems.extend(questions);
            Ok((problems, with_ids(&lines.join("\n"))))
        })?;
        context.print(&problems.iter().map(Json::from).collect::<Vec<_>>(), || context.laid_out(&text))
    }
}
