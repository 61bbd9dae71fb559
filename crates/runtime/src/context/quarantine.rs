//! Freed allocations that are held back for a while, so that their addresses are known to be stale.

use std::collections::VecDeque;

use super::memory::Allocation;
use super::sanitizer;

/// Little enough to cost a program nothing that it would notice.
const MOST_BYTES: usize = 4 << 20;
const MOST_ALLOCATIONS: usize = 32;

const MOST_BYTES_WITH_SANITIZER: usize = 256 << 20;

#[derive(Default)]
pub struct Quarantine {
    /// The oldest first.
    held: VecDeque<Allocation>,
    bytes: usize,
}

impl Quarantine {
    /// Gives back those that no longer fit.
    pub fn hold(&mut self, allocation: Allocation) -> Vec<Allocation> {
        let (most_bytes, most) = match sanitizer::is_on() {
            true => (MOST_BYTES_WITH_SANITIZER.max(allocation.size), usize::MAX),
            false => (MOST_BYTES, MOST_ALLOCATIONS),
        };
        if allocation.size > most_bytes {
            return vec![allocation];
        }
        self.bytes += allocation.size;
        self.held.push_back(allocation);
        let mut expired = Vec::new();
        while (self.bytes > most_bytes || self.held.len() > most)
            && let Some(oldest) = self.held.pop_front()
        {
            self.bytes -= oldest.size;
            expired.push(oldest);
        }
        expired
    }

    pub fn held(&self) -> impl Iterator<Item = Allocation> {
        self.held.iter().copied()
    }

    /// Under the sanitizer there can be too many to search at each copy.
    pub fn latest(&self) -> impl Iterator<Item = Allocation> {
        self.held.iter().rev().take(MOST_ALLOCATIONS).copied()
    }
}
