//! A week or a month of the agents' work, computed from `sessions/` and the snapshots, on this branch and the unmerged ones.

mod text;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::Serialize;

use super::{
    Memory, Note, NoteType, steps,
    transcript::{
        Tokens, Usage,
        block::{self, Block, Point},
        likeness::Gist,
        price, repository,
        summary::SummaryPart,
    },
};
use crate::{
    config::Config,
    markdown::Document,
    model::{Date, Span},
    pass::{self, RunContext, Scope},
    report::Templates,
    vault::{
        NOTES, Vault,
        layout::{RETROS, SESSIONS},
    },
};

#[derive(Serialize)]
pub struct Retro {
    #[serde(skip)]
    span: Span,
    since: Date,
    until: Date,
    #[serde(flatten)]
    all: Spend,
    /// Those with the most tokens first.
    projects: Vec<Project>,
    /// Newest first.
    unfinished: Vec<Cited>,
    /// The most frequent first.
    recurring: Vec<Recurring>,
    /// Files in `sessions/` that are not text, such as encrypted ones.
    pub unreadable: Vec<String>,
}

#[derive(Serialize)]
struct Project {
    project: String,
    #[serde(flatten)]
    spend: Spend,
    did: Vec<Cited>,
    decisions: Vec<Cited>,
}

#[derive(Serialize)]
struct Spend {
    conversations: usize,
    /// How many of them are by a tool that records no tokens.
    uncounted: usize,
    #[serde(serialize_with = "Tokens::serialize_known")]
    tokens: Option<Tokens>,
    /// In dollars, if every token has a price.
    cost: Option<f64>,
    /// Of the tokens that have one.
    known_cost: f64,
    unpriced: BTreeSet<String>,
}

/// A bullet and the conversation that it is from.
#[derive(Clone, Serialize)]
struct Cited {
    project: String,
    text: String,
    conversation: String,
    /// That of its file in `sessions/`.
    date: Date,
}

#[derive(Serialize)]
struct Recurring {
    /// As it was last put.
    text: String,
    seen: Vec<Cited>,
}

impl Retro {
    pub fn of(vault: &Vault, config: &Config, span: Span) -> Result<Retro> {
        let (files, unreadable) = vault.texts_in(SESSIONS)?;
        let elsewhere = vault.elsewhere()?;
        let mut blocks = block::with_unmerged(&files, &elsewhere);
        blocks.reverse();
        let notes =
            vault.texts_in(NOTES)?.0.into_iter().chain(elsewhere.into_iter().map(|file| (file.path, file.text)));
        let mut snapshots: Vec<Note> = notes.filter_map(|(path, text)| Note::parse(&path, text).ok()).collect();
        snapshots.retain(|note| note.r#type == NoteType::Snapshot && note.date <= Some(span.last()));
        let is_within = |block: &&Block| span.has(block.day) || block.usage.iter().any(|usage| span.has(usage.day));
        let within: Vec<&Block> = blocks.iter().filter(is_within).collect();

        let mut by_project: BTreeMap<&str, Vec<&Block>> = BTreeMap::new();
        within.iter().for_each(|block| by_project.entry(&block.project).or_default().push(block));
        let project = |(name, blocks): (&str, Vec<&Block>)| {
            let cited = |section| points(&blocks, section).map(|(block, point)| Cited::new(block, point)).collect();
            let spend = Spend::of(&blocks, span, config);
            Project {
                project: name.to_owned(),
                spend,
                did: cited(SummaryPart::Did),
                decisions: cited(SummaryPart::Decisions),
            }
        };
        let mut projects: Vec<Project> = by_project.into_iter().map(project).collect();
        projects.sort_by_key(|project| std::cmp::Reverse(project.spend.tokens.map(Tokens::total)));
        let so_far: Vec<&Block> = blocks.iter().filter(|block| block.day <= span.last()).collect();
        Ok(Retro {
            since: span.first(),
            until: span.last(),
            all: Spend::of(&within, span, config),
            unfinished: unfinished(&within, &so_far, &snapshots),
            recurring: recurring(&within),
            span,
            projects,
            unreadable,
        })
    }
}

impl Spend {
    /// A conversation that ran past the span's edge counts only with its days inside.
    fn of(blocks: &[&Block], span: Span, config: &Config) -> Spend {
        let used: Vec<&Usage> = blocks.iter().flat_map(|block| &block.usage).filter(|it| span.has(it.day)).collect();
        let uncounted = blocks.iter().filter(|block| !block.counts_tokens).count();
        let (mut known_cost, mut unpriced) = (0.0, BTreeSet::new());
        for Usage { model, tokens, .. } in &used {
            match price::of(model, config).and_then(|price| price::cost(price, *tokens)) {
                Some(cost) => known_cost += cost,
                None => _ = unpriced.insert(model.clone()),
            }
        }
        let known_cost = (known_cost * 1e6).round() / 1e6;
        Spend {
            conversations: blocks.len(),
            tokens: (uncounted == 0 || uncounted < blocks.len()).then(|| used.iter().map(|usage| usage.tokens).sum()),
            cost: (uncounted == 0 && unpriced.is_empty()).then_some(known_cost),
            uncounted,
            known_cost,
            unpriced,
        }
    }
}

impl Cited {
    fn new(block: &Block, point: &Point) -> Cited {
        let (project, text) = (block.project.clone(), point.text.clone());
        Cited { project, text, conversation: block.key.to_string(), date: block.day }
    }
}

fn points<'b>(blocks: &[&'b Block], section: SummaryPart) -> impl DoubleEndedIterator<Item = (&'b Block, &'b Point)> {
    let all = blocks.iter().flat_map(|&block| block.points.iter().map(move |point| (block, point)));
    all.filter(move |(_, point)| point.section == section)
}

