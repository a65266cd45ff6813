//! The settings as they would be if every proposal were accepted. It never changes what a person has typed or accepted.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use serde_yaml::Value;

use crate::{
    config::{self, Config},
    model::Message,
    text,
    vault::Vault,
    yaml::{self, Edit},
};

/// How the first `daybook.yaml` says that nobody typed it.
const GUESSED: &str = "The first values are guesses";

/// What one proposal is about. They are listed in this order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Thing {
    Studio,
    InProject(String, Part),
    Chat(String),
    Person(String),
    Away(String),
    /// A guessed project that nothing belongs to any more.
    Unused(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Itself,
    Scope,
    Rounds,
    Item(String),
}

/// What the draft has changed about one thing.
#[derive(Default)]
pub struct Change<'m> {
    pub keys: Vec<String>,
    /// The message that shows it.
    pub source: Option<&'m Message>,
    /// See [`super::Proposal::needs_answer`].
    pub needs_answer: bool,
}

pub struct Draft<'m> {
    pub before: Value,
    pub now: Value,
    /// The vault's first settings, if they were guessed.
    guessed: Value,
    pub changes: BTreeMap<Thing, Change<'m>>,
}

impl Thing {
    /// Of the map that holds its keys.
    pub fn path(&self) -> Vec<&str> {
        match self {
            Thing::Studio => Vec::new(),
            Thing::InProject(project, Part::Item(id)) => vec!["projects", project, "items", id],
            Thing::InProject(id, _) | Thing::Unused(id) => vec!["projects", id],
            Thing::Chat(id) => vec!["chats", id],
            Thing::Person(id) | Thing::Away(id) => vec!["people", id],
        }
    }

    /// Of one of its keys.
    pub fn path_to<'a>(&'a self, key: &'a str) -> Vec<&'a str> {
        [self.path(), vec![key]].concat()
    }
}

impl<'m> Draft<'m> {
    pub fn of(vault: &Vault) -> Result<Draft<'m>> {
        let before = yaml::value_of(&text::read(&vault.path(config::FILE))?)?;
        let guessed =
            first_settings(vault).filter(|text| text.contains(GUESSED)).and_then(|text| yaml::value_of(&text).ok());
        Ok(Draft { now: before.clone(), before, guessed: guessed.unwrap_or_default(), changes: BTreeMap::new() })
    }

    pub fn config(&self) -> Result<Config> {
        Ok(Config::parse(&serde_yaml::to_string(&self.now)?)?)
    }

    /// Whether nobody has chosen what stands at this path.
    pub fn is_open(&self, path: &[&str]) -> bool {
        let before = yaml::at(&self.before, path);
        before.is_none() || before == yaml::at(&self.guessed, path)
    }

    pub fn set(&mut self, thing: &Thing, key: &str, value: impl Serialize, source: Option<&'m Message>) {
        if self.is_open(&thing.path_to(key)) {
            self.put(thing, key, value, source);
        }
    }

    /// Adds to a list, in which one value may stand without brackets.
    pub fn extend(&mut self, thing: &Thing, key: &str, more: Vec<String>, source: Option<&'m Message>) {
        let mut list = match yaml::at(&self.now, &thing.path_to(key)) {
            Some(Value::Sequence(list)) => list.clone(),
            one => one.filter(|one| !one.is_null()).cloned().into_iter().collect(),
        };
        let had = list.len();
        for new in more {
            if !list.iter().filter_map(Value::as_str).any(|known| known.to_lowercase() == new.to_lowercase()) {
                list.push(new.into());
            }
        }
        if list.len() > had {
            self.put(thing, key, list, source);
        }
    }

    pub fn remove(&mut self, thing: Thing) {
        _ = Edit::remove(&thing.path()).apply(&mut self.now);
        self.changes.retain(|other, _| other.path() != thing.path());
        if yaml::at(&self.before, &thing.path()).is_some() {
            self.changes.insert(thing, Change::default());
        }
    }

    fn put(&mut self, thing: &Thing, key: &str, value: impl Serialize, source: Option<&'m Message>) {
        let (path, edit) = (thing.path_to(key), Edit::set(&thing.path_to(key), value));
        if yaml::at(&self.now, &path) != edit.value.as_ref() && edit.apply(&mut self.now).is_ok() {
            let change = self.changes.entry(thing.clone()).or_default();
            change.source = source.or(change.source);
            if !change.keys.iter().any(|known| known == key) {
                change.keys.push(key.to_owned());
            }
        }
    }

    /// The keys of a thing that differ from the file's.
    pub fn edits(&self, thing: &Thing) -> Vec<Edit> {
        if let Thing::Unused(_) = thing {
            return vec![Edit::remove(&thing.path())];
        }
        let paths = self.changes.get(thing).into_iter().flat_map(|change| &change.keys).map(|key| thing.path_to(key));
        let changed = paths.filter(|path| yaml::at(&self.now, path) != yaml::at(&self.before, path));
        changed.map(|path| Edit::set(&path, yaml::at(&self.now, &path))).collect()
    }
}

fn first_settings(vault: &Vault) -> Option<String> {
    let git = vault.git().ok()??;
    let added = git.try_run(&["log", "--diff-filter=A", "--format=%H", "--", config::FILE]).ok()??;
    git.file_at(added.lines().next()?, config::FILE).ok()?
}
