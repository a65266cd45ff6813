//! The pages that lead to the documents: the calendar, the projects, what is open, the reviews and search.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use chrono::{Datelike, Months};
use clap::ValueEnum;
use serde_json::{Value, json};

use super::{
    Request, Response, Site,
    documents::{link, name, of_project, title},
    exchange::{address_of, message_address},
    message::card,
};
use crate::{
    config::Named,
    journal::{self, line::parse_date},
    ledger::Marker,
    markdown::unescape,
    model::{Date, Entry, Id, Kind, Side, add_days, words::count},
    report::Page,
    search::{self, Filter, Hit, Mode, Query},
    vault::{ALL, MEMORY},
};

/// The most unsure entries on one page.
const UNSURE: usize = 100;

pub fn calendar(site: &Site, request: &Request) -> Result<Response> {
    let opened = site.open()?;
    let latest = opened.book.stages.range(..=opened.today()).next_back().map_or(opened.today(), |(&last, _)| last);
    let first = request
        .field("month")
        .map_or(Ok(latest.with_day(1).unwrap_or(latest)), |month| parse_date(&format!("{month}-01")))?;
    let monday = add_days(first, -i64::from(first.weekday().num_days_from_monday()));
    let days = opened.as_at(opened.now, |page| {
        let day = |day: Date| {
            let entries = opened.book.on(day).iter().filter(|entry| !entry.is_remark()).count();
            json!({
                "number": day.day(),
                "name": day.format("%a %-d").to_string(),
                "is_outside": day.month() != first.month(),
                "is_today": day == opened.today(),
                "journal": opened.files.journal(day).map(|_| address_of(&journal::path(day))),
                "entries": (entries > 0).then(|| count(entries, "entry")),
                "due": due_on(page, day),
            })
        };
        let mondays = monday.iter_weeks().take(6).filter(|&start| start < first || start.month() == first.month());
        mondays.flat_map(|start| start.iter_days().take(7)).map(day).collect::<Vec<_>>()
    });
    let month = |day: Option<Date>| {
        day.map(|day| json!({"key": day.format("%Y-%m").to_string(), "label": day.format("%B").to_string()}))
    };
    let (previous, next) =
        (month(first.checked_sub_months(Months::new(1))), month(first.checked_add_months(Months::new(1))));
    site.page(
        "calendar.html",
        &first.format("%B %Y").to_string(),
        "/calendar",
        json!({"days": days, "previous": previous, "next": next, "feed_key": super::guard::feed_key(site)}),
    )
}

fn due_on(page: &Page, day: Date) -> Vec<Value> {
    let sure = page.ledger().deadlines.iter().filter(|deadline| deadline.is_sure());
    let due =
        sure.filter(|deadline| deadline.current().date == day || deadline.misses().contains(&day)).map(|deadline| {
            let state = match page.view.marker(deadline) {
                _ if deadline.misses().contains(&day) => "missed",
                Marker::Missed => "missed",
                Marker::Met => "met",
                Marker::Dropped => "dropped",
                _ => "due",
            };
            let first = &deadline.first().entry;
            let label = deadline.item().map_or(crate::model::words::shorten(&first.text, 30), |id| {
                page.config().item_name(deadline.project(), id).to_owned()
            });
            json!({"label": label, "state": state, "address": message_address(&first.id)})
        });
    due.collect()
}

pub fn projects(site: &Site) -> Result<Response> {
    let (config, texts) = (site.vault.config()?, site.vault.texts_in("")?.0);
    let project = |project: &crate::config::Project| {
        let overview = texts.get(&format!("{MEMORY}/{}/overview.md", project.id));
        let state = overview.and_then(|text| text.lines().find_map(|line| line.strip_prefix("- **State:** ")));
        json!({"name": project.name(), "client": project.client, "state": state.map(unescape), "documents": of_project(texts.keys(), &project.id)})
    };
    let is_placed = |path: &str| {
        journal::day_of(path).is_some()
            || config.projects.iter().any(|p| path.starts_with(&format!("{MEMORY}/{}/", p.id)))
    };
    let others = texts.iter().filter(|(path, _)| !is_placed(path)).map(|(path, text)| match path.contains(ALL) {
        true => link(path, &name(path)),
        false => link(path, &title(path, text)),
    });
    let variables = json!({"projects": config.projects.iter().map(project).collect::<Vec<_>>(), "others": others.collect::<Vec<_>>()});
    site.page("projects.html", "Projects", "/projects", variables)
}

