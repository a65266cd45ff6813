//! A message in its conversation, with its entry and what can be done about it.

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    Request, Response, Site,
    exchange::{address_of, message_address},
    lines,
    render::Frame,
    row::{Line, Row, Rows, Tag, Verb},
};
use crate::{
    action::{MessageJson, OpenedVault, find_id},
    journal,
    ledger::assess::Sources,
    markdown::plain,
    model::{Act, Correction, Entry, Id},
    text::is_web,
};

/// How many messages are shown on either side.
const AROUND: u32 = 6;

pub fn page(site: &Site, request: &Request) -> Result<Response> {
    let opened = site.open()?;
    let id = opened.archived(|archive| find_id(request.needed("id")?, &opened.journals, archive))?;
    // A correction is shown with what it corrected.
    let correction = opened.journals.corrections.iter().find(|correction| correction.id == id);
    let id = correction.map_or(id.clone(), |correction| correction.target.clone());
    opened.worded(opened.now, |page| {
        let by_hand = page.say_plainly("journal.by_hand", ());
        let title = if id.is_hand() { &by_hand } else { opened.studio.chat_name(id.chat()) };
        let variables = variables(&opened, &Rows::new(page), &id)?;
        site.page(request, page.language, Frame { name: "message", title, nav: "" }, variables)
    })
}

fn variables(opened: &OpenedVault, rows: &Rows, id: &Id) -> Result<Value> {
    let page = &rows.page;
    let talk = opened.conversation(id, AROUND)?;
    let entry = opened.entry(id);
    let said = |message: &MessageJson| {
        let kinds = rows.entry(&message.id).into_iter().flat_map(|entry| &entry.kinds);
        json!({
            "who": page.config().person_name(&message.author),
            "at": page.say_plainly("filters.moment", message.at),
            "text": message.text,
            "files": message.files,
            "tags": kinds.map(|kind| rows.tag("kind", kind.name())).collect::<Vec<Tag>>(),
            "address": message_address(&message.id),
            "is_it": message.id == *id,
        })
    };
    let place = talk.iter().position(|message| message.id == *id);
    let own = place.map(|place| &talk[place]);
    let (before, after) = talk.split_at(place.map_or(0, |place| place + 1));
    let day = own.map(|message| message.at.date_naive()).or(entry.as_ref().map(Entry::day));
    let url = own.and_then(|message| message.url.clone()).or(entry.as_ref().and_then(|entry| entry.url.clone()));

    let is_struck = opened.journals.removed().covers(id);
    let mut row = match &entry {
        Some(entry) => rows.in_full(entry),
        None => {
            let title = page.say_plainly(if is_struck { "site.message.struck" } else { "site.message.no_entry" }, ());
            Row { title, ..rows.with_verbs(id, Vec::from_iter((own.is_some() && !is_struck).then_some(Verb::Fix))) }
        }
    };
    row.address = None;
    let has_words = own.is_some() || (entry.is_some() && !id.is_hand());
    row.buttons.extend(has_words.then(|| Verb::Forget.into()));
    if own.is_some() && entry.as_ref().is_none_or(|entry| !entry.reworded) {
        row.lines.clear();
    }
    let done = |correction: &Correction| {
        let text = plain(&lines::correction(opened, page, correction, false));
        json!({"line": correction.id, "text": text, "can_undo": !matches!(correction.act, Act::Undo | Act::Forget)})
    };
    let first = rows.thread(id).map(|thread| &thread.first().id);
    let corrections = opened.journals.corrections.iter().filter(|one| one.target == *id || Some(&one.target) == first);
    Ok(json!({
        "before": before.iter().map(said).collect::<Vec<_>>(),
        "after": after.iter().map(said).collect::<Vec<_>>(),
        "url": url.filter(|url| is_web(url)),
        "journal": day.map(|day| address_of(&journal::path(day))),
        "row": row,
        "is_new": entry.is_none(),
        "related": related(rows, id),
        "corrections": corrections.map(done).collect::<Vec<_>>(),
    }))
}

/// The rest of its thread or its extra, and what it closes, in order.
fn related(rows: &Rows, id: &Id) -> Vec<Line> {
    let ledger = rows.page.view.ledger;
    let mut all: Vec<&Entry> = Vec::new();
    if let Some(thread) = rows.thread(id) {
        let end = thread.end.iter().map(|end| &end.entry);
        all.extend(
            thread.chain.iter().chain(&thread.last_word).chain(&thread.closed_by).chain(end).map(|entry| &**entry),
        );
    }
    all.extend(ledger.deadline_through(id).into_iter().flat_map(|deadline| &deadline.dates).map(|dated| &*dated.entry));
    all.extend(ledger.extras_with(id).flat_map(|extra| &extra.story).map(|entry| &**entry));
    all.extend(rows.entry(id).into_iter().flat_map(|entry| &entry.closes).filter_map(|closed| rows.entry(closed)));
    all.retain(|entry| entry.id != *id && !entry.wording().is_empty());
    all.sort_by_key(|entry| (entry.at, &entry.id));
    all.dedup_by_key(|entry| &entry.id);
    let line =
        |entry: &Entry| rows.line(&rows.page.say("site.row.said", rows.page.view.said(entry)), &Sources::of([entry]));
    all.into_iter().map(line).collect()
}
