//! The walk through statements, and the declarations in blocks.

use kernc_hir::{self as hir, Condition, DeclId, DeclKind, Pos, StmtId, StmtKind};
use kernc_intern::Symbol;

use super::{Walk, find_token};
use crate::checker::Checker;
use crate::editor::guess::{is_open, type_of};
use crate::editor::{Kind, LocalName, Referent, Role};
use crate::init::Init;
use crate::model::*;
use crate::names::{Binding, Want};

/// The value that a range `for` gives its variable in each round.
fn range_element(cx: &mut Checker<'_>, range: hir::ExprId) -> ExprId {
    let pos = cx.tree[range].pos;
    if is_open(cx, range) {
        return cx.broken(pos);
    }
    let [begin, _] = cx.range_bounds(range, &mut Vec::new());
    let begin = cx.local_place(begin, pos);
    cx.unary(hir::UnaryOp::Deref, begin, pos)
}

/// Declares a variable without checking its initializer, which a template's may not allow.
pub(super) fn declare_unchecked(cx: &mut Checker<'_>, name: Symbol, ty: Ty) {
    let local = cx.add_local(Some(name), ty);
    cx.names.declare(name, Binding::Local(local));
}

impl<'db> Walk<'db> {
    pub(super) fn statement(&mut self, cx: &mut Checker<'db>, id: StmtId) {
        let hir::Stmt { ref kind, pos } = cx.tree[id];
        match *kind {
            StmtKind::Empty | StmtKind::Break | StmtKind::Continue => {}
            StmtKind::Expr(expr) | StmtKind::IndirectGoto(expr) => self.expr(cx, expr),
            StmtKind::Return(value) => {
                let result = self.result;
                value.into_iter().for_each(|value| self.value(cx, value, &|_| result));
            }
            StmtKind::Asm { ref operands, .. } => {
                self.exprs(cx, operands.iter().map(|operand| operand.value))
            }
            StmtKind::Decls(_) | StmtKind::Bindings { .. } => self.declaring(cx, id, None),
            StmtKind::Case { first, last, then } => {
                self.exprs(cx, [first].into_iter().chain(last));
                self.statement(cx, then);
            }
            StmtKind::Default(then) | StmtKind::Attributed(_, then) => self.statement(cx, then),
            StmtKind::Label(name, then) => {
                self.label(cx, name, pos, Role::Definition);
                self.statement(cx, then);
            }
            StmtKind::Goto(name) => self.label(cx, name, pos + 1, Role::Use),
            _ => self.scoped(cx, |walk, cx| walk.compound(cx, kind)),
        }
    }

    fn substatement(&mut self, cx: &mut Checker<'db>, id: StmtId) {
        self.scoped(cx, |walk, cx| walk.statement(cx, id));
    }

    /// A statement that is a scope.
    fn compound(&mut self, cx: &mut Checker<'db>, kind: &StmtKind) {
        match *kind {
            StmtKind::Block(ref children) => children.iter().for_each(|&child| self.statement(cx, child)),
            StmtKind::If { init, condition, then, otherwise, .. } => {
                self.header(cx, init, Some(condition));
                [then].into_iter().chain(otherwise).for_each(|branch| self.substatement(cx, branch));
            }
            StmtKind::Switch { init, condition, body } => {
                self.header(cx, init, Some(condition));
                self.substatement(cx, body);
            }
            StmtKind::Loop { init, condition, step, body } => {
                self.header(cx, init, condition);
                self.exprs(cx, step);
                self.substatement(cx, body);
            }
            StmtKind::DoWhile { body, condition } => {
                self.substatement(cx, body);
                self.expr(cx, condition);
            }
            StmtKind::RangeFor { declaration, range, body } => {
                self.expr(cx, range);
                let element = range_element(cx, range);
                self.declaring(cx, declaration, Some(element));
                self.substatement(cx, body);
            }
            StmtKind::Try { body, ref handlers } => {
                self.statement(cx, body);
                for &(caught, block) in handlers {
                    self.scoped(cx, |walk, cx| {
                        let thrown = cx.broken(0);
                        caught.into_iter().for_each(|decl| walk.local(cx, decl, Some(thrown)));
                        walk.statement(cx, block);
                    });
                }
            }
            _ => {}
        }
    }

