//! Block literals: copying the captures in, and finding them again in the invoke function.

use kernc_ir::{Access, Op, Type, Value};
use kernc_sema::{self as sema, Function};

use crate::function::Lowering;

impl Lowering<'_> {
    /// Builds the literal at `index` in the function that this body belongs to.
    pub fn block_literal(&mut self, index: u32) -> Value {
        let layout = &sema::block_layouts(self.cx.db, self.owner)[index as usize];
        let literal = self.slot(layout.size, layout.align);
        for (offset, value) in [(0, layout.size), (4, layout.align.into())] {
            let (address, value) =
                (self.builder.offset(literal.pointer, offset), self.builder.int(Type::I32, value.into()));
            self.builder.store(address, value, Access::aligned(4));
        }
        for &(local, offset) in &layout.captures {
            let ty = self.body[local].ty;
            let (to, from) = (self.builder.offset(literal.pointer, offset as i64), self.local(local).pointer);
            let size = self.builder.int(Type::I64, self.cx.size_of(ty).into());
            self.builder.push(Op::Copy(Access::aligned(self.cx.align_of(ty))), &[to, from, size], Type::VOID);
        }
        self.address(&literal, Type::PTR)
    }

    /// In an invoke function, a captured variable is read in place, in the literal.
    pub fn find_captures(&mut self, owner: Function, index: u32) {
        let literal = self.builder.function.params()[usize::from(self.result.is_some())];
        for &(local, offset) in &sema::block_layouts(self.cx.db, owner)[index as usize].captures {
            let address = self.builder.offset(literal, offset as i64);
            self.bind_local(local, address, self.cx.align_of(self.body[local].ty));
        }
    }
}
