//! Proposes settings from the chat, each with the message that shows it. `settings::write` takes those that are accepted.

mod builtin;
mod by_model;
mod clients;
mod draft;
pub mod models;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::{OpenedVault, settings::Edit};
use crate::{
    config::{Named, ReaderSettings},
    journal::Studio,
    language::{Language, Style},
    markdown::unescape,
    model::{Id, Message, Reporter, Side, add_days, words::shorten},
    reader::llm::ask::Model,
    text::digest,
    yaml,
};
use builtin::Guesses;
use draft::{Change, Draft, Part, Thing};

/// Settings are proposed from the latest messages: no more than so many, of no more than so many days.
const MOST_MESSAGES: usize = 3000;
const MOST_DAYS: i64 = 120;
const NEW_FOR_DAYS: i64 = 7;
/// In characters.
const QUOTE: usize = 100;

/// One change to the settings, which is accepted or declined as a whole.
#[derive(Serialize)]
pub struct Proposal {
    /// The same for the same change.
    pub key: String,
    /// Plain, in the studio's language.
    pub text: String,
    pub source: Option<Id>,
    /// The source's author and words.
    pub quote: Option<String>,
    pub edits: Vec<Edit>,
    /// Whether it takes someone for a client from their talk alone. Only a person who has seen it may accept it.
    pub needs_answer: bool,
}

pub struct Proposals {
    pub list: Vec<Proposal>,
    /// Why the model's proposals are left out, if they are.
    pub notes: Vec<String>,
}

struct Silent;

impl Reporter for Silent {
    fn warn(&self, _: &str) {}
    fn progress(&self, _: &str, _: u64, _: u64) {}
}

/// From the built-in guesses, which send nothing, and if asked from the configured model.
pub fn propose(opened: &OpenedVault, with_model: bool) -> Result<Proposals> {
    propose_by(opened, Some(&opened.studio.config.reader).filter(|_| with_model), &Silent)
}

/// The same with a reader that need not be in the settings yet.
pub fn propose_by(opened: &OpenedVault, reader: Option<&ReaderSettings>, reporter: &dyn Reporter) -> Result<Proposals> {
    let messages = latest_messages(opened)?;
    let mut draft = Draft::of(&opened.vault)?;
    let guesses = Guesses::of(opened, &messages)?;
    guesses.add_chats_and_people(&mut draft)?;
    let model = reader.and_then(|reader| Model::configured(reader, &opened.vault, opened.today()));
    let mut notes = Vec::new();
    let mut has_model_answered = false;
    if let Some(mut model) = model {
        if let Some(failure) = by_model::propose(&mut draft, opened, &messages, &mut model, reporter)? {
            notes.push(format!("the language model's proposals are left out, because {}", failure.in_full()));
            draft = Draft::of(&opened.vault)?;
            guesses.add_chats_and_people(&mut draft)?;
        } else {
            has_model_answered = true;
        }
    }
    if has_model_answered {
        drop_unused_projects(&mut draft, opened)?;
    } else {
        guesses.add_items(&mut draft);
        clients::add(&mut draft, opened, &messages)?;
    }
    let drafted = opened.files.studio(draft.config()?);
    let language = Language::load(&opened.vault, &opened.studio.config.language)?;
    let list = draft
        .changes
        .keys()
        .filter_map(|thing| proposal(&draft, thing, &drafted, &messages, opened, &language))
        .collect();
    language.check().map(|()| Proposals { list, notes })
}

/// The chats and people that first came up in the last week, and that the settings do not list.
pub fn newcomers(opened: &OpenedVault) -> Vec<&str> {
    let (studio, mut first_days) = (&opened.studio, BTreeMap::new());
    for entry in opened.journals.entries.iter().filter(|entry| !entry.id.is_hand() && !entry.id.is_agents()) {
        let chat = studio.chat_settings(entry.id.chat()).is_none().then_some(&entry.chat);
        let person = studio.config.person(&entry.author).is_none().then_some(&entry.author);
        for name in chat.into_iter().chain(person) {
            first_days.entry(name.as_str()).or_insert(entry.day());
        }
    }
    let since = add_days(opened.today(), -NEW_FOR_DAYS);
    first_days.into_iter().filter(|(_, day)| *day > since).map(|(name, _)| name).collect()
}

/// What people said in the chats that are read, oldest first.
pub fn latest_messages(opened: &OpenedVault) -> Result<Vec<Message>> {
    let studio = &opened.studio;
    let Some(last) = studio.directory().chats.iter().map(|chat| chat.read_to).max() else { return Ok(Vec::new()) };
    let last = opened.journals.entries.last().map_or(last, |entry| entry.at.min(last));
    let from = studio.config.zone.end_of(add_days(last.date_naive(), -MOST_DAYS));
    let mut messages = opened.archived(|archive| archive.between(from.timestamp(), i64::MAX))?;
    messages.retain(|message| {
        !message.notice && !message.bot && !message.is_own_post() && !studio.is_ignored(message.id.chat())
    });
    Ok(messages.split_off(messages.len().saturating_sub(MOST_MESSAGES)))
}

