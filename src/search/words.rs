//! Ranks by the built-in English word vectors. It needs no model, and is quick over thousands of texts.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::terms;
use crate::{
    encoder::{dot, unit},
    model::words::{is_common, stem},
    reader::word_vector,
};

/// A text needs this score or a word this like one of the topic's, and this share of the best score.
const LEAST_SCORE: f32 = 0.45;
const SAME_WORD: f32 = 0.6;
const LEAST_SHARE: f32 = 0.6;
/// What a word counts for outside the line that sums a text up: as the nearest word, and in the whole.
const BELOW_FIRST_LINE: f32 = 0.9;
const BELOW_IN_WHOLE: f32 = 0.6;
/// In letters. Words of another language that start alike for so long are forms of one word.
const ROOT: usize = 5;

/// A text's telling words, each with whether its first line has it.
type Words = BTreeMap<String, bool>;

/// The indices of the texts that bear on the topic, best first. As with the model, two things count: how near each of
/// the topic's words is to the nearest in a text, and how near the two are as wholes. Rare words count for more in both.
pub fn by_words(topic: &str, texts: &[String], most: usize) -> Vec<usize> {
    let mut wanted = telling_words(topic);
    if wanted.is_empty() {
        wanted.extend(terms::split(topic));
    }
    let wanted: Vec<Word> = wanted.iter().take(terms::MOST).map(|word| Word::new(word)).collect();
    let texts: Vec<Words> = texts.iter().map(|text| words_of(text)).collect();
    let mut words: HashMap<&str, Word> = HashMap::new();
    for word in texts.iter().flat_map(BTreeMap::keys) {
        words.entry(word).or_insert_with(|| Word::new(word));
    }
    let rarity = |having: usize| ((texts.len() as f32 + 2.0) / (having.max(1) as f32 + 1.0)).ln();

    let likeness: HashMap<&str, Vec<f32>> =
        words.iter().map(|(name, word)| (*name, word.likeness_to(&wanted))).collect();
    let nearest_in = |text: &Words| {
        let mut nearest = vec![0.0_f32; wanted.len()];
        for (word, &leads) in text {
            let weight = if leads { 1.0 } else { BELOW_FIRST_LINE };
            nearest.iter_mut().zip(&likeness[&**word]).for_each(|(best, one)| *best = best.max(weight * one));
        }
        nearest
    };
    let nearest: Vec<Vec<f32>> = texts.iter().map(nearest_in).collect();
    let weights: Vec<f32> =
        (0..wanted.len()).map(|nth| rarity(nearest.iter().filter(|row| row[nth] >= SAME_WORD).count())).collect();

    let mut having: HashMap<&str, usize> = HashMap::new();
    for text in &texts {
        let roots: BTreeSet<&str> = text.keys().map(|word| &*words[&**word].root).collect();
        roots.into_iter().for_each(|root| *having.entry(root).or_default() += 1);
    }
    let weight_of = |word: &Word| rarity(having.get(&*word.root).copied().unwrap_or_default());
    let topic = whole(wanted.iter().map(|word| (word, weight_of(word))));

    let mut scores = Vec::new();
    for (nth, (text, nearest)) in texts.iter().zip(&nearest).enumerate() {
        let own = whole(text.iter().map(|(word, &leads)| {
            let word = &words[&**word];
            (word, weight_of(word) * if leads { 1.0 } else { BELOW_IN_WHOLE })
        }));
        let score = dot(nearest, &weights) / weights.iter().sum::<f32>() + dot(&topic, &own);
        if score >= LEAST_SCORE || nearest.iter().any(|&like| like >= SAME_WORD) {
            scores.push((nth, score));
        }
    }
    scores.sort_by(|a, b| b.1.total_cmp(&a.1));
    let least = scores.first().map_or(0.0, |(_, best)| best * LEAST_SHARE);
    scores.into_iter().filter(|(_, score)| *score >= least).take(most).map(|(nth, _)| nth).collect()
}

/// The direction of the words together, each with its weight.
fn whole<'w>(words: impl Iterator<Item = (&'w Word, f32)>) -> Vec<f32> {
    let mut sum = Vec::new();
    for (word, weight) in words.filter(|(word, _)| !word.vector.is_empty()) {
        sum.resize(word.vector.len(), 0.0);
        sum.iter_mut().zip(&word.vector).for_each(|(sum, value)| *sum += weight * value);
    }
    unit(&sum)
}

fn words_of(text: &str) -> Words {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let marked = |part, leads| telling_words(part).into_iter().map(move |word| (word, leads));
    marked(rest, false).chain(marked(first, true)).collect()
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
