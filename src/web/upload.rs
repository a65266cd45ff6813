//! Takes exports by upload, and imports them while a page shows how far that is.

use std::{fs::File, io::Write, path::PathBuf, sync::Arc};

use anyhow::{Result, anyhow};
use axum::{
    extract::{FromRequest, Multipart, multipart::MultipartError},
    http::StatusCode,
};
use clap::ValueEnum;
use serde::Serialize;
use serde_json::json;
use tempfile::TempDir;

use super::{Request, Response, Site, flash::Warnings, locked, render::Frame};
use crate::{
    action::{
        import::{Imported, import},
        settings,
    },
    clock::Zone,
    config::DateOrder,
    import::Choices,
    model::Reporter,
    pass::{Outcome, RunContext},
};

/// The most bytes of one upload. `daybook import` has no limit.
pub const LARGEST: usize = 1 << 30;
/// The most bytes of a field that is no file.
const LARGEST_FIELD: usize = 200;
/// How many damaged records are named.
const DAMAGE: usize = 20;

/// The files are deleted when it is dropped.
pub struct Upload {
    _folder: TempDir,
    paths: Vec<PathBuf>,
}

/// Why an upload was not stored.
pub enum Refusal {
    TooLarge,
    Failed(anyhow::Error),
}

/// The latest import.
#[derive(Clone, Default, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Import {
    #[default]
    None,
    Running {
        done: u64,
        total: u64,
    },
    Done(Summary),
    Failed {
        cause: String,
    },
}

/// What an import brought in.
#[derive(Clone, Serialize)]
pub struct Summary {
    messages: usize,
    new: usize,
    entries: usize,
    is_first: bool,
    /// The names of the private chats that were not read.
    private: Vec<String>,
    skipped: usize,
    warnings: Vec<String>,
}

impl From<MultipartError> for Refusal {
    fn from(cause: MultipartError) -> Refusal {
        if cause.status() == StatusCode::PAYLOAD_TOO_LARGE { Refusal::TooLarge } else { Refusal::Failed(cause.into()) }
    }
}

impl From<std::io::Error> for Refusal {
    fn from(cause: std::io::Error) -> Refusal {
        Refusal::Failed(anyhow!(cause).context("cannot store the upload"))
    }
}

/// Saves the files as they arrive, and gives the request its other fields.
pub async fn receive(request: &mut Request, incoming: axum::extract::Request) -> Result<Upload, Refusal> {
    if request.header("content-length").and_then(|length| length.parse::<u64>().ok()) > Some(LARGEST as u64) {
        return Err(Refusal::TooLarge);
    }
    let mut parts = Multipart::from_request(incoming, &()).await.map_err(|cause| Refusal::Failed(cause.into()))?;
    let folder = tempfile::Builder::new().prefix("daybook-upload").tempdir()?;
    let mut paths = Vec::new();
    while let Some(mut part) = parts.next_field().await? {
        let Some(name) = part.file_name().map(str::to_owned) else {
            let (name, mut value) = (part.name().unwrap_or_default().to_owned(), Vec::new());
            while let Some(chunk) = part.chunk().await? {
                value.extend(chunk.iter().take(LARGEST_FIELD.saturating_sub(value.len())));
            }
            request.fields.push((name, String::from_utf8_lossy(&value).into_owned()));
            continue;
        };
        // Its name may be the chat's, so it is kept, in a folder of its own.
        let Some(name) = std::path::Path::new(&name.replace('\\', "/")).file_name().map(ToOwned::to_owned) else {
            continue;
        };
        let own = folder.path().join(paths.len().to_string());
        std::fs::create_dir(&own)?;
        let mut file = File::create(own.join(&name))?;
        while let Some(chunk) = part.chunk().await? {
            file.write_all(&chunk)?;
        }
        paths.push(own.join(name));
    }
    Ok(Upload { _folder: folder, paths })
}

pub fn page(site: &Site, request: &Request) -> Result<Response> {
    let mut latest = locked(&site.import);
    let shown = latest.clone();
    // A failure is told once.
    if matches!(shown, Import::Failed { .. }) {
        *latest = Import::None;
    }
    drop(latest);
    show(site, request, &shown)
}

