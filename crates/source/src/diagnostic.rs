//! Diagnostics as values. Only the driver prints them.

use kernc_intern::Symbol;

use crate::File;

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: File,
    pub start: u32,
    pub end: u32,
}

/// One step from a macro's use towards the token that it produced.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expansion {
    pub name: Symbol,
    /// Where in the macro's definition the next step, or the token itself, is written.
    pub span: Span,
}

/// Where a token is, as a person needs to see it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// The token, or the use of the outermost macro whose definition holds it.
    pub span: Span,
    /// The macros in between, outermost first.
    pub expansions: Vec<Expansion>,
    /// The `#include` lines that lead to `span`, outermost first.
    pub includes: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Note {
    pub message: String,
    pub location: Option<Location>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub location: Option<Location>,
    pub notes: Vec<Note>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>, location: Option<Location>) -> Self {
        Self { severity: Severity::Error, message: message.into(), location, notes: Vec::new() }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
