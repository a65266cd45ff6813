//! Short distillations of wikis, in `context/mirrors/`, each with where it came from.

mod distil;
mod source;

use std::{collections::BTreeSet, time::Duration};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::{
    Memory,
    edit::{IN_MARKDOWN, one_line, with_front},
};
use crate::{
    markdown::Document,
    model::words::slug,
    vault::{Private, layout::MIRRORS, state::State},
};
use source::Source;

/// How long a brief waits for a repository, and how long the user does.
const BRIEF_TIMEOUT: Duration = Duration::from_secs(5);
const USER_TIMEOUT: Duration = Duration::from_secs(300);

#[derive(Default, Serialize)]
pub struct Mirror {
    pub name: String,
    pub path: String,
    pub source: String,
    pub revision: String,
    pub owner: String,
    pub changed: bool,
    /// Why it could not be refreshed.
    pub error: Option<String>,
    #[serde(skip)]
    pub lines: Vec<String>,
}

impl Mirror {
    fn parse(path: &str, text: &str) -> Result<Mirror> {
        let Document { front, lines, .. } = Document::parse(text);
        let yaml = front.yaml();
        let source = front.text("source").filter(|_| crate::yaml::from_str::<serde_yaml::Mapping>(&yaml).is_ok());
        let lines = lines.into_iter().map(|line| line.text);
        Ok(Mirror {
            name: path.rsplit('/').next().unwrap_or_default().trim_end_matches(".md").to_owned(),
            path: path.to_owned(),
            source: source
                .with_context(|| format!("{path} has broken front matter, or no `source`; correct it by hand"))?,
            revision: front.text("revision").unwrap_or_default(),
            owner: front.text("owner").unwrap_or_default(),
            changed: false,
            error: None,
            lines: lines.filter(|line| !line.trim().is_empty() && !line.starts_with("<!--")).collect(),
        })
    }

    pub fn title(&self) -> String {
        let state = if self.error.is_some() { ", may be out of date" } else { "" };
        let revision: String = self.revision.chars().take(12).collect();
        format!("Wiki {} ({} at {revision}, owner {}{state})", self.name, self.source, self.owner)
    }

    pub fn warning(&self) -> Option<String> {
        self.error.as_ref().map(|error| format!("{} may be out of date: {error}", self.path))
    }

    /// Reads the source again. What a person wrote outside the block stays.
    fn refresh(&self, memory: &Memory, patience: Duration) -> Result<Mirror> {
        let wiki = Source::recorded(memory, &self.source).read(memory, &self.name, patience)?;
        let lines = distil::distil(&wiki.pages);
        let updated = || {
            let old = memory.read(&self.path)?.unwrap_or_default();
            let text = with_front(&String::from_utf8(IN_MARKDOWN.put(old.as_bytes(), &lines)?)?, |front| {
                for (key, value) in [("source", &self.source), ("revision", &wiki.revision), ("owner", &self.owner)] {
                    if front.text(key).as_ref() != Some(value) {
                        front.set(key, value);
                    }
                }
            });
            anyhow::Ok((text != old, text))
        };
        // An agent may have no right to write, so a turn is taken only for a change.
        let (changed, text) = updated()?;
        if changed {
            memory.writer()?.write(&self.path, &updated()?.1)?;
        }
        Ok(Mirror { changed, ..Mirror::parse(&self.path, &text)? })
    }
}

/// Starts to mirror a wiki, or refreshes the mirror of that name.
pub fn add(memory: &Memory, typed: &str, name: Option<&str>, owner: Option<&str>) -> Result<Mirror> {
    let source = Source::typed(typed)?;
    let (recorded, short) = (source.record(memory), slug(name.unwrap_or(&source.name())));
    ensure!(!short.is_empty(), "the mirror needs a name of letters or digits; give one with --name");
    let path = format!("{MIRRORS}/{short}.md");
    let old = memory.read(&path)?.map(|text| Mirror::parse(&path, &text)).transpose()?;
    if let Some(old) = old.as_ref().filter(|old| name.is_none() && old.source != recorded) {
        anyhow::bail!(
            "{path} mirrors {}; choose a name with --name, or give `--name {short}` to replace it",
            old.source
        );
    }
    let user = memory.git()?.map_or(Ok(None), |git| git.user())?;
    let owner = owner.map(one_line).or(old.map(|old| old.owner)).or(memory.config.owner.clone()).or(user);
    let owner = owner.or_else(|| std::env::var("USER").ok()).filter(|owner| !owner.is_empty());
    let owner = owner.context("a mirror needs someone who answers for it; name them with --owner")?;
    let mirror = Mirror { name: short, path, source: recorded, owner, ..Mirror::default() };
    refresh_and_trust(memory, &mirror)
}

/// Refreshes every mirror because the user asked. Also returns a warning for each that could not be.
pub fn refresh_all(memory: &Memory) -> Result<(Vec<Mirror>, Vec<String>)> {
    each(memory, |mirror| refresh_and_trust(memory, mirror))
}

pub(super) fn for_brief(memory: &Memory) -> Result<(Vec<Mirror>, Vec<String>)> {
    let trusted = State::<BTreeSet<String>>::peek(&memory.vault, Private::TrustedMirrors).unwrap_or_default();
    each(memory, |mirror| {
        ensure!(
            trusted.contains(&mirror.source) || Source::recorded(memory, &mirror.source).is_in_project(memory),
            "this machine has not read {} before; if you trust it, run `daybook agent mirror`",
            mirror.source
        );
        mirror.refresh(memory, BRIEF_TIMEOUT)
    })
}

fn each(memory: &Memory, refresh: impl Fn(&Mirror) -> Result<Mirror>) -> Result<(Vec<Mirror>, Vec<String>)> {
    let paths: BTreeSet<String> = memory.vault.list(MIRRORS)?.into_iter().map(|(path, _)| path).collect();
    let (mut mirrors, mut warnings) = (Vec::new(), Vec::new());
    for path in paths {
        match memory.read(&path).and_then(|text| Mirror::parse(&path, &text.unwrap_or_default())) {
            Ok(old) => {
                mirrors.push(refresh(&old).unwrap_or_else(|cause| Mirror { error: Some(format!("{cause:#}")), ..old }))
            }
            Err(cause) => warnings.push(format!("{cause:#}")),
        }
    }
    warnings.extend(mirrors.iter().filter_map(Mirror::warning));
    Ok((mirrors, warnings))
}

/// Once the user has had a source read on this machine, a brief may read it too.
fn refresh_and_trust(memory: &Memory, mirror: &Mirror) -> Result<Mirror> {
    let fresh = mirror.refresh(memory, USER_TIMEOUT)?;
    let mut trusted = State::<BTreeSet<String>>::hold(&memory.vault, Private::TrustedMirrors)?;
    trusted.insert(mirror.source.clone());
    trusted.save()?;
    Ok(fresh)
}
