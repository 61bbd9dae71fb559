//! The lexer and the preprocessor: from a unit's files to flat arrays of tokens.
//!
//! Each system `#include` between declarations is a [`Header`]: its own durable query, which edits
//! to the user's files neither run nor re-verify. Places live in side tables that only
//! [`location`] and [`line_number`] read. This crate knows no grammar.
#![allow(unused)]

pub mod literal;

use kernc_intern::interned;
use kernc_source::{Db, Diagnostic, Location, Token, Unit};

interned! {
    /// A system header as read at one `#include`, with all that it includes. It does not name the
    /// unit, and stays the same while the macros that it reads do.
    pub struct Header(());
}

/// A unit's own tokens. Equal whenever only white space and comments differ.
#[derive(Debug, PartialEq, Eq)]
pub struct UserTokens {
    /// A system header that is included inside brackets is in here too.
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

pub fn user_tokens(db: &dyn Db, unit: Unit) -> &UserTokens {
    todo!()
}

pub fn header_tokens(db: &dyn Db, header: Header) -> &[Token] {
    todo!()
}

/// The preprocessor's errors and warnings, the headers' included.
pub fn diagnostics(db: &dyn Db, unit: Unit) -> Vec<Diagnostic> {
    todo!()
}

/// The unit that device code is compiled from: `unit` itself, unless it tests `__CUDA_ARCH__`.
pub fn device_unit(db: &dyn Db, unit: Unit) -> Unit {
    todo!()
}

/// Every file that the unit read, in order, and whether it is a system header.
pub fn files_read(db: &dyn Db, unit: Unit) -> Vec<(kernc_source::File, bool)> {
    todo!()
}

/// The output of `-E`.
pub fn preprocessed_text(db: &dyn Db, unit: Unit) -> Vec<u8> {
    todo!()
}

/// Where `token` is. An index past the end stands for the end of the input.
pub fn location(db: &dyn Db, unit: Unit, token: TokenRef) -> Option<Location> {
    todo!()
}

/// The value of the `TokenKind::Line` token at this index of [`user_tokens`]. In a [`Header`],
/// `__LINE__` is an ordinary number.
pub fn line_number(db: &dyn Db, unit: Unit, token: u32) -> u32 {
    todo!()
}
