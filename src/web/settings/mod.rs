//! The settings that describe a studio, as one form. Those that start a program, send text or name a secret are not in it.

mod edits;
mod pasted;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{
    Request, Response, Site,
    exchange::message_address,
    flash::{Flash, Undo, Warnings},
    locked,
    render::Frame,
};
use crate::{
    action::{OpenedVault, settings, setup},
    config::{self, Away, Chat, Config, ItemType, Named, Person, Project},
    journal::Studio,
    language::SHIPPED,
    model::{Date, Mistake},
    text, yaml,
};

const ITEM_TYPES: [ItemType; 5] =
    [ItemType::Other, ItemType::Video, ItemType::Model, ItemType::Image, ItemType::Document];

/// What the form shows for a chat's readers.
fn readers(chat: &Chat) -> Value {
    if chat.ignore { "ignored".into() } else { json!(chat.audience) }
}

/// Those that the settings list, and then those that have been read and are not listed, each with its name.
fn chats(studio: &Studio) -> Vec<(Chat, String)> {
    let read = &studio.directory().chats;
    let listed = studio.config.chats.iter().map(|chat| {
        let own = read.iter().find(|one| studio.settings_for(one).is_some_and(|its| its.id == chat.id));
        (chat.clone(), own.map_or(&chat.id, |own| &own.name).clone())
    });
    let unlisted = read.iter().filter(|one| studio.settings_for(one).is_none());
    listed.chain(unlisted.map(|one| (Chat { id: one.key.clone(), ..Chat::default() }, one.name.clone()))).collect()
}

/// The one that is under way or comes next. The form leaves the others as they are.
fn absence(person: &Person, today: Date) -> Option<Away> {
    person.away.iter().copied().filter(|away| away.until >= today).min_by_key(|away| away.from)
}

/// The form's fields are numbered, so it fits only the settings and the chats that it was drawn from.
fn seen(opened: &OpenedVault) -> Result<String> {
    let ids: Vec<String> = chats(&opened.studio).into_iter().map(|(chat, _)| chat.id).collect();
    Ok(text::digest(format!("{}{ids:?}", text::read(&opened.vault.path(config::FILE))?), 12))
}

/// A POST also asks the language model for proposals.
pub fn page(site: &Site, request: &Request) -> Result<Response> {
    let opened = site.open()?;
    let config = &opened.studio.config;
    let project = |project: &Project| {
        let items = project
            .items
            .iter()
            .map(|item| json!({"name": item.name(), "type": item.r#type.name(), "aliases": item.aliases.join(", ")}));
        json!({
            "id": project.id, "name": project.name(), "client": project.client, "rounds": project.rounds_included,
            "scope": project.scope.join("\n"), "items": items.collect::<Vec<_>>(),
        })
    };
    let person = |person: &Person| {
        let away = absence(person, opened.today());
        json!({
            "id": person.id, "name": person.name(), "side": person.side.unwrap_or_default().name(), "role": person.role,
            "from": away.map(|away| away.from), "until": away.map(|away| away.until),
        })
    };
    let chat = |(chat, name): &(Chat, String)| json!({"name": name, "project": chat.project, "readers": readers(chat)});
    let with_model = request.is_post;
    let proposals = setup::propose(&opened, with_model)?;
    let proposal = |one: &setup::Proposal| json!({"key": one.key, "text": one.text, "quote": one.quote, "address": one.source.as_ref().map(message_address)});
    let mut languages: Vec<&str> = SHIPPED.map(|(code, _)| code).into();
    if !languages.contains(&config.language.as_str()) {
        languages.push(&config.language);
    }
    let variables = json!({
        "seen": seen(&opened)?,
        "is_first": request.field("first").is_some(),
        "studio": {
            "name": config.studio, "timezone": config.zone.name(), "language": config.language, "owner": config.owner_id(),
            "silence_days": config.silence_days, "approaching_days": config.approaching_days,
        },
        "proposals": proposals.list.iter().map(proposal).collect::<Vec<_>>(),
        "notes": proposals.notes,
        "with_model": with_model,
        "has_model": config.reader.is_model(),
        "languages": languages,
        "types": ITEM_TYPES.map(ItemType::name),
        "projects": config.projects.iter().map(project).collect::<Vec<_>>(),
        "chats": chats(&opened.studio).iter().map(chat).collect::<Vec<_>>(),
        "people": config.people.iter().map(person).collect::<Vec<_>>(),
    });
    site.titled(request, Frame { name: "settings", title: "site.settings.title", nav: "/settings" }, variables)
}

pub fn save(site: &Site, request: &Request) -> Result<Response> {
    let _turn = locked(&site.writing);
    let log = Warnings::default();
    let opened = site.open()?;
    ensure!(request.needed("seen")? == seen(&opened)?, site.say(&site.language()?, "site.settings.stale", ()));
    let keys = request.all("accept");
    let mut edits = Vec::new();
    if !keys.is_empty() {
        let proposals = setup::propose(&opened, request.field("with_model").is_some())?.list.into_iter();
        edits.extend(proposals.filter(|one| keys.contains(&one.key.as_str())).flat_map(|one| one.edits));
    }
    let path = site.vault.path(config::FILE);
    let accepted = Config::read(&path, &yaml::edit(&text::read(&path)?, &edits)?)?;
    let changes = edits::of(request, &opened, &accepted)?;
    let must_reread = changes.bears_on_reading || !edits.is_empty();
    // What was typed outranks what was proposed.
    edits.extend(changes.edits);
    let mut undo = None;
    if !edits.is_empty() {
        let change = settings::write(site.context(&log), &edits, must_reread)?.value;
        undo = Some(Undo { address: "/settings", fields: vec![("undo", change.digest())] });
        *locked(&site.last_settings) = Some(change);
    }
    let text = site.say(&site.language()?, "site.settings.saved", edits.len());
    Ok(site.go_back(request, "/settings", Flash { text, undo, warnings: log.all() }))
}

/// The old file stays on the server, since a browser may not write all that it can hold.
pub fn undo(site: &Site, request: &Request) -> Result<Response> {
    let _turn = locked(&site.writing);
    let log = Warnings::default();
    let last = locked(&site.last_settings);
    let change = last.as_ref().filter(|change| request.field("undo") == Some(&change.digest()));
    settings::take_back(site.context(&log), change.context(Mistake::SettingsChanged)?)?;
    let text = site.say(&site.language()?, "site.did.undo", ());
    Ok(site.go_back(request, "/settings", Flash { text, undo: None, warnings: log.all() }))
}
