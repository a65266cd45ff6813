//! A week's summary.

use anyhow::Result;
use serde_json::json;

use super::{Brief, Page, Templates};
use crate::{
    ledger::assess::Assessment,
    model::{Date, add_days},
};

/// `page` is at the week's end, or now if that is sooner.
pub fn write(templates: &Templates, page: &Page, monday: Date) -> Result<String> {
    let (page, assessment) = (&page.lasting(), Assessment::of(page.view));
    let facts = || json!({"problems": assessment.problems, "projects": assessment.statuses()});
    brief(page, &assessment, monday).render(templates, "week.md", &page.style, facts)
}

/// For a language model to write from.
pub fn cited(page: &Page, monday: Date) -> String {
    brief(&page.lasting(), &Assessment::of(page.view), monday).cited()
}

fn brief(page: &Page, assessment: &Assessment, monday: Date) -> Brief {
    let (view, week) = (page.view, page.view.week(monday));
    let (statuses, lapses) = (assessment.statuses(), view.lapses(add_days(monday, -1)));
    let mut brief =
        Brief { title: page.say("week.title", monday), notices: page.notices(&view.notices(None)), ..Brief::default() };
    brief.add(page.word("week.status"), page.status_table(&statuses).lines().map(str::to_owned));
    brief.add(page.word("week.delivered"), page.items("news", &week.delivered));
    brief.add(page.word("week.approved"), page.items("news", &week.approved));
    brief.add(page.word("week.decided"), page.items("news", &week.decided));
    brief.add(page.word("week.moved"), page.items("news", &week.moved));
    brief.add(page.word("week.extras"), page.items("news", &week.extras));
    brief.add(page.word("week.problems"), page.problem_section(&assessment.problems, &lapses));
    brief.add(page.word("week.coming"), page.items("news", &view.coming_up(add_days(monday, 13), None)));
    brief
}