    fn header(&mut self, cx: &mut Checker<'db>, init: Option<StmtId>, condition: Option<Condition>) {
        init.into_iter().for_each(|init| self.statement(cx, init));
        match condition {
            Some(Condition::Expr(expr)) => self.expr(cx, expr),
            Some(Condition::Decl(decl)) => self.local(cx, decl, None),
            None => {}
        }
    }

    /// `given` is the value of a variable that has no initializer of its own.
    fn declaring(&mut self, cx: &mut Checker<'db>, id: StmtId, given: Option<ExprId>) {
        match cx.tree[id].kind {
            StmtKind::Decls(ref decls) => decls.iter().for_each(|&decl| self.local(cx, decl, given)),
            StmtKind::Bindings { object, ref names } => {
                self.parts(cx, &cx.tree[object]);
                if cx.in_pattern {
                    names.iter().for_each(|&name| declare_unchecked(cx, name, Ty::error()));
                } else {
                    cx.structured_bindings(
                        object,
                        names,
                        given.map(|it| Init::Copy(it.into())),
                        &mut Vec::new(),
                    );
                }
                for &name in names {
                    let pos = find_token(cx, cx.tree[id].pos..Pos::MAX, name);
                    pos.into_iter().for_each(|pos| self.bind(cx, name, pos, None));
                }
            }
            _ => {}
        }
    }

    fn local(&mut self, cx: &mut Checker<'db>, id: DeclId, given: Option<ExprId>) {
        let decl = &cx.tree[id];
        self.attributes(cx, &decl.attributes);
        match decl.kind {
            DeclKind::Value { ty, .. } => {
                self.written_type(cx, ty);
                self.variable(cx, id, given);
                self.declared_value(cx, decl);
            }
            DeclKind::Class { .. } | DeclKind::Enum { .. } => {
                if cx.in_pattern {
                    cx.declare_local_tag(id)
                } else {
                    cx.local_decl(id, &mut Vec::new())
                }
                match decl.declares_tag() {
                    true => self.declaration(Entity::new(cx.scope, cx.source, id)),
                    false => decl.name.iter().for_each(|path| self.path(cx, path, Want::Tag)),
                }
            }
            DeclKind::StaticAssert { .. } => self.parts(cx, decl),
            _ => {
                self.parts(cx, decl);
                cx.local_decl(id, &mut Vec::new());
                if let (DeclKind::Typedef(_) | DeclKind::NamespaceAlias(_), Some(name)) =
                    (&decl.kind, decl.identifier())
                {
                    self.bind(cx, name, decl.pos, Some(id));
                }
            }
        }
    }

    fn variable(&mut self, cx: &mut Checker<'db>, id: DeclId, given: Option<ExprId>) {
        let decl = &cx.tree[id];
        let (Some(name), DeclKind::Value { init, .. }) = (decl.identifier(), &decl.kind) else { return };
        let value =
            if let Some(&[only]) = init.as_ref().map(hir::Initializer::exprs) { Some(only) } else { None };
        if cx.in_pattern && decl.function_type(cx.tree).is_none() {
            let ty = match cx.type_of_variable(decl) {
                ty if !ty.has_auto() => ty,
                _ if let Some(value) = value => type_of(cx, value),
                _ => given.map_or_else(Ty::error, |given| cx.ty(given)),
            };
            declare_unchecked(cx, name, ty);
        } else {
            cx.local_variable(id, given.map(|it| Init::Copy(it.into())), &mut Vec::new());
        }
        self.bind(cx, name, decl.pos, Some(id));
        if let Some(block) = value.and_then(|value| super::expr::block_literal(cx, value))
            && let Some((local, _)) = self.locals.last_mut()
        {
            local.block = Some(block);
            let local = *local;
            self.notes.entry(local.site).or_default().certain = vec![Referent::Local(local)];
        }
    }

    pub(super) fn label(&mut self, cx: &mut Checker<'db>, name: Symbol, pos: Pos, role: Role) {
        if name != self.wanted {
            return;
        }
        let labels =
            cx.tree.stmts.values().filter(|it| matches!(it.kind, StmtKind::Label(other, _) if other == name));
        let own = labels.map(|label| label.pos).filter(|&at| at >= self.body_start);
        let label = own.min_by_key(|at| at.abs_diff(pos)).map(|at| {
            Referent::Local(LocalName {
                name,
                kind: Kind::Label,
                site: cx.site(at),
                decl: None,
                ty: Ty::error(),
                block: None,
            })
        });
        self.offer(|_| Vec::new());
        self.note(cx.site(pos), role, label);
    }
}
