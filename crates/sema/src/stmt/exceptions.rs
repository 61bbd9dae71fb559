//! `throw` and `try`.

use kernc_hir::{self as hir, DeclId, Pos, StmtKind};
use kernc_source::Side;

use crate::checker::Checker;
use crate::expr::decayed;
use crate::init::Init;
use crate::model::*;
use crate::names::Binding;

impl Checker<'_> {
    /// The `type_info` by which a handler is matched, if objects of this type can be thrown.
    fn exception_type(&mut self, ty: Ty, pos: Pos) -> Option<Variable> {
        let object = ty.pointee().filter(|to| to.as_class().is_some()).unwrap_or(ty);
        self.require_complete(object, "an exception", pos).then(|| {
            let type_info = self.type_info(ty);
            self.body.uses.push((Addressable::Variable(type_info), self.site(pos)));
            type_info
        })
    }

    pub fn check_throw(&mut self, operand: Option<hir::ExprId>, pos: Pos) -> ExprId {
        self.require_host("throw", pos);
        let Some(operand) = operand else { return self.value(ExprKind::Throw(None), Ty::void(), pos) };
        let operand = self.check_unconverted(operand);
        let ty = decayed(self.ty(operand));
        let Some(type_info) = self.exception_type(ty, pos) else { return self.broken(pos) };
        // No handler of this function can see a variable that is declared inside its `try` block.
        if let ExprKind::Local(local) = self.body[operand].kind
            && self.jumps.innermost_try.is_none_or(|start| local.0 > start.0)
            && !self.body.params.contains(&local)
        {
            self.prefer_move(operand, ty);
        }
        let value = self.initialize(ty, Init::Copy(operand.into()), pos);
        let thrown = Thrown { value, type_info, destructor: self.destructor_for(ty, pos) };
        self.value(ExprKind::Throw(Some(thrown)), Ty::void(), pos)
    }

    /// If exactly one arm throws, the conditional has the other's type and category.
    pub fn throwing_conditional(&mut self, condition: ExprId, arms: [ExprId; 2], pos: Pos) -> Option<ExprId> {
        let throws = arms.map(|arm| matches!(self.body[arm].kind, ExprKind::Throw(_)));
        if throws[0] == throws[1] {
            return None;
        }
        let mut tested = arms;
        let result = std::mem::replace(
            &mut tested[usize::from(throws[0])],
            self.value(ExprKind::Zero, Ty::void(), pos),
        );
        let test = self.value(ExprKind::Conditional(condition, tested[0], tested[1]), Ty::void(), pos);
        Some(self.sequence(test, result))
    }

    /// Checks statements that no jump may enter.
    pub(super) fn sealed(
        &mut self,
        marker: LocalId,
        check: impl FnOnce(&mut Self, &mut Vec<Stmt>),
    ) -> Vec<Stmt> {
        self.scoped(|cx, out| {
            cx.jumps.guarded.push(marker);
            check(cx, out);
        })
    }

    pub(super) fn check_try(
        &mut self,
        written: &[(Option<DeclId>, hir::StmtId)],
        pos: Pos,
        check: impl FnOnce(&mut Self, &mut Vec<Stmt>),
    ) -> (Vec<Stmt>, Vec<Handler>) {
        self.require_host("try", pos);
        let start = self.add_local(None, Arithmetic::Bool.into());
        let outer = self.jumps.innermost_try.replace(start);
        let body = self.sealed(start, check);
        self.jumps.innermost_try = outer;
        if let Some(&(_, block)) = written.iter().rev().skip(1).find(|(decl, _)| decl.is_none()) {
            self.error(self.tree[block].pos, "a catch-all handler must come last");
        }
        (body, written.iter().map(|&(decl, block)| self.handler(decl, block)).collect())
    }

    fn handler(&mut self, decl: Option<DeclId>, block: hir::StmtId) -> Handler {
        let caught = self.add_object(None, Ty::void().pointer(), self.tree[block].pos);
        let mut declared = None;
        let body = self.sealed(caught, |cx, out| {
            declared = decl.and_then(|decl| cx.handler_parameter(decl, caught));
            cx.statements_of(block, out);
        });
        let (type_info, parameter) = declared.unzip();
        Handler { type_info, caught, parameter, body }
    }

    fn handler_parameter(&mut self, id: DeclId, caught: LocalId) -> Option<(Variable, (LocalId, ExprId))> {
        let (decl, pos) = (&self.tree[id], self.tree[id].pos);
        let written = self.type_of_decl(decl);
        let ty =
            if written.is_array() || written.as_function().is_some() { decayed(written) } else { written };
        let (local, object) = (self.add_local(decl.identifier(), ty), ty.without_reference().unqualified());
        self.declare(decl, Binding::Local(local));
        if let TyKind::Reference { rvalue: true, .. } = ty.kind() {
            self.error(pos, "cannot catch exceptions by rvalue reference");
            return None;
        }
        let type_info = self.exception_type(object, pos)?;
        self.complete_local(local, ty, crate::decls::align_of(self.db, ty), pos);
        let holder = self.local_place(caught, pos);
        let address = if object.is_pointer() { self.address_of(holder) } else { self.load(holder) };
        let address = self.cast_value(address, object.pointer());
        let exception = self.deref(address, pos);
        Some((type_info, (local, self.initialize(ty, Init::Copy(exception.into()), pos))))
    }

    /// The body of a constructor or a destructor, where `check` puts the members' part around the block.
    /// A handler of its function-try-block covers those too, and cannot swallow the exception.
    pub(super) fn with_function_try(
        &mut self,
        block: hir::StmtId,
        out: &mut Vec<Stmt>,
        check: impl FnOnce(&mut Self, hir::StmtId, &mut Vec<Stmt>),
    ) {
        let hir::Stmt { kind: StmtKind::Try { body, handlers }, pos } = &self.tree[block] else {
            return check(self, block, out);
        };
        let (body, mut handlers) = self.check_try(handlers, *pos, |cx, out| check(cx, *body, out));
        for handler in &mut handlers {
            let rethrow = Stmt::Expr(self.value(ExprKind::Throw(None), Ty::void(), *pos));
            handler.body = vec![Stmt::Block(std::mem::take(&mut handler.body)), rethrow];
        }
        out.push(Stmt::Try { body, handlers });
    }

    /// Once the body is checked: fills in `Body::undoing_destructors`.
    pub(super) fn find_undoing_destructors(&mut self) {
        if self.side == Side::Device || !self.dialect.is_cxx() {
            return;
        }
        let mut parts = Vec::new();
        for expr in &self.body.exprs {
            if let ExprKind::Aggregate { parts: all, .. } = &expr.kind {
                // Nothing comes after the last part.
                let followed =
                    all.iter().rev().enumerate().filter(|(later, part)| *later > 0 || part.count > 1);
                parts.extend(followed.map(|(_, part)| part.value).filter(|&it| self.ty(it).is_aggregate()));
            }
        }
        let mut objects: Vec<(Ty, Pos)> =
            parts.into_iter().map(|part| (self.ty(part), self.pos(part))).collect();
        let mut destructors = self.body.locals.iter().filter_map(|local| local.destructor);
        if let Some(own) = self.function.filter(|own| own.result.as_class().is_some())
            && destructors.any(|it| !crate::is_noexcept(self.db, it))
        {
            objects.push((own.result, 0));
        }
        for (ty, pos) in objects {
            let ty = ty.innermost().unqualified();
            if self.body.undoing_destructors.iter().all(|known| known.0 != ty)
                && let Some(destructor) = self.destructor_for(ty, pos)
            {
                self.body.undoing_destructors.push((ty, destructor));
            }
        }
    }
}
