//! The embedded templates, and a vault's own, which override them by name.

use anyhow::{Context as _, Result, anyhow};
use serde::Serialize;
use tera::{Context, Tera};

use crate::{
    text,
    vault::{Vault, shortcuts::Mark},
};

const FOLDER: &str = "templates";

macro_rules! embedded {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../templates/", $name)))),*] };
}

pub struct Templates {
    tera: Tera,
    /// Stands for their texts.
    pub mark: Mark,
}

impl Templates {
    pub fn load(vault: &Vault) -> Result<Templates> {
        let embedded = embedded![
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
        let mut sources: Vec<(String, String)> = embedded.map(|(name, text)| (name.to_owned(), text.to_owned())).into();
        // Without settings the vault may be a code repository, whose templates are for something else.
        for found in std::fs::read_dir(vault.path(FOLDER)).into_iter().filter(|_| vault.exists()).flatten().flatten() {
            let name = found.file_name().to_string_lossy().into_owned();
            if name.ends_with(".md")
                && !name.starts_with('.')
                && found.path().is_file()
                && !vault.holds_back(&found.path())
            {
                sources.retain(|(known, _)| *known != name);
                sources.push((name, text::read(&found.path())?.replace("\r\n", "\n")));
            }
        }
        let (mut tera, mark) = (Tera::new(), Mark::of(&sources));
        tera.add_raw_templates(sources).map_err(explain)?;
        Ok(Templates { tera, mark })
    }

    pub fn has(&self, name: &str) -> bool {
        self.tera.contains_template(name)
    }

    /// Blank lines come singly, so a template need not mind those that its tags leave.
    pub fn render(&self, name: &str, variables: &impl Serialize) -> Result<String> {
        let context = Context::from_serialize(variables).context("cannot gather a template's variables")?;
        let rendered = self.tera.render(name, &context).map_err(explain)?;
        let mut lines: Vec<&str> =
            rendered.trim().lines().map(|line| if line.trim().is_empty() { "" } else { line }).collect();
        lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
        Ok(lines.join("\n") + "\n")
    }
}

/// Tera names the template, line and column after an arrow.
fn explain(error: tera::Error) -> anyhow::Error {
    let cause = error.to_string().replace("--> ", &format!("--> {FOLDER}/"));
    anyhow!("a template is broken, so nothing was written; mend it, or delete it to use daybook's own\n{cause}")
}
