//! A compiled function, in the form that is cached and copied into objects.

use cranelift_codegen::gimli::write::{Address, EhFrame, EndianVec, FrameDescriptionEntry, FrameTable};
use cranelift_codegen::gimli::{DW_EH_PE_indirect, DW_EH_PE_pcrel, DW_EH_PE_sdata4, DwEhPe, LittleEndian};
use cranelift_codegen::isa::x64::create_cie;
use kernc_intern::Symbol;
use kernc_ir::Linkage;

use crate::dwarf::CodeMap;
use crate::exceptions::ExceptionTable;
use crate::stub::Stub;

/// Machine code that depends on no address, and on no other function's code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    pub name: Symbol,
    pub linkage: Linkage,
    pub(crate) bytes: Vec<u8>,
    pub(crate) relocations: Vec<Relocation>,
    /// Its `.eh_frame` entry, with the pointers in its header still to be filled in.
    pub(crate) frame: Vec<u8>,
    pub(crate) exceptions: Option<ExceptionTable>,
    pub(crate) map: CodeMap,
}

impl Code {
    /// The names that it refers to, each as often as it does.
    pub fn references(&self) -> impl Iterator<Item = Symbol> {
        self.relocations.iter().map(|relocation| relocation.target.name())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Relocation {
    pub offset: u32,
    /// One of ELF's `R_X86_64_*`.
    pub kind: u32,
    pub target: Referent,
    pub addend: i64,
}

/// What code refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Referent {
    Symbol(Symbol),
    Stub(Stub),
}

impl Referent {
    pub fn name(self) -> Symbol {
        match self {
            Referent::Symbol(name) => name,
            Referent::Stub(stub) => stub.name(),
        }
    }
}

/// The start of a function in an entry of `.eh_frame`, which a relocation replaces.
pub(crate) const UNKNOWN_ADDRESS: Address = Address::Constant(0);

/// Where the common entry has the address of the slot that holds the personality routine's.
pub(crate) const PERSONALITY_OFFSET: u64 = 20;
/// Where a function's entry has the address of its exception table.
pub(crate) const TABLE_OFFSET: u64 = 17;

/// The encodings of the common entry that functions of this kind share, and of one function's entry.
pub(crate) fn encode_frame(mut entry: FrameDescriptionEntry, has_table: bool) -> (Vec<u8>, Vec<u8>) {
    let mut common = create_cie();
    common.fde_address_encoding = DW_EH_PE_pcrel | DW_EH_PE_sdata4;
    if has_table {
        common.lsda_encoding = Some(common.fde_address_encoding);
        common.personality =
            Some((DwEhPe(DW_EH_PE_indirect.0 | common.fde_address_encoding.0), UNKNOWN_ADDRESS));
        entry.lsda = Some(UNKNOWN_ADDRESS);
    }
    let mut table = FrameTable::default();
    let common = table.add_cie(common);
    table.add_fde(common, entry);
    let mut section = EhFrame(EndianVec::new(LittleEndian));
    table.write_eh_frame(&mut section).expect("Cranelift's unwind information can be encoded");

    let mut bytes = section.0.into_vec();
    let length = u32::from_le_bytes(*bytes.first_chunk().expect("an entry starts with its length"));
    let entry = bytes.split_off(4 + length as usize);
    (bytes, entry)
}

/// The entry of a function that leaves the stack pointer alone.
pub(crate) fn leaf_frame(length: usize) -> FrameDescriptionEntry {
    FrameDescriptionEntry::new(UNKNOWN_ADDRESS, length as u32)
}
