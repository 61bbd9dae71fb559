//! The arenas and their nodes.

mod decl;
mod expr;
mod questions;
mod stmt;
mod ty;

use std::ops::Index;

pub use decl::*;
pub use expr::*;
use kernc_intern::Symbol;
use la_arena::{Arena, Idx};
pub use stmt::*;
pub use ty::*;

/// An index into the tokens that were parsed: the one that a diagnostic about the node points at.
pub type Pos = u32;

pub type DeclId = Idx<Decl>;
pub type ExprId = Idx<Expr>;
pub type StmtId = Idx<Stmt>;
pub type TypeId = Idx<Type>;

/// One item, or one body.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Tree {
    pub decls: Arena<Decl>,
    pub exprs: Arena<Expr>,
    pub stmts: Arena<Stmt>,
    pub types: Arena<Type>,
    /// What an item declares, in the manner of `StmtKind::Decls`.
    pub roots: Vec<DeclId>,
    pub body: Option<Body>,
    pub errors: Vec<(Pos, String)>,
}

macro_rules! index_by {
    ($($node:ty => $arena:ident),*) => {$(
        impl Index<Idx<$node>> for Tree {
            type Output = $node;

            fn index(&self, id: Idx<$node>) -> &$node {
                &self.$arena[id]
            }
        }
    )*};
}

index_by!(Decl => decls, Expr => exprs, Stmt => stmts, Type => types);

/// A name with its qualifiers: `::a::b<int>::c`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    pub global: bool,
    pub qualifiers: Vec<Segment>,
    pub last: Segment,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    pub name: Name,
    pub args: Option<Vec<TemplateArg>>,
    pub pos: Pos,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    /// An operator function's is `operator` and its tokens without spaces: `operator+=`,
    /// `operator()`, `operatornew[]`, `operator""_km`. A constructor's is its class's.
    Identifier(Symbol),
    Destructor(Symbol),
    Conversion(TypeId),
    /// `decltype(x)` as a qualifier.
    Type(TypeId),
}

/// A bare name is a `Type` if the parser took it for a type or a type template, else an `Expr`.
/// The checker reads it the other way where the template's parameter asks for that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplateArg {
    Type(TypeId),
    Expr(ExprId),
}

impl Segment {
    pub fn plain(name: Symbol, pos: Pos) -> Self {
        Self { name: Name::Identifier(name), args: None, pos }
    }
}

impl Path {
    /// One identifier.
    pub fn plain(name: Symbol, pos: Pos) -> Self {
        Self { global: false, qualifiers: Vec::new(), last: Segment::plain(name, pos) }
    }

    /// The name, if it is one identifier without qualifiers or template arguments.
    pub fn as_plain(&self) -> Option<Symbol> {
        match self.last {
            Segment { name: Name::Identifier(name), args: None, .. } if !self.is_qualified() => Some(name),
            _ => None,
        }
    }

    pub fn is_qualified(&self) -> bool {
        self.global || !self.qualifiers.is_empty()
    }
}
