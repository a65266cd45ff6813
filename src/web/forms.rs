//! What the buttons do. Each goes through the same action as its command.

use anyhow::{Context, Result, bail};
use axum::http::StatusCode;
use serde_json::json;

use super::{
    Request, Response, Site,
    exchange::message_address,
    flash::{Flash, Undo, Warnings},
    locked,
    panel::{self, Fault},
    row::{Rows, Verb},
    today::guess,
};
use crate::{
    action::{
        OpenedVault,
        correct::{self, Ending, Fields, Fix, Verdict},
    },
    ledger::assess::{Assessment, Fact},
    markdown::plain,
    model::{Date, Entry, Id, Kind},
    pass::{PastDate, RunContext},
};

/// What an action did: the key of its phrase under `site.did`, and how to take it back.
struct Did {
    phrase: &'static str,
    name: String,
    undo: Option<Undo>,
}

#[derive(Debug, thiserror::Error)]
#[error("the page was stale")]
struct Stale;

pub fn submit(site: &Site, request: &Request) -> Result<Response> {
    let Some(verb) = request.path[1..].parse().ok().filter(|verb| *verb != Verb::Chase) else {
        return Ok(site.error(request, StatusCode::NOT_FOUND, "There is no such form."));
    };
    let (_turn, log, language) = (locked(&site.writing), Warnings::default(), site.language()?);
    let opened = site.open()?;
    let id = panel::target(&opened, request)?;
    let fallback = id.as_ref().map_or("/".to_owned(), message_address);
    let has_form = request.field("form").is_some();
    let did = match carry_out(&opened, site.context(&log), request, verb, id) {
        Ok(did) => did,
        Err(cause) if cause.is::<Stale>() && !has_form => Did { phrase: "stale", name: String::new(), undo: None },
        Err(cause) if !has_form => return Err(cause),
        Err(cause) => {
            let (fault, status) = match cause {
                _ if cause.is::<Stale>() => (Fault::Stale, StatusCode::CONFLICT),
                _ if cause.is::<PastDate>() => (Fault::PastDate, StatusCode::BAD_REQUEST),
                _ => (Fault::Other(format!("{cause:#}")), StatusCode::BAD_REQUEST),
            };
            return Ok(panel::show(site, request, verb, Some(fault))?.with_status(status));
        }
    };
    let day = request.field("preset").or(request.field("date")).and_then(|day| day.parse::<Date>().ok());
    let text = site.say(&language, &format!("site.did.{}", did.phrase), json!({"name": did.name, "day": day}));
    Ok(site.go_back(request, &fallback, Flash { text, undo: did.undo, warnings: log.all() }))
}

fn undo_of(lines: &[Id]) -> Option<Undo> {
    (!lines.is_empty())
        .then(|| Undo { address: "/undo", fields: lines.iter().map(|id| ("line", id.to_string())).collect() })
}

fn carry_out(opened: &OpenedVault, context: RunContext, request: &Request, verb: Verb, id: Option<Id>) -> Result<Did> {
    match verb {
        Verb::Note | Verb::State => return note(opened, context, request, verb),
        Verb::Tick => return tick(context, request),
        Verb::Undo => return undo(context, request.all("line").into_iter().filter_map(Id::parse).collect()),
        _ => {}
    }
    let id = id.context("`id` is missing; go back and fill it in")?;
    let entry = panel::as_it_stands(opened, &id);
    let (name, (subject, verdict)) = opened.worded(opened.now, |page| {
        let rows = Rows::new(page);
        if request.field("seen").is_some_and(|seen| seen != rows.seen(&id)) {
            bail!(Stale);
        }
        Ok((rows.name(&id).unwrap_or_default(), verdict(&rows, request, verb, &entry)?))
    })?;
    // A strike could not be undone, since no archive has a line that was made by hand.
    if verb == Verb::Reject && id.is_hand() {
        return undo(context, vec![id]);
    }
    let words = request.field("why").unwrap_or_default().to_owned();
    let is_new = opened.journals.entry(&id).is_none();
    let is_woken = matches!(&verdict, Verdict::Snooze(until) if *until == opened.today().to_string());
    let done = correct::correct(context, subject, &[(id.to_string(), verdict, words)])?.value.remove(0);
    let phrase = match verb {
        _ if done.lines.is_empty() => "nothing",
        _ if is_new => "made",
        _ if is_woken => "woken",
        _ => verb.into(),
    };
    Ok(Did { phrase, name: request.field("title").map_or(name, str::to_owned), undo: undo_of(&done.lines) })
}

/// With the subject of its commit.
fn verdict(rows: &Rows, request: &Request, verb: Verb, entry: &Entry) -> Result<(&'static str, Verdict)> {
    let owned = |name| request.field(name).map(str::to_owned);
    let date = || request.field("preset").map_or_else(|| request.needed("date"), Ok).map(str::to_owned);
    let fix = |fix: Fix| Verdict::Fix(Box::new(fix));
    Ok(match verb {
        Verb::Close => {
            let outcome = (request.field("as") == Some("dropped")).then_some(Ending::Dropped);
            ("Close a thread", Verdict::Close { on: owned("on"), outcome })
        }
        Verb::Snooze => ("Snooze a thread", Verdict::Snooze(date()?)),
        Verb::Move => {
            let may_be_past = request.field("yes") == request.field("date");
            let fields = Fields { due: Some(date()?), ..Fields::default() };
            ("Move a date", fix(Fix { fields, moved: true, may_be_past, ..Fix::default() }))
        }
        Verb::Confirm | Verb::Yes => ("Confirm an entry", Verdict::Confirm),
        Verb::Reject => ("Strike an entry", Verdict::Strike),
        Verb::No => ("Answer a question", denial(rows, entry)?),
        Verb::Release => request.needed("why").map(|_| ("Release an entry to the client", Verdict::Release))?,
        _ => ("Fix an entry", fix(changes(rows, request, verb, entry)?)),
    })
}

