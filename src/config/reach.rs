//! The settings that reach outside the vault: they start a program, read a file, or say where secrets and chat text go.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Component, Path},
    slice,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{Config, Output, ReaderSettings, SourceSettings, or_empty};

const READER: &str = "reader";
const SOURCE: &str = "source ";
const OUTPUT: &str = "output ";
const FILE: &str = "file ";

/// The keys that are set in one setting. A setting that is a single key has just that one.
pub type Fields = BTreeMap<String, Value>;

/// Those settings by name: `reader`, `source NAME`, `output NAME`, or a key such as `remote`. A file in git that one of
/// them names, such as a script, is `file PATH`. They are stored under these names.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Reach(pub BTreeMap<String, Fields>);

/// A setting that came through git and has not been accepted on this machine.
#[derive(Clone, Debug, Serialize)]
pub struct Unaccepted {
    pub name: String,
    /// What is in force meanwhile.
    pub accepted: Option<Fields>,
    pub new: Fields,
}

/// The part of `daybook.yaml` that a [`Reach`] is made from.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Keys {
    #[serde(deserialize_with = "or_empty")]
    reader: ReaderSettings,
    #[serde(deserialize_with = "or_empty")]
    sources: Vec<SourceSettings>,
    #[serde(deserialize_with = "or_empty")]
    outputs: Vec<Output>,
    remote: Option<String>,
    search_model: Option<String>,
    ping_url_env: Option<String>,
    ping_url_file: Option<String>,
}

impl Reach {
    /// Of an earlier version of the file, whatever mistakes it has besides.
    pub fn parse(source: &str, vault: &Path) -> Option<Reach> {
        let keys = serde_yaml::from_str::<Option<Keys>>(source).or_else(|_| serde_json::from_str(source)).ok()?;
        Some(Reach::of(keys.unwrap_or_default(), vault))
    }

    fn of(keys: Keys, vault: &Path) -> Reach {
        let mut all = BTreeMap::new();
        if keys.reader.is_model() {
            all.insert(READER.to_owned(), fields(&keys.reader));
        }
        for source in &keys.sources {
            if !source.path.as_deref().is_some_and(|path| stays_within(vault, path)) {
                all.insert(format!("{SOURCE}{}", source.name), fields(source));
            }
        }
        for output in &keys.outputs {
            all.insert(format!("{OUTPUT}{}", output.name), fields(output));
        }
        for (key, value) in [
            // Where a clone came from has the vault already.
            ("remote", keys.remote.filter(|remote| remote != "origin")),
            ("search_model", keys.search_model),
            ("ping_url_env", keys.ping_url_env),
            ("ping_url_file", keys.ping_url_file),
        ] {
            all.extend(value.map(|value| (key.to_owned(), Fields::from([(key.to_owned(), value.into())]))));
        }
        Reach(all)
    }

    /// `object` is git's name for the file's content.
    pub fn add_file(&mut self, path: &str, object: String) {
        self.0.insert(format!("{FILE}{path}"), Fields::from([("content".to_owned(), object.into())]));
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.0.keys().filter_map(|name| name.strip_prefix(FILE))
    }

    pub fn value(&self, name: &str, key: &str) -> Option<&Value> {
        self.0.get(name)?.get(key)
    }

    /// The settings that are new, or other than in `accepted`. One that is gone reaches nothing, so it is not listed.
    pub fn beyond(&self, accepted: &Reach) -> Vec<Unaccepted> {
        let differing = self.0.iter().filter(|(name, new)| accepted.0.get(*name) != Some(new));
        differing
            .map(|(name, new)| Unaccepted {
                name: name.clone(),
                accepted: accepted.0.get(name).cloned(),
                new: new.clone(),
            })
            .collect()
    }
}

impl Unaccepted {
    /// The path, if it is a file.
    pub fn file(&self) -> Option<&str> {
        self.name.strip_prefix(FILE)
    }

    /// Whether only the copy that polls and sends has a use for it.
    pub fn is_for_sender(&self) -> bool {
        [SOURCE, OUTPUT, "ping_"].iter().any(|start| self.name.starts_with(start))
    }

