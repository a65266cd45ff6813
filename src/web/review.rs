//! A review as one page, and as the files that are sent on.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail};
use axum::http::StatusCode;
use serde_json::{Value, json};

use super::{
    Request, Response, Site,
    documents::{Served, link, name, title},
    exchange::{address_of, message_address},
    flash::{Flash, Warnings},
    render::{Frame, choices},
    row::Rows,
};
use crate::{
    action::{
        export, find_project,
        incident::{self, Written},
    },
    config::{Named, Project},
    model::Audience,
    report::{
        html,
        review::{guesses, with_timeline},
    },
    text::pattern,
    vault::MEMORY,
};

/// What stands for the timeline among the lines to leave out.
const TIMELINE: &str = "timeline";
const FIELDS: [&str; 5] = ["project", "item", "audience", "since", "until"];

pub fn list(site: &Site, request: &Request) -> Result<Response> {
    let config = site.vault.config()?;
    let (texts, _) = site.vault.texts_in(MEMORY)?;
    let language = &site.language()?;
    let project = |project: &Project| {
        let own =
            texts.iter().rev().filter(|(path, _)| path.starts_with(&format!("{MEMORY}/{}/incidents/", project.id)));
        let saved =
            own.map(|(path, text)| link(path, &format!("{} · {}", title(path, text, language), name(path, language))));
        json!({"id": project.id, "name": project.name(), "saved": saved.collect::<Vec<_>>()})
    };
    let variables = json!({"projects": config.projects.iter().map(project).collect::<Vec<_>>()});
    site.titled(request, Frame { name: "reviews", title: "site.reviews", nav: "/reviews" }, variables)
}

fn asked_for(request: &Request) -> Result<incident::Request> {
    Ok(incident::Request {
        project: request.needed("project")?.to_owned(),
        item: request.field("item").map(str::to_owned),
        since: request.date("since")?,
        until: request.date("until")?,
        audience: if request.field("audience") == Some("client") { Audience::Client } else { Audience::Internal },
    })
}

/// It writes nothing.
pub fn page(site: &Site, request: &Request) -> Result<Response> {
    let (opened, asked) = (site.open()?, asked_for(request)?);
    let project = find_project(&opened.studio.config, &asked.project)?;
    let review = if asked.is_backwards() {
        Err(anyhow!(site.say(&site.language()?, "site.review.backwards", ())))
    } else {
        incident::compose(&opened, &asked)
    };
    if let Some(format) = request.field("format") {
        return download(site, request, review?, format);
    }
    opened.worded(opened.now, |page| {
        let mut variables = json!({
            "typed": BTreeMap::from(FIELDS.map(|name| (name, request.field(name).unwrap_or_default()))),
            "items": choices(&project.items),
            "fault": review.as_ref().err().map(|cause| site.explain(cause)),
        });
        if let Ok(review) = &review {
            let links = Served { wiki: None, from: &review.path, rows: &Rows::new(page) };
            let body = html::render(&review.document.body(), &links, &review.language);
            variables["html"] = with_timeline(body, &review.timeline, &review.language).into();
            variables["written_in"] = review.language.code().into();
            variables["drew_on"] = json!(review.drew_on);
            variables["guesses"] = if asked.audience == Audience::Client { guess_groups(review) } else { Value::Null };
        }
        let title = format!("{} · {}", project.name(), page.say_plainly("site.reviews", ()));
        let shown =
            site.page(request, page.language, Frame { name: "review", title: &title, nav: "/reviews" }, variables)?;
        Ok(shown.with_status(if review.is_ok() { StatusCode::OK } else { StatusCode::BAD_REQUEST }))
    })
}

/// The lines that rest on a guess, section by section.
fn guess_groups(review: &Written) -> Value {
    let all = guesses::of(&review.document, &review.quoted);
    let group = |same: &[guesses::Guess]| {
        let lines =
            same.iter().map(|one| json!({"key": one.key, "text": one.text, "address": message_address(&one.source)}));
        json!({"name": same[0].section, "lines": lines.collect::<Vec<_>>()})
    };
    json!({"count": all.len(), "groups": all.chunk_by(|a, b| a.section == b.section).map(group).collect::<Vec<_>>()})
}

fn download(site: &Site, request: &Request, mut review: Written, format: &str) -> Result<Response> {
    let mut dropped = request.all("drop");
    if dropped.contains(&TIMELINE) {
        review.timeline.clear();
    }
    dropped.retain(|key| *key != TIMELINE);
    let Some(kept) = guesses::without(&review.document, &dropped) else {
        return Ok(site.error(request, StatusCode::CONFLICT, &site.say(&site.language()?, "site.review.changed", ())));
    };
    review.document = kept;
    let content = match format {
        "html" => review.html().into_bytes(),
        "md" => without_vault(&review.document.body()).into_bytes(),
        "csv" => export::tables(&review.document, &review.language, export::Format::Csv, Some("chronology"))?,
        "xlsx" => export::tables(&review.document, &review.language, export::Format::Xlsx, None)?,
        _ => bail!("the formats are html, xlsx, csv and md"),
    };
    let stem = review.path.trim_start_matches(MEMORY).trim_start_matches('/').trim_end_matches(".md");
    Ok(Response::download(&format!("{}.{format}", stem.replace("/incidents/", "-review-")), content))
}

/// Whoever gets the file has no journals, so a citation that leads to one becomes its label.
fn without_vault(markdown: &str) -> String {
    pattern!(INTO_VAULT, r#"\[([^\[\]\\]*)\]\((?:#|[./0-9-]+\.md) "(?:[^"\\]|\\.)*"\)"#);
    INTO_VAULT.replace_all(markdown, "$1").into_owned()
}

pub fn save(site: &Site, request: &Request) -> Result<Response> {
    let log = Warnings::default();
    let language = site.language()?;
    let asked = asked_for(request)?;
    if asked.is_backwards() {
        bail!(site.say(&language, "site.review.backwards", ()));
    }
    let review = incident::write(site.context(&log), &asked)?.value;
    let text = site.say(&language, "site.review.saved", ());
    Ok(site.go_to(&address_of(&review.path), Flash { text, undo: None, warnings: log.all() }))
}
