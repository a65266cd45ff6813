//! A linear model over hashed runs of tokens, as `training/ngrams.py` writes it.

use super::{
    chances::{OUTPUTS, Outputs},
    input::Input,
    weights,
};

const BUCKETS: u32 = 75_000;

pub fn logits(input: &Input) -> Outputs {
    let (head, rows) = weights::ngrams().split_at(2 * OUTPUTS * size_of::<f32>());
    let number = |index: usize| f32::from_le_bytes(head.as_chunks().0[index]);
    let rows = rows.as_chunks::<OUTPUTS>().0;
    let buckets = buckets(input);
    let scale = (buckets.len() as f32).sqrt().recip();
    let mut steps = [0; OUTPUTS];
    for bucket in buckets {
        steps.iter_mut().zip(rows[bucket]).for_each(|(sum, step)| *sum += i32::from(step.cast_signed()));
    }
    std::array::from_fn(|output| steps[output] as f32 * number(output) * scale + number(OUTPUTS + output))
}

fn buckets(Input { tokens, hints, .. }: &Input) -> Vec<usize> {
    let single = tokens.iter().map(|&token| bucket(&[1, token]));
    let pairs = tokens.windows(2).map(|run| bucket(&[2, run[0], run[1]]));
    let skips = tokens.windows(3).map(|run| bucket(&[3, run[0], run[2]]));
    let hinted = hints.iter().zip(0..).map(|(&hint, index)| bucket(&[4, index, hint.into()]));
    let length = bucket(&[5, tokens.len().max(1).ilog2() + 1]);
    let mut all: Vec<usize> = single.chain(pairs).chain(skips).chain(hinted).chain([length]).collect();
    all.sort_unstable();
    all.dedup();
    all
}

fn bucket(parts: &[u32]) -> usize {
    let mixed = parts.iter().fold(0u32, |mixed, part| {
        let mixed = mixed.wrapping_add(part + 1).wrapping_mul(0x9E37_79B1);
        mixed ^ (mixed >> 15)
    });
    (mixed % BUCKETS) as usize
}
