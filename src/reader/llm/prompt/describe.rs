//! People, projects, items and messages as the model is shown them.

use serde_json::{Value, json};

use crate::{
    config::{Config, Item, Named, Person, Project},
    model::{Message, words::shorten},
};

/// All that a prompt may tell of the settings.
pub fn settings(config: &Config) -> Value {
    let projects = config
        .projects
        .iter()
        .map(|one| json!([project(one), one.items.iter().map(|it| item(one, it)).collect::<Value>()]));
    json!([
        config.language,
        config.day_first(),
        config.people.iter().map(person).collect::<Value>(),
        projects.collect::<Value>()
    ])
}

pub fn person(person: &Person) -> Value {
    lean(
        json!({"id": person.id, "name": person.name(), "aliases": person.aliases, "side": person.side.unwrap_or_default(), "role": person.role}),
    )
}

pub fn project(project: &Project) -> Value {
    lean(json!({"id": project.id, "name": project.name(), "client": project.client, "agreed": project.scope}))
}

pub fn item(project: &Project, item: &Item) -> Value {
    lean(json!({"id": item.id, "name": item.name(), "aliases": item.aliases, "project": project.id}))
}

/// A message that is longer than `most` bytes keeps its start and its end, where the ask tends to be.
pub fn said(message: &Message, most: usize) -> Value {
    let text = &message.text;
    let text = match text.len() > most {
        true => {
            let (head, tail) = (text.floor_char_boundary(most / 2), text.ceil_char_boundary(text.len() - most / 2));
            format!("{} […] {}", &text[..head], &text[tail..])
        }
        false => text.clone(),
    };
    let (at, files) = (message.at.format("%H:%M").to_string(), &message.files[..message.files.len().min(8)]);
    let documents = message.attachments.iter().take(2);
    let documents: Value =
        documents.map(|one| lean(json!({"text": shorten(&one.text, most / 16), "total": one.total}))).collect();
    lean(json!({"at": at, "from": message.author, "text": text, "files": files, "documents": documents}))
}

/// One JSON object, with its parts in this order and each on a line.
pub fn input(parts: impl IntoIterator<Item = (&'static str, Value)>) -> String {
    let lines: Vec<String> = parts.into_iter().map(|(name, value)| format!("\"{name}\":{value}")).collect();
    // Local servers take `<|im_end|>` and its like for the end of the input, wherever they stand.
    format!("{{{}}}", lines.join(",\n")).replace('<', "\\u003c")
}

/// An object without its empty fields.
pub fn lean(object: Value) -> Value {
    with(json!({}), object)
}

/// An object with those of some more fields that are not empty.
pub fn with(mut object: Value, fields: Value) -> Value {
    let is_empty = |value: &Value| value.is_null() || value.as_array().is_some_and(Vec::is_empty);
    for (name, value) in fields.as_object().into_iter().flatten().filter(|(_, value)| !is_empty(value)) {
        object[name] = value.clone();
    }
    object
}
