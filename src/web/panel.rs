//! The form behind a button. It is a page of its own, which the script shows under the button's row.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use chrono::Datelike;
use serde_json::{Value, json};
use strum::IntoEnumIterator;

use super::{
    Request, Response, Site,
    project::item_ids,
    render::{Frame, choices},
    row::{Rows, Verb},
};
use crate::{
    action::{OpenedVault, chase, find_id},
    config::{Named, Project},
    ledger::ItemState,
    model::{Entry, ExtraState, Field, Id, Kind, add_days, words::shorten},
};

/// What the form that corrects an entry can change, beside its kinds and what it closes.
const CORRECTED: [Field; 8] =
    [Field::Project, Field::Item, Field::To, Field::Due, Field::Title, Field::Stage, Field::Repeats, Field::Text];
/// Every text field of every form.
const FIELDS: [&str; 16] = [
    "project", "item", "to", "due", "title", "stage", "repeats", "text", "why", "date", "on", "as", "amount", "state",
    "kind", "yes",
];

pub fn page(site: &Site, request: &Request) -> Result<Response> {
    let has_form = |verb: &Verb| !matches!(verb, Verb::Agreed | Verb::Tick | Verb::Undo | Verb::Run);
    let verb = request.needed("do")?.parse().ok().filter(has_form).context("there is no such form")?;
    show(site, request, verb, None)
}

/// After a `fault`, the form has what was typed into it.
pub fn show(site: &Site, request: &Request, verb: Verb, fault: Option<Fault>) -> Result<Response> {
    let opened = site.open()?;
    let id = target(&opened, request)?;
    let chase = id.as_ref().filter(|_| verb == Verb::Chase).map(|id| chase::draft(&opened, id)).transpose()?.flatten();
    opened.worded(opened.now, |page| {
        let (rows, today) = (Rows::new(page), page.view.today);
        let entry = id.as_ref().map(|id| as_it_stands(&opened, id));
        let row = id.as_ref().map(|id| opened.entry(id).map_or_else(|| rows.bare(id), |entry| rows.in_full(&entry)));
        let is_stale = request.field("seen").zip(row.as_ref()).is_some_and(|(seen, row)| seen != row.seen);

        let mut typed: BTreeMap<&str, String> = FIELDS.map(|name| (name, String::new())).into();
        typed.extend(entry.iter().flat_map(|entry| defaults(&rows, verb, entry)));
        typed.extend(FIELDS.into_iter().filter_map(|name| Some((name, request.given(name)?.to_owned()))));
        if verb == Verb::State && !request.is_post {
            let log = page.view.ledger.item(request.field("project"), request.needed("item")?);
            typed.insert("state", log.map_or(ItemState::InProgress.name(), |log| log.state.name()).to_owned());
        }
        let next_monday = add_days(today, 7 - i64::from(today.weekday().num_days_from_monday()));
        let variables = json!({
            "verb": verb,
            "row": row,
            "chase": chase,
            "chat": id.as_ref().map(|id| opened.studio.chat_name(id.chat())),
            "is_asked_for": id.as_ref().and_then(|id| rows.extra(id)).is_some_and(|extra| extra.round.is_none()),
            "has_model": page.config().reader.is_model(),
            "is_new": id.as_ref().is_some_and(|id| opened.journals.entry(id).is_none()),
            "is_stale": is_stale,
            "is_past": matches!(fault, Some(Fault::PastDate)),
            "fault": if let Some(Fault::Other(cause)) = &fault { Some(cause) } else { None },
            "is_snoozed": row.iter().flat_map(|row| &row.tags).any(|tag| tag.class == "snoozed"),
            "presets": [next_monday, add_days(next_monday, 7)],
            "ticked": ticked(request, entry.as_ref()),
            "extras": entry.as_ref().filter(|_| verb == Verb::Fix).map(|entry| earlier_extras(&rows, entry)),
            "threads": entry.as_ref().filter(|_| verb == Verb::Fix).map(|entry| earlier_threads(&rows, entry)),
            "choices": all_choices(&rows, &typed),
            "typed": typed,
        });
        let title = page.language.name("site.verb", verb.into());
        site.page(request, page.language, Frame { name: "form", title, nav: "" }, variables)
    })
}

/// The boxes that a form opens with, or was sent with.
fn ticked(request: &Request, entry: Option<&Entry>) -> Value {
    match entry {
        Some(entry) if !request.is_post => {
            json!({"kinds": entry.kinds, "closes": entry.closes, "extras": entry.extras})
        }
        _ => json!({"kinds": request.all("kinds"), "closes": request.all("closes"), "extras": request.all("extras")}),
    }
}

/// Why a form is shown again.
pub enum Fault {
    Stale,
    PastDate,
    Other(String),
}

