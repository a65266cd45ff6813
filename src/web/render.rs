//! Fills the pages' templates.

use anyhow::Result;
use axum::http::StatusCode;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Request, Response, Site};
use crate::{
    config::Named,
    language::{Language, Style},
    markdown::unescape,
    model::{Date, Mistake},
};

macro_rules! pages {
    ($($name:literal),*) => { &[$((concat!($name, ".html"), include_str!(concat!("pages/", $name, ".html")))),*] };
}

/// What the pages extend or include.
const PARTS: &[(&str, &str)] = pages!["base", "row", "actions", "notices"];
const PAGES: &[(&str, &str)] = pages![
    "ask", "calendar", "document", "error", "form", "import", "list", "login", "message", "project", "projects",
    "review", "reviews", "search", "settings", "today"
];

/// A page before it is filled.
pub struct Frame<'a> {
    /// Its template's name.
    pub name: &'a str,
    pub title: &'a str,
    /// The address of the part of the site that it is in.
    pub nav: &'a str,
}

/// The options of a `<select>`.
pub fn choices<'n, N: Named + 'n>(all: impl IntoIterator<Item = &'n N>) -> Vec<Value> {
    all.into_iter().map(|one| json!({"id": one.id(), "name": one.name()})).collect()
}

impl Site {
    /// The studio's, or English while its settings or its words are broken, so that a page can say so.
    pub(super) fn language(&self) -> Result<Language> {
        let own = self.vault.config().and_then(|config| Language::load(&self.vault, &config.language));
        own.or_else(|_| Language::english())
    }

    fn style(&self) -> Style {
        let now = self.vault.config().map_or(self.now(), |config| config.zone.local(self.now()));
        Style::outside(now.date_naive())
    }

    /// A phrase as plain text.
    pub(super) fn say(&self, language: &Language, key: &str, value: impl Serialize) -> String {
        unescape(&language.say(key, tera::Value::from_serializable(&value), &self.style()))
    }

    pub(super) fn page(
        &self,
        request: &Request,
        language: &Language,
        frame: Frame,
        mut variables: Value,
    ) -> Result<Response> {
        let style = self.style();
        let month = |number| {
            let first = tera::Value::from_serializable(&Date::from_ymd_opt(2000, number, 1));
            language.say("site.month.short", first, &style)
        };
        variables["title"] = frame.title.into();
        variables["nav"] = frame.nav.into();
        variables["language"] = language.code().into();
        variables["page"] = json!(style);
        variables["months"] = (1..=12).map(month).collect::<Vec<_>>().join(",").into();
        variables["here"] = request.back().unwrap_or_else(|| request.address_without("done")).into();
        variables["here_encoded"] = super::encode(variables["here"].as_str().unwrap_or_default()).into();
        variables["has_vault"] = (frame.name != "login" && (self.vault.exists() || self.vault.has_notes())).into();
        variables["flash"] = json!(self.take_flash(request));

        let (mut pages, name) = (language.tera(true), format!("{}.html", frame.name));
        let all = PARTS.iter().chain(PAGES.iter().filter(|(page, _)| *page == name)).copied();
        pages.add_raw_templates(all)?;
        let html = pages.render(&name, &tera::Context::from_serialize(&variables)?)?;
        language.check().map(|()| Response::of("text/html", html))
    }

    /// One whose frame gives its title as the key of a phrase.
    pub(super) fn titled(&self, request: &Request, frame: Frame, variables: Value) -> Result<Response> {
        let language = self.language()?;
        self.page(request, &language, Frame { title: &self.say(&language, frame.title, ()), ..frame }, variables)
    }

    /// In the site's language, if it is a common mistake.
    pub(super) fn explain(&self, cause: &anyhow::Error) -> String {
        let (Some(mistake), Ok(language)) = (cause.downcast_ref::<Mistake>(), self.language()) else {
            return format!("{cause:#}");
        };
        let values = json!(mistake);
        self.say(&language, &format!("site.mistake.{}", values["kind"].as_str().unwrap_or_default()), &values)
    }

    pub(super) fn error(&self, request: &Request, status: StatusCode, cause: &str) -> Response {
        let title = if status == StatusCode::NOT_FOUND { "site.not_found" } else { "site.failed" };
        let page = self.titled(request, Frame { name: "error", title, nav: "" }, json!({"cause": cause}));
        page.map_or_else(|_| Response::text(status, cause), |page| page.with_status(status))
    }
}
