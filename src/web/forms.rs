//! What the buttons do. Each goes through the same action as its command.

use anyhow::Result;
use axum::http::StatusCode;

use super::{
    Request, Response, Site,
    exchange::{address_of, message_address},
};
use crate::{
    action::{
        correct::{self, Fields, Fix, Verdict},
        incident,
    },
    journal::line::parse_date,
    model::Audience,
    pass::{Reporter, RunContext},
};

/// A pass's warnings go to the terminal that runs the server.
struct Log;

impl Reporter for Log {
    fn warn(&self, text: &str) {
        eprintln!("warning: {}", text.replace(char::is_control, " "));
    }

    fn progress(&self, _: &str, _: u64, _: u64) {}
}

fn context(site: &Site) -> RunContext<'_> {
    RunContext { vault: &site.vault, now: site.now(), reporter: &Log }
}

pub fn correct(site: &Site, request: &Request, path: &str) -> Result<Response> {
    let date = || request.needed("date").map(str::to_owned);
    let (subject, verdict) = match path {
        "/close" => ("Close a thread", Verdict::Close { on: None, outcome: None }),
        "/confirm" => ("Confirm an entry", Verdict::Confirm),
        "/reject" => ("Strike an entry", Verdict::Strike),
        "/snooze" => ("Snooze a thread", Verdict::Snooze(date()?)),
        "/move" => (
            "Move a date",
            Verdict::Fix(Box::new(Fix {
                fields: Fields { due: Some(date()?), ..Fields::default() },
                moved: true,
                ..Fix::default()
            })),
        ),
        _ => return Ok(site.error(StatusCode::NOT_FOUND, "There is no such form.")),
    };
    let why = request.field("why").unwrap_or_default().to_owned();
    let done = correct::correct(context(site), subject, &[(request.needed("id")?.to_owned(), verdict, why)])?.value;
    let list = request.field("back").filter(|back| ["/open", "/unsure"].contains(back));
    Ok(Response::see(list.map_or_else(|| message_address(&done[0].id), str::to_owned)))
}

pub fn review_request(request: &Request) -> Result<incident::Request> {
    Ok(incident::Request {
        project: request.needed("project")?.to_owned(),
        item: request.field("item").map(str::to_owned),
        since: request.field("since").map(parse_date).transpose()?,
        until: request.field("until").map(parse_date).transpose()?,
        audience: if request.field("audience") == Some("client") { Audience::Client } else { Audience::Internal },
    })
}

pub fn review(site: &Site, request: &Request) -> Result<Response> {
    let review = incident::write(context(site), &review_request(request)?)?.value;
    name_chats(&review);
    Ok(Response::see(address_of(&review.path)))
}

/// Tells the terminal that runs the server which chats a client's review drew on.
pub fn name_chats(review: &incident::Written) {
    review.drew_on.iter().for_each(|line| eprintln!("{}", line.replace(char::is_control, " ")));
}
