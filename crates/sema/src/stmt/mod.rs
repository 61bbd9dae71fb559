//! Function bodies and their statements.

mod assembly;
mod bases;
mod bindings;
mod control;
mod device;
mod exceptions;
mod function;
mod hints;
mod inherited;
mod local;
mod marks;
mod ptx;
mod range;
mod result;
mod special;
mod storage;

pub(crate) use control::Jumps;
pub use function::body;
use kernc_hir::{self as hir, Condition, Pos, StmtKind};

use crate::checker::{Checker, CurrentFunction};
use crate::model::*;

impl Checker<'_> {
    /// Checks statements in a scope of their own.
    pub fn scoped(&mut self, check: impl FnOnce(&mut Self, &mut Vec<Stmt>)) -> Vec<Stmt> {
        let (mut statements, guarded) = (Vec::new(), self.jumps.guarded.len());
        self.in_block(|cx| check(cx, &mut statements));
        self.jumps.guarded.truncate(guarded);
        statements
    }

    fn substatement(&mut self, id: hir::StmtId) -> Vec<Stmt> {
        self.scoped(|cx, out| cx.statements_of(id, out))
    }

    /// A block's statements without a scope for it, or any other statement.
    pub fn statements_of(&mut self, id: hir::StmtId, out: &mut Vec<Stmt>) {
        match &self.tree[id].kind {
            StmtKind::Block(children) => {
                children.iter().for_each(|&child| self.statement(child, out));
                self.mark_block_end(self.tree[id].pos, out);
            }
            _ => self.statement(id, out),
        }
    }

    fn statement(&mut self, id: hir::StmtId, out: &mut Vec<Stmt>) {
        let hir::Stmt { kind, pos } = &self.tree[id];
        let pos = *pos;
        self.mark_statement(kind, pos, out);
        match kind {
            StmtKind::Empty => {}
            StmtKind::Attributed(attributes, inner) => {
                attributes.iter().for_each(|attribute| self.check_statement_attribute(attribute, *inner));
                self.statement(*inner, out);
                self.hint_loop(attributes, out);
            }
            StmtKind::Expr(expr) => out.push(Stmt::Expr(self.check_discarded(*expr))),
            StmtKind::Decls(decls) => self.marked_declarations(decls, pos, out),
            StmtKind::Block(_) => out.push(Stmt::Block(self.substatement(id))),
            &StmtKind::If { is_constexpr, init, condition, then, otherwise } => {
                self.with_init(init, out, |cx, out| {
                    let condition = cx.condition(condition, out);
                    let condition = cx.truth(condition);
                    if cx.guards_ptx(condition) {
                        return out.extend(otherwise.map(|taken| Stmt::Block(cx.substatement(taken))));
                    }
                    if is_constexpr {
                        return cx.constexpr_if(condition, [Some(then), otherwise], out);
                    }
                    out.push(Stmt::If(
                        condition,
                        cx.substatement(then),
                        otherwise.map(|otherwise| cx.substatement(otherwise)).unwrap_or_default(),
                    ));
                })
            }
            &StmtKind::Switch { init, condition, body } => self.with_init(init, out, |cx, out| {
                let value = cx.condition(condition, out);
                out.push(cx.switch(value, body, pos));
            }),
            &StmtKind::Loop { init, condition, step, body } => {
                self.with_init(init, out, |cx, out| out.push(cx.check_loop(condition, step, body)))
            }
            &StmtKind::DoWhile { body, condition } => {
                let body = self.in_loop(|cx| cx.substatement(body));
                out.push(Stmt::Loop {
                    condition: Some(self.check_condition(condition)),
                    step: None,
                    body,
                    test_first: false,
                    unroll: kernc_ir::Unroll::Allowed,
                });
            }
            &StmtKind::RangeFor { declaration, range, body } => {
                self.with_init(None, out, |cx, out| cx.range_for(declaration, range, body, out))
            }
            StmtKind::Case { then, .. } | StmtKind::Default(then) | StmtKind::Label(_, then) => {
                out.extend(self.label_statement(kind, pos).map(Stmt::Label));
                self.statement(*then, out);
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Goto(_) => out.extend(self.jump(kind, pos)),
            StmtKind::Return(value) => self.check_return(*value, pos, out),
            &StmtKind::Asm { text, ref operands, is_volatile } => {
                self.check_asm(text, operands, is_volatile, pos, out)
            }
            StmtKind::Bindings { object, names } => self.structured_bindings(*object, names, None, out),
            StmtKind::IndirectGoto(address) => out.push(self.computed_goto(*address, pos)),
            StmtKind::Try { body, handlers } => {
                let (body, handlers) = self.check_try(handlers, pos, |cx, out| cx.statements_of(*body, out));
                out.push(Stmt::Try { body, handlers });
            }
        }
    }

    fn constexpr_if(&mut self, condition: ExprId, branches: [Option<hir::StmtId>; 2], out: &mut Vec<Stmt>) {
        let Some(value) = self.int_value(condition, "constexpr if condition is not a constant expression")
        else {
            return;
        };
        for (branch, is_taken) in branches.into_iter().zip([value != 0, value == 0]) {
            match branch {
                Some(taken) if is_taken => out.push(Stmt::Block(self.substatement(taken))),
                Some(discarded) if !self.scope.is_instantiated() => self.check_discarded_branch(discarded),
                _ => {}
            }
        }
    }

    /// Outside a template it must be valid, but no jump enters it and its `return`s decide nothing.
    fn check_discarded_branch(&mut self, branch: hir::StmtId) {
        let (own, marker) = (self.function, self.add_local(None, Arithmetic::Bool.into()));
        self.function = own.map(|own| CurrentFunction { result: own.declared_result, ..own });
        self.sealed(marker, |cx, out| cx.statements_of(branch, out));
        self.function = own;
    }

    fn with_init(
        &mut self,
        init: Option<hir::StmtId>,
        out: &mut Vec<Stmt>,
        check: impl FnOnce(&mut Self, &mut Vec<Stmt>),
    ) {
        let mut statements = self.scoped(|cx, out| {
            init.into_iter().for_each(|init| cx.statement(init, out));
            check(cx, out);
        });
        let is_bare = matches!(statements[..], [Stmt::If(..) | Stmt::Loop { .. } | Stmt::Switch { .. }]);
        if is_bare { out.append(&mut statements) } else { out.push(Stmt::Block(statements)) }
    }

    fn condition(&mut self, condition: Condition, out: &mut Vec<Stmt>) -> ExprId {
        let decl = match condition {
            Condition::Expr(expr) => return self.check_unconverted(expr),
            Condition::Decl(decl) => decl,
        };
        self.local_decl(decl, out);
        let variable = self.tree[decl].name.as_ref().map(|name| self.check_name(name));
        variable.and_then(|variable| variable.as_expr()).unwrap_or_else(|| self.broken(self.tree[decl].pos))
    }

    fn check_loop(
        &mut self,
        condition: Option<Condition>,
        step: Option<hir::ExprId>,
        body: hir::StmtId,
    ) -> Stmt {
        let (mut test, mut checked_step) = (None, None);
        let body = self.scoped(|cx, out| {
            let holds = condition.map(|condition| cx.condition(condition, out)).map(|value| cx.truth(value));
            match (condition, holds) {
                // Its variable is made anew in each round.
                (Some(Condition::Decl(_)), Some(holds)) => {
                    out.push(Stmt::If(holds, Vec::new(), vec![Stmt::Break]))
                }
                _ => test = holds,
            }
            checked_step = step.map(|step| cx.check_discarded(step));
            out.extend(cx.in_loop(|cx| cx.substatement(body)));
        });
        Stmt::repeat(test, checked_step, body)
    }

    /// A loop that does what `each` builds for every index from `first` to before `end`.
    pub fn counted_loop(
        &mut self,
        first: ExprId,
        end: ExprId,
        pos: Pos,
        each: impl FnOnce(&mut Self, LocalId) -> Option<ExprId>,
    ) -> Option<Stmt> {
        let index = self.add_object(None, Arithmetic::ULong.into(), pos);
        let body = vec![Stmt::Expr(each(self, index)?)];
        let [tested, stepped] = [(); 2].map(|()| self.local_place(index, pos));
        let (condition, step) = (
            self.binary(BinaryOp::Lt, tested, end.into(), pos),
            self.unary(hir::UnaryOp::PreIncrement, stepped, pos),
        );
        let repeated = Stmt::repeat(Some(condition), Some(step), body);
        Some(Stmt::Block(vec![Stmt::Local(index, Some(first)), repeated]))
    }

    pub fn check_statement_expr(&mut self, block: hir::StmtId, pos: Pos) -> ExprId {
        let (StmtKind::Block(children), true) = (&self.tree[block].kind, self.function.is_some()) else {
            return self.fail(pos, "statement expression not allowed at file scope");
        };
        let mut result = None;
        let statements = self.scoped(|cx, out| {
            for (index, mut child) in children.iter().copied().enumerate() {
                // The last expression gives the value even if it has labels.
                while let kind @ &StmtKind::Label(_, then) = &cx.tree[child].kind {
                    out.extend(cx.label_statement(kind, cx.tree[child].pos).map(Stmt::Label));
                    child = then;
                }
                match cx.tree[child].kind {
                    StmtKind::Expr(last) if index + 1 == children.len() => {
                        let last = cx.check_unconverted(last);
                        result = Some(if cx.ty(last).is_void() { cx.load(last) } else { cx.copy(last) });
                    }
                    _ => cx.statement(child, out),
                }
            }
        });
        self.value(
            ExprKind::Statements(statements, result),
            result.map_or_else(Ty::void, |result| self.ty(result)),
            pos,
        )
    }
}