/// Those that were guessed from a chat's name, and that the model found to be none.
fn drop_unused_projects(draft: &mut Draft, opened: &OpenedVault) -> Result<()> {
    let config = draft.config()?;
    for project in &config.projects {
        let id = Some(&project.id);
        let is_used = !project.items.is_empty()
            || config.chats.iter().any(|chat| chat.project.as_ref() == id)
            || config.outputs.iter().any(|output| output.projects.contains(&project.id))
            || opened.journals.entries.iter().any(|entry| entry.id.is_hand() && entry.project.as_ref() == id);
        let thing = Thing::Unused(project.id.clone());
        if !is_used && project.client.is_none() && draft.is_open(&thing.path()) {
            draft.remove(thing);
        }
    }
    Ok(())
}

fn proposal(
    draft: &Draft,
    thing: &Thing,
    drafted: &Studio,
    messages: &[Message],
    opened: &OpenedVault,
    language: &Language,
) -> Option<Proposal> {
    let config = &drafted.config;
    let mut edits = Some(draft.edits(thing)).filter(|edits| !edits.is_empty())?;
    let (phrase, project) = match thing {
        Thing::Studio => ("studio", None),
        Thing::InProject(id, Part::Itself) => ("project", Some(id.as_str())),
        Thing::InProject(id, Part::Scope) => ("scope", Some(id.as_str())),
        Thing::InProject(id, Part::Rounds) => ("rounds", Some(id.as_str())),
        Thing::InProject(id, Part::Item(_)) => ("item", Some(id.as_str())),
        Thing::Chat(_) => ("chat", yaml::at(&draft.now, &thing.path_to("project")).and_then(|id| id.as_str())),
        Thing::Person(_) => ("person", None),
        Thing::Away(_) => ("away", None),
        Thing::Unused(_) => ("unused", None),
    };
    // A chat may be accepted without its new project.
    let is_new = |path: &[&str]| yaml::at(&draft.before, path).is_none();
    if let (Thing::Chat(_), Some(id)) = (thing, project.filter(|id| is_new(&["projects", id]))) {
        edits.push(Edit::set(&["projects", id, "id"], id));
    }
    let now = yaml::at(&draft.now, &thing.path()).or(yaml::at(&draft.before, &thing.path()))?;
    let field = |key: &str| now.get(key).filter(|value| !value.is_null());
    let id = thing.path().last().copied().unwrap_or_default();
    let away = config.person(id).into_iter().flat_map(|person| &person.away);
    let value = json!({
        "outsiders": matches!(thing, Thing::Chat(_)).then(|| outsiders_in(drafted, id, messages)),
        "is_new": is_new(&thing.path()), "project": project.map(|id| config.project_name(id)),
        "name": field("name").map_or(json!(id), |name| json!(name)), "studio": config.studio,
        "client": field("client"), "scope": field("scope"), "rounds": field("rounds_included"), "type": field("type"),
        "aliases": field("aliases"), "audience": field("audience"), "role": field("role"),
        "side": config.person(id).map(|person| person.side.unwrap_or_default()),
        "away": away.map(|away| json!({"from": away.from, "until": away.until})).collect::<Vec<_>>(),
    });
    let said = language.say(
        &format!("proposal.{phrase}"),
        tera::Value::from_serializable(&value),
        &Style::outside(opened.today()),
    );
    let &Change { source, needs_answer, .. } = draft.changes.get(thing)?;
    let quote = source.map(|message| {
        let author = opened.studio.author(message);
        let words = if message.text.is_empty() { message.files.join(", ") } else { message.text.clone() };
        format!("{}: “{}”", config.person_called(&author).map_or(author.as_str(), Named::name), shorten(&words, QUOTE))
    });
    let key = digest(json!(edits).to_string(), 12);
    Some(Proposal {
        key,
        text: unescape(&said),
        source: source.map(|message| message.id.clone()),
        quote,
        edits,
        needs_answer,
    })
}

fn outsiders_in(studio: &Studio, chat: &str, messages: &[Message]) -> BTreeSet<String> {
    let said =
        messages.iter().filter(|message| studio.chat_settings(message.id.chat()).is_some_and(|its| its.id == chat));
    let authors = said.map(|message| studio.author(message));
    let outsiders = authors.filter(|author| studio.config.side(author).is_some_and(|side| side != Side::Studio));
    outsiders.map(|author| studio.config.person_name(&author).to_owned()).collect()
}
