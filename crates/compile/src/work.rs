//! Remembers what each thread is compiling, for the message after a panic.

use std::cell::Cell;

use kernc_intern::Symbol;

thread_local! {
    static CURRENT: Cell<Option<Symbol>> = const { Cell::new(None) };
}

/// The name of the declaration or function that this thread is working on.
pub fn current_work() -> Option<Symbol> {
    CURRENT.get()
}

/// Restores the outer work when dropped.
pub(crate) struct Work(Option<Symbol>);

pub(crate) fn begin(name: Symbol) -> Work {
    Work(CURRENT.replace(Some(name)))
}

impl Drop for Work {
    fn drop(&mut self) {
        CURRENT.set(self.0);
    }
}
