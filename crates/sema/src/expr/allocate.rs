//! `new` and `delete`.

use kernc_hir::{self as hir, Pos, TypeKind};
use kernc_intern::Symbol;

use super::call::functions_of;
use super::{Arguments, Operand, UserConversions};
use crate::checker::Checker;
use crate::decls::{align_of, size_of};
use crate::init::Init;
use crate::model::*;
use crate::names::{Want, member_bindings};

/// What the library's `operator new` guarantees.
const DEFAULT_ALIGNMENT: u32 = 16;

impl Checker<'_> {
    fn call_allocator(&mut self, name: &str, class: Option<Entity>, args: Vec<Operand>, pos: Pos) -> ExprId {
        let symbol = Symbol::new(&format!("operator{name}"));
        let mut functions = class
            .map(|class| functions_of(member_bindings(self.db, class, symbol, Want::Any)))
            .unwrap_or_default();
        if functions.is_empty() {
            functions = functions_of(self.lookup_in(Namespace::global(), symbol, Want::Any));
        }
        match self.choose_function(&functions, Arguments::new(&args, pos), |_| format!("'operator {name}'")) {
            Some(function) => self.call_function(function, None, args, pos),
            None => self.broken(pos),
        }
    }

    /// The bytes before an array that hold its length, which `delete[]` needs to run destructors.
    fn cookie_size(&mut self, element: Ty, pos: Pos) -> i64 {
        let has_destructor = self.unevaluated(|cx| cx.destructor_for(element, pos).is_some());
        if has_destructor { align_of(self.db, element).max(8).into() } else { 0 }
    }

    fn cookie(&mut self, array: LocalId, pos: Pos) -> ExprId {
        let start = self.local_value(array, pos);
        let address = self.offset_pointer(start, -8, Ty::from(Arithmetic::ULong).pointer());
        self.deref(address, pos)
    }

    pub(super) fn check_new(
        &mut self,
        global: bool,
        placement: &[hir::ExprId],
        written: hir::TypeId,
        init: Option<&hir::Initializer>,
        pos: Pos,
    ) -> ExprId {
        let (ty, length) = match self.tree[written].kind {
            TypeKind::Array { element, size: Some(size), .. } => {
                (self.resolve_type(element), Some(self.check_unconverted(size)))
            }
            _ => (self.resolve_type(written), None),
        };
        if !self.require_complete(ty, "the allocated object", pos) {
            return self.broken(pos);
        }
        if align_of(self.db, ty) > DEFAULT_ALIGNMENT && placement.is_empty() {
            return self.fail_unsupported(pos, "'new' of an over-aligned type is");
        }
        if ty.has_auto() || (length.is_none() && ty.is_array()) {
            return self.fail_unsupported(pos, "'new' of a deduced type or an array typedef is");
        }
        let (class, placement) = (ty.as_class().filter(|_| !global), self.check_args(placement));
        let init = init.map_or(Init::Default, |init| self.check_init(init));
        let size = self.int(size_of(self.db, ty).into(), Arithmetic::ULong, pos);
        let Some(length) = length else {
            let memory =
                self.call_allocator("new", class, [size.into()].into_iter().chain(placement).collect(), pos);
            let (pointer, value) = (self.cast_value(memory, ty.pointer()), self.initialize(ty, init, pos));
            return self.with_saved(pointer, |cx, object| {
                let (pointer, result) = (cx.local_value(object, pos), cx.local_value(object, pos));
                let place = cx.deref(pointer, pos);
                let built = cx.value(ExprKind::Initialize(place, value), Ty::void(), pos);
                let built = cx.unless_null(object, built, pos);
                cx.sequence(built, result)
            });
        };
        let length = self.convert(length, Arithmetic::ULong.into(), UserConversions::Implicit);
        self.with_saved(length, |cx, length| cx.new_array(ty, class, (length, size), placement, init, pos))
    }

    fn new_array(
        &mut self,
        ty: Ty,
        class: Option<Entity>,
        (length, size): (LocalId, ExprId),
        placement: Vec<Operand>,
        init: Init,
        pos: Pos,
    ) -> ExprId {
        let is_in_place = matches!(placement[..], [Operand::Expr(address)] if super::decayed(self.ty(address)).is_pointer());
        let cookie = if is_in_place { 0 } else { self.cookie_size(ty, pos) };
        if cookie != 0 && !placement.is_empty() {
            return self.fail_unsupported(pos, "placement 'new[]' of a class with a destructor is");
        }
        // A size that overflows becomes one that no allocator can meet.
        let limit = self.int((i64::MAX as u64 / size_of(self.db, ty).max(1)).into(), Arithmetic::ULong, pos);
        let [checked, count] = [(); 2].map(|()| self.local_value(length, pos));
        let fits = self.binary(BinaryOp::Lt, checked, limit.into(), pos);
        let (bytes, extra) = (
            self.binary(BinaryOp::Mul, count, size.into(), pos),
            self.int(cookie.into(), Arithmetic::ULong, pos),
        );
        let kind = ExprKind::Conditional(
            fits,
            self.binary(BinaryOp::Add, bytes, extra.into(), pos),
            self.int(-1, Arithmetic::ULong, pos),
        );
        let bytes = self.value(kind, Arithmetic::ULong, pos);
        let memory =
            self.call_allocator("new[]", class, [bytes.into()].into_iter().chain(placement).collect(), pos);
        let start = self.offset_pointer(memory, cookie, ty.pointer());
        self.with_saved(start, |cx, array| {
            let mut statements = Vec::new();
            if cookie != 0 {
                let (place, count) = (cx.cookie(array, pos), cx.local_value(length, pos));
                statements.push(Stmt::Expr(cx.assign(None, place, count.into(), pos)));
            }
            let (listed, rest) = match init {
                Init::Braces(Operand::List(list)) => (list.elements, Init::Direct(Vec::new())),
                other => (Vec::new(), other),
            };
            let first = cx.int(listed.len() as i128, Arithmetic::ULong, pos);
            let build = |cx: &mut Self, index, init| {
                let value = cx.initialize(ty, init, pos);
                let place = cx.element_at(array, index, pos);
                (cx.body[value].kind != ExprKind::Uninitialized)
                    .then(|| cx.value(ExprKind::Initialize(place, value), Ty::void(), pos))
            };
            for (index, element) in (0..).zip(listed) {
                let index = cx.int(index, Arithmetic::ULong, pos);
                statements.extend(build(cx, index, Init::Copy(element.value)).map(Stmt::Expr));
            }
            let end = cx.local_value(length, pos);
            statements.extend(cx.counted_loop(first, end, pos, |cx, index| {
                let index = cx.local_value(index, pos);
                build(cx, index, rest)
            }));
            let built = cx.value(ExprKind::Statements(statements, None), Ty::void(), pos);
            let (built, result) = (cx.unless_null(array, built, pos), cx.local_value(array, pos));
            cx.sequence(built, result)
        })
    }

    fn element_at(&mut self, array: LocalId, index: ExprId, pos: Pos) -> ExprId {
        let start = self.local_value(array, pos);
        let address = self.advance(start, index, 1, pos);
        self.deref(address, pos)
    }

    fn unless_null(&mut self, pointer: LocalId, action: ExprId, pos: Pos) -> ExprId {
        let pointer = self.local_value(pointer, pos);
        let kind =
            ExprKind::Conditional(self.truth(pointer), action, self.value(ExprKind::Zero, Ty::void(), pos));
        self.value(kind, Ty::void(), pos)
    }

    pub(super) fn check_delete(
        &mut self,
        global: bool,
        is_array: bool,
        operand: hir::ExprId,
        pos: Pos,
    ) -> ExprId {
        let operand = self.check_unconverted(operand);
        let pointer = self.convert_class_to_scalar(operand);
        let Some(ty) = self.ty(pointer).pointee() else {
            return if self.ty(pointer).is_error() {
                pointer
            } else {
                self.fail(pos, format!("cannot delete expression of type {}", self.show_type_of(pointer)))
            };
        };
        if ty.as_class().is_some() && !self.require_complete(ty, "the deleted object", pos) {
            return self.broken(pos);
        }
        let cookie = if is_array { self.cookie_size(ty, pos) } else { 0 };
        self.with_saved(pointer, |cx, object| {
            let destroy = |cx: &mut Self, index| {
                let (place, destructor) = (cx.element_at(object, index, pos), cx.destructor_for(ty, pos)?);
                Some(cx.value(ExprKind::Destroy(place, destructor), Ty::void(), pos))
            };
            let zero = cx.int(0, Arithmetic::ULong, pos);
            let mut statements = Vec::new();
            if cookie != 0 {
                let length = cx.cookie(object, pos);
                let length = cx.load(length);
                statements.extend(cx.counted_loop(zero, length, pos, |cx, done| {
                    let (length, done, one) = (
                        cx.cookie(object, pos),
                        cx.local_value(done, pos),
                        cx.int(1, Arithmetic::ULong, pos),
                    );
                    let left = cx.binary(BinaryOp::Sub, length, done.into(), pos);
                    let index = cx.binary(BinaryOp::Sub, left, one.into(), pos);
                    destroy(cx, index)
                }));
            } else if !is_array {
                statements.extend(destroy(cx, zero).map(Stmt::Expr));
            }
            let start = cx.local_value(object, pos);
            let memory = cx.offset_pointer(start, -cookie, Ty::void().pointer());
            let name = if is_array { "delete[]" } else { "delete" };
            statements.push(Stmt::Expr(cx.call_allocator(
                name,
                ty.as_class().filter(|_| !global),
                vec![memory.into()],
                pos,
            )));
            let deleted = cx.value(ExprKind::Statements(statements, None), Ty::void(), pos);
            cx.unless_null(object, deleted, pos)
        })
    }
}
