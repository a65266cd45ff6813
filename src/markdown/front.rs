//! Front matter, kept as the text of each key so that a person's own keys and comments survive.

use anyhow::{Result, anyhow};
use serde::{Serialize, de::DeserializeOwned};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Front {
    /// Each top-level key with its lines. A comment before the first key has an empty key.
    blocks: Vec<(String, Vec<String>)>,
}

impl Front {
    pub fn parse<'a>(lines: impl Iterator<Item = &'a str>) -> Front {
        let mut blocks: Vec<(String, Vec<String>)> = Vec::new();
        for line in lines {
            let key = line.split_once(':').map(|(key, _)| key).filter(|_| !line.starts_with([' ', '\t', '-']));
            match (key, blocks.last_mut()) {
                (None, Some((_, block))) if !line.starts_with('#') => block.push(line.to_owned()),
                _ => blocks.push((key.unwrap_or_default().trim().to_owned(), vec![line.to_owned()])),
            }
        }
        Front { blocks }
    }

    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.blocks.iter().flat_map(|(_, lines)| lines).map(String::as_str)
    }

    /// Its lines as one text.
    pub fn yaml(&self) -> String {
        self.lines().collect::<Vec<_>>().join("\n")
    }

    pub fn has(&self, key: &str) -> bool {
        self.line_of(key).is_some()
    }

    /// The number of the file's line that holds a key.
    pub fn line_of(&self, key: &str) -> Option<usize> {
        let index = self.blocks.iter().position(|(known, _)| known == key)?;
        Some(2 + self.blocks[..index].iter().map(|(_, lines)| lines.len()).sum::<usize>())
    }

    /// One key's value. A broken key elsewhere does not get in the way.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let Some((_, lines)) = self.blocks.iter().find(|(known, _)| known == key) else { return Ok(None) };
        let parsed: std::collections::HashMap<String, Option<T>> =
            crate::yaml::from_str(&lines.join("\n")).map_err(|error| anyhow!(crate::yaml::cause(&error)))?;
        Ok(parsed.into_values().next().flatten())
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).ok().flatten()
    }

    pub fn set(&mut self, key: &str, value: impl Serialize) {
        let yaml = serde_yaml::to_string(&std::collections::BTreeMap::from([(key, value)])).unwrap_or_default();
        self.put(key, yaml.lines().map(str::to_owned).collect());
    }

    /// Sets a list of plain words, on one line.
    pub fn set_list(&mut self, key: &str, words: &[&str]) {
        self.put(key, vec![format!("{key}: [{}]", words.join(", "))]);
    }

    /// As JSON, which is YAML too.
    pub fn set_on_one_line(&mut self, key: &str, value: impl Serialize) {
        self.put(key, vec![format!("{key}: {}", serde_json::to_string(&value).unwrap_or_default())]);
    }

    pub fn remove(&mut self, key: &str) {
        self.blocks.retain(|(known, _)| known != key);
    }

    /// Takes over every key of `rendered` but those to `keep`, which are only added when missing.
    pub fn update(&mut self, rendered: &Front, keep: impl Fn(&str) -> bool) {
        for (key, lines) in &rendered.blocks {
            let is_same = || {
                self.blocks.iter().any(|(_, own)| own == lines)
                    || self.get::<serde_yaml::Value>(key).ok() == rendered.get(key).ok()
            };
            // A merge that kept both sides has left the key twice.
            let is_doubled = self.blocks.iter().filter(|(known, _)| known == key).count() > 1;
            if !self.has(key) || !(keep(key) || (is_same() && !is_doubled)) {
                self.put(key, lines.clone());
            }
        }
    }

    fn put(&mut self, key: &str, lines: Vec<String>) {
        let place = self.blocks.iter().position(|(known, _)| known == key).unwrap_or(self.blocks.len());
        self.remove(key);
        self.blocks.insert(place, (key.to_owned(), lines));
    }
}
