//! The guesses as commented YAML.

use std::collections::BTreeSet;

use super::{
    Survey,
    guess::{GuessedChat, GuessedPerson},
    items::{self, Proposal},
};
use crate::{
    config::{FORMAT, Item, ItemType, Named, called},
    journal::{Journals, Studio},
    model::{
        Entry, Side,
        words::{self, count},
    },
    yaml::scalar,
};

/// A vault's first `daybook.yaml`.
pub fn starter(survey: &Survey) -> String {
    let chats = survey.chats();
    let people = survey.people(&chats);
    let owner = people.iter().find(|person| person.side == Side::Studio);
    let owner = owner.map_or("# owner: mara".to_owned(), |owner| format!("owner: {}", scalar(&owner.id)));
    let projects: BTreeSet<&String> = chats.iter().flat_map(|chat| &chat.project).collect();
    let list = |lines: Vec<String>, example: &str| {
        if lines.is_empty() { format!("  # - {example}") } else { lines.join("\n") }
    };
    format!(
        include_str!("starter.yaml"),
        format = FORMAT,
        zone = survey.zone(&people).name(),
        owner = owner,
        projects = list(projects.into_iter().map(|id| project_lines(id)).collect(), "{id: harbor, name: Harbor spot}"),
        chats = list(
            chats.iter().map(|chat| chat_line(chat, &chats)).collect(),
            "{id: harbor-client, project: harbor, audience: client}"
        ),
        people = list(people.iter().map(person_line).collect(), "{id: mara, name: Mara Ilic, side: studio}"),
    )
}

/// What the settings lack, ready to paste, if they lack anything.
pub fn suggestions(survey: &Survey, studio: &Studio, journals: &Journals) -> Option<String> {
    let (config, all_chats) = (&studio.config, survey.chats());
    let chats: Vec<&GuessedChat> = all_chats.iter().filter(|chat| studio.chat_settings(chat.key).is_none()).collect();
    let mut people = survey.people(&all_chats);
    people.retain(|p| config.person_called(&p.account.id).or(called(&config.people, &p.account.name)).is_none());
    for person in people.iter_mut().filter(|person| config.person(&person.id).is_some()) {
        person.id.clone_from(&person.account.id);
    }

    let new: BTreeSet<&String> =
        chats.iter().flat_map(|chat| &chat.project).filter(|id| config.project(id).is_none()).collect();
    let mut projects: Vec<String> = new.into_iter().map(|id| project_lines(id)).collect();
    for project in &config.projects {
        let entries = journals.entries.iter().map(|entry| &**entry).filter(|entry| !entry.is_remark());
        let entries = entries
            .filter(|entry| entry.item.as_ref().is_none_or(|item| config.item(Some(&project.id), item).is_none()));
        let entries: Vec<&Entry> = entries.filter(|entry| entry.project.as_ref() == Some(&project.id)).collect();
        let mut proposals = items::propose(&entries, &format!("{} {}", project.id, project.name()));
        let is_listed = |name: &String| called(&project.items, name).is_some();
        proposals.retain(|item| ![&item.id, &item.name].into_iter().chain(&item.aliases).any(is_listed));
        let proposals = without_short_forms(proposals, &project.items, &entries);
        if !proposals.is_empty() {
            projects.push(format!("  - id: {}\n    items:", scalar(&project.id)));
            projects.extend(proposals.iter().map(item_line));
        }
    }
    let chats = chats.iter().map(|chat| chat_line(chat, &all_chats)).collect();
    let parts = [("projects", projects), ("chats", chats), ("people", people.iter().map(person_line).collect())];
    let parts = parts.into_iter().filter(|(_, lines)| !lines.is_empty());
    let body: String = parts.map(|(key, lines)| format!("\n{key}:\n{}\n", lines.join("\n"))).collect();
    let head = "# Guesses from the last import, which rewrites this file. daybook does not act on them.\n\
                # `daybook setup` shows each with its message, and writes those that you accept to daybook.yaml.\n";
    (!body.is_empty()).then(|| format!("{head}{body}"))
}

/// "logo" is no item of its own if whoever says it mostly goes on to "logo animation".
fn without_short_forms(mut proposals: Vec<Proposal>, listed: &[Item], entries: &[&Entry]) -> Vec<Proposal> {
    let plain = |name: &str| words::split(name).join(" ");
    let times = |name: &str| entries.iter().filter(|entry| words::has_any(&entry.text, &[&plain(name)])).count();
    let is_short_for = |short: &str, long: &str| {
        plain(short) != plain(long) && words::has_any(long, &[&plain(short)]) && 3 * times(long) >= 2 * times(short)
    };
    proposals.retain(|new| !listed.iter().any(|known| is_short_for(&new.name, known.name())));
    for index in (0..proposals.len()).rev() {
        if let Some(long) = proposals.iter().position(|long| is_short_for(&proposals[index].name, &long.name)) {
            let short = proposals.remove(index);
            let long = &mut proposals[long - usize::from(long > index)];
            long.aliases.push(short.name);
            if long.r#type == ItemType::Other {
                long.r#type = short.r#type;
            }
        }
    }
    proposals
}

fn project_lines(id: &str) -> String {
    let name = words::capital(&id.replace('-', " "));
    format!("  - id: {}\n    name: {}", scalar(id), scalar(&name))
}

fn item_line(item: &Proposal) -> String {
    let aliases: Vec<String> = item.aliases.iter().map(|alias| scalar(alias)).collect();
    let aliases = if aliases.is_empty() { String::new() } else { format!(", aliases: [{}]", aliases.join(", ")) };
    let (id, name, seen) = (scalar(&item.id), scalar(&item.name), count(item.entries, "entry"));
    format!("      - {{id: {id}, name: {name}, type: {}{aliases}}}  # in {seen}", item.r#type.name())
}

fn chat_line(chat: &GuessedChat, all: &[GuessedChat]) -> String {
    let is_shared = all.iter().any(|other| other.key != chat.key && other.name == chat.name);
    let id = if is_shared || chat.name.starts_with('#') { chat.key } else { chat.name };
    let project = chat.project.as_deref().map_or("null".to_owned(), scalar);
    format!("  - {{id: {}, project: {project}, audience: {}}}", scalar(id), chat.audience.name())
}

fn person_line(person: &GuessedPerson) -> String {
    let account = person.account;
    let mut fields = vec![format!("id: {}", scalar(&person.id))];
    fields.extend((account.name != person.id).then(|| format!("name: {}", scalar(&account.name))));
    fields.push(format!("side: {}", person.side.name()));
    fields.extend(account.role.as_deref().map(|role| format!("role: {}", scalar(role))));
    let accounts = [&*account.id].into_iter().chain(person.other_accounts.iter().copied());
    let accounts: Vec<String> = accounts.filter(|id| *id != person.id).map(scalar).collect();
    fields.extend((!accounts.is_empty()).then(|| format!("accounts: [{}]", accounts.join(", "))));
    format!("  - {{{}}}", fields.join(", "))
}
