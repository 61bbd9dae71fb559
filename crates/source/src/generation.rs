//! Leaves behind the memos that depend on which query ran first.
//!
//! Only a cycle of queries or the limit on their depth makes such a memo, and nearly always in a program
//! with errors. Salsa cannot tell when it has gone stale: a member of a cycle gets its value from being one,
//! and not from what it read. But a unit's generation is in the key of all that is checked for it, so the
//! next generation starts with no such memo.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::{Unit, UnitData};

#[derive(Default)]
pub struct Generations(AtomicU32);

impl Generations {
    /// A query must call this before it gives an answer that depends on who asked.
    pub fn end_current(&self) {
        self.0.fetch_add(1, Ordering::SeqCst);
    }

    /// The unit in the generation that all share. What is learned about it holds if that is still current.
    pub fn current(&self, unit: Unit) -> Unit {
        Unit::intern(UnitData { generation: self.0.load(Ordering::SeqCst), ..*unit })
    }

    /// The unit in a generation that is never current, so that nobody else runs its queries.
    pub fn private(&self, unit: Unit) -> Unit {
        Unit::intern(UnitData { generation: self.0.fetch_add(2, Ordering::SeqCst) + 1, ..*unit })
    }
}
