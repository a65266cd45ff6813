//! Writes an incident review.

use anyhow::{Result, bail, ensure};

use super::{find_item, find_project, shared::Shared};
use crate::{
    ledger::View,
    model::{Act, Audience, By, Correction, Date, Entry, Id, Time, words::slug},
    pass::{self, Outcome, Scope, Setting},
    report::{
        Page, Templates,
        review::{Review, standalone},
    },
    vault::{Book, Document, MEMORY, Studio},
};

#[derive(Default)]
pub struct Request {
    pub project: String,
    pub item: Option<String>,
    pub since: Option<Date>,
    pub until: Option<Date>,
    pub audience: Audience,
}

pub struct Written {
    /// From the vault's root.
    pub path: String,
    pub json: serde_json::Value,
    pub document: Document,
    timeline: String,
}

impl Written {
    /// As one file, with a picture of the timeline.
    pub fn html(&self) -> String {
        standalone(&self.document, &self.timeline)
    }
}

pub fn write(setting: Setting, request: &Request) -> Result<Outcome<Written>> {
    find_project(&setting.vault.config()?, &request.project)?;
    ensure!(
        request.since.zip(request.until).is_none_or(|(since, until)| since <= until),
        "--since is after --until; swap them"
    );
    pass::run(setting, Scope::Report, "Incident review", |pass| {
        pass.read(false)?;
        let mut written = compose(&pass.book, &pass.studio, pass.now, &pass.templates, request)?;
        // With whatever a person has added to it.
        written.document = pass.files.merged(&written.path, written.document, &[]);
        pass.files.put(&written.path, written.document.clone());
        Ok(written)
    })
}

/// The review, not yet in the vault.
pub fn compose(book: &Book, studio: &Studio, now: Time, templates: &Templates, request: &Request) -> Result<Written> {
    let config = &studio.config;
    let project = find_project(config, &request.project)?;
    let item = request.item.as_deref().map(|name| find_item(config, book, Some(&project.id), name)).transpose()?;
    let moment = request.until.map_or(now, |until| config.zone.end_of(until).min(now));
    let parts = [
        Some(moment.date_naive().to_string()),
        item.as_deref().map(slug),
        request.since.map(|since| format!("since-{since}")),
        (request.audience == Audience::Client).then(|| "client".to_owned()),
    ];
    let path =
        format!("{MEMORY}/{}/incidents/{}.md", project.id, parts.into_iter().flatten().collect::<Vec<_>>().join("-"));

    let mut coverage = book.coverage(studio);
    let mut entries = book.listing_where(studio, |entry| entry.project.as_ref() == Some(&project.id));
    let (ledger, released) = match request.audience {
        Audience::Internal => (book.ledger(studio, moment), Vec::new()),
        Audience::Client => {
            let shared = Shared::new(studio, project, &mut coverage)?;
            entries = entries
                .into_iter()
                .filter(|entry| !entry.id.is_hand())
                .filter_map(|entry| shared.entry(entry))
                .collect();
            entries.retain(|entry| entry.sure && !entry.is_remark());
            (shared.ledger(book, moment), released(book, studio))
        }
        Audience::Vendor => bail!("a review is internal or for the client"),
    };
    let view = View::new(&ledger, &coverage, moment);
    let page = if request.audience == Audience::Client { Page::outside(view) } else { Page::at(view, &path) };
    let page = page.lasting();
    let review = Review {
        page,
        project,
        threads: ledger.threads.iter().filter(|thread| thread.project() == Some(&project.id)).collect(),
        item: item.as_deref(),
        since: request.since,
        audience: request.audience,
        entries,
        released,
    };
    let (document, mut json) = (review.draw(templates)?, serde_json::to_value(review.json())?);
    json["path"] = path.clone().into();
    Ok(Written { path, json, document, timeline: review.timeline() })
}

/// Each released entry's time, project and item, with the releaser's words and nothing else of it.
fn released(book: &Book, studio: &Studio) -> Vec<Entry> {
    let releases = book.corrections.iter().filter(|correction| correction.act == Act::Release);
    let latest: std::collections::BTreeMap<&Id, &Correction> =
        releases.map(|release| (&release.target, release)).collect();
    let entry = |release: &Correction| {
        let Entry { at, project, item, .. } = Entry::clone(book.entry(&release.target)?);
        let Correction { id, author, text, .. } = release.clone();
        let mut entry = Entry { id, at, author, project, item, text, by: By::Hand, sure: true, ..Entry::default() };
        studio.settle(&mut entry);
        Some(entry)
    };
    latest.into_values().filter_map(entry).collect()
}
