//! Which of a few hundred short texts bear on a topic. Unlike a search, it leaves out what is merely nearest.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use super::{Filter, index::Index, meaning, model::Model, passage::Passage, terms};
use crate::{
    config::Config,
    encoder::dot,
    model::words::{is_common, stem},
    reader::word_vector,
    text::digest,
    vault::{Private, Vault, archive, state::State},
};

const MOST: usize = 12;
/// With the model, the best text needs this score, and each other one this share of the best one's.
const LEAST_SCORE: f32 = 0.42;
const LEAST_SHARE: f32 = 0.66;
const NEIGHBOURS: usize = 10;
/// Without the model, a text needs this score or a word this like one of the topic's, and this share of the best score.
const LEAST_NEARNESS: f32 = 0.3;
const SAME_WORD: f32 = 0.6;
const LEAST_SHARE_OF_WORDS: f32 = 0.6;
/// What a word counts for outside the line that sums a text up.
const BELOW_FIRST_LINE: f32 = 0.9;
/// In letters. Words of another language that start alike for so long are forms of one word.
const ROOT: usize = 5;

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
    for (name, text) in names.iter().zip(texts).collect::<std::collections::BTreeMap<_, _>>() {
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

/// Each of the topic's words is held against the likest word of a text, by the built-in word vectors, and a word that
/// few texts have counts for more. It needs no model, and is quick over thousands of texts.
pub fn by_words(topic: &str, texts: &[String], most: usize) -> Vec<usize> {
    let mut wanted = telling_words(topic);
    if wanted.is_empty() {
        wanted.extend(terms::split(topic));
    }
    let wanted: Vec<Word> = wanted.iter().take(terms::MOST).map(|word| Word::new(word)).collect();
    let mut seen: HashMap<String, Vec<f32>> = HashMap::new();
    let likest = |text: &String| {
        let mut likest = vec![0.0_f32; wanted.len()];
        let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
        let weighted = |part, weight| telling_words(part).into_iter().map(move |word| (word, weight));
        for (word, weight) in weighted(first, 1.0).chain(weighted(rest, BELOW_FIRST_LINE)) {
            let likeness = seen.entry(word).or_insert_with_key(|word| Word::new(word).likeness_to(&wanted));
            likest.iter_mut().zip(likeness).for_each(|(best, one)| *best = best.max(weight * *one));
        }
        likest
    };
    let table: Vec<Vec<f32>> = texts.iter().map(likest).collect();
    let having = |nth: usize| table.iter().filter(|row| row[nth] >= SAME_WORD).count().max(1) as f32;
    let rarity: Vec<f32> =
        (0..wanted.len()).map(|nth| ((texts.len() as f32 + 2.0) / (having(nth) + 1.0)).ln()).collect();
    let total: f32 = rarity.iter().sum();
    let mut scores: Vec<(usize, f32)> = table.iter().map(|row| dot(row, &rarity) / total).enumerate().collect();
    scores.retain(|&(nth, score)| score >= LEAST_NEARNESS || table[nth].iter().any(|&like| like >= SAME_WORD));
    scores.sort_by(|a, b| b.1.total_cmp(&a.1));
    let least = scores.first().map_or(0.0, |(_, best)| best * LEAST_SHARE_OF_WORDS);
    scores.into_iter().filter(|(_, score)| *score >= least).take(most).map(|(nth, _)| nth).collect()
}

fn telling_words(text: &str) -> BTreeSet<String> {
    let is_telling = |word: &String| !is_common(word) && word.len() > 1;
    terms::split(text).into_iter().filter(is_telling).collect()
}

struct Word {
    root: String,
    /// Empty for a number, and outside English letters, where the vectors know nothing.
    vector: Vec<f32>,
}

impl Word {
    fn new(word: &str) -> Word {
        if word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            Word { root: stem(word).to_owned(), vector: word_vector(word) }
        } else {
            Word { root: word.chars().take(ROOT).collect(), vector: Vec::new() }
        }
    }

    fn likeness_to(&self, others: &[Word]) -> Vec<f32> {
        others
            .iter()
            .map(|other| if other.root == self.root { 1.0 } else { dot(&self.vector, &other.vector) })
            .collect()
    }
}
