//! Syntax as flat arenas: the form that the checker reads and that templates are instantiated from.
//!
//! A syntax tree is lowered once. Declarators become types, and each declarator becomes its own
//! declaration. Nothing is resolved: this crate knows no lookup, no types and no salsa.

mod lower;
mod tree;

use kernc_source::{Dialect, Token};
use kernc_syntax::AstNode;
pub use kernc_syntax::{MAX_DEPTH, NameClass, Oracle};
pub use tree::*;

/// Parses one declaration at namespace scope into `Tree::roots`.
pub fn parse_item(tokens: &[Token], dialect: Dialect, oracle: &dyn Oracle) -> Tree {
    lower::lower(kernc_syntax::parse_item(tokens, dialect, oracle), tokens, dialect)
}

/// Parses a function's body, from its `try`, `:` or `{` on, into `Tree::body`.
pub fn parse_body(tokens: &[Token], dialect: Dialect, oracle: &dyn Oracle) -> Tree {
    lower::lower(kernc_syntax::parse_body(tokens, dialect, oracle), tokens, dialect)
}

/// The syntax tree behind [`parse_item`], as indented text.
pub fn item_syntax(tokens: &[Token], dialect: Dialect, oracle: &dyn Oracle) -> String {
    kernc_syntax::parse_item(tokens, dialect, oracle).root().syntax().dump(tokens)
}
