//! Block literals: copying the captures in, and finding them again in the invoke function.

use kernc_ir::{self as ir, Builder, Passing, Terminator, Type, Value};
use kernc_sema::{self as sema, BlockLayout, Capture, Function};

use crate::function::Lowering;
use crate::places::Place;
use crate::types::Context;
use crate::{Lowered, function_symbol};

/// The kernel through which `enqueue_kernel` runs a block.
pub(crate) fn kernel(cx: Context<'_>, kernel: Function, invoke: Function) -> Lowered<ir::Function> {
    let info = sema::function_info(cx.db, kernel);
    let params: Vec<Passing> = info.this.iter().chain(&info.ty.params).map(|&ty| cx.passing(ty)).collect();
    let signature = cx.signature(params, info.ty.result, None);
    let mut definition = ir::Function::new(function_symbol(cx.db, kernel), info.linkage, signature);
    definition.kernel = info.kernel.clone();
    let args = definition.params().to_vec();
    let mut builder = Builder::new(&mut definition);
    let result = cx.passing(sema::function_info(cx.db, invoke).ty.result);
    let (ty, signature) =
        (result.value_type(), ir::Signature { result, ..builder.function.signature.clone() });
    builder.push(ir::Op::Call(function_symbol(cx.db, invoke), Box::new(signature)), &args, ty);
    builder.terminate(Terminator::Return(None));
    Lowered::new(definition, Vec::new())
}

impl Lowering<'_> {
    pub fn block_literal(&mut self, layout: &BlockLayout) -> Value {
        let literal = self.slot(layout.size, layout.align);
        for (offset, value) in [(0, layout.size), (4, layout.align.into())] {
            let (field, value) =
                (self.part(&literal, offset, None), self.builder.int(Type::I32, value.into()));
            self.builder.store(field.pointer, value, field.access);
        }
        for &Capture { local, offset, size, align } in &layout.captures {
            let (ty, from, to) = (self.body[local].ty, self.local(local), self.part(&literal, offset, None));
            if ty.is_aggregate() {
                self.copy(&to, &from, size);
                continue;
            }
            let value = self.load(&from, ty);
            if ty.is_block() {
                self.copy(&to, &Place::new(value, align), size);
            } else {
                self.store(&to, value, ty);
            }
        }
        self.address(&literal, Type::PTR)
    }

    /// In an invoke function, a captured variable is read in place, in the literal.
    pub fn find_captures(&mut self, owner: Function, index: u32) {
        let literal = self.builder.function.params()[usize::from(self.result.is_some())];
        for capture in &sema::block_layouts(self.cx.db, owner)[index as usize].captures {
            let (address, ty) =
                (self.builder.offset(literal, capture.offset as i64), self.body[capture.local].ty);
            if ty.is_block() {
                let variable = self.local(capture.local);
                self.store(&variable, address, ty);
            } else {
                self.bind_local(capture.local, address, capture.align);
            }
        }
    }
}
