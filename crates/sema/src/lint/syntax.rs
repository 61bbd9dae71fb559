//! Warnings about how code is written, which its checked form no longer shows.

use kernc_hir::{self as hir, Condition, ExprKind as Syntax, StmtKind};
use kernc_source::Warning;
use rustc_hash::FxHashSet;

use super::Lint;
use crate::decls::class_definition;
use crate::expr::spelling;
use crate::model::BinaryOp::*;
use crate::model::*;
use crate::names::members_named;

/// Whether `inner` as an operand of `outer` binds more tightly than many expect.
fn is_surprising(outer: BinaryOp, inner: BinaryOp) -> bool {
    matches!(
        (outer, inner),
        (Or, And)
            | (Shl | Shr, Add | Sub)
            | (BitOr, BitXor | BitAnd)
            | (BitXor, BitAnd)
            | (BitOr | BitXor | BitAnd, Eq | Ne | Lt | Le | Gt | Ge)
    )
}

impl Lint<'_, '_> {
    /// Of the binary operator that is written at `site`.
    pub(super) fn written_operands(&self, site: Site) -> Option<(BinaryOp, [hir::ExprId; 2])> {
        let operators = self.operators.get_or_init(|| {
            let binary = self.tree.exprs.iter().filter(|(_, it)| matches!(it.kind, Syntax::Binary(..)));
            binary.map(|(id, expr)| (expr.pos, id)).collect()
        });
        match self.tree[*operators.get(&site.pos).filter(|_| site.source == self.cx.source)?].kind {
            Syntax::Binary(op, left, right) => Some((op, [left, right])),
            _ => None,
        }
    }

    fn without_parentheses(&self, mut id: hir::ExprId) -> &hir::Expr {
        while let Syntax::Paren(inner) = self.tree[id].kind {
            id = inner;
        }
        &self.tree[id]
    }

    pub(super) fn is_cast(&self, id: hir::ExprId) -> bool {
        matches!(self.without_parentheses(id).kind, Syntax::Cast(..) | Syntax::Construct(..))
    }

    /// Whether `site` is in the condition of a switch, and that is a cast.
    pub(super) fn is_cast_condition(&self, site: Site) -> bool {
        self.tree.stmts.values().any(|statement| {
            matches!(statement.kind, StmtKind::Switch { condition: Condition::Expr(id), .. }
                if self.tree[id].tokens.contains(&site.pos) && self.is_cast(id))
        })
    }

    /// Where the expression at `site` starts to be a statement or the like, if the user wrote it as one.
    pub(super) fn dropped_at(&self, site: Site) -> Option<hir::Pos> {
        let dropped = self.dropped.get_or_init(|| {
            let statements = self.tree.stmts.values().filter_map(|statement| match statement.kind {
                StmtKind::Expr(id) | StmtKind::Loop { step: Some(id), .. } => Some(id),
                _ => None,
            });
            let before_commas = self.tree.exprs.values().filter_map(|expr| match expr.kind {
                Syntax::Binary(Comma, left, _) => Some(left),
                _ => None,
            });
            let is_plain =
                |&id: &hir::ExprId| !matches!(self.without_parentheses(id).kind, Syntax::Call { .. });
            statements
                .chain(before_commas)
                .filter(is_plain)
                .map(|id| (self.without_parentheses(id).pos, id))
                .collect()
        });
        dropped.get(&site.pos).filter(|_| site.source == self.cx.source).map(|&id| self.tree[id].pos)
    }

