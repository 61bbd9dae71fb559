//! Registers, immediates and addresses, and how an instruction spells them.

use std::fmt::{self, Display, Formatter};

use kernc_intern::Symbol;
use kernc_ir::{Scalar, Slot};
use smallvec::SmallVec;

use crate::spaces::Space;
use crate::{DYNAMIC_SHARED, identifier};

/// A kind of register. An 8-bit integer is the low half of a `B16`, whose other half holds anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Predicate,
    B16,
    B32,
    B64,
    F32,
    F64,
}

impl Class {
    pub const ALL: [Class; 6] =
        [Class::Predicate, Class::B16, Class::B32, Class::B64, Class::F32, Class::F64];

    /// A 128-bit integer takes two, of which the first is its low half.
    pub fn of(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Bool => Class::Predicate,
            Scalar::I8 | Scalar::I16 | Scalar::F16 => Class::B16,
            Scalar::I32 => Class::B32,
            Scalar::F32 => Class::F32,
            Scalar::F64 => Class::F64,
            _ => Class::B64,
        }
    }

    pub fn holding(bits: u32) -> Self {
        match bits {
            ..=16 => Class::B16,
            32 => Class::B32,
            _ => Class::B64,
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Class::Predicate => 1,
            Class::B16 => 16,
            Class::B32 | Class::F32 => 32,
            Class::B64 | Class::F64 => 64,
        }
    }

    /// As nvcc names them, so that inline PTX that avoids its names avoids these.
    pub fn prefix(self) -> &'static str {
        ["%p", "%rs", "%r", "%rd", "%f", "%fd"][self as usize]
    }
}

/// As a type of an instruction.
impl Display for Class {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(["pred", "b16", "b32", "b64", "f32", "f64"][*self as usize])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Register(Class, u32),
    /// An integer is extended as its instruction reads it. A float is its bits.
    Immediate(Class, i64),
}

pub(crate) type Operands = SmallVec<[Operand; 4]>;

impl Operand {
    pub fn class(self) -> Class {
        let (Operand::Register(class, _) | Operand::Immediate(class, _)) = self;
        class
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Operand::Register(class, number) => f.write_str(class.prefix()).and_then(|()| number.fmt(f)),
            Operand::Immediate(Class::F32, bits) => write!(f, "0f{:08X}", bits as u32),
            Operand::Immediate(Class::F64, bits) => write!(f, "0d{bits:016X}"),
            Operand::Immediate(_, value) => value.fmt(f),
        }
    }
}

/// Separated by commas.
pub(crate) fn list<T: Display>(items: impl IntoIterator<Item = T> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        items.clone().into_iter().enumerate().try_for_each(|(index, item)| {
            f.write_str(if index == 0 { "" } else { ", " })?;
            item.fmt(f)
        })
    })
}

/// What an address counts from.
#[derive(Clone, Copy)]
pub(crate) enum Base {
    Register(Operand),
    Global(Symbol),
    DynamicShared,
    Slot(Slot),
    /// One of the function's own parameters, and the place for its result.
    Param(usize),
    Result,
    /// Those of a function that it calls.
    Argument(usize),
    Returned,
}

impl Display for Base {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Base::Register(register) => register.fmt(f),
            Base::Global(name) => identifier(name).fmt(f),
            Base::DynamicShared => f.write_str(DYNAMIC_SHARED),
            Base::Slot(slot) => write!(f, "$slot{}", slot.0),
            Base::Param(index) => write!(f, "$param{index}"),
            Base::Result => f.write_str("$result"),
            Base::Argument(index) => write!(f, "$given{index}"),
            Base::Returned => f.write_str("$returned"),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub space: Space,
    pub base: Base,
    pub offset: i64,
}

impl Address {
    pub fn new(space: Space, base: Base) -> Self {
        Self { space, base, offset: 0 }
    }

    pub fn plus(self, bytes: impl Into<i64>) -> Self {
        Self { offset: self.offset + bytes.into(), ..self }
    }
}

impl Display for Address {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.offset == 0 {
            write!(f, "[{}]", self.base)
        } else {
            write!(f, "[{}+{}]", self.base, self.offset)
        }
    }
}