    /// Each key that differs, with its accepted value and its new one.
    pub fn differences(&self) -> Vec<(&str, Option<&Value>, Option<&Value>)> {
        let keys: BTreeSet<&String> = self.accepted.iter().flat_map(Fields::keys).chain(self.new.keys()).collect();
        let accepted = |key: &str| self.accepted.as_ref()?.get(key);
        let all = keys.into_iter().map(|key| (key.as_str(), accepted(key), self.new.get(key)));
        all.filter(|(_, accepted, new)| accepted != new).collect()
    }

    fn in_force<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_value(json!(self.accepted.as_ref()?)).ok()
    }

    fn text_in_force(&self) -> Option<String> {
        self.accepted.as_ref()?.get(&self.name)?.as_str().map(str::to_owned)
    }
}

impl Config {
    pub fn reach(&self, vault: &Path) -> Reach {
        let keys = Keys {
            reader: self.reader.clone(),
            sources: self.sources.clone(),
            outputs: self.outputs.clone(),
            remote: self.remote.clone(),
            search_model: self.search_model.clone(),
            ping_url_env: self.ping_url_env.clone(),
            ping_url_file: self.ping_url_file.clone(),
        };
        Reach::of(keys, vault)
    }

    /// Puts each of these back to what was accepted, or leaves it out if nothing was.
    pub fn holding_back(mut self, unaccepted: Vec<Unaccepted>) -> Config {
        let find = |name: &str| unaccepted.iter().find(|setting| setting.name == name);
        if let Some(reader) = find(READER) {
            self.reader = reader.in_force().unwrap_or_default();
        }
        self.sources = (self.sources.into_iter())
            .filter_map(|source| find(&format!("{SOURCE}{}", source.name)).map_or(Some(source), Unaccepted::in_force))
            .collect();
        self.outputs = (self.outputs.into_iter())
            .filter_map(|output| find(&format!("{OUTPUT}{}", output.name)).map_or(Some(output), Unaccepted::in_force))
            .collect();
        for (key, value) in [
            ("remote", &mut self.remote),
            ("search_model", &mut self.search_model),
            ("ping_url_env", &mut self.ping_url_env),
            ("ping_url_file", &mut self.ping_url_file),
        ] {
            if let Some(setting) = find(key) {
                *value = setting.text_in_force();
            }
        }
        self.unaccepted = unaccepted;
        self
    }

    /// Whether the file lists this output, and it is left out until it is accepted.
    pub fn awaits_output(&self, name: &str) -> bool {
        self.awaits(&format!("{OUTPUT}{name}"))
    }

    /// The same for a source.
    pub fn awaits_source(&self, name: &str) -> bool {
        self.awaits(&format!("{SOURCE}{name}"))
    }

    fn awaits(&self, name: &str) -> bool {
        self.unaccepted.iter().any(|setting| setting.name == name && setting.accepted.is_none())
    }

    /// Whether the file lists any source, accepted or not.
    pub fn lists_sources(&self) -> bool {
        !self.sources.is_empty() || self.unaccepted.iter().any(|setting| setting.name.starts_with(SOURCE))
    }

    /// The same for outputs.
    pub fn lists_outputs(&self) -> bool {
        !self.outputs.is_empty() || self.unaccepted.iter().any(|setting| setting.name.starts_with(OUTPUT))
    }
}

/// The words in a setting that may be paths.
pub fn named_paths(fields: &Fields) -> impl Iterator<Item = &str> {
    let named = fields.iter().filter(|(key, _)| *key == "run" || *key == "path" || key.ends_with("_file"));
    named
        .flat_map(|(_, value)| value.as_array().map_or(slice::from_ref(value), Vec::as_slice))
        .filter_map(Value::as_str)
}

/// A key that is not set is left out, so that a version that adds a key changes nothing that is stored.
fn fields(setting: &impl Serialize) -> Fields {
    let Value::Object(fields) = json!(setting) else { return Fields::new() };
    fields.into_iter().filter(|(_, value)| !value.is_null() && !value.as_array().is_some_and(Vec::is_empty)).collect()
}

/// Git carries links too, so a path through one may lead anywhere.
fn stays_within(vault: &Path, path: &str) -> bool {
    let path = Path::new(path);
    let mut steps = path.ancestors().filter(|step| step.file_name().is_some());
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        && !steps.any(|step| vault.join(step).is_symlink())
}
