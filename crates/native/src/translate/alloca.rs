//! `alloca`, which takes from the heap, since Cranelift's frames have a fixed size.
//!
//! Each block starts with the address of the one before, and the function frees them all when it ends.

use cranelift_codegen::ir::{BlockArg, InstBuilder, TrapCode, Value, types};
use kernc_ir::{Intrinsic, Op, Type};

use super::Translator;
use super::memory::{PLAIN, STACK_ALIGN};

impl Translator<'_> {
    pub(super) fn start_allocations(&mut self) {
        if self.function.insts.iter().any(|inst| inst.op == Op::Intrinsic(Intrinsic::Alloca)) {
            let (head, null) = (self.new_slot(8, 8), self.int(types::I64, 0));
            self.ins().stack_store(types::I64, null, head, 0);
            self.allocations = Some(head);
        }
    }

    pub(super) fn alloca(&mut self, size: Value) -> Value {
        let head = self.allocations.expect("the function has an alloca");
        let size = self.offset(size, STACK_ALIGN);
        let block = self.call_function("malloc", &[(Type::I64, size)], Type::PTR);
        self.ins().trapz(block, TrapCode::STACK_OVERFLOW);
        let previous = self.ins().stack_load(types::I64, types::I64, head, 0);
        self.ins().store(PLAIN, previous, block, 0);
        self.ins().stack_store(types::I64, block, head, 0);
        self.offset(block, STACK_ALIGN)
    }

    pub(super) fn free_allocations(&mut self) {
        let Some(head) = self.allocations else { return };
        let (free, done) = (self.new_block(), self.new_block());
        let first = self.ins().stack_load(types::I64, types::I64, head, 0);
        self.ins().brif(first, free, &[BlockArg::Value(first)], done, &[]);
        self.enter(free);
        let block = self.add_param(free, types::I64);
        let next = self.ins().load(types::I64, PLAIN, block, 0);
        self.call_for_effect("free", &[(Type::PTR, block)]);
        self.ins().brif(next, free, &[BlockArg::Value(next)], done, &[]);
        self.enter(done);
    }
}
