//! For `training/matters.py`: each evening's suspects with their features and the truth.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{Described, Judge};
use crate::{
    journal::Studio,
    ledger::{
        ChatCoverage, Coverage, Replay, View,
        assess::{Assessment, Problem, ProblemKind},
    },
    model::{Date, Id, Message},
    reader::{Conversations, ReadContext},
    vault::{archive::Archive, cache::Cache},
};

/// Each evening's suspects in the ledger that was `guessed`, against the lines of the one that was `given`.
pub fn evenings(
    studio: &Studio,
    mut guessed: Replay,
    mut given: Replay,
    messages: &[Message],
    archive: &Archive,
    cache: &Cache,
) -> Result<Value> {
    let days: BTreeSet<Date> = messages.iter().map(|message| message.at.date_naive()).collect();
    let coverage = coverage(studio, messages)?;
    let (past, mut judge, mut evenings) = (Conversations::new(archive, studio), Judge::new(&studio.config), Vec::new());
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
        let context = ReadContext { studio, ledger: view.ledger, past: &past, cache, corrections: &[] };
        let mut rows = Vec::new();
        for Described { suspect, features, .. } in judge.describe(&suspects, end, archive, &context)? {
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
    Ok(json!({"names": names, "evenings": evenings}))
}

fn coverage(studio: &Studio, messages: &[Message]) -> Result<Coverage> {
    let read_to = studio.config.zone.end_of(messages.last().context("there is no message")?.at.date_naive());
    let covered =
        |message: &Message| (message.id.chat().to_owned(), ChatCoverage { read_to, ..ChatCoverage::default() });
    Ok(Coverage { chats: messages.iter().map(covered).collect(), ..Coverage::default() })
}
