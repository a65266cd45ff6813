//! Writes an incident review.

use anyhow::{Result, bail, ensure};

use super::{
    OpenedVault,
    client_filter::{self, ClientFilter},
    find_item, find_project,
    prose::Author,
};
use crate::{
    journal::{Journals, Studio},
    language::Language,
    ledger::{View, assess::review::Review},
    markdown::Document,
    model::{
        Audience, By, Date, Time,
        words::{count, slug},
    },
    pass::{self, Outcome, Pass, RunContext, Scope},
    report::{
        Page, Templates,
        review::{self, Quoted, standalone},
    },
    vault::{MEMORY, Vault},
};

#[derive(Default)]
pub struct Request {
    pub project: String,
    pub item: Option<String>,
    pub since: Option<Date>,
    pub until: Option<Date>,
    pub audience: Audience,
}

impl Request {
    pub fn is_backwards(&self) -> bool {
        self.since.zip(self.until).is_some_and(|(since, until)| since > until)
    }
}

pub struct Written {
    /// From the vault's root.
    pub path: String,
    pub json: serde_json::Value,
    pub document: Document,
    /// For the producer alone: the chats that a client's review drew on, and what it left out.
    pub drew_on: Vec<String>,
    /// An SVG element, or empty.
    pub timeline: String,
    /// The messages that it cites, as its audience may see them.
    pub quoted: Quoted,
    pub language: Language,
}

impl Written {
    /// As one file, with a picture of the timeline.
    pub fn html(&self) -> String {
        standalone(&self.document, &self.timeline, &self.quoted, &self.language)
    }
}

pub fn write(context: RunContext, request: &Request) -> Result<Outcome<Written>> {
    find_project(&context.vault.config()?, &request.project)?;
    ensure!(!request.is_backwards(), "--since is after --until; swap them");
    pass::run(context, Scope::Report, "Incident review", |pass| {
        pass.read(false)?;
        let mut author = Author::asking(context.vault, &pass.studio().config, pass.files(), pass.now());
        let mut written =
            compose_from(pass.journals(), pass.studio(), pass.now(), context.vault, request, &mut author)?;
        author.finish().keep_in(pass);
        // With whatever a person has added to it.
        let merged = pass.files().merged(&written.path, written.document.clone(), &[]);
        if request.audience == Audience::Client {
            set_typed_aside(pass, &written, &merged);
        } else {
            written.document = merged;
        }
        pass.put(&written.path, written.document.clone());
        Ok(written)
    })
}

/// An account of days that have not come would pass for one of a quiet time.
pub(super) fn refuse_future(since: Option<Date>, now: Time) -> Result<()> {
    let today = now.date_naive();
    match since {
        Some(day) if day > today => bail!("{day} has not come yet; start from {today} or an earlier day"),
        _ => Ok(()),
    }
}

/// Whatever was typed into a client's review goes to an internal file beside it.
fn set_typed_aside(pass: &mut Pass, review: &Written, merged: &Document) {
    let is_rendered = |line: &&str| {
        line.starts_with("drawing:")
            || line.starts_with("typed:")
            || review.document.front.lines().any(|own| own == *line)
    };
    let front = merged.front.lines().filter(|line| !is_rendered(line));
    let body = merged.lines.iter().filter(|line| line.typed || !line.typed_cells.is_empty());
    let typed: Vec<&str> = front.chain(body.map(|line| line.text.as_str())).collect();
    if typed.iter().all(|line| line.trim().is_empty()) {
        return;
    }
    let stem = review.path.trim_end_matches("-client.md");
    let mut paths = (1..).map(|nth| format!("{stem}-typed-{nth}.md"));
    let Some(path) = paths.find(|path| pass.files().get(path).is_none()) else { return };
    let text = format!(
        "# Typed into a client's review\n\n> **Internal.** These lines were taken out of the client's copy.\n\n{}\n",
        typed.join("\n").trim_matches('\n')
    );
    pass.put(&path, Document::parse(&text));
    pass.context().reporter.warn(&format!(
        "what was typed into {} is now in {path}; to tell the client something, use `daybook release ID \"your words\"`",
        review.path
    ));
}

/// The review, not in the vault.
pub fn compose(opened: &OpenedVault, request: &Request) -> Result<Written> {
    let journals = client_filter::with_edits_as_fixes(opened)?;
    compose_from(&journals, &opened.studio, opened.now, &opened.vault, request, &mut Author::quiet(&opened.files))
}

fn compose_from(
    journals: &Journals,
    studio: &Studio,
    now: Time,
    vault: &Vault,
    request: &Request,
    author: &mut Author,
) -> Result<Written> {
    let config = &studio.config;
    let project = find_project(config, &request.project)?;
    let item = request.item.as_deref().map(|name| find_item(config, journals, Some(&project.id), name)).transpose()?;
    refuse_future(request.since, now)?;
    let moment = request.until.map_or(now, |until| config.zone.end_of(until).min(now));
    let parts = [
        Some(moment.date_naive().to_string()),
        item.as_deref().map(slug),
        request.since.map(|since| format!("since-{since}")),
        (request.audience == Audience::Client).then(|| "client".to_owned()),
    ];
    let path =
        format!("{MEMORY}/{}/incidents/{}.md", project.id, parts.into_iter().flatten().collect::<Vec<_>>().join("-"));

    let mut coverage = journals.coverage(studio);
    let mut entries = journals.listing_where(studio, |entry| entry.project.as_ref() == Some(&project.id));
    let (mut released, mut drew_on) = (Vec::new(), Vec::new());
    let ledger = match request.audience {
        Audience::Internal => journals.ledger(studio, moment),
        Audience::Client => {
            let filter = ClientFilter::new(studio, journals, project, &mut coverage)?;
            let unsure = entries.iter().filter(|entry| !entry.sure && entry.audience == Audience::Client).count();
            entries = entries
                .into_iter()
                .filter(|entry| !entry.id.is_hand())
                .filter_map(|entry| filter.entry(entry))
                .collect();
            // A move is no part of what the message said.
            entries
                .iter_mut()
                .filter(|entry| entry.by == By::Hand)
                .for_each(|entry| entry.due = journals.entry(&entry.id).and_then(|said| said.due));
            entries.retain(|entry| entry.sure && !entry.is_remark());
            (released, drew_on) = (filter.released(), filter.account());
            if unsure > 0 {
                let left_out = count(unsure, "unsure entry");
                drew_on.push(format!(
                    "It leaves out {left_out} of those chats; `daybook review` confirms or corrects each."
                ));
            }
            filter.ledger(moment)
        }
        Audience::Vendor => bail!("a review is internal or for the client"),
    };
    let view = View::new(&ledger, &coverage, moment);
    let is_for_client = request.audience == Audience::Client;
    let templates =
        Templates::load(vault, project.language.as_ref().filter(|_| is_for_client).unwrap_or(&config.language))?;
    let language = templates.language.clone();
    let page = if is_for_client { Page::outside(view, &language) } else { Page::at(view, &language, &path) }.lasting();
    let review = Review {
        view,
        project,
        threads: ledger.threads.iter().filter(|thread| thread.project() == Some(&project.id)).collect(),
        item: item.as_deref(),
        since: request.since,
        audience: request.audience,
        entries,
        released,
    };
    let timeline = review::timeline(&page, &review);
    let mut document = review::render(&templates, &page, &review)?;
    author.open(&page, &mut document);
    let mut json = serde_json::to_value(review.json())?;
    json["path"] = path.clone().into();
    let quoted = Quoted::of(&page, &document);
    Ok(Written { path, json, document, drew_on, timeline, quoted, language })
}
