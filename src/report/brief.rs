//! A printed page of headed lists, as a handoff and a week's summary are.

use anyhow::Result;
use serde::Serialize;

use super::Templates;
use crate::{language::Style, markdown::with_ids};

#[derive(Default, Serialize)]
pub struct Brief {
    pub title: String,
    pub notices: Vec<String>,
    pub sections: Vec<BriefSection>,
    pub footnote: String,
}

#[derive(Serialize)]
pub struct BriefSection {
    pub heading: String,
    pub lines: Vec<String>,
}

impl Brief {
    /// A section with no lines is left out.
    pub fn add(&mut self, heading: impl Into<String>, lines: impl IntoIterator<Item = String>) {
        let lines: Vec<String> = lines.into_iter().collect();
        if !lines.is_empty() {
            self.sections.push(BriefSection { heading: heading.into(), lines });
        }
    }

    /// As Markdown, with no template, so that every line keeps its citations.
    pub fn cited(&self) -> String {
        let section = |section: &BriefSection| format!("\n## {}\n{}", section.heading, section.lines.join("\n"));
        format!(
            "# {}\n{}{}",
            self.title,
            self.notices.join("\n"),
            self.sections.iter().map(section).collect::<String>()
        )
    }

    pub fn render(
        &self,
        templates: &Templates,
        name: &str,
        style: &Style,
        facts: impl FnOnce() -> serde_json::Value,
    ) -> Result<String> {
        templates.render(name, style, self, facts).map(|text| with_ids(&text))
    }
}
