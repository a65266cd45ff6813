//! Gradient-boosted decision trees, as `training/matters.py` writes them.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::reader::builtin::{
    features::{ARE_NAMED, Features},
    scorer::sigmoid,
    weights,
};

#[derive(Deserialize)]
struct Forest {
    features: Vec<String>,
    bias: f32,
    trees: Vec<Node>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Node {
    Leaf(f32),
    /// A feature, the most that it may be to go left, and the two branches.
    Split(usize, f32, Box<Node>, Box<Node>),
}

pub fn chance(features: &Features) -> Result<f32> {
    static FOREST: LazyLock<Option<Forest>> = LazyLock::new(|| serde_json::from_slice(weights::matters()).ok());
    let stale = "the weights for matters are out of date; run training/train.py";
    let forest = FOREST.as_ref().context(stale)?;
    ensure!(forest.features.len() == features.values.len(), stale);
    ensure!(!ARE_NAMED || forest.features == features.names, stale);
    Ok(sigmoid(forest.bias + forest.trees.iter().map(|tree| tree.logit(&features.values)).sum::<f32>()))
}

impl Node {
    fn logit(&self, values: &[f32]) -> f32 {
        match self {
            Node::Leaf(logit) => *logit,
            Node::Split(feature, most, left, _) if values[*feature] <= *most => left.logit(values),
            Node::Split(.., right) => right.logit(values),
        }
    }
}
