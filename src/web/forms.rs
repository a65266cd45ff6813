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
    question,
    row::{Rows, Verb},
};
use crate::{
    action::{
        self, OpenedVault,
        correct::{self, Ending, Fields, Fix, Verdict},
        prose::{self, Subject},
    },
    journal::Stage,
    ledger::{Extra, assess::Assessment},
    markdown::plain,
    model::{Date, Entry, Id, Kind, Mistake, words::shorten},
    pass::{self, PastDate, RunContext, Scope},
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
    let Ok(verb) = request.path.trim_start_matches('/').parse::<Verb>() else {
        return Ok(site.error(request, StatusCode::NOT_FOUND, "There is no such form."));
    };
    let _turn = locked(&site.writing);
    let log = Warnings::default();
    let language = site.language()?;
    let opened = site.open()?;
    let id = panel::target(&opened, request)?;
    if let Some(id) = id.clone().filter(|_| verb == Verb::Chase) {
        let left_out = prose::prepare(site.context(&log), &Subject::Chases(vec![id]))?;
        return panel::show(site, request, verb, left_out.into_iter().next().map(Fault::Other));
    }
    let fallback = id.as_ref().map_or("/".to_owned(), message_address);
    let has_form = request.field("form").is_some();
    let did = match carry_out(&opened, site.context(&log), request, verb, id) {
        Ok(did) => did,
        Err(cause) if cause.is::<Stale>() && !has_form => Did { phrase: "stale", name: String::new(), undo: None },
        Err(cause) if !has_form => return Err(cause),
        Err(cause) => return show_again(site, request, verb, &cause),
    };
    let day = request.field("preset").or(request.field("date")).and_then(|day| day.parse::<Date>().ok());
    let text = site.say(&language, &format!("site.did.{}", did.phrase), json!({"name": did.name, "day": day}));
    let flash = Flash { text, undo: did.undo, warnings: log.all() };
    // A message that was forgotten has no page to go back to.
    Ok(if verb == Verb::Forget { site.go_to("/", flash) } else { site.go_back(request, &fallback, flash) })
}

/// The form that was sent, with what went wrong.
fn show_again(site: &Site, request: &Request, verb: Verb, cause: &anyhow::Error) -> Result<Response> {
    let (fault, status) = if cause.is::<Stale>() {
        (Fault::Stale, StatusCode::CONFLICT)
    } else if cause.is::<PastDate>() {
        (Fault::PastDate, StatusCode::BAD_REQUEST)
    } else {
        (Fault::Other(site.explain(cause)), StatusCode::BAD_REQUEST)
    };
    // These two are second buttons in other forms.
    let form = match verb {
        Verb::Agreed => Verb::Price,
        Verb::Reject => Verb::Fix,
        own => own,
    };
    Ok(panel::show(site, request, form, Some(fault))?.with_status(status))
}

fn undo_of(lines: &[Id]) -> Option<Undo> {
    (!lines.is_empty())
        .then(|| Undo { address: "/undo", fields: lines.iter().map(|id| ("line", id.to_string())).collect() })
}

fn carry_out(opened: &OpenedVault, context: RunContext, request: &Request, verb: Verb, id: Option<Id>) -> Result<Did> {
    match verb {
        Verb::Note | Verb::State => return note(opened, context, request, verb),
        Verb::Tick => return tick(context, request),
        Verb::Run => return run(context),
        Verb::Forget => return forget(opened, context, request, id),
        Verb::Undo => return undo(context, request.all("line").into_iter().filter_map(Id::parse).collect()),
        _ => {}
    }
    let id = id.context(Mistake::Missing { field: "id".to_owned() })?;
    let entry = panel::as_it_stands(opened, &id);
    let words = request.field("why").unwrap_or_default();
    let (name, subject, verdicts) = opened.worded(opened.now, |page| {
        let rows = Rows::new(page);
        if request.field("seen").is_some_and(|seen| seen != rows.seen(&id)) {
            bail!(Stale);
        }
        let name = rows.name(&id).unwrap_or_default();
        if matches!(verb, Verb::Yes | Verb::No) {
            let asked =
                Assessment::of(page.view).questions.into_iter().find(|question| question.id == id).ok_or(Stale)?;
            return Ok((name, "Answer a question", question::verdicts(&rows, &asked, verb == Verb::Yes)));
        }
        if verb == Verb::Agreed {
            return Ok((name, "Take an extra off", not_an_extra(rows.extra(&id).ok_or(Stale)?)));
        }
        let (subject, verdict) = verdict(&rows, request, verb, &entry)?;
        Ok((name, subject, vec![(id.clone(), verdict)]))
    })?;
    let is_woken = matches!(&verdicts[..], [(_, Verdict::Snooze(until))] if *until == opened.today().to_string());
    let verdicts: Vec<_> =
        verdicts.into_iter().map(|(id, verdict)| (id.to_string(), verdict, words.to_owned())).collect();
    let lines: Vec<Id> =
        correct::correct(context, subject, &verdicts)?.value.into_iter().flat_map(|done| done.lines).collect();
    let phrase = match verb {
        _ if lines.is_empty() => "nothing",
        Verb::Fix if opened.journals.entry(&id).is_none() => "made",
        _ if is_woken => "woken",
        _ => verb.into(),
    };
    Ok(Did { phrase, name: request.field("title").map_or(name, str::to_owned), undo: undo_of(&lines) })
}

