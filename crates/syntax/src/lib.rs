//! The error-tolerant parser for C, C++, CUDA and OpenCL C, and its syntax trees.
//!
//! The parser reads one declaration or one function body, and always returns a tree. It knows no
//! types and no salsa: what it must know of names declared elsewhere, it asks an [`Oracle`].

mod event;
mod generated;
mod grammar;
mod keywords;
mod node;
mod parser;
mod scopes;

pub use generated::ast;
pub use generated::kind::SyntaxKind;
use kernc_intern::Symbol;
use kernc_source::{Dialect, Token};
pub use keywords::keywords;
pub use node::{AstNode, Element, Leaf, Node};
use parser::Parser;

/// How deep a tree may be. Each operator of `a + b + c` and each `else if` is a level.
pub const MAX_DEPTH: u32 = 4096;

/// A syntax tree and its errors.
pub struct Parse {
    green: rowan::GreenNode,
    /// A token's index and a message.
    pub errors: Vec<(u32, String)>,
    /// Whether it met the limit on nesting, so that the tree lacks some tokens.
    pub is_too_deep: bool,
}

impl Parse {
    pub fn root(&self) -> ast::Root<'_> {
        ast::Root::cast(Node::root(&self.green)).expect("the parser ends with the root")
    }
}

/// Parses declarations at namespace scope.
pub fn parse_item(tokens: &[Token], dialect: Dialect, oracle: &dyn Oracle) -> Parse {
    let mut parser = Parser::new(tokens, dialect, oracle);
    parser.item();
    parser.into_tree()
}

/// Parses a function's body, from its `try`, `:` or `{` on.
pub fn parse_body(tokens: &[Token], dialect: Dialect, oracle: &dyn Oracle) -> Parse {
    let mut parser = Parser::new(tokens, dialect, oracle);
    parser.body();
    parser.into_tree()
}

/// What a name stands for, as far as the grammar cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameClass {
    Type,
    /// A class or alias template, or a class template's own name inside it.
    TypeTemplate,
    Value,
    /// A variable template, or a set of functions of which one is a template.
    ValueTemplate,
    Namespace,
    /// Undeclared, or a member of a type that cannot be known before instantiation.
    Unknown,
}

/// Answers for the names that are declared outside the tokens being parsed. The parser keeps track
/// of those declared inside.
pub trait Oracle {
    /// `path` is the qualifiers, without template arguments, and then the name. `global` says that
    /// it starts with `::`.
    fn classify(&self, global: bool, path: &[Symbol]) -> NameClass;
}
