//! The vault's documents as pages, and as files to take away.

use anyhow::{Result, anyhow};
use axum::http::{StatusCode, header};
use clap::ValueEnum;
use serde_json::{Value, json};

use super::{
    Request, Response, Site,
    exchange::{address_of, encode, message_address},
    forms,
};
use crate::{
    action::{export, incident},
    journal,
    language::Language,
    markdown::{self, Document, table::Table},
    model::Id,
    report::{
        html::{self, Links, escape},
        tracker::{self, project_of},
    },
    vault::{MEMORY, Texts, wiki::Wiki},
};

/// Links that stay on this site.
struct Served<'a> {
    wiki: &'a Wiki<'a>,
    from: &'a str,
}

impl Links for Served<'_> {
    fn citation(&self, id: &Id, _: &str, _: bool) -> String {
        format!("href=\"{}\"", escape(&message_address(id)))
    }

    fn wikilink(&self, target: &str) -> Option<String> {
        let anchor = target
            .split_once('#')
            .map_or(String::new(), |(_, heading)| format!("#{}", encode(&crate::model::words::slug(heading))));
        self.wiki.resolve(target, self.from).map(|path| address_of(path) + &anchor)
    }
}

/// A document's first heading, or else its file's name.
pub fn title(path: &str, text: &str, language: &Language) -> String {
    let heading = text.lines().find_map(|line| line.strip_prefix("# "));
    heading.map_or_else(|| name(path, language), markdown::plain)
}

/// "out of scope", for `memory/harbor/out-of-scope.md`.
pub fn name(path: &str, language: &Language) -> String {
    let stem = path.rsplit('/').next().unwrap_or(path).trim_end_matches(".md");
    if stem.starts_with(|c: char| c.is_ascii_digit()) { stem.to_owned() } else { tracker::name(path, language) }
}

pub fn link(path: &str, label: &str) -> Value {
    json!({"address": address_of(path), "label": label})
}

/// The documents in a project's own folder, its overview first.
pub fn of_project<'t>(paths: impl Iterator<Item = &'t String>, project: &str, language: &Language) -> Vec<Value> {
    let mut own: Vec<&String> = paths
        .filter(|path| path.strip_prefix(&format!("{MEMORY}/{project}/")).is_some_and(|rest| !rest.contains('/')))
        .collect();
    own.sort_by_key(|path| !path.ends_with("/overview.md"));
    own.into_iter().map(|path| link(path, &name(path, language))).collect()
}

pub fn today(site: &Site) -> Result<Response> {
    let today = site.vault.config()?.zone.local(site.now()).date_naive();
    let days: Vec<_> = site.vault.list(MEMORY)?.iter().filter_map(|(path, _)| journal::day_of(path)).collect();
    Ok(match days.iter().filter(|&&day| day <= today).max().or(days.iter().min()) {
        Some(&day) => Response::see(address_of(&journal::path(day))),
        None => Response::see("/projects".to_owned()),
    })
}

/// Only what the vault lists as a document is served, so no path can lead anywhere else.
pub fn document(site: &Site, path: &str) -> Result<Response> {
    let texts = if path.ends_with(".md") { site.vault.texts_in("")?.0 } else { Texts::new() };
    let language = &site.language()?;
    let Some(text) = texts.get(path) else {
        return Ok(site.error(StatusCode::NOT_FOUND, &site.say(language, "site.no_document", ())));
    };
    let (wiki, document, day) = (Wiki::new(&texts), Document::parse(text), journal::day_of(path));
    let links = Served { wiki: &wiki, from: path };
    let journals = || texts.keys().filter(|other| day.is_some() && journal::day_of(other).is_some());
    let neighbour =
        |other: &String| journal::day_of(other).map(|day| link(other, &site.say(language, "site.document.day", day)));
    let next = journals().find(|other| other.as_str() > path);
    let mut warnings = if day.is_some() && next.is_none() { site.open()?.warnings()? } else { Vec::new() };
    warnings.retain(|warning| !text.contains(warning));
    let body = warnings.iter().map(|warning| format!("> {warning}\n\n")).collect::<String>() + &document.body();

    let project = project_of(path).filter(|_| path.starts_with(MEMORY));
    let has_table = path.starts_with(MEMORY) && day.is_none() && !Table::all(&document).is_empty();
    let formats =
        ["csv", "xlsx"].into_iter().filter(|_| has_table).chain(path.ends_with("/deadlines.md").then_some("ics"));
    let download =
        |format: &str| json!({"address": format!("/export?name={}&format={format}", encode(path)), "label": format});
    let variables = json!({
        "address": address_of(path),
        "html": html::render(&body, &links, language),
        "previous": journals().rfind(|other| other.as_str() < path).and_then(neighbour),
        "next": next.and_then(neighbour),
        "tabs": project.map_or(Vec::new(), |project| of_project(texts.keys(), project, language)),
        "downloads": formats.map(download).collect::<Vec<_>>(),
        "backlinks": wiki.backlinks(path).into_iter().map(|from| link(from, &title(from, &texts[from], language))).collect::<Vec<_>>(),
        "owner": document.front.text("owner"),
        "as_of": document.front.text("as_of"),
    });
    let nav = if day.is_some() {
        "/"
    } else if path.contains("/incidents/") {
        "/reviews"
    } else {
        "/projects"
    };
    site.page(language, "document.html", &title(path, text, language), nav, variables)
}

/// A review with its timeline, as the one file that can be saved and sent on. It writes nothing.
pub fn review(site: &Site, request: &Request) -> Result<Response> {
    let opened = site.open()?;
    let review = incident::compose(&opened, &forms::review_request(request)?)?;
    forms::name_chats(&review);
    let policy = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'";
    Ok(Response::of("text/html", review.html()).with(header::CONTENT_SECURITY_POLICY, policy.to_owned()))
}

pub fn export(site: &Site, request: &Request) -> Result<Response> {
    let format = export::Format::from_str(request.needed("format")?, true)
        .map_err(|_| anyhow!("the formats are csv, xlsx and ics"))?;
    let (name, content) = export::export(&site.open()?, request.field("name"), format, request.field("table"))?;
    let content_type = match format {
        export::Format::Csv => "text/csv",
        export::Format::Ics => "text/calendar",
        export::Format::Xlsx => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    };
    Ok(Response::of(content_type, content)
        .with(header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{}", encode(&name))))
}
