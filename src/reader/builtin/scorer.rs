//! Small networks that weigh a set of options against each other, as `training/scorers.py` writes them.

use std::{collections::HashMap, sync::LazyLock};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::weights;
use crate::model::{Id, Time};

/// Named numbers. The names only guard against weights that were fitted to other features.
#[derive(Clone, Default)]
pub struct Features {
    pub names: Vec<&'static str>,
    pub values: Vec<f32>,
}

impl Features {
    pub fn value(&mut self, name: &'static str, value: f32) -> &mut Features {
        self.names.push(name);
        self.values.push(value);
        self
    }

    pub fn values(&mut self, name: &'static str, values: impl IntoIterator<Item = f32>) -> &mut Features {
        values.into_iter().fold(self, |features, value| features.value(name, value))
    }

    pub fn flag(&mut self, name: &'static str, holds: bool) -> &mut Features {
        self.value(name, holds.into())
    }

    pub fn flags(&mut self, name: &'static str, each: impl IntoIterator<Item = bool>) -> &mut Features {
        self.values(name, each.into_iter().map(f32::from))
    }

    pub fn count(&mut self, name: &'static str, count: usize) -> &mut Features {
        self.value(name, (count as f32).ln_1p())
    }

    /// 1 for the first place, less for each later one, and 0 for none.
    pub fn place(&mut self, name: &'static str, place: Option<usize>) -> &mut Features {
        self.value(name, place.map_or(0.0, |place| (place as f32 + 1.0).recip()))
    }

    /// 1 for just now, falling to 0 for two months ago or never.
    pub fn recency(&mut self, name: &'static str, then: Option<Time>, now: Time) -> &mut Features {
        let minutes = then.map_or(f32::MAX, |then| (now - then).num_minutes().max(0) as f32);
        self.value(name, (1.0 - (minutes / 5.0).ln_1p() / 10.0).max(0.0))
    }
}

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
    pub fn logits(&self) -> Result<Vec<Vec<f32>>> {
        static SCORERS: LazyLock<HashMap<String, Scorer>> =
            LazyLock::new(|| serde_json::from_slice(weights::scorers()).unwrap_or_default());
        let Some((_, first)) = self.options.first() else { return Ok(Vec::new()) };
        #[cfg(feature = "training")]
        if super::training::record(self) && !SCORERS.contains_key(self.scorer) {
            return Ok(vec![vec![0.0; super::sense::OUTPUTS]; self.options.len()]);
        }
        let stale = || format!("the weights of the `{}` scorer are out of date; run training/train.py", self.scorer);
        let scorer = SCORERS.get(self.scorer).with_context(stale)?;
        ensure!(scorer.features.iter().eq(self.shared.names.iter().chain(&first.names)), stale());
        Ok(scorer.logits(self))
    }

    /// The chance that each option is the one. What is left is the chance that none is.
    pub fn shares(&self) -> Result<Vec<f32>> {
        let odds: Vec<f32> = self.logits()?.iter().map(|logits| logits[0].min(60.0).exp()).collect();
        let total = 1.0 + odds.iter().sum::<f32>();
        Ok(odds.iter().map(|odds| odds / total).collect())
    }
}

#[derive(Deserialize)]
struct Scorer {
    features: Vec<String>,
    /// From the features to the hidden units, and then to a share of the logits that passes the other layers by.
    first: Layer,
    /// From the strongest of each hidden unit over all the options, then an option's own.
    second: Layer,
    last: Layer,
}

#[derive(Deserialize)]
struct Layer {
    /// A row for each input.
    weights: Vec<Vec<f32>>,
    bias: Vec<f32>,
}

impl Scorer {
    fn logits(&self, Question { shared, options, .. }: &Question) -> Vec<Vec<f32>> {
        let width = self.second.weights.len() / 2;
        let start = self.first.add(&self.first.bias, 0, &shared.values);
        let first = options.iter().map(|(_, own)| self.first.add(&start, shared.values.len(), &own.values));
        let first: Vec<(Vec<f32>, Vec<f32>)> =
            first.map(|sums| (relu(&sums[..width]), sums[width..].to_vec())).collect();
        let strongest = (0..width).map(|unit| first.iter().map(|(hidden, _)| hidden[unit]).fold(0.0, f32::max));
        let rivals = self.second.add(&self.second.bias, 0, &strongest.collect::<Vec<_>>());
        let finish = |(hidden, direct): &(Vec<f32>, Vec<f32>)| {
            let logits = self.last.add(&self.last.bias, 0, &relu(&self.second.add(&rivals, width, hidden)));
            logits.iter().zip(direct).map(|(a, b)| a + b).collect()
        };
        first.iter().map(finish).collect()
    }
}

impl Layer {
    /// `sums` plus the effect of some inputs, the first of which is the layer's input number `from`.
    fn add(&self, sums: &[f32], from: usize, inputs: &[f32]) -> Vec<f32> {
        let mut sums = sums.to_vec();
        for (input, row) in inputs.iter().zip(&self.weights[from..]).filter(|(input, _)| **input != 0.0) {
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += input * weight);
        }
        sums
    }
}

fn relu(values: &[f32]) -> Vec<f32> {
    values.iter().map(|value| value.max(0.0)).collect()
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
