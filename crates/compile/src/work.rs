//! Remembers what each thread is compiling, for the message after a panic, and what a build has redone.

use std::cell::Cell;
use std::sync::Mutex;

use cpp_demangle::DemangleOptions;
use kernc_intern::Symbol;

use crate::names::{demangled_with, written_name};

/// More do not fit on a line.
const MAX_NAMED: usize = 4;

/// The link names that queries have worked on, once someone has asked.
static REBUILT: Mutex<Option<Vec<Symbol>>> = Mutex::new(None);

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
    // Outside a query, the work may turn out to be a memo.
    if salsa::with_attached_database(|_| ()).is_some()
        && let Ok(Some(names)) = REBUILT.lock().as_deref_mut()
    {
        names.push(name);
    }
    Work(CURRENT.replace(Some(name)))
}

impl Drop for Work {
    fn drop(&mut self) {
        CURRENT.set(self.0);
    }
}

/// The functions and variables whose code was made again.
pub enum Rebuilt {
    /// As the source spells them, sorted.
    Named(Vec<String>),
    Many(usize),
}

/// What has been since the last call. The first starts the record.
pub fn take_rebuilt() -> Rebuilt {
    let taken = REBUILT.lock().ok().and_then(|mut names| names.replace(Vec::new()));
    let mut names: Vec<_> = taken.into_iter().flatten().map(written_name).collect();
    names.sort_unstable();
    names.dedup();
    if names.len() > MAX_NAMED {
        return Rebuilt::Many(names.len());
    }
    let options = DemangleOptions::new().no_params().no_return_type();
    let mut names: Vec<_> = names.into_iter().map(|name| demangled_with(name, &options)).collect();
    names.sort_unstable();
    names.dedup();
    Rebuilt::Named(names)
}
