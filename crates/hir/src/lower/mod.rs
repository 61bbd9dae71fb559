//! From the typed AST to the flat [`Tree`].
//!
//! Whatever a node lacks, the parser has reported, so it quietly becomes an `Error` or is left out.

mod attributes;
mod decl;
mod expr;
mod lambda;
mod name;
mod placement;
mod specifiers;
mod stmt;
mod ty;

use kernc_intern::Symbol;
use kernc_source::{Dialect, Token};
use kernc_syntax::{Leaf, Parse};

use crate::{Pos, Tree, TypeId};

struct Lowering<'a> {
    tokens: &'a [Token],
    dialect: Dialect,
    tree: Tree,
    /// The `__label__`s in scope, each with a name that no other label has.
    local_labels: Vec<(Symbol, Symbol)>,
    /// Each `auto` that is not yet known to be in a place for one.
    stray_autos: Vec<TypeId>,
}

pub(crate) fn lower(parse: Parse, tokens: &[Token], dialect: Dialect) -> Tree {
    let mut lowering = Lowering {
        tokens,
        dialect,
        tree: Tree::default(),
        local_labels: Vec::new(),
        stray_autos: Vec::new(),
    };
    let mut roots = Vec::new();
    for decl in parse.root().decls() {
        lowering.root_decl(decl, &mut roots);
    }
    let body = parse.root().function_body().map(|body| lowering.body(body));
    lowering.report_misplaced();
    let mut errors = parse.errors;
    errors.append(&mut lowering.tree.errors);
    errors.sort_by_key(|error| error.0);
    errors.dedup_by_key(|error| error.0);
    Tree { roots, body, errors, ..lowering.tree }
}

impl Lowering<'_> {
    fn text(&self, leaf: Leaf) -> Symbol {
        self.tokens[leaf.pos as usize].text
    }

    fn error(&mut self, pos: Pos, message: impl Into<String>) {
        // A part that is missing at the end starts after the last token.
        let last = self.tokens.len().saturating_sub(1) as Pos;
        self.tree.errors.push((pos.min(last), message.into()));
    }
}
