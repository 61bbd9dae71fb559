//! Shows diagnostics and the end of a watched build, in each message format.

mod excerpt;
mod formats;
pub mod progress;
mod status;
pub mod terminal;

use std::cell::Cell;
use std::io::Write;
use std::time::Duration;

use kernc_source::{Database, Diagnostic};
use serde_json::json;

use crate::args::{MessageFormat, Messages};

/// More than this scrolls the first error, which matters most, off a person's screen.
const HUMAN_ERROR_LIMIT: usize = 20;

/// For errors that come before the message format is known.
pub fn plain_error(message: &str) {
    terminal::write(&format!("kernc: error: {message}\n"));
}

pub struct Reporter {
    messages: Messages,
    /// Whether diagnostics are on the screen, which the next build makes stale.
    has_shown: Cell<bool>,
}

impl Reporter {
    pub fn new(messages: Messages) -> Self {
        Self { messages, has_shown: Cell::new(false) }
    }

    pub fn error(&self, db: &Database, message: String) {
        self.diagnostics(db, [&Diagnostic::error(message, None)]);
    }

    /// Shows them, and counts those that are errors.
    pub fn diagnostics<'a>(
        &self,
        db: &Database,
        diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    ) -> usize {
        let format = self.messages.format;
        let default_limit = if format == MessageFormat::Human { HUMAN_ERROR_LIMIT } else { 0 };
        let limit = Some(self.messages.error_limit.unwrap_or(default_limit))
            .filter(|&limit| limit > 0)
            .unwrap_or(usize::MAX);
        let mut files = excerpt::Files::new(db);
        let mut text = String::new();
        let mut errors = 0;
        for diagnostic in diagnostics {
            if errors < limit {
                text += &match format {
                    MessageFormat::Human => formats::human(&mut files, diagnostic, self.uses_color()),
                    MessageFormat::Short => formats::short(&mut files, diagnostic),
                    MessageFormat::Json => formats::json(&mut files, diagnostic),
                };
            }
            errors += usize::from(diagnostic.is_error());
        }
        if errors > limit && format != MessageFormat::Json {
            text +=
                &format!("kernc: note: {limit} of {errors} errors shown; -ferror-limit=0 shows them all\n");
        }
        self.write(&text);
        self.has_shown.set(self.has_shown.get() || !text.is_empty());
        errors
    }

    fn is_on_screen(&self) -> bool {
        self.messages.format != MessageFormat::Json && terminal::is_capable()
    }

    /// Takes what the last watched build said off the screen.
    pub fn rebuilding(&self) {
        if self.has_shown.take() && self.is_on_screen() {
            terminal::clear_screen();
        }
    }

    /// `executed` is how often each query ran. The line stays if a program is to write after it.
    pub fn built(&self, ok: bool, time: Duration, executed: Vec<(String, usize)>, runs_program: bool) {
        let rebuilt = kernc_compile::take_rebuilt();
        if self.messages.format == MessageFormat::Json {
            let ms = time.as_micros() as f64 / 1e3;
            let executed: serde_json::Map<_, _> =
                executed.into_iter().map(|(name, count)| (name, count.into())).collect();
            return self.write(&format!(
                "{}\n",
                json!({"event": "built", "ok": ok, "ms": ms, "executed": executed})
            ));
        }
        let line = status::line(ok, time, &rebuilt, self.uses_color());
        if self.is_on_screen() && !runs_program {
            terminal::show_status(&line)
        } else {
            self.write(&(line + "\n"))
        }
    }

    /// Another build follows at once, so people need not be told.
    pub fn cancelled(&self) {
        if self.messages.format == MessageFormat::Json {
            self.write(&format!("{}\n", json!({"event": "cancelled"})));
        }
    }

    /// A reader that has gone away is no reason to stop a build.
    fn write(&self, text: &str) {
        match self.messages.format {
            MessageFormat::Json => _ = std::io::stdout().write_all(text.as_bytes()),
            MessageFormat::Human | MessageFormat::Short => terminal::write(text),
        }
    }

    fn uses_color(&self) -> bool {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        self.messages.color.unwrap_or_else(|| {
            let is_forced = variable("CLICOLOR_FORCE").is_some_and(|value| value != "0");
            let is_capable = terminal::is_capable() && variable("CLICOLOR").is_none_or(|value| value != "0");
            variable("NO_COLOR").is_none() && (is_forced || is_capable)
        })
    }
}
