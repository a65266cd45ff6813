//! A status update for a project's client.

use anyhow::Result;
use serde::Serialize;

use super::{
    OpenedVault,
    client_filter::{self, ClientFilter},
    incident::refuse_future,
    prose::{Author, Genre, cited_line, with_opening},
};
use crate::{
    config::{Named, Project},
    ledger::{
        View,
        assess::{Cited, Sources},
    },
    model::{Date, Id},
    report::{Page, Templates, update},
};

#[derive(Serialize)]
pub struct Written {
    pub project: String,
    /// Markdown.
    pub text: String,
    /// The same without the letter that a language model wrote.
    #[serde(skip)]
    pub lists: String,
    /// The messages that its lines rest on.
    pub sources: Vec<Id>,
    /// For the producer alone: the chats that it drew on.
    #[serde(skip)]
    pub drew_on: Vec<String>,
}

/// With the letter that is kept for it, if there is one.
pub fn write(opened: &OpenedVault, templates: &Templates, project: &Project, since: Option<Date>) -> Result<Written> {
    write_by(&mut Author::quiet(&opened.files), opened, templates, project, since)
}

pub(super) fn write_by(
    author: &mut Author,
    opened: &OpenedVault,
    templates: &Templates,
    project: &Project,
    since: Option<Date>,
) -> Result<Written> {
    refuse_future(since, opened.now)?;
    let journals = client_filter::with_edits_as_fixes(opened)?;
    let mut coverage = journals.coverage(&opened.studio);
    let filter = ClientFilter::new(&opened.studio, &journals, project, &mut coverage)?;
    let ledger = filter.ledger(opened.now);
    let page = Page::outside(View::new(&ledger, &coverage, opened.now), &templates.language);
    let (lists, sources) = update::write(templates, &page, project, since)?;
    let sentences = author.write(&page, Genre::Letter, || update::cited(&page, project, since));
    let text = with_opening(&lists, &letter(&page, sentences));
    Ok(Written { project: project.id.clone(), text, lists, sources, drew_on: filter.account() })
}

fn letter(page: &Page, sentences: Vec<Cited<String>>) -> Vec<String> {
    if sentences.is_empty() {
        return Vec::new();
    }
    let line = |sentence: Cited<String>| match update::is_linked(&sentence) {
        true => cited_line(page, &sentence),
        false => cited_line(page, &Sources::default().cite(sentence.value)),
    };
    let config = page.config();
    let sender = config.person(config.owner_id()).map(Named::name).or(config.studio.as_deref());
    let body = sentences.into_iter().map(line).collect::<Vec<_>>().join(" ");
    vec![[page.word("prose.greeting"), body, page.say("prose.closing", sender)].join("\n\n")]
}
