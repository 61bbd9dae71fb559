//! What CUDA asks of a variable in device memory: no code runs to build or destroy it.

use kernc_hir::Pos;
use kernc_source::{Db, Side, Warning};

use crate::checker::{Checker, Mark};
use crate::decls::{destructor, function_info, layout, synthesized_kind, trivial_kind};
use crate::items::is_system;
use crate::model::*;

pub(super) const DYNAMIC_INITIALIZATION: &str =
    "dynamic initialization is not supported for __device__, __constant__ and __shared__ variables";

/// How many constructors of bases and fields are followed. Only one that delegates to itself needs more.
const MAX_DEPTH: u32 = 64;

fn callee(body: &Body, expr: &Expr) -> Option<Function> {
    match expr.kind {
        ExprKind::Construct { constructor: function, .. } | ExprKind::Destroy(_, function) => Some(function),
        ExprKind::Call { callee, .. } if let ExprKind::Function(function) = body[callee].kind => {
            Some(function)
        }
        _ => None,
    }
}

/// The body of a constructor or destructor, unless it has to set a vtable pointer.
fn body_without_vtable(db: &dyn Db, function: Function) -> Option<&Body> {
    let info = function_info(db, function);
    let side = if info.target.has_body_on(Side::Device) { Side::Device } else { Side::Host };
    (info.is_defined && !layout(db, function.owner()?).is_dynamic).then(|| crate::body(db, function, side))
}

/// Whether a constructor or destructor takes nothing, and only calls others that are empty too.
/// The system's headers are trusted, since they stand for what CUDA has built in.
fn is_empty(db: &dyn Db, function: Function, depth: u32) -> bool {
    if trivial_kind(db, function).is_some() || is_system(db, function.entity().source.item, ()) {
        return true;
    }
    let Some(body) = body_without_vtable(db, function).filter(|_| depth < MAX_DEPTH) else { return false };
    let does_nothing = |expr: &Expr| match expr.kind {
        ExprKind::Construct { constructor: inner, .. } | ExprKind::Destroy(_, inner) => {
            is_empty(db, inner, depth + 1)
        }
        ExprKind::Initialize(_, value) => {
            matches!(body[value].kind, ExprKind::Construct { .. } | ExprKind::Aggregate { zeroed: false, .. })
        }
        ExprKind::Call { .. } | ExprKind::Builtin(..) | ExprKind::Assign(..) | ExprKind::Update { .. } => {
            false
        }
        _ => true,
    };
    body.params.len() == 1 && body.exprs.iter().all(does_nothing)
}

/// Whether a call may take part in the first value of a variable in device memory.
fn is_static(db: &dyn Db, function: Function, depth: u32) -> bool {
    let calls_only_such = |body: &Body| {
        body.exprs.iter().filter_map(|expr| callee(body, expr)).all(|inner| is_static(db, inner, depth + 1))
    };
    function_info(db, function).is_constexpr
        || is_empty(db, function, 0)
        || synthesized_kind(db, function).is_some()
            && depth < MAX_DEPTH
            && body_without_vtable(db, function).is_some_and(calls_only_such)
}

impl Checker<'_> {
    fn callees_since(&self, mark: Mark) -> impl Iterator<Item = Function> {
        self.body.exprs[mark.exprs..].iter().filter_map(|expr| callee(&self.body, expr))
    }

    fn has_empty_destructor(&self, ty: Ty) -> bool {
        ty.innermost().as_class().is_none_or(|class| is_empty(self.db, destructor(self.db, class), 0))
    }

    /// For a variable whose initializer was checked from `mark` on, and could be evaluated.
    pub(super) fn check_device_variable(&mut self, ty: Ty, mark: Mark, pos: Pos) {
        let dynamic = self.callees_since(mark).find(|&function| !is_static(self.db, function, 0));
        if let Some(function) = dynamic {
            self.error(pos, DYNAMIC_INITIALIZATION);
            let name = crate::function_name(self.db, function);
            self.note(function.entity().site(self.db), format!("'{name}' is neither constexpr nor empty"));
        } else if !self.has_empty_destructor(ty) {
            self.error(pos, format!("{DYNAMIC_INITIALIZATION}, and this one's destructor is not empty"));
        }
    }

    /// Shared memory starts out undefined. Inside a function nvcc only warns, and so does this.
    pub(super) fn check_shared_variable(&mut self, variable: Variable, ty: Ty, pos: Pos) {
        let Some(class) = ty.innermost().as_class() else { return };
        let is_built_by_nothing = self.unevaluated(|cx| {
            let mark = cx.mark();
            cx.attempt(|cx| cx.without_initializer(TyKind::Class(class).into(), false, pos));
            cx.callees_since(mark).all(|function| is_empty(cx.db, function, 0))
        });
        match *variable {
            _ if is_built_by_nothing && self.has_empty_destructor(ty) => {}
            VariableData::Declared(_) => self.error(pos, DYNAMIC_INITIALIZATION),
            _ => self.warn(
                Warning::SharedConstructor,
                pos,
                "no constructor or destructor runs for a __shared__ variable",
            ),
        }
    }
}
