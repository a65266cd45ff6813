//! Reads `daybook.yaml`, and turns each mistake into a line, a cause and a mend.

use std::{collections::HashSet, path::Path, sync::Mutex};

use anyhow::Result;
use serde::{Deserialize, Deserializer, de::Error};
use serde_yaml::Value;

use super::{Config, Named, Places};
use crate::{
    clock::Zone,
    model::{Diagnostic, words::nearest},
    text,
    yaml::File,
};

pub const FILE: &str = "daybook.yaml";
/// The newest vault format that this version opens.
pub const FORMAT: u32 = 2;

/// A key with nothing after it is the same as no key.
pub fn or_empty<'de, D: Deserializer<'de>, T: Default + Deserialize<'de>>(input: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(input)?.unwrap_or_default())
}

/// A list of one needs no brackets.
pub fn one_or_list<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    let word = |value: Value| match value {
        Value::String(word) => Ok(word),
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(D::Error::custom("expected a name, or a list such as [a, b]")),
    };
    match Value::deserialize(input)? {
        Value::Null => Ok(Vec::new()),
        Value::Sequence(values) => values.into_iter().map(word).collect(),
        value => Ok(vec![word(value)?]),
    }
}

/// Whether the value of a key that ends in `_env` is a name, and not the secret itself. Matrix's tokens look like names.
pub(super) fn is_variable_name(value: &str) -> bool {
    !value.is_empty() && !value.starts_with("syt_") && value.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
}

impl Config {
    pub fn load(path: &Path) -> Result<Config> {
        Config::read(path, &text::read(path)?)
    }

    /// The settings of a vault that has no file of them.
    pub fn of_this_machine() -> Config {
        Config { zone: Zone::system().unwrap_or_default(), ..Config::default() }
    }

    /// `source` is what the file at `path` holds.
    pub fn read(path: &Path, source: &str) -> Result<Config> {
        // A command asks several times, and a large studio's file takes milliseconds to parse.
        static LAST: Mutex<Option<(String, Config)>> = Mutex::new(None);
        let mut last = LAST.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some((_, config)) = last.as_ref().filter(|(known, _)| known == source) {
            return Ok(config.clone());
        }
        let config = Config::parse(source).map_err(|error| error.shown_as(path.display()))?;
        Ok(last.insert((source.to_owned(), config)).1.clone())
    }

    pub fn parse(source: &str) -> Result<Config, Diagnostic> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let file = File { path: FILE, text: source, manual: "docs/configuration.md" };
        file.measure()?;
        let parsed = serde_yaml::from_str::<Option<Config>>(source);
        // A newer vault has keys that this version would call mistakes, so its format is looked at first.
        if !matches!(&parsed, Ok(Some(config)) if config.format <= FORMAT)
            && let Ok(Version { format }) = serde_yaml::from_str(source)
            && format > FORMAT
        {
            let newer =
                format!("this vault has format {format}, which is newer than this daybook's {FORMAT}; upgrade daybook");
            return Err(file.fault("format", newer));
        }
        let parsed = parsed.or_else(|error| {
            // YAML is not quite a superset of JSON: it refuses the escaped pairs that JSON writers use for emoji.
            serde_json::from_str(source).map_err(|_| file.explain(&error))
        })?;
        let mut config = parsed.unwrap_or_default();
        config.resolve(&file)?;
        if let Some((key, cause)) = config.reader.fault() {
            return Err(file.fault(&format!("reader/{key}"), cause));
        }
        Ok(config)
    }

    /// The zone that the file names, if it names one.
    pub fn has_zone(&self) -> bool {
        self.timezone.is_some()
    }

    fn resolve(&mut self, file: &File) -> Result<(), Diagnostic> {
        if let Some(name) = &self.timezone {
            self.zone = Zone::named(name).map_err(|error| file.fault("timezone", error))?;
        }
        if self.format == 0 {
            return Err(file.fault("format", format!("there is no format 0; write `format: {FORMAT}`")));
        }
        if self.workdays.is_empty() {
            return Err(file.fault("workdays", "`workdays` is empty; list at least one, such as [mon, tue]"));
        }
        if self.ping_url_env.as_deref().is_some_and(|name| !is_variable_name(name)) {
            let cause =
                "`ping_url_env` must name an environment variable, such as PING_URL; put the URL itself in that";
            return Err(file.fault("ping_url_env", cause));
        }
        self.person_places = Places::of(&self.people);
        self.project_places = Places::of(&self.projects);
        distinct(file, "people", "person", self.people.iter().map(Named::id))?;
        distinct(file, "projects", "project", self.projects.iter().map(Named::id))?;
        distinct(file, "chats", "chat", self.chats.iter().map(|chat| chat.id.as_str()))?;
        for (index, source) in self.sources.iter().enumerate() {
            let is_taken = self.sources[..index].iter().any(|other| other.name == source.name);
            let clash =
                (is_taken || source.name.trim().is_empty()).then(|| "give each source a name of its own".into());
            if let Some(cause) = clash.or_else(|| source.fault()) {
                return Err(file.fault(&format!("sources/{index}/name"), cause));
            }
        }
        for (index, project) in self.projects.iter().enumerate() {
            let is_safe = |c: char| c.is_alphanumeric() || "-_. ".contains(c);
            if !project.id.chars().all(is_safe) || project.id.starts_with(['.', '_']) || project.id.len() > 100 {
                let cause = format!("the project id `{}` names a folder; use letters, digits and hyphens", project.id);
                return Err(file.fault(&format!("projects/{index}/id"), cause));
            }
            let list = format!("projects/{index}/items");
            let ids = distinct(file, &list, "item", project.items.iter().map(Named::id))?;
            for (index, item) in project.items.iter().enumerate() {
                if let Some(nth) = item.needs.iter().position(|id| !ids.contains(id.as_str())) {
                    let cause = unknown(&item.needs[nth], &format!("an item of {}", project.id), &project.items);
                    return Err(file.fault(&format!("{list}/{index}/needs/{nth}"), cause));
                }
            }
        }
        for (index, chat) in self.chats.iter().enumerate() {
            if let Some(project) = &chat.project {
                listed(file, &format!("chats/{index}/project"), project, "projects", &self.projects)?;
            }
        }
        self.check_outputs(file)
    }
}

