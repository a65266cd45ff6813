//! Search, counted and in pages.

use std::{cmp::Reverse, collections::BTreeMap};

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use serde_json::{Value, json};

use super::{
    Request, Response, Site,
    exchange::{address_of, message_address},
    render::{Frame, choices},
    row::{Rows, Tag},
};
use crate::{
    action::OpenedVault,
    model::{Id, Kind, Message, words::shorten},
    search::{self, Filter, Hit, Mode, Query},
    vault::MEMORY,
};

/// The most results that are counted and ordered, and how many a page shows.
const MOST: usize = 5000;
const PER_PAGE: usize = 30;
/// In characters.
const EXCERPT: usize = 400;
const FIELDS: [&str; 8] = ["q", "mode", "order", "project", "kind", "person", "since", "until"];

pub fn page(site: &Site, request: &Request) -> Result<Response> {
    let opened = site.open()?;
    let owned = |name| request.field(name).map(str::to_owned);
    let config = &opened.studio.config;
    let filter = Filter {
        project: owned("project"),
        kind: request.field("kind").map(str::parse).transpose().map_err(|cause: String| anyhow!(cause))?,
        person: owned("person"),
        since: request.date("since")?,
        until: request.date("until")?,
    };
    let text = owned("q").unwrap_or_default();
    let has_filter = filter != Filter::default();
    let is_asked = has_filter || !text.is_empty();
    let mode = request.field("mode").and_then(|mode| Mode::from_str(mode, true).ok());
    // With no words, there is no meaning to search by.
    let mode = if text.is_empty() { Some(Mode::Exact) } else { mode };
    let query = Query { text, mode, filter, limit: MOST };
    let found = is_asked.then(|| search::search(&site.vault, config, &query, &|_, _| ())).transpose()?;
    let (mut hits, notes) = found.map(|found| (found.hits, found.notes)).unwrap_or_default();

    opened.worded(opened.now, |page| {
        let rows = Rows::new(page);
        // A tracker's row has no date of its own.
        let moment = |hit: &Hit| {
            let entry = hit.id.as_deref().and_then(Id::parse).and_then(|id| rows.entry(&id));
            entry.map(|entry| entry.at.naive_local().to_string()).or(hit.date.clone())
        };
        match request.field("order") {
            Some("newest") => hits.sort_by_cached_key(|hit| Reverse(moment(hit))),
            Some("oldest") => hits.sort_by_cached_key(|hit| (moment(hit).is_none(), moment(hit))),
            _ => {}
        }
        let skipped = request.field("from").and_then(|from| from.parse().ok()).unwrap_or(0).min(hits.len());
        let shown = &hits[skipped..hits.len().min(skipped + PER_PAGE)];
        let from = |first: usize| format!("{}&from={first}", request.address_without("from"));
        let variables = json!({
            "typed": BTreeMap::from(FIELDS.map(|name| (name, request.field(name).unwrap_or_default()))),
            "is_asked": is_asked,
            "has_filter": has_filter,
            "count": {"all": hits.len(), "first": skipped + 1, "last": skipped + shown.len(), "is_cut": hits.len() == MOST},
            "hits": shown.iter().map(|hit| shown_hit(&opened, &rows, hit)).collect::<Vec<_>>(),
            "previous": (skipped > 0).then(|| from(skipped.saturating_sub(PER_PAGE))),
            "next": (skipped + PER_PAGE < hits.len()).then(|| from(skipped + PER_PAGE)),
            "notes": notes,
            "projects": choices(&config.projects),
            "people": choices(&config.people),
            "kinds": Kind::ALL,
        });
        let title = page.say_plainly("site.search", ());
        site.page(request, page.language, Frame { name: "search", title: &title, nav: "/search" }, variables)
    })
}

/// A message in its own words, or else the line of a document.
fn shown_hit(opened: &OpenedVault, rows: &Rows, hit: &Hit) -> Value {
    let id = hit.id.as_deref().and_then(Id::parse);
    let entry = id.as_ref().and_then(|id| rows.entry(id));
    let message = id.as_ref().and_then(|id| opened.archived(|archive| archive.get(id)).ok().flatten());
    let wording = |message: &Message| [std::slice::from_ref(&message.text), &message.files[..]].concat().join(" ");
    let said = message.map(|message| (opened.studio.author(&message), message.at, wording(&message)));
    let said = said.or(entry.map(|entry| (entry.author.clone(), entry.at, entry.wording())));
    let Some((id, (author, at, text))) = id.zip(said) else {
        let place = hit.path.trim_start_matches(MEMORY).trim_start_matches('/').trim_end_matches(".md");
        let text = shorten(&hit.text, EXCERPT);
        return json!({"address": address_of(&hit.path), "text": text, "about": [place], "tags": []});
    };
    let kinds = entry.into_iter().flat_map(|entry| &entry.kinds);
    let chat = if id.is_hand() {
        rows.page.say_plainly("journal.by_hand", ())
    } else {
        opened.studio.chat_name(id.chat()).to_owned()
    };
    json!({
        "address": message_address(&id),
        "text": shorten(&text, EXCERPT),
        "about": [rows.page.config().person_name(&author), &chat, &rows.page.say_plainly("filters.moment", at)],
        "tags": kinds.map(|kind| rows.tag("kind", kind.name())).collect::<Vec<Tag>>(),
    })
}
