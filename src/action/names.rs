//! Finds what someone means by a name or the ending of an ID.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};

use super::OpenedVault;
use crate::{
    config::{Config, Named, Project, called},
    journal::{Journals, Studio},
    model::{ChatRecord, Id, Mistake, words::nearest},
    vault::archive::Archive,
};

/// The one ID with this ending. A message's whole key wins over a longer key that ends the same.
pub fn find_id(ending: &str, journals: &Journals, archive: &Archive) -> Result<Id> {
    let corrections = journals.corrections.iter().flat_map(|correction| [&correction.id, &correction.target]);
    let written = journals.entries.iter().map(|entry| &entry.id).chain(corrections);
    let mut fits: BTreeSet<Id> = written.filter(|id| id.as_str().ends_with(ending)).cloned().collect();
    // The journals can do without the archive.
    fits.extend(archive.ids_ending(ending).unwrap_or_default());
    let is_whole = |id: &Id| id.as_str() == ending || (id.key() == ending && !id.is_hand());
    if fits.iter().any(is_whole) {
        fits.retain(is_whole);
    }
    let named: Vec<&str> = fits.iter().take(4).map(Id::as_str).collect();
    match fits.first() {
        Some(id) if fits.len() == 1 && !ending.is_empty() => Ok(id.clone()),
        Some(_) => {
            bail!("`{ending}` is the ending of {} IDs, such as {}; give more of it", fits.len(), named.join(", "))
        }
        None => bail!(Mistake::UnknownId { ending: ending.to_owned() }),
    }
}

pub fn find_project<'c>(config: &'c Config, name: &str) -> Result<&'c Project> {
    let ids = config.projects.iter().map(Named::id);
    called(&config.projects, name)
        .with_context(|| format!("there is no project `{name}`; {}", hint(name, ids, "projects")))
}

/// The id of someone who is listed, else the name of someone who has an entry or a message.
pub fn find_person(opened: &OpenedVault, name: &str) -> Result<String> {
    let studio = &opened.studio;
    if let Some(person) = studio.config.person_called(name) {
        return Ok(person.id.clone());
    }
    let mut named = opened.journals.entries.iter().flat_map(|entry| [&entry.author].into_iter().chain(&entry.to));
    if let Some(known) = named.find(|known| known.eq_ignore_ascii_case(name)) {
        return Ok(known.clone());
    }
    let messages = opened.archived(|archive| archive.between(i64::MIN, i64::MAX))?;
    let author = messages.iter().map(|message| studio.author(message)).find(|known| known.eq_ignore_ascii_case(name));
    let ids = studio.config.people.iter().map(Named::id);
    author.with_context(|| format!("nobody is called `{name}`; {}", hint(name, ids, "people")))
}

/// The id of an item that the settings list or an entry names.
pub fn find_item(config: &Config, journals: &Journals, project: Option<&str>, name: &str) -> Result<String> {
    let is_within = |of: Option<&str>| project.is_none() || of == project;
    let listed =
        config.item_called(project, name).filter(|(of, _)| is_within(Some(of.id()))).map(|(_, item)| item.id());
    let mut within = journals.entries.iter().filter(|entry| is_within(entry.project.as_deref()));
    let named = within.any(|entry| entry.is_about(name));
    let ids = config.projects.iter().filter(|of| is_within(Some(of.id()))).flat_map(|of| &of.items).map(Named::id);
    let found = listed.or(named.then_some(name)).map(str::to_owned);
    found.with_context(|| format!("there is no item `{name}`; {}", hint(name, ids, "items")))
}

fn hint<'a>(typed: &str, ids: impl Iterator<Item = &'a str> + Clone, key: &str) -> String {
    match (nearest(typed, ids.clone()), ids.take(30).collect::<Vec<_>>().join(", ")) {
        (Some(near), _) => format!("did you mean `{near}`?"),
        (None, all) if all.is_empty() => format!("list it under `{key}` in daybook.yaml"),
        (None, all) => format!("daybook.yaml lists {all}"),
    }
}

/// The chat with this name, former name or key.
pub fn find_chat<'s>(studio: &'s Studio, name: &str) -> Result<&'s ChatRecord> {
    let is_it = |chat: &&ChatRecord| chat.spellings().any(|known| known == name.trim_start_matches('#'));
    let chat = studio.directory().chats.iter().find(is_it);
    chat.with_context(|| format!("there is no chat `{name}`; memory/_all/directory.md lists them"))
}
