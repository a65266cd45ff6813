//! Ranks by meaning, in two steps. Stored vectors find what is near the query, and the nearest few are then compared
//! with it word by word, after Khattab and Zaharia (2020).

use std::collections::HashMap;

use anyhow::Result;

use super::{
    Filter,
    index::Index,
    model::{Embedding, Model},
    terms,
};
use crate::encoder::dot;

/// Below this likeness, a passage is not about the query.
const LEAST_LIKENESS: f32 = 0.15;
/// In a hybrid search, what having all the words adds to a likeness of meaning, which is at most 1. The best keyword
/// score adds as much again. Having only a few of the words is mostly chance, and adds little.
const KEYWORD_WEIGHT: f32 = 0.25;
/// How many messages or lines get the second look.
const SHORTLIST: usize = 20;
/// What the likeness of the whole texts, and what the keywords, count for there beside the likeness of the words.
const WHOLE_SHARE: f32 = 0.5;
const KEYWORD_SHARE: f32 = 0.3;

/// What the query's very words add to each row's score.
pub type Keywords = HashMap<i64, f32>;

/// Rows, each with its score.
type Scores = Vec<(i64, f32)>;

pub fn keywords(index: &Index, text: &str, filter: &Filter) -> Result<Keywords> {
    let Some(any) = terms::query(text, "OR") else { return Ok(Keywords::new()) };
    let (phrases, mut shares) = (any.split(" OR ").collect::<Vec<_>>(), HashMap::<i64, f32>::new());
    for phrase in &phrases {
        for (row, _) in index.matching(phrase, filter)? {
            *shares.entry(row).or_default() += 1.0 / phrases.len() as f32;
        }
    }
    let matches = index.matching(&any, filter)?;
    let best = matches.first().map_or(1.0, |(_, score)| score.max(f32::EPSILON));
    let worth = |row, score: f32| KEYWORD_WEIGHT * shares.get(&row).unwrap_or(&0.0).powi(2) * (1.0 + score / best);
    Ok(matches.into_iter().map(|(row, score)| (row, worth(row, score))).collect())
}

/// The shortlisted rows, with their scores, and then the others. Both are best first.
pub fn rank(
    index: &Index,
    model: &Model,
    text: &str,
    filter: &Filter,
    keywords: &Keywords,
) -> Result<(Scores, Vec<i64>)> {
    let Some(query) = model.embeddings(&[text])?.pop() else { return Ok(Default::default()) };
    let likeness: HashMap<i64, f32> = index.likeness(&query.whole, filter)?.into_iter().collect();
    let mut scores = likeness.clone();
    scores.retain(|_, likeness| *likeness >= LEAST_LIKENESS);
    keywords.iter().for_each(|(row, worth)| *scores.entry(*row).or_default() += worth);
    let mut near: Vec<i64> = best_first(scores.into_iter().collect()).into_iter().map(|(row, _)| row).collect();

    let mut closest = second_look(index, model, &query, &near)?;
    closest.iter_mut().for_each(|(row, score)| *score += KEYWORD_SHARE * keywords.get(row).unwrap_or(&0.0));
    let closest = best_first(closest);
    near.retain(|row| closest.iter().all(|(listed, _)| listed != row));
    Ok((closest, near))
}

fn second_look(index: &Index, model: &Model, query: &Embedding, near: &[i64]) -> Result<Scores> {
    let shortlist = shortlist(index, near)?;
    let gists: Vec<&str> = shortlist.iter().flat_map(|(_, gists)| gists).map(String::as_str).collect();
    let mut embeddings = model.embeddings(&gists)?.into_iter();
    let again = shortlist.iter().map(|(row, gists)| {
        let views: Vec<Embedding> = embeddings.by_ref().take(gists.len()).collect();
        (*row, closeness(query, &views))
    });
    Ok(again.collect())
}

pub fn best_first(mut scores: Scores) -> Scores {
    scores.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    scores
}

/// The first rows that say different things, each with the texts that stand for it.
fn shortlist(index: &Index, rows: &[i64]) -> Result<Vec<(i64, Vec<String>)>> {
    let mut listed: Vec<(i64, Vec<String>)> = Vec::new();
    for &row in rows {
        let gists = index.gists(row)?;
        if listed.iter().all(|(_, other)| *other != gists) {
            listed.push((row, gists));
        }
        if listed.len() == SHORTLIST {
            break;
        }
    }
    Ok(listed)
}

/// How near each of the query's words is to the nearest in any of the views, and how near the whole is.
fn closeness(query: &Embedding, views: &[Embedding]) -> f32 {
    let nearest = |word: &Vec<f32>| views.iter().flat_map(|view| &view.words).map(|w| dot(word, w)).fold(0.0, f32::max);
    let words = query.words.iter().map(nearest).sum::<f32>() / query.words.len().max(1) as f32;
    let whole = views.iter().map(|view| dot(&query.whole, &view.whole)).sum::<f32>() / views.len().max(1) as f32;
    words + WHOLE_SHARE * whole
}
