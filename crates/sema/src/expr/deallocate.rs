//! `delete`, and what `new` shares with it: the functions in scope, and an array's cookie.

use kernc_hir::{self as hir, Pos};
use kernc_intern::{Symbol, sym};
use kernc_source::Warning;

use super::call::functions_of;
use crate::checker::Checker;
use crate::decls::{align_of, class_definition, has_trivial, signature, size_of};
use crate::model::*;
use crate::names::{Binding, Want, member_bindings};

/// What `operator new` guarantees without being told.
const DEFAULT_ALIGNMENT: u32 = 16;

pub(super) fn is_over_aligned(db: &dyn kernc_source::Db, ty: Ty) -> bool {
    align_of(db, ty) > DEFAULT_ALIGNMENT
}

/// What a new-expression or a delete-expression is about.
#[derive(Clone, Copy)]
pub(super) struct Allocation {
    /// The object's type, or the element's.
    pub ty: Ty,
    pub is_array: bool,
    /// Whether `::` precedes the keyword.
    pub is_global: bool,
    pub pos: Pos,
}

impl Allocation {
    pub fn brackets(self) -> &'static str {
        if self.is_array { "[]" } else { "" }
    }

    pub fn deallocator_name(self) -> Symbol {
        if self.is_array { sym!("operatordelete[]") } else { sym!("operatordelete") }
    }
}

/// An `operator delete` that is no placement form.
#[derive(Clone, Copy)]
pub(super) struct Deallocator {
    pub function: Function,
    takes_size: bool,
    takes_alignment: bool,
}

