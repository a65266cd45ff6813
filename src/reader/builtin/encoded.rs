//! What the encoder makes of a text, laid out as `training/encoder.py` has it.

use super::chances::Outputs;
use crate::encoder::{dot, unit};

pub struct Encoded {
    pub logits: Outputs,
    /// The logits that it is about a listed item, and that what it opens will stay open for days.
    pub signs: [f32; 2],
    closes: Vec<f32>,
    repeats: Vec<f32>,
    opens: Vec<f32>,
    topic: Vec<f32>,
}

/// How a message stands to an earlier text, each from -1 to 1. All are 0 for the fast reader.
#[derive(Clone, Copy, Default)]
pub struct Fit {
    pub closes: f32,
    pub repeats: f32,
    pub topic: f32,
}

impl Encoded {
    pub fn new(output: &[f32]) -> Option<Encoded> {
        let (logits, rest) = output.split_first_chunk()?;
        let (signs, vectors) = rest.split_first_chunk()?;
        let mut vectors = vectors.chunks(vectors.len() / 4).map(unit);
        Some(Encoded {
            logits: *logits,
            signs: *signs,
            closes: vectors.next()?,
            repeats: vectors.next()?,
            opens: vectors.next()?,
            topic: vectors.next()?,
        })
    }

    pub fn fit(&self, earlier: &Encoded) -> Fit {
        Fit {
            closes: dot(&self.closes, &earlier.opens),
            repeats: dot(&self.repeats, &earlier.opens),
            topic: self.shares_topic(earlier),
        }
    }

    pub fn shares_topic(&self, other: &Encoded) -> f32 {
        dot(&self.topic, &other.topic)
    }
}

impl Fit {
    pub fn values(self) -> [f32; 3] {
        [self.closes, self.repeats, self.topic]
    }

    /// The higher of each.
    pub fn max(self, other: Fit) -> Fit {
        Fit {
            closes: self.closes.max(other.closes),
            repeats: self.repeats.max(other.repeats),
            topic: self.topic.max(other.topic),
        }
    }
}
