//! A message in its conversation, with its entry and what can be done about it.

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    Request, Response, Site,
    exchange::{address_of, message_address},
};
use crate::{
    action::{MessageJson, OpenedVault, find_id},
    journal,
    ledger::Standing,
    model::{Entry, Id},
    report::Page,
    text::is_web,
};

/// How many messages are shown on either side.
const AROUND: u32 = 6;

pub fn page(site: &Site, request: &Request) -> Result<Response> {
    let opened = site.open()?;
    let id = opened.archived(|archive| find_id(request.needed("id")?, &opened.journals, archive))?;
    opened.worded(opened.now, |page| {
        let title = if id.is_hand() {
            page.say_plainly("journal.by_hand", ())
        } else {
            opened.studio.chat_name(id.chat()).to_owned()
        };
        site.page(page.language, "message.html", &title, "", variables(&opened, page, id)?)
    })
}

fn variables(opened: &OpenedVault, page: &Page, id: Id) -> Result<Value> {
    let config = page.config();
    let talk = opened.conversation(&id, AROUND)?;
    let entry = opened.entry(&id);
    let said = |message: &MessageJson| {
        let (who, at) = (config.person_name(&message.author), page.say_plainly("site.message.moment", message.at));
        json!({"who": who, "at": at, "text": message.text, "files": message.files, "address": message_address(&message.id), "is_it": message.id == id})
    };
    let own = talk.iter().find(|message| message.id == id);
    let day = own.map(|message| message.at.date_naive()).or(entry.as_ref().map(Entry::day));
    let url = own.and_then(|message| message.url.clone()).or(entry.as_ref().and_then(|entry| entry.url.clone()));
    let done = opened.journals.corrections.iter().filter(|correction| correction.target == id || correction.id == id);
    let done = done.map(|c| {
        let (act, who) = (c.act.name(), config.person_name(&c.author));
        page.say_plainly("site.message.corrected", json!({"act": act, "who": who, "at": c.at, "text": c.text}))
    });
    Ok(json!({
        "id": id,
        "talk": talk.iter().map(said).collect::<Vec<_>>(),
        "url": url.filter(|url| is_web(url)),
        "journal": day.map(|day| address_of(&journal::path(day))),
        "entry": entry.as_ref().map(|entry| card(page, entry)),
        "wait": wait(page, &id),
        "corrections": done.collect::<Vec<_>>(),
    }))
}

/// An entry, as the pages show it.
pub fn card(page: &Page, entry: &Entry) -> Value {
    let (config, project) = (page.config(), entry.project.as_deref());
    json!({
        "id": entry.id,
        "address": message_address(&entry.id),
        "label": page.kinds(&entry.labels()),
        "class": entry.label().replace(',', ""),
        "home": project.map_or(entry.chat.as_str(), |id| config.project_name(id)),
        "item": entry.item.as_deref().map(|id| config.item_name(project, id)),
        "who": config.person_name(&entry.author),
        "to": entry.to.as_deref().map(|id| config.person_name(id)),
        "text": page.quoted(entry),
        "day": page.say_plainly("site.message.day", entry.at),
        "due": entry.due,
        "sure": entry.sure,
    })
}

/// The thread that an entry is part of, or the review that it awaits.
fn wait(page: &Page, id: &Id) -> Value {
    let ledger = page.view.ledger;
    let thread = ledger.deadline_through(id).map(|deadline| ledger.deadline_thread(deadline)).or(ledger.thread(id));
    let Some(Standing { thread, state, days, snoozed_until, .. }) = thread.map(|thread| page.view.standing(thread))
    else {
        let review = page.view.awaiting_review().find(|(showing, _)| showing.entry.id == *id);
        let wait = |days| json!({"id": id, "state": "in review", "label": page.say_plainly("site.message.in_review", ()), "days": days, "is_open": true, "due": null, "snoozed": null, "related": []});
        return review.map_or(Value::Null, |(_, days)| wait(days));
    };
    let related = thread.chain.iter().chain(&thread.last_word).chain(&thread.closed_by).filter(|other| other.id != *id);
    json!({
        "id": thread.first().id,
        "state": state.name(),
        "label": page.language.name("thread_state", state.name()),
        "days": days,
        "is_open": thread.end.is_none(),
        "due": thread.due,
        "snoozed": snoozed_until,
        "related": related.map(|other| card(page, other)).collect::<Vec<_>>(),
    })
}