fn unfinished(within: &[&Block], so_far: &[&Block], snapshots: &[Note]) -> Vec<Cited> {
    let since = so_far.iter().position(|block| within.iter().any(|it| it.key == block.key)).unwrap_or(so_far.len());
    let open = steps::open(so_far[since..].iter().rev().map(|&block| (block, &*block.project, &block.points[..])));
    let is_done = |block: &Block, step: &Point| {
        let later = snapshots.iter().filter(|note| note.date >= Some(block.day));
        let own = later.filter(|note| note.repository.as_ref().is_none_or(|name| *name == block.project));
        own.flat_map(steps::of_snapshot).any(|point| point.section == SummaryPart::Did && steps::closes(&point, step))
    };
    let open = open.into_iter().filter(|(block, step)| {
        step.section == SummaryPart::Next && within.iter().any(|it| it.key == block.key) && !is_done(block, step)
    });
    open.map(|(block, step)| Cited::new(block, step)).collect()
}

/// The blockers that stopped more than one conversation, in whichever project.
fn recurring(within: &[&Block]) -> Vec<Recurring> {
    let mut groups: Vec<(&Gist, Recurring)> = Vec::new();
    for (block, point) in points(within, SummaryPart::Blockers).rev() {
        let (gist, cited) = (&point.gist, Cited::new(block, point));
        match groups.iter_mut().find(|(known, group)| known.is_about(gist) || group.text == point.text) {
            Some((_, group)) if group.seen[0].conversation == cited.conversation => {}
            Some((_, group)) => group.seen.insert(0, cited),
            None => groups.push((gist, Recurring { text: point.text.clone(), seen: vec![cited] })),
        }
    }
    let mut found: Vec<Recurring> = groups.into_iter().map(|(_, group)| group).filter(|it| it.seen.len() > 1).collect();
    found.sort_by_key(|group| std::cmp::Reverse(group.seen.len()));
    found
}

/// Writes the retro to a file, and returns its path and whether a pass was done only in part. A file that a person has
/// typed in is theirs, so it gets a sibling.
pub fn save(context: RunContext, span: Span) -> Result<(String, bool)> {
    let (vault, memory) = (context.vault, Memory::open(context.vault, context.now)?);
    let templates = Templates::load(vault, &memory.config.language)?;
    let mut document =
        Document::parse(&format!("\n{}", Retro::of(vault, &memory.config, span)?.text(&templates, true)?));
    let read = |path: &str| crate::text::read(&vault.path(path)).ok();
    let is_free = |path: &String| {
        !vault.path(path).exists() || read(path).is_some_and(|text| Document::parse_written(&text).is_intact())
    };
    let name = |nth| format!("{RETROS}/{}{}.md", span.id(), if nth == 1 { String::new() } else { format!("_{nth}") });
    let path = (1..).map(name).find(is_free).unwrap_or_default();
    memory.keep_secret(&block::path(span.first()), &path)?;
    let old = memory.read(&path)?;
    document.front = old.as_deref().map(|old| Document::parse(old).front).unwrap_or_default();
    if let Some(owner) = memory.owner() {
        document.front.set("owner", owner);
    }
    document.front.set("as_of", span.last().min(memory.today()));
    document.mark_rendered();
    let new = Some(document.print()).filter(|new| old.as_ref() != Some(new));
    if !repository::may_commit(vault)? {
        if let Some(text) = new {
            memory.writer()?.write(&path, &text)?;
        }
        return Ok((path, false));
    }
    let outcome = pass::run(context, Scope::Change, "Write the agents' retro", |pass| {
        new.clone().map_or(Ok(()), |text| block::save(pass, &memory, &path, text))
    })?;
    Ok((path, outcome.totals.is_partial))
}
