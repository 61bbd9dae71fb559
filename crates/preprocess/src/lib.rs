//! The lexer and the preprocessor: from a unit's files to flat arrays of tokens.
//!
//! Each system `#include` between declarations is a [`Header`]: its own durable query, which edits
//! to the user's files neither run nor re-verify. Places live in side tables that only
//! [`location`] and [`line_number`] read. This crate knows no grammar.

mod builtin;
mod condition;
mod define;
mod directive;
pub mod editor;
mod encoding;
mod expand;
mod group;
mod header;
mod include;
mod lexer;
pub mod literal;
mod macros;
mod places;
mod pragma;
mod predefined;
mod print;
mod reader;
mod scan;
mod spelling;
mod text;
mod unit;

use std::sync::Arc;

use kernc_intern::{Symbol, sym};
use kernc_source::{Db, Diagnostic, File, Location, Token, TokenKind, Unit, UnitData, WarningSet, Warnings};
use rustc_hash::FxHashSet;

pub use crate::header::Header;
use crate::header::{add_includer, preprocess_header};
use crate::reader::Record;
pub use crate::text::preprocessed_text;
use crate::unit::preprocess_unit;

/// A unit's own tokens. Equal whenever only white space and comments differ.
#[derive(Debug, PartialEq, Eq)]
pub struct UserTokens {
    /// A system header that is included inside brackets, or inside a declaration, is in here too.
    pub tokens: Vec<Token>,
    /// In order of inclusion, each with the number of `tokens` that precede it.
    pub headers: Vec<(Header, u32)>,
    /// The ranges of `tokens` that come from system headers.
    pub system_ranges: Vec<std::ops::Range<u32>>,
}

/// A token, by its index in [`user_tokens`] or [`header_tokens`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenRef {
    User(u32),
    Header(Header, u32),
}

// The run over a unit's files differs after every edit. Each query on it keeps one part, so that an
// edit which leaves that part equal goes no further.

#[salsa::tracked]
fn unit_tokens(db: &dyn Db, unit: Unit, _: ()) -> Arc<UserTokens> {
    preprocess_unit(db, unit, ()).tokens.clone()
}

/// The index and value of each `__LINE__`.
#[salsa::tracked]
fn line_numbers(db: &dyn Db, unit: Unit, _: ()) -> Vec<(u32, u32)> {
    let run = preprocess_unit(db, unit, ());
    let tokens = run.tokens.tokens.iter().zip(&run.record.token_places).zip(0..);
    let lines = tokens.filter(|((token, _), _)| token.kind == TokenKind::Line);
    lines.map(|((_, &place), index)| (index, run.record.places.presumed(place).1)).collect()
}

#[salsa::tracked(returns(copy))]
fn reads_cuda_arch(db: &dyn Db, unit: Unit, _: ()) -> bool {
    let run = preprocess_unit(db, unit, ());
    let headers = run.headers.iter().map(|used| &preprocess_header(db, used.header, ()).record);
    headers.chain([&run.record]).any(|record| record.read.contains(sym!("__CUDA_ARCH__")))
}

/// Whether it ended early, and the warnings that are shown somewhere in it.
#[salsa::tracked(returns(copy))]
fn unit_summary(db: &dyn Db, unit: Unit, _: ()) -> (bool, WarningSet) {
    let record = &preprocess_unit(db, unit, ()).record;
    let shown = record.warning_changes.iter().map(|(_, warnings)| warnings.shown());
    (record.ended_early, shown.fold(unit.options.warnings.shown(), WarningSet::union))
}

pub fn user_tokens(db: &dyn Db, unit: Unit) -> &UserTokens {
    unit_tokens(db, unit, ())
}

pub fn header_tokens(db: &dyn Db, header: Header) -> &[Token] {
    &preprocess_header(db, header, ()).tokens
}

/// The preprocessor's errors and warnings on one side, the headers' included.
pub fn diagnostics(db: &dyn Db, unit: Unit) -> Vec<Diagnostic> {
    preprocess_unit(db, unit, ()).record.diagnostics.clone()
}

