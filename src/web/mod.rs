//! The vault in a browser. Pages are drawn on the server from the files as they are, and load nothing from elsewhere.

mod ask;
mod calendar;
mod documents;
mod exchange;
mod flash;
mod forms;
mod guard;
mod lines;
mod message;
mod open;
mod panel;
mod project;
mod question;
mod render;
mod review;
mod row;
mod search;
mod settings;
mod today;
mod upload;

use std::{
    net::TcpListener,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::Result;
use axum::{
    Router,
    extract::{DefaultBodyLimit, State},
    http::StatusCode,
};
use chrono::{TimeDelta, Utc};

use crate::{
    action::{self, OpenedVault, correct},
    http::Secret,
    model::{Reporter, Time},
    pass::RunContext,
    report::html::STYLE,
    vault::Vault,
};
pub use exchange::encode;
use exchange::{Request, Response};
use flash::{Flashes, Warnings};

/// What the server keeps between requests.
pub struct Site {
    vault: Vault,
    /// How far its clock is from the machine's.
    shift: TimeDelta,
    token: Secret,
    flashes: Mutex<Flashes>,
    import: Mutex<upload::Import>,
    /// Held from the check that a form is not stale until its change is made.
    writing: Mutex<()>,
    /// What Undo takes back after the settings were saved.
    last_settings: Mutex<Option<action::settings::Change>>,
    /// The edits to trackers that a pass was last run for.
    edits_tried: Mutex<Option<String>>,
}

/// Serves until the process is ended.
pub fn serve(listener: TcpListener, site: Site) -> Result<()> {
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let router = Router::new().fallback(handle).layer(DefaultBodyLimit::max(upload::LARGEST));
        Ok(axum::serve(tokio::net::TcpListener::from_std(listener)?, router.with_state(Arc::new(site))).await?)
    })
}

async fn handle(State(site): State<Arc<Site>>, incoming: axum::extract::Request) -> axum::response::Response {
    let mut request = Request::of(&incoming);
    if request.is_post && request.path == "/import" {
        if guard::lets_in(&site, &request) {
            request.upload = Some(upload::receive(&mut request, incoming).await);
        }
    } else if !request.read_form(incoming).await {
        return Response::text(StatusCode::PAYLOAD_TOO_LARGE, "The request is too large.").finish();
    }
    let answer = tokio::task::spawn_blocking(move || site.answer(request)).await;
    answer.unwrap_or_else(|_| Response::text(StatusCode::INTERNAL_SERVER_ERROR, "The page failed.")).finish()
}

/// The site's own files. They need no token, since the page that asks for one uses them.
fn asset(request: &Request) -> Option<Response> {
    match (request.is_post, request.path.as_str()) {
        (false, "/assets/style.css") => {
            Some(Response::of("text/css", [STYLE, include_str!("assets/site.css")].concat()))
        }
        (false, "/assets/site.js") => Some(Response::of("text/javascript", include_str!("assets/site.js"))),
        (false, "/assets/icon.svg") => Some(Response::of("image/svg+xml", include_str!("assets/icon.svg"))),
        _ => None,
    }
}

/// A page that panicked has left nothing half changed in these.
fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Site {
    pub fn new(vault: Vault, shift: TimeDelta, token: Secret) -> Site {
        Site {
            vault,
            shift,
            token,
            flashes: Mutex::default(),
            import: Mutex::default(),
            writing: Mutex::default(),
            last_settings: Mutex::default(),
            edits_tried: Mutex::default(),
        }
    }

    fn now(&self) -> Time {
        Utc::now().fixed_offset() + self.shift
    }

    fn context<'a>(&'a self, reporter: &'a dyn Reporter) -> RunContext<'a> {
        RunContext { vault: &self.vault, now: self.now(), reporter }
    }

    /// A price that was typed into a tracker is taken in first, so that every page has it.
    fn open(&self) -> Result<OpenedVault> {
        let opened = OpenedVault::open(&self.vault, self.now())?;
        let edits = correct::edited_trackers(&opened);
        let mut tried = locked(&self.edits_tried);
        let are_new = edits.is_some() && edits != *tried;
        *tried = edits;
        if !are_new {
            return Ok(opened);
        }
        let log = Warnings::default();
        if let Err(cause) = correct::take_in_edits(self.context(&log)) {
            log.warn(&format!("an edit to a tracker is not taken in yet: {cause:#}"));
        }
        OpenedVault::open(&self.vault, self.now())
    }

    fn answer(self: &Arc<Site>, mut request: Request) -> Response {
        if let Some(asset) = asset(&request) {
            return asset;
        }
        let upload = request.upload.take();
        let answer = guard::refuse(self, &request).unwrap_or_else(|| match upload {
            Some(upload) => upload::start(self, &request, upload),
            None => self.route(&request),
        });
        answer.unwrap_or_else(|cause| self.error(&request, StatusCode::BAD_REQUEST, &self.explain(&cause)))
    }

    fn route(&self, request: &Request) -> Result<Response> {
        match (request.is_post, request.path.as_str()) {
            (false, "/import") => upload::page(self, request),
            _ if !self.vault.exists() && !self.vault.has_notes() => Ok(Response::see("/import".to_owned())),
            (_, "/settings") if !self.vault.exists() => Ok(Response::see("/import".to_owned())),
            (_, "/ask") => ask::page(self, request),
            (true, "/reviews") => review::save(self, request),
            (true, "/settings") if request.field("propose").is_some() => settings::page(self, request),
            (true, "/settings") if request.field("undo").is_some() => settings::undo(self, request),
            (true, "/settings") => settings::save(self, request),
            (true, _) => forms::submit(self, request),
            (_, "/") => today::page(self, request),
            (_, "/form") => panel::page(self, request),
            (_, "/calendar") => calendar::page(self, request),
            (_, "/projects") => project::list(self, request),
            (_, "/project") => project::page(self, request),
            (_, "/person") => open::person(self, request),
            (_, "/open") => open::by_owner(self, request),
            (_, "/unsure") => open::unsure(self, request),
            (_, "/reviews") => review::list(self, request),
            (_, "/review") => review::page(self, request),
            (_, "/search") => search::page(self, request),
            (_, "/message") => message::page(self, request),
            (_, "/settings") => settings::page(self, request),
            (_, "/export") => documents::export(self, request),
            _ => documents::page(self, request),
        }
    }
}