/// A no takes off what the question was about. An entry that then says nothing is struck.
fn denial(rows: &Rows, entry: &Entry) -> Result<Verdict> {
    let questions = Assessment::of(rows.page.view).questions;
    let question = questions.iter().find(|question| *guess(question) == entry.id).ok_or(Stale)?;
    let is_about = |closed: &&Id| rows.thread(closed).is_some_and(|thread| thread.first().id == question.id);
    let remove_closes: Vec<String> = entry.closes.iter().filter(is_about).map(Id::to_string).collect();
    let says_more = !entry.kinds.is_empty() || entry.closes.len() > remove_closes.len();
    Ok(match question.fact.value {
        Fact::MayHaveEnded { .. } if says_more && !remove_closes.is_empty() && !entry.is(Kind::Delivery) => {
            Verdict::Fix(Box::new(Fix { fields: Fields { remove_closes, ..Fields::default() }, ..Fix::default() }))
        }
        _ => Verdict::Strike,
    })
}

/// The fields of a form that differ from what it opened with.
fn changes(rows: &Rows, request: &Request, verb: Verb, entry: &Entry) -> Result<Fix> {
    let before = panel::defaults(rows, verb, entry);
    let changed = |name: &str| {
        let was = before.iter().find(|(own, _)| *own == name).map_or("", |(_, was)| was.as_str());
        let typed = request.given(name).filter(|typed| !typed.split_whitespace().eq(was.split_whitespace()))?;
        Some(if typed.is_empty() { "none".to_owned() } else { typed.to_owned() })
    };
    let mut fields = Fields {
        project: changed("project"),
        item: changed("item"),
        to: changed("to"),
        due: changed("due"),
        title: changed("title"),
        stage: changed("stage"),
        repeats: changed("repeats"),
        amount: changed("amount"),
        state: changed("state"),
        ..Fields::default()
    };
    // A box that is not ticked is not sent, so only a whole form can take a kind or a link off.
    if verb == Verb::Fix && request.field("form").is_some() {
        let (kinds, closes) = (request.all("kinds"), request.all("closes"));
        let is_same = kinds.len() == entry.kinds.len() && entry.kinds.iter().all(|kind| kinds.contains(&kind.name()));
        fields.kinds = (!is_same).then(|| kinds.join(","));
        fields.closes = Some(closes.into_iter().map(str::to_owned).collect());
        let says_nothing = is_same && kinds.is_empty() && request.all("closes").is_empty() && fields.repeats.is_none();
        if says_nothing && rows.entry(&entry.id).is_none() {
            bail!(rows.page.say_plainly("site.form.needs_kind", ()));
        }
    }
    Ok(Fix { fields, text: changed("text").filter(|_| request.field("text").is_some()), ..Fix::default() })
}

fn note(opened: &OpenedVault, context: RunContext, request: &Request, verb: Verb) -> Result<Did> {
    let owned = |name| request.field(name).map(str::to_owned);
    let fields = Fields {
        kinds: owned("kind"),
        project: owned("project"),
        item: owned("item"),
        to: owned("to"),
        due: owned("due"),
        state: owned("state"),
        ..Fields::default()
    };
    let (name, text) = match verb {
        Verb::State => {
            let item = opened.studio.config.item_name(request.field("project"), request.needed("item")?);
            let state = opened.templates(None)?.language.name("item_state", request.needed("state")?).to_owned();
            (format!("{item}: {state}"), owned("why").unwrap_or(state))
        }
        _ => (crate::model::words::shorten(request.needed("text")?, 60), request.needed("text")?.to_owned()),
    };
    let line = correct::note(context, &text, &fields)?.value;
    let is_new = opened.journals.entry(&line).is_none();
    Ok(Did { phrase: if is_new { "note" } else { "nothing" }, name, undo: undo_of(&[line]).filter(|_| is_new) })
}

fn tick(context: RunContext, request: &Request) -> Result<Did> {
    let (day, words) = (request.date("day")?.context("`day` is missing")?, request.needed("words")?);
    let is_done = request.field("is_done").is_some();
    correct::tick(context, day, words, is_done)?;
    let again = if is_done { "" } else { "yes" };
    let fields = vec![("day", day.to_string()), ("words", words.to_owned()), ("is_done", again.to_owned())];
    let undo = Some(Undo { address: "/tick", fields });
    Ok(Did { phrase: if is_done { "tick" } else { "untick" }, name: plain(words), undo })
}

fn undo(context: RunContext, lines: Vec<Id>) -> Result<Did> {
    if lines.is_empty() || !lines.iter().all(Id::is_hand) {
        bail!("name a line that was made by hand");
    }
    correct::undo_all(context, &lines)?;
    Ok(Did { phrase: "undo", name: String::new(), undo: None })
}
