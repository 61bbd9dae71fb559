//! The builtin functions, from one table: each one's overloads, and the IR that a call becomes.
//!
//! The checker resolves a call among [`overloads`] as it does among declared functions, and the
//! lowering calls [`Builtin::emit`]. This crate knows neither syntax nor the checker's types.
#![allow(unused)]

use kernc_intern::Symbol;
use kernc_ir::{Builder, Value};
pub use kernc_ir::AddressSpace;
use kernc_source::{Dialect, Side};
use smallvec::SmallVec;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueType {
    Void,
    /// With its number of lanes, 1 for a scalar.
    Number(Arithmetic, u8),
    Event,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltinType {
    Value(ValueType),
    /// Outside OpenCL C the space is `Generic`.
    Pointer { to: ValueType, space: AddressSpace, is_const: bool, is_volatile: bool },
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
}

/// Whether `name` is a builtin function. Every undeclared name is asked about, so this is quick.
pub fn exists(name: Symbol, dialect: Dialect) -> bool {
    todo!()
}

/// The overloads of `name`, in a fixed order; none if it is no builtin.
pub fn overloads(name: Symbol, dialect: Dialect) -> Vec<Builtin> {
    todo!()
}

impl Builtin {
    /// Emits a call, with `args` converted to `params`. C's `bool` is an `I8`. A builtin that does
    /// not return ends the block, and leaves the builder in a new one.
    pub fn emit(&self, builder: &mut Builder<'_>, side: Side, args: &[Value]) -> Option<Value> {
        todo!()
    }
}
