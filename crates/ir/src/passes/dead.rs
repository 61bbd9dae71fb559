//! Removes the instructions and block parameters that no effect depends on, cycles of them included.

use super::retain_params;
use crate::{Function, Op, Value};

pub(super) fn remove_dead(function: &mut Function) {
    let incoming = function.incoming();
    let homes = function.homes();
    let mut live = vec![false; function.insts.len()];
    let mut work: Vec<Value> = function.listed().filter(|&value| function[value].op.has_effect()).collect();
    work.extend(function.blocks.iter().filter_map(|block| block.terminator.operand()));
    while let Some(value) = work.pop() {
        if std::mem::replace(&mut live[value.index()], true) {
            continue;
        }
        work.extend_from_slice(&function[value].args);
        if function[value].op == Op::Param
            && let Some(block) = homes[value.index()]
            && let Some(index) = function[block].params.iter().position(|&param| param == value)
        {
            work.extend(incoming[block.index()].iter().map(|&edge| function.edge_args(edge)[index]));
        }
    }
    retain_params(function, |param| live[param.index()]);
    for block in &mut function.blocks {
        block.insts.retain(|value| live[value.index()]);
    }
}
