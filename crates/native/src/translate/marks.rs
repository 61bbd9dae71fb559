//! Source locations, and the marks for a debugger.

use cranelift_codegen::cursor::Cursor;
use cranelift_codegen::ir::{InstBuilder, SourceLoc, types};
use kernc_ir::{Intrinsic, Op, Value};

use super::Translator;
use super::memory::STACK_ALIGN;
use crate::dwarf::{Home, Mapper};

impl Translator<'_> {
    /// Attributes the code from here on.
    pub(super) fn locate(&mut self, location: impl FnOnce(&Mapper) -> Option<SourceLoc>) {
        if let Some(location) = self.mapper.as_ref().and_then(location) {
            self.cursor.set_srcloc(location);
        }
    }

    pub(super) fn mark(&mut self, value: Value) {
        match self.function[value].op {
            Op::Intrinsic(Intrinsic::Declare(number)) => self.declare(value, number),
            _ => self.start_statement(value),
        }
    }

    /// A breakpoint needs an instruction, which `break;` would lack.
    fn start_statement(&mut self, mark: Value) {
        let slot = self.mark_slot.unwrap_or_else(|| self.new_slot(1, 1));
        self.mark_slot = Some(slot);
        self.locate(|_| Some(Mapper::of_mark(mark)));
        let zero = self.int(types::I8, 0);
        self.ins().stack_store(types::I64, zero, slot, 0);
        let function = self.function;
        self.locate(|mapper| mapper.of_instruction(function, mark));
    }

    fn declare(&mut self, mark: Value, number: u32) {
        let (function, inst) = (self.function, &self.function[mark]);
        let (Some(location), Some(mapper)) = (inst.origin.location(), &self.mapper) else { return };
        let variable = (location.function, location.inlined_at, number);
        let home = mapper.homes.get(&variable).copied().unwrap_or_else(|| match function[inst.args[0]].op {
            Op::SlotAddress(slot)
                if function[slot].align <= STACK_ALIGN
                    && let Some(slot) = self.slots[slot.index()] =>
            {
                Home::In(slot)
            }
            _ => Home::Through(self.new_slot(8, 8)),
        });
        self.mapper.iter_mut().for_each(|mapper| _ = mapper.homes.insert(variable, home));
        if let Home::Through(slot) = home {
            let address = self.get(inst.args[0]);
            self.ins().stack_store(types::I64, address, slot, 0);
        }
    }
}
