//! Removes the instructions and block parameters that no effect depends on, cycles of them included.

use super::retain_params;
use crate::{Function, Value};

struct Marks {
    live: Vec<bool>,
    /// Those whose arguments may not be marked yet.
    work: Vec<Value>,
}

impl Marks {
    fn mark(&mut self, value: Value) {
        if !std::mem::replace(&mut self.live[value.index()], true) {
            self.work.push(value);
        }
    }
}

pub(super) fn remove_dead(function: &mut Function) {
    let (incoming, homes) = (function.incoming_args(), function.param_homes());
    let mut marks = Marks { live: vec![false; function.insts.len()], work: Vec::with_capacity(64) };
    for block in &function.blocks {
        block.insts.iter().filter(|&&value| function[value].op.has_effect()).for_each(|&it| marks.mark(it));
        block.terminator.operand().into_iter().for_each(|operand| marks.mark(operand));
    }
    while let Some(value) = marks.work.pop() {
        function[value].args.iter().for_each(|&arg| marks.mark(arg));
        if let Some(block) = homes[value.index()]
            && let Some(index) = function[block].params.iter().position(|&param| param == value)
        {
            incoming[block.index()].iter().for_each(|&edge| marks.mark(function.edge_args(edge)[index]));
        }
    }
    let live = marks.live;
    retain_params(function, |param| live[param.index()]);
    for block in &mut function.blocks {
        block.insts.retain(|value| live[value.index()]);
    }
}
