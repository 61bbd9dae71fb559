//! What the Itanium C++ ABI adds to a program's own functions and variables.

use kernc_intern::Symbol;
use kernc_source::Side;

use super::{Entity, Function, FunctionData, Item, Ty, Variable, VariableData};

/// Another way into a member function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    /// A constructor or destructor, for an object that is a base. It has the function's own body.
    BaseObject,
    /// A destructor that then frees the object.
    Deleting,
    /// Takes `this` as a base, and gives a covariant result as a base.
    Thunk { this: Adjustment, result: Adjustment },
}

/// How a thunk moves a pointer. `this` takes the fixed step first, and a result takes it last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Adjustment {
    pub fixed: i64,
    /// Where the object's vtable has a further step, in bytes from its address point.
    pub in_vtable: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Table {
    /// All vtables of a complete object.
    Virtual(Entity),
    /// Those of a `base` at `offset` in a `class`, while that base is built or destroyed.
    Construction {
        class: Entity,
        base: Entity,
        offset: u64,
    },
    /// The vtable pointers that the constructors of a class with virtual bases hand down.
    Vtt(Entity),
    TypeInfo(Ty),
    /// The mangled type, which only the lowering can spell.
    TypeName(Ty),
    /// Something in the C++ runtime library.
    Library(Symbol),
}

impl Table {
    /// `near` is any item of the unit, for a table that belongs to no class or enum.
    /// Code names the host's, which on a device stands for the device's own.
    pub(crate) fn variable(self, near: Item) -> Variable {
        let owner = match self {
            Table::Virtual(class) | Table::Construction { class, .. } | Table::Vtt(class) => Some(class),
            Table::TypeInfo(ty) | Table::TypeName(ty) => {
                let tag = std::cell::Cell::new(None);
                ty.any(&|part| {
                    tag.set(part.as_tag());
                    tag.get().is_some()
                });
                tag.get()
            }
            Table::Library(_) => None,
        };
        Variable::intern(VariableData::Table(self, Side::Host, owner.map_or(near, |owner| owner.source.item)))
    }
}

impl super::Addressable {
    /// What code on `side` gets when it names this.
    pub(crate) fn on(self, side: Side) -> Self {
        match self {
            Self::Variable(variable) if let VariableData::Table(table, _, near) = *variable => {
                Self::Variable(Variable::intern(VariableData::Table(table, side, near)))
            }
            _ => self,
        }
    }
}

impl Ty {
    /// The class or enum that it is.
    pub(crate) fn as_tag(self) -> Option<Entity> {
        if let super::TyKind::Class(tag) | super::TyKind::Enum(tag) = *self.kind() { Some(tag) } else { None }
    }
}

impl Function {
    pub(crate) fn entry(self, entry: Entry) -> Self {
        Self::intern(FunctionData::Entry(self, entry))
    }
}
