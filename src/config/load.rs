//! Reads `daybook.yaml`, and turns each mistake into a line, a cause and a mend.

use std::{collections::HashSet, path::Path, sync::Mutex};

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Deserializer, de::Error};
use serde_yaml::Value;

use super::{Config, Named, Places};
use crate::{clock::Zone, model::words::nearest, text, yaml};

pub const FILE: &str = "daybook.yaml";
/// The newest vault format that this version opens.
pub const FORMAT: u32 = 1;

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

/// A mistake that YAML itself cannot see: the text to look for its line by, and what is wrong.
pub(super) type Fault = (String, String);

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
        let config = Config::parse(source).map_err(|error| anyhow!("{}{error}", path.display()))?;
        Ok(last.insert((source.to_owned(), config)).1.clone())
    }

    /// An error starts with `:LINE:` or `:`, to follow the file's name.
    pub fn parse(source: &str) -> Result<Config> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        yaml::measure(source).map_err(yaml::Runaway::explain)?;
        let parsed = serde_yaml::from_str::<Option<Config>>(source);
        // A newer vault has keys that this version would call mistakes, so its format is looked at first.
        if !matches!(&parsed, Ok(Some(config)) if config.format <= FORMAT)
            && let Ok(Version { format }) = serde_yaml::from_str(source)
            && format > FORMAT
        {
            bail!(": this vault has format {format}, which is newer than this daybook's {FORMAT}; upgrade daybook");
        }
        let parsed = parsed.or_else(|error| {
            // YAML is not quite a superset of JSON: it refuses the escaped pairs that JSON writers use for emoji.
            serde_json::from_str(source).map_err(|_| explain(&error))
        })?;
        let mut config = parsed.unwrap_or_default();
        if let Err((near, cause)) = config.settle() {
            let lines = source.lines().enumerate().filter(|(_, line)| !line.trim_start().starts_with('#'));
            let line = lines.filter(|(_, line)| line.replace(['"', '\''], "").contains(&near)).last();
            bail!("{}: {cause}", line.map_or(String::new(), |(index, _)| format!(":{}", index + 1)));
        }
        if let Some((key, cause)) = config.reader.fault() {
            bail!("{}: {cause}", line_under(source, "reader", key).map_or(String::new(), |line| format!(":{line}")));
        }
        Ok(config)
    }

    /// The zone that the file names, if it names one.
    pub fn has_zone(&self) -> bool {
        self.timezone.is_some()
    }

    fn settle(&mut self) -> Result<(), Fault> {
        if let Some(name) = &self.timezone {
            self.zone = Zone::named(name).map_err(|error| ("timezone".to_owned(), error.to_string()))?;
        }
        if self.format == 0 {
            return Err(("format".into(), format!("there is no format 0; write `format: {FORMAT}`")));
        }
        if self.workdays.is_empty() {
            return Err(("workdays".into(), "`workdays` is empty; list at least one, such as [mon, tue]".into()));
        }
        (self.person_places, self.project_places) = (Places::of(&self.people), Places::of(&self.projects));
        distinct("person", self.people.iter().map(Named::id))?;
        distinct("project", self.projects.iter().map(Named::id))?;
        distinct("chat", self.chats.iter().map(|chat| chat.id.as_str()))?;
        for (index, source) in self.sources.iter().enumerate() {
            let is_taken = self.sources[..index].iter().any(|other| other.name == source.name);
            let clash =
                (is_taken || source.name.trim().is_empty()).then(|| "give each source a name of its own".into());
            clash.or_else(|| source.fault()).map_or(Ok(()), |cause| Err((format!("name: {}", source.name), cause)))?;
        }
        for project in &self.projects {
            let is_safe = |c: char| c.is_alphanumeric() || "-_. ".contains(c);
            if !project.id.chars().all(is_safe) || project.id.starts_with(['.', '_']) || project.id.len() > 100 {
                let cause = format!("the project id `{}` names a folder; use letters, digits and hyphens", project.id);
                return Err((project.id.clone(), cause));
            }
            let items = || project.items.iter().map(Named::id);
            distinct("item", items())?;
            let ids: HashSet<&str> = items().collect();
            for needed in project.items.iter().flat_map(|item| &item.needs).filter(|id| !ids.contains(id.as_str())) {
                known("needs", needed, &format!("an item of {}", project.id), items())?;
            }
        }
        for project in self.chats.iter().filter_map(|chat| chat.project.as_ref()) {
            known("project", project, "listed under `projects`", self.projects.iter().map(Named::id))?;
        }
        self.check_outputs()
    }
}

/// The line of a key under a top-level one, which other sections may use too; if it is missing, the section's own.
fn line_under(source: &str, section: &str, key: &str) -> Option<usize> {
    let lines: Vec<String> = source.lines().map(|line| line.replace(['"', '\'', ' '], "")).collect();
    let find = |key: &str, from: usize| {
        let has_it = |line: &String| {
            line.split('#')
                .next()
                .is_some_and(|code| code.split(['{', ',']).any(|part| part.starts_with(&format!("{key}:"))))
        };
        lines[from..].iter().position(has_it).map(|offset| from + offset)
    };
    let start = find(section, 0)?;
    Some(find(key, start).unwrap_or(start) + 1)
}

fn distinct<'a>(what: &str, ids: impl Iterator<Item = &'a str>) -> Result<(), Fault> {
    let mut seen = HashSet::new();
    for id in ids {
        if id.trim().is_empty() {
            let cause = format!("a {what} has an empty id; write one, in quotes if it starts with #");
            return Err(("id: #".into(), cause));
        }
        if !seen.insert(id) {
            return Err((format!("id: {id}"), format!("the {what} id `{id}` is used twice; rename or remove one")));
        }
    }
    Ok(())
}

pub(super) fn known<'a>(
    key: &str,
    id: &str,
    what: &str,
    ids: impl Iterator<Item = &'a str> + Clone,
) -> Result<(), Fault> {
    if ids.clone().any(|known| known == id) {
        return Ok(());
    }
    let mend = nearest(id, ids).map_or("add it there".to_owned(), |near| format!("did you mean `{near}`?"));
    Err((
        if ["needs", "projects"].contains(&key) { id.to_owned() } else { format!("{key}: {id}") },
        format!("`{id}` is not {what}; {mend}"),
    ))
}

/// An error starts with `:LINE:` or `:`, to follow the file's name.
pub fn explain(error: &serde_yaml::Error) -> anyhow::Error {
    let line = error.location().map_or(String::new(), |at| format!(":{}", at.line()));
    let whole = error.to_string();
    let cause = whole.split(" at line ").next().unwrap_or(&whole);
    let quoted: Vec<&str> = cause.split('`').skip(1).step_by(2).collect();
    let what = [("unknown field", "key"), ("unknown variant", "value")].into_iter().find(|(s, _)| cause.contains(s));
    match (what, quoted.split_first()) {
        (Some((_, what)), Some((typed, known))) => match nearest(typed, known.iter().copied()) {
            Some(near) => anyhow!("{line}: unknown {what} `{typed}`; did you mean `{near}`?"),
            None => anyhow!("{line}: unknown {what} `{typed}`; use one of {}", known.join(", ")),
        },
        _ if cause.contains("cannot start any token") => {
            anyhow!("{line}: {cause}; indent with spaces, and put a value that starts with @, * or % in quotes")
        }
        _ if cause.contains("expected a sequence") => anyhow!("{line}: {cause}; write a list, such as [a, b]"),
        _ => anyhow!("{line}: {cause}; correct that line (docs/configuration.md has examples)"),
    }
}
