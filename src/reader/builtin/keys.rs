//! Sets of hashed words that are quick to look in.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

/// Stands for a run of words, or for an id.
pub type Key = u64;

/// A set of keys.
#[derive(Default)]
pub struct Keys {
    sorted: Vec<Key>,
    bloom_filter: [u64; 4],
}

/// Which word of a Bloom filter stands for a key, and which bit of it.
fn bit(key: Key, words: usize) -> (usize, u64) {
    let spread = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((spread >> 48) as usize % words, 1 << (spread >> 42 & 63))
}

/// A Bloom filter with one hash, which rules most others out at a glance.
pub fn bloom_filter<const WORDS: usize>(keys: impl Iterator<Item = Key>) -> [u64; WORDS] {
    let mut bloom_filter = [0; WORDS];
    keys.map(|key| bit(key, WORDS)).for_each(|(word, bit)| bloom_filter[word] |= bit);
    bloom_filter
}

pub fn may_contain<const WORDS: usize>(bloom_filter: &[u64; WORDS], key: Key) -> bool {
    let (word, bit) = bit(key, WORDS);
    bloom_filter[word] & bit != 0
}

impl Keys {
    pub fn new(mut keys: Vec<Key>) -> Keys {
        keys.sort_unstable();
        keys.dedup();
        Keys { bloom_filter: bloom_filter(keys.iter().copied()), sorted: keys }
    }

    pub fn all(&self) -> &[Key] {
        &self.sorted
    }

    pub fn has(&self, key: Key) -> bool {
        may_contain(&self.bloom_filter, key) && self.sorted.binary_search(&key).is_ok()
    }

    /// If not, the two have no key in common.
    pub fn may_meet(&self, other: &Keys) -> bool {
        self.bloom_filter.iter().zip(&other.bloom_filter).any(|(own, other)| own & other != 0)
    }
}

/// Stands for an id.
pub fn key(id: impl Hash) -> Key {
    FixedState::default().hash_one(id)
}