/// What is open, by who must act.
pub fn open(site: &Site) -> Result<Response> {
    let opened = site.open()?;
    let groups = opened.as_at(opened.now, |page| {
        let mut groups: BTreeMap<(bool, String), Vec<Value>> = BTreeMap::new();
        let mut add = |owner: Option<String>, entry: &Entry, state: &str, days: i64| {
            let mut row = card(entry, page.config());
            (row["state"], row["days"]) = (state.into(), days.into());
            groups
                .entry((owner.is_none(), owner.map_or("Nobody named".to_owned(), |name| unescape(&name))))
                .or_default()
                .push(row);
        };
        let mut open = page.view.open();
        open.sort_by_key(|standing| standing.state);
        for standing in open.iter().filter(|standing| standing.thread.is_sure()) {
            let thread = standing.thread;
            let owner = page.owner(thread).or_else(|| thread.is(Kind::Deadline).then(|| page.side(Side::Studio, None)));
            let state = if standing.unread_since.is_some() { "not read since" } else { standing.state.name() };
            add(owner, &Entry { due: thread.due, sure: true, ..thread.first().clone() }, state, standing.days);
        }
        for (showing, days) in page.view.awaiting_review().filter(|(showing, _)| !showing.entry.opens()) {
            add(Some(page.side(Side::Client, showing.entry.project.as_deref())), &showing.entry, "in review", days);
        }
        groups.into_iter().map(|((_, name), rows)| json!({"name": name, "rows": rows})).collect::<Vec<_>>()
    });
    let unsure = opened.book.entries.iter().filter(|entry| !entry.sure).count();
    site.page(
        "threads.html",
        "Open, by who must act",
        "/open",
        json!({"groups": groups, "unsure": unsure, "back": "/open"}),
    )
}

pub fn unsure(site: &Site) -> Result<Response> {
    let opened = site.open()?;
    let rows: Vec<Value> =
        opened.unsure().iter().take(UNSURE).map(|entry| card(entry, &opened.studio.config)).collect();
    let groups = if rows.is_empty() {
        json!([])
    } else {
        json!([{"name": "Open threads first, then the newest", "rows": rows}])
    };
    site.page("threads.html", "Unsure entries", "/open", json!({"groups": groups, "unsure": 0, "back": "/unsure"}))
}

fn choices<'n, N: Named + 'n>(all: impl IntoIterator<Item = &'n N>) -> Vec<Value> {
    all.into_iter().map(|one| json!({"id": one.id(), "name": one.name()})).collect()
}

pub fn reviews(site: &Site) -> Result<Response> {
    let (config, texts) = (site.vault.config()?, site.vault.texts_in(MEMORY)?.0);
    let mut written: Vec<(&String, &String)> = texts.iter().filter(|(path, _)| path.contains("/incidents/")).collect();
    written.sort_by_key(|(path, _)| std::cmp::Reverse(name(path)));
    let written: Vec<Value> =
        written.iter().map(|(path, text)| link(path, &format!("{} · {}", title(path, text), name(path)))).collect();
    let items = choices(config.projects.iter().flat_map(|project| &project.items));
    site.page(
        "reviews.html",
        "Reviews",
        "/reviews",
        json!({"written": written, "projects": choices(&config.projects), "items": items}),
    )
}

pub fn search(site: &Site, request: &Request) -> Result<Response> {
    let (config, owned) = (site.vault.config()?, |name| request.field(name).map(str::to_owned));
    let filter = Filter {
        project: owned("project"),
        kind: request.field("kind").map(str::parse).transpose().map_err(|cause: String| anyhow!(cause))?,
        person: owned("person"),
        since: request.field("since").map(parse_date).transpose()?,
        until: request.field("until").map(parse_date).transpose()?,
    };
    let mode = request.field("mode").and_then(|mode| Mode::from_str(mode, true).ok());
    let query = owned("q").map(|text| Query { text, mode, filter, limit: 50 });
    let found = query.map(|query| search::search(&site.vault, &config, &query, &|_, _| ())).transpose()?;
    let hit = |hit: &Hit| {
        let address =
            hit.id.as_deref().and_then(Id::parse).map_or_else(|| address_of(&hit.path), |id| message_address(&id));
        let place = if hit.id.is_some() { hit.date.as_ref().unwrap_or(&hit.path) } else { &hit.path };
        json!({"address": address, "text": crate::model::words::shorten(&hit.text, 400), "place": place})
    };
    let typed: BTreeMap<&str, &str> = ["q", "mode", "project", "kind", "person", "since", "until"]
        .map(|name| (name, request.field(name).unwrap_or_default()))
        .into();
    let variables = json!({
        "typed": typed,
        "hits": found.iter().flat_map(|found| &found.hits).map(hit).collect::<Vec<_>>(),
        "notes": found.iter().flat_map(|found| &found.notes).collect::<Vec<_>>(),
        "projects": choices(&config.projects),
        "people": choices(&config.people),
        "kinds": Kind::ALL,
    });
    site.page("search.html", "Search", "/search", variables)
}
