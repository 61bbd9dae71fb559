//! Warnings about code that is valid but likely wrong.
//!
//! They look at a finished body and its syntax, inside the query that checked it, and change neither. Only the
//! user's bodies are looked at, and only for the warnings that a flag or a pragma of the unit turns on.

mod flow;
mod format;
mod syntax;
mod unset;
mod unused;
mod values;

use std::cell::OnceCell;

use kernc_hir as hir;
use kernc_source::{Db, Warning, WarningSet};
use rustc_hash::FxHashMap;
pub(crate) use unused::unused_items;

use crate::checker::Checker;
use crate::items::is_system;
use crate::model::*;

struct Lint<'a, 'db> {
    cx: &'a Checker<'db>,
    db: &'db dyn Db,
    body: &'a Body,
    tree: &'db hir::Tree,
    definition: Entity,
    wanted: WarningSet,
    found: Vec<Problem>,
    jumps: flow::Jumps,
    unset: unset::Unset,
    /// The binary operators as they are written, by position.
    operators: OnceCell<FxHashMap<hir::Pos, hir::ExprId>>,
    /// The expressions whose values are dropped, by the position of what their parentheses hold.
    dropped: OnceCell<FxHashMap<hir::Pos, hir::ExprId>>,
}

/// Whether a warning is dropped where its token comes from a macro, perhaps a system header's.
pub(crate) fn is_silent_in_macro(warning: Warning, is_system: impl FnOnce() -> bool) -> bool {
    match warning {
        // The user may not see all of the code.
        Warning::Parentheses | Warning::DanglingElse | Warning::UnusedValue => true,
        // CUDA's qualifiers are macros.
        Warning::Attributes => false,
        _ => is_system(),
    }
}

impl Checker<'_> {
    /// Once the statements of `definition`, whose body is `written`, have been checked.
    pub fn lint(&mut self, definition: Entity, written: &hir::Body) {
        let (db, item) = (self.db, self.source.item);
        let ItemData::User { unit, .. } = *item else { return };
        let wanted = kernc_preprocess::possible_warnings(db, unit);
        let is_broken = || self.has_failed_since(0) || self.body.exprs.iter().any(|it| it.ty.is_error());
        if wanted.is_empty() || is_system(db, item, ()) || is_broken() {
            return;
        }
        let is_whole_tree = self.source != definition.source;
        let Some(written) = (if is_whole_tree { self.tree.body.as_ref() } else { Some(written) }) else {
            return;
        };
        let mut lint = Lint {
            cx: self,
            db,
            body: &self.body,
            tree: self.tree,
            definition,
            wanted,
            found: Vec::new(),
            jumps: flow::Jumps::default(),
            unset: unset::Unset::default(),
            operators: OnceCell::new(),
            dropped: OnceCell::new(),
        };
        lint.follow_control(written);
        lint.find_unused(written);
        lint.check_initializer_order(written);
        // That covers the lambdas in it too.
        if is_whole_tree {
            lint.check_statements();
        }
        let mut found = lint.found;
        found.sort_by_key(|problem| (problem.site.source == self.source, problem.site.pos));
        self.body.problems.extend(found);
    }
}

impl Lint<'_, '_> {
    fn wants(&self, warning: Warning) -> bool {
        self.wanted.contains(warning)
    }

    /// Not about a default argument or the like, which is written elsewhere.
    fn warn(&mut self, warning: Warning, site: Site, message: impl Into<String>) {
        if self.wants(warning) && site.source.item == self.cx.source.item {
            self.found.push(Problem::warning(warning, site, message));
        }
    }

    fn warn_at(&mut self, warning: Warning, pos: hir::Pos, message: impl Into<String>) {
        self.warn(warning, self.cx.site(pos), message);
    }

    /// What a value was before its conversions.
    fn unconverted(&self, mut id: ExprId) -> ExprId {
        while let ExprKind::Convert(inner) = self.body[id].kind {
            id = inner;
        }
        id
    }

    fn constant(&self, id: ExprId) -> Option<i128> {
        let ExprKind::Scalar(bits) = self.body[id].kind else { return None };
        Some(self.cx.integer(self.body[id].ty)?.wrap(bits as i128))
    }

    /// The declared function that a call names.
    fn called(&self, callee: ExprId) -> Option<Entity> {
        match self.body[callee].kind {
            ExprKind::Function(function) | ExprKind::Virtual(function, _) => function.declared(),
            _ => None,
        }
    }
}

fn attribute<'d>(decl: &'d hir::Decl, names: &[&str]) -> Option<&'d hir::Attribute> {
    decl.attributes.iter().find(|attribute| names.contains(&attribute.name.as_str()))
}
