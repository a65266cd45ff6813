//! The vault's documents as pages, and as files to take away.

use anyhow::{Result, anyhow};
use axum::http::StatusCode;
use clap::ValueEnum;
use serde_json::{Value, json};

use super::{
    Request, Response, Site,
    exchange::{address_of, encode, message_address, project_address},
    lines,
    render::Frame,
    row::Rows,
    today::notices,
};
use crate::{
    action::{OpenedVault, export},
    journal::{self, line},
    language::Language,
    markdown::{self, Document, cited, table::Table},
    model::{Date, Id},
    report::{
        Page,
        html::{self, Links, escape},
        tracker::{self, project_of},
    },
    vault::{MEMORY, Texts, wiki::Wiki},
};

/// Links that stay on this site.
pub struct Served<'a> {
    pub wiki: Option<&'a Wiki<'a>>,
    /// The document's path.
    pub from: &'a str,
    pub rows: &'a Rows<'a>,
}

impl Links for Served<'_> {
    fn citation(&self, id: &Id, _: &str, _: bool) -> String {
        format!("href=\"{}\"", escape(&message_address(id)))
    }

    fn wikilink(&self, target: &str) -> Option<String> {
        let anchor = target
            .split_once('#')
            .map_or(String::new(), |(_, heading)| format!("#{}", encode(&crate::model::words::slug(heading))));
        self.wiki?.resolve(target, self.from).map(|path| address_of(path) + &anchor)
    }

    fn day(&self, day: Date) -> Option<String> {
        Some(self.rows.page.say_plainly("filters.short_day", day))
    }

    /// In a journal, a box closes what its task cites, or else ticks the task in the file.
    fn task(&self, line: &str) -> Option<String> {
        let day = journal::day_of(self.from)?;
        let (is_ticked, words) = markdown::task(line.trim_start())?;
        let page = &self.rows.page;
        let back = encode(&address_of(self.from));
        let label = |key| escape(&page.say_plainly(key, markdown::plain(&markdown::without_citations(words))));
        let form = |address: &str, fields: &[(&str, &str)], is_done: bool| {
            let hidden = |(name, value): &(&str, &str)| {
                format!("<input type=\"hidden\" name=\"{name}\" value=\"{}\">", escape(value))
            };
            let fields: String = fields.iter().chain(&[("back", &*address_of(self.from))]).map(hidden).collect();
            let label = label("site.day.tick");
            format!(
                "<form class=\"box\" method=\"post\" action=\"{address}\">{fields}\
                 <button class=\"tick\" role=\"checkbox\" aria-checked=\"{is_done}\" aria-label=\"{label}\"></button></form>"
            )
        };
        let Some(id) = cited(line).into_iter().next() else {
            let done = if is_ticked { "" } else { "yes" };
            return Some(form(
                "/tick",
                &[("day", &day.to_string()), ("words", words.trim()), ("is_done", done)],
                is_ticked,
            ));
        };
        let row = self.rows.bare(&id);
        Some(match self.rows.tick(&id).filter(|_| !is_ticked && !page.view.is_done(&id)) {
            None => {
                format!("<span class=\"box tick done\" role=\"img\" aria-label=\"{}\"></span>", label("site.day.done"))
            }
            Some(button) if button.has_form => {
                let address = escape(&format!("/form?do={}&{}&back={back}", <&str>::from(button.verb), row.query));
                format!(
                    "<a class=\"box tick\" data-form href=\"{address}\" aria-label=\"{}\"></a>",
                    label("site.day.tick")
                )
            }
            Some(_) => form("/close", &[("id", id.as_str()), ("seen", &row.seen)], false),
        })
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

/// Only what the vault lists as a document is served, so no path can lead anywhere else.
pub fn page(site: &Site, request: &Request) -> Result<Response> {
    let path = request.path.trim_start_matches('/');
    let not_found =
        || Ok(site.error(request, StatusCode::NOT_FOUND, &site.say(&site.language()?, "site.no_document", ())));
    if !path.ends_with(".md") {
        return not_found();
    }
    let opened = site.open()?;
    let (texts, _) = site.vault.texts_in("")?;
    let Some(text) = texts.get(path) else { return not_found() };
    let nav = match journal::day_of(path) {
        Some(_) => "/calendar",
        None if path.contains("/incidents/") => "/reviews",
        None => "/projects",
    };
    opened.worded(opened.now, |page| {
        let frame = Frame { name: "document", title: &title(path, text, page.language), nav };
        site.page(request, page.language, frame, variables(&opened, page, &texts, path))
    })
}

fn variables(opened: &OpenedVault, page: &Page, texts: &Texts, path: &str) -> Value {
    let (language, wiki, day) = (page.language, Wiki::new(texts), journal::day_of(path));
    let mut document = Document::parse(&texts[path]);
    if let Some(day) = day {
        let zone = journal::zone(&document, &opened.studio);
        for own in &mut document.lines {
            if let Ok(record) = line::parse(&own.text, day, &zone, &opened.studio, None) {
                own.text = lines::record(opened, page, &record);
            }
        }
    }
    let journals = || texts.keys().filter(|other| day.is_some() && journal::day_of(other).is_some());
    let neighbour = |other: &String| Some(link(other, &page.say_plainly("filters.day", journal::day_of(other)?)));
    let next = journals().find(|other| other.as_str() > path);
    let mut notices = if day.is_some() && next.is_none() { notices(opened, page, None) } else { Vec::new() };
    let quoted = document.lines.iter().filter_map(|line| line.text.strip_prefix("> "));
    let said: Vec<String> = quoted.map(markdown::plain).collect();
    notices.retain(|notice| !said.contains(notice));

    let project = project_of(path).filter(|_| path.starts_with(MEMORY)).and_then(|id| page.config().project(id));
    let has_table = path.starts_with(MEMORY) && day.is_none() && !Table::all(&document).is_empty();
    let formats =
        ["csv", "xlsx"].into_iter().filter(|_| has_table).chain(path.ends_with("/deadlines.md").then_some("ics"));
    let download =
        |format: &str| json!({"address": format!("/export?name={}&format={format}", encode(path)), "label": format});
    let backlinks = wiki.backlinks(path).into_iter().map(|from| link(from, &title(from, &texts[from], language)));
    json!({
        "address": address_of(path),
        "notices": notices,
        "html": html::render(&document.body(), &Served { wiki: Some(&wiki), from: path, rows: &Rows::new(page) }, language),
        "previous": journals().rfind(|other| other.as_str() < path).and_then(neighbour),
        "next": next.and_then(neighbour),
        "project": project.map(|one| json!({"address": project_address(&one.id), "label": page.config().project_name(&one.id)})),
        "tabs": project.map_or(Vec::new(), |project| of_project(texts.keys(), &project.id, language)),
        "downloads": formats.map(download).collect::<Vec<_>>(),
        "backlinks": backlinks.collect::<Vec<_>>(),
        "owner": document.front.text("owner").map(|owner| page.config().person_name(&owner).to_owned()),
        "as_of": document.front.text("as_of").and_then(|day| day.parse::<Date>().ok()),
    })
}

pub fn export(site: &Site, request: &Request) -> Result<Response> {
    let format = export::Format::from_str(request.needed("format")?, true)
        .map_err(|_| anyhow!("the formats are csv, xlsx and ics"))?;
    let (name, content) = export::export(&site.open()?, request.field("name"), format, request.field("table"))?;
    Ok(Response::download(&name, content))
}