/// The ids of the list at a place in the file.
fn distinct<'a>(
    file: &File,
    list: &str,
    what: &str,
    ids: impl Iterator<Item = &'a str>,
) -> Result<HashSet<&'a str>, Diagnostic> {
    let mut seen = HashSet::new();
    for (index, id) in ids.enumerate() {
        let fault = |cause| Err(file.fault(&format!("{list}/{index}/id"), cause));
        if id.trim().is_empty() {
            return fault(format!("a {what} has an empty id; write one, in quotes if it starts with #"));
        }
        if !seen.insert(id) {
            return fault(format!("the {what} id `{id}` is used twice; rename or remove one"));
        }
    }
    Ok(seen)
}

/// Checks that the id at a place in the file is among those under the key `list`.
pub(super) fn listed(file: &File, place: &str, id: &str, list: &str, all: &[impl Named]) -> Result<(), Diagnostic> {
    if all.iter().any(|known| known.id() == id) {
        return Ok(());
    }
    Err(file.fault(place, unknown(id, &format!("listed under `{list}`"), all)))
}

fn unknown(id: &str, what: &str, all: &[impl Named]) -> String {
    match nearest(id, all.iter().map(Named::id)) {
        Some(near) => format!("`{id}` is not {what}; did you mean `{near}`?"),
        None => format!("`{id}` is not {what}; add it there"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_in_the_place_of_a_variables_name_is_refused_and_not_repeated() {
        for settings in [
            "ping_url_env: http://127.0.0.1/s3cret",
            "outputs: [{name: m, type: matrix, base_url: 'http://127.0.0.1', room: '!a', token_env: syt_s3cret}]",
        ] {
            let fault = Config::parse(settings).unwrap_err().to_string();
            assert!(fault.contains("variable") && !fault.contains("s3cret"), "{fault}");
        }
    }

    #[test]
    fn a_mistake_is_on_its_own_line_although_its_words_come_again() {
        for (settings, line) in [
            ("timezone: Mars\nstudio: the timezone people", 1),
            ("people:\n- id: a\n- id: a\n- id: ab", 3),
            ("projects:\n- id: p\n  items:\n  - id: a\n    needs:\n    - cut\n  - id: cutdown", 6),
            ("chats:\n- id: a\n  project: p\n- id: b\n  project: p", 3),
            ("{\"studio\": \"N\",\n\"workdays\": []}", 2),
            ("studio: N\nreader:\n  type: fast\n  model: m", 4),
        ] {
            assert_eq!(Config::parse(settings).err().map(|fault| fault.line), Some(line), "{settings}");
        }
    }
}
