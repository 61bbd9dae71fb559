//! The set behind each `interned!` handle.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

const SHARDS: usize = 16;

/// Hash tables split by hash, so that threads seldom wait for each other.
pub(crate) struct Shards<T>([Mutex<HashTable<T>>; SHARDS]);

impl<T> Shards<T> {
    pub(crate) const fn new() -> Self {
        Self([const { Mutex::new(HashTable::new()) }; SHARDS])
    }

    pub(crate) fn of(&self, hash: u64) -> &Mutex<HashTable<T>> {
        // A table uses the lowest and the highest bits itself.
        &self.0[(hash >> 40) as usize % SHARDS]
    }
}

/// Holds one immortal copy of each distinct value.
pub struct Table<T: 'static>(Shards<&'static T>);

impl<T: Hash + Eq> Table<T> {
    pub const fn new() -> Self {
        Self(Shards::new())
    }

    pub fn intern(&self, value: T) -> &'static T {
        let hash = FxBuildHasher.hash_one(&value);
        let mut shard = self.0.of(hash).lock();
        let entry = shard.entry(hash, |known| **known == value, |known| FxBuildHasher.hash_one(known));
        entry.or_insert_with(|| Box::leak(Box::new(value))).get()
    }
}

impl<T: Hash + Eq> Default for Table<T> {
    fn default() -> Self {
        Self::new()
    }
}
