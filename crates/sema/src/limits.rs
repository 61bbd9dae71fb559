//! Bounds instantiation, and all else that can lead to itself, in depth and in breadth.
//!
//! Passing a limit is no substitution failure. Everything that is open on the thread then fails with the same
//! error, since a recursion that branches would otherwise run into the limit once for each of its paths.

use std::cell::Cell;

use kernc_hir::Pos;

use crate::checker::Checker;
use crate::model::*;

/// How many checkers may be open at once. An instantiation takes about two.
const MAX_DEPTH: u32 = 4096;
/// How many may be opened for one thing that a user's body or declaration asks.
const MAX_WORK: u32 = 1 << 19;
/// A default argument or member initializer counts as so many more, since the body keeps each copy of it.
const COPY_WORK: u32 = 3;
/// The levels of an item and of a body in it, whose work is as long as their text.
const OWN_LEVELS: u32 = 2;
pub(crate) const MAX_PACK_LENGTH: usize = 1 << 18;

#[derive(Clone, Copy)]
enum Limit {
    Depth,
    Work,
}

struct State {
    depth: Cell<u32>,
    work: Cell<u32>,
    passed: Cell<Option<(Limit, Site)>>,
}

thread_local! {
    static STATE: State = const { State { depth: Cell::new(0), work: Cell::new(0), passed: Cell::new(None) } };
}

/// One more level, which also ends when a cancelled build unwinds.
pub(crate) struct Deeper(());

impl Deeper {
    pub fn new() -> Self {
        STATE.with(|state| {
            let depth = state.depth.replace(state.depth.get() + 1);
            state.work.set(if depth <= OWN_LEVELS { 0 } else { state.work.get().saturating_add(1) });
        });
        Self(())
    }
}

impl Drop for Deeper {
    fn drop(&mut self) {
        STATE.with(|state| {
            if state.depth.replace(state.depth.get() - 1) == 1 {
                state.passed.set(None);
            }
        });
    }
}

pub(crate) fn is_limit_passed() -> bool {
    STATE.with(|state| state.passed.get().is_some())
}

/// Whether this is one of the many levels that a passed limit ends, whose own errors nobody sees.
pub(crate) fn is_abandoned() -> bool {
    is_limit_passed() && STATE.with(|state| state.depth.get() > OWN_LEVELS)
}

impl Checker<'_> {
    /// Runs something that can lead to itself without end, so that `is_too_deep` notices.
    pub fn deeper<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let _deeper = Deeper::new();
        check(self)
    }

    /// Reports it, if instantiating anything more would be too much.
    pub fn is_too_deep(&mut self, pos: Pos) -> bool {
        STATE.with(|state| {
            let too_deep = (state.depth.get() > MAX_DEPTH).then_some(Limit::Depth);
            if let Some(limit) = too_deep.or((state.work.get() > MAX_WORK).then_some(Limit::Work)) {
                state.passed.set(state.passed.get().or(Some((limit, self.site(pos)))));
            }
        });
        self.report_passed_limit()
    }

    /// The same, for one more copy of a default argument or member initializer.
    pub fn is_too_much_to_copy(&mut self, pos: Pos) -> bool {
        STATE.with(|state| state.work.set(state.work.get().saturating_add(COPY_WORK)));
        self.is_too_deep(pos)
    }

    /// Says whether there is one.
    pub fn report_passed_limit(&mut self) -> bool {
        let Some((limit, site)) = STATE.with(|state| state.passed.get()) else { return false };
        self.db.generations().end_current();
        self.body.problems.push(Problem::fatal(
            site,
            match limit {
                Limit::Depth => format!("recursive instantiation exceeded the maximum depth of {MAX_DEPTH}"),
                Limit::Work => format!("this needs too many instantiations: over {MAX_WORK} steps"),
            },
        ));
        true
    }
}
