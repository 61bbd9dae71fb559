//! Spreads a fact about pointers through `PtrAdd`, `Select` and block parameters.

use crate::cfg::Cfg;
use crate::{Function, Op, Type, Value};

/// The fact about each value of a `followed` type: `None` without evidence, and `conflict` where two
/// facts meet. `source` gives it for the function's parameters and all other operations, from those so far.
pub(super) fn spread<Fact: Copy + PartialEq>(
    function: &Function,
    cfg: &Cfg,
    followed: impl Fn(Type) -> bool,
    conflict: Fact,
    source: impl Fn(Value, &[Option<Fact>]) -> Option<Fact>,
) -> Vec<Option<Fact>> {
    let mut facts = vec![None; function.insts.len()];
    let meet = |a, b| if a == b { a } else { conflict };
    let incoming = function.incoming();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in cfg.reverse_postorder() {
            let values = function[block].params.iter().chain(&function[block].insts).enumerate();
            for (index, &value) in values.filter(|(_, value)| followed(function[**value].ty)) {
                let inst = &function[value];
                let known = |value: Value| facts[value.index()];
                let fact = match inst.op {
                    Op::Param if block != Function::ENTRY => {
                        let edges = incoming[block.index()].iter();
                        edges.filter_map(|&edge| known(function.edge_args(edge)[index])).reduce(meet)
                    }
                    Op::PtrAdd | Op::Select => inst.args.iter().copied().filter_map(known).reduce(meet),
                    Op::Undef => None,
                    _ => source(value, &facts),
                };
                changed |= std::mem::replace(&mut facts[value.index()], fact) != fact;
            }
        }
    }
    facts
}