/// Whether an error, such as a missing file, cut the tokens short. Checking them would only add noise.
pub fn ended_early(db: &dyn Db, unit: Unit) -> bool {
    unit_summary(db, unit, ()).0
}

/// The warnings that the flags, or a pragma anywhere in the unit, turn on.
pub fn possible_warnings(db: &dyn Db, unit: Unit) -> WarningSet {
    unit_summary(db, unit, ()).1
}

/// What the flags and the pragmas say at this index of [`user_tokens`].
pub fn warnings_at(db: &dyn Db, unit: Unit, token: u32) -> Warnings {
    let changes = &preprocess_unit(db, unit, ()).record.warning_changes;
    let earlier = &changes[..changes.partition_point(|&(before, _)| before <= token)];
    earlier.last().map_or(unit.options.warnings, |&(_, warnings)| warnings)
}

/// The unit that device code is compiled from: `unit` itself, unless it tests `__CUDA_ARCH__`.
pub fn device_unit(db: &dyn Db, unit: Unit) -> Unit {
    if unit.dialect().is_cuda() && !unit.device_pass && reads_cuda_arch(db, unit, ()) {
        Unit::intern(UnitData { device_pass: true, ..*unit })
    } else {
        unit
    }
}

/// Every file that the unit read, in order, and whether it is a system header.
pub fn files_read(db: &dyn Db, unit: Unit) -> Vec<(File, bool)> {
    let run = preprocess_unit(db, unit, ());
    let mut files = vec![(unit.main_file, false)];
    let mut done = 0;
    for used in &run.headers {
        files.extend(&run.record.files[done..used.files_before]);
        files.extend(&preprocess_header(db, used.header, ()).record.files);
        done = used.files_before;
    }
    files.extend(&run.record.files[done..]);
    let mut seen = FxHashSet::default();
    files.retain(|&(file, _)| seen.insert(file));
    files
}

/// Where `token` is. An index past the end stands for the end of the input.
pub fn location(db: &dyn Db, unit: Unit, token: TokenRef) -> Option<Location> {
    let run = preprocess_unit(db, unit, ());
    let locate = |record: &Record, index: u32| {
        let place = record.token_places.get(index as usize).copied().or(record.end)?;
        record.places.location(place, unit.dialect())
    };
    match token {
        TokenRef::User(index) => locate(&run.record, index),
        TokenRef::Header(header, index) => {
            let mut location = locate(&preprocess_header(db, header, ()).record, index)?;
            let at = run.headers.iter().find(|used| used.header == header).and_then(|used| used.at);
            add_includer(
                &mut location,
                at.and_then(|at| run.record.places.location(at, unit.dialect())).as_ref(),
            );
            Some(location)
        }
    }
}

/// The file, line and column of the tokens at these indices of [`user_tokens`], after any `#line`.
pub fn user_positions(db: &dyn Db, unit: Unit, tokens: &[u32]) -> Vec<(Symbol, u32, u32)> {
    positions(&preprocess_unit(db, unit, ()).record, tokens)
}

pub fn header_positions(db: &dyn Db, header: Header, tokens: &[u32]) -> Vec<(Symbol, u32, u32)> {
    positions(&preprocess_header(db, header, ()).record, tokens)
}

fn positions(record: &Record, tokens: &[u32]) -> Vec<(Symbol, u32, u32)> {
    tokens.iter().map(|&index| record.places.position(record.token_places[index as usize])).collect()
}

/// The value of the `TokenKind::Line` token at this index of [`user_tokens`]. In a [`Header`],
/// `__LINE__` is an ordinary number.
pub fn line_number(db: &dyn Db, unit: Unit, token: u32) -> u32 {
    let lines = line_numbers(db, unit, ());
    lines.binary_search_by_key(&token, |line| line.0).map_or(0, |index| lines[index].1)
}
