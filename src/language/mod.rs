//! The words of a language: a YAML file of phrases, each a small Tera template. docs/languages.md describes the file.

mod dates;
mod filters;
pub mod limit;
mod locale;
mod source;

pub use source::{SHIPPED, hint_for};

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use anyhow::{Result, anyhow};
use serde::Serialize;
use tera::{Context, Tera, TeraResult, Value};

use crate::{
    markdown,
    model::{Date, add_days},
    vault::{Vault, layout::LANGUAGES, shortcuts::Mark},
};
use locale::Locale;

/// The language that fills in whatever another lacks.
pub const ENGLISH: &str = "en";
/// How much of a quotation a line has room for.
const ROOM: usize = 110;
/// How many phrases may be inside one another.
const DEEPEST: u64 = 24;

/// A language's compiled phrases. It is cheap to clone.
#[derive(Clone)]
pub struct Language(Arc<Phrases>);

struct Phrases {
    code: String,
    locale: Locale,
    /// Every phrase's source, by its dotted key.
    sources: BTreeMap<String, String>,
    /// Set once, since its filters refer back to this.
    tera: OnceLock<Tera>,
    /// Whether the vault has changed a phrase that runs as a template.
    has_own_logic: bool,
    mark: Mark,
    /// The first phrase that could not be rendered.
    failure: Mutex<Option<String>>,
}

/// How a document words things. Templates have it as `page`.
#[derive(Clone, Copy, Serialize)]
pub struct Style {
    pub today: Date,
    pub yesterday: Date,
    /// Whether it will be read on other days than its own, so that it cannot say "yesterday".
    pub is_lasting: bool,
    /// How many characters of a quotation a line has room for.
    pub room: usize,
    /// How many folders below `memory/` the file is. A copy that leaves the vault has none, and links to nothing in it.
    pub depth: Option<usize>,
}

impl Style {
    /// For words that are in no file of the vault, such as a page or a post.
    pub fn outside(today: Date) -> Style {
        Style { today, yesterday: add_days(today, -1), is_lasting: false, room: ROOM, depth: None }
    }
}

/// A link's target for a file under `memory/`.
pub fn target(depth: Option<usize>, file: &str) -> String {
    depth.map_or("#".to_owned(), |depth| "../".repeat(depth) + &file.replace(' ', "%20"))
}

impl Language {
    /// The vault's file for a language overrides daybook's phrase by phrase, and that overrides English.
    pub fn load(vault: &Vault, code: &str) -> Result<Language> {
        Language::new(code, source::own(vault, code)?)
    }

    /// For where the settings cannot be read.
    pub fn english() -> Result<Language> {
        Language::new(ENGLISH, None)
    }

    fn new(code: &str, own: Option<source::Flat>) -> Result<Language> {
        let source::Layers { mut phrases, has_own_logic } = source::layers(code, own)?;
        let locale =
            Locale::named(&phrases.remove("locale").unwrap_or_default()).map_err(|cause| broken(code, cause))?;
        let language = Language(Arc::new(Phrases {
            code: code.to_owned(),
            locale,
            mark: Mark::of(&phrases),
            sources: phrases,
            tera: OnceLock::new(),
            has_own_logic,
            failure: Mutex::default(),
        }));
        let compiling = language.clone();
        language.guarded("", move || compiling.compile()).map_err(|cause| broken(code, cause))?;
        Ok(language)
    }

    fn compile(&self) -> TeraResult<()> {
        let mut tera = self.tera(false);
        tera.autoescape_on([""]);
        tera.set_escape_fn(|text, out| out.write_all(markdown::escape(text).as_bytes()));
        tera.add_raw_templates(self.0.sources.iter().filter(|(_, source)| source::is_template(source)))?;
        _ = self.0.tera.set(tera);
        Ok(())
    }

    /// Puts a time limit on the work if it may run a template of the vault's own.
    fn guarded<T: Send + 'static>(
        &self,
        key: &str,
        work: impl FnOnce() -> TeraResult<T> + Send + 'static,
    ) -> Result<T> {
        if self.0.has_own_logic { limit::within(self.mark(), key, move || Ok(work()?)) } else { Ok(work()?) }
    }

    pub fn code(&self) -> &str {
        &self.0.code
    }

    /// Stands for all its phrases.
    pub fn mark(&self) -> Mark {
        self.0.mark
    }

    /// The word under `group` for a name, or the name itself if the language has none.
    pub fn name<'l>(&'l self, group: &str, name: &'l str) -> &'l str {
        self.0.sources.get(&format!("{group}.{name}")).map_or(name, String::as_str)
    }

    /// The reverse of [`Language::name`], for what a person has typed.
    pub fn name_of<'l>(&'l self, group: &str, word: &'l str) -> &'l str {
        let (start, typed) = (format!("{group}."), word.trim().to_lowercase());
        let mut words =
            self.0.sources.range(start.clone()..).map_while(|(key, word)| Some((key.strip_prefix(&start)?, word)));
        words.find(|(_, word)| word.to_lowercase() == typed).map_or(word, |(name, _)| name)
    }

    /// What a person may type for something, in this language or in English.
    pub fn typed(&self, key: &str) -> Vec<&str> {
        let lists =
            [key, &format!("{}{key}", source::IN_ENGLISH)].map(|key| self.0.sources.get(&format!("typed.{key}")));
        lists.into_iter().flatten().flat_map(|list| list.split(", ")).collect()
    }

    /// A phrase as Markdown. A broken one gives nothing, and makes [`Language::check`] fail.
    pub fn say(&self, key: &str, value: Value, style: &Style) -> String {
        if let Some(constant) = self.0.sources.get(key).filter(|source| !source::is_template(source)) {
            return constant.clone();
        }
        let (language, owned_key, page) = (self.clone(), key.to_owned(), Value::from_serializable(style));
        let said = self.guarded(key, move || language.0.render(&owned_key, value, Context::new(), page, 0));
        said.unwrap_or_else(|cause| {
            self.0.failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(format!("{cause:#}"));
            String::new()
        })
    }

    /// Fails if a phrase has.
    pub fn check(&self) -> Result<()> {
        let failure = self.0.failure.lock().unwrap_or_else(PoisonError::into_inner);
        failure.as_ref().map_or(Ok(()), |cause| Err(broken(self.code(), cause)))
    }
}

impl Phrases {
    /// A phrase has its value as `value`, and each field of that by its name.
    fn render(&self, key: &str, value: Value, mut context: Context, page: Value, depth: u64) -> TeraResult<String> {
        let source =
            self.sources.get(key).ok_or_else(|| tera::Error::message(format!("there is no phrase `{key}`")))?;
        let Some(tera) = self.tera.get().filter(|_| source::is_template(source)) else { return Ok(source.clone()) };
        if depth > DEEPEST {
            return Err(tera::Error::message(format!("the phrase `{key}` uses itself")));
        }
        for (name, field) in value.as_map().into_iter().flatten() {
            context.insert_value(name.to_string(), field.clone());
        }
        context.insert_value("value", value);
        context.insert_value("page", page);
        context.insert_value(filters::DEPTH, Value::from(depth + 1));
        limit::render(tera, key, &context)
    }
}

fn broken(code: &str, cause: impl std::fmt::Display) -> anyhow::Error {
    anyhow!(
        "{LANGUAGES}/{code}.yaml is broken, so nothing was written; mend the phrase, or delete it to use daybook's own\n{cause:#}"
    )
}
