//! The projects and the people, and one project with its items, its money and its timeline.

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    Request, Response, Site,
    documents::{link, name, of_project, title},
    exchange::{encode, message_address, person_address},
    render::Frame,
    row::Rows,
    today::{chip, notices},
};
use crate::{
    action::{find_project, incident},
    config::{Named, Project},
    journal,
    ledger::{
        ItemState,
        assess::{self, Assessment, ExtraTotal, Selection},
    },
    markdown::plain,
    model::Side,
    report::Page,
    vault::{ALL, MEMORY},
};

/// The board's columns. An item in a state that a person made up is in the first.
const COLUMNS: [ItemState; 5] =
    [ItemState::InProgress, ItemState::InReview, ItemState::ChangesAsked, ItemState::Approved, ItemState::Delivered];

pub fn list(site: &Site, request: &Request) -> Result<Response> {
    let opened = site.open()?;
    let (texts, _) = site.vault.texts_in("")?;
    opened.worded(opened.now, |page| {
        let (config, language, assessment) = (page.config(), page.language, Assessment::of(page.view));
        let project = |project: &Project| {
            let status = assessment.status(Some(&project.id));
            json!({
                "chip": chip(page, &status),
                "client": project.client,
                "problems": assessment.problems_in(&project.id).len(),
                "next": status.next_due.as_ref().map(|next| page.say_plainly("status.next_due", next)),
                "documents": of_project(texts.keys(), &project.id, language),
            })
        };
        let side = |side: Side| {
            let people = config.people.iter().filter(|person| person.side.unwrap_or_default() == side);
            let people = people.map(|person| json!({"name": person.name(), "address": person_address(&person.id)}));
            json!({"name": language.name("site.side", side.name()), "people": people.collect::<Vec<_>>()})
        };
        let is_placed = |path: &str| {
            let is_projects = config.projects.iter().any(|one| path.starts_with(&format!("{MEMORY}/{}/", one.id)));
            is_projects || journal::day_of(path).is_some()
        };
        let others = texts.iter().filter(|(path, _)| !is_placed(path)).map(|(path, text)| {
            let label = if path.contains(ALL) { name(path, language) } else { title(path, text, language) };
            link(path, &label)
        });
        let variables = json!({
            "projects": config.projects.iter().map(project).collect::<Vec<_>>(),
            "sides": ([Side::Studio, Side::Client, Side::Vendor].map(side)),
            "others": others.collect::<Vec<_>>(),
        });
        let title = page.say_plainly("site.projects", ());
        site.page(request, language, Frame { name: "projects", title: &title, nav: "/projects" }, variables)
    })
}

pub fn page(site: &Site, request: &Request) -> Result<Response> {
    let opened = site.open()?;
    let project = find_project(&opened.studio.config, request.needed("id")?)?;
    let review = incident::compose(&opened, &incident::Request { project: project.id.clone(), ..Default::default() })?;
    opened.worded(opened.now, |page| {
        let (rows, assessment) = (Rows::new(page), Assessment::of(page.view));
        let selection = Selection { view: page.view, project: Some(&project.id), kinds: &[], item_type: None };
        let status = assessment.status(Some(&project.id));
        let total = |total: &ExtraTotal| {
            let (state, sum) = (total.state.name(), page.say_plainly("filters.amounts", &total.sums));
            json!({"tag": rows.tag("extra_state", state), "sum": sum, "count": total.count, "unpriced": total.unpriced})
        };
        let variables = json!({
            "id": encode(&project.id),
            "notices": notices(&opened, page, Some(&project.id)),
            "chip": chip(page, &status),
            "client": project.client,
            "next": status.next_due.as_ref().map(|next| page.say_plainly("status.next_due", next)),
            "documents": of_project(opened.files.paths(), &project.id, page.language),
            "problems": assessment.problems_in(&project.id).into_iter().map(|one| rows.problem(one)).collect::<Vec<_>>(),
            "board": board(page, project, &selection),
            "totals": selection.extra_totals().iter().map(total).collect::<Vec<_>>(),
            "extras": selection.covered_extras().into_iter().map(|extra| rows.priced(extra)).collect::<Vec<_>>(),
            "timeline": review.timeline,
        });
        site.page(request, page.language, Frame { name: "project", title: project.name(), nav: "/projects" }, variables)
    })
}

/// The ids of those that the settings list, and then of those that only entries name.
pub fn item_ids<'a>(page: &Page<'a>, project: &'a Project) -> Vec<&'a str> {
    let mut ids: Vec<&str> = project.items.iter().map(Named::id).collect();
    let named = page.view.ledger.items.keys().filter(|(of, _)| of.as_ref() == Some(&project.id));
    ids.extend(named.map(|(_, id)| id.as_str()).filter(|id| project.items.iter().all(|item| item.id != *id)));
    ids
}

fn board<'a>(page: &Page<'a>, project: &'a Project, selection: &Selection) -> Vec<Value> {
    let items = selection.items();
    let mut cards = COLUMNS.map(|_| Vec::new());
    for id in item_ids(page, project) {
        let name = page.view.item_name(Some(&project.id), Some(id));
        let Some(row) = items.iter().find(|row| row.item == name) else { continue };
        let state = page.view.ledger.item(Some(&project.id), id).map(|log| &log.state);
        let column = COLUMNS.iter().position(|own| Some(own) == state).unwrap_or(0);
        cards[column].push(card(page, project, id, row, page.language.name("item_state", COLUMNS[column].name())));
    }
    let column = |(state, cards): (&ItemState, Vec<Value>)| json!({"state": state, "cards": cards});
    COLUMNS.iter().zip(cards).map(column).collect()
}

fn card(page: &Page, project: &Project, id: &str, row: &assess::Row, column: &str) -> Value {
    let state = row.state.as_ref().map(|state| plain(&page.tell("state", state)));
    json!({
        "name": row.item,
        "query": format!("project={}&item={}", encode(&project.id), encode(id)),
        "address": row.sources.ids().next().map(message_address),
        "state": state.filter(|state| state != column),
        "is_blocked": json!(row.state)["is_blocked"] == true,
        "version": row.version,
        "due": row.due,
        "is_late": row.due.is_some_and(|due| due < page.view.today),
        "owner": row.owner.as_ref().map(|owner| page.say_plainly("site.row.owner", owner)),
        "rounds": row.client_rounds.unwrap_or(0),
        "included": row.rounds_included,
    })
}
