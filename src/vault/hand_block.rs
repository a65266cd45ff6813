//! Tells this copy of a vault from its clones, so that what is done by hand on each gets IDs of its own.

use std::{
    hash::{BuildHasher, RandomState},
    ops::Range,
};

use anyhow::Result;

use super::{Private, Vault};
use crate::atomic;

/// So many numbers a day are each clone's.
const BLOCK: u32 = 1000;
const CLONES: Range<u32> = 100..1000;

impl Vault {
    /// The numbers that this copy gives to `hand:` IDs. The first copy counts from 1, and a clone from a block that it
    /// draws by lot when it first writes.
    pub fn hand_numbers(&self, is_clone: bool) -> Result<Range<u32>> {
        let path = self.private(Private::HandBlock);
        let stored = atomic::read(&path)?.and_then(|text| String::from_utf8(text).ok()?.parse().ok());
        let copy = match stored.filter(|copy| *copy == 0 || CLONES.contains(copy)) {
            Some(copy) => copy,
            None => {
                let by_lot = CLONES.start + RandomState::new().hash_one(&path) as u32 % CLONES.len() as u32;
                let copy = if is_clone { by_lot } else { 0 };
                atomic::replace(&path, copy.to_string().as_bytes(), &self.private(Private::Scratch))?;
                copy
            }
        };
        Ok(if copy == 0 { 1..CLONES.start * BLOCK } else { copy * BLOCK + 1..(copy + 1) * BLOCK })
    }
}