/// The entry or the message that a form is about.
pub fn target(opened: &OpenedVault, request: &Request) -> Result<Option<Id>> {
    request.field("id").map(|id| opened.archived(|archive| find_id(id, &opened.journals, archive))).transpose()
}

/// The entry as its line has it, or what a message would start as.
pub fn as_it_stands(opened: &OpenedVault, id: &Id) -> Entry {
    if let Some(entry) = opened.journals.entry(id) {
        return Entry::clone(entry);
    }
    let at = opened.archived(|archive| archive.get(id)).ok().flatten().map_or(opened.now, |message| message.at);
    Entry { id: id.clone(), at, project: opened.studio.place(id, None, None).0, ..Entry::default() }
}

/// What a form opens with. A field that still has this is not a change.
pub fn defaults(rows: &Rows, verb: Verb, entry: &Entry) -> Vec<(&'static str, String)> {
    let view = rows.page.view;
    match (verb, rows.extra(&entry.id)) {
        (Verb::Fix, _) => CORRECTED.map(|field| (field.name(), field.get(entry))).into(),
        (Verb::Close, _) if rows.is_overdue(&entry.id) => vec![("on", view.today.to_string())],
        (Verb::Snooze, _) => vec![("date", view.config().next_workday(view.today).to_string())],
        (Verb::Move, _) => {
            Vec::from_iter(rows.thread(&entry.id).and_then(|thread| Some(("date", thread.due?.to_string()))))
        }
        (Verb::Price, Some(extra)) => vec![
            ("title", view.asking(extra).title.unwrap_or_default()),
            ("amount", extra.amount.as_ref().map(ToString::to_string).unwrap_or_default()),
            ("state", extra.state.name().to_owned()),
        ],
        _ => Vec::new(),
    }
}

/// Those that an entry is about, or could be.
fn earlier_extras(rows: &Rows, entry: &Entry) -> Vec<Value> {
    let asks = rows.page.view.ledger.extras.iter().map(|extra| extra.first());
    let earlier = asks.filter(|ask| ask.project == entry.project && ask.at <= entry.at && ask.id != entry.id);
    let ids: BTreeSet<&Id> = earlier.map(|ask| &ask.id).chain(&entry.extras).collect();
    ids.into_iter().map(|id| json!({"id": id, "name": rows.name(id).unwrap_or(id.to_string())})).collect()
}

/// Those that an entry could close or repeat: what was open when it was written, and what it is linked to now.
fn earlier_threads(rows: &Rows, entry: &Entry) -> Vec<Value> {
    let ledger = rows.page.view.ledger;
    let was_open = ledger.threads.iter().rev().filter(|thread| {
        let is_near = entry.project.is_none() || thread.project().is_none_or(|id| Some(id) == entry.project.as_deref());
        let is_live = thread.end.as_ref().is_none_or(|end| end.follows(entry))
            && entry.day() < thread.lapses_on(ledger.config.lapse_days);
        is_near && is_live && thread.first().at < entry.at
    });
    let mut ids: Vec<&Id> = entry.closes.iter().chain(&entry.repeats).collect();
    for id in was_open.map(|thread| &thread.first().id) {
        if !ids.contains(&id) {
            ids.push(id);
        }
    }
    let choice = |id: &Id| {
        let said = rows.entry(id).map(|first| rows.page.say_plainly("site.form.thread", rows.page.view.said(first)));
        json!({"id": id, "name": shorten(said.as_deref().unwrap_or(id.as_str()), 110)})
    };
    ids.into_iter().map(choice).collect()
}

/// A value that the settings do not list is offered too, so that saving the form does not lose it.
fn all_choices<'a>(rows: &Rows<'a>, typed: &BTreeMap<&str, String>) -> Value {
    let config = rows.page.config();
    let with_own = |mut listed: Vec<Value>, own: &str| {
        let is_listed = own.is_empty() || listed.iter().any(|one| one["id"] == own);
        if !is_listed {
            listed.push(json!({"id": own, "name": own}));
        }
        listed
    };
    let items = |project: &'a Project| {
        let items = item_ids(&rows.page, project).into_iter();
        let items = items.map(|id| json!({"id": id, "name": config.item_name(Some(&project.id), id)}));
        json!({"id": project.id, "name": project.name(), "items": items.collect::<Vec<_>>()})
    };
    let is_offered = |state: &ExtraState| *state != ExtraState::Billable || typed["state"] == state.name();
    json!({
        "kinds": Kind::ALL,
        "has_item": config.project(&typed["project"]).is_some_and(|own| item_ids(&rows.page, own).contains(&&*typed["item"])),
        "projects": config.projects.iter().map(items).collect::<Vec<_>>(),
        "people": with_own(choices(&config.people), &typed["to"]),
        "extra_states": ExtraState::iter().filter(is_offered).collect::<Vec<_>>(),
        "item_states": ItemState::KNOWN,
    })
}
