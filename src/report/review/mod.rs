//! An incident review as Markdown. It states facts and blames nobody.

pub mod guesses;
mod standalone;
mod tables;
mod timeline;

pub use standalone::{Quoted, standalone, with_timeline};
pub use timeline::timeline;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::{Page, Templates, freshness};
use crate::{
    config::Named,
    ledger::{ChatCoverage, assess::review::Review},
    markdown::{DOT, Document, escape},
    model::{Audience, Side, words::capital},
};

/// How many lines of one sort the opening has room for.
const OPENING: usize = 3;

#[derive(Serialize)]
struct Variables {
    title: String,
    stamp: String,
    notices: Vec<String>,
    summary: Vec<String>,
    extras: String,
    items: String,
    moves: Vec<String>,
    blockers: String,
    waiting: String,
    owed: Vec<String>,
    released: Vec<String>,
    chronology: String,
}

pub fn render(templates: &Templates, page: &Page, review: &Review) -> Result<Document> {
    let (view, id, (from, to)) = (page.view, Some(review.project.id()), review.period());
    let client = (review.audience == Audience::Client).then(|| view.side(Side::Client, id));
    let about = json!({
        "project": review.project.name(), "item": view.item_name(id, review.item), "client": client, "from": from, "to": to,
    });
    let (extras, items, moves) = (review.extra_rows(), review.item_rows(), review.moves());
    let (blockers, waiting, events) = (review.blocker_rows(), review.waiting_rows(), review.event_rows());
    let debts = review.owed();
    let facts = || {
        json!({
            "extras": extras, "items": items, "moves": moves, "blockers": blockers, "waiting": waiting, "owed": debts,
            "chronology": events,
        })
    };

    let owed: Vec<String> = debts.iter().map(|fact| capital(&page.line(&page.sentence("fact", fact)))).collect();
    let move_lines = moves.iter().flat_map(|one| {
        let details = one.in_the_way.iter().map(|finding| page.sentence("review", finding).after("  - "));
        [page.sentence("review", &one.moved).after("- ")].into_iter().chain(details)
    });
    let released = events.iter().filter(|event| event.value.is_released);
    let variables = Variables {
        title: page.say("review.title", &about),
        stamp: page.say("review.stamp", &about),
        notices: if client.is_some() { Vec::new() } else { page.notices(&view.notices(id)) },
        summary: summary(page, review, &owed),
        extras: tables::extras(page, &extras),
        items: tables::items(page, &items, review.audience),
        moves: move_lines.map(|line| page.line(&line)).collect(),
        blockers: tables::blockers(page, &blockers, review.audience),
        waiting: tables::waiting(page, &waiting, review.audience),
        owed: owed.iter().map(|line| format!("- {line}")).collect(),
        released: released
            .map(|event| format!("- † {}{DOT}{}", escape(&event.value.said.text), page.links(&event.sources)))
            .collect(),
        chronology: tables::chronology(page, &events),
    };
    let mut document = Document::parse(&templates.render("incident.md", &page.style, &variables, facts)?);
    // What the studio calls its chats is not for the client.
    let names = |chat: &ChatCoverage| client.is_none() && (chat.project.is_none() || chat.project.as_deref() == id);
    freshness::stamp(&mut document, page, names);
    document.front.set("audience", review.audience);
    Ok(document)
}

/// What a reader needs in ten seconds.
fn summary(page: &Page, review: &Review, owed: &[String]) -> Vec<String> {
    let facts = |facts: Vec<_>| facts.iter().map(|fact| page.line(&page.sentence("fact", fact))).collect::<Vec<_>>();
    let mut late = facts(review.sent_back());
    late.extend(review.slipped().iter().map(|finding| page.line(&page.sentence("review", finding))));
    if late.is_empty() && review.has_overdue() {
        late.push(page.word("review.summary.overdue"));
    }
    let (totals, sources) = review.extra_totals();
    let extras = Vec::from_iter((!totals.is_empty()).then(|| page.line(&sources.cite(page.filter("totals", &totals)))));

    let part = |name: &str, lines: &[String], is_always_told: bool| {
        let start = format!("- **{}:**", page.language.name("review.summary", name));
        match lines {
            [] if is_always_told => vec![format!("{start} {}", page.language.name("review.summary.none", name))],
            [] => Vec::new(),
            [line] => vec![format!("{start} {line}")],
            _ => {
                let more = (lines.len() > OPENING).then(|| page.say("review.summary.more", lines.len() - OPENING));
                let nested = lines.iter().take(OPENING).chain(&more).map(|line| format!("  - {line}"));
                [start].into_iter().chain(nested).collect()
            }
        }
    };
    let rounds = facts(review.rounds_beyond());
    [
        part("late", &late, true),
        part("extras", &extras, false),
        part("rounds", &rounds, false),
        part("owed", owed, true),
    ]
    .concat()
}