impl Checker<'_> {
    /// A class's own hide the global ones, even on a side that cannot call them.
    pub(super) fn allocation_functions(&self, allocation: Allocation, name: Symbol) -> Vec<Function> {
        let class = allocation.ty.innermost().as_class().filter(|_| !allocation.is_global);
        let own =
            class.map(|class| member_bindings(self.db, class, name, Want::Any)).filter(|own| !own.is_empty());
        functions_of(own.unwrap_or_else(|| self.lookup_in(Namespace::global(), name, Want::Any)))
    }

    /// `std::align_val_t`, which the implicit header declares.
    fn alignment_type(&self) -> Ty {
        let std = Namespace::std();
        match self.lookup_in(std, sym!("align_val_t"), Want::Type).first() {
            Some(&Binding::Tag(ty)) => ty,
            _ => Ty::error(),
        }
    }

    pub(super) fn alignment_argument_for(&mut self, allocation: Allocation) -> ExprId {
        self.typed_int(align_of(self.db, allocation.ty).into(), self.alignment_type(), allocation.pos)
    }

    fn as_deallocator(&self, function: Function) -> Option<Deallocator> {
        let ty = signature(self.db, function).as_function()?;
        let rest = ty.params.get(1..).filter(|_| !ty.variadic && !function.entity().is_template(self.db))?;
        let after_size = rest.strip_prefix(&[Arithmetic::ULong.into()]);
        let takes_alignment = match after_size.unwrap_or(rest) {
            [] => false,
            &[last] if last == self.alignment_type() => true,
            _ => return None,
        };
        Some(Deallocator { function, takes_size: after_size.is_some(), takes_alignment })
    }

    /// The alignment decides first, and then the size: [expr.delete].
    pub(super) fn usual_deallocator(&mut self, allocation: Allocation) -> Option<Deallocator> {
        let (db, ty) = (self.db, allocation.ty);
        let mut functions = self.allocation_functions(allocation, allocation.deallocator_name());
        functions.retain(|&function| self.as_deallocator(function).is_some());
        let ranked = self.with_preferences(functions);
        let is_size_known = size_of(db, ty) != 0 && (!allocation.is_array || needs_destruction(db, ty));
        // Among the declarations of one function the last wins, which is the user's if there is one.
        let all = ranked
            .into_iter()
            .filter_map(|(function, preference)| Some((self.as_deallocator(function)?, preference)));
        let best = all.max_by_key(|&(it, preference)| {
            let wants_size = it.function.owner().is_none() && is_size_known;
            (it.takes_alignment == is_over_aligned(db, ty), it.takes_size == wants_size, preference)
        });
        best.map(|(deallocator, _)| deallocator)
    }

    pub(super) fn call_deallocator(
        &mut self,
        allocation: Allocation,
        deallocator: Deallocator,
        memory: ExprId,
        size: ExprId,
    ) -> ExprId {
        let mut args = vec![memory.into()];
        args.extend(deallocator.takes_size.then(|| size.into()));
        args.extend(deallocator.takes_alignment.then(|| self.alignment_argument_for(allocation).into()));
        self.check_structor(deallocator.function, allocation.pos);
        self.call_function(deallocator.function, None, args, allocation.pos)
    }

    fn deallocate(&mut self, allocation: Allocation, memory: ExprId, size: ExprId) -> ExprId {
        match self.usual_deallocator(allocation) {
            Some(deallocator) => self.call_deallocator(allocation, deallocator, memory, size),
            None => self.fail(
                allocation.pos,
                format!(
                    "no suitable member 'operator delete{}' in {}",
                    allocation.brackets(),
                    self.show(allocation.ty)
                ),
            ),
        }
    }

    /// Frees a complete object of type `ty`, which has been destroyed.
    pub fn deallocate_object(&mut self, ty: Ty, is_global: bool, pointer: ExprId, pos: Pos) -> ExprId {
        let memory = self.cast_value(pointer, Ty::void().pointer());
        let size = self.int(size_of(self.db, ty).into(), Arithmetic::ULong, pos);
        self.deallocate(Allocation { ty, is_array: false, is_global, pos }, memory, size)
    }

    /// The bytes before an array that end with its number of innermost elements. The Itanium ABI has
    /// them if `delete[]` runs destructors, or if the class's own `operator delete[]` takes a size.
    pub(super) fn cookie_size(&mut self, allocation: Allocation) -> u64 {
        let is_needed = allocation.is_array
            && (needs_destruction(self.db, allocation.ty)
                || self
                    .usual_deallocator(Allocation { is_global: false, ..allocation })
                    .is_some_and(|own| own.takes_size && own.function.owner().is_some()));
        if is_needed { align_of(self.db, allocation.ty).max(8).into() } else { 0 }
    }

    pub(super) fn cookie(&mut self, array: LocalId, pos: Pos) -> ExprId {
        let start = self.local_value(array, pos);
        let address = self.offset_pointer(start, -8, Ty::from(Arithmetic::ULong).pointer());
        self.deref(address, pos)
    }

    /// An innermost element of the array that a local points to.
    pub(super) fn element_at(&mut self, array: LocalId, index: ExprId, pos: Pos) -> ExprId {
        let element = self.body[array].ty.pointee().unwrap_or_default().innermost();
        let (start, index) = (self.local_value(array, pos), self.load(index));
        let start = self.cast_value(start, element.pointer());
        let address = self.advance(start, index, 1, pos);
        self.deref(address, pos)
    }

    /// Counts the local `left` down to zero, and destroys the element at each index.
    pub(super) fn destroy_elements(&mut self, array: LocalId, left: LocalId, pos: Pos) -> Option<Stmt> {
        let destructor = self.destructor_for(self.body[array].ty.pointee()?, pos)?;
        let [tested, stepped] = [(); 2].map(|()| self.local_place(left, pos));
        let index = self.unary(hir::UnaryOp::PreDecrement, stepped, pos);
        let place = self.element_at(array, index, pos);
        let body = vec![Stmt::Expr(self.value(ExprKind::Destroy(place, destructor), Ty::void(), pos))];
        Some(Stmt::repeat(Some(self.truth(tested)), None, body))
    }

    pub(super) fn check_delete(
        &mut self,
        is_global: bool,
        is_array: bool,
        operand: hir::ExprId,
        pos: Pos,
    ) -> ExprId {
        let operand = self.check_unconverted(operand);
        let mut pointer = self.convert_class_to_scalar(operand);
        let mut ty = match self.ty(pointer).pointee() {
            _ if self.ty(pointer).has_error() => return self.broken(pos),
            Some(ty) if ty.as_function().is_none() => ty.unqualified(),
            _ => {
                return self
                    .fail(pos, format!("cannot delete expression of type {}", self.show_type_of(pointer)));
            }
        };
        let is_undefined = |class: Entity| {
            class.args.is_none() && class_definition(self.db, class, ()).value.is_none()
                || self.is_defined_later(class)
        };
        if ty.is_void() || ty.as_class().is_some_and(is_undefined) {
            self.warn(
                Warning::DeleteIncomplete,
                pos,
                format!("deleting pointer to incomplete type {} runs no destructor", self.show(ty)),
            );
            ty = Ty::void();
            pointer = self.cast_value(pointer, ty.pointer());
        } else if !self.require_complete(ty, "the deleted object", pos) {
            return self.broken(pos);
        }
        let allocation = Allocation { ty, is_array: is_array || ty.is_array(), is_global, pos };
        self.with_saved(pointer, |cx, object| {
            let statements = if allocation.is_array {
                cx.delete_array(allocation, object)
            } else {
                cx.delete_object(allocation, object)
            };
            let deleted = cx.value(ExprKind::Statements(statements, None), Ty::void(), pos);
            let tested = cx.local_value(object, pos);
            let kind =
                ExprKind::Conditional(cx.truth(tested), deleted, cx.value(ExprKind::Zero, Ty::void(), pos));
            cx.value(kind, Ty::void(), pos)
        })
    }

    fn delete_object(
        &mut self,
        Allocation { ty, is_global, pos, .. }: Allocation,
        object: LocalId,
    ) -> Vec<Stmt> {
        let place = self.pointed_to(object, pos);
        let pointer = self.local_value(object, pos);
        match self.call_virtual_destructor(place, !is_global, pos) {
            Some(call) if is_global => {
                let (whole, address) =
                    (self.add_object(None, Ty::void().pointer(), pos), self.whole_object_address(pointer));
                let memory = self.local_value(whole, pos);
                // The object's size is not known.
                let free = self.deallocate_object(Ty::void(), true, memory, pos);
                return [
                    vec![Stmt::Local(whole, Some(address))],
                    destroy_and_free(Some(Stmt::Expr(call)), free),
                ]
                .concat();
            }
            Some(call) => return vec![Stmt::Expr(call)],
            None => {}
        }
        let free = self.deallocate_object(ty, is_global, pointer, pos);
        let destroy = self.destructor_for(ty, pos).map(|destructor| {
            let place = self.pointed_to(object, pos);
            Stmt::Expr(self.value(ExprKind::Destroy(place, destructor), Ty::void(), pos))
        });
        destroy_and_free(destroy, free)
    }

    fn delete_array(&mut self, allocation: Allocation, array: LocalId) -> Vec<Stmt> {
        let (cookie, pos) = (self.cookie_size(allocation), allocation.pos);
        let start = self.local_value(array, pos);
        let memory = self.offset_pointer(start, -(cookie as i64), Ty::void().pointer());
        let each = self.int(size_of(self.db, allocation.ty.innermost()).into(), Arithmetic::ULong, pos);
        if cookie == 0 {
            // A destructor that is deleted is reported all the same.
            self.destructor_for(allocation.ty, pos);
            return vec![Stmt::Expr(self.deallocate(allocation, memory, each))];
        }
        let [counted, multiplied] = [(); 2].map(|()| {
            let cookie = self.cookie(array, pos);
            self.load(cookie)
        });
        let (bytes, extra) = (
            self.binary(BinaryOp::Mul, multiplied, each.into(), pos),
            self.int(cookie.into(), Arithmetic::ULong, pos),
        );
        let size = self.binary(BinaryOp::Add, bytes, extra.into(), pos);
        let (left, free) =
            (self.add_object(None, Arithmetic::ULong.into(), pos), self.deallocate(allocation, memory, size));
        let destroy = self.destroy_elements(array, left, pos);
        destroy_and_free(destroy.map(|each| Stmt::Block(vec![Stmt::Local(left, Some(counted)), each])), free)
    }
}

fn needs_destruction(db: &dyn kernc_source::Db, ty: Ty) -> bool {
    ty.innermost().as_class().is_some_and(|class| !has_trivial(db, class, SpecialMember::Destructor))
}

/// The memory is freed even if a destructor throws.
fn destroy_and_free(destroy: Option<Stmt>, free: ExprId) -> Vec<Stmt> {
    match destroy {
        Some(destroy) => vec![Stmt::Defer { action: free, only_on_throw: false }, destroy],
        None => vec![Stmt::Expr(free)],
    }
}