fn show(site: &Site, request: &Request, import: &Import) -> Result<Response> {
    let title = if site.vault.exists() { "site.import.title" } else { "site.import.welcome" };
    let variables = json!({"job": import, "largest": LARGEST, "is_demo": is_demo(site), "folder": site.vault.root});
    site.titled(request, Frame { name: "import", title, nav: "/import" }, variables)
}

fn is_demo(site: &Site) -> bool {
    site.vault.config().is_ok_and(|config| config.demo_at.is_some())
}

pub fn start(site: &Arc<Site>, request: &Request, upload: Result<Upload, Refusal>) -> Result<Response> {
    let phrase = |key: &str| site.language().map(|language| site.say(&language, key, ()));
    let refuse = |status, cause: String| Ok(show(site, request, &Import::Failed { cause })?.with_status(status));
    let upload = match upload {
        Err(Refusal::TooLarge) => return refuse(StatusCode::PAYLOAD_TOO_LARGE, phrase("site.import.too_large")?),
        Err(Refusal::Failed(cause)) => return refuse(StatusCode::BAD_REQUEST, format!("{cause:#}")),
        Ok(_) if is_demo(site) => return refuse(StatusCode::BAD_REQUEST, phrase("site.import.demo")?),
        Ok(upload) if upload.paths.is_empty() => {
            return refuse(StatusCode::BAD_REQUEST, phrase("site.import.no_file")?);
        }
        Ok(upload) => upload,
    };
    let choices = Choices {
        with_private: request.field("private").is_some(),
        dates: request.field("dates").and_then(|order| DateOrder::from_str(order, true).ok()),
        zone: request.field("zone").map(Zone::named).transpose()?,
        since: request.date("since")?,
        ..Choices::default()
    };
    let mut latest = locked(&site.import);
    if matches!(*latest, Import::Running { .. }) {
        return refuse(StatusCode::CONFLICT, phrase("site.import.busy")?);
    }
    *latest = Import::Running { done: 0, total: 0 };
    let site = site.clone();
    std::thread::spawn(move || {
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run(&site, &upload, choices)));
        drop(upload);
        *locked(&site.import) = result.unwrap_or_else(|_| Import::Failed { cause: "the import failed".to_owned() });
    });
    Ok(Response::see("/import".to_owned()))
}

struct Progress<'a> {
    site: &'a Site,
    log: Warnings,
}

impl Reporter for Progress<'_> {
    fn warn(&self, text: &str) {
        self.log.warn(text);
    }

    fn progress(&self, _: &str, done: u64, total: u64) {
        *locked(&self.site.import) = Import::Running { done, total };
    }
}

/// A new vault whose export shows no time zone takes the one that came with the upload, which is the browser's.
fn import_in_zone(context: RunContext, paths: &[PathBuf], choices: Choices) -> Result<Outcome<Imported>> {
    let is_utc = |zone: &Zone| zone.name().ends_with("UTC");
    let own = choices.zone.clone().filter(|zone| !is_utc(zone));
    let outcome = import(context, paths, choices)?;
    if let Some(zone) = own.filter(|_| outcome.value.made_vault)
        && is_utc(&context.vault.config()?.zone)
    {
        settings::write(context, &[settings::Edit::set(&["timezone"], zone.name())], true)?;
    }
    Ok(outcome)
}

fn run(site: &Site, upload: &Upload, choices: Choices) -> Import {
    let progress = Progress { site, log: Warnings::default() };
    // The user knows a file by its name alone.
    let folders =
        upload.paths.iter().filter_map(|path| path.parent()).map(|folder| folder.join("").display().to_string());
    let folders: Vec<String> = folders.collect();
    let tidy = |text: String| folders.iter().fold(text, |text, folder| text.replace(folder, ""));
    let outcome = match import_in_zone(site.context(&progress), &upload.paths, choices) {
        Ok(outcome) => outcome,
        Err(cause) => return Import::Failed { cause: tidy(site.explain(&cause)) },
    };
    let intake = &outcome.value.intake;
    let damage = intake.damage.iter().take(DAMAGE).map(|(place, cause)| format!("{place}: {cause}"));
    Import::Done(Summary {
        messages: intake.records,
        new: intake.new,
        entries: outcome.totals.new_entries,
        is_first: outcome.value.made_vault,
        private: intake.private.clone(),
        skipped: intake.damage.len(),
        warnings: damage.chain(progress.log.all()).map(tidy).collect(),
    })
}
