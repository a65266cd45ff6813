//! Lists of what is open: everybody's, one person's, and the reader's doubts.

use std::collections::BTreeMap;

use anyhow::Result;
use axum::http::StatusCode;
use serde_json::{Value, json};

use super::{
    Request, Response, Site,
    exchange::{encode, person_address},
    render::Frame,
    row::{Link, Row, Rows},
    today::notices,
};
use crate::{
    ledger::{Standing, View, assess::Party},
    model::{Kind, Side, words::capital},
};

/// The most unsure entries on one page, and the most that a person's page shows of what they said.
const UNSURE: usize = 100;
const LATELY: usize = 10;

/// The sure ones, worst first and the snoozed last.
fn open_threads<'a>(view: &View<'a>) -> Vec<Standing<'a>> {
    let mut open = view.open();
    open.retain(|standing| view.believes(standing.thread));
    open.sort_by_key(|standing| (standing.snoozed_until.is_some(), standing.state));
    open
}

fn group(name: String, address: Option<String>, rows: Vec<Row>) -> Value {
    json!({"name": name, "address": address, "rows": rows})
}

pub fn by_owner(site: &Site, request: &Request) -> Result<Response> {
    let opened = site.open()?;
    opened.worded(opened.now, |page| {
        let (view, rows) = (page.view, Rows::new(page));
        let mut groups = BTreeMap::<(bool, String, Option<String>), Vec<Row>>::new();
        let mut add = |owner: Option<Party>, mut row: Row| {
            let name = page.say_plainly(if owner.is_some() { "filters.party" } else { "site.list.nobody" }, &owner);
            // The heading says it.
            row.about.retain(|link| owner.as_ref().is_none_or(|owner| link.label != rows.owner(owner).label));
            let address = owner.as_ref().and_then(|owner| owner.person.as_deref()).map(person_address);
            groups.entry((owner.is_none(), capital(&name), address)).or_default().push(row);
        };
        for standing in open_threads(&view) {
            let studio = || standing.thread.is(Kind::Deadline).then(|| view.side(Side::Studio, None));
            add(view.owner(standing.thread).or_else(studio), rows.standing(&standing));
        }
        for (showing, days) in view.awaiting_review().filter(|(showing, _)| !showing.entry.opens()) {
            add(Some(view.side(Side::Client, showing.entry.project.as_deref())), rows.showing(&showing.entry, days));
        }
        let link = Link::to(&page.say_plainly("site.list.unsure_link", ()), "/unsure".to_owned());
        let variables = json!({
            "notices": notices(&opened, page, None),
            "about": [link],
            "groups": groups.into_iter().map(|((_, name, address), rows)| group(name, address, rows)).collect::<Vec<_>>(),
        });
        let title = page.say_plainly("site.list.open", ());
        site.page(request, page.language, Frame { name: "list", title: &title, nav: "/open" }, variables)
    })
}

pub fn unsure(site: &Site, request: &Request) -> Result<Response> {
    let opened = site.open()?;
    let unsure = opened.unsure();
    opened.worded(opened.now, |page| {
        let rows = Rows::new(page);
        let doubted = page.view.open().into_iter().rev().filter(|standing| !page.view.believes(standing.thread));
        let open: Vec<Row> = doubted.take(UNSURE).map(|standing| rows.standing(&standing)).collect();
        let others = unsure.iter().filter(|entry| open.iter().all(|row| row.id != entry.id));
        let others: Vec<Row> = others.take(UNSURE).map(|entry| rows.said(entry)).collect();
        let groups = [("unsure_open", open), ("unsure_order", others)].into_iter().filter(|(_, rows)| !rows.is_empty());
        let groups = groups.map(|(name, rows)| group(page.language.name("site.list", name).to_owned(), None, rows));
        let variables = json!({"notices": [], "about": [], "groups": groups.collect::<Vec<_>>()});
        let title = page.say_plainly("site.list.unsure", ());
        site.page(request, page.language, Frame { name: "list", title: &title, nav: "/open" }, variables)
    })
}

pub fn person(site: &Site, request: &Request) -> Result<Response> {
    let (opened, name) = (site.open()?, request.needed("id")?);
    let config = &opened.studio.config;
    let listed = config.person_called(name);
    let id = listed.map_or(name, |person| &person.id);
    if listed.is_none() && !opened.journals.entries.iter().any(|entry| entry.involves(id)) {
        return Ok(site.error(request, StatusCode::NOT_FOUND, &site.say(&site.language()?, "site.person.unknown", ())));
    }
    opened.worded(opened.now, |page| {
        let (view, rows) = (page.view, Rows::new(page));
        let (mut owes, mut awaits) = (Vec::new(), Vec::new());
        for standing in open_threads(&view) {
            if standing.thread.owner() == Some(id) {
                owes.push(rows.standing(&standing));
            } else if standing.thread.first().author == id {
                awaits.push(rows.standing(&standing));
            }
        }
        let own = view.ledger.listed().rev().filter(|entry| entry.author == id);
        let lately = own.take(LATELY).map(|entry| rows.said(entry)).collect();
        let groups =
            [("owes", owes), ("awaits", awaits), ("lately", lately)].into_iter().filter(|(_, rows)| !rows.is_empty());
        let groups = groups.map(|(name, rows)| group(page.language.name("site.person", name).to_owned(), None, rows));

        let side = config.side(id).map(|side| page.language.name("site.side", side.name()).to_owned());
        let away = config.away_until(id, view.today).map(|until| page.say_plainly("site.person.away", until));
        let facts = side.into_iter().chain(listed.and_then(|person| person.role.as_deref()).map(capital)).chain(away);
        let search = Link::to(page.language.name("site.person", "all"), format!("/search?person={}", encode(id)));
        let variables = json!({
            "notices": notices(&opened, page, None),
            "about": facts.map(Link::text).chain([search]).collect::<Vec<_>>(),
            "groups": groups.collect::<Vec<_>>(),
        });
        site.page(
            request,
            page.language,
            Frame { name: "list", title: config.person_name(id), nav: "/projects" },
            variables,
        )
    })
}
