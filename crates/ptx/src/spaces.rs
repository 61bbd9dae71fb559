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
    // `None` is no evidence yet.
    let mut spaces: Vec<Option<Space>> = vec![None; function.insts.len()];
    let escaping = escaping_params(function);
    for (index, param) in function.params().iter().enumerate() {
        spaces[param.index()] =
            Some(match function.kernel.as_ref().map(|_| &function.signature.params[index]) {
                None => Space::Generic,
                Some(Passing::Aggregate(_)) if escaping.contains(param) => Space::Local,
                Some(Passing::Aggregate(_)) => Space::Param,
                Some(_) => Space::Global,
            });
    }
    let incoming = function.incoming();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in cfg.reverse_postorder() {
            for (index, &value) in function[block].params.iter().chain(&function[block].insts).enumerate() {
                let inst = &function[value];
                let Some(declared) = inst.ty.address_space() else { continue };
                let known = |value: Value| spaces[value.index()];
                let space = match inst.op {
                    Op::Param if block == Function::ENTRY => continue,
                    Op::Param => {
                        let edges = incoming[block.index()].iter();
                        edges.filter_map(|&edge| known(function.edge_args(edge)[index])).reduce(Space::meet)
                    }
                    Op::Select => inst.args[1..].iter().copied().filter_map(known).reduce(Space::meet),
                    Op::PtrAdd | Op::Convert(Conversion::AddressSpace) => known(inst.args[0]),
                    Op::Undef => None,
                    Op::SlotAddress(_) => Some(Space::Local),
                    Op::Address(name) if constants.contains(&name) => Some(Space::Const),
                    Op::Address(_) | Op::Intrinsic(Intrinsic::DynamicShared) => Some(match declared {
                        AddressSpace::Generic => Space::Generic,
                        AddressSpace::Local => Space::Shared,
                        _ => Space::Global,
                    }),
                    // Null is the same there, and the host has no other pointers to give.
                    Op::Const(_) | Op::Intrinsic(Intrinsic::Simt(Simt::Services)) => Some(Space::Global),
                    Op::Load(_) if known(inst.args[0]) == Some(Space::Param) => Some(Space::Global),
                    _ => Some(Space::Generic),
                };
                changed |= std::mem::replace(&mut spaces[value.index()], space) != space;
            }
        }
    }
    spaces.into_iter().map(|space| space.unwrap_or(Space::Generic)).collect()
}

/// The parameters through which anything is done but reading.
fn escaping_params(function: &Function) -> Vec<Value> {
    let mut escaping = Vec::new();
    if !function.signature.params.iter().any(|passing| matches!(passing, Passing::Aggregate(_))) {
        return escaping;
    }
    let derives = |op: &Op| matches!(op, Op::PtrAdd | Op::Convert(Conversion::AddressSpace));
    let in_insts = function.listed().flat_map(|value| match &function[value] {
        inst if derives(&inst.op) || matches!(inst.op, Op::Load(_)) => &[],
        inst if matches!(inst.op, Op::Copy(_)) => &inst.args[..1],
        inst => &inst.args[..],
    });
    for mut value in
        in_insts.copied().chain(function.blocks.iter().flat_map(|block| block.terminator.values()))
    {
        while derives(&function[value].op) {
            value = function[value].args[0];
        }
        if function[value].op == Op::Param && !escaping.contains(&value) && function.params().contains(&value)
        {
            escaping.push(value);
        }
    }
    escaping
}
