//! Tells a person what a long build is doing. Builds only note their steps; an idle thread draws.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::terminal;
use crate::args::{Invocation, MessageFormat};

/// How often [`draw`] should be called.
pub const INTERVAL: Duration = Duration::from_millis(250);
/// A shorter build shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);

static CURRENT: Mutex<Option<State>> = Mutex::new(None);

struct State {
    start: Instant,
    total: usize,
    begun: usize,
    /// The sources that are being compiled.
    busy: Vec<PathBuf>,
}

/// The compiling of a build's sources, which ends when this is dropped.
pub struct Progress(());

impl Progress {
    pub fn start(invocation: &Invocation) -> Self {
        terminal::erase_status();
        let state =
            State { start: Instant::now(), total: invocation.sources().count(), begun: 0, busy: Vec::new() };
        *CURRENT.lock() = Some(state).filter(|_| invocation.messages.format != MessageFormat::Json);
        Self(())
    }

    pub fn hidden() -> Self {
        Self(())
    }

    pub fn compiling<T>(&self, source: &Path, compile: impl FnOnce() -> T) -> T {
        if let Some(state) = &mut *CURRENT.lock() {
            state.begun += 1;
            state.busy.push(source.to_owned());
        }
        let result = compile();
        CURRENT.lock().iter_mut().for_each(|state| state.busy.retain(|path| path != source));
        result
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if CURRENT.lock().take().is_some() {
            terminal::erase_status();
        }
    }
}

/// Under make, or in the background, the terminal's last line is someone else's.
fn has_the_terminal() -> bool {
    // SAFETY: neither call has preconditions.
    let is_in_foreground = || unsafe { libc::tcgetpgrp(libc::STDERR_FILENO) == libc::getpgrp() };
    terminal::is_capable() && std::env::var_os("MAKELEVEL").is_none() && is_in_foreground()
}

pub fn draw() {
    if let Some(State { start, total, begun, busy }) = &*CURRENT.lock()
        && start.elapsed() >= PATIENCE
        && has_the_terminal()
    {
        let names: Vec<_> =
            busy.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy())).collect();
        let (seconds, done) = (start.elapsed().as_secs(), begun - busy.len());
        terminal::show_status(&format!(
            "kernc: [{done}/{total}] {seconds} s, compiling {}",
            names.join(", ")
        ));
    }
}
