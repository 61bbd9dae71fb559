//! Variable length arrays.
//!
//! Such a type is told by where its length is written. The declaration, cast or `sizeof` that holds
//! it evaluates the length into a local, from which sizes are then computed. The elements are on the
//! heap, since a frame's size is fixed, and the variable is a reference to them.

use kernc_hir::{self as hir, Pos};
use kernc_intern::sym;
use kernc_source::Side;

use crate::checker::Checker;
use crate::decls::{align_of, size_of};
use crate::expr::{Operand, UserConversions};
use crate::init::Init;
use crate::model::*;
use crate::names::Binding;

#[derive(Default)]
pub(crate) struct Lengths {
    /// Those in types that have been resolved, until code evaluates them.
    pub pending: Vec<(Site, hir::ExprId)>,
    evaluated: Vec<(Site, LocalId)>,
}

/// The type as a prototype has it, where no length is known.
pub(super) fn without_lengths(ty: Ty) -> Ty {
    match *ty.kind() {
        TyKind::VariableArray(element, _) => TyKind::VariableArray(without_lengths(element), None).into(),
        TyKind::Pointer(to) if to.any(&Ty::is_variable_array) => {
            without_lengths(to).pointer().qualified(ty.qualifiers())
        }
        _ => ty,
    }
}

