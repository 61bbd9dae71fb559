//! The callee's side of variable arguments: `va_start` and `va_arg` (System V x86-64 ABI, 3.5.7).

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{BlockArg, InstBuilder, Value, types};
use kernc_ir::Passing;

use super::memory::PLAIN;
use super::{Result, Translator};
use crate::abi::{Class, FLOAT_REGISTERS, INTEGER_REGISTERS, Part, classify, count_registers, stack_room};

// The fields of a `va_list`. The first two are offsets into the saved registers.
const NEXT_INTEGER: i32 = 0;
const NEXT_FLOAT: i32 = 4;
const NEXT_ON_STACK: i32 = 8;
const SAVED_REGISTERS: i32 = 16;

/// Where an integer register is saved.
const fn integer_offset(register: usize) -> i32 {
    8 * register as i32
}

const fn float_offset(register: usize) -> i32 {
    integer_offset(INTEGER_REGISTERS) + 16 * register as i32
}

impl Translator<'_> {
    /// Saves the argument registers that no named parameter took.
    pub(super) fn save_registers(&mut self) {
        let slot = self.new_slot(float_offset(FLOAT_REGISTERS) as u32, 16);
        let integers = (self.layout.integers..INTEGER_REGISTERS).map(|n| (types::I64, integer_offset(n)));
        let floats = (self.layout.floats..FLOAT_REGISTERS).map(|n| (types::F64X2, float_offset(n)));
        for (ty, offset) in integers.chain(floats) {
            let register = self.receive_register(ty);
            self.ins().stack_store(types::I64, register, slot, offset);
        }
        self.saved_registers = Some(slot);
    }

    pub(super) fn va_start(&mut self, list: Value) -> Result<()> {
        let saved = self.saved_registers.ok_or("'va_start' used in function with fixed args")?;
        let fields = [
            (NEXT_INTEGER, self.int(types::I32, integer_offset(self.layout.integers).into())),
            (NEXT_FLOAT, self.int(types::I32, float_offset(self.layout.floats).into())),
            (NEXT_ON_STACK, self.stack_argument(self.layout.stack_size)),
            (SAVED_REGISTERS, self.ins().stack_addr(types::I64, saved, 0)),
        ];
        for (field, value) in fields {
            self.ins().store(PLAIN, value, list, field);
        }
        Ok(())
    }

    /// The address of the next argument.
    pub(super) fn va_arg(&mut self, list: Value, passing: &Passing) -> Value {
        let parts = match classify(passing) {
            Class::Registers(parts) if !parts.is_empty() => parts,
            _ => return self.next_on_stack(list, passing),
        };
        let (in_registers, on_stack, done) = (self.new_block(), self.new_block(), self.new_block());
        let (integers, floats) = count_registers(&parts);
        let limits = [
            (NEXT_INTEGER, integer_offset(INTEGER_REGISTERS - integers)),
            (NEXT_FLOAT, float_offset(FLOAT_REGISTERS - floats)),
        ];
        let [integers_fit, floats_fit] = limits.map(|(field, limit)| {
            let next = self.ins().load(types::I32, PLAIN, list, field);
            self.ins().icmp_imm_u(IntCC::UnsignedLessThanOrEqual, next, i64::from(limit))
        });
        let fits = self.ins().band(integers_fit, floats_fit);
        self.ins().brif(fits, in_registers, &[], on_stack, &[]);

        self.enter(in_registers);
        let address = self.next_in_registers(list, &parts);
        self.ins().jump(done, &[BlockArg::Value(address)]);
        self.enter(on_stack);
        let address = self.next_on_stack(list, passing);
        self.ins().jump(done, &[BlockArg::Value(address)]);
        self.enter(done);
        self.add_param(done, types::I64)
    }

    /// The parts need not be adjacent among the saved registers, so they are gathered in a slot.
    fn next_in_registers(&mut self, list: Value, parts: &[Part]) -> Value {
        let gathered = self.temporary(16, 16);
        let saved = self.ins().load(types::I64, PLAIN, list, SAVED_REGISTERS);
        for part in parts {
            let (field, step) = if part.ty.is_int() { (NEXT_INTEGER, 8) } else { (NEXT_FLOAT, 16) };
            let offset = self.ins().load(types::I32, PLAIN, list, field);
            let next = self.offset(offset, step);
            self.ins().store(PLAIN, next, list, field);
            let offset = self.ins().uextend(types::I64, offset);
            let address = self.ins().iadd(saved, offset);
            let word = self.ins().load(types::I64, PLAIN, address, 0);
            self.ins().store(PLAIN, word, gathered, part.offset as i32);
        }
        gathered
    }

    fn next_on_stack(&mut self, list: Value, passing: &Passing) -> Value {
        let (size, align) = stack_room(passing);
        let address = self.ins().load(types::I64, PLAIN, list, NEXT_ON_STACK);
        if passing.is_blank() {
            return address;
        }
        let address = if align > 8 { self.align_up(address, align) } else { address };
        let next = self.offset(address, size);
        self.ins().store(PLAIN, next, list, NEXT_ON_STACK);
        address
    }
}
