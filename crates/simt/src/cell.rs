//! Keeps values of any type in memory, `Bool` included.

use kernc_ir::{Access, AddressSpace, Builder, Op, Slot, Type, Value};

pub fn save(builder: &mut Builder<'_>, address: Value, value: Value) {
    write(builder, address, value, false);
}

pub fn restore(builder: &mut Builder<'_>, address: Value, ty: Type) -> Value {
    read(builder, address, ty, false)
}

fn write(builder: &mut Builder<'_>, address: Value, value: Value, volatile: bool) {
    builder.store_any(address, value, Access { align: builder.ty(value).size(), volatile });
}

fn read(builder: &mut Builder<'_>, address: Value, ty: Type, volatile: bool) -> Value {
    builder.load_any(ty, address, Access { align: ty.size(), volatile })
}

/// A variable in a slot of its own.
#[derive(Clone, Copy)]
pub struct Cell {
    slot: Slot,
    ty: Type,
    /// Whether it stays in memory.
    is_pinned: bool,
}

impl Cell {
    pub fn new(builder: &mut Builder<'_>, ty: Type) -> Self {
        let size = ty.size();
        Self { slot: builder.function.add_slot(size.into(), size), ty, is_pinned: false }
    }

    pub fn pinned(self, is_pinned: bool) -> Self {
        Self { is_pinned, ..self }
    }

    pub fn get(self, builder: &mut Builder<'_>) -> Value {
        let address = self.address(builder);
        read(builder, address, self.ty, self.is_pinned)
    }

    pub fn set(self, builder: &mut Builder<'_>, value: Value) {
        let address = self.address(builder);
        write(builder, address, value, self.is_pinned);
    }

    pub fn set_int(self, builder: &mut Builder<'_>, value: usize) {
        let value = builder.int(self.ty, value as i128);
        self.set(builder, value);
    }

    pub fn address(self, builder: &mut Builder<'_>) -> Value {
        builder.push(Op::SlotAddress(self.slot), &[], Type::ptr(AddressSpace::Private))
    }
}
