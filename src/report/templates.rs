//! The embedded templates, and a vault's own, which override them by name.

use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow};
use serde::Serialize;
use serde_json::Value;
use tera::{Context, Tera};

use crate::{
    language::{Language, Style, limit},
    text,
    vault::{Texts, Vault, layout::TEMPLATES, shortcuts::Mark},
};

macro_rules! embedded {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../templates/", $name)))),*] };
}

pub const EMBEDDED: [(&str, &str); 10] = embedded![
    "journal.md",
    "tracker.md",
    "overview.md",
    "incident.md",
    "handoff.md",
    "week.md",
    "retro.md",
    "digest.md",
    "alert.md",
    "update.md"
];

pub struct Templates {
    tera: Arc<Tera>,
    /// Whether the vault has any of its own.
    has_own: bool,
    pub language: Language,
    /// Stands for their texts and the language's.
    pub mark: Mark,
}

impl Templates {
    pub fn load(vault: &Vault, language: &str) -> Result<Templates> {
        let (language, mut sources) = (Language::load(vault, language)?, Templates::own(vault)?);
        let has_own = !sources.is_empty();
        for (name, text) in EMBEDDED {
            sources.entry(name.to_owned()).or_insert_with(|| text.to_owned());
        }
        let (mark, mut tera) = (Mark::of((&sources, language.mark())), language.tera(false));
        let parse = move || tera.add_raw_templates(sources).map(|()| Arc::new(tera)).map_err(explain);
        let tera = if has_own { limit::within(mark, "", parse) } else { parse() }?;
        Ok(Templates { tera, has_own, language, mark })
    }

    /// The vault's own, by name. Without settings it may be a code repository, whose templates are for something else.
    pub fn own(vault: &Vault) -> Result<Texts> {
        let mut own = Texts::new();
        if !vault.exists() {
            return Ok(own);
        }
        for found in std::fs::read_dir(vault.path(TEMPLATES)).into_iter().flatten().flatten() {
            let (name, path) = (found.file_name().to_string_lossy().into_owned(), found.path());
            if name.ends_with(".md") && !name.starts_with('.') && path.is_file() && !vault.holds_back(&path) {
                own.insert(name, text::read(&path)?.replace("\r\n", "\n"));
            }
        }
        Ok(own)
    }

    /// Whether the vault has a template of this name, and daybook has none.
    pub fn has_added(&self, name: &str) -> bool {
        self.tera.contains_template(name) && EMBEDDED.iter().all(|(embedded, _)| *embedded != name)
    }

    /// `variables` hold finished Markdown, and `facts` the data that they word. Blank lines come singly, so a template
    /// need not mind those that its tags leave.
    pub fn render(
        &self,
        name: &str,
        style: &Style,
        variables: &impl Serialize,
        facts: impl FnOnce() -> Value,
    ) -> Result<String> {
        let mut context = Context::from_serialize(variables).context("cannot gather a template's variables")?;
        context.insert("page", style);
        let rendered = if self.has_own {
            // The embedded templates print the variables alone.
            context.insert("facts", &facts());
            let (tera, owned_name) = (self.tera.clone(), name.to_owned());
            limit::within(self.mark, name, move || limit::render(&tera, &owned_name, &context).map_err(explain))?
        } else {
            self.tera.render(name, &context).map_err(explain)?
        };
        self.language.check()?;
        let mut lines: Vec<&str> =
            rendered.trim().lines().map(|line| if line.trim().is_empty() { "" } else { line }).collect();
        lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
        Ok(lines.join("\n") + "\n")
    }
}

/// Tera names the template, line and column after an arrow.
fn explain(error: tera::Error) -> anyhow::Error {
    let cause = error.to_string().replace("--> ", &format!("--> {TEMPLATES}/"));
    anyhow!("a template is broken, so nothing was written; mend it, or delete it to use daybook's own\n{cause}")
}
