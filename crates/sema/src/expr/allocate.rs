//! `new`.

use kernc_hir::{self as hir, Pos, TypeKind};
use kernc_intern::sym;
use kernc_source::Side;

use super::deallocate::{Allocation, is_over_aligned};
use super::{Arguments, Callee, Operand, Overloads, UserConversions, decayed};
use crate::checker::{Checker, Mark};
use crate::decls::{is_noexcept, signature, size_of};
use crate::init::Init;
use crate::model::*;

/// The function that a new-expression calls.
struct Allocator {
    function: Function,
    /// What follows the size.
    args: Vec<Operand>,
    is_placement: bool,
    /// Whether it is the library's placement form, which only returns its argument.
    is_in_place: bool,
}

/// The length in `new T[n]`.
#[derive(Clone, Copy)]
struct Length {
    local: LocalId,
    constant: Option<u64>,
    /// How many elements have initializers.
    listed: u64,
}

/// What is evaluated before the allocation, and the cleanup may need again.
type Prelude = Vec<ExprId>;

impl Checker<'_> {
    pub(super) fn check_new(
        &mut self,
        is_global: bool,
        placement: &[hir::ExprId],
        written: hir::TypeId,
        init: Option<&hir::Initializer>,
        pos: Pos,
    ) -> ExprId {
        let placement = self.check_args(placement);
        let (declared, length) = match self.tree[written].kind {
            TypeKind::Array { element, size: Some(size), .. } => {
                (TyKind::Array(self.resolve_type(element), None).into(), Some(self.check_length(size)))
            }
            _ => (self.with_class_placeholder(written, |cx| cx.resolve_type(written)), None),
        };
        let mark = self.mark();
        let mut init = init.map_or(Init::Default, |init| self.check_init(init));
        let declared = match declared.has_auto() {
            true => match self.deduce_class(written, &init, pos) {
                Some(class) => class.qualified(declared.qualifiers()),
                None => self.deduce_from_init(declared, &mut init, None, pos),
            },
            false => declared,
        };
        let ty = if let TyKind::Array(element, _) = *declared.kind() { element } else { declared };
        if ty.is_reference() {
            return self.fail(pos, format!("cannot allocate reference type {} with new", self.show(ty)));
        }
        if !self.require_complete(ty, "the allocated object", pos) {
            return self.broken(pos);
        }
        let allocation = Allocation { ty, is_array: declared.is_array(), is_global, pos };
        let Some(allocator) = self.choose_allocator(allocation, placement) else { return self.broken(pos) };
        let (object, mut prelude) = (self.add_object(None, ty.pointer(), pos), Prelude::new());
        let (built, length) = match *declared.kind() {
            TyKind::Array(_, bound) => {
                let length = length.or(bound.map(|bound| self.int(bound.into(), Arithmetic::ULong, pos)));
                let (built, length) = self.build_array(object, length, init, &mut prelude, pos);
                (built, Some(length))
            }
            _ => {
                let value = self.initialize(ty, init, pos);
                (self.build_at(object, value, pos), None)
            }
        };
        let result = self.allocate(allocation, allocator, length, (object, built, mark), &mut prelude);
        prelude.into_iter().rfold(result, |rest, saved| self.sequence(saved, rest))
    }

    fn check_length(&mut self, written: hir::ExprId) -> ExprId {
        let length = self.check_unconverted(written);
        let length = self.convert_class_to_scalar(length);
        let (ty, pos) = (self.ty(length), self.pos(length));
        match (self.number(ty).filter(|number| !number.is_float()), &self.body[length].kind) {
            (None, _) if !ty.is_error() => self
                .fail(pos, format!("array size expression must have integral type, not {}", self.show(ty))),
            (Some(integer), &ExprKind::Scalar(bits)) if integer.wrap(bits as i128) < 0 => {
                self.fail(pos, "array size is negative")
            }
            _ => self.convert(length, Arithmetic::ULong.into(), UserConversions::None),
        }
    }

    fn choose_allocator(&mut self, allocation: Allocation, placement: Vec<Operand>) -> Option<Allocator> {
        let (db, pos) = (self.db, allocation.pos);
        let name = if allocation.is_array { sym!("operatornew[]") } else { sym!("operatornew") };
        let functions = self.allocation_functions(allocation, name);
        let is_placement = !placement.is_empty();
        let mut args = vec![self.int(1, Arithmetic::ULong, pos).into()];
        args.extend(placement);
        if is_over_aligned(db, allocation.ty) {
            args.insert(1, self.alignment_argument_for(allocation).into());
            let callees = functions.iter().copied().map(Callee::Function);
            if self.resolve_overload(callees, Arguments::new(&args, pos)).is_err() {
                args.remove(1);
            }
        }
        let what = |_: &Self| format!("function for call to 'operator new{}'", allocation.brackets());
        let function = self.choose_function(&functions, Arguments::new(&args, pos), what)?;
        let is_in_place = function.owner().is_none()
            && function.entity().args.is_none()
            && signature(db, function).as_function()?.params.get(1..) == Some(&[Ty::void().pointer()]);
        Some(Allocator { function, args: args.split_off(1), is_placement, is_in_place })
    }

    fn save(&mut self, value: ExprId, prelude: &mut Prelude) -> LocalId {
        let local = self.add_object(None, self.ty(value), self.pos(value));
        prelude.push(self.store_in(local, value));
        local
    }

    fn store_in(&mut self, local: LocalId, value: ExprId) -> ExprId {
        self.place(ExprKind::Temporary { local, value, extended: false }, self.ty(value), self.pos(value))
    }

    /// Builds a value where a pointer points.
    fn build_at(&mut self, pointer: LocalId, value: ExprId, pos: Pos) -> ExprId {
        if self.body[value].kind == ExprKind::Uninitialized {
            return self.value(ExprKind::Zero, Ty::void(), pos);
        }
        let address = self.local_value(pointer, pos);
        let place = self.place(ExprKind::Deref(address), self.ty(value), pos);
        self.value(ExprKind::Initialize(place, value), Ty::void(), pos)
    }

    /// The elements that have initializers, and then the rest.
    fn build_array(
        &mut self,
        array: LocalId,
        length: Option<ExprId>,
        init: Init,
        prelude: &mut Prelude,
        pos: Pos,
    ) -> (ExprId, Length) {
        let element = self.body[array].ty.pointee().unwrap_or_default();
        let zeroed = !matches!(init, Init::Default);
        let start = match init {
            Init::Default => None,
            Init::Direct(args) if args.is_empty() => None,
            Init::Braces(Operand::List(list)) if list.elements.is_empty() => None,
            Init::Braces(_) => Some(self.initialize(TyKind::Array(element, None).into(), init, pos)),
            _ => Some(self.fail(pos, "array 'new' cannot have initialization arguments")),
        };
        let listed = start.map_or(0, |start| self.ty(start).element_count() / element.element_count().max(1));
        let length = match (length, start) {
            (Some(length), _) => length,
            (None, Some(_)) => self.int(listed.into(), Arithmetic::ULong, pos),
            (None, None) => {
                self.fail(pos, "array size must be specified in new expression with no initializer")
            }
        };
        let constant =
            if let ExprKind::Scalar(bits) = self.body[length].kind { Some(bits as u64) } else { None };
        if constant.is_some_and(|constant| constant < listed) {
            self.error(pos, "excess elements in array initializer");
        }
        let length = Length { local: self.save(length, prelude), constant, listed };
        let start = start.map(|start| self.build_at(array, start, pos));
        let rest = match start.is_some() && constant == Some(listed) {
            true => Vec::new(),
            false => self.build_rest(array, length, zeroed, pos),
        };
        let rest = self.value(ExprKind::Statements(rest, None), Ty::void(), pos);
        (start.map_or(rest, |start| self.sequence(start, rest)), length)
    }

    /// Builds `count` elements from where `array` points, which live as a local does.
    pub fn build_until_block_ends(
        &mut self,
        array: LocalId,
        count: LocalId,
        init: Init,
        pos: Pos,
        out: &mut Vec<Stmt>,
    ) {
        let (count, mut prelude) = (self.local_value(count, pos), Prelude::new());
        let (built, length) = self.build_array(array, Some(count), init, &mut prelude, pos);
        let total = self.total_count(self.body[array].ty.pointee().unwrap_or_default(), length, pos);
        let left = self.save(total, &mut prelude);
        out.extend(prelude.into_iter().chain([built]).map(Stmt::Expr));
        if let Some(destroy) = self.destroy_elements(array, left, pos) {
            let action = self.value(ExprKind::Statements(vec![destroy], None), Ty::void(), pos);
            out.push(Stmt::Defer { action, only_on_throw: false });
        }
    }

    /// How many innermost elements an array of `element`s holds.
    fn total_count(&mut self, element: Ty, length: Length, pos: Pos) -> ExprId {
        let (length, each) = (
            self.local_value(length.local, pos),
            self.int(element.element_count().into(), Arithmetic::ULong, pos),
        );
        self.binary(BinaryOp::Mul, length, each.into(), pos)
    }

    fn build_rest(&mut self, array: LocalId, length: Length, zeroed: bool, pos: Pos) -> Vec<Stmt> {
        let element = self.body[array].ty.pointee().unwrap_or_default();
        let value = self.without_initializer(element.innermost(), zeroed, pos);
        if self.body[value].kind == ExprKind::Uninitialized {
            return Vec::new();
        }
        let done = self.add_object(None, Arithmetic::ULong.into(), pos);
        let first = self.int((length.listed * element.element_count()).into(), Arithmetic::ULong, pos);
        let mut statements = vec![Stmt::Local(done, Some(first))];
        if self.can_unwind()
            && let Some(destroy) = self.destroy_elements(array, done, pos)
        {
            let action = self.value(ExprKind::Statements(vec![destroy], None), Ty::void(), pos);
            statements.push(Stmt::Defer { action, only_on_throw: true });
        }
        let [index, tested, stepped] = [(); 3].map(|()| self.local_place(done, pos));
        let (place, end) = (self.element_at(array, index, pos), self.total_count(element, length, pos));
        statements.push(Stmt::repeat(
            Some(self.binary(BinaryOp::Lt, tested, end.into(), pos)),
            Some(self.unary(hir::UnaryOp::PreIncrement, stepped, pos)),
            vec![Stmt::Expr(self.value(ExprKind::Initialize(place, value), Ty::void(), pos))],
        ));
        statements
    }

    /// A device has no exceptions, so nothing is cleaned up after one there.
    fn can_unwind(&mut self) -> bool {
        self.body.depends_on_side |= self.dialect.is_cuda();
        self.side == Side::Host
    }

    /// The bytes to ask for. Where no exception may report a bad length, that is more than exist.
    fn array_size(
        &mut self,
        allocation: Allocation,
        length: Length,
        cookie: u64,
        allocator: Function,
    ) -> ExprId {
        let (size, pos) = (size_of(self.db, allocation.ty), allocation.pos);
        let limit = (i64::MAX as u64 - cookie) / size.max(1);
        let number = |cx: &mut Self, value: u64| cx.int(value.into(), Arithmetic::ULong, pos);
        match length.constant {
            Some(count) if count > limit => return self.fail(pos, "array is too large"),
            Some(count) => return number(self, count * size + cookie),
            None => {}
        }
        let [tested, count] = [(); 2].map(|()| self.local_value(length.local, pos));
        let [listed, room, size, cookie, mut failed] =
            [length.listed, limit - length.listed, size, cookie, u64::MAX].map(|value| number(self, value));
        // A length that is too small wraps around.
        let unlisted = self.binary(BinaryOp::Sub, tested, listed.into(), pos);
        let fits = self.binary(BinaryOp::Le, unlisted, room.into(), pos);
        let bytes = self.binary(BinaryOp::Mul, count, size.into(), pos);
        let bytes = self.binary(BinaryOp::Add, bytes, cookie.into(), pos);
        if self.can_unwind() && !is_noexcept(self.db, allocator) {
            let thrower = Overloads::new(self.functions_named(sym!("__kernc_bad_array_length"), pos), pos);
            let thrown = self.call(thrower.into(), Vec::new(), pos);
            failed = self.sequence(thrown, failed);
        }
        self.value(ExprKind::Conditional(fits, bytes, failed), Arithmetic::ULong, pos)
    }

    /// Gets the memory, points `object` into it, and evaluates `built`, which was checked from `mark` on.
    fn allocate(
        &mut self,
        allocation: Allocation,
        mut allocator: Allocator,
        length: Option<Length>,
        (object, mut built, mark): (LocalId, ExprId, Mark),
        prelude: &mut Prelude,
    ) -> ExprId {
        let Allocation { ty, pos, .. } = allocation;
        if allocator.is_in_place {
            let address = self.initialize(Ty::void().pointer(), Init::Copy(allocator.args.remove(0)), pos);
            let address = self.cast_value(address, ty.pointer());
            prelude.extend([self.store_in(object, address), built]);
            return self.local_value(object, pos);
        }
        let needs_cleanup = self.may_throw(mark) && self.can_unwind();
        let cookie = self.cookie_size(allocation);
        let size = match length {
            Some(length) => self.array_size(allocation, length, cookie, allocator.function),
            None => self.int(size_of(self.db, ty).into(), Arithmetic::ULong, pos),
        };
        let (size, memory) = (self.save(size, prelude), self.add_object(None, Ty::void().pointer(), pos));
        if needs_cleanup
            && let Some(cleanup) = self.undo_allocation(allocation, &mut allocator, (memory, size), prelude)
        {
            built = self.value(ExprKind::OnThrow { value: built, cleanup }, Ty::void(), pos);
        }
        allocator.args.insert(0, self.local_value(size, pos).into());
        self.check_structor(allocator.function, pos);
        let address = self.call_function(allocator.function, None, allocator.args, pos);
        let address = self.convert(address, Ty::void().pointer(), UserConversions::None);
        prelude.push(self.store_in(memory, address));

        let [tested, start] = [(); 2].map(|()| self.local_value(memory, pos));
        let start = self.offset_pointer(start, cookie as i64, ty.pointer());
        let mut steps = vec![self.store_in(object, start)];
        if let Some(length) = length.filter(|_| cookie != 0) {
            let (place, count) = (self.cookie(object, pos), self.total_count(ty, length, pos));
            steps.push(self.assign(None, place, count.into(), pos));
        }
        steps.push(built);
        let result = self.local_value(object, pos);
        let result = steps.into_iter().rfold(result, |rest, step| self.sequence(step, rest));
        // On a device, any allocator may give null.
        let kind =
            ExprKind::Conditional(self.truth(tested), result, self.value(ExprKind::Zero, ty.pointer(), pos));
        self.value(kind, ty.pointer(), pos)
    }

    /// The call that frees the memory if the initializer throws. A placement form gets the
    /// allocator's arguments again, so those are saved first.
    fn undo_allocation(
        &mut self,
        allocation: Allocation,
        allocator: &mut Allocator,
        (memory, size): (LocalId, LocalId),
        prelude: &mut Prelude,
    ) -> Option<ExprId> {
        let (db, pos) = (self.db, allocation.pos);
        let is_on_host =
            |&function: &Function| crate::decls::function_target(db, function).has_body_on(Side::Host);
        let memory = self.local_value(memory, pos);
        if !allocator.is_placement {
            let deallocator = self.usual_deallocator(allocation).filter(|it| is_on_host(&it.function))?;
            let size = self.local_value(size, pos);
            return Some(self.call_deallocator(allocation, deallocator, memory, size));
        }
        let own = signature(db, allocator.function).as_function()?;
        let params = [Ty::void().pointer()].into_iter().chain(own.params.iter().copied().skip(1)).collect();
        let wanted = FunctionType { variadic: own.variadic, ..FunctionType::new(Ty::void(), params) };
        let candidates =
            Overloads::new(self.allocation_functions(allocation, allocation.deallocator_name()), pos);
        let function =
            self.function_of_type(&candidates, TyKind::Function(wanted).into()).filter(is_on_host)?;
        let mut again = vec![memory.into()];
        for (index, arg) in allocator.args.iter_mut().enumerate() {
            let param =
                own.params.get(index + 1).copied().or(arg.as_expr().map(|arg| decayed(self.ty(arg))))?;
            let value = self.initialize(param, Init::Copy(arg.clone()), pos);
            let local = self.save(value, prelude);
            let [first, second] = [(); 2].map(|()| {
                let saved = self.local_place(local, pos);
                let saved =
                    if param.is_reference() { self.value(ExprKind::Load(saved), param, pos) } else { saved };
                self.through_reference(saved)
            });
            *arg = first.into();
            again.push(second.into());
        }
        // The allocator's default arguments serve this call too.
        let callee = self.function_place(function, pos);
        let ty = signature(db, function).as_function()?;
        Some(self.finish_call(callee, ty, Some(allocator.function), Vec::new(), again, pos))
    }
}
