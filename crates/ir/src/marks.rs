//! The marks that make a function debuggable: [`Intrinsic::Statement`] and [`Intrinsic::Declare`].
//!
//! To a pass each is an unknown effect, so statements keep their order and declared slots stay in memory.

use rustc_hash::FxHashMap;

use crate::cfg::{Cfg, Dominators};
use crate::{Block, Function, Inst, Intrinsic, Op, Origin, Value};

impl Op {
    pub fn is_mark(&self) -> bool {
        matches!(self, Op::Intrinsic(Intrinsic::Statement | Intrinsic::Declare(_)))
    }

    fn is_declaration(&self) -> bool {
        matches!(self, Op::Intrinsic(Intrinsic::Declare(_)))
    }
}

impl Function {
    pub fn has_marks(&self) -> bool {
        self.listed().any(|value| self[value].op.is_mark())
    }

    /// The function then wants to be optimized again.
    pub fn remove_marks(&mut self) {
        for block in &mut self.blocks {
            block.insts.retain(|value| !self.insts[value.index()].op.is_mark());
        }
    }

    /// Gives the debugger a copy of each variable that is only loaded and stored, so that the variable itself
    /// can become SSA values. What is known about a kernel's values decides how its threads are kept in step.
    pub fn mirror_variables(&mut self) {
        let mut is_plain: Vec<bool> =
            self.insts.iter().map(|it| matches!(it.op, Op::SlotAddress(_))).collect();
        let mut declared = Vec::new();
        for inst in self.listed().map(|value| &self[value]) {
            let accessed = match inst.op {
                Op::Load(access) | Op::Store(access) => !access.volatile,
                ref op => op.is_declaration(),
            };
            inst.args[accessed.into()..].iter().for_each(|arg| is_plain[arg.index()] = false);
            declared.extend(inst.op.is_declaration().then(|| inst.args[0]));
        }
        self.blocks.iter().flat_map(|it| it.terminator.values()).for_each(|it| is_plain[it.index()] = false);

        let mut mirrors = FxHashMap::default();
        for address in declared.into_iter().filter(|address| is_plain[address.index()]) {
            let Op::SlotAddress(slot) = self[address].op else { continue };
            let op = Op::SlotAddress(self.add_slot(self[slot].size, self[slot].align));
            mirrors.insert(address, self.add_inst(Inst { op, ..self[address].clone() }));
        }
        self.insert_after(|function, _, value| {
            let mirror = function[value].args.first().and_then(|address| mirrors.get(address));
            match (&function[value].op, mirror) {
                (Op::Store(_), Some(&mirror)) => {
                    let store = function.add_inst(function[value].clone());
                    function[store].args[0] = mirror;
                    vec![store]
                }
                (op, Some(&mirror)) if op.is_declaration() => {
                    function[value].args[0] = mirror;
                    Vec::new()
                }
                _ => Vec::from_iter(mirrors.get(&value).copied()),
            }
        });
    }

    /// Declares the variables in reach again after each operation during which the same code runs for another
    /// thread or call. A debugger only knows the latest address of each.
    pub fn redeclare_after(&mut self, lets_others_run: impl Fn(&Op) -> bool) {
        if !self.has_marks() {
            return;
        }
        let (homes, dominators) = (self.homes(), Dominators::new(&Cfg::new(self)));
        let call_of = |origin: Origin| origin.location().map(|it| (it.function, it.inlined_at));
        let mut declarations: Vec<Value> = Vec::new();
        self.insert_after(|function, block, value| {
            declarations.extend(function[value].op.is_declaration().then_some(value));
            if !lets_others_run(&function[value].op) {
                return Vec::new();
            }
            let calls: Vec<_> =
                function[value].origin.frames().map(|it| (it.function, it.inlined_at)).collect();
            let is_in_reach = |&it: &Value| {
                homes[it.index()].is_some_and(|home| dominators.dominates(home, block))
                    && call_of(function[it].origin)
                        .is_some_and(|call| calls.is_empty() || calls.contains(&call))
            };
            let in_reach: Vec<Value> = declarations.iter().copied().filter(is_in_reach).collect();
            in_reach.into_iter().map(|it| function.add_inst(function[it].clone())).collect()
        });
    }

    /// Lists what `more` gives after each instruction. It sees an instruction after those that dominate it.
    fn insert_after(&mut self, mut more: impl FnMut(&mut Self, Block, Value) -> Vec<Value>) {
        for &block in Cfg::new(self).reverse_postorder() {
            for value in std::mem::take(&mut self[block].insts) {
                let added = more(self, block, value);
                self[block].insts.extend([value].into_iter().chain(added));
            }
        }
    }
}
