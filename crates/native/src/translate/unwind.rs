//! Calls that have a landing pad, and going on with an exception.

use cranelift_codegen::ir::{
    Block, BlockArg, BlockCall, ExceptionTable, ExceptionTableData, ExceptionTableItem, ExceptionTag,
    InstBuilder, SigRef, TrapCode, Value, types,
};
use kernc_ir::{self as ir, Catch, Target, Terminator, Type};

use super::memory::PLAIN;
use super::{Result, Translator};

/// Where the unwinder enters the function if the next call throws.
pub(super) struct Pad {
    block: Block,
    tag: ExceptionTag,
}

impl Translator<'_> {
    /// Ends the block with `call`.
    pub(super) fn invoke(
        &mut self,
        call: ir::Value,
        landing: ir::Value,
        catches: &[Catch],
        [next, pad]: &[Target; 2],
    ) -> Result<()> {
        let block = self.new_block();
        let registers = [(); 2].map(|()| self.add_param(block, types::I64));
        self.pad = Some(Pad { block, tag: ExceptionTag::from_u32(self.catches.tag(catches)) });
        self.define(call)?;
        self.terminator(&Terminator::Jump(next.clone()));

        self.enter(block);
        self.cursor.func.layout.set_cold(block);
        let landing = self.get(landing);
        for (register, offset) in registers.into_iter().zip([0, 8]) {
            self.ins().store(PLAIN, register, landing, offset);
        }
        self.terminator(&Terminator::Jump(pad.clone()));
        Ok(())
    }

    /// The two ways on from a call, and the block that gets its results.
    pub(super) fn exception_table(&mut self, signature: SigRef, pad: Pad) -> (ExceptionTable, Block) {
        let returned = self.new_block();
        let results = self.cursor.func.dfg.signatures[signature].returns.clone();
        results.iter().for_each(|result| _ = self.add_param(returned, result.value_type));
        let dfg = &mut self.cursor.func.dfg;
        let normal = BlockCall::new(
            returned,
            (0..results.len() as u32).map(BlockArg::TryCallRet),
            &mut dfg.value_lists,
        );
        let thrown = BlockCall::new(pad.block, (0..2).map(BlockArg::TryCallExn), &mut dfg.value_lists);
        let table = ExceptionTableData::new(signature, normal, [ExceptionTableItem::Tag(pad.tag, thrown)]);
        (dfg.exception_tables.push(table), returned)
    }

    pub(super) fn resume(&mut self, landing: Value) {
        self.free_allocations();
        let exception = self.ins().load(types::I64, PLAIN, landing, 0);
        self.call_for_effect("_Unwind_Resume", &[(Type::PTR, exception)]);
        self.ins().trap(TrapCode::unwrap_user(1));
    }
}