    /// For a built-in operator.
    pub(super) fn check_precedence(&mut self, site: Site) {
        if !self.wants(Warning::Parentheses) {
            return;
        }
        let Some((outer, operands)) = self.written_operands(site) else { return };
        let inner = operands.map(|operand| match self.tree[operand].kind {
            // As in `assert(a || b && "why")`, where either reading means the same.
            Syntax::Binary(And, _, right) if matches!(self.tree[right].kind, Syntax::String(_)) => None,
            Syntax::Binary(op, ..) if is_surprising(outer, op) => Some((op, self.tree[operand].pos)),
            _ => None,
        });
        // `a < b & c < d` means what it seems to.
        let is_comparison = |it: Option<(BinaryOp, _)>| matches!(it, Some((Eq | Ne | Lt | Le | Gt | Ge, _)));
        if !inner.into_iter().all(is_comparison) {
            for (op, pos) in inner.into_iter().flatten() {
                let (inner, outer) = (spelling(op), spelling(outer));
                let message = format!(
                    "'{inner}' within '{outer}' is evaluated first; add parentheses to say which is meant"
                );
                self.warn_at(Warning::Parentheses, pos, message);
            }
        }
    }

    /// All those of the tree.
    pub(super) fn check_statements(&mut self) {
        if ![Warning::Parentheses, Warning::DanglingElse, Warning::UnusedLabel]
            .iter()
            .any(|&it| self.wants(it))
        {
            return;
        }
        let (mut labels, mut targets) = (Vec::new(), FxHashSet::default());
        for statement in self.tree.stmts.values() {
            match statement.kind {
                StmtKind::If { condition, then, otherwise, .. } => {
                    self.check_condition(condition);
                    if let (None, StmtKind::If { otherwise: Some(inner), .. }) =
                        (otherwise, &self.tree[then].kind)
                    {
                        let message = "add explicit braces to avoid dangling else";
                        self.warn_at(Warning::DanglingElse, self.tree[*inner].pos - 1, message);
                    }
                }
                StmtKind::Loop { condition: Some(condition), .. } => self.check_condition(condition),
                StmtKind::DoWhile { condition, .. } => self.check_condition(Condition::Expr(condition)),
                // GCC lets a label be marked as unused.
                StmtKind::Label(name, next) if !matches!(self.tree[next].kind, StmtKind::Attributed(..)) => {
                    labels.push((name, statement.pos))
                }
                StmtKind::Goto(name) => _ = targets.insert(name),
                _ => {}
            }
        }
        let is_addressed = |name| self.tree.exprs.values().any(|it| it.kind == Syntax::LabelAddress(name));
        labels.retain(|&(name, _)| !targets.contains(&name) && !is_addressed(name));
        for (name, pos) in labels {
            self.warn_at(Warning::UnusedLabel, pos, format!("unused label '{name}'"));
        }
    }

    fn check_condition(&mut self, condition: Condition) {
        if let Condition::Expr(id) = condition
            && let Syntax::Assign(None, ..) = self.tree[id].kind
        {
            let message =
                "using the result of an assignment as a condition without parentheses; did you mean '=='?";
            self.warn_at(Warning::Parentheses, self.tree[id].pos, message);
        }
    }

    /// Bases are built first, and then the fields in the order of their declarations.
    pub(super) fn check_initializer_order(&mut self, written: &hir::Body) {
        if written.member_inits.len() < 2 || !self.wants(Warning::Reorder) {
            return;
        }
        let class = self.cx.function.and_then(|own| own.function.entity().scope.as_class());
        let Some(class) = class.and_then(|class| class_definition(self.db, class, ()).value) else { return };
        let tree = class.tree(self.db);
        let field_position = |init: &hir::MemberInit| {
            let members = members_named(tree, class.decl, init.name.as_plain()?);
            let field = members.iter().find(|&&id| matches!(tree[id].kind, hir::DeclKind::Value { .. }))?;
            Some(tree[*field].pos)
        };
        let is_swapped = |pair: &&[hir::MemberInit; 2]| field_position(&pair[0]) > field_position(&pair[1]);
        if let Some([first, second]) = written.member_inits.array_windows().find(is_swapped) {
            let kind = if field_position(second).is_some() { "field" } else { "base" };
            let [late, early] = [first, second].map(|init| self.cx.spell(&init.name.last));
            let message = format!("field '{late}' will be initialized after {kind} '{early}'");
            self.warn_at(Warning::Reorder, first.name.last.pos, message);
        }
    }
}
