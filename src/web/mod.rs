//! The vault in a browser. Pages are drawn on the server from the files as they are, and load nothing from elsewhere.

mod documents;
mod exchange;
mod forms;
mod guard;
mod lists;
mod message;

use std::{net::TcpListener, sync::Arc};

use anyhow::Result;
use axum::{Router, extract::State, http::StatusCode};
use chrono::{TimeDelta, Utc};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    action::OpenedVault,
    http::Secret,
    language::{Language, Style},
    markdown::unescape,
    model::Time,
    report::html::STYLE,
    vault::Vault,
};
pub use exchange::encode;
use exchange::{Request, Response};

macro_rules! pages {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("pages/", $name)))),*] };
}

const PAGES: [(&str, &str); 10] = pages![
    "base.html",
    "document.html",
    "calendar.html",
    "projects.html",
    "threads.html",
    "reviews.html",
    "search.html",
    "message.html",
    "error.html",
    "login.html"
];

pub struct Site {
    vault: Vault,
    /// How far its clock is from the machine's.
    shift: TimeDelta,
    token: Secret,
}

/// Serves until the process is ended.
pub fn serve(listener: TcpListener, site: Site) -> Result<()> {
    async fn handle(State(site): State<Arc<Site>>, request: axum::extract::Request) -> axum::response::Response {
        let answer = match Request::read(request).await {
            Some(request) => tokio::task::spawn_blocking(move || site.answer(&request)).await.ok(),
            None => Some(Response::text(StatusCode::PAYLOAD_TOO_LARGE, "The request is too large.")),
        };
        answer.unwrap_or_else(|| Response::text(StatusCode::INTERNAL_SERVER_ERROR, "The page failed.")).finish()
    }
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let router = Router::new().fallback(handle).with_state(Arc::new(site));
        Ok(axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await?)
    })
}

impl Site {
    pub fn new(vault: Vault, shift: TimeDelta, token: Secret) -> Site {
        Site { vault, shift, token }
    }

    fn now(&self) -> Time {
        Utc::now().fixed_offset() + self.shift
    }

    fn open(&self) -> Result<OpenedVault> {
        OpenedVault::open(&self.vault, self.now())
    }

    fn answer(&self, request: &Request) -> Response {
        let answer = guard::refuse(self, request).unwrap_or_else(|| self.route(request));
        answer.unwrap_or_else(|cause| self.error(StatusCode::BAD_REQUEST, &format!("{cause:#}")))
    }

    fn route(&self, request: &Request) -> Result<Response> {
        match (request.is_post, request.path.as_str()) {
            (true, "/reviews") => forms::review(self, request),
            (true, path) => forms::correct(self, request, path),
            (_, "/assets/style.css") => Ok(Response::of("text/css", [STYLE, include_str!("assets/site.css")].concat())),
            (_, "/assets/site.js") => Ok(Response::of("text/javascript", include_str!("assets/site.js"))),
            (_, "/") => documents::today(self),
            (_, "/calendar") => lists::calendar(self, request),
            (_, "/projects") => lists::projects(self),
            (_, "/open") => lists::open(self),
            (_, "/unsure") => lists::unsure(self),
            (_, "/reviews") => lists::reviews(self),
            (_, "/search") => lists::search(self, request),
            (_, "/message") => message::page(self, request),
            (_, "/review") => documents::review(self, request),
            (_, "/export") => documents::export(self, request),
            (_, path) => documents::document(self, path.trim_start_matches('/')),
        }
    }

    /// The studio's, or English while its settings or its words are broken, so that a page can say so.
    fn language(&self) -> Result<Language> {
        self.vault
            .config()
            .and_then(|config| Language::load(&self.vault, &config.language))
            .or_else(|_| Language::english())
    }

    /// A phrase as plain text.
    fn say(&self, language: &Language, key: &str, value: impl Serialize) -> String {
        unescape(&language.say(key, tera::Value::from_serializable(&value), &Style::outside(self.now().date_naive())))
    }

    /// `nav` is the address of the part of the site that the page is in.
    fn page(&self, language: &Language, name: &str, title: &str, nav: &str, mut variables: Value) -> Result<Response> {
        (variables["title"], variables["nav"], variables["language"]) =
            (title.into(), nav.into(), language.code().into());
        variables["page"] = json!(Style::outside(self.now().date_naive()));
        let mut pages = language.tera(true);
        pages.add_raw_templates(PAGES.into_iter().filter(|(page, _)| ["base.html", name].contains(page)))?;
        let html = pages.render(name, &tera::Context::from_serialize(&variables)?)?;
        language.check().map(|()| Response::of("text/html", html))
    }

    /// One whose title is the phrase with this key.
    fn titled(&self, name: &str, title: &str, nav: &str, variables: Value) -> Result<Response> {
        let language = self.language()?;
        self.page(&language, name, &self.say(&language, title, ()), nav, variables)
    }

    fn error(&self, status: StatusCode, cause: &str) -> Response {
        let title = if status == StatusCode::NOT_FOUND { "site.not_found" } else { "site.failed" };
        let page = self.titled("error.html", title, "", json!({"cause": cause}));
        page.map_or_else(|_| Response::text(status, cause), |page| Response { status, ..page })
    }
}
