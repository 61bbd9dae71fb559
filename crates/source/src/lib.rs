//! What every phase shares: files as salsa inputs, options, tokens, and diagnostics as values.
//!
//! This crate knows no grammar and does no I/O: the driver supplies a [`Loader`].

mod database;
mod debug;
mod diagnostic;
mod extensions;
mod generation;
pub mod libraries;
mod options;
pub mod packages;
mod prefix_map;
mod suggest;
mod token;
mod warning;

pub use database::{Database, Db, File, Loader};
pub use debug::{DebugLevel, DebugOptions};
pub use diagnostic::{Diagnostic, Expansion, Location, Note, Severity, Span};
pub use extensions::Extensions;
pub use generation::Generations;
pub use options::{
    Dialect, Language, MacroFlag, Mangling, Options, OptionsData, PtxOptions, Side, Unit, UnitData,
};
pub use prefix_map::PrefixMap;
pub use suggest::{closest, closest_header, header_declaring};
pub use token::{Token, TokenKind};
pub use warning::{Warning, WarningSet, Warnings};
