//! Exception specifications.
//!
//! A declared function's type leaves its specification out, since a template's is instantiated only
//! when something asks for it. It joins the type where the function is used as a value.

use kernc_hir::{self as hir, Noexcept};
use kernc_source::Db;

use super::{declared_type, destructor, function_target, layout, synthesized_kind, trivial_kind};
use crate::checker::{Checked, Checker, Mark};
use crate::model::*;

pub fn is_noexcept(db: &dyn Db, function: Function) -> bool {
    specification(db, function, ()).value
}

fn may_throw_meanwhile(db: &dyn Db, _: salsa::Id, _: Function, _: ()) -> Checked<bool> {
    db.generations().end_current();
    Checked::default()
}

#[salsa::tracked(cycle_result = may_throw_meanwhile)]
fn specification(db: &dyn Db, function: Function, _: ()) -> Checked<bool> {
    let known = |value| Checked { value, problems: Vec::new() };
    let entity = match *function {
        FunctionData::Declared(entity) => entity,
        FunctionData::Implicit(..) | FunctionData::Inherited(..) => {
            return known(is_noexcept_by_default(db, function));
        }
        FunctionData::Entry(target, _) => return known(is_noexcept(db, target)),
        _ => return known(false),
    };
    let Some(written) = entity.decl(db).function_type(entity.tree(db)) else {
        return known(declared_type(db, entity, ()).value.as_function().is_some_and(|ty| ty.noexcept));
    };
    match written.noexcept {
        Noexcept::No => known(is_noexcept_by_default(db, function)),
        Noexcept::Yes => known(true),
        Noexcept::If(condition) => {
            let mut cx = Checker::of(db, entity);
            cx.declare_this_for_signature(entity, written);
            let holds = cx.in_block(|cx| {
                cx.declare_params(written);
                cx.noexcept_condition(condition)
            });
            cx.finish(holds)
        }
    }
}

/// For a function that states nothing.
fn is_noexcept_by_default(db: &dyn Db, function: Function) -> bool {
    if trivial_kind(db, function).is_some() {
        return true;
    }
    let naming = super::function_naming(db, function);
    match (naming.name, naming.parent) {
        (Name::Destructor, Parent::Class(class)) => {
            let layout = layout(db, class);
            let fields = layout.fields.iter().filter_map(|field| field.ty.innermost().as_class());
            let bases = super::bases(db, class, ()).value.iter().map(|base| base.class);
            fields.chain(bases).all(|part| is_noexcept(db, destructor(db, part)))
        }
        (Name::Identifier(name), _) if name.as_str().starts_with("operatordelete") => true,
        _ if synthesized_kind(db, function).is_some() => {
            let body = crate::body(db, function, function_target(db, function).first_side());
            body.exprs.iter().all(|expr| match effect(body, expr) {
                Effect::Calls(callee) => is_noexcept(db, callee),
                Effect::MayThrow(may_throw) => !may_throw,
            })
        }
        _ => false,
    }
}

/// What decides whether one node, apart from its operands, can throw.
enum Effect {
    Calls(Function),
    MayThrow(bool),
}

fn effect(body: &Body, expr: &Expr) -> Effect {
    match expr.kind {
        ExprKind::Call { callee, .. } => match body[callee] {
            Expr { kind: ExprKind::Function(function) | ExprKind::Virtual(function, _), .. } => {
                Effect::Calls(function)
            }
            Expr { ty, .. } => {
                Effect::MayThrow(ty.pointee().unwrap_or(ty).as_function().is_none_or(|ty| !ty.noexcept))
            }
        },
        ExprKind::Construct { constructor: function, .. } | ExprKind::Destroy(_, function) => {
            Effect::Calls(function)
        }
        ExprKind::Temporary { local, .. } => {
            body[local].destructor.map_or(Effect::MayThrow(false), Effect::Calls)
        }
        ExprKind::Throw(_) => Effect::MayThrow(true),
        _ => Effect::MayThrow(false),
    }
}

impl Checker<'_> {
    pub fn noexcept_condition(&mut self, condition: hir::ExprId) -> bool {
        self.unevaluated(|cx| {
            let condition = cx.check_condition(condition);
            cx.int_value(condition, "argument to noexcept specifier must be a constant expression")
        })
        .is_some_and(|value| value != 0)
    }

    /// Whether any of the expressions that were built after `mark` can throw.
    pub fn may_throw(&mut self, mark: Mark) -> bool {
        (mark.exprs..self.body.exprs.len()).any(|index| match effect(&self.body, &self.body.exprs[index]) {
            Effect::Calls(function) => {
                let pos = self.pos(ExprId(index as u32));
                !self.take(specification(self.db, function, ()), function.entity(), pos)
            }
            Effect::MayThrow(may_throw) => may_throw,
        })
    }

    pub fn check_noexcept(&mut self, operand: hir::ExprId, pos: hir::Pos) -> ExprId {
        let may_throw = self.unevaluated(|cx| {
            let mark = cx.mark();
            cx.check_discarded(operand);
            cx.may_throw(mark)
        });
        self.int((!may_throw).into(), Arithmetic::Bool, pos)
    }

    /// The type of a function where it is not called, but used as a value.
    pub fn type_as_value(&self, function: Function) -> Ty {
        let ty = self.deduced_signature(function);
        ty.with_noexcept(self.dialect.is_cxx() && is_noexcept(self.db, function))
    }
}
