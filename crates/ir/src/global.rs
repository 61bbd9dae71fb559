//! Variables with static storage.

use kernc_intern::Symbol;

use crate::AddressSpace;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Linkage {
    Internal,
    External,
    /// Any unit may define it, and all define it alike: inline functions and instantiations.
    Shared,
    /// Another unit's definition takes its place, so it is never inlined.
    Weak,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Global {
    pub name: Symbol,
    pub linkage: Linkage,
    /// `Generic` on the host.
    pub space: AddressSpace,
    pub size: u64,
    pub align: u32,
    /// Whether nothing ever writes to it, the host included.
    pub read_only: bool,
    pub thread_local: bool,
    /// CUDA's `__constant__`: only the host writes to it.
    pub in_constant_bank: bool,
    /// The first bytes; the rest are zero. `Local` memory has none, and starts undefined.
    pub bytes: Vec<u8>,
    /// By rising offset.
    pub relocations: Vec<Relocation>,
}

impl Global {
    /// An internal, writable variable that starts as zeros.
    pub fn zeroed(name: Symbol, space: AddressSpace, size: u64, align: u32) -> Self {
        Self {
            name,
            linkage: Linkage::Internal,
            space,
            size: size.max(1),
            align: align.max(1),
            read_only: false,
            thread_local: false,
            in_constant_bank: false,
            bytes: Vec::new(),
            relocations: Vec::new(),
        }
    }

    /// An internal constant of just these bytes.
    pub fn constant(name: Symbol, space: AddressSpace, bytes: Vec<u8>, align: u32) -> Self {
        Self { size: bytes.len() as u64, read_only: true, bytes, ..Self::zeroed(name, space, 0, align) }
    }
}

/// Eight bytes of a global that hold the address of another, or of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Relocation {
    pub offset: u64,
    pub target: Symbol,
    pub addend: i64,
    /// The space of the stored pointer: the target's, or `Generic`.
    pub space: AddressSpace,
}
