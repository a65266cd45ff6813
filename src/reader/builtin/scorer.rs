//! Small networks that weigh a set of options against each other, as `training/scorers.py` writes them.

use std::{collections::HashMap, sync::LazyLock};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{
    features::{ARE_NAMED, Features},
    weights,
};
use crate::{encoder::dot, model::Id};

/// A layer's units are worked out in blocks of so many, which fit the processor's registers. The first hidden layer has
/// two blocks, and the second one.
const UNITS: usize = 32;
type Units = [f32; UNITS];

/// What is to be scored about a message.
pub struct Question<'a> {
    pub scorer: &'static str,
    #[cfg_attr(not(feature = "training"), expect(dead_code, reason = "training looks up the right answer by it"))]
    pub message: &'a Id,
    /// What holds for every option.
    pub shared: Features,
    pub options: Vec<(&'a str, Features)>,
}

impl Question<'_> {
    /// Each option's logits.
    pub fn logits<const OUTPUTS: usize>(&self) -> Result<Vec<[f32; OUTPUTS]>> {
        static SCORERS: LazyLock<HashMap<String, Scorer>> =
            LazyLock::new(|| serde_json::from_slice(weights::scorers()).unwrap_or_default());
        let Some((_, first)) = self.options.first() else { return Ok(Vec::new()) };
        #[cfg(feature = "training")]
        if super::recorder::record(self.scorer, self.message, &self.shared, &self.options)
            && !SCORERS.contains_key(self.scorer)
        {
            return Ok(vec![[0.0; OUTPUTS]; self.options.len()]);
        }
        let stale = || format!("the weights of the `{}` scorer are out of date; run training/train.py", self.scorer);
        let scorer = SCORERS.get(self.scorer).with_context(stale)?;
        ensure!(scorer.features.len() == self.shared.values.len() + first.values.len(), stale());
        ensure!(!ARE_NAMED || scorer.features.iter().eq(self.shared.names.iter().chain(&first.names)), stale());
        Ok(scorer.logits(self))
    }

    /// A softmax over the options and one more, with a logit of 0, which stands for none of them.
    pub fn shares(&self) -> Result<Vec<f32>> {
        let odds: Vec<f32> = self.logits()?.iter().map(|[logit]| logit.min(60.0).exp()).collect();
        let total = 1.0 + odds.iter().sum::<f32>();
        Ok(odds.iter().map(|odds| odds / total).collect())
    }
}

#[derive(Deserialize)]
struct Scorer {
    features: Vec<String>,
    /// From the features.
    first: [Layer; 2],
    /// From the strongest of each of the first layer's units over all the options, then an option's own.
    second: Layer,
    outputs: Vec<Output>,
}

#[derive(Deserialize)]
struct Layer {
    /// A row for each input.
    weights: Vec<Units>,
    bias: Units,
}

#[derive(Deserialize)]
struct Output {
    /// From the second layer, and straight from the features.
    hidden: Units,
    direct: Vec<f32>,
    bias: f32,
}

impl Scorer {
    fn logits<const OUTPUTS: usize>(&self, Question { shared, options, .. }: &Question) -> Vec<[f32; OUTPUTS]> {
        let (shared, split) = (&shared.values, shared.values.len());
        let start = self.first.each_ref().map(|block| block.add(block.bias, 0, shared));
        let hidden = |own: &Features| [0, 1].map(|at| relu(self.first[at].add(start[at], split, &own.values)));
        let first: Vec<[Units; 2]> = options.iter().map(|(_, own)| hidden(own)).collect();
        let strongest = first
            .iter()
            .fold([0.0; 2 * UNITS], |most, own| std::array::from_fn(|at| own.as_flattened()[at].max(most[at])));
        let rivals = self.second.add(self.second.bias, 0, &strongest);
        let base: [f32; OUTPUTS] =
            std::array::from_fn(|at| self.outputs[at].bias + dot(&self.outputs[at].direct[..split], shared));
        let finish = |(first, (_, own)): (&[Units; 2], &(_, Features))| {
            let second = relu(self.second.add(rivals, 2 * UNITS, first.as_flattened()));
            let logit = |output: &Output| dot(&output.hidden, &second) + dot(&output.direct[split..], &own.values);
            std::array::from_fn(|at| base[at] + logit(&self.outputs[at]))
        };
        first.iter().zip(options).map(finish).collect()
    }
}

impl Layer {
    /// `sums` plus the effect of some inputs, the first of which is the layer's input number `from`.
    fn add(&self, mut sums: Units, from: usize, inputs: &[f32]) -> Units {
        for (inputs, rows) in inputs.chunks(64).zip(self.weights[from..].chunks(64)) {
            // Most inputs are 0. Finding the others first is quicker than a branch on each.
            let mut left = inputs.iter().rev().fold(0u64, |bits, input| bits << 1 | u64::from(*input != 0.0));
            while left != 0 {
                let at = left.trailing_zeros() as usize;
                let (input, row) = (inputs[at], &rows[at]);
                (0..UNITS).for_each(|unit| sums[unit] += input * row[unit]);
                left &= left - 1;
            }
        }
        sums
    }
}

fn relu(values: Units) -> Units {
    values.map(|value| if value > 0.0 { value } else { 0.0 })
}

pub fn sigmoid(logit: f32) -> f32 {
    (1.0 + (-logit).exp()).recip()
}

/// The greatest of some values, or 0 if that is more.
pub fn most(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(0.0, f32::max)
}

/// The option with the best chance, if that is at least `least`.
pub fn best<T>(chances: impl IntoIterator<Item = (T, f32)>, least: f32) -> Option<T> {
    chances.into_iter().filter(|(_, chance)| *chance >= least).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(one, _)| one)
}
