//! Reads chats for `training/matters.py`, and writes down each evening's suspects with their features and the truth.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::json;

use super::{Described, Judge};
use crate::{
    config::Config,
    journal::{Directory, Studio},
    ledger::{
        ChatCoverage, Coverage, EntryRef, Ledger, Replay, View,
        assess::{Assessment, Problem, ProblemKind},
    },
    model::{Date, Id, Message, WholeEntry},
    reader::{Conversations, ReadContext, ReadOptions, ReaderPipeline},
    vault::{Vault, archive::Archive, cache::Cache},
};

#[derive(Deserialize)]
pub struct Job {
    /// Where to write, without an ending.
    output: PathBuf,
    /// The settings for the reader, and those that go with the labels.
    config: String,
    true_config: String,
    messages: Vec<Message>,
}

pub fn run(Job { output, config, true_config, messages }: Job, cache: &Cache) -> Result<()> {
    let studio = Studio::new(Config::parse(&config)?, Directory::default());
    let true_studio = Studio::new(Config::parse(&true_config)?, Directory::default());
    let archive = Archive::open(&Vault::at(output.clone()), &studio.config.zone, false)?;
    let unlabelled: Vec<Message> = messages.iter().map(|message| Message { labels: None, ..message.clone() }).collect();
    unlabelled.iter().try_for_each(|message| archive.store(message).map(drop))?;
    let days: BTreeSet<Date> = messages.iter().map(|message| message.at.date_naive()).collect();
    let coverage = coverage(&studio, &messages)?;
    let guessed = entries(&studio, &archive, cache, unlabelled, &output.with_extension("read.json"))?;
    let given = entries(&true_studio, &archive, cache, messages, &output.with_extension("given.json"))?;
    let mut guessed = Replay::new(&studio.config, guessed, Vec::new());
    let mut given = Replay::new(&true_studio.config, given, Vec::new());

    let (past, mut judge, mut evenings) = (Conversations::new(&archive, &studio), Judge::default(), Vec::new());
    let mut names = Vec::new();
    for day in days {
        let end = studio.config.zone.end_of(day);
        let (view, truth) = (View::new(guessed.to(end), &coverage, end), given.to(end));
        let true_lines = |view: View| Assessment::of(View { ledger: truth, ..view }).problems;
        let mut lines = true_lines(view);
        lines.retain(|line| line.kind != ProblemKind::Extra && line.fact.sources.ids().next().is_some());
        let suspects = view.suspects();
        let ahead = suspects.iter().find(|suspect| suspect.is_ahead).map_or(Vec::new(), |one| true_lines(one.view));
        let listed = Assessment::of(view).problems;
        let context = ReadContext { studio: &studio, ledger: view.ledger, past: &past, cache, corrections: &[] };
        let mut rows = Vec::new();
        for Described { suspect, features, .. } in judge.describe(&suspects, end, &archive, &context)? {
            let cited: Vec<&Id> = suspect.problem.fact.sources.ids().collect();
            let is_it = |line: &Problem| line.fact.sources.ids().any(|id| cited.contains(&id));
            let against = if suspect.is_ahead { &ahead } else { &lines };
            rows.push(json!({
                "id": suspect.first.id,
                "kind": suspect.problem.kind,
                "is_ahead": suspect.is_ahead,
                "is_listed": listed.iter().any(|problem| problem.id == suspect.problem.id),
                "is_true": against.iter().any(|line| line.sources().any(|id| cited.contains(&id))),
                "lines": Vec::from_iter((0..lines.len()).filter(|&place| is_it(&lines[place]))),
                "features": features.values,
            }));
            names = features.names;
        }
        evenings.push(json!({"day": day, "lines": lines.len(), "suspects": rows}));
    }
    Ok(fs::write(output.with_extension("json"), json!({"names": names, "evenings": evenings}).to_string())?)
}

fn coverage(studio: &Studio, messages: &[Message]) -> Result<Coverage> {
    let read_to = studio.config.zone.end_of(messages.last().context("there is no message")?.at.date_naive());
    let covered =
        |message: &Message| (message.id.chat().to_owned(), ChatCoverage { read_to, ..ChatCoverage::default() });
    Ok(Coverage { chats: messages.iter().map(covered).collect(), ..Coverage::default() })
}

/// They are kept in a file, since reading takes longest.
fn entries(
    studio: &Studio,
    archive: &Archive,
    cache: &Cache,
    messages: Vec<Message>,
    kept: &Path,
) -> Result<Vec<EntryRef>> {
    if let Ok(bytes) = fs::read(kept) {
        return Ok(serde_json::from_slice::<Vec<WholeEntry>>(&bytes)?.into_iter().map(|entry| entry.0).collect());
    }
    let options = ReadOptions { vault: &Vault::at(kept.to_owned()), today: Date::default(), rereads: false };
    let mut pipeline = ReaderPipeline::new(studio, archive, cache, options)?;
    let mut ledger = Ledger::new(&studio.config);
    for incoming in pipeline.prepare(messages, &ledger)? {
        pipeline.read(&incoming, &ledger)?.into_iter().for_each(|entry| ledger.push(Arc::new(entry)));
    }
    fs::write(kept, serde_json::to_vec(&Vec::from_iter(ledger.entries.iter().cloned().map(WholeEntry)))?)?;
    Ok(ledger.entries)
}
