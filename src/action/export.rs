//! Files for other programs: a review in HTML, tables as CSV or xlsx, deadlines as a calendar.

use anyhow::{Context, Result, bail};

use super::{OpenedVault, find_project};
pub use crate::vault::exports::save;
use crate::{
    language::Language,
    markdown::Document,
    report::{calendar, sheets, tracker::project_of},
    vault::MEMORY,
};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    /// One table
    Csv,
    /// Every table, a sheet each
    Xlsx,
    /// The deadlines, as a calendar
    Ics,
}

impl Format {
    pub fn extension(self) -> &'static str {
        self.into()
    }
}

/// A document's tables. For CSV, `table` is part of the heading of the one to take; without it, the first.
pub fn tables(document: &Document, language: &Language, format: Format, table: Option<&str>) -> Result<Vec<u8>> {
    let (sheets, name) = (sheets::of(document), table.unwrap_or_default());
    let chosen =
        sheets::named(&sheets, name).or_else(|_| sheets::named(&sheets, language.name("review.heading", name)))?;
    match format {
        Format::Csv => chosen.csv(),
        Format::Xlsx if table.is_some() => sheets::xlsx(std::slice::from_ref(chosen)),
        Format::Xlsx => sheets::xlsx(&sheets::with_lists(document)),
        Format::Ics => bail!("a calendar is made from a project, not from a table"),
    }
}

/// `name` is a document such as `harbor/deadlines`; for a calendar it is a project, or nothing for all of them.
/// Returns a file name and its content.
pub fn export(
    opened: &OpenedVault,
    name: Option<&str>,
    format: Format,
    table: Option<&str>,
) -> Result<(String, Vec<u8>)> {
    let name = name.map(below_memory);
    let file = |stem: &str| format!("{}.{}", stem.replace('/', "-"), format.extension());
    if format == Format::Ics {
        let project = name.map(|name| project_named_by(opened, name)).transpose()?;
        let text = opened.worded(opened.now, |page| Ok(calendar::ics(page, project)))?;
        let stem = project.map_or("deadlines".to_owned(), |project| format!("{project}-deadlines"));
        return Ok((file(&stem), text.into_bytes()));
    }
    let name = name.context("name a tracker or a review, such as harbor/deadlines")?;
    let path = format!("{MEMORY}/{name}.md");
    let found =
        opened.files.get(&path).with_context(|| format!("there is no {path}; name a file such as harbor/deadlines"))?;
    super::client_filter::refuse_if_typed_in(&path, &found.now)?;
    let language = opened.templates(None)?.language;
    let content = tables(&found.now, &language, format, table).with_context(|| format!("cannot export {path}"))?;
    Ok((file(name), content))
}

/// `harbor/deadlines`, also for a path such as `studio/memory/harbor/deadlines.md`.
fn below_memory(typed: &str) -> &str {
    let below = match typed.rsplit_once(&format!("/{MEMORY}/")) {
        Some((_, below)) => below,
        None => typed.strip_prefix(&format!("{MEMORY}/")).unwrap_or(typed),
    };
    below.trim_end_matches(".md")
}

/// The id of a project, by its own name or that of one of its documents.
fn project_named_by<'o>(opened: &'o OpenedVault, name: &str) -> Result<&'o str> {
    let path = format!("{MEMORY}/{name}.md");
    Ok(&find_project(&opened.studio.config, project_of(&path).unwrap_or(name))?.id)
}
