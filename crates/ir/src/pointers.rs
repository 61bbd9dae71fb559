//! Follows pointers from where they are made to where they are used.

use crate::cfg::Cfg;
use crate::{Conversion, Function, Inst, Op, Type, Value};

fn derives_pointer(op: &Op) -> bool {
    matches!(op, Op::PtrAdd | Op::Convert(Conversion::AddressSpace))
}

impl Function {
    /// The value that `pointer` is an offset or a cast of.
    pub fn base_of(&self, mut pointer: Value) -> Value {
        while derives_pointer(&self[pointer].op) {
            pointer = self[pointer].args[0];
        }
        pointer
    }

    /// Whether all that is done with `base`, and with its offsets and casts, is to read from them.
    pub fn only_reads(&self, base: Value) -> bool {
        let points_in = |value: Value| self.base_of(value) == base;
        let is_harmless = |inst: &Inst| match inst.op {
            Op::Load(_) => true,
            Op::Copy(_) => !points_in(inst.args[0]),
            ref op => derives_pointer(op) || !inst.args.iter().copied().any(points_in),
        };
        self.listed().all(|value| is_harmless(&self[value]))
            && !self.blocks.iter().flat_map(|block| block.terminator.values()).any(points_in)
    }

    /// Spreads a fact through `PtrAdd`, `Select` and block parameters. Gives it for each value of a `followed`
    /// type: `None` without evidence, and `conflict` where two facts meet. `source` gives it for the
    /// function's parameters and all other operations, from those so far.
    pub fn spread<Fact: Copy + PartialEq>(
        &self,
        cfg: &Cfg,
        followed: impl Fn(Type) -> bool,
        conflict: Fact,
        source: impl Fn(Value, &[Option<Fact>]) -> Option<Fact>,
    ) -> Vec<Option<Fact>> {
        let mut facts = vec![None; self.insts.len()];
        let meet = |a, b| if a == b { a } else { conflict };
        let incoming = self.incoming_args();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in cfg.reverse_postorder() {
                let values = self[block].params.iter().chain(&self[block].insts).enumerate();
                for (index, &value) in values.filter(|(_, value)| followed(self[**value].ty)) {
                    let inst = &self[value];
                    let known = |value: Value| facts[value.index()];
                    let fact = match inst.op {
                        Op::Param if block != Function::ENTRY => {
                            let edges = incoming[block.index()].iter();
                            edges.filter_map(|&edge| known(self.edge_args(edge)[index])).reduce(meet)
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
}
