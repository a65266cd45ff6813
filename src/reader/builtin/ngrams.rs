//! A linear model over hashed runs of tokens, as `training/ngrams.py` writes it.

use std::collections::BTreeSet;

use super::{
    input::Input,
    sense::{OUTPUTS, Outputs},
    weights,
};

const BUCKETS: u32 = 75_000;

pub fn logits(input: &Input) -> Outputs {
    let (head, rows) = weights::ngrams().split_at(2 * OUTPUTS * size_of::<f32>());
    let number = |index: usize| f32::from_le_bytes(head.as_chunks().0[index]);
    let rows = rows.as_chunks::<OUTPUTS>().0;
    let buckets = buckets(input);
    let scale = (buckets.len() as f32).sqrt().recip();
    std::array::from_fn(|output| {
        let steps: i32 = buckets.iter().map(|&bucket| i32::from(rows[bucket][output].cast_signed())).sum();
        steps as f32 * number(output) * scale + number(OUTPUTS + output)
    })
}

fn buckets(Input { tokens, hints }: &Input) -> BTreeSet<usize> {
    let single = tokens.iter().map(|&token| bucket(&[1, token]));
    let pairs = tokens.windows(2).map(|run| bucket(&[2, run[0], run[1]]));
    let skips = tokens.windows(3).map(|run| bucket(&[3, run[0], run[2]]));
    let hinted = hints.iter().zip(0..).map(|(&hint, index)| bucket(&[4, index, hint.into()]));
    single.chain(pairs).chain(skips).chain(hinted).chain([bucket(&[5, tokens.len().max(1).ilog2() + 1])]).collect()
}

fn bucket(parts: &[u32]) -> usize {
    let mixed = parts.iter().fold(0u32, |mixed, part| {
        let mixed = mixed.wrapping_add(part + 1).wrapping_mul(0x9E37_79B1);
        mixed ^ (mixed >> 15)
    });
    (mixed % BUCKETS) as usize
}
