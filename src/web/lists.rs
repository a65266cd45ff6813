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
    ledger::assess::{Assessment, Party},
    markdown::unescape,
    model::{Date, Entry, Id, Kind, Side, add_days, words::shorten},
    report::Page,
    search::{self, Filter, Hit, Mode, Query},
    vault::{ALL, MEMORY},
};

/// The most unsure entries on one page.
const UNSURE: usize = 100;

pub fn calendar(site: &Site, request: &Request) -> Result<Response> {
    let opened = site.open()?;
    let latest = opened.journals.stages.range(..=opened.today()).next_back().map_or(opened.today(), |(&last, _)| last);
    let first = request
        .field("month")
        .map_or(Ok(latest.with_day(1).unwrap_or(latest)), |month| parse_date(&format!("{month}-01")))?;
    let monday = add_days(first, -i64::from(first.weekday().num_days_from_monday()));
    opened.worded(opened.now, |page| {
        let day = |day: Date| {
            let entries = opened.journals.on(day).iter().filter(|entry| !entry.is_remark()).count();
            json!({
                "name": page.say_plainly("site.month.day", day),
                "is_outside": day.month() != first.month(),
                "is_today": day == opened.today(),
                "journal": opened.files.journal(day).map(|_| address_of(&journal::path(day))),
                "entries": (entries > 0).then(|| page.say_plainly("site.month.entries", entries)),
                "due": due_on(page, day),
            })
        };
        let mondays = monday.iter_weeks().take(6).filter(|&start| start < first || start.month() == first.month());
        let month = |day: Date| json!({"key": day.format("%Y-%m").to_string(), "label": page.say_plainly("site.month.name", day)});
        let variables = json!({
            "days": mondays.flat_map(|start| start.iter_days().take(7)).map(day).collect::<Vec<_>>(),
            "previous": first.checked_sub_months(Months::new(1)).map(month),
            "next": first.checked_add_months(Months::new(1)).map(month),
            "feed_key": super::guard::feed_key(site),
        });
        site.page(page.language, "calendar.html", &page.say_plainly("site.month.title", first), "/calendar", variables)
    })
}

fn due_on(page: &Page, day: Date) -> Vec<Value> {
    let due = page.view.ledger.deadlines.iter().filter_map(|deadline| {
        let (state, first) = (page.view.outcome_on(deadline, day)?, &deadline.first().entry);
        let label = page
            .view
            .item_name(deadline.project(), deadline.item())
            .unwrap_or_else(|| shorten(deadline.title().unwrap_or(&first.text), 30));
        Some(json!({"label": label, "state": state, "address": message_address(&first.id)}))
    });
    due.collect()
}

pub fn projects(site: &Site) -> Result<Response> {
    let (opened, texts) = (site.open()?, site.vault.texts_in("")?.0);
    opened.worded(opened.now, |page| {
        let (config, language, assessment) = (page.config(), page.language, Assessment::of(page.view));
        let project = |project: &crate::config::Project| {
            let state = unescape(&page.tell("project_state", assessment.status(Some(&project.id)).state));
            let documents = of_project(texts.keys(), &project.id, language);
            json!({"name": project.name(), "client": project.client, "state": state, "documents": documents})
        };
        let is_placed = |path: &str| {
            journal::day_of(path).is_some()
                || config.projects.iter().any(|p| path.starts_with(&format!("{MEMORY}/{}/", p.id)))
        };
        let others = texts.iter().filter(|(path, _)| !is_placed(path)).map(|(path, text)| match path.contains(ALL) {
            true => link(path, &name(path, language)),
            false => link(path, &title(path, text, language)),
        });
        let projects: Vec<Value> = config.projects.iter().map(project).collect();
        let variables = json!({"projects": projects, "others": others.collect::<Vec<_>>()});
        site.page(language, "projects.html", &page.say_plainly("site.projects", ()), "/projects", variables)
    })
}

/// What is open, by who must act.
pub fn open(site: &Site) -> Result<Response> {
    let opened = site.open()?;
    let groups = opened.worded(opened.now, |page| {
        let (view, mut groups) = (page.view, BTreeMap::<(bool, String), Vec<Value>>::new());
        let mut add = |owner: Option<Party>, entry: &Entry, state: &str, label: &str| {
            let mut row = card(page, entry);
            (row["state"], row["state_label"]) = (state.into(), page.say_plainly(label, ()).into());
            let name = page.say_plainly(if owner.is_some() { "filters.party" } else { "site.list.nobody" }, &owner);
            groups.entry((owner.is_none(), name)).or_default().push(row);
        };
        let mut open = view.open();
        open.sort_by_key(|standing| standing.state);
        for standing in
            open.iter().filter(|standing| standing.thread.is_sure() && !view.may_have_ended(standing.thread))
        {
            let (thread, state) = (standing.thread, standing.state.name());
            let owner = view.owner(thread).or_else(|| thread.is(Kind::Deadline).then(|| view.side(Side::Studio, None)));
            let entry = Entry { due: thread.due, sure: true, ..thread.first().clone() };
            match standing.unread_since {
                Some(_) => add(owner, &entry, "not read", "site.list.not_read"),
                None => add(owner, &entry, state, &format!("thread_state.{state}")),
            }
        }
        for (showing, _) in view.awaiting_review().filter(|(showing, _)| !showing.entry.opens()) {
            add(
                Some(view.side(Side::Client, showing.entry.project.as_deref())),
                &showing.entry,
                "in review",
                "site.list.in_review",
            );
        }
        Ok(groups.into_iter().map(|((_, name), rows)| json!({"name": name, "rows": rows})).collect::<Vec<_>>())
    })?;
    let unsure = opened.journals.entries.iter().filter(|entry| !entry.sure).count();
    site.titled("threads.html", "site.list.open", "/open", json!({"groups": groups, "unsure": unsure, "back": "/open"}))
}

pub fn unsure(site: &Site) -> Result<Response> {
    let opened = site.open()?;
    let unsure = opened.unsure();
    let group = opened.worded(opened.now, |page| {
        let rows: Vec<Value> = unsure.iter().take(UNSURE).map(|entry| card(page, entry)).collect();
        Ok(json!({"name": page.say_plainly("site.list.unsure_order", ()), "rows": rows}))
    })?;
    let groups = Vec::from_iter((!unsure.is_empty()).then_some(group));
    site.titled("threads.html", "site.list.unsure", "/open", json!({"groups": groups, "unsure": 0, "back": "/unsure"}))
}

fn choices<'n, N: Named + 'n>(all: impl IntoIterator<Item = &'n N>) -> Vec<Value> {
    all.into_iter().map(|one| json!({"id": one.id(), "name": one.name()})).collect()
}

pub fn reviews(site: &Site) -> Result<Response> {
    let (config, texts) = (site.vault.config()?, site.vault.texts_in(MEMORY)?.0);
    let language = &site.language()?;
    let mut written: Vec<(&String, &String)> = texts.iter().filter(|(path, _)| path.contains("/incidents/")).collect();
    written.sort_by_key(|(path, _)| std::cmp::Reverse(name(path, language)));
    let written: Vec<Value> = written
        .iter()
        .map(|(path, text)| link(path, &format!("{} · {}", title(path, text, language), name(path, language))))
        .collect();
    let items = choices(config.projects.iter().flat_map(|project| &project.items));
    site.titled(
        "reviews.html",
        "site.reviews",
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
        json!({"address": address, "text": shorten(&hit.text, 400), "place": place})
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
    site.titled("search.html", "site.search", "/search", variables)
}