/// What a form does to its entry, after the subject of its commit.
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
        Verb::Confirm => ("Confirm an entry", Verdict::Confirm),
        Verb::Reject => ("Strike an entry", Verdict::Strike),
        Verb::Release => {
            request.needed("why")?;
            ("Release an entry to the client", Verdict::Release)
        }
        _ => ("Fix an entry", fix(changes(rows, request, verb, entry)?)),
    })
}

/// Takes `scope` off each message that would begin the extra, and off none that is about another extra too.
fn not_an_extra(extra: &Extra) -> Vec<(Id, Verdict)> {
    let is_only_its = |entry: &&Entry| entry.extras.iter().all(|other| *other == extra.first().id);
    let asks = extra.story.iter().map(|entry| &**entry).filter(|entry| entry.is(Kind::Scope)).filter(is_only_its);
    let fix = |entry: &Entry| {
        let kinds: Vec<Kind> = entry.kinds.iter().copied().filter(|kind| *kind != Kind::Scope).collect();
        let fields = Fields { kinds: Some(Kind::join(&kinds)), extras: Some(Vec::new()), ..Fields::default() };
        (entry.id.clone(), Verdict::Fix(Box::new(Fix { fields, ..Fix::default() })))
    };
    asks.map(fix).collect()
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
        let extras = request.all("extras");
        let has_same_extras =
            extras.len() == entry.extras.len() && entry.extras.iter().all(|id| extras.contains(&id.as_str()));
        fields.extras = (!has_same_extras).then(|| extras.into_iter().map(str::to_owned).collect());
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
        _ => (shorten(request.needed("text")?, 60), request.needed("text")?.to_owned()),
    };
    let line = correct::note(context, &text, &fields)?.value;
    let is_new = opened.journals.entry(&line).is_none();
    Ok(Did { phrase: if is_new { "note" } else { "nothing" }, name, undo: undo_of(&[line]).filter(|_| is_new) })
}

fn tick(context: RunContext, request: &Request) -> Result<Did> {
    let day = request.date("day")?.context("`day` is missing")?;
    let words = request.needed("words")?;
    let is_done = request.field("is_done").is_some();
    correct::tick(context, day, words, is_done)?;
    let again = if is_done { "" } else { "yes" };
    let fields = vec![("day", day.to_string()), ("words", words.to_owned()), ("is_done", again.to_owned())];
    let undo = Some(Undo { address: "/tick", fields });
    Ok(Did { phrase: if is_done { "tick" } else { "untick" }, name: plain(words), undo })
}

/// The pass of `daybook run update`.
fn run(context: RunContext) -> Result<Did> {
    pass::run(context, Scope::Run(Stage::Update), Stage::Update.subject(), |_| Ok(()))?;
    Ok(Did { phrase: "run", name: String::new(), undo: None })
}

/// It asks twice, since there is no way back, and then warns of where the words may still be.
fn forget(opened: &OpenedVault, context: RunContext, request: &Request, id: Option<Id>) -> Result<Did> {
    request.needed("sure")?;
    let id = id.context(Mistake::Missing { field: "id".to_owned() })?;
    let is_chat = request.field("whole_chat").is_some();
    let done = action::forget::forget(context, if is_chat { id.chat() } else { id.as_str() }, is_chat)?.value;
    opened.worded(opened.now, |page| {
        let history = (done.commits > 0).then(|| page.say_plainly("site.forget.in_history", done.commits));
        let files = done.remains_in.iter().map(|path| page.say_plainly("site.forget.remains_in", path));
        for warning in history.into_iter().chain(files) {
            context.reporter.warn(&warning);
        }
        let name = opened.studio.chat_name(id.chat()).to_owned();
        Ok(Did { phrase: if is_chat { "forget_chat" } else { "forget" }, name, undo: None })
    })
}

fn undo(context: RunContext, lines: Vec<Id>) -> Result<Did> {
    if lines.is_empty() || !lines.iter().all(Id::is_hand) {
        bail!("name a line that was made by hand");
    }
    correct::undo_all(context, &lines)?;
    Ok(Did { phrase: "undo", name: String::new(), undo: None })
}
