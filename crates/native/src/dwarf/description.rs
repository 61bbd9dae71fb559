//! The entries of a compilation unit that do not depend on its code: types, variables and abstract functions.

use cranelift_codegen::gimli::leb128::write::Leb128;
use cranelift_codegen::gimli::{DW_OP_constu, DW_TAG_compile_unit, DwAt, DwTag};
use kernc_intern::Symbol;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    /// Each comes after its parent. The first is the unit's own.
    pub entries: Vec<Entry>,
    pub subprograms: Vec<Subprogram>,
}

/// An index into [`Description::entries`].
pub type EntryId = usize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub parent: EntryId,
    pub tag: DwTag,
    pub attributes: Vec<(DwAt, Attribute)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attribute {
    Flag,
    Unsigned(u64),
    Signed(i64),
    Text(Symbol),
    File(Symbol),
    Entry(EntryId),
    Expression(Vec<u8>),
    /// The location of a global.
    Address(Symbol),
}

/// What the numbers in a function's IR stand for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subprogram {
    /// As locations name it.
    pub function: Symbol,
    /// The names of the code that may be made of it.
    pub symbols: Vec<Symbol>,
    /// The first is the function's own entry. A scope that declares nothing has that of the one around it.
    pub scopes: Vec<EntryId>,
    pub variables: Vec<EntryId>,
    /// How many of the last of those are also visible in the functions that it inlines.
    pub pervasive: usize,
}

impl Default for Description {
    fn default() -> Self {
        let unit = Entry { parent: Self::UNIT, tag: DW_TAG_compile_unit, attributes: Vec::new() };
        Self { entries: vec![unit], subprograms: Vec::new() }
    }
}

impl Description {
    pub const UNIT: EntryId = 0;

    pub fn add(&mut self, parent: EntryId, tag: DwTag) -> EntryId {
        self.entries.push(Entry { parent, tag, attributes: Vec::new() });
        self.entries.len() - 1
    }

    pub fn set(&mut self, entry: EntryId, name: DwAt, value: Attribute) {
        self.entries[entry].attributes.push((name, value));
    }

    /// Takes in all of `other` but its unit's own attributes.
    pub fn append(&mut self, mut other: Self) {
        let shift = self.entries.len() - 1;
        let moved = |id: &mut EntryId| *id += if *id == Self::UNIT { 0 } else { shift };
        for entry in &mut other.entries {
            moved(&mut entry.parent);
            for (_, value) in &mut entry.attributes {
                if let Attribute::Entry(id) = value {
                    moved(id);
                }
            }
        }
        other
            .subprograms
            .iter_mut()
            .flat_map(|it| it.scopes.iter_mut().chain(&mut it.variables))
            .for_each(moved);
        self.entries.extend(other.entries.into_iter().skip(1));
        self.subprograms.extend(other.subprograms);
    }
}

impl Attribute {
    /// An expression whose value is `number`.
    pub fn constant(number: u64) -> Self {
        Self::Expression([&[DW_OP_constu.0], Leb128::unsigned(number).bytes()].concat())
    }
}

impl Entry {
    pub fn get(&self, name: DwAt) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.0 == name).map(|attribute| &attribute.1)
    }
}
