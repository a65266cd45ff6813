//! Reads the language files.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde_yaml::Value;

use super::{ENGLISH, Language};
use crate::{
    text,
    vault::{Vault, layout::LANGUAGES},
    yaml,
};

/// A language is one file for its users, and one for each subject here.
macro_rules! shipped {
    ($code:literal) => {
        concat!(
            include_str!(concat!("../../templates/languages/", $code, ".yaml")),
            "\n",
            include_str!(concat!("../../templates/languages/assistant/", $code, ".yaml")),
            "\n",
            include_str!(concat!("../../templates/languages/site/", $code, ".yaml")),
        )
    };
}

pub const SHIPPED: [(&str, &str); 3] = [(ENGLISH, shipped!("en")), ("es", shipped!("es")), ("ru", shipped!("ru"))];

const NAMES: [(&str, &[&str]); 3] = [
    (ENGLISH, &["english"]),
    ("es", &["spanish", "español", "espanol", "castellano"]),
    ("ru", &["russian", "русский"]),
];

/// What English's `typed` lists go under beside another language's.
pub const IN_ENGLISH: &str = "english.";

/// By dotted key.
pub type Flat = BTreeMap<String, String>;

/// English, under a shipped language, under the vault's own file.
pub struct Layers {
    pub phrases: Flat,
    /// Whether the vault has changed a phrase that runs as a template.
    pub has_own_logic: bool,
}

pub fn is_template(source: &str) -> bool {
    source.contains("{{") || source.contains("{%")
}

pub fn layers(code: &str, own: Option<Flat>) -> Result<Layers> {
    let mut phrases = parse(SHIPPED[0].1)?;
    let typed = |(key, list): (&String, &String)| {
        Some((format!("typed.{IN_ENGLISH}{}", key.strip_prefix("typed.")?), list.clone()))
    };
    phrases.extend(phrases.iter().filter_map(typed).collect::<Vec<_>>());
    if let Some((_, text)) = SHIPPED[1..].iter().find(|(shipped, _)| *shipped == code) {
        phrases.extend(parse(text)?);
    }
    if own.is_none() && SHIPPED.iter().all(|(shipped, _)| *shipped != code) {
        bail!("there is no language `{code}`; {}", hint_for(code));
    }
    let own = own.unwrap_or_default();
    let has_own_logic = own.iter().any(|(key, source)| is_template(source) && phrases.get(key) != Some(source));
    for (key, source) in own {
        let shipped = phrases.get(&key).filter(|_| key.starts_with("typed."));
        let source = shipped.map_or(source.clone(), |shipped| format!("{source}, {shipped}"));
        phrases.insert(key, source);
    }
    Ok(Layers { phrases, has_own_logic })
}

/// What to do about a code that names no language.
pub fn hint_for(code: &str) -> String {
    let (typed, codes) = (code.to_lowercase(), SHIPPED.map(|(code, _)| code));
    let first = typed.split(['-', '_']).next().unwrap_or_default();
    match NAMES.iter().find(|(code, names)| *code == first || names.contains(&first)) {
        Some((meant, _)) => format!("did you mean `{meant}`?"),
        None => format!(
            "use {}, or run `daybook templates en` and translate that file as {LANGUAGES}/{code}.yaml",
            codes.join(", ")
        ),
    }
}

/// The vault's file for a language, if it has one that may be used.
pub fn own(vault: &Vault, code: &str) -> Result<Option<Flat>> {
    let path = vault.path(&format!("{LANGUAGES}/{code}.yaml"));
    let is_code = code.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_');
    if !is_code || !vault.exists() || !path.is_file() || vault.holds_back(&path) {
        return Ok(None);
    }
    parse(&text::read(&path)?).with_context(|| format!("cannot read {}", path.display())).map(Some)
}

fn parse(text: &str) -> Result<Flat> {
    let mut phrases = Flat::new();
    let parsed = yaml::from_str(text).context("a phrase that starts with `{` or holds `: ` needs quotes")?;
    flatten("", parsed, &mut phrases)?;
    Ok(phrases)
}

/// A phrase's line breaks and indents are not printed.
fn flatten(key: &str, value: Value, phrases: &mut Flat) -> Result<()> {
    match value {
        Value::Null if key.is_empty() => {}
        Value::String(text) if !key.is_empty() => {
            let joined = if text.contains('\n') { text.lines().map(str::trim_start).collect() } else { text };
            phrases.insert(key.to_owned(), joined);
        }
        Value::Mapping(group) => {
            for (name, value) in group {
                let name = name.as_str().with_context(|| format!("`{key}` starts with `{{`, so it needs quotes"))?;
                flatten(&if key.is_empty() { name.to_owned() } else { format!("{key}.{name}") }, value, phrases)?;
            }
        }
        Value::Null => bail!("`{key}` is empty; give it a phrase, indent the phrases under it, or delete it"),
        _ => bail!("`{key}` is neither text nor a group of phrases"),
    }
    Ok(())
}

impl Language {
    /// The keys in the vault's file that daybook never asks for, such as mistyped ones.
    pub fn unknown_keys(&self, vault: &Vault) -> Result<Vec<String>> {
        let english = parse(SHIPPED[0].1)?;
        let is_open = |key: &str| ["filters.", "tracker.name."].iter().any(|group| key.starts_with(group));
        let own = own(vault, self.code())?.unwrap_or_default();
        Ok(own.into_keys().filter(|key| !english.contains_key(key) && !is_open(key)).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_shipped_language_has_every_phrase() {
        let keys =
            |text| parse(text).unwrap().into_keys().filter(|key| !key.starts_with("filters.")).collect::<BTreeSet<_>>();
        for (code, text) in SHIPPED {
            assert_eq!(keys(text).symmetric_difference(&keys(SHIPPED[0].1)).collect::<Vec<_>>(), [""; 0], "{code}");
        }
    }

    #[test]
    fn a_word_that_is_read_back_has_one_meaning() {
        for (code, text) in SHIPPED {
            for group in ["column.", "kind.", "label.", "item_state.", "extra_state."] {
                let words: Vec<String> = parse(text)
                    .unwrap()
                    .into_iter()
                    .filter(|(key, _)| key.starts_with(group))
                    .map(|(_, word)| word)
                    .collect();
                assert_eq!(words.iter().collect::<BTreeSet<_>>().len(), words.len(), "{code} {group}");
            }
        }
    }
}