impl Checker<'_> {
    /// Whether a length need not be constant here: in a body, or among parameters.
    pub(super) fn allows_variable_length(&self) -> bool {
        let is_in_prototype = self.names.depth() > 0 && !self.scope.is_instantiated();
        !self.dialect.is_opencl() && (self.function.is_some() || is_in_prototype)
    }

    pub(super) fn variable_array(&mut self, element: Ty, length: hir::ExprId) -> Ty {
        let pos = self.tree[length].pos;
        let ty = self.unevaluated(|cx| {
            let length = cx.check_unconverted(length);
            let length = cx.convert_class_to_scalar(length);
            cx.ty(length)
        });
        if ty.is_error() {
            return ty;
        }
        if self.integer(ty).is_none() {
            return self.invalid_type(pos, format!("size of array has non-integer type {}", self.show(ty)));
        }
        self.lengths.pending.push((self.site(pos), length));
        TyKind::VariableArray(element, Some(self.site(pos))).into()
    }

    /// Code for the pending lengths after the first `from`.
    pub fn evaluate_lengths(&mut self, from: usize) -> Vec<ExprId> {
        let mut code = Vec::new();
        for (site, written) in self.lengths.pending.split_off(from) {
            if site.source != self.source || self.unevaluated {
                continue;
            }
            let length = self.check_unconverted(written);
            let length = self.convert(length, Arithmetic::ULong.into(), UserConversions::Implicit);
            let local = self.add_object(None, Arithmetic::ULong.into(), site.pos);
            let place = self.local_place(local, site.pos);
            code.push(self.value(ExprKind::Initialize(place, length), Ty::void(), site.pos));
            self.lengths.evaluated.push((site, local));
        }
        code
    }

    /// Resolves a type in an expression, and evaluates its lengths before what `check` makes of it.
    pub fn with_type(
        &mut self,
        resolve: impl FnOnce(&mut Self) -> Ty,
        check: impl FnOnce(&mut Self, Ty) -> ExprId,
    ) -> ExprId {
        let from = self.lengths.pending.len();
        let ty = resolve(self);
        let code = self.evaluate_lengths(from);
        let result = check(self, ty);
        code.into_iter().rfold(result, |result, length| self.sequence(length, result))
    }

    /// The first part of `ty` that has a fixed size, and how many of those it holds.
    fn fixed_elements(&mut self, ty: Ty, pos: Pos) -> (Ty, ExprId) {
        let TyKind::VariableArray(element, _) = *ty.kind() else {
            return (ty, self.int(1, Arithmetic::ULong, pos));
        };
        let (length, (fixed, each)) = (self.variable_length(ty, pos), self.fixed_elements(element, pos));
        (fixed, self.binary(BinaryOp::Mul, length, each.into(), pos))
    }

    /// The outermost length.
    pub fn variable_length(&mut self, ty: Ty, pos: Pos) -> ExprId {
        let is_its = |&&(site, _): &&(Site, LocalId)| matches!(*ty.kind(), TyKind::VariableArray(_, Some(own)) if own == site);
        match self.lengths.evaluated.iter().rfind(is_its) {
            Some(&(_, local)) => self.local_value(local, pos),
            None if self.unevaluated => self.value(ExprKind::Uninitialized, Arithmetic::ULong, pos),
            None => self.fail(pos, format!("the length of {} is not known here", self.show(ty))),
        }
    }

    /// In bytes.
    pub fn variable_size(&mut self, ty: Ty, pos: Pos) -> ExprId {
        let (element, count) = self.fixed_elements(ty, pos);
        if !self.require_complete(element, "the array's element", pos) {
            return self.broken(pos);
        }
        let size = self.int(size_of(self.db, element).into(), Arithmetic::ULong, pos);
        self.binary(BinaryOp::Mul, count, size.into(), pos)
    }

    /// The bytes from one element to the next, as a `long`, for a pointer to a variable length array.
    pub fn variable_stride(&mut self, pointer: ExprId, pos: Pos) -> Option<ExprId> {
        let array = self.ty(pointer).pointee().filter(|to| to.is_variable_array())?;
        let size = self.variable_size(array, pos);
        Some(self.cast_value(size, Arithmetic::Long.into()))
    }

    pub fn local_variable_array(
        &mut self,
        decl: &hir::Decl,
        ty: Ty,
        requested: u32,
        out: &mut Vec<Stmt>,
    ) -> LocalId {
        let pos = decl.pos;
        let variable = self.add_object(decl.identifier(), ty.reference(false), pos);
        self.declare(decl, Binding::Local(variable));
        self.jumps.guarded.push(variable);
        self.forbid_on_device("a variable length array", pos);
        if self.side == Side::Device {
            return variable;
        }
        let align = i128::from(align_of(self.db, ty).max(requested));
        let ((element, count), size) = (self.fixed_elements(ty, pos), self.variable_size(ty, pos));
        let [slack, step, mask] =
            [align - 1, align - 1, -align].map(|it| self.int(it, Arithmetic::ULong, pos));
        let size = self.binary(BinaryOp::Add, size, slack.into(), pos);
        let memory = self.call_builtin(sym!("__builtin_malloc"), vec![size.into()], pos);
        let mut keep = |cx: &mut Self, value| {
            let local = cx.add_object(None, cx.ty(value), pos);
            out.push(Stmt::Local(local, Some(value)));
            local
        };
        let (memory, count) = (keep(self, memory), keep(self, count));
        let start = self.local_value(memory, pos);
        let start = self.cast_value(start, Arithmetic::ULong.into());
        let start = self.binary(BinaryOp::Add, start, step.into(), pos);
        let start = self.binary(BinaryOp::BitAnd, start, mask.into(), pos);
        let first = self.cast_value(start, element.unqualified().pointer());
        let first = keep(self, first);
        let [freed, whole] = [memory, first].map(|local| self.local_value(local, pos));
        let action = self.call_builtin(sym!("__builtin_free"), vec![freed.into()], pos);
        out.push(Stmt::Defer { action, only_on_throw: false });
        let whole = self.cast_value(whole, ty.reference(false));
        out.push(Stmt::Local(variable, Some(whole)));

        let init = match &decl.kind {
            hir::DeclKind::Value { init: Some(written), .. } => self.check_init(written),
            _ => Init::Default,
        };
        let is_flat = matches!(*ty.kind(), TyKind::VariableArray(inner, _) if !inner.is_variable_array());
        let init = match init {
            Init::Default => init,
            Init::Copy(Operand::List(list)) | Init::Braces(Operand::List(list))
                if list.elements.is_empty()
                    || (self.dialect.is_cxx() && (is_flat || list.elements.len() == 1)) =>
            {
                Init::Braces(Operand::List(list))
            }
            _ => {
                self.error(pos, "a variable length array cannot have this initializer");
                return variable;
            }
        };
        self.build_until_block_ends(first, count, init, pos, out);
        variable
    }
}
