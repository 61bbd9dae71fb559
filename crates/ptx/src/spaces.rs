//! Finds the state space in which each pointer is kept.
//!
//! The IR's address spaces say too little: to it `__constant__` data is global, and a kernel's aggregate is
//! private. So a pointer keeps the space of what it was made from, and is converted where a use wants
//! another. In memory, across calls and as a number, every pointer is generic.

use std::fmt::{self, Display, Formatter};

use kernc_intern::Symbol;
use kernc_ir::cfg::Cfg;
use kernc_ir::{AddressSpace, Conversion, Function, Intrinsic, Op, Passing, Simt, Value};

use crate::operand::Class;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Space {
    Generic,
    Global,
    Shared,
    Local,
    Const,
    /// It has no generic addresses, so only an aggregate that is just read stays there.
    Param,
}

impl Space {
    pub fn class(self) -> Class {
        if self == Space::Shared { Class::B32 } else { Class::B64 }
    }

    pub fn meet(self, other: Self) -> Self {
        if self == other { self } else { Space::Generic }
    }
}

/// As a qualifier of an instruction.
impl Display for Space {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(["", ".global", ".shared", ".local", ".const", ".param"][*self as usize])
    }
}

/// The space of each value. `constants` are the variables in the constant bank.
pub(crate) fn solve(function: &Function, cfg: &Cfg, constants: &[Symbol]) -> Vec<Space> {
    let params: Vec<Space> = (0..function.params().len()).map(|index| param_space(function, index)).collect();
    let source = |value: Value, known: &[Option<Space>]| {
        let inst = &function[value];
        Some(match inst.op {
            Op::Param => params[function.params().iter().position(|&param| param == value)?],
            Op::Convert(Conversion::AddressSpace) => known[inst.args[0].index()]?,
            Op::SlotAddress(_) => Space::Local,
            Op::Address(name) if constants.contains(&name) => Space::Const,
            Op::Address(_) | Op::Intrinsic(Intrinsic::DynamicShared) => match inst.ty.address_space()? {
                AddressSpace::Generic => Space::Generic,
                AddressSpace::Local => Space::Shared,
                _ => Space::Global,
            },
            // Null is the same there, and the host has no other pointers to give.
            Op::Const(_) | Op::Intrinsic(Intrinsic::Simt(Simt::Services)) => Space::Global,
            Op::Load(_) if known[inst.args[0].index()] == Some(Space::Param) => Space::Global,
            _ => Space::Generic,
        })
    };
    let spaces = function.spread(cfg, |ty| ty.address_space().is_some(), Space::Generic, source);
    spaces.into_iter().map(|space| space.unwrap_or(Space::Generic)).collect()
}

fn param_space(function: &Function, index: usize) -> Space {
    match function.kernel.as_ref().map(|_| &function.signature.params[index]) {
        None => Space::Generic,
        Some(Passing::Aggregate(_)) if function.only_reads(function.params()[index]) => Space::Param,
        Some(Passing::Aggregate(_)) => Space::Local,
        Some(_) => Space::Global,
    }
}
