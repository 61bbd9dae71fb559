//! The terminal on stderr: its last line, which the next text replaces, and its screen.

use std::io::{IsTerminal, Write};

use parking_lot::Mutex;

const ERASE_LINE: &str = "\r\x1b[K";

/// Whether the last line is one to replace.
static HAS_STATUS: Mutex<bool> = Mutex::new(false);

/// Whether stderr is a terminal that knows colours and can move its cursor.
pub fn is_capable() -> bool {
    std::io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// Shows a line until something else is written. It is cut rather than wrapped.
pub fn show_status(line: &str) {
    replace_status(&format!("{ERASE_LINE}\x1b[?7l{line}\x1b[?7h"), true);
}

/// Writes text that stays.
pub fn write(text: &str) {
    replace_status(text, false);
}

pub fn erase_status() {
    write("");
}

/// The process that this one replaces has left one.
pub fn inherit_status() {
    *HAS_STATUS.lock() = is_capable();
}

/// What can be scrolled back to is kept.
pub fn clear_screen() {
    write("\x1b[H\x1b[2J");
}

/// A reader that has gone away is no reason to stop a build.
fn replace_status(text: &str, is_status: bool) {
    let mut has_status = HAS_STATUS.lock();
    let erase = if *has_status && !is_status { ERASE_LINE } else { "" };
    _ = std::io::stderr().write_all([erase, text].concat().as_bytes());
    *has_status = is_status;
}
