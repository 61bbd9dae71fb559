//! DWARF 5 for an object's code.
//!
//! The front end says what the source declares, as a [`Description`] without addresses. Compiling a function
//! leaves a [`CodeMap`] without lines. Only writing the object joins the two, so neither outdates the other.

mod description;
mod instances;
mod map;
mod unit;

pub use cranelift_codegen::gimli::constants;
use cranelift_codegen::gimli::write::{self, EndianVec, RelocateWriter, Relocation, Sections};
use cranelift_codegen::gimli::{LittleEndian, SectionId};
use kernc_intern::Symbol;
use kernc_ir::{Global, Point, Position};

pub use self::description::{Attribute, Description, Entry, EntryId, Subprogram};
pub(crate) use self::map::{CodeMap, Home, Mapper, Row};
use crate::Code;

/// What an object tells a debugger.
#[derive(Clone, Copy)]
pub struct DebugInfo<'a> {
    /// Each becomes a compilation unit, with the code of its subprograms.
    pub units: &'a [Description],
    pub position: &'a dyn Fn(Point) -> Option<Position>,
}

/// What an address in the sections is relative to.
#[derive(Clone, Copy)]
pub(crate) enum Base {
    /// The start of this object's copy of a function, by its index.
    Code(usize),
    Symbol(Symbol),
}

#[derive(Clone)]
pub(crate) struct Section {
    pub bytes: EndianVec<LittleEndian>,
    /// A symbol's number is an index into the bases.
    pub relocations: Vec<Relocation>,
}

impl RelocateWriter for Section {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }
}

/// The sections that are not empty.
pub(crate) fn encode(
    info: DebugInfo<'_>,
    functions: &[&Code],
    globals: &[&Global],
) -> (Vec<(SectionId, Section)>, Vec<Base>) {
    let _span = tracing::info_span!("dwarf").entered();
    let (mut dwarf, mut bases) = (write::Dwarf::new(), Vec::new());
    let globals = globals.iter().map(|global| global.name).collect();
    for description in info.units {
        let unit =
            unit::build(description, functions, &globals, info.position, &mut dwarf.strings, &mut bases);
        dwarf.units.add(unit);
    }
    let empty = Section { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() };
    let mut sections = Sections::new(empty.clone());
    dwarf.write(&mut sections).expect("every entry that is referred to is in its unit");
    let mut list = Vec::new();
    let Ok(()) = sections.for_each_mut(|id, section| {
        list.push((id, std::mem::replace(section, empty.clone())));
        Ok::<_, std::convert::Infallible>(())
    });
    list.retain(|(_, section)| !section.bytes.slice().is_empty());
    (list, bases)
}
