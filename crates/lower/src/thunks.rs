//! The other entries of member functions: those for a base object, and thunks.

use kernc_ir::{Access, Op, Type, Value};
use kernc_sema::{self as sema, Adjustment, Body, Entry, Function, FunctionData, Ty};

use crate::function::Lowering;
use crate::function_symbol;

pub(crate) fn takes_vtt(function: Function, body: &Body) -> bool {
    body.vtt.is_some() && matches!(*function, FunctionData::Entry(_, Entry::BaseObject))
}

impl Lowering<'_> {
    /// Does what is special to an entry, and gives the arguments as the body expects them.
    pub fn enter_function(&mut self, function: Function, result_type: Ty) -> Vec<Value> {
        let mut arguments = self.builder.function.params().to_vec();
        if let Some(local) = self.body.vtt {
            let vtt = if takes_vtt(function, self.body) {
                arguments.remove(1)
            } else {
                self.builder.int(Type::PTR, 0)
            };
            let place = self.local(local);
            self.store(&place, vtt, self.body[local].ty);
        }
        if let FunctionData::Entry(target, entry @ Entry::Thunk { this, result }) = *function {
            let object = &mut arguments[usize::from(result_type.is_aggregate())];
            let moved = self.builder.offset(*object, this.fixed);
            *object = self.step_by_vtable(moved, this);
            if !sema::shares_body(self.cx.db, target, entry) {
                self.hand_on(target, &arguments, result);
            } else if result != Adjustment::default() {
                self.unsupported(
                    "a variadic function whose covariant result has to be moved is not supported",
                );
            }
        }
        arguments
    }

    /// The word at `offset` in an object's vtable.
    pub fn read_vtable(&mut self, object: Value, offset: i64, ty: Type) -> Value {
        let access = Access::aligned(Type::PTR.size());
        let vtable = self.builder.load(Type::PTR, object, access);
        let entry = self.builder.offset(vtable, offset);
        self.builder.load(ty, entry, access)
    }

    fn step_by_vtable(&mut self, object: Value, adjustment: Adjustment) -> Value {
        let Some(offset) = adjustment.in_vtable else { return object };
        let step = self.read_vtable(object, offset, Type::I64);
        self.builder.ptr_add(object, step)
    }

    /// Calls `target` with the function's own arguments, and returns its result.
    fn hand_on(&mut self, target: Function, arguments: &[Value], result: Adjustment) {
        let signature = Box::new(self.builder.function.signature.clone());
        let ty = signature.result_type();
        let mut value =
            self.builder.push(Op::Call(function_symbol(self.cx.db, target), signature), arguments, ty);
        if result != Adjustment::default() {
            let (is_object, [object, null]) = (self.is_nonzero(value), [(); 2].map(|()| self.new_block()));
            self.builder.branch(is_object, object, null);
            self.builder.block = null;
            self.leave(Some(value));
            self.builder.block = object;
            let base = self.step_by_vtable(value, result);
            value = self.builder.offset(base, result.fixed);
        }
        self.leave(Some(value));
    }
}
