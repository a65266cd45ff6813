//! Puts the built-in guesses into a draft: the chats, people and items that the settings lack.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_yaml::Value;

use super::draft::{Draft, Part, Thing};
use crate::{
    action::OpenedVault,
    import::setup::{self, Survey},
    model::{Audience, Message, Side, words},
    text,
    vault::layout::SUGGESTIONS,
    yaml,
};

/// What an import's guesses make of the latest messages.
pub struct Guesses<'a, 'm> {
    opened: &'a OpenedVault,
    messages: &'m [Message],
    found: Value,
    /// An import knew more, such as who is a guest, so its guess about the same thing is the better one.
    of_last_import: Value,
}

impl<'a, 'm> Guesses<'a, 'm> {
    pub fn of(opened: &'a OpenedVault, messages: &'m [Message]) -> Result<Guesses<'a, 'm>> {
        let survey = Survey::of(&opened.studio, messages);
        let found = yaml::value_of(&setup::suggestions(&survey, &opened.studio, &opened.journals).unwrap_or_default())?;
        let of_last_import = text::read(&opened.vault.path(SUGGESTIONS)).and_then(|text| yaml::value_of(&text));
        Ok(Guesses { opened, messages, found, of_last_import: of_last_import.unwrap_or_default() })
    }

    pub fn add_chats_and_people(&self, draft: &mut Draft<'m>) -> Result<()> {
        let studio = &self.opened.studio;
        for (id, _) in members(&self.found["projects"]) {
            self.copy(draft, &Thing::InProject(id.to_owned(), Part::Itself), &["name"], None);
        }
        for (id, _) in members(&self.found["chats"]) {
            let is_in_it = |message: &&Message| [message.id.chat(), studio.chat_name(message.id.chat())].contains(&id);
            self.copy(
                draft,
                &Thing::Chat(id.to_owned()),
                &["project", "audience"],
                self.messages.iter().find(is_in_it),
            );
        }
        let drafted = self.opened.files.studio(draft.config()?);
        for (id, person) in members(&self.found["people"]) {
            let accounts = person["accounts"].as_sequence().into_iter().flatten().filter_map(Value::as_str);
            let accounts: Vec<&str> = accounts.chain([id]).collect();
            let theirs = || self.messages.iter().filter(|message| accounts.contains(&&*message.account));
            let thing = Thing::Person(id.to_owned());
            self.copy(draft, &thing, &["name", "side", "role", "accounts"], theirs().next());
            // The guess knows the chats by their names alone, and the settings know better.
            let chats = theirs().filter_map(|message| drafted.chat_settings(message.id.chat()));
            let sides: BTreeSet<_> = chats.map(|chat| chat.audience.counterpart()).collect();
            let has_internal = drafted.config.chats.iter().any(|chat| chat.audience == Audience::Internal);
            if let Some(side) = sides.first().filter(|side| sides.len() == 1 && has_internal && **side != Side::Studio)
            {
                draft.set(&thing, "side", side.name(), None);
            }
            // Where the clients' chats are known, an outsider who speaks in none of them is more likely a supplier.
            let is_client =
                yaml::at(&draft.now, &thing.path_to("side")).is_some_and(|side| side == Side::Client.name());
            let has_clients = drafted.config.chats.iter().any(|chat| chat.audience == Audience::Client);
            if is_client && has_clients && !sides.contains(&Side::Client) {
                draft.set(&thing, "side", Side::Vendor.name(), None);
            }
        }
        Ok(())
    }

    pub fn add_items(&self, draft: &mut Draft<'m>) {
        for (project, found) in members(&self.found["projects"]) {
            for (id, item) in members(&found["items"]) {
                let name = words::split(item["name"].as_str().unwrap_or(id)).join(" ");
                let names_it = |message: &&Message| {
                    words::has_any(&format!("{} {}", message.text, message.files.join(" ")), &[&name])
                };
                let thing = Thing::InProject(project.to_owned(), Part::Item(id.to_owned()));
                let is_about_project = |message: &&Message| {
                    let chat = self.opened.studio.chat_settings(message.id.chat());
                    chat.and_then(|chat| chat.project.as_deref()).is_none_or(|own| own == project)
                };
                let source = self.messages.iter().filter(is_about_project).find(names_it);
                self.copy(draft, &thing, &["name", "type", "aliases"], source);
            }
        }
    }

    fn copy(&self, draft: &mut Draft<'m>, thing: &Thing, keys: &[&str], source: Option<&'m Message>) {
        for key in keys {
            let is_about_guests = ["audience", "side", "role"].contains(key);
            let known = yaml::at(&self.of_last_import, &thing.path_to(key))
                .filter(|value| is_about_guests && value.is_string());
            if let Some(value) = known.or(yaml::at(&self.found, &thing.path_to(key))) {
                draft.set(thing, key, value, source);
            }
        }
    }
}

fn members(list: &Value) -> impl Iterator<Item = (&str, &Value)> {
    list.as_sequence().into_iter().flatten().filter_map(|member| Some((member["id"].as_str()?, member)))
}
