//! Which of a few hundred short texts bear on a topic. Unlike a search, it leaves out what is merely nearest.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;

use super::{Filter, by_words, index::Index, meaning, model::Model, passage::Passage};
use crate::{
    config::Config,
    text::digest,
    vault::{Private, Vault, archive, state::State},
};

const MOST: usize = 12;
/// The best text needs this score, and each other one this share of the best one's.
const LEAST_SCORE: f32 = 0.42;
const LEAST_SHARE: f32 = 0.66;
const NEIGHBOURS: usize = 10;

pub struct Relevant {
    /// Indices of the texts, best first.
    pub order: Vec<usize>,
    pub has_model: bool,
}

pub fn relevant(vault: &Vault, config: &Config, topic: &str, texts: &[String]) -> Result<Relevant> {
    let Some(model) = Model::find(vault, config)? else {
        return Ok(Relevant { order: by_words(topic, texts, MOST), has_model: false });
    };
    // A vault that cannot be written to is indexed in memory, which needs no turn.
    let _turn = State::<()>::hold(vault, Private::BriefIndex).ok();
    let attempt = || by_meaning(&Index::open(vault, Private::BriefIndex)?, &model, topic, texts);
    let order = match attempt() {
        Err(cause) if archive::is_damage(&cause) => vault.remove_private(Private::BriefIndex).and_then(|()| attempt()),
        other => other,
    };
    Ok(Relevant { order: order?, has_model: true })
}

/// The index is left with just these texts, and keeps the vectors of earlier ones.
fn by_meaning(index: &Index, model: &Model, topic: &str, texts: &[String]) -> Result<Vec<usize>> {
    let names: Vec<String> = texts.iter().map(|text| digest(text, 32)).collect();
    let transaction = index.db.unchecked_transaction()?;
    let mut known = index.stamps(true)?;
    for (name, text) in names.iter().zip(texts).collect::<BTreeMap<_, _>>() {
        if known.remove(name).is_none() {
            index.put(name, true, "", &[Passage { text: text.clone(), gist: text.clone(), ..Passage::default() }])?;
        }
    }
    known.keys().try_for_each(|gone| index.remove(gone))?;
    transaction.commit()?;
    index.fill_vectors(model, &|_, _| {})?;

    let all = Filter::default();
    let (closest, _) = meaning::rank(index, model, topic, &all, &meaning::keywords(index, topic, &all)?)?;
    let Some(&(_, best)) = closest.first().filter(|(_, best)| *best >= LEAST_SCORE) else { return Ok(Vec::new()) };
    let mut ranked = Vec::new();
    let whole = model.embeddings(&[topic])?.pop().map(|embedding| embedding.whole).unwrap_or_default();
    let likeness: HashMap<i64, f32> = index.likeness(&whole, &all)?.into_iter().collect();
    for (row, score) in closest.into_iter().filter(|(_, score)| *score >= best * LEAST_SHARE) {
        ranked.push((row, score + likeness.get(&row).unwrap_or(&0.0) - hubness(index, row)?));
    }
    let mut order = Vec::new();
    for (row, _) in meaning::best_first(ranked).into_iter().take(MOST) {
        let name = index.hit(row)?.path;
        order.extend(names.iter().position(|known| *known == name));
    }
    Ok(order)
}

/// How like its nearest neighbours a text is. One that is like many is near any topic, and that says little of it
/// (Conneau and others, 2018).
fn hubness(index: &Index, row: i64) -> Result<f32> {
    let others = meaning::best_first(index.likeness(&index.vector(row)?, &Filter::default())?);
    let nearest = others.iter().filter(|(other, _)| *other != row).take(NEIGHBOURS);
    Ok(nearest.map(|(_, likeness)| likeness).sum::<f32>() / NEIGHBOURS as f32)
}
