//! One row for each project.

use super::{
    Page,
    page::days,
    problems::{self, Outlook, Problem, Rank},
    waits,
};
use crate::{
    config::Named,
    ledger::{Matter, Thread},
    markdown::{escape, table},
    model::{Entry, Kind, Side},
};

const COLUMNS: [&str; 5] = ["Project", "State", "Next due", "Waiting on them", "Waiting on us"];

/// Projects that have not begun, or that have long been still, are left out.
pub fn table(page: &Page, Outlook { all: matters, problems, .. }: &Outlook) -> String {
    let has_open = |project: Option<&str>| matters.iter().any(|matter| matter.lead.thread.project() == project);
    let is_alive =
        |id: &str| page.view.quiet_spell(id).is_some_and(|(_, spell)| spell < page.config().lapse_days.into());
    let projects = page.config().projects.iter().filter(|project| has_open(Some(&project.id)) || is_alive(&project.id));
    let mut named: Vec<(Option<&str>, String)> = projects
        .map(|p| (Some(p.id()), format!("[{}]({})", escape(p.name()), page.target(&format!("{}/overview.md", p.id)))))
        .collect();
    named.sort_by_cached_key(|(id, _)| {
        problems.iter().position(|problem| problem.project.as_deref() == *id).unwrap_or(usize::MAX)
    });
    named.extend(has_open(None).then(|| (None, "No project".to_owned())));
    let rows = named.into_iter().map(|(id, name)| [vec![name], cells(page, id, matters, problems).to_vec()].concat());
    table::print(&COLUMNS, &rows.collect::<Vec<_>>())
}

/// The same for one project, as a list.
pub fn summary(page: &Page, project: &str, outlook: &Outlook) -> Vec<String> {
    let cells = COLUMNS[1..].iter().zip(cells(page, Some(project), &outlook.all, &outlook.problems));
    cells.filter(|(_, cell)| !cell.is_empty()).map(|(name, cell)| format!("- **{name}:** {cell}")).collect()
}

fn cells(page: &Page, project: Option<&str>, matters: &[Matter], problems: &[Problem]) -> [String; 4] {
    let own = matters.iter().filter(|matter| matter.lead.thread.project() == project);
    let own: Vec<Matter> = own.flat_map(|matter| matter.holds.iter().chain([matter])).cloned().collect();
    let threads = || own.iter().map(|matter| matter.lead.thread);
    let (mut theirs, mut ours) = (Vec::new(), Vec::new());
    for thread in threads().filter(|thread| thread.waits()) {
        let is_theirs = matches!(page.ledger().owing_side(thread), Some(Side::Client | Side::Vendor));
        if is_theirs { &mut theirs } else { &mut ours }.push((thread.first(), page.owner(thread)));
    }
    let reviews = waits::reviews_where(page, &own, |shown| shown.project.as_deref() == project).into_iter();
    theirs.extend(reviews.map(|(showing, _)| (&*showing.entry, Some(page.side(Side::Client, project)))));
    let worst = problems.iter().find(|problem| problem.project.as_deref() == project).map(|problem| problem.rank);
    let is_blocked = own.iter().any(|matter| matter.blocker().is_some());
    let state = state(page, project, worst, is_blocked, own.is_empty() && theirs.is_empty());
    [state, next_due(page, threads()), waiting(page, &theirs), waiting(page, &ours)]
}

fn state(page: &Page, project: Option<&str>, worst: Option<Rank>, is_blocked: bool, is_clear: bool) -> String {
    let unread = page.view.coverage.read_span(project).map(|(_, most)| most).filter(|&most| page.view.is_behind(most));
    let quiet = project.and_then(|id| problems::quiet_spell(page, page.config().project(id)?));
    match (unread, worst, quiet) {
        (Some(since), ..) => format!("not read since {}", page.short_day(since.date_naive())),
        (_, Some(Rank::Missed), _) => "🔴 late".to_owned(),
        (_, Some(Rank::AtRisk | Rank::SentBack), _) => "🟠 at risk".to_owned(),
        _ if is_blocked => "🟠 blocked".to_owned(),
        (.., Some((_, spell))) => format!("quiet for {}", days(spell)),
        (_, Some(rank), _) if rank < Rank::Promised => "🟡 needs attention".to_owned(),
        _ if is_clear => "nothing open".to_owned(),
        _ => "🟢 on track".to_owned(),
    }
}

fn next_due<'t>(page: &Page, threads: impl Iterator<Item = &'t Thread>) -> String {
    let dated = threads.filter(|thread| thread.is(Kind::Deadline)).filter_map(|thread| Some((thread.due?, thread)));
    let Some((due, thread)) = dated.filter(|(due, _)| *due >= page.view.today).min_by_key(|(due, _)| *due) else {
        return String::new();
    };
    let item = thread.item().map_or(String::new(), |item| format!(": {}", page.item(thread.project(), item)));
    format!("{}{item} ({})", page.day(due), page.cite(thread.first()))
}

/// How many waits there are, and the longest.
fn waiting(page: &Page, waits: &[(&Entry, Option<String>)]) -> String {
    let Some((longest, who)) = waits.iter().min_by_key(|(entry, _)| entry.at) else { return String::new() };
    let who = who.as_ref().map_or(String::new(), |who| format!(" on {who}"));
    match (waits.len(), page.age(longest)) {
        (count, 0) => format!("{count}, since today"),
        (1, age) => format!("1, for {}{who} ({})", days(age), page.cite(longest)),
        (count, age) => format!("{count}, the longest {}{who} ({})", days(age), page.cite(longest)),
    }
}
