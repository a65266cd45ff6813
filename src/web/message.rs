//! A message in its conversation, with its entry and what can be done about it.

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    Request, Response, Site,
    exchange::{address_of, message_address},
};
use crate::{
    action::{MessageJson, find_id},
    config::Config,
    journal,
    ledger::Standing,
    model::Entry,
    report::{Page, plainly_quoted},
    text::is_web,
};

/// How many messages are shown on either side.
const AROUND: u32 = 6;

pub fn page(site: &Site, request: &Request) -> Result<Response> {
    let opened = site.open()?;
    let config = &opened.studio.config;
    let id = opened.archived(|archive| find_id(request.needed("id")?, &opened.book, archive))?;
    let talk = opened.conversation(&id, AROUND)?;
    let entry = opened.entry(&id);
    let said = |message: &MessageJson| {
        let (who, at) = (config.person_name(&message.author), message.at.format("%a %-d %b %Y, %H:%M").to_string());
        json!({"who": who, "at": at, "text": message.text, "files": message.files, "address": message_address(&message.id), "is_it": message.id == id})
    };
    let own = talk.iter().find(|message| message.id == id);
    let day = own.map(|message| message.at.date_naive()).or(entry.as_ref().map(Entry::day));
    let url = own.and_then(|message| message.url.clone()).or(entry.as_ref().and_then(|entry| entry.url.clone()));
    let done = opened.book.corrections.iter().filter(|correction| correction.target == id || correction.id == id);
    let done = done.map(|c| {
        format!("{} by {} on {}. {}", c.act.name(), config.person_name(&c.author), c.at.format("%-d %b %Y"), c.text)
    });
    let variables = json!({
        "id": id,
        "talk": talk.iter().map(said).collect::<Vec<_>>(),
        "url": url.filter(|url| is_web(url)),
        "journal": day.map(|day| address_of(&journal::path(day))),
        "entry": entry.as_ref().map(|entry| card(entry, config)),
        "wait": opened.as_at(opened.now, |page| wait(page, &id)),
        "corrections": done.collect::<Vec<_>>(),
    });
    site.page("message.html", if id.is_hand() { "By hand" } else { opened.studio.chat_name(id.chat()) }, "", variables)
}

/// An entry, as the pages show it.
pub fn card(entry: &Entry, config: &Config) -> Value {
    let project = entry.project.as_deref();
    json!({
        "id": entry.id,
        "address": message_address(&entry.id),
        "label": entry.label(),
        "class": entry.label().replace(',', ""),
        "home": project.map_or(entry.chat.as_str(), |id| config.project_name(id)),
        "item": entry.item.as_deref().map(|id| config.item_name(project, id)),
        "who": config.person_name(&entry.author),
        "to": entry.to.as_deref().map(|id| config.person_name(id)),
        "text": if entry.text.is_empty() { entry.files.join(", ") } else { plainly_quoted(entry, &entry.text) },
        "day": entry.day().format("%-d %b").to_string(),
        "due": entry.due,
        "sure": entry.sure,
    })
}

/// The thread that an entry is part of, or the review that it awaits.
fn wait(page: &Page, id: &crate::model::Id) -> Value {
    let ledger = page.ledger();
    let thread = ledger.deadline_through(id).map(|deadline| ledger.deadline_thread(deadline)).or(ledger.thread(id));
    let Some(Standing { thread, state, days, snoozed_until, .. }) = thread.map(|thread| page.view.standing(thread))
    else {
        let review = page.view.awaiting_review().find(|(showing, _)| showing.entry.id == *id);
        let wait = |days| json!({"id": id, "state": "awaiting review", "days": days, "is_open": true, "due": null, "snoozed": null, "related": []});
        return review.map_or(Value::Null, |(_, days)| wait(days));
    };
    let related = thread.chain.iter().chain(&thread.last_word).chain(&thread.closed_by).filter(|other| other.id != *id);
    json!({
        "id": thread.first().id,
        "state": state.name(),
        "days": days,
        "is_open": thread.closed_by.is_none(),
        "due": thread.due,
        "snoozed": snoozed_until,
        "related": related.map(|other| card(other, page.config())).collect::<Vec<_>>(),
    })
}
