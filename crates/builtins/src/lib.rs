//! The builtin functions, from one table: each one's overloads, and the IR that a call becomes.
//!
//! The checker resolves a call among [`overloads`] as it does among declared functions, and the
//! lowering calls [`Builtin::emit`]. This crate knows neither syntax nor the checker's types.

mod emit;
mod name;
mod signature;
mod table;
#[cfg(test)]
mod tests;

use kernc_intern::{Symbol, sym};
pub use kernc_ir::{AccessMode, AddressSpace, Opaque};
use kernc_ir::{Builder, Scalar, Type, Value};
use kernc_source::{Dialect, Language, Side};
use smallvec::SmallVec;

use crate::name::Found;

/// C's arithmetic types. `size_t` is `ULong`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Bool,
    /// Signed, and the only `char` in OpenCL C.
    Char,
    SChar,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    LongLong,
    ULongLong,
    Int128,
    UInt128,
    WChar,
    Char16,
    Char32,
    Half,
    Float,
    Double,
    LongDouble,
}

impl Arithmetic {
    /// How the IR holds it.
    pub fn scalar(self) -> Scalar {
        use Arithmetic::*;
        match self {
            Bool | Char | SChar | UChar => Scalar::I8,
            Short | UShort | Char16 => Scalar::I16,
            Int | UInt | WChar | Char32 => Scalar::I32,
            Long | ULong | LongLong | ULongLong => Scalar::I64,
            Int128 | UInt128 => Scalar::I128,
            Half => Scalar::F16,
            Float => Scalar::F32,
            Double => Scalar::F64,
            LongDouble => Scalar::F80,
        }
    }

    fn is_signed(self) -> bool {
        use Arithmetic::*;
        !matches!(self, Bool | UChar | UShort | UInt | ULong | ULongLong | UInt128 | Char16 | Char32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueType {
    Void,
    /// With its number of lanes, 1 for a scalar.
    Number(Arithmetic, u8),
    /// One of OpenCL C 2.0's `atomic_` types.
    Atomic(Arithmetic),
    Opaque(Opaque),
}

impl ValueType {
    fn ir(self) -> Type {
        match self {
            ValueType::Void => Type::VOID,
            ValueType::Number(element, lanes) => Type { scalar: element.scalar(), lanes },
            ValueType::Atomic(element) => Type::scalar(element.scalar()),
            ValueType::Opaque(opaque) => Type::opaque(opaque),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltinType {
    Value(ValueType),
    /// Outside OpenCL C the space is `Generic`.
    Pointer {
        to: ValueType,
        space: AddressSpace,
        is_const: bool,
        is_volatile: bool,
    },
}

impl BuiltinType {
    /// The type of the IR values that stand for it.
    pub fn ir(self) -> Type {
        match self {
            BuiltinType::Value(value) => value.ir(),
            BuiltinType::Pointer { space, .. } => Type::ptr(space),
        }
    }

    /// The type itself, or what it points to.
    fn innermost(self) -> ValueType {
        match self {
            BuiltinType::Value(value) | BuiltinType::Pointer { to: value, .. } => value,
        }
    }

    fn is_signed(self) -> bool {
        matches!(self.innermost(), ValueType::Number(element, _) | ValueType::Atomic(element) if element.is_signed())
    }
}

/// One overload of a builtin function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Builtin {
    pub name: Symbol,
    pub params: SmallVec<[BuiltinType; 4]>,
    pub result: BuiltinType,
    pub variadic: bool,
    /// The only side that has it, if the other does not.
    pub side: Option<Side>,
    found: Found,
}

/// Whether `name` is a builtin function. Every undeclared name is asked about, so this is quick.
pub fn exists(name: Symbol, dialect: Dialect) -> bool {
    name::find(name.as_str(), dialect).next().is_some()
}

/// The overloads of `name`, in a fixed order; none if it is no builtin.
pub fn overloads(name: Symbol, dialect: Dialect) -> Vec<Builtin> {
    let mut overloads = Vec::new();
    for found in name::find(name.as_str(), dialect) {
        signature::expand(name, found, dialect, &mut overloads);
    }
    overloads
}

/// The builtin that does what the C library's function `name` does.
pub fn of_library_function(name: Symbol, dialect: Dialect) -> Option<Symbol> {
    let builtin = Symbol::new(&format!("__builtin_{name}"));
    name::find(builtin.as_str(), dialect).any(|found| found.row().is_in_library).then_some(builtin)
}

/// A builtin without parameters that gives the address of the host function with this link name.
pub fn function_address(name: Symbol) -> Builtin {
    let unnamed = overloads(sym!("__builtin_function_address"), Dialect::new(Language::C)).pop();
    Builtin { name, ..unnamed.expect("the table has this row") }
}

/// A builtin that runs this inline PTX. It takes the address of each output, and then the inputs, among
/// which `None` is a pointer.
pub fn assembly(
    text: Symbol,
    outputs: &[Arithmetic],
    inputs: &[Option<Arithmetic>],
    is_volatile: bool,
) -> Builtin {
    let name = if is_volatile { sym!("__kernc_volatile_assembly") } else { sym!("__kernc_assembly") };
    let empty = overloads(name, Dialect::new(Language::Cuda)).pop().expect("the table has this row");
    let pointer =
        |to| BuiltinType::Pointer { to, space: AddressSpace::Generic, is_const: false, is_volatile: false };
    let outputs = outputs.iter().map(|&it| pointer(ValueType::Number(it, 1)));
    let inputs = inputs
        .iter()
        .map(|it| it.map_or(pointer(ValueType::Void), |it| BuiltinType::Value(ValueType::Number(it, 1))));
    Builtin { name: text, params: outputs.chain(inputs).collect(), ..empty }
}

impl Builtin {
    /// Emits a call, with `args` converted to `params`. C's `bool` is an `I8`. A builtin that does
    /// not return ends the block, and leaves the builder in a new one.
    pub fn emit(&self, builder: &mut Builder<'_>, side: Side, args: &[Value]) -> Option<Value> {
        let mut call = emit::Call { builder, builtin: self, side, args };
        (self.found.row().emit)(&mut call)
    }
}
