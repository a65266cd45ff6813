//! Counts of tokens, the same for every tool.

use serde::{Deserialize, Serialize};

use crate::model::Date;

/// No token is in two of the first four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tokens {
    /// Those that did not come from a cache or go into one.
    pub input: u64,
    /// With reasoning.
    pub output: u64,
    pub cache_write: u64,
    pub cache_read: u64,
    /// The part of `cache_write` that was kept for an hour, which costs more.
    pub cache_write_1h: u64,
}

/// What one model used on one day.
#[derive(Clone, Debug, PartialEq)]
pub struct Usage {
    pub day: Date,
    pub model: String,
    pub tokens: Tokens,
}

impl Tokens {
    /// More than any count that is read, and little enough that no sum of them overflows.
    pub const MOST: u64 = 1 << 40;

    pub fn total(self) -> u64 {
        self.input + self.output + self.cache_write + self.cache_read
    }

    pub fn serialize_known<S: serde::Serializer>(tokens: &Option<Tokens>, to: S) -> Result<S::Ok, S::Error> {
        Tokens::json(*tokens).serialize(to)
    }

    /// As `--json` shows them. Where they are not known, each is null.
    pub fn json(tokens: Option<Tokens>) -> serde_json::Value {
        let get = |field: fn(Tokens) -> u64| tokens.map(field);
        serde_json::json!({
            "total": get(Tokens::total), "input": get(|t| t.input), "output": get(|t| t.output),
            "cache_write": get(|t| t.cache_write), "cache_read": get(|t| t.cache_read),
        })
    }
}

impl std::iter::Sum for Tokens {
    fn sum<I: Iterator<Item = Tokens>>(all: I) -> Tokens {
        all.fold(Tokens::default(), |a, b| Tokens {
            input: a.input + b.input,
            output: a.output + b.output,
            cache_write: a.cache_write + b.cache_write,
            cache_read: a.cache_read + b.cache_read,
            cache_write_1h: a.cache_write_1h + b.cache_write_1h,
        })
    }
}

/// 1,234,567.
pub fn grouped(number: u64) -> String {
    thousands::Separable::separate_with_commas(&number)
}
