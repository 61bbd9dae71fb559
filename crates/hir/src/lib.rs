//! Syntax as flat arenas: the form that the checker reads and that templates are instantiated from.
//!
//! A syntax tree is lowered once. Declarators become types, and each declarator becomes its own
//! declaration. Nothing is resolved: this crate knows no lookup, no types and no salsa.

mod tree;

use kernc_source::{Dialect, Token};
pub use kernc_syntax::{NameClass, Oracle};
pub use tree::*;

/// Parses one declaration at namespace scope into `Tree::roots`.
pub fn parse_item(_tokens: &[Token], _dialect: Dialect, _oracle: &dyn Oracle) -> Tree {
    todo!()
}

/// Parses a function's body, from its `try`, `:` or `{` on, into `Tree::body`.
pub fn parse_body(_tokens: &[Token], _dialect: Dialect, _oracle: &dyn Oracle) -> Tree {
    todo!()
}

/// The syntax tree behind [`parse_item`], as indented text.
pub fn item_syntax(_tokens: &[Token], _dialect: Dialect, _oracle: &dyn Oracle) -> String {
    todo!()
}
